"""Print how two files differ in syntax: their diversity at equal size and matched lengths, and their rules.

    python -m gvae.compare a=people.txt b=model.txt

Lines are split into sentences. A sentence that cannot be taken is reported and skipped.
"""

import json
from functools import partial
from typing import TYPE_CHECKING, Any

from gvae.cli.command import run_command
from gvae.cli.display import note, progress, table
from gvae.cli.overrides import Settings
from gvae.cli.trees import check_format
from gvae.errors import InputError

if TYPE_CHECKING:
    from gvae.latent.comparison import Comparison


def main(settings: Settings) -> int:
    check_format(settings, "text", "json")
    if not settings.a or not settings.b:
        raise InputError("Give two files, as a=people.txt b=model.txt.")
    from gvae.corpus.encoding import FileJob  # Loads torch, which --help never needs.
    from gvae.latent.comparison import compare

    jobs = [FileJob(settings | {"input": settings[name]}, partial(_note_on, settings[name]), progress) for name in "ab"]
    result = compare(jobs[0].profiles(), jobs[1].profiles(), settings.rules, settings.seed)
    print(json.dumps(_plain(result), ensure_ascii=False) if settings.format == "json" else _report(result))
    return max(job.finish() for job in jobs)


def _note_on(file: str, message: str) -> None:
    note(f"{file}: {message}")


def _plain(value: Any) -> Any:
    """JSON would write a named tuple as a list, without its names."""
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _report(result: "Comparison") -> str:
    sizes = [("sentences", *result.n_sentences), ("mean words", *(f"{mean:.1f}" for mean in result.mean_words))]
    parts = [table(("", "a", "b"), sizes)]
    if result.distinct_share and result.mean_distance:
        contrasts = {"share of distinct skeletons": result.distinct_share, "mean cosine distance": result.mean_distance}
        rows = [
            (name, *(f"{value:.3f} [{low:.3f}, {high:.3f}]" for value, low, high in contrast))
            for name, contrast in contrasts.items()
        ]
        parts.append(f"Diversity of {result.n_drawn:,} sentences from each, of matched lengths, with 95% intervals:")
        parts.append(table(("", "a", "b", "a - b"), rows))
    else:
        parts.append("Too few sentences have like lengths for their diversity to be compared.")
    if result.rules:
        rules = [
            (rule, share_a, share_b, f"{keyness:.1f}", " ".join(example.split()))
            for rule, share_a, share_b, keyness, example in result.rules
        ]
        parts.append("The rules that differ most, as shares of the phrases with their label:")
        parts.append(table(("rule", "a", "b", "keyness", "example"), rules))
    return "\n\n".join(parts)


if __name__ == "__main__":
    run_command("compare", main, __doc__, text_options=("a", "b"))

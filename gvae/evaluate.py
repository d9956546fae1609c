"""Measure a model on held-out trees: reconstruction, similarity, interpolation, samples, and each band of length.

python -m gvae.evaluate
python -m gvae.evaluate checkpoint=outputs/my_run split=val
"""

import json

from gvae import __version__
from gvae.cli.command import run_command
from gvae.cli.display import note, progress, table
from gvae.cli.overrides import Settings
from gvae.cli.trees import check_format
from gvae.errors import InputError, check_range, quote, suggestion

SPLITS = ("test", "val")


def main(settings: Settings) -> None:
    check_format(settings, "text", "jsonl")
    if settings.split not in SPLITS:
        raise InputError(f"Unknown split {quote(settings.split)}. {suggestion(settings.split, SPLITS)}")
    check_range("seed", settings.seed, 0, 2**63, whole=True)
    from gvae.space import SyntaxSpace  # Loads torch, which --help never needs.
    from gvae.training.job import find_data
    from gvae.training.report import measure, sources_for

    space = SyntaxSpace.load(settings.checkpoint, settings.parser, settings.device)
    name = space.model.settings["data"]["path"]
    path = settings.data.path or (name and find_data(name, settings.checkpoint))
    train, held_out = sources_for(space.model, settings.split, settings.input, path, note)
    figures = list(progress(measure(space, train, held_out, settings.seed), "figures"))
    about = {"model": space.digest, "grammar": space.model.grammar.digest, "decode": "greedy"}
    about |= {"seed": settings.seed, "gvae": __version__}
    if settings.format == "jsonl":
        print("\n".join(json.dumps(figure._asdict() | about).replace(": NaN,", ": null,") for figure in figures))
    else:
        rows = [(name, f"{value:.{5 if n == 1 else 3}f}", data, n) for name, value, data, n in figures]
        print(table(("figure", "value", "data", "n"), rows))
        print("\n" + " ".join(f"{key}={value}" for key, value in about.items()))


if __name__ == "__main__":
    run_command("evaluate", main, __doc__)

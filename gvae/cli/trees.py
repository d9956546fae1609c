"""What the commands on the latent space share: checking options, and showing trees."""

from collections.abc import Sequence

from gvae.cli.overrides import Settings
from gvae.errors import InputError, quote, suggestion
from gvae.io.files import check_output, suffix, write_text
from gvae.syntax.drawing import row_to_svg, to_text
from gvae.syntax.tree import Tree


def require_pair(settings: Settings) -> None:
    if settings.a is None or settings.b is None:
        raise InputError('Give two structures, as a="A boy rides a horse." b="DT NN VBZ".')


def check_format(settings: Settings, *choices: str) -> None:
    check_choice(settings, "format", *choices)


def check_choice(settings: Settings, name: str, *choices: str) -> None:
    if settings[name] not in choices:
        raise InputError(f"Unknown {name} {quote(settings[name])}. {suggestion(settings[name], choices)}")


def show_trees(settings: Settings, trees: Sequence[Tree], lines: Sequence[str], captions: Sequence[str] = ()) -> None:
    """Print a line for each tree, with its drawing if `draw` is set, and write them to `output` if that is."""
    if settings.output:
        check_output(settings.output, settings.checkpoint)
        is_picture = suffix(settings.output) == "svg"
        write_text(settings.output, row_to_svg(trees, captions) if is_picture else "\n".join([*lines, ""]))
    for tree, line in zip(trees, lines, strict=True):
        print(f"{line}\n{to_text(tree)}\n" if settings.draw else line)

"""Print how alike two structures are in syntax: the cosine of their codes, 1 for the same skeleton.

python -m gvae.similarity a="A boy is riding a horse." b="Two boys ride horses."
python -m gvae.similarity a="A boy is riding a horse." b="Two boys ride horses." measure=distance
"""

from gvae.cli.command import run_command
from gvae.cli.overrides import Settings
from gvae.cli.trees import check_choice, require_pair


def main(settings: Settings) -> None:
    require_pair(settings)
    check_choice(settings, "measure", "cosine", "distance")
    from gvae.space import SyntaxSpace  # Loads torch, which --help never needs.

    space = SyntaxSpace.load(settings.checkpoint, settings.parser, settings.device)
    if settings.measure == "distance":
        print(space.distance(settings.a, settings.b))
    else:
        print(f"{space.similarity(settings.a, settings.b):.5f}")


if __name__ == "__main__":
    run_command("similarity", main, __doc__, text_options=("a", "b"))

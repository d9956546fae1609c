"""Print the skeletons on the latent line from one structure to another.

python -m gvae.interpolate a="A boy rides a horse." b="Two dogs are sleeping on a red sofa." steps=9 draw=true
"""

from gvae.cli.command import run_command
from gvae.cli.overrides import Settings
from gvae.cli.trees import require_pair, show_trees


def main(settings: Settings) -> None:
    require_pair(settings)
    from gvae.space import SyntaxSpace  # Loads torch, which --help never needs.

    space = SyntaxSpace.load(settings.checkpoint, settings.parser, settings.device)
    trees = space.interpolate(settings.a, settings.b, settings.steps)
    captions = [settings.a, *(f"{step}/{len(trees) - 1}" for step in range(1, len(trees) - 1)), settings.b]
    show_trees(settings, trees, [space.describe(tree) for tree in trees], captions)


if __name__ == "__main__":
    run_command("interpolate", main, __doc__, text_options=("a", "b"))

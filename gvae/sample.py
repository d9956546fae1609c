"""Print skeletons decoded from random points of the latent space.

python -m gvae.sample n=10 seed=3
"""

from gvae.cli.command import run_command
from gvae.cli.overrides import Settings
from gvae.cli.trees import show_trees


def main(settings: Settings) -> None:
    from gvae.space import SyntaxSpace  # Loads torch, which --help never needs.

    space = SyntaxSpace.load(settings.checkpoint, device=settings.device)
    trees = space.sample(settings.n, settings.seed)
    show_trees(settings, trees, [space.describe(tree) for tree in trees])


if __name__ == "__main__":
    run_command("sample", main, __doc__)

"""Print the skeletons on the latent line from one structure to another.

python -m gvae.interpolate a="A boy rides a horse." b="Two dogs are sleeping on a red sofa." steps=9 draw=true
"""

from gvae.cli.command import run_command
from gvae.cli.display import note
from gvae.cli.overrides import Settings
from gvae.cli.trees import require_pair, show_trees


def main(settings: Settings) -> None:
    require_pair(settings)
    from gvae.space import UNFINISHED, SyntaxSpace  # Loads torch, which --help never needs.

    space = SyntaxSpace.load(settings.checkpoint, settings.parser, settings.device)
    ends = space.parse([settings.a, settings.b])
    trees = space.interpolate(settings.a, settings.b, settings.steps)
    captions = [settings.a, *(f"{step}/{len(trees) - 1}" for step in range(1, len(trees) - 1)), settings.b]
    for place, name, which in ((0, "a", "first"), (-1, "b", "last")):
        if (given := space.describe(ends[place])) != space.describe(trees[place]):
            edits = "" if trees[place] is UNFINISHED else f", at distance {space.distance(ends[place], trees[place])}"
            note(f"The {which} tree is not the input {name}, but the model's reconstruction{edits}. {name} is {given}")
            captions[place] = f"near: {captions[place]}"
    show_trees(settings, trees, [space.describe(tree) for tree in trees], captions)


if __name__ == "__main__":
    run_command("interpolate", main, __doc__, text_options=("a", "b"))

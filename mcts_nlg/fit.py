"""Fit a generator to your own trees, and print its folder for generator=.

python -m mcts_nlg.fit data.path=my_trees.tsv output=my_generator
"""

import gc
from collections.abc import Iterable

from gvae.cli.command import run_command
from gvae.cli.display import progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError
from gvae.io.folder import check_vacant, save_folder
from gvae.io.treebank import read_trees
from gvae.syntax.tree import Tree

DEFAULT_OUTPUT = "outputs/generator"


def main(settings: Settings) -> None:
    from mcts_nlg.fitting.build import fit_generator  # These load numba and gensim, which --help does not need.
    from mcts_nlg.fitting.paper import fit_paper

    def trees() -> Iterable[Tree]:
        return progress(read_trees(settings.data.path), "trees")

    if not settings.data.path:
        raise InputError("Name the trees to fit on, as data.path=my_trees.tsv. gvae.prepare makes them from text.")
    output = settings.output or DEFAULT_OUTPUT
    for path in filter(None, (settings.data.path, settings.prose.path)):
        next(read_trees(path), None)  # A bad file is refused before any folder is made.
    check_vacant(output, settings.overwrite)
    gc.disable()  # Fitting holds millions of tuples and makes no cycles, so collections only cost time.
    fitted = fit_generator(trees, read_trees(settings.prose.path) if settings.prose.path else ())
    save_folder(output, "generator", *fit_paper(trees, fitted, vectors=settings.vectors.path))
    print(output)


if __name__ == "__main__":
    run_command("fit", main, __doc__, writes_folder=True)

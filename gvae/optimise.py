"""Search the latent space for the trees that your function scores highest, and print them, best first.

    python -m gvae.optimise checkpoint=outputs/my_run score=my_module:my_function budget=5000

The function takes a list of trees, and returns a number for each. If the run is cut short, the best so far are printed.
"""

import json
import math
import sys
from contextlib import redirect_stdout
from typing import Any

from gvae.cli.command import run_command
from gvae.cli.display import note, progress, table
from gvae.cli.overrides import Settings
from gvae.cli.trees import check_format
from gvae.errors import InputError, check_range
from gvae.io.functions import describe_error, load_function
from gvae.syntax.tree import Tree


def main(settings: Settings) -> None:
    check_format(settings, "text", "jsonl")
    if not settings.score:
        raise InputError("Give a function from a list of trees to numbers, as score=my_module:my_function.")
    function = load_function(settings.score)
    from gvae.latent.optimisation import MAX_BUDGET, best_first, explore  # Loads torch, which --help never needs.
    from gvae.space import SyntaxSpace

    def score(trees: list[Tree]) -> Any:
        try:
            with redirect_stdout(sys.stderr):  # stdout holds results alone.
                return function(trees)
        except Exception as error:
            cause = describe_error(error)
            raise InputError(f"{settings.score} raised {cause}. Return NaN for a tree that it cannot score.") from None

    check_range("n", settings.n, 1, MAX_BUDGET, whole=True)
    space, scored = SyntaxSpace.load(settings.checkpoint, device=settings.device), []
    try:
        for each in progress(explore(space.model, score, settings.budget, settings.seed), "trees", settings.budget):
            scored.append(each)
    finally:
        best = [(value, space.describe(tree)) for tree, value in best_first(scored)[: settings.n]]
        _show(best, settings.format)
    if not best:
        raise InputError(f"{settings.score} gave NaN for every tree. Check the function.")
    if len(scored) < settings.budget:
        note(f"The search ran out of new trees after {len(scored):,}.")


def _show(best: list[tuple[float, str]], kind: str) -> None:
    if kind == "jsonl":
        for score, text in best:
            print(json.dumps({"score": score if math.isfinite(score) else None, "structure": text}, ensure_ascii=False))
    elif best:
        print(table(("score", "structure"), [(f"{score:.6g}", text) for score, text in best]))


if __name__ == "__main__":
    run_command("optimise", main, __doc__, text_options=("score",))

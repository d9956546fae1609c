"""Kusner et al.'s task: find an expression near 1/3 + x + sin(x*x). Print a Markdown table.

    python -m benchmarks.optimise --checkpoint FOLDER

FOLDER holds a model of data/grammars/equations.cfg, trained on their 100,000 equations. The loss is log(1 + MSE)
at 1,000 points from -10 to 10. Both methods score the same number of distinct expressions.
"""

import argparse
import statistics

import numpy as np

from gvae import SyntaxSpace
from gvae.cli.display import note, table

X = np.linspace(-10, 10, 1000)
TARGET = 1 / 3 + X + np.sin(X * X)


def loss(tree):
    """The text is of the equations' grammar, so it is plain arithmetic, read with Python's precedence."""
    with np.errstate(all="ignore"):
        try:
            values = eval(tree.text, {"__builtins__": {}, "x": X, "sin": np.sin, "exp": np.exp})
        except ZeroDivisionError:
            return np.inf
        return float(np.nan_to_num(np.log1p(np.mean((values - TARGET) ** 2)), nan=np.inf, posinf=np.inf))


def by_optimising(space, budget, seed):
    return space.optimise(lambda trees: [-loss(tree) for tree in trees], budget, seed)[0].tree


def by_sampling(space, budget, seed):
    distinct = list(dict.fromkeys(space.sample(budget * 3 // 2, seed)))
    assert len(distinct) >= budget, "Too few distinct samples"
    return min(distinct[:budget], key=loss)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--checkpoint", required=True)
    parser.add_argument("--budget", type=int, default=5000)
    parser.add_argument("--seeds", type=int, default=10)
    args = parser.parse_args()
    space, rows = SyntaxSpace.load(args.checkpoint), []
    for name, method in (("`optimise`", by_optimising), ("Plain sampling", by_sampling)):
        found = []
        for seed in range(args.seeds):
            found.append(method(space, args.budget, seed))
            note(f"{name} seed={seed} {loss(found[-1]):.3f} {found[-1].text}")
        losses = list(map(loss, found))
        rows.append((name, statistics.median(losses), min(losses), max(losses), f"`{min(found, key=loss).text}`"))
    print(table(("Method", "Median loss", "Best seed", "Worst seed", "Best expression"), rows))


if __name__ == "__main__":
    main()

"""A rollout policy from the example: draw rules so that sentences have about its brackets and tags."""

import numpy as np

from gvae.syntax.flat import LABELS
from gvae.syntax.tree import Tree
from mcts_nlg.search import tokens
from mcts_nlg.search.rules import END, FIRST, Rules

_ABSENT_LABEL, _ABSENT_PAIR = -2.0, -0.7
_RATE, _SMOOTHING = 0.5, 0.2


class Hint:
    """`boosts` has one entry for each shape of rule, as `skeletons.rule_shapes` numbers them."""

    def __init__(self, example: Tree, rules: Rules, shapes: np.ndarray) -> None:
        wanted = np.array(tokens.spell_skeleton(example))
        self._wanted = np.bincount(wanted[wanted != tokens.CLOSE] >> 2, minlength=len(LABELS))
        heads = rules.heads[np.unique(shapes, return_index=True)[1]]
        sizes = heads[:, END] - heads[:, FIRST]
        owners = np.repeat(np.arange(len(heads)), sizes)
        run = rules.tokens[np.arange(sizes.sum()) + (heads[:, FIRST] - sizes.cumsum() + sizes)[owners]] & tokens.SHAPE
        is_fixed = run & tokens.KIND != tokens.SYMBOL
        is_label = is_fixed & (run != tokens.CLOSE)
        cells = owners[is_label] * len(LABELS) + (run[is_label] >> 2)
        self._counts = np.bincount(cells, minlength=len(heads) * len(LABELS)).reshape(len(heads), -1).astype(float)
        is_pair = is_fixed[1:] & is_fixed[:-1] & (owners[1:] == owners[:-1])
        is_strange = is_pair & ~np.isin(run[:-1] << 16 | run[1:], wanted[:-1] << 16 | wanted[1:], kind="sort")
        self.boosts = _ABSENT_PAIR * np.bincount(owners[1:][is_strange], minlength=len(heads))
        self.boosts += self._counts @ (_ABSENT_LABEL * (self._wanted == 0))

    def correction(self, drawn: np.ndarray) -> np.ndarray:
        """Return the change of boosts that moves the labels of a batch toward the example's. `drawn` is by shape."""
        ratios = (self._wanted + _SMOOTHING) / (drawn @ self._counts + _SMOOTHING)
        return _RATE * self._counts @ np.log(ratios)

"""Quick lower bounds of the tree distance, for all pairs of a group of trees.

The string edit distance of two trees' labels, in pre-order or in post-order, is such a bound (Guha et al. 2002).
Myers's bit-parallel algorithm (1999) computes it in linear time, if the smaller tree fits in a machine word.
"""

import numpy as np

from gvae.syntax.kernel import inner, kernel
from gvae.training.edits import DEPTH, LABEL, Forest

WORD_BITS = 64


@kernel
def estimate_distances(forest: Forest, rows: np.ndarray, n_labels: int) -> np.ndarray:
    """Return the bounds between the trees `rows`, which go from the smallest to the largest.

    Two trees that both exceed `WORD_BITS` nodes get the difference of their sizes.
    """
    n, sizes = len(rows), forest.sizes[rows]
    orders = np.zeros((3, forest.nodes.shape[2]), np.int64)
    masks = np.zeros((2, n_labels, n), np.int64)  # For each order, label and tree: the bits of the label's places.
    out, state, n_masked = np.zeros((n, n), np.int32), np.zeros((3, n), np.int64), 0
    for tree in range(n):
        _write_orders(forest.nodes[rows[tree]], sizes[tree], orders)
        for other in range(tree):
            out[tree, other] = out[other, tree] = sizes[tree] - sizes[other]
        for order in range(2):
            _string_distances(masks[order], sizes, n_masked, orders[order, : sizes[tree]], state)
            for other in range(n_masked):
                out[tree, other] = out[other, tree] = max(out[tree, other], state[2, other])
        if sizes[tree] <= WORD_BITS:
            n_masked += 1
            for node in range(sizes[tree]):
                masks[0, orders[0, node], tree] |= 1 << node
                masks[1, orders[1, node], tree] |= 1 << node
    return out


@inner
def _write_orders(tree: np.ndarray, size: int, out: np.ndarray) -> None:
    """Write the labels in pre-order and in post-order. The third row is the stack of open nodes."""
    height = done = 0
    for node in range(size + 1):
        while height > (tree[DEPTH, node] if node < size else 0):
            height -= 1
            out[1, done] = out[2, height]
            done += 1
        if node < size:
            out[0, node] = out[2, height] = tree[LABEL, node]
            height += 1


@inner
def _string_distances(
    masks: np.ndarray, sizes: np.ndarray, n_masked: int, labels: np.ndarray, state: np.ndarray
) -> None:
    """Leave in `state[2]` the distance of `labels` to each masked tree. The inner loop is compiled to vector code.

    A column of a tree's edit table is kept as the bits where it rises, the bits where it falls, and its last cell.
    """
    plus, minus, last_cell = state[0], state[1], state[2]
    for tree in range(n_masked):
        plus[tree], minus[tree], last_cell[tree] = -1, 0, sizes[tree]
    for label in labels:
        matches = masks[label]
        for tree in range(n_masked):
            match, up, down, last = matches[tree], plus[tree], minus[tree], sizes[tree] - 1
            diagonal = (((match & up) + up) ^ up) | match
            rises, falls = down | ~(diagonal | up), up & diagonal
            last_cell[tree] += ((rises >> last) & 1) - ((falls >> last) & 1)
            rises, vertical = rises << 1 | 1, match | down
            plus[tree], minus[tree] = falls << 1 | ~(vertical | rises), rises & vertical

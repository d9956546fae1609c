"""Tree edit distance (Zhang and Shasha 1989) with unit costs, without words, ROOT or the closing mark."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import LABEL_IDS, FlatTrees, flatten
from gvae.syntax.kernel import kernel, lean_inner
from gvae.syntax.tree import CLOSING_MARK, ROOT, Tree


class Shapes(NamedTuple):
    """The nodes that count, in pre-order. Tree i holds `starts[i]:starts[i + 1]`."""

    labels: np.ndarray  # int32 [nodes]
    sizes: np.ndarray  # int32 [nodes]: the nodes of the subtree, itself included
    starts: np.ndarray  # int64 [trees + 1]


def shapes(flat: FlatTrees, english: bool = True) -> Shapes:
    """Prepare trees for `distances`. With `english` false the labels are another grammar's, and all nodes count."""
    root, mark = (LABEL_IDS[ROOT], LABEL_IDS[CLOSING_MARK]) if english else (-1, -1)
    out = Shapes(np.empty_like(flat.labels), np.empty_like(flat.labels), np.zeros_like(flat.starts))
    _strip(*flat, root, mark, *out, np.empty_like(flat.labels))
    return Shapes(out.labels[: out.starts[-1]], out.sizes[: out.starts[-1]], out.starts)


def distances(a: Shapes, rows_a: np.ndarray, b: Shapes, rows_b: np.ndarray) -> np.ndarray:
    """Return the distance from tree `rows_a[k]` of `a` to tree `rows_b[k]` of `b`, as int32. Rows broadcast."""
    rows_a, rows_b = np.broadcast_arrays(rows_a, rows_b)
    out = np.empty(rows_a.shape, np.int32)
    if out.size:
        side = 1 + max(int((s.starts[rows + 1] - s.starts[rows]).max()) for s, rows in ((a, rows_a), (b, rows_b)))
        trees, forests = np.empty((2, side, side), np.int32)
        rows_a, rows_b = (rows.astype(np.int64).ravel() for rows in (rows_a, rows_b))
        fill_distances(*a, rows_a, *b, rows_b, trees, forests, out.reshape(-1))
    return out


def similarities(a: Shapes, rows_a: np.ndarray, b: Shapes, rows_b: np.ndarray) -> np.ndarray:
    """Return 1 - distance / (the nodes of both trees) for the same pairs as `distances`."""
    n_nodes = a.starts[rows_a + 1] - a.starts[rows_a] + b.starts[rows_b + 1] - b.starts[rows_b]
    return 1 - distances(a, rows_a, b, rows_b) / n_nodes


def distance(a: Tree, b: Tree) -> int:
    """Return the distance between two normalised English trees."""
    both = shapes(flatten([a, b]))
    return int(distances(both, np.array([0]), both, np.array([1]))[0])


@kernel
def _strip(
    labels: np.ndarray,
    n_children: np.ndarray,
    starts: np.ndarray,
    root: int,
    mark: int,
    out_labels: np.ndarray,
    out_sizes: np.ndarray,
    out_starts: np.ndarray,
    stack: np.ndarray,
) -> None:
    for tree in range(len(starts) - 1):
        first, end = starts[tree], starts[tree + 1]
        if labels[first] == root and n_children[first] == 1:
            first += 1
        slot = out_starts[tree]
        for node in range(first, end):
            slot += labels[node] != mark or node == first
        out_starts[tree + 1] = slot
        depth = 0
        for node in range(end - 1, first - 1, -1):
            size = int(labels[node] != mark or node == first)
            for _ in range(n_children[node]):
                depth -= 1
                size += stack[depth]
            stack[depth] = size
            depth += 1
            if size:
                slot -= 1
                out_labels[slot], out_sizes[slot] = labels[node], size


@lean_inner
def _is_last_child(sizes: np.ndarray, first: int, node: int) -> bool:
    """Does the subtree of `node` end where its parent's does? `node` counts from `first`, the tree's root."""
    above = node - 1
    while above >= 0 and above + sizes[first + above] <= node:
        above -= 1
    return above >= 0 and above + sizes[first + above] == node + sizes[first + node]


@kernel
def fill_distances(
    labels_a: np.ndarray,
    sizes_a: np.ndarray,
    starts_a: np.ndarray,
    rows_a: np.ndarray,
    labels_b: np.ndarray,
    sizes_b: np.ndarray,
    starts_b: np.ndarray,
    rows_b: np.ndarray,
    trees: np.ndarray,
    forests: np.ndarray,
    out: np.ndarray,
) -> None:
    """The mirror image of Zhang and Shasha's order, which is cheaper on right-branching trees such as English ones.

    `forests[i, j]` compares the nodes from i and from j up to the ends of the two key roots' subtrees.
    """
    for pair in range(len(out)):
        a, b = starts_a[rows_a[pair]], starts_b[rows_b[pair]]
        for key_a in range(sizes_a[a] - 1, -1, -1):
            if _is_last_child(sizes_a, a, key_a):
                continue  # It is handled with its parent.
            end_a = key_a + sizes_a[a + key_a]
            for key_b in range(sizes_b[b] - 1, -1, -1):
                if _is_last_child(sizes_b, b, key_b):
                    continue
                end_b = key_b + sizes_b[b + key_b]
                for j in range(key_b, end_b + 1):
                    forests[end_a, j] = end_b - j
                for i in range(end_a - 1, key_a - 1, -1):
                    forests[i, end_b] = end_a - i
                    after_i = i + sizes_a[a + i]
                    for j in range(end_b - 1, key_b - 1, -1):
                        after_j = j + sizes_b[b + j]
                        best = min(forests[i + 1, j], forests[i, j + 1]) + 1
                        if after_i == end_a and after_j == end_b:
                            best = min(best, forests[i + 1, j + 1] + (labels_a[a + i] != labels_b[b + j]))
                            trees[i, j] = best
                        else:
                            best = min(best, forests[after_i, after_j] + trees[i, j])
                        forests[i, j] = best
        out[pair] = trees[0, 0]

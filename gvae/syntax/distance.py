"""Tree edit distance (Zhang and Shasha 1989) with unit costs, without words, ROOT or the closing mark.

Their algorithm fills a table for each pair of *key roots*: the root, and every node that is no first child. Mirroring
both trees keeps the distance but changes the key roots, so each pair is compared the way round that fills fewer cells.
English branches to the right and is cheap mirrored; a left-recursive grammar is cheap as it is.

The tables hold *savings*: the nodes of both sides less their distance. Pairing two nodes saves 1, or 2 if their labels
are equal, and leaving a node out saves nothing.
"""

from typing import Any, NamedTuple

import numpy as np

from gvae.syntax.flat import LABEL_IDS, FlatTrees, flatten
from gvae.syntax.kernel import lean_inner, lean_kernel
from gvae.syntax.tree import CLOSING_MARK, ROOT, Tree

# A layout holds one tree in post-order, as uint32 [N_FIELDS, nodes]. Unsigned indices spare numba's sign checks.
LABEL = 0
FIRST = 1  # the place of the first node of the subtree
ORIGIN = 2  # the node's number in the pre-order of the tree as it was given
IS_KEY = 3
_OPEN_ENDS = 4  # scratch
N_FIELDS = 5
# The tables of b's key roots stand side by side, since one long loop runs faster than many short ones. A column has:
_NODE = 0  # its place in b
_BEFORE = 1  # the column before its subtree
_ON_PATH = 2  # whether its subtree starts where the key root's does
_FAR = 2.0**20  # Each table's cells are raised above all those to its left, which keeps them apart. Column 0 holds 0.
_CHEAP_CELLS = 5  # With no more cells than this for each pair of nodes, mirrored is good enough.

# Makes an unsigned number or a literal a plain integer. numba would compile a callee once more for each literal.
as_int: Any = np.int64


class Shapes(NamedTuple):
    """The nodes that count, in pre-order. Tree i holds `starts[i]:starts[i + 1]`."""

    labels: np.ndarray  # int32 [nodes]
    sizes: np.ndarray  # int32 [nodes]: the nodes of the subtree, itself included
    starts: np.ndarray  # int64 [trees + 1]


class Tables(NamedTuple):
    """The scratch space of one comparison."""

    a: np.ndarray  # the layouts of the two trees
    b: np.ndarray
    columns: np.ndarray  # uint32 [3, columns]
    subtrees: np.ndarray  # float64 [nodes, nodes]: the saving of the subtrees at two places
    forests: np.ndarray  # float64 [nodes + 1, columns]: that of the first nodes of a subtree of a, and of one of b


def tables_for(n_nodes: int) -> Tables:
    """Return room to compare trees of up to `n_nodes`."""
    (a, b), n_columns = np.empty((2, N_FIELDS, n_nodes), np.uint32), 3 * n_nodes
    columns = np.empty((3, n_columns), np.uint32)
    return Tables(a, b, columns, np.zeros((n_nodes, n_nodes)), np.zeros((n_nodes + 1, n_columns)))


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
        n_nodes = max(int((s.starts[rows + 1] - s.starts[rows]).max()) for s, rows in ((a, rows_a), (b, rows_b)))
        rows_a, rows_b = (rows.astype(np.int64).ravel() for rows in (rows_a, rows_b))
        _fill_distances(a, rows_a, b, rows_b, tables_for(n_nodes), out.reshape(-1))
    return out


def similarities(a: Shapes, rows_a: np.ndarray, b: Shapes, rows_b: np.ndarray) -> np.ndarray:
    """Return 1 - distance / (the nodes of both trees) for the same pairs as `distances`."""
    n_nodes = a.starts[rows_a + 1] - a.starts[rows_a] + b.starts[rows_b + 1] - b.starts[rows_b]
    return 1 - distances(a, rows_a, b, rows_b) / n_nodes


def table_sides(trees: Shapes) -> np.ndarray:
    """Return int64 [trees, 2]: as it is and mirrored, each tree's factor in the cells that a comparison fills."""
    sides = np.empty((len(trees.starts) - 1, 2), np.int64)
    _fill_sides(trees, np.empty((N_FIELDS, np.diff(trees.starts).max(initial=0)), np.uint32), sides)
    return sides


def distance(a: Tree, b: Tree) -> int:
    """Return the distance between two normalised English trees."""
    both = shapes(flatten([a, b]))
    return int(distances(both, np.array([0]), both, np.array([1]))[0])


@lean_kernel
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
def _lay_out(trees: Shapes, row: int, mirrored: int, layout: np.ndarray) -> int:
    """Write a tree's layout, and return the sum of the sizes of its key roots that are no leaves."""
    labels, sizes = trees.labels[trees.starts[row] :], trees.sizes[trees.starts[row] :]
    depth = side = 0
    for node in range(np.uint32(sizes[0])):
        while depth and layout[_OPEN_ENDS, depth - 1] == node:
            depth -= 1
        end = node + sizes[node]
        if mirrored:
            place, is_key = np.uint32(sizes[0] - 1 - node), node == 0 or layout[_OPEN_ENDS, depth - 1] != end
        else:
            place, is_key = np.uint32(end - 1 - depth), node == 0 or sizes[node - 1] == 1
        layout[LABEL, place], layout[FIRST, place] = labels[node], place + 1 - sizes[node]
        layout[ORIGIN, place], layout[IS_KEY, place] = node, is_key
        layout[_OPEN_ENDS, depth] = end
        depth += 1
        side += sizes[node] * (is_key & (sizes[node] > 1))
    return side


@lean_inner
def _larger(x: float, y: float) -> float:
    """One instruction. `max` also minds NaN, and on integers it is compiled to a branch that is hard to predict."""
    return x if x > y else y


@lean_inner
def add_columns(tables: Tables, top: int, start: int) -> int:
    """Write columns from `start` on: an edge, then one for each node of b's subtree at `top`. Return the next free."""
    b, columns, first = tables.b, tables.columns, as_int(tables.b[FIRST, top])
    columns[_NODE, start], columns[_BEFORE, start], columns[_ON_PATH, start] = 0, 0, 0
    tables.forests[0, start] = start * _FAR
    for node in range(first, top + 1):
        column = np.uint32(start + 1 + node - first)
        columns[_NODE, column], columns[_BEFORE, column] = node, start + b[FIRST, node] - first
        columns[_ON_PATH, column], tables.forests[0, column] = b[FIRST, node] == first, start * _FAR
    return start + top - first + 2


@lean_inner
def fill_forests(tables: Tables, top: int, n_columns: int) -> None:
    """Compare a's subtree at `top` with the subtrees in the columns, and all pairs that start where they do."""
    a, b, columns, subtrees, forests = tables
    nodes, befores, on_path, first = columns[_NODE], columns[_BEFORE], columns[_ON_PATH], as_int(a[FIRST, top])
    for i in range(first, top + 1):
        above, row, before = forests[i - first], forests[i - first + 1], forests[a[FIRST, i] - first]
        known, label, starts_with_top, best = subtrees[i], a[LABEL, i], a[FIRST, i] == first, 0.0
        for j in range(np.uint32(1), np.uint32(n_columns)):
            if starts_with_top and on_path[j]:
                paired = above[np.uint32(j - 1)] + (1 + (label == b[LABEL, nodes[j]]))
                row[j] = best = _larger(best, _larger(above[j], paired))
                known[nodes[j]] = best - before[j]
            else:
                row[j] = best = _larger(best, _larger(above[j], before[befores[j]] + known[nodes[j]]))


@lean_inner
def _compare_leaves(leaves: np.ndarray, n_leaves: int, other: np.ndarray, n_other: int, subtrees: np.ndarray) -> None:
    """A key root that is a leaf needs no table: it pairs with a node of its own label if the subtree has one."""
    for leaf in range(np.uint32(n_leaves)):
        if leaves[IS_KEY, leaf] and leaves[FIRST, leaf] == leaf:
            label, last_seen = leaves[LABEL, leaf], -1
            for node in range(np.uint32(n_other)):
                last_seen = as_int(node) if other[LABEL, node] == label else last_seen
                subtrees[leaf, node] = 1 + (last_seen >= other[FIRST, node])


@lean_inner
def compare(a: Shapes, row_a: int, b: Shapes, row_b: int, tables: Tables) -> int:
    """Return the distance of two trees, and leave their layouts and those of all their subtrees in `tables`."""
    mirrored_cells = _lay_out(a, row_a, as_int(1), tables.a) * _lay_out(b, row_b, as_int(1), tables.b)
    n_a, n_b = a.starts[row_a + 1] - a.starts[row_a], b.starts[row_b + 1] - b.starts[row_b]
    if mirrored_cells > _CHEAP_CELLS * n_a * n_b:
        plain_cells = _lay_out(a, row_a, as_int(0), tables.a) * _lay_out(b, row_b, as_int(0), tables.b)
        if mirrored_cells < plain_cells:
            _lay_out(a, row_a, as_int(1), tables.a)
            _lay_out(b, row_b, as_int(1), tables.b)
    _compare_leaves(tables.a, n_a, tables.b, n_b, tables.subtrees)
    _compare_leaves(tables.b, n_b, tables.a, n_a, tables.subtrees.T)
    n_columns = as_int(1)
    for key_b in range(n_b):
        if tables.b[IS_KEY, key_b] and tables.b[FIRST, key_b] < key_b:
            n_columns = add_columns(tables, key_b, n_columns)
        if key_b == n_b - 1 or n_columns + n_b >= tables.forests.shape[1]:  # The next key root might not fit.
            for key_a in range(n_a):
                if tables.a[IS_KEY, key_a] and tables.a[FIRST, key_a] < key_a:
                    fill_forests(tables, key_a, n_columns)
            n_columns = as_int(1)
    return n_a + n_b - int(tables.subtrees[n_a - 1, n_b - 1])


@lean_kernel
def _fill_distances(
    a: Shapes, rows_a: np.ndarray, b: Shapes, rows_b: np.ndarray, tables: Tables, out: np.ndarray
) -> None:
    for pair in range(len(out)):
        out[pair] = compare(a, rows_a[pair], b, rows_b[pair], tables)


@lean_kernel
def _fill_sides(trees: Shapes, layout: np.ndarray, sides: np.ndarray) -> None:
    for row in range(len(sides)):
        for mirrored in range(2):
            sides[row, mirrored] = _lay_out(trees, row, mirrored, layout)

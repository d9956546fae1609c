"""Trees on a shortest edit path between two trees: the first tree up to some point, and the second from there on."""

import numpy as np

from gvae.syntax import distance
from gvae.syntax.derivation import NO_RULE, Automaton
from gvae.syntax.distance import FIRST, ORIGIN, Shapes, Tables, add_columns, as_int, compare, fill_forests, tables_for
from gvae.syntax.kernel import lean_inner, lean_kernel
from gvae.training.edits import DEPTH, LABEL, Forest

UNMATCHED = -1
GLUE_COST = 0.15  # The share of a path by which a tree may miss its place, for each glued phrase that it saves.
_UNDERIVABLE = 1 << 20


def trees_between(
    shapes: Shapes, forest: Forest, ends: np.ndarray, along: np.ndarray, automaton: Automaton, mark: int
) -> Forest:
    """Return for each pair `ends`, [2, pairs], the tree on its path that is nearest `along`, and needs little glue.

    `shapes` and `forest` hold the same trees, which the grammar derives. `along` is the share of the edits that are
    done. `mark` is the closing mark that they lack, or negative.
    """
    room = forest.nodes.shape[2]
    out = Forest(np.zeros((len(along), 2, room), np.int16), np.zeros(len(along), np.int64))
    tables, scratch = tables_for(int(forest.sizes.max())), np.zeros((6, 2 * room + 1), np.int64)
    _fill_between(shapes, forest, np.ascontiguousarray(ends), along, automaton, mark, tables, scratch, out)
    return out


@lean_kernel
def _fill_between(
    shapes: Shapes,
    forest: Forest,
    ends: np.ndarray,
    along: np.ndarray,
    automaton: Automaton,
    mark: int,
    tables: Tables,
    scratch: np.ndarray,
    out: Forest,
) -> None:
    """Try the cuts from the nearest outward, until the rest are too far to win."""
    match, stack, parents, cuts = scratch[0], scratch[1], scratch[2:4], scratch[4:]
    for pair in range(len(along)):
        first, second, tree = ends[0, pair], ends[1, pair], out.nodes[pair]
        a, size_a, b, size_b = forest.nodes[first], forest.sizes[first], forest.nodes[second], forest.sizes[second]
        apart = compare(shapes, first, shapes, second, tables)
        _match(tables, size_a, size_b, stack, match)
        _parents(a, size_a, parents[0])
        _parents(b, size_b, parents[1])
        _list_cuts(a, size_a, b, size_b, match, cuts)
        allowed = max(_n_glued(a, size_a, automaton, mark, stack), _n_glued(b, size_b, automaton, mark, stack))
        target = (1 - along[pair]) * apart  # Cut 0 gives the second tree, and the last cut the first.
        below, above, best, best_cost = int(target), int(target) + 1, 0, np.inf
        while below >= 0 or above <= apart:
            if above > apart or (below >= 0 and target - below <= above - target):
                cut, below = below, below - 1
            else:
                cut, above = above, above + 1
            cost = abs(cut - target) / max(apart, 1)
            if cost >= best_cost:
                break
            size = _join(a, cuts[0, cut], b, cuts[1, cut], size_b, match, parents, tree)
            cost += GLUE_COST * max(_n_glued(tree, size, automaton, mark, stack) - allowed, 0)
            if cost < best_cost:
                best, best_cost = cut, cost
        out.sizes[pair] = _join(a, cuts[0, best], b, cuts[1, best], size_b, match, parents, tree)


@lean_inner
def _match(tables: Tables, size_a: int, size_b: int, waiting: np.ndarray, match: np.ndarray) -> None:
    """Trace a cheapest edit script back from what `compare` left. `match` maps b's nodes to a's, in pre-order."""
    a, b, forests = tables.a, tables.b, tables.forests
    for node in range(size_b):
        match[node] = UNMATCHED
    waiting[0], waiting[1], height = size_a - 1, size_b - 1, 2
    while height:
        height -= 2
        i, j = waiting[height], waiting[height + 1]
        first_a, first_b = as_int(a[FIRST, i]), as_int(b[FIRST, j])
        fill_forests(tables, i, add_columns(tables, j, as_int(1)))
        while i >= first_a and j >= first_b:
            row, column = i - first_a + 1, j - first_b + 2
            before_i, before_j = a[FIRST, i] - first_a, b[FIRST, j] - first_b
            here, are_whole = forests[row, column], before_i == 0 and before_j == 0
            if are_whole and here == forests[row - 1, column - 1] + 1 + (a[distance.LABEL, i] == b[distance.LABEL, j]):
                match[b[ORIGIN, j]] = a[ORIGIN, i]
                i, j = i - 1, j - 1
            elif not are_whole and here == forests[before_i, before_j + 1] + tables.subtrees[i, j]:
                waiting[height], waiting[height + 1], height = i, j, height + 2
                i, j = first_a + before_i - 1, first_b + before_j - 1
            elif here == forests[row - 1, column]:
                i -= 1
            else:
                j -= 1


@lean_inner
def _n_glued(tree: np.ndarray, size: int, automaton: Automaton, mark: int, states: np.ndarray) -> int:
    """Count the phrases that are no whole rule. `states` holds the automaton's state in each open phrase."""
    n_phrase_labels, height, count = len(automaton.glue_state), 0, 0
    if size == 0 or tree[LABEL, 0] >= n_phrase_labels or (mark < 0 and tree[LABEL, 0] != 0):
        return _UNDERIVABLE
    for node in range(size + 1):
        depth = tree[DEPTH, node] if node < size else 0
        if depth > height:  # A tag has children.
            return _UNDERIVABLE
        while height > depth:
            height -= 1
            state = automaton.next_state[states[0], mark] if height == 0 and mark >= 0 else states[height]
            if automaton.whole_rule[state] == NO_RULE:
                is_empty = state < 2 * n_phrase_labels
                count += _UNDERIVABLE if is_empty or automaton.glue_rules[0, 0] == NO_RULE else 1
        if node < size:
            label = tree[LABEL, node]
            if height:
                states[height - 1] = automaton.next_state[states[height - 1], label]
            if label < n_phrase_labels:
                states[height], height = automaton.glue_state[label], height + 1
    return count


@lean_inner
def _parents(tree: np.ndarray, size: int, parents: np.ndarray) -> None:
    for node in range(size):
        parent = node - 1
        while parent >= 0 and tree[DEPTH, parent] >= tree[DEPTH, node]:
            parent = parents[parent]
        parents[node] = parent


@lean_inner
def _list_cuts(a: np.ndarray, size_a: int, b: np.ndarray, size_b: int, match: np.ndarray, cuts: np.ndarray) -> None:
    """Move a cut through both trees in pre-order, and note where it stands in each after every edit that it passes."""
    i, j, n_cuts, edited = 0, 0, 0, True
    while True:
        if edited:
            cuts[0, n_cuts], cuts[1, n_cuts], n_cuts = i, j, n_cuts + 1
        if j < size_b and match[j] == UNMATCHED:
            j, edited = j + 1, True
        elif i < (match[j] if j < size_b else size_a):
            i, edited = i + 1, True
        elif j < size_b:
            i, j, edited = i + 1, j + 1, a[LABEL, i] != b[LABEL, j]
        else:
            break


@lean_inner
def _join(
    a: np.ndarray, i: int, b: np.ndarray, j: int, size_b: int, match: np.ndarray, parents: np.ndarray, out: np.ndarray
) -> int:
    """Write a's nodes before i, then b's from j. Return the size, or 0 if they do not make one tree that has room."""
    if i + size_b - j > out.shape[1]:
        return 0
    for node in range(i):
        out[LABEL, node], out[DEPTH, node] = a[LABEL, node], a[DEPTH, node]
    for node in range(j, size_b):
        place, above = i + node - j, parents[1, node]
        if above >= j:
            depth = out[DEPTH, i + above - j] + 1
        else:
            # Hang it where `a` has the next matched node, unless that is outside the nearest matched ancestor.
            while above >= 0 and match[above] == UNMATCHED:
                above = parents[1, above]
            level, near = b[DEPTH, above] if above >= 0 else -1, node
            while near < size_b and b[DEPTH, near] > level and match[near] == UNMATCHED:
                near += 1
            host = match[near] if near < size_b and b[DEPTH, near] > level else match[above] if above >= 0 else -1
            while host >= i:
                host = parents[0, host]
            depth = a[DEPTH, host] + 1 if host >= 0 else 0
        if place and not 0 < depth <= out[DEPTH, place - 1] + 1:
            return 0
        out[LABEL, place], out[DEPTH, place] = b[LABEL, node], depth
    return i + size_b - j

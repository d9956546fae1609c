"""Trees on a shortest edit path between two trees: the first tree up to some point, and the second from there on."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.distance import Shapes, fill_distances
from gvae.syntax.kernel import inner, kernel
from gvae.training.edits import DEPTH, LABEL, Forest

UNMATCHED = -1


class Paths(NamedTuple):
    """Each pair's trees, from the second to the first. Some have an empty phrase, or a tag with children."""

    trees: Forest
    pair: np.ndarray  # int64 [trees]
    share: np.ndarray  # float64 [trees]: of the edits from the first tree to the second, those that are done


def edit_paths(shapes: Shapes, forest: Forest, firsts: np.ndarray, seconds: np.ndarray) -> Paths:
    """`shapes` and `forest` hold the same trees."""
    side = int(forest.sizes.max()) + 1
    subtrees, forests = np.empty((2, side, side), np.int32)
    matches, apart = np.full((len(firsts), side), UNMATCHED), np.zeros(len(firsts), np.int32)
    for row, (a, b) in enumerate(zip(firsts.tolist(), seconds.tolist(), strict=True)):
        one = slice(row, row + 1)
        fill_distances(*shapes, firsts[one], *shapes, seconds[one], subtrees, forests, apart[one])
        _match(shapes, a, b, subtrees, forests, matches[row])
    pair = np.repeat(np.arange(len(firsts)), apart + 1)
    room = int((forest.sizes[firsts] + forest.sizes[seconds]).max(initial=0))
    trees = Forest(np.zeros((len(pair), 2, room), np.int32), np.zeros(len(pair), np.int64))
    _cut_all(forest, firsts, seconds, matches, trees)
    share = (np.cumsum(apart + 1)[pair] - 1 - np.arange(len(pair))) / apart[pair].clip(min=1)
    whole = trees.sizes > 0
    return Paths(trees.take(whole), pair[whole], share[whole])


@kernel
def _match(shapes: Shapes, a: int, b: int, subtrees: np.ndarray, forests: np.ndarray, match: np.ndarray) -> None:
    """Trace a cheapest edit script back from the distances between all subtrees. `match` maps b's nodes to a's."""
    labels_a, sizes_a = shapes.labels[shapes.starts[a] :], shapes.sizes[shapes.starts[a] :]
    labels_b, sizes_b = shapes.labels[shapes.starts[b] :], shapes.sizes[shapes.starts[b] :]
    waiting = [(0, 0)]
    while waiting:
        top_a, top_b = waiting.pop()
        end_a, end_b = top_a + sizes_a[top_a], top_b + sizes_b[top_b]
        for i in range(end_a, top_a - 1, -1):
            for j in range(end_b, top_b - 1, -1):
                if i == end_a or j == end_b:
                    forests[i, j] = end_a - i + end_b - j
                else:
                    paired = forests[i + sizes_a[i], j + sizes_b[j]] + subtrees[i, j]
                    forests[i, j] = min(forests[i + 1, j] + 1, forests[i, j + 1] + 1, paired)
        i, j = top_a, top_b
        while i < end_a and j < end_b:
            after_i, after_j = i + sizes_a[i], j + sizes_b[j]
            are_last = after_i == end_a and after_j == end_b
            if are_last and forests[i, j] == forests[i + 1, j + 1] + (labels_a[i] != labels_b[j]):
                match[j] = i
                i, j = i + 1, j + 1
            elif not are_last and forests[i, j] == forests[after_i, after_j] + subtrees[i, j]:
                waiting.append((i, j))
                i, j = after_i, after_j
            elif forests[i, j] == forests[i + 1, j] + 1:
                i += 1
            else:
                j += 1


@inner
def _parents(tree: np.ndarray, size: int, parents: np.ndarray) -> None:
    for node in range(size):
        parent = node - 1
        while parent >= 0 and tree[DEPTH, parent] >= tree[DEPTH, node]:
            parent = parents[parent]
        parents[node] = parent


@kernel
def _cut_all(forest: Forest, firsts: np.ndarray, seconds: np.ndarray, matches: np.ndarray, out: Forest) -> None:
    """Move a cut through both trees in pre-order, and write the joined tree after each edit that it passes."""
    parents, row = np.zeros((2, forest.nodes.shape[2]), np.int64), 0
    for pair, match in enumerate(matches):
        a, size_a = forest.nodes[firsts[pair]], forest.sizes[firsts[pair]]
        b, size_b = forest.nodes[seconds[pair]], forest.sizes[seconds[pair]]
        _parents(a, size_a, parents[0])
        _parents(b, size_b, parents[1])
        i, j, edited = 0, 0, True
        while True:
            if edited:
                out.sizes[row] = _join(a, i, b, j, size_b, match, parents, out.nodes[row])
                row += 1
            if j < size_b and match[j] == UNMATCHED:
                j, edited = j + 1, True
            elif i < (match[j] if j < size_b else size_a):
                i, edited = i + 1, True
            elif j < size_b:
                i, j, edited = i + 1, j + 1, a[LABEL, i] != b[LABEL, j]
            else:
                break


@inner
def _join(
    a: np.ndarray, i: int, b: np.ndarray, j: int, size_b: int, match: np.ndarray, parents: np.ndarray, out: np.ndarray
) -> int:
    """Write a's nodes before i, then b's from j. Return the size, or 0 if they do not make one tree."""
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

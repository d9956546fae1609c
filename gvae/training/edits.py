"""Compiled edits of trees for training: variants that are new to the model, and quick estimates of distance.

Here a tree is its labels and depths in pre-order, so a subtree is a slice. A `Forest` gives each tree a row.
An estimate is the larger of the string edit distances in pre-order and in post-order, which is a lower
bound of the tree distance (Guha et al. 2002), and which Myers's bit-parallel algorithm (1999) computes in linear time.
"""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import FlatTrees
from gvae.syntax.kernel import inner, kernel

WORD_BITS = 64
NO_DISTANCE = -1
LABEL, DEPTH = 0, 1


class Forest(NamedTuple):
    nodes: np.ndarray  # int32 [trees, 2, room]: LABEL and DEPTH
    sizes: np.ndarray  # int64 [trees]

    def take(self, rows: np.ndarray | slice) -> "Forest":
        return Forest(self.nodes[rows], self.sizes[rows])


@kernel
def to_forest(labels: np.ndarray, sizes: np.ndarray, starts: np.ndarray, rows: np.ndarray, room: int) -> Forest:
    """Copy the trees numbered `rows` out of `Shapes`."""
    nodes = np.zeros((len(rows), 2, room), np.int32)
    counts = np.zeros(len(rows), np.int64)
    for tree, row in enumerate(rows):
        counts[tree] = starts[row + 1] - starts[row]
        for node in range(counts[tree]):
            nodes[tree, LABEL, node] = labels[starts[row] + node]
            for under in range(node + 1, node + sizes[starts[row] + node]):
                nodes[tree, DEPTH, under] += 1
    return Forest(nodes, counts)


@kernel
def to_flat(forest: Forest, root: int, mark: int) -> FlatTrees:
    """Undo `to_forest`. Unless `mark` is negative, put `root` and the closing mark back."""
    extra = int(mark >= 0)
    starts = np.zeros(len(forest.sizes) + 1, np.int64)
    for tree, size in enumerate(forest.sizes):
        starts[tree + 1] = starts[tree] + size + 2 * extra
    labels, n_children = np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.int32)
    last_at_depth = np.zeros(forest.nodes.shape[2] + 1, np.int64)
    for tree, size in enumerate(forest.sizes):
        top = starts[tree] + extra
        for node in range(size):
            depth = forest.nodes[tree, DEPTH, node]
            labels[top + node], last_at_depth[depth] = forest.nodes[tree, LABEL, node], top + node
            if depth:
                n_children[last_at_depth[depth - 1]] += 1
        if extra:
            labels[top - 1], n_children[top - 1], labels[top + size] = root, 1, mark
            n_children[top] += 1
    return FlatTrees(labels, n_children, starts)


@inner
def _end(tree: np.ndarray, size: int, node: int) -> int:
    """Return the place after the subtree of `node`."""
    end = node + 1
    while end < size and tree[DEPTH, end] > tree[DEPTH, node]:
        end += 1
    return end


@inner
def _splice(
    host: np.ndarray, size: int, start: int, end: int, donor: np.ndarray, first: int, last: int, out: np.ndarray
) -> int:
    """Write `host` with `donor[first:last]` in place of `host[start:end]`. Return its size, or 0 if it has no room."""
    shift = last - first - (end - start)
    if size + shift > out.shape[1]:
        return 0
    for node in range(start):
        out[LABEL, node], out[DEPTH, node] = host[LABEL, node], host[DEPTH, node]
    for node in range(first, last):
        out[LABEL, start + node - first] = donor[LABEL, node]
        out[DEPTH, start + node - first] = donor[DEPTH, node] - donor[DEPTH, first] + host[DEPTH, start]
    for node in range(end, size):
        out[LABEL, node + shift], out[DEPTH, node + shift] = host[LABEL, node], host[DEPTH, node]
    return size + shift


@inner
def _orders(tree: np.ndarray, size: int, out: np.ndarray) -> None:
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
def _set_masks(orders: np.ndarray, size: int, masks: np.ndarray) -> None:
    """For each order and label, set the bits of the places that hold the label."""
    masks[:] = 0
    for node in range(size):
        masks[0, orders[0, node]] |= 1 << node
        masks[1, orders[1, node]] |= 1 << node


@inner
def _myers(match: int, plus: int, minus: int, last: int) -> tuple[int, int, int]:
    """One column of the edit table, as the bits where it rises and falls, and the change in its last cell."""
    diagonal = (((match & plus) + plus) ^ plus) | match
    rises, falls = minus | ~(diagonal | plus), plus & diagonal
    change = ((rises >> last) & 1) - ((falls >> last) & 1)
    rises, vertical = rises << 1 | 1, match | minus
    return falls << 1 | ~(vertical | rises), rises & vertical, change


@inner
def _estimate(masks: np.ndarray, masked_size: int, orders: np.ndarray, size: int) -> int:
    pre = post = masked_size
    pre_plus, pre_minus, post_plus, post_minus = -1, 0, -1, 0
    for node in range(size):
        pre_plus, pre_minus, change = _myers(masks[0, orders[0, node]], pre_plus, pre_minus, masked_size - 1)
        pre += change
        post_plus, post_minus, change = _myers(masks[1, orders[1, node]], post_plus, post_minus, masked_size - 1)
        post += change
    return max(pre, post)


@kernel
def estimate_distances(forest: Forest, n_labels: int) -> np.ndarray:
    """Return the estimates for all pairs. A pair of trees that both exceed `WORD_BITS` nodes gets NO_DISTANCE."""
    nodes, sizes = forest
    orders, masks = np.zeros((len(sizes), 3, nodes.shape[2]), np.int32), np.zeros((2, n_labels), np.int64)
    out = np.full((len(sizes), len(sizes)), NO_DISTANCE, np.int32)
    for tree in range(len(sizes)):
        _orders(nodes[tree], sizes[tree], orders[tree])
    for a in range(len(sizes)):
        if sizes[a] <= WORD_BITS:
            _set_masks(orders[a], sizes[a], masks)
            for b in range(len(sizes)):
                if out[a, b] == NO_DISTANCE:
                    out[a, b] = out[b, a] = _estimate(masks, sizes[a], orders[b], sizes[b])
    return out


@kernel
def distance_work(forest: Forest) -> np.ndarray:
    """Return each tree's factor in the cost of an exact distance: the sizes of its subtrees that are no last child."""
    work = forest.sizes.copy()
    for row, size in enumerate(forest.sizes):
        tree = forest.nodes[row]
        for node in range(1, size):
            end = _end(tree, size, node)
            if end < size and tree[DEPTH, end] == tree[DEPTH, node]:
                work[row] += end - node
    return work


@kernel
def graft(hosts: Forest, donors: Forest, draws: np.ndarray) -> Forest:
    """Replace a subtree of each host by one of its donor with the same label. `draws` is uniform, [trees, 2]."""
    out = Forest(hosts.nodes.copy(), hosts.sizes.copy())
    for pair, size in enumerate(hosts.sizes):
        host, donor, donor_size = hosts.nodes[pair], donors.nodes[pair], donors.sizes[pair]
        for attempt in range(size * donor_size):
            start = (int(draws[pair, 0] * size) + attempt // donor_size) % size
            first = (int(draws[pair, 1] * donor_size) + attempt) % donor_size
            end = _end(host, size, start)
            if start and end > start + 1 and host[LABEL, start] == donor[LABEL, first]:
                last = _end(donor, donor_size, first)
                out.sizes[pair] = _splice(host, size, start, end, donor, first, last, out.nodes[pair]) or size
                break
    return out


@kernel
def mutate(hosts: Forest, tags: np.ndarray, draws: np.ndarray) -> Forest:
    """Make one edit in each English tree: add the tag, change a leaf to it, or remove a phrase's brackets."""
    out = Forest(hosts.nodes.copy(), hosts.sizes.copy())
    leaf = np.zeros((2, 1), np.int32)
    for tree, size in enumerate(hosts.sizes):
        host, edited, node = hosts.nodes[tree], out.nodes[tree], 1 + int(draws[tree, 0] * (size - 1))
        if size == 1:
            continue
        end, leaf[LABEL, 0] = _end(host, size, node), tags[tree]
        if draws[tree, 1] < 0.5:
            out.sizes[tree] = _splice(host, size, node, node, leaf, 0, 1, edited) or size
        elif end == node + 1:
            edited[LABEL, node] = tags[tree]
        else:
            out.sizes[tree] = _splice(host, size, node, end, host, node + 1, end, edited)
    return out

"""Compiled edits of trees, which give training variants that are new to the model.

Here a tree is its labels and depths in pre-order, so a subtree is a slice. A `Forest` gives each tree a row.
"""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import FlatTrees
from gvae.syntax.kernel import inner, kernel

LABEL, DEPTH = 0, 1


class Forest(NamedTuple):
    nodes: np.ndarray  # int16 [trees, 2, room]: LABEL and DEPTH
    sizes: np.ndarray  # int64 [trees]

    def take(self, rows: np.ndarray | slice) -> "Forest":
        return Forest(self.nodes[rows], self.sizes[rows])


@kernel
def to_forest(labels: np.ndarray, sizes: np.ndarray, starts: np.ndarray, rows: np.ndarray, room: int) -> Forest:
    """Copy the trees numbered `rows` out of `Shapes`."""
    nodes = np.zeros((len(rows), 2, room), np.int16)
    counts, open_ends = np.zeros(len(rows), np.int64), np.zeros(room, np.int64)
    for tree, row in enumerate(rows):
        counts[tree], depth = starts[row + 1] - starts[row], 0
        for node in range(counts[tree]):
            while depth and open_ends[depth - 1] == node:
                depth -= 1
            nodes[tree, LABEL, node], nodes[tree, DEPTH, node] = labels[starts[row] + node], depth
            open_ends[depth] = node + sizes[starts[row] + node]
            depth += 1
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
def coordinate(firsts: Forest, seconds: Forest, top: int, links: np.ndarray) -> Forest:
    """Put each first tree, its row of the tags `links`, and its second under a new `top`. Negative tags are none."""
    out = Forest(firsts.nodes.copy(), firsts.sizes.copy())
    for pair, tags in enumerate(links):
        joined, size = out.nodes[pair], 1
        if 1 + firsts.sizes[pair] + len(tags) + seconds.sizes[pair] > joined.shape[1]:
            continue
        joined[LABEL, 0], joined[DEPTH, 0] = top, 0
        size = _append(firsts.nodes[pair], firsts.sizes[pair], joined, size)
        for tag in tags:
            joined[LABEL, size], joined[DEPTH, size] = tag, 1
            size += tag >= 0
        out.sizes[pair] = _append(seconds.nodes[pair], seconds.sizes[pair], joined, size)
    return out


@inner
def _append(child: np.ndarray, child_size: int, tree: np.ndarray, size: int) -> int:
    """Make `child` the last child of the tree's top, and return the new size."""
    for node in range(child_size):
        tree[LABEL, size + node], tree[DEPTH, size + node] = child[LABEL, node], child[DEPTH, node] + 1
    return size + child_size


@kernel
def mutate(hosts: Forest, tags: np.ndarray, draws: np.ndarray) -> Forest:
    """Make one edit in each English tree: add the tag, change a leaf to it, or remove a phrase's brackets."""
    out = Forest(hosts.nodes.copy(), hosts.sizes.copy())
    leaf = np.zeros((2, 1), np.int16)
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

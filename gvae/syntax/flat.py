"""Many trees as arrays, for compiled code."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gvae.syntax.tree import PHRASES, ROOT, TAGS, Tree

LABELS = (ROOT, *sorted(PHRASES), *sorted(TAGS))
LABEL_IDS = {label: number for number, label in enumerate(LABELS)}


class FlatTrees(NamedTuple):
    """Skeletons in pre-order, end to end. Tree i holds the nodes `starts[i]:starts[i + 1]`."""

    labels: np.ndarray  # int32 [nodes]
    n_children: np.ndarray  # int32 [nodes]
    starts: np.ndarray  # int64 [trees + 1]

    @property
    def n_trees(self) -> int:
        return len(self.starts) - 1

    def take(self, rows: np.ndarray) -> "FlatTrees":
        """Return the trees numbered `rows`, in that order."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        starts = np.concatenate(([0], np.cumsum(sizes)))
        nodes = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], sizes)
        return FlatTrees(self.labels[nodes], self.n_children[nodes], starts)

    def tree(self, row: int) -> Tree:
        """Return one skeleton. Every childless node becomes a leaf."""
        span = slice(self.starts[row], self.starts[row + 1])
        built: list[Tree] = []
        for label, count in zip(self.labels[span].tolist()[::-1], self.n_children[span].tolist()[::-1], strict=True):
            children = tuple([built.pop() for _ in range(count)])
            built.append(Tree(LABELS[label], children, None if count else ""))
        return built[0]


def flatten(trees: Iterable[Tree], label_ids: Mapping[str, int] = LABEL_IDS) -> FlatTrees:
    """Return the trees' skeletons. The default labels are those of normalised English trees."""
    labels: list[int] = []
    n_children: list[int] = []
    starts = [0]
    for tree in trees:
        for node in tree.nodes():
            labels.append(label_ids[node.label])
            n_children.append(len(node.children))
        starts.append(len(labels))
    return FlatTrees(np.array(labels, np.int32), np.array(n_children, np.int32), np.array(starts, np.int64))

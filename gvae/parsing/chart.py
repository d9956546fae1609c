"""Between trees and labelled spans, and the chart decoder that picks the best set of spans.

A span's label is the chain of phrases that cover just those words, outermost first, such as ("S", "VP").
"""

from collections.abc import Sequence

import numpy as np

from gvae.syntax.kernel import kernel
from gvae.syntax.tree import CLOSING_MARK, ROOT, Tree

Chain = tuple[str, ...]


def span_index(start: int, end: int, length: int) -> int:
    """Return the place of a span when those of a sentence are ordered by start, then end."""
    return start * length - start * (start - 1) // 2 + end - start - 1


def chains_of(tree: Tree) -> tuple[list[Tree], dict[tuple[int, int], Chain]]:
    """Return the leaves and the chain of each (start, end), both without ROOT and the closing mark."""
    leaves = tree.leaves()
    length = len(leaves) - (len(leaves) > 1 and leaves[-1].label == CLOSING_MARK)
    chains: dict[tuple[int, int], Chain] = {}

    def visit(node: Tree, start: int) -> int:
        end = start
        for child in node.children:
            end = visit(child, end) if child.word is None else end + 1
        if node.label != ROOT and start < length:
            span = (start, min(end, length))
            chains[span] = (node.label, *chains.get(span, ()))
        return end

    visit(tree, 0)
    return leaves[:length], chains


def build_tree(leaves: list[Tree], spans: Sequence[Sequence[int]], chains: Sequence[Chain]) -> Tree:
    """Build a tree from one sentence's rows of `best_spans`."""
    nodes: list[Tree | None] = list(leaves)
    for start, end, label in reversed(spans):
        children = tuple([node for node in nodes[start:end] if node is not None])
        for phrase in reversed(chains[label]):
            children = (Tree(phrase, children),)
        nodes[start:end] = [children[0]] + [None] * (end - start - 1)
    return Tree(ROOT, children)


@kernel
def best_spans(gains: np.ndarray, labels: np.ndarray, length: int, chosen: np.ndarray, counts: np.ndarray) -> None:
    """Find, for each sentence, the nested spans with the highest total gain, by CKY. The whole span is always one.

    `gains` (float32) and `labels` (int64) are [n_spans, batch]. The first `counts[b]` rows of `chosen[b]`
    ([2 * length, 3]) get start, end and label, outer spans before inner ones.
    """
    total = np.empty((length + 1, length + 1), np.float64)
    split = np.empty((length + 1, length + 1), np.int64)
    stack = np.empty((length + 1, 2), np.int64)
    for sentence in range(gains.shape[1]):
        for start in range(length - 1, -1, -1):
            first = start * length - start * (start - 1) // 2 - start - 1
            for end in range(start + 1, length + 1):
                inside = 0.0
                for middle in range(start + 1, end):
                    parts = total[start, middle] + total[middle, end]
                    if middle == start + 1 or parts > inside:
                        inside, split[start, end] = parts, middle
                gain = gains[first + end, sentence]
                total[start, end] = inside + gain if gain > 0 else inside
        stack[0, 0], stack[0, 1] = 0, length
        depth, count = 1, 0
        while depth:
            depth -= 1
            start, end = stack[depth, 0], stack[depth, 1]
            span = start * length - start * (start - 1) // 2 + end - start - 1
            if gains[span, sentence] > 0 or count == 0:
                chosen[sentence, count, 0], chosen[sentence, count, 1] = start, end
                chosen[sentence, count, 2] = labels[span, sentence]
                count += 1
            if end - start > 1:
                stack[depth, 1] = stack[depth + 1, 0] = split[start, end]
                stack[depth + 1, 1] = end
                depth += 2
        counts[sentence] = count

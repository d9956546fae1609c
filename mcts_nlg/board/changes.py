"""What changed from one skeleton to the next, for a reader's eye. The tree distance is the exact measure."""

from difflib import SequenceMatcher
from typing import NamedTuple

from gvae.syntax.tree import Tree

NEW = "new"  # The earlier tree has no such node.
REGROUPED = "regrouped"  # The earlier tree has the node, with other children.


class Changes(NamedTuple):
    marks: dict[int, str]  # NEW or REGROUPED, by a node's number in the pre-order of the later tree
    added: list[str]  # labels
    removed: list[str]


def changes(before: Tree, after: Tree) -> Changes:
    """Compare the trees' brackets as a diff compares lines. A node is kept if its opening bracket is."""
    (old_brackets, old_numbers), (new_brackets, new_numbers) = _brackets(before), _brackets(after)
    blocks = SequenceMatcher(None, old_brackets, new_brackets, autojunk=False).get_matching_blocks()
    pairs = [(old + offset, new + offset) for old, new, size in blocks for offset in range(size)]
    kept = {new_numbers[new]: old_numbers[old] for old, new in pairs if new in new_numbers}
    old_nodes, marks, added = list(before.nodes()), {}, []
    for number, node in enumerate(after.nodes()):
        if number not in kept:
            marks[number] = NEW
            added.append(node.label)
        elif _rule(node) != _rule(old_nodes[kept[number]]):
            marks[number] = REGROUPED
    surviving = set(kept.values())
    return Changes(marks, added, [node.label for number, node in enumerate(old_nodes) if number not in surviving])


def _rule(node: Tree) -> list[str]:
    return [child.label for child in node.children]


def _brackets(tree: Tree) -> tuple[list[tuple[str, str]], dict[int, int]]:
    """Return the brackets and leaves in order, and for each place at which a node starts, that node's number."""
    brackets: list[tuple[str, str]] = []
    numbers: dict[int, int] = {}
    waiting = [(tree, False)]
    while waiting:
        node, is_closing = waiting.pop()
        if is_closing:
            brackets.append(("close", node.label))
            continue
        numbers[len(brackets)] = len(numbers)
        brackets.append(("leaf" if node.is_leaf else "open", node.label))
        if not node.is_leaf:
            waiting += [(node, True), *((child, False) for child in reversed(node.children))]
    return brackets, numbers

"""Trees drawn as text and as SVG. One layout serves these and the TensorBoard pictures."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from gvae.syntax.tree import Tree

CHARACTER_WIDTH, ROW_HEIGHT, FONT_SIZE = 8.6, 30, 12
PHRASE_COLOUR, TAG_COLOUR, WORD_COLOUR, LINE_COLOUR = "#1f4e8c", "#1b6b4a", "#222222", "#999999"
_GAP = 2
_CLASSES = {PHRASE_COLOUR: "phrase", TAG_COLOUR: "tag", WORD_COLOUR: "word"}
_BOX_TOP, _BOX_HEIGHT, _BOX_MARGIN = 0.22, 0.56, 0.3  # of a marked label's box: in rows, rows and characters


class Node(NamedTuple):
    text: str
    x: int  # of its centre, in characters
    depth: int
    colour: str
    children_x: tuple[int, ...]


class Layout(NamedTuple):
    nodes: list[Node]
    width: int
    height: int


def layout(tree: Tree) -> Layout:
    """Give each leaf its own columns, and centre each phrase over its children."""
    nodes: list[Node] = []

    def place(node: Tree, left: int, depth: int) -> tuple[int, int]:
        """Return the node's centre and the first free column after it."""
        text = _printable(node.label)
        below = (Tree(node.word),) if node.word else node.children
        # A label wider than all that is under it would otherwise reach into its neighbour.
        edge, centres = left + (max(0, len(text) - _width(below)) + 1) // 2 * bool(below), []
        for child in below:
            centre, edge = place(child, edge, depth + 1)
            centres.append(centre)
        x = max((centres[0] + centres[-1]) // 2 if centres else 0, left + len(text) // 2)
        colour = TAG_COLOUR if node.is_leaf else PHRASE_COLOUR if below else WORD_COLOUR
        nodes.append(Node(text, x, depth, colour, tuple(centres)))
        return x, max(edge, x + (len(text) + 1) // 2 + 1)

    width = place(tree, 0, 0)[1]
    return Layout(nodes, width, 1 + max(node.depth for node in nodes))


def _width(nodes: Sequence[Tree]) -> int:
    return sum(max(len(node.label), len(node.word or "")) + 1 for node in nodes) - 1


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def to_text(tree: Tree) -> str:
    """Draw the tree for a terminal."""
    nodes, width, height = layout(tree)
    rows = [[" "] * width for _ in range(2 * height - 1)]
    for text, x, depth, _, children in nodes:
        start = x - len(text) // 2
        rows[2 * depth][start : start + len(text)] = text
        if children:
            low, high = min(x, children[0]), max(x, children[-1])
            for column in range(low, high + 1):
                arms = (column == x) * 8 + (column in children) * 4 + (column > low) * 2 + (column < high)
                rows[2 * depth + 1][column] = "   ─ ┌┐┬ └┘┴│├┤┼"[arms]
    return "\n".join("".join(row).rstrip() for row in rows)


def to_svg(tree: Tree) -> str:
    return row_to_svg([tree])


def row_to_svg(trees: Sequence[Tree], captions: Sequence[str] = (), per_row: int = 5) -> str:
    """Draw trees side by side, `per_row` to a row, each under its caption if there is one."""
    layouts, titles = [layout(tree) for tree in trees], [_printable(text) for text in captions or [""] * len(trees)]
    needed = [max(each.width, len(title)) + _GAP for each, title in zip(layouts, titles, strict=True)]
    columns = [max(needed[column::per_row]) for column in range(min(per_row, len(trees)))]
    shapes, top = [], 0
    for first in range(0, len(trees), per_row):
        row = layouts[first : first + per_row]
        for column, (nodes, own_width, _) in enumerate(row):
            centre = sum(columns[:column]) + columns[column] / 2
            if captions:
                shapes.append(_text(titles[first + column], centre, top, WORD_COLOUR))
            shapes += _shapes(nodes, centre - own_width / 2 + 1, top + bool(captions))
        top += max(each.height for each in row) + bool(captions)
    return _svg(sum(columns), top, ['<rect width="100%" height="100%" fill="white"/>\n', *shapes])


def to_themed_svg(tree: Tree, marks: Mapping[int, str]) -> str:
    """Draw a tree for a page whose style sheet colours it, by the classes `phrase`, `tag` and `word`.

    `marks` gives a class to some nodes of a skeleton, by their number in pre-order. Each gets a box of that class.
    """
    nodes, width, height = layout(tree)
    in_pre_order = _in_pre_order(nodes)
    boxes = [_box(in_pre_order[number], _GAP / 2, mark) for number, mark in marks.items()]
    return _svg(width + _GAP - 1, height, [*boxes, *_shapes(nodes, _GAP / 2, 0)])


def _in_pre_order(nodes: list[Node]) -> list[Node]:
    """A layout lists each node after its children."""
    subtrees: list[list[Node]] = []
    for node in nodes:
        first = len(subtrees) - len(node.children_x)
        subtrees[first:] = [[node, *(below for subtree in subtrees[first:] for below in subtree)]]
    return subtrees[0]


def _box(node: Node, left: float, mark: str) -> str:
    width = (len(node.text) + 2 * _BOX_MARGIN) * CHARACTER_WIDTH
    x, y = round((left + node.x) * CHARACTER_WIDTH) - width / 2, (node.depth + _BOX_TOP) * ROW_HEIGHT
    return (
        f'<rect class="{escape(mark)}" x="{x:.1f}" y="{y:.1f}" '
        f'width="{width:.1f}" height="{_BOX_HEIGHT * ROW_HEIGHT:.1f}" rx="3" fill="none"/>'
    )


def _svg(n_columns: float, n_rows: int, shapes: list[str]) -> str:
    width, height = round(n_columns * CHARACTER_WIDTH), n_rows * ROW_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="monospace" font-size="{FONT_SIZE}" text-anchor="middle">{"".join(shapes)}</svg>\n'
    )


def _shapes(nodes: list[Node], left: float, top: float) -> list[str]:
    lines = [
        f"M{(left + node.x) * CHARACTER_WIDTH:.0f} {(top + node.depth + 0.75) * ROW_HEIGHT:.0f}"
        f"L{(left + child) * CHARACTER_WIDTH:.0f} {(top + node.depth + 1.25) * ROW_HEIGHT:.0f}"
        for node in nodes
        for child in node.children_x
    ]
    labels = [_text(node.text, left + node.x, top + node.depth, node.colour) for node in nodes]
    return [f'<path d="{"".join(lines)}" stroke="{LINE_COLOUR}" fill="none"/>', *labels, "\n"]


def _text(text: str, x: float, row: float, colour: str) -> str:
    place = f'x="{x * CHARACTER_WIDTH:.0f}" y="{(row + 0.63) * ROW_HEIGHT:.0f}"'
    return f'<text class="{_CLASSES[colour]}" {place} fill="{colour}">{escape(text)}</text>'

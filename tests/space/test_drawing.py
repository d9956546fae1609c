from xml.etree import ElementTree

from gvae import Tree
from gvae.syntax.drawing import row_to_svg, to_svg, to_text


def test_a_tree_is_drawn_as_text():
    assert to_text(Tree.from_brackets("(S (NP (DT A) (NN dog)) (VP (VBZ barks)))")).splitlines() == [
        "     S",
        "  ┌──┴───┐",
        " NP     VP",
        " ┌┴─┐    │",
        "DT NN   VBZ",
        " │  │    │",
        " A dog barks",
    ]


def test_no_label_is_lost_or_overwritten(random_trees):
    for tree in random_trees(300, 0, all_labels=True):
        drawn = [label for row in to_text(tree).splitlines()[::2] for label in row.split()]
        assert sorted(drawn) == sorted(node.label for node in tree.nodes())


def test_svg_keeps_markup_as_text():
    tree = Tree("NP", (Tree("NN", (), "<script>&\x01"),))
    assert [node.text for node in ElementTree.fromstring(to_svg(tree)) if node.text] == ["<script>&?", "NN", "NP"]
    assert ElementTree.fromstring(row_to_svg([tree], ["</svg>"]))[1].text == "</svg>"

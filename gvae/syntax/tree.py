"""The parse tree, and its bracketed notation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gvae.errors import InputError, quote

ROOT = "ROOT"
CLOSING_MARK = "."
MAX_DEPTH = 200
MAX_NODES = 5000
TAGS = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB # $ '' `` , . : -LRB- -RRB-".split()
)
PHRASES = frozenset(
    "ADJP ADVP CONJP FRAG INTJ LST NAC NP NX PP PRN PRT QP RRC S SBAR SBARQ SINV SQ UCP VP "
    "WHADJP WHADVP WHNP WHPP X".split()
)
_TOKEN = re.compile(r"[()]|[^\s()]+")


class Tree(NamedTuple):
    """An immutable tree.

    A phrase has `word` None; with no children it is the empty phrase `(NP)` of a partial tree.
    A leaf is a tag with its word, `(DT a)`, or with the word "" in a skeleton, `DT`.
    """

    label: str
    children: tuple["Tree", ...] = ()
    word: str | None = None

    @staticmethod
    def from_brackets(text: str) -> "Tree":
        """Read one tree, with or without words. An unlabelled node gets the label ""."""
        return _read_brackets(text)

    @property
    def is_leaf(self) -> bool:
        return self.word is not None

    @property
    def text(self) -> str:
        """The words, or the tags of a skeleton, with spaces between them."""
        return " ".join(leaf.word or leaf.label for leaf in self.leaves())

    def nodes(self) -> Iterator["Tree"]:
        """Yield every node in pre-order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def leaves(self) -> list["Tree"]:
        if self.word is not None:
            return [self]
        found = []
        for child in self.children:
            found += [child] if child.word is not None else child.leaves()
        return found

    def tags(self) -> list[str]:
        return [leaf.label for leaf in self.leaves()]

    def skeleton(self) -> "Tree":
        """Return the tree without its words."""
        if self.word is not None:
            return Tree(self.label, (), "")
        return Tree(self.label, tuple([child.skeleton() for child in self.children]))

    def __str__(self) -> str:
        if self.word is not None:
            return f"({self.label} {self.word})" if self.word else self.label
        return f"({' '.join([self.label, *[child.__str__() for child in self.children]])})"

    def __repr__(self) -> str:
        return f"Tree.from_brackets({str(self)!r})"

    def _repr_svg_(self) -> str:
        from gvae.syntax.drawing import to_svg  # It imports this module.

        return to_svg(self)


def _close(items: list[Tree | str]) -> Tree:
    """Build the node whose brackets held `items`."""
    label = items.pop(0) if items and isinstance(items[0], str) else ""
    assert isinstance(label, str)
    if not items and label in TAGS:  # Paraphrase benchmarks write a tag as `(DT )`.
        return Tree(label, (), "")
    # `(NP NN)` is a skeleton's phrase, while `(NNP NN)` and `(HYPH -)` are words.
    if len(items) == 1 and isinstance(word := items[0], str):
        is_phrase = re.split("[-=]", label)[0] in PHRASES or label in (ROOT, "TOP", "NML", "")
        if not is_phrase:
            return Tree(label, (), word)
    return Tree(label, tuple([Tree(item, (), "") if isinstance(item, str) else item for item in items]))


def _read_brackets(text: str) -> Tree:
    open_nodes: list[list[Tree | str]] = [[]]
    for count, match in enumerate(_TOKEN.finditer(text)):
        token = match[0]
        if token == "(":
            open_nodes.append([])
        elif token != ")":
            open_nodes[-1].append(token)
        elif len(open_nodes) == 1:
            raise InputError(f"Unbalanced brackets in {quote(text)}: remove the extra ')'.")
        else:
            node = _close(open_nodes.pop())
            open_nodes[-1].append(node)
        if len(open_nodes) > MAX_DEPTH + 1:
            raise InputError(f"The tree {quote(text)} is nested over {MAX_DEPTH} deep. Give a flatter tree.")
        if count > 4 * MAX_NODES:
            raise InputError(f"The tree {quote(text)} has over {MAX_NODES} nodes. Give a smaller tree.")
    if len(open_nodes) > 1:
        raise InputError(f"Unbalanced brackets in {quote(text)}: add {len(open_nodes) - 1} more ')'.")
    top = open_nodes[0]
    if len(top) != 1 or isinstance(top[0], str):
        raise InputError(f"{quote(text)} is not one tree. Write one, such as (S (NP DT NN) (VP VBZ)).")
    return top[0]

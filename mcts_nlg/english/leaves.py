"""Words with their tags, as the leaves of trees."""

from collections.abc import Iterable

from gvae.syntax.tree import Tree

Nodes = tuple[Tree, ...]
JOINER = "\u2060"  # At the start or end of a word: no space stands on that side, as in "n't" and "$".
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-", JOINER: None})


def leaf(tag: str, word: str) -> Tree:
    return Tree(tag, (), word)


def node(label: str, *children: Tree) -> Tree:
    return Tree(label, children)


def plain(word: str | None) -> str:
    """Return a word in lower case, without its joiners and with a straight apostrophe."""
    return (word or "").strip(JOINER).lower().replace("’", "'")


def words_of(nodes: Iterable[Tree]) -> list[str]:
    return [plain(each.word) for tree in nodes for each in tree.leaves()] if nodes else []


def spaced(words: Iterable[str]) -> str:
    return " ".join(words).replace(f" {JOINER}", "").replace(f"{JOINER} ", "").replace(JOINER, "")


def text_of(nodes: Iterable[Tree]) -> str:
    return spaced(each.word or "" for tree in nodes for each in tree.leaves())


def escaped(word: str) -> str:
    """Return a word as it stands in a bracketed tree."""
    return word.translate(_ESCAPES)


COMMA = leaf(",", f"{JOINER},")

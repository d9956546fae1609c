"""Trees for texts, and for the parts of a fact that hold a clause, with every word as the user typed it."""

import functools
import re
from collections.abc import Callable, Iterator

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.english.leaves import JOINER, Nodes

Parse = Callable[[str], Tree]
# How a token may be spelt in the text, where that is not as the parser has it.
_SPELLINGS = {
    "``": """``|''|["“„]""",
    "''": """''|["”]""",
    "-LRB-": r"\(",
    "-RRB-": r"\)",
    "--": "--|—",
    "...": r"\.\.\.|…",
}
_INITIALS = re.compile(r"(\w\.)+[A-Za-z]")
_CHARACTERS = {"'": "['‘’]", "-": "[-–]"}


def parse_text(text: str, parse: Parse) -> tuple[Tree, str]:
    """Return the top phrase of a text's tree, without its closing mark, and that mark as typed."""
    text = " ".join(text.split())
    tree = parse(text)
    leaves = tree.leaves()
    closing = leaves[-1] if leaves[-1].label == "." else None
    spellings, end = _spellings([each for each in leaves if each is not closing], text)
    if text[end:].strip(" .?!"):
        raise InputError(f"Cannot read the end of {quote(text)}. Give one sentence, with plain punctuation.")
    if text[end:] == "." and _INITIALS.fullmatch(spellings[-1]):  # The stop of "U.S." stays, whatever follows it.
        spellings[-1] += "."
    top = _respelt(tree, iter(spellings), closing)
    return top.children[0] if len(top.children) == 1 else top, text[end:].replace(" ", "")


def parse_part(opening: str, text: str, parse: Parse, label: str) -> Nodes:
    """Parse a part after an `opening` that makes a sentence of it. Pieces that the parser set apart go in `label`."""
    top, closing = parse_text(f"{opening} {text} today." if text[-1] == "." else f"{opening} {text}.", parse)
    pieces = tuple(_between(top, len(opening.split()), len(top.leaves()) - (text[-1] == ".")))
    return pieces if len(pieces) == 1 else (Tree(label, pieces),)


def _between(tree: Tree, first: int, end: int) -> Iterator[Tree]:
    """Yield the largest subtrees that hold only the leaves from `first` to `end`."""
    if first <= 0 and len(tree.leaves()) <= end:
        yield tree
        return
    for child in tree.children:
        size = len(child.leaves())
        if first < size and end > 0:
            yield from _between(child, first, end)
        first, end = first - size, end - size


@functools.lru_cache(1 << 12)
def _pattern(token: str) -> re.Pattern[str]:
    spelt = _SPELLINGS.get(token) or "".join(_CHARACTERS.get(each) or re.escape(each) for each in token)
    return re.compile(spelt, re.IGNORECASE)


def _spellings(leaves: list[Tree], text: str) -> tuple[list[str], int]:
    """Return each leaf's word as typed, with a joiner where no space was, and where the last one ends."""
    words: list[str] = []
    place, has_letters = 0, False
    for each in leaves:
        is_joined = bool(words) and text[place : place + 1] != " "
        place += text[place : place + 1] == " "
        word = each.word or ""
        if not text.startswith(word, place):
            if not (found := _pattern(word).match(text, place)):
                raise InputError(f"Cannot read {quote(text[place:])}. Use plain letters and punctuation.")
            word = found[0]
        place += len(word)
        if is_joined and not has_letters:  # "$5" counts as one word, its second.
            words[-1] += JOINER
        words.append(JOINER + word if is_joined and has_letters else word)
        has_letters = (is_joined and has_letters) or any(map(str.isalnum, word))
    return words, place


def _respelt(tree: Tree, spellings: Iterator[str], closing: Tree | None) -> Tree:
    if tree.is_leaf:
        return Tree(tree.label, (), next(spellings))
    children = (_respelt(child, spellings, closing) for child in tree.children if child is not closing)
    return Tree(tree.label, tuple(child for child in children if child.is_leaf or child.children))

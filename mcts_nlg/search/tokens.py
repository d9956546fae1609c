"""A rule's right side is a run of int64 tokens: brackets, symbols and words. A derivation spells out its tree.

The two lowest bits of a token give its kind, and a symbol holds only its number above them. The others hold a label
(12 bits), and a word then: whether it starts with a vowel sound (1); whether it counts for nothing in the length (1);
its id in the vocabulary (18); its place among the request's own spellings, or 0 (9); the term of an added content
word, or 0 (18); whether a detail added it (1); and whether the user gave it (1).
"""

from gvae.syntax.flat import LABEL_IDS
from gvae.syntax.kernel import lean_inner
from gvae.syntax.tree import Tree
from mcts_nlg.search.table import ID_LIMIT

OPEN, CLOSE, SYMBOL, WORD = range(4)
KIND = 3
SHAPE = (1 << 14) - 1  # What a skeleton keeps.
VOWEL, SILENT, ADDED, GIVEN = 1 << 14, 1 << 15, 1 << 61, 1 << 62
WORD_SHIFT, OWN_SHIFT, TERM_SHIFT = 16, 34, 43
MAX_OWN = 511
OWN = MAX_OWN << OWN_SHIFT
SPELLING = (1 << TERM_SHIFT) - (1 << WORD_SHIFT)
WORD_MASK = ID_LIMIT - 1
TERM = ID_LIMIT - 1 << TERM_SHIFT


def opening(label: str) -> int:
    return LABEL_IDS[label] << 2 | OPEN


def tag_token(tag: str) -> int:
    return LABEL_IDS[tag] << 2 | WORD


def symbol_token(symbol: int) -> int:
    return symbol << 2 | SYMBOL


def phrase(label: str, *tokens: int) -> list[int]:
    return [opening(label), *tokens, CLOSE]


def spell_skeleton(tree: Tree) -> list[int]:
    if tree.is_leaf:
        return [tag_token(tree.label)]
    return phrase(tree.label, *(token for child in tree.children for token in spell_skeleton(child)))


@lean_inner
def symbol_of(token: int) -> int:
    return token >> 2


@lean_inner
def label_of(token: int) -> int:
    return (token & SHAPE) >> 2


@lean_inner
def word_of(token: int) -> int:
    return (token >> WORD_SHIFT) & WORD_MASK


@lean_inner
def term_of(token: int) -> int:
    return (token & TERM) >> TERM_SHIFT

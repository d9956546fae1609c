"""A rule's right side is a run of int64 tokens: brackets, symbols and words. A derivation spells out its tree.

From the lowest bit a token holds: its kind (2 bits); a label or symbol (12); whether the word starts with a vowel
sound (1); whether it counts for nothing in the length (1); the word's id in the vocabulary (19); its place among
the request's own spellings, or 0 (8); the term of an added content word, or 0 (19); and whether the triple gave it (1).
"""

from gvae.syntax.flat import LABEL_IDS
from gvae.syntax.kernel import lean_inner
from mcts_nlg.search.table import ID_LIMIT

OPEN, CLOSE, SYMBOL, WORD = range(4)
KIND = 3
SHAPE = (1 << 14) - 1  # What a skeleton keeps.
VOWEL, SILENT, GIVEN = 1 << 14, 1 << 15, 1 << 62
WORD_SHIFT, OWN_SHIFT, TERM_SHIFT = 16, 35, 43
MAX_OWN = 255
OWN = MAX_OWN << OWN_SHIFT
SPELLING = (1 << TERM_SHIFT) - (1 << WORD_SHIFT)


def opening(label: str) -> int:
    return LABEL_IDS[label] << 2 | OPEN


def symbol_token(symbol: int) -> int:
    return symbol << 2 | SYMBOL


def phrase(label: str, *tokens: int) -> list[int]:
    return [opening(label), *tokens, CLOSE]


@lean_inner
def label_of(token: int) -> int:
    """Return the label of a bracket or word, or the number of a symbol."""
    return (token & SHAPE) >> 2


@lean_inner
def word_of(token: int) -> int:
    return (token >> WORD_SHIFT) & (ID_LIMIT - 1)


@lean_inner
def term_of(token: int) -> int:
    return (token >> TERM_SHIFT) & (ID_LIMIT - 1)

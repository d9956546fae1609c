"""Context-free rules as arrays. Symbol 0 is the start, and each symbol is numbered before all that it can derive."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# The columns of `Rules.heads`. MARKS are bits that say what the rule does. TOPIC is the term of an added phrase's
# noun, and PLACE the place that it names. REFERS is k where thing k is first named, and -k where it is named again.
SYMBOL, FIRST, END, MARKS, TOPIC, PLACE, REFERS = range(7)
N_COLUMNS = 7
# The marks that the search itself reads: the rule adds to the content; it rests on little evidence.
EXTRAS, WEAK = 1, 2


class Rules(NamedTuple):
    heads: np.ndarray  # int64 [rules, N_COLUMNS]; the right side is tokens[FIRST:END]
    weights: np.ndarray  # float64 [rules], from 0 to about 1; 0 removes a rule
    tokens: np.ndarray  # int64
    n_symbols: int

    def right_side(self, rule: int) -> list[int]:
        return self.tokens[self.heads[rule, FIRST] : self.heads[rule, END]].tolist()

    def without(self, marks: int) -> "Rules":
        return Rules(self.heads, self.weights * (self.heads[:, MARKS] & marks == 0), self.tokens, self.n_symbols)


def join(*parts: Rules) -> Rules:
    heads = np.concatenate([part.heads for part in parts])
    first = 0
    for part in parts[:-1]:
        first += len(part.heads)
        heads[first:, FIRST : END + 1] += len(part.tokens)
    weights, tokens = np.concatenate([p.weights for p in parts]), np.concatenate([p.tokens for p in parts])
    return Rules(heads, weights, tokens, parts[0].n_symbols)


class RuleList:
    """Rules added one at a time."""

    def __init__(self) -> None:
        self._heads: list[int] = []
        self._weights: list[float] = []
        self._tokens: list[int] = []

    def add(
        self,
        symbol: int,
        right: Sequence[int],
        weight: float = 1,
        marks: int = 0,
        topic: int = 0,
        place: int = 0,
        refers: int = 0,
    ) -> None:
        first = len(self._tokens)
        self._tokens += right
        self._heads += (symbol, first, len(self._tokens), marks, topic, place, refers)
        self._weights.append(weight)

    def arrays(self, n_symbols: int) -> Rules:
        heads = np.array(self._heads, np.int64).reshape(-1, N_COLUMNS)
        return Rules(heads, np.array(self._weights, np.float64), np.array(self._tokens, np.int64), n_symbols)

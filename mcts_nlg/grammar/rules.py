"""Context-free rules as arrays, and the spelling of their words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.syntax.flat import LABELS
from mcts_nlg.english import lexicon
from mcts_nlg.grammar import tokens
from mcts_nlg.grammar.marks import bits
from mcts_nlg.grammar.notation import START, Constructions, is_symbol
from mcts_nlg.model import Model
from mcts_nlg.search.table import ID_LIMIT

# The columns of `Rules.heads`. TOPIC is the term of an added phrase's noun, and PLACE the place that it names.
SYMBOL, FIRST, END, MARKS, TOPIC, PLACE = range(6)
_BRACKETS = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


class Rules(NamedTuple):
    heads: np.ndarray  # int64 [rules, 6]; the right side is tokens[FIRST:END]
    weights: np.ndarray  # float64 [rules], in (0, 1]
    tokens: np.ndarray  # int64

    def right_side(self, rule: int) -> list[int]:
        return self.tokens[self.heads[rule, FIRST] : self.heads[rule, END]].tolist()


def join(*parts: Rules) -> Rules:
    heads = np.concatenate([part.heads for part in parts])
    first = 0
    for part in parts[:-1]:
        first += len(part.heads)
        heads[first:, FIRST : END + 1] += len(part.tokens)
    return Rules(
        heads, np.concatenate([part.weights for part in parts]), np.concatenate([part.tokens for part in parts])
    )


class RuleList:
    """Rules added one at a time."""

    def __init__(self, symbols: dict[str, int]) -> None:
        self.symbols = symbols
        self._heads: list[int] = []
        self._weights: list[float] = []
        self._tokens: list[int] = []

    def add(
        self, symbol: str, right: Sequence[int], weight: float = 1, marks: int = 0, topic: int = 0, place: int = 0
    ) -> None:
        first = len(self._tokens)
        self._tokens += right
        self._heads += (self.symbols[symbol], first, len(self._tokens), marks, topic, place)
        self._weights.append(weight)

    def token(self, symbol: str) -> int:
        return tokens.symbol_token(self.symbols[symbol])

    def arrays(self) -> Rules:
        heads = np.array(self._heads, np.int64).reshape(-1, 6)
        return Rules(heads, np.array(self._weights, np.float64), np.array(self._tokens, np.int64))


class Speller:
    """Turns words into tokens and back. A spelling that the model lacks is kept here, as the user gave it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.own = [""]
        self._known: dict[tuple[str, str], int] = {}
        self._pieces: dict[int, tuple[str, str]] = {}

    def fork(self) -> "Speller":
        """Return a speller for one request. It shares the caches, which hold only the model's own spellings."""
        twin = Speller(self.model)
        twin.own, twin._known, twin._pieces = self.own.copy(), self._known, self._pieces
        return twin

    def token(self, tag: str, spelling: str) -> int:
        if token := self._known.get((tag, spelling)):
            return token
        token = self.model.word_token(tag, spelling, lexicon.takes_an(spelling))
        if self.spelling(token) == spelling:
            self._known[tag, spelling] = token
            return token
        if spelling not in self.own:
            if len(self.own) > tokens.MAX_OWN:
                raise InputError(f"The request has over {tokens.MAX_OWN} unknown word forms. Use fewer words.")
            self.own.append(spelling)
        return token | self.own.index(spelling) << tokens.OWN_SHIFT

    def tokens(self, leaves: Iterable[tuple[str, str]]) -> list[int]:
        return [self.token(tag, spelling) for tag, spelling in leaves]

    def spelling(self, token: int) -> str:
        own = token >> tokens.OWN_SHIFT & tokens.MAX_OWN
        return self.own[own] if own else self.model.spellings[token >> tokens.WORD_SHIFT & ID_LIMIT - 1]

    def words(self, run: Iterable[int]) -> list[str]:
        return [self.spelling(token) for token in run if token & tokens.KIND == tokens.WORD]

    def write(self, run: list[int]) -> tuple[str, str]:
        """Return the text and the bracketed tree of a finished derivation."""
        known = self._pieces.get
        pieces = [known(token) or self._piece(token) for token in run]
        first = next(place for place, piece in enumerate(pieces) if piece[0])
        word = self.spelling(run[first])
        if word.islower():  # "iPhone" stays as it is.
            pieces[first] = _leaf(run[first], word[0].title() + word[1:])
        texts, brackets = zip(*pieces, strict=True)
        text = "".join(texts).lstrip().replace(",.", ".").replace(",?", "?").replace(",,", ",")
        return text[:-1] if text.endswith("..") else text, "".join(brackets)[1:]

    def _piece(self, token: int) -> tuple[str, str]:
        if token & tokens.KIND == tokens.WORD:
            piece = _leaf(token, self.spelling(token))
        else:
            piece = "", ")" if token == tokens.CLOSE else f" ({LABELS[token >> 2]}"
        if not token >> tokens.OWN_SHIFT & tokens.MAX_OWN:
            self._pieces[token] = piece
        return piece


def _leaf(token: int, word: str) -> tuple[str, str]:
    tag = LABELS[(token & tokens.SHAPE) >> 2]
    return word if tag in ("POS", ",", ".") else f" {word}", f" ({tag} {word.translate(_BRACKETS)})"


def compile_constructions(grammar: Constructions, speller: Speller, steered: bool) -> Rules:
    """Return the written rules, without those that only an example calls for unless `steered`."""
    rules, reached = RuleList(grammar.symbols), {START, "object"}

    def token(item: str) -> int:
        if is_symbol(item):
            reached.add(item)
            return rules.token(item)
        if item[0] in "()":
            return tokens.CLOSE if item == ")" else tokens.opening(item[1:])
        tag, word = item.split("/")
        term = speller.model.term_ids.get(word, 0) if tag == "NN" else 0  # so that it is not said twice
        return speller.token(tag, word) | term << tokens.TERM_SHIFT

    for rule in sorted(grammar.rules, key=lambda rule: grammar.symbols[rule.symbol]):
        if rule.symbol in reached and (steered or not bits(rule.marks) & bits("steered")):
            rules.add(rule.symbol, [token(item) for item in rule.items], rule.weight, bits(rule.marks))
    return rules.arrays()

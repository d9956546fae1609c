"""Words to tokens, and a finished derivation back to text."""

import re
from collections.abc import Iterable

from gvae.errors import InputError
from gvae.syntax.flat import LABELS
from gvae.syntax.tree import Tree
from mcts_nlg.english import lexicon
from mcts_nlg.english.leaves import JOINER, Nodes, escaped
from mcts_nlg.search import tokens
from mcts_nlg.search.table import ID_LIMIT
from mcts_nlg.stored.model import Model

_N_SHARED = 160  # The first spellings that the model lacks are the grammar's own, which all requests share.
_JOINED = re.compile(f" {JOINER}|{JOINER} ?")
_NEEDLESS_COMMA = re.compile(r" \(, ,\)(?=\)* \([,.] )")  # after "Ann, who left" at the end of a phrase
_BEFORE_CAPITAL = f" \"'“‘([{JOINER}"
_MARKS = ("POS", ",", ".")


class Speller:
    """A spelling that the model lacks is kept here, as the user gave it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._shared: list[str] = [""]
        self._own: list[str] = []
        self._known: dict[tuple[str, str], int] = {}
        self._pieces: dict[int, tuple[str, str]] = {}
        self._runs: dict[Nodes, list[int]] = {}
        self._literals: dict[str, int] = {}

    def fork(self) -> "Speller":
        """Return a speller for one request. It shares the caches, which hold none of a request's own spellings."""
        twin = Speller(self.model)
        twin._shared, twin._known, twin._pieces, twin._runs = self._shared, self._known, self._pieces, self._runs
        return twin

    def token(self, tag: str, spelling: str, is_shared: bool = False) -> int:
        if token := self._known.get((tag, spelling)):
            return token
        word = spelling.strip(JOINER)
        token = self.model.word_token(tag, word, lexicon.takes_an(word)) | (
            tokens.SILENT if spelling[0] == JOINER else 0
        )
        kept = word if tag in _MARKS and spelling[0] == JOINER else spelling  # These never follow a space.
        if self.spelling(token) != kept:
            spellings, first = (self._shared, 0) if is_shared or kept in self._shared else (self._own, _N_SHARED)
            if kept not in spellings:
                if first + len(spellings) > tokens.MAX_OWN:
                    raise InputError(f"The request has over {len(spellings)} unknown word forms. Use fewer words.")
                spellings.append(kept)
            token |= first + spellings.index(kept) << tokens.OWN_SHIFT
        if not _is_own(token):
            self._known[tag, spelling] = token
        return token

    def tokens(self, nodes: Iterable[Tree], flags: int = 0, is_shared: bool = False) -> list[int]:
        """Spell trees. A phrase with no label holds one token, such as a symbol, as its word."""
        run: list[int] = []
        for label, children, word in nodes:
            if word is None:
                run += tokens.phrase(label, *self.tokens(children, flags, is_shared))
            else:
                run.append(self.token(label, word, is_shared) | flags if label else int(word))
        return run

    def shared_tokens(self, nodes: Nodes) -> list[int]:
        """Spell the grammar's own words, whose tokens hold for every request."""
        if (run := self._runs.get(nodes)) is None:
            run = self._runs[nodes] = self.tokens(nodes, is_shared=True)
        return run

    def literal(self, item: str) -> int:
        """Return the token of a bracket or a tagged word, as the grammar files write it."""
        if item not in self._literals:
            if item[0] in "()":
                self._literals[item] = tokens.CLOSE if item == ")" else tokens.opening(item[1:])
            else:
                tag, word = item.split("/")
                term = self.model.term_ids.get(word, 0) if tag == "NN" else 0  # so that it is not said twice
                self._literals[item] = self.token(tag, word, is_shared=True) | term << tokens.TERM_SHIFT
        return self._literals[item]

    def spelling(self, token: int) -> str:
        own = token >> tokens.OWN_SHIFT & tokens.MAX_OWN
        if not own:
            return self.model.spellings[token >> tokens.WORD_SHIFT & ID_LIMIT - 1]
        return self._shared[own] if own < _N_SHARED else self._own[own - _N_SHARED]

    def spellings_of(self, word: str) -> list[int]:
        """Return the spelling bits of the tokens that spell a word, in any letter case."""
        places = [*enumerate(self._shared), *enumerate(self._own, _N_SHARED)]
        found = [place << tokens.OWN_SHIFT for place, spelling in places if spelling.strip(JOINER).lower() == word]
        known = self.model.word_ids.get(word)
        return [known << tokens.WORD_SHIFT, *found] if known else found

    def words(self, run: Iterable[int]) -> list[str]:
        return [self.spelling(token).strip(JOINER) for token in run if token & tokens.KIND == tokens.WORD]

    def write(self, run: list[int]) -> tuple[str, str]:
        """Return the text and the bracketed tree of a finished derivation."""
        known = self._pieces.get
        pieces = [known(token) or self._piece(token) for token in run]
        first = 0
        while not pieces[first][0].strip(_BEFORE_CAPITAL):
            first += 1
        word = self.spelling(run[first])
        if word.islower():  # "iPhone" stays as it is.
            pieces[first] = _leaf(run[first], word[0].title() + word[1:])
        texts, brackets = zip(*pieces, strict=True)
        text, tree = "".join(texts).lstrip(), "".join(brackets)[1:]
        text = _JOINED.sub("", text) if JOINER in text else text
        if "," in text:
            text, tree = re.sub(r",(?=[,.?!]+(?: |$))", "", text), _NEEDLESS_COMMA.sub("", tree)
        return text[:-1] if text.endswith("..") and not text.endswith("...") else text, tree

    def _piece(self, token: int) -> tuple[str, str]:
        if token & tokens.KIND == tokens.WORD:
            piece = _leaf(token, self.spelling(token))
        else:
            piece = "", ")" if token == tokens.CLOSE else f" ({LABELS[token >> 2]}"
        if not _is_own(token):
            self._pieces[token] = piece
        return piece


def token_node(token: int) -> Tree:
    """Wrap a token, so that it can stand among the nodes that `Speller.tokens` spells."""
    return Tree("", (), str(token))


def _is_own(token: int) -> bool:
    return token >> tokens.OWN_SHIFT & tokens.MAX_OWN >= _N_SHARED


def _leaf(token: int, word: str) -> tuple[str, str]:
    tag = LABELS[(token & tokens.SHAPE) >> 2]
    return word if tag in _MARKS else f" {word}", f" ({tag} {escaped(word).replace(' ', '_')})"

"""A fitted generator's tables, as arrays that compiled code reads."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.io.files import PathLike, quote_path
from gvae.io.folder import Stored, load_folder
from gvae.syntax.flat import LABEL_IDS
from mcts_nlg.grammar import tokens
from mcts_nlg.grammar.notation import constructions
from mcts_nlg.packing import unpack_array, unpack_lines
from mcts_nlg.search.table import MISSING, build_table, look_up, pack_key

BUNDLED_GENERATOR = Path(__file__).with_name("bundled") / "generator"
SUBJECTS_OWN = "<own>"  # In a stored phrase, a pronoun that must agree with the subject.
FOR_ONE, FOR_MANY, NEUTRAL = 1, 2, 4  # the numbers of the noun that a wording can follow; it suits any event
ROW_WIDTH = 8


class VerbUses(NamedTuple):
    simple: int
    progressive: int
    participle: int
    passive: int
    particle: int
    preposition: int
    alone: int  # with no object
    by_many: int  # with a plural subject

    @property
    def total(self) -> int:
        return self.simple + self.progressive + self.participle + self.passive


class Phrases(NamedTuple):
    """A context votes for groups, such as "on beach"; a group has wordings, such as "on a sandy beach"."""

    votes: np.ndarray  # int32 [rows, 2]: for each context (its number of groups, its total), then (group, count) rows
    groups: np.ndarray  # int32 [groups + 1, 3]: first wording, count, the place that it names or 0
    wordings: np.ndarray  # int32 [wordings + 1, 4]: first token, count, its flags, the term of its noun
    tokens: np.ndarray  # int64


def stand_in(tag: str) -> str:
    """Return the language model's word for all unknown words with this tag."""
    return f"<{tag.lower()}>"


class Model:
    def __init__(self, stored: Stored) -> None:
        self.settings, self.arrays = stored
        arrays = self.arrays
        numbers = {name: unpack_array(arrays[name], *layout) for name, layout in self.settings["layout"].items()}
        self.table = build_table(numbers["key_steps"].cumsum(), numbers["values"])
        self.spellings = unpack_lines(arrays["words"])
        self.word_ids = {spelling.lower(): number for number, spelling in enumerate(self.spellings)}
        self.term_ids = {term: number for number, term in enumerate(unpack_lines(arrays["terms"]))}
        self.sections: dict[str, int] = self.settings["sections"]
        self._rows = numbers["rows"]
        items = np.array([self._token(item) for item in unpack_lines(arrays["items"])], np.int64)
        self.phrases = Phrases(
            numbers["votes"], numbers["groups"], numbers["wordings"], items[numbers["wording_items"]]
        )

    @classmethod
    def load(cls, folder: PathLike | None = None) -> "Model":
        stored = load_folder(folder or BUNDLED_GENERATOR, "generator")
        try:
            return cls(stored)
        except (KeyError, IndexError, TypeError, ValueError, zlib.error):
            raise InputError(f"{quote_path(folder or BUNDLED_GENERATOR)} is damaged. Copy or fit it again.") from None

    def _token(self, item: str) -> int:
        if item == ")" or item.startswith("("):
            return tokens.CLOSE if item == ")" else tokens.opening(item[1:])
        tag, spelling, term, takes_an = item.split(" ")
        if spelling == SUBJECTS_OWN:
            return tokens.symbol_token(constructions().symbols["@his" if tag == "PRP$" else "@him"])
        return self.word_token(tag, spelling, takes_an == "1") | int(term) << tokens.TERM_SHIFT

    def word_token(self, tag: str, spelling: str, takes_an: bool) -> int:
        """Return the token of a word, or of its tag's stand-in if the corpus lacks it."""
        word = self.word_ids.get(spelling.lower()) or self.word_ids[stand_in(tag)]
        is_silent = tag == "POS" or not any(map(str.isalnum, spelling))
        flags = tokens.VOWEL * takes_an | tokens.SILENT * is_silent
        return tokens.WORD | LABEL_IDS[tag] << 2 | flags | word << tokens.WORD_SHIFT

    def row(self, section: str, first: str, second: str = "") -> list[int]:
        """Return the counts that `fitting.habits` made for one or two terms; zeros if it saw none."""
        a, b = self.term_ids.get(first), self.term_ids.get(second)
        is_known = a and b is not None and section in self.sections
        found = look_up(self.table, pack_key(self.sections[section], a, b, 0)) if is_known else MISSING  # type: ignore[arg-type]
        return [0] * ROW_WIDTH if found == MISSING else self._rows[found].tolist()

    def verb_uses(self, verb: str, noun: str = "") -> VerbUses:
        return VerbUses(*self.row("verb", verb, noun))

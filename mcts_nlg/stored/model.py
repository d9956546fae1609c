"""A fitted generator's tables, as arrays that compiled code reads."""

import functools
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.io.files import PathLike, quote_path
from gvae.io.folder import Stored, load_folder
from gvae.syntax.flat import LABEL_IDS
from mcts_nlg.search import tokens
from mcts_nlg.search.ngram import COST_BITS
from mcts_nlg.search.table import FOLLOWS, MISSING, NGRAM, build_table, look_up, pack_key
from mcts_nlg.stored.packing import unpack_array, unpack_lines

BUNDLED_GENERATOR = Path(__file__).resolve().parents[1] / "bundled" / "generator"
SUBJECTS_OWN = "<own>"  # In a stored phrase, a pronoun that must agree with the subject.
OWN_PRONOUN_TAGS = ("PRP$", "PRP")  # Its token is a symbol, numbered by the place of its tag here.
FOR_ONE, FOR_MANY, NEUTRAL = 1, 2, 4  # the numbers of the noun that a wording can follow; it suits any event
PROSE = "prose."  # before the names of the second language model's arrays
ROW_WIDTH = 8
_MAX_WORDINGS = 8
ENOUGH_USES = 6  # With fewer, the counts of a more general name serve.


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


def most_specific(rows: Iterable[list[int]]) -> list[int]:
    row = [0] * ROW_WIDTH
    for row in rows:
        if sum(row) >= ENOUGH_USES:
            break
    return row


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

    def __reduce__(self) -> tuple[type, tuple[Stored]]:
        """A copy holds only the packed arrays."""
        return Model, (Stored(self.settings, self.arrays),)

    @classmethod
    def load(cls, folder: PathLike | None = None) -> "Model":
        stored = load_folder(folder or BUNDLED_GENERATOR, "generator")
        try:
            return cls(stored)
        except (KeyError, IndexError, TypeError, ValueError, zlib.error):
            raise InputError(f"{quote_path(folder or BUNDLED_GENERATOR)} is damaged. Copy or fit it again.") from None

    @functools.cached_property
    def prose_table(self) -> np.ndarray:
        """The trigrams for what the corpus does not describe. A generator that was given no prose has only its own."""
        if not (layout := self.settings.get("prose_layout")):
            return self.table
        steps, values = (unpack_array(self.arrays[PROSE + name], *layout[name]) for name in ("key_steps", "values"))
        return build_table(steps.cumsum(), values)

    def _token(self, item: str) -> int:
        if item == ")" or item.startswith("("):
            return tokens.CLOSE if item == ")" else tokens.opening(item[1:])
        tag, spelling, term, takes_an = item.split(" ")
        if spelling == SUBJECTS_OWN:
            return tokens.symbol_token(OWN_PRONOUN_TAGS.index(tag))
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

    def specific_row(self, section: str, names: Sequence[str], second: str = "") -> list[int]:
        """Return the counts of a compound if there are enough, or else those of its head."""
        return most_specific(self.row(section, name, second) for name in names)

    def wordings(self, section: str, term: str) -> Iterator[tuple[float, tuple[int, ...]]]:
        """Yield the commonest wording of each group that a term votes for, with its share of the top group's votes."""
        is_known = section in self.sections and term in self.term_ids
        header = (
            look_up(self.table, pack_key(self.sections[section], self.term_ids[term], 0, 0)) if is_known else MISSING
        )
        if header == MISSING:
            return
        votes, groups, wordings, run = self.phrases
        rows = votes[header + 1 : header + 1 + min(votes[header, 0], _MAX_WORDINGS)].tolist()
        for group, count in rows:
            first, end = wordings[groups[group, 0] : groups[group, 0] + 2, 0]
            yield count / rows[0][1], tuple(run[first:end].tolist())

    def has_seen(self, first: str, second: str, third: str) -> bool:
        """Does the language model have these words in a row? With no `first`, two words are enough."""
        return self.cost(first, second, third) is not None

    def cost(self, first: str, second: str, third: str) -> int | None:
        """Return the stored cost of the last word after the others, which is lower for a likelier one."""
        ids = [self.word_ids.get(word) if word else 0 for word in (first, second, third)]
        found = MISSING if None in ids else look_up(self.table, pack_key(NGRAM, *ids))  # type: ignore[arg-type]
        return None if found == MISSING else found & (1 << COST_BITS) - 1

    def follows(self, first: int, second: int) -> bool:
        """Does the corpus name the second place after the first, as in "on a bench in a park"?"""
        return bool(first and second) and look_up(self.table, pack_key(FOLLOWS, 0, first, second)) != MISSING

    def verb_uses(self, verb: str, noun: str = "") -> VerbUses:
        return VerbUses(*self.row("verb", verb, noun))

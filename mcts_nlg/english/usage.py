"""How prose uses a word, from counts in the lexicon."""

import functools
from typing import NamedTuple

from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.determiners import COUNTED, DEFINITE, N_COLUMNS
from mcts_nlg.english.lexicon import Noun

_CACHED = 1 << 16
_UNKNOWN_ORDER = 55  # An adjective that the corpus lacks stands after those of size, and before colours.
_LEAST_EVIDENCE = 3
_MOSTLY = 0.6
_PRIOR_USES = 6
LONGEST_ENDING = 5  # letters


class NameCounts(NamedTuple):
    the: int
    bare: int
    singular: int  # as the subject of "is"
    plural: int


class PlaceCounts(NamedTuple):
    """Where an adverb stands in its clause."""

    front: int
    middle: int
    end: int
    before_not: int
    after_not: int


@functools.lru_cache(_CACHED)
def classes(word: str) -> dict[str, float]:
    """Return each class that a word in lower case can have, with its share of the word's uses, the commonest first."""
    possible = {
        "noun": lexicon.has("noun", lexicon.read_noun(word)[0].singular),
        "verb": lexicon.has("verb", lexicon.read_verb(word)[0].base),
        "adjective": lexicon.has("adjective", word),
        "adverb": lexicon.has("adverb", word),
    }
    counts = lexicon.class_counts(word)
    weights = {
        name: getattr(counts, name) + 1 + (lexicon.entry(name, word) == ("mainly",))
        for name, is_listed in possible.items()
        if is_listed or getattr(counts, name) >= max(_LEAST_EVIDENCE, sum(counts) / 3)
    }
    total = sum(weights.values())
    return {name: weights[name] / total for name in sorted(weights, key=lambda name: -weights[name])}


def main_class(word: str) -> str:
    """Return noun, verb, adjective or adverb; "" for an unknown word."""
    return next(iter(classes(word)), "")


def is_mostly_name(word: str) -> bool:
    counts = lexicon.class_counts(word.lower())
    return counts.name >= max(_LEAST_EVIDENCE, _MOSTLY * sum(counts))


def name_counts(words: list[str]) -> NameCounts:
    """Return the counts of a name or, for a longer one that the corpus lacks, of those that end like it."""
    own = lexicon.counts("named", " ".join(words).lower(), len(NameCounts._fields))
    if any(own) or len(words) == 1:
        return NameCounts(*own)
    return NameCounts(*lexicon.counts("named last", words[-1].lower(), len(NameCounts._fields)))


def person_odds(word: str) -> float | None:
    """Return the log odds that a word of a name is a person's; None for a word that prose lacks."""
    fields = lexicon.entry("person", word.lower().rstrip("."))
    return float(fields[0]) if fields else None


def person_odds_by_ending(word: str) -> float:
    """Return the mean of those odds among the names that end like this one, as places do in "-shire"."""
    endings = (lexicon.entry("person ending", word.lower()[-size:]) for size in range(LONGEST_ENDING, 0, -1))
    return float(next(filter(None, endings), "0")[0])


def determiner_counts(name: str, after: str = "") -> list[int]:
    """Return the counts that `Determiners.column` numbers: as a subject or object, or `after` a verb or preposition."""
    return lexicon.counts("determiners", f"{name}<{after}" if after else name, N_COLUMNS)


@functools.lru_cache(_CACHED)
def newness(verb: str) -> float:
    """Return how much a verb raises the odds of "a" before its object: "need" does, and "improve" lowers them."""
    own, usual = determiner_counts("", verb), lexicon.counts("determiners", "<", N_COLUMNS)
    usual_share = (usual[COUNTED] + 1) / (usual[COUNTED] + usual[DEFINITE] + 2)
    n_new, n_known = own[COUNTED] + _PRIOR_USES * usual_share, own[DEFINITE] + _PRIOR_USES * (1 - usual_share)
    return n_new / n_known * (1 - usual_share) / usual_share


def read_noun(word: str) -> tuple[Noun, bool]:
    """As `lexicon.read_noun`. But "taxis" is the plural of "taxi", though the dictionary has such a singular too."""
    noun, is_plural = lexicon.read_noun(word)
    stem = lexicon.noun(word.removesuffix("s"))
    if is_plural or noun.plural == word or stem.plural != word or not lexicon.has("noun", stem.singular):
        return noun, is_plural
    is_commoner = lexicon.class_counts(stem.singular).noun > lexicon.class_counts(word).noun
    return (stem, True) if is_commoner else (noun, False)


def companions(table: str, word: str) -> list[tuple[str, int]]:
    """Return a noun's adjectives, or a verb's adverbs or adjuncts, with their counts. An adjunct is `TAG/word ...`."""
    fields = lexicon.entry(table, word) or ()
    return [(words, int(count)) for words, count in zip(fields[::2], fields[1::2], strict=True)]


def place_counts(adverb: str) -> PlaceCounts:
    return PlaceCounts(*lexicon.counts("places", adverb.lower(), len(PlaceCounts._fields)))


def adjective_order(word: str) -> int:
    """Return a higher number for an adjective that stands nearer its noun."""
    listed = lexicon.counts("order", "red" if word in closed.COLOURS | closed.SHADES else word, 1)[0]
    return listed - (word in closed.SHADES) if listed else _UNKNOWN_ORDER

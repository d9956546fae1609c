"""Marks: bits by which a rule says what it does to its sentence. A sentence's features are read from them."""

import functools
from collections.abc import Iterable

from mcts_nlg.english.auxiliaries import ASPECTS, TENSES
from mcts_nlg.english.constructions import CONSTRUCTIONS

# Of the main clause. Its voice has a mark apart from the construction "passive", which any clause may have.
FEATURES = {
    "tense": TENSES,
    "aspect": ASPECTS,
    "voice": ("in-active", "in-passive"),
    "form": ("sentence", "fragment", "question", "imperative"),
}
PADDING = ("second", "measure", "occasion", "placed")  # kinds of detail that grow dull if they are repeated
MARKS = (
    "extras",  # the first two are `search.rules.EXTRAS` and `WEAK`
    "weak",
    "violation",
    *(value for values in FEATURES.values() for value in values),
    *CONSTRUCTIONS,
    *PADDING,
)
_BITS = {mark: 1 << number for number, mark in enumerate(MARKS)}


def bits(marks: Iterable[str]) -> int:
    return sum(_BITS[mark] for mark in set(marks))


FRAME = bits(MARKS[3:])
UNUSUAL = bits(
    [*PADDING, "subject-relative", "object-relative", "existential", "fronting"]
    + ["past", "future", "perfect", "perfect-progressive", "in-passive", "fragment"]
)
Features = dict[str, str | list[str] | None]


@functools.lru_cache(1 << 12)
def _features(mask: int) -> tuple[Features, list[str]]:
    found: Features = {
        name: next((value.removeprefix("in-") for value in values if mask & _BITS[value]), None)
        for name, values in FEATURES.items()
    }
    violation: Features = {"violate": "agreement"} if mask & _BITS["violation"] else {}
    return found | violation, [name for name in CONSTRUCTIONS if mask & _BITS[name]]


def features(mask: int) -> Features:
    """Return the tense, aspect, voice, form and constructions that a sentence's marks spell."""
    found, constructions = _features(mask)
    return found | {"constructions": constructions.copy()}

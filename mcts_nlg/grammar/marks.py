"""Marks: what a rule says about its sentence, or needs from it.

A request gives each mark a factor, by which the weights of its rules are multiplied. A factor of 0 removes them,
which is how every option and all agreement hold by construction.
"""

import functools

ROLES = ("subject", "object")
FEATURES = {
    "tense": ("present", "past", "future", "untensed"),
    "aspect": ("simple", "progressive", "perfect", "perfect_progressive"),
    "voice": ("active", "passive"),
    "form": ("sentence", "fragment", "question"),
    "polarity": ("affirmative", "negated"),
}
# A set of sentences is dull if it repeats one of these.
CONSTRUCTIONS = ("relative", "existential", "fronted", "second", "measure", "occasion")
_USES = (
    "extras",  # adds to what the triple says
    "steered",  # serves only to follow an example
    "weak",  # rests on little evidence, and serves only when too few other sentences exist
    "ongoing",  # a form of "be" with -ing, which stative verbs lack
    "lexical",  # needs a verb other than "be"
    "copula",  # needs "be"
    "predicative",  # needs a complement that can follow a noun directly, as "on a table" can
)
_OF_EACH_ROLE = ("one", "many", "first", "third", "other", "plain", "nominal", "common", "person", "thing")
MARKS = (
    *(value for values in FEATURES.values() for value in values),
    *CONSTRUCTIONS,
    *_USES,
    *(f"{role}_{trait}" for role in ROLES for trait in _OF_EACH_ROLE),
)
MARK_IDS = {mark: number for number, mark in enumerate(MARKS)}


@functools.cache
def bits(marks: str) -> int:
    """Return the mask of the marks named in `marks`, with spaces between them."""
    return sum(1 << MARK_IDS[mark] for mark in set(marks.split()))


@functools.cache
def features(mask: int) -> dict[str, str | None]:
    """Return the tense, aspect, voice and form that a sentence's marks spell."""
    found = {name: next(value for value in values if mask & bits(value)) for name, values in FEATURES.items()}
    renamed = {"untensed": None, "perfect_progressive": "perfect"}
    return {name: renamed.get(value, value) for name, value in found.items() if name != "polarity"}

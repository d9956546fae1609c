"""What a language model expects of a word. It has read far more than any treebank holds, so it knows the rare ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Protocol

import numpy as np

from mcts_nlg.english import closed, lexicon, spelling, usage
from mcts_nlg.english.determiners import BARE, COUNTED, DEFINITE, KINDS, N_COLUMNS, POSSESSED, STUFFS, Determiners
from mcts_nlg.english.lexicon import Noun
from mcts_nlg.fitting.lexicon.dictionaries import Line

# A noun is tried after each of these: as a subject, as an object, and after a preposition.
_OPENINGS = ("This shows that", "We found", "They talked about")
# What comes next shows that the noun ends its phrase. Some of these words also show its number, or that it is a person.
_ENDINGS = (".", " in", " can", " is", " was", " has", " are", " were", " have", " who", " which")
_ANY, _ONE, _MANY, _WHO, _WHICH = slice(0, 9), slice(3, 6), slice(6, 9), 9, 10
_DETERMINERS = {DEFINITE: " the", BARE: "", POSSESSED: " his"}
_ROW_TOTAL = 100  # A row of shares is stored as this many uses.
_PROSE_WEIGHT, _ENOUGH_IN_PROSE = 1 / 3, 30  # what the treebank's own counts weigh, once there are this many
_NOUN_SHARE, _OTHER_SHARE = 0.15, 0.35  # of a word's uses: as a noun, and as an adjective or adverb
_MASS_SHARE, _KNOWN_MASS_SHARE = 0.35, 0.17  # of the singular's uses that are bare; if the dictionaries agree
_FOOD_SHARE, _FOOD_PLURALS = 0.25, 4  # likewise for a food; and the most plurals that it may have for each such use
_THING_SHARE = 0.5  # of all uses that are bare, if the dictionaries say that the noun is counted
_BARE_LEAD = 2  # A mass noun is this much oftener bare than with "a".
_COUNTED_SHARE, _PLURAL_SHARE = 0.1, 0.2  # of all uses, for a noun to be counted
_UNMARKED_PLURAL, _NEVER_PLURAL = 0.5, 0.05  # of the verbs after a form that are plural: "bison are", "asbestos is"
_SELDOM_WHO = {"person": 0.2, "animal": 0.05}  # of "who" and "which" after it
_NUMBER_TRAITS = {"count", "mass", "plural_only"}
_LEAST_NAMES = 6  # that share an ending


class Expecting(Protocol):
    def chances(self, opening: str, words: Sequence[str], endings: Sequence[str]) -> np.ndarray: ...


def noun_lines(model: Expecting, singulars: Sequence[str]) -> Iterator[Line]:
    """Yield a new entry for each plain noun, and new counts of its determiners."""
    nouns = [lexicon.noun(word) for word in singulars if _is_plain_noun(word)]
    for noun, chances in zip(nouns, _chances(model, nouns), strict=True):
        verbs = chances[0, [DEFINITE, BARE]].sum(0)
        many = verbs[_MANY].sum() / (verbs[_ONE].sum() + verbs[_MANY].sum())
        if "plural_only" in noun.traits and (many > _NEVER_PLURAL or lexicon.entry("plural", noun.singular)):
            continue
        if noun.plural == noun.singular and "mass" in noun.traits and noun.kind != "animal":
            continue  # The plural verbs of "data" and "politics" do not make them counted.
        uses = chances[..., _ANY].sum(-1)
        if noun.kind == "animal" and many > _UNMARKED_PLURAL and uses[:, len(KINDS) :].sum() < uses[:, BARE].sum():
            noun = noun._replace(plural=noun.singular)
        if noun.plural == noun.singular:
            uses = _split_by_number(uses, many)
        shares = _with_prose(noun, (uses / uses.sum(1, keepdims=True)).mean(0))
        who, which = chances[:, DEFINITE].sum(0)[[_WHO, _WHICH]]
        if noun.kind in _SELDOM_WHO and who < _SELDOM_WHO[noun.kind] * (who + which) and shares[BARE] > _THING_SHARE:
            noun = noun._replace(kind="other")  # WordNet has a sense in which prey is a person.
        is_count, is_mass = _countability(noun, shares)
        traits = ["count"] * bool(is_count) + ["mass"] * bool(is_mass) + sorted(noun.traits - _NUMBER_TRAITS)
        plural = "" if noun.plural == spelling.add_s(noun.singular) else noun.plural
        yield "noun", noun.singular, plural, noun.kind, " ".join(traits)
        yield "determiners", noun.singular, *_row(shares, is_count, is_mass)


def _is_plain_noun(word: str) -> bool:
    """Will the model read it as a noun? It would find "back" and "red" bare, for the wrong reason."""
    classes = usage.classes(word)
    is_noun = (
        classes.get("noun", 0) >= _NOUN_SHARE and classes.get("adjective", 0) + classes.get("adverb", 0) <= _OTHER_SHARE
    )
    is_own_form = lexicon.read_noun(word)[0].singular == word and word not in closed.ALWAYS_PLURAL | closed.PAIRS
    return is_noun and is_own_form and word.isalpha() and word not in closed.FUNCTION_WORDS


def _chances(model: Expecting, nouns: list[Noun]) -> np.ndarray:
    """Return [nouns, openings, the columns of `Determiners`, endings]."""
    found = np.zeros((len(nouns), len(_OPENINGS), N_COLUMNS, len(_ENDINGS)))
    forms = [noun.singular for noun in nouns], [noun.plural for noun in nouns]
    for place, opening in enumerate(_OPENINGS):
        for article in ("a", "an"):
            rows = [row for row, word in enumerate(forms[0]) if lexicon.takes_an(word) == (article == "an")]
            found[rows, place, COUNTED] = model.chances(f"{opening} {article}", [forms[0][k] for k in rows], _ENDINGS)
        for kind, determiner in _DETERMINERS.items():
            for is_plural, words in enumerate(forms):
                column = Determiners.column(kind, bool(is_plural))
                found[:, place, column] = model.chances(opening + determiner, words, _ENDINGS)
    return found


def _split_by_number(uses: np.ndarray, plural_share: float) -> np.ndarray:
    """Share out the uses of a form such as "sheep" between its two numbers."""
    singular = uses[:, : len(KINDS)]
    plural = singular * plural_share * (np.array(KINDS) != COUNTED)
    plural[1:, BARE] /= 2  # Only as a subject does a bare noun have to show its number.
    return np.hstack([singular - plural, plural])


def _with_prose(noun: Noun, shares: np.ndarray) -> np.ndarray:
    seen = np.array(usage.determiner_counts(noun.singular))
    weight = _PROSE_WEIGHT * min(seen.sum() / _ENOUGH_IN_PROSE, 1)
    return (1 - weight) * shares + weight * seen / max(seen.sum(), 1)


def _countability(noun: Noun, shares: np.ndarray) -> tuple[bool, bool]:
    """Return whether a noun takes "a", and whether it stands bare. In doubt it does neither, and takes "the"."""
    singular, plural = shares[[COUNTED, DEFINITE, BARE]].sum(), shares[len(KINDS) :].sum()
    if "mass" in noun.traits:
        is_mass = shares[BARE] >= max(_KNOWN_MASS_SHARE * singular, shares[COUNTED], plural / _BARE_LEAD)
    elif noun.kind == "food" or (
        noun.kind == "animal" and noun.plural == noun.singular
    ):  # "eats chicken", "likes fish"
        is_mass = shares[BARE] >= max(_FOOD_SHARE * singular, plural / _FOOD_PLURALS)
    else:
        least = _THING_SHARE if "count" in noun.traits and noun.kind not in STUFFS else _MASS_SHARE * singular
        is_mass = shares[BARE] >= max(least, _BARE_LEAD * shares[COUNTED], plural)
    is_count = shares[COUNTED] >= _COUNTED_SHARE or plural >= _PLURAL_SHARE
    stays_counted = noun.kind == "person" or not is_mass or shares[COUNTED] + plural >= _COUNTED_SHARE
    return is_count or ("count" in noun.traits and stays_counted), is_mass


def _row(shares: np.ndarray, is_count: bool, is_mass: bool) -> list[str]:
    """What the model gives to a use that the noun lacks is noise."""
    counts = _ROW_TOTAL * shares
    counts[COUNTED] = is_count * max(counts[COUNTED], _COUNTED_SHARE * counts[: len(KINDS)].sum())
    counts[BARE] *= is_mass
    return [str(round(count) or "") for count in counts]


def name_lines(model: Expecting, words: Sequence[str]) -> Iterator[Line]:
    """Yield the log odds that each word of a name is a person's, and their mean for each common ending."""
    chances = model.chances("This is about", [f"{word.title()}," for word in words], (" who", " which", " where"))
    by_ending = defaultdict(list)
    for word, odds in zip(words, np.log(chances[:, 0] / chances[:, 1:].sum(1)).tolist(), strict=True):
        yield "person", word, f"{odds:.1f}"
        for size in range(1, min(usage.LONGEST_ENDING + 1, len(word))):
            by_ending[word[-size:]].append(odds)
    yield from (
        ("person ending", key, f"{mean(own):.1f}") for key, own in by_ending.items() if len(own) >= _LEAST_NAMES
    )

"""What is known about English words in general, whatever corpus a generator was fitted on."""

import bisect
import functools
import re
from pathlib import Path
from typing import NamedTuple

from gvae.io.folder import load_folder
from mcts_nlg.english import spelling
from mcts_nlg.english.closed import ALWAYS_PLURAL, PAIRS, PREPOSITIONS
from mcts_nlg.stored.packing import unpack_lines

BUNDLED_LEXICON = Path(__file__).resolve().parents[1] / "bundled" / "lexicon"
PEOPLE = ("person", "people")
ANIMATE = (*PEOPLE, "animal")
_CACHED = 1 << 16
_PEOPLE_COMPOUND = re.compile(r"([a-z]{4,})(men|people)")
_NEVER_AFTER_AN = set("bcdgjkpqtvwz")  # These letters start with a consonant even when they are spelt out.


class Noun(NamedTuple):
    singular: str
    plural: str
    kind: str  # person, people (a group of them), animal, body, clothing, food, artifact, place, ..., or other
    traits: frozenset[str]  # count, mass, plural_only, male, female, relative; neither count nor mass: unsure


class ClassCounts(NamedTuple):
    noun: int
    verb: int
    adjective: int
    adverb: int
    name: int  # with a capital, inside a sentence


class Verb(NamedTuple):
    base: str
    third: str
    past: str
    participle: str
    ing: str
    traits: frozenset[str]  # stative, seldom_progressive, no_passive, seldom_passive, needs_object; its frames


@functools.cache
def _lines() -> list[str]:
    return unpack_lines(load_folder(BUNDLED_LEXICON, "lexicon").arrays["entries"])


def replace(lines: list[str]) -> None:
    """Read `lines` from now on, in place of the bundled ones. Building a lexicon needs its own first half."""
    _lines()[:] = lines
    for cached in (entry, noun, read_noun, verb, read_verb, takes_an):
        cached.cache_clear()


@functools.lru_cache(_CACHED)
def entry(table: str, word: str) -> tuple[str, ...] | None:
    """Return the fields of the sorted line `table<TAB>word<TAB>fields...`."""
    lines, key = _lines(), f"{table}\t{word}\t"
    place = bisect.bisect_left(lines, key)
    return tuple(lines[place][len(key) :].split("\t")) if place < len(lines) and lines[place].startswith(key) else None


def counts(table: str, word: str, width: int) -> list[int]:
    """Return the fields of a line of counts; zeros if there is none."""
    fields = entry(table, word)
    return [int(field or 0) for field in fields] if fields else [0] * width


def class_counts(word: str) -> ClassCounts:
    return ClassCounts(*counts("classes", word, len(ClassCounts._fields)))


def has(table: str, word: str) -> bool:
    """The tables: noun, verb, adjective, adverb, compound (such as "hot dog") and phrasal (such as "pick up")."""
    return entry(table, word) is not None


@functools.lru_cache(_CACHED)
def noun(singular: str) -> Noun:
    """Return a noun's entry. A word that the lexicon lacks is a regular count noun."""
    if fields := entry("noun", singular):
        return Noun(singular, fields[0] or spelling.add_s(singular), fields[1], frozenset(fields[2].split()))
    head, _, rest = singular.partition("-")
    if rest.partition("-")[0] in PREPOSITIONS and _heads_compound(head, rest):
        return noun(head)._replace(singular=singular, plural=f"{noun(head).plural}-{rest}")
    front, hyphen, last = singular.rpartition("-")
    if front and has("noun", last):
        return noun(last)._replace(singular=singular, plural=front + hyphen + noun(last).plural)
    return Noun(singular, spelling.add_s(singular), "other", frozenset({"count"}))


def _heads_compound(head: str, rest: str) -> bool:
    """It does in "aunt-in-law" and "looker-on", but not in "check-in"."""
    return has("noun", head) and ("-" in rest or noun(head).kind == "person")


@functools.lru_cache(_CACHED)
def read_noun(word: str) -> tuple[Noun, bool]:
    """Return the noun of which `word` is a form, and whether that form is plural."""
    if plural := next((form for form in (word, spelling.add_s(word)) if form in ALWAYS_PLURAL), None):
        kind = noun(plural if has("noun", plural) else plural[:-1]).kind
        return Noun(plural, plural, kind, frozenset({"plural_only"})), True
    if fields := entry("plural", word):
        return noun(fields[0]), True
    if (made := _PEOPLE_COMPOUND.fullmatch(word)) and not has("noun", word):
        singular = made[1] + ("man" if made[2] == "men" else "person")
        return Noun(singular, word, "person", frozenset({"count"})), True
    head, _, rest = word.partition("-")
    if rest and (compound := noun(f"{read_noun(head)[0].singular}-{rest}")).plural == word != compound.singular:
        return compound, True
    guesses = [stem for stem in spelling.stems(word) if word in (noun(stem).plural, spelling.add_s(stem))]
    known = [stem for stem in guesses if has("noun", stem)]
    is_plural_only = "plural_only" in noun(word).traits or word.endswith("ings")
    # "Bars" has an entry of its own, but is far more often the plural of "bar".
    if has("noun", word) and not (is_plural_only and known and word not in PAIRS):
        return noun(word), is_plural_only
    if known or (guesses and not word.endswith(("ss", "us", "is", "'s"))):
        return noun((known or guesses)[0])._replace(plural=word), True
    return noun(word), False


def names_of(noun: Noun, modifier: str, modifier_is_noun: bool) -> tuple[tuple[str, ...], str]:
    """Return the names of a head with its last modifier, and its kind. A "hot dog" is not also a "dog"."""
    compound = f"{modifier} {noun.singular}"
    listed = entry("compound", compound)
    is_alive = noun.kind in ANIMATE
    if listed and listed[0] != noun.kind and is_alive != (listed[0] in ANIMATE):
        return (compound,), listed[0]
    if modifier_is_noun or (listed and noun.kind == "clothing"):
        return (compound, noun.singular), listed[0] if listed and listed[0] != "other" else noun.kind
    return (noun.singular,), noun.kind


@functools.lru_cache(_CACHED)
def verb(base: str) -> Verb:
    """Return a verb's entry. A word that the lexicon lacks is regular."""
    front, hyphen, last = base.rpartition("-")
    fields = entry("verb", base)
    if not fields and front and has("verb", last):
        forms = [front + hyphen + form for form in verb(last)[:5]]
        return Verb(forms[0], forms[1], forms[2], forms[3], forms[4], frozenset())
    third, past, participle, ing, traits = fields or ("",) * 5
    past = past or spelling.add_ed(base)
    third, ing = third or spelling.add_s(base), ing or spelling.add_ing(base)
    return Verb(base, third, past, participle or past, ing, frozenset(traits.split()))


@functools.lru_cache(_CACHED)
def read_verb(word: str) -> tuple[Verb, ...]:
    """Return the word's own verb, and then the commonest other of which it is a form: "saw" gives saw, then see."""
    guesses = [stem for stem in spelling.stems(word) if word in verb(stem)[1:5]]
    others = [base for base in (*(entry("form", word) or ()), *guesses) if base != word and has("verb", base)]
    others.sort(key=lambda base: -class_counts(base).verb)  # "Skied" is of ski, not of sky.
    known = [word] * has("verb", word) + others[:1]
    invented = [] if word.endswith(("ss", "us", "eed")) else [g for g in guesses if len(g) > 2][:1]
    return tuple(map(verb, known or invented or [word]))


@functools.lru_cache(_CACHED)
def takes_an(word: str) -> bool:
    """Return whether `word` starts with a vowel sound."""
    if word[:1] in _NEVER_AFTER_AN:
        return False
    for spelt in (word.lower(), word.lower().split("-")[0]):
        if fields := entry("sound", spelt):
            return fields[0] == "an"
    return spelling.looks_vowel_initial(word)


def is_superlative(word: str) -> bool:
    """It is for "biggest", but not for "modest" or "forest"."""
    if not word.endswith("est") or has("noun", word) or has("adjective", word):
        return False
    return any(has("adjective", stem) for stem in spelling.stems(word.removesuffix("st") + "d"))


def synonyms(table: str, word: str) -> tuple[str, ...]:
    """Return the words whose main sense is that of `word`, for `table` noun or verb."""
    return entry(f"same {table}", word) or ()


def near_synonyms(table: str, word: str) -> tuple[str, ...]:
    """Return the words that share one of their commoner senses with `word`."""
    return synonyms(table, word) + (entry(f"near {table}", word) or ())

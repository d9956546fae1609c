"""The subject or object of a triple, as users write it: "dog", "two red hats", "Alice", "him", "glass of milk"."""

import functools
import re
from typing import NamedTuple

from gvae.errors import InputError, quote
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.closed import Pronoun
from mcts_nlg.english.lexicon import Noun

Leaf = tuple[str, str]  # a tag and its word
_NUMBER = re.compile(r"\d[\d,]*(\.\d+)?")
_OWNER = re.compile(r"(.+?)('s|(?<=s)')")
_NO_NOUN = Noun("", "", "other", frozenset())


class Part(NamedTuple):
    """`style` is common, name, pronoun (personal), fixed (a word that takes no determiner) or adjective."""

    style: str
    singular: tuple[Leaf, ...]  # the modifiers and the head; empty if there is no such form
    plural: tuple[Leaf, ...]
    noun: Noun = _NO_NOUN
    names: tuple[str, ...] = ()  # what the fitted tables may know it by
    is_plural: bool = False  # as given
    is_number_fixed: bool = False  # by a determiner
    determiner: tuple[Leaf, ...] = ()
    owner: "tuple[Part, str] | None" = None  # with its 's
    rest: "tuple[Leaf, Part] | None" = None  # a preposition or "and", and what follows it
    pronoun: Pronoun | None = None

    @property
    def is_joined(self) -> bool:
        return self.rest is not None and self.rest[0][1] == "and"


def names_of(noun: Noun, modifier: str, modifier_is_noun: bool) -> tuple[tuple[str, ...], str]:
    """Return the names of a head with its last modifier, and its kind. A "hot dog" is not also a "dog"."""
    compound = f"{modifier} {noun.singular}"
    listed = lexicon.entry("compound", compound)
    is_alive = noun.kind in lexicon.ANIMATE
    if listed and listed[0] != noun.kind and is_alive != (listed[0] in lexicon.ANIMATE):
        return (compound,), listed[0]
    if modifier_is_noun or (listed and noun.kind == "clothing"):
        return (compound, noun.singular), listed[0] if listed and listed[0] != "other" else noun.kind
    return (noun.singular,), noun.kind


@functools.lru_cache(1 << 14)
def read_part(text: str) -> Part:
    words = text.split()
    lower = " ".join(words).lower()
    if lower in closed.QUESTION_WORDS:
        raise InputError(f"{quote(text)} asks a question. Give a noun, and form=question for a yes-no question.")
    if not text.isupper() or len(text) == 1:
        if pronoun := closed.PRONOUNS.get(lower):
            noun = _NO_NOUN._replace(kind="other" if lower == "it" else "person")
            return Part(
                "pronoun", (), (), noun, (), pronoun.agreement == "other" and lower != "you", True, pronoun=pronoun
            )
        if fixed := _fixed(lower):
            return fixed
    for place in range(1, len(words) - 1):
        is_link = words[place] in closed.PREPOSITIONS or words[place] == "and"
        # "Black and white cat" has one noun, and "Bank of England" is one name.
        in_name = words[place] == "of" and words[place - 1][0].isupper() and words[-1][0].isupper()
        joins_adjectives = words[place] == "and" and place + 2 < len(words) and _modifier_tag(words[place - 1]) == "JJ"
        if is_link and not in_name and not joins_adjectives and words[place - 1] not in closed.DETERMINERS:
            link = ("CC" if words[place] == "and" else "IN", words[place])
            head, rest = read_part(" ".join(words[:place])), read_part(" ".join(words[place + 1 :]))
            return head._replace(rest=(link, rest), is_number_fixed=head.is_number_fixed or link[0] == "CC")
    for place in range(len(words) - 2, -1, -1):
        if owned := _OWNER.fullmatch(words[place]):
            owner = read_part(" ".join([*words[:place], owned[1]]))
            return _nominal(words[place + 1 :])._replace(owner=(owner, owned[2]))
    return _nominal(words)


def _fixed(lower: str) -> Part | None:
    if lower in closed.INDEFINITE_PEOPLE or lower in closed.INDEFINITE_THINGS:
        kind = "person" if lower in closed.INDEFINITE_PEOPLE else "other"
        leaves = tuple(("DT" if word == "no" else "NN", word) for word in lower.split())
        return Part("fixed", leaves, (), _NO_NOUN._replace(kind=kind), ("person",) * (kind == "person"), False, True)
    if lower in closed.REFLEXIVES:
        leaves = tuple(zip(("DT", "JJ") if " " in lower else ("PRP",), lower.split(), strict=True))
        return Part("fixed", leaves, (), is_number_fixed=True)
    if lower in ("a", "an", "the", "every", "no", *closed.POSSESSIVES):
        raise InputError(f"{quote(lower)} needs a noun after it.")
    if lower in ("dozen", "hundred", "thousand", "million"):
        return Part("fixed", (), (("NNS", f"{lower}s"),), is_plural=True, is_number_fixed=True)
    if lower in closed.DETERMINERS or lower in closed.NUMERALS or _NUMBER.fullmatch(lower):
        leaves = ((_determiner_tag(lower), lower),)
        plural = closed.DETERMINERS.get(lower, "plural" if lower in closed.NUMERALS else None) == "plural"
        return Part("fixed", () if plural else leaves, leaves if plural else (), is_plural=plural, is_number_fixed=True)
    return None


def _determiner_tag(word: str) -> str:
    if word in closed.POSSESSIVES:
        return "PRP$"
    if word in closed.ADJECTIVAL_DETERMINERS:
        return "JJ"
    return "DT" if word in closed.DETERMINERS and word not in ("one", "1") else "CD"


def _modifier_tag(word: str) -> str:
    if word == "and":
        return "CC"
    if lexicon.entry("adjective", word.lower()) == ("mainly",) or word in closed.COLOURS:
        return "JJ"
    if word[0].isupper():
        return "NNP"
    if lexicon.has("noun", word):
        return "NN"
    if lexicon.has("adverb", word) and not lexicon.has("adjective", word):
        return "RB"
    return "VBN" if word.endswith("ed") else "VBG" if word.endswith("ing") else "JJ"


def _nominal(words: list[str]) -> Part:
    """Read determiners, modifiers and a head."""
    determiner: list[Leaf] = []
    number = None
    while len(words) > 1 and (
        (lower := words[0].lower()) in closed.DETERMINERS or lower in closed.NUMERALS or _NUMBER.fullmatch(lower)
    ):
        determiner.append((_determiner_tag(lower), "a" if lower == "an" else lower))
        number, words = closed.DETERMINERS.get(lower, "plural") or number, words[1:]
    *before, head = words
    is_acronym = head.isupper() and len(head) > 1 and (head.lower() in closed.ACRONYMS or bool(determiner))
    if head[0].isupper() and not is_acronym and number is None:
        return _name(words, tuple(determiner))
    noun, is_plural = lexicon.read_noun(head.lower())
    if head.endswith("'s"):
        noun = _NO_NOUN._replace(singular=head.lower())
    modifiers = tuple((_modifier_tag(word), word) for word in before)
    last_tag, last = modifiers[-1] if modifiers else ("", "")
    names, kind = names_of(noun, last.lower(), last_tag.startswith("NN"))
    if number == "singular" and is_plural and "plural_only" not in noun.traits and lexicon.has("noun", head):
        noun, is_plural = lexicon.noun(head), False
    singular, plural = _cased(noun.singular, head), _cased(noun.plural, head)
    return Part(
        "common",
        (*modifiers, ("NN", singular)) if "plural_only" not in noun.traits else (),
        (*modifiers, ("NNS", plural)) if noun.plural else (),
        noun._replace(kind=kind),
        names,
        number == "plural" or (is_plural and number is None),
        number is not None,
        tuple(determiner),
    )


def _cased(form: str, given: str) -> str:
    """Spell `form` with the capitals of the word that it came from: iPhones, TVs."""
    return "".join(g if g.lower() == f else f for f, g in zip(form, given.ljust(len(form)), strict=False))


def _name(words: list[str], determiner: tuple[Leaf, ...]) -> Part:
    gender = lexicon.entry("name", words[0].lower()) or ()
    is_person = bool(gender) or (not determiner and not lexicon.has("noun", words[-1].lower()))
    noun = Noun(words[-1].lower(), "", "person" if is_person else "other", frozenset(gender))
    leaves = tuple(("NNP" if word[0].isupper() else _modifier_tag(word), word) for word in words)
    is_plural = bool(determiner) and lexicon.read_noun(words[-1].lower())[1]
    plural = (*leaves[:-1], ("NNPS", words[-1])) if is_plural else ()
    return Part("name", () if is_plural else leaves, plural, noun, (), is_plural, True, determiner)


def as_adjective(text: str) -> Part | None:
    """Read the object of "be" as an adjective, if it is one: (sky, be, blue)."""
    leaves = tuple((_modifier_tag(word), word) for word in text.split())
    last = leaves[-1][1]
    is_adjective = leaves[-1][0] == "JJ" or (lexicon.has("adjective", last) and not lexicon.has("noun", last))
    if is_adjective and lexicon.has("adjective", last.lower()) and leaves[0][1] not in closed.DETERMINERS:
        return Part("adjective", (*leaves[:-1], ("JJ", last)), (), is_number_fixed=True)
    return None

"""Names, dates and amounts: the parts that are said just as they were typed."""

import re

from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import NO_NOUN, Entity
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.leaves import Nodes, leaf
from mcts_nlg.english.lexicon import Noun

NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d+)?")
YEAR = re.compile(r"(1\d|20)\d\d")
_FIGURE = re.compile(r"[-+−$£€¥~<>(]*\d[-\d,.:/–+eE]*(%|st|nd|rd|th|s|°[CF]?|[kmb]n?|[ap]m)?[,)]?")
_UNIT = re.compile(r"\(.*\)?|.*\)|[a-z]{1,2}[23²³]?|[kmc][a-z]{2}|\w+/\w+|[ap]\.?m\.?|percent|BC|AD|[kMGT]?[A-Z]z?|°.")
_REMARK = re.compile(r"\([^()]*\)")
_WELL_KNOWN = 25  # uses in prose; "Paris" is then the city, though it is a first name too
_LEAST_THE = 3
_PERSON_LEAN = 0.9  # in log odds. Several words make a person likelier, and "which" for one is the worse mistake.
_NO_SURNAME = -2.5
_THE_SHARE = 0.75  # of a name's uses, for it to take "the" unasked


def is_figure(word: str) -> bool:
    return bool(_FIGURE.fullmatch(word))


def is_date(words: list[str]) -> bool:
    is_dated = [word.lower().rstrip(",") in closed.MONTHS or is_figure(word) or word == "of" for word in words]
    has_date = any(word.lower() in closed.MONTHS or YEAR.match(word) for word in words)
    return all(is_dated) and has_date and any(map(is_figure, words))


def read_value(text: str) -> Entity | None:
    """Read a date, a number or an amount with its unit, such as "15 March 1932", "$5 million" or "12 km"."""
    words = text.split()
    if words[1:] in (["per", "cent"], ["%"]):
        return _fixed(text, words, NO_NOUN._replace(kind="amount"))
    if is_date(words):
        return _fixed(text, words, NO_NOUN._replace(kind="time"))
    is_unit = [
        bool(_UNIT.fullmatch(word)) and word not in closed.FUNCTION_WORDS and not _is_noun(word) for word in words
    ]
    has_units = all(is_figure(w) or w in closed.NUMERALS or u for w, u in zip(words, is_unit, strict=True))
    if is_figure(words[0]) and (has_units or _REMARK.fullmatch(" ".join(words[1:]))):
        return _fixed(text, words, NO_NOUN._replace(kind="amount"))
    return None


def _is_noun(word: str) -> bool:
    return lexicon.noun(lexicon.read_noun(word)[0].singular).kind in (*lexicon.ANIMATE, "vehicle", "food", "clothing")


def _fixed(text: str, words: list[str], noun: Noun) -> Entity:
    return Entity(text, "fixed", tagged(words), noun=noun)


def tagged(words: list[str]) -> Nodes:
    return tuple(leaf(_tag(word), word) for word in words)


def _tag(word: str) -> str:
    if is_figure(word) or word in closed.NUMERALS:
        return "CD"
    if not word.islower():
        return "NNP"
    if word in closed.FUNCTION_WORDS:
        return "IN" if word in closed.PREPOSITIONS else "CC" if word in closed.CONJUNCTIONS else "DT"
    return "JJ" if usage.main_class(word) == "adjective" else "NN"


def is_one_name(words: list[str]) -> bool:
    """Is this "Bank of England" or "Apollo 12", rather than a phrase that holds a name?"""
    is_part = [not word.islower() or word in closed.NAME_PARTICLES for word in words]
    return all(is_part) and words[0][0].isupper() and not words[-1].islower() and not words[0].endswith("'s")


def read_name(text: str, words: list[str], determiner: Nodes = ()) -> Entity:
    """With no `determiner`, a name gets "the" if prose nearly always gives it one."""
    counts, listed = usage.name_counts(words), lexicon.entry("thing", " ".join(words).lower())
    head = (words[words.index("of") - 1] if "of" in words[1:] else words[-1]).lower()
    is_place = listed is not None and listed[0] != "person" and (counts.bare >= _WELL_KNOWN or bool(words[1:]))
    gender = () if determiner or is_place else lexicon.entry("name", words[0].lower()) or ()
    is_nation = bool(determiner) and not words[1:] and head.endswith(closed.NATION_ENDINGS)
    is_nation = is_nation and not lexicon.has("noun", head)  # "the Irish", but not "the Parish"
    kind = (
        "person"
        if is_nation or (gender and not _is_institution(words))
        else listed[0]
        if listed
        else _guessed_kind(words, head, bool(determiner))
    )
    is_plural = is_nation or _is_plural(words, head, kind, counts, bool(determiner))
    leaves = tagged(words)
    leaves = (*leaves[:-1], leaf("NNPS", words[-1])) if is_plural and leaves[-1].label == "NNP" else leaves
    if not determiner and words[0].lower() not in closed.DETERMINERS and _takes_the(words, head, kind, counts):
        determiner = (leaf("DT", "the"),)
    noun = Noun(
        words[-1].lower(),
        "",
        "place" if kind == "region" else kind,
        frozenset(filter(None, gender if kind == "person" else ())),
    )
    singular, plural = ((), leaves) if is_plural else (leaves, ())
    return Entity(text, "name", singular, plural, noun, is_plural=is_plural, determiner=determiner)


def _is_institution(words: list[str]) -> bool:
    """Is this "Victoria Station", rather than "Victoria Hill"?"""
    last = words[-1].lower()
    counts, noun = usage.name_counts(["", last]), lexicon.read_noun(last)[0]
    is_common = lexicon.has("noun", noun.singular) and noun.kind in ("people", "artifact", "place", "other")
    takes_the = is_common and (counts.the >= max(_LEAST_THE, counts.bare) or noun.kind == "people")
    return bool(words[1:]) and (takes_the or (_person_odds(last) <= _NO_SURNAME and not lexicon.has("name", last)))


def _person_odds(word: str) -> float:
    own = usage.person_odds(word)
    return usage.person_odds_by_ending(word) if own is None else own


def _guessed_kind(words: list[str], head: str, has_determiner: bool) -> str:
    if (
        any(map(str.isdigit, "".join(words)))
        or any(word.endswith(",") for word in words)
        or (words[1:] and words[-1].islower())
    ):
        return "artifact"  # No person is called "Apollo 12", "Auburn, Alabama" or "Punk rock".
    noun = lexicon.read_noun(head)[0]
    if words[1:] and noun.kind in lexicon.PEOPLE:  # "the Prime Minister", "Acme Company"
        return noun.kind
    if not has_determiner and _sounds_personal(words):
        return "person"
    return noun.kind if words[1:] and noun.kind != "animal" else "other"


def _sounds_personal(words: list[str]) -> bool:
    known = [usage.person_odds(word) for word in words]
    odds = [_person_odds(word) for word in words]
    is_guess = bool(words[1:]) or known[0] is None
    is_acronym = len(words) == 1 and not words[0].istitle() and known[0] is None
    is_place = (known[-1] or 0) < _NO_SURNAME  # "King Street"
    return not (is_acronym or is_place) and sum(odds) / len(odds) + _PERSON_LEAN * is_guess > 0


def _is_plural(words: list[str], head: str, kind: str, counts: usage.NameCounts, has_determiner: bool) -> bool:
    noun, looks_plural = lexicon.read_noun(head)
    if head.endswith("is") and lexicon.has("adjective", head[:-1]):  # "Pakistanis"
        return True
    if not looks_plural or kind == "region" or (kind == "person" and len(words) > 1 and not has_determiner):
        return False
    if counts.singular != counts.plural:
        return counts.plural > counts.singular
    is_common = len(words) == 1 and lexicon.has("noun", noun.singular) and not usage.is_mostly_name(head)
    is_people = noun.kind == "person" and not lexicon.has("name", words[0].lower())
    return has_determiner or counts.the > counts.bare or is_people or (is_common and not lexicon.has("name", head))


def _takes_the(words: list[str], head: str, kind: str, counts: usage.NameCounts) -> bool:
    is_list = any(word.endswith(",") for word in words) and sum(map(str.islower, words)) > 1
    if is_list or words[0].lower() in closed.PREPOSITIONS:
        return False  # It is a phrase, not a name: "In service".
    if "of" in words[1:]:  # "the Bank of England", but "Joan of Arc"
        return (
            words[words.index("of") - 1].istitle()
            and lexicon.has("noun", lexicon.read_noun(head)[0].singular)
            and not lexicon.has("name", words[0].lower())
        )
    if (
        words[1:] and head.isalpha() and words[-1].islower() and usage.is_mostly_name(words[0].lower())
    ):  # "the English language"
        noun, is_plural = lexicon.read_noun(head)
        return "count" in noun.traits and not is_plural and kind != "person"
    is_language = len(words) == 1 and lexicon.has("adjective", head)
    is_plain_noun = len(words) == 1 and words[0].istitle() and kind != "region" and not usage.is_mostly_name(head)
    is_unique = counts.the >= _LEAST_THE and counts.the >= _THE_SHARE * (counts.the + counts.bare)
    return is_unique and kind != "person" and not is_language and not is_plain_noun


def as_tree(entity: Entity, words: Nodes, determiner: Nodes) -> Tree:
    """Return an entity's whole phrase, with these words for its head."""
    core = Tree(entity.label, (*determiner, *words))
    return Tree(entity.label, (core, *entity.tail)) if entity.tail else core

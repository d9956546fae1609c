"""The relations of knowledge graphs: `birthPlace`, `part_of`, `hasColor`, `club`."""

import re
from collections.abc import Sequence

from mcts_nlg.content import names
from mcts_nlg.content.graph import Entity
from mcts_nlg.content.predicates import count_auxiliaries
from mcts_nlg.content.words import can_be, modifier_tag
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.leaves import leaf
from mcts_nlg.request.facts import Fact, parts_of

_CAMEL = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_IS_CAMEL = re.compile(r"[a-z\d]+[A-Z]\w*(/\w+)*")
_LEAST_PASSIVES = 5
_LOCATING = 0.2  # of a verb's uses, for "located in" to be what its noun means
_PRESENT_ODDS = 0.4  # Prose tells more of the past than a knowledge graph does.
_NOUN_SHARE = 0.1  # of a bare word's uses, for it to be read as a noun where relations are expected


def implies_relations(facts: Sequence[Fact]) -> bool:
    """Is there camelCase in a verb's place, or an underscore anywhere?"""
    return any(_IS_CAMEL.fullmatch(str(fact[1])) for fact in facts) or any("_" in part for part in parts_of(facts))


def spelt_out(relation: str) -> str:
    """Return "birth place" for `birthPlace` or `dbo:birth_place`. What stands in brackets is a remark, and goes."""
    if not re.search(r"[_/(:]|[a-z\d][A-Z]", relation):
        return relation
    name = re.sub(r"^(\w+:(?=\w)|https?://\S*[/#])|\s*\(.*\)", "", relation).strip() or relation
    words = _CAMEL.sub(" ", name).replace("_", " ").replace("/", " or ").split()
    links = [place for place, word in enumerate(words[:-1]) if word.lower() in closed.PREPOSITIONS]
    if (
        " " not in name and words[0] in closed.BE_FORMS and links
    ):  # In `isPartOfWar`, "war" only says what the value is.
        words = words[: links[-1] + 1]
    return " ".join(word if word.isupper() and len(word) > 1 else word.lower() for word in words)


def relation_noun(words: list[str], expects_relations: bool, is_known_verb: bool) -> list[str]:
    """Return the noun that these words in a verb's place name, as in "S's birth place is O"; none for a verb."""
    if words[0] in ("has", "have") and words[1:] and _names_what_is_had(words):
        return words[1:]
    first, last = words[0].lower(), words[-1].lower()
    if first in closed.FUNCTION_WORDS or last in closed.FUNCTION_WORDS | closed.PARTICLES:
        return []
    if words[1:] and last == "name" and _is_title(words[-2]):  # `authorName` is the author.
        words = words[:-1]
    if expects_relations and len(words) == 2 and _is_participle(last) and can_be(first, "noun", _NOUN_SHARE):
        return words[::-1]  # `awardReceived` is the received award.
    if not expects_relations:  # A noun that is no verb can mean nothing else.
        is_verb = is_known_verb or can_be(first, "verb", 0) or can_be(last, "verb", 0)
        return words if not is_verb and can_be(last, "noun", 0) else []
    verb = lexicon.read_verb(last)[-1]
    is_inflected = _is_participle(last) or (last == verb.past != verb.base and usage.main_class(last) != "noun")
    if len(words) == 1 and (is_inflected or (can_be(last, "verb", 0) and not can_be(last, "noun", _NOUN_SHARE))):
        return []
    return words


def _names_what_is_had(words: list[str]) -> bool:
    """Is this "has birth place", rather than "has come" or "has also set"?"""
    is_noun = lexicon.has("noun", lexicon.read_noun(words[-1].lower())[0].singular)
    return is_noun and closed.FUNCTION_WORDS.isdisjoint([words[1], words[-1]]) and not count_auxiliaries(words)


def _is_title(word: str) -> bool:
    return lexicon.noun(word).kind == "person" and usage.main_class(word) == "noun"


def _is_participle(word: str) -> bool:
    verb = lexicon.read_verb(word)[-1]
    return word == verb.participle != verb.base and lexicon.has("verb", verb.base) and usage.main_class(word) != "noun"


def as_clause(words: list[str], value: str) -> tuple[list[str], str] | None:
    """Cut a relation that is a whole predicate into what follows "was", and a phrase with its value.

    `employedWhileMayor` gives "while X was mayor", and `addedToTheList` gives "on" a date.
    """
    words = words[words[0] in ("was", "were") :]
    is_done = len(words) > 2 and _is_participle(words[0]) and words[1] in closed.PREPOSITIONS
    date = names.read_value(value.strip('"')) if is_done and words[-1] not in closed.PREPOSITIONS else None
    if date and date.noun.kind == "time":
        return words, f"{date_link(date)} {date.text}"
    place = next((place for place, word in enumerate(words[:-1]) if place and word in ("while", "when")), None)
    if place is None or lexicon.noun(words[-1]).kind != "person":
        return None
    return words[:place], " ".join([words[place], value.replace("_", " "), "was", *words[place + 1 :]])


def as_verb(noun: list[str], value: Entity) -> list[str]:
    """Return the verb that a relation's noun is made from, with its preposition; none if it has no such wording.

    `operator` gives "is operated by", `completionDate` "was completed on", and `location` "is located in".
    """
    if noun[1:2] == ["of"] and len(noun) == 3:  # "year of construction"
        noun = [noun[2], noun[0]]
    is_named = value.style == "name"
    if len(noun) == 1 and (doer := lexicon.entry("doer", noun[0])) and lexicon.noun(noun[0]).kind in lexicon.PEOPLE:
        return (
            _passive(doer[0], "by") if is_named and frames.link_counts(doer[0], "by").passive >= _LEAST_PASSIVES else []
        )
    base = closed.DEEDS.get(noun[0]) or (lexicon.entry("deed", noun[0]) or [""])[0]
    if len(noun) == 1 and base and is_named:
        link = max(("in", "at"), key=lambda own: frames.link_counts(base, own).passive)
        return (
            _passive(base, link)
            if frames.link_counts(base, link).passive >= _LOCATING * frames.frame_counts(base).total > 0
            else []
        )
    link = closed.CIRCUMSTANCES.get(noun[-1], "") if len(noun) == 2 and base else ""
    link = date_link(value) if link == "on" else link
    if not link or (link != "of" and (value.noun.kind == "time") != (noun[-1] in ("date", "year"))):
        return []
    counts = frames.link_counts(base, "in")
    if counts.active_past > counts.passive:
        return [lexicon.verb(base).past, link]
    return (
        ["was", closed.BORN if base == "bear" else lexicon.verb(base).participle, link]
        if counts.passive >= _LEAST_PASSIVES and link != "of"
        else []
    )


def date_link(date: Entity) -> str:
    """One is born on a day, but in a month or a year."""
    return "on" if len(re.findall(r"\d+", date.text)) > 1 else "in"


def _passive(base: str, link: str) -> list[str]:
    counts = frames.link_counts(base, link)
    return [
        "is" if counts.passive_present > counts.passive_past * _PRESENT_ODDS else "was",
        lexicon.verb(base).participle,
        link,
    ]


def counted_noun(noun: list[str]) -> list[str]:
    """Return "pages" for `numberOfPages` or `pageCount`, whose value counts them."""
    words = noun[2:] if noun[:2] == ["number", "of"] else noun[:-1] if noun[-1:] == ["count"] else []
    return words if words and lexicon.has("noun", lexicon.read_noun(words[-1])[0].singular) else []


def relation_entity(words: list[str], is_plural: bool, has_one_name: bool) -> Entity:
    """Return the thing that a relation names. It is plural if it has several values, and singular for one name."""
    end = next((place for place, word in enumerate(words) if place and word in closed.PREPOSITIONS), len(words))
    *modifiers, head = words[:end]
    noun, looks_plural = lexicon.read_noun(head.lower())
    if looks_plural and has_one_name and not is_plural and "plural_only" not in noun.traits and head.islower():
        head, looks_plural = noun.singular, False
    can_change = head.islower() and lexicon.has("noun", noun.singular) and "mass" not in noun.traits
    is_plural, text = looks_plural or (is_plural and can_change), " ".join(words)
    head = noun.plural if is_plural and not looks_plural else head
    tagged = [*(leaf(modifier_tag(word), word) for word in modifiers), leaf("NNS" if is_plural else "NN", head)]
    leaves = (*tagged, *(leaf("IN" if word in closed.PREPOSITIONS else "NN", word) for word in words[end:]))
    thing = noun._replace(kind="relation")
    return Entity(text, "common", leaves, leaves, thing, is_plural=is_plural, determiner=(leaf("DT", "the"),))

"""Why a fact has no passive. Each function returns the reason, for the refusal, or "" if it sees none."""

from mcts_nlg.content.graph import Entity, Event
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.determiners import is_fixed_phrase
from mcts_nlg.english.leaves import words_of
from mcts_nlg.grammar.customs import Customs

_LEAST_PASSIVES = 3  # of "looked at" in prose, for a text's preposition to be left at the end of a passive
_MEASURING = 0.5  # of a verb's uses without an object; "three hours" after such a verb is a duration
_OWN_INFINITIVE = 0.1  # the odds of "was promised to" against "promised to", and the share of the latter
_OBJECTLESS = 0.9  # of a verb's uses; "a long way" after such a verb is a distance


def against_passive(customs: Customs, event: Event, is_negated: bool) -> str:
    agent, target = (customs.content.entities[place or 0] for place in (event.agent, event.object))
    if "no_passive" in event.verb.traits and not (event.link or event.particle):
        return f"{event.verb.base[:40]!r} has no passive"
    complements = [each for phrase in event.phrases if phrase.kind == "complement" for each in phrase.nodes]
    if any(each.label == "VP" or (each.label == "S" and each.tags()[0] == "VB") for each in complements):
        return "a bare infinitive cannot follow a passive"
    is_denied = is_negated or not closed.NEGATIVE_WORDS.isdisjoint(_words(agent))
    if is_denied and _words(target)[0] in closed.NEEDING_NEGATION:
        return f"{_words(target)[0]!r} cannot stand before the negation"
    if event.is_read:
        return _against_verb_of_text(event, agent, target) or _against_pronoun(agent, target)
    if event.object is not None and customs.is_bound(event.object):
        return f"'{event.predicate} {target.text}' is a fixed phrase"
    if not (event.link or event.particle) and _is_never_passive(event.verb.base):
        return f"{event.verb.base!r} has no passive"
    return "a date cannot lead a passive" if target.noun.kind == "time" and target.style == "fixed" else ""


def _is_never_passive(verb: str) -> bool:
    """Is it a verb such as "die" or "happen", which prose has often, and which takes no true object?"""
    is_intransitive = "seldom_passive" in lexicon.verb(verb).traits and frames.intransitive_share(verb) > _OBJECTLESS
    return is_intransitive and frames.frame_counts(verb).total >= frames.WELL_SEEN


def _against_verb_of_text(event: Event, agent: Entity, target: Entity) -> str:
    """What follows a verb in a text need not be its object, as it is in a typed fact."""
    verb = event.verb.base
    if event.link:
        has_passive = frames.link_counts(verb, event.link[0]).passive >= _LEAST_PASSIVES
        return "" if has_passive else "only a verb with an object has a passive"
    if not event.particle and _is_idiom(verb, target):
        return f"'{verb} {target.text}' is a fixed phrase"
    if verb in closed.HOLDING_VERBS and agent.noun.kind not in lexicon.ANIMATE:
        return f"{verb!r} has no passive in this sense"
    is_alive, without_object = target.noun.kind in lexicon.ANIMATE, frames.intransitive_share(verb)
    least = _MEASURING if target.noun.kind == "time" else _OBJECTLESS
    if (without_object > least and not (event.particle or is_alive)) or target.text in closed.DAY_WORDS:
        return f"what follows {verb[:40]!r} is no object"
    if not any(
        phrase.nodes and phrase.nodes[0].tags()[0] == "TO" and phrase.kind == "complement" for phrase in event.phrases
    ):
        return ""
    counts = frames.frame_counts(verb)
    is_own_deed = (
        is_alive and frames.share(verb, "to") > _OWN_INFINITIVE and counts.passive_to < _OWN_INFINITIVE * counts.to
    )
    is_empty = _words(agent) == ["it"] and target.noun.kind == "time"  # "It took an hour to dry."
    return "its infinitive belongs to its subject" if is_own_deed or is_empty else ""


def _against_pronoun(agent: Entity, target: Entity) -> str:
    """In "His head was raised by Tom", the head is no longer Tom's."""
    first = _words(target)[0]
    is_bound = first in ("his", "her", "its", "their") and (
        _words(agent)[0] in closed.QUANTIFIERS or target.noun.kind == "body" or _words(target)[1:] == ["own"]
    )
    return f"{first!r} points back to its subject" if is_bound else ""


def _is_idiom(verb: str, target: Entity) -> bool:
    """Is it a count noun with no article, as in "take place"?"""
    noun, has_more = target.noun, target.singular[1:] or target.determiner or target.is_plural or target.tail
    if target.style != "common" or has_more or "mass" in noun.traits:
        return False
    return "count" in noun.traits or is_fixed_phrase(usage.determiner_counts(noun.singular, verb))


def _words(entity: Entity) -> list[str]:
    return words_of(entity.determiner + entity.words) or [""]

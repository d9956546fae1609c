"""What makes a text's main clause unsafe to change: in any way, or by one option."""

from collections.abc import Iterator, Sequence

from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Entity, Event, Phrase
from mcts_nlg.english import closed
from mcts_nlg.english.leaves import plain, words_of


def has_lost_verb(joined: Sequence[Event], entities: Sequence[Entity]) -> bool:
    """Is one of a subject's verbs among the words that are kept as they are? `joined` are those that were read."""
    objects = [entities[event.object] for event in joined[:-1] if event.object is not None]
    is_stray = any(_has_stray_verb(event, is_listed=event is not joined[-1]) for event in joined)
    return is_stray or any(map(_has_swallowed_verb, objects))


def obstacles_of(event: Event, entities: Sequence[Entity]) -> Iterator[tuple[str, str]]:
    """Yield each option that the clause cannot obey, with the reason."""
    is_passive = "passive" in event.had
    other_voice = "voice=active" if is_passive else "voice=passive"
    if any(map(_is_reported, event.phrases)):
        reason = "it reports a sentence, whose own verb would stay as it is"
        yield from (("form", reason), ("negated=true", reason))
    if any(map(_belongs_to_subject, event.phrases)):
        yield other_voice, "words after its subject belong to that subject"
    if event.verb.base in ("be", "get") and _has_hidden_passive(event):
        yield "voice=active", "its passive cannot be told from an adjective"
    if not is_passive and any(phrase.text.lower() in closed.REFLEXIVES for phrase in event.phrases):
        yield "voice=passive", "its reflexive belongs to its subject"
    subject = event.read_subject
    if subject is not None and entities[subject].text.lower() == "it" and any(map(_is_that_clause, event.phrases)):
        yield other_voice, "'it' only stands for the clause that follows"
    if is_passive and event.agent is not None and subject is not None:
        doer, first = (entities[place].text.lower().split()[0] for place in (event.agent, subject))
        if doer in closed.NEEDING_NEGATION and (event.negation or first in closed.NEGATIVE_WORDS):
            yield "voice=active", f"{doer!r} cannot stand before the negation"


def _is_that_clause(phrase: Phrase) -> bool:
    return phrase.kind == "complement" and phrase.nodes[0].label == "SBAR" and words_of(phrase.nodes)[0] == "that"


def _has_stray_verb(event: Event, is_listed: bool) -> bool:
    """Is a verb of the sentence's own among the kept phrases? If another verb follows, the event `is_listed`."""
    nodes = [each for phrase in event.phrases if phrase.place != "front" for each in phrase.nodes]
    for before, each in zip([Tree(""), *nodes], nodes, strict=False):
        tag, is_joined = each.tags()[0], before.label == "CC"
        if (each.is_leaf or each.label == "VP" or is_joined) and tag in closed.FINITE_TAGS:
            return True
        if tag == "VBN" and (is_joined or (is_listed and not event.is_copula)) and "passive" not in event.had:
            return True
    return False


def _has_swallowed_verb(target: Entity) -> bool:
    """In "took her robe, lit the candle and left", parsers may take "lit" for a participle that describes the robe."""
    parts = target.tail or target.words
    following = [after for before, after in zip(parts, parts[1:], strict=False) if before.label == ","]
    return any(each.label == "VP" and [own.label for own in each.children[1:2]] == ["NP"] for each in following)


def _has_hidden_passive(event: Event) -> bool:
    """Does what follows "be" hold a participle and then "by", outside any noun phrase or clause?"""
    nodes = [each for phrase in event.phrases if phrase.place == "end" for each in phrase.nodes]
    leaves = [own for each in nodes if each.label not in ("NP", "SBAR", "S") for own in each.leaves()]
    pairs = zip(leaves, leaves[1:], strict=False)
    return event.object is None and any(own.label == "VBN" and plain(after.word) == "by" for own, after in pairs)


def _belongs_to_subject(phrase: Phrase) -> bool:
    return phrase.place == "before" and (bool(phrase.commas[0]) or phrase.nodes[0].label in ("DT", "NP"))


def _is_reported(phrase: Phrase) -> bool:
    """Is this the opening sentence of "It will rain, she said"?"""
    if phrase.place != "front" or not phrase.nodes:
        return False
    clauses = [each for each in phrase.nodes if each.label in ("S", "SQ", "SBARQ", "SINV")]
    has_whole = any(
        each.children[0].label != "VP" and set(closed.FINITE_TAGS).intersection(each.tags()) for each in clauses
    )
    return has_whole or phrase.nodes[0].label == "``"

"""The words of a request's verbs and phrases. Each public method fills the slot of its name, such as `@verb`."""

from mcts_nlg.content.graph import Phrase
from mcts_nlg.content.words import link_nodes
from mcts_nlg.english import closed
from mcts_nlg.english.auxiliaries import Predication, inflected, verb_group
from mcts_nlg.english.leaves import COMMA, leaf, node
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.noun_slots import Filler, NounSlots
from mcts_nlg.grammar.shapes import Cues
from mcts_nlg.grammar.speller import Speller, token_node

_UNWANTED = 1e-4  # a relative pronoun other than that of the text or the example
# The weight of each relative pronoun, for a person and for a thing.
_RELATIVES = {True: {"who": 1, "that": 0.3, "whom": 0.2}, False: {"that": 1, "which": 0.4}}
_RELATIVE_PHRASES = {
    word: (node("WHNP", leaf(closed.QUESTION_PRONOUNS.get(word, "WDT"), word)),) for word in closed.RELATIVE_WORDS
}
_SHORT_OPENING = 4  # words; a statement needs no comma after so few


def _needs_no_comma(opening: Phrase) -> bool:
    is_plain = bool(opening.nodes) and opening.nodes[0].label in ("PP", "ADVP")
    is_plain = is_plain and opening.text.lower() not in closed.SET_OFF_ADVERBS
    return len(opening.text.split()) <= _SHORT_OPENING and (is_plain or opening.kind in ("time", "place"))


class Slots(NounSlots):
    def __init__(self, customs: Customs, speller: Speller, extras: bool, cues: Cues) -> None:
        super().__init__(customs, speller, extras)
        self._cues = cues

    def verb(self, place: int, form: str) -> list[Filler]:
        event = self._events[place]
        *others, last = (inflected(verb, form) for verb in event.verbs)
        listed = [each for verb in others for each in (verb, COMMA)][:-1]
        return [Filler(self._given((*listed, leaf("CC", event.conjunction), last) if others else (last,)))]

    def link(self, place: int, target: int | None) -> list[Filler]:
        """Say the words between a verb and its object, around the symbol `target`."""
        event = self._events[place]
        nodes = link_nodes(event.link, () if target is None else (token_node(target),), event.is_copula)
        if event.predicative:
            words = [leaf(event.predicative.label, word) for word in (event.predicative.word or "").split()]
            nodes = (node("VP" if event.predicative.label == "VBN" else "ADJP", *words, *nodes),)
        particle = (node("PRT", leaf("RP", event.particle)),) if event.particle else ()
        return [Filler(self._speller.tokens(particle + nodes))]

    def phrase(self, event: int, place: int, target: int) -> list[Filler]:
        own = self._events[event].phrases[place]
        return [Filler(self._speller.tokens(link_nodes(own.link, (token_node(target),))))]

    def words(self, event: int, place: int, where: str) -> list[Filler]:
        """Say a phrase that has no entity. It keeps its commas only in the place where it had them."""
        own = self._events[event].phrases[place]
        before, after = own.commas if where == own.place != "front" else ((), ())
        return [Filler(self._given((*before, *own.nodes, *after)))]

    def pause(self, event: int, place: int, mood: str, is_last: bool) -> list[Filler]:
        """Say the comma after an opening phrase."""
        own, form = self._events[event].phrases[place], self._customs.content.form
        if not self._events[event].is_read or own.place != "front":
            bare = [] if self._cues.has_comma or mood != "statement" else [Filler([], 2)]
            return [Filler(self._speller.tokens([COMMA])), *bare]
        marks = own.commas[1]
        if is_last and form == "sentence" and mood == "question":
            marks = marks or (COMMA,)
        if is_last and form == "question" and mood == "statement" and _needs_no_comma(own):
            marks = ()
        return [Filler(self._given(marks))]

    def stop(self, mood: str) -> list[Filler]:
        content = self._customs.content
        is_own = bool(content.closing) and (content.form == "question") == (mood == "question")
        mark = content.closing if is_own else "?" if mood == "question" else "!" if self._cues.closing == "!" else "."
        return [Filler([self._speller.token(".", mark)])]

    def join(self, place: int, is_last: bool, is_clause: bool) -> list[Filler]:
        """Say what joins an event to the one before it."""
        both = (COMMA, leaf("CC", "and"))
        return [
            Filler(
                self._speller.tokens(self._events[place].join_words or (both[not is_clause :] if is_last else both[:1]))
            )
        ]

    def relative(self, entity: int, event: int, where: str, is_set_off: bool) -> list[Filler]:
        own, had = self._entities[entity], self._events[event].relative_word
        weights = dict(_RELATIVES[own.is_person or had in ("who", "whom")]) | ({had: 1} if had else {})
        unfit = {"whom"} if where == "lead" else set()
        unfit |= {"that"} - {had} if is_set_off else set()
        fitting = {word: weight for word, weight in weights.items() if word not in unfit}
        if wanted := fitting.keys() & ([had] if had else self._cues.relative_words):
            fitting = {word: 1 if word in wanted else _UNWANTED for word in fitting}
        return [Filler(self._speller.shared_tokens(_RELATIVE_PHRASES[word]), own) for word, own in fitting.items()]

    def linked_relative(self, entity: int, event: int, place: int) -> list[Filler]:
        """Say "in which", "to whom" or "where"."""
        own, host = self._events[event].phrases[place], self._entities[entity]
        word = leaf("WP", "whom") if host.is_person else leaf("WDT", "which")
        linked = Filler(
            self._speller.tokens([node("WHPP", *(leaf("IN", each) for each in own.link), node("WHNP", word))])
        )
        is_location = own.link in (("in",), ("at",)) and host.noun.kind == "place"
        return (
            [linked, Filler(self._speller.tokens([node("WHADVP", leaf("WRB", "where"))]))] if is_location else [linked]
        )

    def adverb_for(self, event: int, place: int) -> list[Filler]:
        """Say the question word that asks for a phrase."""
        kind = self._events[event].phrases[place].kind
        words = [word for word, own in closed.QUESTION_ADVERBS.items() if own == kind]
        return [Filler(self._speller.tokens([node("WHADVP", leaf("WRB", word))])) for word in words]

    def tag(self, entity: int, agreement: str, wanted: Predication) -> list[Filler]:
        """Say "didn't she". After a negative subject the tag is positive: "Nobody left, did they?" """
        own = self._entities[entity] if entity >= 0 else None
        pronoun = self._customs.pronoun(entity, agreement == "other") if own else closed.PRONOUNS["it"]
        if own and own.noun.kind == "people" and agreement == "third":  # "The team has won, hasn't it?"
            pronoun = closed.PRONOUNS["it"]
        first = own.text.lower().split()[0] if own else ""
        is_there = first == "there"
        negation = "" if first in closed.NEGATIVE_WORDS else wanted.negation
        group = verb_group(wanted._replace(agreement=agreement if is_there else pronoun.agreement, negation=negation))
        subject = (
            leaf("EX", first)
            if is_there
            else leaf("PRP", "one" if own and own.text.lower() == "one" else pronoun.subject)
        )
        return [Filler(self._speller.tokens([*group.operator, node("NP", subject), *group.negation]))]

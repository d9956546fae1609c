"""`Content`: the things that a sentence names, and the events that they take part in.

Typed facts, relations and parsed sentences all become this, and everything after that sees nothing else. An event
refers to entities, and to an event inside it, by their places in the content.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.english.auxiliaries import BE, Predication, inflected, verb_group
from mcts_nlg.english.closed import Pronoun
from mcts_nlg.english.leaves import Nodes, text_of
from mcts_nlg.english.lexicon import Noun, Verb
from mcts_nlg.request.facts import Fact, show_facts

NO_NOUN = Noun("", "", "other", frozenset())


class Entity(NamedTuple):
    """A noun phrase. Its `style` is common, name, pronoun, reflexive, question, or fixed for one that never changes."""

    text: str
    style: str
    singular: Nodes  # the modifiers and the head; empty if there is no such form
    plural: Nodes = ()
    noun: Noun = NO_NOUN
    names: tuple[str, ...] = ()  # what counts may know it by, the most general last
    is_plural: bool = False
    is_number_fixed: bool = True
    determiner: Nodes = ()  # or an owner, as in "the baker's"
    chooses_determiner: bool = False
    tail: Nodes = ()  # what follows the head: "of milk", "who left", "and a dog"
    agreement: str = ""  # first, third or other, if its number does not say
    pronoun: Pronoun | None = None
    label: str = "NP"
    is_renumbered: bool = False  # An option gave it another number than its text has.
    is_asked: bool = False  # It is "which dog", and other facts may hang on it.
    other_than: int | None = None  # the dog beside which this is "another dog"

    @property
    def words(self) -> Nodes:
        return self.plural if self.is_plural else self.singular

    @property
    def is_many(self) -> bool:
        """Is it plural, or does it agree as a plural does: "you", "a cat and a dog"?"""
        return self.is_plural or self.agreement == "other"

    @property
    def is_person(self) -> bool:
        return self.noun.kind == "person"


class Phrase(NamedTuple):
    """What else is said of an event: its own `nodes`, or a `link` such as "in" and an entity.

    Its `kind` is complement, recipient, place, time, manner, reason or other. Its `place` in the clause is front,
    before (the first auxiliary), operator (between it and "not"), middle (after both),
    verb (just before the main verb) or end.
    """

    text: str
    kind: str
    nodes: Nodes = ()
    link: tuple[str, ...] = ()
    entity: int | None = None
    place: str = "end"
    other_places: tuple[str, ...] = ()
    commas: tuple[Nodes, Nodes] = ((), ())  # the marks before and after it, where it stands
    is_question: bool = False  # where, when, why or how


class Event(NamedTuple):
    """One fact. A tense, aspect or voice of "" is left open."""

    verbs: tuple[Verb, ...] = (BE,)  # several in "wash and dry"
    conjunction: str = "and"
    particle: str = ""
    predicative: Tree | None = None  # after "be": a participle or an adjective, as in "made of" and "full of"
    link: tuple[str, ...] = ()  # the words between the verb and its object: mostly a preposition
    agent: int | None = None
    object: int | None = None
    nested: int | None = None
    nesting: str = ""  # how the nested event is said: that, whether, question, to, bare or ing
    phrases: tuple[Phrase, ...] = ()
    n_before_agent: int = 0  # how many phrases stand between a passive verb and its agent
    tense: str = ""
    aspect: str = ""
    voice: str = ""
    modal: str = ""
    negation: str = ""  # "not" or "never"
    contraction: str = ""  # as `Predication` has it
    # count; attribute, which can stand before its noun; or the two halves of `S,birthPlace,O`: the relation that S
    # has a birth place, and its value
    role: str = ""
    had: frozenset[str] = frozenset()  # the constructions that it came with
    is_read: bool = False  # It comes from a sentence, so any other construction is a change.
    relative_word: str = ""
    join: str = ""  # to the main event of a sentence: "shared" auxiliaries, its own "verb", or its own "clause"
    join_words: Nodes = ()

    @property
    def verb(self) -> Verb:
        return self.verbs[0]

    @property
    def is_copula(self) -> bool:
        return self.verb.base == "be"

    @property
    def read_subject(self) -> int | None:
        """The subject that it had in its text."""
        return self.object if "passive" in self.had else self.agent

    def having(self, *constructions: str) -> "Event":
        return self._replace(had=self.had.union(constructions))

    def with_phrase(self, phrase: Phrase) -> "Event":
        return self._replace(phrases=(*self.phrases, phrase))

    @property
    def predicate(self) -> str:
        """The name by which counts know it."""
        return " ".join(filter(None, (self.verb.base, self.particle, *self.link)))


class Content(NamedTuple):
    entities: tuple[Entity, ...]
    events: tuple[Event, ...]
    facts: tuple[int, ...]  # the events that are not nested, as they were given
    main: int | None = None  # the event of the main clause, if that is settled
    form: str = ""  # a text's own: sentence, question or imperative
    closing: str = ""  # a text's own closing mark
    focus: int | None = None  # the entity that a text's cleft picks out
    obstacles: tuple[tuple[str, str], ...] = ()  # options that a text cannot obey, each with the reason

    @property
    def is_plain(self) -> bool:
        """Is it one typed triple, or a pair?"""
        event = self.events[0]
        is_whole = event.agent is not None and not any(entity.style == "question" for entity in self.entities)
        return len(self.events) == 1 and is_whole and not event.phrases and not event.is_read

    def fact_at(self, number: int | None) -> int:
        """Return the event of the fact that `main=` numbers: the first if unset, and the last if past the end."""
        return self.facts[min(number or 1, len(self.facts)) - 1]

    def entities_of(self, event: int) -> Iterator[int]:
        """Yield the entities of an event, and of those inside it."""
        own = self.events[event]
        places = (own.agent, own.object, *(phrase.entity for phrase in own.phrases))
        yield from (place for place in places if place is not None)
        if own.nested is not None:
            yield from self.entities_of(own.nested)

    def asks(self, event: int) -> bool:
        """Does a part of this event make the sentence a question? One that a verb such as "wonder" holds does not."""
        own = self.events[event]
        places = (own.agent, own.object, *(phrase.entity for phrase in own.phrases))
        entities = [self.entities[place] for place in places if place is not None]
        if any(entity.style == "question" or entity.is_asked for entity in entities):
            return True
        is_inside = own.nested is not None and own.nesting != "question" and self.asks(own.nested)
        return is_inside or any(phrase.is_question for phrase in own.phrases)

    def with_event(self, place: int, event: Event) -> "Content":
        return self._replace(events=(*self.events[:place], event, *self.events[place + 1 :]))

    def without_fact(self, place: int) -> "Content":
        """Drop a fact that has none inside it. Which fact is the main one must still be open."""

        def moved(other: int) -> int:
            return other - (other > place)

        events = (*self.events[:place], *self.events[place + 1 :])
        events = tuple(own if own.nested is None else own._replace(nested=moved(own.nested)) for own in events)
        return self._replace(events=events, facts=tuple(moved(fact) for fact in self.facts if fact != place))

    def with_entity(self, place: int, entity: Entity) -> "Content":
        return self._replace(entities=(*self.entities[:place], entity, *self.entities[place + 1 :]))

    def as_facts(self) -> tuple[Fact, ...]:
        """Return the facts as users write them, which `generate` reads back."""
        texts = [entity.text for entity in self.entities]
        # Across facts the same words are one thing, so a second thing with those words gets a number.
        seen = [[text.lower() for text in texts[:place]].count(text.lower()) for place, text in enumerate(texts)]
        is_numbered = [
            n and len(self.events) > 1 and e.style == "common" for n, e in zip(seen, self.entities, strict=True)
        ]
        names = [
            f"{text}#{n + 1}" if numbered else text for text, n, numbered in zip(texts, seen, is_numbered, strict=True)
        ]
        return tuple(self._fact(self.events[place], names) for place in self.facts)

    def _fact(self, event: Event, names: list[str]) -> Fact:
        subject, target = ("" if place is None else names[place] for place in (event.agent, event.object))
        phrases = [
            phrase.text if phrase.entity is None else " ".join([*phrase.link, names[phrase.entity]])
            for phrase in event.phrases
        ]
        if event.role == "value":
            owner = next(own.agent for own in self.events if own.role == "relation" and own.object == event.agent)
            return (names[owner or 0], f"has {subject}", target, *phrases)
        if event.voice == "passive" and event.agent is None and event.object is not None and event.nested is None:
            return (target, _verb_words(event, self.entities[event.object], is_passive=True), "", *phrases)
        verb = _verb_words(event, None if event.agent is None else self.entities[event.agent])
        if event.nested is not None:
            nested = self._fact(self.events[event.nested], names)
            return (subject, f"{verb} {target}".strip(), nested, *phrases)
        if not target and event.phrases and event.phrases[0].kind == "complement":
            target = phrases.pop(0)
        return (subject, verb, target, *phrases)

    def __str__(self) -> str:
        return show_facts(self.as_facts())


def agreement_of(entity: Entity, is_plural: bool) -> str:
    return entity.agreement or ("other" if is_plural else "third")


def _verb_words(event: Event, subject: Entity | None, is_passive: bool = False) -> str:
    """Return the verb with all that it marks."""
    agreement = agreement_of(subject, subject.is_plural) if subject else "third"
    tense, aspect = event.tense or ("present" if event.modal else "bare"), event.aspect or "simple"
    group = verb_group(
        Predication(tense, aspect, is_passive, event.is_copula, event.modal, event.negation, agreement, False, "")
    )
    verbs = f" {event.conjunction} ".join(inflected(verb, group.form).word or "" for verb in event.verbs if group.form)
    auxiliaries = text_of([*group.operator, *group.negation, *group.auxiliaries])
    predicative = event.predicative.word if event.predicative else ""
    return " ".join(filter(None, (auxiliaries, verbs, predicative, event.particle, *event.link)))

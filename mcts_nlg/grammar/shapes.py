"""A request without its words: all that decides which rules exist. Requests of one shape share a template."""

from typing import NamedTuple

from mcts_nlg.content.graph import Content, Entity, Event, Phrase
from mcts_nlg.english import closed, usage
from mcts_nlg.english.leaves import words_of

ONE, MANY = "one", "many"
_LONG = 6  # words; a longer noun phrase does not stand between a verb and its particle


class EntityShape(NamedTuple):
    id: int
    style: str
    numbers: tuple[str, ...]  # those that it may take
    agreement: str  # "" if its number decides
    asks: bool = False
    has_tail: bool = False
    is_long: bool = False
    can_be_owned: bool = False  # It has no determiner that an owner could not replace.
    may_join: bool = False  # An added noun may be joined to it.


class PhraseShape(NamedTuple):
    id: int  # its place among its event's phrases
    kind: str
    entity: int | None
    place: str
    other_places: tuple[str, ...]
    is_question: bool
    precedes_not: bool  # It is an adverb such as "probably".


class EventShape(NamedTuple):
    """Its `kind` is one of `KINDS`. The other fields are those of `Event`, or say what it has."""

    id: int
    kind: str
    agent: int | None
    object: int | None
    nested: int | None
    nesting: str
    phrases: tuple[PhraseShape, ...]
    n_before_agent: int
    is_copula: bool
    has_particle: bool
    link: str  # "" for none; "preposition" if it can be left at the end, as in "was sat on"; else "other"
    is_participial: bool  # as "made of" is
    twin: int  # the first event with the same verb and marks
    had: frozenset[str]
    is_read: bool
    join: str
    is_marked: bool  # Its own words gave its tense.
    tense: str
    aspect: str
    voice: str
    modal: str
    negation: str
    contraction: str
    aspects: tuple[str, ...] = ()  # those on offer, once it is in an outline

    @property
    def subject(self) -> int | None:
        """The entity that its own words put first."""
        is_passive = self.voice == "passive" and not self.is_copula or "passive" in self.had or self.agent is None
        return self.object if is_passive else self.agent


# In the order in which they stand around a noun.
KINDS = ("count", "attribute", "relation", "possession", "place", "identity", "state", "value", "action")


class Wishes(NamedTuple):
    """The options that bear on the rules. Those that are "" or None leave the content as it is."""

    mains: tuple[int, ...]
    forms: tuple[str, ...]
    tenses: tuple[str, ...]  # those on offer where nothing settles the tense; likewise for the aspect
    aspects: tuple[str, ...]
    tense: str = ""
    aspect: str = ""
    voice: str = ""
    modal: str = ""
    negation: str | None = None
    contractions: bool | None = None
    violates: bool = False
    extras: bool = False
    steered: bool = False  # An example may want any bracketing, and any kind of detail.
    is_roundabout: bool = False  # A length, an example or a construction may need a wording that is seldom best.
    asked: frozenset[str] = frozenset()  # the constructions that an option, an example or a text asks for
    focus: tuple[str, int] | None = None  # ("entity", its place) or ("phrase", its place in the main event)


class Cues(NamedTuple):
    """The small words that an example has, and that a sentence follows where it can."""

    relative_words: tuple[str, ...] = ()
    closing: str = ""
    has_comma: bool = True  # after what opens it
    aspect: str = ""  # "Had sold" and "was sold" have one skeleton, so only the words tell them apart.
    voice: str = ""


class Shape(NamedTuple):
    entities: tuple[EntityShape, ...]
    events: tuple[EventShape, ...]
    wishes: Wishes


def shape_of(content: Content, wishes: Wishes) -> Shape:
    numbers_vary = wishes.extras and content.is_plain and all(e.style != "reflexive" for e in content.entities)
    entities = tuple(
        _entity_shape(place, entity, numbers_vary, wishes.steered) for place, entity in enumerate(content.entities)
    )
    verbs = [
        event._replace(
            agent=None,
            object=None,
            join="",
            phrases=tuple(each._replace(text="", entity=None) for each in event.phrases),
        )
        for event in content.events
    ]
    events = tuple(_event_shape(place, event, verbs.index(verbs[place])) for place, event in enumerate(content.events))
    return Shape(entities, events, wishes)


def _entity_shape(place: int, entity: Entity, numbers_vary: bool, steered: bool) -> EntityShape:
    is_free = numbers_vary and entity.style == "common"
    numbers = (ONE, MANY) if is_free else (MANY if entity.is_plural else ONE,)
    n_words = len(entity.text.split())
    can_be_owned = entity.style == "common" and set(words_of(entity.determiner)) <= {"a", "the"}
    return EntityShape(
        place,
        entity.style,
        numbers,
        entity.agreement,
        entity.style == "question" or entity.is_asked,
        bool(entity.tail),
        n_words > _LONG,
        can_be_owned,
        is_free and steered,
    )


def _phrase_shape(place: int, phrase: Phrase) -> PhraseShape:
    counts = usage.place_counts(phrase.text) if phrase.place == "middle" else None
    precedes_not = counts is not None and counts.before_not > counts.after_not
    return PhraseShape(
        place, phrase.kind, phrase.entity, phrase.place, phrase.other_places, phrase.is_question, precedes_not
    )


def kind_of(event: Event) -> str:
    if event.role or event.is_read:
        return event.role or "action"
    if not event.is_copula:
        is_having = event.predicate == "have" and event.object is not None and event.agent is not None
        return "possession" if is_having and not event.phrases else "action"
    if event.link or event.predicative:
        is_named = (
            bool(event.link)
            and not event.predicative
            and event.link[0] not in closed.PREPOSITIONS | closed.PREPOSITION_OPENERS
        )
        return "identity" if is_named else "place"
    return "state" if event.object is None else "identity"


def _event_shape(place: int, event: Event, twin: int) -> EventShape:
    can_strand = event.link[-1:] and event.link[-1] in closed.PREPOSITIONS and "to" not in event.link[:-1]
    return EventShape(
        place,
        kind_of(event),
        event.agent,
        event.object,
        event.nested,
        event.nesting,
        tuple(_phrase_shape(number, phrase) for number, phrase in enumerate(event.phrases)),
        event.n_before_agent,
        event.is_copula,
        bool(event.particle),
        "preposition" if can_strand else "other" if event.link or event.predicative else "",
        event.predicative is not None and event.predicative.label == "VBN",
        twin,
        event.had,
        event.is_read,
        event.join,
        bool(event.tense),
        event.tense,
        event.aspect,
        event.voice,
        event.modal,
        event.negation,
        event.contraction,
    )

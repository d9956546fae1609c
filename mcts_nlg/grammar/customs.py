"""What the corpora say of one request's content: whether captions describe it, and its nouns' determiners."""

import functools

from mcts_nlg.content.graph import Content, Entity, Event
from mcts_nlg.content.nominals import noun_uses
from mcts_nlg.content.reference import pronoun_of
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.closed import Pronoun
from mcts_nlg.english.determiners import (
    BARE,
    COUNTED,
    DEFINITE,
    N_COLUMNS,
    POSSESSED,
    Determiners,
    Setting,
    countability,
    is_fixed_phrase,
    weigh,
)
from mcts_nlg.english.leaves import words_of
from mcts_nlg.stored.model import Model

_LEAST_PICTURED = 3  # uses in the generator's corpus, for a noun or an ongoing verb to be one that it describes
_PICTURED_SHARE = 0.5  # of several facts' nouns
# A noun that was typed bare is most likely meant so: a mass noun, if it can also be counted and if not; and a plural.
_TYPED_BARE, _TYPED_BARE_PLURAL = {True: 1.5, False: 2.5}, 6.25
_DOUBTFUL = 0.2  # For a mass noun, a determiner with less weight than this beside the best may well be wrong.
_NEWS = 2  # An object is most often new to the reader: "faces a shortage".
_GENERAL = 5  # What a kind of stuff acts on is general too: "Gravity bends light."
_BARE_IN_PHRASE = 0.5  # the odds against "the"
_NAMING = 20  # how much "is a doctor" is preferred to "is the doctor"
_LINKING_SHARE = 0.25  # of a verb's uses that have an adjective after it
_ABSTRACT = ("other", "time")
_UNSEEN = ("other", "people", "animal")  # kinds of mass noun that name no stuff: unemployment, society, mankind
_LOOKS = ("attribute", "count")
_NEW, _HAD = 0.6, 0.05  # what is left of "the" in a scene; and for a plural, or for what something has
_DESCRIBED = 0.001  # "The sky is blue", not "A sky is blue".


class Customs:
    def __init__(self, content: Content, model: Model) -> None:
        self.content, self.model = content, model
        self._shares: dict[tuple[int, bool], Determiners] = {}
        self._events: dict[int, Event] = {}

    @functools.cached_property
    def is_pictured(self) -> bool:
        """Is this what the generator's corpus describes, as captions do scenes? If so, its habits beat prose's."""
        content = self.content
        things = [entity for entity in content.entities if entity.noun.kind != "amount"]
        if not things or any(event.is_read or event.nested is not None or event.modal for event in content.events):
            return False
        n_known = sum(entity.style == "common" and self._is_known(entity) for entity in things)
        if content.is_plain:
            return self._is_seen(content.events[0]) and self._can_be_seen(things, n_known == len(things))
        is_typed_bare = all(entity.style == "common" and entity.chooses_determiner for entity in things)
        is_seen = all(self._is_seen(event) for event in content.events)
        return is_typed_bare and is_seen and n_known >= _PICTURED_SHARE * len(things)

    def _can_be_seen(self, things: list[Entity], are_known: bool) -> bool:
        """A dog chasing a ball can be, and a cup on a table. Changes that take place cannot."""
        event = self.content.events[0]
        subject = self.content.entities[event.agent or 0]
        if self.is_attested:
            return subject.noun.kind not in _ABSTRACT or (are_known and self._is_subject(subject))
        is_concrete = all(entity.noun.kind not in _ABSTRACT for entity in things)
        can_act = subject.noun.kind in (*lexicon.ANIMATE, "vehicle") or event.verb.base in ("be", "have")
        return are_known and (bool(event.link) or (is_concrete and can_act))

    def _is_subject(self, entity: Entity) -> bool:
        return sum(self.model.specific_row("subject", entity.names)) >= _LEAST_PICTURED

    def _is_known(self, entity: Entity) -> bool:
        rows = (self.model.row(section, name) for section in ("noun", "subject") for name in entity.names[-1:])
        return sum(map(sum, rows)) >= _LEAST_PICTURED

    def _is_seen(self, event: Event) -> bool:
        uses = self.model.verb_uses(event.verb.base)
        if event.predicative and event.predicative.label != "VBN":
            return (
                event.predicative.word in self.model.term_ids
                and event.link == ("of",)
                and event.predicative.word not in closed.PREDICATIVES
            )
        is_seen = event.is_copula or uses.progressive + uses.participle >= _LEAST_PICTURED
        return (
            is_seen and event.role not in ("relation", "value") and (event.tense != "past" or event.voice == "passive")
        )

    @functools.cached_property
    def is_attested(self) -> bool:
        """Has the generator's corpus seen a plain triple's verb with its object?"""
        event = self.content.events[0]
        if event.object is None or event.agent is None or self.content.entities[event.agent].style != "common":
            return False
        return any(
            sum(self.model.verb_uses(event.verb.base, name)) for name in self.content.entities[event.object].names
        )

    def event_of(self, entity: int) -> Event:
        """Return the first event that says more of an entity than how it looks."""
        if entity not in self._events:
            events = (own for place, own in enumerate(self.content.events) if entity in self.content.entities_of(place))
            self._events[entity] = min(events, key=lambda own: (own.nested is not None, own.role in _LOOKS))
        return self._events[entity]

    def pronoun(self, entity: int, is_plural: bool) -> Pronoun:
        return pronoun_of(self.content.entities[entity]._replace(is_plural=is_plural))

    def shares(self, entity: int, subject_is_plural: bool) -> Determiners:
        """Return the weights of a noun's numbers and determiners."""
        if (entity, subject_is_plural) not in self._shares:
            self._shares[entity, subject_is_plural] = self._weigh(entity, subject_is_plural)
        return self._shares[entity, subject_is_plural]

    def _weigh(self, place: int, subject_is_plural: bool) -> Determiners:
        entity, event = self.content.entities[place], self.event_of(place)
        is_subject, uses = event.agent == place, noun_uses(entity, self.model, not self.is_pictured)
        section = "subject" if is_subject else f"object of {'many' if subject_is_plural else 'one'}"
        before = _word_before(event, place)
        with_verb = usage.determiner_counts(entity.names[-1], before) if entity.names and before else [0] * N_COLUMNS
        if before and entity.names and entity.tail:
            with_tail = usage.determiner_counts(entity.names[-1], f"{before} {words_of(entity.tail)[0]}")
            with_verb = with_tail if any(with_tail) else with_verb
        if self.is_pictured and (is_subject or (event.object == place and not is_fixed_phrase(with_verb))):
            with_verb = self.model.specific_row(section, entity.names, "" if is_subject else event.predicate)
        elif not self.is_pictured and event.object == place and not self._stands_alone(place):
            with_verb[BARE] *= countability(entity.noun, uses)[1]
        may_be_owned = event.object == place and not self.is_predicate(place) and self._can_own(event, entity)
        setting = Setting(
            is_subject, may_be_owned, subject_is_plural, bool(event.link) or event.object != place, self.is_pictured
        )
        shares = weigh(entity.noun, entity.is_plural, uses, with_verb, setting)
        if not self.is_pictured:
            is_doer = is_subject and "count" in entity.noun.traits  # "The charity hands out food."
            shares.singular[BARE] *= 1 if is_doer else _TYPED_BARE["count" in entity.noun.traits]
            shares.plural[BARE] *= _TYPED_BARE_PLURAL
            if event.object == place and not event.link:
                newness = usage.newness(event.verb.base)  # Bare stuff is as new as a thing with "a": "needs gas".
                shares.singular[COUNTED] *= _NEWS * newness
                shares.singular[BARE] *= max(newness, _GENERAL if self._is_about_a_kind(event) else 1)
        if self.is_pictured and not self.content.is_plain:  # A scene's things are new to the reader.
            is_had = event.object == place and (event.verb.base == "have" or event.link == ("with",))
            shares.singular[DEFINITE] *= _HAD if is_had else 1 if event.object == place and event.link else _NEW
            shares.plural[DEFINITE] *= _HAD
        if place not in (event.agent, event.object) and not self.is_pictured:
            _keep_bare(shares.plural if entity.is_plural else shares.singular)
        if self.is_predicate(place):
            shares.singular[DEFINITE] /= _NAMING if shares.singular[COUNTED] + shares.singular[BARE] else 1
            shares.singular[BARE] /= _NAMING if "count" in entity.noun.traits and shares.singular[COUNTED] else 1
            shares.plural[DEFINITE] /= _NAMING
            shares.plural[COUNTED] = 0
        elif event.is_copula and event.object is None and len(self.content.events) == 1:
            shares.singular[COUNTED] *= _DESCRIBED
        if not self.is_pictured and "mass" in entity.noun.traits and entity.noun.kind in _UNSEEN:
            least = _DOUBTFUL * max(shares.singular)
            shares.singular[:POSSESSED] = [weight * (weight >= least) for weight in shares.singular[:POSSESSED]]
        return shares

    def _is_about_a_kind(self, event: Event) -> bool:
        subject = self.content.entities[event.agent or 0]
        is_bare = event.agent is not None and subject.chooses_determiner
        return is_bare and "mass" in subject.noun.traits and "count" not in subject.noun.traits

    def _stands_alone(self, place: int) -> bool:
        """Is nothing said of a noun but its one fact? One takes part, but plays "a major part"."""
        n_facts = sum(place in self.content.entities_of(fact) for fact in self.content.facts)
        return n_facts == 1 and not self.content.entities[place].words[1:]

    def is_bound(self, place: int) -> bool:
        """Is this a count noun that goes bare only right after its verb, as in "take place"?"""
        entity, event = self.content.entities[place], self.event_of(place)
        if not entity.chooses_determiner or entity.is_plural or event.object != place:
            return False
        is_fixed = is_fixed_phrase(usage.determiner_counts(entity.names[-1], event.verb.base))
        if self.is_pictured:  # Captions know what goes bare, as "frisbee" does in "frisbee is played".
            return is_fixed and "mass" not in entity.noun.traits and entity.noun.kind in _ABSTRACT
        is_count, is_mass, _ = countability(entity.noun, noun_uses(entity, self.model, True))
        weights = self.shares(place, False).singular
        return weights[BARE] == max(weights) and (not is_mass or (is_count and is_fixed))

    def is_predicate(self, entity: int) -> bool:
        """Does it say what the subject is, as in "is a doctor" and "becomes a doctor"?"""
        event = self.event_of(entity)
        if event.object != entity or event.link or event.predicative or event.particle:
            return False
        return event.is_copula or frames.share(event.verb.base, "adjective") > _LINKING_SHARE

    def _can_own(self, event: Event, entity: Entity) -> bool:
        if event.agent is None or event.verb.base in ("have", "be", "own"):
            return False
        is_inalienable = entity.noun.kind == "body" or "relative" in entity.noun.traits
        is_alive = self.content.entities[event.agent].noun.kind in lexicon.ANIMATE
        return is_alive and (is_inalienable or (self.is_pictured and self.content.is_plain))

    def is_possessed(self, entity: int) -> bool:
        """Does this object belong to its subject, as a tail does?"""
        own = self.content.entities[entity]
        if not own.chooses_determiner:
            return any(each.label == "PRP$" and each.word in ("his", "her", "its", "their") for each in own.determiner)
        shares = self.shares(entity, False)
        return shares.singular[POSSESSED] + shares.plural[POSSESSED] > sum(shares.singular + shares.plural) / 2


def _keep_bare(weights: list[float]) -> None:
    """A phrase such as "with care" or "into account" is whole as it was typed."""
    if weights[BARE] > weights[COUNTED] and weights[BARE] >= _BARE_IN_PHRASE * weights[DEFINITE]:
        weights[COUNTED] = weights[DEFINITE] = 0


def _word_before(event: Event, entity: int) -> str:
    """Return the verb or the preposition that an entity follows; "" for a subject."""
    links = [phrase.link for phrase in event.phrases if phrase.entity == entity]
    if event.object != entity:
        return links[0][-1] if links else ""
    return event.link[-1] if event.link else "" if event.is_copula else event.verb.base

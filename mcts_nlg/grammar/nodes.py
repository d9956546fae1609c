"""The values that the grammar's variables hold: nominals, phrases and clauses, as a tree without words.

A fact that hangs on a nominal is a clause with a gap where that nominal would stand. The same gap serves relative
clauses, questions, clefts and topics.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from mcts_nlg.english.auxiliaries import Predication, VerbGroup, verb_group
from mcts_nlg.english.leaves import Nodes, leaf
from mcts_nlg.grammar.shapes import ONE, EntityShape, EventShape, PhraseShape

if TYPE_CHECKING:
    from mcts_nlg.grammar.outline import Outline


class Nominal(NamedTuple):
    """One place where an entity is named. Its `state` is first, again, reflexive, gap or expletive."""

    entity: EntityShape
    state: str = "first"
    number: str = ""  # "" until it is chosen
    subject_number: str = ONE  # that of the subject that may own it
    is_ownable: bool = False  # It follows its subject, so it may be "his".
    facts: tuple["Clause", ...] = ()  # those still to be said of it
    attributes: tuple[int, ...] = ()  # the events that are said before its noun
    owner: "Nominal | None" = None
    others: tuple["Nominal", ...] = ()  # joined to it by "and"
    is_partnered: bool = False  # An added noun is joined to it.
    is_aside: bool = False  # Its facts stand between commas, whatever it is.
    is_undetailed: bool = False  # A participle follows it, which must not seem to be about an added noun.

    @property
    def id(self) -> int:
        return self.entity.id

    @property
    def style(self) -> str:
        return self.entity.style if self.state == "first" else self.state

    @property
    def is_gap(self) -> bool:
        return self.state == "gap"

    @property
    def is_bare(self) -> bool:
        """Is nothing said of it but its own words?"""
        return not (self.facts or self.others or self.attributes or self.owner)

    @property
    def is_light(self) -> bool:
        return not (self.others or self.entity.is_long) and all(fact.is_prenominal for fact in self.facts)

    @property
    def ends_in_clause(self) -> bool:
        return any(fact.event.kind == "action" for fact in self.facts)

    @property
    def last(self) -> int:
        """The entity that a reader meets last in it."""
        following = [fact for fact in self.facts if not fact.is_prenominal]
        return self.others[-1].last if self.others else following[-1].last if following else self.id

    @property
    def agreement(self) -> str:
        return (
            "other"
            if self.others or self.is_partnered
            else self.entity.agreement or ("third" if self.number == ONE else "other")
        )

    @property
    def numbered(self) -> list["Nominal"]:
        if self.number:
            return [self]
        partnered = (
            [self._replace(number=ONE, is_partnered=True)] if self.entity.may_join and self.takes_details else []
        )
        return [*(self._replace(number=number) for number in self.entity.numbers), *partnered]

    @property
    def unpartnered(self) -> "Nominal":
        return self._replace(is_partnered=False)

    @property
    def gap(self) -> "Nominal":
        entity = self.entity._replace(agreement="other") if self.others or self.is_partnered else self.entity
        return Nominal(entity, "gap", self.number)

    @property
    def alone(self) -> "Nominal":
        return self._replace(others=())

    @property
    def described(self) -> "Nominal":
        """With its counts and attributes before its noun."""
        before = tuple(fact.id for fact in self.facts if fact.is_prenominal)
        return self._replace(
            attributes=self.attributes + before, facts=tuple(f for f in self.facts if f.id not in before)
        )

    @property
    def counted(self) -> "Nominal":
        """With only its count before its noun."""
        counts = tuple(fact for fact in self.facts if fact.event.kind == "count")
        return self._replace(facts=counts).described._replace(facts=tuple(f for f in self.facts if f not in counts))

    @property
    def possessed(self) -> list["Nominal"]:
        """Each way to put an owner before its noun."""
        owning = [fact for fact in self.facts if fact.is_having and fact.object and fact.object.is_gap]
        return [
            self._replace(owner=owner, facts=tuple(other for other in self.facts if other is not fact))
            for fact in owning[: self.entity.can_be_owned]
            for owner in (fact.agent.described.numbered if fact.agent and not fact.agent.others else ())
        ]

    def setting(self, place: str) -> str:
        """What limits its determiner: new, known ("the tail of a dog"), ownable (it may be "his") or any."""
        if place == "new":
            return place
        is_known = any(fact.is_having and fact.object and fact.object.is_gap for fact in self.facts)
        return "known" if is_known else "ownable" if self.is_ownable else "any"

    @property
    def is_set_off(self) -> bool:
        """Do its facts stand between commas? They do after a name, unless a text had none."""
        if self.is_aside or any("commas" in fact.event.had for fact in self.facts):
            return True
        return self.entity.style == "name" and not any(fact.event.is_read for fact in self.facts)

    @property
    def set_off(self) -> "Nominal":
        return self._replace(is_aside=True)

    @property
    def host(self) -> "Nominal":
        """As much of it as its modifiers need to know."""
        return Nominal(self.entity, number=self.number, is_aside=self.is_set_off and bool(self.facts))

    @property
    def last_fact(self) -> int | None:
        return next((fact.id for fact in reversed(self.facts) if not fact.is_prenominal), None)

    @property
    def takes_details(self) -> bool:
        return self.style == "common" and not (
            self.facts or self.others or self.owner or self.entity.has_tail or self.is_partnered
        )

    @property
    def undetailed(self) -> "Nominal":
        return self._replace(is_undetailed=True)

    def leads(self, facts: tuple["Clause", ...]) -> bool:
        """Can it be the subject of each of these?"""
        return all(fact.has_subject_gap and fact.event.kind not in ("relation", "count") for fact in facts)

    def saying(self, fact: "Clause") -> "Nominal":
        return self._replace(facts=(*self.facts, fact))


class Adjunct(NamedTuple):
    phrase: PhraseShape
    event: int
    place: str
    nominal: Nominal | None

    @property
    def is_recipient(self) -> bool:
        return self.phrase.kind == "recipient"


class Extraction(NamedTuple):
    """A nominal or a whole phrase, taken out of a clause."""

    nominal: Nominal | None
    adjunct: Adjunct | None
    rest: "Clause"
    is_nested: bool = False

    @property
    def agreement(self) -> str:
        """That of "the one" or "the ones" in a pseudo-cleft."""
        return "other" if self.nominal and (self.nominal.others or self.nominal.number != ONE) else "third"

    @property
    def in_third_person(self) -> "Extraction":
        """As a cleft has it: "the one who is tired is me", not "the one who am"."""
        if not self.nominal or self.nominal.style != "pronoun" or self.nominal.number != ONE:
            return self
        return self.as_one

    @property
    def as_one(self) -> "Extraction":
        """With a gap in the third person singular, as "what" leaves."""

        def third(own: Nominal | None) -> Nominal | None:
            return own._replace(entity=own.entity._replace(agreement="third")) if own and own.is_gap else own

        return self._replace(rest=self.rest._replace(agent=third(self.rest.agent), object=third(self.rest.object)))

    @property
    def one(self) -> Nodes:
        return (leaf("NNS", "ones") if self.agreement == "other" else leaf("NN", "one"),)


class Clause(NamedTuple):
    """An event with its nominals. Once it is framed in a voice, its `subject` has left the other fields."""

    event: EventShape
    agent: Nominal | None
    object: Nominal | None
    adjuncts: tuple[Adjunct, ...] = ()
    nested: "Clause | None" = None
    partners: tuple["Clause", ...] = ()  # further verbs of one subject, each with a gap for it
    conjoined: tuple["Clause", ...] = ()  # further clauses of the sentence
    is_main: bool = False
    violates: bool = False
    voice: str = ""
    subject: Nominal | None = None

    @property
    def id(self) -> int:
        return self.event.id

    @property
    def is_prenominal(self) -> bool:
        is_own = self.agent is not None and self.agent.is_gap and not self.partners
        return self.event.kind in ("count", "attribute") and is_own and not self.event.negation

    @property
    def is_timeless(self) -> bool:
        """Can it be said with no tense, and lose nothing that its verb marks?"""
        event = self.event
        is_stated = event.is_copula or event.kind in ("possession", "relation")
        keeps = (
            not event.is_marked
            or event.voice == "passive"
            or event.agent is None
            or (event.tense == "present" and (is_stated or event.aspect == "progressive"))
        )
        return keeps and not event.modal and "perfect" not in event.aspect

    @property
    def is_having(self) -> bool:
        is_plain = self.is_timeless and not self.event.negation and not self.voice
        return self.event.kind in ("possession", "relation") and is_plain

    @property
    def is_light(self) -> bool:
        """Can it be said by a mere phrase after its noun?"""
        return self.event.kind in ("place", "possession", "relation") and self.is_timeless

    @property
    def has_subject_gap(self) -> bool:
        return any(frame.subject and frame.subject.is_gap for frame in self.frames)

    @property
    def last(self) -> int:
        nominals = [self.agent, self.object, *(adjunct.nominal for adjunct in self.adjuncts)]
        said = [nominal for nominal in nominals if nominal and not nominal.is_gap]
        return self.nested.last if self.nested else said[-1].last if said else -1

    @property
    def alone(self) -> "Clause":
        return self._replace(partners=(), conjoined=())

    @property
    def first(self) -> "Clause":
        return self._replace(conjoined=())

    @property
    def apart(self) -> tuple["Clause", ...]:
        """Its partners as clauses of their own, each naming the subject again."""

        def named(nominal: Nominal | None) -> Nominal | None:
            is_gap = nominal is not None and nominal.is_gap
            return (
                nominal._replace(state="first" if nominal.entity.style == "pronoun" else "again")
                if nominal and is_gap
                else nominal
            )

        return tuple(own._replace(agent=named(own.agent), object=named(own.object)) for own in self.partners)

    @property
    def affirmed(self) -> "Clause":
        """Without the negation and the modal, which "there is" has taken over."""
        return self._replace(event=self.event._replace(negation="", modal=""))

    @property
    def ends_in_clause(self) -> bool:
        last = self.agent or self.object
        return last is not None and last.ends_in_clause

    @property
    def ends_in_links(self) -> bool:
        ending = self.at("end")
        return bool(ending) and all(adjunct.nominal and not adjunct.nominal.is_gap for adjunct in ending)

    @property
    def takes_details(self) -> bool:
        return not (self.nested or self.ends_in_clause or any(a.phrase.kind == "complement" for a in self.adjuncts))

    def takes_verb(self, form: str, outline: "Outline") -> bool:
        """May a second verb be added? After "not", it would leave the fact itself in doubt."""
        is_open = outline.extras and self.voice == "active" and not self.event.negation and not self.gaps[1:]
        return is_open and self.takes_details and (form == "ing" or (outline.steered and form != "participle"))

    @property
    def about_agent(self) -> "Clause":
        """As a fact that hangs on its agent."""
        return self._replace(agent=self.agent and self.agent.gap, is_main=False)

    @property
    def about_object(self) -> "Clause":
        return self._replace(object=self.object and self.object.gap, is_main=False)

    def leaving(self, fact: "Clause") -> "Clause":
        """In the active, without one of its agent's facts, which has been said before it."""
        assert self.agent is not None
        agent = self.agent._replace(facts=tuple(other for other in self.agent.facts if other != fact))
        return self._replace(agent=agent, event=self.event._replace(voice="active"))

    def joined(self, partners: tuple["Clause", ...]) -> "Clause":
        return self._replace(partners=self.partners + partners)

    # Phrases

    def at(self, *places: str) -> tuple[Adjunct, ...]:
        return tuple(adjunct for adjunct in self.adjuncts if self._place(adjunct) in places)

    def _place(self, adjunct: Adjunct) -> str:
        is_early = adjunct.phrase.precedes_not and adjunct.place == "middle" and self.event.negation
        return "before" if is_early and "middle" not in self.event.had else adjunct.place

    @property
    def recipient(self) -> Adjunct | None:
        return next((adjunct for adjunct in self.at("end") if adjunct.is_recipient), None)

    def without(self, *adjuncts: Adjunct | None) -> "Clause":
        return self._replace(adjuncts=tuple(adjunct for adjunct in self.adjuncts if adjunct not in adjuncts))

    @property
    def unfronted(self) -> "Clause":
        return self.without(*self.at("front"))

    @property
    def moves(self) -> Iterator["Clause"]:
        """Each way to move one phrase; and all the opening ones to the end."""
        for moved in self.adjuncts:
            for place in moved.phrase.other_places if not moved.nominal or not moved.nominal.entity.asks else ():
                rest = self.without(moved).adjuncts
                yield self._replace(adjuncts=(*rest, moved._replace(place=place)))
        opening = [adjunct for adjunct in self.at("front") if "end" in adjunct.phrase.other_places]
        if opening[1:]:
            yield self._replace(
                adjuncts=(*self.without(*opening).adjuncts, *(a._replace(place="end") for a in opening))
            )

    @property
    def around_agent(self) -> list[tuple[tuple[Adjunct, ...], tuple[Adjunct, ...]]]:
        """The phrases before and after a passive's agent: as the event has them, then with the agent first or last."""
        ending = self.at("end")
        if self.agent and self.agent.is_gap and not self.event.is_read:  # not "that it was cast by behind her"
            return [(ending, ())]
        size = sum(
            adjunct.phrase.id < self.event.n_before_agent and adjunct.place == adjunct.phrase.place
            for adjunct in ending
        )
        is_short = all(
            adjunct.nominal and not adjunct.nominal.facts or adjunct.phrase.kind == "manner"
            for adjunct in ending[size:]
        )
        is_first = size and all(adjunct.phrase.kind != "complement" for adjunct in ending[:size])
        others = [*([((), ending)] if is_first else []), *([(ending, ())] if ending[size:] and is_short else [])]
        return [(ending[:size], ending[size:]), *others]

    # Voice

    @property
    def frames(self) -> list["Clause"]:
        """Each choice of a voice, a subject and the subject's number."""
        if self.voice:
            return [self]
        found, event = [], self.event
        if event.kind == "count":
            return []
        if self.agent and (event.voice != "passive" or event.is_participial):
            found += [self._active(subject) for subject in self.agent.numbered]
        if event.voice != "active" and not event.is_copula and event.link != "other" and event.kind != "relation":
            found += [
                rest._replace(voice="passive", subject=subject)
                for nominal, rest in self._passive_subjects()
                for subject in nominal.numbered
            ]
        if not self.partners:
            return found
        shared = {gap.id for gap in self.partners[0].gaps}
        return [frame for frame in found if frame.subject and frame.subject.id in shared]

    def _active(self, subject: Nominal) -> "Clause":
        def following(nominal: Nominal | None) -> Nominal | None:
            return nominal and nominal._replace(subject_number=subject.number)

        adjuncts = tuple(adjunct._replace(nominal=following(adjunct.nominal)) for adjunct in self.adjuncts)
        target = self.object and self.object._replace(
            subject_number=subject.number, is_ownable=not subject.is_partnered
        )
        return self._replace(voice="active", subject=subject, agent=None, object=target, adjuncts=adjuncts)

    def _passive_subjects(self) -> Iterator[tuple[Nominal, "Clause"]]:
        nominals = [self.object, *(adjunct.nominal for adjunct in self.adjuncts)]
        if self.agent and any(nominal and nominal.style == "reflexive" for nominal in nominals):
            return
        if self.object:
            yield self.object, self._replace(object=None)
            if (recipient := self.recipient) and recipient.nominal and not self.event.has_particle:
                yield recipient.nominal, self.without(recipient)
        elif self.nested and not self.agent:
            yield Nominal(EntityShape(-1, "pronoun", (ONE,), "third"), "expletive"), self

    @property
    def gaps(self) -> list[Nominal]:
        nominals = [self.subject, self.agent, self.object, *(adjunct.nominal for adjunct in self.adjuncts)]
        return [nominal for nominal in nominals if nominal and nominal.is_gap] + (
            self.nested.gaps if self.nested else []
        )

    @property
    def with_subject_gap(self) -> "Clause":
        """A framed clause as a fact about its own subject."""
        return self._replace(subject=self.subject and self.subject.gap)

    @property
    def voice_marks(self) -> tuple[str, ...]:
        is_passive = self.voice == "passive" or self.event.voice == "passive"
        return (f"in-{'passive' if is_passive else 'active'}",) if self.is_main else ()

    # Verb groups

    def _is_offered(self, aspect: str) -> bool:
        """Nobody wants "is being tall", "has been being eaten" or "will be being eaten" unasked."""
        event = self.event
        follows_be = aspect == "perfect-progressive" or event.tense == "future" or bool(event.modal)
        return "progressive" not in aspect or not (event.is_copula or (self.voice == "passive" and follows_be))

    def groups(self, mood: str = "") -> Iterator[tuple[str, VerbGroup]]:
        """Yield each aspect with its auxiliaries. `mood` is "" for a statement, "question", or an untensed form."""
        event, is_passive = self.event, self.voice == "passive"
        tense = event.tense if mood in ("", "question") else mood
        agreement = self.subject.agreement if self.subject else "third"
        is_finite, needs_operator = tense == event.tense, mood == "question" or "emphatic" in event.had
        is_fixed = event.voice == "passive" or event.agent is None or not is_passive or event.aspect == "progressive"
        offered = filter(self._is_offered, [event.aspect] if event.aspect else event.aspects)
        for aspect in [event.aspect] if event.aspect and is_fixed else offered:
            parts = tense, aspect, is_passive, event.is_copula, event.modal, event.negation
            wanted = Predication(*parts, agreement, needs_operator and is_finite, self._contraction())
            group = verb_group(wanted)
            if self.violates:
                right, group = (
                    group,
                    verb_group(wanted._replace(agreement="other" if agreement != "other" else "third")),
                )
                if group == right:
                    continue
            if is_finite or not event.modal:
                yield aspect, group

    def reduced(self, form: str) -> list[VerbGroup]:
        """Its verb group as a participle, "ing" or "participle", or as a bare phrase if its verb is "be"."""
        is_passive = self.voice == "passive"
        return [verb_group(Predication(form, "simple", is_passive, False, "", self.event.negation, "", False, ""))]

    def tag(self, aspect: str) -> Predication:
        """The auxiliary of its tag question, but for the agreement."""
        event, negation = self.event, "" if self.event.negation else "not"
        parts = event.tense, aspect, self.voice == "passive", event.is_copula, event.modal, negation
        return Predication(*parts, "", True, "negative")

    def _contraction(self) -> str:
        """An auxiliary leans on a pronoun, or on the subject that it had in a text, and only if something follows."""
        wanted, subject = self.event.contraction, self.subject
        has_host = subject is not None and (
            subject.style in ("pronoun", "expletive")
            or (wanted == "subject" and self.voice in self.event.had and not subject.is_gap)
        )
        if has_host and not (self.event.is_copula and self.gaps) and not self.at("before"):
            return wanted
        return "negative" if wanted in ("any", "negative") else ""

    def copula(self, agreement: str, mood: str, is_negated: bool) -> VerbGroup:
        """The "be" of "it was" or "there are". Only "there" has a future, or carries the clause's own "not"."""
        event = self.event
        tense = "present" if event.tense == "future" and not is_negated else event.tense
        parts = tense, "simple", False, True, event.modal if is_negated else "", event.negation if is_negated else ""
        return verb_group(Predication(*parts, agreement, mood == "question", event.contraction))

    def shares(self, aspect: str) -> bool:
        """Can its partners stand under its auxiliaries, as in "is riding a horse and wearing a hat"?"""
        own = self.event
        return all(
            (other.event.tense, other.event.modal) == (own.tense, own.modal)
            and other.event.aspect in ("", aspect)
            and not (other.event.is_copula or own.is_copula)
            and (
                other.event.join == "shared"
                and other.event.negation == own.negation
                or not (own.negation or other.event.negation)
            )
            for other in self.partners
        )

    @property
    def untensed(self) -> "Clause":
        """Without what only its auxiliaries need, so that clauses which differ in that share their rules."""
        event = self.event._replace(tense="", aspect="", aspects=(), modal="", contraction="")
        subject = self.subject and Nominal(self.subject.entity, "gap", self.subject.number)
        if self.voice == "passive":
            subject = None
        return self._replace(event=event, subject=subject, violates=False, partners=(), adjuncts=self.at("end"))

    # Gaps

    @property
    def extractions(self) -> Iterator[Extraction]:
        """Each nominal and each phrase that can be taken out, leaving a gap."""
        for role in ("agent", "object"):
            for nominal in own.numbered if (own := getattr(self, role)) else ():
                yield Extraction(nominal, None, self._replace(**{role: nominal.gap}))
        for place, adjunct in enumerate(self.adjuncts):
            if adjunct.place == "end" and adjunct.phrase.kind != "complement":
                yield Extraction(None, adjunct, self.without(adjunct))
            for nominal in adjunct.nominal.numbered if adjunct.nominal and adjunct.place == "end" else ():
                adjuncts = (*self.adjuncts[:place], adjunct._replace(nominal=nominal.gap), *self.adjuncts[place + 1 :])
                yield Extraction(nominal, None, self._replace(adjuncts=adjuncts))
        if self.nested and self.event.nesting not in ("question", "whether"):
            for found in self.nested.extractions:
                yield found._replace(rest=self._replace(nested=found.rest), is_nested=True)

    @property
    def questions(self) -> list[Extraction]:
        """The first part that asks; none if it has no such part."""
        asking = (
            found
            for found in self.extractions
            if (
                found.nominal.entity.asks and found.nominal.state == "first"
                if found.nominal
                else found.adjunct and found.adjunct.phrase.is_question
            )
        )
        return [found for found in [next(asking, None)] if found]

    @property
    def locations(self) -> list[Extraction]:
        """The place that can change places with the subject, if the clause holds nothing else."""
        is_simple = not (self.nested or self.partners or self.conjoined or self.agent or self.event.has_particle)
        if not is_simple or not self.subject or self.subject.style == "pronoun":
            return []
        if self.object:
            return [Extraction(None, None, self.untensed)] if self.event.link and not self.adjuncts else []
        is_placed = len(self.adjuncts) == 1 and self.adjuncts[0].phrase.kind == "place"
        return [Extraction(None, self.adjuncts[0], self)] if is_placed else []

    @property
    def linked_gaps(self) -> tuple[Adjunct, ...]:
        """The phrase whose noun is the gap, which may lead a relative clause, as "in which" does."""
        return tuple(adjunct for adjunct in self.adjuncts if adjunct.nominal and adjunct.nominal.is_gap)

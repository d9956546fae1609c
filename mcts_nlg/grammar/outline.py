"""Turn the graph of facts into a tree, once for each main clause. Every fact hangs in one place, so it is said once."""

import functools
from collections.abc import Iterator

from mcts_nlg.english import closed
from mcts_nlg.english.constructions import CONSTRUCTIONS
from mcts_nlg.grammar.nodes import Adjunct, Clause, Extraction, Nominal
from mcts_nlg.grammar.shapes import KINDS, EventShape, Shape

_INNER_ASPECTS = 2  # A bare verb outside the main clause is simple or progressive.
_HOSTS = ("common", "name", "fixed")  # the styles of entity that can have a relative clause


class Outline:
    """The variable O of the grammar."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self.wishes = shape, shape.wishes
        self.forms, self.extras = self.wishes.forms, self.wishes.extras
        self.steered = self.wishes.steered
        self.adds_any = self.extras and self.steered  # Every kind of detail is on offer.
        self.is_varied = self.steered or bool(self.wishes.asked)  # Roundabout wordings are on offer.

    def allows(self, construction: str) -> bool:
        return not CONSTRUCTIONS[construction] or construction in self.wishes.asked

    def doings(self, nominal: Nominal) -> list[int]:
        """The first event whose agent this is. What is added to that event may also stand beside the noun."""
        return [event.id for event in self._shape.events if event.agent == nominal.id and not event.negation][:1]

    @functools.cached_property
    def mains(self) -> list[Clause]:
        """The whole content as a main clause, for each choice of that clause and of its tense."""
        found: dict[Clause, None] = {}
        for main in self.wishes.mains:
            event = self._as_main(self._shape.events[main])
            is_untensed = event.modal or self.forms == ("imperative",)
            for tense in [event.tense] if event.tense else self.wishes.tenses[: 1 if is_untensed else None]:
                clause = _Tree(self._shape, tense, hosts_agent=True).whole(event)
                found |= dict.fromkeys(self._coordinated(clause))
                host = getattr(clause, _role_of_subject(clause.event))
                if host and host.facts and (host.style not in _HOSTS or _repeats(host)):
                    found[_Tree(self._shape, tense, hosts_agent=False).whole(event)] = None
        return list(found)

    def _as_main(self, event: EventShape) -> EventShape:
        wishes = self.wishes
        modal = wishes.modal or event.modal
        modal = closed.PAST_MODALS.get(modal, modal) if wishes.tense == "past" else modal
        return event._replace(
            tense=wishes.tense or ("present" if modal else event.tense),
            is_marked=event.is_marked or bool(wishes.tense),
            aspect=wishes.aspect or event.aspect,
            voice=wishes.voice or event.voice,
            modal=modal,
            negation=event.negation
            if wishes.negation is None or (wishes.negation == "not" and event.negation)
            else wishes.negation,
        )

    def _coordinated(self, clause: Clause) -> Iterator[Clause]:
        """Yield the clause; and with facts about its subject, or of its own verb, joined to it by "and"."""
        yield clause
        event, role = clause.event, _role_of_subject(clause.event)
        if clause.partners or not getattr(clause, role):
            return
        if not (event.negation or event.modal or clause.questions) and (merged := _with_twins(clause)):
            yield merged
            clause = merged
        host: Nominal = getattr(clause, role)
        own = [fact for fact in host.facts if not fact.is_prenominal and fact.has_subject_gap and not host.others]
        own = [fact for fact in own if fact.event.kind != "relation" and (not fact.event.is_read or self.is_varied)]
        for partners in dict.fromkeys([tuple(own), tuple(fact for fact in own if not fact.is_light)]):
            if partners:
                rest = host._replace(facts=tuple(fact for fact in host.facts if fact not in partners))
                in_order = sorted(map(self._in_tense, partners), key=lambda partner: partner.id)
                yield _with_role(clause, role, rest)._replace(partners=tuple(in_order))

    def _in_tense(self, partner: Clause) -> Clause:
        return partner._replace(event=partner.event._replace(tense=self.wishes.tense or partner.event.tense))

    def focused(self, clause: Clause) -> Iterator[Extraction]:
        """The parts that a cleft or a topic may pick out."""
        for found in clause.extractions if not clause.partners else ():
            if found.nominal:
                is_named = self.wishes.focus == ("entity", found.nominal.id)
                timed = [own.phrase.entity for own in clause.adjuncts if own.phrase.kind in ("time", "reason")]
                is_apt = found.nominal.style not in ("reflexive", "again") and found.nominal.id not in timed
            else:
                assert found.adjunct is not None
                is_named = self.wishes.focus == ("phrase", found.adjunct.phrase.id) and not found.is_nested
                is_apt = is_named or found.adjunct.phrase.kind in ("place", "time", "recipient", "reason")
            if is_apt and (is_named or (self.wishes.focus is None and not found.is_nested)):
                yield found


class _Tree:
    """One walk through the graph. An entity's facts hang where it is first met."""

    def __init__(self, shape: Shape, tense: str, hosts_agent: bool) -> None:
        self._shape, self._tense, self._hosts_agent = shape, tense, hosts_agent
        nested = {event.nested for event in shape.events}
        self._unsaid = {event.id: event for event in shape.events if event.id not in nested}
        self._met: set[int] = set()
        self._main = -1

    def whole(self, main: EventShape) -> Clause:
        self._main = self._unsaid.pop(main.id).id
        joined = [self._unsaid.pop(event.id) for event in list(self._unsaid.values()) if event.join]
        clause = self._clause(main, None, is_main=True)._replace(is_main=True, violates=self._shape.wishes.violates)
        subject = self._shape.events[main.id].subject
        partners = [self._clause(self._following(event, main), subject) for event in joined if event.join != "clause"]
        conjoined = [self._clause(self._following(event, main), None) for event in joined if event.join == "clause"]
        while self._unsaid:
            first = min(self._unsaid.values(), key=lambda event: (event.kind in KINDS[:3], event.id))
            conjoined.append(self._clause(self._unsaid.pop(first.id), None))
        clause, *partners = _merging([clause, *partners])
        clause, *conjoined = _merging([clause, *conjoined]) if not partners else [clause, *_merging(conjoined)]
        return clause._replace(partners=tuple(partners), conjoined=tuple(conjoined))

    def _following(self, event: EventShape, main: EventShape) -> EventShape:
        """A verb that a text joins to the main one takes its tense, and all its auxiliaries if it shared them."""
        if event.join == "shared":
            return event._replace(tense=main.tense, aspect=main.aspect, modal=main.modal, negation=main.negation)
        return event._replace(tense=event.tense if event.modal else self._shape.wishes.tense or event.tense)

    def _entities(self, event: EventShape) -> list[int]:
        own = [
            event.agent,
            None if event.kind in ("attribute", "count") else event.object,
            *(phrase.entity for phrase in event.phrases),
        ]
        inner = [] if event.nested is None else self._entities(self._shape.events[event.nested])
        return [entity for entity in own if entity is not None] + inner

    def _clause(self, event: EventShape, gap: int | None, is_main: bool = False) -> Clause:
        """Name the event's entities first, and only then follow their other facts."""
        fresh = [entity for entity in dict.fromkeys(self._entities(event)) if entity not in self._met and entity != gap]
        self._met.update(fresh)
        # A fact about two of them hangs on the later one, unless the subject can simply go on to do it.
        agent = event.subject if is_main and event.subject in fresh and self._hosts_agent else None
        claimed = {entity: self._claim(entity, only_its_own=True) for entity in [agent] if entity is not None}
        for entity in reversed(fresh):
            if self._shape.entities[entity].style in _HOSTS and (
                self._hosts_agent or not is_main or entity != event.subject
            ):
                claimed[entity] = claimed.get(entity, []) + self._claim(entity, only_its_own=False)
        facts = {entity: self._facts(entity, claimed.get(entity, [])) for entity in fresh}
        return self._filled(event, facts, [] if gap is None else [gap])

    def _claim(self, entity: int, only_its_own: bool) -> list[EventShape]:
        found = [
            event
            for event in self._unsaid.values()
            if (
                event.subject == entity and event.kind != "relation"
                if only_its_own
                else entity in self._entities(event)
            )
            and (event.kind != "relation" or entity == event.object or self._has_unsaid_value(event))
        ]
        return [self._unsaid.pop(event.id) for event in found]

    def _has_unsaid_value(self, relation: EventShape) -> bool:
        return any(event.agent == relation.object for event in self._unsaid.values())

    def _facts(self, entity: int, events: list[EventShape]) -> tuple[Clause, ...]:
        in_order = sorted(events, key=lambda event: (KINDS.index(event.kind), event.id))
        return tuple(_merging([self._clause(event, entity) for event in in_order]))

    def _filled(self, event: EventShape, facts: dict[int, tuple[Clause, ...]], gaps: list[int]) -> Clause:
        """Use up `facts` and `gaps`, each at the first place that its entity has."""

        def nominal(entity: int | None, agent: int | None = None) -> Nominal | None:
            if entity is None:
                return None
            shape = self._shape.entities[entity]
            if entity in gaps:
                gaps.clear()
                return Nominal(shape, "gap")
            if entity in facts:
                return Nominal(shape, facts=facts.pop(entity))
            if event.kind in ("attribute", "count") and entity == event.object:
                return Nominal(shape)
            return Nominal(shape, "reflexive" if entity == agent else "first" if shape.style == "pronoun" else "again")

        contraction = {None: event.contraction, True: "any", False: ""}[self._shape.wishes.contractions]
        wishes = self._shape.wishes
        aspects = wishes.aspects if event.id == self._main or wishes.steered else wishes.aspects[:_INNER_ASPECTS]
        event = event._replace(tense=event.tense or self._tense, contraction=contraction, aspects=aspects)
        agent, target = nominal(event.agent), nominal(event.object, event.agent)
        adjuncts = tuple(Adjunct(own, event.id, own.place, nominal(own.entity, event.agent)) for own in event.phrases)
        nested = None if event.nested is None else self._filled(self._shape.events[event.nested], facts, gaps)
        return Clause(event, agent, target, adjuncts, nested)


def _role_of_subject(event: EventShape) -> str:
    return "agent" if event.subject == event.agent else "object"


def _merging(clauses: list[Clause]) -> list[Clause]:
    """Merge each clause into the first one before it that it can be merged with."""
    kept: list[Clause] = []
    for clause in clauses:
        merged = ((place, _merged(other, clause)) for place, other in enumerate(kept))
        place, both = next(((place, both) for place, both in merged if both), (len(kept), clause))
        kept[place : place + 1] = [both]
    return kept


def _merged(first: Clause, second: Clause) -> Clause | None:
    """Join two facts with one verb that differ in one part: "wearing shorts and a shirt"."""
    event = first.event
    if event.twin != second.event.twin or first.nested or event.negation or event.modal or event.is_read:
        return None
    if (
        not event.is_copula
        and (event.agent is None and event.object == second.event.object)
        and len(first.adjuncts) == 1
    ):
        own, other = first.adjuncts[0].nominal, second.adjuncts[0].nominal  # "was born in Leeds and York"
        can_join = own and other and not (own.is_gap or other.is_gap)
        return (
            first._replace(adjuncts=(first.adjuncts[0]._replace(nominal=_beside(own, other)),))
            if own and other and can_join
            else None
        )
    if first.adjuncts:
        return None
    if event.kind in ("count", "attribute", "relation") or not (
        first.agent and first.object and second.agent and second.object
    ):
        return None
    if (
        first.agent.id == second.agent.id
        and not second.object.is_gap
        and not (second.agent.facts or second.agent.others)
    ):
        return first._replace(object=_beside(first.object, second.object)) if not first.object.is_gap else None
    if first.object.id == second.object.id and not (
        first.agent.is_gap or second.agent.is_gap or second.object.facts or second.object.others
    ):
        return first._replace(agent=_beside(first.agent, second.agent))
    return None


def _beside(first: Nominal, second: Nominal) -> Nominal:
    return first._replace(others=(*first.others, second.alone, *second.others))


def _with_role(clause: Clause, role: str, nominal: Nominal) -> Clause:
    return clause._replace(agent=nominal) if role == "agent" else clause._replace(object=nominal)


def _with_twins(clause: Clause) -> Clause | None:
    """Merge into a main clause the facts with its verb that hang on its subject or its object."""
    for role in ("agent", "object"):
        host: Nominal | None = getattr(clause, role)
        for fact in host.facts if host else ():
            assert host is not None
            rest = host._replace(facts=tuple(other for other in host.facts if other is not fact))
            if (
                getattr(fact, role)
                and getattr(fact, role).is_gap
                and (merged := _merged(_with_role(clause, role, rest), fact))
            ):
                return merged
    return None


def _repeats(nominal: Nominal) -> bool:
    """Does one of its facts name something again?"""
    inner = (each for fact in nominal.facts for each in (fact.object, *(adjunct.nominal for adjunct in fact.adjuncts)))
    return any(each and each.state == "again" for each in inner)

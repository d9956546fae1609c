"""Typed facts, read into `Content`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from gvae.errors import InputError, quote
from mcts_nlg.content import names, relations
from mcts_nlg.content.graph import Content, Entity, Event, Phrase, agreement_of
from mcts_nlg.content.nouns import NounReader
from mcts_nlg.content.objects import ObjectReader, is_recipient, names_a_role, nesting_of, recipient_link
from mcts_nlg.content.parsed import Parse
from mcts_nlg.content.phrases import PhraseReader, Read, implied_tense, link_kind
from mcts_nlg.content.predicates import Around, PredicateReader, count_auxiliaries, split_verb
from mcts_nlg.content.roles import with_roles
from mcts_nlg.content.runs import is_ongoing, opens_infinitive
from mcts_nlg.content.words import can_be, is_adjective, is_link_start
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.leaves import leaf
from mcts_nlg.request.facts import Fact
from mcts_nlg.stored.model import Model

_ARTICLE = re.compile(r"^(an?|the) (?=\S)")


class FactReader:
    def __init__(self, model: Model, parse: Parse) -> None:
        self.model, self.nouns, self.predicates = model, NounReader(model, parse), PredicateReader(model)
        self.phrases = PhraseReader(self.nouns, parse)
        self.objects = ObjectReader(model, self.nouns, self.phrases)

    def read(
        self, facts: Sequence[Fact], are_relations: bool = False, wordings: Mapping[str, str] | None = None
    ) -> Content:
        builder = _Builder(self, are_relations or relations.implies_relations(facts), wordings or {}, facts)
        places = tuple(builder.add(fact) for fact in facts)
        return with_roles(Content(tuple(builder.entities), tuple(builder.events), places), self.model)

    def with_phrase(self, content: Content, event: int, text: str) -> Content | None:
        """Return the content with one more phrase of an event; None if `text` is no such phrase."""
        if not (found := self.phrases.adjunct(text)):
            return None
        builder = _Builder(self, False, {}, ())
        builder.entities += content.entities
        own = content.events[event]
        own = builder.with_phrases(own, [found])
        return content._replace(entities=tuple(builder.entities)).with_event(event, own)


class _Builder:
    """Gathers the entities and events of one request."""

    def __init__(
        self, reader: FactReader, are_relations: bool, wordings: Mapping[str, str], facts: Sequence[Fact]
    ) -> None:
        self._reader, self._are_relations, self._wordings = reader, are_relations, wordings
        self.entities: list[Entity] = []
        self.events: list[Event] = []
        self._places: dict[str, int] = {}
        self._in_fact: set[int] = set()
        self._n_values = Counter(fact[:2] for fact in set(facts))

    def add(self, fact: Fact) -> int:
        """Add a fact, and return the place of its event."""
        subject, verb, target, *further = _without_capitals(fact)
        assert isinstance(subject, str) and isinstance(verb, str)
        wording = self._wordings.get(verb.lower(), "")
        words = split_verb(wording or relations.spelt_out(verb))
        if wording and words[0] in ("a", "an", "the") and words[1:] and words[-1] not in closed.PREPOSITIONS:
            words = ["has", *words[1:]]  # "the old school" names the relation.
        self._in_fact = set()
        is_known = bool(self._reader.model.verb_uses(lexicon.read_verb(words[0])[0].base).total)
        noun = (
            relations.relation_noun(words, self._are_relations, is_known)
            if subject and target and isinstance(target, str)
            else []
        )
        if subject.lower() == "there" and isinstance(target, str) and target:
            return self._existing(words, target, further)
        agent, has_one_name = self._entity(subject) if subject else None, False
        if self._are_relations and isinstance(target, str) and (cut := relations.as_clause(words, target)):
            noun, words, target, further = [], ["was"], " ".join(cut[0]), [cut[1], *further]
        if isinstance(target, str) and target and (noun or self._are_relations):
            value = self._reader.objects.entity(target, True)
            has_one_name = value.style == "name" and not value.is_many
            is_whole = value.text.strip('"').replace(",", "").isdecimal()
            if worded := relations.as_verb(noun, value) if noun else []:
                noun, words = [], worded
            elif (counted := relations.counted_noun(noun)) and is_whole:
                noun, words, target = [], ["has"], " ".join([target.strip('"'), *counted])
            elif not noun and value.noun.kind == "time" and len(words) == 1 and words[0].endswith("ed"):
                words = ["was", *words, relations.date_link(value)]  # `established,1928`
        if noun and agent is not None:
            agent, words = self._relation(agent, noun, self._n_values[fact[:2]] > 1, has_one_name), ["is"]
        event = self._event(agent, words, *self._with_second_object(words[-1], target, further))
        self.events.append(event._replace(role="value") if noun else event)
        if self._are_relations and event.verb.base in closed.DEEDS.values():
            self._note_life(event)
        return len(self.events) - 1

    def _with_second_object(
        self, verb: str, target: "str | Fact", further: list["str | Fact"]
    ) -> tuple["str | Fact", list[Read]]:
        """Read the further parts. `Mary,give,John,a book` has two objects."""
        read = self._reader.phrases.further
        try:
            return target, [read(str(text)) for text in further]
        except InputError:
            if not isinstance(target, str) or not target or self._reader.phrases.adjunct(str(further[0])):
                raise
            base, second = lexicon.read_verb(verb)[-1].base, str(further[0])
            (readiness, link), rest = frames.double_object(base), [read(str(text)) for text in further[1:]]
            if second.split()[0] in closed.DETERMINERS and self._has_two_objects(base, f"{target} {second}"):
                return f"{target} {second}", rest
            if readiness != "usual" or self._reader.objects.entity(target, False).noun.kind not in lexicon.ANIMATE:
                raise
            return second, [Read(Phrase(target, "recipient", link=(link,)), target), *rest]

    def _has_two_objects(self, verb: str, text: str) -> bool:
        is_taken = frames.takes_second_noun(verb)
        return bool(is_taken and self._reader.objects.read(text, Event((lexicon.verb(verb),)), False)[1])

    def _note_life(self, event: Event) -> None:
        """Whoever is born or dies is a person, and does so in a place, whatever their names suggest."""
        subject = event.object if event.agent is None else event.agent
        links = [(event.link, event.object), *((phrase.link, phrase.entity) for phrase in event.phrases)]
        kinds = {subject: "person"} | {place: "place" for link, place in links if link == ("in",)}
        for place, kind in kinds.items():
            if place is not None and (entity := self.entities[place]).style == "name":
                determiner = () if kind == "person" and not entity.text.lower().startswith("the") else entity.determiner
                self.entities[place] = entity._replace(noun=entity.noun._replace(kind=kind), determiner=determiner)

    def _existing(self, words: list[str], target: str, further: list["str | Fact"]) -> int:
        """Read `there,be,a dog`. The verb agrees with what follows it."""
        entity = self._reader.objects.entity(target, False)
        there = Entity("there", "fixed", (leaf("EX", "there"),), agreement=agreement_of(entity, entity.is_plural))
        self.entities.append(there)
        event = self._event(
            len(self.entities) - 1, words, target, [self._reader.phrases.further(str(text)) for text in further]
        )
        if not event.is_copula:
            raise InputError("'there' can only be the subject of 'be'. Give a noun as the subject.")
        self.events.append(event)
        return len(self.events) - 1

    def _relation(self, owner: int, noun: list[str], is_plural: bool, has_one_name: bool) -> int:
        if (key := f"{owner} {noun}") not in self._places:
            self._places[key] = len(self.entities)
            self.entities.append(relations.relation_entity(noun, is_plural, has_one_name))
            self.events.append(Event((lexicon.verb("have"),), agent=owner, object=self._places[key], role="relation"))
        return self._places[key]

    def _event(self, agent: int | None, words: list[str], target: "str | Fact", further: list[Read]) -> Event:
        is_alive = agent is not None and self.entities[agent].noun.kind in lexicon.ANIMATE
        if isinstance(target, str):
            is_doing = is_alive and words[-1] in closed.BE_FORMS and is_ongoing(target) and not is_adjective(target)
            words, target = ([*words, target], "") if is_doing else _rebalanced(words, target)
        hearer = ""
        if not isinstance(target, str):
            words, hearer = self._reader.objects.split_hearer(words)
        last = target.rpartition(" ")[2] if isinstance(target, str) else hearer
        first = target.partition(" ")[0] if isinstance(target, str) else ""
        is_no_object = (
            first in (*closed.NUMERALS, "half") or names.is_figure(first) or (first == last and is_adjective(last))
        )
        event = self._reader.predicates.read(words, Around(is_alive, last, is_no_object))._replace(agent=agent)
        if agent is not None:
            self.entities[agent] = _agreeing(self.entities[agent], words, event)
        if agent is not None and self.entities[agent].style == "reflexive":
            raise InputError(
                f"{quote(self.entities[agent].text)} cannot be a subject. Give a noun or a pronoun such as she."
            )
        if not isinstance(target, str):
            event = self._with_nested(event._replace(object=self._entity(hearer) if hearer else None), target)
        elif target:
            event, within = self._with_target(event, target)
            further = within + further
        is_typed_first = any(read.phrase.kind == "recipient" for read in further)
        event = self.with_phrases(event.having("double-object") if is_typed_first else event, further)
        event = self._turned(event) if event.voice == "passive" else event
        self._reader.objects.check(event, " ".join(words))
        return event

    def _with_nested(self, event: Event, fact: Fact) -> Event:
        nested = self.add(fact)
        asks = any(self.entities[place].style == "question" for place in self._in_fact)
        asks = asks or any(phrase.is_question for phrase in self.events[nested].phrases)
        return event._replace(nested=nested, nesting=nesting_of(event, self.events[nested], asks))

    def _with_target(self, event: Event, text: str) -> tuple[Event, list[Read]]:
        """Read the third part as an object, as a phrase, or as an object and what follows it."""
        words = text.split()
        if event.is_copula and not event.link and not event.predicative and words[1:] and is_link_start(words):
            found = self._reader.phrases.complement(text, event.verb)
            if found and found.noun:  # "is, in the park" is read as "is in, the park".
                return event._replace(link=found.phrase.link, object=self._entity(found.noun)), []
        target, after = self._reader.objects.read(text, event, self._are_relations)
        place = self._entity(target) if target else None
        pronoun, subject = (None if own is None else self.entities[own].pronoun for own in (place, event.agent))
        if pronoun and pronoun == subject and pronoun.subject in ("I", "you", "we"):
            place = self._entity(pronoun.reflexive)
        return event._replace(object=place), after

    def with_phrases(self, event: Event, reads: list[Read]) -> Event:
        phrases = list(event.phrases)
        for phrase, noun in reads:
            if noun:
                place = self._entity(noun)
                has_recipient = any(each.kind == "recipient" for each in phrases)
                receives = not has_recipient and is_recipient(event, phrase.link, self.entities[place])
                kind = (
                    "recipient"
                    if receives or phrase.kind == "recipient"
                    else link_kind(phrase.link, self.entities[place])
                )
                can_lead = kind in ("place", "time", "reason") and not self._reader.objects.needs_phrase(
                    event, phrase.link
                )
                phrase = phrase._replace(entity=place, kind=kind, other_places=("front",) * can_lead)
            is_needed = (
                event.object is None
                and (event.is_copula or phrase.kind == "place" and not noun)
                and not event.predicative
            )
            is_first = not any(each.place == "end" for each in phrases)
            phrases.append(
                phrase._replace(place="end", other_places=())
                if is_needed and is_first and phrase.place != "middle"
                else phrase
            )
        phrases.sort(key=_typed_order)
        n_leading = sum(
            _typed_order(phrase) < 0 and (not phrase.nodes or phrase.nodes[0].label != "S") for phrase in phrases
        )
        dates = [
            self.entities[own]
            for own in (
                event.object if event.link else None,
                *(each.entity for each in phrases if each.link[:1] != ("since",)),
            )
            if own is not None
        ]
        tense = event.tense or ("" if event.modal else implied_tense(tuple(phrases), dates))
        return event._replace(phrases=tuple(phrases), n_before_agent=n_leading, tense=tense)

    def _turned(self, event: Event) -> Event:
        """Give a passive's subject, and the noun after its verb, their roles."""
        subject, other, link = event.agent, event.object, event.link
        if subject is None:
            return event._replace(link=link)
        if other is None or link[-1:] == ("by",) and self.entities[other].noun.kind not in ("time", "amount"):
            event = event._replace(agent=other, object=subject, link=link[: len(link) - (other is not None)])
            by = next((phrase for phrase in event.phrases if phrase.link == ("by",) and phrase.kind == "other"), None)
            if other is None and by:
                return event._replace(agent=by.entity, phrases=tuple(each for each in event.phrases if each is not by))
            return event
        text = " ".join([*link, self.entities[other].text])
        if link:
            phrase = Phrase(text, link_kind(link, self.entities[other]), link=link, entity=other)
            return event._replace(
                agent=None, object=subject, link=(), phrases=(phrase, *event.phrases), n_before_agent=1
            )
        recipient = recipient_link(event, self.entities[subject])  # "the boy, was given, a coin"
        can_receive = recipient == "to" or frames.double_object(event.verb.base).readiness == "usual"
        if recipient and can_receive and not names_a_role(self.entities[other]):
            phrase = Phrase(self.entities[subject].text, "recipient", link=(recipient,), entity=subject)
            return event._replace(agent=None, phrases=(phrase, *event.phrases), had=frozenset({"double-object"}))
        phrase = Phrase(text, "complement", (self._reader.nouns.fixed_tree(self.entities[other]),))
        return event._replace(agent=None, object=subject, phrases=(phrase, *event.phrases), n_before_agent=1)

    def _entity(self, text: str) -> int:
        """Return the place of a part's entity. Across facts, parts with the same words are one thing."""
        entity = self._reader.objects.entity(text, self._are_relations)
        key = base = _ARTICLE.sub("", text.lower().replace("_", " ").strip('"')).removesuffix("#1")
        is_thing = entity.style in ("common", "name") or (
            entity.style == "fixed" and entity.noun.kind not in ("time", "amount")
        )
        key = entity.pronoun.subject if entity.pronoun else key
        while (
            self._places.get(key) in self._in_fact
            and entity.style != "name"
            or (not is_thing and not entity.pronoun and key in self._places)
        ):
            key += "#2"
        if key not in self._places:
            self._places[key] = len(self.entities)
            self.entities.append(
                entity._replace(other_than=self._places.get(base.partition("#")[0]) if "#" in text else None)
            )
        place = self._places[key]
        if self.entities[place].chooses_determiner and entity.determiner:
            self.entities[place] = entity._replace(other_than=self.entities[place].other_than)
        self._in_fact.add(place)
        return place


def _agreeing(subject: Entity, verb: list[str], event: Event) -> Entity:
    """Where a subject's form leaves its number open, the verb as typed settles it: "the staff are", "fish were"."""
    is_many = verb[0] in ("are", "were") or (verb[0] == "have" and "perfect" in event.aspect)
    if subject.pronoun or not (is_many or verb[0] in ("is", "was", "has")) or is_many == subject.is_many:
        return subject
    if (
        is_many
        and subject.style == "common"
        and subject.noun.plural == subject.noun.singular
        and "count" in subject.noun.traits
    ):
        return subject if subject.is_number_fixed else subject._replace(is_plural=True)
    has_one_form = subject.style == "name" or (subject.tail and subject.agreement)  # "some of the class"
    is_group = subject.noun.kind == "people" and is_many and not subject.chooses_determiner
    is_unsure = has_one_form and (not is_many or subject.text.endswith("s") or subject.determiner)
    return subject._replace(agreement="other" if is_many else "third") if is_unsure or is_group else subject


def _typed_order(phrase: Phrase) -> int:
    """A complement stands nearest to the verb, and then a recipient. A clause that the verb reports comes last."""
    if phrase.kind == "complement":
        return 1 if phrase.nodes[0].label == "SBAR" else -2
    return -1 if phrase.kind == "recipient" else 0


def _rebalanced(words: list[str], target: str) -> tuple[list[str], str]:
    """Move the cut between the verb and the object to where it belongs: "can, swim" and "is on the, table"."""
    while target and len(words) > 1 and words[-1] in ("a", "an", "the"):
        words, target = words[:-1], target if target.split()[0] in closed.DETERMINERS else f"{words[-1]} {target}"
    if words[-1] == "to" and words[1:] and target and opens_infinitive(words[:-1], target.split()):
        return words[:-1], f"to {target}"
    joined = words + target.split()
    needs_verb = words[-1] in closed.MODALS | closed.NEGATIONS or (
        words[-1] in closed.BE_FORMS | closed.HAVE_FORMS and _is_verbal(joined[len(words) :], words[-1])
    )
    if not target or not needs_verb or (size := count_auxiliaries(joined)) < len(words):
        return words, target
    end = size + 1 + (joined[size + 1 : size + 2] != [] and joined[size + 1] in closed.MOSTLY_PARTICLES)
    return joined[:end], " ".join(joined[end:])


def _is_verbal(words: list[str], auxiliary: str) -> bool:
    """After "is" or "has", is this "chasing a cat" or "eaten", rather than a word that describes?"""
    if (
        not words
        or usage.main_class(words[0]) != "verb"
        and not (
            words[0].endswith("ing") and can_be(words[0], "verb", 0) and words[1:2] and words[1] in closed.DETERMINERS
        )
    ):
        return False
    has_object = bool(words[1:]) and (
        words[1] in closed.DETERMINERS or words[1] in closed.PRONOUNS or is_link_start(words[1:])
    )
    return has_object or (auxiliary in closed.HAVE_FORMS and not words[1:])


def _without_capitals(fact: Fact) -> Fact:
    """Where the verb is capitalised too, only a first name that is no common noun keeps its capital."""
    if not str(fact[1])[0].isupper() or re.search("_|[a-z][A-Z]", " ".join(map(str, fact))):
        return fact
    return tuple(" ".join(map(_recased, part.lower().split())) if isinstance(part, str) else part for part in fact)


def _recased(word: str) -> str:
    is_common = can_be(word, "noun", 0) or can_be(word, "adjective", 0) or word in closed.FUNCTION_WORDS
    return word.title() if usage.is_mostly_name(word) or (lexicon.has("name", word) and not is_common) else word

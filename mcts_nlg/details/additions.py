"""What may be added to an event and its nouns: phrases from the fitted tables."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from mcts_nlg.content.graph import Entity, Event
from mcts_nlg.details import retrieval
from mcts_nlg.details.contexts import CONTEXTS, FIELDS, PLAIN_CONTEXTS, Context, no_object, verb_term
from mcts_nlg.details.retrieval import Breadth, Query, Targets, Workspace, retrieve
from mcts_nlg.english import lexicon
from mcts_nlg.english.leaves import words_of
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.expressions import Symbol
from mcts_nlg.grammar.shapes import MANY, ONE
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.search.rules import END, N_COLUMNS, Rules
from mcts_nlg.search.table import MISSING
from mcts_nlg.stored.model import Model

PLAIN = Breadth(groups=12, wordings=3, per_shape=10)
WIDE = Breadth(groups=40, wordings=6, per_shape=100)
STEERED = Breadth(groups=30, wordings=14, per_shape=3)
# How far evidence may be stretched: these very words; also what is known of their kinds; any kind of detail.
ATTESTED, PLAUSIBLE, ANY = range(3)
SLOTS = tuple(dict.fromkeys(context.target for context in CONTEXTS))
ROLES = ("subject", "object")
_LENIENT_SLOTS = ("scene", "quality", "detail", "adverb", "owner")
_WEAK_SLOTS = ("scene", "also")  # With little evidence, other details are mostly odd. A person's attire is not.
_MAX_RULES, _MAX_TOKENS = 4096, 32_768
_NOUN_KINDS = frozenset(
    {"adjective", "trait", "compound", "of", "detail", "attire", "measure", "partner", "owner", "beside", "doing"}
)
_LOOKS = frozenset({"attire", "trait", "beside"})  # Only a picture shows these.
_SENSES = frozenset({"compound"})  # Outside a picture, a "claim" is no "baggage claim".
_BESIDE_A_STATE = 1e-3  # Whatever is added to "A table is made of wood" may repeat or deny it.


class Occasion(NamedTuple):
    """One event of one request, for which details are wanted."""

    customs: Customs
    speller: Speller
    place: int
    symbols: Mapping[Symbol, int]  # the template's slots for details

    @property
    def event(self) -> Event:
        return self.customs.content.events[self.place]

    def entity(self, role: str) -> Entity | None:
        place = self.event.agent if role == "subject" else self.event.object
        return None if place is None else self.customs.content.entities[place]

    def targets(self, slot: str, role: str = "", form: str = "ing") -> tuple[int, int]:
        """Return the symbols of a slot after a singular and after a plural; MISSING where the template has none."""
        host = self.place if not role else self.event.agent if role == "subject" else self.event.object
        if host is None or (
            role and len(self.customs.content.events) > 1 and self.customs.event_of(host) != self.event
        ):
            return MISSING, MISSING
        first = (host, form) if slot == "also" else (host,)
        find: Callable[[Any, int], int] = self.symbols.get  # A plain tuple equals a `Symbol`, and is made faster.
        shared = find((slot, first), MISSING)
        return find((slot, (*first, ONE)), shared), find((slot, (*first, MANY)), shared)


class Additions:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._contexts = functools.cache(self._context_arrays)

    def _context_arrays(self, reach: int, closed_kinds: tuple[frozenset[str], ...]) -> tuple[np.ndarray, np.ndarray]:
        """`closed_kinds` has, for each role, the kinds of phrase that its noun cannot take."""
        rows, weights = [], []
        contexts = CONTEXTS if reach == ANY else [c for c in PLAIN_CONTEXTS if reach == PLAUSIBLE or _is_attested(c)]
        for context in sorted(contexts, key=lambda context: context.target):
            host = int(context.target[1] == "object")
            if context.section in self._model.sections and context.kind not in closed_kinds[host]:
                fields = [*map(FIELDS.index, context.clause_fields), len(FIELDS), len(FIELDS)][:3]
                guess = (retrieval.SAFE if context.is_safe else retrieval.NEEDS_EVIDENCE) * context.guess
                slot, section = SLOTS.index(context.target), self._model.sections[context.section]
                rows.append([*fields, section, slot, host, guess, context.slot in _LENIENT_SLOTS])
                weights.append(context.weight)
        return np.array(rows, np.int64).reshape(-1, 8), np.array(weights, np.float64)

    def query(self, occasion: Occasion, reach: int) -> Query:
        term, event = self._model.term_ids.get, occasion.event
        parts = occasion.entity("subject"), occasion.entity("object")
        names = [parts[0].names if parts[0] else (), parts[1].names if parts[1] else (no_object(event.predicate),)]
        known = [bool(own) and term(own[-1]) is not None for own in names]
        known[1] = known[1] or parts[1] is None
        # Of a noun that the corpus lacks, only being a person tells enough.
        kinds = [p.noun.kind if p and (k or p.is_person) else "" for p, k in zip(parts, known, strict=True)]
        kinds[0] = "" if kinds[0] == "place" else kinds[0]  # Where other places are says nothing of this one.
        kinds[1] = kinds[1] if parts[1] else names[1][0]
        predicates = [] if event.predicative else [event.predicate]
        values = [names[0], kinds[:1], predicates, [event.verb.base], names[1], kinds[1:]]
        fields = [[*(term(name) or MISSING for name in own), MISSING, MISSING][:2] for own in values]
        heads = [own[-1] if own and part else "" for own, part in zip(names, parts, strict=True)]
        modifiers = [own[0].split()[0] if len(own) > 1 else "" for own in names]
        anchors = [term(word, 0) for word in (*heads, verb_term(event.verb.base), *modifiers)]
        if parts[1] and not anchors[retrieval.OBJECT]:
            anchors[retrieval.OBJECT] = retrieval.UNKNOWN
        banned = [number for word in _own_words(occasion.customs) if (number := term(word))]
        unseen = frozenset() if occasion.customs.is_pictured else _SENSES if reach == ANY else _SENSES | _LOOKS
        contexts, weights = self._contexts(reach, tuple(closed_kinds(part) | unseen for part in parts))
        if event.is_copula and (event.predicative or not event.link):
            weights = weights * _BESIDE_A_STATE
        is_direct = not event.link and "stative" not in event.verb.traits
        arrays = np.array([*fields, [0, MISSING]]), np.array(anchors), np.array(banned, np.int64)
        wearing = [("detail", role) for role, part in zip(ROLES, parts, strict=True) if part and part.is_person]
        weak_slots = sum(1 << SLOTS.index(slot) for slot in [*((name, "") for name in _WEAK_SLOTS), *wearing])
        return Query(contexts, weights, *arrays, 0, weak_slots, all(known), is_direct)

    def targets(self, occasion: Occasion) -> Targets:
        pronouns = np.zeros((2, 2), np.int64)
        agent = occasion.event.agent
        for column, is_plural in enumerate((False, True) if agent is not None else ()):
            entity, pronoun = (
                occasion.customs.content.entities[agent or 0],
                occasion.customs.pronoun(agent or 0, is_plural),
            )
            is_sure = not entity.pronoun and (pronoun.subject != "they" or is_plural or not entity.is_person)
            pronouns[0, column] = occasion.speller.token("PRP$", pronoun.possessive)
            pronouns[1, column] = occasion.speller.token("PRP", pronoun.object) if is_sure else 0
        return Targets(np.array([occasion.targets(slot, role) for slot, role in SLOTS]), pronouns)

    def rules(self, query: Query, targets: Targets, breadth: Breadth) -> Rules:
        n_groups = len(self._model.phrases.groups)
        out = Rules(
            np.empty((_MAX_RULES, N_COLUMNS), np.int64), np.empty(_MAX_RULES), np.empty(_MAX_TOKENS, np.int64), 0
        )
        tally, voted = np.zeros((n_groups, 3), np.float32), np.empty(n_groups, np.int64)
        workspace = Workspace(np.empty(_MAX_RULES, np.int64), tally, voted, np.empty((n_groups, 3)))
        n_rules = retrieve(self._model.table, self._model.phrases, query, targets, breadth, out, workspace)
        n_tokens = out.heads[n_rules - 1, END] if n_rules else 0
        return Rules(out.heads[:n_rules], out.weights[:n_rules], out.tokens[:n_tokens], 0)


def _is_attested(context: Context) -> bool:
    """Does it hold both nouns?"""
    return {"S", "O"} <= set(context.clause_fields)


def closed_kinds(entity: Entity | None) -> frozenset[str]:
    """Return the kinds of phrase that a noun cannot take, mostly since it has one already."""
    if entity is None or entity.style != "common" or entity.tail:
        return _NOUN_KINDS
    modifiers = [each.label for each in entity.words[:-1]]
    kinds = {"compound"} if modifiers else set()
    if any(not tag.startswith("NN") for tag in modifiers):
        kinds |= {"adjective", "trait"}
    return frozenset(kinds if entity.chooses_determiner else kinds | {"measure", "owner"})


def _own_words(customs: Customs) -> list[str]:
    words: list[str] = []
    for event in customs.content.events:
        words += [*event.verb[:5], *event.link, *(word for phrase in event.phrases for word in words_of(phrase.nodes))]
    for entity in customs.content.entities:
        words += [entity.noun.singular, *lexicon.synonyms("noun", entity.noun.singular)]
        words += words_of(entity.words + entity.tail)
    return words + [verb_term(word) for word in words]

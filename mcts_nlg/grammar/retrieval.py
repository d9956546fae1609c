"""The compiled choice of phrases that may be added to one triple."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.grammar.marks import bits
from mcts_nlg.grammar.rules import END, FIRST, MARKS, PLACE, SYMBOL, TOPIC, Rules
from mcts_nlg.grammar.tokens import KIND, SHAPE, SPELLING, WORD, term_of
from mcts_nlg.model import FOR_MANY, FOR_ONE, NEUTRAL, Phrases
from mcts_nlg.search.table import ID_LIMIT, MISSING, key_of, lift, look_up, mix, together

# The columns of `Query.contexts`. Its first three hold the rows of `Query.fields` that make up its key.
# LENIENT says that a guess with no evidence may still fill the slot, as a last resort.
SECTION, SLOT, HOST, GUESS, LENIENT = range(3, 8)
SURE, NEEDS_EVIDENCE, SAFE = range(3)
# The places in `Query.anchors`: the terms that a phrase has to go with, or 0.
SUBJECT, OBJECT, VERB = range(3)
UNKNOWN = ID_LIMIT - 1  # an object that the corpus lacks, so that nothing is known to go with it
_LEAST_LIFTS = (0.6, 0.9, 0.3, 0.6, 0.9)  # The last two are for the first words of compounds.
_MAX_VOTES = 40
_WEAK_BELOW = 0.001
_UNFOUNDED = 0.005  # what is left of a guess that has no evidence
_EXTRAS, _WEAK = bits("extras"), bits("weak")
_ONE, _MANY = (bits("subject_one"), bits("object_one")), (bits("subject_many"), bits("object_many"))


class Query(NamedTuple):
    contexts: np.ndarray  # int64 [contexts, 8], those of one slot together
    weights: np.ndarray  # float64 [contexts]; 0 switches one off
    fields: np.ndarray  # int64 [fields, 2]: a term and a more general one, or MISSING
    anchors: np.ndarray  # int64 [5]
    banned: np.ndarray  # int64: terms that would repeat the triple
    wanted: int  # if not 0, only wordings with this spelling count, however weak their evidence
    is_familiar: bool  # The corpus knows both nouns, so a guess with no evidence against it is better than nothing.
    is_direct: bool  # The verb is an action, and no preposition says where it happens already.


class Breadth(NamedTuple):
    """How many phrases fill a slot."""

    groups: int
    wordings: int  # of each group
    per_shape: int


@lean_inner
def _agreement(table: np.ndarray, anchors: np.ndarray, term: int) -> float:
    """Return a factor that is 1 unless the term avoids a word of the triple."""
    factor = 1.0
    for place in range(len(anchors)):
        if anchors[place] and term:
            factor *= min(1.0, lift(table, term, anchors[place]) / _LEAST_LIFTS[place]) ** 3
    return factor


@lean_inner
def _has_evidence(table: np.ndarray, query: Query, term: int, is_place: bool) -> bool:
    """Is the term drawn to the object, or is it where the subject usually is, as a chef is in a kitchen?"""
    subject, closest = query.anchors[SUBJECT], query.anchors[OBJECT] if query.anchors[OBJECT] else query.anchors[VERB]
    with_subject = together(table, term, subject) if subject else 0
    if is_place and query.is_direct and with_subject >= 5 and lift(table, term, subject) >= 2.5:
        return True
    least_lift = 1.5 if together(table, term, closest) >= 3 else 3.0
    return (
        with_subject >= 2
        and lift(table, term, subject) >= 0.9
        and closest > 0
        and lift(table, term, closest) >= least_lift
    )


@lean_inner
def _vote(
    table: np.ndarray, phrases: Phrases, query: Query, context: int, tally: np.ndarray, voted: np.ndarray, n_voted: int
) -> int:
    """Add one context's votes to `tally` [groups, 3], listing each new group in `voted`."""
    row = query.contexts[context]
    for levels in range(8):
        a, b, c = (
            query.fields[row[0], levels & 1],
            query.fields[row[1], levels >> 1 & 1],
            query.fields[row[2], levels >> 2],
        )
        header = look_up(table, key_of(row[SECTION], a, b, c)) if min(a, b, c) != MISSING else MISSING
        if header == MISSING:
            continue
        n_groups = phrases.votes[header, 0] if query.wanted else min(phrases.votes[header, 0], _MAX_VOTES)
        scale = query.weights[context] * (0.4 if levels else 1.0) / (phrases.votes[header, 1] + 5)
        for vote in range(header + 1, header + 1 + n_groups):
            group = phrases.votes[vote, 0]
            if tally[group, SURE] + tally[group, NEEDS_EVIDENCE] + tally[group, SAFE] == 0:
                voted[n_voted] = group
                n_voted += 1
            tally[group, row[GUESS]] += scale * (phrases.votes[vote, 1] - 0.7)
    return n_voted


@lean_inner
def _group_weight(
    table: np.ndarray, phrases: Phrases, query: Query, context: int, group: int, tally: np.ndarray
) -> tuple[float, float]:
    """Return the weight of the group's wordings, and what a neutral one gets besides."""
    topic = phrases.wordings[phrases.groups[group, 0], 3]
    agreement = _agreement(table, query.anchors, topic)
    if query.wanted:
        first, end = phrases.wordings[phrases.groups[group, 0], 0], phrases.wordings[phrases.groups[group + 1, 0], 0]
        if not _spells(phrases.tokens, first, end, query.wanted):
            return 0.0, 0.0
        agreement += 0.01
    safe, risky = tally[group, SAFE], tally[group, NEEDS_EVIDENCE] * (query.is_familiar or query.wanted != 0)
    other = query.anchors[OBJECT] if query.anchors[OBJECT] else query.anchors[VERB]
    other = query.anchors[SUBJECT] if query.contexts[context, HOST] else other
    if not query.wanted and not (other and together(table, topic, other) >= 3):
        safe *= _UNFOUNDED
    if not query.wanted and not _has_evidence(table, query, topic, phrases.groups[group, 2] > 0):
        risky *= _UNFOUNDED * query.contexts[context, LENIENT]
    # A phrase that would suit every request is dull.
    rarity = min(1.0, (together(table, 0, 0) + 20_000) / 200 / phrases.groups[group, 1])
    scale = agreement * rarity**0.6
    if not phrases.groups[group, 2] and not query.wanted:  # Captions call nearly everyone "young".
        scale *= min(1.0, 3 * rarity) ** 4
    return (tally[group, SURE] + safe + risky) * scale, 0.4 * (tally[group, SAFE] - safe) * scale


@lean_inner
def _spells(tokens: np.ndarray, first: int, end: int, spelling: int) -> bool:
    found = False
    for place in range(first, end):
        found |= tokens[place] & KIND == WORD and tokens[place] & SPELLING == spelling
    return found


@lean_inner
def _add_wordings(
    table: np.ndarray,
    phrases: Phrases,
    query: Query,
    context: int,
    group: int,
    weights: np.ndarray,
    breadth: Breadth,
    out: Rules,
    shapes: np.ndarray,
    n_rules: int,
) -> int:
    slot, host, best = query.contexts[context, SLOT], query.contexts[context, HOST], phrases.groups[group, 0]
    n_added = 0
    for wording in range(best, phrases.groups[group + 1, 0]):
        first, end, topic = phrases.wordings[wording, 0], phrases.wordings[wording + 1, 0], phrases.wordings[wording, 3]
        share = phrases.wordings[wording, 1] / phrases.wordings[best, 1]
        fit, shape, numbers = 1.0, slot, phrases.wordings[wording, 2] & (FOR_ONE | FOR_MANY)
        weight = weights[0] + (weights[1] if phrases.wordings[wording, 2] & NEUTRAL else 0.0)
        for place in range(first, end):
            term = term_of(phrases.tokens[place])
            shape = mix(shape, phrases.tokens[place] & SHAPE)
            fit *= _agreement(table, query.anchors, term) if term != topic else 1.0
            for banned in query.banned:
                fit *= term != banned
        n_alike = 0
        for rule in range(n_rules):
            n_alike += shapes[rule] == shape
        cursor = out.heads[n_rules - 1, END] if n_rules else 0
        is_full = n_rules == len(out.weights) or cursor + end - first > len(out.tokens)
        is_unwanted = query.wanted and not _spells(phrases.tokens, first, end, query.wanted)
        if (
            is_full
            or is_unwanted
            or fit < 0.1
            or not numbers
            or n_alike >= breadth.per_shape
            or n_added >= breadth.wordings
        ):
            continue
        for place in range(first, end):
            out.tokens[cursor + place - first] = phrases.tokens[place]
        marks = _EXTRAS | (_WEAK if weight * fit < _WEAK_BELOW and not query.wanted else 0)
        head = out.heads[n_rules]
        head[MARKS] = marks | (_ONE[host] if numbers == FOR_ONE else _MANY[host] if numbers == FOR_MANY else 0)
        head[SYMBOL], head[FIRST], head[END] = slot, cursor, cursor + end - first
        head[TOPIC], head[PLACE] = topic, phrases.groups[group, 2]
        out.weights[n_rules], shapes[n_rules] = min(1.0, 4 * weight * fit * share**0.7) ** 0.8, shape
        n_rules, n_added = n_rules + 1, n_added + 1
    return n_rules


@lean_kernel
def retrieve(
    table: np.ndarray,
    phrases: Phrases,
    query: Query,
    breadth: Breadth,
    out: Rules,
    shapes: np.ndarray,
    tally: np.ndarray,
    voted: np.ndarray,
    weights: np.ndarray,
) -> int:
    """Write a rule for each chosen wording to `out`, and return their number. `tally` starts and ends as zeros."""
    n_rules = n_voted = 0
    for context in range(len(query.contexts)):
        if query.weights[context]:
            n_voted = _vote(table, phrases, query, context, tally, voted, n_voted)
        if context + 1 < len(query.contexts) and query.contexts[context + 1, SLOT] == query.contexts[context, SLOT]:
            continue
        for place in range(n_voted):
            group = voted[place]
            weights[place, 0], weights[place, 1] = _group_weight(table, phrases, query, context, group, tally)
            weights[place, 2] = weights[place, 0] + weights[place, 1] * (
                phrases.wordings[phrases.groups[group, 0], 2] >= NEUTRAL
            )
            tally[group, SURE] = tally[group, NEEDS_EVIDENCE] = tally[group, SAFE] = 0
        for _ in range(min(breadth.groups, n_voted)):
            best = 0
            for place in range(n_voted):
                best = place if weights[place, 2] > weights[best, 2] else best
            if weights[best, 2] > 1e-7:
                n_rules = _add_wordings(
                    table, phrases, query, context, voted[best], weights[best], breadth, out, shapes, n_rules
                )
            weights[best, 2] = 0
        n_voted = 0
    return n_rules

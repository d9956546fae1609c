"""The compiled choice of phrases that may be added to one triple."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.search.rules import END, EXTRAS, FIRST, MARKS, PLACE, REFERS, SYMBOL, TOPIC, WEAK, Rules
from mcts_nlg.search.table import ID_LIMIT, MISSING, key_of, lift, look_up, mix, together
from mcts_nlg.search.tokens import KIND, SHAPE, SPELLING, WORD, symbol_of, term_of
from mcts_nlg.search.tokens import SYMBOL as SYMBOL_KIND
from mcts_nlg.stored.model import FOR_MANY, FOR_ONE, NEUTRAL, Phrases

# The columns of `Query.contexts`. Its first three hold the rows of `Query.fields` that make up its key.
# LENIENT says that a guess with no evidence may still fill the slot, as a last resort.
SECTION, SLOT, HOST, GUESS, LENIENT = range(3, 8)
SURE, NEEDS_EVIDENCE, SAFE = range(3)
# The places in `Query.anchors`: the terms that a phrase has to go with, or 0.
SUBJECT, OBJECT, VERB = range(3)
UNKNOWN = ID_LIMIT - 1  # an object that the corpus lacks, so that nothing is known to go with it
_LEAST_LIFTS = (0.6, 0.9, 0.3, 0.6, 0.9)  # The last two are for the first words of compounds.
_MAX_VOTES = 40
_WEAK_BELOW, _UNUSABLE_BELOW = 0.001, 0.00003
_UNFOUNDED = 0.005  # what is left of a guess that has no evidence
_GENERAL_KEY = 0.4  # what a vote counts for under the head of a compound
_VOTE_SMOOTHING, _VOTE_DISCOUNT = 5, 0.7
_USUAL_PLACE = 5, 2.5  # the sentences and the lift with the subject that make a place its usual one
_SHARED_SENTENCES, _LEAST_SHARED = 3, 2  # enough to trust a lift; and to have any evidence
_LIFT_IF_COMMON, _LIFT_IF_RARE, _LIFT_WITH_SUBJECT = 1.5, 3.0, 0.9
_AVOIDANCE_POWER, _WANTED_FLOOR = 3, 0.01
# A group is dull once it is in over one sentence in _DULL_SHARE of the corpus, to which _SMALL_CORPUS are added.
_DULL_SHARE, _SMALL_CORPUS, _DULLNESS_POWER = 200, 20_000, 0.6
_DULL_QUALITY, _DULL_QUALITY_POWER, _NEUTRAL_SHARE = 3, 4, 0.4
_LEAST_FIT, _LEAST_WEIGHT = 0.1, 1e-7
_WEIGHT_GAIN, _WORDING_POWER, _WEIGHT_POWER = 4, 0.7, 0.8
# The columns of `Phrases.groups` and of `Phrases.wordings`.
_FIRST, _COUNT, _PLACE = range(3)
_FLAGS, _TOPIC = 2, 3


class Query(NamedTuple):
    contexts: np.ndarray  # int64 [contexts, 8], those of one slot together
    weights: np.ndarray  # float64 [contexts]; 0 switches one off
    fields: np.ndarray  # int64 [fields, 2]: a term and a more general one, or MISSING
    anchors: np.ndarray  # int64 [5]
    banned: np.ndarray  # int64: terms that would repeat the triple
    wanted: int  # if not 0, only wordings with this spelling count, however weak their evidence
    weak_slots: int  # a bit for each slot that weak evidence may fill with more than neutral words
    is_familiar: bool  # The corpus knows both nouns, so a guess with no evidence against it is better than nothing.
    is_direct: bool  # The verb is an action, and no preposition says where it happens already.


class Breadth(NamedTuple):
    """How many phrases fill a slot."""

    groups: int
    wordings: int  # of each group
    per_shape: int


class Targets(NamedTuple):
    """Where the phrases go. The columns are for a singular and a plural host."""

    symbols: np.ndarray  # int64 [slots, 2]: a symbol, or MISSING
    pronouns: np.ndarray  # int64 [2, 2]: the tokens of the subject's "his" and "him", or 0


class Workspace(NamedTuple):
    shapes: np.ndarray  # int64 [rules]: a hash of each rule's slot and skeleton
    tally: np.ndarray  # float32 [groups, 3]: the votes that are SURE, that NEED_EVIDENCE and that are SAFE; zeros
    voted: np.ndarray  # int64 [groups]: those with votes
    weights: np.ndarray  # float64 [groups, 3]: for each of them, its weight, a neutral wording's bonus, and their sum


@lean_inner
def _agreement(table: np.ndarray, anchors: np.ndarray, term: int) -> float:
    """Return a factor that is 1 unless the term avoids a word of the triple."""
    factor = 1.0
    for place in range(len(anchors)):
        if anchors[place] and term:
            factor *= min(1.0, lift(table, term, anchors[place]) / _LEAST_LIFTS[place]) ** _AVOIDANCE_POWER
    return factor


@lean_inner
def _has_evidence(table: np.ndarray, query: Query, term: int, is_place: bool) -> bool:
    """Is the term drawn to the object, or is it where the subject usually is, as a chef is in a kitchen?"""
    subject, closest = query.anchors[SUBJECT], query.anchors[OBJECT] if query.anchors[OBJECT] else query.anchors[VERB]
    with_subject = together(table, term, subject) if subject else 0
    if (
        is_place
        and query.is_direct
        and with_subject >= _USUAL_PLACE[0]
        and lift(table, term, subject) >= _USUAL_PLACE[1]
    ):
        return True
    least_lift = _LIFT_IF_COMMON if together(table, term, closest) >= _SHARED_SENTENCES else _LIFT_IF_RARE
    return (
        with_subject >= _LEAST_SHARED
        and lift(table, term, subject) >= _LIFT_WITH_SUBJECT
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
        scale = (
            query.weights[context] * (_GENERAL_KEY if levels else 1.0) / (phrases.votes[header, 1] + _VOTE_SMOOTHING)
        )
        for vote in range(header + 1, header + 1 + n_groups):
            group = phrases.votes[vote, 0]
            if tally[group, SURE] + tally[group, NEEDS_EVIDENCE] + tally[group, SAFE] == 0:
                voted[n_voted] = group
                n_voted += 1
            tally[group, row[GUESS]] += scale * (phrases.votes[vote, 1] - _VOTE_DISCOUNT)
    return n_voted


@lean_inner
def _group_weight(
    table: np.ndarray, phrases: Phrases, query: Query, context: int, group: int, tally: np.ndarray
) -> tuple[float, float]:
    """Return the weight of the group's wordings, and what a neutral one gets besides."""
    topic = phrases.wordings[phrases.groups[group, _FIRST], _TOPIC]
    agreement = _agreement(table, query.anchors, topic)
    if query.wanted:
        first = phrases.wordings[phrases.groups[group, _FIRST], _FIRST]
        end = phrases.wordings[phrases.groups[group + 1, _FIRST], _FIRST]
        if not _spells(phrases.tokens, first, end, query.wanted):
            return 0.0, 0.0
        agreement += _WANTED_FLOOR
    safe, risky = tally[group, SAFE], tally[group, NEEDS_EVIDENCE] * (query.is_familiar or query.wanted != 0)
    other = query.anchors[OBJECT] if query.anchors[OBJECT] else query.anchors[VERB]
    other = query.anchors[SUBJECT] if query.contexts[context, HOST] else other
    if not query.wanted and not (other and together(table, topic, other) >= _SHARED_SENTENCES):
        safe *= _UNFOUNDED
    if not query.wanted and not _has_evidence(table, query, topic, phrases.groups[group, _PLACE] > 0):
        risky *= _UNFOUNDED * query.contexts[context, LENIENT]
    # A phrase that would suit every request is dull.
    rarity = min(1.0, (together(table, 0, 0) + _SMALL_CORPUS) / _DULL_SHARE / phrases.groups[group, _COUNT])
    scale = agreement * rarity**_DULLNESS_POWER
    if not phrases.groups[group, _PLACE] and not query.wanted:  # Captions call nearly everyone "young".
        scale *= min(1.0, _DULL_QUALITY * rarity) ** _DULL_QUALITY_POWER
    return (tally[group, SURE] + safe + risky) * scale, _NEUTRAL_SHARE * (tally[group, SAFE] - safe) * scale


@lean_inner
def _spells(tokens: np.ndarray, first: int, end: int, spelling: int) -> bool:
    found = False
    for place in range(first, end):
        found |= tokens[place] & KIND == WORD and tokens[place] & SPELLING == spelling
    return found


@lean_inner
def _fit(table: np.ndarray, phrases: Phrases, query: Query, wording: int) -> tuple[float, int]:
    """Return how well a wording's other words go with the content, and a hash of its skeleton."""
    fit, shape = 1.0, 0
    for place in range(phrases.wordings[wording, _FIRST], phrases.wordings[wording + 1, _FIRST]):
        term = term_of(phrases.tokens[place])
        shape = mix(shape, (phrases.tokens[place] & SHAPE) + 1)
        fit *= _agreement(table, query.anchors, term) if term != phrases.wordings[wording, _TOPIC] else 1.0
        for banned in query.banned:
            fit *= term != banned
    return fit, shape


@lean_inner
def _write(phrases: Phrases, wording: int, pronouns: np.ndarray, column: int, out: Rules, n_rules: int) -> bool:
    """Write a wording as the right side of the next rule, with the subject's pronouns. Return whether it can be."""
    first, end = phrases.wordings[wording, _FIRST], phrases.wordings[wording + 1, _FIRST]
    cursor = out.heads[n_rules - 1, END] if n_rules else 0
    if n_rules == len(out.weights) or cursor + end - first > len(out.tokens):
        return False
    for place in range(first, end):
        token = phrases.tokens[place]
        if token & KIND == SYMBOL_KIND:
            token = pronouns[symbol_of(token), column]
            if not token:
                return False
        out.tokens[cursor + place - first] = token
    out.heads[n_rules, FIRST], out.heads[n_rules, END] = cursor, cursor + end - first
    return True


@lean_inner
def _add_wordings(
    table: np.ndarray,
    phrases: Phrases,
    query: Query,
    targets: Targets,
    slot: int,
    choice: int,
    breadth: Breadth,
    out: Rules,
    work: Workspace,
    n_rules: int,
) -> int:
    """Add the wordings of the group `work.voted[choice]`. Return the new number of rules."""
    group, symbols, n_added = work.voted[choice], targets.symbols[slot], 0
    best = phrases.groups[group, _FIRST]
    for wording in range(best, phrases.groups[group + 1, _FIRST]):
        first, end = phrases.wordings[wording, _FIRST], phrases.wordings[wording + 1, _FIRST]
        if n_added >= breadth.wordings or (query.wanted and not _spells(phrases.tokens, first, end, query.wanted)):
            continue
        flags, n_before = phrases.wordings[wording, _FLAGS], n_rules
        fit, shape = _fit(table, phrases, query, wording)
        weight = fit * (work.weights[choice, 0] + (work.weights[choice, 1] if flags & NEUTRAL else 0.0))
        least = _LEAST_WEIGHT if flags & NEUTRAL else _UNUSABLE_BELOW if query.weak_slots >> slot & 1 else _WEAK_BELOW
        if weight < least and not query.wanted:
            continue
        share = phrases.wordings[wording, _COUNT] / phrases.wordings[best, _COUNT]
        for column in range(1 if symbols[0] == symbols[1] else 2):
            suits = symbols[column] != MISSING and (
                flags & (FOR_MANY if column else FOR_ONE) or symbols[0] == symbols[1]
            )
            n_alike, own_shape = 0, mix(shape, symbols[column] << 20)
            for rule in range(n_rules if suits else 0):
                n_alike += work.shapes[rule] == own_shape
            if (
                suits
                and fit >= _LEAST_FIT
                and n_alike < breadth.per_shape
                and _write(phrases, wording, targets.pronouns, column, out, n_rules)
            ):
                head = out.heads[n_rules]
                head[SYMBOL], head[TOPIC], head[PLACE] = (
                    symbols[column],
                    phrases.wordings[wording, _TOPIC],
                    phrases.groups[group, _PLACE],
                )
                head[MARKS], head[REFERS] = EXTRAS | (WEAK if weight < _WEAK_BELOW and not query.wanted else 0), 0
                out.weights[n_rules] = min(1.0, _WEIGHT_GAIN * weight * share**_WORDING_POWER) ** _WEIGHT_POWER
                work.shapes[n_rules], n_rules = own_shape, n_rules + 1
        n_added += n_rules > n_before
    return n_rules


@lean_kernel
def retrieve(
    table: np.ndarray, phrases: Phrases, query: Query, targets: Targets, breadth: Breadth, out: Rules, work: Workspace
) -> int:
    """Write a rule for each chosen wording to `out`, and return their number."""
    n_rules = n_voted = 0
    weights, tally = work.weights, work.tally
    for context in range(len(query.contexts)):
        slot = query.contexts[context, SLOT]
        if query.weights[context] and max(targets.symbols[slot, 0], targets.symbols[slot, 1]) != MISSING:
            n_voted = _vote(table, phrases, query, context, tally, work.voted, n_voted)
        if context + 1 < len(query.contexts) and query.contexts[context + 1, SLOT] == slot:
            continue
        for choice in range(n_voted):
            group = work.voted[choice]
            weights[choice, 0], weights[choice, 1] = _group_weight(table, phrases, query, context, group, tally)
            is_neutral = phrases.wordings[phrases.groups[group, _FIRST], _FLAGS] & NEUTRAL
            weights[choice, 2] = weights[choice, 0] + (weights[choice, 1] if is_neutral else 0.0)
            tally[group, SURE] = tally[group, NEEDS_EVIDENCE] = tally[group, SAFE] = 0
        for _ in range(min(breadth.groups, n_voted)):
            best = 0
            for choice in range(n_voted):
                best = choice if weights[choice, 2] > weights[best, 2] else best
            if weights[best, 2] > _LEAST_WEIGHT:
                n_rules = _add_wordings(table, phrases, query, targets, slot, best, breadth, out, work, n_rules)
            weights[best, 2] = 0
        n_voted = 0
    return n_rules

"""A sentence's fluency, and the five wins of a simulation (the paper's sections 3.3 and 3.5)."""

import math
from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.paper.draft import COMPLETE, N_LEAVES, N_ROLES, Draft, next_move
from mcts_nlg.search.ngram import BOUNDARY, log_prob

# The reward terms: the three roles, and then these.
FLUENCY, CONDITIONS = N_ROLES, N_ROLES + 1
N_TERMS = 5
_ROUNDING = 1e-9  # The mean of equal scores may differ from them by this share.


class Fluency(NamedTuple):
    table: np.ndarray  # of n-grams
    unigram_log_probs: np.ndarray  # float64 [words], by plain counts
    is_acceptability: bool


class Standings(NamedTuple):
    """The scores that one move's simulations have had, by role and for fluency."""

    sums: np.ndarray  # float64 [4, candidates]
    counts: np.ndarray  # int64 [4, candidates]
    is_settled: np.ndarray  # bool [3]: the role wins uncontested
    is_pooled: bool  # A score must beat one mean of all the rivals' scores, rather than each rival's mean.


def new_standings(n_candidates: int, is_settled: np.ndarray, is_pooled: bool) -> Standings:
    shape = FLUENCY + 1, n_candidates
    return Standings(np.zeros(shape), np.zeros(shape, np.int64), is_settled, is_pooled)


@lean_kernel
def fluency_of(fluency: Fluency, words: np.ndarray, length: int) -> float:
    """Return the acceptability, or minus the perplexity, of `words[1 : length + 1]` and the boundary after them."""
    trigram, unigram = 0.0, 0.0
    for place in range(1, length + 2):
        trigram += log_prob(fluency.table, words[place - 2] if place > 1 else BOUNDARY, words[place - 1], words[place])
        unigram += fluency.unigram_log_probs[words[place]]
    return (trigram - unigram) / length if fluency.is_acceptability else -math.exp(-trigram / (length + 1))


@lean_inner
def _contest(standings: Standings, candidate: int, term: int, score: float) -> bool:
    """Record a score. It wins if it beats the other candidates' mean, or if they have no score yet."""
    sums, counts = standings.sums, standings.counts
    sums[term, candidate] += score
    counts[term, candidate] += 1
    # Margins are summed over each rival's scores, so they have the sign of the margin over its mean.
    lowered, pooled_margin = score - _ROUNDING * max(abs(score), 1.0), 0.0
    for rival in range(sums.shape[1]):
        if rival != candidate:
            margin = lowered * counts[term, rival] - sums[term, rival]
            if margin < 0 and not standings.is_pooled:
                return False
            pooled_margin += margin
    return pooled_margin >= 0


@lean_inner
def award_wins(standings: Standings, candidate: int, draft: Draft, fluency: Fluency, wins: np.ndarray) -> None:
    """Fill `wins` [5] for a simulation that went through `candidate` and ended in `draft`."""
    for term in range(N_TERMS):
        wins[term] = 0
    if next_move(draft)[0] != COMPLETE:
        return
    wins[CONDITIONS], n_won = 1, 0
    for role in range(N_ROLES):
        if standings.is_settled[role] or _contest(standings, candidate, role, draft.cosines[role]):
            wins[role], n_won = 1, n_won + 1
    if n_won == N_ROLES:
        wins[FLUENCY] = _contest(standings, candidate, FLUENCY, fluency_of(fluency, draft.words, draft.state[N_LEAVES]))

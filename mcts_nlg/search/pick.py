"""The final pick: the best sentences, each less whatever it repeats of those before it."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.search.fluency import ALL_MARKS, N_TERMS, TAGS, TEXT, Candidates

_SAME_TAGS, _SAME_FRAME, _SAME_UNUSUAL, _SAME_WORD = 0.5, 0.05, 0.08, 0.25
_FULL_PENALTIES = 10  # Later picks repeat more freely, or a long list would end in nonsense.
_NEGLIGIBLE = 0.001


class Variety(NamedTuple):
    """What a sentence loses for repeating a better one."""

    strength: float
    frame: int  # the marks that make up a sentence's frame
    unusual: int  # those that grow dull soonest
    counts_tags: bool


def pick(candidates: Candidates, scores: np.ndarray, n: int, variety: Variety) -> tuple[list[int], list[float]]:
    """Return up to `n` rows with distinct texts, and their scores after penalties, which never rise."""
    rows, picked_scores = np.empty(n, np.int64), np.empty(n)
    n_picked = _pick(candidates.notes, candidates.terms, scores.copy(), variety, rows, picked_scores)
    return rows[:n_picked].tolist(), picked_scores[:n_picked].tolist()


@lean_inner
def _repetition(notes: np.ndarray, terms: np.ndarray, a: int, b: int, variety: Variety) -> float:
    penalty = _SAME_TAGS if variety.counts_tags and notes[a, TAGS] == notes[b, TAGS] else 0.0
    penalty += _SAME_FRAME * ((notes[a, ALL_MARKS] ^ notes[b, ALL_MARKS]) & variety.frame == 0)
    shared = notes[a, ALL_MARKS] & notes[b, ALL_MARKS] & variety.unusual
    while shared:
        penalty, shared = penalty + _SAME_UNUSUAL, shared & (shared - 1)
    for i in range(notes[a, N_TERMS]):
        for j in range(notes[b, N_TERMS]):
            penalty += _SAME_WORD * (terms[a, i] == terms[b, j])
    return penalty


@lean_kernel
def _pick(
    notes: np.ndarray, terms: np.ndarray, scores: np.ndarray, variety: Variety, rows: np.ndarray, picked: np.ndarray
) -> int:
    for n_picked in range(len(rows)):
        best, best_score = -1, -np.inf
        for row in range(len(scores)):
            if scores[row] > best_score:
                best, best_score = row, scores[row]
        if best < 0:
            return n_picked
        rows[n_picked], picked[n_picked] = best, best_score
        scale = variety.strength * min(1.0, _FULL_PENALTIES / (n_picked + 1)) ** 3
        for row in range(len(scores)):
            if notes[row, TEXT] == notes[best, TEXT]:
                scores[row] = -np.inf
            elif scale > _NEGLIGIBLE:
                scores[row] -= scale * _repetition(notes, terms, best, row, variety)
    return len(rows)

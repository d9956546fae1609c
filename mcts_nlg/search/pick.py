"""The final pick: the best sentences, each less whatever it repeats of those before it."""

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.grammar.marks import CONSTRUCTIONS, FEATURES, bits
from mcts_nlg.search.fluency import ALL_MARKS, N_TERMS, TAGS, TEXT, Candidates

_FRAME = bits(" ".join([*CONSTRUCTIONS, *(value for values in FEATURES.values() for value in values)]))
_UNUSUAL = bits(" ".join([*CONSTRUCTIONS, "past future perfect perfect_progressive passive fragment"]))
_SAME_TAGS, _SAME_FRAME, _SAME_UNUSUAL, _SAME_WORD = 0.5, 0.05, 0.08, 0.25
_FULL_PENALTIES = 10  # Later picks repeat more freely, or a long list would end in nonsense.


def pick(
    candidates: Candidates, scores: np.ndarray, n: int, variety: float, counts_tags: bool = True
) -> tuple[list[int], list[float]]:
    """Return up to `n` rows with distinct texts, and their scores after penalties, which never rise.

    Without `counts_tags`, a sentence loses nothing for having the tags of a better one.
    """
    rows, picked_scores = np.empty(n, np.int64), np.empty(n)
    n_picked = _pick(
        candidates.notes, candidates.terms, scores.copy(), float(variety), _SAME_TAGS * counts_tags, rows, picked_scores
    )
    return rows[:n_picked].tolist(), picked_scores[:n_picked].tolist()


@lean_inner
def _repetition(notes: np.ndarray, terms: np.ndarray, a: int, b: int, same_tags: float) -> float:
    penalty = same_tags * (notes[a, TAGS] == notes[b, TAGS])
    penalty += _SAME_FRAME * ((notes[a, ALL_MARKS] ^ notes[b, ALL_MARKS]) & _FRAME == 0)
    shared = notes[a, ALL_MARKS] & notes[b, ALL_MARKS] & _UNUSUAL
    while shared:
        penalty, shared = penalty + _SAME_UNUSUAL, shared & (shared - 1)
    for i in range(notes[a, N_TERMS]):
        for j in range(notes[b, N_TERMS]):
            penalty += _SAME_WORD * (terms[a, i] == terms[b, j])
    return penalty


@lean_kernel
def _pick(
    notes: np.ndarray,
    terms: np.ndarray,
    scores: np.ndarray,
    variety: float,
    same_tags: float,
    rows: np.ndarray,
    picked_scores: np.ndarray,
) -> int:
    for n_picked in range(len(rows)):
        best, best_score = -1, -np.inf
        for row in range(len(scores)):
            if scores[row] > best_score:
                best, best_score = row, scores[row]
        if best < 0:
            return n_picked
        rows[n_picked], picked_scores[n_picked] = best, best_score
        scale = variety * min(1.0, _FULL_PENALTIES / (n_picked + 1)) ** 3
        for row in range(len(scores)):
            if notes[row, TEXT] == notes[best, TEXT]:
                scores[row] = -np.inf
            elif scale > 0.001:
                scores[row] -= scale * _repetition(notes, terms, best, row, same_tags)
    return len(rows)

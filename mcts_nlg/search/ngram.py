"""A Kneser-Ney trigram model in back-off form, read from the shared table.

An n-gram's value packs two costs, in units of `1 / COST_SCALE` nats: its own, and that of backing off from it.
"""

import numpy as np

from gvae.syntax.kernel import lean_inner
from mcts_nlg.search.table import MISSING, NGRAM, key_of, look_up

BOUNDARY = 1  # The word id before and after every sentence.
COST_SCALE = 256
COST_BITS = 15
_OWN = (1 << COST_BITS) - 1
_UNSEEN_COST = 14 * COST_SCALE


@lean_inner
def log_prob(table: np.ndarray, first: int, second: int, word: int) -> float:
    """Return log p(word | first, second). With 0 for `first` it is the bigram's, with 0 for both the unigram's."""
    cost = 0
    for _ in range(3):
        found = look_up(table, key_of(NGRAM, first, second, word))
        if found != MISSING:
            return -(cost + (found & _OWN)) / COST_SCALE
        if second:
            cost += max(look_up(table, key_of(NGRAM, 0, first, second)), 0) >> COST_BITS
        first, second = 0, second if first else 0
    return -(cost + _UNSEEN_COST) / COST_SCALE

"""Interpolated Kneser-Ney smoothing (Chen and Goodman 1999), stored in back-off form for `search.ngram`."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from mcts_nlg.search.ngram import BOUNDARY, COST_BITS, COST_SCALE
from mcts_nlg.search.table import NGRAM, pack_key

DISCOUNT = 0.75
Gram = tuple[int, ...]


def fit_trigrams(sentences: Iterable[Sequence[int]], least_counts: tuple[int, int] = (1, 2)) -> dict[int, int]:
    """Return table entries. A bigram or trigram under its least count gives its mass to the back-off."""
    trigrams: Counter[Gram] = Counter()
    for sentence in sentences:
        words = [BOUNDARY, BOUNDARY, *sentence, BOUNDARY]
        trigrams.update(zip(words, words[1:], words[2:], strict=False))
    bigrams = Counter(gram[1:] for gram in trigrams)
    unigrams = Counter(gram[1:] for gram in bigrams)
    n_bigrams = unigrams.total()
    probs = {gram: count / n_bigrams for gram, count in unigrams.items()}
    back_offs: dict[Gram, float] = {}
    for counts, least in zip((bigrams, trigrams), least_counts, strict=True):
        totals: Counter[Gram] = Counter()
        freed: dict[Gram, float] = {}
        for gram, count in counts.items():
            totals[gram[:-1]] += count
            freed[gram[:-1]] = freed.get(gram[:-1], 0) + (DISCOUNT if count >= least else count)
        back_offs |= {history: mass / totals[history] for history, mass in freed.items()}
        for gram, count in counts.items():
            if count >= least:
                shorter = probs.get(gram[1:]) or back_offs[gram[1:-1]] * probs[gram[2:]]
                probs[gram] = (count - DISCOUNT) / totals[gram[:-1]] + back_offs[gram[:-1]] * shorter
    for history in dict.fromkeys(gram[:-1] for gram in probs if len(gram) == 3):  # Its entry holds its back-off.
        probs.setdefault(history, back_offs[history[:1]] * probs[history[1:]])
    return {
        pack_key(NGRAM, *(0, 0, *gram)[-3:]): _cost(back_offs.get(gram, 1)) << COST_BITS | _cost(prob)
        for gram, prob in probs.items()
    }


def _cost(prob: float) -> int:
    return round(-math.log(prob) * COST_SCALE)

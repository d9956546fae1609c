"""The search in rounds: the kernel rolls out a batch, a guide scores it, and the scores steer the next batch.

They steer in two ways. They are backed up the search tree. And since what is learnt about a verb phrase holds under
every subject, the rules of the best sentences so far are also drawn more often everywhere (the cross-entropy method).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gvae.syntax.tree import Tree
from mcts_nlg.search.fluency import N_RULES, SKELETON, TEXT
from mcts_nlg.search.hint import Hint
from mcts_nlg.search.rules import Rules
from mcts_nlg.search.run import Goal, Search
from mcts_nlg.search.skeletons import rule_shapes

_N_ELITE = 10
_SMOOTHING = 0.1
_MAX_BOOST = 5.0
_WORD_SHARPNESS = 0.6


class Guide:
    """A reward that is computed outside the kernel, once for each skeleton or, if it `reads_words`, each text."""

    def __init__(self, score: Callable[[Search, np.ndarray], np.ndarray], reads_words: bool = False) -> None:
        self._score, self.column = score, TEXT if reads_words else SKELETON
        self._known: dict[int, float] = {}

    def __call__(self, search: Search, rows: np.ndarray) -> np.ndarray:
        """A row that failed a check is not scored, and gets 0."""
        hashes, is_sound = search.candidates.notes[rows, self.column].tolist(), np.isfinite(search.fluency[rows])
        new = {
            key: row
            for key, row, sound in zip(hashes, rows.tolist(), is_sound, strict=True)
            if sound and key not in self._known
        }
        if new:
            self._known.update(zip(new, self._score(search, np.array(list(new.values()))).tolist(), strict=True))
        return np.array([self._known.get(key, 0) for key in hashes], float)


class Rounds(NamedTuple):
    n_rounds: int
    size: int
    adaptation: float  # how strongly a round draws the rules of the best sentences so far
    hint: float  # how strongly rollouts lean toward the brackets and tags of `like`
    like: Tree | None


# From the fluency and the guide's score of all candidates: their totals, and the difference in those that matters.
Blend = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, float]]


def climb(rules: Rules, goal: Goal, guide: Guide, blend: Blend, rounds: Rounds) -> tuple[Search, np.ndarray]:
    """Search, and return the guide's score of each candidate. A guide that reads no words adapts rules by shape."""
    kinds = np.arange(len(rules.weights)) if guide.column == TEXT else rule_shapes(rules)
    hint = Hint(rounds.like, rules, kinds) if rounds.like and rounds.hint and len(kinds) else None
    boosts = rounds.hint * hint.boosts if hint else np.zeros(kinds.max(initial=0) + 1)
    wording = _wording_boosts(rules.weights, kinds)
    search = Search(rules, goal, rounds.n_rounds * rounds.size, boosts.clip(min=-2 * _MAX_BOOST)[kinds] + wording)
    guided = np.empty(0)
    for round_ in range(rounds.n_rounds):
        rows = search.grow(rounds.size, backs_up=False)
        if rows.start == rows.stop:
            break
        new = np.arange(rows.start, rows.stop)
        guided = np.concatenate([guided, guide(search, new)])
        if not np.isfinite(search.fluency).any():
            continue
        scores, spread = blend(search.fluency, guided)
        rewards = np.exp((scores - scores.max()) / spread)
        search.back_up(rows, rewards[rows])
        if round_ + 1 < rounds.n_rounds:
            elite = _best_of_each(search, scores, guide.column)[:_N_ELITE]
            wanted, drawn = _usage(search, elite, rewards[elite], kinds), _usage(search, new, np.ones(len(new)), kinds)
            boosts += rounds.adaptation * np.log((wanted + _SMOOTHING) / (drawn + _SMOOTHING))
            boosts += rounds.hint * hint.correction(drawn) if hint and round_ < rounds.n_rounds // 2 else 0
            search.reweigh(boosts.clip(-2 * _MAX_BOOST, _MAX_BOOST)[kinds] + wording)
    return search, guided


def _wording_boosts(weights: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Rare shapes are drawn freely, but among the rules of one shape the likeliest words should still lead."""
    best, weights = np.zeros(kinds.max(initial=0) + 1), np.where(weights > 0, weights, np.finfo(float).tiny)
    np.maximum.at(best, kinds, weights)
    return _WORD_SHARPNESS * np.log(weights / best[kinds])


def _best_of_each(search: Search, scores: np.ndarray, column: int) -> np.ndarray:
    order = np.argsort(-scores, kind="stable")
    firsts = np.unique(search.candidates.notes[order, column], return_index=True)[1]
    return order[np.sort(firsts)]


def _usage(search: Search, rows: np.ndarray, shares: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Return how often the derivations in `rows` use each kind of rule, on a weighted average."""
    lengths, derivations = search.candidates.notes[rows, N_RULES], search.candidates.rules[rows]
    used = derivations[np.arange(derivations.shape[1]) < lengths[:, None]]
    return np.bincount(kinds[used], np.repeat(shares / shares.sum(), lengths), kinds.max() + 1)

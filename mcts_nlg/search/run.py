"""One search over one grammar, which can be grown a batch at a time."""

from typing import NamedTuple

import numpy as np

from mcts_nlg.search import chart
from mcts_nlg.search.chart import Required
from mcts_nlg.search.fluency import LEAF, Fluency, new_candidates
from mcts_nlg.search.rollout import Scratch, roll_out
from mcts_nlg.search.rules import Rules
from mcts_nlg.search.tree import back_up_all, new_search_tree

_LEVELLING = 0.6  # Long sentences have little weight. This much of it is restored, so that every length is tried.


class Goal(NamedTuple):
    """Which sentences are wanted, and how they are drawn."""

    required: Required
    lengths: np.ndarray  # float64: how much sentences of each number of words are wanted, from 0 to the longest
    levels_lengths: bool  # If not, a length is drawn by the weight of its sentences.
    fluency: Fluency
    exploration: float
    sharpness: float
    seed: int


class Search:
    """Holds the search tree and all that it has found: the first `n_found` rows of `candidates`."""

    def __init__(self, rules: Rules, goal: Goal, capacity: int, boosts: np.ndarray | None = None) -> None:
        self.rules, self.n_found, self._goal, self._lengths = rules, 0, goal, goal.lengths
        self._known = chart.survey(rules, goal.required)
        shortest, longest, most_tokens, most_rules, most_pending = self._known.of_symbol[0].tolist()
        if not goal.levels_lengths and longest < len(goal.lengths) and goal.lengths[shortest : longest + 1].all():
            self._known.ignore_lengths()
            self._lengths = np.ones(1)
        self.candidates = new_candidates(capacity, most_tokens, most_rules)
        self._tree = new_search_tree(1 + capacity * most_rules, 1, goal.seed)
        futures = np.zeros((most_pending + 1, 1 << goal.required.n_bits, len(self._lengths)))
        stack, priors = np.empty(most_tokens + 1, np.int64), np.empty(len(rules.weights) + 1)
        self._scratch = Scratch(stack, futures, priors, np.array([0.0, -1e9]))
        self.reweigh(np.zeros(len(rules.weights)) if boosts is None else boosts)

    def reweigh(self, boosts: np.ndarray) -> None:
        """Draw each rule more often by the exponential of its boost, from the next rollout on."""
        goal, longest = self._goal, len(self._lengths) - 1
        self._chart = chart.build_chart(self.rules, self._known, goal.required.n_bits, longest, goal.sharpness, boosts)
        totals = self._chart.by_symbol[0, -1]
        scale = np.where(totals > 0, totals, np.inf) ** _LEVELLING if goal.levels_lengths else 1
        self._scratch.futures[0, -1] = self._lengths / scale

    def grow(self, n_rollouts: int, backs_up: bool = True) -> slice:
        """Return the new rows: fewer than asked if the grammar or the capacity is exhausted."""
        first, end = self.n_found, min(self.n_found + n_rollouts, len(self.candidates.fluency))
        grammar, policy = (self.rules, self._known, self._chart), (self._goal.fluency, self._goal.exploration)
        self.n_found = roll_out(self._tree, *grammar, *policy, self._scratch, self.candidates, first, end, backs_up)
        return slice(first, self.n_found)

    def back_up(self, rows: slice, rewards: np.ndarray) -> None:
        """Give rows that were grown without `backs_up` their rewards, from 0 to 1."""
        back_up_all(self._tree, self.candidates.notes[rows, LEAF].copy(), rewards.reshape(-1, 1))

    @property
    def fluency(self) -> np.ndarray:
        return self.candidates.fluency[: self.n_found]


def length_weights(low: int, high: int) -> np.ndarray:
    weights = np.zeros(high + 1)
    weights[low:] = 1
    return weights

"""One search over one plan, which can be grown a batch at a time."""

import numpy as np

from mcts_nlg.grammar.marks import bits
from mcts_nlg.grammar.notation import constructions
from mcts_nlg.grammar.plan import Plan
from mcts_nlg.request import Request
from mcts_nlg.search.chart import build_chart
from mcts_nlg.search.fluency import ALL_MARKS, LEAF, MAX_RULES, MAX_TOKENS, Articles, new_candidates
from mcts_nlg.search.rollout import MAX_PENDING, Policy, Scratch, roll_out
from mcts_nlg.search.tree import back_up_all, new_search_tree
from mcts_nlg.settings import SearchSettings

_WEAK_PENALTY = 1.0
_NARROW = 4  # lengths


class Search:
    """Holds the search tree and all that it has found: the first `n_found` rows of `candidates`."""

    def __init__(
        self, plan: Plan, request: Request, length_weights: np.ndarray, settings: SearchSettings, capacity: int
    ) -> None:
        """`length_weights[k]` is how much sentences of k words are wanted, from 0 to the longest."""
        self.plan, self.n_found, self.candidates = plan, 0, new_candidates(capacity)
        self._settings = settings
        self._word_bonus = float(settings.word_bonus) * (np.count_nonzero(length_weights) <= _NARROW)
        self._length_weights = length_weights * np.exp(4 * self._word_bonus * np.arange(len(length_weights)))
        self._tree = new_search_tree(1 + capacity * MAX_RULES // 2, 1, request.seed)
        futures = np.zeros((MAX_PENDING, 1 << plan.n_included, len(length_weights)))
        priors = np.empty(len(plan.rules.weights) + len(plan.worlds))
        self._scratch = Scratch(np.empty(MAX_TOKENS, np.int64), futures, priors, np.array([0.0, -1e9]))
        include, exclude = ({word.lower() for word in words} for words in (request.include, request.exclude))
        needs = [(article in include) - (article in exclude) for article in ("a", "an")]
        self._articles = Articles(plan.speller.model.word_ids["a"], plan.speller.model.word_ids["an"], *needs)

    def reweigh(self, boosts: np.ndarray | None = None) -> None:
        """Draw each rule more often by the exponential of its boost, from the next rollout on. Call it before any."""
        sharpness, n_symbols = self._settings.sharpness, len(constructions().symbols)
        self._chart = build_chart(self.plan, n_symbols, len(self._length_weights) - 1, sharpness, boosts)
        # Long sentences have little weight. Restore most of it, so that every wanted length is tried.
        totals = self.plan.worlds @ self._chart.by_symbol[:, 0, -1]
        self._scratch.futures[0, -1] = self._length_weights / np.where(totals > 0, totals, np.inf) ** 0.6

    def grow(self, n_rollouts: int, backs_up: bool = True) -> slice:
        """Return the new rows: fewer than asked if the grammar or the capacity is exhausted."""
        plan, first = self.plan, self.n_found
        policy = Policy(float(self._settings.exploration), float(self._settings.rule_weight), self._word_bonus)
        end = min(first + n_rollouts, len(self.candidates.fluency))
        grammar = plan.speller.model.table, plan.rules, self._chart, plan.worlds, self._articles
        self.n_found = roll_out(self._tree, *grammar, policy, self._scratch, self.candidates, first, end, backs_up)
        return slice(first, self.n_found)

    def back_up(self, rows: slice, rewards: np.ndarray) -> None:
        """Give rows that were grown without `backs_up` their rewards, from 0 to 1."""
        back_up_all(self._tree, self.candidates.notes[rows, LEAF].copy(), rewards.reshape(-1, 1))

    @property
    def fluency(self) -> np.ndarray:
        """The fluency of each candidate, less a penalty if it rests on weak evidence."""
        is_weak = self.candidates.notes[: self.n_found, ALL_MARKS] & bits("weak") != 0
        return self.candidates.fluency[: self.n_found] - _WEAK_PENALTY * is_weak


def length_weights(low: int, high: int) -> np.ndarray:
    weights = np.zeros(high + 1)
    weights[low:] = 1
    return weights

"""Searching the latent space for trees that a user's function scores highly.

Samples of the prior give starting points. From the best, then the second best and so on, CMA-ES (Hansen 2016, in
the `cmaes` library) climbs until it stalls. Many points decode to one tree, which is scored only once.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gvae.errors import InputError, check_range, quote
from gvae.model.vae import GrammarVAE
from gvae.syntax.tree import Tree

MAX_BUDGET = 100_000
Score = Callable[[list[Tree]], ArrayLike]
_SHARE_FOR_STARTS = 0.2  # of the budget
_STEP = 1.0  # CMA-ES's first step, as large as a code's own numbers. A smaller one mostly decodes the same tree again.
_GENERATIONS_IN_BUDGET = 50
_POPULATION_LIMITS = (8, 100)
_PATIENCE = 4  # generations without a better score, before the next start
_POINTS_PER_CALL = 20  # A model may know fewer trees than the budget, so the points decoded are limited too.


class Scored(NamedTuple):
    tree: Tree
    score: float


class _Scorer:
    """Scores points by their trees, within the budget."""

    def __init__(self, model: GrammarVAE, score: Score, budget: int) -> None:
        self._model, self._score, self._budget = model, score, budget
        self._known: dict[tuple[int, ...], float] = {}  # by derivation
        self._n_points = 0

    @property
    def is_spent(self) -> bool:
        return len(self._known) >= self._budget or self._n_points >= _POINTS_PER_CALL * self._budget

    def losses(self, points: np.ndarray) -> tuple[np.ndarray, list[Scored]]:
        """Return minus each point's score, which is infinite if it has none, and the trees that are newly scored."""
        if len(self._model.prior.groups):  # The codes of such a model have one length.
            points = points / np.sqrt(np.square(points).mean(1, keepdims=True))
        self._n_points += len(points)
        derivations = [tuple(rules or ()) for rules in self._model.decode(points)]
        new = [rules for rules in dict.fromkeys(derivations) if rules and rules not in self._known]
        new = new[: self._budget - len(self._known)]
        trees = [self._model.grammar.tree(rules) for rules in new]
        scores = _numbers(self._score(list(trees)), len(trees)) if trees else []
        self._known.update(zip(new, scores, strict=True))
        losses = -np.array([self._known.get(rules, np.nan) for rules in derivations])
        return np.where(np.isnan(losses), np.inf, losses), list(map(Scored, trees, scores))


def explore(model: GrammarVAE, score: Score, budget: int, seed: int) -> Iterator[Scored]:
    """Yield each tree as it is scored, up to `budget` of them."""
    from cmaes import CMA  # Loads SciPy's statistics, which no other tool needs.

    check_range("budget", budget, 1, MAX_BUDGET, whole=True)
    check_range("seed", seed, 0, 2**63, whole=True)
    if not callable(score):
        raise InputError(f"{quote(score)} is no function. Give one from a list of trees to a number for each.")
    rng, scorer = np.random.default_rng(seed), _Scorer(model, score, budget)
    population = int(np.clip(budget // _GENERATIONS_IN_BUDGET, *_POPULATION_LIMITS))
    starts = model.prior.sample(max(population, round(budget * _SHARE_FOR_STARTS)), rng)
    losses, scored = scorer.losses(starts)
    yield from scored
    for start in itertools.cycle(starts[np.argsort(losses, kind="stable")]):
        climber = CMA(start.astype(np.float64), _STEP, seed=int(rng.integers(2**31)), population_size=population)
        lowest, n_stalled = np.inf, 0
        while n_stalled < _PATIENCE:
            if scorer.is_spent:
                return
            points = np.array([climber.ask() for _ in range(population)])
            losses, scored = scorer.losses(points)
            yield from scored
            climber.tell(list(zip(points, losses, strict=True)))
            n_stalled = 0 if losses.min() < lowest else n_stalled + 1
            lowest = min(lowest, losses.min())


def best_first(scored: Iterable[Scored]) -> list[Scored]:
    """Sort by score, and leave out the trees whose score is NaN."""
    return sorted((each for each in scored if not np.isnan(each.score)), key=lambda each: -each.score)


def _numbers(result: ArrayLike, n_trees: int) -> list[float]:
    try:
        numbers = [float(number) for number in result]  # type: ignore[union-attr, arg-type]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != n_trees:
        raise InputError(f"For {n_trees:,} trees, score returned {quote(result)}. Return one number for each tree.")
    return numbers

"""The figures by which a model is judged. Trees come as distinct skeletons with counts, and weigh by those."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from gvae.model.vae import GrammarVAE
from gvae.syntax.derivation import derive
from gvae.syntax.distance import Shapes, distances, shapes, similarities
from gvae.syntax.flat import FlatTrees
from gvae.syntax.tree import Tree

N_QUERIES, N_TARGETS, N_DRAWS, TOP = 60, 1000, 5, 10
N_PAIRS, N_STEPS, MIN_DISTANCE = 500, 9, 8
N_RANDOM_PAIRS = 20_000


class Ranking(NamedTuple):
    spearman: float
    precision: float
    n_pairs: int


class RandomPairs(NamedTuple):
    spearman: float
    mean_cosine: float
    mean_target: float  # of 2 x similarity - 1, which training fits the cosine to
    n_pairs: int


class Interpolation(NamedTuple):
    n_pairs: int
    ends_exact: float  # the share of all ends
    distinct: float  # this and the next two are medians over the pairs
    largest_step: float  # as a share of the distance between the ends
    path: float  # as a multiple of that distance
    no_further: float  # the share of all steps that get no further from the target


def reconstructed(model: GrammarVAE, flat: FlatTrees) -> np.ndarray:
    """Tell for each tree whether greedy decoding of its mean gives it back. One that does not fit is a miss."""
    codes, truths = model.encode(flat), derive(model.automaton, flat).rules()
    fits = np.flatnonzero(~np.isnan(codes[:, 0]))
    exact = np.zeros(flat.n_trees, bool)
    exact[fits] = [decoded == truths[row] for row, decoded in zip(fits, model.decode(codes[fits]), strict=True)]
    return exact


def _sentences(model: GrammarVAE, flat: FlatTrees, counts: np.ndarray) -> tuple[np.ndarray, Shapes, np.ndarray]:
    """Return the codes at length 1, the shapes, and the row of each sentence that the model can hold."""
    codes = model.encode(flat)
    codes /= np.linalg.norm(codes, axis=1, keepdims=True)
    pool = np.repeat(np.arange(flat.n_trees), counts * ~np.isnan(codes[:, 0]))
    return codes, shapes(flat, model.grammar.is_english), pool


def _spearman(truth: np.ndarray, cosines: np.ndarray) -> float:
    return float(spearmanr(truth.ravel(), cosines.ravel())[0]) if np.ptp(truth) else np.nan


def random_pairs(model: GrammarVAE, flat: FlatTrees, counts: np.ndarray, seed: int) -> RandomPairs | None:
    """Compare the cosine with tree similarity on random pairs of two different sentences."""
    codes, trees, pool = _sentences(model, flat, counts)
    if len(pool) <= TOP:
        return None
    rng, n_pairs = np.random.default_rng(seed), min(N_RANDOM_PAIRS, len(pool) * (len(pool) - 1))
    firsts = rng.integers(len(pool), size=n_pairs)
    a, b = pool[firsts], pool[(firsts + rng.integers(1, len(pool), n_pairs)) % len(pool)]
    truth, cosines = similarities(trees, a, trees, b), (codes[a] * codes[b]).sum(1)
    return RandomPairs(_spearman(truth, cosines), float(cosines.mean()), float(2 * truth.mean() - 1), n_pairs)


def ranking(model: GrammarVAE, flat: FlatTrees, counts: np.ndarray, seed: int) -> Ranking | None:
    """Compare the cosine with tree similarity: Spearman's rho over all pairs, and precision at 10.

    Each is the mean of `N_DRAWS` draws of queries and other trees. Ties with the true tenth count as hits.
    """
    codes, trees, pool = _sentences(model, flat, counts)
    rng, figures = np.random.default_rng(seed), []
    n_queries = min(N_QUERIES, len(pool) // 4)
    if len(pool) - n_queries <= TOP:
        return None
    for _ in range(N_DRAWS):
        queries, targets = np.split(rng.permutation(pool)[: n_queries + N_TARGETS], [n_queries])
        truth, cosines = similarities(trees, queries[:, None], trees, targets), codes[queries] @ codes[targets].T
        found = np.take_along_axis(truth, np.argsort(-cosines)[:, :TOP], 1)
        hits = found >= np.sort(truth)[:, -TOP, None] - 1e-9
        figures.append((_spearman(truth, cosines), hits.mean()))
    spearman, precision = np.mean(figures, 0).tolist()
    return Ranking(spearman, precision, N_DRAWS * truth.size)


def interpolation(model: GrammarVAE, flat: FlatTrees, counts: np.ndarray, seed: int) -> Interpolation | None:
    """Decode `N_STEPS` even points on the line between random trees that are `MIN_DISTANCE` or more edits apart."""
    grammar, codes = model.grammar, model.encode(flat)
    trees, weights = shapes(flat, grammar.is_english), counts * ~np.isnan(codes[:, 0])
    if not weights.any():
        return None
    a, b = np.random.default_rng(seed).choice(flat.n_trees, (2, 4 * N_PAIRS), p=weights / weights.sum())
    apart = distances(trees, a, trees, b)
    a, b, apart = (part[apart >= MIN_DISTANCE][:N_PAIRS] for part in (a, b, apart))
    points = np.linspace(codes[a], codes[b], N_STEPS, axis=1, dtype=np.float32)
    decoded = model.decode(points.reshape(-1, model.latent))
    paths = [decoded[first : first + N_STEPS] for first in range(0, len(decoded), N_STEPS)]
    whole = np.array([all(path) for path in paths], bool)
    if not whole.any():
        return None
    a, b, apart, paths = a[whole], b[whole], apart[whole], [path for path in paths if all(path)]
    steps = shapes(grammar.flatten(grammar.tree(step or []) for path in paths for step in path), grammar.is_english)
    rows = np.arange(len(paths) * N_STEPS).reshape(-1, N_STEPS)
    moves, to_go = distances(steps, rows[:, :-1], steps, rows[:, 1:]), distances(steps, rows, trees, b[:, None])
    ends_exact = np.mean([distances(steps, rows[:, 0], trees, a) == 0, to_go[:, -1] == 0])
    distinct = [len({tuple(step or []) for step in path}) for path in paths]
    medians = np.median([distinct, moves.max(1) / apart, moves.sum(1) / apart], axis=1).tolist()
    return Interpolation(len(paths), float(ends_exact), *medians, float(np.mean(np.diff(to_go) <= 0)))  # type: ignore[call-arg]


def rule_counts(trees: Iterable[tuple[Tree, float]]) -> dict[tuple[str, ...], float]:
    """Sum the trees' weights by flat rule: a phrase's label with all its children's, whatever the grammar glues."""
    counts: dict[tuple[str, ...], float] = Counter()  # type: ignore[assignment]
    for tree, weight in trees:
        for node in tree.nodes():
            if not node.is_leaf:
                counts[node.label, *(child.label for child in node.children)] += weight
    return counts


def total_variation(a: Mapping[tuple[str, ...], float], b: Mapping[tuple[str, ...], float]) -> float:
    total_a, total_b = sum(a.values()), sum(b.values())
    return sum(abs(a.get(key, 0) / total_a - b.get(key, 0) / total_b) for key in {*a, *b}) / 2

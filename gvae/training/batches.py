"""Training batches. Each is a function of the seed and its number alone, so a resumed run sees the same data."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from gvae.model.steps import TimeSteps, TreeSteps, by_time, by_tree
from gvae.syntax.derivation import RULE, Derivations, build_automaton, derive
from gvae.syntax.distance import Shapes, shapes, similarities
from gvae.syntax.flat import LABEL_IDS, FlatTrees
from gvae.syntax.grammar import START, Grammar
from gvae.syntax.tree import CLOSING_MARK
from gvae.training import edits
from gvae.training.corpus import Source, mix
from gvae.training.edits import Forest
from gvae.training.paths import edit_paths

_ROW_MULTIPLE = 256
_NEAR_CANDIDATES = 24
_MOST_TABLE_CELLS = 500_000  # A pair whose exact distance takes more work is not trained on.
_LINE_MARGIN = 0.15  # Points nearer an end are left to reconstruction.
_GLUE_COST = 0.15  # The share of a path by which a tree may miss its place, for each glued phrase that it saves.


class Batch(NamedTuple):
    """The encoder reads n trees. The decoder must give those, and then one tree for each point on a line."""

    encoded: TreeSteps
    decoded: TimeSteps
    ends: Tensor  # int64 [2, points]: the two trees whose codes each line joins
    along: Tensor  # float32 [points]: the place on the line, from 0 to 1
    partners: Tensor  # int64 [n, pairs]
    similarity: Tensor  # float32 [n, pairs]: each tree's to its partners
    ceiling: Tensor  # float32 [n, n]: an upper bound of each similarity


class _Trees(NamedTuple):
    """One batch's trees in the forms that the kernels read."""

    shapes: Shapes
    forest: Forest
    work: np.ndarray  # int64 [n]: the exact distance of two trees fills the product of theirs in table cells


def _join(*parts: Any) -> Any:
    """Concatenate named tuples of arrays, field by field."""
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


class BatchMaker:
    """Draws trees by weight, and adds variants of them, their similarities, and trees between them."""

    def __init__(self, grammar: Grammar, sources: list[Source], settings: Mapping[str, Any]) -> None:
        self.grammar, self.automaton = grammar, build_automaton(grammar)
        self.data, self.model, self.seed = settings["data"], settings["model"], settings["seed"]
        self.flat, weights = mix(sources, self.data["count_power"])
        self.bounds, self.counts = np.cumsum(weights)[:-1], np.concatenate([source.counts for source in sources])
        self.shapes = shapes(self.flat, grammar.is_english)
        self.room = 2 * int(np.diff(self.flat.starts).max())
        self.mark = LABEL_IDS[CLOSING_MARK] if grammar.is_english else -1
        self.starts_glue = np.array([rule.rhs == (grammar.glue,) for rule in grammar.rules], float)
        # Mutations favour rare tags, which the data alone would not teach.
        tag_weights = np.bincount(self.shapes.labels[self.shapes.sizes == 1]) ** 0.25
        self.tag_weights = tag_weights / tag_weights.sum()

    def __call__(self, number: int) -> Batch:
        rng, n = np.random.default_rng([self.seed, number]), self.data["batch_size"]
        rows = self._next_in_epoch(number) if self.data["in_epochs"] else np.searchsorted(self.bounds, rng.random(n))
        flat = self._with_variants(rows, rng)
        derivations, kept = derive(self.automaton, flat), shapes(flat, self.grammar.is_english)
        forest = edits.to_forest(*kept, np.arange(n), self.room)
        trees = _Trees(kept, forest, edits.distance_work(forest))
        ends, along, middles = self._lines(trees, derivations, rng)
        weights = np.concatenate([np.ones(n), np.full(len(along), self.model["line_weight"])])
        tensors = map(torch.from_numpy, (ends, along.astype(np.float32), *self._pairs(trees, rng)))
        decoded = by_time(_join(derivations, middles), weights, _ROW_MULTIPLE)
        return Batch(by_tree(derivations, _ROW_MULTIPLE), decoded, *tensors)

    def _next_in_epoch(self, number: int) -> np.ndarray:
        """Return the batch's part of an endless chain of shuffles of all the sentences."""
        n, sentences = self.data["batch_size"], np.repeat(np.arange(len(self.counts)), self.counts)
        first, start = divmod(number * n, len(sentences))
        epochs = range(first, first + (start + n) // len(sentences) + 1)
        shuffles = [np.random.default_rng([self.seed, epoch, 1]).permutation(sentences) for epoch in epochs]
        return np.concatenate(shuffles)[start : start + n]

    def _fits(self, derivations: Derivations) -> np.ndarray:
        return (derivations.lengths > 0) & (derivations.lengths <= self.data["max_steps"])

    def _with_variants(self, rows: np.ndarray, rng: np.random.Generator) -> FlatTrees:
        """Return the trees `rows`, the last of them swapped for variants wherever the model can hold those."""
        n = len(rows)
        n_grafted = int(n * self.data["grafted"])
        n_mutated = int(n * self.data["mutated"]) if self.grammar.is_english else 0
        forest = edits.to_forest(*self.shapes, rows, self.room)
        hosts, donors = (forest.take(rng.integers(n, size=n_grafted)) for _ in range(2))
        grafted = edits.graft(hosts, donors, rng.random((n_grafted, 2)))
        tags = rng.choice(len(self.tag_weights), n_mutated, p=self.tag_weights)
        mutated = edits.mutate(forest.take(rng.integers(n, size=n_mutated)), tags, rng.random((n_mutated, 2)))
        variants, drawn = edits.to_flat(_join(grafted, mutated), START, self.mark), self.flat.take(rows)
        starts = np.concatenate([drawn.starts, drawn.starts[-1] + variants.starts[1:]])
        usable = n + np.flatnonzero(self._fits(derive(self.automaton, variants)))
        return _join(drawn, variants)._replace(starts=starts).take(np.append(np.arange(n - len(usable)), usable))

    def _pairs(self, trees: _Trees, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Measure each tree against its likely nearest neighbours, some of the next nearest, and some at random."""
        sizes, n, n_pairs = trees.forest.sizes, len(trees.work), self.model["pairs"]
        estimates = edits.estimate_distances(trees.forest, len(self.grammar.symbols)).clip(min=0)
        ceiling = (1 - estimates / (sizes[:, None] + sizes)).astype(np.float32)
        ranks = rng.integers(n, size=(n, n_pairs))
        n_nearest, n_near = n_pairs // 2, n_pairs - n_pairs // 4
        ranks[:, :n_nearest] = np.arange(n_nearest)
        ranks[:, n_nearest:n_near] = n_nearest + ranks[:, n_nearest:n_near] % _NEAR_CANDIDATES
        partners = np.take_along_axis(np.argsort(2 * np.eye(n, dtype=np.float32) - ceiling), ranks % n, 1)
        own = np.broadcast_to(np.arange(n)[:, None], partners.shape)
        cheap = trees.work[own] * trees.work[partners] <= _MOST_TABLE_CELLS
        similarity = np.ones(partners.shape, np.float32)
        similarity[cheap] = similarities(trees.shapes, own[cheap], trees.shapes, partners[cheap])
        return np.where(cheap, partners, own), similarity, ceiling

    def _lines(
        self, trees: _Trees, derivations: Derivations, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, Derivations]:
        """Pick points between the codes of two real trees, and the tree that each should decode to.

        A point cannot tell which way its line runs. So the larger tree always gives the start of the trees between.
        """
        n = len(trees.work)
        n_real = max(1, n - int(n * (self.data["grafted"] + self.data["mutated"])))
        ends = rng.integers(n_real, size=(2, int(n * self.data["between"])))
        ends = ends[:, trees.work[ends].prod(0) <= _MOST_TABLE_CELLS]
        order = list(zip(trees.forest.sizes.tolist(), derivations.rules(), strict=True))
        ends = np.where([order[a] < order[b] for a, b in ends.T.tolist()], ends[::-1], ends)
        along = rng.uniform(_LINE_MARGIN, 1 - _LINE_MARGIN, int(ends.shape[1]))
        middles = self._between(trees, np.ascontiguousarray(ends), along)
        fits = self._fits(middles)
        return ends[:, fits], along[fits], middles.keep(fits)

    def _between(self, trees: _Trees, ends: np.ndarray, along: np.ndarray) -> Derivations:
        """Return for each pair the tree on its edit path that is nearest the place `along`, and needs little glue."""
        on_way, pair, share = edit_paths(trees.shapes, trees.forest, *ends)
        flat = edits.to_flat(on_way, START, self.mark)
        derivations = derive(self.automaton, flat)
        owners = np.repeat(np.arange(len(pair)), derivations.lengths)
        n_glued = np.bincount(owners, self.starts_glue[derivations.steps[:, RULE]], len(pair))
        firsts, afters = (np.searchsorted(pair, np.arange(len(along)), side) for side in ("left", "right"))
        added = (n_glued - np.maximum(n_glued[firsts], n_glued[afters - 1])[pair]).clip(min=0)
        cost = np.where(self._fits(derivations), np.abs(share - along[pair]) + _GLUE_COST * added, np.inf)
        return derive(self.automaton, flat.take(np.lexsort((cost, pair))[firsts]))

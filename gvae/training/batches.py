"""Training batches. Each is a function of the seed and its number alone, so a resumed run sees the same data."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from gvae.model.steps import TimeSteps, TreeSteps, by_time, by_tree
from gvae.syntax.derivation import Derivations, build_automaton, derive
from gvae.syntax.distance import Shapes, shapes, similarities, table_sides
from gvae.syntax.flat import LABEL_IDS, FlatTrees
from gvae.syntax.grammar import START, Grammar
from gvae.syntax.tree import CLOSING_MARK
from gvae.training import edits
from gvae.training.corpus import Source, mix
from gvae.training.edits import Forest
from gvae.training.estimates import estimate_distances
from gvae.training.paths import trees_between

_ROW_MULTIPLE = 256
_GROUP_SIZE = 128  # Neighbours are sought within groups of like size, so a batch's cost grows only as its size does.
_SIZE_BLUR = 0.12  # The spread of the random factor on sizes that lets the groups overlap.
_LEVELS, _COLUMN_BITS = 1 << 16, 10  # Of the keys that neighbours are sorted by. A group is under 2 x `_GROUP_SIZE`.
_NEAR_CANDIDATES = 24
_LIKE_SIZED = 0.15  # The share of a batch, on either side of a tree in order of size, that counts as of like size.
MOST_TABLE_CELLS = 4_000_000  # A pair whose exact distance takes more work is not trained on.
_LINE_MARGIN = 0.15  # Points nearer an end are left to reconstruction.
_LINE_NODES = 22  # Larger trees are the ends of lines less often, by the square of their size: each costs more.
_LINKS = np.array(
    [[LABEL_IDS.get(tag, -1) for tag in tags] for tags in ((",", "CC"), ("CC", ""), (":", ""), (",", ""))]
)


class Batch(NamedTuple):
    """The encoder reads n trees. The decoder must give those, and then one tree for each point on a line."""

    encoded: TreeSteps
    decoded: TimeSteps
    ends: Tensor  # int64 [2, points]: the two trees whose codes each line joins
    along: Tensor  # float32 [points]: the place on the line, from 0 to 1
    sizes: Tensor  # float32 [n]: each tree's nodes
    pairs: Tensor  # int64 [2, pairs]: the trees whose exact similarity is known
    similarity: Tensor  # float32 [pairs]
    groups: Tensor  # int64 [groups, members]: trees of like size
    ceiling: Tensor  # float32 [groups, members, members]: an upper bound of each similarity


class _Trees(NamedTuple):
    """One batch's trees in the forms that the kernels read."""

    shapes: Shapes
    forest: Forest
    sides: np.ndarray  # int64 [n, 2]: see `table_sides`

    def are_cheap(self, pairs: np.ndarray) -> np.ndarray:
        """Tell for each of `pairs`, [2, pairs], whether its exact distance is quick enough to train on."""
        return (self.sides[pairs[0]] * self.sides[pairs[1]]).min(1) <= MOST_TABLE_CELLS


def _join(*parts: Any) -> Any:
    """Concatenate named tuples of arrays, field by field."""
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def _with_room(trees: Shapes, rows: np.ndarray) -> Forest:
    """Return the trees `rows`, each with room for any two of them."""
    return edits.to_forest(*trees, rows, 2 * int((trees.starts[rows + 1] - trees.starts[rows]).max()))


class BatchMaker:
    """Draws trees by weight, and adds variants of them, their similarities, and trees between them."""

    def __init__(self, grammar: Grammar, sources: list[Source], settings: Mapping[str, Any]) -> None:
        self.grammar, self.automaton = grammar, build_automaton(grammar)
        self.data, self.model, self.seed = settings["data"], settings["model"], settings["seed"]
        self.flat, weights = mix(sources, self.data["count_power"])
        self.bounds, self.counts = np.cumsum(weights)[:-1], np.concatenate([source.counts for source in sources])
        self.shapes = shapes(self.flat, grammar.is_english)
        self.mark = LABEL_IDS[CLOSING_MARK] if grammar.is_english else -1
        # Mutations favour rare tags, which the data alone would not teach.
        tag_weights = np.bincount(self.shapes.labels[self.shapes.sizes == 1]) ** 0.25
        self.tag_weights = tag_weights / tag_weights.sum()

    def __call__(self, number: int) -> Batch:
        rng, n = np.random.default_rng([self.seed, number]), self.data["batch_size"]
        rows = self._next_in_epoch(number) if self.data["in_epochs"] else np.searchsorted(self.bounds, rng.random(n))
        flat = self._with_variants(rows, rng)
        derivations, trees = derive(self.automaton, flat), self._forms(flat)
        ends, along, middles = self._lines(trees, rng)
        weights = np.concatenate([np.ones(n), np.full(len(along), self.model["line_weight"])])
        sizes = trees.forest.sizes.astype(np.float32)
        tensors = map(torch.from_numpy, (ends, along.astype(np.float32), sizes, *self._pairs(trees, rng)))
        decoded = by_time(_join(derivations, middles), weights, _ROW_MULTIPLE)
        return Batch(by_tree(derivations, _ROW_MULTIPLE), decoded, *tensors)

    def share_too_large(self) -> float:
        """Return the share of random pairs of training trees that the cosine and line terms must leave out."""
        n = _GROUP_SIZE
        rows = np.searchsorted(self.bounds, np.random.default_rng(self.seed).random(n))
        return 1 - float(self._forms(self.flat.take(rows)).are_cheap(np.indices((n, n)).reshape(2, -1)).mean())

    def _forms(self, flat: FlatTrees) -> _Trees:
        kept = shapes(flat, self.grammar.is_english)
        return _Trees(kept, _with_room(kept, np.arange(flat.n_trees)), table_sides(kept))

    def _next_in_epoch(self, number: int) -> np.ndarray:
        """Return the batch's part of an endless chain of shuffles of all the sentences."""
        n, sentences = self.data["batch_size"], np.repeat(np.arange(len(self.counts)), self.counts)
        first, start = divmod(number * n, len(sentences))
        epochs = range(first, first + (start + n) // len(sentences) + 1)
        shuffles = [np.random.default_rng([self.seed, epoch, 1]).permutation(sentences) for epoch in epochs]
        return np.concatenate(shuffles)[start : start + n]

    def _with_variants(self, rows: np.ndarray, rng: np.random.Generator) -> FlatTrees:
        """Return the trees `rows`, the last of them swapped for variants wherever the model can hold those."""
        n, forest = len(rows), _with_room(self.shapes, rows)
        hosts, donors = (forest.take(each) for each in rng.integers(n, size=(2, int(n * self.data["grafted"]))))
        edited = [edits.graft(hosts, donors, rng.random((len(hosts.sizes), 2)))]
        if self.grammar.is_english:
            edited += [self._mutated(forest, rng), *([self._joined(forest, rng)] if self.data["joined"] else [])]
        variants, drawn = edits.to_flat(_join(*edited), START, self.mark), self.flat.take(rows)
        starts = np.concatenate([drawn.starts, drawn.starts[-1] + variants.starts[1:]])
        usable = n + np.flatnonzero(derive(self.automaton, variants).fit_in(self.data["max_steps"]))[:n]
        return _join(drawn, variants)._replace(starts=starts).take(np.append(np.arange(n - len(usable)), usable))

    def _mutated(self, forest: Forest, rng: np.random.Generator) -> Forest:
        n = int(len(forest.sizes) * self.data["mutated"])
        tags = rng.choice(len(self.tag_weights), n, p=self.tag_weights)
        return edits.mutate(forest.take(rng.integers(len(forest.sizes), size=n)), tags, rng.random((n, 2)))

    def _joined(self, forest: Forest, rng: np.random.Generator) -> Forest:
        """Make trees longer than the data's from its long ones: half by coordination, half by deep grafts."""
        n, weights = int(len(forest.sizes) * self.data["joined"]), forest.sizes**2.0
        hosts, donors = (forest.take(each) for each in rng.choice(len(weights), (2, n), p=weights / weights.sum()))
        half, rest = slice(n // 2), slice(n // 2, n)
        links = _LINKS[rng.integers(len(_LINKS), size=n // 2)]
        topmost = rng.random((n - n // 2, 2)) * [1, 0]  # The donor gives its first subtree with the host's label.
        coordinated = edits.coordinate(hosts.take(half), donors.take(half), LABEL_IDS["S"], links)
        return _join(coordinated, edits.graft(hosts.take(rest), donors.take(rest), topmost))

    def _pairs(self, trees: _Trees, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Return the last four fields of a batch.

        Of each six partners of a tree, two are its likely nearest neighbours, one is fairly near, two are of like
        size, and one is any tree.
        """
        sizes, n = trees.forest.sizes, len(trees.sides)
        by_size, n_groups = np.argsort(sizes * rng.lognormal(0, _SIZE_BLUR, n)), max(1, n // _GROUP_SIZE)
        groups = by_size[n % n_groups :].reshape(n_groups, -1)
        groups = np.take_along_axis(groups, np.argsort(sizes[groups]), 1)
        estimates = np.stack([estimate_distances(trees.forest, rows, len(self.grammar.symbols)) for rows in groups])
        nodes = sizes[groups].astype(np.float32)
        ceiling = 1 - estimates.astype(np.float32) / (nodes[:, :, None] + nodes[:, None])

        n_pairs, width = self.model["pairs"], groups.shape[1]
        n_nearest, n_near, n_any = n_pairs // 3, n_pairs // 6, -(-n_pairs // 6)
        ranks = np.broadcast_to(np.arange(n_nearest + n_near), (*groups.shape, n_nearest + n_near)).copy()
        ranks[..., n_nearest:] += rng.integers(_NEAR_CANDIDATES, size=(*groups.shape, n_near))
        places = np.take_along_axis(_nearest_first(ceiling), ranks % width, 2)
        near = groups[np.arange(n_groups)[:, None, None], places]
        reach = np.repeat([1 + int(_LIKE_SIZED * n), n], [n_pairs - n_nearest - n_near - n_any, n_any])
        own = np.arange(n)[:, None]
        drawn = by_size[rng.integers(np.maximum(own - reach, 0), np.minimum(own + reach + 1, n))]

        pairs = _distinct_pairs(n, (groups[:, :, None], near), (by_size[:, None], drawn))
        pairs = pairs[:, trees.are_cheap(pairs)]
        return pairs, similarities(trees.shapes, pairs[0], trees.shapes, pairs[1]).astype(np.float32), groups, ceiling

    def _lines(self, trees: _Trees, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, Derivations]:
        """Pick points between the codes of two real trees, and the tree that each should decode to.

        A point cannot tell which way its line runs. So the larger tree always gives the start of the trees between.
        """
        n, (nodes, sizes) = len(trees.sides), trees.forest
        n_real = max(1, n - int(n * (self.data["grafted"] + self.data["mutated"] + self.data["joined"])))
        weights = np.maximum(sizes[:n_real], _LINE_NODES) ** -2.0
        ends = rng.choice(n_real, (2, int(n * self.data["between"])), p=weights / weights.sum())
        ends = ends[:, trees.are_cheap(ends)]
        # Trees of one size are ordered by their bytes, which any two batches do alike.
        rank = np.lexsort((nodes.reshape(n, -1).view(f"S{nodes[0].nbytes}")[:, 0], sizes)).argsort()
        ends = np.where(rank[ends[0]] < rank[ends[1]], ends[::-1], ends)
        along = rng.uniform(_LINE_MARGIN, 1 - _LINE_MARGIN, int(ends.shape[1]))
        between = trees_between(trees.shapes, trees.forest, ends, along, self.automaton, self.mark)
        middles = derive(self.automaton, edits.to_flat(between, START, self.mark))
        fits = middles.fit_in(self.data["max_steps"])
        return ends[:, fits], along[fits], middles.keep(fits)


def _nearest_first(ceiling: np.ndarray) -> np.ndarray:
    """Order each row's columns by falling value, its own last. Sorting keys that end in them beats `argsort`."""
    width = ceiling.shape[-1]
    keys = ((1 - ceiling) * _LEVELS).astype(np.int32) << _COLUMN_BITS | np.arange(width, dtype=np.int32)
    keys[:, np.arange(width), np.arange(width)] += 2 * _LEVELS << _COLUMN_BITS
    return np.sort(keys) & (1 << _COLUMN_BITS) - 1


def _distinct_pairs(n: int, *partners: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Return int64 [2, pairs], with each pair of two trees once. The two arrays of each of `partners` broadcast."""
    keys = np.sort(np.concatenate([(np.minimum(a, b) * n + np.maximum(a, b)).ravel() for a, b in partners]))
    pairs = np.stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], n))
    return pairs[:, pairs[0] != pairs[1]]

"""The Python interface to a trained Grammar VAE."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike

from gvae.errors import InputError, check_range, quote
from gvae.io.batches import chunks_of_text
from gvae.io.files import PathLike, as_path
from gvae.io.locations import BUNDLED
from gvae.latent.comparison import Comparison, Profile, compare, profile
from gvae.latent.index import EncodedAgain, Hit, Index, Part, build_part, check_k, directions, nearest
from gvae.latent.optimisation import Score, Scored, best_first, explore
from gvae.latent.variety import Diversity, measure_diversity
from gvae.model.vae import GrammarVAE
from gvae.parsing.devices import choose_device
from gvae.parsing.structures import ParserChoice, Structure, StructureReader
from gvae.syntax.derivation import derive
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import FlatTrees
from gvae.syntax.tree import ROOT, Tree

BUNDLED_MODEL = BUNDLED / "gvae"
CHUNK_SIZE = 4096
PART_SIZE = 32_768  # Items in one part of an index. Larger parts hold fewer copies of a skeleton.
MAX_SAMPLES, MAX_STEPS = 1_000_000, 1000
UNFINISHED = Tree(ROOT)  # What the paper's decoder gives when it runs out of steps.


class Encoded(NamedTuple):
    """The items that the model can take, and the errors of the others by their place among all."""

    places: list[int]
    trees: list[Tree]
    flat: FlatTrees
    codes: np.ndarray
    errors: dict[int, InputError]


class Sentences(NamedTuple):
    """The sentences of some items, encoded. `encoded` counts sentences, and `owners` has the item of each."""

    items: list[Structure]
    owners: list[int]
    encoded: Encoded

    @property
    def texts(self) -> list[str]:
        """The text of each sentence that has a code."""
        taken = [self.items[place] for place in self.encoded.places]
        return [item.strip() if isinstance(item, str) else item.text for item in taken]

    def part(self, first_position: int) -> Part:
        positions = [first_position + self.owners[place] for place in self.encoded.places]
        return build_part(self.encoded.flat, self.encoded.codes, self.texts, positions)

    def profile(self, english: bool) -> Profile:
        return profile(self.texts, self.encoded.trees, self.encoded.codes, english)


class SyntaxSpace:
    """A latent space of syntax. A structure is a sentence, a tag sequence, brackets or a `Tree`.

    With a model of a user's own grammar, it is a string or a `Tree` of that grammar.
    `index`, `search`, `diversity` and `compare` split their items into sentences; elsewhere several are refused.
    """

    def __init__(self, model: GrammarVAE, parser: ParserChoice = None) -> None:
        self.model, self.is_bundled = model, False
        self._reader = StructureReader(model.grammar, parser, model.settings["data"].get("from_tags", False))

    @classmethod
    def load(cls, path: PathLike | None = None, parser: ParserChoice = None, device: str = "auto") -> "SyntaxSpace":
        """Load the bundled model, or the folder that training printed. The parser loads when a sentence needs it."""
        path = BUNDLED_MODEL if path is None else path
        space = cls(GrammarVAE.load(path).to(choose_device(device)), parser)
        space.is_bundled = as_path(path).resolve() == BUNDLED_MODEL
        return space

    @property
    def is_english(self) -> bool:
        return self.model.grammar.is_english

    @cached_property
    def digest(self) -> str:
        """A name for the encoder. Codes can be compared only if their digests are equal."""
        digest = hashlib.sha256(self.model.grammar.digest.encode())
        for weights in self.model.encoder.parameters():
            digest.update(weights.detach().cpu().numpy().tobytes())
        return digest.hexdigest()[:16]

    def structure(self, item: Structure, partial: bool = False) -> Tree:
        """Return the normalised tree of one structure. With `partial` it may hold empty phrases such as `(NP)`."""
        [tree] = self.structures([item], partial)
        if isinstance(tree, InputError):
            raise tree
        return tree

    def structures(self, items: Sequence[Structure], partial: bool = False) -> list[Tree | InputError]:
        """Return each structure's tree, or in its place the error that says why it has none."""
        return self._reader.read(items, partial)

    def parse(self, items: Iterable[Structure]) -> list[Tree]:
        """Return the trees, with the words of those items that have words."""
        trees = []
        for tree in (tree for chunk in _chunked(items) for tree in self.structures(chunk)):
            if isinstance(tree, InputError):
                raise tree
            trees.append(tree)
        return trees

    def encode(self, items: Iterable[Structure]) -> np.ndarray:
        """Return the means, as float32 [items, latent]."""
        codes = [self._encode_all(chunk).codes for chunk in _chunked(items)]
        return np.concatenate(codes) if codes else np.empty((0, self.model.latent), np.float32)

    def encode_flat(self, flat: FlatTrees) -> np.ndarray:
        """Encode normalised trees without checks. A tree that the model cannot hold gets a row of NaN."""
        return self.model.encode(flat)

    def encode_each(self, items: Sequence[Structure]) -> Encoded:
        """Encode what can be encoded, and say what is wrong with the rest."""
        results = self.structures(items)
        errors = {place: result for place, result in enumerate(results) if isinstance(result, InputError)}
        places = [place for place in range(len(results)) if place not in errors]
        trees = [result for result in results if isinstance(result, Tree)]
        flat = self.model.grammar.flatten(trees)
        codes = self.encode_flat(flat)
        if not (missed := np.isnan(codes[:, 0])).any():
            return Encoded(places, trees, flat, codes, errors)
        lengths = derive(self.model.automaton, flat).lengths
        errors |= {places[row]: self._cannot_hold(items[places[row]], lengths[row]) for row in np.flatnonzero(missed)}
        rows = np.flatnonzero(~missed)
        kept = [places[row] for row in rows], [trees[row] for row in rows], flat.take(rows), codes[rows]
        return Encoded(*kept, dict(sorted(errors.items())))

    def encode_sentences(self, items: Sequence[Structure]) -> Sentences:
        """Like `encode_each`, for items that may each hold several sentences."""
        split = [self._reader.split(item) for item in items]
        sentences = [sentence for each in split for sentence in each]
        owners = [owner for owner, each in enumerate(split) for _ in each]
        return Sentences(sentences, owners, self.encode_each(sentences))

    def decode(self, z: ArrayLike) -> list[Tree]:
        """Return the skeleton of each row of `z`."""
        try:
            codes = np.atleast_2d(np.asarray(_on_host(z), np.float32))
        except (TypeError, ValueError):
            raise InputError(f"{quote(z)} is not an array of numbers. Give rows such as encode returns.") from None
        if codes.shape[1:] != (self.model.latent,) or not np.isfinite(codes).all():
            raise InputError(
                f"Cannot decode this {codes.shape} array. Give rows of {self.model.latent} finite numbers."
            )
        return [self.model.grammar.tree(rules) if rules else UNFINISHED for rules in self.model.decode(codes)]

    def similarity(self, a: Structure, b: Structure) -> float:
        """Return the cosine of the two means."""
        first, second = directions(self.encode([a, b]).astype(np.float64))
        return round(float(first @ second), 9)

    def distance(self, a: Structure, b: Structure) -> int:
        """Return the exact tree edit distance between the two skeletons. The model plays no part in it."""
        both = shapes(self.model.grammar.flatten(self.parse([a, b])), self.is_english)
        return int(distances(both, np.array([0]), both, np.array([1]))[0])

    def interpolate(self, a: Structure, b: Structure, steps: int = 9) -> list[Tree]:
        """Decode `steps` even points on the line from the mean of `a` to that of `b`, both included."""
        check_range("steps", steps, 2, MAX_STEPS, whole=True)
        first, last = self.encode([a, b])
        return self.decode(np.linspace(first, last, steps))

    def sample(self, n: int = 10, seed: int = 0) -> list[Tree]:
        """Decode `n` draws from the model's prior."""
        check_range("n", n, 1, MAX_SAMPLES, whole=True)
        check_range("seed", seed, 0, 2**63, whole=True)
        rng = np.random.default_rng(seed)
        sizes = [min(CHUNK_SIZE, n - first) for first in range(0, n, CHUNK_SIZE)]
        return [tree for size in sizes for tree in self.decode(self.model.prior.sample(size, rng))]

    def optimise(self, score: Score, budget: int = 5000, seed: int = 0) -> list[Scored]:
        """Search for the trees that `score` rates highest. Return those that it rated, at most `budget`, best first.

        `score` takes a list of trees and returns a number for each. A tree that gets NaN is left out.
        """
        return best_first(explore(self.model, score, budget, seed))

    def index(self, items: Iterable[Structure]) -> Index:
        """Encode items once, for many searches."""
        return Index(self.digest, list(self._parts(items)), self.is_bundled)

    def adopt(self, index: Index) -> Index:
        """Return the index with this model's codes. The bundled model takes over those of earlier bundled models."""
        if index.model == self.digest:
            return index
        if not (index.by_bundled and self.is_bundled):
            raise InputError("The index was made with another model. Search it with that one, or make a new index.")
        return Index(self.digest, EncodedAgain(index.parts, self.encode_flat), by_bundled=True)

    def search(self, query: Structure, items: Iterable[Structure] | Index, k: int = 10) -> list[Hit]:
        """Return the `k` items nearest to `query` by tree distance, best first, among those with a high cosine.

        If the query is a question, questions come first.
        """
        check_k(k)
        target = Sentences([query], [0], self._encode_all([query])).part(0)
        parts = self.adopt(items).parts if isinstance(items, Index) else self._parts(items)
        return nearest(target, parts, k, self.is_english)

    def diversity(self, items: Iterable[Structure]) -> Diversity:
        """Return the share of distinct skeletons, the mean cosine distance of pairs, and the commonest skeletons."""
        encoded = (sentences.encoded for sentences in self._all_sentences(items))
        return measure_diversity(([self.describe(tree) for tree in each.trees], each.codes) for each in encoded)

    def compare(
        self, items: Iterable[Structure], other_items: Iterable[Structure], rules: int = 10, seed: int = 0
    ) -> Comparison:
        """Return the diversity of both at equal size and matched lengths, and the `rules` rules that differ most."""
        a, b = ((each.profile(self.is_english) for each in self._all_sentences(side)) for side in (items, other_items))
        return compare(a, b, rules, seed)

    def describe(self, tree: Tree) -> str:
        """Return the skeleton in brackets or, for a user's own grammar, the string."""
        return str(tree.skeleton()) if self.is_english else tree.text

    def _parts(self, items: Iterable[Structure]) -> Iterator[Part]:
        position = 0
        for sentences in self._all_sentences(items, PART_SIZE):
            yield sentences.part(position)
            position += sentences.owners[-1] + 1

    def _all_sentences(self, items: Iterable[Structure], size: int = 0) -> Iterator[Sentences]:
        for sentences in map(self.encode_sentences, _chunked(items, size)):
            _raise_first_error(sentences.encoded)
            yield sentences

    def _encode_all(self, items: Sequence[Structure]) -> Encoded:
        encoded = self.encode_each(items)
        _raise_first_error(encoded)
        return encoded

    def _cannot_hold(self, item: Structure, length: int) -> InputError:
        if not length:
            return InputError(f"{quote(item)} needs a rule that this model's grammar lacks. Use another model.")
        return InputError(
            f"{quote(item)} needs {length} rules, but this model holds {self.model.max_steps}. "
            "Shorten it, or train with a larger data.max_steps."
        )


def _raise_first_error(encoded: Encoded) -> None:
    if encoded.errors:
        raise next(iter(encoded.errors.values()))


def _on_host(z: Any) -> Any:
    """NumPy takes no tensor that has gradients, is on a GPU or is in bfloat16, nor a list of such."""
    if isinstance(z, list | tuple):
        return [_on_host(row) if isinstance(row, torch.Tensor) else row for row in z]
    return z.detach().float().cpu().numpy() if isinstance(z, torch.Tensor) else z


def _chunked(items: Iterable[Structure], size: int = 0) -> Iterator[list[Structure]]:
    if isinstance(items, str | Tree) or not isinstance(items, Iterable):
        raise InputError(f"{quote(items)} is not a list of structures. Put it in a list.")
    return chunks_of_text(items, size or CHUNK_SIZE, lambda item: item)

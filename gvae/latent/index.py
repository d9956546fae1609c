"""Search by syntax: the cosine finds candidates, and the exact tree distance ranks them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gvae.errors import check_range
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import FlatTrees

MAX_K = 10_000
_MIN_CANDIDATES = 100
_CANDIDATES_PER_HIT = 10


class Hit(NamedTuple):
    position: int  # among the items searched, from 0
    text: str
    cosine: float
    distance: int


class Part(NamedTuple):
    """Some encoded items. Those with the same skeleton share one code and one tree."""

    directions: np.ndarray  # float32 [skeletons, latent], of length 1
    labels: np.ndarray  # this and the next two are the skeletons' `FlatTrees`
    n_children: np.ndarray
    starts: np.ndarray
    skeleton: np.ndarray  # int64 [items]
    positions: np.ndarray  # int64 [items]
    text: np.ndarray  # uint8: the items' UTF-8, end to end
    text_starts: np.ndarray  # int64 [items + 1]

    @property
    def flat(self) -> FlatTrees:
        return FlatTrees(self.labels, self.n_children, self.starts)


class Index(NamedTuple):
    """Items encoded once, to be searched many times. `model` is the digest of the model that encoded them."""

    model: str
    parts: Iterable[Part]
    by_bundled: bool = False  # whether that was the bundled model of some release


def directions(codes: np.ndarray) -> np.ndarray:
    """Scale codes to length 1, so that their products are cosines."""
    return codes / np.linalg.norm(codes, axis=-1, keepdims=True)


def build_part(flat: FlatTrees, codes: np.ndarray, texts: Sequence[str], positions: Sequence[int]) -> Part:
    nodes, bounds = np.stack([flat.labels, flat.n_children], 1), flat.starts.tolist()
    firsts: dict[bytes, int] = {}
    first = [firsts.setdefault(nodes[bounds[row] : bounds[row + 1]].tobytes(), row) for row in range(flat.n_trees)]
    rows, skeleton = np.unique(np.array(first, np.int64), return_inverse=True)
    encoded = [text.encode(errors="replace") for text in texts]
    text, text_starts = np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])
    return Part(directions(codes[rows]), *flat.take(rows), skeleton, np.array(positions, np.int64), text, text_starts)


class EncodedAgain:
    """Parts with new codes for their stored trees, made as they are read. `encode` gives NaN for a tree too large."""

    def __init__(self, parts: Iterable[Part], encode: Callable[[FlatTrees], np.ndarray]) -> None:
        self._parts, self._encode = parts, encode

    def __iter__(self) -> Iterator[Part]:
        for part in self._parts:
            # Such a tree stays in the index, with a cosine of 0 to every query.
            yield part._replace(directions=np.nan_to_num(directions(self._encode(part.flat))))


def check_k(k: int) -> None:
    check_range("k", k, 1, MAX_K, whole=True)


def nearest(query: FlatTrees, code: np.ndarray, parts: Iterable[Part], k: int, english: bool) -> list[Hit]:
    """Return the `k` best by tree distance, then cosine, then position. Only one part is in memory at a time."""
    check_k(k)
    target, direction = shapes(query, english), directions(code)
    n_candidates = max(_MIN_CANDIDATES, _CANDIDATES_PER_HIT * k)
    best: list[Hit] = []
    floor, highest = -np.inf, np.empty(0, np.float32)
    for part in parts:
        cosines = part.directions @ direction
        # A candidate must be among the best so far, so later parts add few.
        highest = np.sort(np.concatenate([highest, cosines[cosines >= floor]]))[-n_candidates:]
        floor = highest[0] if len(highest) == n_candidates else floor
        if not len(rows := np.flatnonzero(cosines >= floor)):
            continue
        apart = np.full(len(cosines), -1)
        apart[rows] = distances(target, np.array(0), shapes(part.flat.take(rows), english), np.arange(len(rows)))
        items = np.flatnonzero(apart[part.skeleton] >= 0)
        rounded, found = cosines[part.skeleton[items]].astype(np.float64).round(5), apart[part.skeleton[items]]
        for place in np.lexsort((-rounded, found))[:k]:
            start, end = part.text_starts[items[place] : items[place] + 2]
            text = part.text[start:end].tobytes().decode()
            best.append(Hit(int(part.positions[items[place]]), text, float(rounded[place]), int(found[place])))
        best = sorted(best, key=lambda hit: (hit.distance, -hit.cosine, hit.position))[:k]
    return best

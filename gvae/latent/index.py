"""Search by syntax: the cosine finds candidates, and the exact tree distance ranks them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gvae.errors import check_range
from gvae.syntax.convention import QUESTIONS
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import LABEL_IDS, FlatTrees

MAX_K = 10_000
_MIN_CANDIDATES = 100
_CANDIDATES_PER_HIT = 10
_QUESTION_BONUS = 3  # More than any two cosines differ by.
_QUESTION_LABELS = [LABEL_IDS[label] for label in QUESTIONS]


class Hit(NamedTuple):
    position: int  # among the items searched, from 0; the sentences of one item share it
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


def questions(part: Part) -> np.ndarray:
    """Tell for each item whether it is a question, by its top phrase or by its question mark."""
    by_tree = np.isin(part.labels[part.starts[:-1] + 1], _QUESTION_LABELS)
    return by_tree[part.skeleton] | (part.text[part.text_starts[1:] - 1] == ord("?"))


def nearest(query: Part, parts: Iterable[Part], k: int, english: bool) -> list[Hit]:
    """Return the `k` best by tree distance, then cosine, then position. Only one part is in memory at a time.

    For a question, questions come first: a tiny tree is fewer edits from it than a longer question is.
    """
    check_k(k)
    target, wants_question = shapes(query.flat, english), english and questions(query)[0]
    n_candidates = max(_MIN_CANDIDATES, _CANDIDATES_PER_HIT * k)
    best: list[tuple[bool, Hit]] = []  # whether it comes after the questions, and the hit
    floor, highest = -np.inf, np.empty(0, np.float32)
    for part in parts:
        cosines = part.directions @ query.directions[0]
        is_favoured = questions(part) if wants_question else np.zeros(len(part.skeleton), bool)
        promise = cosines.copy()
        promise[part.skeleton[is_favoured]] += _QUESTION_BONUS
        # A candidate must be among the best so far, so later parts add few.
        highest = np.sort(np.concatenate([highest, promise[promise >= floor]]))[-n_candidates:]
        floor = highest[0] if len(highest) == n_candidates else floor
        if not len(rows := np.flatnonzero(promise >= floor)):
            continue
        apart = np.full(len(cosines), -1)
        apart[rows] = distances(target, np.array(0), shapes(part.flat.take(rows), english), np.arange(len(rows)))
        items = np.flatnonzero(apart[part.skeleton] >= 0)
        rounded, found = cosines[part.skeleton[items]].astype(np.float64).round(5), apart[part.skeleton[items]]
        for place in np.lexsort((-rounded, found, ~is_favoured[items]))[:k]:
            item = items[place]
            text = part.text[part.text_starts[item] : part.text_starts[item + 1]].tobytes().decode()
            hit = Hit(int(part.positions[item]), text, float(rounded[place]), int(found[place]))
            best.append((not is_favoured[item], hit))
        best = sorted(best, key=lambda pair: (pair[0], pair[1].distance, -pair[1].cosine, pair[1].position))[:k]
    return [hit for _, hit in best]

"""A generator's word2vec vectors, which are stored in 8 bits."""

from collections.abc import Mapping, Sequence

import numpy as np

from mcts_nlg.stored.model import Model
from mcts_nlg.stored.packing import pack_lines, unpack_lines


def pack_vectors(vectors: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return the arrays that `WordVectors` reads. Only directions are kept. Words are in lower case."""
    rows = np.array(list(vectors.values()), np.float32)
    rows *= 127 / np.maximum(np.abs(rows).max(1, keepdims=True), 1e-12)
    return {"vectors": rows.round().astype(np.int8), "vectors.words": pack_lines(vectors)}


class WordVectors:
    """Case is ignored. A generator that was fitted without vectors knows no word."""

    def __init__(self, model: Model) -> None:
        has_vectors = "vectors" in model.arrays
        words = unpack_lines(model.arrays["vectors.words"]) if has_vectors else []
        rows = model.arrays["vectors"].astype(np.float32) if has_vectors else np.zeros((0, 1), np.float32)
        self._rows = {word: row for row, word in enumerate(words)}
        self._units = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._rows

    def cosine(self, a: str, b: str) -> float | None:
        """Return None if either word has no vector."""
        return float(self.cosines(a, [b])[0]) if a in self and b in self else None

    def cosines(self, word: str, others: Sequence[str]) -> np.ndarray:
        """Return the cosine of `word`, which must have a vector, to each of `others`; NaN for one that has none."""
        rows = np.array([self._rows.get(other.lower(), -1) for other in others], np.int64)
        # No matrix product: its rounding varies with the BLAS threads, and a seed must give the same sentences.
        products = (self._units[rows] * self._units[self._rows[word.lower()]]).sum(1, dtype=np.float64)
        return np.where(rows >= 0, products.clip(-1, 1), np.nan)

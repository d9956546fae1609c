"""How varied the syntax of many items is, counted in flat memory."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.latent.index import directions

N_COMMONEST = 10


class Diversity(NamedTuple):
    distinct_share: float  # distinct skeletons / items
    mean_distance: float  # 1 - cosine, over all pairs of items
    commonest: list[tuple[str, int]]  # skeletons with their counts


def measure_diversity(chunks: Iterable[tuple[Sequence[str], np.ndarray]]) -> Diversity:
    """Each chunk holds skeletons in brackets and their codes. The counts live in a temporary file."""
    total = np.zeros(1)
    with closing(sqlite3.connect("")) as store:
        store.execute("CREATE TABLE counts (skeleton TEXT PRIMARY KEY, n INTEGER) WITHOUT ROWID")
        for skeletons, codes in chunks:
            rows = ((skeleton,) for skeleton in sorted(skeletons))
            store.executemany("INSERT INTO counts VALUES (?, 1) ON CONFLICT DO UPDATE SET n = n + 1", rows)
            total = total + directions(codes.astype(np.float64)).sum(0)
        n_distinct, n = store.execute("SELECT COUNT(*), SUM(n) FROM counts").fetchone()
        commonest = store.execute("SELECT * FROM counts ORDER BY n DESC, skeleton LIMIT ?", (N_COMMONEST,)).fetchall()
    if not n_distinct:
        raise InputError("There is nothing to measure. Give at least one item that the model can take.")
    return Diversity(n_distinct / n, mean_cosine_distance(total, n), commonest)


def mean_cosine_distance(total: np.ndarray, n: int) -> float:
    """Return the mean of 1 - cosine over all pairs of `n` directions, from their sum."""
    # The squared length of the sum holds each pair's cosine twice, and each item's own once.
    mean_cosine = (total @ total - n) / (n * (n - 1)) if n > 1 else 1
    return max(0.0, round(float(1 - mean_cosine), 6))

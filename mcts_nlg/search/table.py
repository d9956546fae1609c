"""One hash table for everything that was counted: n-grams, co-occurrences and the contexts of phrases.

A key packs a section number and three ids below `ID_LIMIT`. Id 0 stands for an unused place.
"""

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel

ID_BITS = 18
ID_LIMIT = 1 << ID_BITS
MISSING = -1
# Stored generators hold these numbers. The sections from FIRST_NAMED on are named in each generator's settings.
NGRAM, TOGETHER, FOLLOWS, FIRST_NAMED = 1, 3, 4, 8
_MIX = -0x61C8864680B583EB  # 2^64 over the golden ratio, as a signed number


def pack_key(section: int, a: int, b: int, c: int) -> int:
    return ((section << ID_BITS | a) << ID_BITS | b) << ID_BITS | c


key_of = lean_inner(pack_key)


def build_table(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return int64 [slots, 2]: a key and its non-negative value in each used slot, by linear probing."""
    table = np.zeros((1 << int(1.5 * len(keys) + 1).bit_length(), 2), np.int64)
    _fill(table, keys, values)
    return table


@lean_inner
def multiply_add(a: int, b: int, c: int) -> int:
    """Return a * b + c modulo 2^64. The compiler may assume that signed numbers never overflow, so these are not."""
    return np.int64(np.uint64(a) * np.uint64(b) + np.uint64(c))  # type: ignore[return-value]


@lean_inner
def mix(state: int, value: int) -> int:
    """Fold `value` into a 64-bit hash."""
    state = multiply_add(state ^ value, _MIX, 0)
    return state ^ (state >> 29)


@lean_inner
def _slot(table: np.ndarray, key: int) -> int:
    slot = (multiply_add(key ^ (key >> 31), _MIX, 0) >> 32) & (len(table) - 1)
    while table[slot, 0] != key and table[slot, 0] != 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@lean_kernel
def _fill(table: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(keys)):
        slot = _slot(table, keys[row])
        table[slot, 0], table[slot, 1] = keys[row], values[row]


@lean_kernel
def look_up(table: np.ndarray, key: int) -> int:
    slot = _slot(table, key)
    return table[slot, 1] if table[slot, 0] else MISSING


@lean_inner
def together(table: np.ndarray, a: int, b: int) -> int:
    """Return how many sentences have both terms; 0 for fewer than two. Term 0 stands for every sentence."""
    return max(look_up(table, key_of(TOGETHER, 0, min(a, b), max(a, b))), 0)


@lean_inner
def lift(table: np.ndarray, a: int, b: int) -> float:
    """Return how much more often than by chance two terms share a sentence. It is near 1 when both are rare."""
    expected = together(table, 0, a) * together(table, 0, b) / together(table, 0, 0)
    return (together(table, a, b) + 0.5) / (expected + 0.5)

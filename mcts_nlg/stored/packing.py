"""Strings and numbers as compressed byte arrays, for the model folder."""

import zlib
from collections.abc import Iterable

import numpy as np


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer(zlib.compress("".join(f"{line}\n" for line in lines).encode(), 9), np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    return zlib.decompress(packed.tobytes()).decode().split("\n")[:-1]


def pack_array(array: np.ndarray) -> np.ndarray:
    """Compress little-endian numbers one byte place at a time, since their high bytes are mostly alike."""
    return np.frombuffer(zlib.compress(array.reshape(-1, 1).view(np.uint8).T.tobytes(), 9), np.uint8)


def unpack_array(packed: np.ndarray, dtype: str, *shape: int) -> np.ndarray:
    places = np.frombuffer(zlib.decompress(packed.tobytes()), np.uint8).reshape(np.dtype(dtype).itemsize, -1)
    return places.T.copy().view(dtype).reshape(shape)

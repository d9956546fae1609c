"""Derivations as tensors, in the two orders that the networks read. Neither pads a derivation to a fixed length."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gvae.syntax.derivation import STEP, Derivations


class TreeSteps(NamedTuple):
    """Derivations end to end, for the encoder. Filler rows belong to the tree numbered `n_trees`."""

    steps: Tensor  # int32 [rows, N_COLUMNS]
    tree: Tensor  # int32 [rows]
    n_trees: int


class TimeSteps(NamedTuple):
    """All first steps, then all second steps and so on, longest derivation first, for the decoder."""

    steps: Tensor  # int32 [rows, N_COLUMNS]
    tree: Tensor  # int32 [rows]
    weight: Tensor  # float32 [rows]: 0 for a filler row
    widths: list[int]  # the rows of each time step; filler rows may follow the last


def _round_up(count: np.ndarray | int, multiple: int) -> np.ndarray:
    return -(-np.asarray(count) // multiple) * multiple


def by_tree(derivations: Derivations, multiple: int = 1) -> TreeSteps:
    """Fill up to a `multiple` of rows: in bfloat16, a CPU spends a millisecond on each new matrix shape."""
    steps, lengths = derivations
    n_filler = int(_round_up(len(steps), multiple)) - len(steps)
    tree = np.repeat(np.arange(len(lengths) + 1, dtype=np.int32), np.append(lengths, n_filler))
    filled = np.zeros((len(tree), steps.shape[1]), np.int32)
    filled[: len(steps)] = steps
    return TreeSteps(torch.from_numpy(filled), torch.from_numpy(tree), len(lengths))


def by_time(derivations: Derivations, weights: np.ndarray, multiple: int = 1) -> TimeSteps:
    """Give each tree's rows its weight. Filler rows repeat the first real row, so that their loss is finite."""
    steps, lengths = derivations
    rank = np.argsort(np.argsort(-lengths, kind="stable"))
    widths = _round_up(np.bincount(steps[:, STEP]), min(multiple, 8))
    tree = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    places = (np.cumsum(widths) - widths)[steps[:, STEP]] + rank[tree]
    source = np.zeros(int(_round_up(widths.sum(), multiple)), np.int64)
    weight = np.zeros(len(source), np.float32)
    source[places], weight[places] = np.arange(len(steps)), weights[tree]
    rows, owners = torch.from_numpy(steps.take(source, 0)), torch.from_numpy(tree[source])
    return TimeSteps(rows, owners, torch.from_numpy(weight), widths.tolist())

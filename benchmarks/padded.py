"""The plain way to train the same network: float32 one-hot rows, padded to the batch's longest derivation."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor, nn

from gvae.model.networks import OneHotRows
from gvae.model.steps import TimeSteps, TreeSteps
from gvae.syntax.derivation import STEP
from gvae.training.batches import Batch


def pad(batch: Batch) -> Batch:
    """Return the batch with the same number of rows for every tree."""
    steps, tree, n = batch.encoded
    steps, tree = steps[tree < n], tree[tree < n]
    length = int(steps[:, STEP].max()) + 1
    rows, owners = steps.new_zeros(n, length, steps.shape[1]), tree.new_full((n, length), n)
    rows[tree, steps[:, STEP]], owners[tree, steps[:, STEP]] = steps, tree
    encoded = TreeSteps(rows.flatten(0, 1), owners.flatten(), n)

    steps, tree, weight = (part[batch.decoded.weight > 0] for part in batch.decoded[:3])
    length, n = len(batch.decoded.widths), n + len(batch.along)
    rows, weights = steps[0].repeat(length, n, 1), weight.new_zeros(length, n)
    rows[steps[:, STEP], tree], weights[steps[:, STEP], tree] = steps, weight
    decoded = TimeSteps(
        rows.flatten(0, 1), torch.arange(n, dtype=tree.dtype).repeat(length), weights.flatten(), [n] * length
    )
    return batch._replace(encoded=encoded, decoded=decoded)


def _one_hot_product(self: OneHotRows, steps: Tensor) -> Tensor:
    return torch.zeros(len(steps), len(self.table)).scatter_(1, self.hot_places(steps), 1) @ self.table


def _torch_gru(gru: nn.GRU, inputs: Tensor, widths: list[int]) -> Tensor:
    return gru(inputs.unflatten(0, (len(widths), widths[0])))[0].flatten(0, 1)


@contextmanager
def plain_layers() -> Iterator[None]:
    with patch.object(OneHotRows, "forward", _one_hot_product), patch("gvae.model.networks.run_gru", _torch_gru):
        yield

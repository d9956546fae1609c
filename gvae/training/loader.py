"""The DataModule: batches from worker processes, which reach a GPU in one copy each."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import joblib
import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from gvae.model.steps import TimeSteps, TreeSteps
from gvae.syntax.flat import FlatTrees
from gvae.training.batches import Batch, BatchMaker
from gvae.training.corpus import Corpus, mix

_N_VALIDATION = 2000
_MOST_WORKERS = 14
_SPARE_CORES = 1  # For the process that drives the GPU.


class Parcel:
    """A batch in one tensor of bytes. Each tensor that a worker sends costs the trainer a round trip and a copy."""

    def __init__(self, batch: Batch) -> None:
        (*encoded, self._n_trees), (*decoded, self._widths), *others = batch
        # The widest types go first, so that each part starts at a multiple of its own width.
        parts = sorted(enumerate([*encoded, *decoded, *others]), key=lambda part: -part[1].itemsize)
        self._layout = [(number, tensor.dtype, tensor.shape) for number, tensor in parts]
        self._bytes = torch.from_numpy(np.concatenate([tensor.numpy().ravel().view(np.uint8) for _, tensor in parts]))

    def pin_memory(self) -> "Parcel":
        self._bytes = self._bytes.pin_memory()
        return self

    def open(self, device: torch.device) -> Batch:
        sizes = [math.prod(shape) * dtype.itemsize for _, dtype, shape in self._layout]
        pieces = self._bytes.to(device, non_blocking=device.type == "cuda").split(sizes)
        parts: dict[int, Tensor] = {
            number: piece.view(dtype).view(shape)
            for (number, dtype, shape), piece in zip(self._layout, pieces, strict=True)
        }
        steps, tree, decoded_steps, decoded_tree, weight, *others = (parts[number] for number in sorted(parts))
        decoded = TimeSteps(decoded_steps, decoded_tree, weight, self._widths)
        return Batch(TreeSteps(steps, tree, self._n_trees), decoded, *others)


class Validation(NamedTuple):
    """The same held-out trees each time: some to reconstruct, and a batch for the loss."""

    flat: FlatTrees
    parcel: Parcel


class _Batches(IterableDataset):
    """The endless batches of one rank from step `first` on. Its workers take turns, which keeps their order."""

    def __init__(self, maker: BatchMaker, first: int, rank: int, n_ranks: int) -> None:
        self.maker, self.first, self.rank, self.n_ranks = maker, first, rank, n_ranks

    def __iter__(self) -> Iterator[Parcel]:
        worker = get_worker_info()
        steps = itertools.count(self.first + worker.id, worker.num_workers) if worker else itertools.count(self.first)
        return (Parcel(self.maker(step * self.n_ranks + self.rank)) for step in steps)


def _as_it_is(batch: Any) -> Any:
    return batch


def count_workers(asked: int | None, trainer: pl.Trainer) -> int:
    """Return `asked` or, for each GPU, its part of the cores that the job may use. A CPU makes its own batches."""
    if asked is not None or trainer.strategy.root_device.type == "cpu":
        return asked or 0
    cores = joblib.cpu_count()  # It minds the process's affinity and its container's quota.
    return max(0, min(_MOST_WORKERS, cores // trainer.num_devices - _SPARE_CORES))


class TreeDataModule(pl.LightningDataModule):
    def __init__(self, corpus: Corpus, settings: Mapping[str, Any], n_workers: int) -> None:
        super().__init__()
        self.corpus, self.settings, self.n_workers = corpus, settings, n_workers
        self.maker = BatchMaker(corpus.grammar, corpus.train, settings)
        self.maker(0)  # Compiles the kernels once, before the workers would each do so.

    def train_dataloader(self) -> DataLoader:
        assert self.trainer is not None
        trainer, on_gpu = self.trainer, self.trainer.strategy.root_device.type == "cuda"
        batches = _Batches(self.maker, trainer.global_step, trainer.global_rank, trainer.world_size)
        return DataLoader(batches, None, num_workers=self.n_workers, collate_fn=_as_it_is, pin_memory=on_gpu)

    def val_dataloader(self) -> DataLoader:
        assert self.trainer is not None
        (flat, weights), rank = mix(self.corpus.val), self.trainer.global_rank
        rows = np.random.default_rng(0).choice(flat.n_trees, _N_VALIDATION, p=weights)
        parcel = Parcel(BatchMaker(self.corpus.grammar, self.corpus.val, self.settings)(rank))
        own: Any = [Validation(flat.take(rows[rank :: self.trainer.world_size]), parcel)]
        return DataLoader(own, None, collate_fn=_as_it_is)

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        return (batch.flat, batch.parcel.open(device)) if isinstance(batch, Validation) else batch.open(device)

"""The LightningModule, the DataModule, and how their checkpoints are kept."""

import itertools
import os
import pickle
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.io import CheckpointIO
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from gvae.errors import InputError
from gvae.io.files import atomic, quote_path
from gvae.latent.measures import reconstructed
from gvae.model.vae import GrammarVAE
from gvae.space import SyntaxSpace
from gvae.syntax.flat import FlatTrees
from gvae.training.batches import Batch, BatchMaker
from gvae.training.corpus import Corpus, mix
from gvae.training.loss import loss_terms
from gvae.training.optimiser import Muon

_N_VALIDATION = 2000
_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.7
_MOST_WORKERS = 12


class GrammarVAEModule(pl.LightningModule):
    """A callback gets the tools on the model, as it stands, from `space()`."""

    def __init__(self, model: GrammarVAE, job: str) -> None:
        super().__init__()
        self.model, self.job = model, job

    def space(self) -> SyntaxSpace:
        return SyntaxSpace(self.model)

    def training_step(self, batch: Batch) -> Tensor:
        # Seeding each step makes a resumed run repeat the one that was interrupted.
        keys = [self.model.settings["seed"], self.global_step, self.global_rank]
        torch.manual_seed(int(np.random.SeedSequence(keys).generate_state(1)[0]))
        terms = loss_terms(self.model, batch)
        if (self.global_step + 1) % self.trainer.log_every_n_steps == 0:  # type: ignore[attr-defined]
            named = {f"train/{name}": value.detach().float() for name, value in terms._asdict().items()}
            self.log_dict(named, batch_size=1, sync_dist=True)
        return terms.loss

    def validation_step(self, flat: FlatTrees) -> None:
        exact = float(reconstructed(self.model, flat).mean())
        self.log("val/exact_reconstruction", exact, batch_size=flat.n_trees, sync_dist=True)

    def configure_optimizers(self) -> Any:
        settings, n_steps = self.model.settings["model"], self.trainer.max_steps
        if settings["optimiser"] == "adam":
            return torch.optim.Adam(self.parameters(), settings["learning_rate"])
        optimiser = Muon(self.model, settings["learning_rate"], settings["weight_decay"])
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / n_steps) / _DECAY_SHARE)
        )
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: float | None = None, gradient_clip_algorithm: str | None = None
    ) -> None:
        """Lightning's own refuses a fused optimiser in mixed precision."""
        if gradient_clip_val and gradient_clip_algorithm == "value":
            torch.nn.utils.clip_grad_value_(self.parameters(), gradient_clip_val)
        elif gradient_clip_val:
            torch.nn.utils.clip_grad_norm_(self.parameters(), gradient_clip_val, foreach=True)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["job"] = self.job


class _Batches(IterableDataset):
    """The endless batches of one rank from step `first` on. Its workers take turns, which keeps their order."""

    def __init__(self, maker: BatchMaker, first: int, rank: int, n_ranks: int) -> None:
        self.maker, self.first, self.rank, self.n_ranks = maker, first, rank, n_ranks

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        steps = itertools.count(self.first + worker.id, worker.num_workers) if worker else itertools.count(self.first)
        return (self.maker(step * self.n_ranks + self.rank) for step in steps)


def _as_it_is(batch: Any) -> Any:
    return batch


class TreeDataModule(pl.LightningDataModule):
    def __init__(self, corpus: Corpus, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.corpus, self.settings = corpus, settings
        self.maker = BatchMaker(corpus.grammar, corpus.train, settings)

    def train_dataloader(self) -> DataLoader:
        assert self.trainer is not None
        trainer, on_gpu = self.trainer, self.trainer.strategy.root_device.type == "cuda"
        workers = self.settings["data"]["workers"]
        if workers is None:
            workers = min(_MOST_WORKERS, (os.cpu_count() or 1) // trainer.num_devices - 1) if on_gpu else 0
        batches = _Batches(self.maker, trainer.global_step, trainer.global_rank, trainer.world_size)
        return DataLoader(batches, None, num_workers=max(0, workers), collate_fn=_as_it_is, pin_memory=on_gpu)

    def val_dataloader(self) -> DataLoader:
        assert self.trainer is not None
        flat, weights = mix(self.corpus.val)
        rows = np.random.default_rng(0).choice(flat.n_trees, _N_VALIDATION, p=weights)
        own: Any = [flat.take(rows[self.trainer.global_rank :: self.trainer.world_size])]
        return DataLoader(own, None, collate_fn=_as_it_is)


class SafeCheckpoints(CheckpointIO):
    """Checkpoints that a kill cannot cut short, and whose loading runs no code."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        with atomic(path) as stream:
            torch.save(checkpoint, stream)

    def load_checkpoint(self, path: Any, map_location: Any = None, weights_only: Any = None) -> dict[str, Any]:
        try:
            return torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, KeyError, pickle.UnpicklingError):
            raise InputError(f"The checkpoint {quote_path(path)} is damaged. Delete it to start again.") from None

    def remove_checkpoint(self, path: Any) -> None:
        Path(path).unlink(missing_ok=True)

"""The LightningModule, and how its checkpoints are kept."""

import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.io import CheckpointIO
from torch import Tensor

from gvae.errors import InputError
from gvae.io.files import atomic, quote_path
from gvae.latent.measures import reconstructed
from gvae.model.vae import GrammarVAE
from gvae.space import SyntaxSpace
from gvae.syntax.flat import FlatTrees
from gvae.training.batches import Batch
from gvae.training.loss import loss_terms
from gvae.training.optimiser import Muon

_WARM_UP_STEPS = 40
_DECAY_SHARE = 0.7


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

    def validation_step(self, validation: tuple[FlatTrees, Batch]) -> None:
        flat, batch = validation
        self.log("val/loss", loss_terms(self.model, batch).loss, batch_size=1, sync_dist=True)
        exact = float(reconstructed(self.model, flat).mean())
        self.log("val/exact_reconstruction", exact, batch_size=flat.n_trees, sync_dist=True)

    def configure_optimizers(self) -> Any:
        settings = self.model.settings["model"]
        optimiser: torch.optim.Optimizer
        if settings["optimiser"] == "muon":
            optimiser = Muon(self.model, settings["learning_rate"], settings["weight_decay"])
        else:
            optimiser = torch.optim.Adam(self.parameters(), settings["learning_rate"])
        if not settings["schedule"]:
            return optimiser
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, self._share_of_rate)
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def _share_of_rate(self, step: int) -> float:
        return min((step + 1) / _WARM_UP_STEPS, 1, (1 - step / self.trainer.max_steps) / _DECAY_SHARE)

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

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        if checkpoint.get("job") != self.job:
            raise InputError(f"{quote_path(self.trainer.ckpt_path or '')} is another run's. Move it out of the folder.")


def read_checkpoint(path: Path) -> dict[str, Any]:
    """Load a checkpoint without running any code."""
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, OSError, EOFError, KeyError, pickle.UnpicklingError):
        raise InputError(f"The checkpoint {quote_path(path)} is damaged. Delete it to start again.") from None


class SafeCheckpoints(CheckpointIO):
    """Checkpoints that a kill cannot cut short.

    Before SLURM requeues a job, Lightning saves an `hpc_ckpt_N.ckpt`, which it would later load into any job at all.
    That one goes to `own`, the checkpoint that only the same job resumes.
    """

    def __init__(self, own: Path) -> None:
        self._own = own

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        content = io.BytesIO()  # Writing to a file itself, torch hides a full disk in a RuntimeError.
        torch.save(checkpoint, content)
        with atomic(self._own if Path(path).name.startswith("hpc_ckpt_") else path) as stream:
            stream.write(content.getbuffer())

    def load_checkpoint(self, path: Any, map_location: Any = None, weights_only: Any = None) -> dict[str, Any]:
        return read_checkpoint(path)

    def remove_checkpoint(self, path: Any) -> None:
        Path(path).unlink(missing_ok=True)

"""Lightning's Trainer options for this machine or cluster, and the words that say what a run uses."""

import os
from collections.abc import Mapping
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment, SLURMEnvironment, TorchElasticEnvironment

from gvae.errors import InputError
from gvae.model.precision import fast_dtype
from gvae.parsing.devices import choose_device


def with_hardware(options: Mapping[str, Any]) -> dict[str, Any]:
    """Resolve `auto` for the accelerator and the precision, and say who starts the processes."""
    accelerator = choose_device("auto").type if options["accelerator"] == "auto" else options["accelerator"]
    on_cuda = accelerator in ("gpu", "cuda") and torch.cuda.is_available()
    is_fast = (on_cuda or accelerator == "cpu") and fast_dtype("cuda" if on_cuda else "cpu") == torch.bfloat16
    precision = ("bf16-mixed" if is_fast else "32-true") if options["precision"] == "auto" else options["precision"]
    plugins = [LightningEnvironment()] if _is_alone_in_a_slurm_job() else []
    return {**options, "accelerator": accelerator, "precision": precision, "plugins": plugins}


def _is_alone_in_a_slurm_job() -> bool:
    """`sbatch --ntasks=4` only reserves cores: without srun, its script runs once. Lightning would refuse it."""
    if TorchElasticEnvironment.detect() or not SLURMEnvironment.detect() or "SLURM_NTASKS_PER_NODE" in os.environ:
        return False
    n_tasks = int(os.environ["SLURM_NTASKS"])
    if n_tasks > 1 and "SLURM_STEP_ID" in os.environ:
        raise InputError(
            f"srun started {n_tasks} tasks, but not by node. Give it --ntasks-per-node=N, and add trainer.devices=N."
        )
    return n_tasks > 1


def check_launch(trainer: pl.Trainer) -> None:
    """Refuse processes that a launcher started together, but that would not train one model between them."""
    if TorchElasticEnvironment.detect():
        n_started = int(os.environ.get("WORLD_SIZE", 1))
    elif SLURMEnvironment.detect() and "SLURM_STEP_ID" in os.environ:
        n_started = int(os.environ["SLURM_NTASKS"])
    else:
        return
    if n_started != (n_asked := trainer.num_devices * trainer.num_nodes):
        raise InputError(
            f"The launcher started {n_started} processes, but trainer.devices x trainer.num_nodes is {n_asked}. "
            "Set those to the processes on each node, and to the nodes."
        )


def describe(trainer: pl.Trainer, n_workers: int) -> str:
    device = trainer.strategy.root_device
    name = f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type
    return f"device={name} processes={trainer.world_size} precision={trainer.precision} workers={n_workers}"

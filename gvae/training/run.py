"""One training run, from its settings to a saved model."""

import inspect
import math
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from lightning_fabric.utilities.exceptions import MisconfigurationException
from pytorch_lightning.callbacks import ModelCheckpoint
from pytorch_lightning.loggers import TensorBoardLogger

from gvae.errors import InputError, quote, suggestion
from gvae.io.folder import SNAPSHOT_FOLDER
from gvae.model.prior import GROUP_SIZE
from gvae.model.vae import GrammarVAE
from gvae.training import fine_tuning, hardware
from gvae.training.board import Board, Snapshot
from gvae.training.checks import check_settings
from gvae.training.corpus import Corpus, load_corpus, mix
from gvae.training.figures import write_figures
from gvae.training.job import (
    CHECKPOINT_FILE,
    checkpoint_of,
    free_folder,
    is_stored,
    name_job,
    note_data_place,
    owning,
    saved_settings,
)
from gvae.training.lightning import GrammarVAEModule, SafeCheckpoints
from gvae.training.loader import TreeDataModule, count_workers
from gvae.training.sizes import with_sizes

_FROM_SCRATCH = {"optimiser": "muon", "learning_rate": 0.005}
_FINE_TUNING = {"optimiser": "adam", "learning_rate": 0.0002}
_NOTED_SHARE = 0.02  # Of the pairs that are too large for the cosine and line terms.
_PRECISIONS = ("auto", "32", "32-true", "bf16", "bf16-mixed", "16", "16-mixed")
_STEP_OPTIONS = ("max_steps", "val_check_interval", "log_every_n_steps")
_OWN_TRAINER_OPTIONS = ("callbacks", "plugins", "use_distributed_sampler", "check_val_every_n_epoch")


def train(settings: Mapping[str, Any], callbacks: Mapping[str, Any], note: Callable[[str], None]) -> Path | None:
    """Train, or resume the same job. Return the model's folder, or None on any rank but the first."""
    usual = _FINE_TUNING if settings["init"] else _FROM_SCRATCH
    unset = {key: value for key, value in usual.items() if settings["model"][key] is None}
    settings = {**settings, "model": settings["model"] | unset}
    check_settings(settings)
    _check_trainer(settings["trainer"])
    for name, callback in callbacks.items():
        if not isinstance(callback, pl.Callback):
            raise InputError(f"callbacks.{name} is no Lightning callback. Name its class in callbacks.{name}._target_.")
    start = fine_tuning.load_start(settings["init"]) if settings["init"] else None
    settings = fine_tuning.settings_to_continue(start, settings) if start else settings
    # Only a Trainer knows this process's rank under every launcher, and the real one needs the data's size.
    launch = _make_trainer(hardware.with_hardware(settings["trainer"]))
    hardware.check_launch(launch)
    if launch.world_size > 1 and (path := settings["data"]["path"]) and not is_stored(path):
        raise InputError(f"Each process reads the data itself, so {quote(path)} must be a file, and no pipe.")
    saved = saved_settings(settings)
    job, note = name_job(saved), note if launch.is_global_zero else lambda _: None
    folder = Path(settings["output"] or free_folder(job))
    with owning(folder, launch.global_rank, settings["overwrite"]):
        checkpoint = checkpoint_of(job, folder, settings["overwrite"])
        corpus = load_corpus(settings["data"], note, start.grammar if start else None)
        torch.manual_seed(settings["seed"])
        module, board = GrammarVAEModule(GrammarVAE(corpus.grammar, with_sizes(saved, corpus)), job), Board(corpus)
        if start:
            fine_tuning.copy_weights(start, module.model)
        trainer = _trainer(
            settings, _n_steps(settings, corpus, launch.world_size), folder, [board, *callbacks.values()]
        )
        data = TreeDataModule(corpus, settings, count_workers(settings["data"]["workers"], trainer))
        note(f"{'Resuming' if checkpoint else 'Training'} in {folder}: {hardware.describe(trainer, data.n_workers)}")
        _note_left_out(data, note)
        try:
            trainer.fit(module, datamodule=data, ckpt_path=checkpoint, weights_only=True)
        except SystemExit:  # Lightning's answer to Ctrl-C and to SIGTERM.
            raise KeyboardInterrupt from None
        if not trainer.is_global_zero:
            return None
        module.model.to(trainer.strategy.root_device)  # Lightning has moved it to the CPU.
        if not all(weights.isfinite().all() for weights in module.parameters()):
            raise InputError("Training diverged, so there is no model. Lower model.learning_rate.")
        _fit_prior(module.model, corpus, settings["seed"])
        board.log_finished(trainer, module, write_figures(module.space(), corpus, folder))
        note_data_place(folder, settings["data"]["path"])
        module.model.save(folder)  # It marks the run as finished, so it comes last.
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
        shutil.rmtree(folder / SNAPSHOT_FOLDER, ignore_errors=True)
    return folder


def _note_left_out(data: TreeDataModule, note: Callable[[str], None]) -> None:
    if n_left_out := data.corpus.n_left_out:
        note(f"Left out {n_left_out:,} trees that the grammar does not derive within data.max_steps rules.")
    if (share := data.maker.share_too_large()) >= _NOTED_SHARE:
        note(f"{share:.0%} of pairs of trees are too large to compare, so the cosine and line terms leave them out.")


def _check_trainer(options: Mapping[str, Any]) -> None:
    known = [name for name in inspect.signature(pl.Trainer).parameters if name not in _OWN_TRAINER_OPTIONS]
    if "default_root_dir" in options:
        raise InputError("A run keeps all its files in its own folder. Name that with output=, not default_root_dir.")
    for name in options:
        if name not in known:
            raise InputError(f"Unknown option {quote(f'trainer.{name}')}. {suggestion(name, known)}")
    if str(options["precision"]) not in _PRECISIONS:
        raise InputError(
            f"Cannot train in {quote(options['precision'])}. Set trainer.precision to auto, 32 or bf16-mixed."
        )
    for name in (*_STEP_OPTIONS, "max_epochs"):
        value = options.get(name)
        if (type(value) is not int or value < 1) and not (value is None and name == "max_epochs"):
            raise InputError(f"trainer.{name} must be a whole number from 1 up, not {quote(value)}.")


def _n_steps(settings: Mapping[str, Any], corpus: Corpus, n_ranks: int) -> int:
    """Batches are endless, so an epoch is the steps in which all ranks draw as many trees as the data has."""
    n_steps, n_epochs = settings["trainer"]["max_steps"], settings["trainer"]["max_epochs"]
    if not n_epochs:
        return n_steps
    n_trees = n_epochs * sum(int(source.counts.sum()) for source in corpus.train)
    return min(n_steps, math.ceil(n_trees / settings["data"]["batch_size"] / n_ranks))


def _trainer(settings: Mapping[str, Any], n_steps: int, folder: Path, callbacks: Sequence[pl.Callback]) -> pl.Trainer:
    options = hardware.with_hardware(settings["trainer"])
    options |= {name: min(n_steps, options[name]) for name in _STEP_OPTIONS}
    options["plugins"].append(SafeCheckpoints(folder / CHECKPOINT_FILE))
    if options.get("enable_checkpointing", True):
        every, name = settings["checkpoint_every"], Path(CHECKPOINT_FILE).stem
        callbacks = [*callbacks, ModelCheckpoint(folder, name, every_n_train_steps=every, enable_version_counter=False)]
        callbacks.append(Snapshot(folder / SNAPSHOT_FOLDER))
    if options.get("logger", True) is True:
        options["logger"] = TensorBoardLogger(folder, name="", version="", default_hp_metric=False)
    return _make_trainer(options | {"callbacks": callbacks, "default_root_dir": folder})


def _make_trainer(options: Mapping[str, Any]) -> pl.Trainer:
    fixed = {"use_distributed_sampler": False, "check_val_every_n_epoch": None, "max_epochs": -1}
    try:
        return pl.Trainer(**{**options, **fixed})
    except (MisconfigurationException, ValueError, TypeError) as error:
        raise InputError(f"Lightning refuses the trainer options: {str(error)[:200]} Change them.") from None


def _fit_prior(model: GrammarVAE, corpus: Corpus, seed: int) -> None:
    if n_components := model.settings["model"]["prior_components"]:
        flat, weights = mix(corpus.train)
        rows = np.random.default_rng(seed).choice(flat.n_trees, GROUP_SIZE * n_components, p=weights)
        model.prior.fit(model.encode(flat.take(rows)))

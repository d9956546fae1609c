"""One training run, from its settings to a saved model."""

import inspect
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from filelock import FileLock, Timeout
from lightning_fabric.utilities.exceptions import MisconfigurationException
from pytorch_lightning.callbacks import ModelCheckpoint
from pytorch_lightning.loggers import TensorBoardLogger
from pytorch_lightning.utilities import rank_zero_only

from gvae.errors import InputError, quote, suggestion
from gvae.io.files import quote_path
from gvae.io.folder import MODEL_FILE, check_vacant
from gvae.io.resumable import fingerprint
from gvae.model.precision import fast_dtype
from gvae.model.prior import GROUP_SIZE
from gvae.model.vae import GrammarVAE
from gvae.parsing.devices import choose_device
from gvae.training.board import Board
from gvae.training.checks import check_settings
from gvae.training.corpus import Corpus, load_corpus, mix
from gvae.training.figures import write_figures
from gvae.training.lightning import GrammarVAEModule, SafeCheckpoints, TreeDataModule

CHECKPOINT_FILE = "last.ckpt"
_PRECISIONS = ("auto", "32", "32-true", "bf16", "bf16-mixed", "16", "16-mixed")
_STEP_OPTIONS = ("max_steps", "val_check_interval", "log_every_n_steps")
_OWN_TRAINER_OPTIONS = ("callbacks", "plugins", "use_distributed_sampler", "check_val_every_n_epoch")


def train(settings: Mapping[str, Any], callbacks: Mapping[str, Any], note: Callable[[str], None]) -> Path | None:
    """Train, or resume the same job. Return the model's folder, or None on any rank but the first."""
    check_settings(settings)
    _check_trainer(settings["trainer"])
    for name, callback in callbacks.items():
        if not isinstance(callback, pl.Callback):
            raise InputError(f"callbacks.{name} is no Lightning callback. Name its class in callbacks.{name}._target_.")
    note, saved = rank_zero_only(note), _saved_settings(settings)
    job = fingerprint(saved, *filter(None, (settings["data"]["path"], settings["data"]["grammar"])))
    folder = Path(settings["output"] or _free_folder(job))
    check_vacant(folder, settings["overwrite"])
    try:
        rank = rank_zero_only.rank  # type: ignore[attr-defined]
        with FileLock(folder / f".rank-{rank}.lock", blocking=False) as lock:
            try:
                checkpoint = _checkpoint_of(job, folder, settings["overwrite"])
                is_first_rank = _run(settings, saved, job, folder, checkpoint, list(callbacks.values()), note)
            finally:
                Path(lock.lock_file).unlink(missing_ok=True)
    except Timeout:
        raise InputError(f"Another run is training in {quote_path(folder)}. Wait, or give another output=.") from None
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()
    return folder if is_first_rank else None


def _run(
    settings: Mapping[str, Any],
    saved: dict[str, Any],
    job: str,
    folder: Path,
    checkpoint: Path | None,
    callbacks: Sequence[pl.Callback],
    note: Callable[[str], None],
) -> bool:
    corpus = load_corpus(settings["data"])
    torch.manual_seed(settings["seed"])
    module = GrammarVAEModule(GrammarVAE(corpus.grammar, saved), job)
    board = Board(corpus)
    trainer = _trainer(settings, corpus, folder, [board, *callbacks])
    note(f"{'Resuming' if checkpoint else 'Training'} in {folder}")
    if corpus.n_left_out:
        note(f"Left out {corpus.n_left_out:,} trees that the grammar does not derive within data.max_steps rules.")
    try:
        trainer.fit(module, datamodule=TreeDataModule(corpus, settings), ckpt_path=checkpoint, weights_only=True)
    except SystemExit:  # Lightning's answer to Ctrl-C and to SIGTERM.
        raise KeyboardInterrupt from None
    if trainer.is_global_zero:
        if not all(weights.isfinite().all() for weights in module.parameters()):
            raise InputError("Training diverged, so there is no model. Lower model.learning_rate.")
        _fit_prior(module.model, corpus, settings["seed"])
        module.model.save(folder)
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
        board.log_finished(trainer, module, write_figures(module.space(), corpus, folder))
    return trainer.is_global_zero


def _saved_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return what decides the model. Paths are made absolute, so that `evaluate` finds the data from anywhere."""
    data = {key: value for key, value in settings["data"].items() if key != "workers"}
    data |= {key: str(Path(data[key]).resolve()) for key in ("path", "grammar") if data[key]}
    length = {key: settings["trainer"].get(key) for key in ("max_steps", "max_epochs")}
    return {"seed": settings["seed"], "data": data, "model": dict(settings["model"]), "trainer": length}


def _free_folder(job: str) -> Path:
    """The same job gets the same folder, so it resumes, until that folder holds a finished model."""
    names = (Path("outputs") / f"gvae-{job[:8]}{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    return next(name for name in names if not (name / MODEL_FILE).exists())


def _checkpoint_of(job: str, folder: Path, overwrite: bool) -> Path | None:
    path = folder / CHECKPOINT_FILE
    if path.exists() and SafeCheckpoints().load_checkpoint(path).get("job") == job:
        return path
    if path.exists() and not overwrite:
        raise InputError(
            f"{quote_path(folder)} holds an unfinished run with other data or settings. "
            "Repeat that run's command, choose another folder, or add overwrite=true."
        )
    return None


def _check_trainer(options: Mapping[str, Any]) -> None:
    known = [name for name in inspect.signature(pl.Trainer).parameters if name not in _OWN_TRAINER_OPTIONS]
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


def _trainer(settings: Mapping[str, Any], corpus: Corpus, folder: Path, callbacks: list[pl.Callback]) -> pl.Trainer:
    options = _with_hardware(settings["trainer"])
    options |= {"use_distributed_sampler": False, "check_val_every_n_epoch": None, "max_epochs": -1}
    if options.get("enable_checkpointing", True):
        every, name = settings["checkpoint_every"], Path(CHECKPOINT_FILE).stem
        callbacks = [*callbacks, ModelCheckpoint(folder, name, every_n_train_steps=every, enable_version_counter=False)]
    if options.get("logger", True) is True:
        options["logger"] = TensorBoardLogger(folder, name="", version="", default_hp_metric=False)
    try:
        n_steps = options["max_steps"]
        if n_epochs := settings["trainer"]["max_epochs"]:
            # Batches are endless, so an epoch is the steps in which all ranks draw as many trees as the data has.
            n_trees = n_epochs * sum(int(source.counts.sum()) for source in corpus.train)
            n_steps = min(
                n_steps, math.ceil(n_trees / settings["data"]["batch_size"] / pl.Trainer(**options).world_size)
            )
        options |= {name: min(n_steps, options[name]) for name in _STEP_OPTIONS}
        return pl.Trainer(**options, callbacks=callbacks, plugins=[SafeCheckpoints()])
    except (MisconfigurationException, ValueError, TypeError) as error:
        raise InputError(f"Lightning refuses the trainer options: {str(error)[:200]} Change them.") from None


def _with_hardware(options: Mapping[str, Any]) -> dict[str, Any]:
    """Resolve `auto` for the accelerator and the precision."""
    best = choose_device("auto").type
    accelerator = best if options["accelerator"] == "auto" else options["accelerator"]
    is_fast = (
        accelerator in ("cpu", "gpu", best) and fast_dtype("cpu" if accelerator == "cpu" else best) != torch.float32
    )
    precision = ("bf16-mixed" if is_fast else "32-true") if options["precision"] == "auto" else options["precision"]
    return {**options, "accelerator": accelerator, "precision": precision}


def _fit_prior(model: GrammarVAE, corpus: Corpus, seed: int) -> None:
    if n_components := model.settings["model"]["prior_components"]:
        flat, weights = mix(corpus.train)
        rows = np.random.default_rng(seed).choice(flat.n_trees, GROUP_SIZE * n_components, p=weights)
        model.prior.fit(model.encode(flat.take(rows)))

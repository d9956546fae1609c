"""Callbacks that show a run: TensorBoard's pictures and projector, and a count of steps."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pytorch_lightning as pl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from pytorch_lightning.loggers import TensorBoardLogger
from torch.utils.tensorboard.summary import hparams

from gvae.latent.paper import GRID_SIDE
from gvae.space import SyntaxSpace
from gvae.syntax.tree import ROOT, Tree
from gvae.training.corpus import Corpus, mix
from gvae.training.figures import Overview, surface_figure, trees_figure

_N_PAIRS = 3
_CANDIDATES = 60
_ALONG = np.linspace(0, 1, 5)
_TITLES = ["first tree", *(f"decoded at {along:.2f}" for along in _ALONG), "second tree"]
_METRICS = ("val/loss", "val/exact_reconstruction")
_PROJECTOR_TAG = "skeletons"
_MOST_TOP_RULES = 20  # The projector offers no colours for a column with many values.


class Board(pl.Callback):
    """Logs the settings, and at each validation the interpolations between fixed validation trees."""

    def __init__(self, corpus: Corpus) -> None:
        flat, weights = mix(corpus.val)
        rows = np.random.default_rng(0).choice(flat.n_trees, _CANDIDATES, p=weights)
        small = rows[np.diff(flat.starts)[rows] <= np.median(np.diff(flat.starts)[rows])]
        self._ends = flat.take(small[: 2 * _N_PAIRS])

    def on_train_start(self, trainer: pl.Trainer, module: Any) -> None:
        if trainer.is_global_zero and isinstance(trainer.logger, TensorBoardLogger):
            # Lightning's `log_hyperparams` would also put a made-up first point on each metric's curve.
            for summary in hparams(dict(_flattened(module.model.settings)), dict.fromkeys(_METRICS, 0)):
                trainer.logger.experiment.file_writer.add_summary(summary)

    def on_validation_end(self, trainer: pl.Trainer, module: Any) -> None:
        if not (trainer.is_global_zero and isinstance(logger := trainer.logger, TensorBoardLogger)):
            return
        space, step = module.space(), trainer.global_step
        ends, codes = space.model.trees(self._ends), np.nan_to_num(space.encode_flat(self._ends))
        for number, first in enumerate(range(0, len(ends), 2), 1):
            line = np.outer(1 - _ALONG, codes[first]) + np.outer(_ALONG, codes[first + 1])
            trees, tag = [ends[first], *space.decode(line), ends[first + 1]], f"interpolation/pair_{number}"
            if space.is_english:
                _log_figure(logger, tag, trees_figure(trees, 1, _TITLES), step)  # A card is one tree wide.
            else:  # Indented lines are a code block, in which Markdown leaves a string as it is.
                rows = [f"    {title:<17}{_one_line(space, tree)}" for title, tree in zip(_TITLES, trees, strict=True)]
                logger.experiment.add_text(tag, "\n".join(rows), step)

    def log_finished(self, trainer: pl.Trainer, module: Any, overview: Overview) -> None:
        """Add the paper's grid and surface, and the projector."""
        if not isinstance(logger := trainer.logger, TensorBoardLogger):
            return
        _log_figure(logger, "grid/trees", trees_figure(overview.grid.trees, GRID_SIDE), trainer.global_step)
        _log_figure(logger, "grid/cosine_to_centre", surface_figure(overview.grid), trainer.global_step)
        step, columns = trainer.global_step, ["skeleton", "length", "top rule"]
        # An interrupted run may have begun this folder, and the writer would say so on stdout.
        shutil.rmtree(Path(logger.log_dir, f"{step:05}", _PROJECTOR_TAG), ignore_errors=True)
        labels = _projector_labels(module.space(), overview.trees)
        logger.experiment.add_embedding(overview.codes, labels, None, step, _PROJECTOR_TAG, columns)
        logger.finalize("success")


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value if isinstance(value, int | float) else str(value)


def _one_line(space: SyntaxSpace, tree: Tree) -> str:
    return " ".join(space.describe(tree).split()) or "(empty)"


def _projector_labels(space: SyntaxSpace, trees: list[Tree]) -> list[tuple[str, int, str]]:
    """Return each tree's skeleton, its number of tokens and its top rule, for a tab-separated file."""
    tops = [tree.children[0] if tree.label == ROOT and len(tree.children) == 1 else tree for tree in trees]
    rules = [" ".join(" ".join([top.label, "->", *(child.label for child in top.children)]).split()) for top in tops]
    common = dict(Counter(rules).most_common(_MOST_TOP_RULES))
    return [
        (_one_line(space, tree), len(tree.leaves()), rule if rule in common else "other")
        for tree, rule in zip(trees, rules, strict=True)
    ]


def _log_figure(logger: TensorBoardLogger, tag: str, figure: Figure, step: int) -> None:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    logger.experiment.add_image(tag, np.asarray(canvas.buffer_rgba())[:, :, :3], step, dataformats="HWC")


class Snapshot(pl.Callback):
    """With each checkpoint, saves the model as it stands, for the Syntax tab. A checkpoint lacks the grammar."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def on_save_checkpoint(self, trainer: pl.Trainer, module: Any, checkpoint: dict[str, Any]) -> None:
        if trainer.is_global_zero:
            module.model.save(self._folder)


class StepBar(pl.Callback):
    """Advances a bar that the command makes. Lightning's own writes to stdout, and knows no total here."""

    def __init__(self, make_bar: Callable[..., Any]) -> None:
        self._make_bar = make_bar
        self._bar: Any = None

    def on_train_start(self, trainer: pl.Trainer, module: Any) -> None:
        if trainer.is_global_zero:
            self._bar = self._make_bar(unit="steps", total=trainer.max_steps, initial=trainer.global_step)

    def on_train_batch_end(self, trainer: pl.Trainer, *_: Any, **__: Any) -> None:
        if self._bar is not None:
            self._bar.update(trainer.global_step - self._bar.n)

    def on_validation_end(self, trainer: pl.Trainer, module: Any) -> None:
        if self._bar is not None:
            self._bar.set_postfix(exact=float(trainer.callback_metrics["val/exact_reconstruction"]), refresh=False)

    def on_train_end(self, trainer: pl.Trainer, module: Any) -> None:
        if self._bar is not None:
            self._bar.close()

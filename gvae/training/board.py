"""Callbacks that show a run: TensorBoard's pictures and projector, and a count of steps."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytorch_lightning as pl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from pytorch_lightning.loggers import TensorBoardLogger

from gvae.latent.measures import N_STEPS
from gvae.latent.paper import GRID_SIDE
from gvae.training.corpus import Corpus, mix
from gvae.training.figures import Overview, surface_figure, trees_figure

_N_PAIRS = 3
_CANDIDATES = 60
_TREES_PER_ROW = 3  # More would be too small to read in TensorBoard's cards.


class Board(pl.Callback):
    """Draws interpolations between fixed validation trees at each validation."""

    def __init__(self, corpus: Corpus) -> None:
        flat, weights = mix(corpus.val)
        rows = np.random.default_rng(0).choice(flat.n_trees, _CANDIDATES, p=weights)
        small = rows[np.diff(flat.starts)[rows] <= np.median(np.diff(flat.starts)[rows])]
        self._ends = flat.take(small[: 2 * _N_PAIRS])

    def on_validation_end(self, trainer: pl.Trainer, module: Any) -> None:
        if trainer.is_global_zero and isinstance(trainer.logger, TensorBoardLogger):
            space = module.space()
            for number, (a, b) in enumerate(np.nan_to_num(space.encode_flat(self._ends)).reshape(_N_PAIRS, 2, -1), 1):
                figure = trees_figure(space.decode(np.linspace(a, b, N_STEPS)), _TREES_PER_ROW)
                _log_figure(trainer.logger, f"interpolation/pair_{number}", figure, trainer.global_step)

    def log_finished(self, trainer: pl.Trainer, module: Any, overview: Overview) -> None:
        """Add the paper's grid and surface, and the projector."""
        if not isinstance(logger := trainer.logger, TensorBoardLogger):
            return
        _log_figure(logger, "grid/trees", trees_figure(overview.grid.trees, GRID_SIDE), trainer.global_step)
        _log_figure(logger, "grid/cosine_to_centre", surface_figure(overview.grid), trainer.global_step)
        # The labels go to a tab-separated file, one to a line.
        labels = [" ".join(module.space().describe(tree).split()) or "(empty)" for tree in overview.trees]
        logger.experiment.add_embedding(overview.codes, labels, global_step=trainer.global_step, tag="skeletons")
        logger.finalize("success")


def _log_figure(logger: TensorBoardLogger, tag: str, figure: Figure, step: int) -> None:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    logger.experiment.add_image(tag, np.asarray(canvas.buffer_rgba())[:, :, :3], step, dataformats="HWC")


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

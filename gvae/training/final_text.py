"""A callback that shows any text about the finished model in TensorBoard."""

from collections.abc import Callable
from typing import Any

import pytorch_lightning as pl
from pytorch_lightning.loggers import TensorBoardLogger

from gvae.space import SyntaxSpace


class FinalText(pl.Callback):
    """Logs the Markdown that `write` returns. The config supplies `write`, so it may come from another package."""

    def __init__(self, tag: str, write: Callable[[SyntaxSpace], str]) -> None:
        self._tag, self._write = tag, write

    def on_train_end(self, trainer: pl.Trainer, module: Any) -> None:
        logger = trainer.logger
        if trainer.is_global_zero and isinstance(logger, TensorBoardLogger) and (text := self._write(module.space())):
            logger.experiment.add_text(self._tag, text, trainer.global_step)

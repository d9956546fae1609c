"""Train a Grammar VAE, and print its folder for checkpoint=. After an interruption, the same command resumes.

python -m gvae.train
python -m gvae.train data.path=my_trees.mrg trainer.max_steps=2000
python -m gvae.train data=strings data.grammar=my.cfg data.path=my_strings.txt
python -m gvae.train init=bundled data.path=my_trees.tsv trainer.max_steps=200
"""

import json
import logging
import threading
import warnings
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.utils import instantiate

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError, quote


def main(settings: Settings) -> None:
    if HydraConfig.initialized() and (settings.trainer.devices != 1 or settings.trainer.get("num_nodes", 1) != 1):
        raise InputError("A sweep trains each run on one device. Leave out trainer.devices, or --multirun.")
    from gvae.training.board import StepBar  # Loads Lightning, which --help never needs.
    from gvae.training.run import train

    for name in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", module=name)  # They advise on loaders and logging that are fixed here.
    threading.excepthook = _unless_a_failed_write
    callbacks = {name: _instance(name, config) for name, config in (settings.callbacks or {}).items() if config}
    if folder := train(settings, {"bar": StepBar(progress)} | callbacks, note):
        print(folder.as_posix())


def _unless_a_failed_write(failure: threading.ExceptHookArgs) -> None:
    """TensorBoard's writing thread hands its error to the run, which reports it in one line."""
    if not issubclass(failure.exc_type, OSError):
        threading.__excepthook__(failure)


def _instance(name: str, config: Any) -> Any:
    try:
        return instantiate(json.loads(json.dumps(config))) if isinstance(config, dict) else config
    except HydraException as error:
        raise InputError(f"Cannot make callbacks.{name}: {quote(error.__cause__ or error)}. Check it.") from None


if __name__ == "__main__":
    run_command("train", main, __doc__, writes_folder=True)

"""What identifies a training run, and the folder that it owns."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gvae.errors import InputError
from gvae.io.files import quote_path, write_text
from gvae.io.folder import MODEL_FILE, check_vacant
from gvae.io.resumable import fingerprint, locked
from gvae.training.lightning import read_checkpoint

CHECKPOINT_FILE = "last.ckpt"
DATA_PLACE_FILE = "data-path.txt"  # Tells `evaluate` where the data was. The model, which people share, does not.
_FILES = ("path", "grammar")


def data_digest(path: str) -> str:
    return fingerprint(None, path)


def saved_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return what decides the model. A file is known by its name and a digest of its content, never by its place."""
    data = {key: value for key, value in settings["data"].items() if key != "workers"}
    for key in filter(data.get, _FILES):
        data |= {key: Path(data[key]).absolute().name, f"{key}_digest": data_digest(data[key])}
    length = {key: settings["trainer"].get(key) for key in ("max_steps", "max_epochs")}
    saved = {"seed": settings["seed"], "data": data, "model": dict(settings["model"]), "trainer": length}
    return saved | ({"init_digest": settings["init_digest"]} if "init_digest" in settings else {})


def name_job(saved: Mapping[str, Any]) -> str:
    """Return a name that two runs share only if one may resume the other."""
    return fingerprint({**saved, "data": {key: value for key, value in saved["data"].items() if key not in _FILES}})


def free_folder(job: str) -> Path:
    """The same job gets the same folder, so it resumes, until that folder holds a finished model."""
    names = (Path("outputs") / f"gvae-{job[:8]}{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    return next(name for name in names if not (name / MODEL_FILE).exists())


@contextmanager
def owning(folder: Path, rank: int, overwrite: bool) -> Iterator[None]:
    """Hold the folder for one process of a run. The same rank of any other run is refused."""
    check_vacant(folder, overwrite)
    try:
        with locked(folder / f".rank-{rank}.lock", folder):
            yield
    finally:
        with suppress(OSError):
            folder.rmdir()  # Only if the run wrote nothing.


def checkpoint_of(job: str, folder: Path, overwrite: bool) -> Path | None:
    """Return the checkpoint that this job left in the folder, if any."""
    path = folder / CHECKPOINT_FILE
    if path.exists() and read_checkpoint(path).get("job") == job:
        return path
    if path.exists() and not overwrite:
        raise InputError(
            f"{quote_path(folder)} holds an unfinished run with other data or settings. "
            "Repeat that run's command, choose another folder, or add overwrite=true."
        )
    return None


def is_stored(path: str) -> bool:
    """Tell a file or a folder from a pipe, which can be read by one process, once."""
    return Path(path).is_file() or Path(path).is_dir()


def note_data_place(folder: Path, path: str | None) -> None:
    if path and is_stored(path):
        write_text(folder / DATA_PLACE_FILE, str(Path(path).resolve()))
    else:
        (folder / DATA_PLACE_FILE).unlink(missing_ok=True)


def find_data(name: str, checkpoint: str | None) -> str:
    """Return where the training data that a model calls `name` is: where its run read it, or in the working folder."""
    folder = Path(checkpoint or ".")
    noted = (folder.parent if folder.is_file() else folder) / DATA_PLACE_FILE
    for place in [*([noted.read_text("utf-8")] if noted.is_file() else []), name]:
        if is_stored(place):
            return place
    raise InputError(f"Cannot find the training data {quote_path(name)}. Say where it is with data.path=.")

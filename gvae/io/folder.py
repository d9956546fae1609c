"""The versioned folder that holds a model or an index: one safetensors file, with its settings as JSON inside.

One file is replaced atomically, so weights and settings can never disagree.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from gvae.errors import InputError
from gvae.io.files import PathLike, as_path, atomic, check_writable, quote_path

# The format that each kind is written in. Raise one when an earlier release would misread what is stored, keep
# reading the earlier formats, and add a fixture under tests/fixtures.
FORMAT_VERSIONS = {"gvae": 2, "parser": 1, "generator": 1, "lexicon": 1, "index": 1}
MODEL_FILE = "model.safetensors"
SNAPSHOT_FOLDER = "in-training"  # Inside a run's folder, it holds the model so far, until the run has finished.


class Stored(NamedTuple):
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]


def check_vacant(folder: PathLike, overwrite: bool) -> None:
    """Refuse, before any work is done, to replace a stored model unasked or to write where it cannot."""
    file = as_path(folder) / MODEL_FILE
    if file.parent.is_file():
        raise InputError(f"{quote_path(folder)} is a file, not a folder. Choose another name.")
    if file.exists() and not overwrite:
        raise InputError(f"{quote_path(folder)} already holds a model. Choose another folder, or add overwrite=true.")
    check_writable(file)


def save_folder(folder: PathLike, kind: str, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Store a model of `kind`, which is one of `FORMAT_VERSIONS`, replacing one that is there."""
    header = json.dumps({"kind": kind, "format": FORMAT_VERSIONS[kind], "settings": dict(settings)})
    with atomic(Path(folder) / MODEL_FILE) as stream:
        stream.write(
            save({name: np.require(array, requirements="C") for name, array in arrays.items()}, {"header": header})
        )


def is_whole(folder: PathLike) -> bool:
    """Tell, without reading the arrays, whether the folder's file is there and not cut short."""
    try:
        with safe_open(as_path(folder) / MODEL_FILE, "numpy"):
            return True
    except (SafetensorError, OSError):
        return False


def load_folder(folder: PathLike, kind: str) -> Stored:
    """Read what `save_folder` stored, from the folder or its file. No code runs."""
    file = as_path(folder) if as_path(folder).is_file() else as_path(folder) / MODEL_FILE
    name = quote_path(folder)
    if not file.is_file():
        raise InputError(f"There is no {kind} model at {name}. Give the folder that its command printed.")
    try:
        with safe_open(file, "numpy") as stored:
            header = json.loads((stored.metadata() or {})["header"])
            found, version, settings = header["kind"], int(header["format"]), header["settings"]
            arrays = {key: stored.get_tensor(key) for key in stored.keys()}  # noqa: SIM118
    except (SafetensorError, OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{name} is cut short, or is no {kind} model. Copy or build it again.") from None
    if found != kind:
        raise InputError(f"{name} holds a model of the kind {str(found)[:20]!r}. Give one of the kind {kind!r}.")
    if version > (newest := FORMAT_VERSIONS[kind]):
        raise InputError(f"{name} has format {version}, but this release reads up to {newest}. Upgrade gvae.")
    return Stored(settings, arrays)

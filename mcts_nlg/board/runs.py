"""The models that the Syntax tab may open: the bundled one, and those under the log folder."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open

from gvae.errors import InputError, quote
from gvae.io.folder import MODEL_FILE, SNAPSHOT_FOLDER
from gvae.io.locations import BUNDLED

BUNDLED_NAME = ""  # No folder has this name.


class Run(NamedTuple):
    name: str  # its folder, from the log folder
    title: str
    file: Path
    version: str  # changes whenever the file is replaced


class Runs:
    def __init__(self, log_folder: str | None) -> None:
        self._top = Path(log_folder).resolve() if log_folder else None

    def list(self) -> list[Run]:
        """Return the bundled model, and then the runs by name."""
        folders = [Path(folder) for folder, _, _ in os.walk(self._top)] if self._top else []
        runs = [self._run_in(folder) for folder in sorted(folders) if folder.name != SNAPSHOT_FOLDER]
        return [self.find(BUNDLED_NAME), *filter(None, runs)]

    def find(self, name: str) -> Run:
        if name == BUNDLED_NAME:
            file = BUNDLED / "gvae" / MODEL_FILE
            return Run(name, "Bundled model", file, _version(file))
        if self._top and (run := self._run_in(self._top / name)):
            return run
        raise InputError(f"The log folder has no model in {quote(name)}. Choose another.")

    def _run_in(self, folder: Path) -> Run | None:
        """A run that replaces an earlier model has both files for a while, and the snapshot is the newer."""
        assert self._top is not None
        for place, remark in ((folder / SNAPSHOT_FOLDER, " (in training)"), (folder, "")):
            try:
                file = (place / MODEL_FILE).resolve()
                if file.is_relative_to(self._top) and file.is_file() and _is_gvae(file):
                    name = folder.relative_to(self._top).as_posix()
                    return Run(name, f"{self._top.name if name == '.' else name}{remark}", file, _version(file))
            except (OSError, ValueError, RuntimeError):  # It has just gone, or is no path, or is a loop of links.
                continue
        return None


def _version(file: Path) -> str:
    status = file.stat()
    return f"{status.st_mtime_ns}-{status.st_size}"


def _is_gvae(file: Path) -> bool:
    """Parsers, generators and indexes have the same file name. Only the header is read."""
    try:
        with safe_open(file, "numpy") as stored:
            return json.loads((stored.metadata() or {})["header"])["kind"] == "gvae"
    except (SafetensorError, KeyError, TypeError):
        return False

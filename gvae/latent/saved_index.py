"""An index on disk: a folder with a list of contents, and one file for each part, which is read only when searched."""

import shutil
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from gvae.errors import InputError
from gvae.io.files import PathLike, as_path, quote_path
from gvae.io.folder import MODEL_FILE, check_vacant, is_whole, load_folder, save_folder
from gvae.latent.index import Index, Part

KIND = "index"
_PARTS_PREFIX = "parts-"
_BUNDLED_IN_0_1 = "a77dface709a18a8"  # That release's indexes name their model by this digest alone.


class _SavedParts:
    def __init__(self, folder: Path, n_parts: int) -> None:
        self.folders = [folder / str(number) for number in range(n_parts)]

    def __iter__(self) -> Iterator[Part]:
        for folder in self.folders:
            yield Part(**load_folder(folder, KIND).arrays)


class BrokenIndexError(InputError):
    """An index that has lost a part. It can be made again in its place."""


def holds_something(folder: PathLike) -> bool:
    return (as_path(folder) / MODEL_FILE).exists()


def save_index(folder: PathLike, index: Index, notes: Mapping[str, Any] = MappingProxyType({})) -> None:
    """Write the parts, then the list that names them, so that a kill leaves an earlier index whole.

    `notes` is stored as it stands once the parts are written.
    """
    earlier = load_folder(folder, KIND).settings.get("parts") if holds_something(folder) else None
    check_vacant(folder, overwrite=True)
    parts, n_parts = as_path(folder) / f"{_PARTS_PREFIX}{uuid.uuid4().hex[:8]}", 0
    try:
        for n_parts, part in enumerate(index.parts, 1):
            save_folder(parts / str(n_parts - 1), KIND, {}, part._asdict())
    except BaseException:
        shutil.rmtree(parts, ignore_errors=True)
        raise
    contents = {"parts": parts.name, "n_parts": n_parts, "notes": dict(notes)}
    save_folder(folder, KIND, {"model": index.model, "by_bundled": index.by_bundled, **contents}, {})
    for stale in as_path(folder).glob(f"{_PARTS_PREFIX}{'[0-9a-f]' * 8}"):
        if stale != parts and (stale.name == earlier or holds_something(stale / "0")):
            shutil.rmtree(stale, ignore_errors=True)


def load_index(folder: PathLike) -> tuple[Index, dict[str, Any]]:
    """Return the index and its notes."""
    settings = load_folder(folder, KIND).settings
    try:
        parts = _SavedParts(as_path(folder) / Path(settings["parts"]).name, settings["n_parts"])
        by_bundled = settings.get("by_bundled", settings["model"] == _BUNDLED_IN_0_1)
        index, notes = Index(settings["model"], parts, by_bundled), settings["notes"]
    except (KeyError, TypeError):
        raise InputError(f"{quote_path(folder)} is no whole index. Give the folder that search wrote.") from None
    if not all(map(is_whole, parts.folders)):
        raise BrokenIndexError(f"The index {quote_path(folder)} has lost a part. Give its input= to make it again.")
    return index, notes

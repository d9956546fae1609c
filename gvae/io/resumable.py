"""An output file that survives a kill: it is written beside its place, and moved there when it is whole."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from gvae.errors import InputError
from gvae.io.files import PathLike, as_path, beside, copy_mode, quote_path, write_text, writing
from gvae.io.pipes import STDIN, open_bytes


def fingerprint(settings: object, *files: PathLike) -> str:
    """Return a digest of JSON-like settings and of the content of files, pipes, `-`, or the files in folders."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    for path in map(as_path, files):
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            if file.exists() or str(file) in STDIN:  # A missing file is for its reader to report.
                with open_bytes(file) as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())  # type: ignore[call-overload]
    return digest.hexdigest()


class Draft:
    """The unfinished output. `n_done` input rows are in it already; `notes` is the caller's own, saved with it.

    Set `has_results` to false if every row failed. The draft then replaces no earlier file.
    """

    def __init__(self, stream: IO[bytes], record: Path, job: str, n_done: int, notes: dict[str, Any]) -> None:
        self._stream, self._record, self._job = stream, record, job
        self.n_done, self.notes, self.has_results = n_done, notes, True

    def append(self, data: bytes, n_rows: int) -> None:
        """Add the output of the next `n_rows` input rows, durably. Call it for a chunk of rows, not for each."""
        self._stream.write(data)
        self._stream.flush()
        os.fsync(self._stream.fileno())
        self.n_done += n_rows
        state = {"job": self._job, "n_done": self.n_done, "n_bytes": self._stream.tell(), "notes": self.notes}
        write_text(self._record, json.dumps(state))


@contextmanager
def locked(lock: Path, output: PathLike) -> Iterator[None]:
    """Hold `lock`, or refuse because another run is writing `output`."""
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {quote_path(output)}. Wait, or choose another output.") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows deletes no open file. There, releasing the lock deletes it.
                lock.unlink()


@contextmanager
def resumable(path: PathLike, job: str) -> Iterator[Draft]:
    """Give the draft of `path`, continuing an earlier one if it had the same `job` fingerprint."""
    target = as_path(path).resolve()
    partial, record, lock = (beside(target, ending) for ending in ("partial", "progress", "lock"))
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
    with writing(path), locked(lock, path):
        state: dict[str, Any] = {"n_done": 0, "n_bytes": 0, "notes": {}}
        with suppress(FileNotFoundError, ValueError, KeyError):
            saved = json.loads(record.read_bytes())
            if saved["job"] == job and saved["n_bytes"] <= partial.stat().st_size:
                state = saved
        if not state["n_bytes"]:
            record.unlink(missing_ok=True)
        try:
            with open(partial, "ab") as stream:
                copy_mode(target, partial, also=stat.S_IWUSR)
                stream.truncate(state["n_bytes"])
                stream.seek(0, os.SEEK_END)
                yield (draft := Draft(stream, record, job, state["n_done"], state["notes"]))
            # With no results, a draft may still hold each row's error, which is worth keeping where nothing is lost.
            if draft.has_results or (partial.stat().st_size and not target.exists()):
                copy_mode(target, partial)
                partial.replace(target)
            record.unlink(missing_ok=True)
        finally:
            if not record.exists():
                partial.unlink(missing_ok=True)

"""Pipes and `-`, made to act as files: what has been read of one is kept on disk, so it can be read again."""

import io
import sys
import tempfile
from pathlib import Path
from typing import IO, Any

STDIN = ("-", "/dev/stdin")
_BYTES_AT_ONCE = 1 << 16


class _Copy:
    """As much of a pipe as any reader has asked for. A slow producer's first rows need not wait for its last."""

    def __init__(self, pipe: Any) -> None:
        self._pipe, self._size, self._is_whole = pipe, 0, False
        self._file = tempfile.TemporaryFile()  # noqa: SIM115  It has no name, so even a kill leaves nothing behind.

    def read(self, start: int, size: int) -> bytes:
        self.fill(start + 1)
        self._file.seek(start)
        return self._file.read(size)

    def fill(self, size: float) -> int:
        """Copy until there are `size` bytes or the pipe ends. Return how many there are."""
        while self._size < size and not self._is_whole:
            piece = self._pipe.read1(_BYTES_AT_ONCE)
            self._file.seek(self._size)
            self._size += self._file.write(piece)
            self._is_whole = not piece
        return self._size

    def close(self) -> None:
        self._file.close()


class _Reader(io.RawIOBase):
    """One reader's own place in a copy."""

    def __init__(self, copy: _Copy) -> None:
        self._copy, self._place = copy, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._copy.read(self._place, len(buffer))
        buffer[: len(piece)] = piece
        self._place += len(piece)
        return len(piece)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            offset += self._copy.fill(float("inf"))
        self._place = max(0, offset + (self._place if whence == io.SEEK_CUR else 0))
        return self._place


_copies: dict[object, _Copy] = {}


def open_bytes(path: Path) -> IO[bytes]:
    """Open a file, a pipe or `-` at its start."""
    if str(path) in STDIN:
        key: object = sys.stdin
    elif path.is_fifo() or path.is_char_device():
        key = path.stat().st_dev, path.stat().st_ino
    else:
        return open(path, "rb")
    if key not in _copies:
        _copies[key] = _Copy(sys.stdin.buffer if str(path) in STDIN else open(path, "rb"))  # noqa: SIM115
    return io.BufferedReader(_Reader(_copies[key]))


def forget_pipes() -> None:
    """Drop the copies, so that a named pipe is read anew."""
    while _copies:
        _copies.popitem()[1].close()

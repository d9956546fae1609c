"""Reading files, pipes and `-`, and writing files atomically, with errors that name the file."""

import gzip
import io
import json
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from gvae.errors import MAX_QUOTED, InputError, quote
from gvae.io.pipes import STDIN, open_bytes

MAX_LINE_CHARS = 1_000_000
PathLike = str | os.PathLike[str]
_GZIP_START = b"\x1f\x8b"


def as_path(path: PathLike) -> Path:
    """Return a user's path, with a leading `~` as their home."""
    return Path(os.path.expanduser(path))


def quote_path(path: PathLike) -> str:
    """Quote a path for a message. A long one loses its start, since its end tells more."""
    text = str(path)
    return quote(text if len(text) <= MAX_QUOTED - 2 else f"...{text[5 - MAX_QUOTED :]}")


def suffix(path: PathLike) -> str:
    """Return the extension in lower case, without the dot or a final `.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix[1:]


@contextmanager
def open_input(path: PathLike) -> Iterator[IO[bytes]]:
    """The one way in: open a file, a pipe or `-` at its start, and unpack it if it is gzipped."""
    try:
        stream = open_bytes(as_path(path))
    except OSError as error:
        raise InputError(f"Cannot read {quote_path(path)}: {error.strerror}. Give the path of a file.") from None
    try:
        with stream:
            yield gzip.GzipFile(fileobj=stream) if first_bytes(stream).startswith(_GZIP_START) else stream  # type: ignore[misc]
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{quote_path(path)} is not a whole gzip file. Fetch or compress it again.") from None


def first_bytes(stream: IO[bytes]) -> bytes:
    """Return the four bytes that tell what a stream holds, and go back to its start."""
    start = stream.read(4)
    stream.seek(0)
    return start


@contextmanager
def open_text(path: PathLike) -> Iterator[IO[str]]:
    """Open UTF-8 or UTF-16 text. Failures while opening or reading become `InputError`."""
    try:
        with open_input(path) as stream:
            yield io.TextIOWrapper(stream, json.detect_encoding(first_bytes(stream)))
    except UnicodeError:
        raise InputError(f'{quote_path(path)} is not UTF-8 text. Save it as UTF-8: in Excel, "CSV UTF-8".') from None


def read_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """Yield each line's number and text, without the line break. Refuse a binary file, or one with no text."""
    has_text = False
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARS + 1), ""), 1):
            if "\0" in line:
                raise InputError(f"{quote_path(path)} is not UTF-8 text: line {number} has a NUL. Save it as UTF-8.")
            if len(line) > MAX_LINE_CHARS:
                raise InputError(f"{quote_path(path)} line {number} has over {MAX_LINE_CHARS:,} characters. Split it.")
            has_text = has_text or not line.isspace()
            yield number, line.rstrip("\n")
    if not has_text:
        raise InputError(f"{quote_path(path)} is empty. Give a file with at least one line of text.")


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn a failure to write, such as a full disk, into an `InputError` that names `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot write {quote_path(path)}: {reason}. Fix that, or choose another place.") from None


def check_output(output: PathLike, *inputs: PathLike | None) -> None:
    """Refuse, before any work is done, an output file that is an input or a model, or cannot be written."""
    target, sources = (
        as_path(output),
        [as_path("/dev/stdin" if source == "-" else source) for source in inputs if source],
    )
    if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
        raise InputError(f"The output {quote_path(output)} is also an input. Choose another output.")
    if target.suffix == ".safetensors" and target.exists():
        raise InputError(f"The output {quote_path(output)} holds a model. Choose another output.")
    check_writable(output)


def check_writable(output: PathLike) -> None:
    target = as_path(output)
    if str(target) in STDIN or target.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"The output {quote_path(output)} is a folder or a device. Give a file name.")
    with writing(output):
        target.parent.mkdir(parents=True, exist_ok=True)
        probe = beside(target, f"{os.getpid()}.tmp")
        probe.touch()
        probe.unlink()


def beside(path: Path, ending: str) -> Path:
    """Return a hidden neighbour of `path`, for work in progress."""
    return path.with_name(f".{path.name}.{ending}")


def copy_mode(target: Path, draft: Path, also: int = 0) -> None:
    """Give a draft the permissions of the file that it will replace, if there is one and its disk keeps any."""
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(target.stat().st_mode) | also)


@contextmanager
def atomic(path: PathLike) -> Iterator[IO[bytes]]:
    """Give a binary stream whose content replaces `path` only if the block ends without an error."""
    target = as_path(path).resolve()
    draft = beside(target, f"{os.getpid()}.tmp")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb") as stream:
                copy_mode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic(path) as stream:
        stream.write(text.encode())

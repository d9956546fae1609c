"""Reading text files and writing files atomically, with errors that name the file."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from gvae.errors import MAX_QUOTED, InputError, quote

MAX_LINE_CHARS = 1_000_000
PathLike = str | os.PathLike[str]


def quote_path(path: PathLike) -> str:
    """Quote a path for a message. A long one loses its start, since its end tells more."""
    text = str(path)
    return quote(text if len(text) <= MAX_QUOTED - 2 else f"...{text[5 - MAX_QUOTED :]}")


def suffix(path: PathLike) -> str:
    """Return the extension in lower case, without the dot or a final `.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix[1:]


@contextmanager
def open_text(path: PathLike) -> Iterator[IO[str]]:
    """Open UTF-8 text, gzipped if it ends in `.gz`. Failures while opening or reading become `InputError`."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        stream = opener(path, "rt", encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {quote_path(path)}: {error.strerror}. Give the path of a file.") from None
    try:
        with stream:
            yield stream
    except UnicodeDecodeError:
        raise InputError(f"{quote_path(path)} is not UTF-8 text. Save it as UTF-8 text.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{quote_path(path)} is not a whole gzip file. Fetch or compress it again.") from None


def read_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """Yield each line's number and text, without the line break. Refuse a binary file, or one with no text."""
    has_text = False
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARS + 1), ""), 1):
            if "\0" in line:
                raise InputError(f"{quote_path(path)} is not UTF-8 text. Save it as UTF-8 text.")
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
    target = Path(output)
    if target.exists() and any(source and Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"The output {quote_path(output)} is also an input. Choose another output.")
    if target.suffix == ".safetensors" and target.exists():
        raise InputError(f"The output {quote_path(output)} holds a model. Choose another output.")
    check_writable(output)


def check_writable(output: PathLike) -> None:
    target = Path(output)
    if target.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"The output {quote_path(output)} is a folder or a device. Give a file name.")
    with writing(output):
        target.parent.mkdir(parents=True, exist_ok=True)
        probe = beside(target, f"{os.getpid()}.tmp")
        probe.touch()
        probe.unlink()


def beside(path: Path, ending: str) -> Path:
    """Return a hidden neighbour of `path`, for work in progress."""
    return path.with_name(f".{path.name}.{ending}")


@contextmanager
def atomic(path: PathLike) -> Iterator[IO[bytes]]:
    """Give a binary stream whose content replaces `path` only if the block ends without an error."""
    target = Path(path).resolve()
    draft = beside(target, f"{os.getpid()}.tmp")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb") as stream:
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

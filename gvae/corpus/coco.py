"""Fetching COCO's annotation archive, and taking the caption files out of it."""

import http.client
import re
import shutil
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from gvae.errors import InputError, quote
from gvae.io.files import atomic, quote_path

TIMEOUT_SECONDS = 60
MAX_BYTES = 2 << 30
_BYTES_AT_ONCE = 1 << 20
_CAPTION_FILE = re.compile(r"(?:^|/)(captions_\w+\.json)$")


def download(url: str, file: Path, report: Callable[[int, int | None], None]) -> None:
    """Fetch `url` to `file`, which appears only when it is whole. `report` gets the bytes so far and in all."""
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{quote(url)} is not a web address. Give one that starts with http:// or https://.")
    with atomic(file) as stream:
        for piece in _pieces(url, report):
            stream.write(piece)


def _pieces(url: str, report: Callable[[int, int | None], None]) -> Iterator[bytes]:
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            n_expected, n_bytes = response.length, 0
            while n_bytes <= MAX_BYTES and (piece := response.read(_BYTES_AT_ONCE)):
                n_bytes += len(piece)
                report(n_bytes, n_expected)
                yield piece
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = str(getattr(error, "reason", error))[:80]
        raise InputError(f"Cannot download {quote(url)}: {cause}. Check the connection and run again.") from None
    if n_bytes > MAX_BYTES:
        raise InputError(f"{quote(url)} is over {MAX_BYTES >> 30} GB, so it is not COCO's annotations. Check url=.")
    if n_expected not in (None, n_bytes):
        raise InputError(f"The download of {quote(url)} broke off at {n_bytes:,} of {n_expected:,} bytes. Run again.")


def extract_captions(archive: Path) -> list[Path]:
    """Unpack each captions_*.json beside `archive`. An archive that fails its checksums is deleted."""
    files = []
    try:
        with zipfile.ZipFile(archive) as zipped:
            for member in zipped.infolist():
                if (name := _CAPTION_FILE.search(member.filename)) and member.file_size <= MAX_BYTES:
                    files.append(archive.with_name(name[1]))
                    with zipped.open(member) as source, atomic(files[-1]) as target:
                        shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        files = []
    if not files:
        archive.unlink()
        raise InputError(f"{quote_path(archive)} was no whole zip file of captions. Check url= and run again.")
    return sorted(files)

"""The sheets of an Excel workbook, as rows of text."""

import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from gvae.errors import InputError
from gvae.io.files import PathLike, first_bytes, open_input, quote_path

MAX_UNPACKED_BYTES = 1 << 30
Sheet = Iterator[tuple[str, list[str]]]  # each row's place and cells
_ZIP_START = b"PK\x03\x04"


def is_workbook(path: PathLike) -> bool:
    with open_input(path) as stream:
        return first_bytes(stream) == _ZIP_START


def read_sheets(path: PathLike) -> Iterator[Callable[[], Sheet]]:
    """Yield a reader of each visible sheet. A formula gives the value that was saved with it."""
    import openpyxl  # Slow to import, and only workbooks need it.

    with open_input(path) as stream:
        with _as_input_error(path), warnings.catch_warnings(action="ignore"):  # They are about styles.
            size = sum(part.file_size for part in zipfile.ZipFile(stream).infolist())
            book = None if size > MAX_UNPACKED_BYTES else openpyxl.load_workbook(stream, read_only=True, data_only=True)
        if book is None:
            raise InputError(f"{quote_path(path)} unpacks to over {MAX_UNPACKED_BYTES >> 30} GB. Save it as CSV.")
        with closing(book):
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                yield partial(_rows, path, sheet, f"sheet {sheet.title!r} row" if len(sheets) > 1 else "row")


def _rows(path: PathLike, sheet: Any, place: str) -> Sheet:
    sheet.reset_dimensions()  # Some programs save a wrong size, which would cut rows off.
    with _as_input_error(path):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield f"{place} {number}", [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


@contextmanager
def _as_input_error(path: PathLike) -> Iterator[None]:
    try:
        yield
    except Exception:  # openpyxl has no error type of its own for a damaged file.
        raise InputError(f"{quote_path(path)} is no whole .xlsx workbook. Save it as .xlsx or CSV.") from None

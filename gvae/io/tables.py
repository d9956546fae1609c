"""Rows from CSV, TSV and JSON Lines as people save them, and CSV that spreadsheets open safely."""

import csv
import io
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from gvae.errors import InputError, quote
from gvae.io.files import MAX_LINE_CHARS, PathLike, quote_path, read_lines, suffix

Row = dict[str, Any]
JSON_LINES = ("jsonl", "ndjson", "json")
SEPARATORS = ",\t;|"
MAX_TITLE_ROWS = 20
MAX_JSON_DEPTH = 100
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def column_name(text: str) -> str:
    """Return a header cell or JSON key as it is matched: `" Subject Number"` is `subject_number`."""
    return "_".join(text.lower().split())


def read_rows(
    path: PathLike, is_header: Callable[[list[str]], bool], wanted: str
) -> Iterator[tuple[int, Row | InputError]]:
    """Yield each non-empty row with its line number; a row that cannot be read is an error in its place.

    JSON Lines rows come as they are. A table's header is the first row whose `column_name`s satisfy `is_header`,
    and its rows map those names to stripped cells. `wanted` describes the header for the error message.
    """
    lines = read_lines(path)
    if suffix(path) in JSON_LINES:
        for count, (number, line) in enumerate((number, line) for number, line in lines if line.strip()):
            if not count and (line.strip() == "{" or line.lstrip().startswith("[")):
                raise InputError(f"{quote_path(path)} is not JSON Lines. Write one whole object on each line.")
            yield number, _json_row(line)
        return
    header_line, separator, names = _find_header(path, lines, is_header, wanted)
    csv.field_size_limit(MAX_LINE_CHARS)
    reader = csv.reader((f"{line}\n" for _, line in lines), delimiter=separator, skipinitialspace=True, strict=False)
    while True:
        number = header_line + reader.line_num + 1
        try:
            raw = next(reader)
        except StopIteration:
            return
        except csv.Error:
            raise InputError(f"{quote_path(path)} line {number} opens a quote that never ends. Close it.") from None
        # A cell may have line breaks, but one that ends the file with a break never met its closing quote.
        if raw and raw[-1].endswith("\n") and raw[-1].count("\n") > 1:
            raise InputError(f"{quote_path(path)} line {number} opens a quote that swallows later rows. Close it.")
        cells = [cell.strip() for cell in raw]
        if any(cells[len(names) :]):
            yield number, InputError(f"{len(cells)} cells under {len(names)} columns. Quote a cell with {separator!r}.")
        elif any(cells) and [column_name(cell) for cell in cells] != names:
            yield number, {name: cell for name, cell in itertools.zip_longest(names, cells, fillvalue="") if name}


def _json_row(line: str) -> Row | InputError:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        return InputError(f"{quote(line.strip())} is not a JSON object. Write one object on each line.")
    level: list[Any] = [row]
    for _ in range(MAX_JSON_DEPTH):
        nested = [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)]
        if not (level := list(itertools.chain.from_iterable(nested))):
            return row
    return InputError(f"The row is nested over {MAX_JSON_DEPTH} deep. Flatten it.")


def _find_header(
    path: PathLike, lines: Iterator[tuple[int, str]], is_header: Callable[[list[str]], bool], wanted: str
) -> tuple[int, str, list[str]]:
    """Consume `lines` up to the header. Return its line number, its separator and its column names."""
    first = ""
    for number, line in itertools.islice(((n, text) for n, text in lines if text.strip()), MAX_TITLE_ROWS):
        first = first or line
        # With one column every separator fits, so the extension's own goes first.
        order = f"\t{SEPARATORS}" if suffix(path) == "tsv" else SEPARATORS
        splits = [(s, next(csv.reader([line[:10_000]], delimiter=s, skipinitialspace=True))) for s in order]
        for separator, cells in sorted(splits, key=lambda split: -len(split[1])):
            names = [column_name(cell) for cell in cells]
            if not is_header(names):
                continue
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise InputError(f"{quote_path(path)} has two columns named {quote(twice[0])}. Rename one.")
            return number, separator, names
    raise InputError(f"{quote_path(path)} needs a header with {wanted}, but starts with {quote(first)}.")


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """Return CSV lines. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    for row in rows:
        writer.writerow(
            [f"'{c}" if isinstance(c, str) and c.lstrip(" ").startswith(_FORMULA_STARTS) else c for c in row]
        )
    return out.getvalue()

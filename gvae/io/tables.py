"""The one reader of rows: CSV, TSV, Excel and JSON as people save them. And CSV that spreadsheets open safely."""

import csv
import io
import itertools
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from gvae.errors import InputError, quote
from gvae.io.cells import Cells, Line, dialect_of, split_line, split_rows
from gvae.io.files import PathLike, quote_path, read_lines, suffix
from gvae.io.json_rows import is_json, read_items
from gvae.io.workbook import is_workbook, read_sheets

TABLES = ("csv", "tsv", "tab")
SEPARATORS = ",\t;|"
MAX_TITLE_ROWS = 20
Entry = TypeVar("Entry")
_NAME = re.compile(r"([^\W\d][\w-]*( [\w-]+){0,2})?")
_FORMULA = re.compile(r" *(?![-+]?\d+(\.\d+)?([eE][-+]?\d+)?\Z)[-=+@\t\r]")


class Row(NamedTuple):
    """`value` is a table's row as a dict from its header's cells to its own, any JSON value, or a plain line.

    A row that cannot be read has an `InputError` as its value.
    """

    place: str  # such as "line 7"
    value: Any


class Columns(NamedTuple):
    """What a command looks for in a table."""

    wanted: str  # the header, in words, for a message
    is_header: Callable[[list[str]], bool]  # given a row's `column_name`s
    # For a table with no header: the names for a row that looks like data, or else None. With no names, any number
    # of cells will do.
    names_for: Callable[[Cells], list[str] | None] = lambda cells: None


class _Start(NamedTuple):
    """Where a table starts, among the first rows of a file."""

    position: int
    names: list[str]
    is_header: bool
    separator: str


def column_name(text: str) -> str:
    """Return a header cell or JSON key as it is matched: `" Subject-Number"` is `subject_number`."""
    return "_".join(text.lower().replace("-", " ").split())


def is_named(cells: Cells) -> bool:
    """Tell whether cells read as the names of columns, and not as data."""
    return all(_NAME.fullmatch(cell.strip()) for cell in cells)


def read_rows(path: PathLike, columns: Columns, is_table: bool = False) -> Iterator[Row]:
    """Yield the rows of a table, the items of JSON or, from a file that is neither, every line but trailing blanks.

    Empty rows of a table are passed over, unless it has one column: there they are empty cells. `is_table` rules
    plain lines out, as the extension of a table does.
    """
    if is_workbook(path):
        yield from _workbook_rows(path, columns)
    elif is_json(path):
        yield from itertools.starmap(Row, read_items(path))
    else:
        yield from _text_rows(path, columns, is_table or suffix(path) in TABLES)


def read_plain_rows(path: PathLike) -> Iterator[Row]:
    """Yield every line but trailing blanks, whatever the file looks like."""
    return (Row(f"line {number}", text) for number, text in _up_to_last(_has_text, read_lines(path)))


def _has_text(line: Line) -> bool:
    return bool(line[1].strip())


def _has_cells(row: tuple[str, Cells]) -> bool:
    return any(map(str.strip, row[1]))


def _text_rows(path: PathLike, columns: Columns, is_table: bool) -> Iterator[Row]:
    head = list(itertools.islice(filter(_has_text, read_lines(path)), MAX_TITLE_ROWS))
    kind, texts = suffix(path), [text for _, text in head]
    # With one column every separator fits, so the extension's own goes first.
    separators = f"\t{SEPARATORS}" if kind in ("tsv", "tab") else SEPARATORS
    splits = [_splits(texts, index, separators, is_table) for index in range(len(texts))]
    # A text file is a table only by its header, or by tabs in every line.
    has_tabs = len(texts) > 1 and len({text.strip().count("\t") for text in texts}) == 1 and "\t" in texts[0].strip()
    if start := _find_start(splits, columns, needs_header=kind == "txt" and not (is_table or has_tabs)):
        first, line = head[start.position]
        dialect = dialect_of(line, start.separator)
        above = [(f"line {n}", split_line(text, start.separator)) for n, text in head[: start.position]]
        yield from _rows_above(above, start, columns)
        lines = itertools.islice(_up_to_last(_has_text, read_lines(path)), first - 1, None)
        yield from _named(path, ((f"line {n}", cells) for n, cells in split_rows(lines, dialect)), start)
    elif is_table or (has_tabs and kind in ("txt", "")) or (not kind and _has_unknown_header(texts)):
        raise _no_header(path, columns, texts[0])
    else:
        yield from read_plain_rows(path)


def _workbook_rows(path: PathLike, columns: Columns) -> Iterator[Row]:
    """Read every sheet that has the header. If none has, read those that can do without."""
    first = ""
    for needs_header in (True, False):
        found = False
        for sheet in read_sheets(path):
            head = list(itertools.islice(filter(_has_cells, sheet()), MAX_TITLE_ROWS))
            first = first or next((",".join(cells) for _, cells in head), "")
            if start := _find_start([[("", cells)] for _, cells in head], columns, needs_header):
                found = True
                yield from _rows_above(head[: start.position], start, columns)
                n_above = operator.indexOf(sheet(), head[start.position])
                rows = itertools.islice(_up_to_last(_has_cells, sheet()), n_above, None)
                yield from _named(path, rows, start)
        if found:
            return
    raise _no_header(path, columns, first)


def _up_to_last(is_filled: Callable[[Entry], bool], rows: Iterable[Entry]) -> Iterator[Entry]:
    """Leave out the empty rows at the end."""
    waiting: list[Entry] = []
    for row in rows:
        waiting.append(row)
        if is_filled(row):
            yield from waiting
            waiting.clear()


def _splits(texts: list[str], index: int, separators: str, is_table: bool) -> list[tuple[str, Cells]]:
    """Return the ways to cut a line into cells, the finest first. Where it may be prose, leave out the doubtful."""
    line, following = texts[index], "".join(texts[index + 1 : index + 2])
    splits = sorted(((s, split_line(line, s)) for s in separators), key=lambda split: -len(split[1]))

    def is_plausible(separator: str, cells: Cells) -> bool:
        if len(cells) == 1:
            return index == 0
        if separator == "\t" or separator in line.replace(f"{separator} ", "").rstrip(separator):
            return True
        return index == 0 and is_named(cells) and separator in following

    return [split for split in splits if is_table or is_plausible(*split)]


def _find_start(splits: list[list[tuple[str, Cells]]], columns: Columns, needs_header: bool) -> _Start | None:
    ways = [(index, separator, cells) for index, row in enumerate(splits) for separator, cells in row]
    for index, separator, cells in ways:
        if columns.is_header([column_name(cell) for cell in cells]):
            return _Start(index, [cell.strip() for cell in cells], True, separator)
    for index, separator, cells in () if needs_header else ways:
        if (names := columns.names_for(cells)) is not None:
            above = [row for place, its_separator, row in ways if place < index and its_separator == separator]
            are_titles = all(sum(map(bool, row)) == 1 or (not names and is_named(row)) for row in above)
            return _Start(index, names, False, separator) if are_titles and len(above) == index else None
    return None


def _has_unknown_header(texts: list[str]) -> bool:
    """Tell a piped table whose columns have other names from sentences."""
    return len(texts) > 1 and any(
        re.search(rf"{re.escape(separator)}\S", texts[0])
        and is_named(split_line(texts[0], separator))
        and separator in texts[1]
        for separator in SEPARATORS
    )


def _no_header(path: PathLike, columns: Columns, first: str) -> InputError:
    return InputError(f"{quote_path(path)} needs a header with {columns.wanted}, but starts with {quote(first)}.")


def _rows_above(rows: list[tuple[str, Cells]], start: _Start, columns: Columns) -> Iterator[Row]:
    """Titles above a header are passed over, but a row of data there is not."""
    for place, cells in rows:
        if len(cells) == len(start.names) and columns.names_for(cells) is not None:
            yield Row(place, InputError("The row stands above the header. Move it below, or delete it."))


def _named(path: PathLike, rows: Iterator[tuple[str, Cells | InputError]], start: _Start) -> Iterator[Row]:
    """Put each row's cells under the names. A cell under no name gets one from its position, such as `column_1`."""
    names = start.names[: max((n for n, name in enumerate(start.names, 1) if name), default=0)]
    matched = [column_name(name) for name in names if name]
    if twice := [name for name in matched if matched.count(name) > 1]:
        raise InputError(f"{quote_path(path)} has two columns named {quote(twice[0])}. Rename one.")
    for place, raw in itertools.islice(rows, start.is_header, None):
        if isinstance(raw, InputError):
            yield Row(place, raw)
            continue
        cells = [cell.strip() for cell in raw]
        if names and any(cells[len(names) :]):
            way_out = f"Quote a cell that holds {start.separator!r}" if start.separator else "Name each column"
            yield Row(place, InputError(f"{len(cells)} cells under {len(names)} columns. {way_out}."))
        elif len(matched) == 1 or (any(cells) and not (start.is_header and _repeats(cells, matched))):
            pairs = enumerate(itertools.zip_longest(names, cells, fillvalue=""), 1)
            yield Row(place, {name or f"column_{n}": cell for n, (name, cell) in pairs if name or cell})


def _repeats(cells: Cells, names: list[str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return [column_name(cell.lstrip("\ufeff")) for cell in cells if cell] == names


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """Return CSV lines. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    for row in rows:
        writer.writerow([f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row])
    return out.getvalue()

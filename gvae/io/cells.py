"""Lines of a table to cells, whether a spreadsheet wrote them, with quoting, or a tool such as `cut`, with none.

The `csv` module reads the quoting. This file decides where quotes are only text, so that no row swallows another.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gvae.errors import InputError
from gvae.io.files import MAX_LINE_CHARS

MAX_LINES_IN_ROW = 1000
Line = tuple[int, str]  # its number and its text
Cells = list[str]


class Dialect(NamedTuple):
    separator: str
    width: int  # the number of cells in the header, or in the first row
    quotes_all: bool = False  # whether that line quotes its text even where nothing calls for it


def split_line(line: str, separator: str) -> Cells:
    """Return the cells of one line, for telling what kind of table it belongs to."""
    return _unquoted([line], separator) or line.split(separator)


def dialect_of(line: str, separator: str) -> Dialect:
    """Return the dialect of a table that starts with `line`."""
    worded = [cell.strip() for cell in line.split(separator) if any(map(str.isalpha, cell))]
    quotes_all = bool(worded) and all(cell[0] == '"' == cell[-1] for cell in worded)
    return Dialect(separator, len(split_line(line, separator)), quotes_all)


def split_rows(lines: Iterable[Line], dialect: Dialect) -> Iterator[tuple[int, Cells | InputError]]:
    """Yield each row's first line number, and its cells or what is wrong with it. Every line is in one of them."""
    source, put_back = iter(lines), deque[Line]()
    taken: list[Line] = []

    def take() -> bool:
        if line := put_back.popleft() if put_back else next(source, None):
            taken.append(line)
        return line is not None

    def row_lines() -> Iterator[str]:
        yield taken[0][1] + "\n"
        while len(taken) < MAX_LINES_IN_ROW and take():
            yield taken[-1][1] + "\n"

    while take():
        number, line = taken[0]
        cells = _unquoted(row_lines(), dialect.separator) if '"' in line else line.split(dialect.separator)
        if len(taken) == 1:
            yield number, _one_line(line, cells, dialect)
        elif cells is None or (is_one := _is_one_row([text for _, text in taken], cells, dialect)) is False:
            put_back.extendleft(reversed(taken[1:]))
            yield number, _one_line(line, None, dialect)
        elif is_one:
            yield number, cells
        else:
            doubt = InputError(
                f"A quote opens in line {number} and closes in line {taken[-1][0]}, so these may be one row or "
                f"{len(taken)}. Save the table as .xlsx or JSON Lines, or remove those quotes."
            )
            yield from ((each, doubt) for each, _ in taken)
        taken.clear()


def _unquoted(lines: Iterable[str], separator: str) -> Cells | None:
    """Return the first row's cells, or None if it is not quoted as a spreadsheet quotes."""
    csv.field_size_limit(MAX_LINE_CHARS)
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None


def _one_line(line: str, unquoted: Cells | None, dialect: Dialect) -> Cells | InputError:
    separator, width = dialect.separator, dialect.width
    if width == 1 and (unquoted is None or len(unquoted) > 1):
        unquoted, typed = None, [line]  # With one column, a separator is only text.
    else:
        typed = line.split(separator)
    if '"' not in line:
        return typed
    if separator == "\t":
        return _tab_separated(typed, unquoted, dialect)
    if unquoted is not None and (len(unquoted) == width or len(typed) != width):
        return unquoted
    if unquoted is None:
        padding_removed = _unquoted([re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)], separator)
        if padding_removed is not None and len(padding_removed) == width:
            return padding_removed
    if len(typed) == width and not any(cell.count('"') % 2 for cell in typed):
        return typed
    return InputError('The row opens a quote that does not close with its cell. Close it, and write "" for one inside.')


def _tab_separated(typed: Cells, unquoted: Cells | None, dialect: Dialect) -> Cells:
    """Most tools write tabs with no quoting, so quotes are taken off only where a spreadsheet would add them."""
    if unquoted is None:
        return typed
    if len(unquoted) != len(typed):
        return typed if len(typed) == dialect.width else unquoted
    if dialect.quotes_all:
        return unquoted
    if any('"' in cell and not cell.lstrip().startswith('"') for cell in typed):
        return typed
    return [as_typed if re.fullmatch('[^",;]+', cell) else cell for as_typed, cell in zip(typed, unquoted, strict=True)]


def _is_one_row(lines: list[str], cells: Cells, dialect: Dialect) -> bool | None:
    """Tell a cell with line breaks from rows whose own quotes happen to pair up. None means that it could be either."""
    separator, width = dialect.separator, dialect.width
    if any(cell.strip() for cell in cells[width:]):
        return False
    if dialect.quotes_all:
        return True
    if width == 1:
        only_ends_in_a_break = "\n" not in cells[0].strip()
        is_wrapped = separator != "\t" and not re.search(r'[.?!"] *\n', cells[0])
        return True if only_ends_in_a_break or is_wrapped else None
    rows = [line.split(separator) for line in lines if line.strip()]
    if min(len(rows[0]), len(rows[-1])) < width:
        return True
    has_key = any(map(_holds_ids_or_trees, zip(*rows, strict=False)))
    if len(cells) != width or (has_key and all(len(row) == width for row in rows)):
        return False
    # In prose a space or a line break follows a comma, and between cells none does.
    between_cells = re.compile(rf"{re.escape(separator)}\S")
    is_prose = separator != "\t" and not any(between_cells.search(cell) for cell in cells if "\n" in cell)
    return True if is_prose else None


def _holds_ids_or_trees(column: tuple[str, ...]) -> bool:
    """Ids are alike but for their digits."""
    [shape, *others] = {re.sub(r"\d+", "0", cell) for cell in column}
    return ("0" in shape and not others) or all(cell.startswith("(") and cell.endswith(")") for cell in column)

"""Sentences from COCO's annotation JSON, plain text, CSV, TSV or JSON Lines, as a stream."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import ijson

from gvae.errors import InputError, quote
from gvae.io.files import PathLike, open_text, quote_path, read_lines, suffix
from gvae.io.tables import JSON_LINES, MAX_JSON_DEPTH, Row, column_name, read_rows
from gvae.io.treebank import GROUP_COLUMNS

TEXT_COLUMNS = ("caption", "sentence", "text")
_OPENERS, _CLOSERS = ("start_map", "start_array"), ("end_map", "end_array")
_JSON_CHARACTERS_AT_ONCE = 1 << 16


class Entry(NamedTuple):
    place: str  # where to find it in the file, such as "line 7"
    group: str  # its image or id; "" if it has none
    text: str | InputError


def read_corpus(path: PathLike, column: str | None = None) -> Iterator[Entry]:
    """Yield each sentence of a file, whose format is told by its extension. `column` names the text's column."""
    names = (column_name(column),) if column else TEXT_COLUMNS
    kind = suffix(path)
    if kind == "json":
        return (_entry(f"annotation {n}", row, names) for n, row in enumerate(_annotations(path), 1))
    if kind in ("csv", "tsv", *JSON_LINES):
        wanted = f"the column {' or '.join(map(quote, names))} (column= names another)"
        rows = read_rows(path, lambda header: any(name in header for name in names), wanted)
        return (_entry(f"line {number}", row, names) for number, row in rows)
    return (Entry(f"line {number}", "", line) for number, line in read_lines(path))


def _entry(place: str, row: Row | InputError, names: tuple[str, ...]) -> Entry:
    if isinstance(row, InputError):
        return Entry(place, "", row)
    cells = {column_name(key): value for key, value in row.items() if isinstance(value, str | int | float)}
    group = next((str(cells[name]) for name in GROUP_COLUMNS if name in cells), "")
    if (text := next((cells[name] for name in names if name in cells), None)) is None:
        return Entry(place, group, InputError(f"There is no text under {' or '.join(names)}. Name it with column=."))
    return Entry(place, group, str(text))


def _annotations(path: PathLike) -> Iterator[Row]:
    """Yield the objects in the list `annotations`, or in a file that is one list, such as COCO's results."""
    name, found = quote_path(path), False
    with open_text(path) as stream:
        pieces = iter(lambda: stream.read(_JSON_CHARACTERS_AT_ONCE).encode(), b"")
        try:
            for row in _objects(ijson.basic_parse(ijson.from_iter(pieces), use_float=True), name):
                found = True
                yield row
        except (ijson.JSONError, UnicodeError):
            raise InputError(f"{name} is not whole JSON. Fetch it again; or, for JSON Lines, name it .jsonl.") from None
    if not found:
        raise InputError(f"{name} has no list of annotations. Give COCO's captions file, or a .jsonl file.")


def _objects(events: Iterable[tuple[str, Any]], name: str) -> Iterator[Row]:
    """Build only the plain fields of the wanted objects, so that memory stays flat whatever else is there."""
    depth, row_depth, key = 0, -1, ""
    row: Row = {}
    for event, value in events:
        if event == "map_key":
            key = value
        elif event in _OPENERS:
            depth += 1
            if depth > MAX_JSON_DEPTH:
                raise InputError(f"{name} is nested over {MAX_JSON_DEPTH} deep. Give COCO's captions file.")
            if (
                row_depth < 0
                and event == "start_array"
                and (depth == 1 or (depth, column_name(key)) == (2, "annotations"))
            ):
                row_depth = depth + 1
        elif event in _CLOSERS:
            if depth == row_depth:
                yield row
                row = {}
            depth -= 1
            row_depth = row_depth if depth >= row_depth - 1 else -1
        elif depth == row_depth:
            row[key] = value

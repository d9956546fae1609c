"""Sentences from plain text, a table, JSON Lines or COCO's annotation JSON, as a stream."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gvae.errors import InputError, quote
from gvae.io.batches import chunks_of_text
from gvae.io.cells import Cells
from gvae.io.files import PathLike, suffix
from gvae.io.tables import TABLES, Columns, Row, column_name, read_plain_rows, read_rows
from gvae.io.treebank import GROUP_COLUMNS, is_tree

TEXT_COLUMNS = ("caption", "sentence", "text")
_ROW_FILES = (*TABLES, "xlsx", "json", "jsonl", "ndjson")


class Entry(NamedTuple):
    place: str  # where to find it in the file, such as "line 7"
    group: str  # its image or id; "" if it has none
    text: str | InputError

    @property
    def is_blank(self) -> bool:
        return isinstance(self.text, str) and not self.text.strip()


def read_corpus(path: PathLike, column: str | None = None, is_english: bool = True) -> Iterator[Entry]:
    """Yield each line or row of a file or pipe. `column` names the text's column.

    The strings of a user's own grammar may look like anything, so only an extension or `column` makes them a table.
    """
    if not (is_english or column or suffix(path) in _ROW_FILES):
        return (Entry(row.place, "", row.value) for row in read_plain_rows(path))
    names = (column_name(column),) if column else TEXT_COLUMNS
    columns = Columns(
        f"the column {' or '.join(map(quote, names))} (column= names another)",
        lambda header: any(name in header for name in names),
        lambda cells: None if column else _treebank_names(cells),
    )
    return (_entry(row, names) for row in read_rows(path, columns))


def chunks_of_entries(entries: Iterable[Entry], size: int) -> Iterator[list[Entry]]:
    return chunks_of_text(entries, size, lambda entry: entry.text)


def _treebank_names(cells: Cells) -> list[str] | None:
    """What `gvae.prepare` writes has no header."""
    is_treebank = len(cells) == 3 and "(" not in cells[0] and is_tree(cells[2])
    return ["id", "sentence", "tree"] if is_treebank else None


def _entry(row: Row, names: tuple[str, ...]) -> Entry:
    if isinstance(row.value, str | InputError):
        return Entry(row.place, "", row.value)
    fields = row.value if isinstance(row.value, dict) else {}
    cells = {column_name(key): value for key, value in fields.items() if isinstance(value, str | int | float)}
    group = next((str(cells[name]) for name in GROUP_COLUMNS if name in cells), "")
    if (text := next((cells[name] for name in names if name in cells), None)) is None:
        missing = InputError(f"There is no text under {' or '.join(names)}. Name it with column=.")
        return Entry(row.place, group, missing)
    return Entry(row.place, group, str(text))

"""A user's own wordings for relations: `almaMater` as "studied at"."""

import functools
import os
from collections.abc import Mapping
from typing import Any

from gvae.errors import InputError, quote
from gvae.io.files import quote_path
from gvae.io.tables import Columns, column_name, read_rows
from mcts_nlg.request.facts import clean_part

MAX_WORDINGS = 10_000
_COLUMNS = ("relation", "wording")
_TABLE = Columns(
    "the columns relation and wording",
    lambda names: set(_COLUMNS) <= set(names),
    lambda cells: list(_COLUMNS) if len(cells) == len(_COLUMNS) else None,
)


def read_wordings(name: str, value: Any) -> tuple[tuple[str, str], ...]:
    """Read a mapping, or the path of a table with the columns relation and wording."""
    if isinstance(value, str | os.PathLike):
        return _read_table(os.fspath(value), os.path.isfile(value) and os.stat(value).st_mtime_ns)
    if (
        not isinstance(value, Mapping)
        or len(value) > MAX_WORDINGS
        or not all(isinstance(v, str) and v for v in value.values())
    ):
        raise InputError(
            f"{name} takes a table's path, or up to {MAX_WORDINGS:,} relations with their words, not {quote(value)}."
        )
    return tuple((str(relation).lower(), clean_part(words)) for relation, words in value.items())


@functools.lru_cache(8)
def _read_table(path: str, version: object) -> tuple[tuple[str, str], ...]:
    """Every row of a batch asks for the table, so it is read once for each `version` of its file."""
    wordings: dict[str, str] = {}
    for place, row in read_rows(path, _TABLE, is_table=True):
        cells = {column_name(name): cell for name, cell in row.items()} if isinstance(row, dict) else {}
        if (
            not all(isinstance(cells.get(name), str) and cells[name] for name in _COLUMNS)
            or len(wordings) == MAX_WORDINGS
        ):
            raise InputError(
                f"{quote_path(path)}, {place}: Give a relation and its wording, in up to {MAX_WORDINGS:,} rows."
            )
        wordings[cells["relation"]] = cells["wording"]
    return read_wordings("wordings", wordings)

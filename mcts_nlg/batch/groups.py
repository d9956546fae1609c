"""Tables with one fact a row: neighbouring rows with one value in a column are one request."""

from collections.abc import Iterable, Iterator
from typing import Any

from gvae.errors import InputError, quote, suggestion
from gvae.io.tables import Row, column_name
from mcts_nlg.batch.columns import is_set, sort_fields
from mcts_nlg.request.facts import MAX_PARAGRAPH_FACTS, as_lists, read_facts


def grouped(rows: Iterable[Row], column: str) -> Iterator[Row]:
    """Yield one row for each group. A row that is unreadable, or has no value in `column`, stands alone."""
    waiting: list[Row] = []
    for row in rows:
        if isinstance(row.value, InputError):
            yield row
            continue
        value = _value(row, column)
        if waiting and (not is_set(value) or value != _value(waiting[0], column)):
            yield _merged(waiting)
            waiting = []
        if len(waiting) <= MAX_PARAGRAPH_FACTS:  # One more is enough for the group to be refused.
            waiting.append(row)
    if waiting:
        yield _merged(waiting)


def check_column(first: Row, column: str) -> None:
    names = list(first.value) if isinstance(first.value, dict) else []
    if names and column_name(column) not in map(column_name, names):
        raise InputError(f"The input has no column {quote(column)} to group by. {suggestion(column, names)}")


def _value(row: Row, column: str) -> Any:
    return next((value for name, value in row.value.items() if column_name(name) == column_name(column)), None)


def _merged(rows: list[Row]) -> Row:
    """A column of the user's own whose values differ comes back as their list. An option must not differ."""
    place = rows[0].place if len(rows) == 1 else f"{rows[0].place} to {rows[-1].place}"
    sorted_rows = [sort_fields(row.value) for row in rows]
    fields: dict[str, Any] = {}
    for name in dict.fromkeys(name for row in sorted_rows for name in row.own):
        values = [row.own.get(name) for row in sorted_rows]
        fields[name] = values[0] if values.count(values[0]) == len(values) else values
    try:
        for name, value in (option for row in sorted_rows for option in row.options.items()):
            if fields.setdefault(name, value) != value:
                raise InputError(f"The rows of one group set {name} differently. Set it in one of them.")
        facts = [fact for row in sorted_rows for fact in read_facts(row.svo)]
    except InputError as error:
        return Row(place, error)
    return Row(place, fields | {"svo": as_lists(facts)})

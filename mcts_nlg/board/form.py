"""The fields of the Syntax tab, and errors that know which field they belong beside."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from gvae.errors import InputError, check_range, quote


class FieldErrors(Exception):
    """A message for each field at fault."""

    def __init__(self, errors: Mapping[str, InputError]) -> None:
        self.messages = {field: str(error) for field, error in errors.items()}
        super().__init__(self.messages)


class Form:
    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = fields

    def text(self, field: str) -> str:
        """Return the field's text. One that was left out is empty."""
        value = self._fields.get(field, "")
        if not isinstance(value, str):
            raise FieldErrors({field: InputError(f"{quote(value)} is no text. Give {field} as a string.")})
        return value

    def number(self, field: str, low: int, high: int) -> int:
        """Return the field's whole number. One that was left out is 0."""
        value = self._fields.get(field, 0)
        with self.blaming(field):
            check_range(field, value, low, high, whole=True)
        return value

    @contextmanager
    def blaming(self, field: str) -> Iterator[None]:
        """Put any `InputError` of the block beside `field`."""
        try:
            yield
        except InputError as error:
            raise FieldErrors({field: error}) from None

"""The one error that users are meant to see, and helpers for wording it."""

import difflib
from collections.abc import Iterable
from numbers import Integral, Real
from typing import cast

MAX_QUOTED = 80


class InputError(ValueError):
    """A request, file or option that cannot be used. The message names the cause and the way out."""


def quote(value: object) -> str:
    """Return the user's input in quotes, on one line, cut to `MAX_QUOTED` characters."""
    text = repr(str(value)[: MAX_QUOTED + 1])
    return text if len(text) <= MAX_QUOTED else f"{text[: MAX_QUOTED - 4]}...{text[0]}"


def suggestion(given: object, choices: Iterable[str]) -> str:
    """Return a sentence that offers the choice nearest to `given`, or all of them if none is near."""
    known = list(choices)
    nearest = difflib.get_close_matches(str(given).lower()[:MAX_QUOTED], known, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Use one of: {', '.join(known)}."


def check_range(name: str, value: object, low: float, high: float, whole: bool = False) -> None:
    """Refuse a setting that is not a number, or with `whole` an integer, from `low` to `high`."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not is_number or not low <= cast(float, value) <= high:
        kind = "whole number" if whole else "number"
        raise InputError(f"{name}={quote(value)[1:-1]} is out of range. Give a {kind} from {low:,} to {high:,}.")

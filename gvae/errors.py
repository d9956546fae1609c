"""The one error that users are meant to see, and helpers for wording it."""

import difflib
from collections.abc import Iterable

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

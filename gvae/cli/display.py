"""Progress and notes on stderr, and tables for stdout."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm


def note(message: object) -> None:
    """Print one line to stderr."""
    print(" ".join(str(message).splitlines()), file=sys.stderr, flush=True)


def progress(
    items: Iterable[Any] | None = None, unit: str = "rows", total: int | None = None, initial: int = 0
) -> "tqdm[Any]":
    """Return a bar that appears once the work has taken two seconds. In a log it is redrawn seldom."""
    from tqdm import tqdm  # Quick commands have no bar, and start faster without it.

    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(items, total=total, initial=initial, unit=f" {unit}", delay=2, mininterval=interval)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return an aligned table that is also Markdown. Floats get three decimals."""
    body = [[_shown(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _shown(cell: object) -> str:
    """An accent that is stored apart from its letter takes no room, so the two are joined."""
    return f"{cell:.3f}" if isinstance(cell, float) else unicodedata.normalize("NFC", str(cell))

"""The settings of the paper's search, checked. `conf/search/paper.yaml` explains each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gvae.errors import InputError, check_range, quote, suggestion

FLUENCIES = ("perplexity", "acceptability")
_CHOICES = {"fluency": FLUENCIES, "rivals": ("each", "pooled")}
_RANGES = {
    "simulations": (1, 10_000),
    "exploration": (0.0, 1000.0),
    "beta": (0.0, 100.0),
    "min_cosine": (-1.0, 1.0),
    "top_words": (1, 10_000),
    "min_count": (0, 1_000_000),
}


class PaperSettings(NamedTuple):
    fluency: str
    simulations: int
    exploration: float
    beta: float
    min_cosine: float
    top_words: int
    min_count: int
    rivals: str
    settled_roles_win: bool


def read_settings(settings: Mapping[str, Any]) -> PaperSettings:
    values: dict[str, Any] = {name: settings.get(name) for name in PaperSettings._fields}
    for name, choices in _CHOICES.items():
        if values[name] not in choices:
            raise InputError(f"Unknown search.{name} {quote(values[name])}. {suggestion(values[name], choices)}")
    if not isinstance(values["settled_roles_win"], bool):
        raise InputError(f"search.settled_roles_win must be true or false, not {quote(values['settled_roles_win'])}.")
    for name, (low, high) in _RANGES.items():
        check_range(f"search.{name}", values[name], low, high, whole=isinstance(low, int))
        values[name] = type(low)(values[name])
    return PaperSettings(**values)

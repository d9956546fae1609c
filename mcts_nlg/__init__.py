"""Sentences from facts or from other sentences, by Monte Carlo tree search."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcts_nlg.generator import Content, Generator, Sentence

__all__ = ["Content", "Generator", "Sentence"]


def __getattr__(name: str) -> type:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mcts_nlg import generator  # Loads numba, which --help does not need.

    return getattr(generator, name)

"""A Grammar VAE: a latent space of syntax, and the tools on it."""

from typing import TYPE_CHECKING

from gvae.errors import InputError
from gvae.syntax.tree import Tree

if TYPE_CHECKING:
    from gvae.space import SyntaxSpace

__version__ = "0.2.0"
__all__ = ["InputError", "SyntaxSpace", "Tree"]


def __getattr__(name: str) -> type:
    if name == "SyntaxSpace":
        from gvae.space import SyntaxSpace  # Loads torch, which plain generation never needs.

        return SyntaxSpace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

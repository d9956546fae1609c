"""The decorator for compiled functions."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class _CompileNotice(event.Listener):
    """Explains the pause of a first run. numba sends no event for code that it loads from its cache."""

    said = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if not self.said and module.startswith(("gvae.", "mcts_nlg.")):
            self.said = True
            logging.getLogger("gvae").warning("Compiling for this machine. This happens once, and takes seconds.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def kernel(function: Function) -> Function:
    """Compile `function` on first use and cache it, in the user's cache folder if the install is read-only.

    Kernels that call each other share a file, because the cache misses edits to a callee elsewhere.
    """
    return cast(Function, njit(cache=True, no_cfunc_wrapper=True)(function))


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It needs no Python entry, which halves its compile time."""
    return cast(Function, njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)(function))

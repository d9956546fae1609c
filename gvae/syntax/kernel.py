"""The decorator for compiled functions."""

import functools
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import is_jitted

njit: Any = numba.njit  # Its type stubs lack the options used here.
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


def kernel(function: Function, allocates: bool = True) -> Function:
    """Compile `function` on first use and cache it, in the user's cache folder if the install is read-only."""
    compiled = njit(cache=True, no_cfunc_wrapper=True, _nrt=allocates)(function)
    if is_jitted(compiled):
        # numba watches only the function's own file, and would miss an edit to a callee or a constant beside it.
        cast(Any, compiled)._cache._cache_file._source_stamp = [_stamp(folder) for folder in sorted(_folders(function))]
    return cast(Function, compiled)


@functools.cache
def _stamp(folder: Path) -> list[float]:
    return [file.stat().st_mtime for file in sorted(folder.glob("*.py"))]


def _folders(function: Callable[..., Any]) -> set[Path]:
    """Return the function's folder, and those of the compiled functions that its module imports."""
    compiled = [value.py_func for value in function.__globals__.values() if is_jitted(value)]
    imported = {callee.__module__: callee for callee in compiled if callee.__module__ != function.__module__}
    return {Path(function.__code__.co_filename).parent}.union(*map(_folders, imported.values()))


def inner(function: Function, allocates: bool = True) -> Function:
    """Compile a function that only kernels call. It needs no Python entry, which halves its compile time."""
    return cast(Function, njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=allocates)(function))


def lean_kernel(function: Function) -> Function:
    """Like `kernel`, for code that makes no array. It skips reference counting, so it compiles and runs faster."""
    return kernel(function, allocates=False)


def lean_inner(function: Function) -> Function:
    return inner(function, allocates=False)

"""The decorator for compiled functions."""

import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.runtime import rtsys

njit: Any = numba.njit  # Its type stubs lack the options used here.
Function = TypeVar("Function", bound=Callable[..., Any])
KERNEL_FOLDERS = ("syntax", "parsing", "training")  # The folders of gvae that hold kernels or their constants.
_GVAE = Path(__file__).parents[1]


class _CompileNotice(event.Listener):
    """Explains the pause of a first run. numba sends no event for code that it loads from its cache."""

    said = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if not self.said and module.startswith(("gvae.", "mcts_nlg.")):
            self.said = True
            logging.getLogger("gvae").warning("Compiling what this job needs. It takes seconds; later runs reuse it.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def kernel(function: Function, allocates: bool = True, **options: Any) -> Function:
    """Compile `function` on first use and cache it, in the user's cache folder if the install is read-only."""
    compiled: Any = njit(no_cfunc_wrapper=True, _nrt=allocates, **options)(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT gives the function back as it is.
        with suppress(RuntimeError):  # No folder can be written, so each run compiles for itself.
            compiled.enable_caching()
            # numba watches only the function's own file, and would miss an edit to a callee or a constant.
            cache = compiled._cache._cache_file
            cache._source_stamp = (cache._source_stamp, _stamp(function.__module__.partition(".")[0]))
            compiled._cache.load_overload = functools.partial(_load, compiled._cache, allocates)
    return cast(Function, compiled)


def _load(cache: Any, allocates: bool, signature: Any, context: Any) -> Any:
    """Load cached code. numba's own way first imports its whole compiler, which takes a fifth of a command's time."""
    if allocates:
        rtsys.initialize(context)
    return cache._load_overload(signature, context)


@functools.cache
def _stamp(package: str) -> bytes:
    """Return a digest of all the source that a kernel of `package` may be built from."""
    if package == "gvae":
        digest, folders = hashlib.sha256(), [_GVAE / name for name in KERNEL_FOLDERS]
    else:
        digest, folders = hashlib.sha256(_stamp("gvae")), getattr(sys.modules.get(package), "__path__", [])
    for folder in folders:
        for file in sorted(Path(folder).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.digest()


def inner(function: Function, allocates: bool = True) -> Function:
    """Compile a function into the kernels that call it. It needs no Python entry, which halves its compile time."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, "_nrt": allocates}
    return cast(Function, njit(**options)(function))


def lean_kernel(function: Function) -> Function:
    """Like `kernel`, for code that makes no array. It skips reference counting, so it compiles and runs faster."""
    return kernel(function, allocates=False)


def summing_kernel(function: Function) -> Function:
    """Like `lean_kernel`, for code that may add floats in any order, and so several at a time."""
    return kernel(function, allocates=False, fastmath={"reassoc", "contract"}, error_model="numpy")


def lean_inner(function: Function) -> Function:
    return inner(function, allocates=False)

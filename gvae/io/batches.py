"""Streams of work in chunks, in this process or on joblib's workers."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from gvae.errors import InputError, quote, suggestion

Item = TypeVar("Item")
Result = TypeVar("Result")
BACKENDS = ("loky", "ray")
MAX_WORKERS = 1024
_CHUNKS_AHEAD = 32


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of `size` items, and then the rest."""
    stream = iter(items)
    while chunk := list(itertools.islice(stream, size)):
        yield chunk


def map_ordered(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int = 1, backend: str = "loky"
) -> Iterator[Result]:
    """Yield `function(item)` for each item in order, holding only a few items per worker in memory."""
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers={workers} is out of range. Give a number from 1 to {MAX_WORKERS}.")
    if backend not in BACKENDS:
        raise InputError(f"Unknown backend {quote(backend)}. {suggestion(backend, BACKENDS)}")
    if workers == 1 and backend == "loky":
        yield from map(function, items)
        return
    from joblib import Parallel, delayed, parallel_config  # One worker starts faster without it.

    if backend == "ray":
        _register_ray()
    limits = {"inner_max_num_threads": 1} if backend == "loky" else {}
    # Ray's backend cannot stream results, so both get a window of items at a time.
    with parallel_config(backend, **limits), Parallel(workers, batch_size=1) as parallel:
        for window in chunks(items, _CHUNKS_AHEAD * workers):
            yield from parallel(map(delayed(function), window))


def _register_ray() -> None:
    try:
        from ray.util.joblib import register_ray
    except ImportError:
        raise InputError('backend=ray needs Ray. Install it with: pip install ".[ray]"') from None
    register_ray()

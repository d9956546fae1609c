"""Streams of work in chunks, in this process or on joblib's workers."""

import itertools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TypeVar

from gvae.errors import InputError, check_range, quote, suggestion

Item = TypeVar("Item")
Result = TypeVar("Result")
BACKENDS = ("loky", "ray")
MAX_WORKERS = 1024
_CHUNKS_AHEAD = 32
_CHARACTERS_PER_ITEM = 256  # a long sentence
_SECONDS_BETWEEN_LOOKS = 0.5


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of `size` items, and then the rest."""
    stream = iter(items)
    while chunk := list(itertools.islice(stream, size)):
        yield chunk


def chunks_of_text(items: Iterable[Item], size: int, text_of: Callable[[Item], object]) -> Iterator[list[Item]]:
    """Like `chunks`, but a chunk of long texts ends early, so that it takes no more memory than one of sentences."""
    chunk: list[Item] = []
    n_characters = 0
    for item in items:
        chunk.append(item)
        n_characters += len(text) if isinstance(text := text_of(item), str) else 0
        if len(chunk) == size or n_characters >= size * _CHARACTERS_PER_ITEM:
            yield chunk
            chunk, n_characters = [], 0
    if chunk:
        yield chunk


def map_ordered(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int = 1, backend: str = "loky"
) -> Iterator[Result]:
    """Yield `function(item)` for each item in order, holding only a few items per worker in memory."""
    check_range("workers", workers, 1, MAX_WORKERS, whole=True)
    if backend not in BACKENDS:
        raise InputError(f"Unknown backend {quote(backend)}. {suggestion(backend, BACKENDS)}")
    if workers == 1 and backend == "loky":
        yield from map(function, items)
        return
    from joblib import Parallel, delayed, parallel_config  # One worker starts faster without it.

    for_loky = {"inner_max_num_threads": 1, "initializer": _end_with_parent, "initargs": (os.getpid(),)}
    results_stream = sys.stdout
    # Ray reports its workers' ends on stdout, which must hold results alone.
    with (
        redirect_stdout(sys.stderr),
        _ray() if backend == "ray" else nullcontext(),
        parallel_config(backend, **for_loky if backend == "loky" else {}),
        Parallel(workers, batch_size=1) as parallel,
    ):
        # Ray's backend cannot stream results, so both get a window of items at a time.
        for window in chunks(items, _CHUNKS_AHEAD * workers):
            results = parallel(map(delayed(function), window))
            with redirect_stdout(results_stream):
                yield from results


def _end_with_parent(parent: int) -> None:
    """Run on each worker. A killed parent cannot stop its workers, so they watch for being handed to another."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    if os.name == "posix":  # Windows hands no orphan over, and a worker's parent there may be a launcher.
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _ray() -> Iterator[None]:
    """Offer Ray to joblib, and leave the cluster afterwards unless the caller had joined it."""
    try:
        import ray
        from ray.util.joblib import register_ray
    except ImportError:
        raise InputError('backend=ray needs Ray. Install it with: pip install ".[ray]"') from None
    register_ray()
    was_joined = ray.is_initialized()
    try:
        yield
    finally:
        if not was_joined:
            ray.shutdown()

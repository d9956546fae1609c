"""Answer a file of requests a chunk at a time, on any number of workers, into an output that can resume."""

import functools
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gvae import __version__
from gvae.errors import InputError
from gvae.io.batches import chunks, map_ordered
from gvae.io.files import quote_path, suffix
from gvae.io.locations import BUNDLED
from gvae.io.resumable import fingerprint
from gvae.io.tables import Row
from gvae.parsing import parser_fingerprint
from mcts_nlg.batch.columns import check_spelling, read_requests, sort_fields, with_usual_names
from mcts_nlg.batch.formats import Answer, render
from mcts_nlg.generator import Generator
from mcts_nlg.model import BUNDLED_GENERATOR
from mcts_nlg.request import read_request

CHUNK_SIZE = 100
MAX_OWN_COLUMNS = 1000
Numbered = tuple[int, Row]  # the row's number among the requests, and the row


class Job(NamedTuple):
    """All that a row's answer depends on, besides the row."""

    models: dict[str, Any]  # the arguments of `Generator.load`
    options: dict[str, Any]  # those that a row does not set itself
    format: str
    own_columns: tuple[str, ...] = ()  # the user's own, for a table of results

    @property
    def generator(self) -> Generator:
        return _load(json.dumps(self.models))

    def fingerprint(self, path: str) -> str:
        models = self.models["generator"] or BUNDLED_GENERATOR, self.models["checkpoint"] or BUNDLED / "gvae"
        grammars = sorted(Path(__file__).parents[1].rglob("*.grammar"))
        settings = [__version__, *self, suffix(path), parser_fingerprint(self.models["parser"])]
        return fingerprint(settings, path, *grammars, *models)


class Done(NamedTuple):
    text: str
    n_rows: int
    failures: list[str]
    n_short: int  # rows with fewer sentences than they asked for


@functools.lru_cache(1)
def _load(models: str) -> Generator:
    """Each worker loads the models once."""
    return Generator.load(**json.loads(models))


def first_row(path: str) -> Row:
    if (row := next(read_requests(path), None)) is None:
        raise InputError(f"{quote_path(path)} has a header but no rows. Add a triple under it.")
    return row


def find_own_columns(path: str) -> tuple[str, ...]:
    """Return the user's own columns or keys. In JSON any row may bring a new one, so this reads them all."""
    names: dict[str, None] = {}
    for _, fields in read_requests(path):
        if isinstance(fields, dict):
            names |= dict.fromkeys(sort_fields(fields).own)
        if len(names) > MAX_OWN_COLUMNS:
            raise InputError(f"{quote_path(path)} has over {MAX_OWN_COLUMNS:,} columns or keys. Use format=jsonl.")
    return tuple(names)


def run_job(job: Job, path: str, n_done: int, workers: int, backend: str) -> Iterator[Done]:
    """Yield the answers to the rows of `path` after the first `n_done`."""
    waiting = itertools.islice(enumerate(read_requests(path), 1), n_done, None)
    return map_ordered(functools.partial(_answer_chunk, job), chunks(waiting, CHUNK_SIZE), workers, backend)


def _answer_chunk(job: Job, chunk: list[Numbered]) -> Done:
    generator = job.generator
    answers = [_answer(generator, job.options, number, row.value) for number, row in chunk]
    failures = [f"{row.place}: {a.error}" for a, (_, row) in zip(answers, chunk, strict=True) if a.error]
    text = "".join(render(answer, job.format, job.own_columns) for answer in answers)
    return Done(text, len(chunk), failures, sum(bool(answer.note) for answer in answers))


def _answer(generator: Generator, shared: dict[str, Any], number: int, row: dict[str, Any] | InputError) -> Answer:
    if isinstance(row, InputError):
        return Answer(number, {}, None, [], str(row))
    svo, options, own = sort_fields(row)
    fields, request = with_usual_names(row) | _examples(shared | options), None
    try:
        check_spelling(own, options)
        if svo is None:
            raise InputError('The row has no triple. Give it a subject and a verb, or "svo": ["dog", "eat", "bread"].')
        request = read_request(svo, shared | options)
        return Answer(number, fields, request, generator.answer(request))
    except InputError as error:
        return Answer(number, fields, request, [], str(error))


def _examples(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("like", "toward") if options.get(name)}

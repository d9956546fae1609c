"""Answer a file of requests a chunk at a time, on any number of workers, into an output that can resume."""

import functools
import itertools
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from gvae import __version__
from gvae.errors import InputError
from gvae.io.batches import chunks, map_ordered
from gvae.io.files import quote_path
from gvae.io.locations import BUNDLED
from gvae.io.resumable import fingerprint
from gvae.io.tables import Row, column_name, read_rows
from mcts_nlg.batch.formats import Answer, render
from mcts_nlg.generator import Generator
from mcts_nlg.grammar.notation import GRAMMAR_FILE
from mcts_nlg.model import BUNDLED_GENERATOR
from mcts_nlg.request import OPTIONS, read_request

CHUNK_SIZE = 100
_PARTS = ("subject", "verb", "object")
Numbered = tuple[int, tuple[int, Row | InputError]]  # the row's number among the requests, its line, and the row


class Job(NamedTuple):
    """All that a row's answer depends on, besides the row."""

    models: dict[str, Any]  # the arguments of `Generator.load`
    options: dict[str, Any]  # those that a row does not set itself
    format: str

    @property
    def generator(self) -> Generator:
        return _load(json.dumps(self.models))

    def fingerprint(self, path: str) -> str:
        models = self.models["generator"] or BUNDLED_GENERATOR, self.models["checkpoint"] or BUNDLED / "gvae"
        return fingerprint([__version__, *self], path, GRAMMAR_FILE, BUNDLED / "parser", *models)


class Done(NamedTuple):
    text: str
    n_rows: int
    failures: list[str]
    n_short: int  # rows with fewer sentences than they asked for


@functools.lru_cache(1)
def _load(models: str) -> Generator:
    """Each worker loads the models once."""
    return Generator.load(**json.loads(models))


def run_job(job: Job, path: str, n_done: int, workers: int, backend: str) -> Iterator[Done]:
    """Yield the answers to the rows of `path` after the first `n_done`."""
    rows = read_rows(path, _is_header, "the columns subject, verb and object")
    if (first := next(rows, None)) is None:
        raise InputError(f"{quote_path(path)} has a header but no rows. Add a triple under it.")
    waiting = itertools.islice(enumerate(itertools.chain([first], rows), 1), n_done, None)
    return map_ordered(functools.partial(_answer_chunk, job), chunks(waiting, CHUNK_SIZE), workers, backend)


def _is_header(names: list[str]) -> bool:
    return "svo" in names or set(_PARTS) <= set(names)


def _answer_chunk(job: Job, chunk: list[Numbered]) -> Done:
    generator = job.generator
    answers = [_answer(generator, job.options, number, row) for number, (_, row) in chunk]
    failures = [f"line {line}: {a.error}" for a, (_, (line, _)) in zip(answers, chunk, strict=True) if a.error]
    text = "".join(render(answer, job.format) for answer in answers)
    return Done(text, len(chunk), failures, sum(bool(answer.note) for answer in answers))


def _answer(generator: Generator, shared: dict[str, Any], number: int, row: Row | InputError) -> Answer:
    if isinstance(row, InputError):
        return Answer(number, {}, None, [], str(row))
    given = {column_name(name): value for name, value in row.items() if value is not None and value != ""}
    own = {name: value for name, value in given.items() if name in OPTIONS}
    fields, request = row | _examples(shared | own), None
    try:
        if "svo" not in given and not given.keys() & set(_PARTS):
            raise InputError('The row has no triple. Give it "svo": ["dog", "eat", "bread"].')
        request = read_request(given.get("svo") or [given.get(part) for part in _PARTS], shared | own)
        return Answer(number, fields, request, generator.answer(request))
    except InputError as error:
        return Answer(number, fields, request, [], str(error))


def _examples(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("like", "toward") if options.get(name)}

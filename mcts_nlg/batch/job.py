"""Answer a file of requests a chunk at a time, on any number of workers, into an output that can resume."""

import functools
import itertools
import json
from collections.abc import Iterator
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
from mcts_nlg.batch.formats import Answer, Extra, render
from mcts_nlg.batch.groups import grouped
from mcts_nlg.generator import Generator
from mcts_nlg.grammar.notation import GRAMMAR_FILES
from mcts_nlg.request.facts import as_lists
from mcts_nlg.request.options import Request, read_options, read_request
from mcts_nlg.stored.model import BUNDLED_GENERATOR

CHUNK_SIZE = 100
MAX_OWN_COLUMNS = 1000
Numbered = tuple[int, Row]  # the row's number among the requests, and the row


class Job(NamedTuple):
    """All that a row's answer depends on, besides the row."""

    models: dict[str, Any]  # the arguments of `Generator.load`
    options: dict[str, Any]  # those that a row does not set itself
    format: str
    group: str | None = None  # the column whose rows make one request
    deals_lists: bool = False  # Matched sets go into the lists of a Latin square.
    own_columns: tuple[str, ...] = ()  # the user's own, for a table of results

    @property
    def generator(self) -> Generator:
        return _load(json.dumps(self.models))

    @property
    def columns(self) -> Extra:
        return Extra(self.own_columns, self.deals_lists)

    def answer(self, number: int, fields: dict[str, Any], request: Request) -> Answer:
        """Only JSON Lines shows the content, which for a text costs a closer reading."""
        generator = self.generator
        answer = Answer(number, fields, request, generator.answer(request))
        if (
            self.format != "jsonl"
            or not (request.svo or request.text)
            or self.models["search"].get("method") == "paper"
        ):
            return answer
        content = generator.read(request.text) if request.text else generator.content(request)
        return answer._replace(content=as_lists(content.as_facts()))

    def fingerprint(self, path: str) -> str:
        models = self.models["generator"] or BUNDLED_GENERATOR, self.models["checkpoint"] or BUNDLED / "gvae"
        wordings = read_options({"wordings": self.options.get("wordings")})
        settings = [__version__, *self, wordings, suffix(path), parser_fingerprint(self.models["parser"])]
        return fingerprint(settings, path, *GRAMMAR_FILES, *models)


class Done(NamedTuple):
    text: str
    n_rows: int
    failures: list[str]
    n_short: int  # rows with fewer sentences than they asked for
    n_inexact: int  # rows whose best sentence only comes near their example


@functools.lru_cache(1)
def _load(models: str) -> Generator:
    """Each worker loads the models once."""
    return Generator.load(**json.loads(models))


def first_row(path: str) -> Row:
    if (row := next(read_requests(path), None)) is None:
        raise InputError(f"{quote_path(path)} has a header but no rows. Add a triple under it.")
    return row


def find_own_columns(path: str) -> tuple[str, ...]:
    """Return the user's own columns or keys, and `text`. Any JSON row may bring a new one, so this reads them all."""
    names: dict[str, None] = {}
    for _, fields in read_requests(path):
        if isinstance(fields, dict):
            _, options, own = sort_fields(fields)
            names |= dict.fromkeys([*options.keys() & {"text"}, *own])
        if len(names) > MAX_OWN_COLUMNS:
            raise InputError(f"{quote_path(path)} has over {MAX_OWN_COLUMNS:,} columns or keys. Use format=jsonl.")
    return tuple(names)


def run_job(job: Job, path: str, n_done: int, workers: int, backend: str) -> Iterator[Done]:
    """Yield the answers to the rows of `path` after the first `n_done`."""
    rows = grouped(read_requests(path), job.group) if job.group else read_requests(path)
    waiting = itertools.islice(enumerate(rows, 1), n_done, None)
    return map_ordered(functools.partial(_answer_chunk, job), chunks(waiting, CHUNK_SIZE), workers, backend)


def _answer_chunk(job: Job, chunk: list[Numbered]) -> Done:
    answers = [_answer(job, number, row.value) for number, row in chunk]
    failures = [f"{row.place}: {a.error}" for a, (_, row) in zip(answers, chunk, strict=True) if a.error]
    text = "".join(render(answer, job.format, job.columns) for answer in answers)
    return Done(
        text,
        len(chunk),
        failures,
        sum(answer.is_short for answer in answers),
        sum(answer.is_inexact for answer in answers),
    )


def _answer(job: Job, number: int, row: dict[str, Any] | InputError) -> Answer:
    if isinstance(row, InputError):
        return Answer(number, {}, None, [], str(row))
    svo, options, own = sort_fields(row)
    fields, request = with_usual_names(row) | _examples(job.options | options), None
    try:
        check_spelling(own, options)
        if svo is None and not {"text", "conditions"} & options.keys():
            raise InputError(
                'The row has no triple. Give it a subject and a verb, "svo": ["dog", "eat", "bread"], or a text.'
            )
        request = read_request(svo, job.options | options)
        if job.deals_lists and not (request.conditions or request.swap):
            raise InputError("lists=latin needs a matched set. Give conditions, or drop the option.")
        return job.answer(number, fields, request)
    except InputError as error:
        return Answer(number, fields, request, [], str(error))


def _examples(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("like", "toward") if options.get(name)}

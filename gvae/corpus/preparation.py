"""A corpus to a treebank file, in chunks: flat memory, several workers, and resumption after a kill."""

import gzip
import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from gvae import __version__
from gvae.corpus.entries import Entry, chunks_of_entries, read_corpus
from gvae.errors import InputError
from gvae.io.batches import map_ordered
from gvae.io.files import PathLike, check_output, quote_path, suffix
from gvae.io.resumable import fingerprint, resumable
from gvae.io.tables import csv_text
from gvae.parsing import Parser, load_parser, parser_fingerprint
from gvae.parsing.sentences import split_sentences
from gvae.syntax.tree import Tree

CHUNK_SIZE = 2048
FORMATS = ("tsv", "csv", "mrg", "txt")
_FORMULA_STARTS = ("=", "+", "-", "@")


class Job(NamedTuple):
    source: PathLike
    output: PathLike
    parser: Mapping[str, Any]
    column: str | None = None


class Tally(NamedTuple):
    n_trees: int = 0
    n_failed: int = 0
    n_empty: int = 0


class Parsed(NamedTuple):
    sentence: str
    tree: Tree | InputError


class _Chunk(NamedTuple):
    n_entries: int
    data: bytes
    tally: Tally
    complaints: list[str]


def load_for_long_job(settings: Mapping[str, Any]) -> Parser:
    """Load a parser in a process that will do nothing but parse."""
    keep_memory_flat()
    return load_parser(settings)


def keep_memory_flat() -> None:
    """Call this before torch first computes. It keeps CPU code for each batch shape, by default hundreds of MB."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")


def parse_entries(parser: Parser, entries: list[Entry]) -> list[list[Parsed]]:
    """Return each entry's sentences, each with its tree or why it has none."""
    texts = [split_sentences(entry.text) if isinstance(entry.text, str) else [] for entry in entries]
    trees = iter(parser.parse([sentence for sentences in texts for sentence in sentences]))
    return [
        [Parsed("", entry.text)] if isinstance(entry.text, InputError) else [Parsed(s, next(trees)) for s in sentences]
        for entry, sentences in zip(entries, texts, strict=True)
    ]


def prepare(job: Job, report: Callable[[int, list[str]], None], workers: int = 1, backend: str = "loky") -> Tally:
    """Write the trees of `job.source` to `job.output`, continuing an unfinished run of the same job.

    After each chunk, `report` gets the number of sentences done, and a line for each that was left out.
    """
    if suffix(job.output) not in FORMATS:
        raise InputError(f"Cannot tell the format of {quote_path(job.output)}. End it in .tsv, .csv, .mrg or .txt.")
    check_output(job.output, job.source)
    with resumable(job.output, _fingerprint(job)) as draft:
        tally, n_unsaved = Tally(**draft.notes), 0
        entries = itertools.islice(_numbered(read_corpus(job.source, job.column)), draft.n_done, None)
        work = partial(_prepare_chunk, json.dumps(job.parser), str(job.output).lower())
        for chunk in map_ordered(work, chunks_of_entries(entries, CHUNK_SIZE), workers, backend):
            tally = Tally(*map(sum, zip(tally, chunk.tally, strict=True)))
            n_unsaved += chunk.n_entries
            report(sum(tally), chunk.complaints)
            if tally.n_trees:  # A file with no sentence must leave nothing behind.
                draft.notes = tally._asdict()
                draft.append(chunk.data, n_unsaved)
                n_unsaved = 0
        if not tally.n_trees:
            raise InputError(f"{quote_path(job.source)} has no sentence that can be parsed. Check the file.")
    return tally


def _fingerprint(job: Job) -> str:
    next(read_corpus(job.source, job.column), None)  # What cannot be read is refused before all of it is hashed.
    return fingerprint([__version__, parser_fingerprint(job.parser), job.column, suffix(job.source)], job.source)


def _numbered(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Make each entry with no group a group of its own, named by its line or, in a table, its row."""
    for number, entry in enumerate(entries, 1):
        yield entry if entry.group else entry._replace(group=str(number))


@lru_cache(maxsize=1)
def _parser(settings_json: str) -> Parser:
    return load_for_long_job(json.loads(settings_json))


def _prepare_chunk(settings_json: str, output: str, entries: list[Entry]) -> _Chunk:
    rows, complaints = [], []
    for entry, parsed in zip(entries, parse_entries(_parser(settings_json), entries), strict=True):
        for sentence, tree in parsed:
            if isinstance(tree, InputError):
                complaints.append(f"{entry.place}: {tree}")
            else:
                rows.append((_one_line(entry.group), _one_line(sentence), str(tree)))
    data = _format(rows, suffix(output)).encode(errors="replace")
    n_empty = sum(entry.is_blank for entry in entries)
    tally = Tally(len(rows), len(complaints) - n_empty, n_empty)
    return _Chunk(len(entries), gzip.compress(data, 6, mtime=0) if output.endswith(".gz") else data, tally, complaints)


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _format(rows: list[tuple[str, str, str]], kind: str) -> str:
    if kind == "csv":
        return csv_text(rows)
    if kind != "tsv":
        return "".join(f"{tree}\n" for _, _, tree in rows)
    return "".join("\t".join(map(_inert, row)) + "\n" for row in rows)


def _inert(cell: str) -> str:
    """Keep a spreadsheet from running a cell. TSV has no quoting, so a spreadsheet drops leading quotes."""
    return f"'{cell}" if cell.lstrip('" ').startswith(_FORMULA_STARTS) else cell

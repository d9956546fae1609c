"""The tools on whole files, in flat memory. A row that cannot be taken is reported, and the rest go on."""

import io
import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch

from gvae.corpus.entries import Entry, chunks_of_entries, read_corpus
from gvae.corpus.preparation import keep_memory_flat
from gvae.errors import InputError
from gvae.io.batches import map_ordered
from gvae.io.files import PathLike, check_output, quote_path, suffix
from gvae.io.resumable import fingerprint, resumable
from gvae.latent.comparison import Profile
from gvae.latent.index import Index, Part
from gvae.latent.saved_index import BrokenIndexError, holds_something, load_index, save_index
from gvae.latent.variety import Diversity, measure_diversity
from gvae.parsing import parser_fingerprint
from gvae.space import CHUNK_SIZE, Sentences, SyntaxSpace

MAX_LISTED_FAULTS = 100
Result = TypeVar("Result")
Fault = tuple[str, str]  # the place in the file, and what is wrong there


class _Chunk(NamedTuple):
    first: int  # the position of its first entry in the file
    entries: list[Entry]


@dataclass
class FileJob:
    """A file to encode. `settings` holds the options that embed, search, diversity and compare share."""

    settings: Mapping[str, Any]
    report: Callable[[str], None]
    progress: Callable[..., Iterable[Entry]]
    faults: list[Fault] = field(default_factory=list)
    n_faults: int = 0

    @property
    def space(self) -> SyntaxSpace:
        return _load(self._model_key)

    @property
    def _model_key(self) -> str:
        return json.dumps([self.settings[name] for name in ("checkpoint", "parser", "device")])

    def embed(self, output: PathLike) -> int:
        """Write a `.npy` file with a row for each entry, resuming an unfinished one. Return the number of rows."""
        if suffix(output) != "npy" or str(output).lower().endswith(".gz"):
            raise InputError(f"{quote_path(output)} does not end in .npy. Give a name such as output=vectors.npy.")
        check_output(output, self.settings["input"])
        n_rows = sum(1 for _ in self._entries())
        if not n_rows:
            raise InputError(f"{quote_path(self.settings['input'])} has no text. Give a file with at least one row.")
        header, shape = io.BytesIO(), (n_rows, self.space.model.latent)
        np.lib.format.write_array_header_1_0(header, {"descr": "<f4", "fortran_order": False, "shape": shape})
        with resumable(output, self._fingerprint()) as draft:
            self._recall(draft.notes)
            for rows in self._map(_rows, skip=draft.n_done, total=n_rows):
                draft.notes.update(self._remembered())
                draft.append((b"" if draft.n_done else header.getvalue()) + rows.astype("<f4").tobytes(), len(rows))
            draft.has_results = self.n_faults < n_rows
        if not draft.has_results:
            raise self._nothing_taken("Any earlier output stays as it was")
        return n_rows

    def index(self, folder: PathLike | None, renew: bool = False) -> Index:
        """Return the input's index: streamed, or saved in `folder`, where one that is up to date is used again.

        With no input, an index of an earlier bundled model is encoded as it is read. Only `renew` stores the result.
        """
        if folder is None:
            return Index(self.space.digest, self._parts())
        if (holds_something(folder) or not self.settings["input"]) and (index := self._saved_index(folder, renew)):
            return index
        notes = {"job": self._fingerprint()}

        def parts() -> Iterator[Part]:
            yield from self._parts()
            notes.update(self._remembered())

        save_index(folder, Index(self.space.digest, parts(), self.space.is_bundled), notes)
        return load_index(folder)[0]

    def diversity(self) -> Diversity:
        return measure_diversity(self._map(_skeletons))

    def profiles(self) -> Iterator[Profile]:
        """Return what a comparison needs, chunk by chunk. A file that cannot be read is refused at once."""
        next(self._entries(), None)
        return self._map(_profile)

    def finish(self) -> int:
        """Sum up the faults, and return the exit status."""
        if self.n_faults > MAX_LISTED_FAULTS:
            self.report(f"{self.n_faults:,} rows failed in all; the first {MAX_LISTED_FAULTS} are listed.")
        return int(self.n_faults > 0)

    def _parts(self) -> Iterator[Part]:
        n_items = 0
        for part in self._map(_part):
            n_items += len(part.positions)
            yield part
        if not n_items:
            raise self._nothing_taken("There is nothing to search")

    def _saved_index(self, folder: PathLike, renew: bool) -> Index | None:
        """Return the index in `folder`, unless it must be made again from the input."""
        try:
            index, notes = load_index(folder)
        except BrokenIndexError:
            if not self.settings["input"]:
                raise
            self.report(f"{quote_path(folder)} has lost a part, so it is made again.")
            return None
        adopted, name = self.space.adopt(index), quote_path(folder)
        if self.settings["input"] and notes.get("job") != self._fingerprint():
            self.report(f"The input, its options or the models differ from those of {name}, so it is made again.")
            return None
        self._recall(notes)
        if adopted is not index and renew:
            save_index(folder, adopted, notes)
            return load_index(folder)[0]
        if adopted is not index:
            self.report(
                f"{name} was made with an earlier bundled model, so its trees are encoded again. "
                "To store the new codes, run search once with index= and no query."
            )
        return adopted

    def _entries(self) -> Iterator[Entry]:
        if not self.settings["input"]:
            raise InputError("There is no input. Give a file with one sentence a line, as input=sentences.txt.")
        return read_corpus(self.settings["input"], self.settings["column"], self.space.is_english)

    def _fingerprint(self) -> str:
        next(self._entries(), None)  # A file that cannot be read is refused by the reader's own message.
        source, parser = self.settings["input"], parser_fingerprint(self.settings["parser"])
        return fingerprint([self.space.digest, parser, self.settings["column"], suffix(source)], source)

    def _nothing_taken(self, outcome: str) -> InputError:
        return InputError(f"No row of {quote_path(self.settings['input'])} can be taken. {outcome}. Check the file.")

    def _map(
        self, reduce: Callable[[SyntaxSpace, _Chunk, Sentences], Result], skip: int = 0, total: int | None = None
    ) -> Iterator[Result]:
        """Encode chunk by chunk. With a `total` every row counts, so a blank one is a fault; else it is passed over."""
        entries = self.progress(itertools.islice(self._entries(), skip, total), total=total, initial=skip)
        numbered = _numbered_chunks(entries, skip)
        work = partial(_encode, self._model_key, reduce, total is not None)
        for result, faults in map_ordered(work, numbered, self.settings["workers"], self.settings["backend"]):
            self._add(faults, len(faults))
            yield result

    def _add(self, faults: list[Fault], count: int) -> None:
        for place, message in faults[: MAX_LISTED_FAULTS - len(self.faults)]:
            self.faults.append((place, message))
            self.report(f"{place}: {message}")
        self.n_faults += count

    def _remembered(self) -> dict[str, Any]:
        return {"faults": self.faults, "n_faults": self.n_faults}

    def _recall(self, notes: Mapping[str, Any]) -> None:
        self._add(notes.get("faults", []), notes.get("n_faults", 0))


def _numbered_chunks(entries: Iterable[Entry], first: int) -> Iterator[_Chunk]:
    for chunk in chunks_of_entries(entries, CHUNK_SIZE):
        yield _Chunk(first, chunk)
        first += len(chunk)


@lru_cache(maxsize=1)
def _load(model_key: str) -> SyntaxSpace:
    keep_memory_flat()
    torch.set_num_threads(1)  # Rounding can depend on the number of threads, and a result must not depend on workers=.
    return SyntaxSpace.load(*json.loads(model_key))


def _encode(
    model_key: str, reduce: Callable[[SyntaxSpace, _Chunk, Sentences], Result], blank_is_fault: bool, chunk: _Chunk
) -> tuple[Result, list[Fault]]:
    """This runs on a worker, which sends back only what `reduce` keeps. An entry has one fault at most."""
    space = _load(model_key)
    texts = [entry.text.strip() if isinstance(entry.text, str) else "" for entry in chunk.entries]
    sentences, faults = space.encode_sentences(texts), []
    errors = sentences.encoded.errors
    for owner, places in itertools.groupby(errors, sentences.owners.__getitem__):
        entry, (first, *others) = chunk.entries[owner], places
        message = str(errors[first] if isinstance(entry.text, str) else entry.text)
        if blank_is_fault or not entry.is_blank:
            faults.append((entry.place, f"{message} {len(others):,} more failed there." if others else message))
    return reduce(space, chunk, sentences), faults


def _rows(space: SyntaxSpace, chunk: _Chunk, sentences: Sentences) -> np.ndarray:
    """Return the mean code of each entry's sentences, which is NaN if one of them has none."""
    codes = np.full((len(sentences.owners), space.model.latent), np.nan, np.float32)
    codes[sentences.encoded.places] = sentences.encoded.codes
    _, starts, counts = np.unique(sentences.owners, return_index=True, return_counts=True)
    return np.add.reduceat(codes, starts) / counts[:, None]


def _part(space: SyntaxSpace, chunk: _Chunk, sentences: Sentences) -> Part:
    return sentences.part(chunk.first)


def _profile(space: SyntaxSpace, chunk: _Chunk, sentences: Sentences) -> Profile:
    return sentences.profile(space.is_english)


def _skeletons(space: SyntaxSpace, chunk: _Chunk, sentences: Sentences) -> tuple[list[str], np.ndarray]:
    return [space.describe(tree) for tree in sentences.encoded.trees], sentences.encoded.codes

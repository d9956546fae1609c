"""The trees that a model learns from and is measured on: the bundled skeletons, a treebank, or strings."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.io.batches import chunks
from gvae.io.files import PathLike, quote_path, read_lines
from gvae.io.locations import DATA
from gvae.io.treebank import Record, read_records
from gvae.syntax.cfg import StringParser, read_grammar
from gvae.syntax.derivation import build_automaton, derive
from gvae.syntax.flat import FlatTrees, flatten
from gvae.syntax.grammar import Grammar, count_rules, treebank_grammar
from gvae.syntax.viterbi import Viterbi

SPLITS = ("train", "val", "test")
_RECORDS_AT_ONCE = 2048


class Source(NamedTuple):
    """Distinct skeletons with their counts. `share` is the source's part of the training draws."""

    name: str
    flat: FlatTrees
    counts: np.ndarray
    share: float

    def take(self, rows: np.ndarray) -> "Source":
        return self._replace(flat=self.flat.take(rows), counts=self.counts[rows])


class Corpus(NamedTuple):
    grammar: Grammar
    train: list[Source]
    val: list[Source]
    n_left_out: int  # training sentences that need more than `max_steps` rules


def tree_keys(flat: FlatTrees) -> list[bytes]:
    """Return a value for each tree that is equal exactly when the skeletons are."""
    nodes = np.stack([flat.labels, flat.n_children], 1).astype(np.int16)
    return [nodes[start:end].tobytes() for start, end in itertools.pairwise(flat.starts.tolist())]


def _source(name: str, counts: Mapping[bytes, int], share: float) -> Source:
    nodes = np.frombuffer(b"".join(counts), np.int16).reshape(-1, 2).T.astype(np.int32, order="C")
    flat = FlatTrees(nodes[0], nodes[1], np.cumsum([0, *(len(key) // 4 for key in counts)]))
    return Source(name, flat, np.array(list(counts.values()), np.int64), share)


def mix(sources: list[Source], count_power: float = 1) -> tuple[FlatTrees, np.ndarray]:
    """Join sources. Each gets its share of the weight, spread over its trees by a power of their counts."""
    labels, n_children, starts = zip(*(source.flat for source in sources), strict=True)
    sizes = np.concatenate([[0], *map(np.diff, starts)])
    powers = [source.counts**count_power for source in sources]
    weights = np.concatenate([s.share * power / power.sum() for s, power in zip(sources, powers, strict=True)])
    return FlatTrees(np.concatenate(labels), np.concatenate(n_children), np.cumsum(sizes)), weights / weights.sum()


def _tally(records: Iterable[tuple[str, Record]], grammar: Grammar | None) -> dict[str, Counter[bytes]]:
    """Count the skeletons of each split."""
    tallies: dict[str, Counter[bytes]] = {split: Counter() for split in SPLITS}
    for chunk in chunks(records, _RECORDS_AT_ONCE):
        flat = (grammar.flatten if grammar else flatten)(record.tree for _, record in chunk)
        for key, (split, record) in zip(tree_keys(flat), chunk, strict=True):
            tallies[split][key] += record.count
    return tallies


def _records(path: PathLike, grammar: Grammar | None) -> Iterator[Record]:
    if grammar is None or grammar.is_english:
        yield from read_records(path)
        return
    parser = StringParser(grammar)
    for number, line in read_lines(path):
        if line.strip():
            try:
                tree = parser.parse(line)
            except InputError as error:
                raise InputError(f"{quote_path(path)} line {number}: {error}") from None
            yield Record(tree, tree.text)  # Copies of a string stay in one split.


def read_source(name: str, path: PathLike, grammar: Grammar | None = None, share: float = 1) -> Source:
    """Read a whole treebank or, for a grammar that is not English, a whole file of strings."""
    return _source(name, _tally((("train", record) for record in _records(path, grammar)), grammar)["train"], share)


def _split_of(key: str, data: Mapping[str, Any]) -> str:
    digest = hashlib.blake2b(f"{data['split_seed']} {key}".encode(), digest_size=8).digest()
    draw = int.from_bytes(digest) / 2**64
    return "test" if draw < data["test_share"] else "val" if draw < data["test_share"] + data["val_share"] else "train"


def read_splits(data: Mapping[str, Any], splits: Iterable[str], grammar: Grammar | None) -> dict[str, list[Source]]:
    """Return the sources of each split. A bundled source without a test file is tested on its val file."""
    if data["path"]:
        records = enumerate(_records(data["path"], grammar))
        tallies = _tally(((_split_of(record.group or f"#{n}", data), record) for n, record in records), grammar)
        return {split: [_source(split, tallies[split], 1)] if tallies[split] else [] for split in splits}
    sources: dict[str, list[Source]] = {split: [] for split in splits}
    for split, (name, share) in itertools.product(sources, data["sources"].items()):
        if share:
            stem = f"{name}.{split}" if (DATA / f"{name}.{split}.tsv.gz").exists() else f"{name}.val"
            sources[split].append(read_source(stem, DATA / f"{stem}.tsv.gz", share=share))
    return sources


def load_corpus(data: Mapping[str, Any]) -> Corpus:
    """Read the training and validation trees, and read or learn their grammar."""
    grammar = _own_grammar(data) if data["grammar"] else None
    train, val = read_splits(data, ("train", "val"), grammar).values()
    if data["words"]:
        train, val = ([of_length(source, *data["words"]) for source in split] for split in (train, val))
    n_sentences = sum(int(source.counts.sum()) for source in train)
    if not n_sentences:
        raise InputError("No tree is left to train on. Give more trees, or set data.test_share=0 data.val_share=0.")
    if grammar is None:
        flat, weights = mix(train)
        grammar = treebank_grammar(count_rules(flat, weights * n_sentences), data["n_rules"], data["glue"])
    n_held = sum(int(source.counts.sum()) for source in _held_by(grammar, train, data["max_steps"]))
    if not n_held:
        raise InputError(f"No tree fits in data.max_steps={data['max_steps']} rules. Raise it.")
    train, val = training_sources(train, grammar, data), training_sources(val, grammar, data)
    return Corpus(grammar, train, val or train, n_sentences - n_held)


def training_sources(sources: list[Source], grammar: Grammar, data: Mapping[str, Any]) -> list[Source]:
    """Return what a model reads of `sources`: the trees that it can hold, chosen and parsed as `data` says."""
    if data["words"]:
        sources = [of_length(source, *data["words"]) for source in sources]
    sources = _held_by(grammar, sources, data["max_steps"])
    if data["n_sentences"]:
        sources = [_drawn(source, data["n_sentences"], data["split_seed"]) for source in sources]
    if data["from_tags"]:
        sources = _held_by(grammar, [reparsed(source, grammar) for source in sources], data["max_steps"])
    return sources


def _own_grammar(data: Mapping[str, Any]) -> Grammar:
    """Decoded strings have spaces between their tokens if the first thousand training strings have any."""
    lines = itertools.islice(read_lines(data["path"]), 1000)
    return replace(read_grammar(data["grammar"]), spaced=any(len(line.split()) > 1 for _, line in lines))


def of_length(source: Source, fewest: int, most: int) -> Source:
    n_words = np.add.reduceat((source.flat.n_children == 0).astype(int), source.flat.starts[:-1]) - 1
    return source.take(np.flatnonzero((fewest <= n_words) & (n_words <= most)))


def _held_by(grammar: Grammar, sources: list[Source], max_steps: int) -> list[Source]:
    automaton, held = build_automaton(grammar), []
    for source in sources:
        lengths = derive(automaton, source.flat).lengths
        held.append(source.take(np.flatnonzero((lengths > 0) & (lengths <= max_steps))))
    return [source for source in held if source.flat.n_trees]


def _drawn(source: Source, n: int, seed: int) -> Source:
    """Draw `n` sentences without replacement."""
    pool = np.repeat(np.arange(source.flat.n_trees), source.counts)
    rows, counts = np.unique(np.random.default_rng(seed).permutation(pool)[:n], return_counts=True)
    return source.take(rows)._replace(counts=counts)


def reparsed(source: Source, grammar: Grammar) -> Source:
    """Replace each tree by the Viterbi parse of its tags. One whose tags have no parse stays as it is."""
    viterbi, flat, records = Viterbi(grammar), source.flat, []
    for row, (start, end) in enumerate(itertools.pairwise(flat.starts.tolist())):
        best = viterbi.parse(flat.labels[start:end][flat.n_children[start:end] == 0].tolist())
        records.append(("train", Record(best[0] if best else flat.tree(row), count=int(source.counts[row]))))
    return _source(source.name, _tally(records, grammar)["train"], source.share)

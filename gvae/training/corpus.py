"""The trees that a model learns from and is measured on: the bundled skeletons, a treebank, or strings."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.io.batches import chunks
from gvae.io.files import PathLike, quote_path, read_lines, suffix
from gvae.io.grammar_file import read_grammar
from gvae.io.locations import DATA
from gvae.io.treebank import Record, read_records
from gvae.syntax.cfg import StringParser
from gvae.syntax.derivation import build_automaton, derive
from gvae.syntax.flat import FlatTrees, flatten
from gvae.syntax.grammar import Grammar, count_rules, treebank_grammar
from gvae.syntax.viterbi import Viterbi
from gvae.training.skeletons import read_skeletons

SPLITS = ("train", "val", "test")
_RECORDS_AT_ONCE = 2048
_MOST_BAD_SHARE = 0.2  # With more strings than this that do not parse, the grammar is not the data's.
_MOST_NAMED = 20
_EARLY_CHECK = 1000  # Failures after which their share is checked without waiting for the file's end.

Note = Callable[[str], None]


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


def _keyed(records: Iterable[Record], grammar: Grammar | None) -> Iterator[tuple[bytes, Record]]:
    """Give each record with the key of its skeleton."""
    for chunk in chunks(records, _RECORDS_AT_ONCE):
        flat = (grammar.flatten if grammar else flatten)(record.tree for record in chunk)
        yield from zip(tree_keys(flat), chunk, strict=True)


def _tally(records: Iterable[Record], grammar: Grammar | None) -> Counter[bytes]:
    counts: Counter[bytes] = Counter()
    for key, record in _keyed(records, grammar):
        counts[key] += record.count
    return counts


def _records(path: PathLike, grammar: Grammar | None, note: Note) -> Iterator[Record]:
    return read_records(path) if grammar is None or grammar.is_english else _parsed_strings(path, grammar, note)


def _parsed_strings(path: PathLike, grammar: Grammar, note: Note) -> Iterator[Record]:
    """Name the lines that do not parse, and go on unless they are many."""
    parser, failures, n_strings = StringParser(grammar), [], 0
    for number, line in read_lines(path):
        if not line.strip():
            continue
        n_strings += 1
        try:
            tree = parser.parse(line)
        except InputError as error:
            failures.append(f"{quote_path(path)} line {number}: {error}")
            if len(failures) == _EARLY_CHECK > _MOST_BAD_SHARE * n_strings:
                break
        else:
            yield Record(tree, tree.text)  # Copies of a string stay in one split.
    if len(failures) > _MOST_BAD_SHARE * n_strings:
        raise InputError(f"{len(failures):,} of {n_strings:,} strings do not parse. The first is {failures[0]}")
    for failure in failures[:_MOST_NAMED]:
        note(failure)
    if failures:
        note(f"Left out {len(failures):,} of {n_strings:,} strings, which do not parse.")


def read_source(name: str, path: PathLike, grammar: Grammar | None, note: Note) -> Source:
    """Read a whole treebank or, for a grammar that is not English, a whole file of strings."""
    return _source(name, _tally(_records(path, grammar, note), grammar), 1)


def _split_of(key: str, data: Mapping[str, Any]) -> str:
    digest = hashlib.blake2b(f"{data['split_seed']} {key}".encode(), digest_size=8).digest()
    draw = int.from_bytes(digest) / 2**64
    return "test" if draw < data["test_share"] else "val" if draw < data["test_share"] + data["val_share"] else "train"


def _split_file(
    data: Mapping[str, Any], grammar: Grammar | None, note: Note, by_place: bool
) -> dict[str, Counter[bytes]]:
    """Count the skeletons of each split. Trees go by their ids if some share one, and otherwise by their content.

    Ids that are all different, such as line numbers, would change with the file, and would part copies of a sentence.
    """
    rows, groups, share_ids, is_english = [], set(), by_place, grammar is None or grammar.is_english
    for place, (key, record) in enumerate(_keyed(_records(data["path"], grammar, note), grammar)):
        own = _split_of(f"#{place}" if by_place else str(record.tree) if is_english else record.group, data)
        rows.append((key, record.count, own, _split_of(record.group, data) if record.group else own))
        share_ids = share_ids or (record.group != "" and record.group in groups)
        groups.add(record.group)
    tallies: dict[str, Counter[bytes]] = {split: Counter() for split in SPLITS}
    for key, count, own, by_id in rows:
        tallies[by_id if share_ids else own][key] += count
    return tallies


def read_splits(
    data: Mapping[str, Any],
    splits: Iterable[str],
    grammar: Grammar | None,
    note: Note = lambda _: None,
    by_place: bool = False,
) -> dict[str, list[Source]]:
    """Return the sources of each split. A bundled source without a test file is tested on its val file.

    `by_place` splits trees without ids by their place in the file, as was done for models that hold no digest of it.
    """
    if data["path"]:
        tallies = _split_file(data, grammar, note, by_place)
        return {split: [_source(split, tallies[split], 1)] if tallies[split] else [] for split in splits}
    sources: dict[str, list[Source]] = {split: [] for split in splits}
    for split, (name, share) in itertools.product(sources, data["sources"].items()):
        if share:
            stem = f"{name}.{split}" if (DATA / f"{name}.{split}.tsv.gz").exists() else f"{name}.val"
            sources[split].append(Source(stem, *read_skeletons(DATA / f"{stem}.tsv.gz"), share))
    return sources


def load_corpus(data: Mapping[str, Any], note: Note, given: Grammar | None = None) -> Corpus:
    """Read the training and validation trees and, unless one is `given`, read or learn their grammar."""
    grammar = _own_grammar(data) if data["grammar"] else given
    train, val = read_splits(data, ("train", "val"), grammar, note).values()
    if data["words"]:
        train, val = ([of_length(source, *data["words"]) for source in split] for split in (train, val))
    if not (n_sentences := _n_sentences(train)):
        raise InputError("No tree is left to train on. Give more trees, or set data.test_share=0 data.val_share=0.")
    grammar = grammar or learn_grammar(train, data)
    n_held = _n_sentences(_held_by(grammar, train, data["max_steps"]))
    if not n_held:
        way_out = "Train without init=." if grammar is given else "Raise it."
        raise InputError(f"No tree fits in data.max_steps={data['max_steps']} rules of the grammar. {way_out}")
    train, val = training_sources(train, grammar, data), training_sources(val, grammar, data)
    return Corpus(grammar, train, val or train, n_sentences - n_held)


def _n_sentences(sources: list[Source]) -> int:
    return sum(int(source.counts.sum()) for source in sources)


def learn_grammar(train: list[Source], data: Mapping[str, Any]) -> Grammar:
    flat, weights = mix(train)
    return treebank_grammar(count_rules(flat, weights * _n_sentences(train)), data["n_rules"], data["glue"])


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
    grammar, lines = read_grammar(data["grammar"]), itertools.islice(read_lines(data["path"]), 1000)
    named = grammar.named or suffix(data["path"]) in ("smi", "smiles")
    return replace(grammar, named=named, spaced=not named and any(len(line.split()) > 1 for _, line in lines))


def of_length(source: Source, fewest: int, most: int) -> Source:
    n_words = np.add.reduceat((source.flat.n_children == 0).astype(int), source.flat.starts[:-1]) - 1
    return source.take(np.flatnonzero((fewest <= n_words) & (n_words <= most)))


def _held_by(grammar: Grammar, sources: list[Source], max_steps: int) -> list[Source]:
    automaton, held = build_automaton(grammar), []
    for source in sources:
        held.append(source.take(np.flatnonzero(derive(automaton, source.flat).fit_in(max_steps))))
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
        records.append(Record(best[0] if best else flat.tree(row), count=int(source.counts[row])))
    return _source(source.name, _tally(records, grammar), source.share)

"""The wordless skeleton files in `data/`. `python -m gvae.training.skeletons FROM TO` derives them from treebanks."""

import gzip
import itertools
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gvae.io.files import atomic
from gvae.io.treebank import read_records
from gvae.syntax.flat import LABEL_IDS, LABELS, FlatTrees
from gvae.syntax.kernel import kernel
from gvae.syntax.tree import Tree

SOURCES = {"coco": "tsv", "snli": "tsv", "prose": "tsv", "masc": "mrg"}
SPLITS = ("train", "val", "test")
_CLOSE, _OPENS = -1, len(LABELS)
_TOKEN_IDS = LABEL_IDS | {f"({label}": _OPENS + number for label, number in LABEL_IDS.items()} | {")": _CLOSE}


def write_skeletons(treebank: Path, output: Path) -> None:
    write_counts(((record.tree, record.count) for record in read_records(treebank)), output)


def write_counts(trees: Iterable[tuple[Tree, int]], output: Path) -> None:
    """Write each distinct skeleton with its count, in sorted order, so that the same trees give the same bytes."""
    counts: Counter[str] = Counter()
    for tree, count in trees:
        counts[str(tree.skeleton())] += count
    rows = "".join(f"{count}\t{tree}\n" for tree, count in sorted(counts.items()))
    with atomic(output) as stream:
        stream.write(gzip.compress(f"count\ttree\n{rows}".encode(), mtime=0))


def read_skeletons(path: Path) -> tuple[FlatTrees, np.ndarray]:
    """Return what `write_skeletons` wrote, and the counts. It skips a treebank reader's checks, and makes no `Tree`."""
    rows = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()[1:]]
    tokens = itertools.chain.from_iterable(tree.replace(")", " )").split() for _, tree in rows)
    flat = _to_flat(np.fromiter(map(_TOKEN_IDS.__getitem__, tokens), np.int32), len(rows))
    return flat, np.array([int(count) for count, _ in rows])


@kernel
def _to_flat(tokens: np.ndarray, n_trees: int) -> FlatTrees:
    labels, n_children = np.empty(len(tokens), np.int32), np.zeros(len(tokens), np.int32)
    starts, open_nodes = np.zeros(n_trees + 1, np.int64), np.empty(len(tokens), np.int32)
    n_nodes = height = tree = 0
    for token in tokens:
        if token == _CLOSE:
            height -= 1
            tree += height == 0
            if height == 0:
                starts[tree] = n_nodes
            continue
        if height:
            n_children[open_nodes[height - 1]] += 1
        labels[n_nodes], open_nodes[height] = token % _OPENS, n_nodes
        n_nodes, height = n_nodes + 1, height + (token >= _OPENS)
    return FlatTrees(labels[:n_nodes], n_children[:n_nodes], starts)


if __name__ == "__main__":
    source_folder, target_folder = map(Path, sys.argv[1:])
    for name, kind in SOURCES.items():
        for split in SPLITS:
            write_skeletons(source_folder / f"{name}.{split}.{kind}.gz", target_folder / f"{name}.{split}.tsv.gz")

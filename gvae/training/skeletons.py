"""Derive the wordless skeleton files in `data/` from treebanks: `python -m gvae.training.skeletons FROM TO`."""

import gzip
import sys
from collections import Counter
from pathlib import Path

from gvae.io.files import atomic
from gvae.io.treebank import read_records

SOURCES = {"coco": "tsv", "snli": "tsv", "masc": "mrg"}
SPLITS = ("train", "val", "test")


def write_skeletons(treebank: Path, output: Path) -> None:
    """Write each distinct skeleton with its count, in sorted order, so that the same trees give the same bytes."""
    counts: Counter[str] = Counter()
    for record in read_records(treebank):
        counts[str(record.tree.skeleton())] += record.count
    rows = "".join(f"{count}\t{tree}\n" for tree, count in sorted(counts.items()))
    with atomic(output) as stream:
        stream.write(gzip.compress(f"count\ttree\n{rows}".encode(), mtime=0))


if __name__ == "__main__":
    source_folder, target_folder = map(Path, sys.argv[1:])
    for name, kind in SOURCES.items():
        for split in SPLITS:
            write_skeletons(source_folder / f"{name}.{split}.{kind}.gz", target_folder / f"{name}.{split}.tsv.gz")

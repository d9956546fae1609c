"""Measure the parser's accuracy, speed and memory, and print a Markdown table.

    python -m benchmarks.parsing --data DIR [--bllip MODEL_FOLDER --bllip-python PYTHON]

DIR holds masc.SPLIT.mrg.gz, and coco, snli and prose as NAME.SPLIT.tsv.gz. Times are CPU time on one thread.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch

from benchmarks.timing import cpu_seconds, run_python
from gvae.cli.display import table
from gvae.corpus.preparation import CHUNK_SIZE
from gvae.io.batches import chunks
from gvae.io.files import read_lines
from gvae.io.treebank import read_trees
from gvae.parser_training.scoring import agreement, score_parser
from gvae.parsing import Parser, load_parser
from gvae.syntax.tree import Tree

MAX_MASC_WORDS = 25
N_BLLIP_CAPTIONS = 300
N_COMMAND_CAPTIONS = (10_000, 100_000)
Row = tuple[str, str]


def texts_and_trees(data: Path, name: str, split: str) -> tuple[list[str], list[Tree]]:
    file = data / f"{name}.{split}.tsv.gz"
    return [line.split("\t")[1] for _, line in read_lines(file)], list(read_trees(file))


def accuracy(parser: Parser, data: Path, split: str) -> Iterator[Row]:
    scores = {}
    for name in ("coco", "snli", "prose"):
        texts, trees = texts_and_trees(data, name, split)
        scores[f"`{name}.{split}`, from raw text"] = agreement(trees, parser.parse(texts))
    masc = list(read_trees(data / f"masc.{split}.mrg.gz"))
    short = [tree for tree in masc if sum(any(map(str.isalnum, w)) for w in tree.text.split()) <= MAX_MASC_WORDS]
    scores[f"`masc.{split}` up to {MAX_MASC_WORDS} words, tokens given"] = score_parser(parser, short)
    scores[f"`masc.{split}`, all, tokens given"] = score_parser(parser, masc)
    for name, (f1, tags, exact, n_sentences) in scores.items():
        yield f"{name} ({n_sentences:,})", f"F1 {f1:.4f}, tags {tags:.4f}, exact {exact:.3f}"


def speed(parser: Parser, texts: list[str], trees: list[Tree], options: argparse.Namespace) -> Iterator[Row]:
    rate = len(texts) / cpu_seconds(lambda: [parser.parse(chunk) for chunk in chunks(texts, CHUNK_SIZE)], 3)
    yield "Raw captions a second, in batches", f"{rate:,.0f}"
    if options.bllip:
        sample = trees[:: max(1, len(trees) // N_BLLIP_CAPTIONS)]
        tagged = json.dumps([[(leaf.word, leaf.label) for leaf in tree.leaves()] for tree in sample])
        command = [options.bllip_python, Path(__file__).with_name("bllip_peer.py"), options.bllip]
        seconds = float(subprocess.run(command, input=tagged, text=True, stdout=subprocess.PIPE, check=True).stdout)
        peer = len(sample) / seconds
        yield f"BLLIP with tags given, on {len(sample)} of them", f"{peer:.0f} a second; ours is {rate / peer:.1f}x"
    yield "One sentence, warm", f"{1000 * cpu_seconds(lambda: parser.parse(['A boy rides a horse.']), 200):.2f} ms"
    n_different = sum(parser.parse([text])[0] != tree for text, tree in zip(texts, parser.parse(texts), strict=True))
    yield "Trees that differ between a batch and parsing alone", f"{n_different} of {len(texts):,}"


def whole_command(texts: list[str], parser_arguments: list[str]) -> Iterator[Row]:
    for n_captions in N_COMMAND_CAPTIONS:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "captions.txt"
            source.write_text("\n".join(itertools.islice(itertools.cycle(texts), n_captions)), encoding="utf-8")
            figure = run_python(folder, "-m", "gvae.prepare", f"input={source}", "output=trees.tsv", *parser_arguments)
        yield f"`gvae.prepare` on {n_captions:,} captions, start-up included", str(figure)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("--data", type=Path, required=True)
    arguments.add_argument("--split", choices=("val", "test"), default="test")
    arguments.add_argument("--parser", help="a folder that gvae.train_parser wrote; the bundled parser by default")
    arguments.add_argument("--bllip", help="the folder of NLTK's bllip_wsj_no_aux model")
    arguments.add_argument("--bllip-python", default=sys.executable, help="a Python that has bllipparser")
    options = arguments.parse_args()
    torch.set_num_threads(1)
    settings = {"path": options.parser, "device": "cpu"}
    texts, trees = texts_and_trees(options.data, "coco", options.split)
    commands = list(whole_command(texts, [f"parser.{key}={value}" for key, value in settings.items() if value]))
    parser = load_parser(settings)
    rows = [*accuracy(parser, options.data, options.split), *speed(parser, texts, trees, options), *commands]
    rows.append(
        ("Loading the parser, imports excluded", f"{1000 * cpu_seconds(lambda: load_parser(settings), 5):.0f} ms")
    )
    print(table(("Parsing", "Result"), rows))


if __name__ == "__main__":
    main()

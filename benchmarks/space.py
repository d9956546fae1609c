"""Time the latent space and its tools beside their peers, and print a Markdown table.

    python -m benchmarks.space --data DIR

DIR holds coco.train.tsv.gz and coco.test.tsv.gz, with their captions. Times are CPU time on one thread.
"""

import argparse
import itertools
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

import nltk
import numpy as np
import torch
from edist.ted import standard_ted

from benchmarks.padded import pad, plain_layers
from benchmarks.parsing import Row, cpu_seconds, texts_and_trees
from gvae import SyntaxSpace, Tree
from gvae.cli.display import table
from gvae.cli.overrides import Arguments, compose_settings
from gvae.model.precision import fast_dtype
from gvae.model.steps import by_time, by_tree
from gvae.model.vae import GrammarVAE
from gvae.parsing.sentences import has_several_sentences
from gvae.syntax.derivation import derive
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import LABEL_IDS, flatten
from gvae.syntax.tree import CLOSING_MARK
from gvae.syntax.viterbi import Viterbi
from gvae.training.batches import BatchMaker
from gvae.training.corpus import read_splits
from gvae.training.loss import loss_terms
from gvae.training.optimiser import Muon

N_PARSES, N_TRAINING_STEPS, N_TREES, N_QUERIES, N_SCANS = 20, 12, 2048, 50, 5
MOST_TAGS = 13
SMALL, MEDIUM, LARGE = 100, 10_000, 100_000
A, B = "A boy is riding a horse.", "Two dogs are sleeping on a red sofa."


def viterbi(space: SyntaxSpace, trees: list[Tree]) -> Iterator[Row]:
    """NLTK gives up on long captions, so these have ordinary lengths."""
    grammar, tags = space.model.grammar, [tree.tags() for tree in trees if len(tree.leaves()) <= MOST_TAGS]
    tags = tags[:: len(tags) // N_PARSES]
    names = [name if grammar.is_terminal(s) else nltk.Nonterminal(name) for s, name in enumerate(grammar.symbols)]
    productions = [
        nltk.ProbabilisticProduction(names[lhs], [names[symbol] for symbol in rhs], prob=math.exp(log_prob))
        for (lhs, rhs), log_prob in zip(grammar.rules, grammar.log_probs, strict=True)
    ]
    peer, ours, start = nltk.ViterbiParser(nltk.PCFG(names[0], productions)), Viterbi(grammar), time.process_time()
    best = [math.log(next(peer.parse(each)).prob()) for each in tags]
    slow, symbols = time.process_time() - start, [[LABEL_IDS[tag] for tag in each] for each in tags]
    np.testing.assert_allclose([found[1] for each in symbols if (found := ours.parse(each))], best)
    fast = cpu_seconds(lambda: [ours.parse(each) for each in symbols], 21)
    figures = f"{fast / len(tags) * 1e6:.0f} µs; NLTK {slow / len(tags) * 1e3:.0f} ms; {slow / fast:,.0f}x"
    yield f"Viterbi, up to {MOST_TAGS} tags of a caption, {len(grammar.rules)} rules, same best score", figures


def training(space: SyntaxSpace) -> Iterator[Row]:
    """The default training's networks. Both sides pay for making the batches, and for the optimiser."""
    settings, rates = compose_settings("train", Arguments([], {}, {})), []
    settings["model"] |= {size: space.model.settings["model"][size] for size in ("latent", "tape")}
    maker = BatchMaker(space.model.grammar, read_splits(settings["data"], ["val"], None)["val"], settings)
    seconds = cpu_seconds(lambda: list(map(maker, range(N_TRAINING_STEPS))), 3) / N_TRAINING_STEPS
    yield f"Making a training batch of {settings['data']['batch_size']} trees", f"{seconds * 1e3:.0f} ms"
    for plain in (False, True):
        model, dtype = GrammarVAE(space.model.grammar, settings), fast_dtype("cpu")
        optimiser, n_steps = Muon(model, 1e-3, 0), N_TRAINING_STEPS // (4 if plain else 1)
        for _ in range(2):  # The first pass meets each matrix shape.
            start = time.process_time()
            for batch in map(maker, range(n_steps)):
                with plain_layers() if plain else nullcontext():
                    with torch.autocast("cpu", enabled=not plain and dtype == torch.bfloat16):
                        loss = loss_terms(model, pad(batch) if plain else batch).loss
                    optimiser.zero_grad()
                    loss.backward()
                    optimiser.step()
        rates.append(n_steps * settings["data"]["batch_size"] / (time.process_time() - start))
    figures = f"{rates[0]:,.0f}; padded float32 one-hot {rates[1]:,.0f}; {rates[0] / rates[1]:.1f}x"
    yield "Training, trees a second", figures


@torch.inference_mode()
def coding(space: SyntaxSpace, trees: list[Tree]) -> Iterator[Row]:
    """The bare networks get ready tensors in batches of 128, and the decoder is told the rules."""
    model, trees = space.model, trees[:N_TREES]
    codes = space.encode(trees)
    parts = [derive(model.automaton, flatten(trees[first : first + 128])) for first in range(0, len(trees), 128)]
    encoded, decoded = map(by_tree, parts), [by_time(part, np.ones(128)) for part in parts]
    ready, z, flat = list(encoded), torch.from_numpy(codes).split(128), flatten(trees)
    cases: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "`encode` from trees": (lambda: space.encode(trees), lambda: list(map(model.encoder, ready))),
        "`encode_flat`": (lambda: space.encode_flat(flat), lambda: list(map(model.encoder, ready))),
        "`decode` to trees": (lambda: space.decode(codes), lambda: list(map(model.decoder, z, decoded))),
    }
    for name, works in cases.items():
        ours, bare = (cpu_seconds(work, 7) / len(trees) * 1e6 for work in works)
        yield f"{name}, a caption", f"{ours:.0f} µs; bare network {bare:.0f} µs; {ours / bare:.2f}x"


def edist_shape(tree: Tree) -> tuple[list[str], list[list[int]]]:
    labels: list[str] = []
    children: list[list[int]] = []

    def visit(node: Tree) -> int:
        index = len(labels)
        labels.append(node.label)
        children.append([])
        children[index] += [visit(child) for child in node.children if child.label != CLOSING_MARK]
        return index

    visit(tree.children[0] if len(tree.children) == 1 else tree)
    return labels, children


def searching(space: SyntaxSpace, items: list[Tree], queries: list[Tree]) -> Iterator[Row]:
    """Precision counts ties with the true tenth as hits. The project's own exact distance says what is true."""
    index, everything, precisions = space.index(items), shapes(flatten(items)), []
    queries = queries[:: len(queries) // N_QUERIES][:N_QUERIES]
    for query in queries:
        truth = distances(shapes(flatten([query])), np.array(0), everything, np.arange(len(items)))
        precisions += [truth[hit.position] <= np.sort(truth)[9] for hit in space.search(query, index)]
    fast = cpu_seconds(lambda: [space.search(each, index) for each in queries], 3) / len(queries)
    ready, scanned = list(map(edist_shape, items)), list(map(edist_shape, queries[:: N_QUERIES // N_SCANS]))
    slow = cpu_seconds(lambda: [standard_ted(*query, *item) for query in scanned for item in ready], 1) / N_SCANS
    figures = f"{fast * 1e3:.1f} ms; edist scan {slow:.1f} s; {slow / fast:,.0f}x; precision {np.mean(precisions):.3f}"
    yield f"`search` in {len(items):,} indexed captions, k=10", figures


def in_python(space: SyntaxSpace, texts: list[str]) -> Iterator[Row]:
    texts = [text for text in texts if not has_several_sentences(text)]
    small, medium = texts[:SMALL], texts[:MEDIUM]
    cases: dict[str, list[Callable[[], object]]] = {
        "`similarity` of two sentences": [lambda: space.similarity(A, B)],
        "`interpolate`, 9 and 1,000 steps": [lambda: space.interpolate(A, B), lambda: space.interpolate(A, B, 1000)],
        f"`sample`, 10 and {MEDIUM:,}": [lambda: space.sample(10), lambda: space.sample(MEDIUM)],
        f"`encode`, {SMALL} and {MEDIUM:,} captions": [lambda: space.encode(small), lambda: space.encode(medium)],
        "`search`, the same, no index": [lambda: space.search(A, small), lambda: space.search(A, medium)],
        "`diversity`, the same": [lambda: space.diversity(small), lambda: space.diversity(medium)],
    }
    for name, (quick, *slow) in cases.items():
        seconds = [cpu_seconds(quick, 5), *(cpu_seconds(work, 1) for work in slow)]
        yield f"Python: {name}", "; ".join(f"{each * 1e3:,.1f} ms" for each in seconds)


def run_command(folder: str, name: str, *options: str) -> str:
    """Return a whole command's CPU time and peak memory. A small process starts it, as a child inherits a peak."""
    launcher = (
        "import os, subprocess as s, sys; _, status, u = os.wait4(s.Popen(sys.argv[1:], stdout=s.DEVNULL).pid, 0);"
        "print(f'{u.ru_utime + u.ru_stime:.1f} s, {u.ru_maxrss / 1024:.0f} MB'); sys.exit(status != 0)"
    )
    command = [sys.executable, "-c", launcher, sys.executable, "-m", f"gvae.{name}", *options]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout[:-1]


def commands(texts: list[str]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for size in (SMALL, MEDIUM, LARGE):
            Path(folder, f"{size}.txt").write_text("\n".join(texts[:size]), encoding="utf-8")
        yield "Command: `similarity`", run_command(folder, "similarity", f"a={A}", f"b={B}")
        yield "Command: `interpolate`", run_command(folder, "interpolate", f"a={A}", f"b={B}")
        figures = [run_command(folder, "sample", f"n={n}") for n in (10, MEDIUM)]
        yield f"Command: `sample`, 10 and {MEDIUM:,}", "; ".join(figures)
        making = [f"query={A}", "index={size}.index"]
        for label, name, options in (
            ("`embed`", "embed", ["output=codes.npy"]),
            ("`diversity`", "diversity", []),
            ("`search`, making the index", "search", making),
            ("`search`, with the index", "search", making),
        ):
            figures = [
                run_command(folder, name, f"input={size}.txt", *(option.format(size=size) for option in options))
                for size in (SMALL, MEDIUM, LARGE)
            ]
            yield f"Command: {label}, {SMALL}, {MEDIUM:,} and {LARGE:,} captions", "; ".join(figures)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--data", type=Path, required=True)
    data = arguments.parse_args().data
    torch.set_num_threads(1)
    space = SyntaxSpace.load(parser={"device": "cpu"}, device="cpu")
    (texts, items), (_, unseen) = (texts_and_trees(data, "coco", split) for split in ("train", "test"))
    rows = itertools.chain(
        viterbi(space, unseen),
        training(space),
        coding(space, unseen),
        searching(space, items[:LARGE], unseen),
        in_python(space, texts),
        commands(texts),
    )
    print(table(("Work", "Result"), rows))


if __name__ == "__main__":
    main()

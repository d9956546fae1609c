import itertools
import random

import numpy as np
import pytest

from gvae import InputError, Tree
from gvae.io.treebank import read_trees
from gvae.parser_training.scoring import agreement
from gvae.parsing.chart import best_spans, build_tree, chains_of, span_index
from gvae.syntax.convention import close


def decode(gains, labels, length):
    chosen, counts = np.empty((gains.shape[1], 2 * length, 3), np.int64), np.empty(gains.shape[1], np.int64)
    best_spans(gains.astype(np.float32), labels, length, chosen, counts)
    return [rows[:count].tolist() for rows, count in zip(chosen, counts, strict=True)]


def is_nested(spans):
    return not any(a < c < b < d for (a, b), (c, d) in itertools.permutations(spans, 2))


@pytest.mark.parametrize("length", range(1, 6))
def test_the_decoder_finds_the_best_of_all_nested_sets_of_spans(length):
    spans = list(itertools.combinations(range(length + 1), 2))
    assert [span_index(*span, length) for span in spans] == list(range(len(spans)))
    subsets = itertools.chain.from_iterable(itertools.combinations(spans, n) for n in range(1, 2 * length))
    candidates = [subset for subset in subsets if (0, length) in subset and is_nested(subset)]
    gains = np.random.default_rng(length).normal(size=(len(spans), 8))
    for column, found in zip(gains.T, decode(gains, np.ones(gains.shape, np.int64), length), strict=True):
        gain = dict(zip(spans, column, strict=True))
        best = max(candidates, key=lambda subset, gain=gain: sum(map(gain.get, subset)))
        assert sorted((start, end) for start, end, _ in found) == list(best)


def random_phrase(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        return Tree("NP", (Tree("NN", (), "w"),))
    children = [random_phrase(rng, depth - 1) if rng.random() < 0.6 else Tree("DT", (), "w") for _ in range(3)]
    return Tree(rng.choice(["S", "VP", "PP"]), tuple(children[: rng.randint(1, 3)]))


@pytest.mark.parametrize("seed", range(30))
def test_a_tree_survives_the_trip_through_its_spans(seed):
    tree = close(Tree("ROOT", (random_phrase(random.Random(seed), 4),)))
    leaves, spans = chains_of(tree)
    chains, length = [(), *spans.values()], len(leaves)
    labels = np.zeros((length * (length + 1) // 2, 1), np.int64)
    for number, span in enumerate(spans, 1):
        labels[span_index(*span, length)] = number
    assert close(build_tree(leaves, decode(np.where(labels, 1.0, -1.0), labels, length)[0], chains)) == tree


def test_f1_counts_labelled_spans_without_root_tags_or_the_closing_mark(treebank):
    reference = Tree.from_brackets("(ROOT (S (NP DT NN) (VP VBZ (NP NN)) .))")
    parse = Tree.from_brackets("(ROOT (S (NP DT NN) (VP VBZ NNS .)))")
    assert agreement([reference], [parse]) == (2 * 3 / 7, 3 / 4, 0, 1)
    assert agreement([reference] * 2, [reference, InputError("failed")]) == (2 * 4 / 12, 1 / 2, 1 / 2, 2)
    assert agreement(read_trees(treebank), read_trees(treebank)) == (1, 1, 1, 6)

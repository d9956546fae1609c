import numpy as np
import pytest

from gvae import Tree
from gvae.latent import measures
from gvae.syntax.distance import distance
from gvae.syntax.flat import flatten
from gvae.training.corpus import Source
from gvae.training.report import of_bands

SHORT = Tree.from_brackets("(ROOT (S (NP DT NN) (VP VBZ) .))")
LONG = Tree.from_brackets("(ROOT (NP (NP DT JJ NN) (PP IN (NP (NP DT NN) (PP IN (NP DT NN NN)))) .))")


def test_a_tree_that_the_model_cannot_hold_counts_as_not_reconstructed(space):
    too_long = Tree.from_brackets(f"(ROOT (NP{' NN' * 300} .))")
    assert measures.reconstructed(space.model, flatten([SHORT, too_long, LONG])).tolist() == [True, False, True]


def test_a_decoder_that_jumps_from_end_to_end_gets_the_worst_interpolation_figures(space, monkeypatch):
    assert distance(SHORT, LONG) >= measures.MIN_DISTANCE
    ends, decode = space.encode([SHORT, LONG]), space.model.decode
    monkeypatch.setattr(space.model, "decode", lambda points: decode(ends[(points @ ends.T).argmax(1)]))
    figures = measures.interpolation(space.model, flatten([SHORT, LONG]), np.array([1, 1]), seed=0)
    assert figures == (measures.N_PAIRS, 1, 2, 1, 1, 1)


def test_random_codes_rank_no_better_than_chance_and_the_model_far_better(space, clauses, monkeypatch):
    flat, counts = flatten(map(Tree.from_brackets, clauses)), np.ones(len(clauses), int)
    assert measures.ranking(space.model, flat, counts, seed=0).spearman > 0.85
    monkeypatch.setattr(space.model, "encode", lambda _: np.random.default_rng(0).normal(size=(len(clauses), 8)))
    assert abs(measures.ranking(space.model, flat, counts, seed=0).spearman) < 0.2


def test_bands_count_words_without_punctuation_and_report_the_true_means(space):
    trees = [Tree.from_brackets(f"(ROOT (S (NP{' NN' * n} ,) (VP VBZ) .))") for n in (12, 14, 15)]
    source = Source("", flatten(trees), np.full(3, 200), 1)
    figures = {name: value for name, value, *_ in of_bands(space.model, source, 0)}
    assert {name.split(":")[0] for name in figures} == {"3-15 words", "16-25 words"}
    assert figures["16-25 words: mean cosine"] == pytest.approx(1)
    similarity = 1 - distance(*trees[:2]) / (17 + 19)  # Half of the pairs have two different trees.
    assert figures["3-15 words: mean of its target"] == pytest.approx(similarity, abs=0.005)
    assert figures["3-15 words: mean cosine"] == pytest.approx((1 + space.similarity(*trees[:2])) / 2, abs=0.01)


def test_total_variation_of_rules():
    a, b = (Tree.from_brackets(text) for text in ("(S (NP DT NN) (NP DT NN))", "(S (NP DT NN) (NP NNS))"))
    assert measures.total_variation(*(measures.rule_counts([(tree, 2)]) for tree in (a, b))) == pytest.approx(1 / 3)

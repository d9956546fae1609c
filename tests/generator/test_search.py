"""The compiled search and language model, against enumeration."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest
from numba import njit

from mcts_nlg.fitting.trigrams import DISCOUNT, fit_trigrams
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.search import tokens
from mcts_nlg.search.chart import BANNED, Required, build_chart, survey
from mcts_nlg.search.fluency import Articles, Fluency
from mcts_nlg.search.intersect import ANYTHING, UNSEEN, intersect
from mcts_nlg.search.ngram import BOUNDARY, log_prob
from mcts_nlg.search.rules import MARKS, SYMBOL, RuleList
from mcts_nlg.search.run import Goal, Search, length_weights
from mcts_nlg.search.table import build_table

WORDS = [("NN", "dog"), ("NN", "cat"), ("VB", "eat"), ("JJ", "red"), ("NN", "bird")]
N_SYMBOLS, MARK = 4, 4


def tiny_grammar(model, seed):
    """A random grammar with empty rules, brackets, a mark, and rules that are switched off."""
    rng, speller = random.Random(seed), Speller(model)
    words = [speller.token(*word) for word in WORDS]
    rules = RuleList()
    for symbol in range(N_SYMBOLS):
        choices = words + [tokens.symbol_token(lower) for lower in range(symbol + 1, N_SYMBOLS)] * 2
        for _ in range(4):
            right = rng.choices(choices, k=rng.randint(0, 2) + (symbol == 0))
            right = tokens.phrase(rng.choice(["NP", "VP"]), *right) if right and rng.random() < 0.5 else right
            rules.add(symbol, right, rng.uniform(0.1, 1) * (rng.random() < 0.85), rng.choice([0, 0, MARK]))
    watched = np.array([[words[0] & tokens.SPELLING, 1], [words[4] & tokens.SPELLING, BANNED]])
    return rules.arrays(N_SYMBOLS), Required(watched, np.array([[MARK, 2]]), 2), speller


def every_derivation(rules, token=tokens.SYMBOL):
    """Yield (rules, tokens, weight)."""
    if token & tokens.KIND != tokens.SYMBOL:
        yield (), (token,), 1.0
        return
    for rule in np.flatnonzero((rules.heads[:, SYMBOL] == token >> 2) & (rules.weights > 0)).tolist():
        for parts in itertools.product(*(list(every_derivation(rules, item)) for item in rules.right_side(rule))):
            used, run = (sum((part[field] for part in parts), ()) for field in (0, 1))
            yield (rule, *used), run, rules.weights[rule] * math.prod(part[2] for part in parts)


def allowed(rules, speller, low, high):
    """Return the derivations with "dog", with the mark and without "bird"."""
    found = {used: (speller.words(run), weight) for used, run, weight in every_derivation(rules)}
    return {
        used: (words, weight)
        for used, (words, weight) in found.items()
        if low <= len(words) <= high and "dog" in words and "bird" not in words and rules.heads[list(used), MARKS].any()
    }


@pytest.mark.parametrize("seed", range(30))
def test_chart_holds_the_summed_weight_of_the_enumerated_derivations(generator, seed):
    rules, required, speller = tiny_grammar(generator.model, seed)
    expected = np.zeros(7)
    for words, weight in allowed(rules, speller, 0, 6).values():
        expected[len(words)] += weight
    chart = build_chart(rules, survey(rules, required), required.n_bits, 6, 1.0, np.zeros(len(rules.weights)))
    assert chart.by_symbol[0, -1] == pytest.approx(expected)


@pytest.mark.parametrize("lengths", [(2, 5), (0, 60)], ids=["some lengths", "any length"])
@pytest.mark.parametrize("seed", range(30))
def test_search_finds_each_allowed_derivation_once_and_then_stops(generator, seed, lengths):
    rules, required, speller = tiny_grammar(generator.model, seed)
    expected = allowed(rules, speller, *lengths)
    fluency = Fluency(generator.model.table, generator.model.table, Articles(0, 0, 0, 0), True, 0.1, np.zeros(1))
    search = Search(rules, Goal(required, length_weights(*lengths), False, fluency, 1.0, 1.0, seed), len(expected) + 9)
    search.grow(7, backs_up=False)
    search.back_up(slice(0, search.n_found), np.ones(search.n_found))
    search.grow(len(expected) + 9)
    found = [tuple(search.candidates.derivation(row).tolist()) for row in range(search.n_found)]
    assert sorted(found) == sorted(expected)
    assert [speller.words(search.candidates.run(row)) for row in range(len(found))] == [expected[k][0] for k in found]


def with_a_hole(shape):
    """Empty the last phrase that opens, as `(NP)` does in a partial tree."""
    start = max((place for place, token in enumerate(shape) if token & tokens.KIND == tokens.OPEN), default=None)
    return shape if start is None else (*shape[: start + 1], ANYTHING, *shape[shape.index(tokens.CLOSE, start) :])


def fits(shape, pattern):
    if ANYTHING not in pattern:
        return shape == pattern
    before, after = pattern[: pattern.index(ANYTHING)], pattern[pattern.index(ANYTHING) + 1 :]
    inside = shape[len(before) : len(shape) - len(after)]
    steps = [{tokens.OPEN: 1, tokens.CLOSE: -1}.get(token & tokens.KIND, 0) for token in inside]
    depths = [0, *itertools.accumulate(steps)]
    return before + inside + after == shape and min(depths) == depths[-1] == 0


@pytest.mark.parametrize("kind", ["skeleton", "tags", "partial"])
@pytest.mark.parametrize("seed", range(20))
def test_intersection_keeps_just_the_derivations_with_the_pattern(generator, seed, kind):
    rules, _, _ = tiny_grammar(generator.model, seed)

    def view(token):
        return UNSEEN if kind == "tags" and token & tokens.KIND != tokens.WORD else token & tokens.SHAPE

    shapes = {used: tuple(filter(None, map(view, run))) for used, run, _ in every_derivation(rules)}
    views = np.array([view(token) for token in rules.tokens.tolist()])
    for shape in random.Random(seed).sample(sorted(shapes.values()), min(5, len(shapes))):
        pattern = with_a_hole(shape) if kind == "partial" else shape
        kept, origins = intersect(rules, views, pattern)
        found = [tuple(origins[list(used)].tolist()) for used, _, _ in every_derivation(kept)]
        assert sorted(found) == sorted(used for used, own in shapes.items() if fits(own, pattern))
    assert intersect(rules, views, [tokens.tag_token("UH")]) is None


def kneser_ney(sentences, first, second, word):
    padded = [[BOUNDARY, BOUNDARY, *sentence, BOUNDARY] for sentence in sentences]
    trigrams = Counter(tuple(words[i : i + 3]) for words in padded for i in range(len(words) - 2))
    bigrams = Counter(gram[1:] for gram in trigrams)
    prob = sum(gram[1] == word for gram in bigrams) / len(bigrams)
    for counts, history in ((bigrams, (second,)), (trigrams, (first, second))):
        if seen := {gram[-1]: count for gram, count in counts.items() if gram[:-1] == history}:
            prob = (max(seen.get(word, 0) - DISCOUNT, 0) + DISCOUNT * len(seen) * prob) / sum(seen.values())
    return prob


@njit
def compiled_log_prob(table, first, second, word):
    return log_prob(table, first, second, word)


@pytest.mark.parametrize("least_counts", [(1, 1), (1, 2), (4, 3)])
def test_trigram_model_is_kneser_ney_and_sums_to_one_when_pruned(least_counts):
    rng = random.Random(0)
    sentences = [rng.choices(range(2, 8), [9, 5, 3, 2, 1, 1], k=rng.randint(1, 6)) for _ in range(40)]
    entries = fit_trigrams(sentences, least_counts)
    table = build_table(np.array(list(entries)), np.array(list(entries.values()), np.int32))
    for first, second in [(BOUNDARY, BOUNDARY), *itertools.product(range(1, 8), range(2, 8))]:
        probs = [math.exp(compiled_log_prob(table, first, second, word)) for word in range(1, 8)]
        assert sum(probs) == pytest.approx(1, abs=0.01)
        if least_counts == (1, 1):
            assert probs == pytest.approx([kneser_ney(sentences, first, second, w) for w in range(1, 8)], rel=0.01)

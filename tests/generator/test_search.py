"""The compiled search and language model, against enumeration."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest
from numba import njit

from mcts_nlg.fitting.trigrams import DISCOUNT, fit_trigrams
from mcts_nlg.grammar import tokens
from mcts_nlg.grammar.marks import MARKS
from mcts_nlg.grammar.plan import BANNED, Plan
from mcts_nlg.grammar.rules import RuleList, Speller
from mcts_nlg.request import Request
from mcts_nlg.search.chart import build_chart
from mcts_nlg.search.fluency import WORLD
from mcts_nlg.search.ngram import BOUNDARY, log_prob
from mcts_nlg.search.run import Search, length_weights
from mcts_nlg.search.table import build_table
from mcts_nlg.settings import search_settings

WORDS = ["dog", "cat", "horse", "cow", "bird"]
N_SYMBOLS = 4


def tiny_plan(model, seed):
    """A random grammar with empty rules, marks, two worlds, one included word and one excluded."""
    rng, speller = random.Random(seed), Speller(model)
    words = speller.tokens(("NN", word) for word in WORDS)
    rules = RuleList({str(symbol): symbol for symbol in range(N_SYMBOLS)})
    for symbol in range(N_SYMBOLS):
        choices = words + [tokens.symbol_token(lower) for lower in range(symbol + 1, N_SYMBOLS)] * 2
        for _ in range(3):
            right = rng.choices(choices, k=rng.randint(0, 2) + (symbol == 0))
            rules.add(str(symbol), right, rng.uniform(0.1, 1), rng.choice([0, 0, 1, 2]))
    factors = np.ones((4, len(MARKS)))
    factors[0, 0], factors[1, 1] = 0, 0.5
    watched = np.array([[words[0] & tokens.SPELLING, 1], [words[4] & tokens.SPELLING, BANNED]])
    return Plan(rules.arrays(), factors, np.array([1.0, 0.5, 0, 0]), watched, 1, speller, {})


def every_derivation(plan, world, token=tokens.SYMBOL):
    """Yield (rules, words, weight)."""
    if token & tokens.KIND == tokens.WORD:
        yield (), (plan.speller.spelling(token),), 1.0
        return
    for rule, (symbol, _, _, marks, *_) in enumerate(plan.rules.heads.tolist()):
        own = plan.rules.weights[rule] * math.prod(plan.factors[world, bit] for bit in (0, 1) if marks >> bit & 1)
        if symbol == token >> 2 and own:
            below = [list(every_derivation(plan, world, item)) for item in plan.rules.right_side(rule)]
            for parts in itertools.product(*below):
                rules, words = (sum((part[field] for part in parts), ()) for field in (0, 1))
                yield (rule, *rules), words, own * math.prod(part[2] for part in parts)


def allowed(plan, low, high):
    return {
        (world, rules): (words, weight)
        for world in (0, 1)
        for rules, words, weight in every_derivation(plan, world)
        if low <= len(words) <= high and "dog" in words and "bird" not in words
    }


@pytest.mark.parametrize("seed", range(30))
def test_chart_holds_the_summed_weight_of_the_enumerated_derivations(generator, seed):
    plan = tiny_plan(generator.model, seed)
    expected = np.zeros((4, 7))
    for (world, _), (words, weight) in allowed(plan, 0, 6).items():
        expected[world, len(words)] += weight
    assert build_chart(plan, N_SYMBOLS, 6, 1.0).by_symbol[:, 0, 1] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(30))
def test_search_finds_each_allowed_derivation_once_and_then_stops(generator, seed):
    plan = tiny_plan(generator.model, seed)
    expected = allowed(plan, 2, 5)
    search = Search(plan, Request(("", "", ""), seed=seed), length_weights(2, 5), search_settings("uct"), 20_000)
    search.reweigh()
    search.grow(7, backs_up=False)
    search.back_up(slice(0, search.n_found), np.ones(search.n_found))
    search.grow(20_000)
    found = search.candidates
    keys = [(found.notes[row, WORLD], tuple(found.derivation(row).tolist())) for row in range(search.n_found)]
    assert sorted(keys) == sorted(expected)
    assert [tuple(plan.speller.words(found.run(row))) for row in range(len(keys))] == [expected[k][0] for k in keys]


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


@pytest.mark.parametrize("min_count", [1, 2])
def test_trigram_model_is_kneser_ney_and_sums_to_one_when_pruned(min_count):
    rng = random.Random(0)
    sentences = [rng.choices(range(2, 8), [9, 5, 3, 2, 1, 1], k=rng.randint(1, 6)) for _ in range(40)]
    entries = fit_trigrams(sentences, min_count)
    table = build_table(np.array(list(entries)), np.array(list(entries.values()), np.int32))
    for first, second in [(BOUNDARY, BOUNDARY), *itertools.product(range(1, 8), range(2, 8))]:
        probs = [math.exp(compiled_log_prob(table, first, second, word)) for word in range(1, 8)]
        assert sum(probs) == pytest.approx(1, abs=0.01)
        if min_count == 1:
            assert probs == pytest.approx([kneser_ney(sentences, first, second, w) for w in range(1, 8)], rel=0.01)

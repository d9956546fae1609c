import math
import random
from functools import cache

import pytest

from gvae import InputError
from gvae.syntax.grammar import Grammar, Rule
from gvae.syntax.viterbi import Viterbi

N_NONTERMINALS, N_SYMBOLS = 3, 5


def tiny_grammar(rng):
    """It may have empty rules, left recursion and unary cycles."""
    drawn = [
        Rule(
            rng.randrange(N_NONTERMINALS),
            tuple(rng.randrange(N_SYMBOLS) for _ in range(rng.choice([0, 1, 1, 2, 2, 3]))),
        )
        for _ in range(12)
    ]
    rules = tuple(dict.fromkeys(drawn))
    return Grammar(tuple("SABxy"), N_NONTERMINALS, rules, tuple(-rng.uniform(0.1, 3) for _ in rules), False)


def best_by_enumeration(grammar, tokens):
    """Try every rule and every split, down to a depth that no best parse needs to pass."""

    @cache
    def of_symbol(symbol, start, end, depth):
        if grammar.is_terminal(symbol):
            return 0 if tokens[start:end] == [symbol] else -math.inf
        options = zip(grammar.rules, grammar.log_probs, strict=True)
        scores = [p + of_row(rhs, start, end, depth - 1) for (lhs, rhs), p in options if lhs == symbol and depth]
        return max(scores, default=-math.inf)

    def of_row(symbols, start, end, depth):
        if not symbols:
            return 0 if start == end else -math.inf
        splits = range(start, end + 1)
        return max(of_symbol(symbols[0], start, at, depth) + of_row(symbols[1:], at, end, depth) for at in splits)

    return of_symbol(0, 0, len(tokens), N_NONTERMINALS * (len(tokens) + 1))


def score_of(grammar, tree):
    ids, log_probs = grammar.symbol_ids, dict(zip(grammar.rules, grammar.log_probs, strict=True))
    phrases = [node for node in tree.nodes() if not node.is_leaf]
    return sum(log_probs[ids[p.label, False], tuple(ids[c.label, c.is_leaf] for c in p.children)] for p in phrases)


def test_viterbi_finds_the_best_enumerated_parse_or_agrees_that_there_is_none():
    n_parsed = 0
    for seed in range(200):
        rng = random.Random(seed)
        grammar, tokens = tiny_grammar(rng), [rng.choice([3, 4]) for _ in range(rng.randint(1, 4))]
        found, best = Viterbi(grammar).parse(tokens), best_by_enumeration(grammar, tokens)
        assert (found is None) == (best == -math.inf)
        if found:
            n_parsed += 1
            assert found[1] == pytest.approx(best) == score_of(grammar, found[0])
            assert found[0].tags() == [grammar.symbols[token] for token in tokens]
    assert n_parsed > 50


def test_a_string_too_long_for_the_chart_is_refused():
    with pytest.raises(InputError, match="too many"):
        Viterbi(tiny_grammar(random.Random(0))).parse([3] * 10_000)

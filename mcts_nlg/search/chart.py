"""Inside weights by length. With them every rollout ends at a requested length, with every included word.

A table is [masks, lengths]: the total weight of the derivations with that many words, which hold just the included
words whose bits are in the mask.
"""

import math
from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.grammar.plan import BANNED, Plan
from mcts_nlg.grammar.rules import END, FIRST, MARKS, SYMBOL, Rules
from mcts_nlg.grammar.tokens import KIND, OWN, SILENT, SPELLING, WORD, label_of
from mcts_nlg.grammar.tokens import SYMBOL as SYMBOL_KIND

# The columns of `Chart.facts`: the rule's own words, the included ones among them, and its range of lengths.
N_WORDS, FOUND, SHORTEST, LONGEST = range(4)


class Chart(NamedTuple):
    order: np.ndarray  # int64 [rules]: the rules of symbol s are order[first[s]:first[s + 1]]
    first: np.ndarray  # int64 [symbols + 1]
    facts: np.ndarray  # int64 [rules, 4]
    log_weights: np.ndarray  # float64 [worlds, rules], with the factors of the rule's marks
    by_rule: np.ndarray  # float64 [worlds, rules, masks, lengths]
    by_symbol: np.ndarray  # float64 [worlds, symbols, masks, lengths]


def build_chart(plan: Plan, n_symbols: int, longest: int, sharpness: float, boosts: np.ndarray | None = None) -> Chart:
    """A rule is drawn by its weight to the power `sharpness`, times the exponential of its boost."""
    rules, n_worlds, table = plan.rules, len(plan.worlds), (1 << plan.n_included, longest + 1)
    n_rules, symbols = len(rules.weights), rules.heads[:, SYMBOL]
    order = symbols.argsort(kind="stable")
    chart = Chart(
        order,
        symbols.searchsorted(np.arange(n_symbols + 1), sorter=order),
        np.empty((n_rules, 4), np.int64),
        np.empty((n_worlds, n_rules)),
        np.zeros((n_worlds, n_rules, *table)),
        np.zeros((n_worlds, n_symbols, *table)),
    )
    boosts = np.zeros(n_rules) if boosts is None else boosts
    _fill(chart, rules, plan.factors, plan.worlds, plan.watched, sharpness, boosts, np.empty(table))
    return chart


@lean_inner
def watch(watched: np.ndarray, token: int) -> int:
    """Return the bits of the included words that `token` spells, or BANNED."""
    found = 0
    for row in range(len(watched)):
        if watched[row, 0] == token & SPELLING or watched[row, 0] == token & OWN:
            found |= watched[row, 1]
    return found


@lean_inner
def _read_rule(chart: Chart, rules: Rules, rule: int, factors: np.ndarray, watched: np.ndarray) -> None:
    n_words = found = 0
    for place in range(rules.heads[rule, FIRST], rules.heads[rule, END]):
        if rules.tokens[place] & KIND == WORD:
            n_words += not rules.tokens[place] & SILENT
            found |= watch(watched, rules.tokens[place])
    chart.facts[rule, N_WORDS], chart.facts[rule, FOUND] = n_words, found
    chart.facts[rule, SHORTEST], chart.facts[rule, LONGEST] = chart.by_rule.shape[3], 0
    for world in range(len(factors)):
        chart.log_weights[world, rule] = rules.weights[rule] * (found != BANNED and n_words < chart.by_rule.shape[3])
    marks, mark = rules.heads[rule, MARKS], 0
    while marks:
        if marks & 1:
            for world in range(len(factors)):
                chart.log_weights[world, rule] *= factors[world, mark]
        marks, mark = marks >> 1, mark + 1


@lean_inner
def _multiply(table: np.ndarray, other: np.ndarray, scratch: np.ndarray) -> bool:
    """Append the derivations of `other` to those of `table`. Return whether any is left."""
    n_masks, width = table.shape
    is_alive = False
    for mask in range(n_masks):
        for length in range(width):
            scratch[mask, length], table[mask, length] = table[mask, length], 0
    for mask in range(n_masks):
        for length in range(width):
            weight = scratch[mask, length]
            if weight:
                is_alive = True
                for more_mask in range(n_masks):
                    for more in range(width - length):
                        table[mask | more_mask, length + more] += weight * other[more_mask, more]
    return is_alive


@lean_kernel
def _fill(
    chart: Chart,
    rules: Rules,
    factors: np.ndarray,
    worlds: np.ndarray,
    watched: np.ndarray,
    sharpness: float,
    boosts: np.ndarray,
    scratch: np.ndarray,
) -> None:
    for position in range(len(chart.order) - 1, -1, -1):
        rule = chart.order[position]
        _read_rule(chart, rules, rule, factors, watched)
        facts = chart.facts[rule]
        for world in range(len(worlds)):
            if not (worlds[world] and chart.log_weights[world, rule]):
                continue
            chart.log_weights[world, rule] = math.log(chart.log_weights[world, rule])
            table, total = chart.by_rule[world, rule], chart.by_symbol[world, rules.heads[rule, SYMBOL]]
            table[facts[FOUND], facts[N_WORDS]] = math.exp(sharpness * chart.log_weights[world, rule] + boosts[rule])
            for place in range(rules.heads[rule, FIRST], rules.heads[rule, END]):
                token = rules.tokens[place]
                if token & KIND == SYMBOL_KIND and not _multiply(
                    table, chart.by_symbol[world, label_of(token)], scratch
                ):
                    break
            for mask in range(table.shape[0]):
                for length in range(facts[N_WORDS], table.shape[1]):
                    if table[mask, length]:
                        total[mask, length] += table[mask, length]
                        facts[SHORTEST], facts[LONGEST] = min(facts[SHORTEST], length), max(facts[LONGEST], length)

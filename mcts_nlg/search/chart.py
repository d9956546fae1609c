"""Inside weights by length. With them every rollout ends at a requested length, with all that it must include.

A table is [masks, lengths]: the total weight of the derivations with that many words, which hold just the required
words and marks whose bits are in the mask.
"""

import math
from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.search.rules import END, FIRST, MARKS, SYMBOL, Rules
from mcts_nlg.search.tokens import KIND, OWN, SILENT, SPELLING, WORD, symbol_of
from mcts_nlg.search.tokens import SYMBOL as SYMBOL_KIND

BANNED = -1
# The columns of `Survey.of_rule` and `Survey.of_symbol`: the range of lengths, and the most tokens, rules and waiting
# symbols that a derivation has. A rule also has its own words, and the required bits that it supplies.
SHORTEST, LONGEST, MOST_TOKENS, MOST_RULES, MOST_PENDING, N_WORDS, FOUND = range(7)
_NEVER = 1 << 30


class Required(NamedTuple):
    words: np.ndarray  # int64 [spellings, 2]: a spelling, and its bit or BANNED
    marks: np.ndarray  # int64 [marks, 2]: a mark, and its bit
    n_bits: int


class Survey(NamedTuple):
    """What is known of a grammar whatever its weights are, if they are above 0."""

    order: np.ndarray  # int64: the usable rules of symbol s are order[bounds[s, 0]:bounds[s, 1]]
    bounds: np.ndarray  # int64 [symbols, 2]
    of_rule: np.ndarray  # int64 [rules, 7]
    of_symbol: np.ndarray  # int64 [symbols, 5]

    @property
    def is_empty(self) -> bool:
        return self.bounds[0, 0] == self.bounds[0, 1]

    def ignore_lengths(self) -> None:
        """Let every word count for nothing, which makes the chart one column wide."""
        self.of_rule[:, [SHORTEST, LONGEST, N_WORDS]] = self.of_symbol[:, : LONGEST + 1] = 0


class Chart(NamedTuple):
    log_weights: np.ndarray  # float64 [rules]
    by_rule: np.ndarray  # float64 [rules, masks, lengths]
    by_symbol: np.ndarray  # float64 [symbols, masks, lengths]


def survey(rules: Rules, required: Required) -> Survey:
    found = Survey(
        rules.heads[:, SYMBOL].argsort(kind="stable"),
        np.zeros((rules.n_symbols, 2), np.int64),
        np.zeros((len(rules.weights), FOUND + 1), np.int64),
        np.zeros((rules.n_symbols, MOST_PENDING + 1), np.int64),
    )
    _survey(found, rules, required)
    return found


def build_chart(rules: Rules, known: Survey, n_bits: int, longest: int, sharpness: float, boosts: np.ndarray) -> Chart:
    """A rule is drawn by its weight to the power `sharpness`, times the exponential of its boost."""
    n_rules, table = len(rules.weights), (1 << n_bits, longest + 1)
    chart = Chart(np.empty(n_rules), np.zeros((n_rules, *table)), np.zeros((rules.n_symbols, *table)))
    _fill(chart, known, rules, sharpness, boosts, np.empty(table))
    return chart


@lean_inner
def _survey_rule(known: Survey, rules: Rules, rule: int, required: Required) -> bool:
    """Return whether the rule can be used."""
    own = known.of_rule[rule]
    for row in range(len(required.marks)):
        own[FOUND] |= required.marks[row, 1] if rules.heads[rule, MARKS] & required.marks[row, 0] else 0
    n_waiting = 0
    for place in range(rules.heads[rule, END] - 1, rules.heads[rule, FIRST] - 1, -1):
        token = rules.tokens[place]
        own[MOST_TOKENS] += 1
        if token & KIND == WORD:
            own[N_WORDS] += not token & SILENT
            for row in range(len(required.words)):
                if required.words[row, 0] == token & SPELLING or required.words[row, 0] == token & OWN:
                    own[FOUND] |= required.words[row, 1]
        elif token & KIND == SYMBOL_KIND:
            below = symbol_of(token)
            if known.bounds[below, 0] == known.bounds[below, 1]:
                return False
            for column in range(MOST_PENDING):
                own[column] += known.of_symbol[below, column]
            own[MOST_PENDING] = max(own[MOST_PENDING], n_waiting + 1 + known.of_symbol[below, MOST_PENDING])
            n_waiting += 1
    own[SHORTEST], own[LONGEST] = own[SHORTEST] + own[N_WORDS], own[LONGEST] + own[N_WORDS]
    own[MOST_RULES] += 1
    return own[FOUND] != BANNED


@lean_kernel
def _survey(known: Survey, rules: Rules, required: Required) -> None:
    """Go up from the last symbol, and move the usable rules to the end of `order`."""
    n_free = len(known.order)
    for position in range(len(known.order) - 1, -1, -1):
        rule = known.order[position]
        if rules.weights[rule] > 0 and _survey_rule(known, rules, rule, required):
            symbol = rules.heads[rule, SYMBOL]
            if known.bounds[symbol, 1] == 0:
                known.bounds[symbol, 1], known.of_symbol[symbol, SHORTEST] = n_free, _NEVER
            n_free -= 1
            known.order[n_free], known.bounds[symbol, 0] = rule, n_free
            known.of_symbol[symbol, SHORTEST] = min(known.of_symbol[symbol, SHORTEST], known.of_rule[rule, SHORTEST])
            for column in range(LONGEST, MOST_PENDING + 1):
                known.of_symbol[symbol, column] = max(known.of_symbol[symbol, column], known.of_rule[rule, column])


@lean_inner
def _multiply(table: np.ndarray, other: np.ndarray, shortest: int, longest: int, scratch: np.ndarray) -> None:
    """Append the derivations of `other`, whose lengths run from `shortest` to `longest`, to those of `table`."""
    n_masks, width = table.shape
    for mask in range(n_masks):
        for length in range(width):
            scratch[mask, length], table[mask, length] = table[mask, length], 0
    for mask in range(n_masks):
        for length in range(width):
            weight = scratch[mask, length]
            if weight:
                for more_mask in range(n_masks):
                    for more in range(shortest, min(longest + 1, width - length)):
                        table[mask | more_mask, length + more] += weight * other[more_mask, more]


@lean_kernel
def _fill(chart: Chart, known: Survey, rules: Rules, sharpness: float, boosts: np.ndarray, scratch: np.ndarray) -> None:
    n_masks, width = scratch.shape
    for symbol in range(rules.n_symbols - 1, -1, -1):
        for position in range(known.bounds[symbol, 0], known.bounds[symbol, 1]):
            rule = known.order[position]
            own, table = known.of_rule[rule], chart.by_rule[rule]
            if own[SHORTEST] >= width:
                continue
            chart.log_weights[rule] = math.log(rules.weights[rule])
            table[own[FOUND], own[N_WORDS]] = math.exp(sharpness * chart.log_weights[rule] + boosts[rule])
            for place in range(rules.heads[rule, FIRST], rules.heads[rule, END]):
                if rules.tokens[place] & KIND == SYMBOL_KIND:
                    below = symbol_of(rules.tokens[place])
                    lengths = known.of_symbol[below]
                    _multiply(table, chart.by_symbol[below], lengths[SHORTEST], lengths[LONGEST], scratch)
            for mask in range(n_masks):
                for length in range(own[SHORTEST], min(own[LONGEST] + 1, width)):
                    chart.by_symbol[symbol, mask, length] += table[mask, length]

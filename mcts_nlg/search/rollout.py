"""UCT over leftmost derivations: each move picks a rule."""

import math
from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.search.chart import FOUND, LONGEST, N_WORDS, SHORTEST, Chart, Survey
from mcts_nlg.search.fluency import ALL_MARKS, LEAF, N_RULES, N_TOKENS, Candidates, Fluency, assess
from mcts_nlg.search.rules import END, EXTRAS, FIRST, MARKS, Rules
from mcts_nlg.search.tokens import ADDED, KIND, SYMBOL, WORD, symbol_of
from mcts_nlg.search.tree import MOVE, N_OPEN, ROOT_NODE, SearchTree, back_up, descend, finish

_GREED = 1e12  # how much the first rollout prefers the heaviest rule at each step


class Scratch(NamedTuple):
    stack: np.ndarray  # int64: the tokens still to be written, the next one last
    # futures[i, mask, length] is the weight of all ways to finish, once the i-th pending symbol from the bottom is
    # written and the sentence has that length and those required bits. futures[0] is the goal.
    futures: np.ndarray  # float64 [pending symbols, masks, lengths]
    priors: np.ndarray  # float64 [the most rules of a symbol]
    reward: np.ndarray  # float64 [2]: the reward to back up, and the best fluency so far


@lean_inner
def _ahead(table: np.ndarray, lengths: np.ndarray, future: np.ndarray, found: int, used: int) -> float:
    """Return the weight of finishing by way of `table`, from `used` words with the required bits `found`."""
    total = 0.0
    for mask in range(table.shape[0]):
        for length in range(lengths[SHORTEST], min(lengths[LONGEST] + 1, table.shape[1] - used)):
            total += table[mask, length] * future[found | mask, used + length]
    return total


@lean_inner
def _weigh_moves(
    known: Survey, chart: Chart, symbol: int, future: np.ndarray, found: int, used: int, priors: np.ndarray
) -> tuple[int, int]:
    """Write the weight of each of a symbol's rules to `priors`. Return how many are legal, and the heaviest."""
    first, n_moves = known.bounds[symbol, 0], known.bounds[symbol, 1] - known.bounds[symbol, 0]
    n_legal = best = 0
    for move in range(n_moves if n_moves > 1 else 0):
        rule = known.order[first + move]
        priors[move] = _ahead(chart.by_rule[rule], known.of_rule[rule], future, found, used)
        n_legal += priors[move] > 0
        best = move if priors[move] > priors[best] else best
    return n_legal, best


@lean_inner
def _derive(
    search_tree: SearchTree,
    rules: Rules,
    known: Survey,
    chart: Chart,
    scratch: Scratch,
    exploration: float,
    out: Candidates,
    row: int,
) -> float:
    """Write one sentence to `out`, from the start symbol. Return the log weight of its rules."""
    stack, futures, width = scratch.stack, scratch.futures, scratch.futures.shape[2]
    stack[0], n_stacked, n_pending, node = SYMBOL, 1, 1, ROOT_NODE
    used = found = marks = n_tokens = n_rules = 0
    log_weight = 0.0
    while n_stacked:
        n_stacked -= 1
        if stack[n_stacked] & KIND != SYMBOL:
            out.tokens[row, n_tokens] = stack[n_stacked]
            n_tokens += 1
            continue
        n_pending -= 1
        symbol = symbol_of(stack[n_stacked])
        n_legal, move = _weigh_moves(known, chart, symbol, futures[n_pending], found, used, scratch.priors)
        if n_legal > 1:  # A forced move adds no node.
            scratch.priors[move] *= _GREED if row == 0 else 1.0
            n_moves = known.bounds[symbol, 1] - known.bounds[symbol, 0]
            node = descend(search_tree, node, scratch.priors, n_moves, exploration, False)
            move = search_tree.nodes[node, MOVE]
        rule = out.rules[row, n_rules] = known.order[known.bounds[symbol, 0] + move]
        n_rules, log_weight, marks = n_rules + 1, log_weight + chart.log_weights[rule], marks | rules.heads[rule, MARKS]
        used, found, below = used + known.of_rule[rule, N_WORDS], found | known.of_rule[rule, FOUND], -1
        for place in range(rules.heads[rule, END] - 1, rules.heads[rule, FIRST] - 1, -1):
            token = rules.tokens[place]
            stack[n_stacked] = token | ADDED if token & KIND == WORD and rules.heads[rule, MARKS] & EXTRAS else token
            n_stacked += 1
            if token & KIND == SYMBOL:
                for mask in range(futures.shape[1] if below >= 0 else 0):
                    for length in range(used, width if mask & found == found else 0):
                        futures[n_pending, mask, length] = _ahead(
                            chart.by_symbol[below], known.of_symbol[below], futures[n_pending - 1], mask, length
                        )
                n_pending, below = n_pending + 1, symbol_of(token)
    notes = out.notes[row]
    notes[N_TOKENS], notes[N_RULES], notes[LEAF], notes[ALL_MARKS] = n_tokens, n_rules, node, marks
    return log_weight


@lean_kernel
def roll_out(
    search_tree: SearchTree,
    rules: Rules,
    known: Survey,
    chart: Chart,
    fluency: Fluency,
    exploration: float,
    scratch: Scratch,
    out: Candidates,
    first: int,
    end: int,
    backs_up: bool,
) -> int:
    """Fill the rows `first:end` of `out` with new derivations. Return the next free row: less if none is left.

    With `backs_up` each sentence's fluency is its reward. Otherwise the caller scores the batch and backs it up.
    """
    if _ahead(chart.by_symbol[0], known.of_symbol[0], scratch.futures[0], 0, 0) == 0:
        return first
    for row in range(first, end):
        if search_tree.nodes[ROOT_NODE, N_OPEN] == 0:
            return row
        log_weight = _derive(search_tree, rules, known, chart, scratch, exploration, out, row)
        finish(search_tree, out.notes[row, LEAF], True)
        out.fluency[row] = assess(fluency, rules, out, row, log_weight)
        if backs_up:
            scratch.reward[1] = max(scratch.reward[1], out.fluency[row])
            scratch.reward[0] = math.exp(out.fluency[row] - scratch.reward[1])
            back_up(search_tree, out.notes[row, LEAF], scratch.reward[:1])
    return end

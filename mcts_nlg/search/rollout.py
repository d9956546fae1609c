"""UCT over leftmost derivations: the first move picks the numbers of the nouns, and each later one a rule."""

import math
from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.grammar.rules import END, FIRST, MARKS, Rules
from mcts_nlg.grammar.tokens import KIND, SYMBOL, label_of
from mcts_nlg.search.chart import FOUND, LONGEST, N_WORDS, SHORTEST, Chart
from mcts_nlg.search.fluency import ALL_MARKS, LEAF, LENGTH, N_RULES, N_TOKENS, WORLD, Articles, Candidates, assess
from mcts_nlg.search.tree import MOVE, N_OPEN, ROOT_NODE, SearchTree, back_up, descend, finish

MAX_PENDING = 48


class Scratch(NamedTuple):
    stack: np.ndarray  # int64: the tokens still to be written, the next one last
    # futures[i, mask, length] is the weight of all ways to finish, once the i-th pending symbol from the bottom is
    # written and the sentence has that length and those included words. futures[0] is the goal.
    futures: np.ndarray  # float64 [MAX_PENDING, masks, lengths]
    priors: np.ndarray  # float64 [the most rules of a symbol]
    reward: np.ndarray  # float64 [2]: the reward to back up, and the best fluency so far


class Policy(NamedTuple):
    exploration: float
    rule_weight: float  # how much the log weights of a derivation's rules count in its fluency
    word_bonus: float


@lean_inner
def _ahead(table: np.ndarray, future: np.ndarray, found: int, used: int, shortest: int, longest: int) -> float:
    """Return the weight of finishing by way of `table`, from `used` words with the included words `found`."""
    total = 0.0
    for mask in range(table.shape[0]):
        for length in range(shortest, min(longest + 1, table.shape[1] - used)):
            total += table[mask, length] * future[found | mask, used + length]
    return total


@lean_inner
def _choose_rule(
    search_tree: SearchTree,
    node: int,
    chart: Chart,
    world: int,
    symbol: int,
    future: np.ndarray,
    found: int,
    used: int,
    priors: np.ndarray,
    exploration: float,
) -> tuple[int, int]:
    """Return the next node and its rule. A forced move adds no node."""
    first, n_moves = chart.first[symbol], chart.first[symbol + 1] - chart.first[symbol]
    n_legal = only = 0
    for move in range(n_moves if n_moves > 1 else 0):
        rule = chart.order[first + move]
        priors[move] = _ahead(
            chart.by_rule[world, rule], future, found, used, chart.facts[rule, SHORTEST], chart.facts[rule, LONGEST]
        )
        if priors[move] > 0:
            n_legal, only = n_legal + 1, move
    if n_legal > 1:
        node = descend(search_tree, node, priors, n_moves, exploration, False)
        only = search_tree.nodes[node, MOVE]
    return node, chart.order[first + only]


@lean_inner
def _derive(
    search_tree: SearchTree,
    node: int,
    rules: Rules,
    chart: Chart,
    world: int,
    scratch: Scratch,
    exploration: float,
    out: Candidates,
    row: int,
) -> float:
    """Write one sentence to `out`, from the start symbol. Return the log weight of its rules."""
    stack, futures, width = scratch.stack, scratch.futures, scratch.futures.shape[2]
    stack[0], n_stacked, n_pending = SYMBOL, 1, 1
    used = found = marks = n_tokens = n_rules = 0
    log_weight = 0.0
    while n_stacked:
        n_stacked -= 1
        if stack[n_stacked] & KIND != SYMBOL:
            out.tokens[row, n_tokens] = stack[n_stacked]
            n_tokens += 1
            continue
        n_pending -= 1
        node, rule = _choose_rule(
            search_tree,
            node,
            chart,
            world,
            label_of(stack[n_stacked]),
            futures[n_pending],
            found,
            used,
            scratch.priors,
            exploration,
        )
        out.rules[row, n_rules] = rule
        n_rules, log_weight, marks = (
            n_rules + 1,
            log_weight + chart.log_weights[world, rule],
            marks | rules.heads[rule, MARKS],
        )
        used, found, below = used + chart.facts[rule, N_WORDS], found | chart.facts[rule, FOUND], -1
        for place in range(rules.heads[rule, END] - 1, rules.heads[rule, FIRST] - 1, -1):
            stack[n_stacked] = token = rules.tokens[place]
            n_stacked += 1
            if token & KIND == SYMBOL:
                for mask in range(futures.shape[1] if below >= 0 else 0):
                    for length in range(used, width if mask & found == found else 0):
                        futures[n_pending, mask, length] = _ahead(
                            chart.by_symbol[world, below], futures[n_pending - 1], mask, length, 0, width
                        )
                n_pending, below = n_pending + 1, label_of(token)
    notes = out.notes[row]
    notes[N_TOKENS], notes[N_RULES], notes[LEAF], notes[WORLD], notes[ALL_MARKS] = n_tokens, n_rules, node, world, marks
    notes[LENGTH] = used
    return log_weight


@lean_kernel
def roll_out(
    search_tree: SearchTree,
    table: np.ndarray,
    rules: Rules,
    chart: Chart,
    worlds: np.ndarray,
    articles: Articles,
    policy: Policy,
    scratch: Scratch,
    out: Candidates,
    first: int,
    end: int,
    backs_up: bool,
) -> int:
    """Fill the rows `first:end` of `out` with new derivations. Return the next free row: less if none is left.

    With `backs_up` each sentence's fluency is its reward. Otherwise the caller scores the batch and backs it up.
    """
    width = scratch.futures.shape[2]
    for row in range(first, end):
        total = 0.0
        for world in range(len(worlds)):
            scratch.priors[world] = worlds[world] * _ahead(
                chart.by_symbol[world, 0], scratch.futures[0], 0, 0, 0, width
            )
            total += scratch.priors[world]
        if total == 0 or search_tree.nodes[ROOT_NODE, N_OPEN] == 0:
            return row
        node = descend(search_tree, ROOT_NODE, scratch.priors, len(worlds), policy.exploration, False)
        world = search_tree.nodes[node, MOVE]
        log_weight = _derive(search_tree, node, rules, chart, world, scratch, policy.exploration, out, row)
        finish(search_tree, out.notes[row, LEAF], True)
        fluency = assess(table, rules, out, row, articles) + policy.rule_weight * (log_weight + math.log(worlds[world]))
        fluency -= policy.word_bonus * (width - 1 - out.notes[row, LENGTH])
        out.fluency[row] = fluency
        if backs_up:
            scratch.reward[1] = max(scratch.reward[1], fluency)
            scratch.reward[0] = math.exp(fluency - scratch.reward[1])
            back_up(search_tree, out.notes[row, LEAF], scratch.reward[:1])
    return end

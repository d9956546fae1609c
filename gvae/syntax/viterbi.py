"""The most probable parse of a token sequence, for any context-free grammar.

Right sides are cut into two-part edges that share their prefixes. An edge whose one part can be empty also gets a
one-part form, so empty rules, left recursion and unary cycles need no special case in the chart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.syntax.grammar import START, Grammar
from gvae.syntax.kernel import inner, kernel
from gvae.syntax.tree import Tree

MAX_CHART_ENTRIES = 20_000_000
NONE = -1
_MAX_RULES = 4096
_PARENT, _LEFT, _RIGHT, _RULE = range(4)


class _Edge(NamedTuple):
    parent: int
    left: int
    right: int
    rule: int


class _Chart(NamedTuple):
    """The edges, and their forms grouped by the item that sets them off."""

    edges: np.ndarray  # int32 [edges, 4]
    empty_edge: np.ndarray  # int32 [items]: the best way to derive nothing
    pairs: np.ndarray  # int32 [forms, 3]: parent, right item, edge
    pair_starts: np.ndarray
    singles: np.ndarray  # int32 [forms, 3]: parent, 1 if the left part is the empty one, edge
    single_scores: np.ndarray
    single_starts: np.ndarray


class Viterbi:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        edges, n_items = _edges(grammar)
        weights = [0.0 if edge.rule == NONE else grammar.log_probs[edge.rule] for edge in edges]
        empty_score, empty_edge = _empty_derivations(edges, weights, n_items)
        pairs, singles = [], []
        for number, (parent, left, right, _) in enumerate(edges):
            if right != NONE:
                pairs.append((left, parent, right, number))
            for item, other, is_right in ((left, right, 0), (right, left, 1)):
                if item != NONE and empty_score[other] > -np.inf:
                    singles.append((item, parent, is_right, number, weights[number] + empty_score[other]))
        pair_rows = np.array(sorted(pairs), np.int32).reshape(-1, 4)
        single_rows = np.array(sorted(singles), np.float64).reshape(-1, 5)
        self._chart = _Chart(
            np.array(edges, np.int32),
            np.array(empty_edge, np.int32),
            pair_rows[:, 1:].copy(),
            np.searchsorted(pair_rows[:, 0], np.arange(n_items + 1)),
            single_rows[:, 1:4].astype(np.int32),
            single_rows[:, 4].copy(),
            np.searchsorted(single_rows[:, 0], np.arange(n_items + 1)),
        )
        self.max_length = int((2 * MAX_CHART_ENTRIES / n_items) ** 0.5)

    def parse(self, symbols: Sequence[int]) -> tuple[Tree, float] | None:
        """Return the best tree over the terminals `symbols` and its log probability, or None if there is none."""
        return self.parse_lattice([(place, place + 1, symbol) for place, symbol in enumerate(symbols)], len(symbols))

    def parse_lattice(self, tokens: Sequence[tuple[int, int, int]], length: int) -> tuple[Tree, float] | None:
        """Do the same over any chain of `tokens` (start, end, terminal) from position 0 to `length`.

        Tokens may overlap, as `C` and `Cl` do, and the parse chooses. The empty string has no parse.
        """
        if length > self.max_length:
            raise InputError(f"{length} tokens are too many: this grammar parses {self.max_length}. Give fewer.")
        shape = (length * (length + 1) // 2 + 1, len(self._chart.empty_edge))
        scores, (live, ways, splits) = np.full(shape, -np.inf), np.empty((3, *shape), np.int32)
        lattice = np.array(tokens, np.int32).reshape(-1, 3)
        _fill(*self._chart[2:], lattice, length, scores, live, np.zeros(len(live), np.int32), ways, splits)
        score = float(scores[length * (length - 1) // 2, START])
        if score == -np.inf:
            return None
        rules, stack = np.empty(_MAX_RULES, np.int32), np.empty((2 * _MAX_RULES, 3), np.int32)
        n_rules = _trace(*self._chart[:2], length, ways, splits, stack, rules)
        if n_rules == NONE:
            raise InputError(f"The parse takes over {_MAX_RULES} rules. Give a shorter string.")
        return self.grammar.tree(rules[:n_rules].tolist()), score


def _edges(grammar: Grammar) -> tuple[list[_Edge], int]:
    """Items are the symbols, then the prefixes of right sides. Only a rule's last, one-part edge has a weight."""
    edges, prefixes = [], dict[tuple[int, int], int]()
    for number, (lhs, rhs) in enumerate(grammar.rules):
        item = rhs[0] if rhs else NONE
        for symbol in rhs[1:]:
            if (item, symbol) not in prefixes:
                prefixes[item, symbol] = len(grammar.symbols) + len(prefixes)
                edges.append(_Edge(prefixes[item, symbol], item, symbol, NONE))
            item = prefixes[item, symbol]
        edges.append(_Edge(lhs, item, NONE, number))
    return edges, len(grammar.symbols) + len(prefixes)


def _empty_derivations(edges: list[_Edge], weights: list[float], n_items: int) -> tuple[list[float], list[int]]:
    """Return each item's best score and edge for the empty string. A last score, 0, stands for the item NONE."""
    scores, best, changed = [-np.inf] * n_items + [0.0], [NONE] * n_items, True
    while changed:
        changed = False
        for number, (parent, left, right, _) in enumerate(edges):
            if (score := weights[number] + scores[left] + scores[right]) > scores[parent]:
                scores[parent], best[parent], changed = score, number, True
    return scores, best


@inner
def _cell(start: int, end: int) -> int:
    return end * (end - 1) // 2 + start


@kernel
def _fill(
    pairs: np.ndarray,
    pair_starts: np.ndarray,
    singles: np.ndarray,
    single_scores: np.ndarray,
    single_starts: np.ndarray,
    tokens: np.ndarray,
    length: int,
    scores: np.ndarray,
    live: np.ndarray,
    n_live: np.ndarray,
    ways: np.ndarray,
    splits: np.ndarray,
) -> None:
    """CKY. `live` lists the items found in each cell; `ways` and `splits` hold each one's best edge and its split."""
    for token in range(len(tokens)):
        cell, symbol = _cell(tokens[token, 0], tokens[token, 1]), tokens[token, 2]
        scores[cell, symbol], ways[cell, symbol], live[cell, n_live[cell]] = 0.0, NONE, symbol
        n_live[cell] += 1
    for end in range(1, length + 1):
        for start in range(end - 1, -1, -1):
            cell = _cell(start, end)
            count = n_live[cell]
            for split in range(start + 1, end):
                left_cell, right_cell = _cell(start, split), _cell(split, end)
                for place in range(n_live[left_cell]):
                    left = live[left_cell, place]
                    for form in range(pair_starts[left], pair_starts[left + 1]):
                        parent, score = pairs[form, 0], scores[left_cell, left] + scores[right_cell, pairs[form, 1]]
                        if score > scores[cell, parent]:
                            if scores[cell, parent] == -np.inf:
                                live[cell, count] = parent
                                count += 1
                            scores[cell, parent], ways[cell, parent], splits[cell, parent] = (
                                score,
                                pairs[form, 2],
                                split,
                            )
            changed = True
            while changed:
                changed = False
                for place in range(count):
                    item = live[cell, place]
                    for form in range(single_starts[item], single_starts[item + 1]):
                        parent, score = singles[form, 0], scores[cell, item] + single_scores[form]
                        if score > scores[cell, parent]:
                            if scores[cell, parent] == -np.inf:
                                live[cell, count] = parent
                                count += 1
                            scores[cell, parent], ways[cell, parent], changed = score, singles[form, 2], True
                            splits[cell, parent] = start if singles[form, 1] else end
            n_live[cell] = 0
            for place in range(count):  # Only an item that starts a two-part edge is looked at again.
                item = live[cell, n_live[cell]] = live[cell, place]
                n_live[cell] += pair_starts[item + 1] > pair_starts[item]


@kernel
def _trace(
    edges: np.ndarray,
    empty_edge: np.ndarray,
    length: int,
    ways: np.ndarray,
    splits: np.ndarray,
    stack: np.ndarray,
    rules: np.ndarray,
) -> int:
    """Write the best derivation to `rules`, and return its length, or NONE if it has no room."""
    stack[0, 0], stack[0, 1], stack[0, 2] = START, 0, length
    height, n_rules = 1, 0
    while height:
        height -= 1
        item, start, end = stack[height, 0], stack[height, 1], stack[height, 2]
        if item == NONE:
            continue
        edge = empty_edge[item] if start == end else ways[_cell(start, end), item]
        if edge == NONE:
            continue
        if n_rules == len(rules) or height + 2 > len(stack):
            return NONE
        split = start if start == end else splits[_cell(start, end), item]
        rules[n_rules] = edges[edge, _RULE]
        n_rules += edges[edge, _RULE] != NONE
        stack[height, 0], stack[height, 1], stack[height, 2] = edges[edge, _RIGHT], split, end
        stack[height + 1, 0], stack[height + 1, 1], stack[height + 1, 2] = edges[edge, _LEFT], start, split
        height += 2
    return n_rules

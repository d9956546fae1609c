"""The part of a grammar that derives one pattern, as a smaller grammar (Bar-Hillel et al. 1961).

Its symbols are items: a symbol of the whole grammar, with the span of the pattern that it covers.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mcts_nlg.search import tokens
from mcts_nlg.search.rules import END, FIRST, MARKS, SYMBOL, RuleList, Rules

Item = tuple[int, int, int]  # a symbol, and the start and end of its span
Match = tuple[list[int], tuple[Item, ...]]  # rules that look alike, and the item of each of their symbols
UNSEEN = 0  # the view of a token that the pattern leaves out
ANYTHING = 1 << 60  # In a pattern, between an opening and a closing bracket: any phrase with that label.
_FREE = -1  # the start and end of a symbol that lies inside such a phrase


def intersect(rules: Rules, views: np.ndarray, pattern: Sequence[int]) -> tuple[Rules, np.ndarray] | None:
    """Return the derivations that spell `pattern`, and the origin of each of their rules; None if there is none.

    `views` says how the pattern sees each of the rules' tokens: as a positive number, or as UNSEEN. A pattern that
    holds ANYTHING must see brackets as they are.
    """
    matcher = _Matcher(rules, views, pattern)
    if len(pattern) not in matcher.spans(0, 0):
        return None
    order: dict[Item, list[Match]] = {}
    matcher.visit((0, 0, len(pattern)), order)
    numbers = {item: number for number, item in enumerate(reversed(order))}
    kept, origins, run, weights = RuleList(), [], rules.tokens.tolist(), rules.weights.tolist()
    for item, matches in order.items():
        for alike, below in matches:
            for rule in alike:
                head, symbols = matcher.heads[rule], (tokens.symbol_token(numbers[each]) for each in below)
                right = run[head[FIRST] : head[END]]
                right = [next(symbols) if t & tokens.KIND == tokens.SYMBOL else t for t in right] if below else right
                kept.add(numbers[item], right, weights[rule], *head[MARKS:])
                origins.append(rule)
    return kept.arrays(len(numbers)), np.array(origins)


class _Matcher:
    def __init__(self, rules: Rules, views: np.ndarray, pattern: Sequence[int]) -> None:
        self.heads: list[list[int]] = rules.heads.tolist()
        self._pattern = [*pattern, UNSEEN, UNSEEN]
        # A symbol is seen as the complement of its number, which is negative.
        self._views = np.where(rules.tokens & tokens.KIND == tokens.SYMBOL, ~(rules.tokens >> 2), views).tolist()
        usable = np.flatnonzero(rules.weights)
        usable = usable[rules.heads[usable, SYMBOL].argsort(kind="stable")]
        self._firsts = rules.heads[usable, SYMBOL].searchsorted(np.arange(rules.n_symbols + 1)).tolist()
        self._usable = usable.tolist()
        self._groups: dict[int, list[tuple[tuple[int, ...], list[int]]]] = {}
        self._spans: dict[tuple[int, int], dict[int, list[Match]]] = {}

    def _alike(self, symbol: int) -> list[tuple[tuple[int, ...], list[int]]]:
        """Return the symbol's rules, grouped by how the pattern sees them."""
        if symbol not in self._groups:
            groups = defaultdict(list)
            for rule in self._usable[self._firsts[symbol] : self._firsts[symbol + 1]]:
                head = self.heads[rule]
                groups[tuple(filter(None, self._views[head[FIRST] : head[END]]))].append(rule)
            self._groups[symbol] = list(groups.items())
        return self._groups[symbol]

    def spans(self, symbol: int, start: int) -> dict[int, list[Match]]:
        """Return the ways in which `symbol` covers the pattern from `start`, by where they end."""
        if (found := self._spans.get((symbol, start))) is None:
            found = self._spans[symbol, start] = {}
            wanted = self._pattern[start]
            for right, alike in self._alike(symbol):
                if not right or right[0] < 0 or right[0] == wanted:
                    self._match(right, 0, start, (), alike, found)
        return found

    def _match(
        self,
        right: tuple[int, ...],
        place: int,
        start: int,
        below: tuple[Item, ...],
        alike: list[int],
        found: dict[int, list[Match]],
    ) -> None:
        """Match `right` from `place` on with the pattern from `start` on, and add each way to `found`."""
        pattern = self._pattern
        while place < len(right):
            view = right[place]
            if view < 0:
                for end in self.spans(~view, start):
                    self._match(right, place + 1, end, (*below, (~view, start, end)), alike, found)
                return
            if view != pattern[start]:
                return
            place, start = place + 1, start + 1
            if pattern[start] == ANYTHING:
                closing = _closing(right, place)
                below += tuple((~view, _FREE, _FREE) for view in right[place:closing] if view < 0)
                place, start = closing, start + 1
        found.setdefault(start, []).append((alike, below))

    def visit(self, item: Item, order: dict[Item, list[Match]]) -> None:
        """Add `item` to `order`, after all that it derives."""
        symbol, start, end = item
        if start == _FREE:
            matches = [
                (alike, tuple((~v, _FREE, _FREE) for v in right if v < 0)) for right, alike in self._alike(symbol)
            ]
        else:
            matches = self._spans[symbol, start][end]
        for _, below in matches:
            for each in below:
                if each not in order:
                    self.visit(each, order)
        order[item] = matches


def _closing(right: tuple[int, ...], place: int) -> int:
    """Return where the bracket that is open at `place` closes."""
    depth = 0
    while depth or right[place] != tokens.CLOSE:
        if right[place] > 0:
            depth += {tokens.OPEN: 1, tokens.CLOSE: -1}.get(right[place] & tokens.KIND, 0)
        place += 1
    return place

"""Expand the written rules for one outline. The result holds none of the user's words, so it can be kept and reused."""

import functools
from typing import Any, NamedTuple

import numpy as np

from mcts_nlg.grammar.expressions import Symbol
from mcts_nlg.grammar.marks import bits
from mcts_nlg.grammar.notation import DETAIL, SLOT, START, Instance, WrittenRule, written_rules
from mcts_nlg.grammar.outline import Outline
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.search import tokens
from mcts_nlg.search.rules import RuleList, Rules


class Template(NamedTuple):
    rules: Rules  # with the weights that the files give
    names: list[tuple[str, ...]]  # the written rules behind each rule
    habits: list[Symbol]  # what each request is asked for a factor
    habits_of_rules: np.ndarray  # int64 [most habits, rules]: places in `habits`, padded with its length
    slots: dict[Symbol, int]  # the symbols that the content's words fill; a symbol among their arguments is a token
    details: dict[Symbol, int]  # those that added words fill


class _Rule(NamedTuple):
    """While a template is made, a symbol in `right` is the complement of its place among the finished ones."""

    right: tuple[int, ...]
    weight: float
    marks: int
    habits: tuple[int, ...]
    names: tuple[str, ...]


_Body = tuple[_Rule, ...] | Symbol  # the rules of a symbol, or a slot


def make_template(outline: Outline, speller: Speller) -> Template:
    return _Expansion(outline, speller).template()


class _Inner(NamedTuple):
    """A slot's argument that was a symbol: the rule that stands for it."""

    rule: _Rule


class _Expansion:
    def __init__(self, outline: Outline, speller: Speller) -> None:
        self._outline, self._speller, self._written = outline, speller, written_rules()
        self._stand_ins: dict[Symbol, list[_Rule | None]] = {}
        self._bodies: dict[_Body, int] = {}  # Each comes after all that it derives. Equal ones are kept once.
        self._habits: dict[Symbol, int] = {}

    def _expand(self, symbol: Symbol) -> _Rule | None:
        """Return what stands for a symbol in a right side: its only rule, or its number. None if it derives nothing."""
        known = self._stand_ins.setdefault(symbol, [])  # Hashing a symbol is slow, so it is done once.
        if known:
            return known[0]
        if symbol.name[0] in (SLOT, DETAIL):
            found = self._slot(symbol)
        else:
            rules = [
                rule
                for written in self._written[symbol.name]
                for instance in written.instances(self._outline, *symbol.arguments)
                if (rule := self._rule(written, instance))
            ]
            found = self._numbered(tuple(rules)) if len(rules) > 1 else rules[0] if rules else None
        known.append(found)
        return found

    def _numbered(self, body: _Body) -> _Rule:
        return _Rule((~self._bodies.setdefault(body, len(self._bodies)),), 1, 0, (), ())

    def _slot(self, symbol: Symbol) -> _Rule | None:
        arguments = list(symbol.arguments)
        for place, argument in enumerate(arguments):
            if isinstance(argument, Symbol):
                if (inner := self._expand(argument)) is None:
                    return None
                arguments[place] = _Inner(self._numbered((inner,)))
        return self._numbered(Symbol(symbol.name, tuple(arguments)))

    def _rule(self, written: WrittenRule, instance: Instance) -> _Rule | None:
        items, own_habits, own_marks = instance
        right: list[int] = []
        habits: tuple[int, ...] = ()
        names: tuple[str, ...] = (written.name,)
        weight, marks = written.weight, _mark_bits(own_marks)
        for item in items:
            if type(item) is str:
                right.append(self._speller.literal(item))
            elif type(item) is not Symbol:
                right += self._speller.shared_tokens(tuple(item))
            elif inner := self._expand(item):
                right += inner.right
                weight, marks, habits = weight * inner.weight, marks | inner.marks, habits + inner.habits
                names += inner.names
            else:
                return None
        for habit in own_habits:
            habits += (self._habits.setdefault(habit, len(self._habits)),)
        return _Rule(tuple(right), weight, marks, habits, names)

    def template(self) -> Template:
        top = self._expand(START)
        bodies = [*self._bodies, (top,) if top else ()]
        numbers = _reached(bodies)

        def token(item: int) -> int:
            return item if item >= 0 else tokens.symbol_token(numbers[~item])

        rules, kept = RuleList(), []
        slots: dict[Symbol, int] = {}
        details: dict[Symbol, int] = {}
        for place, number in numbers.items():
            if isinstance(body := bodies[place], Symbol):
                arguments = tuple(token(a.rule.right[0]) if isinstance(a, _Inner) else a for a in body.arguments)
                (slots if body.name[0] == SLOT else details)[Symbol(body.name[1:], arguments)] = number
                continue
            for rule in body:
                rules.add(number, [token(item) for item in rule.right], rule.weight, rule.marks)
                kept.append(rule)
        used = {habit: place for place, habit in enumerate(sorted({h for rule in kept for h in rule.habits}))}
        table = np.full((max((len(rule.habits) for rule in kept), default=0), len(kept)), len(used))
        for column, rule in zip(table.T, kept, strict=True):
            column[: len(rule.habits)] = [used[habit] for habit in rule.habits]
        habits = [habit for habit, place in self._habits.items() if place in used]
        return Template(rules.arrays(len(numbers)), [rule.names for rule in kept], habits, table, slots, details)


@functools.cache
def _mark_bits(marks: tuple[Any, ...]) -> int:
    return bits(mark for each in marks for mark in (each if isinstance(each, tuple) else (each,)) if mark)


def _reached(bodies: list[_Body]) -> dict[int, int]:
    """Number the bodies that the last one leads to, from that one down."""
    reached = {len(bodies) - 1}
    numbers: dict[int, int] = {}
    for place in range(len(bodies) - 1, -1, -1):
        if place in reached:
            numbers[place], body = len(numbers), bodies[place]
            rules = [a.rule for a in body.arguments if isinstance(a, _Inner)] if isinstance(body, Symbol) else body
            reached.update(~item for rule in rules for item in rule.right if item < 0)
    return numbers

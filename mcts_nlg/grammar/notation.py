"""Read `clauses.grammar`, whose head describes the notation, into plain context-free rules."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

GRAMMAR_FILE = Path(__file__).with_name("clauses.grammar")
START = "start"
_RULE = re.compile(r"(\S+) (->|:)(.*?)(?:\[(.*)\])?(?:\s+([\d.]+))?")
_VARIABLE = re.compile(r"\{(\w)\}")


class WrittenRule(NamedTuple):
    symbol: str
    items: tuple[str, ...]
    marks: str
    weight: float


class Constructions(NamedTuple):
    symbols: dict[str, int]  # Each symbol is numbered before all that it can derive; START is 0.
    rules: list[WrittenRule]


def is_symbol(item: str) -> bool:
    return item[0] not in "()" and "/" not in item


@functools.cache
def constructions() -> Constructions:
    return read_grammar(GRAMMAR_FILE.read_text(encoding="utf-8"))


def read_grammar(text: str) -> Constructions:
    """Expand the variables of every rule that START can reach."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    domains = {line[0]: line.split()[2:] for line in lines if line[1:4] == " = "}
    templates = defaultdict(list)
    for match in filter(None, map(_RULE.fullmatch, lines)):
        templates[match[1].partition("<")[0]].append(match)
    rules: list[WrittenRule] = []
    below: dict[str, list[str]] = {}
    waiting = [START]
    while waiting:
        if (symbol := waiting.pop()) in below:
            continue
        below[symbol] = []
        for template in templates[symbol.partition("<")[0]]:
            for rule in _instances(symbol, template, domains):
                below[symbol] += filter(is_symbol, rule.items)
                rules += [rule] * (template[2] == "->")
        waiting += below[symbol]
    order = reversed(list(TopologicalSorter(below).static_order()))
    return Constructions({symbol: number for number, symbol in enumerate(order)}, rules)


def _instances(symbol: str, template: re.Match[str], domains: dict[str, list[str]]) -> Iterator[WrittenRule]:
    """Yield the rules that a line gives for `symbol`: none if its left side does not match."""
    bound = {}
    for written, actual in zip(re.split("[<,>]", template[1]), re.split("[<,>]", symbol), strict=True):
        if written.startswith("{"):
            bound[written[1]] = actual
        elif written != actual:
            return
    right, marks = template[3], template[4] or ""
    free = sorted(set(_VARIABLE.findall(right + marks)) - set(bound))
    for values in itertools.product(*(domains[name] for name in free)):
        names = bound | dict(zip(free, values, strict=True))
        items = tuple(right.format_map(names).split())
        yield WrittenRule(symbol, items, marks.format_map(names), float(template[5] or 1))

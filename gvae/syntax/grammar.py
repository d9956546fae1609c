"""A context-free grammar, and the lossless one that is learnt from English trees.

The lossless grammar keeps the commonest rules whole, and spells any other child by child with glue rules:
`NP -> DT JJ NN` would be `NP -> GLUE`, `GLUE -> DT GLUE`, `GLUE -> JJ GLUE`, `GLUE -> NN`.
"""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gvae.syntax.flat import LABEL_IDS, LABELS, FlatTrees, flatten
from gvae.syntax.tree import PHRASES, Tree

NO_SYMBOL = -1
START = 0
GLUE = "GLUE"
# No whole rule ends in this tag, so glue can always end in one step without spelling a whole rule.
_RESERVED_TAG = LABEL_IDS["LS"]
_SMOOTHING = 0.01


class Rule(NamedTuple):
    lhs: int
    rhs: tuple[int, ...]


class UnspacedTree(Tree):
    """A tree of a language such as SMILES, which puts no spaces between its tokens."""

    @property
    def text(self) -> str:
        return "".join(self.tags())


@dataclass(frozen=True)
class Grammar:
    """Symbols are numbered: `START`, the other nonterminals, the terminals, and last the glue symbol if any."""

    symbols: tuple[str, ...]
    n_nonterminals: int
    rules: tuple[Rule, ...]
    log_probs: tuple[float, ...]
    is_english: bool
    glue: int = NO_SYMBOL
    spaced: bool = True
    named: bool = False  # A space ends a string, and what follows is its name.

    @staticmethod
    def from_settings(settings: Mapping[str, Any]) -> "Grammar":
        rules = tuple(Rule(lhs, tuple(rhs)) for lhs, rhs in settings["rules"])
        sequences = {name: tuple(settings[name]) for name in ("symbols", "log_probs")}
        return Grammar(**{**settings, **sequences, "rules": rules})

    def settings(self) -> dict[str, Any]:
        """Return the grammar as plain JSON data."""
        return json.loads(json.dumps(asdict(self)))

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.symbols, self.rules)).encode()).hexdigest()[:8]

    def is_terminal(self, symbol: int) -> bool:
        return symbol >= self.n_nonterminals and symbol != self.glue

    def flatten(self, trees: Iterable[Tree]) -> FlatTrees:
        """Return trees over this grammar's symbols as arrays. A terminal may share a nonterminal's name."""
        if self.is_english:
            return flatten(trees)
        nodes = [list(tree.nodes()) for tree in trees]
        labels = [self.symbol_ids[node.label, node.is_leaf] for tree in nodes for node in tree]
        n_children = [len(node.children) for tree in nodes for node in tree]
        return FlatTrees(np.array(labels, np.int32), np.array(n_children, np.int32), np.cumsum([0, *map(len, nodes)]))

    @cached_property
    def symbol_ids(self) -> dict[tuple[str, bool], int]:
        """Each symbol's number, by its name and whether it is a terminal."""
        return {(name, self.is_terminal(symbol)): symbol for symbol, name in enumerate(self.symbols)}

    @cached_property
    def _templates(self) -> list[tuple[str, list[Tree | None], Tree | None]]:
        """For each rule: its label, its children with None for an open one, and its tree if none is open."""
        templates = []
        for lhs, rhs in self.rules:
            slots = [Tree(self.symbols[s], (), "") if self.is_terminal(s) else None for s in rhs]
            leaves = tuple(slot for slot in slots if slot is not None)
            label = self.symbols[lhs]
            templates.append((label, slots, Tree(label, leaves) if len(leaves) == len(rhs) else None))
        return templates

    def tree(self, derivation: Sequence[int]) -> Tree:
        """Return the tree of a complete derivation, with its glue undone."""
        built: list[Tree] = []
        templates, has_glue = self._templates, self.glue != NO_SYMBOL
        for rule in reversed(derivation):
            label, slots, tree = templates[rule]
            if tree is None:
                children = [slot or built.pop() for slot in slots]
                if has_glue and children[-1].label == GLUE:
                    children[-1:] = children[-1].children
                tree = Tree(label, tuple(children))
            built.append(tree)
        return built[0] if self.spaced else UnspacedTree(*built[0])

    def fewest_steps(self) -> list[float]:
        """Return the length of each symbol's shortest derivation: infinite if it never ends."""
        steps = [0.0 if self.is_terminal(symbol) else math.inf for symbol in range(len(self.symbols))]
        changed = True
        while changed:
            changed = False
            for lhs, rhs in self.rules:
                if (total := 1 + sum(steps[symbol] for symbol in rhs)) < steps[lhs]:
                    steps[lhs], changed = total, True
        return steps


def count_rules(flat: FlatTrees, weights: np.ndarray) -> dict[Rule, float]:
    """Sum the weights of the trees that use each rule, once per use. Childless nodes count as terminals."""
    counts: dict[tuple[int, tuple[int, ...]], float] = {}
    stack: list[int] = []
    node_weights = np.repeat(weights, np.diff(flat.starts))
    for label, n, weight in zip(*(a[::-1].tolist() for a in (flat.labels, flat.n_children, node_weights)), strict=True):
        if n:
            key = (label, tuple(stack[: -n - 1 : -1]))
            counts[key] = counts.get(key, 0) + weight
            del stack[-n:]
        stack.append(label)
    return {Rule(*key): count for key, count in counts.items()}


def treebank_grammar(counts: Mapping[Rule, float], n_rules: int, glue: bool = True) -> Grammar:
    """Return the English grammar with the `n_rules` commonest rules whole. With `glue` it derives every tree."""
    ranked = sorted(counts, key=lambda rule: (-counts[rule], rule))
    whole = [rule for rule in ranked if rule.rhs[-1] != _RESERVED_TAG][:n_rules]
    n_nonterminals, glue_id = 1 + len(PHRASES), len(LABELS)
    used = {rule: counts[rule] for rule in whole}
    if glue:
        used |= {Rule(phrase, (glue_id,)): _SMOOTHING for phrase in range(n_nonterminals)}
        used |= {Rule(glue_id, (child, *rest)): _SMOOTHING for rest in ((), (glue_id,)) for child in range(1, glue_id)}
        for rule in (rule for rule in ranked if rule not in used):
            *firsts, last = rule.rhs
            chain = [Rule(glue_id, (child, glue_id)) for child in firsts]
            for piece in (Rule(rule.lhs, (glue_id,)), *chain, Rule(glue_id, (last,))):
                used[piece] += counts[rule]
    totals: Counter[int] = Counter()
    for rule, count in used.items():
        totals[rule.lhs] += count  # type: ignore[assignment]
    log_probs = tuple(round(math.log(count / totals[rule.lhs]), 6) for rule, count in used.items())
    symbols = (*LABELS, GLUE) if glue else LABELS
    return Grammar(symbols, n_nonterminals, tuple(used), log_probs, True, glue_id if glue else NO_SYMBOL)

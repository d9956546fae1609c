"""Trees to derivations: the rules in leftmost order, each with the context in which the stack meets it."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import FlatTrees
from gvae.syntax.grammar import NO_SYMBOL, Grammar
from gvae.syntax.kernel import inner, kernel

# The columns of a step. A decoder knows those before RULE when it chooses the rule.
STATE = 0  # the automaton's state, which picks the mask
TOP = 1  # the symbol on top of the stack; for glue, the phrase that it spells, plus the number of symbols
SLOT = 2  # the place in an earlier rule that pushed that symbol; 0 for the start
PREVIOUS = 3  # 1 + the rule before; 0 at the start
STEP = 4
WORDS = 5  # terminals in the rules so far
DEPTH = 6
RULE = 7
SIZE = 8  # nodes under the symbol that is expanded
AFTER = 9  # nodes from that symbol to the end of the tree
N_COLUMNS = 10
NO_RULE = -1


class Automaton(NamedTuple):
    """A trie of the whole rules. State X is nonterminal X; the states under it are the children spelt so far."""

    next_state: np.ndarray  # int32 [states, symbols]
    whole_rule: np.ndarray  # int32 [states]: the rule that this state spells, or NO_RULE
    top: np.ndarray  # int32 [states]: the TOP column
    glue_state: np.ndarray  # int32 [nonterminals]: the state with no child spelt yet
    glue_rules: np.ndarray  # int32 [3, symbols]: X -> GLUE by X; GLUE -> c and GLUE -> c GLUE by c
    first_slot: np.ndarray  # int32 [rules + 1]
    n_words: np.ndarray  # int32 [rules]


class Derivations(NamedTuple):
    """Derivations end to end. A tree that the grammar cannot derive has length 0."""

    steps: np.ndarray  # int32 [steps, N_COLUMNS]
    lengths: np.ndarray  # int64 [trees]

    def keep(self, wanted: np.ndarray) -> "Derivations":
        """Return those for which the boolean `wanted` holds."""
        return self if wanted.all() else Derivations(self.steps[np.repeat(wanted, self.lengths)], self.lengths[wanted])

    def fit_in(self, max_steps: int) -> np.ndarray:
        """Tell for each tree whether the grammar derives it, in up to `max_steps` rules."""
        return (self.lengths > 0) & (self.lengths <= max_steps)

    def rules(self) -> list[list[int]]:
        rules, ends = self.steps[:, RULE].tolist(), np.cumsum(self.lengths).tolist()
        return [rules[end - length : end] for end, length in zip(ends, self.lengths.tolist(), strict=True)]


def build_automaton(grammar: Grammar) -> Automaton:
    n_symbols, n = len(grammar.symbols), grammar.n_nonterminals
    # Each nonterminal has three states to begin with: on the stack, nothing spelt, and off every whole rule.
    owners, whole_rule = [*range(n)] * 3, [NO_RULE] * (3 * n)
    edges: dict[tuple[int, int], int] = {}
    glue_rules = np.full((3, n_symbols), NO_RULE, np.int32)
    for number, (lhs, rhs) in enumerate(grammar.rules):
        if lhs == grammar.glue:
            glue_rules[len(rhs), rhs[0]] = number
        elif grammar.glue != NO_SYMBOL and rhs == (grammar.glue,):
            glue_rules[0, lhs] = number
        else:
            state = n + lhs
            for symbol in rhs:
                state = edges.setdefault((state, symbol), len(owners))
                if state == len(owners):
                    owners.append(lhs)
                    whole_rule.append(NO_RULE)
            whole_rule[state] = number
    top = np.array(owners, np.int32)
    next_state = np.repeat(2 * n + top[:, None], n_symbols, axis=1)
    for place, state in edges.items():
        next_state[place] = state
    top[n:] += n_symbols
    first_slot = np.cumsum([1, *(len(rule.rhs) for rule in grammar.rules)], dtype=np.int32)
    n_words = np.array([sum(map(grammar.is_terminal, rule.rhs)) for rule in grammar.rules], np.int32)
    glue_state = np.arange(n, 2 * n, dtype=np.int32)
    return Automaton(next_state, np.array(whole_rule, np.int32), top, glue_state, glue_rules, first_slot, n_words)


def derive(automaton: Automaton, flat: FlatTrees) -> Derivations:
    """Return the one derivation of each tree."""
    steps = np.empty((2 * len(flat.labels), N_COLUMNS), np.int32)
    lengths = np.zeros(flat.n_trees, np.int64)
    work = np.empty((5, int(np.diff(flat.starts).max(initial=0))), np.int32)
    arrays = [*automaton, *flat, *work, steps, lengths]
    return Derivations(steps[: _derive(*arrays)], lengths)


@inner
def _write(row: np.ndarray, rule: int, state: int, slot: int, depth: int, size: int, after: int) -> None:
    row[RULE], row[STATE], row[SLOT], row[DEPTH], row[SIZE], row[AFTER] = rule, state, slot, depth, size, after


@kernel
def _derive(
    next_state: np.ndarray,
    whole_rule: np.ndarray,
    top: np.ndarray,
    glue_state: np.ndarray,
    glue_rules: np.ndarray,
    first_slot: np.ndarray,
    n_words: np.ndarray,
    labels: np.ndarray,
    n_children: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    depths: np.ndarray,
    slots: np.ndarray,
    glued_by: np.ndarray,
    glued_in: np.ndarray,
    steps: np.ndarray,
    lengths: np.ndarray,
) -> int:
    """Each node hands its children their slot and, if it is spelt with glue, the rule and state that add them."""
    n_steps = 0
    for tree in range(len(lengths)):
        base, n_nodes, first = starts[tree], starts[tree + 1] - starts[tree], n_steps
        for node in range(n_nodes - 1, -1, -1):
            sizes[node] = 1
            for _ in range(n_children[base + node]):
                sizes[node] += sizes[node + sizes[node]]
        depths[0], slots[0], glued_by[0] = 0, 0, NO_RULE
        derivable = labels[base] == 0
        for node in range(n_nodes):
            label, slot, rule, after = labels[base + node], slots[node], glued_by[node], n_nodes - node
            if rule != NO_RULE:
                _write(steps[n_steps], rule, glued_in[node], slot, depths[node], sizes[node], after)
                n_steps, slot = n_steps + 1, first_slot[rule]
            if label >= len(glue_state):
                derivable &= n_children[base + node] == 0
                if not derivable:
                    break
                continue
            state, child = glue_state[label], node + 1
            for _ in range(n_children[base + node]):
                glued_in[child], state = state, next_state[state, labels[base + child]]
                child += sizes[child]
            whole = whole_rule[state] != NO_RULE
            rule = whole_rule[state] if whole else glue_rules[0, label]
            derivable &= whole or (rule != NO_RULE and child > node + 1)
            _write(steps[n_steps], rule, label, slot, depths[node], sizes[node], after)
            n_steps, slot, child = n_steps + 1, first_slot[rule], node + 1
            for left in range(n_children[base + node], 0, -1):
                depths[child], slots[child] = depths[node] + 1, slot
                glued_by[child] = NO_RULE if whole else glue_rules[min(left, 2), labels[base + child]]
                derivable &= whole or glued_by[child] != NO_RULE
                slot = (slot if whole else first_slot[glued_by[child]]) + 1
                child += sizes[child]
        if not derivable:
            n_steps = first
        lengths[tree], words, previous = n_steps - first, 0, 0
        for step in range(first, n_steps):
            row = steps[step]
            row[TOP], row[PREVIOUS], row[STEP], row[WORDS] = top[row[STATE]], previous, step - first, words
            words, previous = words + n_words[row[RULE]], row[RULE] + 1
    return n_steps

"""The LIFO stack of open nonterminals, and the mask that it puts on the rules. It runs on the model's device."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gvae.syntax.derivation import DEPTH, NO_RULE, PREVIOUS, RULE, SLOT, STATE, STEP, TOP, WORDS, Automaton
from gvae.syntax.grammar import Grammar

_NEVER = 10**6


class Stacks(NamedTuple):
    """One unfinished derivation a row."""

    entries: Tensor  # int64 [batch, room, 3]: state, slot, depth
    height: Tensor  # int64 [batch]: 0 once the derivation is complete
    steps_needed: Tensor  # int64 [batch]: the fewest steps that empty the stack
    context: Tensor  # int64 [batch, RULE]: the columns of the coming step


class StackMachine(nn.Module):
    """The grammar as tables. A mask keeps a derivation canonical and, with `finish`, able to end in time."""

    forbidden: Tensor  # float32 [states, rules]: 0 or minus infinity
    extra_steps: Tensor  # int64 [rules]: steps beyond the fewest that the rule's left side needs
    pushes: Tensor  # int64 [rules, most children, 3]: symbol, slot, added depth; rightmost child first
    n_pushes: Tensor
    after_glue: Tensor  # int64 [states, rules]: the state of the glue symbol that the rule pushes
    top: Tensor
    n_words: Tensor

    def __init__(self, grammar: Grammar, automaton: Automaton, max_steps: int, finish: bool) -> None:
        super().__init__()
        self.glue, self.max_steps, self.finish = grammar.glue, max_steps, finish
        fewest = np.minimum(grammar.fewest_steps(), _NEVER).astype(np.int64).tolist()
        self.fewest_steps = fewest[0]
        allowed, after_glue = _allowed_rules(grammar, automaton)
        pushes, n_pushes = _pushes(grammar, automaton)
        extra = [1 + sum(fewest[symbol] for symbol in rhs) - fewest[lhs] for lhs, rhs in grammar.rules]
        self.register_buffer("forbidden", torch.from_numpy(allowed).float().log(), persistent=False)
        tables = {"extra_steps": extra, "pushes": pushes, "n_pushes": n_pushes, "after_glue": after_glue}
        for name, table in (tables | {"top": automaton.top, "n_words": automaton.n_words}).items():
            self.register_buffer(name, torch.as_tensor(table, dtype=torch.int64), persistent=False)

    def begin(self, n: int) -> Stacks:
        """Return `n` stacks that hold the start symbol."""
        height = self.top.new_ones(n)
        entries = height.new_zeros(n, 1 + self.pushes.shape[1], 3)
        return Stacks(entries, height, height * self.fewest_steps, height.new_zeros(n, RULE))

    def mask(self, logits: Tensor, stacks: Stacks, step: int) -> Tensor:
        """Return `logits` with minus infinity for each rule that cannot come next."""
        masked = logits + self.forbidden.index_select(0, stacks.context[:, STATE])
        if not self.finish:
            return masked
        spare = self.max_steps - step - stacks.steps_needed
        return masked.masked_fill_(self.extra_steps > spare[:, None], -torch.inf)

    def advance(self, stacks: Stacks, rules: Tensor) -> Stacks:
        """Pop the top, and push the rule's nonterminals. A complete derivation stays complete."""
        entries, height, steps_needed, context = stacks
        is_open, most = height > 0, self.pushes.shape[1]
        pushed = self.pushes[rules]
        pushed[:, :, 2] += context[:, DEPTH, None]
        glue_state = self.after_glue[context[:, STATE], rules]
        pushed[:, 0, 0] = torch.where(pushed[:, 0, 0] == self.glue, glue_state, pushed[:, 0, 0])
        floor = (height - 1).clamp(min=0)
        places = floor[:, None] + torch.arange(most, device=rules.device)
        entries.scatter_(1, places[:, :, None].expand(-1, -1, 3), pushed)
        height = (floor + self.n_pushes[rules]) * is_open
        state, slot, depth = entries[torch.arange(len(rules), device=rules.device), (height - 1).clamp(min=0)].unbind(1)
        columns = {STATE: state, TOP: self.top[state], SLOT: slot, PREVIOUS: rules + 1, DEPTH: depth}
        columns |= {STEP: context[:, STEP] + 1, WORDS: context[:, WORDS] + self.n_words[rules]}
        context = torch.stack([columns[column] for column in range(RULE)], 1)
        return Stacks(entries, height, steps_needed + self.extra_steps[rules] - 1, context)

    def with_room(self, stacks: Stacks, n_steps: int) -> Stacks:
        """Return stacks that can take `n_steps` more steps. This reads their height back from the device."""
        missing = int(stacks.height.max()) + n_steps * self.pushes.shape[1] - stacks.entries.shape[1]
        if missing <= 0:
            return stacks
        return stacks._replace(entries=nn.functional.pad(stacks.entries, (0, 0, 0, missing)))


def _allowed_rules(grammar: Grammar, automaton: Automaton) -> tuple[np.ndarray, np.ndarray]:
    """Return which rules each state allows, and the state in which each leaves its glue symbol."""
    n = grammar.n_nonterminals
    lhs = np.array([rule.lhs for rule in grammar.rules])
    first = np.array([rule.rhs[0] if rule.rhs else 0 for rule in grammar.rules])
    ends_glue = (lhs == grammar.glue) & np.array([len(rule.rhs) == 1 for rule in grammar.rules])
    after_glue = automaton.next_state[:, first]
    allowed = (lhs == grammar.glue) & ~(ends_glue & (automaton.whole_rule[after_glue] != NO_RULE))
    allowed[:n] = lhs == np.arange(n)[:, None]
    after_glue[:n] = automaton.glue_state[:, None]
    return allowed, after_glue


def _pushes(grammar: Grammar, automaton: Automaton) -> tuple[np.ndarray, list[int]]:
    opened = [
        [(symbol, slot, int(lhs != grammar.glue)) for slot, symbol in enumerate(rhs, first)][::-1]
        for (lhs, rhs), first in zip(grammar.rules, automaton.first_slot.tolist(), strict=False)
    ]
    opened = [[entry for entry in entries if not grammar.is_terminal(entry[0])] for entries in opened]
    most = max(1, *map(len, opened))
    return np.array([entries + [(0, 0, 0)] * (most - len(entries)) for entries in opened]), list(map(len, opened))

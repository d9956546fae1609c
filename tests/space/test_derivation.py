import numpy as np
import pytest
import torch

from gvae import Tree
from gvae.model.stack import StackMachine
from gvae.syntax.derivation import RULE, build_automaton, derive
from gvae.syntax.flat import flatten
from gvae.syntax.grammar import Grammar, count_rules, treebank_grammar


def grammar_of(trees, n_rules, glue=True):
    return treebank_grammar(count_rules(flatten(trees), np.ones(len(trees))), n_rules, glue)


@pytest.mark.parametrize("n_rules", [0, 10, 300])
def test_every_tree_comes_back_from_its_derivation(random_trees, n_rules):
    grammar = grammar_of(random_trees(200, 0), n_rules)
    trees = random_trees(200, 1) + random_trees(200, 2, all_labels=True)
    assert [grammar.tree(rules) for rules in derive(build_automaton(grammar), flatten(trees)).rules()] == trees


def test_a_tree_outside_the_grammar_has_no_derivation_and_spares_its_neighbours():
    known, other = Tree.from_brackets("(ROOT (NP DT NN))"), Tree.from_brackets("(ROOT (NP NN NN))")
    malformed = [Tree("ROOT", (Tree("NP"),)), Tree("NP", known.children), Tree("ROOT", (Tree("NN", known.children),))]
    without_glue, with_glue = (build_automaton(grammar_of([known], 9, glue)) for glue in (False, True))
    assert derive(without_glue, flatten([known, other, known])).lengths.tolist() == [2, 0, 2]
    assert derive(with_glue, flatten([*malformed, other])).lengths.tolist() == [0, 0, 0, 4]


def test_a_grammar_survives_its_settings(random_trees):
    grammar = grammar_of(random_trees(50, 0), 20)
    assert Grammar.from_settings(grammar.settings()) == grammar


@pytest.mark.parametrize("max_steps", [4, 9, 40])
def test_any_choices_under_the_mask_end_in_time_as_the_one_derivation_of_a_tree(random_trees, max_steps):
    """The stack machine and the compiled derivation must also agree on each step's context."""
    grammar = grammar_of(random_trees(200, 0), 60)
    automaton, n = build_automaton(grammar), 300
    machine = StackMachine(grammar, automaton, max_steps, finish=True)
    likely = torch.tensor(grammar.log_probs).clamp(min=-6) / 2
    generator, stacks, walks = torch.Generator().manual_seed(0), machine.begin(n), [[] for _ in range(n)]
    for step in range(max_steps):
        stacks = machine.with_room(stacks, 1)
        noisy = likely - torch.rand(n, len(likely), generator=generator).log().neg().log()
        rules = machine.mask(noisy, stacks, step).argmax(1)
        for row in stacks.height.nonzero()[:, 0].tolist():
            walks[row].append([*stacks.context[row].tolist(), int(rules[row])])
        stacks = machine.advance(stacks, rules)
    assert not stacks.height.any()
    trees = [grammar.tree([row[RULE] for row in walk]) for walk in walks]
    assert derive(automaton, flatten(trees)).steps[:, : RULE + 1].tolist() == [row for walk in walks for row in walk]
    assert max(map(len, walks)) == max_steps

"""Every rule of the grammar files derives its own example, as a slow recogniser finds."""

import functools
import re

import pytest

from mcts_nlg.english.constructions import CONSTRUCTIONS
from mcts_nlg.grammar.notation import written_rules
from mcts_nlg.request.options import read_request
from mcts_nlg.search import tokens
from mcts_nlg.search.rules import SYMBOL
from mcts_nlg.tasks.following import styled
from mcts_nlg.tasks.plan import Style

RULES = [rule for rules in written_rules().values() for rule in rules]


def plan_for(generator, given):
    svo, _, options = given.partition(" | ")
    options = dict(option.split("=", 1) for option in re.split(r" (?=\w+=)", options) if option)
    if svo.startswith("text="):
        svo, options["text"] = None, svo.removeprefix("text=")
    style = Style(is_thorough=True)
    if like := options.pop("like", None):
        style = styled(style, generator.steerer.example(like).tree)
    return generator._writer.planner.plan(read_request(svo, options | {"length": "4-40"}), style)


def letters(text):
    return re.findall(r"n't|[\w-]+?(?=n't)|[\w-]+|[^\w\s]", re.sub(r"\b[Aa]n\b", "a", text).lower())


def derives(plan, name, example):
    """Is there a derivation of the example that uses the named rule? A detail may be any words."""
    wanted, rules, details = letters(example), plan.rules, set(plan.template.details.values())

    @functools.cache
    def ends(token, start):
        """Return each (end, whether the rule was used) of a token that starts at `start`."""
        if token & tokens.KIND == tokens.WORD:
            own = letters(plan.speller.words([token])[0])
            if own == [","] and wanted[start:] == ["."]:  # The stop takes the place of a closing comma.
                return {(start, False)}
            return {(start + len(own), False)} if wanted[start : start + len(own)] == own else set()
        if token & tokens.KIND != tokens.SYMBOL:
            return {(start, False)}
        if token >> 2 in details:
            return {(end, False) for end in range(start + 1, len(wanted))}
        found = set()
        for rule in ((rules.heads[:, SYMBOL] == token >> 2) & (rules.weights > 0)).nonzero()[0]:
            states = {(start, rule < len(plan.template.names) and name in plan.template.names[rule])}
            for item in rules.right_side(rule):
                states = {(end, used or below) for place, used in states for end, below in ends(item, place)}
            found |= states
        return found

    return (len(wanted), True) in ends(tokens.symbol_token(0), 0)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_derives_its_example(generator, rule):
    assert derives(plan_for(generator, rule.given), rule.name, rule.example)


def test_the_recogniser_rejects_other_sentences_and_unused_rules(generator):
    plan = plan_for(generator, "chef,bake,cake | extras=false")
    assert derives(plan, "passive", "A cake is baked by a chef.")
    assert not derives(plan, "passive", "A chef bakes a cake.")
    assert not derives(plan, "start", "A chef bake a cake.")


def test_names_are_distinct_and_every_construction_has_a_rule():
    names = [rule.name for rule in RULES]
    assert len(set(names)) == len(names)
    assert set(CONSTRUCTIONS) <= set(names) | {name.partition("/")[0] for name in names}

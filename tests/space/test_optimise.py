import json
import math
import sys

import pytest

from gvae import InputError, SyntaxSpace

MODULE = """
n_calls = 0
number = 3

def adjectives(trees):
    print("noise")
    return [tree.tags().count("JJ") for tree in trees]

def fails_later(trees):
    global n_calls
    n_calls += 1
    return [1 / (2 - n_calls)] * len(trees)

def nothing(trees):
    return [float("nan")] * len(trees)
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "my_scores.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("my_scores", None)


def test_it_beats_sampling_and_scores_no_tree_twice(space):
    asked = []

    def score(trees):
        asked.extend(trees)
        return [tree.tags().count("RB") / len(tree.tags()) for tree in trees]

    found = space.optimise(score, budget=1000)
    assert len(asked) == len(set(asked)) == 1000
    assert [each.score for each in found] == sorted(score([each.tree for each in found]), reverse=True)
    sampled = sorted(score(space.sample(1000)), reverse=True)
    assert sum(each.score for each in found[:20]) > sum(sampled[:20])


def test_it_follows_its_seed_and_leaves_out_nan(space):
    def score(trees):
        return [len(tree.tags()) if len(tree.tags()) % 2 else math.nan for tree in trees]

    found = space.optimise(score, 30, seed=1)
    assert found == space.optimise(score, 30, seed=1) != space.optimise(score, 30, seed=2)
    assert found and all(each.score % 2 == 1 for each in found)


def test_it_ends_when_the_model_knows_fewer_trees_than_the_budget(old_model, monkeypatch):
    space = SyntaxSpace.load(old_model)
    [only] = space.model.decode(space.encode(["(S (NP DT NN) (VP VBZ (NP DT NN)))"]))
    monkeypatch.setattr(space.model, "decode", lambda points: [only, None] * (len(points) // 2))
    assert len(space.optimise(lambda trees: [0] * len(trees), budget=50)) == 1


@pytest.mark.parametrize("score", [len, lambda trees: [1], lambda trees: ["high"] * len(trees), "len"])
def test_a_wrong_score_is_refused(space, score):
    with pytest.raises(InputError, match="number for each"):
        space.optimise(score, budget=20)


def test_the_command_prints_the_best(command, space, module):
    status, out, _ = command("optimise", "score=my_scores:adjectives", "budget=30", "n=2", "format=jsonl")
    best = space.optimise(sys.modules["my_scores"].adjectives, 30)[:2]
    assert status == 0
    assert list(map(json.loads, out.splitlines())) == [{"score": score, "structure": str(tree)} for tree, score in best]


def test_a_score_that_fails_loses_no_earlier_result(command, module):
    status, out, err = command("optimise", "score=my_scores:fails_later", "budget=50")
    assert status == 1 and "(ROOT" in out and "raised ZeroDivisionError" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give a function"),
        ("score=my_scores", "names no function"),
        ("score=absent:f", "No module named"),
        ("score=my_scores:number", "is no function"),
        ("score=my_scores:nothing budget=9", "NaN for every tree"),
        ("score=my_scores:nothing budget=0", "out of range"),
    ],
)
def test_a_bad_command_gets_one_line(command, module, arguments, message):
    status, out, err = command("optimise", *arguments.split())
    assert (status, out) == (1, "") and message in err.splitlines()[-1]

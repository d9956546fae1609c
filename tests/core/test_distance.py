import random

import numpy as np
import pytest
from edist.ted import standard_ted

from gvae import InputError, Tree
from gvae.syntax.distance import distance
from gvae.syntax.flat import flatten


def random_tree(rng, depth=4):
    if depth == 0 or (depth < 4 and rng.random() < 0.4):
        return Tree(rng.choice(["DT", "NN", "VBZ", "."]), (), "")
    return Tree(rng.choice(["S", "NP", "VP"]), tuple(random_tree(rng, depth - 1) for _ in range(rng.randint(1, 3))))


def adjacency(tree):
    labels, children = [], []

    def visit(node):
        index = len(labels)
        labels.append(node.label)
        children.append([])
        children[index].extend(visit(child) for child in node.children if child.label != ".")
        return index

    visit(tree)
    return labels, children


def test_distance_equals_edist_without_root_and_closing_marks():
    rng = random.Random(0)
    for _ in range(300):
        a, b = random_tree(rng), random_tree(rng)
        assert distance(Tree("ROOT", (a,)), b) == standard_ted(*adjacency(a), *adjacency(b))


def test_distance_equals_edist_on_trees_that_branch_to_the_left_or_zigzag():
    rng = random.Random(0)

    def spine(sides):
        tree = random_tree(rng, 2)
        for side in sides:
            tree = Tree("NP", (tree, random_tree(rng, 1))[::side])
        return tree

    for sides in ([1] * 20, [1, -1] * 10, [1, 1, -1] * 7):
        a, b = spine(sides), spine(sides[2:])
        assert distance(a, b) == standard_ted(*adjacency(a), *adjacency(b))


def test_trees_survive_brackets_and_flat_arrays():
    trees = [random_tree(random.Random(seed)) for seed in range(100)]
    assert [Tree.from_brackets(str(tree)) for tree in trees] == trees
    reverse = flatten(trees).take(np.arange(100)[::-1])
    assert [reverse.tree(row) for row in range(100)] == trees[::-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("(S (NP", "add 2 more"), ("(S NN))", "extra"), ("(S " * 10_000, "nested"), ("(S NN) (S NN)", "not one tree")],
)
def test_broken_brackets_are_refused_with_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Tree.from_brackets(text)

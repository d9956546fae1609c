import pickle

import numpy as np
import pytest
import torch

from gvae import Tree
from gvae.cli.overrides import Arguments, compose_settings
from gvae.model.steps import by_time, by_tree
from gvae.syntax.derivation import RULE, build_automaton, derive
from gvae.syntax.distance import distances, shapes, similarities
from gvae.syntax.flat import LABEL_IDS, LABELS, flatten
from gvae.syntax.grammar import count_rules, treebank_grammar
from gvae.training import edits
from gvae.training.batches import BatchMaker
from gvae.training.corpus import Source, read_splits
from gvae.training.estimates import estimate_distances
from gvae.training.loader import Parcel
from gvae.training.optimiser import orthogonalise
from gvae.training.paths import trees_between


@pytest.fixture(scope="module")
def trees(random_trees):
    kept = shapes(flatten(random_trees(120, 0)))
    return kept, edits.to_forest(*kept, np.arange(120), 300)


def shapes_of(forest):
    return shapes(edits.to_flat(forest, 0, LABEL_IDS["."]))


def string_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def post_order(tree):
    return [label for child in tree.children for label in post_order(child)] + [tree.label]


def test_estimates_are_the_string_distances_and_never_exceed_the_tree_distance(trees, random_trees):
    kept, forest = trees
    rows, by_size = np.arange(120), np.argsort(forest.sizes)
    estimates = estimate_distances(forest, by_size, len(LABELS))[np.ix_(*[np.argsort(by_size)] * 2)]
    assert (estimates <= distances(kept, rows[:, None], kept, rows)).all()
    tops = [tree.children[0] for tree in random_trees(120, 0)]
    for a, b in zip(range(60), range(60, 120), strict=True):
        pre = string_distance(*([node.label for node in tops[row].nodes()] for row in (a, b)))
        assert estimates[a, b] == max(pre, string_distance(post_order(tops[a]), post_order(tops[b])))


@pytest.mark.parametrize("along", [0, 0.3, 0.5, 0.8, 1])
def test_a_tree_between_two_stands_at_its_place_on_a_shortest_edit_path(trees, along):
    kept, forest = trees
    ends, rows = np.arange(120).reshape(2, 60), np.arange(60)
    every_rule = count_rules(edits.to_flat(forest, 0, LABEL_IDS["."]), np.ones(120))
    automaton = build_automaton(treebank_grammar(every_rule, 0))
    found = shapes_of(trees_between(kept, forest, ends, np.full(60, float(along)), automaton, LABEL_IDS["."]))
    gone, left = (distances(kept, side, found, rows) for side in ends)
    apart = distances(kept, ends[0], kept, ends[1])
    assert np.mean(gone + left == apart) > 0.9 and np.mean(abs(gone - along * apart) <= 1 + 0.15 * apart) > 0.9
    assert along not in (0, 1) or (gone == along * apart).all()


def test_variants_are_new_trees_and_a_mutation_is_one_edit(trees):
    kept, forest = trees
    draws, rows = np.random.default_rng(0).random((120, 2)), np.arange(120)
    mutated = shapes_of(edits.mutate(forest, np.full(120, LABEL_IDS["JJ"]), draws))
    assert distances(kept, rows, mutated, rows).tolist() == [1] * 120
    grafted = edits.graft(forest, forest.take(rows[::-1]), draws)
    assert np.mean(distances(kept, rows, shapes_of(grafted), rows) > 0) > 0.5


@pytest.mark.parametrize("multiple", [1, 256])
@torch.no_grad()
def test_teacher_forcing_gives_the_logits_that_decoding_followed(space, clauses, multiple):
    model, flat = space.model, flatten(map(Tree.from_brackets, clauses))
    codes = model.encoder(by_tree(derive(model.automaton, flat), multiple))[0]
    np.testing.assert_allclose(codes, model.encode(flat), atol=1e-4)
    points = (codes + codes.flip(0)) / 2
    batch = by_time(derive(model.automaton, flatten(space.decode(points))), np.ones(len(clauses)), multiple)
    real = batch.weight > 0
    assert torch.equal(model.masked_logits(points, batch).argmax(1)[real], batch.steps[real, RULE].long())


@pytest.mark.parametrize("together", [False, True])
def test_orthogonalising_keeps_the_singular_vectors_and_evens_out_the_values(together):
    generator = torch.Generator().manual_seed(0)
    matrices = [torch.randn(shape, generator=generator) for shape in ((40, 12), (5, 60), (20, 30))]
    for matrix, result in zip(matrices, orthogonalise(matrices, together), strict=True):
        left, values, right = torch.linalg.svd(matrix, full_matrices=False)
        torch.testing.assert_close(left.T @ result.float() @ right.T, torch.eye(len(values)), atol=0.35, rtol=0)


@pytest.fixture(scope="module")
def maker(random_trees):
    settings = compose_settings("train", Arguments([], {"data.batch_size": "300"}, {}))
    flat = flatten(Tree("ROOT", (Tree("S", (*tree.children, Tree(".", (), ""))),)) for tree in random_trees(500, 1))
    grammar = treebank_grammar(count_rules(flat, np.ones(500)), 30)
    return BatchMaker(grammar, [Source("random", flat, np.ones(500, int), 1)], settings)


def test_a_batch_holds_true_similarities_and_bounds_and_survives_its_parcel(maker):
    batch = maker(3)
    steps, owners, n = batch.encoded
    kept = shapes(flatten(maker.grammar.tree(steps[owners == tree, RULE].tolist()) for tree in range(n)))
    a, b = batch.pairs.numpy()
    assert len(set(zip(a, b, strict=True))) == len(a) > 4 * n and (a < b).all()
    np.testing.assert_allclose(batch.similarity, similarities(kept, a, kept, b), atol=1e-6)
    groups = batch.groups.numpy()
    assert groups.shape == (2, 150)
    assert (batch.ceiling.numpy() >= similarities(kept, groups[:, :, None], kept, groups[:, None]) - 1e-6).all()
    torch.testing.assert_close(pickle.loads(pickle.dumps(Parcel(batch))).open(torch.device("cpu")), batch)


def test_coordination_puts_two_trees_and_their_links_under_one_top(trees):
    kept, forest = trees
    links = np.array([[LABEL_IDS["CC"], -1]])
    joined = edits.coordinate(forest.take([0]), forest.take([1]), LABEL_IDS["S"], links)
    first, second = (edits.to_flat(forest.take([row]), 0, -1).tree(0) for row in (0, 1))
    assert str(edits.to_flat(joined, 0, -1).tree(0)) == f"(S {first} CC {second})"


def test_trees_with_one_id_stay_in_one_split(tmp_path, clauses):
    rows = [f"{n}\tSome words.\t{tree}" for n, tree in enumerate(clauses) for _ in range(3)]
    (tmp_path / "trees.tsv").write_text("\n".join(rows))
    data = {"path": tmp_path / "trees.tsv", "split_seed": 0, "test_share": 0.3, "val_share": 0.3}
    splits = read_splits(data, ("train", "val", "test"), None)
    assert [set(source.counts) for [source] in splits.values()] == [{3}] * 3

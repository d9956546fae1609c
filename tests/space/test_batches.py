import numpy as np
import pytest
import torch

from gvae import Tree
from gvae.model.steps import by_time, by_tree
from gvae.syntax.derivation import RULE, derive
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import LABEL_IDS, LABELS, flatten
from gvae.training import edits
from gvae.training.corpus import read_splits
from gvae.training.optimiser import orthogonalise
from gvae.training.paths import edit_paths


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
    estimates, rows = edits.estimate_distances(forest, len(LABELS)), np.arange(120)
    assert (estimates <= distances(kept, rows[:, None], kept, rows)).all()
    tops = [tree.children[0] for tree in random_trees(120, 0)]
    for a, b in zip(range(60), range(60, 120), strict=True):
        pre = string_distance(*([node.label for node in tops[row].nodes()] for row in (a, b)))
        assert estimates[a, b] == max(pre, string_distance(post_order(tops[a]), post_order(tops[b])))


def test_edit_paths_join_their_ends_and_keep_to_a_shortest_way(trees):
    kept, forest = trees
    firsts, seconds = np.arange(60), np.arange(60, 120)
    on_way, pair, share = edit_paths(kept, forest, firsts, seconds)
    found, rows = shapes_of(on_way), np.arange(len(pair))
    gone, left = (distances(kept, ends[pair], found, rows) for ends in (firsts, seconds))
    apart = distances(kept, firsts, kept, seconds)[pair]
    assert set(pair[gone == 0]) == set(pair[left == 0]) == set(range(60))
    assert np.mean(np.isclose(gone, share * apart) & (gone + left == apart)) > 0.9


def test_variants_are_new_trees_and_a_mutation_is_one_edit(trees):
    kept, forest = trees
    draws, rows = np.random.default_rng(0).random((120, 2)), np.arange(120)
    mutated = shapes_of(edits.mutate(forest, np.full(120, LABEL_IDS["JJ"]), draws))
    assert distances(kept, rows, mutated, rows).tolist() == [1] * 120
    grafted = edits.graft(forest, forest.take(rows[::-1]), draws)
    assert np.mean(distances(kept, rows, shapes_of(grafted), rows) > 0) > 0.5


@pytest.mark.parametrize("multiple", [1, 256])
def test_teacher_forcing_gives_the_logits_that_decoding_followed(space, clauses, multiple):
    model, flat = space.model, flatten(map(Tree.from_brackets, clauses))
    codes = model.encoder(by_tree(derive(model.automaton, flat), multiple))[0]
    np.testing.assert_allclose(codes, model.encode(flat), atol=1e-4)
    points = (codes + codes.flip(0)) / 2
    batch = by_time(derive(model.automaton, flatten(space.decode(points))), np.ones(len(clauses)), multiple)
    real = batch.weight > 0
    assert torch.equal(model.masked_logits(points, batch).argmax(1)[real], batch.steps[real, RULE])


def test_orthogonalising_keeps_the_singular_vectors_and_evens_out_the_values():
    matrix = torch.randn(40, 12, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    torch.testing.assert_close(left.T @ orthogonalise(matrix).float() @ right.T, torch.eye(12), atol=0.35, rtol=0)


def test_trees_with_one_id_stay_in_one_split(tmp_path, clauses):
    rows = [f"{n}\tSome words.\t{tree}" for n, tree in enumerate(clauses) for _ in range(3)]
    (tmp_path / "trees.tsv").write_text("\n".join(rows))
    data = {"path": tmp_path / "trees.tsv", "split_seed": 0, "test_share": 0.3, "val_share": 0.3}
    splits = read_splits(data, ("train", "val", "test"), None)
    assert [set(source.counts) for [source] in splits.values()] == [{3}] * 3

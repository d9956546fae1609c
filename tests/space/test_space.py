import itertools
import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import torch

from gvae import InputError, SyntaxSpace, Tree
from gvae.io.folder import load_folder, save_folder
from gvae.io.locations import DATA
from gvae.io.treebank import read_trees
from gvae.latent.paper import table_2
from gvae.model import vae
from gvae.syntax.distance import distance
from gvae.syntax.flat import flatten

SKELETON = "(ROOT (S (NP DT NN) (VP VBZ (NP DT NN)) .))"
FORMS = [
    "A boy rides a horse.",
    "A boy rides a horse",
    "DT NN VBZ DT NN",
    " DT NN VBZ DT NN . ",
    SKELETON,
    "(S (NP DT NN) (VP VBZ (NP DT NN)))",
    "( (S (NP-SBJ (DT A) (NN boy)) (VP (VBZ rides) (NP (DT a) (NN horse))) (. .)))",
    "( ROOT ( S ( NP ( DT ) ( NN ) ) ( VP ( VBZ ) ( NP ( DT ) ( NN ) ) ) ( . ) ) ) EOP",
    Tree.from_brackets(SKELETON),
]


@pytest.fixture(scope="module")
def captions():
    return list(itertools.islice(read_trees(DATA / "coco.val.tsv.gz"), 0, None, 4))


def test_every_form_of_a_structure_gives_one_code_which_decodes_to_it(space):
    codes = space.encode(FORMS)
    assert codes.dtype == np.float32
    np.testing.assert_allclose(codes, codes[:1].repeat(len(FORMS), 0), atol=1e-4)
    assert {str(tree) for tree in space.decode(codes)} == {SKELETON}
    assert space.parse(FORMS[:1])[0].text == "A boy rides a horse ."


def test_a_sentence_that_opens_with_a_bracket_is_not_a_tree(space):
    assert "dog" in space.structure("(A dog) barks.").text
    assert "CNN -RRB- The president" in space.structure("(CNN) The president signed the bill.").text


def test_a_used_space_pickles(space):
    codes = space.encode(FORMS)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(space)).encode(FORMS), codes)


def test_tensors_with_gradients_decode(space):
    z = torch.tensor(space.encode([SKELETON]), requires_grad=True)
    assert [str(tree) for given in (z, list(z), z.bfloat16()) for tree in space.decode(given)] == [SKELETON] * 3


def test_english_may_quote_another_script(space):
    assert "Привет" in space.structure("The café owner said Привет.").text


def test_any_tag_sequence_has_a_parse(space):
    assert space.structure("WP$ LS -LRB- TO UH").tags() == ["WP$", "LS", "-LRB-", "TO", "UH", "."]


def test_a_code_does_not_depend_on_its_batch(space, captions):
    alone = np.concatenate([space.encode([tree]) for tree in captions[120:140]])
    np.testing.assert_allclose(space.encode(captions[:300])[120:140], alone, atol=1e-4)


def test_the_bundled_model_reconstructs_unseen_captions(space, captions):
    assert np.mean([a == b for a, b in zip(space.decode(space.encode(captions)), captions, strict=True)]) > 0.97


def test_the_bundled_model_separates_the_sentences_of_table_2(space):
    same, *near, far = table_2(space).values()
    assert same == pytest.approx(1) and max(near) < 0.99 and min(near) > far + 0.2


def test_a_sentence_of_sixty_words_fits(space):
    assert np.isfinite(space.encode(["A man with " + "a red hat, " * 18 + "and a dog."])).all()


@pytest.mark.parametrize("scale", [0, 1, 100, 1e30])
def test_any_point_decodes_to_a_tree_that_can_be_encoded(space, scale):
    trees = space.decode(np.random.default_rng(0).normal(size=(20, space.model.latent)) * scale)
    assert np.isfinite(space.encode_flat(flatten(trees))).all()


def test_checking_for_complete_rows_as_seldom_as_a_gpu_does_changes_no_tree(space, captions, monkeypatch):
    codes = space.encode(captions[:100])
    often = space.decode(codes)
    monkeypatch.setattr(vae, "_pace", lambda _, pace=vae._pace: pace(torch.device("cuda")))
    assert space.decode(codes) == often


def test_interpolation_runs_from_one_skeleton_to_the_other_through_others(space):
    a, b = space.parse([FORMS[0], "Two brown dogs are sleeping on a red sofa near the window."])
    path = space.interpolate(a, b, steps=9)
    assert (len(path), path[0], path[-1]) == (9, a.skeleton(), b.skeleton())
    assert len(set(path)) >= 4


def test_samples_follow_the_seed(space):
    assert space.sample(20, seed=1) == space.sample(20, seed=1) != space.sample(20, seed=2)
    assert len(set(space.sample(200))) > 170


def test_search_finds_what_an_exact_scan_finds(space, captions, monkeypatch):
    monkeypatch.setattr("gvae.space.PART_SIZE", 250)
    index = space.index(captions)
    for query in captions[::300]:
        hits = space.search(query, index, k=5)
        assert [hit.distance for hit in hits] == sorted(distance(query, tree) for tree in captions)[:5]
        assert all(hit.distance == distance(query, captions[hit.position]) for hit in hits)
        assert hits[-1].cosine == pytest.approx(space.similarity(query, captions[hits[-1].position]), abs=1e-4)
    assert space.search(query, iter(captions), k=5) == hits


def test_diversity_equals_its_definition(space, clauses, monkeypatch):
    monkeypatch.setattr("gvae.space.CHUNK_SIZE", 5)
    items = clauses[:12] + clauses[:2] + clauses[:1]
    share, mean_distance, commonest = space.diversity(items)
    assert share == 12 / 15
    pairs = itertools.combinations(items, 2)
    assert mean_distance == pytest.approx(np.mean([1 - space.similarity(*pair) for pair in pairs]), abs=1e-5)
    assert len(commonest) == 10 and commonest[:2] == Counter(items).most_common(2)


def deep(depth):
    tree = Tree("NN", (), "")
    for _ in range(depth):
        tree = Tree("NP", (tree,))
    return tree


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda space: space.encode("A dog."), "Put it in a list"),
        (lambda space: space.encode([3]), "no structure"),
        (lambda space: space.encode([""]), "empty"),
        (lambda space: space.similarity("猫が魚を食べた。", "NN"), "the parser reads English"),
        (lambda space: space.similarity("NN", "Привет"), "the parser reads English"),
        (lambda space: space.encode(["word " * 400]), "100"),
        (lambda space: space.encode(["NN " * 400]), "over 150 tags"),
        (lambda space: space.encode(["(S (NP DT NN)"]), "Unbalanced"),
        (lambda space: space.encode(["(S (NP) (VP VBZ))"]), "is empty"),
        (lambda space: space.encode(["(NP " * 10_000 + "NN" + ")" * 10_000]), "nested"),
        (lambda space: space.encode([deep(10_000)]), "nested"),
        (lambda space: space.encode(["(NP" + " NN" * 300 + ")"]), "needs 303 rules, but this model holds 200"),
        (lambda space: space.decode(np.zeros(3)), "finite numbers"),
        (lambda space: space.decode(np.full(space.model.latent, np.nan)), "finite numbers"),
        (lambda space: space.decode(["A dog."]), "not an array"),
        (lambda space: space.sample(-1), "out of range"),
        (lambda space: space.sample(1, seed=-1), "out of range"),
        (lambda space: space.interpolate("NN", "NN", steps=1), "out of range"),
        (lambda space: space.search("NN", ["NN"], k=0), "out of range"),
        (lambda space: space.diversity([]), "nothing to measure"),
    ],
)
def test_bad_input_gets_one_short_line(space, call, message):
    with pytest.raises(InputError, match=message) as raised:
        call(space)
    assert "\n" not in str(raised.value) and len(str(raised.value)) < 250


def test_a_model_whose_weights_do_not_fit_its_grammar_is_refused(old_model, tmp_path):
    settings, arrays = load_folder(old_model, "gvae")
    settings["grammar"]["rules"].pop(0)
    save_folder(tmp_path, "gvae", settings, arrays)
    with pytest.raises(InputError, match="damaged"):
        SyntaxSpace.load(tmp_path)


def test_using_the_space_loads_no_training_library():
    code = "import sys, gvae; gvae.SyntaxSpace.load().similarity('A dog barks.', 'DT NN'); print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not loaded & {"pytorch_lightning", "nltk", "matplotlib", "scipy.stats", "hydra"}

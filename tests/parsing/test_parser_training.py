import numpy as np
import pytest
import torch

from gvae import InputError, Tree
from gvae.io.treebank import read_trees
from gvae.parser_training.augment import augment
from gvae.parser_training.examples import Examples, commonest_chains
from gvae.parser_training.packing import PackedTrees
from gvae.parser_training.scoring import score_parser
from gvae.parser_training.trainer import ParserTrainer, Recipe
from gvae.parsing import load_parser
from gvae.parsing.builtin import TAG_LIST
from gvae.parsing.chart import chains_of, span_index
from gvae.parsing.network import NetworkSize
from gvae.parsing.vocabulary import Vocabulary
from gvae.syntax.convention import normalise

SIZE = NetworkSize(word=16, feature=16, n_buckets=256, hidden=24, n_layers=2, span=32, shortcuts=True)
NEEDS_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def trainer_of(trees, epochs, device="cpu"):
    recipe = Recipe(epochs, batch_tokens=32, learning_rate=0.03, dropout=0.1, balance=0, augmented_share=0.5, seed=0)
    return ParserTrainer(
        PackedTrees([trees], make_more=True, retag_to=True, seed=0), SIZE, recipe, torch.device(device)
    )


def train(trainer, until):
    while trainer.n_epochs_done < until:
        trainer.train_epoch(lambda batches, total: batches)


def test_made_sentences_are_seeded_varied_and_in_the_convention(treebank):
    made = list(augment(read_trees(treebank), 1500, seed=1))
    assert made[:50] == list(augment(read_trees(treebank), 50, seed=1)) != list(augment(read_trees(treebank), 50, 2))
    assert all(normalise(tree) == tree and tree.text[0].isupper() for tree in made)
    assert {
        "(ROOT (S (NP NNS) (VP VBP (NP NNS)) .))",
        "(ROOT (S (VP VB (NP DT NN)) .))",
        "(ROOT (SQ VBD (NP NNP) (VP VB (NP NNS) (ADVP RB)) .))",
        "(ROOT (SQ VBD (NP DT NN) (VP VB (NP DT NN)) .))",
        "(ROOT (S (NP DT NN) (VP VBD (VP VBN (PP IN (NP DT NN)))) .))",
    } <= {str(tree.skeleton()) for tree in made}


def test_made_sentences_agree_and_keep_pronoun_case(treebank):
    statements = [tree for tree in augment(read_trees(treebank), 3000) if tree.children[0].label == "S"]
    # "What threw him is a teapot" is right.
    text = " ".join(tree.text.lower() for tree in statements if not tree.text.startswith("What"))
    assert all(f" {right} " in text for right in ("i am", "they are", "she is", "by him", "wo n't"))
    assert not any(f" {wrong} " in text for wrong in ("i are", "they is", "she are", "by he", "will n't", "him is"))


def test_batches_hold_each_tree_as_often_as_its_treebank_repeats(treebank):
    trees = list(read_trees(treebank))
    packed = PackedTrees([iter(trees[:2]), iter(trees[2:])], make_more=False, retag_to=True, seed=0)
    vocabulary, chains = Vocabulary(["dog", "the", "a"], {}, 256), commonest_chains(packed)
    expected = []
    for tree in trees[:2] * 3 + trees[2:]:
        leaves, spans = chains_of(tree)
        labels = {span_index(*span, len(leaves)): chains.index(chain) for span, chain in spans.items()}
        tags = [TAG_LIST.index(leaf.label) for leaf in leaves]
        expected.append((vocabulary.encode([[leaf.word for leaf in leaves]])[0].tolist(), tags, sorted(labels.items())))
    examples = Examples(packed, np.array([3, 1]), vocabulary, chains, torch.device("cpu"))
    found = [
        (tokens, tags, [(span, label) for span, label in enumerate(labels) if label])
        for batch in examples.batches(examples.plan(12, np.random.default_rng(0)))
        for tokens, tags, labels in zip(*[tensor.tolist() for tensor in batch], strict=True)
    ]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(("retag_to", "expected"), [(True, "TO VB IN NN"), (False, "TO VB TO NN")])
def test_only_the_preposition_to_is_retagged(retag_to, expected):
    tree = Tree.from_brackets("(ROOT (VP (TO To) (VP (VB go) (PP (TO to) (NP (NN bed))))))")
    packed = PackedTrees([[tree]], make_more=False, retag_to=retag_to, seed=0)
    assert [TAG_LIST[tag] for tag in packed.rows_by_length[4].tags] == expected.split()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_GPU)])
def test_a_parser_learns_its_treebank_and_loads_on_a_cpu(treebank, tmp_path, device):
    trees = list(read_trees(treebank))
    trainer = trainer_of(trees * 5, epochs=12, device=device)
    assert score_parser(trainer.parser, trees).f1 < 0.3
    train(trainer, until=12)
    trainer.parser.save(tmp_path)
    assert score_parser(load_parser({"path": tmp_path, "device": "cpu"}), trees).f1 > 0.9


def test_a_resumed_run_ends_with_the_same_weights(treebank, tmp_path):
    whole, resumed = (trainer_of(list(read_trees(treebank)), epochs=3) for _ in range(2))
    train(whole, until=1)
    whole.save_progress(tmp_path / "state", "job")
    train(whole, until=3)
    resumed.resume(tmp_path / "state", "another job")
    assert resumed.n_epochs_done == 0
    resumed.resume(tmp_path / "state", "job")
    assert resumed.n_epochs_done == 1
    train(resumed, until=3)
    torch.testing.assert_close(resumed.parser.network.state_dict(), whole.parser.network.state_dict(), rtol=0, atol=0)


def test_trees_that_cannot_teach_a_parser_are_refused(treebank):
    trees = list(read_trees(treebank))
    with pytest.raises(InputError, match="skeletons"):
        trainer_of([tree.skeleton() for tree in trees], epochs=1)
    with pytest.raises(InputError, match="too few plain clauses"):
        trainer_of(trees[-1:], epochs=1)


def test_the_command_trains_reports_and_keeps_an_earlier_parser(run, treebank, tmp_path):
    for name in ("tiny.train.mrg", "tiny.val.mrg"):
        (tmp_path / name).write_text(treebank.read_text())
    arguments = ("gvae.train_parser", "input=.", "output=mine", "epochs=1", "size.hidden=8")
    result = run(*arguments)
    assert "tiny.val.mrg: F1" in result.stderr
    assert load_parser({"path": result.stdout.strip().removeprefix("parser.path=")}).size.hidden == 8
    assert [file.name for file in (tmp_path / "mine").iterdir()] == ["model.safetensors"]
    assert "overwrite=true" in run(*arguments, ok=False).stderr
    assert "epochs=-1 is out of range" in run(*arguments, "epochs=-1", ok=False).stderr

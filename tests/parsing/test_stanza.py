"""Runs the real Stanza on a tiny trained tagger and an untrained parser, laid out as `stanza.download` does."""

import json
import sys

import pytest
import torch
from stanza.models import constituency_parser, tagger
from stanza.models.common import bert_embedding
from stanza.models.common.foundation_cache import FoundationCache
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.constituency import parser_training, tree_reader

from gvae import InputError, Tree
from gvae.io.treebank import read_trees
from gvae.parsing import load_parser
from gvae.parsing.stanza_parser import to_convention
from gvae.parsing.tokens import read_sentence
from gvae.syntax.convention import normalise

TEXTS = ["A dog eats bread", "Is it (really) a “well-known” goat?", "Owls hoot. Cats don't.", "Go!"]


def build_tagger(folder, trees, vectors):
    conllu = folder / "trees.conllu"
    rows = [
        [f"{n}\t{leaf.word}\t_\tX\t{leaf.label}\t_\t{n - 1}\tdep\t_\t_\n" for n, leaf in enumerate(tree.leaves(), 1)]
        for tree in trees
    ]
    conllu.write_text("".join("".join(sentence) + "\n" for sentence in rows))
    sizes = "hidden_dim char_hidden_dim deep_biaff_hidden_dim composite_deep_biaff_hidden_dim transformed_dim".split()
    options = dict.fromkeys(sizes, 8) | {
        "max_steps": 40,
        "eval_interval": 40,
        "lr": 0.03,
        "shorthand": "en_tiny",
        "lang": "en",
    }
    options |= {"train_file": conllu, "eval_file": conllu, "wordvec_pretrain_file": vectors, "device": "cpu"}
    options |= {"save_dir": folder / "en" / "pos", "save_name": "tiny.pt"}
    tagger.main([f"--{name}={value}" for name, value in options.items()])


def build_parser(folder, treebank, vectors):
    options = constituency_parser.parse_args([f"--wordvec_pretrain_file={vectors}", "--hidden_size=8", "--no_retag"])
    trees = tree_reader.read_trees(treebank.read_text())
    trainer, *_ = parser_training.build_trainer(options, trees, trees, [], FoundationCache(), None)
    trainer.save(str(folder / "en" / "constituency" / "tiny.pt"), save_optimizer=False)


@pytest.fixture(scope="module")
def models(tmp_path_factory, treebank):
    folder = tmp_path_factory.mktemp("stanza")
    for processor in ("pretrain", "pos", "constituency"):
        (folder / "en" / processor).mkdir(parents=True)
    torch.manual_seed(0)
    vectors, words = str(folder / "en" / "pretrain" / "tiny.pt"), PretrainedWordVocab(["a", "dog"])
    Pretrain(vocab=words, emb=torch.randn(len(words), 4)).save(vectors)
    build_tagger(folder, read_trees(treebank), vectors)
    build_parser(folder, treebank, vectors)
    entry = {"tiny": {"dependencies": [{"model": "pretrain", "package": "tiny"}]}}
    english = {"lang_name": "English", "tokenize": {"tiny": {}}, "pos": entry, "constituency": entry}
    english["packages"] = {"default": dict.fromkeys(("tokenize", "pos", "constituency"), "tiny")}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("Stanza tried to use the network."))


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
)
def test_each_text_gets_one_tree_over_our_tokens(models, device):
    *trees, empty = load_parser({"name": "stanza", "path": models, "device": device}).parse([*TEXTS, ""])
    assert isinstance(empty, InputError)
    for text, tree in zip(TEXTS, trees, strict=True):
        words, mark = read_sentence(text)
        assert tree.text.split()[: len(words)] == list(words)
        assert normalise(Tree.from_brackets(str(tree))) == tree


def test_a_sentence_that_breaks_stanza_fails_alone(models, monkeypatch):
    parser = load_parser({"name": "stanza", "path": models})
    expected, tagger_step = parser.parse(TEXTS), parser.pipeline.processors["pos"]
    tag = tagger_step.process
    monkeypatch.setattr(tagger_step, "process", lambda document: 1 / 0 if "Owls" in document.text else tag(document))
    results = parser.parse(TEXTS)
    assert 'Stanza failed on "Owls hoot' in str(results.pop(2))
    assert results == expected[:2] + expected[3:]


def test_stanzas_labels_become_ours():
    text = "(ROOT (SQ (VBZ Is) (NP (NML (NN ice) (NN cream)) (HYPH -) (-LRB- -LRB-) (NN x) (. ?))))"
    converted = to_convention(
        tree_reader.read_trees(text)[0], Tree.from_brackets(text).tags(), read_sentence("Is ice cream - (x?")
    )
    assert str(converted) == "(ROOT (SQ (VBZ Is) (NP (NN ice) (NN cream) (: -) (-LRB- -LRB-) (NN x)) (. ?)))"


@pytest.mark.parametrize("kept", [[], ["resources.json"]])
def test_missing_models_get_one_line_with_the_way_to_get_them(models, tmp_path, kept):
    for name in kept:
        (tmp_path / name).write_bytes((models / name).read_bytes())
    with pytest.raises(InputError, match=r"^Stanza's English models are missing.*stanza\.download\('en'.*$"):
        load_parser({"name": "stanza", "path": tmp_path})


def test_prepare_runs_with_stanza(run, models, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(TEXTS), encoding="utf-8")
    result = run("gvae.prepare", "input=in.txt", "output=out.tsv", "parser=stanza", f"parser.path={models}")
    assert result.stderr == "Wrote 5 trees to out.tsv.\n"  # One line holds two sentences.
    sentences = [*TEXTS[:2], "Owls hoot.", "Cats don't.", TEXTS[3]]
    assert list(read_trees(tmp_path / "out.tsv")) == load_parser({"name": "stanza", "path": models}).parse(sentences)


def test_a_package_with_a_transformer_names_what_it_lacks(tmp_path, monkeypatch):
    settings = {"name": "stanza", "path": tmp_path, "package": "default_accurate"}
    with pytest.raises(InputError, match=r"stanza\.download\(.*; stanza\.Pipeline\('en'.*default_accurate"):
        load_parser(settings)
    monkeypatch.setitem(sys.modules, "transformers", None)
    monkeypatch.setattr("stanza.Pipeline", lambda *_, **__: bert_embedding.load_bert("electra"))
    with pytest.raises(InputError, match="pip install transformers"):
        load_parser(settings)

import random
from pathlib import Path

import pytest

from gvae import SyntaxSpace, Tree
from gvae.syntax.tree import PHRASES, TAGS

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
NOUN_PHRASES = ["(NP DT NN)", "(NP DT JJ NN)", "(NP NNS)", "(NP (NP DT NN) (PP IN (NP DT NN)))"]
VERB_PHRASES = ["(VP VBZ {})", "(VP VBZ (VP VBG {}))", "(VP VBD (PP IN {}))"]


@pytest.fixture(scope="session")
def space():
    return SyntaxSpace.load(device="cpu")


@pytest.fixture(scope="session")
def old_model():
    return FIXTURES / "gvae"


@pytest.fixture(scope="session")
def random_trees():
    """Trees over a few labels, so that rules repeat, or over all of them."""

    def grow(rng, phrases, tags, depth):
        children = [
            grow(rng, phrases, tags, depth + 1) if rng.random() < 0.5 - depth / 8 else Tree(rng.choice(tags), (), "")
            for _ in range(rng.randint(1, 4))
        ]
        return Tree(rng.choice(phrases), tuple(children))

    def make(n, seed, all_labels=False):
        rng = random.Random(seed)
        phrases, tags = (sorted(PHRASES), sorted(TAGS)) if all_labels else (["NP", "VP"], ["DT", "NN", "VB"])
        return [Tree("ROOT", (grow(rng, phrases, tags, 0),)) for _ in range(n)]

    return make


@pytest.fixture(scope="session")
def clauses():
    verb_phrases = [frame.format(noun) for frame in VERB_PHRASES for noun in NOUN_PHRASES]
    return [f"(ROOT (S {subject} {verb_phrase} .))" for subject in NOUN_PHRASES for verb_phrase in verb_phrases]


@pytest.fixture(scope="session")
def treebank(tmp_path_factory, clauses):
    path = tmp_path_factory.mktemp("treebank") / "my trees (1).mrg"
    path.write_text("\n".join(clauses * 4))
    return path


@pytest.fixture(scope="session")
def tiny():
    """Options for a model that trains in seconds."""
    return [
        *(["model.latent=16", "model.channels=16", "model.bound=32", "model.hidden=32", "model.prior_components=8"]),
        *(["data.batch_size=32", "data.max_steps=24", "trainer.accelerator=cpu", "callbacks.morph=null"]),
    ]


@pytest.fixture
def train(command, tiny, treebank, monkeypatch):
    """Train without the slow pictures, which other tests check."""
    from gvae.training.board import Board

    monkeypatch.setattr(Board, "on_validation_end", lambda *_: None)
    monkeypatch.setattr(Board, "log_finished", lambda *_: None)
    monkeypatch.setattr("gvae.training.run.write_figures", lambda *_: None)
    return lambda *options: command("train", *tiny, f"data.path={treebank}", *options)

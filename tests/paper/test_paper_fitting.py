from collections import Counter

import numpy as np
import pytest
from gensim.models import KeyedVectors

from gvae.errors import InputError
from gvae.io.folder import load_folder, save_folder
from mcts_nlg.fitting.meanings import train_topics
from mcts_nlg.fitting.paper import fit_paper
from mcts_nlg.paper.topics import Topics
from mcts_nlg.stored.model import Model
from mcts_nlg.stored.vectors import WordVectors


def test_fitting_repeats_and_survives_saving(trees, fitted, stored, tmp_path):
    save_folder(tmp_path, "generator", *fit_paper(lambda: trees, fitted))
    again = load_folder(tmp_path, "generator")
    assert again.settings["paper"] == stored.settings["paper"]
    assert again.arrays.keys() == stored.arrays.keys()
    assert all(np.array_equal(again.arrays[name], array) for name, array in stored.arrays.items())
    assert all(name.startswith(("paper.", "vectors")) for name in stored.arrays.keys() - fitted.arrays.keys())


def test_rules_are_counted_without_punctuation(trees, stored):
    phrases = [node for tree in trees for node in tree.nodes() if node.children]
    rules = [[node.label] + [child.label for child in node.children if child.label not in ".,"] for node in phrases]
    assert stored.settings["paper"]["rules"] == Counter(map(" ".join, rules))


def test_theta_and_word_probabilities_match_gensim():
    rng = np.random.default_rng(0)
    documents = [(10 * rng.integers(3) + rng.integers(10, size=6)).tolist() for _ in range(300)]
    lda = train_topics(documents, 30, seed=0)
    lda.iterations, lda.gamma_threshold = 1000, 1e-6
    topics = Topics(np.arange(30) + 100, np.log(lda.state.get_lambda()).astype(np.float16), lda.alpha)
    for document in ([0, 3, 7], [12, 12, 15], [1, 14, 28]):
        gamma = lda.inference([list(Counter(document).items())])[0][0]
        ids = [word + 100 for word in document] + [5]  # The last is unknown.
        assert topics.theta(ids) == pytest.approx(gamma / gamma.sum(), abs=0.01)
        assert topics.word_probs(ids) == pytest.approx(gamma / gamma.sum() @ lda.get_topics(), rel=0.02)


def test_trained_vectors_put_words_of_one_scene_together(model, fitted):
    vectors = WordVectors(model)
    assert vectors.cosine("Dog", "dog") == pytest.approx(1)
    assert vectors.cosine("dog", "goat") > 0.3 > vectors.cosine("dog", "poem")
    assert vectors.cosine("dog", "lanky") is None
    assert WordVectors(Model(fitted)).cosine("dog", "goat") is None


@pytest.mark.parametrize("name", ["general.txt", "general.bin", "general.bin.gz"])
def test_given_vectors_keep_their_cosines_in_eight_bits(trees, fitted, tmp_path, name):
    general = KeyedVectors(50)
    general.add_vectors(["Dog", "dog", "bread", "auditor"], np.random.default_rng(0).normal(size=(4, 50)))
    general.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    vectors = WordVectors(Model(fit_paper(lambda: trees[:40], fitted, vectors=tmp_path / name)))
    for word in ("bread", "auditor"):
        assert vectors.cosine("dog", word) == pytest.approx(general.similarity("dog", word), abs=0.01)
    assert "goat" not in vectors


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Cannot read"),
        ("", "does not hold word2vec"),
        ("dog 0.1 0.2\n", "does not hold word2vec"),
        ("2 2\ndog 0.1 0.2\n", "does not hold word2vec"),
        ("1 2\nchien 0.1 0.2\n", "no word of the corpus"),
    ],
)
def test_a_bad_vector_file_is_named(trees, fitted, tmp_path, text, message):
    if text is not None:
        (tmp_path / "v.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        fit_paper(lambda: trees, fitted, vectors=tmp_path / "v.txt")

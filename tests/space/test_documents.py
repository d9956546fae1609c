"""Lines that hold several sentences."""

import json

import numpy as np
import pytest

from gvae import InputError
from gvae.corpus import encoding
from gvae.io.batches import chunks_of_text
from gvae.parsing.sentences import has_several_sentences, split_sentences

SENTENCES = ["Dr. Lee rides a horse.", "Did the cat drink the milk?", "Owls hoot.", "The cake was baked by a chef."]
LINES = [" ".join(SENTENCES[:3]), "", SENTENCES[3]]


@pytest.fixture(autouse=True)
def document(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(LINES))
    (tmp_path / "split.txt").write_text("\n".join(SENTENCES))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. J. K. Smith left the U.S. on Jan. 5 at 3 p.m. with $4.50."],
        ['"Is it you?" she asked.', "He left."],
        ["We met Ms. Lee.", "Ms. Lee walked approx. 5 miles."],
        ["1. Open Amazon.Com now."],
        ["A dog\nbarks."],
        ["Wait!", "Why?", "The café closed…"],
        ["A bad \ud800 byte."],
        ["?!"],
        [""],
    ],
    ids=range(9),
)
def test_text_is_cut_between_sentences_only(sentences):
    assert split_sentences(" ".join(sentences)) == sentences
    assert has_several_sentences(" ".join(sentences)) == (len(sentences) > 1)


def test_splitting_loses_nothing_and_leaves_single_sentences():
    rng, pieces = np.random.default_rng(0), [*'.?!"()“”…é1\n\t', " ", " ", " ", "Dr", "Owls hoot", "a", ". ", "\n\n"]
    for _ in range(3000):
        text = "".join(rng.choice(pieces, 12))
        sentences = split_sentences(text)
        assert "".join("".join(sentences).split()) == "".join(text.split())
        assert not any(map(has_several_sentences, sentences))


def test_parse_keeps_a_line_on_its_line(command, space):
    trees = list(map(str, space.parse(SENTENCES)))
    assert command("parse", "input=a.txt")[:2] == (0, "\t".join(trees[:3]) + f"\n\n{trees[3]}\n")
    assert command("parse", f"text={LINES[0]}")[1].splitlines() == trees[:3]


def test_prepare_gives_each_sentence_its_line_number(command, tmp_path):
    assert command("prepare", "input=a.txt", "output=trees.tsv")[0] == 0
    rows = [line.split("\t")[:2] for line in (tmp_path / "trees.tsv").read_text().splitlines()]
    assert rows == [list(pair) for pair in zip("1113", SENTENCES, strict=True)]


def test_search_finds_a_sentence_and_its_line(command, space, monkeypatch):
    monkeypatch.setattr(encoding, "CHUNK_SIZE", 2)
    monkeypatch.setattr("gvae.space.PART_SIZE", 1)
    hits = map(json.loads, command("search", "input=a.txt", "query=NN", "format=jsonl")[1].splitlines())
    assert {hit["text"]: hit["position"] for hit in hits} == dict(zip(SENTENCES, (0, 0, 0, 2), strict=True))
    hits = space.search("NN", LINES[::2])
    assert {hit.text: hit.position for hit in hits} == dict(zip(SENTENCES, (0, 0, 0, 1), strict=True))


def test_diversity_and_compare_count_sentences(command, space):
    assert command("diversity", "input=a.txt") == command("diversity", "input=split.txt")
    assert space.diversity(LINES[::2]) == space.diversity(SENTENCES)
    assert space.compare(LINES[::2], SENTENCES).n_sentences == (4, 4)


def test_embed_gives_a_line_the_mean_of_its_sentences_or_nothing(command, space, tmp_path):
    too_long = "Word " * 200 + "ends. "
    (tmp_path / "a.txt").write_text("\n".join([LINES[0], f"Owls hoot. {too_long * 2}", SENTENCES[3]]))
    status, _, err = command("embed", "input=a.txt", "output=v.npy")
    codes, rows = space.encode(SENTENCES), np.load(tmp_path / "v.npy")
    np.testing.assert_allclose(rows[::2], [codes[:3].mean(0), codes[3]], atol=1e-4)
    assert status == 1 and np.isnan(rows[1]).all() and err.count("line 2:") == 1 and "1 more failed" in err


@pytest.mark.parametrize("name", ["similarity", "interpolate", "search"])
def test_several_sentences_are_refused_where_one_structure_is_wanted(command, name):
    options = ["input=a.txt", f"query={LINES[0]}"] if name == "search" else ["a=NN", f"b={LINES[0]}"]
    status, out, err = command(name, *options)
    assert (status, out) == (1, "") and "holds 3 sentences" in err


def test_tags_and_brackets_are_never_split(space):
    items = ["DT NN VBZ . DT NN VBZ .", "(S (S (NP (NNS Owls)) (VP (VBP hoot)) (. .)) (S (VP (VB Go)) (. .)))"]
    assert space.encode_sentences(items).owners == [0, 1] and len(space.encode(items)) == 2
    with pytest.raises(InputError, match="one is wanted"):
        space.encode(LINES[:1])


def test_a_chunk_of_long_texts_ends_early():
    assert list(map(len, chunks_of_text(["x" * 600] * 4 + ["x"] * 5, 4, str))) == [2, 2, 4, 1]

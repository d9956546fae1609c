"""What earlier releases stored still opens."""

import json

import numpy as np
import pytest

from gvae import InputError, SyntaxSpace
from gvae.io import folder
from gvae.latent.saved_index import load_index, save_index

LINES = ["A boy rides a horse.", "Did the cat drink the milk?", "Two dogs are sleeping on a sofa."]
SEARCH = ("search", "query=A girl feeds a goat.", "format=jsonl")


@pytest.fixture
def earlier_index(space, old_model, tmp_path):
    """An index as release 0.1.0 wrote it, with codes of another size than today's."""
    earlier = SyntaxSpace.load(old_model)
    [part] = space.index(LINES).parts
    stale = part._replace(directions=np.ones((len(LINES), earlier.model.latent), np.float32))
    folder.save_folder(tmp_path / "old/parts-0123abcd/0", "index", {}, stale._asdict())

    def write(digest):
        settings = {"model": digest, "parts": "parts-0123abcd", "n_parts": 1, "notes": {"job": "x"}}
        folder.save_folder(tmp_path / "old", "index", settings, {})
        return load_index(tmp_path / "old")[0]

    return write


def test_the_first_release_is_known_by_its_digest(earlier_index):
    assert earlier_index("a77dface709a18a8").by_bundled and not earlier_index("0" * 16).by_bundled


def test_an_index_of_an_earlier_bundled_model_answers_without_its_input(command, space, earlier_index, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in (tmp_path / "i").rglob("*") if path.is_file()}

    save_index(tmp_path / "i", earlier_index("0" * 16)._replace(by_bundled=True))
    (tmp_path / "a.txt").write_text("\n".join(LINES))
    expected, before = command(*SEARCH, "input=a.txt"), contents()
    status, out, err = command(*SEARCH, "index=i")
    assert (status, out) == expected[:2] and "encoded again" in err and contents() == before
    hits = space.search("A girl feeds a goat.", load_index(tmp_path / "i")[0])
    assert [hit.text for hit in hits] == [json.loads(line)["text"] for line in out.splitlines()]
    assert command("search", "index=i")[0] == 0
    assert command(*SEARCH, "index=i") == expected


def test_only_the_bundled_model_takes_over_an_index(space, old_model):
    with pytest.raises(InputError, match="another model"):
        SyntaxSpace.load(old_model).search("(NP DT NN)", space.index(LINES))


def test_a_model_of_format_2_gives_the_codes_that_it_gave(old_model):
    stored, skeleton = SyntaxSpace.load(old_model.parents[1] / "format2/gvae"), "(S (NP DT NN) (VP VBZ (NP NNS)))"
    codes = stored.encode([skeleton])
    assert codes[0, [0, 1, 10, 19, 23]] == pytest.approx([-0.727, 1.399, -0.292, 0.942, 0], abs=0.002)
    assert stored.decode(codes) == stored.parse([skeleton])


def test_each_kind_has_its_own_format(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setitem(folder.FORMAT_VERSIONS, "index", 99)
        for kind in ("index", "gvae"):
            folder.save_folder(tmp_path / kind, kind, {}, {})
    assert folder.load_folder(tmp_path / "gvae", "gvae").settings == {}
    with pytest.raises(InputError, match="format 99"):
        folder.load_folder(tmp_path / "index", "index")

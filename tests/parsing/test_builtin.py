import pickle
import random
import subprocess
import sys

import pytest
import torch

from gvae import InputError, Tree
from gvae.io.folder import load_folder, save_folder
from gvae.parsing import BUNDLED_PARSER, load_parser
from gvae.parsing.tokens import MAX_WORDS
from gvae.syntax.convention import normalise

NEEDS_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
CONSTRUCTIONS = {
    "A boy is riding a horse.": "(S (NP DT NN) (VP VBZ (VP VBG (NP DT NN))) .)",
    "Cats hunt mice.": "(S (NP NNS) (VP VBP (NP NNS)) .)",
    "She loves him.": "(S (NP PRP) (VP VBZ (NP PRP)) .)",
    "Jack likes Mary.": "(S (NP NNP) (VP VBZ (NP NNP)) .)",
    "Bread is eaten by dogs.": "(S (NP NN) (VP VBZ (VP VBN (PP IN (NP NNS)))) .)",
    "The baby sleeps.": "(S (NP DT NN) (VP VBZ) .)",
    "The cake was baked by a chef.": "(S (NP DT NN) (VP VBD (VP VBN (PP IN (NP DT NN)))) .)",
    "A horse is being ridden by a boy.": "(S (NP DT NN) (VP VBZ (VP VBG (VP VBN (PP IN (NP DT NN))))) .)",
    "The roofs have been mended.": "(S (NP DT NNS) (VP VBP (VP VBN (VP VBN))) .)",
    "Did the tailor find the needle?": "(SQ VBD (NP DT NN) (VP VB (NP DT NN)) .)",
    "Is the nurse reading a letter?": "(SQ VBZ (NP DT NN) (VP VBG (NP DT NN)) .)",
    "Was the song written by a monk?": "(SQ VBD (NP DT NN) (VP VBN (PP IN (NP DT NN))) .)",
    "Can you open the window?": "(SQ MD (NP PRP) (VP VB (NP DT NN)) .)",
    "What did the judge say?": "(SBARQ (WHNP WP) (SQ VBD (NP DT NN) (VP VB)) .)",
    "Who stole the crown?": "(SBARQ (WHNP WP) (SQ (VP VBD (NP DT NN))) .)",
    "Where is the key?": "(SBARQ (WHADVP WRB) (SQ VBZ (NP DT NN)) .)",
    "Close the door.": "(S (VP VB (NP DT NN)) .)",
    "Don't touch the stove!": "(S (VP VB RB (VP VB (NP DT NN))) .)",
    "Give me the map.": "(S (VP VB (NP PRP) (NP DT NN)) .)",
    "The clerk won't sign the form.": "(S (NP DT NN) (VP MD RB (VP VB (NP DT NN))) .)",
    "After the storm, a sailor fixes the mast.": "(S (PP IN (NP DT NN)) , (NP DT NN) (VP VBZ (NP DT NN)) .)",
    "The poem that the girl wrote.": "(NP (NP DT NN) (SBAR (WHNP WDT) (S (NP DT NN) (VP VBD))) .)",
    "It was a child who found the key.": "(S (NP PRP) (VP VBD (NP DT NN) (SBAR (WHNP WP) (S (VP VBD (NP DT NN))))) .)",
    "What the cook needs is a knife.": "(S (SBAR (WHNP WP) (S (NP DT NN) (VP VBZ))) (VP VBZ (NP DT NN)) .)",
    "Who did the letter come from?": "(SBARQ (WHNP WP) (SQ VBD (NP DT NN) (VP VB (PP IN))) .)",
    "The museum lent the painting to a school.": "(S (NP DT NN) (VP VBD (NP DT NN) (PP IN (NP DT NN))) .)",
    "The girl was given a prize by the mayor.": "(S (NP DT NN) (VP VBD (VP VBN (NP DT NN) (PP IN (NP DT NN)))) .)",
    "The film we watched was long.": "(S (NP (NP DT NN) (SBAR (S (NP PRP) (VP VBD)))) (VP VBD (ADJP JJ)) .)",
    "Is the soup in the pot hot?": "(SQ VBZ (NP (NP DT NN) (PP IN (NP DT NN))) (ADJP JJ) .)",
    "The blorfs are glimming a snarp.": "(S (NP DT NNS) (VP VBP (VP VBG (NP DT NN))) .)",
    "The baker’s dog isn’t barking.": "(S (NP (NP DT NN POS) NN) (VP VBZ RB (VP VBG)) .)",
}


@pytest.mark.parametrize("text", CONSTRUCTIONS)
def test_the_bundled_parser_knows_what_captions_lack(parser, text):
    assert str(parser.parse([text])[0].skeleton()) == f"(ROOT {CONSTRUCTIONS[text]})"


def test_case_and_a_missing_closing_mark_change_nothing(parser):
    texts = [text for text in CONSTRUCTIONS if "Jack" not in text and "!" not in text]
    expected = parser.parse(texts)
    for change in (str.lower, str.upper, lambda text: text[:-1]):
        assert parser.parse([change(text) for text in texts]) == expected


def test_a_tree_does_not_depend_on_its_batch(parser):
    rng, words = random.Random(0), " ".join(CONSTRUCTIONS).split()
    texts = [" ".join(rng.choices(words, k=rng.randint(4, 9))) for _ in range(200)]
    assert parser.parse(texts) == [parser.parse([text])[0] for text in texts]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_GPU)])
def test_the_callers_precision_neither_changes_a_parse_nor_is_changed(parser, device):
    expected = parser.parse(list(CONSTRUCTIONS))
    with torch.backends.flags(fp32_precision="tf32"):
        assert load_parser({"device": device}).parse(list(CONSTRUCTIONS)) == expected
        assert torch.backends.cuda.matmul.fp32_precision == torch.backends.mkldnn.matmul.fp32_precision == "tf32"
    assert "tf32" not in (torch.backends.cuda.matmul.fp32_precision, torch.backends.mkldnn.matmul.fp32_precision)


def test_a_used_parser_can_be_pickled(parser):
    expected = parser.parse(list(CONSTRUCTIONS))
    assert pickle.loads(pickle.dumps(parser)).parse(list(CONSTRUCTIONS)) == expected


def test_a_failure_stands_in_its_place(parser):
    longest = " ".join((["a", "cat", "on"] * MAX_WORDS)[:MAX_WORDS])
    results = parser.parse(["Owls hoot.", "", f"{longest} mats", "...", longest])
    assert [type(result) for result in results] == [Tree, InputError, InputError, InputError, Tree]
    assert len(results[-1].leaves()) == MAX_WORDS + 1
    assert parser.parse([]) == []


def test_any_text_gives_a_tree_that_reads_back(parser):
    rng = random.Random(0)
    pieces = [*"()[]\"'`.,?!-\\ \t\n\x00\x85\u2028\udc80ßİ²—", " ", " ", "NP", "n't", "dog", "犬", "🐕", "-LRB-"]
    results = parser.parse(["".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(1000)])
    trees = [tree for tree in results if isinstance(tree, Tree)]
    assert len(trees) > 500
    assert [normalise(Tree.from_brackets(str(tree))) for tree in trees] == trees


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of resident pages")
def test_memory_does_not_grow_with_the_shapes_of_batches(monkeypatch):
    monkeypatch.delenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", raising=False)
    code = """
import resource
from gvae.parsing import load_parser
parser = load_parser({"device": "cpu"})
for length in range(1, 19):
    for n_sentences in range(1, 17):
        parser.parse(["dogs " * length] * n_sentences)
    print(int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize() >> 20)
"""
    megabytes = list(map(int, subprocess.check_output([sys.executable, "-c", code], text=True).split()))
    assert megabytes[-1] - megabytes[4] < 30


def test_a_parser_stored_without_the_shortcuts_setting_has_none(parser, tmp_path):
    settings, arrays = load_folder(BUNDLED_PARSER, "parser")
    del settings["size"]["shortcuts"]
    save_folder(tmp_path, "parser", settings, arrays)
    assert parser.network.shortcuts and not load_parser({"path": tmp_path}).network.shortcuts


def test_parsing_loads_no_heavy_library_but_torch():
    code = "import sys, gvae.parsing as p; assert 'torch' not in sys.modules; p.load_parser().parse(['Hi']);"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code} print(*sys.modules)"], text=True).split()
    assert "torch" in loaded
    assert not {"nltk", "stanza", "pytorch_lightning", "lemminflect", "hydra"} & set(loaded)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("stansa", "Did you mean stanza"),
        ({"path": "nowhere"}, "no parser model"),
        ({"device": "tpu"}, "Unknown device"),
        ({"device": "cuda:9"}, "no GPU"),
    ],
)
def test_wrong_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        load_parser(settings)


@pytest.mark.parametrize("missing", ["word_lists", "labels.bias"])
def test_a_damaged_parser_is_refused(tmp_path, missing):
    settings, arrays = load_folder(BUNDLED_PARSER, "parser")
    del arrays[missing]
    save_folder(tmp_path, "parser", settings, arrays)
    with pytest.raises(InputError, match="damaged"):
        load_parser({"path": tmp_path})


@NEEDS_GPU
def test_a_gpu_gives_the_same_trees(parser):
    on_gpu = load_parser()
    assert on_gpu.network.words.is_cuda
    assert on_gpu.parse(list(CONSTRUCTIONS)) == parser.parse(list(CONSTRUCTIONS))

"""The plugin's answers, with no browser. No test depends on which trees the bundled model decodes."""

import itertools
import random
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from gvae import SyntaxSpace, Tree
from gvae.io.folder import load_folder, save_folder
from gvae.syntax.distance import distance
from gvae.syntax.drawing import to_themed_svg
from mcts_nlg.board.changes import NEW, REGROUPED, changes
from mcts_nlg.board.explorer import N_POINTS, is_facts
from mcts_nlg.board.runs import SNAPSHOT_FOLDER

A, B = "A boy rides a horse.", "Two old dogs are sleeping on a red sofa."
PASSIVE = "(ROOT (S (NP DT NN) (VP VBD (VP VBN (PP IN (NP DT NN)))) .))"


@pytest.fixture(scope="module")
def space():
    return SyntaxSpace.load(device="cpu")


def random_tree(rng, depth=0):
    children = [
        random_tree(rng, depth + 1) if rng.random() < 0.6 - depth / 6 else Tree(rng.choice(["DT", "NN"]), (), "")
        for _ in range(rng.randint(1, 3))
    ]
    return Tree(rng.choice(["NP", "VP", "SBAR"]), tuple(children))


def test_starting_tensorboard_and_listing_models_loads_no_torch_or_numba(logs):
    script = (
        "import sys; from werkzeug.test import Client; from tensorboard.plugins.base_plugin import TBContext;"
        "from mcts_nlg.board.plugin import SyntaxPlugin;"
        "routes = SyntaxPlugin(TBContext(logdir=sys.argv[1])).get_plugin_apps();"
        "print(len(Client(routes['/models']).get().json), *{'torch', 'numba'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script, logs], capture_output=True, check=True).stdout.split() == [
        b"3"
    ]


def test_the_line_has_the_trees_cosines_and_distances_of_the_space(ask, space):
    line, ends = ask("line", a=A, b=B), space.parse([A, B])
    points = [stretch for stretch in line["stretches"] for _ in range(stretch["nPoints"])]
    trees = space.interpolate(A, B, N_POINTS)
    assert [point["source"] for point in points] == list(map(str, trees))
    assert [point["distances"] for point in points] == [[distance(tree, end) for end in ends] for tree in trees]
    assert all(first["source"] != second["source"] for first, second in itertools.pairwise(line["stretches"]))
    cosine = space.similarity(A, B)
    assert np.array(line["cosines"])[[0, -1]] == pytest.approx(np.array([[1, cosine], [cosine, 1]]), abs=1e-5)


def test_an_end_may_be_tags_or_a_tree(ask, space):
    last = ask("line", a="DT NN VBZ", b=PASSIVE)["cosines"][-1]
    assert last == pytest.approx([space.similarity("DT NN VBZ", PASSIVE), 1], abs=1e-5)


def test_the_grid_lies_around_its_centre_and_widens_with_the_spread(ask, space):
    grid, wider = ask("grid", centre=A), ask("grid", centre=A, spread=2)
    assert len(grid["cells"]) == 81 and grid["cells"][40] == 0 and grid["cosines"][40] == pytest.approx(1)
    assert grid["trees"][0]["source"] == str(space.decode(space.encode([A]))[0])
    for tree in grid["trees"]:
        assert tree["distances"] == [distance(Tree.from_brackets(tree["source"]), space.structure(A))]
    assert wider["step"] == pytest.approx(2 * grid["step"]) and min(wider["cosines"]) < min(grid["cosines"])


@pytest.mark.parametrize("content", ["dog,chase,cat", "The dog chased the cat."])
def test_content_is_said_in_the_syntax_of_a_point(ask, content):
    said = ask("sentence", content=content, like=PASSIVE)
    assert "cat was chased by" in said["text"] and said["distance"] == 0 and not said["note"]


def test_facts_with_no_room_in_the_tree_are_all_said_with_a_note(ask):
    said = ask("sentence", content="man,ride,horse; man,wear,hat", like=PASSIVE)
    assert "horse" in said["text"] and "hat" in said["text"] and said["distance"] > 0 and said["note"]


@pytest.mark.parametrize(
    "content", ["dog,eat,bread", "dog, eat, bread", "a,b,c; d,e,f", "Ann,works for,Acme Inc.", "dog,sleep,", "a,is,3"]
)
def test_facts_are_told_by_their_commas(content):
    assert is_facts(content)


@pytest.mark.parametrize(
    "content", ["Dogs bark", "Later, at home, Ann slept.", "It cost 1,000 euros.", '"No," I said.']
)
def test_a_sentence_may_have_commas_too(content):
    assert not is_facts(content)


@pytest.mark.parametrize(
    ("route", "fields", "blamed"),
    [
        ("line", {"a": "(S (NP DT NN)", "b": B}, {"a": "Unbalanced"}),
        ("line", {"a": "", "b": "word " * 200}, {"a": "", "b": "100"}),
        ("line", {"a": A, "b": "(S " * 300}, {"b": "nested over"}),
        ("line", {"a": A, "b": 7}, {"b": "no text"}),
        ("line", {"a": "x" * 1_000_001, "b": B}, {"page": "1,000,000"}),
        ("line", {"a": "x + y", "b": "x", "model": "<b>sums"}, {"a": "No token"}),
        ("grid", {"centre": A, "spread": 99}, {"spread": "out of range"}),
        ("sentence", {"content": "dog,,", "like": PASSIVE}, {"content": ""}),
        ("sentence", {"content": "dog,eat,bread", "like": PASSIVE, "model": "<b>sums"}, {"content": "English"}),
        ("example", {"model": "no gvae"}, {"model": "no model"}),
    ],
)
def test_bad_input_is_refused_field_by_field(ask, route, fields, blamed):
    errors = ask(route, **fields)["errors"]
    assert errors.keys() == blamed.keys()
    assert all(words in errors[field] and len(errors[field]) < 300 for field, words in blamed.items())


@pytest.mark.parametrize("model", ["", "old/english", "<b>sums"])
def test_each_listed_model_answers_its_own_example_and_nothing_is_written(ask, logs, model):
    before = {path: path.stat().st_mtime_ns for path in logs.rglob("*")}
    assert [each["name"] for each in ask("models")] == ["", "<b>sums", "old/english"]
    example = ask("example", model=model)
    assert example["isEnglish"] == (model != "<b>sums")
    assert ask("line", model=model, **example["fields"])["stretches"]
    assert ask("grid", model=model, **example["fields"])["trees"]
    assert {path: path.stat().st_mtime_ns for path in logs.rglob("*")} == before


def test_a_model_of_another_grammar_gives_its_strings(ask, logs):
    line = ask("line", model="<b>sums", a="x + 1", b="sin( x ) * 2")
    trees = SyntaxSpace.load(logs / "<b>sums", device="cpu").interpolate("x + 1", "sin( x ) * 2", N_POINTS)
    shown = [stretch["space"].join(text for text, _ in stretch["tokens"]) for stretch in line["stretches"]]
    assert shown == [tree.text for tree, _ in itertools.groupby(trees)]


def test_a_point_where_the_papers_decoder_does_not_finish_says_so(asker, tmp_path, save_untrained):
    save_untrained(tmp_path, kind="paper")
    settings, arrays = load_folder(tmp_path, "gvae")
    [bias] = [array for name, array in arrays.items() if name.endswith("output.bias")]
    bias[0] = 100  # The first rule, S -> S + T, is now chosen for ever.
    save_folder(tmp_path, "gvae", settings, arrays)
    ask = asker(tmp_path)
    [stretch] = ask("line", model=".", a="x", b="x + 1")["stretches"]
    assert "not finish" in stretch["notice"] and stretch["distances"] is None
    assert ask("grid", model=".", centre="x")["cells"] == [0] * 81
    assert not ask("example", model=".")["isEnglish"]


def test_a_run_is_followed_through_its_training(asker, tmp_path, save_untrained):
    ask, seen = asker(tmp_path), []
    for seed, place in enumerate([f"run/{SNAPSHOT_FOLDER}", f"run/{SNAPSHOT_FOLDER}", "run"]):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        save_untrained(tmp_path / place, seed)
        _, run = ask("models")
        seen.append((run["title"], ask("line", model=run["name"], a="x", b="x + 1")["cosines"][0][1]))
    titles, cosines = zip(*seen, strict=True)
    assert titles == ("run (in training)", "run (in training)", "run") and len(set(cosines)) == 3


def test_no_model_outside_the_log_folder_is_opened(asker, tmp_path, save_untrained):
    save_untrained(tmp_path / "outside")
    (tmp_path / "logs" / "file link").mkdir(parents=True)
    (tmp_path / "logs" / "folder link").symlink_to(tmp_path / "outside")
    (tmp_path / "logs" / "file link" / "model.safetensors").symlink_to(tmp_path / "outside" / "model.safetensors")
    ask = asker(tmp_path / "logs")
    assert [model["name"] for model in ask("models")] == [""]
    for name in ("../outside", str(tmp_path / "outside"), "folder link", "file link", "\0", "x" * 5000):
        assert "no model" in ask("example", model=name)["errors"]["model"]


def test_a_missing_log_folder_or_a_broken_file_leaves_the_bundled_model(asker, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    save_folder(tmp_path / "damaged", "gvae", {}, {})
    assert [model["name"] for model in asker(tmp_path / "missing")("models")] == [""]
    assert [model["name"] for model in asker(tmp_path)("models")] == ["", "damaged"]
    assert "damaged model" in asker(tmp_path)("example", model="damaged")["errors"]["model"]


def test_changes_mark_what_is_new_and_the_phrase_that_gained_or_lost():
    plain, richer = map(Tree.from_brackets, ["(S (NP DT NN) (VP VBZ))", "(S (NP DT JJ NN) (VP VBZ))"])
    assert changes(plain, richer) == ({1: REGROUPED, 3: NEW}, ["JJ"], [])
    assert changes(richer, plain) == ({1: REGROUPED}, [], ["JJ"])
    assert changes(plain, plain) == ({}, [], [])


@pytest.mark.parametrize("seed", range(30))
def test_changes_account_for_every_label(seed):
    rng = random.Random(seed)
    before, after = random_tree(rng), random_tree(rng)
    marks, added, removed = changes(before, after)
    old, new = ([node.label for node in tree.nodes()] for tree in (before, after))
    assert sorted(old + added) == sorted(new + removed)
    assert added == [new[number] for number, mark in marks.items() if mark == NEW]
    assert bool(marks or removed) == (before != after)


@pytest.mark.parametrize("seed", range(10))
def test_a_mark_is_drawn_around_its_own_node(seed):
    tree = random_tree(random.Random(seed))
    for number, node in enumerate(tree.nodes()):
        box, _, *labels = ElementTree.fromstring(to_themed_svg(tree, {number: NEW}))
        x, y, width, height = (float(box.get(name)) for name in ("x", "y", "width", "height"))
        inside = [t.text for t in labels if 0 < float(t.get("x")) - x < width and 0 < float(t.get("y")) - y < height]
        assert box.get("class") == NEW and inside == [node.label]

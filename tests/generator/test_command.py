import csv
import io
import json
import signal
import subprocess
import sys
import time

import pytest

TRIPLES = "subject,verb,object,tense\ndog,eat,bread,past\ncat,sit on,teddy bear,\nbaker's dog,like,crème brûlée,\n"


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def test_each_spelling_of_a_triple_prints_the_same_ten_sentences(run, tmp_path, generator):
    expected = [sentence.text for sentence in generator.generate(("dog", "eat", "bread"))]
    assert len(set(expected)) == 10
    for argument in ("+svo=dog,eat,bread", "svo=[dog,eat,bread]", "+svo=dog eat bread"):
        assert run("mcts_nlg.run", argument).stdout.splitlines() == expected
    assert not list(tmp_path.iterdir())


def test_words_stay_words(run):
    [row] = rows_of(run("mcts_nlg.run", "svo=null,true,${x}", "length=[5,6]", "format=jsonl").stdout)
    assert (row["svo"], row["length"]) == (["null", "true", "${x}"], [5, 6])
    assert all("${x}" in sentence for sentence in row["sentences"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a triple"),
        (["svo=dog,,bread"], "has no verb"),
        (["svo=dog,eat,bread", "length=2"], "length can be"),
        (["svo=dog,eat,bread", "checkpoint=nowhere"], "no gvae model"),
        (["svo=dog,eat,bread", "generator=nowhere"], "no generator model"),
        (["svo=dog,eat,bread", "lenght=5"], "Did you mean length"),
        (["svo=dog,eat,bread", "reward=latnet"], "Did you mean latent"),
        (["svo=dog,eat,bread", "n=many"], "whole number"),
        (["svo=dog,eat,bread", "n=1,2"], "--multirun"),
        (["svo=dog,eat,bread", "search.rollouts=0"], "search.rollouts=0 is out of range"),
        (["svo=dog,eat,bread", "output=/proc/none/out.txt"], "Cannot write"),
        (["input=missing.csv", "output=out.csv"], "Cannot read"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(run, tmp_path, arguments, message):
    result = run("mcts_nlg.run", *arguments, ok=False)
    [line] = [line for line in result.stderr.splitlines() if not line.startswith("Compiling")]
    assert message in line and not result.stdout and not list(tmp_path.iterdir())


def test_a_short_answer_says_so(run):
    result = run("mcts_nlg.run", "svo=Ann,see,Bob", "length=3", "extras=false", "form=sentence")
    assert sorted(result.stdout.splitlines()) == ["Ann saw Bob.", "Ann sees Bob."]
    assert "Only 2 of the 10" in result.stderr


def test_a_bad_row_fails_in_its_place_and_the_rest_go_on(run, tmp_path):
    good = '{"svo": ["dog", "eat", "bread"], "n": 2, "id": "x"}'
    lines = [good, "{broken", '{"svo": "dog,eat,bread", "like": "(S (NP"}', good]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    result = run("mcts_nlg.run", "input=in.jsonl", "output=out.jsonl", ok=False)
    first, broken, unbalanced, last = rows_of((tmp_path / "out.jsonl").read_text())
    assert first == last and first["id"] == "x" and len(first["trees"]) == len(first["features"]) == 2
    assert "JSON" in broken["error"] and "Unbalanced" in unbalanced["error"] and unbalanced["cosines"] == []
    assert "line 2" in result.stderr and "2 of 4 rows failed" in result.stderr


def test_a_matched_file_is_csv_with_items_conditions_and_no_formulas(run, tmp_path):
    (tmp_path / "in.csv").write_text("item,subject,verb,object\n=1+1,dog,chase,cat\nb,=cmd,push,man\n")
    result = run("mcts_nlg.run", "input=in.csv", "conditions=[{voice:active},{voice:passive}]", "format=csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [(row["item"], row["voice"]) for row in rows] == [
        (i, v) for i in ("'=1+1", "b") for v in ("active", "passive")
    ]
    assert rows[1]["condition"] == "voice=passive" and rows[2]["subject"] == "'=cmd"


def test_an_input_or_a_model_is_never_overwritten(run, tmp_path):
    (tmp_path / "in.csv").write_text(TRIPLES)
    assert "also an input" in run("mcts_nlg.run", "input=in.csv", "output=./in.csv", ok=False).stderr
    assert (tmp_path / "in.csv").read_text() == TRIPLES
    (tmp_path / "model.safetensors").write_text("a model")
    arguments = ["input=in.csv", "output=model.safetensors", "format=text"]
    assert "holds a model" in run("mcts_nlg.run", *arguments, ok=False).stderr


@pytest.mark.parametrize("backend", ["loky", "ray"])
def test_workers_give_the_same_output(run, tmp_path, backend, monkeypatch):
    if backend == "ray":
        pytest.importorskip("ray")
        monkeypatch.setenv("RAY_ADDRESS", "local")
    header, *lines = TRIPLES.splitlines(keepends=True)
    (tmp_path / "in.csv").write_text(header + "".join(lines) * 80)
    alone = run("mcts_nlg.run", "input=in.csv", "format=jsonl").stdout
    assert run("mcts_nlg.run", "input=in.csv", "format=jsonl", "workers=2", f"backend={backend}").stdout == alone
    assert len(alone.splitlines()) == 240


def test_a_killed_batch_resumes_to_the_same_output(run, tmp_path):
    header, *lines = TRIPLES.splitlines(keepends=True)
    (tmp_path / "in.csv").write_text(header + "".join(lines) * 700)
    (tmp_path / "out.csv").write_text("earlier")
    arguments = ["input=in.csv", "output=out.csv", "n=2"]
    process = subprocess.Popen([sys.executable, "-m", "mcts_nlg.run", *arguments], cwd=tmp_path)
    while not (tmp_path / ".out.csv.progress").exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert "Resuming after" in run("mcts_nlg.run", *arguments).stderr
    assert (tmp_path / "out.csv").read_text() == run("mcts_nlg.run", "input=in.csv", "n=2", "format=csv").stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


def test_a_sweep_writes_each_run_in_its_own_folder(run, tmp_path):
    run("mcts_nlg.run", "--multirun", "svo=dog,eat,bread", "n=1,3", "experiment=default", "output=out.txt")
    assert [len(path.read_text().splitlines()) for path in sorted(tmp_path.glob("outputs/*/*/out.txt"))] == [1, 3]

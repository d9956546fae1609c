"""The commands on sentences, given pipes, tables and bad luck."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from gvae.corpus import encoding

LINES = ["A boy rides a horse.", '"Owls, too," she said.', "Two dogs sleep."]
TEXT = "".join(f"{line}\n" for line in LINES)
TSV = "id\tsentence\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(LINES))
CSV = "id,sentence\n" + "".join('{},"{}"\n'.format(n, line.replace('"', '""')) for n, line in enumerate(LINES))
JSON_LINES = "".join(json.dumps({"text": line}) + "\n" for line in LINES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT + "\n"),
        ("a.txt", TSV),
        ("a.txt", TSV.encode("utf-16")),
        ("a.csv", f"sentence\n{TEXT}"),
        ("a.json", json.dumps(LINES)),
        ("a.tsv", "".join(f"7\t{line}\t(ROOT (NP NN))\n" for line in LINES)),
        ("-", TEXT),
        ("-", CSV),
        ("-", JSON_LINES),
    ],
    ids=range(9),
)
def test_parse_gives_the_same_trees_from_any_form(command, space, pipe, tmp_path, name, content):
    content = content if isinstance(content, bytes) else content.encode()
    pipe(content) if name == "-" else (tmp_path / name).write_bytes(content)
    assert command("parse", f"input={name}")[:2] == (0, "".join(f"{tree}\n" for tree in space.parse(LINES)))


def test_a_pipe_is_indexed_whole_and_known_by_its_content(command, pipe, tmp_path):
    text, search = TEXT + "(NP DT NN)\n" * 2000, ("search", f"query={LINES[0]}", "k=2")
    (tmp_path / "a.txt").write_text(text)
    expected = command(*search, "input=a.txt")
    assert LINES[0] in expected[1]
    for _ in range(2):
        assert command(*search, f"input={pipe(text)}", "index=i") == expected
    assert "made again" in command(*search, f"input={pipe(LINES[2])}", "index=i")[2]


def test_a_small_pipe_is_embedded_and_an_empty_cell_keeps_its_row(command, space, pipe, tmp_path):
    pipe(f'sentence\n{LINES[0]}\n\n{LINES[2]}\n""\n')
    assert command("embed", "input=-", "output=v.npy")[0] == 1
    vectors = np.load(tmp_path / "v.npy")
    assert np.isnan(vectors).all(1).tolist() == [False, True, False, True]
    np.testing.assert_allclose(vectors[::2], space.encode(LINES[::2]), atol=1e-4)


def test_prepare_keeps_each_row_of_a_table_with_stray_quotes(command, tmp_path):
    texts = ['"Come in.', "Owls hoot.", 'Go away."', "Cats purr."]
    (tmp_path / "a.tsv").write_text("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert command("prepare", "input=a.tsv", "output=trees.tsv")[0] == 0
    assert [line.split("\t")[1] for line in (tmp_path / "trees.tsv").read_text().splitlines()] == texts


@pytest.mark.parametrize("arguments", [("embed", "output=v.npy"), ("search", "index=i")])
def test_a_run_that_takes_no_row_replaces_nothing(command, tmp_path, arguments):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    (tmp_path / "good.txt").write_text(TEXT)
    (tmp_path / "bad.txt").write_text("?!\n...\n")
    command(*arguments, "input=good.txt")
    before = contents()
    status, _, err = command(*arguments, "input=bad.txt")
    assert status == 1 and "No row of 'bad.txt' can be taken" in err and contents() == before


@pytest.mark.parametrize("damage", [lambda file: shutil.rmtree(file.parent), lambda file: os.truncate(file, 900)])
def test_an_index_that_lost_a_part_is_made_again(command, tmp_path, damage):
    (tmp_path / "a.txt").write_text(TEXT)
    search = ("search", "index=i", "query=NN")
    expected = command(*search, "input=a.txt")
    damage(next(tmp_path.glob("i/parts-*/0/*")))
    assert "Give its input=" in command(*search)[2]
    assert command(*search, "input=a.txt")[:2] == expected[:2] == command(*search)[:2]


def test_a_tilde_is_the_home_folder(command, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert command("sample", "n=1", "output=~/x.txt")[0] == 0
    assert command("search", "input=~/x.txt", "index=~/i")[0] == 0
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["i", "x.txt"] and not (tmp_path / "~").exists()


def test_a_job_on_a_file_limits_torchs_cache_of_batch_shapes(monkeypatch):
    monkeypatch.delenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", raising=False)
    encoding._load.__wrapped__(json.dumps([None, None, "cpu"]))
    assert int(os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"]) <= 64


@pytest.mark.skipif(os.name != "posix", reason="Windows hands no orphan to another parent")
def test_workers_end_when_their_parent_is_killed():
    script = (
        "import os, time; from gvae.io.batches import map_ordered\n"
        "for pid in map_ordered(lambda _: os.getpid(), range(9), 2): print(pid, flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.communicate(timeout=20)  # The pipe closes only when every worker has let go of it.

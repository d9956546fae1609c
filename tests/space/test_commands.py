import json
import shutil

import numpy as np
import pytest

from gvae import SyntaxSpace
from gvae.corpus import encoding
from gvae.latent.saved_index import load_index

LINES = ["A boy rides a horse.", "Two dogs are sleeping on a sofa.", "DT NN VBZ DT NN", "A crème brûlée on a plate."]
TOO_LONG = "word " * 400


@pytest.fixture
def write(tmp_path):
    def write_lines(lines, name="lines.txt"):
        (tmp_path / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
        return name

    return write_lines


def test_similarity_takes_sentences_as_typed(command, space):
    a, b = "The baker's dog (a pug) = ${x}, null.", "null"
    assert command("similarity", f"a={a}", f"b={b}")[:2] == (0, f"{space.similarity(a, b):.5f}\n")


def test_interpolate_and_sample_print_and_draw(command, space, tmp_path):
    _, out, _ = command("interpolate", f"a={LINES[0]}", f"b={LINES[1]}", "steps=4", "output=row.svg")
    assert out.splitlines() == [str(tree) for tree in space.interpolate(*LINES[:2], steps=4)]
    assert (tmp_path / "row.svg").read_text().count(">ROOT<") == 4
    _, out, _ = command("sample", "n=2", "seed=5", "draw=true")
    assert out.startswith(str(space.sample(2, seed=5)[0])) and "┴" in out


def test_embed_keeps_rows_aligned_and_names_bad_lines(command, space, write, tmp_path):
    status, _, err = command("embed", f"input={write([LINES[0], TOO_LONG, '', LINES[1], '', ''])}", "output=v.npy")
    vectors = np.load(tmp_path / "v.npy")
    assert status == 1 and "line 2:" in err and "line 3:" in err and "line 5" not in err
    assert np.isnan(vectors).all(1).tolist() == [False, True, True, False]
    np.testing.assert_allclose(vectors[[0, 3]], space.encode(LINES[:2]), atol=1e-4)


def test_embed_resumes_to_the_same_bytes_and_still_reports_earlier_lines(command, write, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "CHUNK_SIZE", 2)
    source, encode, firsts = write([TOO_LONG, *LINES * 2]), encoding._encode, []
    command("embed", f"input={source}", "output=whole.npy")

    def interrupted_once(*arguments):
        firsts.append(arguments[-1].first)
        if len(firsts) == 3:
            raise KeyboardInterrupt
        return encode(*arguments)

    monkeypatch.setattr(encoding, "_encode", interrupted_once)
    assert command("embed", f"input={source}", "output=v.npy")[0] == 130 and not (tmp_path / "v.npy").exists()
    status, _, err = command("embed", f"input={source}", "output=v.npy")
    assert status == 1 and "line 1:" in err and firsts == [0, 1, 3, 3, 5, 7]
    assert (tmp_path / "v.npy").read_bytes() == (tmp_path / "whole.npy").read_bytes()


def test_two_workers_write_what_one_does(command, run, write, tmp_path, clauses):
    source = write(clauses * 100)
    command("embed", f"input={source}", "output=one.npy")
    run("gvae.embed", f"input={source}", "output=two.npy", "workers=2")
    assert (tmp_path / "one.npy").read_bytes() == (tmp_path / "two.npy").read_bytes()


def test_files_as_people_save_them_give_the_clean_result(command, write):
    clean = command("diversity", f"input={write(LINES)}")
    text = write(["\ufeff" + "\r\n\r\n".join(f" {line}  " for line in LINES)], "my lines (1).txt")
    table = write(
        ["\ufeffMy captions", "", "ID; Caption\r", *(f"{n};{line}\r" for n, line in enumerate(LINES))], "t.csv"
    )
    assert command("diversity", f"input={text}") == command("diversity", f"input={table}") == clean
    assert clean[0] == 0 and "skeletons: 0.750" in clean[1]


def test_search_skips_a_bad_line_with_or_without_an_index(command, write):
    options = (f"query={LINES[0]}", "k=2", "format=jsonl")
    source = f"input={write([TOO_LONG, *LINES])}"
    streamed = command("search", source, *options)
    assert streamed[0] == 1 and "line 1:" in streamed[2]
    hits = [json.loads(line) for line in streamed[1].splitlines()]
    assert [(hit["position"], hit["text"], hit["distance"]) for hit in hits] == [(1, LINES[0], 0), (3, LINES[2], 0)]
    for arguments in ([source], [source], []):
        assert command("search", *arguments, "index=my.index", *options) == streamed


def test_a_file_with_no_usable_line_gives_no_result(command, write):
    assert command("search", f"input={write([TOO_LONG])}", "query=NN", "index=i", "format=jsonl")[:2] == (1, "")
    assert "nothing to measure" in command("diversity", "input=lines.txt")[2]
    assert "no text" in command("embed", f"input={write(['id,text'], 'header.csv')}", "output=v.npy")[2]


def test_an_index_is_reused_until_its_input_changes(command, write, tmp_path):
    def parts():
        return sorted(path.name for path in (tmp_path / "i").glob("parts-*"))

    command("search", f"input={write(LINES[:2])}", "index=i")
    first = parts()
    assert command("search", "input=lines.txt", "index=i", "query=NN")[0] == 0 and parts() == first
    _, out, err = command("search", f"input={write(LINES)}", "index=i", "query=NN")
    assert LINES[3] in out and "made again" in err and len(parts()) == 1 and parts() != first


def test_a_failed_rebuild_leaves_the_earlier_index(command, write, tmp_path):
    command("search", f"input={write(LINES)}", "index=i")
    write([*LINES, "\0"])
    assert command("search", "input=lines.txt", "index=i")[0] == 1
    assert LINES[3] in command("search", "index=i", "query=NN")[1]


def test_the_model_and_index_of_format_1_still_open(command, old_model):
    old, (index, _) = SyntaxSpace.load(old_model), load_index(old_model.parent / "index")
    skeleton = "(ROOT (S (NP DT NN) (VP VBZ (NP DT NN)) .))"
    assert str(old.decode(old.encode([skeleton]))[0]) == skeleton
    assert old.search(skeleton, index, k=1)[0] == (1, "A cook stirs the soup.", pytest.approx(1, abs=1e-4), 0)
    assert "another model" in command("search", f"index={old_model.parent / 'index'}", "query=NN")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("similarity a=NN", "two structures"),
        ("similarity a=NN b=NN checkpoint=nowhere", "no gvae model"),
        ("similarity a=NN b=NN checkpoint=cut", "cut short"),
        ("similarity a=Dogs b=NN parser=stanza parser.path=nowhere", "stanza.download"),
        ("interpolate a=NN b=NN stepz=3", "Did you mean steps"),
        ("sample n=-1", "out of range"),
        ("sample device=gpu7", "Unknown device"),
        ("embed input=lines.txt", "both files"),
        ("embed input=lines.txt output=lines.txt", ".npy"),
        ("embed input=missing.txt output=v.npy", "Cannot read"),
        ("embed input=cut/model.safetensors output=v.npy", "not UTF-8"),
        ("embed input=lines.txt output=lines.txt/v.npy", "Cannot write"),
        ("search input=lines.txt", "query"),
        ("search input=lines.txt query=NN k=0", "out of range"),
        ("search input=lines.txt query=NN index=model", "kind"),
        ("search input=lines.txt query=NN index=lines.txt", "is a file"),
        ("diversity", "no input"),
        ("diversity input=lines.txt format=jsn", "Did you mean json"),
        ("evaluate split=tset", "Did you mean test"),
    ],
)
def test_a_bad_command_gets_one_line_and_changes_no_file(command, write, tmp_path, old_model, arguments, message):
    write(LINES)
    shutil.copytree(old_model, tmp_path / "model")
    (tmp_path / "cut").mkdir()
    (tmp_path / "cut/model.safetensors").write_bytes((old_model / "model.safetensors").read_bytes()[:-9])
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    status, out, err = command(*arguments.split())
    assert (status, out, len(err.splitlines())) == (1, "", 1) and message in err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before

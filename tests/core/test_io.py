import gzip
import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from gvae import InputError
from gvae.io.files import atomic, read_lines
from gvae.io.folder import MODEL_FILE, load_folder, save_folder
from gvae.io.resumable import fingerprint, resumable
from gvae.io.tables import Columns, column_name, read_rows

CLEAN = "subject,verb,object\ndog,eat,crème brûlée\nNA,null,1\n"
ROWS = [{"subject": "dog", "verb": "eat", "object": "crème brûlée"}, {"subject": "NA", "verb": "null", "object": "1"}]


def rows_of(path):
    columns = Columns("a verb column", lambda names: "verb" in names and "subject" in names)
    rows = [row for _, row in read_rows(path, columns)]
    return [{column_name(k): v for k, v in row.items()} if isinstance(row, dict) else row for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "My triples, version 2\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
        'Object,SUBJECT, Verb,\n"crème brûlée",dog,eat,\n1,NA,null,',
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_rows(tmp_path, text):
    (path := tmp_path / "my [1] (copy).CSV").write_bytes(text.encode())
    assert rows_of(path) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\x89PNG\0\0", "not UTF-8"),
        ("a.csv", CLEAN.encode("cp1252"), 'not UTF-8.*in Excel, "CSV UTF-8"'),
        ("a.csv", b"dog,eat,bread", "needs a header"),
        ("a.csv", b"subject,verb,verb\na,b,c", "two columns"),
        ("a.xlsx", b"PK\x03\x04 and no more", "no whole .xlsx workbook"),
        ("a.csv", b"x" * 2_000_000, "characters"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "gzip"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path / name)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_damaged_tables_give_rows_or_an_input_error(tmp_path, name):
    rng, n_read = random.Random(0), 0
    for _ in range(500):
        data = bytearray((CLEAN if name == "a.csv" else "\n".join(map(json.dumps, ROWS))).encode())
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(data))
            data[place : place + 1] = rng.choice([b'"', b",", b"\r", b"\n", b"\0", b"\xff", b"[" * 2000, b"", b";"])
        (tmp_path / name).write_bytes(data)
        try:
            assert all(isinstance(row, dict | str | InputError) for row in rows_of(tmp_path / name))
            n_read += 1
        except InputError as error:
            assert "\n" not in str(error)
    assert n_read > 50


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    (path := tmp_path / "a.txt").write_text("earlier")
    with pytest.raises(InputError, match="No space"), atomic(path) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert list(read_lines(path)) == [(1, "earlier")] and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("job", "expected"), [("same", b"one two"), ("changed", b"two")])
def test_a_draft_resumes_only_for_the_same_job(tmp_path, job, expected):
    with pytest.raises(KeyboardInterrupt), resumable(tmp_path / "out", "same") as draft:
        draft.append(b"one ", 1)
        raise KeyboardInterrupt
    with open(tmp_path / ".out.partial", "ab") as partial:
        partial.write(b"torn")
    with resumable(tmp_path / "out", job) as draft:
        with pytest.raises(InputError, match="Another run"), resumable(tmp_path / "out", job):
            pass
        draft.append(b"two", 1)
    assert (tmp_path / "out").read_bytes() == expected


def test_a_pipe_that_was_looked_into_still_gives_every_line_and_is_known_by_them(tmp_path, pipe):
    (file := tmp_path / "a.txt").write_text("".join(f"x + {n}\n" for n in range(20_000)))
    path = pipe(file.read_text())
    assert next(read_lines(path)) == (1, "x + 0")
    assert list(read_lines(path)) == list(read_lines(file))
    assert fingerprint("job", path) == fingerprint("job", file) != fingerprint("job", pipe("x\n"))


def write_at_once(path):
    with atomic(path) as stream:
        stream.write(b"new")


def write_in_steps(path):
    with resumable(path, "job") as draft:
        draft.append(b"new", 1)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
@pytest.mark.parametrize("write", [write_at_once, write_in_steps])
@pytest.mark.parametrize("mode", [0o600, 0o444])
def test_a_replaced_file_keeps_its_mode(tmp_path, write, mode):
    (path := tmp_path / "out").touch()
    path.chmod(mode)
    write(path)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)


def test_work_finishes_where_a_held_lock_cannot_be_deleted_as_on_windows(tmp_path, monkeypatch):
    unlink = Path.unlink

    def unlink_unless_held(path, **options):
        if path.suffix == ".lock":
            raise PermissionError(13, "The file is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_unless_held)
    write_in_steps(tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == b"new"


def test_a_model_of_another_kind_a_newer_format_or_cut_short_is_refused(tmp_path):
    save_folder(tmp_path, "index", {"a": 1}, {"x": np.arange(100)})
    assert load_folder(tmp_path, "index").settings == {"a": 1}
    with pytest.raises(InputError, match="kind 'index'"):
        load_folder(tmp_path, "gvae")
    file = tmp_path / MODEL_FILE
    file.write_bytes(file.read_bytes()[:-8])
    with pytest.raises(InputError, match="cut short"):
        load_folder(tmp_path, "index")
    save_file({"x": np.arange(1)}, file, {"header": json.dumps({"kind": "index", "format": 99, "settings": {}})})
    with pytest.raises(InputError, match="Upgrade"):
        load_folder(tmp_path, "index")

import gzip
import random

import pytest

from gvae import InputError
from gvae.io.treebank import read_records, read_trees

A = "(ROOT (S (NP (NNS Owls)) (, ,) (VP (VBP hoot)) (. .)))"
B = "(ROOT (NP (DT A) (NN crêpe) (: ;) (. .)))"
INDENTED = "( (S\n\t(NP-SBJ (NNS Owls))\n    (, ,)\t(VP (VBP hoot))\n(. .)) )\n\n(TOP\n(NP (DT A) (NN crêpe) (: ;)))\n"
LAYOUTS = {
    "one a line": f"{A}\n{B}\n",
    "one line": f"{A} {B}",
    "many lines": INDENTED,
    "comments": f"*x* Copyright (C) *x*\n# first\n{A}\n# second (of two\n{B}\n",
    "title and empty rows": f"My trees (draft)\n\n  {A}  \n\n\n{B}\n",
    "windows": f"\ufeff{A}\r\n{B}\r\n",
    "rows": f'7\t"Owls, hoot\t{A}\n8\t(A) crêpe\t{B}\n',
    "rows that start with a bracket": f"(Owls) hoot\t{A}\n(A crêpe)\t{B}\n",
    "rows with a header": f"Trees\t\t\n Tree \tText\tID\n{A}\tx\t7\n\t\t\n{B}\t(NP x)\t8\n",
    "rows that look like a comment and a header": f"#7\ttree\t{A}\n#8\ttree\t{B}\n",
    "commas": f'7,"Owls, hoot","{A}"\n8,A crêpe,{B}\n',
    "line breaks in cells": f'id,text,tree\n7,"Owls\nhoot\n","{A}"\n8,A crêpe,{B}\n',
    "semicolons": f'id;tree\n7;{A}\n8; "{B}"\n',
    "quotes that pair up across rows": f'a\t"Owls hoot\t{A}\nb\tA crêpe"\t{B}\n',
    "rows under unknown names": f"My trees\nkey\twords\tparse\n7\tx\t{A}\n8\ty\t{B}\n",
    "semicolons with no header": f'7;{A}\n8;"{B}"\n',
    "turns of speech": f"( (CODE (SYM SpeakerA1) (. .) ))\n{A}\n(ROOT (CODE <TURN>))\n{B}\n",
    "JSON Lines": f'{{"tree": "{A}"}}\n{{"tree": "{B}"}}\n',
    "one quoted column": f'"{A}"\n{B}\n',
}


def write(folder, text, name="my trees [1].mrg"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_trees(tmp_path, layout):
    assert list(map(str, read_trees(write(tmp_path, LAYOUTS[layout])))) == [A, B]


def test_a_folder_is_read_in_order_without_its_hidden_files_and_notes(tmp_path):
    (tmp_path / "b").mkdir()
    write(tmp_path / "b", gzip.compress(B.encode()), "1.mrg.gz")
    for name, text in {"a.mrg": A, ".a.partial": "(ROOT", "README": "(See below", "empty.mrg": ""}.items():
        write(tmp_path, text, name)
    assert list(map(str, read_trees(tmp_path))) == [A, B]


def test_a_file_of_a_folder_that_gives_no_tree_is_named(tmp_path):
    write(tmp_path, A, "a.mrg")
    write(tmp_path, "[S [NP Owls] [VP hoot]]\n", "square.mrg")
    with pytest.raises(InputError, match="square.mrg' holds no trees"):
        list(read_trees(tmp_path))


@pytest.mark.parametrize("layout", ["many lines", "rows with a header"])
def test_a_pipe_gives_its_trees_each_time_that_it_is_read(pipe, layout):
    pipe(gzip.compress(LAYOUTS[layout].encode()))
    assert [list(map(str, read_trees("-"))) for _ in range(2)] == [[A, B]] * 2


@pytest.mark.parametrize("count", ["2.0", "2E+00"])
def test_a_count_may_be_written_as_a_spreadsheet_writes_it(tmp_path, count):
    assert len(list(read_trees(write(tmp_path, f"count\ttree\n{count}\t{A}\n")))) == 2


def test_rows_give_their_group_and_count(tmp_path):
    assert [(r.group, r.count) for r in read_records(write(tmp_path, LAYOUTS["rows"]))] == [("7", 1), ("8", 1)]
    assert [r.group for r in read_records(write(tmp_path, LAYOUTS["rows with a header"]))] == ["7", "8"]
    counted = write(tmp_path, "count\ttree\n3\t(ROOT (NP DT NN .))\n")
    assert [(r.group, r.count) for r in read_records(counted)] == [("", 3)]
    assert list(map(str, read_trees(counted))) == ["(ROOT (NP DT NN .))"] * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{A}\n{B[:-1]}\n{A}\n", "line 2: Unbalanced"),
        (f"{A}\n{B})\n", "line 2: Unbalanced"),
        (f"{A}\n\n(S\n (NP NN)\n", "line 3: Unbalanced"),
        (f"1\tOwls\t{A[:-1]}\n2\tx\t{B}\n", "line 1: Unbalanced"),
        (f"1\tOwls\t{A[:20]}\n2\tx\t{B}\n", "line 1: Unbalanced"),
        (f"{A[1:]}\n{B}\n", "line 1: .* is not one tree"),
        (f"{A}\nstray words\n", "line 2: 'stray words' is not one tree"),
        (f"1\tx\t{A}\n2\tno tree\n", "line 2: .* is not one tree"),
        (f"{A}\n(S (NPP DT NN))\n", "line 2: 'NPP' is not"),
        (f"count\ttree\n-1\t{A}\n", "line 2: The count"),
        (f"count\ttree\n1.5\t{A}\n", "line 2: The count"),
        (f"1\tno tree\t\n2\tx\t{A}\n", "starts with '1"),
        ("(S " * 10_000 + "NN" + ")" * 10_000, "line 1: .* nested over"),
        ("(S\n" * 100_000, "line 1: .* nested over"),
        ("A dog barks.\nSo does a seal (loudly).\n", "holds no trees"),
        ("", "is empty"),
        (b"\x89PNG\x00\xff", "not UTF-8"),
    ],
    ids=lambda value: repr(value[-24:]),
)
def test_a_broken_treebank_is_named_by_file_and_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"bad.mrg.*{message}"):
        list(read_trees(write(tmp_path, content, "bad.mrg")))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_damaged_files_give_trees_or_one_line(tmp_path, layout):
    rng = random.Random(layout)
    for _ in range(100):
        text = list(LAYOUTS[layout])
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(["", "(", ")", "\n", "\t", '"', ",", ";", " ", "\r", "²", "-"])
        try:
            assert all(tree.label == "ROOT" for tree in read_trees(write(tmp_path, "".join(text))))
        except InputError as error:
            assert "\n" not in str(error)

import gzip
import json
import random
import signal
import subprocess
import sys

import pytest

from gvae import InputError
from gvae.corpus import preparation
from gvae.corpus.entries import read_corpus
from gvae.corpus.preparation import Job, Tally, prepare
from gvae.io.treebank import read_records, read_trees

TEXTS = ["An owl, asleep.", 'The baker\'s "crème brûlée"', "null"]
ROWS = [
    {"image_id": image, "id": n, "caption": text} for n, (image, text) in enumerate(zip((7, 9, 7), TEXTS, strict=True))
]
COCO = json.dumps({"info": {"annotations": [{"caption": "no"}]}, "annotations": ROWS, "images": [{"id": 7}]})
CORPORA = {
    "coco.json": COCO,
    "marked [1].JSON": f"\ufeff{COCO}\r\n",
    "results.json": json.dumps(ROWS, indent=2),
    "rows.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "lines.json": "\n".join(map(json.dumps, ROWS)),
    "rows.csv": 'Mine\r\n\r\n Text ;Image ID\r\nAn owl, asleep.;7\r\n;\r\n"The baker\'s ""crème brûlée""";9\r\nnull;7',
    "rows.tsv": "id\tsentence\n" + "".join(f"{row['image_id']}\t{row['caption']}\n" for row in ROWS),
}


def write(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def prepared(source, output, report=lambda n_done, complaints: None):
    return prepare(Job(source, output, {"name": "builtin"}), report)


@pytest.mark.parametrize("name", CORPORA)
def test_every_format_gives_the_same_sentences_and_images(tmp_path, name):
    entries = read_corpus(write(tmp_path, name, CORPORA[name]))
    assert [(entry.group, entry.text) for entry in entries] == list(zip("797", TEXTS, strict=True))


@pytest.mark.parametrize("output", ["trees.tsv", "trees.tsv.gz", "trees.csv", "trees.mrg"])
def test_what_is_written_reads_back_with_its_images(tmp_path, parser, output):
    source = write(tmp_path, "coco.json.gz", gzip.compress(COCO.encode()))
    assert prepared(source, tmp_path / output) == Tally(n_trees=3)
    records = list(read_records(tmp_path / output))
    assert [record.tree for record in records] == parser.parse(TEXTS)
    assert [record.group for record in records] == ([""] * 3 if "mrg" in output else list("797"))


@pytest.mark.parametrize("output", ["trees.tsv", "trees.csv"])
def test_awkward_cells_stay_one_inert_row(tmp_path, parser, output):
    texts = ["(NP (NN tab))\tand\nline", "=cmd|dog", "tree", '"Open quote; (S x)']
    source = write(tmp_path, "in.jsonl", "\n".join(json.dumps({"id": "#@", "text": text}) for text in texts))
    prepared(source, tmp_path / output)
    assert list(read_trees(tmp_path / output)) == parser.parse(texts)
    assert "'=cmd|dog" in (tmp_path / output).read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.json", COCO[:-30], "not whole JSON"),
        ("empty.json", "", "is empty"),
        ("other.json", '{\n"images": []\n}', "no list of annotations"),
        ("deep.json", "[" * 100_000, "nested over"),
        ("boxes.json", '{"annotations": [{"bbox": [1, 2]}]}', "no sentence"),
        ("wrong.csv", "a,b\n1,2\n", "needs a header with the column 'caption'"),
        ("marks.txt", "...\n???\n", "no sentence"),
        ("empty.txt", "\n", "is empty"),
        ("binary.txt", b"\x89PNG\x00\xff", "not UTF-8"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unusable_file_is_refused_and_leaves_nothing(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        prepared(write(tmp_path, name, content), tmp_path / "trees.tsv")
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_damaged_json_gives_entries_or_one_line(tmp_path):
    rng = random.Random(0)
    for _ in range(400):
        text = list(COCO)
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(["", *'[]{}",:\\1', "\\ud800", "9" * 5000, "1e999"])
        try:
            entries = list(read_corpus(write(tmp_path, "damaged.json", "".join(text))))
            assert all(isinstance(entry.text, str | InputError) for entry in entries)
        except InputError as error:
            assert "\n" not in str(error)


def test_an_interrupted_run_resumes_only_if_its_input_is_unchanged(tmp_path, monkeypatch):
    monkeypatch.setattr(preparation, "CHUNK_SIZE", 2)
    source, output = write(tmp_path, "in.txt", "Owls hoot\n\n...\nA cat\nA dog\nGo\nStop"), tmp_path / "out.tsv.gz"
    tally = prepared(source, tmp_path / "whole.tsv.gz")

    def interrupt(n_done, complaints):
        if n_done > 4:
            raise KeyboardInterrupt

    for change, expected_reports in (("", [6, 7]), (" now", [2, 4, 6, 7])):
        with pytest.raises(KeyboardInterrupt):
            prepared(source, output, interrupt)
        source.write_text(source.read_text() + change)
        reports = []
        assert prepared(source, output, lambda n_done, _, reports=reports: reports.append(n_done)) == tally
        assert reports == expected_reports
        assert (output.read_bytes() == (tmp_path / "whole.tsv.gz").read_bytes()) == (not change)


def test_a_killed_run_finishes_on_two_workers_with_the_same_output(run, tmp_path):
    lines = [f"Owl {n}" for n in range(4 * preparation.CHUNK_SIZE)]
    lines[preparation.CHUNK_SIZE] = ""  # Its message says that the first chunk is stored.
    source = write(tmp_path, "in.txt", "\n".join(lines))
    arguments = ["gvae.prepare", "input=in.txt", "output=out.tsv"]
    with subprocess.Popen([sys.executable, "-m", *arguments], cwd=tmp_path, stderr=subprocess.PIPE) as killed:
        assert any(b"is empty" in line for line in killed.stderr)
        killed.kill()
    assert killed.returncode == -signal.SIGKILL
    assert not (tmp_path / "out.tsv").exists()
    run(*arguments, "workers=2")
    prepared(source, tmp_path / "whole.tsv")
    assert (tmp_path / "out.tsv").read_bytes() == (tmp_path / "whole.tsv").read_bytes()


def test_bad_lines_are_reported_and_the_others_go_on(run, tmp_path):
    write(tmp_path, "in.txt", f"Owls hoot.\n\n{'word ' * 400}\n?!\nA cat.\n")
    messages = run("gvae.prepare", "input=in.txt", "output=out.tsv", ok=False).stderr
    assert "line 2: The text is empty" in messages
    assert "has 400 words, and the parser reads up to 100" in messages
    assert "line 4: '?!' has no words" in messages
    assert [tree.text for tree in read_trees(tmp_path / "out.tsv")] == ["Owls hoot .", "A cat ."]
    printed = run("gvae.parse", "input=in.txt", "skeleton=true", ok=False).stdout
    assert printed == "(ROOT (S (NP NNS) (VP VBP) .))\n\n\n\n(ROOT (NP DT NN .))\n"


def test_parse_takes_text_as_typed(run, parser):
    text = "The baker's crème, ${x} = null"
    assert run("gvae.parse", f"text={text}").stdout == f"{parser.parse([text])[0]}\n"


@pytest.mark.parametrize(("output", "message"), [("in.txt", "also an input"), ("out.xls", "Cannot tell the format")])
def test_a_wrong_output_is_refused(tmp_path, output, message):
    with pytest.raises(InputError, match=message):
        prepared(write(tmp_path, "in.txt", "Owls hoot."), tmp_path / output)
    assert (tmp_path / "in.txt").read_text() == "Owls hoot."

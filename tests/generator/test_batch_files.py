"""Files of requests as people write them."""

import csv
import io
import json

import pytest

from mcts_nlg.batch import job

TRIPLES = [["dog", "eat", "bread"], ["cat", "chase", "mouse"]]
BODY = "dog,eat,bread\ncat,chase,mouse\n"
OBJECTS = [dict(zip(("subject", "verb", "obj"), triple, strict=True)) for triple in TRIPLES]


@pytest.fixture
def batch(command, pipe, tmp_path):
    def answer(name, content, *arguments):
        pipe(content) if name == "-" else (tmp_path / name).write_text(content)
        return command("mcts_nlg.run", f"input={name}", "n=1", *arguments)

    return answer


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"subject,predicate,object\n{BODY}"),
        ("a.csv", f"Head,Relation,Tail\n{BODY}"),
        ("a.csv", f"subjet,verb,objects\n{BODY}"),
        ("a.csv", BODY),
        ("a.tsv", BODY.replace(",", "\t")),
        ("a.json", json.dumps(OBJECTS, indent=2)),
        ("a.json", json.dumps(TRIPLES)),
        ("a.json", json.dumps(BODY.split())),
        ("-", "\n".join(map(json.dumps, OBJECTS))),
        ("-", BODY),
    ],
    ids=range(10),
)
def test_each_form_of_a_file_gives_the_same_sentences(batch, generator, name, content):
    expected = [generator.generate(triple, n=1)[0].text for triple in TRIPLES]
    status, out, _ = batch(name, content)
    assert (status, out.splitlines()) == (0, expected)


def test_a_table_may_have_no_object_column(batch, generator):
    assert batch("a.csv", "subject,verb\ndog,sleep\n")[:2] == (0, generator.generate("dog,sleep", n=1)[0].text + "\n")
    assert "name that column object" in batch("a.csv", "subject,verb,food\ndog,eat,bread\n")[2]


@pytest.mark.parametrize("header", ["subject,action,thing", "id,subject,label"])
def test_a_header_that_lacks_a_part_is_not_taken_for_a_triple(batch, header):
    status, out, err = batch("a.csv", f"{header}\n{BODY}")
    assert (status, out) == (1, "") and "needs a header" in err


@pytest.mark.parametrize("name", ["subject-number", "Subject Number", "subjectNumber"])
def test_an_option_is_understood_however_its_words_are_joined(batch, name):
    assert "dogs" in batch("a.csv", f"subject,verb,object,{name}\ndog,eat,bread,plural\n")[1].lower()


@pytest.mark.parametrize(
    ("name", "value", "meant"),
    [
        ("Tenses", "past", "tense"),
        ("lenght", "99", "length"),
        ("voise", "passive", "voice"),
        ("negate", "true", "negated"),
        ("includes", "park", "include"),
        ("subj_num", "plural", "subject_number"),
    ],
)
def test_a_misspelt_option_is_named(batch, name, value, meant):
    status, out, err = batch("a.csv", f"subject,verb,object,{name}\ndog,eat,bread,{value}\n")
    assert (status, out) == (1, "") and f"line 2: {name!r} is no option. Did you mean {meant}?" in err


OWN = {
    **{"id": "0", "Image ID": "007", "speed": "3", "line": "12", "likes": "5", "from": "Ann", "excluded": "yes"},
    **{"sense": "2", "step": "3", "head": "x", "relation": "on", "model": "t5", "task": "read", "seed2": "1"},
    **{"text": "Mine.", "group": "b", "z": "-0.5", "score": "0.25", "condition": "A", "note": "check"},
}


def test_the_users_own_columns_come_back_as_given(batch):
    table = f"subject,verb,object,{','.join(OWN)}\ndog,eat,bread,{','.join(OWN.values())}\n"
    status, out, _ = batch("a.csv", table, "format=csv")
    [row] = csv.DictReader(io.StringIO(out))
    assert status == 0 and row["item"] == "0" and row["score"] != "0.25"
    assert {name: row.get(f"input_{name}", row.get(name)) for name in OWN} == OWN
    [record] = rows_of(batch("a.csv", table, "format=jsonl")[1])
    assert {name: record["input_note" if name == "note" else name] for name in OWN} == OWN


def test_a_key_that_only_a_later_row_has_gets_a_column(batch):
    lines = [{"svo": TRIPLES[0]}, {"svo": TRIPLES[1], "box": [1, 2]}]
    out = batch("a.jsonl", "\n".join(map(json.dumps, lines)), "format=csv")[1]
    assert [row["box"] for row in csv.DictReader(io.StringIO(out))] == ["", "[1, 2]"]


def test_an_output_can_be_given_back_as_input(batch):
    out = batch("a.csv", BODY, "format=jsonl")[1]
    assert batch("a.jsonl", out, "format=jsonl")[1] == out


def test_a_batch_whose_rows_all_fail_replaces_nothing(batch, tmp_path):
    (tmp_path / "out.txt").write_text("earlier")
    status, _, err = batch("a.csv", "subject,verb,object\ndog,,bread\n", "output=out.txt")
    assert status == 1 and "others were written" not in err
    assert {path.name: path.read_text() for path in tmp_path.glob("*out*")} == {"out.txt": "earlier"}


@pytest.mark.parametrize(("second", "resumes"), [(BODY, True), ("man,ride,horse\nboy,fly,kite\n", False)])
def test_a_piped_batch_resumes_only_for_the_same_rows(batch, tmp_path, monkeypatch, second, resumes):
    answer_chunk = job._answer_chunk

    def stop_at_the_second(its_job, chunk):
        if chunk[0][0] == 2:
            raise KeyboardInterrupt
        return answer_chunk(its_job, chunk)

    monkeypatch.setattr(job, "CHUNK_SIZE", 1)
    with monkeypatch.context() as patch:
        patch.setattr(job, "_answer_chunk", stop_at_the_second)
        assert batch("-", BODY, "output=out.txt")[0] == 130
    assert ("Resuming" in batch("-", second, "output=out.txt")[2]) == resumes
    assert (tmp_path / "out.txt").read_text() == batch("-", second)[1]

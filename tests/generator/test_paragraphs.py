"""Knowledge graphs, paragraphs, and tables with one fact a row."""

import csv
import json

import pytest

from gvae import InputError


@pytest.mark.parametrize(
    ("svo", "expected"),
    [
        ("Holt_Field,runwayLength,1873.0", "The runway length of Holt Field is 1873.0."),
        ("Holt_Field,zorp,Leeds", "The zorp of Holt Field is Leeds."),
        ("Holt_Field,operator,Skyways", "Holt Field is operated by Skyways."),
        ("Holt_Field,completionDate,1931", "Holt Field was completed in 1931."),
        ("Holt_Field,numberOfGates,12", "Holt Field has 12 gates."),
        ("Mira_Holt,awards,Turing_Award", "The award of Mira Holt is the Turing Award."),
        ("Mira_Holt,nativeName,Mirka", "The native name of Mira Holt is Mirka."),
        ("Mira_Holt,inExileWhileMayor,Tom_Ray", "Mira Holt was in exile while Tom Ray was mayor."),
        ("Mira_Holt,deathDate,1990-03-02", "Mira Holt died on 1990-03-02."),
        ("Mira_Holt,club,Leeds_United; Mira_Holt,club,Ajax", "The clubs of Mira Holt are Leeds United and Ajax."),
        (
            "Mira_Holt,birthPlace,Leeds; Leeds,mayor,Tom_Ray; Mira_Holt,genre,Jazz",
            "Mira Holt was born in Leeds, and her genre is Jazz. The mayor of Leeds is Tom Ray.",
        ),
    ],
)
def test_a_relation_gets_a_plain_and_true_wording(generator, svo, expected):
    assert generator.generate(svo, paragraph=True)[0].text == expected


def test_a_bare_word_is_a_noun_only_where_relations_are_expected(generator):
    assert generator.generate("Ann,club,Ajax", relations=True)[0].text == "The club of Ann is Ajax."
    assert generator.generate("Ann,club,Bob")[0].text == "Ann clubs Bob."


def test_a_user_can_word_a_relation(generator, tmp_path):
    (tmp_path / "wordings.csv").write_text("Relation;Wording\nalmaMater;studied at\n")
    for wordings in (tmp_path / "wordings.csv", {"almaMater": "studied at"}):
        assert generator.generate("Mira_Holt,almaMater,Yale", wordings=wordings)[0].text == "Mira Holt studied at Yale."


def test_a_pronoun_is_used_only_where_nothing_else_could_be_meant(generator):
    facts = [["Mary", verb, target] for verb, target in (("own", "a car"), ("like", "jazz"), ("visit", "Rome"))]
    more = [["Mary", "teach", "physics"], ["Mary", "speak", "French"]]
    assert ". She " in generator.generate(facts + more, paragraph=True)[0].text
    assert "She " not in generator.generate([*facts[:2], ["Mary", "visit", "Susan"], *more], paragraph=True)[0].text


def test_two_hundred_facts_are_each_said_once(generator):
    facts = [
        [f"Site_{k // 5}", ["area", "owner", "height", "region", "mascot"][k % 5], f"Value_{k}x"] for k in range(200)
    ]
    first, second = generator.generate(facts, paragraph=True, n=2)
    assert first.text != second.text and all(first.text.count(f"Value {k}x") == 1 for k in range(200))
    with pytest.raises(InputError, match="paragraph=true"):
        generator.generate(facts)


def test_neighbouring_rows_of_a_group_are_one_request(command, tmp_path):
    rows = "image,subject,predicate,object\n7,cup,on,table\n7,cup,is,red\n8,dog,on,beach\n7,cat,on,bed\n"
    (tmp_path / "scenes.csv").write_text(rows)
    assert command("mcts_nlg.run", "input=scenes.csv", "output=out.jsonl", "group=image", "n=1", "extras=false")[0] == 0
    answers = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [answer["image"] for answer in answers] == ["7", "8", "7"]
    assert answers[0]["sentences"] == ["A red cup on a table."]
    status, _, err = command("mcts_nlg.run", "input=scenes.csv", "group=imag")
    assert status == 1 and "Did you mean image" in err


def test_latin_lists_hold_each_item_once_and_each_condition_equally(command, tmp_path):
    (tmp_path / "items.csv").write_text(
        "subject,verb,object\n" + "".join(f"the {noun},help,the boy\n" for noun in "nurse judge pilot clerk".split())
    )
    conditions = "conditions=[{voice:active},{voice:passive}]"
    assert command("mcts_nlg.run", "input=items.csv", "output=out.csv", conditions, "lists=latin")[0] == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    for number in "12":
        own = [row for row in rows if row["list"] == number]
        assert [row["item"] for row in own] == list("1234")
        assert sorted(row["voice"] for row in own) == ["active", "active", "passive", "passive"]

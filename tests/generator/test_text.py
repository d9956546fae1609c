"""Rewriting a sentence."""

import json

import pytest

from gvae import InputError
from gvae.syntax.tree import Tree
from mcts_nlg.content.repairs import repaired


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "The committee has approved the new budget.",
            {"voice": "passive"},
            "The new budget has been approved by the committee.",
        ),
        ("The reports were signed by her on Monday.", {"voice": "active"}, "She signed the reports on Monday."),
        (
            "The man who is waiting outside can fix the boiler.",
            {"form": "question"},
            "Can the man who is waiting outside fix the boiler?",
        ),
        ("Does Ann know anyone in Paris?", {"form": "sentence"}, "Ann knows someone in Paris."),
        ("She bought some apples.", {"negated": True}, "She did not buy any apples."),
        ("They didn't see anything.", {"negated": False}, "They saw something."),
        ("She left when the dogs were barking.", {"tense": "present"}, "She leaves when the dogs are barking."),
        ("I wait until he comes and sits down.", {"tense": "past"}, "I waited until he came and sat down."),
        ("We hired Ann, the best vet.", {"voice": "passive"}, "Ann, the best vet, was hired by us."),
        ("We are poor, but the bank trusts us.", {"voice": "passive"}, "We are poor, but we are trusted by the bank."),
        ("The claim was proven by Ann.", {"voice": "active"}, "Ann proved the claim."),
        ("He has never lied.", {"negated": False}, "He has lied."),
        ("She opens the door and leaves.", {"tense": "past"}, "She opened the door and left."),
        ("She opened the door and left.", {"form": "question"}, "Did she open the door and leave?"),
        (
            "The firm will quickly repay the $5 loan.",
            {"voice": "passive"},
            "The $5 loan will be quickly repaid by the firm.",
        ),
        ("The girl hurt herself.", {"subject_number": "plural"}, "The girls hurt themselves."),
        ("The clerk gave a coin to the boy.", {"use": "double-object"}, "The clerk gave the boy a coin."),
        ("The chef baked a cake in the kitchen.", {"ask": "subject"}, "Who baked a cake in the kitchen?"),
        ("Yesterday, the chef baked a cake.", {"avoid": "fronting"}, "The chef baked a cake yesterday."),
        ("It was the chef who baked the cake.", {"avoid": "cleft"}, "The chef baked the cake."),
        ("The chef said that the cake was ready.", {"use": "that-omission"}, "The chef said the cake was ready."),
        ("Mainly small firms are served by the bank.", {"voice": "active"}, "The bank serves mainly small firms."),
        ("As President, I welcome the plan.", {"form": "question"}, "As President, do I welcome the plan?"),
        ("The hall was built and was sold.", {"tense": "present"}, "The hall is built and is sold."),
        ("Ann, a vet, later treated the dog.", {"voice": "passive"}, "The dog was later treated by Ann, a vet."),
        ("Barry, 21, was robbed by a boy.", {"voice": "active"}, "A boy robbed Barry, 21."),
        ("The wall was built in 1900, by two masons.", {"voice": "active"}, "Two masons built the wall in 1900."),
        ("The tool was made by Leslie Spring.", {"voice": "active"}, "Leslie Spring made the tool."),
        ("She asked Bob a question.", {"voice": "passive"}, "Bob was asked a question by her."),
        ("They accused the man of theft.", {"voice": "passive"}, "The man was accused of theft by them."),
        ("Police found the gun in a bin.", {"voice": "passive"}, "The gun was found by police in a bin."),
        ("She earns 40 dollars a day.", {"voice": "passive"}, "40 dollars a day are earned by her."),
        ("Ann, a vet, treated the dog.", {"voice": "passive"}, "The dog was treated by Ann, a vet."),
        ("He ran so fast that he fell.", {"tense": "present"}, "He runs so fast that he falls."),
        ("He painted the door red.", {"voice": "passive"}, "The door was painted red by him."),
        ("I'd probably stay.", {"negated": True}, "I probably would not stay."),
        ("They named the baby Emma.", {"voice": "passive"}, "The baby was named Emma by them."),
        ("She knows, doesn't she?", {"form": "sentence"}, "She knows."),
        ("Ann lives in the U.S.", {"form": "question"}, "Does Ann live in the U.S.?"),
        ("She is loved by all.", {"voice": "active"}, "All love her."),
        ("The firm sold the plant, he said.", {"voice": "passive"}, "The plant was sold by the firm, he said."),
        ("She is not here.", {"contractions": True}, "She isn't here."),
        ("You must close the door.", {"modal": "should"}, "You should close the door."),
        (
            "A journalist exposed the scheme.",
            {"like": "It was a child who found the key."},
            "It was a journalist who exposed the scheme.",
        ),
    ],
)
def test_a_change_is_made_and_nothing_else(generator, text, options, expected):
    assert generator.generate(text=text, **options)[0].text == expected


@pytest.mark.parametrize(
    "text",
    [
        "The cake was baked by a chef.",
        "If it rains, we'll stay at home (as usual).",
        "Who did the senator attack?",
        "Close the door!",
        "The chef baked a cake, didn't he?",
        "She called the plan “a 50% gamble”.",
    ],
)
def test_a_text_that_already_obeys_comes_back_as_it_is(generator, text):
    assert generator.generate(text=text)[0].text == text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("It costs five dollars.", {"voice": "passive"}, "has no passive"),
        ("The fence was painted.", {"voice": "active"}, "does not say who"),
        ("She left last week.", {"tense": "present"}, "conflicts with 'last week'"),
        ("The race took place on Monday.", {"voice": "passive"}, "fixed phrase"),
        ("The box contains nails.", {"voice": "passive"}, "no passive in this sense"),
        ("Every child raised their hand.", {"voice": "passive"}, "points back"),
        ("He did not buy a car but a van.", {"negated": False}, "keep its negation"),
        ("The storm lasted three hours.", {"voice": "passive"}, "is no object"),
        ("He promised me to come early.", {"voice": "passive"}, "belongs to its subject"),
        ("They sold the house;", {"form": "question"}, "more were to follow"),
        ("Only then did I see the gate.", {"form": "question"}, "before its subject"),
        ("She held her own.", {"voice": "passive"}, "points back"),
        ("The cake was eaten in May, by the way.", {"voice": "active"}, "does not say who"),
        ("You had better leave.", {"form": "question"}, "no ordinary auxiliary"),
        ("Close the door.", {"voice": "passive"}, "conflicts"),
        ("The report must be finished by Friday.", {"voice": "active"}, "does not say who"),
        ("The bench was placed by the river.", {"voice": "active"}, "does not say who"),
        ("Nothing was said by anyone.", {"voice": "active"}, "before the negation"),
        ("It is believed by many that he lied.", {"voice": "active"}, "only stands for"),
        ("He got arrested by the police.", {"voice": "active"}, "cannot be told"),
        ("Nobody came.", {"negated": False}, "makes the text negative"),
        ("Who baked the cake?", {"form": "sentence"}, "a part that asks"),
        ("A dog on a red mat.", {"negated": True}, "Cannot rewrite"),
        ("The dog barked. The cat left.", {"negated": True}, "more than one sentence"),
    ],
)
def test_what_english_does_not_allow_is_refused_with_the_reason(generator, text, options, message):
    with pytest.raises(InputError, match=message):
        generator.generate(text=text, **options)


@pytest.mark.parametrize(
    ("wrong", "mended"),
    [
        (
            "(VP (VBD built) (NP (DT a) (NN mill)) (SBAR (WHNP (WDT which)) (S (VP (VBD fell)))))",
            "(VP (VBD built) (NP (NP (NP (DT a) (NN mill)) (SBAR (WHNP (WDT which)) (S (VP (VBD fell)))))))",
        ),
        (
            "(VP (VP (VBD sat)) (VP (, ,) (VP (VBD ate))) (CC and) (VP (VBD left)))",
            "(VP (VP (VBD sat)) (, ,) (VP (VBD ate)) (CC and) (VP (VBD left)))",
        ),
    ],
)
def test_brackets_that_parsers_get_wrong_are_mended(wrong, mended):
    assert str(repaired(Tree.from_brackets(wrong))) == mended


def test_content_prints_as_facts_and_is_taken_in_their_place(generator):
    content = generator.read("The chef gave the boy a cake that Mary had baked.")
    assert str(content) == "the chef,gave,a cake,to the boy; Mary,had baked,a cake"
    assert (
        generator.generate(content, negated=True)[0].text == "The chef did not give the boy a cake that Mary had baked."
    )


def test_a_batch_of_sentences_gives_content_that_can_be_edited_and_given_back(command, tmp_path):
    (tmp_path / "in.txt").write_text("The dog chased the cats.\nA dog on a red mat.\nAnn has a car.\n")
    status, _, err = command("mcts_nlg.run", "input=in.txt", "output=out.jsonl", "negated=true", "n=1")
    first, bad, last = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert status == 1 and "line 2" in err and "Cannot rewrite" in bad["error"]
    assert [first["sentences"], last["sentences"]] == [
        ["The dog did not chase the cats."],
        ["Ann does not have a car."],
    ]
    (tmp_path / "again.jsonl").write_text(json.dumps({"svo": ["the fox", *first["content"][1:]]}))
    assert command("mcts_nlg.run", "input=again.jsonl", "n=1")[1] == "The fox chased the cats.\n"

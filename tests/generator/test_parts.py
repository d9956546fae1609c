"""Typed parts: where a noun phrase ends, and that its words come out as they went in."""

import random

import pytest

from gvae import InputError

PLAIN = {"tense": "past", "aspect": "simple", "extras": False, "form": "sentence", "n": 1}


@pytest.mark.parametrize(
    ("verb", "thing"),
    [
        ("buy", "Apple shares"),
        ("send", "Christmas cards"),
        ("read", "Harry Potter books"),
        ("read", "Shakespeare plays"),
        ("hold", "her daughter"),
        ("see", "Emily"),
        ("plan", "the September 11 talks"),
        ("eat", "half the cake"),
        ("choose", "the old one"),
        ("hire", "outside consultants"),
        ("blame", "poor living conditions"),
        ("make", "a good down payment"),
        ("make", "such an error"),
        ("own", "25 %"),
        ("describe", "the people whom the storm had trapped"),
        ("describe", "a man anxious to leave"),
        ("film", "that scene of the play"),
    ],
)
def test_one_thing_is_not_cut_in_two(generator, verb, thing):
    text = generator.generate(["they", verb, thing], voice="passive", **PLAIN)[0].text
    assert text.lower().startswith((f"{thing.lower()} was ", f"{thing.lower()} were "))


@pytest.mark.parametrize(
    ("svo", "options", "expected"),
    [
        ("she,eat,a piece of apple pie", {}, "She ate a piece of apple pie."),
        ("she,draw,a picture of elephant", {}, "She drew a picture of an elephant."),
        ("she,draw,a picture of an owl", {}, "She drew a picture of an owl."),
        ("she,want,a kind of boat", {}, "She wanted a kind of boat."),
        ("she,hear,a gasp of surprise", {}, "She heard a gasp of surprise."),
        ("she,help,those in need", {}, "She helped those in need."),
        ("she,want,better living conditions for the poor", {}, "She wanted better living conditions for the poor."),
        ("she,visit,most beautiful city", {}, "She visited the most beautiful city."),
        ("she,feed,biggest dog", {}, "She fed the biggest dog."),
        ("only adults,use,the pool", {}, "Only adults used the pool."),
        ("they,sell,books,as well", {}, "They sold books as well."),
        ("they,eat,,at ten o'clock", {}, "They ate at ten o'clock."),
        ("she,leave,the firm,just weeks after the vote", {}, "She left the firm just weeks after the vote."),
        ("she,point,remote", {}, "She pointed a remote."),
        ("the door,fly,open", {}, "The door flew open."),
        ("peasants,till,the soil", {}, "Peasants tilled the soil."),
        ("she,tell,Bob stories", {"voice": "passive"}, "Bob was told stories by her."),
        ("she,ask,Bob a question", {"voice": "passive"}, "Bob was asked a question by her."),
        ("she,call,me,a liar", {}, "She called me a liar."),
        ("the time,has come", {"aspect": "perfect", "tense": "present"}, "The time has come."),
        ("she,has also set,a record", {"aspect": "perfect", "tense": "present"}, "She has also set a record."),
        ("the boys,gobbled down,the cake", {}, "The boys gobbled down the cake."),
        ("he,began,to pace slowly", {}, "He began to pace slowly."),
        ("birds,dart,,from tree to tree", {}, "Birds darted from tree to tree."),
        ("the door,flew,open", {}, "The door flew open."),
        ("the crowd,fell,silent", {}, "The crowd fell silent."),
        ("the debt,reach,$1 trillion", {}, "The debt reached $1 trillion."),
        ("she,give,them,a chance to set things right", {}, "She gave them a chance to set things right."),
        ("the staff,were,late", {}, "The staff were late."),
        ("the shares,fell,ten points", {}, "The shares fell ten points."),
        (
            "the taxis,block,the road",
            {"use": "pseudo-cleft", "focus": "subject"},
            "What blocked the road was the taxis.",
        ),
    ],
)
def test_a_part_is_said_as_english_has_it(generator, svo, options, expected):
    assert generator.generate(svo, **PLAIN | options)[0].text == expected


@pytest.mark.parametrize(
    "svo", ["the strike,take,place", "she,take,part", "people,take,part", "the flood,happen,a surprise"]
)
def test_what_is_no_true_object_leads_no_passive(generator, svo):
    with pytest.raises(InputError, match="fixed phrase|no passive"):
        generator.generate(svo, voice="passive")


@pytest.mark.parametrize(
    ("name", "word"),
    [("Herr Schmidt", "who"), ("Queen Elizabeth", "who"), ("Microsoft", "which"), ("Upper Zemblashire", "which")],
)
def test_a_name_gets_the_pronoun_of_its_kind(generator, name, word):
    text = generator.generate(f"Ann,like,{name}; {name},change", main=1, use="subject-relative")[0].text
    assert f"{name}, {word} " in text


def test_no_pseudo_cleft_parts_a_reflexive_from_its_pronoun(generator):
    texts = [each.text for each in generator.generate("we,pride,ourselves,on our work", use="pseudo-cleft")]
    assert texts and not [text for text in texts if text.startswith("The ones")]


@pytest.mark.parametrize(
    ("subject", "verb"),
    [("the poor", "want"), ("the Irish", "want"), ("the public", "wants"), ("the Dane", "wants")],
)
def test_an_adjective_for_a_class_of_people_is_plural(generator, subject, verb):
    assert generator.generate([subject, "want", "peace"], tense="present")[0].text.endswith(f" {verb} peace.")


def test_a_shade_stands_before_its_colour(generator):
    assert "light green wall" in generator.generate("wall,is,light; wall,is,green; clock,on,wall")[0].text


def test_stuff_stays_bare_after_a_verb_that_brings_in_new_things(generator):
    assert generator.generate("police,fire,tear gas")[0].text == "Police fire tear gas."


def test_a_place_with_a_first_name_is_no_person(generator):
    facts = "Adam_Lind_Airport,runwayLength,1873.0; Adam_Lind_Airport,runwayName,North"
    assert " his " not in generator.generate(facts, paragraph=True)[0].text


def test_a_noun_describes_a_thing_unless_it_names_its_kind(generator):
    assert "traffic sign" in generator.generate("sign,is,traffic; sign,on,pole")[0].text
    assert not [each for each in generator.generate("hammer,is,tool; man,hold,hammer") if "tool hammer" in each.text]


def test_no_typed_word_is_lost_from_a_random_part(generator):
    pieces = "the;that;her;two;old;living;rooms;dog;of;for;in;who;slept;Ann's;24;times;to;run;and".split(";")
    rng, n_answered = random.Random(0), 0
    for _ in range(300):
        words = rng.sample(pieces, rng.randint(2, 6))
        try:
            text = generator.generate(["they", "see", " ".join(words)], voice="active", **PLAIN)[0].text.lower()
        except InputError:
            continue
        n_answered += 1
        assert not [word for word in words if word.lower() not in text], (words, text)
    assert n_answered > 50

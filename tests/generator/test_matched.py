import re
from collections import Counter

import pytest

from gvae import InputError

VOICES = [{"voice": "active"}, {"voice": "passive"}]
GRAMMAR = set("is are was were be been being has have had do does did will by not".split())


def content(sentence, verb):
    words = re.findall(r"[\w-]+", sentence.text.lower())
    return Counter(word.replace("an", "a") for word in words if word not in GRAMMAR and not word.startswith(verb))


def test_voices_with_their_swapped_twins(generator):
    sentences = generator.matched("the dog,chase,the cat", VOICES, swap=True, tense="past", aspect="simple")
    assert [(s.condition, s.text) for s in sentences] == [
        ("voice=active", "The dog chased the cat."),
        ("voice=active swapped", "The cat chased the dog."),
        ("voice=passive", "The cat was chased by the dog."),
        ("voice=passive swapped", "The dog was chased by the cat."),
    ]


@pytest.mark.parametrize(
    ("conditions", "options"),
    [
        (VOICES, {}),
        (VOICES, {"length": "9-14"}),
        (VOICES, {"include": "park", "swap": True}),
        ([{"tense": tense} for tense in ("present", "past", "future")], {}),
        ([{"negated": False}, {"negated": True}], {"length": "8-12"}),
        ([{"form": form} for form in ("sentence", "question", "fragment")], {}),
        ([{"form": form} for form in ("fragment", "sentence")], {}),
        ([{"like": "A cat saw a bird."}, {"like": "Was a bird seen by a cat?"}], {}),
    ],
)
@pytest.mark.parametrize(("svo", "verb"), [("woman,push,man", "push"), ("dog,chase,owl", "chas")])
def test_a_set_differs_only_in_what_its_conditions_name(generator, svo, verb, conditions, options):
    sentences = generator.matched(svo, conditions, **options)
    assert len({s.text for s in sentences}) == len(conditions) * (2 if options.get("swap") else 1)
    assert all(content(s, verb) == content(sentences[0], verb) for s in sentences), [s.text for s in sentences]
    named = {name for condition in conditions for name in condition}
    for feature in {"tense", "aspect", "voice", "form"} - named if "like" not in named else ():
        assert len({s.features[feature] for s in sentences} - {None}) == 1, [s.text for s in sentences]


def test_a_change_of_number_keeps_the_article(generator):
    one, many = generator.matched(
        "dog,chase,cat", "[{subject_number:singular},{subject_number:plural}]", tense="past", aspect="simple"
    )
    assert one.text.replace("dog", "dogs") == many.text


@pytest.mark.parametrize(
    ("svo", "conditions", "options", "expected"),
    [
        (
            "the chef,give,a cake,to the boy",
            [{"use": "double-object"}, {"use": "prepositional-dative"}],
            {"tense": "past"},
            ["The chef gave the boy a cake.", "The chef gave a cake to the boy."],
        ),
        (
            None,
            [
                {"svo": "the judge,smile; the judge,thank,the nurse", "use": "subject-relative"},
                {"svo": "the judge,smile; the nurse,thank,the judge", "use": "object-relative"},
            ],
            {"tense": "past", "main": 1},
            ["The judge who thanked the nurse smiled.", "The judge who the nurse thanked smiled."],
        ),
        (
            "the key to the cabinet,be,rusty",
            [{}, {"svo": "the key to the cabinets,be,rusty", "violate": "agreement"}],
            {},
            ["The key to the cabinet is rusty.", "The key to the cabinets are rusty."],
        ),
    ],
)
def test_the_classic_designs(generator, svo, conditions, options, expected):
    sentences = generator.matched(svo, conditions, **options)
    assert [sentence.text for sentence in sentences] == expected
    assert [s.features.get("violate") for s in sentences] == [group.get("violate") for group in conditions]


def test_an_impossible_condition_is_named(generator):
    with pytest.raises(InputError, match="voice=passive conflicts"):
        generator.matched("man,have,car", VOICES)

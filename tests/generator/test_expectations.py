"""What the lexicon's build makes of a language model's chances. The model here is a table of phrases."""

import numpy as np
import pytest

from mcts_nlg.english.determiners import BARE, COUNTED
from mcts_nlg.fitting.lexicon.expectations import name_lines, noun_lines


class Table:
    """Gives each listed phrase, with the word after it, its chance after any opening."""

    def __init__(self, chances):
        self._chances = chances

    def chances(self, opening, words, endings):
        last = opening.split()[-1]
        before = f"{last} " if last in ("a", "an", "the", "his") else ""
        found = [self._chances.get(before + word + end, 1e-9) for word in words for end in endings]
        return np.reshape(found, (len(words), len(endings)))


def entries(word, chances):
    return {table: fields for table, _, *fields in noun_lines(Table(chances), [word])}


@pytest.mark.parametrize(
    ("chances", "traits"),
    [
        ({"zoetrope.": 8, "the zoetrope.": 2}, "mass"),
        ({"a zoetrope.": 3, "the zoetrope.": 3, "zoetropes.": 3, "zoetrope.": 1}, "count"),
    ],
)
def test_a_noun_is_counted_or_mass_as_it_is_used(chances, traits):
    found = entries("zoetrope", chances)
    assert found["noun"][-1] == traits
    assert [bool(found["determiners"][column]) for column in (COUNTED, BARE)] == [traits == "count", traits == "mass"]


def test_an_animal_with_a_plural_verb_has_an_unmarked_plural():
    assert entries("okapi", {"okapi are": 5, "an okapi is": 2, "okapis are": 1})["noun"][0] == "okapi"
    assert entries("tapir", {"tapirs are": 5, "a tapir is": 2, "the tapir is": 1})["noun"][0] == ""


def test_a_word_that_is_seldom_a_noun_is_left_alone():
    assert not entries("red", {"red.": 1})


def test_names_give_their_odds_to_their_ending():
    names = [f"{start}ova" for start in "bcdfgh"]
    chances = {f"{name.title()}, {word}": odds for name in names for word, odds in (("who", 7.39), ("which", 1))}
    lines = set(name_lines(Table(chances), names))
    assert {("person", "bova", "2.0"), ("person ending", "ova", "2.0")} <= lines
    assert not [line for line in lines if line[:2] == ("person ending", "bova")]

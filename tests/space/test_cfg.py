import random

import pytest

from gvae import InputError
from gvae.io.grammar_file import read_grammar
from gvae.io.locations import DATA
from gvae.syntax.cfg import StringParser
from gvae.syntax.derivation import build_automaton, derive

SUMS = "S -> S '+' T | T\nT -> 'x' | '(' S ')'\n"


def grammar_from(tmp_path, text):
    (tmp_path / "my grammar (1).cfg").write_bytes(text.encode())
    return read_grammar(tmp_path / "my grammar (1).cfg")


@pytest.mark.parametrize(
    ("name", "text", "tokens"),
    [
        ("equations", "sin( x*2 )+exp(1)", "sin( x * 2 ) + exp( 1 )"),
        ("smiles", "ClC(Br)=C", "Cl C ( Br ) = C"),
        ("smiles", "[As]c:c$*.[Pt++][CH3:12] some name 2", "[ As ] c : c $ * . [ Pt ++ ] [ C H 3 : 1 2 ]"),
        ("smiles", "C[Co@OH12]\tN", "C [ Co @OH 1 2 ]"),
        ("smiles", "CSn1cccc1", "C S n 1 c c c c 1"),
        ("smiles", "[Sn+2].F/C=C\\[13C@@H](N)O", "[ Sn + 2 ] . F / C = C \\ [ 1 3 C @@ H ] ( N ) O"),
    ],
)
def test_the_example_grammars_parse_and_derive_their_strings(name, text, tokens):
    grammar = read_grammar(DATA / "grammars" / f"{name}.cfg")
    tree = StringParser(grammar).parse(text)
    assert tree.tags() == tokens.split()
    assert grammar.tree(derive(build_automaton(grammar), grammar.flatten([tree])).rules()[0]) == tree


def test_a_stated_start_and_a_token_named_as_a_nonterminal(tmp_path):
    grammar = grammar_from(tmp_path, "A -> 'A' [0.5] | '' [0.5]\n%start B\nB -> A 'New York' A\n")
    assert str(StringParser(grammar).parse("A New York")) == "(B (A A) New York (A))"


def test_a_grammar_as_people_save_it_is_the_same_grammar(tmp_path):
    saved = "\ufeff# Sums\r\n\r\n  " + SUMS.replace("\n", " \t\r\n\r\n")
    assert grammar_from(tmp_path, saved) == grammar_from(tmp_path, SUMS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -> A 'x'", "no rule for 'A'"),
        ("%start T\nS -> 'x'", "no rule for 'T'"),
        ("S -> 'x' | A\nA -> A 'y'", "'A' never ends"),
        ("S -> 'x'\nS = 'y'", "line 2"),
        ("# nothing", "No productions"),
        ("", "is empty"),
        ("S ->" + " 'x'" * 51, "too large"),
    ],
)
def test_a_bad_grammar_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        grammar_from(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [("x + y", "starts 'y'"), ("x +", "does not derive"), (" ", "empty"), ("x+" * 10**5, "tokens")],
    ids=lambda text: text[:9],
)
def test_a_bad_string_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        StringParser(grammar_from(tmp_path, SUMS)).parse(text)


def test_fuzzed_grammars_and_strings_give_a_tree_or_an_input_error(tmp_path):
    rng, n_trees = random.Random(0), 0
    for _ in range(400):
        pieces = SUMS.split(" ")
        pieces[rng.randrange(len(pieces))] = rng.choice(
            ["", "|", "S", "''", "' '", "'", "%start", "\n", "[2]", "[.]", "\\"]
        )
        try:
            parser = StringParser(grammar_from(tmp_path, " ".join(pieces)))
            text = "".join(rng.choices(["x", "x", "+x", " ", "(", ")"], k=rng.randint(1, 3)))
            assert "".join(parser.parse(text).text.split()) == "".join(text.split())
            n_trees += 1
        except InputError as error:
            assert "\n" not in str(error)
    assert n_trees > 10

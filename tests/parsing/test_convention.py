import random

import pytest

from gvae import InputError, Tree
from gvae.syntax.convention import normalise
from gvae.syntax.tree import PHRASES, TAGS


def normalised(text, partial=False):
    return str(normalise(Tree.from_brackets(text), partial))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("( (S (NP-SBJ=2 NNS) (VP VBP) .))", "(S (NP NNS) (VP VBP) .)"),
        ("(TOP (S (NP NNS) (VP VBP (ADVP|PRT RB RB))))", "(S (NP NNS) (VP VBP (ADVP RB RB)) .)"),
        ("(SQ (VBZ Is) (NP (PRP it)))", "(SQ (VBZ Is) (NP (PRP it)) (. ?))"),
        ("(S (NP-SBJ (-NONE- *)) (VP (VB Go) (NP (-NONE- *T*-1))) (. !))", "(S (VP (VB Go)) (. !))"),
        ("(NP (NP (NN tea)) (SBAR (-NONE- *ICH*-1)))", "(NP (NN tea) (. .))"),
        ("(NP (NML (NN ice) (NN cream)) (NN van))", "(NP (NN ice) (NN cream) (NN van) (. .))"),
        ("(NP (ADJP (NN sun) (HYPH -) (VBN dried)) (NNS figs))", "(NP (JJ sun-dried) (NNS figs) (. .))"),
        ("(NP (NML (PP (IN off) (HYPH -) (NP (NN road)))) (NN car))", "(NP (JJ off-road) (NN car) (. .))"),
        ("(NP (NN son) (HYPH -) (IN in) (HYPH -) (NN law))", "(NP (NN son-in-law) (. .))"),
        ("(VP VBZ (ADJP RB HYPH VBN))", "(VP VBZ (ADJP JJ) .)"),
        ("(NP (NN tea) (HYPH -))", "(NP (NN tea) (: -) (. .))"),
        ('(INTJ (" ") (UH No) (. .) (" "))', "(INTJ (`` ``) (UH No) (. .) ('' ''))"),
        ("(NP (-LSB- [) (ADD a.org) (-RSB- ]))", "(NP (-LRB- [) (NN a.org) (-RRB- ]) (. .))"),
        ("(VP (VBZ is) (ADJP-PRD fit))", "(VP (VBZ is) (JJ fit) (. .))"),
        (
            "(ROOT (S (NP (DT ) (NN )) (VP (VBZ ) (ADJP (RB ) (HYPH ) (VBN ))) (. )))",
            "(S (NP DT NN) (VP VBZ (ADJP JJ)) .)",
        ),
        ("(S (CODE <TURN>) (NP (PRP I)) (VP (VBP see)) (SU /) (-DFL- E_S))", "(S (NP (PRP I)) (VP (VBP see)) (. .))"),
        ("(NP (EDITED (RM (-DFL- [)) (DT a) (IP (-DFL- +))) (DT an) (RS (-DFL- ])))", "(NP (X (DT a)) (DT an) (. .))"),
        ("(VP (AUX has) (VP (AUX been) (AUXG being)))", "(VP (VBZ has) (VP (VBN been) (VBG being)) (. .))"),
        ("(S (AUX (MD can)) (VP (AUX have)) (VP (AUX are)))", "(S (MD can) (VP (VB have)) (VP (VBP are)) (. .))"),
        ("(S (EDITED (NP PRP)) (NP (NP PRP)))", "(S (X (NP PRP)) (NP (NP PRP)) .)"),
    ],
)
def test_treebank_habits_become_the_convention(given, expected):
    assert normalised(given) == f"(ROOT {expected})"


def test_only_a_partial_tree_keeps_empty_phrases():
    assert normalised("(S (NP-SBJ) (VP VBZ (NP)))", partial=True) == "(ROOT (S (NP) (VP VBZ (NP)) .))"
    assert normalised("(SQ)", partial=True) == "(ROOT (SQ))"
    with pytest.raises(InputError, match=r"\(NP\) is empty"):
        normalised("(S (NP) (VP VBZ))")


@pytest.mark.parametrize(
    ("given", "message"),
    [("(ADVV RB RB)", "Did you mean ADVP"), ("(NP DT vbz)", "Did you mean VBZ"), ("(S (-NONE- *))", "no words")],
)
def test_what_cannot_be_converted_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        normalised(given)


def random_tree(rng, depth, word):
    if depth == 0 or rng.random() < 0.4:
        return Tree(rng.choice(["NN", "JJ", "HYPH", "HYPH", "-NONE-", '"', ".", "NFP", "-RRB-"]), (), word)
    label = rng.choice(["NP", "NP-SBJ", "NML", "ADJP", "S", "TOP", "", "META", "NN"])
    return Tree(label, tuple(random_tree(rng, depth - 1, word) for _ in range(rng.randint(1, 4))))


@pytest.mark.parametrize("word", ["w", ""])
def test_any_tree_ends_in_the_convention_and_stays_there(word):
    rng = random.Random(0)
    for _ in range(1000):
        tree = normalise(Tree("S", (Tree("DT", (), word), random_tree(rng, 4, word))))
        top, *nodes = tree.nodes()
        assert top.label == "ROOT"
        assert all(node.label in (TAGS if node.is_leaf else PHRASES) for node in nodes)
        assert all(bool(leaf.word) == bool(word) for leaf in tree.leaves())
        assert "." in tree.tags()
        assert normalise(tree) == tree == Tree.from_brackets(str(tree))

import random

import pytest
from omegaconf import OmegaConf

from gvae.io.locations import CONF
from gvae.syntax.tree import Tree
from mcts_nlg.fitting.build import fit_generator
from mcts_nlg.fitting.paper import fit_paper
from mcts_nlg.stored.model import Model

# Subjects, verbs (-s, past, -ing), objects, adjectives and places that go together.
SCENES = (
    ("dog cat goat", "eat eats ate eating", "bread apple carrot", "hungry crisp", "kitchen barn"),
    ("boy girl team", "play plays played playing", "soccer tennis match", "quick muddy", "park field"),
    ("man woman clerk", "write writes wrote writing", "letter note poem", "long polite", "office library"),
)


def invent_tree(rng):
    subjects, verbs, objects, adjectives, places = (words.split() for words in rng.choice(SCENES))

    def phrase(nouns):
        determiner, adjective = f"(DT {rng.choice(['a', 'the', 'the', 'this'])})", f"(JJ {rng.choice(adjectives)})"
        return f"(NP {rng.choice(['', determiner, determiner, determiner + adjective])} (NN {rng.choice(nouns)}))"

    place = f"(PP (IN {rng.choice(['in', 'in', 'near'])}) {phrase(places)})"
    rest = phrase(objects) + rng.choice(["", "", place, "(ADVP (RB slowly))"])
    predicate = rng.choice(
        [
            f"(MD can) (VP (VB {verbs[0]}) {rest})",
            f"(VBZ {verbs[1]}) {rest}",
            f"(VBD {verbs[2]}) {rest}",
            f"(VBZ is) (VP (VBG {verbs[3]}) {rest})",
        ]
    )
    opening = rng.choice([""] * 9 + [f"{place} (, ,)"])
    return Tree.from_brackets(f"(ROOT (S {opening} {phrase(subjects)} (VP {predicate}) (. .)))")


@pytest.fixture(scope="session")
def trees():
    rng = random.Random(0)
    rare = "(ROOT (S (NP (DT the) (JJ lanky) (NN dog)) (VP (VBD ate) (NP (NN bread))) (. .)))"
    return [invent_tree(rng) for _ in range(400)] + [Tree.from_brackets(rare)] * 3


@pytest.fixture(scope="session")
def fitted(trees):
    return fit_generator(lambda: trees)


@pytest.fixture(scope="session")
def stored(trees, fitted):
    return fit_paper(lambda: trees, fitted)


@pytest.fixture(scope="session")
def model(stored):
    return Model(stored)


@pytest.fixture(scope="session")
def settings():
    return OmegaConf.to_container(OmegaConf.load(CONF / "search" / "paper.yaml"))

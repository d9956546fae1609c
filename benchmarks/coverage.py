"""The share of people's sentences whose exact skeleton the steering grammar derives.

    python -m benchmarks.coverage --data DIR [--split val] [--show 20]

A slot may hold any shape that it takes for one of the fitted corpus's commoner triples, or for a few with pronouns,
names and "be". Marks are not checked, since the sentence's own triple and options are not known.
"""

import argparse
import functools
import itertools
from collections import defaultdict
from pathlib import Path

from mcts_nlg.grammar.plan import Planner, Style

from gvae.cli.display import table
from gvae.errors import InputError
from gvae.io.treebank import read_trees
from mcts_nlg.request.options import Request
from mcts_nlg.search import tokens
from mcts_nlg.search.hint import spell
from mcts_nlg.search.rules import SYMBOL
from mcts_nlg.skeletons import known_triples
from mcts_nlg.stored.model import Model

OTHER_TRIPLES = [
    ("she", "pick up", "it"),
    ("Alice", "know", "Bob"),
    ("this", "be", "something"),
    ("dogs", "next to", "each other"),
    ("cup", "in front of", "this"),
    ("sky", "be", "blue"),
    ("dogs", "stand", ""),
    ("bus", "parked on", "the Main Street"),
    ("a Sony phone", "full of", "a Wii"),
]


def rule_shapes():
    planner, shapes = Planner(Model.load()), defaultdict(set)
    for triple in [*known_triples(planner.model), *OTHER_TRIPLES]:
        try:
            rules = planner.plan(Request(triple), Style(steered=True, modal="can")).rules
        except InputError:
            continue
        run = (rules.tokens & tokens.SHAPE).tolist()
        for head in rules.heads.tolist():
            shapes[head[SYMBOL]].add(tuple(run[head[1] : head[2]]))
    return shapes


def derives(shapes, run):
    @functools.cache
    def ends(token, start):
        if token & tokens.KIND != tokens.SYMBOL:
            return {start + 1} if run[start : start + 1] == [token] else set()
        found = set()
        for shape in shapes[token >> 2]:
            places = {start}
            for item in shape:
                if not (places := {end for place in places for end in ends(item, place)}):
                    break
            found |= places
        return found

    return len(run) in ends(tokens.symbol_token(0), 0)


def is_counted(tree):
    """Up to 12 words, with a verb directly followed by its NP."""
    n_words = sum(any(map(str.isalnum, leaf.word)) and leaf.label != "POS" for leaf in tree.leaves())
    pairs = (pair for node in tree.nodes() for pair in itertools.pairwise(node.children))
    return n_words <= 12 and any(a.label.startswith("VB") and b.label == "NP" for a, b in pairs)


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cli.add_argument("--data", type=Path, required=True)
    cli.add_argument("--split", default="test")
    cli.add_argument("--show", type=int, default=0, help="print this many sentences that are not derived")
    args = cli.parse_args()
    grammar, rows = rule_shapes(), []
    for corpus in ("coco", "snli"):
        trees = list(filter(is_counted, read_trees(args.data / f"{corpus}.{args.split}.tsv.gz")))
        missed = [tree for tree in trees if not derives(grammar, spell(tree))]
        rows.append((f"{corpus}.{args.split}", len(trees), 1 - len(missed) / len(trees)))
        for tree in missed[: args.show]:
            print(tree.skeleton(), tree.text)
    print(table(("data", "sentences", "derived"), rows))

"""An example of syntax, and how near a batch of skeletons is to it."""

import difflib

import numpy as np

from gvae.errors import InputError, quote
from gvae.space import SyntaxSpace
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import FlatTrees, flatten
from gvae.syntax.tree import Tree
from mcts_nlg.english import closed
from mcts_nlg.request import MAX_LENGTH

_SMALLEST = {"VP": "VBZ", "ADJP": "JJ", "ADVP": "RB", "PP": "IN", "PRT": "RP", "WHNP": "WDT", "SBAR": "IN"}
_WORDS_PER_HOLE = 2.5


class Example:
    def __init__(self, space: SyntaxSpace, item: str | Tree) -> None:
        self._space = space
        self.tree = space.structure(item, partial=True)
        n_holes = sum(map(_is_hole, self.tree.nodes()))
        self.is_partial = n_holes > 0
        n_words = sum(leaf.label[0].isalpha() and leaf.label != "POS" for leaf in self.tree.leaves())
        if n_words + n_holes > MAX_LENGTH:
            raise InputError(f"The example {quote(item)} has over {MAX_LENGTH} words. Give a shorter one.")
        self.n_words = n_words + _WORDS_PER_HOLE * n_holes
        filled = _fill(self.tree, Tree(""), [])
        self._flat = flatten([filled])
        self.code = space.encode([filled])[0]

    @property
    def is_question(self) -> bool:
        top = self.tree.children[0]
        return top.label in ("SQ", "SBARQ") or top.children[-1:] == (Tree(".", (), "?"),)

    @property
    def is_negated(self) -> bool:
        """A skeleton has no words, but only "not" stands as a bare RB in a clause or a verb phrase."""
        clauses = (node for node in self.tree.nodes() if node.label in ("S", "SQ", "VP"))
        adverbs = [child.word for node in clauses for child in node.children if child.label == "RB"]
        return any(not word or word.lower() in closed.NEGATIONS for word in adverbs)

    @property
    def modal(self) -> str:
        words = [(leaf.word or "").lower() for leaf in self.tree.leaves() if leaf.label == "MD"]
        return {"ca": "can", "wo": "will"}.get(words[0], words[0]) if words else ""

    def _filled(self, flat: FlatTrees) -> FlatTrees:
        """Return the example as filled from each skeleton, or just once if it is whole."""
        if not self.is_partial:
            return self._flat
        trees = map(flat.tree, range(flat.n_trees))
        return flatten(_fill(self.tree, tree, list(tree.nodes())) for tree in trees)

    def cosines(self, flat: FlatTrees) -> np.ndarray:
        targets = self._space.encode_flat(self._filled(flat)) if self.is_partial else self.code
        return cosines(self._space.encode_flat(flat), targets)

    def distances(self, flat: FlatTrees) -> tuple[np.ndarray, np.ndarray]:
        """Return the tree distances, and the same on the scale of the cosine: 1 - 2 distance / nodes."""
        own, others, rows = shapes(self._filled(flat)), shapes(flat), np.arange(flat.n_trees)
        found = distances(own, rows * self.is_partial, others, rows)
        return found, 1 - 2 * found / (np.diff(own.starts) + np.diff(others.starts))


def cosines(codes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Rounded, so that the order of a sum cannot change a result. A tree that the model cannot hold gets -1."""
    codes, targets = codes.astype(np.float64), targets.astype(np.float64)
    found = (codes * targets).sum(-1) / np.sqrt((codes**2).sum(-1) * (targets**2).sum(-1))
    return np.nan_to_num(found.round(4), nan=-1)


def _is_hole(node: Tree) -> bool:
    return not node.is_leaf and not node.children


def _fill(example: Tree, sentence: Tree, anywhere: list[Tree]) -> Tree:
    """Put in each hole the sentence's phrase in that place, or else its first phrase with that label."""
    if _is_hole(example):
        smallest = Tree(example.label, (Tree(_SMALLEST.get(example.label, "NN"), (), ""),))
        return next((node for node in (sentence, *anywhere) if node.label == example.label), smallest)
    if example.is_leaf:
        return example
    partners = [Tree("")] * len(example.children)
    wanted, found = ([child.label for child in node.children] for node in (example, sentence))
    for first, other, size in difflib.SequenceMatcher(None, wanted, found).get_matching_blocks():
        partners[first : first + size] = sentence.children[other : other + size]
    return Tree(example.label, tuple(_fill(*pair, anywhere) for pair in zip(example.children, partners, strict=True)))

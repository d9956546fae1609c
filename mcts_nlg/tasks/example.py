"""An example of syntax, and how near a batch of skeletons is to it."""

import difflib
import functools
from collections import Counter
from collections.abc import Iterator

import numpy as np

from gvae.errors import InputError, quote
from gvae.space import SyntaxSpace
from gvae.syntax.distance import distances, shapes
from gvae.syntax.flat import FlatTrees, flatten
from gvae.syntax.tree import TAGS, Tree
from mcts_nlg.request.options import MAX_LENGTH
from mcts_nlg.search import tokens
from mcts_nlg.search.intersect import ANYTHING, UNSEEN

_SMALLEST = {"VP": "VBZ", "ADJP": "JJ", "ADVP": "RB", "PP": "IN", "PRT": "RP", "WHNP": "WDT", "SBAR": "IN"}
_WORDS_PER_HOLE = 2.5
_ROOT, _SEEN_ROOT = tokens.opening("ROOT"), tokens.opening("X")  # The token of ROOT is 0, which means unseen.
# Tags that parsers confuse, or that the content decides whatever the example is.
_FAMILY_OF = {
    **dict.fromkeys(("NNP", "NNPS", "NNS", "PRP"), "NN"),
    **dict.fromkeys(("TO", "WDT", "WP", "RP"), "IN"),
    **{"VBN": "VBD", "VBP": "VBZ", "JJR": "JJ", "JJS": "JJ", "PRP$": "DT", "CD": "DT", ",": ""},
}
_NAMES = {
    "SBAR": "a clause", "PP": "a prepositional phrase", "VB": "a verb", "NN": "a noun", "JJ": "an adjective",
    "RB": "an adverb", "RP": "a particle", "CC": "a conjunction", "PRP": "a pronoun", "DT": "a determiner",
}  # fmt: skip


def _views(families: dict[str, str]) -> np.ndarray:
    table = np.full(tokens.SHAPE + 1, UNSEEN)
    for tag in TAGS:
        family = families.get(tag, tag)
        table[tokens.tag_token(tag)] = tokens.tag_token(family) if family else UNSEEN
    return table


_TAGS, _FAMILIES = _views({}), _views(_FAMILY_OF)
_BRACKETS = np.where(_TAGS == UNSEEN, np.arange(tokens.SHAPE + 1), _TAGS)
_BRACKETS[_ROOT] = _SEEN_ROOT


class Example:
    def __init__(self, space: SyntaxSpace, item: str | Tree) -> None:
        self._space = space
        self.tree = _with_one_tag_for_to(space.structure(item, partial=True))
        n_holes = sum(map(_is_hole, self.tree.nodes()))
        self.is_partial = n_holes > 0
        n_words = sum(leaf.label[0].isalpha() and leaf.label != "POS" for leaf in self.tree.leaves())
        if n_words + n_holes > MAX_LENGTH:
            raise InputError(f"The example {quote(item)} has over {MAX_LENGTH} words. Give a shorter one.")
        self.n_words = n_words + _WORDS_PER_HOLE * n_holes
        self._whole = _fill(self.tree, Tree(""), []) if self.is_partial else self.tree
        self._flat = flatten([self._whole])

    @functools.cached_property
    def code(self) -> np.ndarray:
        return self._space.encode([self._whole])[0]

    def patterns(self, run: np.ndarray, adds: bool) -> Iterator[tuple[np.ndarray, list[int]]]:
        """Yield how each pattern sees the tokens `run`, and the pattern: the skeleton, the tags, and their families.

        Where details may be added, a search comes nearer than families do.
        """
        shapes = run & tokens.SHAPE
        yield _BRACKETS[shapes], [_SEEN_ROOT, *_spell(self.tree)[1:]]
        tags = np.array([tokens.tag_token(tag) for tag in self.tree.tags()], np.int64)
        for table in () if self.is_partial else (_TAGS,) if adds else (_TAGS, _FAMILIES):
            yield table[shapes], [view for view in table[tags].tolist() if view != UNSEEN]

    def difference(self, tree: Tree) -> str:
        """Say in a few words how a sentence's tree differs."""
        own, other = (
            Counter(_NAMES.get(node.label) or _NAMES.get(node.label[:2]) for node in each.nodes())
            for each in (self._whole, tree)
        )
        lacking, extra = (
            [name for name in dict.fromkeys(_NAMES.values()) if name in counts][:2]
            for counts in (own - other, other - own)
        )
        said = [f"the example has {' and '.join(lacking)} that nothing here can fill"] if lacking else []
        said += [f"the content needs {' and '.join(extra)} that the example lacks"] if extra else []
        if said:
            return ", and ".join(said)
        return (
            "it has the example's tags, bracketed otherwise"
            if tree.tags() == self.tree.tags()
            else "its words take other forms or places"
        )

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


def _with_one_tag_for_to(tree: Tree) -> Tree:
    """Treebanks differ in how they tag the preposition "to". The grammar calls it IN."""
    children = tuple(
        child._replace(label="IN") if (tree.label, child.label) == ("PP", "TO") else _with_one_tag_for_to(child)
        for child in tree.children
    )
    return tree._replace(children=children)


def _spell(tree: Tree) -> list[int]:
    if tree.is_leaf:
        return [tokens.tag_token(tree.label)]
    return tokens.phrase(tree.label, *([token for child in tree.children for token in _spell(child)] or [ANYTHING]))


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

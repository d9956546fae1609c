"""Treebanks packed into flat arrays as they are read, which take a small part of the memory of their trees."""

import random
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from gvae.errors import InputError
from gvae.parser_training.augment import augment
from gvae.parsing.builtin import TAG_LIST
from gvae.parsing.chart import Chain, chains_of, span_index
from gvae.syntax.tree import Tree

MAX_TRAINING_TOKENS = 60
# Made sentences take their parts from a sample of the trees, the only ones that are kept whole.
MAX_SAMPLED_TREES = 80_000
MAX_MADE_TREES = 300_000
MADE = -1
_TAG_IDS = {tag: number for number, tag in enumerate(TAG_LIST)}


@dataclass
class Rows:
    """Sentences of one length, end to end."""

    words: "array[int]" = field(default_factory=lambda: array("i"))  # places in `PackedTrees.spellings`
    tags: bytearray = field(default_factory=bytearray)  # places in TAG_LIST
    chains: "array[int]" = field(default_factory=lambda: array("i"))  # places in `PackedTrees.chains`, one a span
    sources: "array[int]" = field(default_factory=lambda: array("i"))  # the treebank's number, or MADE


class PackedTrees:
    """Reads each treebank once. With `make_more`, sentences made from their parts are added.

    With `retag_to`, the preposition "to" is tagged IN, whichever of IN and TO a treebank has.
    """

    def __init__(self, treebanks: Iterable[Iterable[Tree]], make_more: bool, retag_to: bool, seed: int) -> None:
        self.spellings: dict[str, int] = {}
        self.chains: dict[Chain, int] = {(): 0}
        self.rows_by_length: dict[int, Rows] = defaultdict(Rows)
        self.treebank_sizes: list[int] = []
        rng, n_trees = random.Random(seed), 0
        sample: list[Tree] = []
        for source, treebank in enumerate(treebanks):
            for original in treebank:
                tree = _with_to_as_preposition(original) if retag_to else original
                self._add(tree, source)
                n_trees += 1
                if len(sample) < MAX_SAMPLED_TREES:
                    sample.append(tree)
                elif (place := rng.randrange(n_trees)) < MAX_SAMPLED_TREES:
                    sample[place] = tree
            self.treebank_sizes.append(n_trees - sum(self.treebank_sizes))
        if not self.rows_by_length:
            raise InputError(f"A parser learns from trees of under {MAX_TRAINING_TOKENS} words. Give some.")
        self.n_made = min(n_trees, MAX_MADE_TREES) if make_more else 0
        if self.n_made:
            for tree in augment(sample, self.n_made, seed):
                self._add(tree, MADE)

    def _add(self, tree: Tree, source: int) -> None:
        leaves, chains = chains_of(tree)
        if not all(leaf.word for leaf in leaves):
            raise InputError("A parser learns from trees with words, and these include skeletons. Give worded trees.")
        length = len(leaves)
        if length > MAX_TRAINING_TOKENS:
            return
        words = [leaf.word or "" for leaf in leaves]
        words[0] = words[0][0].upper() + words[0][1:]
        spans = array("i", [0]) * (length * (length + 1) // 2)
        for (start, end), chain in chains.items():
            spans[span_index(start, end, length)] = self.chains.setdefault(chain, len(self.chains))
        rows = self.rows_by_length[length]
        rows.words.extend([self.spellings.setdefault(word, len(self.spellings)) for word in words])
        rows.tags.extend([_TAG_IDS[leaf.label] for leaf in leaves])
        rows.chains.extend(spans)
        rows.sources.append(source)


def _with_to_as_preposition(node: Tree) -> Tree:
    if node.word is not None:
        return node
    children = [_with_to_as_preposition(child) for child in node.children]
    if node.label in ("PP", "WHPP"):
        children = [child._replace(label="IN") if child.label == "TO" else child for child in children]
    return Tree(node.label, tuple(children))

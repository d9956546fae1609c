"""Skeletons of sentences that are longer than the treebanks', parsed from NLTK's public-domain texts.

python -m gvae.training.long_sentences NLTK_DATA data
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import nltk
from nltk.corpus import gutenberg, inaugural, state_union

from gvae.parsing import load_parser
from gvae.parsing.sentences import split_sentences
from gvae.syntax.tree import Tree
from gvae.training.skeletons import write_counts

WORDS = range(46, 91)
_VERSE = ("bible", "blake", "milton", "shakespeare", "whitman")
_VAL_EVERY = 25


def long_sentences() -> Iterator[str]:
    for corpus in (state_union, inaugural, gutenberg):
        for name in (name for name in corpus.fileids() if not name.startswith(_VERSE)):
            for paragraph in corpus.raw(name).replace("\r", "").split("\n\n" if corpus is gutenberg else "\n"):
                sentences = split_sentences(" ".join(paragraph.split())) if len(paragraph.split()) >= WORDS[0] else []
                yield from (each for each in sentences if len(each.split()) in WORDS and '"' not in each)


if __name__ == "__main__":
    nltk.data.path.insert(0, sys.argv[1])
    trees = [tree for tree in load_parser(None).parse(list(long_sentences())) if isinstance(tree, Tree)]
    for split, is_val in (("train", False), ("val", True)):
        own = (tree for place, tree in enumerate(trees) if (place % _VAL_EVERY == 0) == is_val)
        write_counts(((tree, 1) for tree in own), Path(sys.argv[2]) / f"long.{split}.tsv.gz")

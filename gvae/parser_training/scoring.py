"""How well parses agree with reference trees."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gvae.errors import InputError
from gvae.parsing.chart import chains_of
from gvae.parsing.parser import Parser
from gvae.parsing.tokens import Sentence
from gvae.syntax.tree import Tree


class Agreement(NamedTuple):
    """F1 is over labelled spans, summed across sentences. ROOT and the closing mark count in no figure."""

    f1: float
    tag_accuracy: float
    exact: float
    n_sentences: int


def score_parser(parser: Parser, references: Sequence[Tree]) -> Agreement:
    """Parse the tokens of each reference tree, and compare."""
    sentences = [Sentence.from_tokens(tree.text.split(" ")) for tree in references]
    return agreement(references, parser.parse_sentences(sentences))


def agreement(references: Iterable[Tree], parses: Iterable[Tree | InputError]) -> Agreement:
    """Compare trees pair by pair. A failed parse misses all its spans and tags."""
    n_shared = n_spans = n_right_tags = n_tags = n_exact = n_sentences = 0
    for reference, parse in zip(references, parses, strict=True):
        true_tags, true_spans = _tags_and_spans(reference)
        tags, spans = _tags_and_spans(parse) if isinstance(parse, Tree) else ([], Counter())
        n_shared += (true_spans & spans).total()
        n_spans += true_spans.total() + spans.total()
        n_right_tags += sum(map(str.__eq__, true_tags, tags))
        n_tags += len(true_tags)
        n_exact += true_spans == spans and true_tags == tags
        n_sentences += 1
    return Agreement(
        2 * n_shared / max(n_spans, 1), n_right_tags / max(n_tags, 1), n_exact / max(n_sentences, 1), n_sentences
    )


def _tags_and_spans(tree: Tree) -> tuple[list[str], Counter[tuple[tuple[int, int], str]]]:
    leaves, chains = chains_of(tree)
    return [leaf.label for leaf in leaves], Counter((span, label) for span, chain in chains.items() for label in chain)

"""Whatever users give as a structure, turned into a tree of a model's grammar."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from gvae.errors import InputError, quote
from gvae.parsing import Parser, load_parser
from gvae.parsing.sentences import check_one_sentence, split_sentences
from gvae.syntax.cfg import StringParser
from gvae.syntax.convention import normalise
from gvae.syntax.flat import LABEL_IDS
from gvae.syntax.grammar import Grammar
from gvae.syntax.tree import CLOSING_MARK, MAX_DEPTH, MAX_NODES, TAGS, Tree
from gvae.syntax.viterbi import Viterbi

Structure = str | Tree
ParserChoice = Parser | Mapping[str, Any] | str | None
MAX_TAGS = 150
# A label or a bracket after the first bracket, or brackets in brackets. "(A dog) barks." is a sentence.
_BRACKETS = re.compile(r"\(\s*(\(|$|(S|X|[A-Z][A-Z$]+)(?![a-z']))|\([^\s()]+\s+\(")
_ASIDE_THEN_TEXT = re.compile(r"\([^()]*\)([^()]+)")
_TEMPLATE_END = "EOP"  # Paraphrase benchmarks close each template with it.
_AFTER_CLOSING_MARK = ("''", "-RRB-")


class StructureReader:
    """With `from_tags`, a sentence gives only its tags, and its tree is their Viterbi parse, as in the paper."""

    def __init__(self, grammar: Grammar, parser: ParserChoice = None, from_tags: bool = False) -> None:
        self._grammar, self._parser_choice, self._from_tags = grammar, parser, from_tags

    def __reduce__(self) -> tuple[type, tuple[Grammar, ParserChoice, bool]]:
        """What was loaded or built on first use is left out of a pickle, and is made again when it is needed."""
        return StructureReader, (self._grammar, self._parser_choice, self._from_tags)

    @cached_property
    def parser(self) -> Parser:
        return self._parser_choice if isinstance(self._parser_choice, Parser) else load_parser(self._parser_choice)

    @cached_property
    def _viterbi(self) -> Viterbi:
        return Viterbi(self._grammar)

    @cached_property
    def _strings(self) -> StringParser:
        return StringParser(self._grammar)

    def read(self, items: Sequence[Structure], partial: bool = False) -> list[Tree | InputError]:
        """Return each item's tree, or the error that says why it has none. Sentences are parsed in one batch."""
        results = [self._attempt(item, partial) for item in items]
        if sentences := [result for result in results if isinstance(result, str)]:
            trees = iter(self.parser.parse(sentences))
            results = [self._reparsed(next(trees)) if isinstance(result, str) else result for result in results]
        return results  # type: ignore[return-value]

    def split(self, item: Structure) -> Sequence[Structure]:
        """Return the sentences of a text. Any other structure stays whole."""
        if not (isinstance(item, str) and self._grammar.is_english) or _is_in_brackets(item.strip()) or _is_tags(item):
            return [item]
        return split_sentences(item)

    def parse_tags(self, tags: list[str]) -> Tree:
        """Return the Viterbi parse of a tag sequence, after supplying a missing closing mark."""
        if len(tags) > MAX_TAGS:
            raise InputError(f"{quote(' '.join(tags))} has over {MAX_TAGS} tags. Give fewer.")
        closed = [tag for tag in tags if tag not in _AFTER_CLOSING_MARK][-1:] == [CLOSING_MARK]
        best = self._viterbi.parse([LABEL_IDS[tag] for tag in (tags if closed else [*tags, CLOSING_MARK])])
        if best is None:
            raise InputError(f"This model's grammar has no parse of {quote(' '.join(tags))}. Use the bundled model.")
        return normalise(best[0])

    def _reparsed(self, tree: Tree | InputError) -> Tree | InputError | str:
        return self._attempt(" ".join(tree.tags()), False) if self._from_tags and isinstance(tree, Tree) else tree

    def _attempt(self, item: Structure, partial: bool) -> Tree | InputError | str:
        """Return a sentence as it is, for the parser."""
        try:
            if isinstance(item, Tree):
                _check_size(item)
                return normalise(item, partial) if self._grammar.is_english else self._own_tree(item)
            if not isinstance(item, str):
                raise InputError(f"{quote(item)} is no structure. Give text or a Tree, not {type(item).__name__}.")
            if not self._grammar.is_english:
                return self._strings.parse(item)
            if _is_in_brackets(item.strip()):
                return normalise(Tree.from_brackets(item.rstrip().removesuffix(_TEMPLATE_END)), partial)
            if _is_tags(item):
                return self.parse_tags(item.split())
            check_one_sentence(item)
            return item
        except InputError as error:
            return error.with_traceback(None)

    def _own_tree(self, tree: Tree) -> Tree:
        for node in tree.nodes():
            if (node.label, node.is_leaf) not in self._grammar.symbol_ids:
                raise InputError(f"{quote(node.label)} is no symbol of this model's grammar. Give one of its strings.")
        return tree


def _is_tags(text: str) -> bool:
    tokens = text.split()
    return TAGS.issuperset(tokens) and any(token[0].isalpha() for token in tokens)


def _is_in_brackets(text: str) -> bool:
    """Tell a tree from a sentence that opens with an aside, as "(CNN) The president signed the bill." does."""
    aside = _ASIDE_THEN_TEXT.match(text)
    is_sentence = aside and not {*TAGS, _TEMPLATE_END}.issuperset(aside[1].split())
    return not is_sentence and bool(_BRACKETS.match(text))


def _check_size(tree: Tree) -> None:
    """A `Tree` built in Python has not met the limits of the bracket reader."""
    level, n_nodes = [tree], 0
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in node.children]
        n_nodes += len(level)
        if not level:
            return
        if n_nodes > MAX_NODES:
            break
    raise InputError(f"The tree is nested over {MAX_DEPTH} deep, or has over {MAX_NODES} nodes. Give a smaller one.")

"""What every parser does: check and tokenize text, and report each failure in its place."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from gvae.errors import InputError
from gvae.parsing.tokens import Sentence, read_sentence
from gvae.syntax.tree import Tree


class Parser(ABC):
    """Turns English into trees in the project's convention, one tree a text."""

    def parse(self, texts: Sequence[str]) -> list[Tree | InputError]:
        """Return each text's tree, with words, or the error that says why it has none."""
        if isinstance(texts, str):
            raise InputError("parse takes a list of texts. Put the one text in a list.")
        read = [_read(text) for text in texts]
        trees = iter(self.parse_sentences([item for item in read if isinstance(item, Sentence)]))
        return [next(trees) if isinstance(item, Sentence) else item for item in read]

    @abstractmethod
    def parse_sentences(self, sentences: Sequence[Sentence]) -> Sequence[Tree | InputError]:
        """Return the tree of each tokenized sentence."""


def _read(text: str) -> Sentence | InputError:
    try:
        return read_sentence(text)
    except InputError as error:
        return error.with_traceback(None)

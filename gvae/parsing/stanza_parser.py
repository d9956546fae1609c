"""Stanza's tagger and constituency parser (Qi et al. 2020), run on our tokens and without the network."""

import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import stanza
import torch
from stanza.pipeline.core import PipelineRequirementsException
from stanza.resources.common import DEFAULT_MODEL_DIR

from gvae.errors import InputError, quote
from gvae.io.batches import chunks
from gvae.io.files import PathLike, quote_path
from gvae.parsing.parser import Parser
from gvae.parsing.tokens import Sentence
from gvae.syntax.convention import close, normalise
from gvae.syntax.tree import Tree

PROCESSORS = "tokenize,pos,constituency"
_BATCH_SIZE = {"cpu": 64, "cuda": 512}
# Stanza's models are trained on brackets and quotes as they are typed.
_AS_TYPED = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_LOAD_FAILURES = (OSError, ValueError, KeyError, RuntimeError, EOFError, pickle.UnpicklingError)


class StanzaParser(Parser):
    """Loads Stanza's English models from `folder`, or from where `stanza.download` puts them."""

    def __init__(self, folder: PathLike | None, package: str, device: torch.device) -> None:
        self._batch_size = _BATCH_SIZE[device.type]
        models = Path(folder or DEFAULT_MODEL_DIR).expanduser()
        place = f", model_dir={str(folder)!r}" if folder else ""
        download = f"stanza.download('en', processors={PROCESSORS!r}, package={package!r}{place})"
        if package != "default":  # Its transformer, if it has one, is fetched only when a pipeline is first built.
            download += "; " + download.replace("stanza.download", "stanza.Pipeline", 1)
        try:
            self.pipeline = stanza.Pipeline(
                "en",
                dir=str(models),
                package=package,
                processors=PROCESSORS,
                download_method=None,
                tokenize_pretokenized=True,  # One tree a text, over the same tokens as the built-in parser's.
                constituency_batch_size=self._batch_size,
                device=str(device),
                logging_level="CRITICAL",
            )
        except ImportError as error:
            # Stanza raises its own ImportError, with no name, while it handles the real one.
            missing = error.name or getattr(error.__context__, "name", None) or "transformers"
            raise InputError(f"Stanza's package {quote(package)} needs {missing}. Run: pip install {missing}") from None
        except (*_LOAD_FAILURES, PipelineRequirementsException):
            raise InputError(
                f"Stanza's English models are missing or damaged in {quote_path(models)}. "
                f'Get them with: python -c "import stanza; {download}"'
            ) from None

    def parse_sentences(self, sentences: Sequence[Sentence]) -> list[Tree | InputError]:
        return [tree for batch in chunks(sentences, self._batch_size) for tree in self._parse_batch(batch)]

    def _parse_batch(self, sentences: list[Sentence]) -> list[Tree | InputError]:
        """Parse all at once. If that fails, parse each half, down to the sentence at fault."""
        try:
            document = self.pipeline([_tokens(sentence) for sentence in sentences])
            parsed = zip(document.sentences, sentences, strict=True)
            return [
                to_convention(result.constituency, [word.xpos for word in result.words], sentence)
                for result, sentence in parsed
            ]
        except Exception as error:  # Stanza has no error type of its own for a sentence that it cannot parse.
            if half := len(sentences) // 2:
                return self._parse_batch(sentences[:half]) + self._parse_batch(sentences[half:])
            text = quote(" ".join(sentences[0].words))
            return [InputError(f"Stanza failed on {text}: {quote(error)}. Reword it, or use parser=builtin.")]


def _tokens(sentence: Sentence) -> list[str]:
    """Stanza's models expect a closing mark."""
    return [*[_AS_TYPED.get(word, word) for word in sentence.words], sentence.mark or "."]


def to_convention(tree: Any, tags: Sequence[str], sentence: Sentence) -> Tree:
    """Return Stanza's tree in our convention: the sentence's own words, and its mark in the top phrase.

    The Penn tags come apart from the tree, since a parser that reads universal tags puts those in it.
    """
    # Hyphenated words are whole already, so a hyphen on its own is a dash.
    leaves = (Tree(":" if tag == "HYPH" else tag, (), word) for tag, word in zip(tags, sentence.words, strict=False))
    unmarked = _copy(tree, leaves)
    assert unmarked is not None
    return normalise(close(unmarked, sentence.mark))


def _copy(node: Any, leaves: Iterator[Tree]) -> Tree | None:
    if node.is_preterminal():
        return next(leaves, None)
    children = tuple(filter(None, [_copy(child, leaves) for child in node.children]))
    return Tree(node.label, children) if children else None

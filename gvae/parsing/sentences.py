"""Cutting text into sentences, by the rules of the `sentencex` library."""

import sentencex

from gvae.errors import InputError, quote

_MISSED_ABBREVIATIONS = frozenset("Ms. Mx. Ft. Amb. Atty. approx.".split())  # The library ends a sentence at these.


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text. One that holds a single sentence, or none, comes back as it is."""
    sentences = [""]
    for piece in sentencex.segment("en", text.encode(errors="replace").decode()):
        if _is_boundary(sentences[-1], piece):
            sentences.append("")
        sentences[-1] += piece
    if len(sentences) == 1:
        return [text]
    # A piece is cut again, since a stray quote or bracket beside it can hide a boundary.
    return [sentence for piece in sentences for sentence in split_sentences(piece.strip())]


def has_several_sentences(text: str) -> bool:
    return len(split_sentences(text)) > 1


def check_one_sentence(text: str) -> None:
    if len(sentences := split_sentences(text)) > 1:
        raise InputError(f"{quote(text)} holds {len(sentences):,} sentences, and one is wanted. Give one of them.")


def _is_boundary(before: str, after: str) -> bool:
    """The library also cuts off blank lines, the number of a list's item, and the end of "Amazon.Com"."""
    if not (before[-1:].isspace() and _has_letters(after) and _has_letters(before)):
        return False
    return before.rsplit(maxsplit=1)[-1].lstrip("(\"'“") not in _MISSED_ABBREVIATIONS


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))

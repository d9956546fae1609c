"""Raw text to Penn Treebank tokens, as NLTK's `TreebankWordTokenizer` cuts them, without its import time."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from gvae.errors import InputError, quote

MAX_WORDS = 100
MAX_TOKENS = 150
MAX_CHARACTERS = 3000
MARKS = (".", "?", "!")

_TYPOGRAPHY = str.maketrans(
    {"“": " `` ", "„": " `` ", "”": " '' ", "\u2018": "'", "\u2019": "'", "—": " -- ", "\u2013": "-", "…": "..."}
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_OPENING_QUOTE = re.compile(r"""(?:^"|(?<=[ (\[{<])(?:"|''(?! |$)))""")
_INNER_STOP = re.compile(r"""(?<=[^.])\.(?=[\])}>"' ]+$)""")
_PUNCTUATION = re.compile(r"""(\.\.\.|--|``|''|["?!;@#$%&()\[\]{}<>]|[:,](?!\d))""")
_CLITIC = re.compile(r"(?<=[^'])(?:'[smd]|'ll|'re|'ve|n't|')$", re.IGNORECASE)
_FUSED = {"cannot": 3, "gimme": 3, "gonna": 3, "gotta": 3, "lemme": 3, "wanna": 3, "'tis": 2, "'twas": 2}
_ESCAPES = {"(": "-LRB-", ")": "-RRB-", '"': "''"}


class Sentence(NamedTuple):
    """Tokens, and apart from them the closing mark, so that leaving it out cannot change the parse."""

    words: tuple[str, ...]
    mark: str | None = None

    @staticmethod
    def from_tokens(tokens: Sequence[str]) -> "Sentence":
        if len(tokens) > 1 and tokens[-1] in MARKS:
            return Sentence(tuple(tokens[:-1]), tokens[-1])
        return Sentence(tuple(tokens))


def read_sentence(text: str) -> Sentence:
    """Tokenize one sentence, with a capital first letter. Text wholly in capitals is lowered first."""
    if not isinstance(text, str):
        raise InputError(f"{quote(text)} is not text. Give a sentence as a string.")
    if len(text) > MAX_CHARACTERS:
        raise _too_long(text, f"{len(text):,} characters", f"{MAX_WORDS} words or {MAX_CHARACTERS:,} characters")
    plain = text if text.isascii() else unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    plain = " ".join(_UNPRINTABLE.sub(" ", plain).split())
    if not plain:
        raise InputError("The text is empty. Give a sentence, such as 'A dog eats bread.'")
    n_words = sum(any(map(str.isalnum, word)) for word in plain.split())
    if not n_words:
        raise InputError(f"{quote(text)} has no words. Give a sentence, such as 'A dog eats bread.'")
    if not plain.isascii() and 2 * sum(map(_is_in_another_script, plain.split())) > n_words:
        raise InputError(f"{quote(text)} is not in the Latin alphabet, and the parser reads English. Translate it.")
    if n_words > MAX_WORDS:
        raise _too_long(text, f"{n_words} words", f"{MAX_WORDS}")
    body = plain.rstrip(" .?!")
    mark = next((mark for mark in "?!." if mark in plain[len(body) :]), None)
    body = body.lower() if body.isupper() else body
    words = tokenize(body[0].upper() + body[1:])
    if len(words) > MAX_TOKENS:
        raise _too_long(text, f"{len(words)} words and marks", f"{MAX_TOKENS}")
    return Sentence(tuple(words), mark)


def _is_in_another_script(word: str) -> bool:
    letters = [unicodedata.name(character, "") for character in word if character.isalpha()]
    return 2 * sum("LATIN" not in name for name in letters) > len(letters)


def tokenize(text: str) -> list[str]:
    """Cut text whose closing mark has been taken off. Round brackets become -LRB- and -RRB-."""
    tokens: list[str] = []
    for chunk in _INNER_STOP.sub(" . ", _OPENING_QUOTE.sub(" `` ", text)).split():
        if chunk.isalpha() and chunk.lower() not in _FUSED:
            tokens.append(chunk)
        else:
            for piece in filter(None, _PUNCTUATION.split(chunk)):
                tokens += _without_clitics(_ESCAPES.get(piece, piece))
    return tokens


def _without_clitics(word: str) -> list[str]:
    clitic = _CLITIC.search(word)
    if cut := clitic.start() if clitic else _FUSED.get(word.lower(), 0):
        return [*_without_clitics(word[:cut]), word[cut:]]
    return [word]


def _too_long(text: str, size: str, limit: str) -> InputError:
    return InputError(f"{quote(text)} has {size}, and the parser reads up to {limit}. Split it into sentences.")

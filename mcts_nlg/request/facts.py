"""Facts as users write them, in text or as lists, cut into their parts. No English is read here."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Union

from gvae.errors import InputError, quote

MAX_FACTS = 8  # in one sentence
MAX_PARAGRAPH_FACTS = 1000
MAX_DEPTH = 6
MAX_PARTS = 12
MAX_PART_WORDS = 25
MAX_PART_CHARS = 300
MAX_CHARS = 200_000
Fact = tuple[Union[str, "Fact"], ...]  # a subject, a verb, an object or a nested fact or "", and further phrases
_EXAMPLE = "Give subject,verb,object, as in dog,eat,bread."
_CLOSERS = {"(": ")", "[": "]"}
_QUOTED = re.compile(r"""\s*("[^"]*"|'[^']*')\s*(?=[,;)\]]|$)""")
# Text up to the next separator. A comma inside a number or a name with underscores is none, nor is one in brackets.
_PLAIN = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|(?<=\d),(?=\d{3}(?!\d))|,(?=_)|[^,;()\[\]])*")
_NEEDS_QUOTES = re.compile(r"[,;()\[\]]")


def read_facts(svo: object) -> tuple[Fact, ...]:
    given = _split(svo) if isinstance(svo, str) else svo
    if not _is_list(given) or not len(given):  # type: ignore[arg-type]
        raise InputError(f"{quote(svo)} is not a triple. {_EXAMPLE}")
    assert isinstance(given, Sequence)
    facts = given if all(map(_is_list, given)) else [given]
    if len(facts) > MAX_PARAGRAPH_FACTS:
        raise InputError(f"There are {len(facts):,} facts. Give at most {MAX_PARAGRAPH_FACTS:,} in one request.")
    return tuple(_fact(fact, 0) for fact in facts)


def count_facts(facts: Sequence[Fact]) -> int:
    return sum(1 + count_facts([part for part in fact if not isinstance(part, str)]) for fact in facts)


def parts_of(facts: Sequence[Fact]) -> Iterator[str]:
    for part in (part for fact in facts for part in fact):
        yield from [part] if isinstance(part, str) else parts_of([part])


def show_facts(facts: Sequence[Fact]) -> str:
    """Return the text that `read_facts` reads back."""

    def show(part: "str | Fact") -> str:
        if not isinstance(part, str):
            return f"({show_facts([part])})"
        return f'"{part}"' if _NEEDS_QUOTES.search(part) and '"' not in part else part

    return "; ".join(",".join(map(show, fact)).rstrip(",") for fact in facts)


def as_lists(facts: Sequence[Fact]) -> list:
    """Return one fact as a list, and several as a list of lists."""
    lists = [[part if isinstance(part, str) else as_lists([part]) for part in fact] for fact in facts]
    return lists[0] if len(lists) == 1 else lists


def clean_part(part: object) -> str:
    """Return a part with plain spaces and apostrophes, and without a closing mark."""
    text = "" if part is None else str(part).lower() if isinstance(part, bool) else str(part)
    words = unicodedata.normalize("NFC", text[: 2 * MAX_PART_CHARS]).replace("’", "'").split()
    text, is_cut = " ".join(words), len(text) > 2 * MAX_PART_CHARS
    if is_cut or len(text.replace("_", " ").split()) > MAX_PART_WORDS or len(text) > MAX_PART_CHARS:
        raise InputError(f"{quote(text)} is over {MAX_PART_WORDS} words or {MAX_PART_CHARS} characters. Shorten it.")
    if text and not (text.isprintable() and any(map(str.isalnum, text))):
        raise InputError(f"{quote(text)} is not made of words. Use letters or digits.")
    last = re.split("[ _]", text)[-1]
    is_abbreviation = "." in last[:-1] or re.fullmatch(r"[A-Z]\.|Jr\.|Sr\.|Inc\.|Ltd\.|Co\.|St\.", last)
    return text if is_abbreviation else text.rstrip(".,;!? ")


def _is_list(value: object) -> bool:
    return not isinstance(value, (str, bytes)) and isinstance(value, Sequence)


def _fact(parts: Sequence[object], depth: int) -> Fact:
    if depth > MAX_DEPTH:
        raise InputError(f"The facts are nested over {MAX_DEPTH} deep. Give fewer facts inside one another.")
    if len(parts) > MAX_PARTS:
        raise InputError(f"The fact {quote(parts)} has over {MAX_PARTS} parts. Set facts apart with ';'.")
    is_text = [isinstance(part, str | int | float | None) for part in parts]
    if len(parts) < 2 or not all(is_text[:2] + is_text[3:]) or not (all(is_text) or _is_list(parts[2])):
        shown = parts[0] if len(parts) == 1 else parts
        is_sentence = isinstance(shown, str) and len(shown.split()) > 2
        way_out = "To rewrite a sentence, give it as text=." if is_sentence else _EXAMPLE
        way_out += " Put a part that holds ';' or brackets in double quotes." * (not is_sentence)
        raise InputError(f"{quote(shown)} is not a triple. {way_out}")
    subject, verb, *rest = (
        clean_part(part) if plain else _fact(part, depth + 1)  # type: ignore[arg-type]
        for part, plain in zip(parts, is_text, strict=True)
    )
    target, phrases = rest[0] if rest else "", list(filter(None, rest[1:]))
    if not verb or not (subject or target or phrases):
        shown = show_facts([(subject, verb, *rest)])
        raise InputError(f"The triple {quote(shown)} has no {'subject' if verb else 'verb'}. {_EXAMPLE}")
    return (subject, verb, target, *phrases)


def _split(text: str) -> list:
    """Cut `a,b,c; d,e,(f,g)`, `[a, b]`, `[['a', 'b']]` or, with no comma, `a b c`."""
    if len(text) > MAX_CHARS:
        raise InputError(f"{quote(text)} is over {MAX_CHARS:,} characters. Give fewer facts.")
    facts, end = [], -1
    while end < len(text):
        items, end = _items(text, end + 1, 0)
        if text[end : end + 1] not in (";", ""):
            raise InputError(f"The brackets in {quote(text)} do not match. Put a part that holds one in double quotes.")
        facts += [items] if items != [""] else []
    facts = [fact[0] if len(fact) == 1 and isinstance(fact[0], list) else fact for fact in facts]
    facts = [fact[0].split() if len(fact) == 1 and _is_spaced_triple(fact[0]) else fact for fact in facts]
    return facts[0] if len(facts) == 1 else facts


def _is_spaced_triple(item: object) -> bool:
    """Is this "dog eat bread", and not a short sentence such as "Dogs eat bread."?"""
    return isinstance(item, str) and len(item.split()) in (2, 3) and item[-1] not in ".?!"


def _items(text: str, start: int, depth: int) -> tuple[list, int]:
    """Read a list up to a semicolon, a closing bracket or the end. Return it, and where it stopped."""
    if depth > MAX_DEPTH + 2:
        raise InputError(f"The facts are nested over {MAX_DEPTH} deep. Give fewer facts inside one another.")
    items: list = []
    while True:
        opening = _skip_spaces(text, start)
        if quoted := _QUOTED.match(text, start):
            # Double quotes stay, to say that the part is a value. In a list in brackets they are only syntax.
            item, end = quoted[1] if quoted[1][0] == '"' and not _in_list(text) else quoted[1][1:-1], quoted.end()
        elif text[opening : opening + 1] in _CLOSERS:
            item, end = _items(text, opening + 1, depth + 1)
            if text[end : end + 1] != _CLOSERS[text[opening]]:
                return [*items, item], opening
            end = _skip_spaces(text, end + 1)
        else:
            end = _PLAIN.match(text, start).end()  # type: ignore[union-attr]
            item = text[start:end].strip()
        items.append(item)
        if text[end : end + 1] != ",":
            return items, end
        start = end + 1


def _in_list(text: str) -> bool:
    return text.lstrip()[:1] in _CLOSERS


def _skip_spaces(text: str, place: int) -> int:
    while text[place : place + 1].isspace():
        place += 1
    return place

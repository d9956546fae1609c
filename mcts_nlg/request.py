"""A request's triple and options, checked. Values may come as Python objects or as the text of a cell or argument."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from gvae.errors import InputError, quote, suggestion
from gvae.syntax.tree import Tree

DEFAULT_LENGTH = (3, 12)
MAX_LENGTH = 30
MAX_N = 10_000
MAX_STEPS = 100
MAX_INCLUDED = 5
MAX_EXCLUDED = 1000
MAX_CONDITIONS = 64
MAX_PART_WORDS = 12
MAX_PART_CHARS = 200
_NUMBERS = ("singular", "plural")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
Triple = tuple[str, str, str]  # The object may be "".


class Request(NamedTuple):
    """An option that is None is unset. `docs/options.md` gives the meaning of each."""

    svo: Triple
    n: int = 10
    length: tuple[int, int] | None = None
    seed: int = 0
    tense: str | None = None
    aspect: str | None = None
    voice: str | None = None
    form: str | None = None
    negated: bool | None = None
    subject_number: str | None = None
    object_number: str | None = None
    extras: bool = True
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    paraphrase: bool = False
    like: str | Tree | None = None
    toward: str | Tree | None = None
    steps: int = 7
    like_weight: float | None = None
    conditions: tuple[dict[str, Any], ...] = ()
    swap: bool = False

    def shown(self, option: str) -> str:
        """Return `option=value` as a user would type it."""
        value = getattr(self, option)
        if isinstance(value, tuple) and not isinstance(value, Tree):
            value = "-".join(map(str, dict.fromkeys(value))) if option == "length" else ",".join(value)
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return f"{option}={text if re.fullmatch('[-,A-Za-z0-9]{1,80}', text) else quote(text)}"


def read_request(svo: object, options: Mapping[str, Any]) -> Request:
    request = Request(read_triple(svo), **read_options(options))
    if both := {word.lower() for word in request.include} & {word.lower() for word in request.exclude}:
        raise InputError(f"include and exclude conflict: both have {quote(min(both))}. Drop it from one.")
    if request.toward is not None and request.like is None:
        raise InputError("toward needs like, the example to start from.")
    if request.toward is not None and (request.conditions or request.swap):
        raise InputError("toward conflicts with conditions and swap. Ask for a morph or for a matched set.")
    return request


def read_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the options that are set. None and "" leave an option unset."""
    if unknown := [name for name in options if name not in _READERS]:
        raise InputError(f"Unknown option {quote(unknown[0])}. {suggestion(unknown[0], _READERS)}")
    given = ((name, value) for name, value in options.items() if value is not None and value != "")
    return {name: _READERS[name](name, value) for name, value in given}


def read_triple(svo: object) -> Triple:
    parts = _items(svo) if isinstance(svo, str) else svo
    is_listed = isinstance(parts, Sequence) and all(isinstance(part, str | int | float | None) for part in parts)
    if not is_listed or not isinstance(parts, Sequence) or len(parts) not in (2, 3):
        raise InputError(f"{quote(svo)} is not a triple. Give subject,verb,object, as in dog,eat,bread.")
    subject, verb, target = (_part(part) for part in (*parts, "")[:3])
    if not subject or not verb:
        missing = "verb" if subject else "subject"
        raise InputError(f"The triple {quote(svo)} has no {missing}. Give subject,verb,object, as in dog,eat,bread.")
    return subject, verb, target


def _items(text: str) -> list[str]:
    """Split `a,b`, `[a, b]`, `['a', 'b']` or, with no comma, `a b`."""
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1]
    items = [item.strip() for item in text.split("," if "," in text else None)]
    return [item[1:-1] if len(item) > 1 and item[0] == item[-1] in "'\"" else item for item in items]


def _part(part: object) -> str:
    text = "" if part is None else str(part).lower() if isinstance(part, bool) else str(part)
    words = unicodedata.normalize("NFC", text[: 2 * MAX_PART_CHARS]).replace("’", "'").split()
    text, is_cut = " ".join(words), len(text) > 2 * MAX_PART_CHARS
    if is_cut or len(words) > MAX_PART_WORDS or len(text) > MAX_PART_CHARS:
        raise InputError(f"{quote(text)} is over {MAX_PART_WORDS} words or {MAX_PART_CHARS} characters. Shorten it.")
    if text and not (text.isprintable() and any(map(str.isalnum, words[-1]))):
        raise InputError(f"{quote(text)} is not made of words. Use letters or digits.")
    is_abbreviation = "." in words[-1][:-1] if words else False
    return text if is_abbreviation else text.rstrip(".,;!?")


def _whole(low: int, high: int) -> Callable[[str, Any], int]:
    def read(name: str, value: Any) -> int:
        # Spreadsheets save whole numbers as 2.0 or 2E+00.
        is_number = re.fullmatch(r"[-+]?[0-9]{1,30}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?", text := str(value)[:80].strip())
        if not is_number or not low <= Decimal(text) <= high or Decimal(text) % 1:
            raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {quote(value)}.")
        return int(Decimal(text))

    return read


def _choice(*choices: str) -> Callable[[str, Any], str | None]:
    def read(name: str, value: Any) -> str | None:
        if (text := str(value).strip().lower()) not in (*choices, "any"):
            raise InputError(f"Unknown {name} {quote(value)}. {suggestion(value, choices)}")
        return None if text == "any" else text

    return read


def _boolean(name: str, value: Any) -> bool:
    if (text := str(value).strip().lower()) not in _BOOLEANS:
        raise InputError(f"{name} must be true or false, not {quote(value)}.")
    return _BOOLEANS[text]


def _length(name: str, value: Any) -> tuple[int, int]:
    ends = re.split(r"(?<=\d)\s*[-–,]\s*", value.strip("[]() ")) if isinstance(value, str) else value
    ends = list(ends) if isinstance(ends, list | tuple) else [ends]
    if len(ends) not in (1, 2):
        raise InputError(f"Cannot read length={quote(value)}. Write it as 7, 6-9 or [6,9].")
    low, high = (_whole(1, MAX_LENGTH)(name, end) for end in (ends[0], ends[-1]))
    if low > high:
        raise InputError(f"length={low}-{high} is reversed. Write length={high}-{low}.")
    return low, high


def _words(limit: int) -> Callable[[str, Any], tuple[str, ...]]:
    def read(name: str, value: Any) -> tuple[str, ...]:
        items = _items(value) if isinstance(value, str) else value if isinstance(value, list | tuple | set) else [value]
        if not all(isinstance(item, str | int | float) for item in items):
            raise InputError(f"{name} takes a list of words, not {quote(value)}.")
        words = tuple(sorted({word for item in items for word in _part(item).split()}))
        if len(words) > limit:
            raise InputError(f"{name} has {len(words)} words. Give at most {limit}.")
        return words

    return read


def _example(name: str, value: Any) -> str | Tree:
    if not isinstance(value, str | Tree):
        raise InputError(f"{name} takes a sentence, tags or a tree, not {quote(value)}.")
    return value


def _weight(name: str, value: Any) -> float:
    try:
        weight = float(value)
    except (TypeError, ValueError, OverflowError):
        weight = math.nan
    if not 0 <= weight <= 1000:
        raise InputError(f"{name} must be a number from 0 to 1000, not {quote(value)}.")
    return weight


def _conditions(name: str, value: Any) -> tuple[dict[str, Any], ...]:
    groups = _groups(value) if isinstance(value, str) else value
    if not isinstance(groups, list | tuple) or not all(isinstance(group, Mapping) for group in groups):
        raise InputError(f"Cannot read {name}={quote(value)}. Write it as [{{voice:active}},{{voice:passive}}].")
    if len(groups) > MAX_CONDITIONS:
        raise InputError(f"There are {len(groups)} conditions. Give at most {MAX_CONDITIONS}.")
    shared = ("n", "seed", "toward", "steps", "conditions", "swap", "paraphrase")
    if misplaced := [option for group in groups for option in group if option in shared]:
        raise InputError(f"{misplaced[0]} cannot be set for one condition. Drop it from conditions.")
    return tuple(map(read_options, groups))


def _groups(text: str) -> list[dict[str, Any]] | None:
    """Read `[{a:b},{c:d, e:f}]`, with or without quotes. A value runs up to the next `, name:`."""
    if not re.fullmatch(r"\s*\[?\s*(\{[^{}]*\}\s*(,\s*)?)*\]?\s*", text):
        return None
    groups = []
    for body in re.findall(r"\{([^{}]*)\}", text):
        lead, *cells = re.split(r"""(?:^|,)\s*["']?(\w+)["']?\s*[:=]""", body)
        if lead.strip():
            return None
        values = (re.sub(r"""^(["'])(.*)\1$""", r"\2", cell.strip()) for cell in cells[1::2])
        groups.append(dict(zip(cells[::2], values, strict=True)))
    return groups


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "n": _whole(1, MAX_N),
    "length": _length,
    "seed": _whole(0, 2**63 - 1),
    "tense": _choice("present", "past", "future"),
    "aspect": _choice("simple", "progressive", "perfect"),
    "voice": _choice("active", "passive"),
    "form": _choice("sentence", "fragment", "question"),
    "negated": _boolean,
    "subject_number": _choice(*_NUMBERS),
    "object_number": _choice(*_NUMBERS),
    "extras": _boolean,
    "include": _words(MAX_INCLUDED),
    "exclude": _words(MAX_EXCLUDED),
    "paraphrase": _boolean,
    "like": _example,
    "toward": _example,
    "steps": _whole(2, MAX_STEPS),
    "like_weight": _weight,
    "conditions": _conditions,
    "swap": _boolean,
}
OPTIONS = tuple(_READERS)

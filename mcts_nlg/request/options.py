"""A request's options, checked. Values may come as Python objects or as the text of a cell or argument."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from gvae.errors import InputError, quote, suggestion
from gvae.io.functions import load_function
from gvae.syntax.tree import Tree
from mcts_nlg.english.constructions import CONSTRUCTIONS, FOCUSING
from mcts_nlg.request.facts import MAX_FACTS, Fact, clean_part, count_facts, read_facts, show_facts
from mcts_nlg.request.wordings import read_wordings

DEFAULT_LENGTH = (3, 12)  # of a plain triple
MAX_LENGTH = 40
MAX_N = 10_000
MAX_STEPS = 100
MAX_INCLUDED = 5
MAX_EXCLUDED = 1000
MAX_REQUIRED = 6  # included words and used constructions together: the chart takes 4 times as long for each
MAX_CONDITIONS = 64
MAX_TEXT_CHARS = 3000
_NUMBERS = ("singular", "plural")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SHARED_BY_CONDITIONS = ("n", "seed", "toward", "steps", "conditions", "swap", "paraphrase", "paragraph", "score")
Score = Callable[[list[str]], Sequence[float]]


class Request(NamedTuple):
    """An option that is None is unset. `docs/options.md` gives the meaning of each."""

    svo: tuple[Fact, ...]
    text: str | None = None
    n: int = 10
    length: tuple[int, int] | None = None
    seed: int = 0
    tense: str | None = None
    aspect: str | None = None
    voice: str | None = None
    form: str | None = None
    negated: bool | None = None
    modal: str | None = None
    contractions: bool | None = None
    subject_number: str | None = None
    object_number: str | None = None
    main: int | None = None
    use: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    ask: str | None = None
    focus: str | None = None
    violate: str | None = None
    extras: bool | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    paraphrase: bool = False
    relations: bool = False
    wordings: tuple[tuple[str, str], ...] = ()
    paragraph: bool = False
    like: str | Tree | None = None
    exact: bool = False
    toward: str | Tree | None = None
    steps: int = 7
    like_weight: float | None = None
    score: Score | None = None
    temperature: float = 0
    conditions: tuple[dict[str, Any], ...] = ()
    swap: bool = False
    # These two are no options.
    content: Any = None  # a `Content`, given in place of facts or a text
    negator: str = "not"  # or "never", if an example has that

    @property
    def limits_length(self) -> bool:
        """A range that holds the whole default one asks for no further words, so it calls for no details."""
        return self.length is not None and (self.length[0] > DEFAULT_LENGTH[0] or self.length[1] < DEFAULT_LENGTH[1])

    @property
    def looks_inside(self) -> bool:
        """Do its options reach past the main clause of a text?"""
        return bool(self.use or self.avoid or self.ask or self.focus or self.main or self.like)

    @property
    def facts_text(self) -> str:
        return show_facts(self.svo)

    @property
    def subject_matter(self) -> str:
        """The facts or the text, quoted for a message."""
        return quote(self.text or self.facts_text)

    def shown(self, option: str) -> str:
        """Return `option=value` as a user would type it."""
        value = getattr(self, option)
        if isinstance(value, tuple) and not isinstance(value, Tree):
            value = "-".join(map(str, dict.fromkeys(value))) if option == "length" else ",".join(value)
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return f"{option}={text if re.fullmatch('[-,A-Za-z0-9]{1,80}', text) else quote(text)}"


def read_request(svo: Any, options: Mapping[str, Any], content: Any = None) -> Request:
    """With a `content`, `svo` holds its facts, for messages."""
    given = read_options(options)
    if (svo is None) == ("text" not in given) and not any(
        "svo" in group or "text" in group for group in given.get("conditions", ())
    ):
        raise InputError(
            "Give svo or text, not both." if svo else "Give facts such as dog,eat,bread, or a sentence as text."
        )
    request = Request(svo if content else () if svo is None else read_facts(svo), content=content, **given)
    for first, second in (("include", "exclude"), ("use", "avoid")):
        if both := {word.lower() for word in getattr(request, first)} & {
            word.lower() for word in getattr(request, second)
        }:
            raise InputError(f"{first} and {second} conflict: both have {quote(min(both))}. Drop it from one.")
    for option in ("toward", "exact"):
        if (
            getattr(request, option)
            and request.like is None
            and not any("like" in group for group in request.conditions)
        ):
            raise InputError(f"{option} needs like, the example to follow.")
    for first, second in _CONFLICTS:
        if getattr(request, first) and getattr(request, second):
            raise InputError(f"{first} conflicts with {second}. Drop one of them.")
    if (
        request.focus
        and not FOCUSING.intersection(request.use)
        and not (request.like or request.conditions or request.text)
    ):
        raise InputError(
            "focus needs a construction that picks a part out. Add use=cleft, pseudo-cleft or topicalisation."
        )
    if len(request.include) + len(request.use) > MAX_REQUIRED:
        raise InputError(f"include and use ask for over {MAX_REQUIRED} things together. Give fewer.")
    if (n_facts := count_facts(request.svo)) > MAX_FACTS and not request.paragraph:
        raise InputError(
            f"A sentence holds up to {MAX_FACTS} facts, and there are {n_facts}. Give fewer, or set paragraph=true."
        )
    return request


def read_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the options that are set. None and "" leave an option unset."""
    if unknown := [name for name in options if name not in _READERS]:
        raise InputError(f"Unknown option {quote(unknown[0])}. {suggestion(unknown[0], _READERS)}")
    given = ((name, value) for name, value in options.items() if value is not None and value != "")
    return {name: _READERS[name](name, value) for name, value in given}


def _items(text: str) -> list[str]:
    """Split `a,b`, `[a, b]` or `['a', 'b']`."""
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1]
    items = [item.strip() for item in text.split(",")]
    return [item[1:-1] if len(item) > 1 and item[0] == item[-1] in "'\"" else item for item in items]


def _whole(low: int, high: int) -> Callable[[str, Any], int]:
    def read(name: str, value: Any) -> int:
        if type(value) is int and low <= value <= high:
            return value
        # Spreadsheets save whole numbers as 2.0 or 2E+00.
        is_number = re.fullmatch(r"[-+]?[0-9]{1,30}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?", text := str(value)[:80].strip())
        if not is_number or not low <= Decimal(text) <= high or Decimal(text) % 1:
            raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {quote(value)}.")
        return int(Decimal(text))

    return read


def _choice(*choices: str) -> Callable[[str, Any], str | None]:
    def read(name: str, value: Any) -> str | None:
        if (text := re.sub("[ _]", "-", str(value).strip().lower())) not in (*choices, "any"):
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


def _listed(name: str, value: Any) -> Iterable[str | float]:
    items = _items(value) if isinstance(value, str) else value if isinstance(value, list | tuple | set) else [value]
    if not all(isinstance(item, str | int | float) for item in items):
        raise InputError(f"{name} takes a list of words, not {quote(value)}.")
    return items


def _constructions(name: str, value: Any) -> tuple[str, ...]:
    given = [
        re.sub("[ _]", "-", str(item).strip().lower()).replace("ization", "isation") for item in _listed(name, value)
    ]
    if unknown := [item for item in given if item and item not in CONSTRUCTIONS]:
        raise InputError(f"Unknown construction {quote(unknown[0])} in {name}. {suggestion(unknown[0], CONSTRUCTIONS)}")
    return tuple(sorted(set(filter(None, given))))


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str | int | float) or len(str(value)) > MAX_TEXT_CHARS or not str(value).strip():
        raise InputError(f"{name} takes text of up to {MAX_TEXT_CHARS:,} characters, not {quote(value)}.")
    return " ".join(str(value).split())


def _score(name: str, value: Any) -> Score:
    return value if callable(value) else load_function(str(value))


def _words(limit: int, cut: Callable[[str], list[str]]) -> Callable[[str, Any], tuple[str, ...]]:
    def read(name: str, value: Any) -> tuple[str, ...]:
        items = _listed(name, value)
        words = tuple(sorted({each for item in items for each in cut(clean_part(item)) if each}))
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
    if misplaced := [option for group in groups for option in group if option in _SHARED_BY_CONDITIONS]:
        raise InputError(f"{misplaced[0]} cannot be set for one condition. Drop it from conditions.")
    own = ({name: value for name, value in group.items() if name != "svo"} for group in groups)
    facts = ({"svo": read_facts(group["svo"])} if "svo" in group else {} for group in groups)
    return tuple(svo | read_options(options) for svo, options in zip(facts, own, strict=True))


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
    "text": _text,
    "n": _whole(1, MAX_N),
    "length": _length,
    "seed": _whole(0, 2**63 - 1),
    "tense": _choice("present", "past", "future"),
    "aspect": _choice("simple", "progressive", "perfect", "perfect-progressive"),
    "voice": _choice("active", "passive"),
    "form": _choice("sentence", "fragment", "question", "imperative"),
    "negated": _boolean,
    "modal": _choice("can", "could", "may", "might", "must", "shall", "should", "would"),
    "contractions": _boolean,
    "subject_number": _choice(*_NUMBERS),
    "object_number": _choice(*_NUMBERS),
    "main": _whole(1, MAX_FACTS),
    "use": _constructions,
    "avoid": _constructions,
    "ask": _text,
    "focus": _text,
    "violate": _choice("agreement"),
    "extras": _boolean,
    "include": _words(MAX_INCLUDED, lambda phrase: [phrase]),
    "exclude": _words(MAX_EXCLUDED, str.split),
    "paraphrase": _boolean,
    "relations": _boolean,
    "wordings": read_wordings,
    "paragraph": _boolean,
    "like": _example,
    "exact": _boolean,
    "toward": _example,
    "steps": _whole(2, MAX_STEPS),
    "like_weight": _weight,
    "score": _score,
    "temperature": _weight,
    "conditions": _conditions,
    "swap": _boolean,
}
OPTIONS = tuple(_READERS)
_CONFLICTS = [
    *(("toward", option) for option in ("conditions", "swap", "score", "exact", "paraphrase")),
    *((first, option) for first in ("score", "paraphrase") for option in ("conditions", "swap")),
    *(
        ("paragraph", option)
        for option in (
            "text",
            "like",
            "conditions",
            "swap",
            "main",
            "ask",
            "use",
            "length",
            "include",
            "violate",
            "score",
            "paraphrase",
        )
    ),
    ("paraphrase", "text"),
]

"""What each column or key of a batch is: a part of the triple, an option, or the user's own."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from gvae.errors import InputError, quote
from gvae.io.cells import Cells
from gvae.io.files import PathLike
from gvae.io.json_rows import is_json
from gvae.io.tables import Columns, Row, column_name, read_rows
from mcts_nlg.request.options import OPTIONS, read_options

# Each part's names. Where a row has two, the earlier is the part, and the later is the user's own.
PARTS = {
    "subject": ("subject", "subj", "head", "agent", "s"),
    "verb": ("verb", "predicate", "pred", "relation", "rel", "v", "p"),
    "object": ("object", "obj", "directobject", "dobj", "tail", "patient", "o"),
}
_ALWAYS_OWN = ("score", "group")
_SIGNS_OF_A_HEADER = {"id", "item", "subject", "subj", "verb", "predicate", "relation", "sentence", "caption", "text"}
# A shorter name is one slip away from too many others.
_MIN_LETTERS_TO_MISSPELL = 4


class Sorted(NamedTuple):
    """A row's fields by what they are."""

    svo: Any  # as the row gives it, or None
    options: dict[str, Any]
    own: dict[str, Any]  # under the user's names


def read_requests(path: PathLike) -> Iterator[Row]:
    """Yield each request's fields as a dict, or an error in its place."""
    has_items = cache(lambda: is_json(path))
    for place, value in read_rows(path, _COLUMNS):
        if isinstance(value, dict | InputError):
            yield Row(place, value)
        elif not isinstance(value, str) or (has_items() and "," in value and not _ends_a_sentence(value)):
            yield Row(place, {"svo": value})
        elif has_items() or value.strip():
            yield Row(place, {"text": value.strip()})


def _ends_a_sentence(text: str) -> bool:
    return text.rstrip().endswith((".", "?", "!"))


def sort_fields(fields: Mapping[str, Any]) -> Sorted:
    meanings = _meanings(tuple(fields))
    given = {meaning: fields[key] for key, meaning in meanings.items() if is_set(fields[key])}
    svo = given.pop("svo", None)
    if parts := {part: given.pop(part) for part in PARTS if part in given}:
        svo = svo or [parts.get(part) for part in PARTS]
    own = {key: value for key, value in fields.items() if key not in meanings}
    if svo is not None:
        given.pop("text", None)
        own |= {key: fields[key] for key, meaning in meanings.items() if meaning == "text"}
    return Sorted(svo, given, own)


def with_usual_names(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields with `Subject` as `subject` and `Object-Number` as `object_number`, and the rest as given."""
    usual = {key: name for key, name in _meanings(tuple(fields)).items() if _letters(key) == _letters(name)}
    return {usual.get(key, key): value for key, value in fields.items()}


def may_hide_an_object(fields: Mapping[str, Any]) -> bool:
    """Tell a row with no field for the object, but with words under a name of the user's own."""
    meanings = _meanings(tuple(fields)).values()
    has_words = any(isinstance(value, str) and value.isalpha() for value in sort_fields(fields).own.values())
    return has_words and "verb" in meanings and "object" not in meanings


def is_set(value: object) -> bool:
    return value is not None and value != ""


def check_spelling(own: Mapping[str, Any], options: Iterable[str]) -> None:
    """Refuse a field that would be ignored as the user's own, but is likelier a misspelt option that is not set."""
    for key, value in own.items():
        for option in _options_near(key):
            if is_set(value) and option not in options and _is_meant(_letters(key), option, value):
                raise InputError(
                    f"{quote(key)} is no option. Did you mean {option}? If it is your own column, rename it."
                )


def _letters(name: str) -> str:
    """`Subject-Number` and `subjectNumber` are `subjectnumber`."""
    return re.sub(r"[\W_]", "", name.lower())


@lru_cache(maxsize=256)
def _meanings(keys: tuple[str, ...]) -> dict[str, str]:
    """Map each key that is not the user's own to its part or option."""
    known = {_letters(name): name for name in ("svo", *OPTIONS) if name not in _ALWAYS_OWN}
    meanings = {key: known[_letters(key)] for key in keys if _letters(key) in known}
    for part, names in PARTS.items():
        if "svo" in meanings.values():
            found = [key for key in keys if _letters(key) == part]
        else:
            found = [key for name in names for key in keys if _letters(key) == name]
            found += [key for key in keys if _is_one_slip_from(_letters(key), part)]
        meanings |= dict.fromkeys(found[:1], part)
    return meanings


@lru_cache(maxsize=4096)
def _options_near(key: str) -> list[str]:
    name, pieces = _letters(key), column_name(key).split("_")

    def is_shortened(option: str) -> bool:  # subj_num
        words = option.split("_")
        return len(words) == len(pieces) > 1 and all(
            len(p) > 2 and w.startswith(p) for w, p in zip(words, pieces, strict=True)
        )

    if name in (*_ALWAYS_OWN, "text") or re.search(r"\d", name):
        return []
    options = (option for option in OPTIONS if option not in _ALWAYS_OWN)
    return [option for option in options if _is_one_slip_from(name, _letters(option)) or is_shortened(option)]


def _is_one_slip_from(name: str, right: str) -> bool:
    """A slip adds, drops or changes a letter, or swaps two."""
    if name == right or len(right) < _MIN_LETTERS_TO_MISSPELL or re.search(r"\d", name):
        return False
    same = next((n for n, (a, b) in enumerate(zip(name, right, strict=False)) if a != b), min(len(name), len(right)))
    a, b = name[same:], right[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b


def _is_meant(name: str, option: str, value: object) -> bool:
    """`lenght` is no word, so it means the option. `speed`, `line` and `condition` are, so their value decides."""
    fits = _takes(option, value)
    if name not in _english_words():
        return fits or len(name) > _MIN_LETTERS_TO_MISSPELL
    takes_any_word, is_number = _takes(option, "word"), bool(re.fullmatch(r"[-+.\d]+", str(value)))
    if name == f"{_letters(option)}s":
        return fits and not (takes_any_word and is_number)
    return fits and not takes_any_word and not is_number


def _takes(option: str, value: object) -> bool:
    try:
        read_options({option: value})
    except InputError:
        return False
    return True


@cache
def _english_words() -> frozenset[str]:
    from gvae.parsing.lexicon import word_classes  # Takes a moment, and few files have a name that needs it.

    return frozenset(" ".join(word_classes().values()).split())


def _is_header(names: list[str]) -> bool:
    meanings = set(_meanings(tuple(names)).values())
    return bool(meanings & {"svo", "text"}) or {"subject", "verb"} <= meanings


def _names_for(cells: Cells) -> list[str] | None:
    """Three cells are a triple, unless they look like a header that lacks a part, or like a sentence with commas."""
    filled = [column_name(cell) for cell in cells[:2] if cell.strip()]
    is_three = len(cells) >= len(PARTS) and not any(map(str.strip, cells[len(PARTS) :]))
    if not is_three or len(filled) < 2 or _SIGNS_OF_A_HEADER.intersection(map(column_name, cells)):
        return None
    is_sentence = _ends_a_sentence(cells[2]) and cells[2].startswith(" ")
    return None if is_sentence else list(PARTS)


_COLUMNS = Columns("the columns subject, verb and object, or text", _is_header, _names_for)

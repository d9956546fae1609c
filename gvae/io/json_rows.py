"""The items of JSON Lines, of a JSON list, or of COCO's list of annotations, as a stream."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import ijson

from gvae.errors import InputError, quote
from gvae.io.files import MAX_LINE_CHARS, PathLike, open_text, quote_path, read_lines, suffix

JSON_LINES = ("jsonl", "ndjson")
MAX_JSON_DEPTH = 100
_JSON_START = re.compile(r'\s*(\[\s*)*(\{\s*"[^"]*"\s*:|\[\s*"[^\n]*"\s*(,|\]\s*$))', re.MULTILINE)
_START_CHARACTERS = 400
_CHARACTERS_AT_ONCE = 1 << 16
_OPENERS, _CLOSERS = ("start_map", "start_array"), ("end_map", "end_array")


def is_json(path: PathLike) -> bool:
    """Tell JSON by its extension or, since a pipe has none, by its start."""
    if suffix(path) in ("json", *JSON_LINES):
        return True
    with open_text(path) as stream:
        return bool(_JSON_START.match(stream.read(_START_CHARACTERS)))


def read_items(path: PathLike) -> Iterator[tuple[str, Any]]:
    """Yield each item's place and value. A line that is not JSON is an error in its place."""
    if _has_an_item_a_line(path):
        return ((f"line {number}", _item(line)) for number, line in read_lines(path) if line.strip())
    return ((f"item {number}", item) for number, item in enumerate(_listed(path), 1))


def _has_an_item_a_line(path: PathLike) -> bool:
    with open_text(path) as stream:
        lines = filter(str.strip, iter(lambda: stream.readline(MAX_LINE_CHARS), ""))
        first, second = next(lines, "").strip(), next(lines, "")
    if suffix(path) in JSON_LINES or not first:
        return first not in ("[", "{") and not re.match(r"\[\s*\{", first)
    if first.startswith("["):
        return bool(second) and isinstance(_item(first), list)
    return any(isinstance(item, dict) and "annotations" not in item for item in map(_item, (first, second)))


def _item(line: str) -> Any:
    try:
        item = json.loads(line)
    except (ValueError, RecursionError):
        return InputError(f"{quote(line.strip())} is not a JSON object. Write one object on each line.")
    level = [item]
    for _ in range(MAX_JSON_DEPTH):
        nested = [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)]
        if not (level := list(itertools.chain.from_iterable(nested))):
            return item
    return InputError(f"The row is nested over {MAX_JSON_DEPTH} deep. Flatten it.")


def _listed(path: PathLike) -> Iterator[Any]:
    """Yield the items of a file that is one list, or of the list `annotations` in a file that is one object."""
    name, found = quote_path(path), False
    with open_text(path) as stream:
        pieces = iter(lambda: stream.read(_CHARACTERS_AT_ONCE).encode(), b"")
        try:
            for item in _build_items(ijson.basic_parse(ijson.from_iter(pieces), use_float=True), name):
                found = True
                yield item
        except ijson.JSONError:
            raise InputError(
                f"{name} is not whole JSON. Look for a comment, a stray comma, NaN or a missing end."
            ) from None
    if not found:
        raise InputError(f"{name} has no list of annotations or rows. Give one list, or one object on each line.")


def _build_items(events: Iterable[tuple[str, Any]], name: str) -> Iterator[Any]:
    """Build one item at a time, so that memory stays flat whatever else is in the file."""
    depth, list_depth, key, item = 0, 0, "", ijson.ObjectBuilder()
    for event, value in events:
        depth += (event in _OPENERS) - (event in _CLOSERS)
        if depth > MAX_JSON_DEPTH:
            raise InputError(f"{name} is nested over {MAX_JSON_DEPTH} deep. Flatten it.")
        if depth < list_depth:
            list_depth = 0
        elif list_depth:
            item.event(event, value)
            if depth == list_depth:
                yield item.value
                item = ijson.ObjectBuilder()
        elif event == "map_key":
            key = value.strip().lower()
        elif event == "start_array" and (depth == 1 or (depth, key) == (2, "annotations")):
            list_depth = depth

"""Read treebanks as they come, into the one tree convention.

A file holds either bracketed trees, laid out in any way, or a table with one tree a row. A table's header may name
the columns `tree`, `id` and `count`; without a header its rows are id, sentence, tree, or end in the tree.
"""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gvae.errors import InputError, quote
from gvae.io.files import PathLike, quote_path, read_lines
from gvae.io.tables import column_name
from gvae.syntax.convention import normalise
from gvae.syntax.tree import Tree

MAX_TREE_CHARACTERS = 100_000
MAX_TITLE_LINES = 50
MAX_COUNT = 10**9
_DELIMITERS = "\t;,"
GROUP_COLUMNS = ("image_id", "image", "group", "id")
_COMMENT_STARTS = ("#", "*x*", "%%")
_TREE_START = re.compile(r"\(\s*(?:[A-Z][A-Z0-9=|-]*(?:\s|\(|$)|\(|$)")
_TOP_START = re.compile(r"\(\s*(?:(?:ROOT|TOP|S1)\b|\()")
_OPEN_CELL = re.compile(r'[\t;,]"[^"]*$')
_BRACKET = re.compile(r"[()]")

_Lines = Iterable[tuple[int, str]]


@dataclass(frozen=True, slots=True)
class Record:
    """A tree, the group that must stay in one split with it (such as its image; "" if none), and its count."""

    tree: Tree
    group: str = ""
    count: int = 1


@dataclass(frozen=True, slots=True)
class _Entry:
    line_number: int
    brackets: str
    group: str = ""
    count: str = "1"


def read_trees(path: PathLike) -> Iterator[Tree]:
    """Yield the normalised trees of a file or a folder of files, each as often as its count says."""
    for record in read_records(path):
        yield from itertools.repeat(record.tree, record.count)


def read_records(path: PathLike) -> Iterator[Record]:
    """Yield each tree of a file or folder with its group and count. A broken tree is named by file and line."""
    path = Path(path).expanduser()
    found = False
    for file in _files(path):
        for entry in _entries(read_lines(file)):
            found = True
            try:
                record = Record(normalise(Tree.from_brackets(entry.brackets)), entry.group, _count(entry.count))
            except InputError as error:
                raise InputError(f"{quote_path(file)} line {entry.line_number}: {error}") from None
            yield record
    if not found:
        raise InputError(f"{quote_path(path)} holds no trees. To make trees from text, run python -m gvae.prepare.")


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.is_file() and file.stat().st_size)
    visible = [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    return [file for file in visible if not file.name.upper().startswith(("README", "LICEN"))]


def _count(cell: str) -> int:
    if not (cell.isdecimal() and len(cell) <= len(str(MAX_COUNT)) and 1 <= int(cell) <= MAX_COUNT):
        raise InputError(f"The count {quote(cell)} must be a whole number from 1 to {MAX_COUNT:,}.")
    return int(cell)


def _entries(numbered_lines: _Lines) -> Iterator[_Entry]:
    """Tell the layout from the first line that is not a title or a comment, and read the rest by it."""
    lines = _filled_lines(numbered_lines)
    for number, line in itertools.islice(lines, MAX_TITLE_LINES):
        rest = itertools.chain([(number, line)], lines)
        for delimiter in _DELIMITERS:
            cells = _cells(line, delimiter)
            if _is_row(line, cells):
                return _table_entries(rest, delimiter, [])
            if "tree" in (header := [column_name(cell) for cell in cells]):
                return _table_entries(lines, delimiter, header)
        has_tree = _TREE_START.match(line.lstrip()) or len(_TREE_START.findall(line)) > 1
        if has_tree and not line.startswith(_COMMENT_STARTS):
            return _bracket_entries(rest)
    return iter(())


def _filled_lines(lines: _Lines) -> Iterator[tuple[int, str]]:
    """Drop empty rows, and mend a row whose quoted sentence has a line break before the tree."""
    start = ""
    for number, line in lines:
        line, start = start + line, ""
        if line.count('"') % 2 and "(" not in line and _OPEN_CELL.search(line) and len(line) < MAX_TREE_CHARACTERS:
            start = f"{line} "
        elif line.strip(' \t;,"'):
            yield number, line.rstrip()
    if start:
        yield number, start


def _is_row(line: str, cells: list[str]) -> bool:
    """Tell a row with a tree in one cell from a line of brackets, which may hold delimiters too."""
    first = cells[0]
    if _TREE_START.match(line.lstrip()) and not first.count("(") == first.count(")") == 1:
        return False
    return any(map(_TREE_START.match, cells if line.lstrip().startswith('"') else cells[1:]))


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter != "\t":
        reader = csv.reader([line[:MAX_TREE_CHARACTERS]], delimiter=delimiter, skipinitialspace=True)
        return [cell.strip() for cell in next(reader)]
    # Tab-separated files have no quoting, so a sentence may open a quote and never close it. Spreadsheets add some.
    cells = [cell.strip() for cell in line.split("\t")]
    return [cell[1:-1].replace('""', '"') if cell[:1] == '"' == cell[-1:] else cell for cell in cells]


def _table_entries(lines: _Lines, delimiter: str, header: list[str]) -> Iterator[_Entry]:
    group_column = next((name for name in GROUP_COLUMNS if name in header), GROUP_COLUMNS[0])
    for number, line in lines:
        cells = _cells(line, delimiter)
        if header:
            row = dict(zip(header, cells, strict=False))
            yield _Entry(number, row.get("tree", ""), row.get(group_column, ""), row.get("count", "1"))
        else:
            brackets = next((cell for cell in reversed(cells) if cell.startswith("(")), line)
            yield _Entry(number, brackets, cells[0] if len(cells) > 1 and cells[0] != brackets else "")


def _bracket_entries(lines: _Lines) -> Iterator[_Entry]:
    """Cut lines into trees. A broken stretch is yielded as it is, for the bracket reader to say what is wrong."""
    pending, first_number, depth = "", 0, 0
    for number, line in lines:
        if depth and (_TOP_START.match(line) or len(pending) > MAX_TREE_CHARACTERS):
            yield _Entry(first_number, pending)
            pending, depth = "", 0
        if not depth and line.startswith(_COMMENT_STARTS):
            continue
        start = 0
        for bracket in _BRACKET.finditer(line):
            first_number = first_number if depth else number
            depth += 1 if bracket[0] == "(" else -1
            if depth <= 0:
                yield _Entry(first_number, pending + line[start : bracket.end()])
                pending, start, depth = "", bracket.end(), 0
        if depth:
            pending += line[start:] + " "
        elif line[start:].strip(" \t;,"):
            yield _Entry(number, line[start:])
    if depth:
        yield _Entry(first_number, pending)

"""Read treebanks as they come, into the one tree convention.

A file holds either bracketed trees, laid out in any way, or a table with one tree a row. A table's header may name
the columns `tree`, `id` and `count`; without a header its rows are id, sentence, tree, or end in the tree.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gvae.errors import InputError, quote
from gvae.io.cells import Cells, split_line
from gvae.io.files import PathLike, as_path, quote_path, read_lines
from gvae.io.json_rows import is_json
from gvae.io.tables import SEPARATORS, Columns, Row, column_name, read_rows
from gvae.io.workbook import is_workbook
from gvae.syntax.convention import is_markup, normalise
from gvae.syntax.tree import Tree

MAX_TREE_CHARACTERS = 100_000
MAX_TITLE_LINES = 50
MAX_COUNT = 10**9
GROUP_COLUMNS = ("image_id", "image", "group", "id")
_COMMENT_STARTS = ("#", "*x*", "%%")
_TREE_START = re.compile(r"\(\s*(?:[A-Z][A-Z0-9=|-]*(?:\s|\(|$)|\(|$)")
_TOP_START = re.compile(r"\(\s*(?:(?:ROOT|TOP|S1)\b|\()")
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
    place: str
    brackets: str | InputError
    group: str = ""
    count: str = "1"


def read_trees(path: PathLike) -> Iterator[Tree]:
    """Yield the normalised trees of a file or a folder of files, each as often as its count says."""
    for record in read_records(path):
        yield from itertools.repeat(record.tree, record.count)


def read_records(path: PathLike) -> Iterator[Record]:
    """Yield each tree of a file or folder with its group and count. A broken tree is named by file and line."""
    path = as_path(path)
    way_out = "To make trees from text, run python -m gvae.prepare."
    if not (files := _files(path)):
        raise InputError(f"{quote_path(path)} holds no trees. {way_out}")
    for file in files:
        found = False
        for entry in _entries(file):
            try:
                record = _record(entry)
            except InputError as error:
                raise InputError(f"{quote_path(file)} {entry.place}: {error}") from None
            if record:
                found = True
                yield record
        if not found:
            way_out = way_out if file == path else "Move it out of the folder, or write its trees that way."
            raise InputError(f"{quote_path(file)} holds no trees in round brackets. {way_out}")


def is_tree(text: str) -> bool:
    """Tell whether a cell or a line starts as a tree does."""
    return bool(_TREE_START.match(text.lstrip()))


def _record(entry: _Entry) -> Record | None:
    if isinstance(entry.brackets, InputError):
        raise entry.brackets
    tree = Tree.from_brackets(entry.brackets)
    return None if is_markup(tree) else Record(normalise(tree), entry.group, _count(entry.count))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if file.is_file() and file.stat().st_size)
    visible = [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    return [file for file in visible if not file.name.upper().startswith(("README", "LICEN"))]


def _count(cell: str) -> int:
    try:
        count = float(cell)  # Spreadsheets save whole numbers as 2.0 or 2E+00.
    except ValueError:
        count = 0.0
    if not (1 <= count <= MAX_COUNT and count.is_integer()):
        raise InputError(f"The count {quote(cell)} must be a whole number from 1 to {MAX_COUNT:,}.")
    return int(count)


def _entries(file: Path) -> Iterator[_Entry]:
    """Tell brackets from a table by the first line that is not a title or a comment."""
    table = map(_table_entry, read_rows(file, _COLUMNS, is_table=True))
    if is_workbook(file) or is_json(file):
        return table
    lines = ((number, line.rstrip()) for number, line in read_lines(file) if line.strip(' \t;,"'))
    for number, line in itertools.islice(lines, MAX_TITLE_LINES):
        for cells in (split_line(line, separator) for separator in SEPARATORS):
            if _is_row(line, cells) or _COLUMNS.is_header([column_name(cell) for cell in cells]):
                return table
        if (is_tree(line) or len(_TREE_START.findall(line)) > 1) and not line.startswith(_COMMENT_STARTS):
            return _bracket_entries(itertools.chain([(number, line)], lines))
    return iter(())


def _is_row(line: str, cells: Cells) -> bool:
    """Tell a row with a tree in one cell from a line of brackets, which may hold separators too."""
    first = cells[0]
    if is_tree(line) and not first.count("(") == first.count(")") == 1:
        return False
    return any(map(is_tree, cells if line.lstrip().startswith('"') else cells[1:]))


def _has_whole_tree(cells: Cells) -> bool:
    """The wrong separator cuts a tree in two, and leaves brackets that close without having opened."""
    is_cut = any(cell.count(")") > cell.count("(") for cell in cells if cell.rstrip().endswith("))"))
    return not is_cut and any(map(is_tree, map(_unwrapped, cells)))


def _unwrapped(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if cell[:2] == '"(' and cell[-1] == '"' else cell


_COLUMNS = Columns(
    "the column tree",
    lambda names: "tree" in names and not any(name.startswith("(") and "_(" in name for name in names),
    lambda cells: [] if _has_whole_tree(cells) else None,
)


def _table_entry(row: Row) -> _Entry:
    if not isinstance(row.value, dict):
        return _Entry(row.place, row.value if isinstance(row.value, InputError) else str(row.value))
    cells = {column_name(name): _unwrapped(str(cell)) for name, cell in row.value.items() if cell is not None}
    if "tree" in cells:
        group = next((cells[name] for name in GROUP_COLUMNS if name in cells), "")
        return _Entry(row.place, cells["tree"], group, cells.get("count", "1"))
    brackets = next((cell for cell in reversed(cells.values()) if cell.startswith("(")), " ".join(cells.values()))
    first = cells.get("column_1", "")
    return _Entry(row.place, brackets, "" if first == brackets else first)


def _bracket_entries(lines: _Lines) -> Iterator[_Entry]:
    """Cut lines into trees. A broken stretch is yielded as it is, for the bracket reader to say what is wrong."""
    pending, first_number, depth = "", 0, 0
    for number, line in lines:
        if depth and (_TOP_START.match(line) or len(pending) > MAX_TREE_CHARACTERS):
            yield _Entry(f"line {first_number}", pending)
            pending, depth = "", 0
        if not depth and line.startswith(_COMMENT_STARTS):
            continue
        start = 0
        for bracket in _BRACKET.finditer(line):
            first_number = first_number if depth else number
            depth += 1 if bracket[0] == "(" else -1
            if depth <= 0:
                yield _Entry(f"line {first_number}", pending + line[start : bracket.end()])
                pending, start, depth = "", bracket.end(), 0
        if depth:
            pending += line[start:] + " "
        elif line[start:].strip(" \t;,"):
            yield _Entry(f"line {number}", line[start:])
    if depth:
        yield _Entry(f"line {first_number}", pending)

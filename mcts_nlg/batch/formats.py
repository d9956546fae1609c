"""The answer to one request, as text, JSON Lines, CSV or TSV."""

import json
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from gvae.errors import InputError, quote, suggestion
from gvae.io.files import suffix
from gvae.io.tables import column_name, csv_text
from mcts_nlg.batch.columns import PARTS, is_set, sort_fields
from mcts_nlg.request.facts import as_lists
from mcts_nlg.request.options import DEFAULT_LENGTH, Request

if TYPE_CHECKING:
    from mcts_nlg.sentence import Sentence

FORMATS = ("text", "jsonl", "csv", "tsv")
_BY_EXTENSION = {"txt": "text", "": "text", "ndjson": "jsonl", "json": "jsonl"}
_SEPARATORS = {"csv": ",", "tsv": "\t"}
_FEATURES = ("tense", "aspect", "voice", "form")
COLUMNS = (
    "row",
    "rank",
    "item",
    "condition",
    "subject",
    "verb",
    "object",
    "sentence",
    "score",
    *_FEATURES,
    "cosine",
    "distance",
    "tree",
    "error",
    "facts",
    "constructions",
    "violate",
    "added",
)
_RESULTS = (
    "sentences",
    "trees",
    "scores",
    "features",
    "added",
    "content",
    "cosines",
    "distances",
    "labels",
    "note",
    "error",
)
_ALWAYS_IN_RESULTS = {"sentences", "trees", "scores", "features"}
_OWN_PREFIX = "input_"


class Answer(NamedTuple):
    row: int  # from 1, among the requests
    fields: dict[str, Any]  # as the user gave them
    request: Request | None
    sentences: list["Sentence"]
    error: str = ""
    content: list[Any] | None = None  # the facts as they were read

    @property
    def is_short(self) -> bool:
        """Did a plain request get fewer sentences than it asked for? A text has only so many rewordings."""
        request = self.request
        if self.error or request is None or request.toward or request.conditions or request.swap or request.text:
            return False
        return len(self.sentences) < request.n

    @property
    def is_inexact(self) -> bool:
        return any(sentence.note for sentence in self.sentences)

    @property
    def note(self) -> str:
        notes = list(dict.fromkeys(sentence.note for sentence in self.sentences if sentence.note))
        if self.is_short and self.request:
            notes.append(
                f"Only {len(self.sentences)} of the {self.request.n} sentences asked for were found with these options."
            )
        return " ".join(notes)

    @property
    def lists(self) -> list[int]:
        """Each condition's list in a Latin square: from one item to the next, a list takes the next condition."""
        return [(place - self.row + 1) % len(self.sentences) + 1 for place in range(len(self.sentences))]


class Extra(NamedTuple):
    """The columns that only some runs have."""

    own: Sequence[str] = ()  # the user's
    has_lists: bool = False

    @property
    def results(self) -> tuple[str, ...]:
        return (*COLUMNS, "list") if self.has_lists else COLUMNS


def choose_format(name: object, output: str | None) -> str:
    if str(output).lower().endswith(".gz"):
        raise InputError(f"Cannot write the compressed file {quote(output)}. Drop the .gz, and compress it afterwards.")
    extension = suffix(output) if output else ""
    chosen = str(name).lower() if name else _BY_EXTENSION.get(extension, extension)
    if chosen not in FORMATS:
        way_out = (
            suggestion(chosen, FORMATS) if name else "End the output in .txt, .jsonl, .csv or .tsv, or set format=."
        )
        raise InputError(f"Unknown format {quote(chosen)}. {way_out}")
    return chosen


def is_table(format_: str) -> bool:
    return format_ in _SEPARATORS


def header(format_: str, extra: Extra) -> str:
    if not is_table(format_):
        return ""
    own = [_free_name(name, extra.results, extra.own) for name in _not_item(extra.own)]
    return csv_text([[*extra.results, *own]], _SEPARATORS[format_])


def render(answer: Answer, format_: str, extra: Extra) -> str:
    if format_ == "jsonl":
        return json.dumps(_record(answer, extra.has_lists), ensure_ascii=False, default=str) + "\n"
    if is_table(format_):
        own = [_cell(answer.fields.get(name)) for name in _not_item(extra.own)]
        return csv_text([[*map(row.get, extra.results), *own] for row in _table_rows(answer)], _SEPARATORS[format_])
    return "".join(f"{sentence.text}\n" for sentence in answer.sentences)


def _not_item(own_columns: Sequence[str]) -> list[str]:
    """The user's `item` has its place among the fixed columns."""
    return [name for name in own_columns if column_name(name) != "item"]


def _free_name(name: str, results: Collection[str], own: Collection[str]) -> str:
    """Return the name under which a user's field comes back: its own, unless a result has that."""
    if name in results:
        name = _OWN_PREFIX + name
        while name in own:
            name = _OWN_PREFIX + name
    return name


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _record(answer: Answer, has_lists: bool) -> dict[str, Any]:
    request, sentences = answer.request, answer.sentences
    fields = answer.fields
    if fields.keys() >= _ALWAYS_IN_RESULTS:  # An earlier output, given back as input.
        fields = {name: value for name, value in fields.items() if name not in _RESULTS}
    results = (*_RESULTS, "list") if has_lists else _RESULTS
    record = {_free_name(name, results, fields): value for name, value in fields.items()}
    if request is not None:
        record |= {"svo": as_lists(request.svo)} if request.svo else {}
        record |= {"length": _resolved_length(request, sentences), "n": request.n}
    if answer.content:
        record["content"] = answer.content
    record["sentences"] = [sentence.text for sentence in sentences]
    record["trees"] = [sentence.brackets for sentence in sentences]
    record["scores"] = [sentence.score for sentence in sentences]
    record["features"] = [sentence.features for sentence in sentences]
    record["added"] = [sentence.added for sentence in sentences]
    if has_lists:
        record["list"] = answer.lists
    if record.get("like") or any(sentence.cosine is not None for sentence in sentences):
        record["cosines"] = [sentence.cosine for sentence in sentences]
        record["distances"] = [sentence.distance for sentence in sentences]
    if any(sentence.condition for sentence in sentences):
        record["labels"] = [sentence.condition for sentence in sentences]
    return record | {name: text for name, text in (("note", answer.note), ("error", answer.error)) if text}


def _resolved_length(request: Request, sentences: list["Sentence"]) -> list[int]:
    """With no length set, the default range widens to hold what an example or a long triple needed."""
    if request.length:
        return list(request.length)
    lengths = [*DEFAULT_LENGTH, *(sentence.n_words for sentence in sentences)]
    return [min(lengths), max(lengths)]


def _part_cells(answer: Answer) -> dict[str, object]:
    """Return the cells subject, verb and object, which only a single fact fills, and the cell with all the facts."""
    svo = as_lists(answer.request.svo) if answer.request else sort_fields(answer.fields).svo
    is_one_fact = isinstance(svo, list | tuple) and not any(isinstance(part, list | tuple) for part in svo[:2])
    parts = dict(zip(PARTS, map(_cell, svo if is_one_fact else []), strict=False))
    return parts | {"facts": answer.request.facts_text if answer.request else "" if is_one_fact else _cell(svo)}


def _table_rows(answer: Answer) -> list[dict[str, object]]:
    given = {column_name(name): value for name, value in answer.fields.items() if is_set(value)}
    shared = {"row": answer.row, "item": _cell(given.get("item", given.get("id", answer.row))), **_part_cells(answer)}
    if answer.error:
        return [shared | {"error": answer.error}]
    return [
        {
            **shared,
            **sentence.features,
            "rank": rank,
            "condition": sentence.condition,
            "sentence": sentence.text,
            "score": sentence.score,
            "cosine": sentence.cosine,
            "distance": sentence.distance,
            "tree": sentence.brackets,
            "constructions": " ".join(sentence.features.get("constructions") or ()),
            "added": " ".join(sentence.added),
            "list": list_,
        }
        for rank, (sentence, list_) in enumerate(zip(answer.sentences, answer.lists, strict=True), 1)
    ]

"""The answer to one request, as text, JSON Lines, CSV or TSV."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from gvae.errors import InputError, quote, suggestion
from gvae.io.files import suffix
from gvae.io.tables import column_name, csv_text
from mcts_nlg.request import DEFAULT_LENGTH, Request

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
)
_RESULTS = ("sentences", "trees", "scores", "features", "cosines", "distances", "labels", "note", "error")


class Answer(NamedTuple):
    row: int  # from 1, among the requests
    fields: dict[str, Any]  # as the user gave them
    request: Request | None
    sentences: list["Sentence"]
    error: str = ""

    @property
    def note(self) -> str:
        """Say if a plain request got fewer sentences than it asked for."""
        request = self.request
        if self.error or request is None or request.toward or request.conditions or request.swap:
            return ""
        found = len(self.sentences)
        return f"Only {found} of the {request.n} sentences asked for were found with these options." * (
            found < request.n
        )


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


def header(format_: str) -> str:
    return csv_text([COLUMNS], _SEPARATORS[format_]) if format_ in _SEPARATORS else ""


def render(answer: Answer, format_: str) -> str:
    if format_ == "jsonl":
        return json.dumps(_record(answer), ensure_ascii=False, default=str) + "\n"
    if format_ in _SEPARATORS:
        return csv_text(_table_rows(answer), _SEPARATORS[format_])
    return "".join(f"{sentence.text}\n" for sentence in answer.sentences)


def _record(answer: Answer) -> dict[str, Any]:
    request, sentences = answer.request, answer.sentences
    record = {name: value for name, value in answer.fields.items() if name not in _RESULTS}
    if request is not None:
        record |= {"svo": list(request.svo), "length": _resolved_length(request, sentences), "n": request.n}
    record["sentences"] = [sentence.text for sentence in sentences]
    record["trees"] = [sentence.brackets for sentence in sentences]
    record["scores"] = [sentence.score for sentence in sentences]
    record["features"] = [sentence.features for sentence in sentences]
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


def _table_rows(answer: Answer) -> list[list[object]]:
    given = {column_name(name): value for name, value in answer.fields.items()}
    item = str(given.get("item") or given.get("id") or answer.row)
    svo = (
        answer.request.svo if answer.request else [str(given.get(name) or "") for name in ("subject", "verb", "object")]
    )
    if answer.error:
        return [[answer.row, "", item, "", *svo, *[""] * (len(COLUMNS) - 8), answer.error]]
    return [
        [
            answer.row,
            rank,
            item,
            s.condition,
            *svo,
            s.text,
            s.score,
            *map(s.features.get, _FEATURES),
            s.cosine,
            s.distance,
            s.brackets,
            "",
        ]
        for rank, s in enumerate(answer.sentences, 1)
    ]

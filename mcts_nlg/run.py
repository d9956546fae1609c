"""Write sentences that say facts, or that say a sentence another way.

python -m mcts_nlg.run +svo=dog,eat,bread
python -m mcts_nlg.run +svo="cat,sit on,teddy bear" length=6-9 n=5 tense=past
python -m mcts_nlg.run +svo="reporter,admit,error; senator,attack,reporter" main=1 use=object-relative
python -m mcts_nlg.run text="The committee has approved the new budget." voice=passive
python -m mcts_nlg.run +svo=dog,eat,bread like="The cake was baked by a chef."
python -m mcts_nlg.run input=triples.csv output=sentences.jsonl extras=false workers=2
"""

import contextlib
import os
import sys
from typing import TYPE_CHECKING

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError, quote
from gvae.io.files import check_output, write_text
from gvae.io.tables import Row
from mcts_nlg.batch.columns import may_hide_an_object
from mcts_nlg.batch.formats import Extra, choose_format, header, is_table, render
from mcts_nlg.batch.groups import check_column
from mcts_nlg.request.options import OPTIONS, Request, read_options, read_request

if TYPE_CHECKING:
    from mcts_nlg.batch.job import Job

TEXT_OPTIONS = (
    "svo",
    "text",
    "like",
    "toward",
    "include",
    "exclude",
    "conditions",
    "use",
    "avoid",
    "ask",
    "focus",
    "score",
    "wordings",
    "group",
)
_MAX_REPORTED = 20


def main(settings: Settings) -> int:
    # The search's batches are too small to share among threads, and one thread gives the same sums as a worker.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    options = {name: settings[name] for name in OPTIONS}
    read_options(options)
    is_single = _is_single(settings)
    if settings.output == "-":
        settings["output"] = None
    format_ = choose_format(settings.format, settings.output)
    request = read_request(settings.svo, options) if is_single else None
    if settings.output:
        check_output(settings.output, settings.input)
    from mcts_nlg.batch.job import Job  # Loads numba, which the errors above do not need.

    models = {name: settings[name] for name in ("generator", "checkpoint", "search", "reward", "parser")}
    job = Job(models, options, format_, settings.group, settings.lists is not None)
    if settings.input:
        return _run_batch(job, settings)
    if request is None:
        from mcts_nlg.paper.table import table_one

        text = table_one(job.generator.model, settings.search, settings.seed) + "\n"
    else:
        fields = {name: options[name] for name in OPTIONS if getattr(request, name) != Request._field_defaults[name]}
        answer, columns = job.answer(1, fields, request), Extra(["text"] if request.text else [])
        text = header(format_, columns) + render(answer, format_, columns)
        if answer.note:
            note(answer.note)
    write_text(settings.output, text) if settings.output else sys.stdout.write(text)
    return 0


def _is_single(settings: Settings) -> bool:
    """Is there one request, rather than a file of them or the paper's own table?"""
    given = [name for name in ("svo", "text", "input") if settings[name] is not None]
    if given[1:]:
        raise InputError(f"Give {given[0]}= or {given[1]}=, not both.")
    if settings.lists not in (None, "latin"):
        raise InputError(f"Unknown lists {quote(settings.lists)}. Use latin.")
    if unused := [name for name in ("group", "lists") if settings[name] is not None and not settings.input]:
        raise InputError(f"{unused[0]} needs a file of requests. Give it as input=.")
    if not given and not settings.conditions and settings.search.get("method") != "paper":
        raise InputError("Give a triple, as in +svo=dog,eat,bread, a sentence as text=, or a file of them as input=.")
    return not settings.input and bool(given or settings.conditions)


def _run_batch(job: "Job", settings: Settings) -> int:
    from gvae.io.resumable import resumable
    from mcts_nlg.batch.job import find_own_columns, first_row, run_job

    place, fields = first_row(settings.input)
    if isinstance(fields, dict) and may_hide_an_object(fields):
        note(f"{place}: There is no object. If one of your columns holds it, name that column object.")
    if job.group:
        check_column(Row(place, fields), job.group)
    if is_table(job.format):
        job = job._replace(own_columns=find_own_columns(settings.input))
    with (
        resumable(settings.output, job.fingerprint(settings.input))
        if settings.output
        else contextlib.nullcontext() as draft
    ):
        n_done, counts = (draft.n_done, draft.notes) if draft else (0, {})
        opening = "" if n_done else header(job.format, job.columns)
        if n_done:
            note(f"Resuming after {n_done:,} rows.")
        with progress(initial=n_done) as bar:
            for done in run_job(job, settings.input, n_done, settings.workers, settings.backend):
                # Plain text has no place for an error, so there every one is reported.
                room = None if job.format == "text" else max(0, _MAX_REPORTED - counts.get("failed", 0))
                for failure in done.failures[:room]:
                    note(f"error: {failure}")
                for name, count in (("failed", len(done.failures)), ("short", done.n_short), ("near", done.n_inexact)):
                    counts[name] = counts.get(name, 0) + count
                text, opening = (opening + done.text).encode(errors="backslashreplace"), ""
                draft.append(text, done.n_rows) if draft else sys.stdout.buffer.write(text)
                n_done += done.n_rows
                bar.update(done.n_rows)
        if draft:
            draft.has_results = counts["failed"] < n_done
    if counts["short"]:
        note(f"For {counts['short']:,} of {n_done:,} rows, fewer sentences were found than were asked for.")
    if counts.get("near"):
        note(
            f"For {counts['near']:,} of {n_done:,} rows, no sentence has the example's structure. See their distances."
        )
    if counts["failed"] == n_done:
        note(
            ("The one row failed." if n_done == 1 else f"All {n_done:,} rows failed.")
            + (" Any earlier output stays as it was." if draft else "")
        )
    elif counts["failed"]:
        note(f"{counts['failed']:,} of {n_done:,} rows failed. The others were written.")
    return int(counts["failed"] > 0)


if __name__ == "__main__":
    run_command("run", main, __doc__, TEXT_OPTIONS)

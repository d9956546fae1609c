"""What the commands that prepare a corpus show while they do."""

from tqdm import tqdm

from gvae.cli.display import note, progress
from gvae.corpus.preparation import Job, Tally, prepare

MAX_COMPLAINTS = 1000


def prepare_with_progress(job: Job, workers: int, backend: str) -> Tally:
    """Prepare with a progress bar, a line for each of the first entries that are left out, and a summary."""
    n_shown = 0
    bar: tqdm[None] = progress(unit="sentences")
    with bar:

        def report(n_done: int, complaints: list[str]) -> None:
            nonlocal n_shown
            for complaint in complaints[: MAX_COMPLAINTS - n_shown]:
                note(complaint)
                n_shown += 1
            bar.update(n_done - bar.n)

        tally = prepare(job, report, workers, backend)
    left_out = tally.n_failed + tally.n_empty
    note(
        f"Wrote {tally.n_trees:,} tree{'s' * (tally.n_trees != 1)} to {job.output}"
        + (f", and left out {left_out:,}." if left_out else ".")
    )
    return tally

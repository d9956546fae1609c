"""Write the code of each line of a file, as a float32 NumPy array.

    python -m gvae.embed input=sentences.txt output=vectors.npy

A line of several sentences gets the mean of their codes.
A line that cannot be taken is reported, and gets a row of NaN. After a kill, the same command resumes.
"""

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError


def main(settings: Settings) -> int:
    if not settings.input or not settings.output:
        raise InputError("Give both files, as input=sentences.txt output=vectors.npy.")
    from gvae.corpus.encoding import FileJob  # Loads torch, which --help never needs.

    job = FileJob(settings, note, progress)
    note(f"Wrote {job.embed(settings.output):,} rows to {settings.output}")
    return job.finish()


if __name__ == "__main__":
    run_command("embed", main, __doc__)

"""Download the official COCO captions (241 MB, CC BY 4.0), and parse them into a folder of treebanks.

    python -m gvae.download
    python -m gvae.train data.path=downloads/coco

Run it again after an interruption: a whole download and finished treebanks are kept, and parsing continues.
"""

import hashlib
from pathlib import Path

from tqdm import tqdm

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.corpus.coco import download, extract_captions
from gvae.corpus.preparation import Job
from gvae.corpus.reporting import prepare_with_progress
from gvae.errors import InputError
from gvae.io.files import check_output
from gvae.parsing import load_parser


def main(settings: Settings) -> None:
    if not settings.output:
        raise InputError("Give a folder for the treebanks, as in output=coco.")
    folder = Path(settings.output)
    # The folder is hidden, so that the treebank reader passes over it.
    archive = folder / ".download" / f"{hashlib.sha256(settings.url.encode()).hexdigest()[:8]}.zip"
    check_output(archive)
    if not archive.exists():
        load_parser(settings.parser)  # Missing models should not come to light only after the download.
        _download_with_progress(settings.url, archive)
    for captions in extract_captions(archive):
        treebank = folder / f"{captions.stem}.tsv.gz"
        if treebank.exists():
            note(f"Keeping {treebank}. Delete it to parse it again.")
        else:
            prepare_with_progress(Job(captions, treebank, settings.parser), settings.workers, settings.backend)
        captions.unlink()
    print(f"data.path={folder.resolve()}")


def _download_with_progress(url: str, archive: Path) -> None:
    bar: tqdm[None] = progress(unit="MB")
    with bar:

        def report(n_bytes: int, n_expected: int | None) -> None:
            bar.total = n_expected and n_expected >> 20
            bar.update((n_bytes >> 20) - bar.n)

        download(url, archive, report)


if __name__ == "__main__":
    run_command("download", main, __doc__, text_options=("url",))

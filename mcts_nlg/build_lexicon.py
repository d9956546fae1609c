"""Rebuild the English lexicon that every generator shares.

python -m mcts_nlg.build_lexicon path=~/nltk_data output=my_lexicon
"""

from gvae.cli.command import run_command
from gvae.cli.overrides import Settings
from gvae.errors import InputError
from gvae.io.folder import check_vacant, save_folder
from mcts_nlg.packing import pack_lines

CORPORA = "wordnet omw-1.4 cmudict names masc_tagged state_union inaugural gutenberg"


def main(settings: Settings) -> None:
    from mcts_nlg.fitting.lexicon import build_lexicon  # Loads NLTK, which --help does not need.

    if not settings.output:
        raise InputError("Name the folder to write, as output=my_lexicon.")
    check_vacant(settings.output, settings.overwrite)
    try:
        lines = build_lexicon(settings.path or "")
    except LookupError:
        raise InputError(f"NLTK data is missing. Get it with: python -m nltk.downloader {CORPORA}") from None
    save_folder(settings.output, "lexicon", {}, {"entries": pack_lines(lines)})
    print(settings.output)


if __name__ == "__main__":
    run_command("build_lexicon", main, __doc__)

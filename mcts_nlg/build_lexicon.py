"""Rebuild the English lexicon that every generator shares.

python -m mcts_nlg.build_lexicon path=~/nltk_data prose=prose.tsv captions=captions.tsv output=my_lexicon
"""

from gvae.cli.command import run_command
from gvae.cli.display import progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError
from gvae.io.folder import check_vacant, save_folder
from gvae.io.treebank import read_trees
from mcts_nlg.stored.packing import pack_lines

CORPORA = "wordnet omw-1.4 cmudict names masc_tagged state_union inaugural gutenberg"


def main(settings: Settings) -> None:
    from mcts_nlg.fitting.lexicon.build import build_lexicon  # These load NLTK and torch, which --help does not need.
    from mcts_nlg.fitting.lexicon.language_model import LanguageModel

    if not settings.output:
        raise InputError("Name the folder to write, as output=my_lexicon.")
    if not settings.prose:
        raise InputError("Name a treebank of general prose, as prose=my_trees.tsv. The verbs' frames come from it.")
    check_vacant(settings.output, settings.overwrite)
    captions = progress(read_trees(settings.captions) if settings.captions else (), "trees")
    model = LanguageModel(settings.model)
    try:
        lines = build_lexicon(
            settings.path or "", lambda: progress(read_trees(settings.prose), "trees"), captions, model
        )
    except LookupError:
        raise InputError(f"NLTK data is missing. Get it with: python -m nltk.downloader {CORPORA}") from None
    save_folder(settings.output, "lexicon", {}, {"entries": pack_lines(lines)})
    print(settings.output)


if __name__ == "__main__":
    run_command("build_lexicon", main, __doc__)

"""Print the tree of a sentence, or of each sentence of a file.

    python -m gvae.parse text="Did the farmer sell the cow?"
    python -m gvae.parse input=sentences.txt skeleton=true

A sentence that cannot be parsed is reported, and leaves an empty line in its place.
"""

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.corpus.entries import Entry, read_corpus
from gvae.corpus.preparation import CHUNK_SIZE, load_for_long_job, parse_entries
from gvae.errors import InputError
from gvae.io.batches import chunks
from gvae.io.files import quote_path
from gvae.parsing.tokens import read_sentence


def main(settings: Settings) -> int:
    if (settings.text is not None) == bool(settings.input):
        raise InputError('Give either text="A dog eats bread." or input=sentences.txt.')
    if settings.text is not None:
        read_sentence(settings.text)  # Refuses bad text before the parser is loaded.
    entries = read_corpus(settings.input, settings.column) if settings.input else [Entry("text", "", settings.text)]
    parser, failed, has_text = None, False, False
    for chunk in chunks(progress(entries, "sentences") if settings.input else entries, CHUNK_SIZE):
        parser = parser or load_for_long_job(settings.parser)
        for entry, tree in zip(chunk, parse_entries(parser, chunk), strict=True):
            has_text = has_text or not entry.is_blank
            if isinstance(tree, InputError):
                note(f"{entry.place}: {tree}")
                failed = failed or not entry.is_blank
                print()
            else:
                print(tree.skeleton() if settings.skeleton else tree)
    if not has_text:
        raise InputError(f"{quote_path(settings.input)} has no text. Give a file with at least one sentence.")
    return int(failed)


if __name__ == "__main__":
    run_command("parse", main, __doc__, text_options=("text",))

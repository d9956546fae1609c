"""Print the tree of each sentence of a text or a file.

    python -m gvae.parse text="Did the farmer sell the cow?"
    python -m gvae.parse input=sentences.txt skeleton=true

Each line of a file gives one line, with a tab between the trees of its sentences. A sentence that cannot be parsed
is reported, and its place is left empty.
"""

from gvae.cli.command import run_command
from gvae.cli.display import note, progress
from gvae.cli.overrides import Settings
from gvae.corpus.entries import Entry, chunks_of_entries, read_corpus
from gvae.corpus.preparation import CHUNK_SIZE, load_for_long_job, parse_entries
from gvae.errors import InputError
from gvae.io.files import quote_path
from gvae.parsing.sentences import split_sentences
from gvae.parsing.tokens import read_sentence


def main(settings: Settings) -> int:
    if (settings.text is not None) == bool(settings.input):
        raise InputError('Give either text="A dog eats bread." or input=sentences.txt.')
    entries = progress(read_corpus(settings.input, settings.column)) if settings.input else _entries_of(settings.text)
    parser, failed, has_text = None, False, False
    for chunk in chunks_of_entries(entries, CHUNK_SIZE):
        parser = parser or load_for_long_job(settings.parser)
        for entry, parsed in zip(chunk, parse_entries(parser, chunk), strict=True):
            has_text = has_text or not entry.is_blank
            shown = []
            for _, tree in parsed:
                if isinstance(tree, InputError):
                    note(f"{entry.place}: {tree}")
                    failed = failed or not entry.is_blank
                    shown.append("")
                else:
                    shown.append(str(tree.skeleton() if settings.skeleton else tree))
            print("\t".join(shown))
    if not has_text:
        raise InputError(f"{quote_path(settings.input)} has no text. Give a file with at least one sentence.")
    return int(failed)


def _entries_of(text: str) -> list[Entry]:
    """Return an entry for each sentence of a text. Bad text is refused before the parser is loaded."""
    sentences = split_sentences(text)
    for sentence in sentences:
        read_sentence(sentence)
    return [Entry("text", "", sentence) for sentence in sentences]


if __name__ == "__main__":
    run_command("parse", main, __doc__, text_options=("text",))

"""Print the sentences of a file that are nearest to a query in syntax, best first.

    python -m gvae.search input=sentences.txt query="A boy is riding a horse." k=10 index=sentences.index

A position is that of the sentence's line, or its row in a table, from 0.
A sentence that cannot be taken is reported and skipped.
"""

import json

from gvae.cli.command import run_command
from gvae.cli.display import note, progress, table
from gvae.cli.overrides import Settings
from gvae.cli.trees import check_format
from gvae.errors import InputError


def main(settings: Settings) -> int:
    check_format(settings, "text", "jsonl")
    if not settings.index and (settings.query is None or not settings.input):
        raise InputError('Give a file and a query, as input=sentences.txt query="A boy rides a horse."')
    from gvae.corpus.encoding import FileJob  # Loads torch, which --help never needs.
    from gvae.latent.index import check_k

    job = FileJob(settings, note, progress)
    if settings.query is None:
        job.index(settings.index, renew=True)
        return job.finish()
    check_k(settings.k)
    job.space.encode([settings.query])  # A bad query is refused before the file is indexed.
    hits = job.space.search(settings.query, job.index(settings.index), settings.k)
    if settings.format == "jsonl":
        print("".join(f"{json.dumps(hit._asdict(), ensure_ascii=False)}\n" for hit in hits), end="")
    else:
        rows = [(hit.position, " ".join(hit.text.split()), hit.cosine, hit.distance) for hit in hits]
        print(table(("position", "text", "cosine", "distance"), rows))
    return job.finish()


if __name__ == "__main__":
    run_command("search", main, __doc__, text_options=("query",))

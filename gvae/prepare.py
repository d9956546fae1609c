"""Parse a corpus into a treebank that gvae.train and mcts_nlg.fit read.

    python -m gvae.prepare input=captions_train2017.json output=trees.tsv
    python -m gvae.prepare input=sentences.txt output=trees.tsv.gz parser=stanza

Lines are split into sentences. An interrupted run continues when it is started again.
A sentence that cannot be parsed is reported and left out.
"""

from gvae.cli.command import run_command
from gvae.cli.overrides import Settings
from gvae.corpus.preparation import Job
from gvae.corpus.reporting import prepare_with_progress
from gvae.errors import InputError


def main(settings: Settings) -> int:
    if not settings.input or not settings.output:
        raise InputError("Give the sentences and a file for their trees, as in input=sentences.txt output=trees.tsv.")
    job = Job(settings.input, settings.output, settings.parser, settings.column)
    return int(prepare_with_progress(job, settings.workers, settings.backend).n_failed > 0)


if __name__ == "__main__":
    run_command("prepare", main, __doc__)

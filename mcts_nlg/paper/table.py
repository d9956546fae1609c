"""The paper's Table 1."""

import itertools
from collections.abc import Mapping
from typing import Any

from gvae.cli.display import table
from mcts_nlg.paper.settings import FLUENCIES, read_settings
from mcts_nlg.paper.writer import PaperWriter
from mcts_nlg.request.options import read_request
from mcts_nlg.stored.model import Model

TRIPLES = (("dog", "eat", "bread"), ("boy", "play", "soccer"), ("man", "write", "letter"))
LENGTHS = ("3-5", "6-8")
SENTENCES_PER_CELL = 2


def table_one(model: Model, settings: Mapping[str, Any], seed: int) -> str:
    """Return the sentences for the paper's triples and lengths, under both measures of fluency, as Markdown."""
    checked = read_settings(settings)
    writers = [PaperWriter(model, checked._replace(fluency=fluency)._asdict()) for fluency in FLUENCIES]
    rows = []
    for svo, length in itertools.product(TRIPLES, LENGTHS):
        request = read_request(svo, {"n": SENTENCES_PER_CELL, "length": length, "seed": seed})
        lines = itertools.zip_longest(*(writer.write(request) for writer in writers), fillvalue="")
        rows += [(", ".join(svo), length, *line) for line in lines]
    return table(("Triple", "Length", "Perplexity (PP)", "Acceptability (AP)"), rows)

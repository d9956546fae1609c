"""Write the skeletons of the generator's own sentences, so that a GVAE can be trained to know them.

python -m mcts_nlg.skeletons output=data
"""

import contextlib
import gzip
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gvae.cli.command import run_command
from gvae.cli.display import progress
from gvae.cli.overrides import Settings
from gvae.errors import InputError
from gvae.io.files import atomic
from gvae.syntax.tree import Tree
from mcts_nlg.grammar.plan import Planner, Style
from mcts_nlg.model import Model
from mcts_nlg.request import Request, Triple
from mcts_nlg.search.run import Search, length_weights
from mcts_nlg.search.table import ID_BITS, ID_LIMIT
from mcts_nlg.settings import search_settings
from mcts_nlg.steering.skeletons import skeletons
from mcts_nlg.writer import Writer

_OPTIONS: dict[str, list[Any]] = {
    "form": [None] * 8 + ["question", "fragment"],
    "negated": [None] * 9 + [True],
    "voice": [None] * 7 + ["passive"],
    "tense": [None] * 5 + ["past", "future"],
    "aspect": [None] * 7 + ["perfect"],
    "length": [None, None, (3, 6), (6, 9), (9, 12), (13, 20)],
}


def known_triples(model: Model) -> list[Triple]:
    """Return the triples that the corpus has seen twice in one place."""
    keys, terms = model.table[:, 0], list(model.term_ids)
    keys = np.sort(keys[keys >> 3 * ID_BITS == model.sections["scene SVO"]])
    named = ([terms[key >> shift & ID_LIMIT - 1] for shift in (2 * ID_BITS, ID_BITS, 0)] for key in keys.tolist())
    return [(subject, verb, target) for subject, verb, target in named if not target.startswith("<")]


def sample_skeletons(writer: Writer, triple: Triple, rng: random.Random) -> Iterator[Tree]:
    """Yield the answer to a random request, and as many draws from the wider grammar that steering uses."""
    options = {name: rng.choice(values) for name, values in _OPTIONS.items()}
    request = Request(triple, n=5, seed=rng.randrange(1000))._replace(**options)
    with contextlib.suppress(InputError):
        yield from (sentence.tree.skeleton() for sentence in writer.write(request))
        plan = writer.planner.plan(request, Style(steered=True))
        lengths = length_weights(*(request.length or (3, 13)))
        search = Search(plan, request, lengths, writer.settings._replace(sharpness=0.5), request.n)
        search.reweigh()
        flat = skeletons(search.candidates, np.arange(search.grow(request.n).stop))
        yield from map(flat.tree, range(flat.n_trees))


def main(settings: Settings) -> None:
    model, rng = Model.load(settings.generator), random.Random(settings.seed)
    writer, triples = Writer(Planner(model), search_settings("uct")), known_triples(model)
    for split, n_requests in (("train", settings.n), ("val", settings.n // 20), ("test", settings.n // 20)):
        drawn = progress(rng.choices(triples, k=n_requests), "requests")
        counts = Counter(str(tree) for triple in drawn for tree in sample_skeletons(writer, triple, rng))
        text = "count\ttree\n" + "".join(f"{count}\t{tree}\n" for tree, count in sorted(counts.items()))
        with atomic(path := Path(settings.output) / f"generator.{split}.tsv.gz") as stream:
            stream.write(gzip.compress(text.encode(), mtime=0))
        print(path)


if __name__ == "__main__":
    run_command("generator_skeletons", main, __doc__)

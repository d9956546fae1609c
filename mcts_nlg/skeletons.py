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
from mcts_nlg.english.constructions import CONSTRUCTIONS
from mcts_nlg.generator import Generator
from mcts_nlg.search.table import ID_BITS, ID_LIMIT
from mcts_nlg.stored.model import Model

Triple = tuple[str, str, str]
_RICH_SHARE, _NESTED_SHARE, _MOST_FACTS = 0.5, 0.15, 3
_NAMES = ("Ann", "she")
_ASKED = [None] * 10 + ["subject", "object"]
_PHRASES: list[list[str]] = [[], [], [], ["in the park"], ["to the boy"], ["yesterday"], ["slowly", "at night"]]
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


def sample_skeletons(generator: Generator, triples: list[Triple], rng: random.Random) -> Iterator[Tree]:
    """Yield the answers to a random request: a plain triple, or several facts in some construction."""
    options = {name: rng.choice(values) for name, values in _OPTIONS.items()}
    facts: list[list[Any]] = [list(rng.choice(triples))]
    if rng.random() < _RICH_SHARE:
        options |= {"length": None, "use": rng.choice([None, None, *CONSTRUCTIONS]), "ask": rng.choice(_ASKED)}
        facts[0][:3:2] = (rng.choice([part, part, f"the {part}", *_NAMES]) for part in facts[0][:3:2])
        facts[0] += rng.choice(_PHRASES)
        for _ in range(rng.randrange(_MOST_FACTS)):
            other, shared = list(rng.choice(triples)), rng.choice(facts)[rng.choice((0, 2))]
            other[rng.choice((0, 2))] = shared
            facts.append(other)
        facts[0] = ["Ann", "say", facts[0]] if rng.random() < _NESTED_SHARE else facts[0]
    with contextlib.suppress(InputError):
        sentences = generator.generate(facts, n=5, seed=rng.randrange(1000), **options)
        yield from (sentence.tree.skeleton() for sentence in sentences)


def main(settings: Settings) -> None:
    generator, rng = Generator.load(settings.generator), random.Random(settings.seed)
    triples = known_triples(generator.model)
    for split, n_requests in (("train", settings.n), ("val", settings.n // 20), ("test", settings.n // 20)):
        drawn = (sample_skeletons(generator, triples, rng) for _ in progress(range(n_requests), "requests"))
        counts = Counter(str(tree) for trees in drawn for tree in trees)
        text = "count\ttree\n" + "".join(f"{count}\t{tree}\n" for tree, count in sorted(counts.items()))
        with atomic(path := Path(settings.output) / f"generator.{split}.tsv.gz") as stream:
            stream.write(gzip.compress(text.encode(), mtime=0))
        print(path)


if __name__ == "__main__":
    run_command("generator_skeletons", main, __doc__)

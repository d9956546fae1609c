"""Every figure of a model, each with the data that it was measured on."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.io.files import quote_path
from gvae.latent import measures
from gvae.latent.paper import TABLE_2, table_2
from gvae.model.vae import GrammarVAE
from gvae.space import UNFINISHED, SyntaxSpace
from gvae.training.corpus import Source, mix, of_length, read_source, read_splits, reparsed, training_sources, tree_keys

N_SAMPLES = 1000


class Figure(NamedTuple):
    name: str
    value: float
    data: str
    n: int  # the sentences, pairs or samples that it is over


def sources_for(
    model: GrammarVAE, split: str, other: str | None = None, moved_to: str | None = None
) -> tuple[list[Source], list[Source]]:
    """Return the model's training trees, and those of `split` or of the file `other`, as the model reads them."""
    data = model.settings["data"] | ({"path": moved_to} if moved_to else {})
    if data["path"] and not Path(data["path"]).exists():
        raise InputError(f"The training data {quote_path(data['path'])} is gone. Say where it is with data.path=.")
    held_out = [read_source(Path(other).name, other, model.grammar)] if other else []
    splits = read_splits(data, ("train",) if other else ("train", split), model.grammar)
    if not (held_out := held_out or splits[split]):
        raise InputError(f"The model's data has no {split} trees. Give a file of others as input=.")
    if data["words"] and not other:
        held_out = [of_length(source, *data["words"]) for source in held_out]
    train = training_sources(splits["train"], model.grammar, data)
    return train, [reparsed(source, model.grammar) for source in held_out] if data["from_tags"] else held_out


def measure(space: SyntaxSpace, train: list[Source], held_out: list[Source], seed: int) -> Iterator[Figure]:
    seen = {key for source in train for key in tree_keys(source.flat)}
    for source in held_out:
        yield from _of_source(space, source, seen, seed)
    yield from _of_samples(space, held_out, seen, seed)
    if space.is_english:
        as_text = table_2(space, from_text=True)
        for sentence, cosine in table_2(space).items():
            yield Figure(f"Table 2: {TABLE_2[sentence]}", cosine, "tags", 1)
            yield Figure(f"Table 2: {sentence}", as_text[sentence], "text", 1)


def _of_source(space: SyntaxSpace, source: Source, seen: set[bytes], seed: int) -> Iterator[Figure]:
    name, flat, counts, _ = source
    exact = measures.reconstructed(space.model, flat)
    novel = counts * np.array([key not in seen for key in tree_keys(flat)])
    for label, weights in (("exact reconstruction", counts), ("exact reconstruction, novel skeletons", novel)):
        if weights.any():
            yield Figure(label, float(np.average(exact, weights=weights)), name, int(weights.sum()))
    if ranking := measures.ranking(space.model, flat, counts, seed):
        yield Figure("cosine against similarity, Spearman", ranking.spearman, name, ranking.n_pairs)
        yield Figure("precision at 10", ranking.precision, name, ranking.n_pairs)
    if path := measures.interpolation(space.model, flat, counts, seed):
        yield Figure("interpolation: ends exact", path.ends_exact, name, path.n_pairs)
        yield Figure("interpolation: distinct trees, median", path.distinct, name, path.n_pairs)
        yield Figure("interpolation: largest step / distance, median", path.largest_step, name, path.n_pairs)
        yield Figure("interpolation: path / distance, median", path.path, name, path.n_pairs)
        yield Figure("interpolation: steps no further from the target", path.no_further, name, path.n_pairs)


def _of_samples(space: SyntaxSpace, held_out: list[Source], seen: set[bytes], seed: int) -> Iterator[Figure]:
    grammar = space.model.grammar
    samples = [tree for tree in space.sample(N_SAMPLES, seed) if tree is not UNFINISHED]
    keys = tree_keys(grammar.flatten(samples))
    yield Figure("samples: complete", len(samples) / N_SAMPLES, "prior", N_SAMPLES)
    yield Figure("samples: distinct", len(set(keys)) / N_SAMPLES, "prior", N_SAMPLES)
    yield Figure("samples: not in training", sum(key not in seen for key in keys) / N_SAMPLES, "prior", N_SAMPLES)
    if samples:
        flat, weights = mix(held_out)
        real = measures.rule_counts(zip(space.model.trees(flat), weights.tolist(), strict=True))
        drawn = measures.rule_counts((tree, 1) for tree in samples)
        variation = measures.total_variation(drawn, real)
        yield Figure("samples: total variation of rules", variation, "held out, mixed as in training", N_SAMPLES)

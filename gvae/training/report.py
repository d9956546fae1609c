"""Every figure of a model, each with the data that it was measured on."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.io.files import quote_path
from gvae.latent import measures
from gvae.latent.paper import TABLE_2, table_2
from gvae.model.vae import GrammarVAE
from gvae.space import UNFINISHED, SyntaxSpace
from gvae.syntax.flat import LABEL_IDS
from gvae.training.corpus import (
    Note,
    Source,
    learn_grammar,
    mix,
    of_length,
    read_source,
    read_splits,
    reparsed,
    training_sources,
    tree_keys,
)
from gvae.training.job import data_digest

N_SAMPLES = 1000
BANDS = ((3, 15), (16, 25), (26, 45), (46, 100))  # in words, without punctuation
_PUNCTUATION = [LABEL_IDS[tag] for tag in "'' `` , . : -LRB- -RRB-".split()]


class Figure(NamedTuple):
    name: str
    value: float
    data: str
    n: int  # the sentences, pairs or samples that it is over


def sources_for(
    model: GrammarVAE, split: str, other: str | None, path: str | None, note: Note
) -> tuple[list[Source], list[Source]]:
    """Return the model's training trees, and those of `split` or of the file `other`, as the model reads them.

    `path` is where the training file is now, or None for the bundled skeletons.
    """
    data = model.settings["data"] | {"path": path}
    held_out = [read_source(Path(other).name, other, model.grammar, note)] if other else []
    wanted = ("train",) if other else ("train", split)
    splits = read_splits(data, wanted, model.grammar, note, by_place="path_digest" not in data)
    if path and not other:
        _check_unchanged(model, data, splits["train"], note)
    if not (held_out := held_out or splits[split]):
        raise InputError(f"The model's data has no {split} trees. Give a file of others as input=.")
    if data["words"] and not other:
        held_out = [of_length(source, *data["words"]) for source in held_out]
    train = training_sources(splits["train"], model.grammar, data)
    return train, [reparsed(source, model.grammar) for source in held_out] if data["from_tags"] else held_out


def _check_unchanged(model: GrammarVAE, data: Mapping[str, Any], train: list[Source], note: Note) -> None:
    changed = f"{quote_path(data['path'])} has changed since the model was trained"
    if "path_digest" in data:
        if data["path_digest"] != data_digest(data["path"]):
            note(f"{changed}. A tree stays in its split as long as it, and any id that it shares, is the same.")
    elif model.grammar.is_english:  # With no digest, the counts behind the grammar tell.
        train = [of_length(source, *data["words"]) for source in train] if data["words"] else train
        if not train or learn_grammar(train, data) != model.grammar:
            raise InputError(f"{changed}, and its split went by line. Give the old file as data.path=, or use input=.")


def measure(space: SyntaxSpace, train: list[Source], held_out: list[Source], seed: int) -> Iterator[Figure]:
    seen = {key for source in train for key in tree_keys(source.flat)}
    for source in held_out:
        yield from _of_source(space, source, seen, seed)
        if space.is_english:
            yield from of_bands(space.model, source, seed)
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


def of_bands(model: GrammarVAE, source: Source, seed: int) -> Iterator[Figure]:
    """Measure within each band of length, where the cosine cannot rank pairs by their lengths alone."""
    is_word = (source.flat.n_children == 0) & ~np.isin(source.flat.labels, _PUNCTUATION)
    n_words = np.add.reduceat(is_word.astype(int), source.flat.starts[:-1])
    for fewest, most in BANDS:
        name, flat, counts, _ = source.take(np.flatnonzero((fewest <= n_words) & (n_words <= most)))
        if pairs := measures.random_pairs(model, flat, counts, seed):
            band, exact = f"{fewest}-{most} words", np.average(measures.reconstructed(model, flat), weights=counts)
            yield Figure(f"{band}: exact reconstruction", float(exact), name, int(counts.sum()))
            yield Figure(f"{band}: Spearman", pairs.spearman, name, pairs.n_pairs)
            yield Figure(f"{band}: mean cosine", pairs.mean_cosine, name, pairs.n_pairs)
            yield Figure(f"{band}: mean of its target", pairs.mean_target, name, pairs.n_pairs)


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

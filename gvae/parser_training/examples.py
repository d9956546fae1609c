"""Packed trees as the batches that the parser trains on, each of sentences of one length."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gvae.parser_training.packing import PackedTrees
from gvae.parsing.chart import Chain
from gvae.parsing.vocabulary import Vocabulary
from gvae.syntax.tree import PHRASES

N_CHAINS = 80
_LOWERED_SHARE = 0.1  # People type names in lower case, too.


class Batch(NamedTuple):
    tokens: Tensor  # int32 [batch, length + 2, 1 + N_FEATURES]
    tags: Tensor  # uint8 [batch, length]
    labels: Tensor  # uint8 [batch, n_spans]


class _Group(NamedTuple):
    """The sentences of one length."""

    spellings: Tensor  # int32 [n_sentences, length + 2]: rows of the token table, from START to END
    tags: Tensor
    labels: Tensor
    repeats: np.ndarray  # how often, perhaps a fraction, an epoch shows each


def commonest_chains(trees: PackedTrees) -> list[Chain]:
    """Return the span labels: no phrase, each single phrase, and the commonest longer chains."""
    counts = np.sum(
        [np.bincount(rows.chains, minlength=len(trees.chains)) for rows in trees.rows_by_length.values()], 0
    )
    longer = sorted((chain for chain in trees.chains if len(chain) > 1), key=lambda chain: -counts[trees.chains[chain]])
    return [(), *[(phrase,) for phrase in sorted(PHRASES)], *longer][:N_CHAINS]


class Examples:
    """Holds trees on `device`. An epoch shows those of a source `repeats[source]` times."""

    def __init__(
        self,
        trees: PackedTrees,
        repeats: np.ndarray,
        vocabulary: Vocabulary,
        chains: Sequence[Chain],
        device: torch.device,
    ) -> None:
        self._device = device
        # Row 0 of each table is START, and the last is END.
        tables = vocabulary.encode([list(trees.spellings), [word.lower() for word in trees.spellings]])
        self._as_written, self._lowered = torch.from_numpy(tables).to(device)
        edges = (0, len(trees.spellings) + 1)
        label_of = {chain: label for label, chain in enumerate(chains)}
        labels = np.array([label_of.get(chain, label_of[chain[:1]]) for chain in trees.chains], np.uint8)
        self._groups = []
        for length, rows in sorted(trees.rows_by_length.items()):
            spellings = np.pad(1 + np.reshape(rows.words, (-1, length)), ((0, 0), (1, 1)), constant_values=edges)
            arrays = (spellings, np.asarray(rows.tags), labels[np.asarray(rows.chains)])
            words, tags, spans = [torch.from_numpy(array).view(len(spellings), -1).to(device) for array in arrays]
            self._groups.append(_Group(words, tags, spans, repeats[np.asarray(rows.sources)]))

    def plan(self, batch_tokens: int, rng: np.random.Generator) -> list[tuple[int, Tensor]]:
        """Return one epoch's batches in random order, each as a group and rows of it."""
        batches = []
        for number, (_, tags, _, repeats) in enumerate(self._groups):
            rows = rng.permutation(np.repeat(np.arange(len(repeats)), (repeats + rng.random(len(repeats))).astype(int)))
            if len(rows):
                n_batches = min(len(rows), -(-len(rows) * tags.shape[1] // batch_tokens))
                batches += [(number, part) for part in torch.from_numpy(rows).to(self._device).tensor_split(n_batches)]
        return [batches[place] for place in rng.permutation(len(batches))]

    def batches(self, plan: list[tuple[int, Tensor]]) -> Iterator[Batch]:
        for number, rows in plan:
            group = self._groups[number]
            spellings = group.spellings[rows]
            is_lowered = torch.rand(len(rows), 1, 1, device=self._device) < _LOWERED_SHARE
            tokens = self._as_written[spellings]
            # The first word always gets a capital before it is parsed.
            tokens[:, 2:] = torch.where(is_lowered, self._lowered[spellings[:, 2:]], tokens[:, 2:])
            yield Batch(tokens, group.tags[rows], group.labels[rows])

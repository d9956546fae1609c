"""Trees as the arrays that the parser trains on, grouped by length."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gvae.parsing.builtin import TAG_LIST
from gvae.parsing.chart import Chain, chains_of, span_index
from gvae.parsing.vocabulary import Vocabulary
from gvae.syntax.tree import PHRASES, Tree

MAX_TRAINING_TOKENS = 60
N_CHAINS = 80
_LOWERED_SHARE = 0.1
_TAG_IDS = {tag: number for number, tag in enumerate(TAG_LIST)}


class Batch(NamedTuple):
    tokens: Tensor  # int32 [batch, length + 2, 1 + N_FEATURES]
    tags: Tensor  # uint8 [batch, length]
    labels: Tensor  # uint8 [batch, n_spans]


def commonest_chains(trees: Iterable[Tree]) -> list[Chain]:
    """Return the span labels: no phrase, each single phrase, and the commonest longer chains."""
    counts = Counter(chain for tree in trees for chain in chains_of(tree)[1].values() if len(chain) > 1)
    singles = [(phrase,) for phrase in sorted(PHRASES)]
    return [(), *singles, *[chain for chain, _ in counts.most_common(N_CHAINS - 1 - len(singles))]]


class Examples:
    """Holds trees on `device`, each with the number of times, perhaps a fraction, that an epoch shows it."""

    def __init__(
        self, trees: Iterable[tuple[Tree, float]], vocabulary: Vocabulary, chains: Sequence[Chain], device: torch.device
    ) -> None:
        self._chain_ids = {chain: number for number, chain in enumerate(chains)}
        rows: dict[int, list[tuple[list[str], bytes, bytes, float]]] = defaultdict(list)
        for tree, repeats in trees:
            leaves, spans = chains_of(tree)
            if len(leaves) > MAX_TRAINING_TOKENS:
                continue
            first, *others = [leaf.word or leaf.label for leaf in leaves]
            first = first[0].upper() + first[1:]
            targets = bytes([_TAG_IDS[leaf.label] for leaf in leaves]), self._labels(spans, len(leaves))
            rows[len(leaves)].append(([first, *others], *targets, repeats))
            # People type names in lower case, too.
            if (lowered := [word.lower() for word in others]) != others:
                rows[len(leaves)].append(([first, *lowered], *targets, repeats * _LOWERED_SHARE))
        self._groups: list[tuple[Batch, np.ndarray]] = []
        for _, group in sorted(rows.items()):
            words, tags, labels, all_repeats = zip(*group, strict=True)
            tensors = (torch.from_numpy(vocabulary.encode(words)), _stack(tags), _stack(labels))
            self._groups.append((Batch(*[tensor.to(device) for tensor in tensors]), np.array(all_repeats)))

    def _labels(self, spans: dict[tuple[int, int], Chain], length: int) -> bytes:
        labels = bytearray(length * (length + 1) // 2)
        for (start, end), chain in spans.items():
            labels[span_index(start, end, length)] = self._chain_ids.get(chain) or self._chain_ids[chain[:1]]
        return bytes(labels)

    def plan(self, batch_tokens: int, rng: np.random.Generator) -> list[tuple[int, np.ndarray]]:
        """Return one epoch's batches in random order, each as a group and rows of it."""
        batches = []
        for number, (group, repeats) in enumerate(self._groups):
            rows = rng.permutation(np.repeat(np.arange(len(repeats)), (repeats + rng.random(len(repeats))).astype(int)))
            if len(rows):
                n_batches = min(len(rows), -(-len(rows) * group.tags.shape[1] // batch_tokens))
                batches += [(number, part) for part in np.array_split(rows, n_batches)]
        return [batches[place] for place in rng.permutation(len(batches))]

    def batches(self, plan: list[tuple[int, np.ndarray]]) -> Iterator[Batch]:
        for number, rows in plan:
            group = self._groups[number][0]
            index = torch.from_numpy(rows).to(group.tags.device, non_blocking=True)
            yield Batch(*[tensor[index] for tensor in group])


def _stack(rows: Sequence[bytes]) -> Tensor:
    return torch.frombuffer(bytearray().join(rows), dtype=torch.uint8).view(len(rows), -1)

"""Training the built-in parser: cross-entropy on each word's tag and each span's label."""

import itertools
import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from gvae.errors import InputError
from gvae.io.files import atomic, quote_path
from gvae.model.precision import fast_dtype
from gvae.parsing.augment import augment
from gvae.parsing.builtin import BuiltinParser
from gvae.parsing.examples import MAX_TRAINING_TOKENS, Batch, Examples, commonest_chains
from gvae.parsing.lexicon import word_classes
from gvae.parsing.network import NetworkSize
from gvae.parsing.vocabulary import N_RESERVED, UNKNOWN, Vocabulary, word_key
from gvae.syntax.tree import Tree

MAX_KNOWN_WORDS = 14_000
_WARM_UP = 0.02
_HIDDEN_SHARE = 0.03


@dataclass(frozen=True)
class Recipe:
    """The options of `conf/train_parser.yaml`, which explains them."""

    epochs: int
    batch_tokens: int
    learning_rate: float
    dropout: float
    balance: float
    augmented_share: float
    seed: int


class ParserTrainer:
    """Trains a new parser on treebanks with words, one epoch at a time."""

    def __init__(
        self, treebanks: Sequence[Sequence[Tree]], size: NetworkSize, recipe: Recipe, device: torch.device
    ) -> None:
        self.recipe, self.device, self.n_epochs_done = recipe, device, 0
        trees = list(itertools.chain.from_iterable(treebanks))
        counts = Counter(word_key(leaf.word or "") for tree in trees for leaf in tree.leaves())
        if "" in counts:
            raise InputError("A parser learns from trees with words, and these include skeletons. Give worded trees.")
        if all(len(tree.leaves()) > MAX_TRAINING_TOKENS for tree in trees):
            raise InputError(f"A parser learns from trees of under {MAX_TRAINING_TOKENS} words. Give some.")
        known = [word for word, count in counts.most_common(MAX_KNOWN_WORDS) if count > 1]
        # A word is hidden the more often the rarer it is, to teach unknown words (Kiperwasser and Goldberg 2016).
        hiding = [0.0] * N_RESERVED + [_HIDDEN_SHARE + 1 / (1 + counts[word]) for word in known]
        self._hiding = torch.tensor(hiding, device=device)
        weighted = _weighted(treebanks, trees, recipe)
        vocabulary = Vocabulary(known, word_classes(), size.n_buckets)
        chains = commonest_chains(tree for tree, _ in weighted[:: 1 + len(weighted) // 50_000])
        self._examples = Examples(weighted, vocabulary, chains, device)
        torch.manual_seed(recipe.seed)
        self.parser = BuiltinParser(vocabulary, chains, size)
        self._network = self.parser.network
        self._network.randomise_embeddings()
        self._network.dropout = recipe.dropout
        self._network.to(device)
        self._optimizer = torch.optim.AdamW(
            self._network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )

    def train_epoch(self, track: Callable[[Iterator[Batch], int], Iterable[Batch]]) -> float:
        """Run the next epoch and return its loss in nats a word. `track` wraps the batches, given their number."""
        rng = np.random.default_rng([self.recipe.seed, self.n_epochs_done])
        torch.manual_seed(int(rng.integers(2**62)))
        plan = self._examples.plan(self.recipe.batch_tokens, rng)
        total, n_words = torch.zeros((), device=self.device), 0
        # On a GPU, autocast may run the LSTM in float16, where small gradients vanish.
        dtype = fast_dtype(self.device) if self.device.type == "cpu" else torch.float32
        self._network.train()
        for step, batch in enumerate(track(self._examples.batches(plan), len(plan))):
            done = (self.n_epochs_done + (step + 0.5) / len(plan)) / self.recipe.epochs
            self._optimizer.param_groups[0]["lr"] = self.recipe.learning_rate * min(done / _WARM_UP, 1 - done)
            loss = self._loss(batch, dtype)
            self._optimizer.zero_grad()
            (loss / self.recipe.batch_tokens).backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimizer.step()
            total += loss.detach()
            n_words += batch.tags.numel()
        self._network.eval()
        self.n_epochs_done += 1
        return total.item() / n_words

    def _loss(self, batch: Batch, dtype: torch.dtype) -> Tensor:
        words = batch.tokens[..., 0]
        words.masked_fill_(torch.rand(words.shape, device=self.device) < self._hiding[words], UNKNOWN)
        losses = [
            cross_entropy(logits.flatten(0, 1).float(), targets.T.flatten().long(), reduction="sum")
            for logits, targets in zip(self._network(batch.tokens, dtype), (batch.tags, batch.labels), strict=True)
        ]
        return losses[0] + losses[1]

    def save_progress(self, file: Path, job: str) -> None:
        """Store what `resume` needs, under the fingerprint `job`."""
        state = {"network": self._network.state_dict(), "optimizer": self._optimizer.state_dict()}
        with atomic(file) as stream:
            torch.save({"job": job, "n_epochs_done": self.n_epochs_done, **state}, stream)

    def resume(self, file: Path, job: str) -> None:
        """Continue from `file`, if it is there and was stored for the same job."""
        if not file.exists():
            return
        try:
            saved = torch.load(file, map_location=self.device, weights_only=True)
        except (RuntimeError, EOFError, pickle.UnpicklingError):
            raise InputError(f"{quote_path(file)} is damaged. Delete it to train from the start.") from None
        if saved["job"] == job:
            self._network.load_state_dict(saved["network"])
            self._optimizer.load_state_dict(saved["optimizer"])
            self.n_epochs_done = saved["n_epochs_done"]


def _weighted(treebanks: Sequence[Sequence[Tree]], trees: list[Tree], recipe: Recipe) -> list[tuple[Tree, float]]:
    """Pair each tree, real or made, with how often an epoch shows it."""
    largest = max(map(len, treebanks))
    weighted = [(tree, (largest / len(bank)) ** recipe.balance) for bank in treebanks for tree in bank]
    if recipe.augmented_share:
        made = augment(trees, len(trees), recipe.seed)
        weighted += [(tree, recipe.augmented_share) for tree in made]
    return weighted

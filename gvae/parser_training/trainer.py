"""Training the built-in parser: cross-entropy on each word's tag and each span's label."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from gvae.errors import InputError
from gvae.io.files import atomic, quote_path
from gvae.model.precision import fast_dtype
from gvae.parser_training.examples import Batch, Examples, commonest_chains
from gvae.parser_training.packing import MADE, PackedTrees
from gvae.parsing.builtin import BuiltinParser
from gvae.parsing.lexicon import word_classes
from gvae.parsing.network import NetworkSize
from gvae.parsing.vocabulary import N_RESERVED, UNKNOWN, Vocabulary, word_key

MAX_KNOWN_WORDS = 30_000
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

    def __init__(self, trees: PackedTrees, size: NetworkSize, recipe: Recipe, device: torch.device) -> None:
        self.recipe, self.device, self.n_epochs_done = recipe, device, 0
        counts = _word_counts(trees)
        known = [word for word, count in counts.most_common(MAX_KNOWN_WORDS) if count > 1]
        # A word is hidden the more often the rarer it is, to teach unknown words (Kiperwasser and Goldberg 2016).
        hiding = [0.0] * N_RESERVED + [_HIDDEN_SHARE + 1 / (1 + counts[word]) for word in known]
        self._hiding = torch.tensor(hiding, device=device)
        vocabulary = Vocabulary(known, word_classes(), size.n_buckets)
        chains = commonest_chains(trees)
        self._examples = Examples(trees, _repeats(trees, recipe), vocabulary, chains, device)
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


def _word_counts(trees: PackedTrees) -> Counter[str]:
    """Count the words of the real trees, as the vocabulary looks them up."""
    totals = np.zeros(len(trees.spellings), np.int64)
    for length, rows in trees.rows_by_length.items():
        words = np.reshape(rows.words, (-1, length))[np.asarray(rows.sources) != MADE]
        totals += np.bincount(words.ravel(), minlength=len(totals))
    counts: Counter[str] = Counter()
    for spelling, total in zip(trees.spellings, totals.tolist(), strict=True):
        counts[word_key(spelling)] += total
    return counts


def _repeats(trees: PackedTrees, recipe: Recipe) -> np.ndarray:
    """Return how often an epoch shows a tree of each treebank, and last, a made one."""
    sizes = np.array(trees.treebank_sizes)
    made = recipe.augmented_share * sizes.sum() / max(trees.n_made, 1)
    return np.append((sizes.max() / sizes) ** recipe.balance, made)

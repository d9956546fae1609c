"""The span network: a BiLSTM that scores a tag for each word and a label for each span (Stern et al. 2017)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gvae.parsing.recurrence import read_alone

N_WIDTHS = 24


@dataclass(frozen=True)
class NetworkSize:
    """The `size` section of `conf/train_parser.yaml`, which explains it."""

    word: int
    feature: int
    n_buckets: int
    hidden: int
    n_layers: int
    span: int
    shortcuts: bool = False  # A stored parser that does not name this has none.


class SpanNetwork(nn.Module):
    """Reads batches of one length, so there is no padding for one sentence to see of another."""

    def __init__(self, size: NetworkSize, n_words: int, n_tags: int, n_labels: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout, self.shortcuts = dropout, size.shortcuts
        self.words = nn.Parameter(torch.empty(n_words, size.word))
        self.features = nn.Parameter(torch.empty(size.n_buckets, size.feature))
        self.widths = nn.Parameter(torch.zeros(N_WIDTHS, size.span))
        inputs = [size.word + size.feature] + [2 * size.hidden] * (size.n_layers - 1)
        self.layers = nn.ModuleList(nn.LSTM(n_inputs, size.hidden, bidirectional=True) for n_inputs in inputs)
        self.tags = nn.Linear(2 * size.hidden, n_tags)
        self.ends = nn.Linear(2 * size.hidden, 2 * size.span)
        self.labels = nn.Linear(size.span, n_labels)

    def randomise_embeddings(self) -> None:
        """Prepare for training. Loading skips this, which would cost more than reading the weights."""
        nn.init.normal_(self.words, std=0.2)
        nn.init.normal_(self.features, std=0.1)

    def forward(self, tokens: Tensor, dtype: torch.dtype = torch.float32) -> tuple[Tensor, Tensor]:
        """Return tag logits [length, batch, n_tags] and label logits [n_spans, batch, n_labels].

        `tokens` is what `Vocabulary.encode` gives. Spans are ordered by start, then end; label 0 is "no phrase".
        """
        tokens = tokens.transpose(0, 1).long()
        features = nn.functional.embedding_bag(tokens[..., 1:].flatten(0, 1), self.features, mode="sum")
        words = nn.functional.embedding(tokens[..., 0], self.words)
        states = torch.cat([words, features.view(*words.shape[:2], -1)], -1).to(dtype)
        is_alone = states.shape[1] == 1 and states.is_cpu and torch.is_inference_mode_enabled()
        with torch.autocast(tokens.device.type, dtype, enabled=dtype != torch.float32):
            for depth, layer in enumerate(self.layers):
                outputs = read_alone(layer, states) if is_alone else layer(self._drop(states))[0]
                states = states + outputs if self.shortcuts and depth else outputs
            states = self._drop(states)
            return self.tags(states[1:-1]), self._label_logits(states)

    def _label_logits(self, states: Tensor) -> Tensor:
        # A gap between words is described by the forward state before it and the backward state after it.
        forward, backward = states.chunk(2, -1)
        as_start, as_end = self.ends(torch.cat([forward[:-1], backward[1:]], -1)).chunk(2, -1)
        starts, ends = torch.triu_indices(len(as_start), len(as_start), 1, device=states.device)
        widths = self.widths[(ends - starts).clamp(max=N_WIDTHS) - 1].to(as_start.dtype)
        spans = as_start.contiguous().index_select(0, starts)
        spans += as_end.contiguous().index_select(0, ends)
        spans += widths.unsqueeze(1)
        logits: Tensor = self.labels(spans.relu_())
        return logits

    def _drop(self, states: Tensor) -> Tensor:
        """Dropout with one mask for the whole sentence, which needs far fewer random numbers."""
        return states * nn.functional.dropout(torch.ones_like(states[0]), self.dropout) if self.training else states

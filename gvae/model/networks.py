"""The default encoder and decoder.

The encoder binds what each step holds to where it stands, by a product, and sums the steps, so that trees which
share parts get near codes. The decoder asks the code for one step with the same kind of product.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from gvae.model.gru import run_gru, step_gru
from gvae.model.steps import TimeSteps, TreeSteps
from gvae.syntax.derivation import AFTER, DEPTH, N_COLUMNS, PREVIOUS, RULE, SIZE, SLOT, STEP, TOP, WORDS
from gvae.syntax.grammar import Grammar

_SHARE = N_COLUMNS  # A column that the encoder adds: how far through its tree a step stands, in `model.shares` parts.
_COUNTS = (STEP, WORDS, DEPTH, SIZE, AFTER)
_ORDERED = (*_COUNTS, _SHARE)


class OneHotRows(nn.Module):
    """Some columns of the steps as one-hot rows, times a matrix. It is computed as a sum of look-ups."""

    columns: Tensor
    offsets: Tensor
    highest: Tensor

    def __init__(self, grammar: Grammar, max_steps: int, columns: tuple[int, ...], width: int) -> None:
        super().__init__()
        n_rules, n_slots = len(grammar.rules), 1 + sum(len(rule.rhs) for rule in grammar.rules)
        known = {TOP: 2 * len(grammar.symbols), SLOT: n_slots, PREVIOUS: n_rules + 1, RULE: n_rules}
        sizes = torch.tensor([known.get(column, max_steps) for column in columns])
        tables = [
            _waves(size, width) if column in _ORDERED else torch.randn(size, width) * (1 if column == RULE else 0.4)
            for column, size in zip(columns, sizes.tolist(), strict=True)
        ]
        self.table = nn.Parameter(torch.cat(tables) / len(columns) ** 0.5)
        self.register_buffer("columns", torch.tensor(columns), persistent=False)
        self.register_buffer("offsets", sizes.cumsum(0) - sizes, persistent=False)
        self.register_buffer("highest", sizes - 1, persistent=False)

    def forward(self, steps: Tensor) -> Tensor:
        return functional.embedding_bag(self.hot_places(steps), self.table, mode="sum")

    def hot_places(self, steps: Tensor) -> Tensor:
        """Return where each row has its ones. Counts past `max_steps` share the last place."""
        return torch.minimum(steps.index_select(1, self.columns), self.highest) + self.offsets


def _waves(size: int, width: int) -> Tensor:
    """Initial rows for a count: near counts start alike, which rare large ones would never learn by themselves."""
    frequencies = 2 ** (1 - 6 * torch.rand(width))
    return torch.sin(torch.arange(size)[:, None] * frequencies + 2 * torch.pi * torch.rand(width))


class Encoder(nn.Module):
    """One-hot rows -> residual convolutions of width 3 -> a gated sum over the steps -> a Gaussian."""

    def __init__(self, grammar: Grammar, max_steps: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        channels, bound, latent = settings["channels"], settings["bound"], settings["latent"]
        self.shares = settings.get("shares", 0)
        counts = _ORDERED if self.shares else _COUNTS
        self.rows = OneHotRows(grammar, max_steps, (RULE, SLOT, *counts), channels)
        self.places = OneHotRows(grammar, max_steps, (TOP, *counts), channels // 2)
        self.convolutions = nn.ModuleList(nn.Linear(3 * channels, channels) for _ in range(settings["convolutions"]))
        self.content, self.gate = nn.Linear(channels, bound), nn.Linear(channels // 2, bound)
        self.dense = nn.Linear(bound, bound)
        self.mean = nn.Linear(bound, latent)
        self.log_variance = nn.Linear(bound, latent)
        nn.init.zeros_(self.log_variance.weight)
        nn.init.constant_(self.log_variance.bias, -4.0)

    def forward(self, batch: TreeSteps) -> tuple[Tensor, Tensor]:
        """Return the means, whose length is fixed so that only their direction counts, and the log variances."""
        steps = self._with_shares(batch.steps) if self.shares else batch.steps
        gate = self.gate(self.places(steps))
        hidden = self.rows(steps).to(gate.dtype)
        continues = (batch.steps[:, STEP, None] > 0).to(gate.dtype)
        for convolution in self.convolutions:
            window = [hidden.roll(1, 0) * continues, hidden, (hidden * continues).roll(-1, 0)]
            hidden = hidden + functional.gelu(convolution(torch.cat(window, 1)))
        bound = (self.content(hidden) * gate).float()
        pooled = bound.new_zeros(batch.n_trees + 1, bound.shape[1]).index_add_(0, batch.tree, bound)[:-1]
        pooled = functional.rms_norm(pooled, pooled.shape[1:])
        pooled = pooled + functional.gelu(self.dense(pooled))
        mean = self.mean(pooled).float()
        return functional.rms_norm(mean, mean.shape[1:]), self.log_variance(pooled).float()

    def _with_shares(self, steps: Tensor) -> Tensor:
        """Two long trees align along their diagonal, which no count from one end can tell."""
        first_rows = torch.arange(len(steps), device=steps.device) - steps[:, STEP]
        n_nodes = steps[:, AFTER].index_select(0, first_rows).clamp(min=1)
        return torch.cat([steps, (self.shares * steps[:, AFTER] // n_nodes)[:, None]], 1)


class Decoder(nn.Module):
    """A GRU that reads the code and the stack's context. Its state then picks from the code the step's rule logits."""

    def __init__(self, grammar: Grammar, max_steps: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        channels, hidden, latent = (settings[name] for name in ("channels", "hidden", "latent"))
        bound = settings["bound"] * settings.get("decoder_scale", 1)
        self.parts = [latent, bound]
        self.context = OneHotRows(grammar, max_steps, (TOP, SLOT, PREVIOUS, STEP, WORDS, DEPTH), channels)
        self.direct = nn.Linear(latent, latent + bound)
        self.deep = nn.Sequential(
            nn.Linear(latent, bound), nn.GELU(), nn.Linear(bound, bound), nn.GELU(), nn.Linear(bound, latent + bound)
        )
        self.gru = nn.GRU(channels + latent, hidden)
        self.query, self.answer = nn.Linear(hidden, bound), nn.Linear(bound, hidden)
        self.output = nn.Linear(hidden, len(grammar.rules))

    def prepare(self, z: Tensor) -> Tensor:
        """Return what every step needs of the codes: a summary for the GRU, and the values that it picks from."""
        return self.direct(z) + self.deep(z)

    def forward(self, z: Tensor, batch: TimeSteps) -> Tensor:
        """Return the logits of every row, given the true rules before it."""
        summary, values = (part.index_select(0, batch.tree) for part in self.prepare(z).split(self.parts, 1))
        return self._logits(run_gru(self.gru, self._inputs(batch.steps, summary), batch.widths), values)

    def step(self, prepared: Tensor, steps: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of one time step, and the GRU's next states."""
        summary, values = prepared.split(self.parts, 1)
        states = step_gru(self.gru, self._inputs(steps, summary), states)
        return self._logits(states[:, -1], values), states

    def _inputs(self, steps: Tensor, summary: Tensor) -> Tensor:
        return torch.cat([self.context(steps).to(summary.dtype), summary], 1)

    def _logits(self, state: Tensor, values: Tensor) -> Tensor:
        return self.output(state + functional.gelu(self.answer(self.query(state) * values)))

"""The default encoder and decoder.

The encoder binds what each step holds to where it stands, by a product, and sums the steps, so that trees which
share parts get near codes. The decoder asks the code for one step with the same kind of product.

A sum cannot hold a long derivation exactly. So the code ends in a tape, which has a few numbers for each step.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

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


class Tape(NamedTuple):
    """The end of a code. Step t writes and reads cell t, and steps past the last cell do without."""

    n_cells: int
    width: int

    @staticmethod
    def of(settings: Mapping[str, Any]) -> "Tape":
        return Tape(settings.get("tape", 0), settings.get("cell", 1))

    @property
    def size(self) -> int:
        return self.n_cells * self.width

    def write(self, cells: Tensor, batch: TreeSteps) -> Tensor:
        """Return the trees' tapes, [trees, size], from one cell for each row."""
        tapes = cells.new_zeros((batch.n_trees + 1) * (self.n_cells + 1), self.width)
        tapes = tapes.index_add_(0, self._places(batch.tree, batch.steps), cells)
        return tapes.view(batch.n_trees + 1, -1)[:-1, : self.size]

    def read(self, tapes: Tensor, tree: Tensor, steps: Tensor) -> Tensor:
        """Return each row's cell, [rows, width]."""
        cells = functional.pad(tapes, (0, self.width)).view(-1, self.width)
        return cells.index_select(0, self._places(tree, steps))

    def _places(self, tree: Tensor, steps: Tensor) -> Tensor:
        """Each tree has a spare cell, for the steps past its tape."""
        return tree * (self.n_cells + 1) + steps[:, STEP].clamp(max=self.n_cells)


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
        self.tape = Tape.of(settings)
        self.mean = nn.Linear(bound, latent - self.tape.size)
        self.cell = nn.Linear(channels, self.tape.width) if self.tape.size else None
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
        if self.cell:
            mean = torch.cat([mean, self.tape.write(self.cell(hidden).float(), batch)], 1)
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
        self.tape = Tape.of(settings)
        summed, summary = latent - self.tape.size, settings.get("summary") or latent
        self.parts = [summary, bound, self.tape.size]
        self.context = OneHotRows(grammar, max_steps, (TOP, SLOT, PREVIOUS, STEP, WORDS, DEPTH), channels)
        self.direct = nn.Linear(summed, summary + bound)
        self.deep = nn.Sequential(
            nn.Linear(summed, bound), nn.GELU(), nn.Linear(bound, bound), nn.GELU(), nn.Linear(bound, summary + bound)
        )
        self.cell = nn.Linear(self.tape.width, channels + bound, bias=False) if self.tape.size else None
        self.gru = nn.GRU(channels + summary, hidden)
        self.query, self.answer = nn.Linear(hidden, bound), nn.Linear(bound, hidden)
        self.output = nn.Linear(hidden, len(grammar.rules))

    def prepare(self, z: Tensor) -> Tensor:
        """Return what the steps need of the codes: a summary for the GRU, the values that it picks from, the tape."""
        summed, tapes = z.split([z.shape[1] - self.tape.size, self.tape.size], 1)
        return torch.cat([self.direct(summed) + self.deep(summed), tapes], 1)

    def forward(self, z: Tensor, batch: TimeSteps) -> Tensor:
        """Return the logits of every row, given the true rules before it."""
        inputs, values = self._rows(self.prepare(z), batch.tree, batch.steps)
        return self._logits(run_gru(self.gru, inputs, batch.widths), values)

    def step(self, prepared: Tensor, steps: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of one time step, and the GRU's next states."""
        inputs, values = self._rows(prepared, torch.arange(len(steps), device=steps.device), steps)
        states = step_gru(self.gru, inputs, states)
        return self._logits(states[:, -1], values), states

    def _rows(self, prepared: Tensor, tree: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
        """Return each row's input to the GRU, and its values."""
        summaries, all_values, tapes = prepared.split(self.parts, 1)
        context, values = self.context(steps), all_values.index_select(0, tree)
        if self.cell:
            for_context, for_values = self.cell(self.tape.read(tapes, tree, steps)).split(
                [context.shape[1], values.shape[1]], 1
            )
            context, values = context + for_context, values + for_values
        return torch.cat([context, summaries.index_select(0, tree)], 1), values

    def _logits(self, state: Tensor, values: Tensor) -> Tensor:
        return self.output(state + functional.gelu(self.answer(self.query(state) * values)))

"""The networks of Origuchi et al., which are those of Kusner et al. (2017) for molecules."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from gvae.errors import InputError
from gvae.model.gru import run_gru, step_gru
from gvae.model.steps import TimeSteps, TreeSteps
from gvae.syntax.derivation import RULE, STEP
from gvae.syntax.grammar import Grammar


class PaperEncoder(nn.Module):
    """One-hot rows, filled up with a padding rule -> unpadded convolutions -> a dense layer -> a Gaussian."""

    def __init__(self, grammar: Grammar, max_steps: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.n_rules, self.max_steps = len(grammar.rules), max_steps
        layers: list[nn.Module] = []
        channels, length = self.n_rules + 1, max_steps
        for filters, width in settings["convolutions"]:
            layers += [nn.Conv1d(channels, filters, width), nn.ReLU()]
            channels, length = filters, length - width + 1
        if length < 1:
            raise InputError(f"These convolutions need data.max_steps={max_steps - length + 1} or more. Raise it.")
        self.layers = nn.Sequential(*layers, nn.Flatten(), nn.Linear(channels * length, settings["dense"]), nn.ReLU())
        self.mean = nn.Linear(settings["dense"], settings["latent"])
        self.log_variance = nn.Linear(settings["dense"], settings["latent"])

    def forward(self, batch: TreeSteps) -> tuple[Tensor, Tensor]:
        rules = batch.steps.new_full((batch.n_trees + 1, 1, self.max_steps), self.n_rules)
        rules[batch.tree, 0, batch.steps[:, STEP]] = batch.steps[:, RULE]
        one_hot = torch.zeros(batch.n_trees, self.n_rules + 1, self.max_steps, device=rules.device)
        hidden = self.layers(one_hot.scatter_(1, rules[:-1].long(), 1))
        return self.mean(hidden).float(), self.log_variance(hidden).float()


class PaperDecoder(nn.Module):
    """A dense layer, repeated at each step -> stacked GRUs. It never sees the rules already chosen.

    The steps after a derivation's end are skipped: their mask leaves only the padding rule, so their loss is zero.
    """

    def __init__(self, grammar: Grammar, max_steps: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.dense = nn.Linear(settings["latent"], settings["latent"])
        self.gru = nn.GRU(settings["latent"], settings["hidden"], settings["layers"])
        self.output = nn.Linear(settings["hidden"], len(grammar.rules))

    def prepare(self, z: Tensor) -> Tensor:
        return self.dense(z).relu()

    def forward(self, z: Tensor, batch: TimeSteps) -> Tensor:
        return self.output(run_gru(self.gru, self.prepare(z).index_select(0, batch.tree), batch.widths))

    def step(self, prepared: Tensor, steps: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        states = step_gru(self.gru, prepared, states)
        return self.output(states[:, -1]), states

"""The Grammar VAE: its grammar, its networks and its prior, and their saved form."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gvae.errors import InputError
from gvae.io.files import PathLike, quote_path
from gvae.io.folder import load_folder, save_folder
from gvae.model.networks import Decoder, Encoder
from gvae.model.paper import PaperDecoder, PaperEncoder
from gvae.model.prior import Prior
from gvae.model.stack import StackMachine, Stacks
from gvae.model.steps import TimeSteps, by_tree
from gvae.syntax.derivation import NO_RULE, STATE, Derivations, build_automaton, derive
from gvae.syntax.flat import FlatTrees
from gvae.syntax.grammar import Grammar
from gvae.syntax.tree import Tree

KIND = "gvae"
ARCHITECTURES: dict[str, tuple[type[nn.Module], type[Decoder | PaperDecoder]]] = {
    "default": (Encoder, Decoder),
    "paper": (PaperEncoder, PaperDecoder),
}
# Trees per pass: few enough for a CPU's cache, or enough to fill a GPU.
_ENCODE_BATCH = {"cpu": 128, "cuda": 8192}
_DECODE_BATCH = {"cpu": 512, "cuda": 8192}
# Dropping complete rows needs a trip to the host, which a GPU makes seldom.
_STEPS_PER_CHECK = {"cpu": 1, "cuda": 8}


class GrammarVAE(nn.Module):
    """`settings` has the sections `model` and `data` of the training config, as plain data."""

    def __init__(self, grammar: Grammar, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.grammar, self.settings, self.automaton = grammar, dict(settings), build_automaton(grammar)
        model = settings["model"]
        self.max_steps: int = settings["data"]["max_steps"]
        self.latent: int = model["latent"]
        encoder, decoder = ARCHITECTURES[model["architecture"]]
        self.encoder = encoder(grammar, self.max_steps, model)
        self.decoder = decoder(grammar, self.max_steps, model)
        self.stack = StackMachine(grammar, self.automaton, self.max_steps, finish=model["always_finish"])
        self.prior = Prior(model["prior_components"], self.latent)

    @property
    def device(self) -> torch.device:
        return self.stack.top.device

    def trees(self, flat: FlatTrees) -> list[Tree]:
        """Undo `grammar.flatten`. Outside English, only the rules can tell an empty phrase from a token."""
        if self.grammar.is_english:
            return [flat.tree(row) for row in range(flat.n_trees)]
        return [self.grammar.tree(rules) for rules in derive(self.automaton, flat).rules()]

    def masked_logits(self, z: Tensor, batch: TimeSteps) -> Tensor:
        """Return the teacher-forced logits, [rows, rules]. Each row knows its state, so training needs no stack."""
        logits = self.decoder(z, batch)
        return logits + self.stack.forbidden.to(logits.dtype).index_select(0, batch.steps[:, STATE])

    @contextmanager
    def _inference(self) -> Iterator[None]:
        """Use float32, even when called from a mixed-precision training run."""
        with torch.inference_mode(), torch.autocast(self.device.type, enabled=False):
            yield

    def encode(self, flat: FlatTrees) -> np.ndarray:
        """Return the means as float32 [trees, latent], with a row of NaN for a tree that the model cannot hold."""
        derivations = derive(self.automaton, flat)
        fits = (derivations.lengths > 0) & (derivations.lengths <= self.max_steps)
        codes = np.full((flat.n_trees, self.latent), np.nan, np.float32)
        if fits.any():
            with self._inference():
                codes[fits] = self._means(derivations.keep(fits))
        return codes

    def _means(self, derivations: Derivations) -> np.ndarray:
        size, means = _ENCODE_BATCH[self.device.type], []
        starts = np.concatenate(([0], np.cumsum(derivations.lengths)))
        for first in range(0, len(derivations.lengths), size):
            lengths = derivations.lengths[first : first + size]
            batch = by_tree(Derivations(derivations.steps[starts[first] : starts[first + len(lengths)]], lengths))
            batch = batch._replace(steps=batch.steps.to(self.device), tree=batch.tree.to(self.device))
            means.append(self.encoder(batch)[0])
        return torch.cat(means).cpu().numpy()

    def decode(self, codes: np.ndarray) -> list[list[int] | None]:
        """Decode greedily. A derivation is None only if it is unfinished, which `always_finish` rules out."""
        derivations: list[list[int] | None] = []
        z = torch.tensor(codes, dtype=torch.float32, device=self.device)
        for part in z.split(_DECODE_BATCH[self.device.type]) if len(z) else ():
            with self._inference():
                rules = self._greedy(part).cpu().numpy()
            lengths = (rules != NO_RULE).sum(1)
            rows = rules[:, : lengths.max()].tolist()
            derivations += [row[:length] or None for row, length in zip(rows, lengths.tolist(), strict=True)]
        return derivations

    def _greedy(self, z: Tensor) -> Tensor:
        """Return the rules, [batch, max_steps], with NO_RULE after the end. Complete rows leave the batch."""
        prepared, stacks, gru = self.decoder.prepare(z), self.stack.begin(len(z)), self.decoder.gru
        states = z.new_zeros(len(z), gru.num_layers, gru.hidden_size)
        rows = torch.arange(len(z), device=z.device)
        chosen = rows.new_full((len(z), self.max_steps), NO_RULE)
        period = _STEPS_PER_CHECK[z.device.type]
        for step in range(self.max_steps):
            if step % period == 0:
                if not len(still_open := stacks.height.nonzero()[:, 0]):
                    break
                if len(still_open) < len(rows):
                    rows, prepared, states, *parts = (
                        part.index_select(0, still_open) for part in (rows, prepared, states, *stacks)
                    )
                    stacks = Stacks(*parts)
                stacks = self.stack.with_room(stacks, period)
            logits, states = self.decoder.step(prepared, stacks.context, states)
            rules = self.stack.mask(logits.nan_to_num_(), stacks, step).max(1).indices
            chosen[rows, step] = rules.masked_fill(stacks.height == 0, NO_RULE)
            stacks = self.stack.advance(stacks, rules)
        chosen[rows[stacks.height > 0]] = NO_RULE
        return chosen

    def save(self, folder: PathLike) -> None:
        """Store the weights in half precision, with the grammar and the settings."""
        arrays = {name: tensor.detach().cpu().half().numpy() for name, tensor in self.state_dict().items()}
        save_folder(folder, KIND, self.settings | {"grammar": self.grammar.settings()}, arrays)

    @staticmethod
    def load(folder: PathLike) -> "GrammarVAE":
        """Load onto the CPU, wherever the model was trained."""
        settings, arrays = load_folder(folder, KIND)
        try:
            with torch.random.fork_rng(devices=[]):
                model = GrammarVAE(Grammar.from_settings(settings.pop("grammar")), settings)
            model.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        except (KeyError, TypeError, ValueError, IndexError, RuntimeError):
            raise InputError(f"{quote_path(folder)} holds a damaged model. Copy or train it again.") from None
        return model.eval().requires_grad_(False)

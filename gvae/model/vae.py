"""The Grammar VAE: its grammar, its networks and its prior, and their saved form."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from gvae.errors import InputError, quote
from gvae.io.files import PathLike, quote_path
from gvae.io.folder import load_folder, save_folder
from gvae.model.networks import Decoder, Encoder
from gvae.model.paper import PaperDecoder, PaperEncoder
from gvae.model.prior import Prior
from gvae.model.stack import StackMachine, Stacks
from gvae.model.steps import TimeSteps, TreeSteps, by_tree
from gvae.parsing.structures import Structure, StructureReader
from gvae.syntax.derivation import NO_RULE, STATE, Derivations, build_automaton, derive
from gvae.syntax.flat import FlatTrees
from gvae.syntax.grammar import Grammar
from gvae.syntax.tree import Tree

KIND = "gvae"
ARCHITECTURES: dict[str, tuple[type[nn.Module], type[Decoder | PaperDecoder]]] = {
    "default": (Encoder, Decoder),
    "paper": (PaperEncoder, PaperDecoder),
}


class _Pace(NamedTuple):
    """How a device likes its work."""

    encode_rows: int  # per pass: few enough for a CPU's cache, or enough to fill a GPU
    decode_trees: int
    steps_per_check: int  # Dropping complete rows needs a trip to the host, which a GPU makes seldom.


def _pace(device: torch.device) -> _Pace:
    return _Pace(1536, 512, 1) if device.type == "cpu" else _Pace(131_072, 8192, 8)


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
        self._reader = StructureReader(grammar, from_tags=settings["data"].get("from_tags", False))

    def forward(self, structures: Sequence[Structure]) -> tuple[Tensor, Tensor]:
        """Return the mean and the variance of each structure's code, both [structures, latent], with gradients.

        A structure is what `SyntaxSpace` takes. Sentences are parsed anew at each call, so give trees in a loop.
        """
        if isinstance(structures, str | Tree) or not len(structures):
            raise InputError(f"{quote(structures)} is not a list of structures. Give a list of one or more.")
        trees = []
        for tree in self._reader.read(structures):
            if isinstance(tree, InputError):
                raise tree
            trees.append(tree)
        derivations = derive(self.automaton, self.grammar.flatten(trees))
        if not (fits := derivations.fit_in(self.max_steps)).all():
            misfit = quote(structures[int(fits.argmin())])
            raise InputError(f"The model's grammar does not derive {misfit} in {self.max_steps} rules. Leave it out.")
        mean, log_variance = self.encoder(self._on_device(derivations))
        return mean, log_variance.exp()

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
        fits = derivations.fit_in(self.max_steps)
        codes = np.full((flat.n_trees, self.latent), np.nan, np.float32)
        if fits.any():
            with self._inference():
                codes[fits] = self._means(derivations.keep(fits))
        return codes

    def _means(self, derivations: Derivations) -> np.ndarray:
        ends = np.cumsum(derivations.lengths)
        cuts = 1 + np.flatnonzero(np.diff(ends // _pace(self.device).encode_rows))
        parts = zip(np.split(derivations.steps, ends[cuts - 1]), np.split(derivations.lengths, cuts), strict=True)
        means = [self.encoder(self._on_device(Derivations(*part)))[0] for part in parts]
        return torch.cat(means).cpu().numpy()

    def _on_device(self, derivations: Derivations) -> TreeSteps:
        steps, tree, n_trees = by_tree(derivations)
        return TreeSteps(steps.to(self.device), tree.to(self.device), n_trees)

    def decode(self, codes: np.ndarray) -> list[list[int] | None]:
        """Decode greedily. A derivation is None only if it is unfinished, which `always_finish` rules out."""
        derivations: list[list[int] | None] = []
        z = torch.tensor(codes, dtype=torch.float32, device=self.device)
        for part in z.split(_pace(self.device).decode_trees) if len(z) else ():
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
        period = _pace(z.device).steps_per_check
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
        return model.eval()

"""Training settings that cannot work are refused before any data is read."""

from collections.abc import Iterable, Mapping
from typing import Any

from gvae.errors import InputError, check_range, quote, suggestion
from gvae.model.vae import ARCHITECTURES
from gvae.training.loss import ROW_LOSSES

_RANGES: dict[str, tuple[float, float]] = {
    "seed": (0, 2**32 - 1),
    "checkpoint_every": (1, 10**9),
    "data.max_steps": (1, 400),
    "data.n_rules": (0, 5000),
    "data.n_sentences": (0, 10**9),
    "data.batch_size": (4, 8192),
    "data.count_power": (0, 1),
    "data.test_share": (0, 0.5),
    "data.val_share": (0, 0.4),
    "data.grafted": (0, 0.5),
    "data.mutated": (0, 0.5),
    "data.joined": (0, 0.5),
    "data.between": (0, 4),
    "model.latent": (2, 4096),
    "model.tape": (0, 400),
    "model.cell": (1, 64),
    "model.summary": (0, 4096),
    "model.channels": (2, 2048),
    "model.bound": (1, 4096),
    "model.shares": (0, 400),
    "model.decoder_scale": (1, 8),
    "model.dense": (1, 4096),
    "model.hidden": (1, 4096),
    "model.layers": (1, 16),
    "model.prior_components": (0, 16384),
    "model.pairs": (0, 256),
    "model.learning_rate": (1e-9, 1),
    "model.weight_decay": (0, 1),
    "model.noise_scale": (0, 10),
    "model.kl_weight": (0, 1000),
    "model.cosine_weight": (0, 10**6),
    "model.line_weight": (0, 1000),
    "model.grid_step": (0, 1000),
}
_FROM_DATA = ("model.latent", "model.tape")  # These may be null.
_CHOICES: dict[str, Iterable[str]] = {
    "architecture": ARCHITECTURES,
    "reconstruction": ROW_LOSSES,
    "optimiser": ("muon", "adam"),
}


def check_settings(settings: Mapping[str, Any]) -> None:
    for name, (lowest, highest) in _RANGES.items():
        section, _, key = name.rpartition(".")
        value = (settings[section] if section else settings).get(key, lowest)
        if value is not None or name not in _FROM_DATA:
            check_range(name, value, lowest, highest, whole=name in _FROM_DATA)
    for key, choices in _CHOICES.items():
        if (value := settings["model"][key]) not in tuple(choices):
            raise InputError(f"Unknown model.{key} {quote(value)}. {suggestion(value, choices)}")
    _check_layers(settings["model"])
    _check_data(settings["data"], has_grammar=bool(settings["data"]["grammar"] or settings["init"]))


def _check_layers(model: Mapping[str, Any]) -> None:
    layers = model["convolutions"]
    if (model["architecture"] == "paper") != ("dense" in model):
        raise InputError("model.architecture does not fit the other model options. Give model=paper or model=default.")
    if model["architecture"] == "paper" and not (
        isinstance(layers, list)
        and all(isinstance(pair, list) and [type(n) for n in pair] == [int, int] and min(pair) > 0 for pair in layers)
    ):
        raise InputError(f"Cannot use model.convolutions={quote(layers)}. Give filters and widths, as [[9,9],[10,11]].")


def _check_data(data: Mapping[str, Any], has_grammar: bool) -> None:
    if any(share < 0 for share in data["sources"].values()):
        raise InputError("A share in data.sources is negative. Give 0 to leave a source out.")
    if (data["grammar"] and not data["path"]) or not (data["path"] or any(data["sources"].values())):
        raise InputError("There is nothing to train on. Give data.path=, and for strings also data.grammar=my.cfg.")
    if data["is_strings"] and not has_grammar:
        raise InputError("data=strings needs a grammar. Add data.grammar=my.cfg.")
    words, workers = data["words"], data["workers"]
    if words and not (isinstance(words, list) and [type(n) for n in words] == [int, int] and words[0] <= words[1]):
        raise InputError(f"data.words={quote(words)} is no range. Write it as [8,12].")
    if workers is not None:
        check_range("data.workers", workers, 0, 256, whole=True)

"""`init=`: a run that starts from a stored model."""

from collections.abc import Mapping
from typing import Any

import yaml

from gvae.errors import InputError
from gvae.io.locations import CONF
from gvae.model.vae import GrammarVAE
from gvae.space import BUNDLED_MODEL, SyntaxSpace

# The settings that a stored model's weights fix, with the value of each in a model from before it existed.
_FIXED: dict[str, dict[str, Any]] = {
    "model": dict.fromkeys(("latent", "channels", "convolutions", "bound", "hidden", "dense", "layers"))
    | {"shares": 0, "decoder_scale": 1, "tape": 0, "cell": 1, "summary": 0},
    "data": {"max_steps": None, "from_tags": False},
}


def load_start(init: str) -> GrammarVAE:
    return GrammarVAE.load(BUNDLED_MODEL if init == "bundled" else init)


def settings_to_continue(start: GrammarVAE, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return `settings` with the stored model's sizes. A size that was set to anything else is refused."""
    if (architecture := start.settings["model"]["architecture"]) != settings["model"]["architecture"]:
        raise InputError(f"The model of init= has the architecture {architecture}. Add model={architecture}.")
    if settings["data"]["grammar"]:
        raise InputError("A fine-tuned model keeps its grammar. Leave out data.grammar, or init.")
    if not (start.grammar.is_english or settings["data"]["path"]):
        raise InputError("The model of init= has a grammar of its own. Give strings of it as data.path=.")
    merged = {**settings, "init_digest": SyntaxSpace(start).digest}
    for section, fixed in _FIXED.items():
        stored = {key: start.settings[section].get(key, old) for key, old in fixed.items() if key in settings[section]}
        presets = [yaml.safe_load(file.read_text("utf-8")) for file in (CONF / section).glob("*.yaml")]
        for key, value in stored.items():
            if settings[section][key] not in (value, *(preset.get(key) for preset in presets)):
                raise InputError(f"The model of init= has {section}.{key}={value}, which must stay. Leave that out.")
        merged[section] = settings[section] | stored
    return merged


def copy_weights(start: GrammarVAE, model: GrammarVAE) -> None:
    """The prior is left out, since it is fitted to the new data at the end."""
    model.encoder.load_state_dict(start.encoder.state_dict())
    model.decoder.load_state_dict(start.decoder.state_dict())

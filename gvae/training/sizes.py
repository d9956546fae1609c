"""The sizes of a code that follow from the data: its tape has a cell for each step of all but the longest trees."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gvae.errors import InputError
from gvae.syntax.derivation import build_automaton, derive
from gvae.training.corpus import Corpus, mix

_SUMMED = 256  # The numbers of a code that come before its tape.
_COVERED = 0.98  # The share of training draws whose every step has a cell.
_MOST_TAPE_SHARE = 0.6  # Of a `model.latent` that is given.
_LEAST_COVER = 0.5  # A tape with room for fewer of the steps only takes numbers from the sum.
_N_MEASURED = 10_000


def with_sizes(settings: Mapping[str, Any], corpus: Corpus) -> dict[str, Any]:
    """Return `settings` with numbers for `model.tape` and `model.latent`."""
    model = settings["model"]
    if model["architecture"] != "default":
        return dict(settings)
    latent, n_cells, width = model["latent"], model["tape"], model["cell"]
    if n_cells is None:
        wanted = _usual_steps(corpus)
        room = int(_MOST_TAPE_SHARE * latent) // width if latent else wanted
        n_cells = min(wanted, room) if room >= _LEAST_COVER * wanted else 0
    latent = latent or _SUMMED + n_cells * width
    if latent <= n_cells * width:
        raise InputError(f"model.latent={latent} leaves no room beside {n_cells} cells of {width}. Lower model.tape.")
    return {**settings, "model": model | {"latent": latent, "tape": n_cells}}


def _usual_steps(corpus: Corpus) -> int:
    flat, weights = mix(corpus.train)
    drawn = flat.take(np.random.default_rng(0).choice(flat.n_trees, _N_MEASURED, p=weights))
    return int(np.quantile(derive(build_automaton(corpus.grammar), drawn).lengths, _COVERED))

"""The experiments of Origuchi et al.: the grid of Figures 4 and 5, and Table 2."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gvae.errors import InputError
from gvae.latent.index import directions
from gvae.syntax.tree import Tree

if TYPE_CHECKING:
    from gvae.space import SyntaxSpace

GRID_CENTRE = "DT JJ NN VBZ VBG DT NN"
GRID_SIDE = 9
_DISTINCT_IN_GRID = 12
_GRID_STEPS = 0.05 * 1.25 ** np.arange(24)

# Each sentence with the tags that stand for it. The first is compared with the others; the last is not the paper's.
TABLE_2 = {
    "A boy is riding a horse.": "DT NN VBZ VBG DT NN",
    "A girl is riding an elephant.": "DT NN VBZ VBG DT NN",
    "Two boys are riding a horse.": "CD NNS VBZ VBG DT NN",
    "A boy rides a horse.": "DT NN VBZ DT NN",
    "A young boy is riding a horse.": "DT JJ NN VBZ VBG DT NN",
    "A kitchen with a stove and a sink near the window.": "DT NN IN DT NN CC DT NN IN DT NN",
}


class Grid(NamedTuple):
    trees: list[Tree]  # row by row
    cosines: np.ndarray  # [GRID_SIDE, GRID_SIDE]: of each point to the centre
    step: float


def latent_grid(space: SyntaxSpace, centre: np.ndarray, codes: np.ndarray, step: float = 0) -> Grid:
    """Decode a plane around `centre`, along the two leading principal axes of `codes`.

    A `step` of 0 picks the smallest at which the grid holds a dozen different trees.
    """
    centred = codes - codes.mean(0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1].T
    offsets = np.arange(GRID_SIDE) - GRID_SIDE // 2
    plane = (offsets[:, None, None] * axes[1] + offsets[None, :, None] * axes[0]).reshape(GRID_SIDE**2, -1)
    for size in [step] if step else _GRID_STEPS.tolist():
        trees = space.decode(points := centre + size * plane)
        if len(set(trees)) >= _DISTINCT_IN_GRID:
            break
    cosines = directions(points) @ directions(centre.astype(np.float64))
    return Grid(trees, cosines.reshape(GRID_SIDE, GRID_SIDE), size)


def table_2(space: SyntaxSpace, from_text: bool = False) -> dict[str, float]:
    """Return each sentence's cosine to the first, given as tags or as text. It is NaN if the grammar lacks either."""
    (first, first_tags), *others = TABLE_2.items()
    cosines = {}
    for sentence, tags in others:
        try:
            cosines[sentence] = space.similarity(first, sentence) if from_text else space.similarity(first_tags, tags)
        except InputError:
            cosines[sentence] = np.nan
    return cosines

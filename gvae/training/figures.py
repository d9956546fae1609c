"""Pictures of a model: rows and grids of trees, and the cosine surface."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from gvae.io.files import atomic, write_text
from gvae.latent.paper import GRID_CENTRE, GRID_SIDE, TABLE_2, Grid, latent_grid, table_2
from gvae.space import SyntaxSpace
from gvae.syntax.drawing import LINE_COLOUR, layout, row_to_svg
from gvae.syntax.tree import Tree
from gvae.training.corpus import Corpus, mix

_N_POINTS = 2000
_INCHES_PER_CHARACTER, _INCHES_PER_ROW, _FONT_SIZE = 0.07, 0.22, 7
_DOTS_PER_INCH, _MOST_PIXELS = 130, 4000
_TITLE_ROWS = 0.8
_MOST_NODES = 120


class Overview(NamedTuple):
    """Training trees with their codes, and the grid in their principal plane."""

    trees: list[Tree]
    codes: np.ndarray
    grid: Grid


def write_figures(space: SyntaxSpace, corpus: Corpus, folder: Path) -> Overview:
    """Write the paper's Figures 4 and 5 and, for English, its Table 2."""
    flat, weights = mix(corpus.train)
    drawn = flat.take(np.unique(np.random.default_rng(0).choice(flat.n_trees, _N_POINTS, p=weights)))
    codes = space.encode_flat(drawn)
    centres = [*(space.encode_each([GRID_CENTRE]).codes if space.is_english else ()), codes[len(codes) // 2]]
    grid = latent_grid(space, centres[0], codes, space.model.settings["model"]["grid_step"])
    write_text(folder / "figure4.svg", row_to_svg(grid.trees, per_row=GRID_SIDE))
    with atomic(folder / "figure5.png") as stream:
        surface_figure(grid).savefig(stream, format="png")
    if space.is_english:
        rows = "".join(f"| {text} | `{TABLE_2[text]}` | {cosine:.5f} |\n" for text, cosine in table_2(space).items())
        header = f'| Sentence | Tags | Cosine to "{next(iter(TABLE_2))}" |\n|---|---|---|\n'
        write_text(folder / "table2.md", header + rows)
    return Overview(space.model.trees(drawn), codes, grid)


def trees_figure(trees: Sequence[Tree], per_row: int, titles: Sequence[str] = ()) -> Figure:
    """Draw trees in rows. One too large to read, as an untrained decoder gives, is drawn as its size."""
    sizes = [sum(1 for _ in tree.nodes()) for tree in trees]
    layouts = [layout(t if n <= _MOST_NODES else Tree(f"{n} nodes")) for t, n in zip(trees, sizes, strict=True)]
    title_height = _TITLE_ROWS if titles else 0
    width = max([*(each.width for each in layouts), *map(len, titles)]) + 2
    height = max(each.height for each in layouts) + 0.5 + title_height
    full_width, full_height = per_row * width, -(-len(trees) // per_row) * height
    inches = (full_width * _INCHES_PER_CHARACTER, full_height * _INCHES_PER_ROW)
    figure = Figure(inches, dpi=min(_DOTS_PER_INCH, _MOST_PIXELS / max(inches)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, full_width), ylim=(full_height, 0))
    axes.set_axis_off()
    lines = []
    style: dict[str, Any] = {
        "size": _FONT_SIZE,
        "family": "monospace",
        "ha": "center",
        "va": "center",
        "parse_math": False,
    }
    for number, (nodes, own_width, _) in enumerate(layouts):
        left, top = number % per_row * width + (width - own_width) / 2, number // per_row * height + 0.6 + title_height
        if titles:
            axes.text(left + own_width / 2, top - title_height, titles[number], weight="bold", **style)
        for text, x, depth, colour, children_x in nodes:
            axes.text(left + x, top + depth, text, color=colour, **style)
            lines += [[(left + x, top + depth + 0.25), (left + child, top + depth + 0.72)] for child in children_x]
    axes.add_collection(LineCollection(lines, colors=LINE_COLOUR, linewidths=0.6))
    return figure


def surface_figure(grid: Grid) -> Figure:
    offsets = (np.arange(GRID_SIDE) - GRID_SIDE // 2) * grid.step
    figure = Figure((6, 4.5), dpi=100)
    axes = figure.add_subplot(projection="3d", xlabel="first principal axis", ylabel="second principal axis")
    axes.plot_surface(*np.meshgrid(offsets, offsets), grid.cosines, cmap="viridis")
    axes.ticklabel_format(useOffset=False)
    axes.set_title(f"Cosine to the centre, in steps of {grid.step:.3g}")
    return figure

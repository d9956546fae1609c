"""The answers of the Syntax tab for one model, as plain data for its page."""

import functools
import itertools
import re
from pathlib import Path
from typing import Any

import numpy as np

from gvae.errors import InputError
from gvae.latent.index import directions
from gvae.latent.paper import latent_grid
from gvae.parsing import Parser, load_parser
from gvae.space import UNFINISHED, Encoded, SyntaxSpace
from gvae.syntax.distance import distances, shapes
from gvae.syntax.drawing import to_themed_svg
from gvae.syntax.tree import Tree
from mcts_nlg.board.changes import REGROUPED, changes
from mcts_nlg.board.form import FieldErrors, Form
from mcts_nlg.generator import Generator
from mcts_nlg.stored.model import Model

Answer = dict[str, Any]
N_POINTS = 41
MAX_SPREAD = 4  # The grid's step doubles or halves with every two notches of its slider.
MAX_DRAWN_NODES = 300  # An untrained decoder gives trees too large to read.
EXAMPLE = {
    "a": "A boy kicks a ball.",
    "b": "A girl in a red coat is feeding a goat.",
    "content": "man,ride,horse",
    "centre": "A young boy is riding a horse.",
}
_ON_CPU = {"device": "cpu"}
_N_SPANNING = 256  # codes, whose principal plane is the grid's
_TIGHT_COMMA = re.compile(r",(?![\s\"'”’]|\d{3})")  # In prose, a space, a closing quote or a thousand follows.
_SENTENCE_ENDS = (".", "?", "!", '"', "”")


class Explorer:
    def __init__(self, space: SyntaxSpace) -> None:
        self._space = space

    @classmethod
    def load(cls, file: Path) -> "Explorer":
        """Work on the CPU, where batches this small are quick, and leave the GPU to a run that is training."""
        return cls(SyntaxSpace.load(file, _parser(), "cpu"))

    def example(self, form: Form) -> Answer:
        """Return something to put in each field. A model that cannot hold our sentences gets trees of its own."""
        fields, space = dict(EXAMPLE), self._space
        if not space.is_english or space.encode_each([fields["a"], fields["b"], fields["centre"]]).errors:
            decoded = [tree for tree in dict.fromkeys(space.decode(self._spanning)) if tree != UNFINISHED]
            own = sorted(map(space.describe, decoded), key=len) or [""]
            fields |= {"a": own[len(own) // 4], "b": own[len(own) // 2], "centre": own[len(own) // 2]}
        return {"isEnglish": space.is_english, "fields": fields}

    def line(self, form: Form) -> Answer:
        """Decode the line from `a` to `b`. A *stretch* is a run of points that decode to the same tree."""
        ends = self._encode(form, "a", "b")
        first, last = ends.codes
        codes = np.linspace(first, last, N_POINTS)
        cosines = directions(codes.astype(np.float64)) @ directions(ends.codes.astype(np.float64)).T
        runs = [(tree, len(list(points))) for tree, points in itertools.groupby(self._space.decode(codes))]
        trees = [tree for tree, _ in runs]
        earlier = [ends.trees[0].skeleton(), *trees[:-1]]
        stretches = [
            self._view(tree, before) | {"nPoints": n_points, "distances": apart}
            for (tree, n_points), before, apart in zip(runs, earlier, self._distances(trees, ends), strict=True)
        ]
        drawn_ends = [{"svg": to_themed_svg(tree, {})} for tree in ends.trees]
        return {"ends": drawn_ends, "stretches": stretches, "cosines": cosines.tolist()}

    def grid(self, form: Form) -> Answer:
        """Decode the plane around `centre`. Each cell holds the number of its tree, and the nearest tree is first."""
        centre = self._encode(form, "centre")
        step = self._usual_step * 2 ** (form.number("spread", -MAX_SPREAD, MAX_SPREAD) / 2)
        grid = latent_grid(self._space, centre.codes[0], self._spanning, step)
        trees = list(dict.fromkeys(grid.trees[cell] for cell in np.argsort(-grid.cosines.ravel(), kind="stable")))
        views = [
            self._view(tree, centre.trees[0].skeleton()) | {"distances": apart}
            for tree, apart in zip(trees, self._distances(trees, centre), strict=True)
        ]
        cells = [trees.index(tree) for tree in grid.trees]
        return {"trees": views, "cells": cells, "cosines": grid.cosines.ravel().tolist(), "step": grid.step}

    def sentence(self, form: Form) -> Answer:
        """Say `content` in the syntax of the skeleton `like`."""
        content = form.text("content").strip()
        with form.blaming("content"):
            like = Tree.from_brackets(form.text("like"))
            if is_facts(content):
                [sentence] = self._generator.generate(content, like=like, n=1)
            else:
                [sentence] = self._generator.generate(text=content, like=like, n=1)
        return {"text": sentence.text, "distance": sentence.distance, "note": sentence.note}

    def _encode(self, form: Form, *fields: str) -> Encoded:
        encoded = self._space.encode_each([form.text(field) for field in fields])
        if encoded.errors:
            raise FieldErrors({fields[place]: error for place, error in encoded.errors.items()})
        return encoded

    def _view(self, tree: Tree, before: Tree) -> Answer:
        """Describe a decoded tree, with what changed since `before`. `source` is what to type for it."""
        if tree == UNFINISHED:
            return {"notice": "The decoder does not finish a tree here."}
        if sum(1 for _ in tree.nodes()) > MAX_DRAWN_NODES:
            return {"notice": f"A tree of over {MAX_DRAWN_NODES} nodes, too large to draw."}
        marks, added, removed = changes(before, tree)
        tokens = [(node.label, marks.get(number, "")) for number, node in enumerate(tree.nodes()) if node.is_leaf]
        return {
            "svg": to_themed_svg(tree, marks),
            "source": self._space.describe(tree),
            "tokens": tokens,
            "space": " " if self._space.model.grammar.spaced else "",
            "added": added,
            "removed": removed,
            "isRegrouped": REGROUPED in marks.values(),
        }

    def _distances(self, trees: list[Tree], others: Encoded) -> list[list[int] | None]:
        """Return each tree's distance to each of `others`, or None for an unfinished one."""
        finished, is_english = [tree for tree in trees if tree != UNFINISHED], self._space.is_english
        own, theirs = shapes(self._space.model.grammar.flatten(finished), is_english), shapes(others.flat, is_english)
        table = distances(own, np.arange(len(finished))[:, None], theirs, np.arange(others.flat.n_trees))
        rows = dict(zip(finished, table.tolist(), strict=True))
        return [rows.get(tree) for tree in trees]

    @functools.cached_property
    def _spanning(self) -> np.ndarray:
        """Codes like those of the training trees. A fitted prior holds some; else random points' trees stand in."""
        model, rng = self._space.model, np.random.default_rng(0)
        codes = model.prior.groups.numpy().reshape(-1, model.latent).astype(np.float32)
        if len(codes) and codes.std(0).any():
            return rng.permutation(codes)[:_N_SPANNING]
        points = rng.standard_normal((_N_SPANNING, model.latent), np.float32)
        trees = [tree for tree in self._space.decode(points) if tree != UNFINISHED]
        codes = self._space.encode_flat(model.grammar.flatten(trees))
        codes = codes[~np.isnan(codes[:, 0])]
        return codes if len(codes) else points

    @functools.cached_property
    def _usual_step(self) -> float:
        """The search for a step decodes many grids, so it is made once for a model."""
        space = self._space
        centres = [*(space.encode_each([EXAMPLE["centre"]]).codes if space.is_english else ()), self._spanning[0]]
        return latent_grid(space, centres[0], self._spanning, space.model.settings["model"]["grid_step"]).step

    @functools.cached_property
    def _generator(self) -> Generator:
        if not self._space.is_english:
            raise InputError("Only a model of English trees can steer sentences. Choose another model.")
        return Generator(_generator_model(), self._space, parser=_ON_CPU)


def is_facts(content: str) -> bool:
    """Facts have commas. So may a sentence, but with a space after each, and it ends with a closing mark."""
    return "," in content and (bool(_TIGHT_COMMA.search(content)) or not content.endswith(_SENTENCE_ENDS))


@functools.cache
def _parser() -> Parser:
    return load_parser(_ON_CPU)


@functools.cache
def _generator_model() -> Model:
    return Model.load()

"""The skeletons of candidates, and the shapes of rules, from their tokens."""

import numpy as np

from gvae.syntax.flat import FlatTrees
from gvae.syntax.kernel import lean_kernel
from mcts_nlg.search.fluency import N_TOKENS, Candidates
from mcts_nlg.search.rules import END, FIRST, SYMBOL, Rules
from mcts_nlg.search.table import mix
from mcts_nlg.search.tokens import CLOSE, KIND, OPEN, SHAPE, label_of
from mcts_nlg.search.tokens import SYMBOL as SYMBOL_KIND


def skeletons(candidates: Candidates, rows: np.ndarray) -> FlatTrees:
    room = int(candidates.notes[rows, N_TOKENS].sum())
    flat = FlatTrees(np.empty(room, np.int32), np.zeros(room, np.int32), np.zeros(len(rows) + 1, np.int64))
    _flatten(candidates.tokens, candidates.notes, rows, *flat, np.empty(candidates.tokens.shape[1], np.int64))
    return FlatTrees(flat.labels[: flat.starts[-1]], flat.n_children[: flat.starts[-1]], flat.starts)


def rule_shapes(rules: Rules) -> np.ndarray:
    """Number the rules so that two share a number if they differ only in their words."""
    hashes = np.empty(len(rules.heads), np.int64)
    _hash_shapes(rules.heads, rules.tokens, hashes)
    return np.unique(hashes, return_inverse=True)[1]


@lean_kernel
def _flatten(
    tokens: np.ndarray,
    notes: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    n_children: np.ndarray,
    starts: np.ndarray,
    parents: np.ndarray,
) -> None:
    node = depth = 0
    for tree in range(len(rows)):
        for place in range(notes[rows[tree], N_TOKENS]):
            token = tokens[rows[tree], place]
            if token == CLOSE:
                depth -= 1
                continue
            if depth:
                n_children[parents[depth - 1]] += 1
            labels[node], parents[depth] = label_of(token), node
            node, depth = node + 1, depth + (token & KIND == OPEN)
        starts[tree + 1] = node


@lean_kernel
def _hash_shapes(heads: np.ndarray, tokens: np.ndarray, hashes: np.ndarray) -> None:
    for rule in range(len(heads)):
        hashes[rule] = heads[rule, SYMBOL] + 1
        for place in range(heads[rule, FIRST], heads[rule, END]):
            shape = tokens[place] if tokens[place] & KIND == SYMBOL_KIND else tokens[place] & SHAPE
            hashes[rule] = mix(hashes[rule], shape << 20)

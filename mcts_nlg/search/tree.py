"""The search tree, with selection and back-up. It knows nothing of grammars: a move is a number.

A rollout calls `descend` for each move and `finish` at its end. Its rewards may come later, by `back_up`;
until then its visits are pending, and steer other rollouts elsewhere.
"""

import math
from typing import NamedTuple

import numpy as np

from gvae.syntax.kernel import lean_inner, lean_kernel
from mcts_nlg.search.table import multiply_add

ROOT_NODE = 0
NO_NODE = -1
# The columns of `SearchTree.nodes`. N_OPEN counts the moves that still lead to an unseen sentence.
PARENT, FIRST_CHILD, SIBLING, MOVE, VISITS, N_SCORED, N_OPEN = range(7)
_UNKNOWN = -1


class SearchTree(NamedTuple):
    nodes: np.ndarray  # int32 [capacity, 7]
    reward_sums: np.ndarray  # float64 [capacity, terms]
    state: np.ndarray  # int64 [2]: the number of nodes, and the state of the random stream


def new_search_tree(capacity: int, n_terms: int, seed: int) -> SearchTree:
    search_tree = SearchTree(np.empty((capacity, 7), np.int32), np.empty((capacity, n_terms)), np.array([1, seed]))
    search_tree.nodes[ROOT_NODE] = NO_NODE, NO_NODE, NO_NODE, 0, 0, 0, _UNKNOWN
    search_tree.reward_sums[ROOT_NODE] = 0
    return search_tree


@lean_inner
def uniform(search_tree: SearchTree) -> float:
    """Return a number in [0, 1), from Knuth's 64-bit linear congruential generator."""
    search_tree.state[1] = multiply_add(search_tree.state[1], 6364136223846793005, 1442695040888963407)
    return ((search_tree.state[1] >> 33) & 0x7FFFFFFF) / 0x80000000


@lean_inner
def draw(search_tree: SearchTree, weights: np.ndarray, n_moves: int, total: float) -> int:
    """Return a move below `n_moves` in proportion to its weight. `total` is their sum."""
    left, chosen = uniform(search_tree) * total, 0
    for move in range(n_moves):
        if weights[move] > 0:
            left, chosen = left - weights[move], move
            if left < 0:
                break
    return chosen


@lean_inner
def add_child(search_tree: SearchTree, parent: int, move: int) -> int:
    nodes, child = search_tree.nodes, search_tree.state[0]
    search_tree.state[0] += 1
    nodes[child, PARENT], nodes[child, MOVE] = parent, move
    nodes[child, SIBLING], nodes[parent, FIRST_CHILD] = nodes[parent, FIRST_CHILD], child
    nodes[child, FIRST_CHILD], nodes[child, VISITS], nodes[child, N_SCORED] = NO_NODE, 0, 0
    nodes[child, N_OPEN] = _UNKNOWN
    for term in range(search_tree.reward_sums.shape[1]):
        search_tree.reward_sums[child, term] = 0
    return child


@lean_inner
def value(search_tree: SearchTree, node: int) -> float:
    """Return the sum of the node's mean reward terms."""
    total = 0.0
    for term in range(search_tree.reward_sums.shape[1]):
        total += search_tree.reward_sums[node, term]
    return total / max(search_tree.nodes[node, N_SCORED], 1)


@lean_inner
def descend(
    search_tree: SearchTree, node: int, priors: np.ndarray, n_moves: int, exploration: float, ucb1: bool
) -> int:
    """Select a move from `node` and return its child. A move with prior 0 is illegal; `priors` is overwritten.

    By default a child scores Q + c P sqrt(N) / (1 + n), and the untried moves compete as one child with their
    parent's Q. With `ucb1` every move is tried once, and then a child scores Q + c sqrt(2 ln N / n).
    """
    nodes = search_tree.nodes
    total, n_legal = 0.0, 0
    for move in range(n_moves):
        total += priors[move]
        n_legal += priors[move] > 0
    if nodes[node, N_OPEN] == _UNKNOWN:
        nodes[node, N_OPEN] = n_legal
    nodes[node, VISITS] += 1
    visits, inherited = nodes[node, VISITS], value(search_tree, node)
    best, best_score, child = NO_NODE, -np.inf, nodes[node, FIRST_CHILD]
    while child != NO_NODE:
        move, n = nodes[child, MOVE], nodes[child, VISITS]
        if nodes[child, N_OPEN] != 0:
            bonus = math.sqrt(2 * math.log(visits) / n) if ucb1 else priors[move] / total * math.sqrt(visits) / (1 + n)
            score = (value(search_tree, child) if nodes[child, N_SCORED] else inherited) + exploration * bonus
            if score > best_score:
                best, best_score = child, score
        priors[move] = 0
        child = nodes[child, SIBLING]
    untried = 0.0
    for move in range(n_moves):
        untried += priors[move]
    if untried > 0 and (ucb1 or inherited + exploration * untried / total * math.sqrt(visits) >= best_score):
        return add_child(search_tree, node, draw(search_tree, priors, n_moves, untried))
    return best


@lean_inner
def finish(search_tree: SearchTree, node: int, closed: bool) -> None:
    """End a descent at `node`. If it is `closed` it is never selected again, nor is an ancestor with no other way."""
    nodes = search_tree.nodes
    nodes[node, VISITS] += 1
    if closed:
        nodes[node, N_OPEN] = 0
        while nodes[node, N_OPEN] == 0 and node != ROOT_NODE:
            node = nodes[node, PARENT]
            nodes[node, N_OPEN] -= 1


@lean_inner
def back_up(search_tree: SearchTree, node: int, rewards: np.ndarray) -> None:
    """Credit one rollout's reward terms to `node` and to each of its ancestors."""
    while node != NO_NODE:
        search_tree.nodes[node, N_SCORED] += 1
        for term in range(len(rewards)):
            search_tree.reward_sums[node, term] += rewards[term]
        node = search_tree.nodes[node, PARENT]


@lean_kernel
def back_up_all(search_tree: SearchTree, leaves: np.ndarray, rewards: np.ndarray) -> None:
    """Back up a batch that was scored outside the kernel. `rewards` is [rollouts, terms]."""
    for rollout in range(len(leaves)):
        back_up(search_tree, leaves[rollout], rewards[rollout])

"""The paper's UCT: spend a budget of simulations on each move, then commit the most visited candidate."""

import numpy as np

from gvae.syntax.kernel import lean_kernel
from mcts_nlg.paper.draft import N_FILLED, N_LEAVES, Draft, new_draft, restart
from mcts_nlg.paper.policy import Policy, make_move, weigh_moves
from mcts_nlg.paper.settings import PaperSettings
from mcts_nlg.paper.wins import CONDITIONS, N_TERMS, Fluency, Standings, award_wins, new_standings
from mcts_nlg.search.tree import (
    MOVE,
    PARENT,
    ROOT_NODE,
    VISITS,
    SearchTree,
    back_up,
    descend,
    draw,
    finish,
    new_search_tree,
)

_ATTEMPTS = 5


@lean_kernel
def replay(policy: Policy, draft: Draft, moves: np.ndarray, weights: np.ndarray) -> int:
    """Build the draft that `moves` spell. Return the number of its next moves, whose weights go in `weights`."""
    restart(draft)
    for move in moves:
        make_move(policy, draft, move)
    return weigh_moves(policy, draft, weights)[0]


@lean_kernel
def simulate(
    search_tree: SearchTree,
    policy: Policy,
    fluency: Fluency,
    standings: Standings,
    draft: Draft,
    moves: np.ndarray,
    exploration: float,
    weights: np.ndarray,
    wins: np.ndarray,
) -> None:
    """Run simulations from the committed `moves`: one for each free node of the search tree."""
    for _ in range(len(search_tree.nodes) - 1):
        n_moves = replay(policy, draft, moves, weights)
        node, candidate, total = ROOT_NODE, -1, 0.0
        while n_moves:
            if node == ROOT_NODE or search_tree.nodes[node, VISITS]:
                node = descend(search_tree, node, weights, n_moves, exploration, True)
                move = search_tree.nodes[node, MOVE]
            else:
                move = draw(search_tree, weights, n_moves, total)
            candidate = move if candidate < 0 else candidate
            make_move(policy, draft, move)
            n_moves, total = weigh_moves(policy, draft, weights)
        finish(search_tree, node, False)
        award_wins(standings, candidate, draft, fluency, wins)
        back_up(search_tree, node, wins)


class PaperSearch:
    """Searches for one triple and length range, once for each call of `sentence`."""

    def __init__(self, policy: Policy, fluency: Fluency, length: tuple[int, int], settings: PaperSettings) -> None:
        self.policy, self.fluency, self.settings = policy, fluency, settings
        self.draft, self.weights = new_draft(*length), np.zeros(np.diff(policy.starts).max())

    def sentence(self, rng: np.random.Generator) -> Draft | None:
        """Return a complete draft, which the next call overwrites. A search that finds no way on starts again."""
        return self.draft if any(self._commit_moves(rng) for _ in range(_ATTEMPTS)) else None

    def _commit_moves(self, rng: np.random.Generator) -> bool:
        moves = np.zeros(0, np.int64)
        while n_candidates := replay(self.policy, self.draft, moves, self.weights):
            move = 0 if n_candidates == 1 else most_visited(self.grow(moves, int(rng.integers(2**63))))
            if move is None:
                return False
            moves = np.append(moves, move)
        return bool(self.draft.state[N_FILLED] == self.draft.state[N_LEAVES])

    def grow(self, moves: np.ndarray, seed: int) -> SearchTree:
        """Return the search tree for the move after `moves`, with its whole budget spent."""
        n_candidates, settings = replay(self.policy, self.draft, moves, self.weights), self.settings
        search_tree = new_search_tree(1 + settings.simulations * n_candidates, N_TERMS, seed)
        is_settled = ~np.isnan(self.draft.cosines) & settings.settled_roles_win
        standings = new_standings(n_candidates, is_settled, settings.rivals == "pooled")
        scratch = self.weights, np.zeros(N_TERMS)
        simulate(search_tree, self.policy, self.fluency, standings, self.draft, moves, settings.exploration, *scratch)
        return search_tree


def most_visited(search_tree: SearchTree) -> int | None:
    """Return the most visited move, the first tried among equals, of those that have met the conditions."""
    nodes, wins = (array[: search_tree.state[0]] for array in (search_tree.nodes, search_tree.reward_sums))
    candidates = nodes[(nodes[:, PARENT] == ROOT_NODE) & (wins[:, CONDITIONS] > 0)]
    return int(candidates[candidates[:, VISITS].argmax(), MOVE]) if len(candidates) else None

"""The search in rounds: the kernel rolls out a batch, a guide scores it, and the scores steer the next batch.

They steer in two ways. They are backed up the search tree. And since what is learnt about a verb phrase holds under
every subject, the rules of the best sentences so far are also drawn more often everywhere (the cross-entropy method).
"""

from collections.abc import Callable

import numpy as np

from gvae.syntax.flat import FlatTrees
from gvae.syntax.tree import Tree
from mcts_nlg.search.fluency import MAX_RULES, N_RULES, SKELETON
from mcts_nlg.search.run import Search
from mcts_nlg.settings import SearchSettings
from mcts_nlg.steering.hint import Hint
from mcts_nlg.steering.skeletons import rule_shapes, skeletons

Guide = Callable[[FlatTrees], np.ndarray]  # from -1 to 1 for each skeleton
_N_ELITE = 10
_ELITE_SPREAD = 0.08  # on the guide's scale
_SMOOTHING = 0.1
_MAX_BOOST = 5.0
_WORD_SHARPNESS = 0.6


def climb(
    search: Search, guide: Guide, weight: float, like: Tree | None, settings: SearchSettings, n_rounds: int
) -> np.ndarray:
    """Grow the search, and return the guide's score of each candidate. Each skeleton is scored once.

    The rollouts lean toward the brackets and tags of `like`, as much as `settings.hint` says.
    """
    known: dict[int, float] = {}
    syntax, shapes = np.empty(0), rule_shapes(search.plan.rules)
    hint = Hint(like, search.plan.rules, shapes) if like and settings.hint else None
    boosts = settings.hint * hint.boosts if hint else np.zeros(shapes.max() + 1)
    wording = _wording_boosts(search.plan.rules.weights, shapes)
    search.reweigh(boosts.clip(min=-2 * _MAX_BOOST)[shapes] + wording)
    for round_ in range(n_rounds):
        rows = search.grow(settings.round_size, backs_up=False)
        if rows.start == rows.stop:
            break
        syntax = np.concatenate([syntax, score_skeletons(search, np.arange(rows.start, rows.stop), guide, known)])
        scores = search.fluency + weight * syntax
        if not np.isfinite(scores.max()):
            continue
        search.back_up(rows, np.exp((scores[rows] - scores.max()) / (1 + weight * _ELITE_SPREAD)))
        if round_ + 1 < min(n_rounds, settings.rounds):
            elite = _best_of_each_skeleton(search, scores)[:_N_ELITE]
            shares = np.exp((scores[elite] - scores.max()) / (1 + weight * _ELITE_SPREAD))
            wanted = _usage(search, elite, shares, shapes)
            drawn = _usage(search, np.arange(rows.start, rows.stop), np.ones(rows.stop - rows.start), shapes)
            boosts += settings.adaptation * np.log((wanted + _SMOOTHING) / (drawn + _SMOOTHING))
            boosts += settings.hint * hint.correction(drawn) if hint and round_ < settings.rounds // 2 else 0
            search.reweigh(boosts.clip(-2 * _MAX_BOOST, _MAX_BOOST)[shapes] + wording)
    return syntax


def _wording_boosts(weights: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Rare shapes are drawn freely, but among the rules of one shape the likeliest words should still lead."""
    best = np.zeros(shapes.max() + 1)
    np.maximum.at(best, shapes, weights)
    return _WORD_SHARPNESS * np.log(weights / best[shapes])


def score_skeletons(search: Search, rows: np.ndarray, guide: Guide, known: dict[int, float]) -> np.ndarray:
    """Return the guide's scores of `rows`, asking it only about skeletons that are not `known` by their hash."""
    hashes = search.candidates.notes[rows, SKELETON].tolist()
    if new := {key: row for key, row in zip(hashes, rows.tolist(), strict=True) if key not in known}:
        known.update(zip(new, guide(skeletons(search.candidates, np.array(list(new.values())))).tolist(), strict=True))
    return np.array([known[key] for key in hashes])


def _best_of_each_skeleton(search: Search, scores: np.ndarray) -> np.ndarray:
    order = np.argsort(-scores, kind="stable")
    firsts = np.unique(search.candidates.notes[order, SKELETON], return_index=True)[1]
    return order[np.sort(firsts)]


def _usage(search: Search, rows: np.ndarray, shares: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Return how often the derivations in `rows` use each shape of rule, on a weighted average."""
    lengths = search.candidates.notes[rows, N_RULES]
    used = search.candidates.rules[rows][np.arange(MAX_RULES) < lengths[:, None]]
    return np.bincount(shapes[used], np.repeat(shares / shares.sum(), lengths), shapes.max() + 1)

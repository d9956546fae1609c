"""Search with the user's own reward."""

import numpy as np

from gvae.errors import InputError, quote
from mcts_nlg.request.options import DEFAULT_LENGTH, Request, Score
from mcts_nlg.search.climb import Guide, Rounds, climb
from mcts_nlg.search.run import Search, length_weights
from mcts_nlg.tasks.plain import Found, Writer, widest
from mcts_nlg.tasks.plan import Plan

_ROUND_FACTOR = 2  # Texts are more varied than skeletons, so a round holds this many times `search.round_size`.
_SHARPNESS = 0.6  # The reward may want what the corpus finds rare.
_ELITE_SPREAD = 0.5  # in standard deviations of the reward
_TIE_BREAK = 1e-6  # of those, for each unit of fluency
_ADAPTATION = 2  # Single rules have few uses in a round, so they need a stronger pull than shapes of rule do.
_ROLLOUTS_PER_SENTENCE = 3


def scored(writer: Writer, plan: Plan, request: Request) -> Found:
    """Return the sentences with the highest reward, which is also their score."""
    settings, score = writer.settings, request.score
    assert score is not None

    def rewards(search: Search, rows: np.ndarray) -> np.ndarray:
        return _checked(score, [plan.speller.write(search.candidates.run(row))[0] for row in rows.tolist()])

    size = _ROUND_FACTOR * settings.round_size
    rounds = Rounds(
        settings.rounds + _ROLLOUTS_PER_SENTENCE * request.n // size, size, _ADAPTATION * settings.adaptation, 0, None
    )
    is_short = plan.content.is_plain and request.like is None
    for length in [request.length] if request.length else [DEFAULT_LENGTH, widest(plan)][not is_short :]:
        goal = writer.goal(plan, request._replace(length=None), length_weights(*length))
        goal = goal._replace(sharpness=settings.sharpness * _SHARPNESS)
        search, values = climb(plan.rules, goal, Guide(rewards, reads_words=True), _blend, rounds)
        if np.isfinite(search.fluency).any():
            found = writer.picked(plan, search, _blend(search.fluency, values)[0], request, variety=0)
            return found._replace(scores=values[found.rows].tolist())
    return Found(plan, search, [], [])


def _blend(fluency: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
    spread = float(values[np.isfinite(fluency)].std()) or 1.0
    return values + _TIE_BREAK * spread * fluency, _ELITE_SPREAD * spread


def _checked(score: Score, texts: list[str]) -> np.ndarray:
    given = score(texts)
    try:
        values = np.array([float(value) for value in given])
    except (TypeError, ValueError):
        values = np.empty(0)
    if len(values) != len(texts) or not np.isfinite(values).all():
        raise InputError(f"score must return one finite number for each of the {len(texts)} texts, not {quote(given)}.")
    return values

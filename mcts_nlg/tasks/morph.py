"""Say the content at even points on the latent line from one example to another."""

import numpy as np

from gvae.errors import InputError
from mcts_nlg.request.options import Request
from mcts_nlg.sentence import Sentence
from mcts_nlg.tasks.example import Example, cosines
from mcts_nlg.tasks.plain import Found
from mcts_nlg.tasks.plan import Style
from mcts_nlg.tasks.refusal import refuse
from mcts_nlg.tasks.steered import Steerer

_SAME_WORDS = 0.25  # what a step gains for each word that it keeps
_MORE_ROUNDS = 2  # A point on a line has no exact match to start from.
_N_CHOICES, _N_END_CHOICES = 30, 10  # sentences for each step to choose from


def morph(steerer: Steerer, request: Request) -> list[Sentence]:
    """Keep what words can be kept from step to step."""
    start, end = steerer.example(request.like), steerer.example(request.toward)
    if start.is_partial or end.is_partial:
        raise InputError("A morph needs two whole examples. Fill in the empty phrases of like and toward.")
    steps = []
    for share in np.linspace(0, 1, request.steps):
        nearer, code = start if share <= 1 / 2 else end, (1 - share) * start.code + share * end.code
        if share in (0, 1):
            found = next(steerer.findings(request._replace(n=_N_END_CHOICES), Style(), nearer), None)
        else:
            found = near_point(steerer, request, nearer, (1 - share) * start.n_words + share * end.n_words, code)
        if found and found.rows:
            steps.append(list(zip(found.scores, steerer.measured(found, start), strict=True)))
        elif share in (0, 1):  # A point between them that has no sentence is only passed over.
            refuse(steerer.writer, request)
    return _smoothest(steps)


def near_point(steerer: Steerer, request: Request, nearer: Example, n_words: float, code: np.ndarray) -> Found | None:
    """Return the sentences nearest to a point of the latent space. Their mood follows the `nearer` example."""
    space = steerer.space
    like = space.decode(code)[0]
    for followed, plan in steerer.plans(request, Style(shapes=like), nearer):
        rounds = _MORE_ROUNDS * steerer.writer.settings.rounds
        search, syntax = steerer.climb(
            plan, followed, n_words, lambda flat: cosines(space.encode_flat(flat), code), like, rounds
        )
        scores = search.fluency + steerer.weight(request) * syntax
        if (found := steerer.writer.picked(plan, search, scores, request._replace(n=_N_CHOICES), 0, False)).rows:
            return found
    return None


def _smoothest(steps: list[list[tuple[float, Sentence]]]) -> list[Sentence]:
    """Choose a sentence for each step, by its score less the words that change; then drop repeats of a skeleton."""

    def changes(a: Sentence, b: Sentence) -> int:
        return len(set(a.text.lower().rstrip(".?").split()) ^ set(b.text.lower().rstrip(".?").split()))

    paths = [(score, [sentence]) for score, sentence in steps[0]]
    for step in steps[1:]:
        paths = [
            max(
                ((total + score - _SAME_WORDS * changes(path[-1], own), [*path, own]) for total, path in paths),
                key=lambda p: p[0],
            )
            for score, own in step
        ]
    first, *middle, last = max(paths, key=lambda path: path[0])[1]
    distinct = {first.text: first}
    for sentence in middle:
        if sentence.text != last.text and sentence.tree.tags() not in [
            other.tree.tags() for other in (*distinct.values(), last)
        ]:
            distinct[sentence.text] = sentence
    return list((distinct | {last.text: distinct.get(last.text, last)}).values())

"""Answer a request that has an example, or two examples to morph between."""

import math

import numpy as np

from gvae.errors import InputError
from gvae.space import SyntaxSpace
from gvae.syntax.flat import FlatTrees, flatten
from gvae.syntax.tree import Tree
from mcts_nlg.grammar.plan import Style
from mcts_nlg.request import MAX_LENGTH, Request
from mcts_nlg.search.pick import pick
from mcts_nlg.search.run import Search, length_weights
from mcts_nlg.sentence import Sentence
from mcts_nlg.settings import RewardSettings
from mcts_nlg.steering.climb import Guide, climb, score_skeletons
from mcts_nlg.steering.example import Example, cosines
from mcts_nlg.steering.skeletons import skeletons
from mcts_nlg.writer import Found, Writer

_N_RERANKED = 300
_SHARPNESS = 0.4  # An example may want any construction, so rare ones are drawn more often than for plain requests.
_LENGTH_SLACK = 5
_MATCH_BONUS = 0.06
_VARIETY = 0.5
_SAME_WORDS = 0.25  # what a step of a morph gains for each word that it keeps


class Steerer:
    def __init__(self, writer: Writer, space: SyntaxSpace, settings: RewardSettings) -> None:
        if not space.is_english:
            raise InputError("That checkpoint is a model of another grammar. Steer with one trained on English trees.")
        self._writer, self._space, self._reward = writer, space, settings
        self._search = writer.settings._replace(sharpness=writer.settings.sharpness * _SHARPNESS)

    def write(self, request: Request) -> list[Sentence]:
        assert request.like is not None
        example = Example(self._space, request.like)
        if request.toward is not None:
            return self._morph(request, example, Example(self._space, request.toward))
        found = self._follow(request, Style(), example)
        return self._measured(found, example) if found.rows else self._writer.refuse(request)

    def find(self, request: Request, style: Style) -> Found:
        assert request.like is not None
        return self._follow(request, style, Example(self._space, request.like))

    def measured(self, found: Found, like: str | Tree) -> list[Sentence]:
        return self._measured(found, Example(self._space, like))

    def _measured(self, found: Found, example: Example) -> list[Sentence]:
        sentences, flat = found.sentences(), skeletons(found.search.candidates, np.array(found.rows))
        for sentence, cosine, distance in zip(
            sentences, example.cosines(flat), example.distances(flat)[0], strict=True
        ):
            sentence.cosine, sentence.distance = float(cosine), int(distance)
        return sentences

    def _weight(self, request: Request) -> float:
        return self._reward.like_weight if request.like_weight is None else request.like_weight

    def _follow(self, request: Request, style: Style, example: Example) -> Found:
        exact = _prizing_a_match(lambda flat: example.distances(flat)[1])
        guide = _prizing_a_match(example.cosines) if self._reward.guide == "latent" else exact
        weight = self._weight(request)
        search, syntax = self._climb(
            request, style, example, example.n_words, guide, None if example.is_partial else example.tree
        )
        scores = search.fluency + weight * syntax
        if self._reward.rerank:
            best, guide = np.argsort(-scores, kind="stable")[: max(_N_RERANKED, 3 * request.n)], exact
            syntax[best] = score_skeletons(search, best, exact, {})
            scores = np.full_like(scores, -np.inf)
            scores[best] = search.fluency[best] + weight * syntax[best]
        variety = _VARIETY * self._search.variety
        rows, _ = pick(search.candidates, scores, max(request.n, self._reward.reread), variety, counts_tags=False)
        if self._reward.reread and rows:
            reread = scores[rows] + weight * self._misreading(Found(search, rows, [0] * len(rows)), guide, syntax[rows])
            scores = np.full_like(scores, -np.inf)
            scores[rows] = reread
        return Found(search, *pick(search.candidates, scores, request.n, variety, counts_tags=False))

    def _misreading(self, found: Found, guide: Guide, syntax: np.ndarray) -> np.ndarray:
        """Return how much of its nearness to the example each sentence loses when it is read by the parser."""
        readings = self._space.structures([sentence.text for sentence in found.sentences()])
        is_read = np.array([isinstance(tree, Tree) for tree in readings])
        change = np.zeros(len(readings))
        if is_read.any():
            change[is_read] = guide(flatten(tree for tree in readings if isinstance(tree, Tree))) - syntax[is_read]
        return 0.7 * change

    def _climb(
        self, request: Request, style: Style, example: Example, n_words: float, guide: Guide, like: Tree | None
    ) -> tuple[Search, np.ndarray]:
        """Options that the user left unset follow the example, as far as the triple and the other options allow."""
        form = "question" if example.is_question and request.form is None else request.form
        followed = request._replace(
            form=form, negated=example.is_negated if request.negated is None else request.negated
        )
        modal = example.modal if request.tense is None and request.extras else ""
        low, high = request.length or (1, MAX_LENGTH)
        near = max(low, min(high, math.ceil(n_words))) + _LENGTH_SLACK
        n_rounds = self._search.rounds + 3 * request.n // self._search.round_size
        for attempt, own_modal, longest in (
            (followed, modal, min(high, near)),
            (followed, modal, high),
            (request, "", high),
        ):
            plan = self._writer.planner.plan(attempt, style._replace(steered=True, modal=own_modal))
            spread = 4 if example.is_partial else 1
            lengths = length_weights(low, longest) * np.exp(-np.abs(np.arange(longest + 1) - n_words) / spread)
            search = Search(plan, request, lengths, self._search, n_rounds * self._search.round_size)
            syntax = climb(search, guide, self._weight(request), like, self._search, n_rounds)
            if np.isfinite(search.fluency).any():
                break
        return search, syntax

    def _morph(self, request: Request, start: Example, end: Example) -> list[Sentence]:
        """Say the triple at even points on the latent line, keeping what words it can from step to step."""
        if start.is_partial or end.is_partial:
            raise InputError("A morph needs two whole examples. Fill in the empty phrases of like and toward.")
        single, steps = request._replace(n=1), []
        for share in np.linspace(0, 1, request.steps):
            nearer, code = start if share <= 0.5 else end, (1 - share) * start.code + share * end.code
            if share in (0, 1):
                found = self._follow(single._replace(n=self._reward.reread or 1), Style(), nearer)
            else:
                n_words = (1 - share) * start.n_words + share * end.n_words
                found = self._near_point(single, nearer, n_words, code)
            steps.append(list(zip(found.scores, self._measured(found, start), strict=True)) if found.rows else [])
        if not all(steps):
            self._writer.refuse(request)
        return _smoothest(steps)

    def _near_point(self, request: Request, nearer: Example, n_words: float, code: np.ndarray) -> Found:
        search, syntax = self._climb(
            request,
            Style(),
            nearer,
            n_words,
            lambda flat: cosines(self._space.encode_flat(flat), code),
            self._space.decode(code)[0],
        )
        scores = search.fluency + self._weight(request) * syntax
        return Found(search, *pick(search.candidates, scores, 30, 0, counts_tags=False))


def _prizing_a_match(guide: Guide) -> Guide:
    """The last edit counts for more than the others, since only a match is a guarantee."""

    def prizing(flat: FlatTrees) -> np.ndarray:
        nearness = guide(flat)
        return nearness + _MATCH_BONUS * (nearness > 0.9995)

    return prizing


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

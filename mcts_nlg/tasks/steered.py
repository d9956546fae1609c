"""Answer a request that has an example: with its very skeleton if the grammar has it, or else the nearest."""

import contextlib
import math
from collections.abc import Callable, Iterator

import numpy as np

from gvae.errors import InputError, quote
from gvae.space import SyntaxSpace
from gvae.syntax.flat import FlatTrees, flatten
from gvae.syntax.tree import Tree
from mcts_nlg.request.options import Request
from mcts_nlg.request.settings import RewardSettings
from mcts_nlg.search.climb import Guide, Rounds, climb
from mcts_nlg.search.intersect import intersect
from mcts_nlg.search.run import Search, length_weights
from mcts_nlg.search.skeletons import skeletons
from mcts_nlg.sentence import Sentence
from mcts_nlg.tasks.example import Example
from mcts_nlg.tasks.following import following, styled
from mcts_nlg.tasks.plain import Found, Writer, widest
from mcts_nlg.tasks.plan import Plan, Style
from mcts_nlg.tasks.refusal import refuse
from mcts_nlg.tasks.scored import scored

Nearness = Callable[[FlatTrees], np.ndarray]  # from -1 to 1 for each skeleton
_N_RERANKED = 300
_SHARPNESS = 0.4  # An example may want any construction, so rare ones are drawn more often than for plain requests.
_LENGTH_SLACK, _PARTIAL_SPREAD = 5, 4
_ELITE_SPREAD = 0.08  # on the scale of a nearness
_VARIETY = 0.5
_MISREADING = 0.7  # how much it counts that a parser brackets a sentence otherwise
_ROLLOUTS_PER_SENTENCE = 3
_N_EXAMPLES = 64


class Steerer:
    def __init__(self, writer: Writer, space: SyntaxSpace, settings: RewardSettings) -> None:
        if not space.is_english:
            raise InputError("That checkpoint is a model of another grammar. Steer with one trained on English trees.")
        self.writer, self.space, self.reward = writer, space, settings
        self._examples: dict[str | Tree, Example] = {}

    def example(self, item: str | Tree | None) -> Example:
        """A batch or a matched set uses one example many times."""
        assert item is not None
        if item not in self._examples:
            if len(self._examples) == _N_EXAMPLES:
                self._examples.clear()
            self._examples[item] = Example(self.space, item)
        return self._examples[item]

    def write(self, request: Request) -> list[Sentence]:
        example = self.example(request.like)
        sentences: dict[str, Sentence] = {}
        for found in (self._scored if request.score else self.findings)(request, Style(), example):
            for sentence in self.measured(found, example):
                sentences.setdefault(sentence.text, sentence)
            if len(sentences) >= request.n or (request.exact and sentences):
                break
        return self.checked(list(sentences.values())[: request.n], request) or refuse(self.writer, request)

    def checked(self, sentences: list[Sentence], request: Request) -> list[Sentence]:
        """Let no score rise, and say why the best sentence is not exact, if it is not."""
        for better, sentence in zip(sentences, sentences[1:], strict=False):
            sentence.score = min(sentence.score, better.score)
        if sentences and sentences[0].distance:
            best = sentences[0]
            why = self.example(request.like).difference(best.tree)
            best.note = f"No sentence has this structure. The nearest is at tree distance {best.distance}: {why}."
            if request.exact:
                raise InputError(
                    f"No sentence for {request.subject_matter} has the structure of {quote(request.like)}: {why}. "
                    "Change the example, or drop exact=true."
                )
        return [sentence for sentence in sentences if not (request.exact and sentence.distance)]

    def find(self, request: Request, style: Style) -> Found:
        """Return the best kind of match that there is."""
        return next(self.findings(request, style, self.example(request.like)), None) or self.writer.find(request, style)

    def findings(self, request: Request, style: Style, example: Example) -> Iterator[Found]:
        """Yield the sentences with the example's skeleton or else its tags, and then the nearest."""
        for followed, plan in self.plans(request, style, example):
            matched = self.matching(plan, followed, example)
            if matched:
                yield matched
            nearest = self._nearest(plan, followed, example, is_filling=matched is not None)
            if nearest.rows or matched:
                yield nearest
                return

    def _scored(self, request: Request, style: Style, example: Example) -> Iterator[Found]:
        """The user's reward chooses among the matches or, if there is none, among sentences like the nearest."""
        for followed, plan in self.plans(request, style, example):
            found = self.matching(plan, followed, example)
            if not found and (nearest := self._nearest(plan, followed, example, is_filling=False)).rows:
                found = self.matching(plan, followed, self.example(nearest.sentences()[0].tree))
            if found:
                yield scored(self.writer, found.plan, followed)
                return

    def plans(self, request: Request, style: Style, example: Example) -> Iterator[tuple[Request, Plan]]:
        """Options that the user left unset follow the example, unless the content or the other options forbid that."""
        style = styled(style, example.tree)
        followed, followed_style = following(request, self.writer.planner.reader.content(request), style)
        if (followed, followed_style) != (request, style):
            with contextlib.suppress(InputError):  # If the fault is not the example's, it comes again below.
                yield followed, self.writer.planner.plan(followed, followed_style)
        yield request, self.writer.planner.plan(request, style)

    def narrowed(self, plan: Plan, example: Example) -> Iterator[Plan]:
        """Yield the parts of a plan that match the example: its skeleton, its tags, and then its word classes."""
        for views, pattern in example.patterns(plan.rules.tokens, plan.adds):
            if found := intersect(plan.rules, views, pattern):
                yield plan._replace(rules=found[0], sources=plan.sources[found[1]])

    def matching(self, plan: Plan, request: Request, example: Example) -> Found | None:
        found = (
            self.writer.search(own, request, request.length or widest(own), is_narrow=True)
            for own in self.narrowed(plan, example)
        )
        return next((each for each in found if each.rows), None)

    def measured(self, found: Found, example: Example) -> list[Sentence]:
        if not found.rows:
            return []
        sentences, flat = found.sentences(), skeletons(found.search.candidates, np.array(found.rows))
        distances = example.distances(flat)[0]
        cosines = example.cosines(flat) if distances.any() else np.ones(len(sentences))
        for sentence, cosine, distance in zip(sentences, cosines, distances, strict=True):
            sentence.cosine, sentence.distance = float(cosine), int(distance)
        return sentences

    def weight(self, request: Request) -> float:
        return self.reward.like_weight if request.like_weight is None else request.like_weight

    def _nearest(self, plan: Plan, request: Request, example: Example, is_filling: bool) -> Found:
        """One round by exact distance is enough to fill a list that starts with matches."""
        exact, weight = (lambda flat: example.distances(flat)[1]), self.weight(request)
        nearness = example.cosines if self.reward.guide == "latent" and not is_filling else exact
        like = None if example.is_partial else example.tree
        search, syntax = self.climb(
            plan, request, example.n_words, nearness, like, 1 if is_filling else self.writer.settings.rounds
        )
        scores = search.fluency + weight * syntax
        if self.reward.rerank and nearness is not exact and search.n_found:
            best, nearness = (
                np.argsort(-scores, kind="stable")[: max(_N_RERANKED, _ROLLOUTS_PER_SENTENCE * request.n)],
                exact,
            )
            syntax[best] = _guide(exact)(search, best)
            scores = _only(best, search.fluency[best] + weight * syntax[best], len(scores))
        if self.reward.reread and not is_filling:
            last = self.writer.picked(
                plan,
                search,
                scores,
                request._replace(n=max(request.n, self.reward.reread), temperature=0),
                _VARIETY,
                False,
            )
            scores = _only(
                last.rows, scores[last.rows] + weight * self._misreading(last, nearness, syntax[last.rows]), len(scores)
            )
        return self.writer.picked(
            plan, search, scores, request._replace(n=request.n * (1 + is_filling)), _VARIETY, False
        )

    def _misreading(self, found: Found, nearness: Nearness, syntax: np.ndarray) -> np.ndarray:
        """Return how much of its nearness to the example each sentence loses when it is read by the parser."""
        readings = self.space.structures([sentence.text for sentence in found.sentences()])
        is_read = np.array([isinstance(tree, Tree) for tree in readings], bool)
        change = np.zeros(len(readings))
        if is_read.any():
            change[is_read] = nearness(flatten(tree for tree in readings if isinstance(tree, Tree))) - syntax[is_read]
        return _MISREADING * change

    def climb(
        self, plan: Plan, request: Request, n_words: float, nearness: Nearness, like: Tree | None, n_rounds: int
    ) -> tuple[Search, np.ndarray]:
        """Search among sentences of about `n_words`, or of any length if none is."""
        settings, weight = self.writer.settings, self.weight(request)
        low, high = request.length or widest(plan)
        n_rounds += _ROLLOUTS_PER_SENTENCE * request.n // settings.round_size
        rounds = Rounds(n_rounds, settings.round_size, settings.adaptation, settings.hint, like)
        for longest in dict.fromkeys([min(high, max(low, math.ceil(n_words)) + _LENGTH_SLACK), high]):
            closeness = np.exp(-np.abs(np.arange(longest + 1) - n_words) / (1 if like else _PARTIAL_SPREAD))
            goal = self.writer.goal(plan, request._replace(length=None), length_weights(low, longest) * closeness)
            goal = goal._replace(levels_lengths=True, sharpness=settings.sharpness * _SHARPNESS)
            search, syntax = climb(
                plan.rules,
                goal,
                _guide(nearness),
                lambda fluency, near: (fluency + weight * near, 1 + weight * _ELITE_SPREAD),
                rounds,
            )
            if np.isfinite(search.fluency).any():
                break
        return search, syntax


def _guide(nearness: Nearness) -> Guide:
    return Guide(lambda search, rows: nearness(skeletons(search.candidates, rows)))


def _only(rows: np.ndarray | list[int], scores: np.ndarray, size: int) -> np.ndarray:
    kept = np.full(size, -np.inf)
    kept[rows] = scores
    return kept

"""Answer a request with no example: search the confident grammar, and widen it only if that says too little."""

from typing import NamedTuple

import numpy as np

from mcts_nlg.content.graph import Content
from mcts_nlg.content.parsed import Parse
from mcts_nlg.content.reader import Reader
from mcts_nlg.grammar import marks
from mcts_nlg.request.options import DEFAULT_LENGTH, MAX_LENGTH, Request
from mcts_nlg.request.settings import SearchSettings
from mcts_nlg.search import tokens
from mcts_nlg.search.fluency import ALL_MARKS, Articles, Fluency
from mcts_nlg.search.pick import Variety, pick
from mcts_nlg.search.rules import WEAK
from mcts_nlg.search.run import Goal, Search, length_weights
from mcts_nlg.sentence import Sentence
from mcts_nlg.stored.model import Model
from mcts_nlg.tasks.plan import Plan, Planner, Style

MAX_TEXT_LENGTH = 150  # A text is as long as it is.
_ENOUGH = 10  # With this many confident sentences, weak ones are not needed to fill a longer list.
_LONG, _LONG_FACTOR = 12, 7  # Sentences of over this many words have more ways to go wrong, and get more rollouts.
_ROLLOUTS_PER_SENTENCE, _RETRIES = 3, 3
_ROOM_FOR_A_DETAIL = 2  # The first words above the least length earn `word_bonus`.
_BONUS_IN_DRAWS = 4
# Where nothing is added, the rules' weights are the whole score, so a few sharp draws find the best.
_FIXED_SHARE, _FIXED_SHARPNESS = 1 / 2, 1.5
_ADDED_OR_SILENT = tokens.ADDED | tokens.SILENT


class Found(NamedTuple):
    plan: Plan
    search: Search
    rows: list[int]
    scores: list[float]

    def sentences(self) -> list[Sentence]:
        return [self.sentence(row, score) for row, score in zip(self.rows, self.scores, strict=True)]

    def sentence(self, row: int, score: float) -> Sentence:
        run, speller = self.search.candidates.run(row), self.plan.speller
        features = marks.features(self.search.candidates.notes.item(row, ALL_MARKS))
        added = speller.words([token for token in run if token & _ADDED_OR_SILENT == tokens.ADDED])
        return Sentence(*speller.write(run), round(score, 4), features, added=added if self.plan.adds else [])


class Writer:
    def __init__(self, model: Model, parse: Parse, settings: SearchSettings) -> None:
        self.planner, self.settings = Planner(model, Reader(model, parse, self._says_again)), settings

    def _says_again(self, content: Content, text: str) -> bool:
        """With nothing changed, is the best sentence for a text's content that very text?"""
        main = content.events[content.main or 0]
        phrases = tuple(phrase._replace(other_places=()) for phrase in main.phrases)
        staying = main._replace(phrases=phrases, voice="passive" if "passive" in main.had else "active")
        request = Request((), n=1, content=content.with_event(content.main or 0, staying))
        plan = self.planner.plan(request, Style())
        found = self.search(plan, request, widest(plan), is_narrow=True)
        return [_letters(sentence.text) for sentence in found.sentences()] == [_letters(text)]

    def find(self, request: Request, style: Style) -> Found:
        plan = self.planner.plan(request, style)
        found = self._find(plan, request, request.length or (DEFAULT_LENGTH if plan.content.is_plain else widest(plan)))
        if not found.rows and request.length is None and plan.content.is_plain:  # It needs more words than usual.
            return self._find(plan, request, widest(plan))
        if not found.rows and not style.is_thorough and plan.content.main is None and plan.content.facts[1:]:
            return self.find(request, style._replace(is_thorough=True))
        return found

    def _find(self, plan: Plan, request: Request, length: tuple[int, int]) -> Found:
        found = self.search(plan._replace(rules=plan.rules.without(WEAK)), request, length)
        return (
            found
            if len(found.rows) >= min(request.n, _ENOUGH if plan.adds else 1 if plan.content.form else _ENOUGH)
            else self.search(plan, request, length)
        )

    def search(self, plan: Plan, request: Request, length: tuple[int, int], is_narrow: bool = False) -> Found:
        """If the plan `is_narrow`, its sentences all have about one shape."""
        goal = self.goal(plan, request, length_weights(*length))
        goal = goal._replace(levels_lengths=False) if is_narrow else goal
        usual = self.settings.rollouts * (
            _FIXED_SHARE if is_narrow or not goal.fluency.reads_trigrams else _LONG_FACTOR if length[0] > _LONG else 1
        )
        n_rollouts = max(round(usual), _ROLLOUTS_PER_SENTENCE * request.n)
        for _ in range(_RETRIES):
            search = Search(plan.rules, goal, n_rollouts)
            search.grow(n_rollouts)
            found = self.picked(plan, search, search.fluency, request, counts_tags=not is_narrow)
            if len(found.rows) == request.n or search.n_found < n_rollouts:
                break
            n_rollouts *= _RETRIES
        return found

    def goal(self, plan: Plan, request: Request, lengths: np.ndarray) -> Goal:
        """`lengths[k]` is how much sentences of k words are wanted."""
        settings, model = self.settings, plan.speller.model
        include, exclude = ({word.lower() for word in words} for words in (request.include, request.exclude))
        needs = [(article in include) - (article in exclude) for article in ("a", "an")]
        articles = Articles(model.word_ids["a"], model.word_ids["an"], *needs)
        reads_trigrams = plan.adds or (plan.customs.is_pictured and plan.content.is_plain)
        by_length = np.zeros(len(lengths))
        if request.length and request.limits_length and plan.adds:
            room = min(_ROOM_FOR_A_DETAIL, request.length[1] - request.length[0])
            lacking = [min(room, max(0, request.length[0] + room - length)) for length in range(len(lengths))]
            by_length = -settings.word_bonus * np.array(lacking)
        trigrams = model.prose_table if plan.adds and not plan.customs.is_pictured else model.table
        fluency = Fluency(model.table, trigrams, articles, reads_trigrams, float(settings.rule_weight), by_length)
        sharpness = settings.sharpness * (1 if reads_trigrams else _FIXED_SHARPNESS) / (1 + request.temperature)
        wanted = lengths * np.exp(_BONUS_IN_DRAWS * by_length)
        return Goal(
            plan.required, wanted, reads_trigrams, fluency, float(settings.exploration), float(sharpness), request.seed
        )

    def picked(
        self,
        plan: Plan,
        search: Search,
        scores: np.ndarray,
        request: Request,
        variety: float = 1,
        counts_tags: bool = True,
    ) -> Found:
        """With a temperature, noise from the Gumbel distribution turns picking the best into drawing by score."""
        if request.temperature:
            scores = scores + request.temperature * np.random.default_rng(request.seed).gumbel(size=len(scores))
        strength = 0.0 if plan.content.form else float(variety * self.settings.variety)  # A text's changes rank alone.
        rows, picked = pick(
            search.candidates, scores, request.n, Variety(strength, marks.FRAME, marks.UNUSUAL, counts_tags)
        )
        return Found(plan, search, rows, picked)


def _letters(text: str) -> str:
    return text.lower().replace("’", "'").replace("can not", "cannot").rstrip(".?! ")


def widest(plan: Plan) -> tuple[int, int]:
    return 1, MAX_TEXT_LENGTH if plan.content.form else MAX_LENGTH

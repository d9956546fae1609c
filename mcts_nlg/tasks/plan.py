"""Assemble the grammar of one request. Every derivation of it says the content and obeys the options."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gvae.syntax.tree import Tree
from mcts_nlg.content.changes import with_options
from mcts_nlg.content.graph import Content
from mcts_nlg.content.reader import Reader
from mcts_nlg.details import additions
from mcts_nlg.details.additions import Additions, Occasion
from mcts_nlg.details.composing import compose
from mcts_nlg.details.included import add_included
from mcts_nlg.details.prose import add_from_prose
from mcts_nlg.english import closed
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.expressions import Symbol
from mcts_nlg.grammar.habits import Habits, corpus_tenses
from mcts_nlg.grammar.marks import bits
from mcts_nlg.grammar.noun_slots import Filler
from mcts_nlg.grammar.outline import Outline
from mcts_nlg.grammar.shapes import Cues, Shape, shape_of
from mcts_nlg.grammar.slots import Slots
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.grammar.template import Template, make_template
from mcts_nlg.grammar.wishes import wishes_of
from mcts_nlg.request.options import Request
from mcts_nlg.search import tokens
from mcts_nlg.search.chart import BANNED, Required
from mcts_nlg.search.rules import SYMBOL, RuleList, Rules, join
from mcts_nlg.stored.model import Model

_N_TEMPLATES = 512
_LONG_LIST, _LONG_SENTENCE = 30, 12  # Past these, more details are on offer.
_FILLING = bits(["occasion"])


class Plan(NamedTuple):
    rules: Rules
    sources: np.ndarray  # int64 [rules]: the symbol of the template that each rule was made for
    required: Required
    speller: Speller
    template: Template
    customs: Customs
    mains: tuple[int, ...]  # the events that may be its main clause
    adds: bool  # Details are on offer.
    reasons: dict[str, str]  # why the content resists an option

    @property
    def content(self) -> Content:
        return self.customs.content


class Style(NamedTuple):
    """What an example, or a matched set, asks of the grammar beyond the options."""

    example: Tree | None = None
    shapes: Tree | None = None  # the tree whose phrases the details should be shaped like, if not the example
    asked: frozenset[str] = frozenset()  # constructions that come only when asked for
    cues: Cues = Cues()
    banned_marks: tuple[str, ...] = ()
    is_thorough: bool = False  # Any fact may be the main clause.
    edit: Callable[[Content], Content] | None = None
    # These stand in for what would fill the slots for words, and for details.
    pin: Callable[[Customs, Speller, Symbol, list[Filler]], list[Filler]] | None = None
    pinned_details: Callable[[Customs, Speller, Symbol], list[Filler]] | None = None


class Planner:
    def __init__(self, model: Model, reader: Reader) -> None:
        self.model, self.reader = model, reader
        self._speller, self._additions, self._tenses = Speller(model), Additions(model), corpus_tenses(model)
        self._template = functools.lru_cache(_N_TEMPLATES)(self._make_template)

    def _make_template(self, shape: Shape) -> Template:
        return make_template(Outline(shape), self._speller)

    def plan(self, request: Request, style: Style) -> Plan:
        content, request = self._with_included(self.reader.content(request), request)
        content = with_options(style.edit(content) if style.edit else content, request)
        customs, is_steered = Customs(content, self.model), style.example is not None
        calls = request.extras, request.limits_length, request.include, request.score, style.pinned_details, is_steered
        is_called_for = any(calls)
        extras = (content.is_plain or bool(request.include)) if request.extras is None else request.extras
        request = request._replace(extras=extras and (is_called_for or customs.is_pictured))
        wishes = wishes_of(request, customs, style.asked, is_steered, style.is_thorough)
        template = self._template(shape_of(content, wishes))
        speller, habits, own = self._speller.fork(), Habits(customs, wishes, style.cues, self._tenses), RuleList()
        slots = Slots(customs, speller, wishes.extras, style.cues)
        for slot, symbol in template.slots.items():
            fillers = getattr(slots, slot.name)(*slot.arguments)
            for filler in style.pin(customs, speller, slot, fillers) if style.pin else fillers:
                own.add(symbol, filler.tokens, filler.weight, filler.marks, 0, 0, filler.refers)
        factors = np.array([getattr(habits, name)(*arguments) for name, arguments in template.habits] + [1.0])
        written = template.rules._replace(weights=template.rules.weights * factors[template.habits_of_rules].prod(0))
        added = self._added(
            request, style, Occasion(customs, speller, wishes.mains[0], template.details), own, is_called_for
        )
        rules = join(written, own.arrays(0), *added)
        banned = bits([*request.avoid, *style.banned_marks]) | (0 if is_called_for else _FILLING)
        required = _required(request, speller)
        return Plan(
            rules.without(banned),
            rules.heads[:, SYMBOL],
            required,
            speller,
            template,
            customs,
            wishes.mains,
            wishes.extras,
            habits.reasons,
        )

    def _with_included(self, content: Content, request: Request) -> tuple[Content, Request]:
        """An included phrase joins the main fact, and an included word may settle an option that was left unset."""
        if not request.include:
            return content, request
        words: list[str] = []
        main = content.fact_at(request.main) if request.main or content.main is None else content.main
        for item in request.include:
            is_new_phrase = " " in item and item.lower() not in str(content).lower()
            wider = self.reader.facts.with_phrase(content, main, item) if is_new_phrase else None
            content, words = wider or content, words + ([] if wider else item.split())
        lower = {word.lower() for word in words}
        tense = next(filter(None, map(closed.TIME_WORDS.get, sorted(lower & closed.TIME_ADVERBS))), None)
        negator = "never" if "never" in lower else request.negator
        return content, request._replace(
            include=tuple(dict.fromkeys(words)),
            tense=request.tense or tense or ("future" if "will" in lower else None),
            negated=True if lower & closed.NEGATIONS and request.negated is None else request.negated,
            negator=negator,
            modal=request.modal or next(iter(sorted(lower & closed.MODALS - {"will"})), None),
            extras=True if request.extras is None and content.is_plain else request.extras,
        )

    def _added(self, request: Request, style: Style, main: Occasion, own: RuleList, is_called_for: bool) -> list[Rules]:
        if style.pinned_details:
            for slot, symbol in main.symbols.items():
                for filler in style.pinned_details(main.customs, main.speller, slot):
                    own.add(symbol, filler.tokens, filler.weight, filler.marks)
            return []
        if not main.symbols:
            return []
        is_large = request.n > _LONG_LIST or (request.length is not None and request.length[0] > _LONG_SENTENCE)
        breadth = additions.STEERED if style.example else additions.WIDE if is_large else additions.PLAIN
        reach = additions.ANY if style.example else additions.PLAUSIBLE if is_called_for else additions.ATTESTED
        added = []
        for place in range(len(main.customs.content.events)):
            occasion = main._replace(place=place)
            if not (main.customs.is_pictured or style.example):
                add_from_prose(own, occasion)
            query, targets = self._additions.query(occasion, reach), self._additions.targets(occasion)
            added.append(self._additions.rules(query, targets, breadth))
            if style.example:
                compose(own, occasion, added[-1], style.shapes or style.example, query.banned)
        given = (
            {word.lower() for word in main.speller.words(own.arrays(0).tokens.tolist())} if request.include else set()
        )
        for word in (word for word in request.include if word.lower() not in given):
            wanted = self.model.word_ids.get(word.lower(), 0) << tokens.WORD_SHIFT
            query = self._additions.query(main, additions.ANY)._replace(wanted=wanted)
            found = [self._additions.rules(query, self._additions.targets(main), additions.PLAIN)] if wanted else []
            added += found
            add_included(own, main, word, is_placed=any(len(rules.weights) for rules in found))
        return added


def _required(request: Request, speller: Speller) -> Required:
    # "An" is spelt "a" until its sentence is whole, and the search then checks which of the two it became.
    excluded = {word.lower() for word in request.exclude}
    banned = [(word, BANNED) for word in excluded if word != "a" or "an" in excluded]
    included = [
        (own, 1 << place)
        for place, word in enumerate(request.include)
        for own in (["a", "an"] if word.lower() == "an" else [word.lower()])
    ]
    words = [(spelling, bit) for word, bit in included + banned for spelling in speller.spellings_of(word)]
    marks = [(bits([name]), 1 << place) for place, name in enumerate(request.use, len(request.include))]
    word_bits, mark_bits = (np.array(rows, np.int64).reshape(-1, 2) for rows in (words, marks))
    return Required(word_bits, mark_bits, len(request.include) + len(request.use))

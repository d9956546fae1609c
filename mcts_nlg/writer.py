"""Answer a request with no example: search the confident grammar, and widen it only if that says too little."""

from typing import NamedTuple, NoReturn

from gvae.errors import InputError, quote
from mcts_nlg.grammar.plan import Plan, Planner, Style
from mcts_nlg.request import DEFAULT_LENGTH, MAX_LENGTH, Request
from mcts_nlg.search.pick import pick
from mcts_nlg.search.run import Search, length_weights
from mcts_nlg.sentence import Sentence, sentence_at
from mcts_nlg.settings import SearchSettings

_ENOUGH = 10  # With this many confident sentences, weak ones are not needed to fill a longer list.
_CONSTRAINTS = (
    "tense",
    "aspect",
    "voice",
    "form",
    "negated",
    "subject_number",
    "object_number",
    "extras",
    "include",
    "exclude",
)


class Found(NamedTuple):
    search: Search
    rows: list[int]
    scores: list[float]

    def sentences(self) -> list[Sentence]:
        return [sentence_at(self.search, row, score) for row, score in zip(self.rows, self.scores, strict=True)]


class Writer:
    def __init__(self, planner: Planner, settings: SearchSettings) -> None:
        self.planner, self.settings = planner, settings

    def write(self, request: Request) -> list[Sentence]:
        return self.find(request, Style()).sentences() or self.refuse(request)

    def find(self, request: Request, style: Style) -> Found:
        plan = self.planner.plan(request, style)
        found = self._find(plan, request, request.length or DEFAULT_LENGTH)
        if not found.rows and request.length is None:  # The triple or the options need more words than usual.
            return self._find(plan, request, (1, MAX_LENGTH))
        return found

    def _find(self, plan: Plan, request: Request, length: tuple[int, int]) -> Found:
        found = self._search(plan.confident(), request, length)
        return found if len(found.rows) >= min(request.n, _ENOUGH) else self._search(plan, request, length)

    def _search(self, plan: Plan, request: Request, length: tuple[int, int]) -> Found:
        # Long sentences have more ways to go wrong, and long lists need more to choose from.
        n_rollouts = max(self.settings.rollouts * (4 if length[0] > 12 else 1), 3 * request.n)
        for _ in range(3):
            search = Search(plan, request, length_weights(*length), self.settings, n_rollouts)
            search.reweigh()
            search.grow(n_rollouts)
            found = Found(search, *pick(search.candidates, search.fluency, request.n, self.settings.variety))
            if len(found.rows) == request.n or search.n_found < n_rollouts:
                break
            n_rollouts *= 3
        return found

    def refuse(self, request: Request) -> NoReturn:
        """Say why a request has no answer: the lengths that can be had, or the options that conflict."""
        single = request._replace(n=1, length=None)
        plan, triple = self.planner.plan(single, Style()), quote(",".join(filter(None, request.svo)))
        if lengths := [k for k in range(1, MAX_LENGTH + 1) if self._search(plan, single, (k, k)).rows]:
            wanted = request.shown("length") if request.length else "that length"
            raise InputError(
                f"No sentence for {triple} has {wanted}. With these options, length can be {_ranges(lengths)}."
            )
        defaults, culprits = Request(request.svo), []
        for option in (o for o in _CONSTRAINTS if getattr(request, o) != getattr(defaults, o)):
            relaxed = single._replace(**{option: getattr(defaults, option)})
            if self.find(relaxed, Style()).rows:
                culprits.append(option)
            else:
                single = relaxed
        if not culprits:
            raise InputError(f"{triple} needs over {MAX_LENGTH} words. Shorten its parts.")
        resisted = [request.voice] * ("voice" in culprits) + [request.aspect, "ongoing"] * ("aspect" in culprits)
        reason = next((f": {plan.reasons[mark]}" for mark in resisted if mark and plan.reasons.get(mark)), "")
        named = " and ".join(map(request.shown, culprits))
        if len(culprits) == 1:
            raise InputError(f"{named} conflicts with {triple}{reason}. Drop or change the option.")
        raise InputError(f"{named} conflict for {triple}{reason}. Drop one of them.")


def _ranges(numbers: list[int]) -> str:
    """Return "3-5, 8" for [3, 4, 5, 8]."""
    starts, ends = ([k for k in numbers if k + step not in numbers] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))

"""Matched sets: one sentence for each condition, alike in all that the conditions do not name.

A base sentence is found for the first condition. Its determiners, numbers, added phrases and unnamed features are
then pinned for the others. If one of them cannot be said that way, the next base is tried.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gvae.errors import InputError, quote
from mcts_nlg.grammar.marks import CONSTRUCTIONS, ROLES, bits
from mcts_nlg.grammar.notation import constructions
from mcts_nlg.grammar.plan import Pins, Style
from mcts_nlg.grammar.rules import MARKS, SYMBOL
from mcts_nlg.request import Request
from mcts_nlg.search.fluency import WORLD
from mcts_nlg.sentence import Sentence
from mcts_nlg.writer import Found, Writer

Find = Callable[[Request, Style], Found]
Measure = Callable[[Found, Request], list[Sentence]]
_N_BASES = 30
_WORDY_OPTIONS = {"length", "extras", "include", "exclude"}  # Conditions that name one differ in their added words.
_PLAINEST = Style(banned_marks=(*CONSTRUCTIONS, "perfect_progressive"))
_WITH_RELATIVES = Style(banned_marks=tuple(mark for mark in _PLAINEST.banned_marks if mark != "relative"))
_FOR_EXAMPLES = Style(banned_marks=("occasion", "second"))
_DETERMINER_SLOTS = ("@indefinite", "@definite", "@possessive")


class Wording(NamedTuple):
    """What one sentence chose."""

    determiners: dict[str, list[str]]  # by role
    phrases: list[tuple[str, str, list[int], int]]  # each added phrase's slot, the slot's role, its tokens and marks
    numbers: dict[str, str]
    features: dict[str, str | None]

    @property
    def added(self) -> Counter[tuple[int, ...]]:
        return Counter(tuple(run) for _, _, run, _ in self.phrases)


class Matcher:
    def __init__(self, request: Request, writer: Writer, find: Find, measure: Measure) -> None:
        if request.swap and not request.svo[2]:
            raise InputError("swap=true needs a triple with an object. Give one, or drop the option.")
        self._writer, self._find, self._measure = writer, find, measure
        common, conditions = request._replace(conditions=(), swap=False, n=_N_BASES), request.conditions or ({},)
        self._variants = [(_label(common, options), common._replace(**options)) for options in conditions]
        self._named = {option for options in conditions for option in options}
        self._swaps = (False, True)[: 1 + request.swap]

    def write(self) -> list[Sentence]:
        for _, variant in self._variants:
            if not self._find(variant._replace(n=1), Style()).rows:
                self._writer.refuse(variant)
        for style, found, row in self._bases():
            sentences = list(self._set(style, found, _wording(found, row)))
            if len(sentences) == len(self._variants) * len(self._swaps):
                return sentences
        labels = ", ".join([*filter(None, (label for label, _ in self._variants)), *["swap=true"] * self._swaps[-1]])
        raise InputError(f"No one wording suits all of {quote(labels)}. Drop a condition or an option.")

    def _bases(self) -> Iterator[tuple[Style, Found, int]]:
        """Yield the plainest wordings first: full sentences that add nothing."""
        first = self._variants[0][1]
        sentence = first._replace(form=first.form or (None if first.like else "sentence"))
        bare = sentence._replace(extras=False)
        simple = bare._replace(tense=bare.tense or "present", aspect=bare.aspect or "simple")
        definite = _WITH_RELATIVES._replace(pins=Pins(None, dict.fromkeys(ROLES, ["the"]), None))
        attempts = [(simple, _PLAINEST), (bare, _PLAINEST), (bare, _WITH_RELATIVES), (simple, definite)]
        attempts += [(sentence, _PLAINEST), (first, _WITH_RELATIVES), (first, definite)]
        if any(variant.like for _, variant in self._variants):  # An example may want any construction.
            attempts = [(bare, _FOR_EXAMPLES)] * ("like" in self._named) + [(first, _FOR_EXAMPLES)]
        for request, style in attempts:
            found = self._find(request, style)
            yield from ((style, found, row) for row in found.rows)

    def _set(self, style: Style, base: Found, wording: Wording) -> Iterator[Sentence]:
        """Yield each condition's sentence, and stop at the first that has none."""
        for label, variant in self._variants:
            for swapped in self._swaps:
                roles = dict(zip(ROLES, ROLES[:: -1 if swapped else 1], strict=True))
                request, pins = self._pinned(variant, wording, roles), self._pins(base, wording, roles)
                found = self._find(request, style._replace(pins=pins))
                alike = (
                    row for row in found.rows if pins.phrases is None or _wording(found, row).added == wording.added
                )
                if (row := next(alike, None)) is None:
                    return
                [sentence] = self._measure(Found(found.search, [row], [found.scores[found.rows.index(row)]]), request)
                sentence.condition = f"{label} swapped".strip() if swapped else label or "original"
                yield sentence

    def _pinned(self, variant: Request, wording: Wording, roles: dict[str, str]) -> Request:
        """Set each option that the condition leaves open as the base has it. A number stays with its noun."""
        features = dict(wording.features)
        if "form" in self._named:  # A participle has no tense.
            features["tense"] = None if variant.form == "fragment" else features["tense"] or "present"
        if "like" in self._named and variant.like:
            features = {}  # An example brings its own.
        fixed: dict[str, Any] = {name: getattr(variant, name) or value for name, value in features.items()}
        for role in ROLES[: 1 + bool(variant.svo[2])]:
            fixed[f"{roles[role]}_number"] = getattr(variant, f"{role}_number") or wording.numbers[role]
        svo = variant.svo if roles["subject"] == "subject" else variant.svo[::-1]
        return variant._replace(svo=svo, **fixed)

    def _pins(self, base: Found, wording: Wording, roles: dict[str, str]) -> Pins:
        is_swapped = roles["subject"] != "subject"
        phrases = [
            (f"{slot}<{roles.get(role, role)}>" if role else slot, run, bits("extras") if is_swapped else marks)
            for slot, role, run, marks in wording.phrases
        ]
        determiners = {roles[role]: words for role, words in wording.determiners.items()}
        return Pins(base.search.plan.speller, determiners, None if self._named & _WORDY_OPTIONS else phrases)


def _label(common: Request, options: dict[str, Any]) -> str:
    variant = common._replace(**options)
    return " ".join(f"like={value}" if name == "like" else variant.shown(name) for name, value in options.items())


def _wording(found: Found, row: int) -> Wording:
    plan, candidates, symbols = found.search.plan, found.search.candidates, list(constructions().symbols)
    determiners, phrases = {}, []
    for rule in candidates.derivation(row).tolist():
        slot, _, role = symbols[plan.rules.heads[rule, SYMBOL]].rstrip(">").partition("<")
        run, marks = plan.rules.right_side(rule), int(plan.rules.heads[rule, MARKS])
        if slot in _DETERMINER_SLOTS:
            determiners[role or "object"] = ["<possessive>"] if slot == "@possessive" else plan.speller.words(run)
        elif slot.startswith("@") and marks & bits("extras"):
            phrases.append((slot, role, run, marks))
    plurals = divmod(int(candidates.notes[row, WORLD]), 2)
    numbers = {role: "plural" if plural else "singular" for role, plural in zip(ROLES, plurals, strict=True)}
    return Wording(determiners, phrases, numbers, Found(found.search, [row], [0]).sentences()[0].features)

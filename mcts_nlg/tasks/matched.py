"""Matched sets: one sentence for each condition, alike in all that the conditions do not name.

A base sentence is found for the first condition. Its determiners, numbers, added phrases and unnamed features are
then pinned for the others. If one of them cannot be said that way, the next base is tried.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gvae.errors import InputError, quote
from mcts_nlg.content.changes import ROLES
from mcts_nlg.content.graph import Content
from mcts_nlg.grammar import marks
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.expressions import Symbol
from mcts_nlg.grammar.noun_slots import Filler
from mcts_nlg.grammar.shapes import MANY
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.request.options import Request
from mcts_nlg.search import tokens
from mcts_nlg.search.fluency import ALL_MARKS
from mcts_nlg.search.rules import EXTRAS
from mcts_nlg.sentence import Sentence
from mcts_nlg.tasks.plain import Found, Writer
from mcts_nlg.tasks.plan import Style
from mcts_nlg.tasks.refusal import refuse

Find = Callable[[Request, Style], Found]
Measure = Callable[[Found, Request], list[Sentence]]
_N_BASES = 30
_WORDY_OPTIONS = {"length", "extras", "include", "exclude"}  # Conditions that name one differ in their added words.
_PLAINEST = Style(banned_marks=(*marks.PADDING, "perfect-progressive"))
_FOR_EXAMPLES = Style(banned_marks=("occasion", "second"))
_NOUN_DETAILS = ("quality", "detail", "of", "measure", "owner", "partner", "mate", "doing")
_POSSESSIVE = ("<possessive>",)
# The feature that each construction settles, so that it is not pinned where a condition names that construction.
_SETTLES = {"passive": "voice", "short-passive": "voice", "tag-question": "form", "existential": "aspect"}


class Wording(NamedTuple):
    """What one sentence chose. A noun is known by its singular, which holds when a condition changes its number."""

    small_words: dict[tuple[str, str], tuple[str, ...]]  # each noun's determiner and relative pronoun
    details: list[tuple[str, str, list[int]]]  # each added phrase's slot, its noun or "", and its tokens
    plurals: set[str]
    features: dict[str, Any]
    main: int | None  # the number of the main fact

    @property
    def added(self) -> Counter[tuple[int, ...]]:
        return Counter(tuple(run) for _, _, run in self.details)

    def pin(self, customs: Customs, speller: Speller, slot: Symbol, fillers: list[Filler]) -> list[Filler]:
        if slot.name not in ("determiner", "relative"):
            return fillers
        wanted = self.small_words.get((slot.name, _noun(customs.content, slot.arguments[0])))
        kept = [filler for filler in fillers if wanted in (None, _words(speller, filler.tokens))]
        is_free = slot.name == "determiner" and customs.content.entities[slot.arguments[0]].chooses_determiner
        return kept if kept or is_free and fillers[1:] else fillers

    def pinned_details(self, customs: Customs, speller: Speller, slot: Symbol) -> list[Filler]:
        host = _noun(customs.content, slot.arguments[0]) if slot.name in _NOUN_DETAILS else ""
        return [Filler(run, 1, EXTRAS) for name, noun, run in self.details if (name, noun) == (slot.name, host)]


class Matcher:
    def __init__(self, request: Request, writer: Writer, find: Find, measure: Measure) -> None:
        self._writer, self._find, self._measure = writer, find, measure
        common, conditions = request._replace(conditions=(), swap=False, n=_N_BASES), request.conditions or ({},)
        self._variants = [(_label(common, options), _variant(common, options)) for options in conditions]
        self._named = {option for options in conditions for option in options}
        self._constructions = {
            name for options in conditions for name in (*options.get("use", ()), *options.get("avoid", ()))
        }
        self._swaps = (False, True)[: 1 + request.swap]

    def write(self) -> list[Sentence]:
        for _, variant in self._variants:
            if not self._find(variant._replace(n=1), Style()).rows:
                refuse(self._writer, variant)
        for style, found, row in self._bases():
            sentences = list(self._set(style, _wording(found, row)))
            if len(sentences) == len(self._variants) * len(self._swaps):
                return sentences
        labels = ", ".join([*filter(None, (label for label, _ in self._variants)), *["swap=true"] * self._swaps[-1]])
        raise InputError(f"No one wording suits all of {quote(labels)}. Drop a condition or an option.")

    def _bases(self) -> Iterator[tuple[Style, Found, int]]:
        """Yield the plainest wordings first: full sentences that add nothing."""
        first = self._variants[0][1]
        content = self._writer.planner.reader.content(first)
        is_open = not (
            first.like
            or first.ask
            or content.form
            or "tag-question" in first.use
            or any(map(content.asks, content.facts))
        )
        sentence = first._replace(form=first.form or ("sentence" if is_open else None))
        bare = sentence._replace(extras=False)
        main = content.events[content.fact_at(first.main)]
        simple = bare._replace(
            tense=bare.tense or (None if main.tense or content.form else "present"),
            aspect=bare.aspect or (None if main.aspect else "simple"),
        )
        definite = _PLAINEST._replace(pin=_definite)
        direct = _PLAINEST._replace(banned_marks=(*_PLAINEST.banned_marks, "subject-relative", "existential"))
        attempts = [(simple, direct), (bare, direct)] * (content.is_plain and not self._constructions)
        attempts += [
            (simple, _PLAINEST),
            (bare, _PLAINEST),
            (simple, definite),
            (sentence, _PLAINEST),
            (first, _PLAINEST),
            (first, definite),
        ]
        if any(variant.like for _, variant in self._variants):  # An example may want any construction.
            attempts = [(bare, _FOR_EXAMPLES)] * ("like" in self._named) + [(first, _FOR_EXAMPLES)]
        for request, style in attempts:
            found = self._find(request, style)
            yield from ((style, found, row) for row in found.rows)

    def _set(self, style: Style, wording: Wording) -> Iterator[Sentence]:
        """Yield each condition's sentence, and stop at the first that has none."""
        keeps_details = not self._named & _WORDY_OPTIONS
        style = style._replace(pin=wording.pin, pinned_details=wording.pinned_details if keeps_details else None)
        for label, variant in self._variants:
            for is_swapped in self._swaps:
                own = style._replace(edit=functools.partial(_swapped, main=variant.main)) if is_swapped else style
                request = self._pinned(variant, wording, is_swapped)
                found = self._find(request, own)
                alike = [row for row in found.rows if not keeps_details or _wording(found, row).added == wording.added]
                if not alike:
                    return
                row = alike[0] if variant.like else min(alike, key=lambda row: self._n_differences(found, row, wording))
                [sentence] = self._measure(
                    found._replace(rows=[row], scores=[found.scores[found.rows.index(row)]]), request
                )
                sentence.condition = f"{label} swapped".strip() if is_swapped else label or "original"
                yield sentence

    def _n_differences(self, found: Found, row: int, wording: Wording) -> int:
        """Count the constructions that a sentence has and the base lacks, though no condition names them."""
        own = marks.features(int(found.search.candidates.notes[row, ALL_MARKS]))["constructions"] or ()
        return len(set(own) - set(wording.features["constructions"]) - self._constructions - {"passive"})

    def _pinned(self, variant: Request, wording: Wording, is_swapped: bool) -> Request:
        """Set each option that the condition leaves open as the base has it. A number stays with its noun."""
        content = self._writer.planner.reader.content(variant)
        features = {name: wording.features[name] for name in marks.FEATURES}
        if "form" in self._named:  # A participle or a command has no tense.
            features["tense"] = None if variant.form in ("fragment", "imperative") else features["tense"] or "present"
        unpinned = {_SETTLES.get(name) for name in self._constructions} | {
            "form" if "ask" in self._named else None,
            "tense" if "modal" in self._named or variant.modal else None,
        }
        if ("like" in self._named and variant.like) or content.form:
            features = {}  # An example or a text brings its own.
        if "svo" in self._named or "main" in self._named:
            event = content.events[content.fact_at(variant.main or wording.main)]
            unpinned |= {name for name in ("tense", "aspect", "voice") if getattr(event, name)} | {
                "voice" if event.agent is None else None,
                "form" if any(map(content.asks, content.facts)) else None,
            }
        fixed: dict[str, Any] = {
            name: getattr(variant, name) or value for name, value in features.items() if name not in unpinned
        }
        numbers = {role: getattr(variant, f"{role}_number") for role in ROLES}
        for role, field in ROLES.items() if content.is_plain and "svo" not in self._named else ():
            if (
                (place := getattr(content.events[0], field)) is not None
                and content.entities[place].style == "common"
                and not content.events[0].is_copula
            ):
                numbers[role] = numbers[role] or (
                    "plural" if _noun(content, place) + role in wording.plurals else "singular"
                )
        fixed |= {
            f"{role}_number": number
            for role, number in zip(ROLES, list(numbers.values())[:: -1 if is_swapped else 1], strict=True)
        }
        return variant._replace(
            main=variant.main
            or (wording.main if content.facts[1:] and not variant.ask and "use" not in self._named else None),
            **fixed,
        )


def _variant(common: Request, options: dict[str, Any]) -> Request:
    """A condition's own facts or text take the place of the set's."""
    variant = common._replace(**{"svo": (), "text": None} | options if options.keys() & {"svo", "text"} else options)
    if not (variant.svo or variant.text or variant.content):
        raise InputError("A condition has no svo. Give one in each condition, or one for the whole set.")
    return variant


def _swapped(content: Content, main: int | None) -> Content:
    place = content.fact_at(main)
    event = content.events[place]
    if event.agent is None or event.object is None or content.entities[event.object].style == "reflexive":
        raise InputError("swap=true needs a triple with an object. Give one, or drop the option.")
    return content.with_event(place, event._replace(agent=event.object, object=event.agent))


def _definite(customs: Customs, speller: Speller, slot: Symbol, fillers: list[Filler]) -> list[Filler]:
    definite = [
        filler for filler in fillers if slot.name == "determiner" and _words(speller, filler.tokens) == ("the",)
    ]
    return definite or fillers


def _label(common: Request, options: dict[str, Any]) -> str:
    variant = common._replace(**options)
    in_full = {"like": variant.like, "text": variant.text, "svo": variant.facts_text}
    return " ".join(f"{name}={in_full[name]}" if name in in_full else variant.shown(name) for name in options)


def _noun(content: Content, place: int) -> str:
    entity = content.entities[place]
    twins = [other.noun.singular for other in content.entities[:place]].count(entity.noun.singular)
    return f"{entity.noun.singular or entity.text.lower()} {twins}"


def _words(speller: Speller, run: list[int]) -> tuple[str, ...]:
    is_possessive = any(token & tokens.SHAPE == tokens.tag_token("PRP$") and not token & tokens.GIVEN for token in run)
    return _POSSESSIVE if is_possessive else tuple(speller.words(run))


def _wording(found: Found, row: int) -> Wording:
    plan, content = found.plan, found.plan.content
    slots, details = (
        {symbol: slot for slot, symbol in own.items()} for own in (plan.template.slots, plan.template.details)
    )
    wording = Wording({}, [], set(), marks.features(int(found.search.candidates.notes[row, ALL_MARKS])), None)
    derivation = found.search.candidates.derivation(row).tolist()
    for rule in derivation:
        source, run = int(plan.sources[rule]), found.search.rules.right_side(rule)
        if detail := details.get(source):
            wording.details.append(
                (detail.name, _noun(content, detail.arguments[0]) if detail.name in _NOUN_DETAILS else "", run)
            )
        elif (slot := slots.get(source)) and slot.name in ("determiner", "relative"):
            wording.small_words[slot.name, _noun(content, slot.arguments[0])] = _words(plan.speller, run)
        elif slot and slot.name == "noun" and slot.arguments[1] == MANY:
            role = "subject" if slot.arguments[0] == content.events[0].agent else "object"
            wording.plurals.add(_noun(content, slot.arguments[0]) + role)
    return wording._replace(main=content.facts.index(plan.mains[0]) + 1 if not plan.mains[1:] else None)

"""Matched sets: one sentence for each condition, alike in all that the conditions do not name.

A base sentence is found for the first condition. Its determiners, numbers, added phrases and unnamed features are
then pinned for the others. If one of them cannot be said that way, the next base is tried.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from gvae.errors import InputError
from mcts_nlg.grammar import tokens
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
_N_BASES = 60
_FEATURES = ("tense", "aspect", "voice", "form")
_WORDY_OPTIONS = {"length", "extras", "include", "exclude"}  # Conditions that name one differ in their added words.
_STYLE = Style(banned_marks=tuple(mark for mark in CONSTRUCTIONS if mark != "relative") + ("perfect_progressive",))
_ADDED = ("@quality", "@scene", "@way", "@own", "@adverb", "@detail", "@of", "@clause", "@modal")


def write_matched(request: Request, writer: Writer, find: Find, measure: Measure) -> list[Sentence]:
    conditions = request.conditions or ({},)
    if request.swap and not request.svo[2]:
        raise InputError("swap=true needs a triple with an object. Give one, or drop the option.")
    common = request._replace(conditions=(), swap=False, n=_N_BASES)
    variants = [(_label(common, options), common._replace(**options)) for options in conditions]
    named = {option for options in conditions for option in options}
    for _, variant in variants:
        if not find(variant._replace(n=1), Style()).rows:
            writer.refuse(variant)
    for found, place in _bases(variants[0][1], named, find):
        sentences = []
        for label, variant in variants:
            for swapped in (False, True)[: 1 + request.swap]:
                if sentence := _matching(variant, swapped, found, place, named, find, measure):
                    sentence.condition = f"{label} swapped".strip() if swapped else label or "original"
                    sentences.append(sentence)
        if len(sentences) == len(variants) * (1 + request.swap):
            return sentences
    labels = ", ".join(label for label, _ in variants if label) + " swap=true" * request.swap
    raise InputError(f"No one wording suits every condition ({labels.strip()[:80]}). Drop a condition or an option.")


def _label(common: Request, options: dict[str, Any]) -> str:
    return " ".join(
        f"like={value}" if name == "like" else common._replace(**options).shown(name) for name, value in options.items()
    )


def _bases(first: Request, named: set[str], find: Find) -> Iterator[tuple[Found, int]]:
    """Yield the plainest wordings first: full sentences that add nothing."""
    form = first.form or (None if first.like else "sentence")
    attempts = [first._replace(form=form, extras=False), first._replace(form=form), first]
    for attempt in attempts[bool(first.like and "like" not in named) :]:
        found = find(attempt, _STYLE)
        yield from ((found, place) for place in range(len(found.rows)))


def _matching(
    variant: Request, swapped: bool, base: Found, place: int, named: set[str], find: Find, measure: Measure
) -> Sentence | None:
    row, search = base.rows[place], base.search
    roles = dict(zip(ROLES, ROLES[:: -1 if swapped else 1], strict=True))
    pins, added = _pins(base, row, roles, keeps_phrases=not named & _WORDY_OPTIONS)
    features = Found(search, [row], [0]).sentences()[0].features
    # A fragment has no tense, and an example brings its own features.
    kept = (
        ()
        if "like" in named and variant.like
        else ("voice",)
        if variant.form == "fragment" and "form" in named
        else _FEATURES
    )
    fixed: dict[str, Any] = {name: getattr(variant, name) or features[name] for name in kept}
    plurals = divmod(int(search.candidates.notes[row, WORLD]), 2)
    for role, plural in zip(ROLES[: 1 + bool(variant.svo[2])], plurals, strict=False):
        fixed[f"{roles[role]}_number"] = getattr(variant, f"{role}_number") or ("plural" if plural else "singular")
    if not variant.like and "form" not in fixed:
        fixed["form"] = variant.form
    subject, verb, target = variant.svo
    pinned = variant._replace(svo=(target, verb, subject) if swapped else variant.svo, **fixed)
    found = find(pinned, _STYLE._replace(pins=pins))
    for other, score in zip(found.rows, found.scores, strict=True):
        if pins.phrases is None or _pins(found, other, dict(zip(ROLES, ROLES, strict=True)), True)[1] == added:
            return measure(Found(found.search, [other], [score]), pinned)[0]
    return None


def _pins(found: Found, row: int, roles: dict[str, str], keeps_phrases: bool) -> tuple[Pins, Counter[str]]:
    """Return a sentence's wording with its roles renamed, and the words that it adds."""
    plan, names = found.search.plan, list(constructions().symbols)
    determiners, phrases, added = {}, [], Counter[str]()
    for rule in found.search.candidates.derivation(row).tolist():
        slot, _, argument = names[plan.rules.heads[rule, SYMBOL]].rstrip(">").partition("<")
        run = plan.rules.right_side(rule)
        if slot in ("@indefinite", "@definite", "@possessive"):
            determiners[roles[argument or "object"]] = (
                ["<possessive>"] if slot == "@possessive" else plan.speller.words(run)
            )
        elif slot in _ADDED or (plan.rules.heads[rule, MARKS] & bits("extras") and slot.startswith("@")):
            added.update(plan.speller.words(run) if slot != "@modal" else ())
            # A phrase that was chosen for one number may now meet the other, so only those that fit both are kept.
            marks = int(plan.rules.heads[rule, MARKS]) if roles["subject"] == "subject" else bits("extras")
            if slot != "@modal" and all(token & tokens.KIND != tokens.SYMBOL for token in run) or slot == "@own":
                phrases.append((f"{slot}<{roles.get(argument, argument)}>" if argument else slot, run, marks))
    return Pins(plan.speller, determiners, phrases if keeps_phrases else None), added

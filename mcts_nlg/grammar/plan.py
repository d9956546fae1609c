"""Assemble the grammar of one request. Every derivation of it says the triple and obeys the options."""

from typing import NamedTuple

import numpy as np

from gvae.errors import InputError, quote
from mcts_nlg.english import closed
from mcts_nlg.english.parts import Part
from mcts_nlg.grammar import additions, factors, tokens, variants
from mcts_nlg.grammar.clause import Clause, read_clause
from mcts_nlg.grammar.determiners import COUNTED, POSSESSED, RARE, Determiners, weigh
from mcts_nlg.grammar.marks import MARK_IDS, bits
from mcts_nlg.grammar.notation import constructions
from mcts_nlg.grammar.roles import RoleRules, chooses_determiner
from mcts_nlg.grammar.rules import RuleList, Rules, Speller, compile_constructions, join
from mcts_nlg.model import Model
from mcts_nlg.request import Request

BANNED = -1
_WEAK = MARK_IDS["weak"]


class Plan(NamedTuple):
    rules: Rules
    factors: np.ndarray  # float64 [worlds, marks]
    worlds: np.ndarray  # float64 [worlds]: the weight of each pair of numbers
    watched: np.ndarray  # int64 [spellings, 2]: a spelling, and its bit among the included words or BANNED
    n_included: int
    speller: Speller
    reasons: dict[str, str]  # why the triple resists a mark

    def confident(self) -> "Plan":
        """Return the plan without what rests on weak evidence."""
        factors_ = self.factors.copy()
        factors_[:, _WEAK] = 0
        return self._replace(factors=factors_, worlds=np.where(self.worlds < RARE * self.worlds.max(), 0, self.worlds))


class Pins(NamedTuple):
    """The wording that the sentences of a matched set share."""

    speller: Speller | None  # the one that spelt the phrases
    determiners: dict[str, list[str]]  # by role
    phrases: list[tuple[str, list[int], int]] | None  # slot, tokens and marks; None leaves them free


class Style(NamedTuple):
    """What an example, or a matched set, asks of the grammar beyond the options."""

    steered: bool = False
    modal: str = ""
    banned_marks: tuple[str, ...] = ()
    pins: Pins | None = None


class Planner:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._speller = Speller(model)
        self._constructions = [
            compile_constructions(constructions(), self._speller, steered) for steered in (False, True)
        ]
        self._additions = additions.Additions(model)
        usual = factors.usual_factors(model)
        # With an example, the corpus's taste in tense and voice should only break ties.
        self._usual = [usual, {mark: factor**0.25 for mark, factor in usual.items()}]

    def plan(self, request: Request, style: Style) -> Plan:
        clause, request = read_clause(request.svo, self.model), _with_implied_options(request)
        speller = (style.pins and style.pins.speller) or self._speller.fork()
        own = RuleList(constructions().symbols)
        roles = RoleRules(own, speller)
        roles.add_predicate(clause)
        roles.add_pronouns(clause.subject)
        worlds, is_possessed = self._add_parts(request, clause, roles, style.pins)
        modals = closed.MODALS.intersection([style.modal, *request.include]) - {"will"}
        for modal in sorted(modals):
            own.add("@modal", [speller.token("MD", modal)])
        added = self._added(request, clause, own, speller, style)
        resisted = factors.obstacles(clause, self.model, is_possessed)
        by_mark = factors.request_factors(request, self._usual[style.steered], resisted) | dict.fromkeys(
            style.banned_marks, 0.0
        )
        if modals:
            by_mark["future"] = 0.0 if request.tense is None else by_mark["future"]
        rules = join(self._constructions[style.steered], own.arrays(), *added)
        reasons = {mark: reason for mark, (_, reason) in resisted.items()}
        watched = _watched(request, speller)
        return Plan(
            rules, factors.world_factors(clause, by_mark), worlds, watched, len(request.include), speller, reasons
        )

    def _add_parts(
        self, request: Request, clause: Clause, roles: RoleRules, pins: Pins | None
    ) -> tuple[np.ndarray, bool]:
        """Add both noun phrases. Return the weight of each world, and whether the object belongs to the subject."""
        only = pins.determiners if pins else {}
        subject = self._shares(clause, "subject", "subject")
        subject_numbers = _numbers(request, "subject", clause.subject, subject)
        uses = self.model.verb_uses(clause.lemma)
        is_collective = uses.by_many > 0.8 * uses.total + 5 and (clause.link or clause.object is None)
        if is_collective and all(subject_numbers) and clause.subject.noun.kind != "people":
            subject_numbers = (1e-3, 1)  # One giraffe does not gather.
        roles.add_part("subject", clause.subject)
        if subject and clause.object and clause.object.style == "adjective":
            subject.singular[COUNTED] *= 0.001  # "The sky is blue."
        if subject:
            roles.add_determiners("subject", subject, 0, only.get("subject"))
        if clause.object is None or clause.object.style == "adjective":
            return np.array([subject_numbers[0], 0, subject_numbers[1], 0]), False
        roles.add_part("object", clause.object)
        worlds, is_possessed = [], False
        for weight, number in zip(subject_numbers, ("one", "many"), strict=True):
            shares = self._shares(clause, "object", f"object of {number}")
            numbers = _numbers(request, "object", clause.object, shares)
            if clause.lemma == "be" and not clause.link and all(numbers):
                numbers = (1, 1e-6) if number == "one" else (1e-6, 1)  # "Dogs are animals."
            worlds += [weight * share for share in numbers]
            if shares and weight:
                roles.add_determiners("object", shares, bits(f"subject_{number}"), only.get("object"))
                is_possessed |= shares.singular[POSSESSED] + shares.plural[POSSESSED] > 0.5
        is_given_own = any(
            tag == "PRP$" and word in ("his", "her", "its", "their") for tag, word in clause.object.determiner
        )
        return np.array(worlds) / max(worlds), is_possessed or is_given_own

    def _shares(self, clause: Clause, role: str, section: str) -> Determiners | None:
        part = clause.part(role)
        if part is None or not chooses_determiner(part):
            return None
        predicate = clause.predicate if role == "object" else ""
        uses, with_verb = (self._specific_row(*where, part) for where in (("noun", ""), (section, predicate)))
        may_own = role == "object" and factors.can_possess(clause)
        return weigh(part, uses, with_verb, may_own, section)

    def _specific_row(self, section: str, predicate: str, part: Part) -> list[int]:
        """Return the counts of a compound if there are enough, or else those of its head."""
        for name in part.names:
            if sum(row := self.model.row(section, name, predicate)) >= 6:
                break
        return row

    def _added(self, request: Request, clause: Clause, own: RuleList, speller: Speller, style: Style) -> list[Rules]:
        if style.pins and style.pins.phrases is not None:
            for slot, run, marks in style.pins.phrases:
                own.add(slot, run, 1, marks)
            return []
        if not request.extras:
            return []
        query = self._additions.query(clause, style.steered)
        is_large = request.n > 30 or (request.length is not None and request.length[0] > 12)
        breadth = additions.STEERED if style.steered else additions.WIDE if is_large else additions.PLAIN
        added = [self._additions.rules(query, breadth)]
        given = {word.lower() for word in speller.words(own.arrays().tokens.tolist())} if request.include else set()
        for word in (word for word in request.include if word.lower() not in given):
            wanted = self.model.word_ids.get(word.lower(), 0) << tokens.WORD_SHIFT
            found = (
                self._additions.rules(self._additions.query(clause, True)._replace(wanted=wanted), additions.PLAIN)
                if wanted
                else None
            )
            added += [found] if found else []
            additions.add_included(own, speller, clause, word, is_placed=bool(found and len(found.weights)))
        if style.steered:
            variants.add_variants(own, speller, added[0], clause)
        return added


def _with_implied_options(request: Request) -> Request:
    """An included word may settle an option that was left unset."""
    words = {word.lower() for word in request.include}
    tense = "past" if "yesterday" in words else "future" if "tomorrow" in words else None
    negated = True if "not" in words and request.negated is None else request.negated
    return request._replace(tense=request.tense or tense, negated=negated) if words else request


def _numbers(request: Request, role: str, part: Part, shares: Determiners | None) -> tuple[float, float]:
    """Return the weights of the singular and the plural."""
    chosen = getattr(request, f"{role}_number")
    has_plural = bool(part.plural) and (sum(shares.plural) > 0 if shares else "mass" not in part.noun.traits)
    is_plural_by_habit = shares is not None and sum(shares.singular) < 0.05  # "short" stands for "shorts"
    has_plural = has_plural and (part.noun.plural not in closed.PAIRS or chosen == "plural" or is_plural_by_habit)
    has_singular = bool(part.singular) and part.noun.plural not in closed.PAIRS
    can_change = not part.is_number_fixed and (has_singular if part.is_plural else has_plural)
    if chosen and (chosen == "plural") != part.is_plural and not can_change:
        text = quote(request.svo[0 if role == "subject" else 2])
        raise InputError(
            f"{request.shown(f'{role}_number')} conflicts with {text}, which has no {chosen} here. Drop the option."
        )
    if chosen or part.is_plural or not can_change or not request.extras or shares is None:
        return (0, 1) if (chosen == "plural" if chosen else part.is_plural) else (1, 0)
    singular, plural = sum(shares.singular), sum(shares.plural)
    if is_plural_by_habit:
        singular /= 10
    elif role == "subject":  # Either number is as true of a subject, whatever captions prefer.
        singular, plural = max(singular, 2 * plural), max(plural, 0.07 * singular)
    top = max(singular, plural)
    return singular / top, plural / top


def _watched(request: Request, speller: Speller) -> np.ndarray:
    rows = []
    # "An" is spelt "a" until its sentence is whole, and the search then checks which of the two it became.
    excluded = {word.lower() for word in request.exclude}
    banned = [(word, BANNED) for word in excluded if word != "a" or "an" in excluded]
    included = [
        ("a" if word.lower() == "an" else word.lower(), 1 << place) for place, word in enumerate(request.include)
    ]
    for word, bit in included + banned:
        known = speller.model.word_ids.get(word, 0) << tokens.WORD_SHIFT
        rows += [(known, bit)] * bool(known)
        own = [spelling for spelling in speller.own if spelling.lower() == word]
        rows += [(speller.token("NN", spelling) & tokens.OWN, bit) for spelling in own]
    return np.array(rows, np.int64).reshape(-1, 2)

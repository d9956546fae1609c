"""Which numbers and determiners suit a noun, from the lexicon and from how the corpus uses it with this verb."""

from typing import NamedTuple

from mcts_nlg.english import lexicon
from mcts_nlg.english.parts import Part

COUNTED, DEFINITE, BARE, POSSESSED = range(4)  # "a" or a numeral; "the"; nothing or "some"; "his"
RARE = 0.03  # A choice with a smaller share of the evidence serves only when little else does.
_PSEUDO_COUNTS = 3
_BELONGINGS = ("artifact", "vehicle", "clothing", "animal", "food")


class Determiners(NamedTuple):
    """A weight for each kind of determiner, in the singular and in the plural. 0 is ungrammatical."""

    singular: list[float]
    plural: list[float]

    @staticmethod
    def column(determiner: int, plural: bool) -> int:
        """Return the place of a count in the fitted rows of eight."""
        return 4 * plural + determiner


def countability(part: Part, uses: list[int]) -> tuple[bool, bool, bool]:
    """Return whether the noun takes "a", stands bare in the singular, and has a plural."""
    traits, n_plural = part.noun.traits, sum(uses[4:])
    counted, bare = uses[COUNTED], uses[BARE]
    if uses[DEFINITE] > 20 * (counted + bare + 1):
        return False, False, False  # the ground, the air
    if counted + bare >= 6:
        is_mass = bare >= (0.3 if "mass" in traits else 0.6) * (counted + bare)
        # "Play softball" does not make "hit softball" right.
        is_mass = is_mass and not (part.noun.kind == "artifact" and "count" in traits)
        is_count = counted >= 0.2 * (counted + bare) or not is_mass
        return is_count, is_mass, is_count and (not is_mass or n_plural >= 0.05 * sum(uses))
    is_count = "count" in traits or (counted + n_plural >= 3 and counted + n_plural > 2 * bare)
    return is_count, "mass" in traits and not (is_count and counted > bare), is_count


def weigh(part: Part, uses: list[int], with_verb: list[int], may_own: bool, section: str) -> Determiners:
    """Blend the noun's `uses` anywhere with those in this role and `with_verb`, as shares that sum to 1.

    `may_own` says that the noun is an object that its subject can possess. `section` is that of `with_verb`.
    """
    is_subject = section == "subject"
    is_count, is_mass, has_plural = countability(part, uses)
    has_plural = has_plural or part.is_plural
    n_seen = sum(with_verb)
    # An idiom overrules the noun's habits: "play frisbee", "take a bite", "have red hair".
    is_idiom = not is_subject and with_verb[BARE] >= 3 and with_verb[BARE] >= with_verb[COUNTED]
    is_mass = (is_mass and not (is_subject and is_count)) or is_idiom
    is_count = is_count or with_verb[COUNTED] >= max(3, with_verb[BARE])
    is_numbered = has_plural and "plural_only" not in part.noun.traits
    usual = [6 * is_count, 3, 6 * is_mass, 0, 0.5 * is_numbered, 0.5 * has_plural, 1.5 * has_plural, 0]
    prior = [seen + guess if guess else 0.0 for seen, guess in zip(uses, usual, strict=True)]
    is_possessed = may_own and _is_possessed(part, uses)
    if is_possessed:
        prior = [weight * 0.002 for weight in prior]
        prior[POSSESSED], prior[4 + POSSESSED] = 3 + sum(uses[:4]), (1 + sum(uses[4:])) * has_plural
    elif may_own and part.noun.kind in _BELONGINGS:
        prior[POSSESSED], prior[4 + POSSESSED] = 0.01, 0.002 * has_plural
    elif may_own:
        prior[POSSESSED], prior[4 + POSSESSED] = (0.001 * (seen >= 3) for seen in with_verb[POSSESSED::4])
    if not is_subject and any(prior[:4]) and any(prior[4:]):
        # One rider mostly has one horse, and many riders have many.
        odds = sum(prior[4:]) / sum(prior[:4])
        wanted = min(2 * odds, 1.0) + 0.2 if section == "object of many" else odds * (0.15 if odds < 1 else 1)
        if is_possessed and section == "object of many" and part.noun.kind == "body":
            wanted = 50  # "their tails"
        prior[4:] = [weight * wanted / odds for weight in prior[4:]]
    scale = _PSEUDO_COUNTS / sum(prior)
    counts = [seen + scale * guess if guess else 0.0 for seen, guess in zip(with_verb, prior, strict=True)]
    if not (is_idiom and part.noun.kind not in ("food", "substance", "plant") and with_verb[DEFINITE] < n_seen / 10):
        # Captions seldom say "the", though it is right wherever "a" or a bare noun is.
        for first in (0, 4):
            counts[first + DEFINITE] = max(counts[first + DEFINITE], 0.25 * max(counts[first], counts[first + BARE]))
    if is_idiom and n_seen >= 20 and with_verb[BARE] >= 0.8 * n_seen and "count" in part.noun.traits:
        counts[COUNTED], counts[4:] = 0, [count * part.is_plural for count in counts[4:]]  # not "play a baseball"
    total = sum(counts)
    shares = [count / total for count in counts]
    return Determiners(shares[:4], shares[4:])


def _is_possessed(part: Part, uses: list[int]) -> bool:
    if sum(uses) >= 10:
        return uses[POSSESSED] + uses[4 + POSSESSED] >= (0.15 if part.noun.kind == "body" else 0.4) * sum(uses)
    return part.noun.kind == "body" and "mass" not in part.noun.traits or "relative" in part.noun.traits


def possessive_of(subject: Part, plural: bool) -> tuple[str, str | None]:
    """Return "his" and "him" for a subject. The second is None where no pronoun would be sure."""
    if subject.pronoun:
        return subject.pronoun.possessive, subject.pronoun.object
    if plural or subject.is_joined or subject.noun.kind == "people":
        return "their", "them"
    if subject.noun.kind not in lexicon.PEOPLE:
        return "its", "it"
    traits = subject.noun.traits
    return ("her", "her") if "female" in traits else ("his", "him") if "male" in traits else ("their", None)

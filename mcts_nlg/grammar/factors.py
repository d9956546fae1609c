"""The factor of each mark for one request: its options, its verb's habits, and agreement in each world.

A world fixes the number of both nouns. World `2 * s + o` has a plural subject if `s` and a plural object if `o`.
"""

import numpy as np

from mcts_nlg.english import lexicon
from mcts_nlg.english.parts import Part
from mcts_nlg.grammar.clause import Clause
from mcts_nlg.grammar.marks import FEATURES, MARK_IDS, MARKS, ROLES
from mcts_nlg.model import Model
from mcts_nlg.request import Request

N_WORLDS = 4
_ONLY_IF_ASKED = -1  # in place of a factor: the mark is used only when an option asks for it


def usual_factors(model: Model) -> dict[str, float]:
    """Return the factors with no option set. The tenses and the perfect follow the corpus, flattened."""
    counts = model.settings["features"]
    top = 1 + max(counts.get(tense, 0) for tense in ("present", "past", "future"))
    factors = dict.fromkeys(MARKS, 1.0)
    for feature in ("present", "past", "future", "perfect"):
        factors[feature] = max(0.01, ((1 + counts.get(feature, 0)) / top) ** 0.45)
    return factors | {
        "perfect_progressive": factors["perfect"] / 3,
        "untensed": 0.2,
        "passive": 0.02,
        "question": 0,
        "negated": 0,
    }


def obstacles(clause: Clause, model: Model, is_possessed: bool) -> dict[str, tuple[float, str]]:
    """Map the marks that this clause resists to a factor and a reason. A factor of 0 holds even against an option."""
    found: dict[str, tuple[float, str]] = {"copula" if clause.verb else "lexical": (0, "")}
    if clause.verb is None or clause.object is None:
        found["passive"] = 0, "only a verb with an object has a passive"
    if clause.verb or not (clause.link or clause.predicative):
        found["predicative"] = 0, ""
    if clause.verb is None:
        return found | {"progressive": (0, "'be' has no progressive"), "perfect": (0.2, "")}
    traits, name = clause.verb.traits, repr(clause.verb.base[:40])
    if "no_passive" in traits and not clause.link:
        found["passive"] = 0, f"{name} has no passive"
    elif clause.link or is_possessed or traits & {"seldom_passive", "stative"} or _is_bound(clause.object):
        found.setdefault(
            "passive", (0 if _is_bound(clause.object) else _ONLY_IF_ASKED, "such an object cannot lead a passive")
        )
    noun = clause.object.names[-1] if clause.object and clause.object.names else ""
    uses = model.verb_uses(clause.verb.base, noun if traits & {"stative"} else "")
    is_seen_ongoing = uses.progressive >= 3 and uses.progressive >= uses.simple / 3
    if traits & {"stative", "seldom_progressive"} and not is_seen_ongoing:
        found["ongoing"] = (
            0 if "stative" in traits and not clause.particle else _ONLY_IF_ASKED,
            f"{name} names a state, so it has no progressive",
        )
        found["perfect"] = 0.2, ""
        found["progressive"] = 0.1 if model.verb_uses(clause.verb.base).participle >= 20 else 0.01, ""
    return found


def _is_bound(part: Part | None) -> bool:
    return (
        part is not None
        and part.style == "fixed"
        and (part.singular or part.plural)[0][0] in ("PRP", "DT")
        and not part.is_plural
    )


def request_factors(
    request: Request, usual: dict[str, float], resisted: dict[str, tuple[float, str]]
) -> dict[str, float]:
    """Return the usual factors as the options and the clause's `obstacles` change them."""
    factors = dict(usual)
    polarity = None if request.negated is None else "negated" if request.negated else "affirmative"
    for feature, chosen in zip(
        FEATURES, (request.tense, request.aspect, request.voice, request.form, polarity), strict=True
    ):
        if chosen:
            factors |= {value: float(value == chosen) for value in FEATURES[feature]}
    asked = {request.voice, request.aspect, "ongoing" if request.aspect == "progressive" else None}
    for mark, (factor, _) in resisted.items():
        factors[mark] *= factor if factor == 0 or (factor > 0 and mark not in asked) else mark in asked
    if request.aspect == "progressive" and request.form != "fragment" and not factors["ongoing"]:
        factors["progressive"] = 0  # "A woman owning a horse" is not what was asked for.
    factors["extras"] = float(request.extras)
    if request.negated:  # "Not" would then deny the added verb or the phrase, and leave the triple in doubt.
        factors["second"] = 0
    return factors


def world_factors(clause: Clause, factors: dict[str, float]) -> np.ndarray:
    """Return float64 [worlds, marks]."""
    worlds = np.empty((2, 2, len(MARKS)))
    worlds[:] = list(factors.values())
    for role, by_number in zip(ROLES, (worlds, worlds.swapaxes(0, 1)), strict=True):
        first = MARK_IDS[f"{role}_one"]
        traits = [_traits(clause.part(role), plural) for plural in (False, True)]
        by_number[:, :, first : first + len(traits[0])] = np.array(traits)[:, None]
    return worlds.reshape(N_WORLDS, -1)


def _traits(part: Part | None, plural: bool) -> tuple[bool, ...]:
    """Return the truth of a role's marks, in the order of `marks.MARKS`."""
    if part is None:
        return (not plural, plural, *[False] * 8)
    agreement = "other" if plural or part.is_joined else part.pronoun.agreement if part.pronoun else "third"
    is_person = part.noun.kind == "person"
    persons = (agreement == "first", agreement == "third", agreement == "other")
    return (
        not plural,
        plural,
        *persons,
        part.rest is None,
        part.pronoun is None,
        part.style == "common",
        is_person,
        not is_person,
    )


def can_possess(clause: Clause) -> bool:
    return (
        clause.subject.noun.kind in lexicon.ANIMATE
        and clause.lemma not in ("have", "be", "own")
        or (clause.lemma in ("miss", "lose"))
    )

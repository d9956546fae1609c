"""Which numbers and determiners suit a noun, from the lexicon and from how a corpus uses it."""

from typing import NamedTuple

from mcts_nlg.english.lexicon import Noun

COUNTED, DEFINITE, BARE, POSSESSED = KINDS = range(4)  # "a" or a numeral; "the"; nothing or "some"; "his"
N_COLUMNS = 2 * len(KINDS)
ENOUGH_USES = 6  # With fewer, the lexicon decides.
_ALWAYS_THE = 20  # "the ground" outnumbers "a ground" and "ground" this many times
_MASS_SHARE = {True: 0.3, False: 0.6}  # of bare uses that make a mass noun, if the lexicon calls it one and if not
_COUNT_SHARE = 0.2
_PLURAL_SHARE = {True: 0.05, False: 0.2}  # that a mass noun needs, if it also takes "a" and if not
_THINGS, _THING_SHARE = ("artifact", "place", "time"), 0.08  # Such a noun is seldom mass if it has this share of "a".
STUFFS = ("food", "substance", "plant")
_BARE_ODDS = 0.65  # against "the" and "his", if the lexicon knows no mass use. Fewer are idioms, as "give way" is.
_LEAST_SEEN = 3  # uses with one verb that show a habit
_PRIOR_USES = 3  # how many uses with the verb the noun's habits anywhere are worth
# What is assumed of a noun before any count: a, the, bare, and the same in the plural.
_GUESS = {"a": 6, "the": 3, "bare": 6, "numeral": 0.5, "the plural": 0.5, "bare plural": 1.5}
_UNPOSSESSED = 0.002  # what is left of "the tail" beside "its tail"
_BELONGINGS = ("artifact", "vehicle", "clothing", "animal", "food")
_OWN_BELONGING, _OWN_BELONGINGS, _OWN_IF_SEEN = 0.01, 0.002, 0.001
_POSSESSED_SHARE = {True: 0.15, False: 0.4}  # of uses with "his" that make it the rule, for a body part and otherwise
_COUNTED_SUBJECT_LEAD = 2  # "A grass covered hill" is often parsed as a clause, so "a" must lead by this much.
_THE_AT_LEAST = 0.25  # Captions seldom say "the", though it is right wherever "a" or a bare noun is.
# The odds of a plural object: after one subject, what is left of them; after many, their gain and floor.
_ODDS_AFTER_ONE, _GAIN_AFTER_MANY, _FLOOR_AFTER_MANY, _ODDS_OF_OWN_BODIES = 0.15, 2, 0.2, 50
_IDIOM_USES, _IDIOM_SHARE, _IDIOM_THE_SHARE = 20, 0.8, 0.1


class Determiners(NamedTuple):
    """A weight for each kind of determiner, in the singular and in the plural. 0 is ungrammatical."""

    singular: list[float]
    plural: list[float]

    @staticmethod
    def column(determiner: int, plural: bool) -> int:
        """Return the place of a count in a row of `N_COLUMNS`."""
        return len(KINDS) * plural + determiner


class Setting(NamedTuple):
    """Where a noun stands."""

    is_subject: bool
    may_be_owned: bool  # It is an object that its subject can possess.
    subject_is_plural: bool
    follows_link: bool = False
    is_pictured: bool = True


def countability(noun: Noun, uses: list[int]) -> tuple[bool, bool, bool]:
    """Return whether the noun takes "a", stands bare in the singular, and has a plural."""
    counted, bare, n_plural = uses[COUNTED], uses[BARE], sum(uses[len(KINDS) :])
    if uses[DEFINITE] > _ALWAYS_THE * (counted + bare + 1):
        return False, False, False
    if counted + bare >= ENOUGH_USES:
        is_mass = bare >= _MASS_SHARE["mass" in noun.traits] * (counted + bare)
        # "Play softball" does not make "hit softball" right, nor "elected president" "president signs".
        may_be_stuff = "mass" in noun.traits or noun.kind in (*STUFFS, "animal")
        is_thing = noun.kind in _THINGS and counted >= _THING_SHARE * (counted + bare)
        is_mass = is_mass and not ((is_thing or noun.kind in ("person", "body")) and "count" in noun.traits)
        is_mass = is_mass and (may_be_stuff or bare >= _BARE_ODDS * (uses[DEFINITE] + uses[POSSESSED]))
        is_count = counted >= _COUNT_SHARE * (counted + bare) or not is_mass
        return is_count, is_mass, not is_mass or n_plural >= _PLURAL_SHARE[is_count] * sum(uses)
    is_count = "count" in noun.traits or counted + n_plural >= max(_LEAST_SEEN, 2 * bare + 1)
    is_mass = "mass" in noun.traits or (not is_count and bare >= _LEAST_SEEN)
    return is_count, is_mass and not (is_count and counted > bare), is_count


def is_fixed_phrase(with_verb: list[int]) -> bool:
    """Is the noun nearly always bare after this word, as in "take place"?"""
    return with_verb[BARE] >= _IDIOM_SHARE * max(_IDIOM_USES, sum(with_verb))


def weigh(noun: Noun, is_plural: bool, uses: list[int], with_verb: list[int], setting: Setting) -> Determiners:
    """Blend the noun's `uses` anywhere with those in this role and `with_verb`, as shares that sum to 1."""
    is_count, is_mass, has_plural = countability(noun, uses)
    # An idiom overrules the noun's habits: "play frisbee", "take a bite", "have red hair".
    is_idiom = not setting.is_subject and with_verb[BARE] >= max(
        _LEAST_SEEN, with_verb[COUNTED], _IDIOM_THE_SHARE * with_verb[DEFINITE]
    )
    is_counted_here = with_verb[BARE] == 0 and with_verb[COUNTED] > 1  # "win race" is wrong, though race may be mass.
    is_often_counted = uses[COUNTED] > uses[BARE] / 2 and noun.kind not in ("other", "substance")
    is_counted_subject = setting.is_subject and (is_often_counted or noun.kind == "animal")
    is_mass = (is_mass and not is_counted_here and not is_counted_subject) or is_idiom
    is_count = is_count or (is_counted_subject and noun.kind == "animal")
    lead = _COUNTED_SUBJECT_LEAD if setting.is_subject else 1
    is_material = setting.is_subject and noun.kind == "substance"  # "A metal pole holds" is often parsed as "a metal".
    is_count = is_count or (with_verb[COUNTED] >= max(_LEAST_SEEN, lead * with_verb[BARE]) and not is_material)
    prior = _prior(noun, uses, is_count, is_mass, has_plural or is_plural)
    is_possessed = setting.may_be_owned and _is_possessed(noun, uses)
    if setting.may_be_owned:
        prior = _with_owner(prior, noun, uses, with_verb, is_possessed)
    if not setting.is_subject:
        prior = _following_subject(prior, setting.subject_is_plural, is_possessed and noun.kind == "body")
    scale = _PRIOR_USES / sum(prior)
    counts = [seen + scale * guess if guess else 0.0 for seen, guess in zip(with_verb, prior, strict=True)]
    singular, plural = counts[: len(KINDS)], counts[len(KINDS) :]
    is_stuff = noun.kind in STUFFS
    if not is_idiom or is_stuff or with_verb[DEFINITE] >= _IDIOM_THE_SHARE * sum(with_verb):
        for own in (singular, plural):
            is_particular = setting.is_pictured or own is plural  # "The immigration" is not as right as "the bread".
            own[DEFINITE] = max(own[DEFINITE], _THE_AT_LEAST * max(own[COUNTED], own[BARE] * is_particular))
    if is_idiom and is_fixed_phrase(with_verb) and "count" in noun.traits:
        is_thing = setting.follows_link and noun.kind == "artifact"  # "on a TV", but not "play a baseball"
        singular[COUNTED] = _THE_AT_LEAST * singular[DEFINITE] if is_thing else 0
        plural = plural if is_plural else [0.0] * len(KINDS)
    total = sum(singular) + sum(plural)
    return Determiners([count / total for count in singular], [count / total for count in plural])


def _prior(noun: Noun, uses: list[int], is_count: bool, is_mass: bool, has_plural: bool) -> list[float]:
    is_numbered = has_plural and "plural_only" not in noun.traits
    singular = [_GUESS["a"] if is_count else 0, _GUESS["the"], _GUESS["bare"] if is_mass else 0, 0]
    plural = [_GUESS["numeral"] if is_numbered else 0, _GUESS["the plural"], _GUESS["bare plural"], 0]
    guesses = singular + (plural if has_plural else [0] * len(KINDS))
    return [seen + guess if guess else 0.0 for seen, guess in zip(uses, guesses, strict=True)]


def _with_owner(prior: list[float], noun: Noun, uses: list[int], with_verb: list[int], always: bool) -> list[float]:
    prior = [weight * _UNPOSSESSED for weight in prior] if always else prior.copy()
    for plural in (False, True):
        first, column = Determiners.column(0, plural), Determiners.column(POSSESSED, plural)
        if not any(prior[first : first + len(KINDS)]):
            continue
        if always:
            prior[column] = (1 if plural else _PRIOR_USES) + sum(uses[first : first + len(KINDS)])
        elif noun.kind in _BELONGINGS:
            prior[column] = _OWN_BELONGINGS if plural else _OWN_BELONGING
        elif with_verb[column] >= _LEAST_SEEN:
            prior[column] = _OWN_IF_SEEN
    return prior


def _following_subject(prior: list[float], subject_is_plural: bool, is_own_body: bool) -> list[float]:
    """One rider mostly has one horse, many riders have many, and many horses have "their tails"."""
    singular, plural = prior[: len(KINDS)], prior[len(KINDS) :]
    if not any(plural):
        return prior
    odds = sum(plural) / sum(singular)
    if subject_is_plural:
        wanted = _ODDS_OF_OWN_BODIES if is_own_body else min(_GAIN_AFTER_MANY * odds, 1) + _FLOOR_AFTER_MANY
    else:
        wanted = odds * _ODDS_AFTER_ONE if odds < 1 else odds
    return singular + [weight * wanted / odds for weight in plural]


def _is_possessed(noun: Noun, uses: list[int]) -> bool:
    n_possessed = sum(uses[POSSESSED :: len(KINDS)])
    if sum(uses) >= 2 * ENOUGH_USES:
        is_inalienable = noun.kind in ("body", "person", "clothing") or "mass" not in noun.traits
        return is_inalienable and n_possessed >= _POSSESSED_SHARE[noun.kind == "body"] * sum(uses)
    return noun.kind == "body" and "mass" not in noun.traits or "relative" in noun.traits

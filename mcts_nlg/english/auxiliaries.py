"""The auxiliaries before a verb. Tense, aspect, voice and polarity are applied to a clause here, and nowhere else."""

import functools
from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.english import lexicon
from mcts_nlg.english.leaves import JOINER, Nodes, leaf
from mcts_nlg.english.lexicon import Verb

BE = Verb("be", "is", "was", "been", "being", frozenset({"no_passive", "stative"}))
TENSES = ("present", "past", "future")
ASPECTS = ("simple", "progressive", "perfect", "perfect-progressive")
VERB_TAGS = {"base": "VB", "third": "VBZ", "plain": "VBP", "past": "VBD", "participle": "VBN", "ing": "VBG"}
# The forms of "be" that the other verbs lack, by form and agreement.
_BE_FORMS = {("plain", "first"): "am", ("plain", "other"): "are", ("past", "other"): "were"}
_BEFORE_NT = {"can": "ca", "will": "wo", "shall": "sha", "am": "are"}
_CLITICS = {"am": "'m", "is": "'s", "are": "'re", "has": "'s", "have": "'ve", "had": "'d", "will": "'ll", "would": "'d"}
_UNCONTRACTED = {short: full for full, short in (*_CLITICS.items(), *_BEFORE_NT.items()) if short != "are"}
# In place of a tense: the form of the first verb of a clause that has none.
_UNTENSED = {"imperative": "base", "to": "base", "bare": "base", "ing": "ing", "participle": "participle"}


class Predication(NamedTuple):
    """All that decides the auxiliaries."""

    tense: str  # one of TENSES, or of _UNTENSED
    aspect: str
    is_passive: bool
    is_copula: bool
    modal: str
    negation: str  # "not", "never" or ""
    agreement: str  # "first" (am), "third" (is) or "other" (are)
    needs_operator: bool  # as a question does
    contraction: str  # "negative" (isn't), "subject" (she's), "any" or ""


class VerbGroup(NamedTuple):
    operator: Nodes  # the auxiliary that a question moves, with its n't; or "to"; empty if the verb stands alone
    negation: Nodes  # what stays behind of the negation
    auxiliaries: Nodes  # the rest of them
    form: str  # of the main verb, as VERB_TAGS names it; "" if it is the operator, as in "is happy"


def inflected(verb: Verb, form: str, agreement: str = "") -> Tree:
    spelling = _BE_FORMS.get((form, agreement)) if verb.base == "be" else None
    return leaf(VERB_TAGS[form], spelling or getattr(verb, "base" if form == "plain" else form))


def finite_form(tense: str, agreement: str) -> str:
    return "past" if tense == "past" else "third" if agreement == "third" else "plain"


@functools.cache
def verb_group(wanted: Predication) -> VerbGroup:
    form = _UNTENSED.get(wanted.tense) or finite_form(wanted.tense, wanted.agreement)
    chain: list[Tree] = []
    if modal := wanted.modal or ("will" if wanted.tense == "future" else ""):
        chain, form = [leaf("MD", modal)], "base"
    elif wanted.tense == "to":
        chain = [leaf("TO", "to")]
    elif wanted.tense == "imperative" and wanted.negation == "not":
        chain = [leaf("VB", "do")]
    for is_needed, verb, following in (
        ("perfect" in wanted.aspect, lexicon.verb("have"), "participle"),
        ("progressive" in wanted.aspect, BE, "ing"),
        (wanted.is_passive and wanted.tense != "participle", BE, "participle"),
    ):
        if is_needed:
            chain, form = [*chain, inflected(verb, form, wanted.agreement)], following
    if not chain and wanted.tense in TENSES:
        if wanted.is_copula:
            chain, form = [inflected(BE, form, wanted.agreement)], ""
        elif wanted.needs_operator or wanted.negation == "not":
            chain, form = [inflected(lexicon.verb("do"), form)], "base"
    if wanted.tense not in TENSES and wanted.tense != "imperative":
        return VerbGroup((), _negation(wanted.negation), tuple(chain), form)  # "not to leave"
    return VerbGroup(*_operator(chain[:1], wanted), tuple(chain[1:]), form)


def _negation(word: str) -> Nodes:
    return (Tree("ADVP", (leaf("RB", word),)),) if word == "never" else (leaf("RB", word),) if word else ()


def _operator(first: list[Tree], wanted: Predication) -> tuple[Nodes, Nodes]:
    """Return the operator and the negation, contracted as far as English allows."""
    if not first:
        return (), _negation(wanted.negation)
    tag, word = first[0].label, first[0].word or ""
    has_nt = word != "may" and (word != "am" or wanted.needs_operator)
    if wanted.negation == "not" and wanted.contraction in ("negative", "any") and has_nt:
        return (leaf(tag, _BEFORE_NT.get(word, word)), leaf("RB", f"{JOINER}n't")), ()
    if wanted.contraction in ("subject", "any") and word in _CLITICS and not wanted.needs_operator:
        return (leaf(tag, JOINER + _CLITICS[word]),), _negation(wanted.negation)
    if word == "can" and wanted.negation == "not" and not wanted.needs_operator:
        return (first[0], leaf("RB", f"{JOINER}not")), ()
    return (first[0],), _negation(wanted.negation)


def uncontracted(word: str, following_is_participle: bool) -> str:
    """Return "will" for "wo" or "'ll". Before a perfect's participle, "'s" is "has" and "'d" is "had"."""
    if word in ("'s", "'d"):
        return {"'s": ("is", "has"), "'d": ("would", "had")}[word][following_is_participle]
    return _UNCONTRACTED.get(word, word)

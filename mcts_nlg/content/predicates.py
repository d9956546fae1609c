"""The verb of a typed fact, with all that it marks: "chased", "did not see", "was born in", "next to"."""

import re
from typing import NamedTuple

from gvae.errors import InputError, quote
from mcts_nlg.content.graph import Event, Phrase
from mcts_nlg.content.phrases import adverb_phrase
from mcts_nlg.content.words import can_be, is_adjective, is_adverb, is_link_start, with_articles
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.auxiliaries import uncontracted
from mcts_nlg.english.determiners import COUNTED, DEFINITE
from mcts_nlg.english.leaves import leaf
from mcts_nlg.english.lexicon import Verb
from mcts_nlg.stored.model import Model

_ENOUGH_USES = 5  # of a verb with one small word, for its counts to decide
_DOUBT = 0.35, 0.65  # With a share of passives between these, "opened in" could be meant either way.
_PRIOR_USES = 3
_STATE_SHARE = 0.35  # of "is based in" among "is" and "was", for a participle to name a state
_INTRANSITIVE, _NEVER_PASSIVE = 0.8, 0.95
_PAST_ODDS = 3  # how much commoner "see" must be than "to saw", for "saw" to be its past


class Around(NamedTuple):
    """What else the fact holds, which helps to tell one reading of its verb from another."""

    subject_is_alive: bool
    target: str  # the last word of the object, or ""
    is_no_object: bool = False  # It is a measure or an adjective, as in "fell ten places" and "fell silent".


def split_verb(text: str) -> list[str]:
    """Return the words of a verb, with contractions spelt out. Only a name inside it keeps its capital."""
    text = re.sub(r"\b(can)(not)\b|(?<=\w)n't\b", lambda found: f"{found[1] or ''} not", text, flags=re.IGNORECASE)
    first = text[0] if text[:2].isupper() else text[0].lower()  # "ISSN number" keeps its capitals.
    words = text.lower().split() if text.istitle() or text.isupper() else (first + text[1:]).split()
    return [
        uncontracted(word, False) if following == "not" else word
        for word, following in zip(words, [*words[1:], ""], strict=True)
    ]


def count_auxiliaries(words: list[str]) -> int:
    """Return how many words stand before the main verb: auxiliaries, "not" and adverbs."""
    for place, word in enumerate(words[:-1]):
        following = next((w for w in words[place + 1 :] if w not in closed.NEGATIONS and not _is_mid_adverb(w)), "")
        leads_verb = word in closed.NEGATIONS or _is_mid_adverb(word) or (word == "to" and not place)
        if not (leads_verb and (can_be(following, "verb", 0) or place) or _is_auxiliary(word, following)):
            return place
    return len(words) - 1


def _is_mid_adverb(word: str) -> bool:
    return is_adverb(word) and word not in closed.PARTICLES | closed.PREPOSITION_OPENERS


def _is_auxiliary(word: str, following: str) -> bool:
    if not following or following in closed.PREPOSITIONS - {"like"}:
        return False
    verbs = lexicon.read_verb(following)
    is_verb = can_be(following, "verb", 0) or not usage.classes(following)
    if word in closed.MODALS or word in closed.DO_FORMS:
        return is_verb and verbs[0].base == following and (word != "do" or usage.main_class(following) != "noun")
    is_participle = following == "been" or (
        is_verb and any(following == verb.participle or following not in verb[:5] for verb in verbs)
    )
    if word in closed.HAVE_FORMS:
        return is_participle and (usage.main_class(following) != "noun" or following != verbs[0].base)
    is_ongoing = following == "being" or (is_verb and following == verbs[0].ing)
    return word in closed.BE_FORMS and (is_ongoing or (is_participle and usage.main_class(following) != "noun"))


class PredicateReader:
    """An event that it returns in the passive still has to take the fact's subject as its object."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, words: list[str], around: Around) -> Event:
        size = count_auxiliaries(words)
        before, (first, *rest) = words[:size], words[size:]
        auxiliaries = [word for word in before if word in closed.AUXILIARIES]
        if first in closed.BE_FORMS:
            while rest and (
                rest[0] in closed.NEGATIONS or (_is_mid_adverb(rest[0]) and not is_adjective([*rest, ""][1]))
            ):
                before.append(rest.pop(0))
            event = marked(
                _copula(rest), auxiliaries, first, first if first in ("am", "is", "are", "was", "were") else ""
            )
        elif _is_link([first, *rest]):
            event = _copula([first, *rest])
        else:
            event = self._verbal(first, rest, auxiliaries, around)
        adverbs = [word for word in before if word not in closed.AUXILIARIES | closed.NEGATIONS | {"to"}]
        negation = next((word for word in before if word in closed.NEGATIONS), "")
        phrases: tuple[Phrase, ...] = (adverb_phrase(adverbs, "middle"),) if adverbs else ()
        return event._replace(negation=negation, phrases=phrases + event.phrases)

    def _verbal(self, first: str, rest: list[str], auxiliaries: list[str], around: Around) -> Event:
        if usage.classes(first) and not can_be(first, "verb", 0) and self._model.verb_uses(first).total < _ENOUGH_USES:
            raise InputError(f"{quote(first)} is not a verb. Give a verb or a preposition second, as in dog,eat,bread.")
        if first == "ought":
            raise InputError("'ought' has no forms for a verb. Give the verb after it, with modal=should.")
        after_be = bool(auxiliaries) and auxiliaries[-1] in closed.BE_FORMS
        verb = self._likeliest(first, auxiliaries, rest, around)
        event = Event((verb,))
        while rest[1:] and rest[0] in closed.CONJUNCTIONS and can_be(rest[1], "verb", 0):
            event = event._replace(
                verbs=(*event.verbs, self._likeliest(rest[1], auxiliaries, [], around)), conjunction=rest[0]
            )
            rest = rest[2:]
        if rest and _is_mid_adverb(rest[-1]) and not around.target or (len(rest) == 1 and rest[0].endswith("ly")):
            event, rest = event._replace(phrases=(adverb_phrase(rest[-1:], "end"),)), rest[:-1]
        is_passive = first != verb.ing and (
            after_be or (not auxiliaries and self._is_participle(first, verb, rest, around))
        )
        if is_passive:
            return self._passive(event, first, rest, auxiliaries, not around.subject_is_alive)
        particle = rest.pop(0) if rest and self._is_particle(verb, rest, around) else ""
        event = event._replace(particle=particle, link=with_articles(rest))
        is_finite = not auxiliaries and first not in (verb.base, verb.ing)
        return marked(event, auxiliaries, first, first if is_finite else "")

    def _passive(self, event: Event, word: str, link: list[str], auxiliaries: list[str], is_thing: bool) -> Event:
        """A participle that names a state, as "made of" does, is said after "be" like an adjective."""
        pair = [link[0] if link else ""]
        counts, seen = frames.link_counts(event.verb.base, *pair), self._model.verb_uses(f"{event.verb.base} {pair[0]}")
        is_present = counts.passive_present > _STATE_SHARE * (counts.passive_present + counts.passive_past)
        is_state = is_present or seen.passive >= _ENOUGH_USES or "stative" in event.verb.traits or is_adjective(word)
        is_state = is_state or (counts.passive < _ENOUGH_USES and bool(link) and link[-1] in ("to", "of", "with"))
        is_state = is_state or (
            is_thing and counts.passive_past < _ENOUGH_USES and pair[0] in closed.PLACE_LINKS - {"at", "in"}
        )
        timed = (
            marked(event, auxiliaries, word, "")
            if auxiliaries
            else event._replace(tense="present" if is_state else "past", aspect="simple")
        )
        if is_state and link and link[-1] != "by" and timed.aspect != "progressive" and len(event.verbs) == 1:
            return timed._replace(verbs=Event().verbs, predicative=leaf("VBN", word), link=with_articles(link))
        is_particle = (
            link[:1] and link[0] in closed.PARTICLES and lexicon.has("phrasal", f"{event.verb.base} {link[0]}")
        )
        particle = (
            link[0]
            if is_particle
            and (counts.particle > counts.preposition + counts.passive or link[1:2] == ["by"] and counts.particle)
            else ""
        )
        verbs = (event.verb._replace(participle=word), *event.verbs[1:])  # "born", not "borne"
        return timed._replace(
            verbs=verbs, voice="passive", particle=particle, link=with_articles(link[bool(particle) :])
        )

    def _likeliest(self, word: str, auxiliaries: list[str], link: list[str], around: Around) -> Verb:
        """Choose between "saw" and "see". A form that the lexicon spells otherwise, such as "learnt", is kept."""
        readings = lexicon.read_verb(word)
        verb = readings[0]
        if len(readings) > 1 and verb.base == word:
            needs_base = bool(auxiliaries) and auxiliaries[-1] in closed.MODALS | closed.DO_FORMS
            is_own = needs_base or (not auxiliaries and self._is_own_verb(verb, readings[1], link, around))
            verb = verb if is_own else readings[1]
        if verb.base == "lie" and link[:1] in (["to"], ["about"]):
            return verb._replace(past="lied", participle="lied")
        if word in verb[:5]:
            return verb
        if word.endswith(("ing", "s")):
            return verb._replace(ing=word) if word.endswith("ing") else verb._replace(third=word)
        return (
            verb._replace(past=word, participle=word)
            if verb.past == verb.participle or word.endswith("ed")
            else verb._replace(participle=word)
        )

    def _is_own_verb(self, own: Verb, other: Verb, link: list[str], around: Around) -> bool:
        is_intransitive = frames.intransitive_share(other.base) > _INTRANSITIVE
        if is_intransitive and not link and (not around.target or around.is_no_object):
            return False  # "The field lay ahead."
        noun = lexicon.read_noun(around.target.lower())[0].singular
        seen = self._model.verb_uses(f"{own.base} {link[0]}") if link else self._model.verb_uses(own.base, noun)
        if sum(seen) >= 2 and (link or seen.progressive + seen.participle):
            return True
        if is_intransitive and not link:
            return True  # Nobody lies a table.
        is_rarer = frames.frame_counts(other.base).total > _PAST_ODDS * frames.frame_counts(own.base).total
        return noun in (lexicon.entry("objects", own.base) or ()) or not is_rarer

    def _is_participle(self, word: str, verb: Verb, link: list[str], around: Around) -> bool:
        """Does "parked on" mean "is parked on", rather than the past of "parks on"?"""
        if word != verb.participle or (word == verb.base and link[-1:] != ["by"]):
            return False
        if word != verb.past or link[-1:] == ["by"] and frames.intransitive_share(verb.base) < _INTRANSITIVE:
            return (bool(link) or not around.target) and frames.intransitive_share(verb.base) < _NEVER_PASSIVE
        if not link or not is_link_start(link) or self._is_particle(verb, link, around):
            return False
        counts, seen = frames.link_counts(verb.base, link[0]), self._model.verb_uses(f"{verb.base} {link[0]}")
        prior = 1 - frames.intransitive_share(verb.base)
        prior = prior**2 if around.subject_is_alive else prior
        n_passive = counts.passive + (0 if around.subject_is_alive else seen.passive)
        n_active = max(counts.active_past, counts.preposition // 2 if around.subject_is_alive else 0)
        share = (n_passive + _PRIOR_USES * prior) / (n_passive + n_active + _PRIOR_USES)
        if _DOUBT[0] < share < _DOUBT[1] and min(n_passive, n_active) >= _ENOUGH_USES:
            rest = " ".join(link)
            raise InputError(
                f"{quote(f'{word} {rest}')} may be passive or past. "
                f"Write 'was {word} {rest}', or '{verb.base} {rest}' with tense=past."
            )
        return share > 1 / 2

    def _is_particle(self, verb: Verb, link: list[str], around: Around) -> bool:
        if link[0] not in closed.PARTICLES or link[1:2] == ["of"]:
            return False
        is_phrasal, is_vague = lexicon.has("phrasal", f"{verb.base} {link[0]}"), link[0] in ("on", "in")
        if len(link) > 1:
            return link[1] in closed.PREPOSITIONS and not is_vague
        if not around.target:
            return is_phrasal or not is_vague
        for counts in (self._model.verb_uses(f"{verb.base} {link[0]}"), frames.link_counts(verb.base, link[0])):
            if counts.particle + counts.preposition >= _ENOUGH_USES:
                return counts.particle > counts.preposition * (
                    1 / 2 if link[0] in closed.SWITCHES else 2 if is_vague or not is_phrasal else 3 / 4
                )
        is_transitive = frames.intransitive_share(verb.base) < 1 / 2
        return link[0] not in closed.PREPOSITIONS or (
            (is_phrasal or is_transitive) and link[0] in closed.MOSTLY_PARTICLES
        )


def _is_link(words: list[str]) -> bool:
    """Do these words need "be" before them, as "on", "full of" and "capital of" do?"""
    first = words[0]
    if is_link_start(words):
        return first not in closed.MOSTLY_VERBS
    if first in ("a", "an", "the"):
        return True
    if len(words) < 2 or words[-1] not in closed.PREPOSITIONS:
        return False
    verb = lexicon.read_verb(first)[0]
    if first in (verb.ing, verb.past, verb.participle) and first != verb.base and lexicon.has("verb", verb.base):
        return False
    is_verbal = frames.link_counts(verb.base, words[1]).preposition >= _ENOUGH_USES or usage.main_class(first) == "verb"
    is_nominal = words[-1] in ("of", "than") or (bool(usage.classes(first)) and not can_be(first, "verb", 0))
    return is_nominal and not is_verbal


def _copula(words: list[str]) -> Event:
    """Read what follows "be" in the verb's place."""
    if not words or is_link_start(words):
        return Event(link=with_articles(words))
    if words[1:] and is_link_start(words[1:]) and (is_adjective(words[0]) or not can_be(words[0], "noun", 0)):
        return Event(predicative=leaf("JJR" if words[1] == "than" else "JJ", words[0]), link=tuple(words[1:]))
    if (
        words[-1] == "than"
        or is_adjective(words[-1])
        or (words[1:] and is_adjective(words[-2]) and is_adverb(words[0]))
    ):
        end = len(words) - (words[-1] in closed.PREPOSITIONS)
        return Event(predicative=leaf("JJ", " ".join(words[:end])), link=tuple(words[end:]))
    if words[0] in closed.DETERMINERS or words[0] in closed.BARE_LINK_NOUNS or words[-1] not in closed.PREPOSITIONS:
        return Event(link=tuple(words))
    noun, is_plural = lexicon.read_noun(words[-2])
    uses = usage.determiner_counts(noun.singular)
    is_one_of_many = not is_plural and noun.kind == "person" and uses[COUNTED] > uses[DEFINITE]
    return Event(link=("a" if is_one_of_many else "the", *words))


def marked(event: Event, auxiliaries: list[str], verb: str, finite: str) -> Event:
    """Set the tense, aspect and modal that the words mark. `finite` is the main verb, if it has a tense of its own."""
    first = finite if not auxiliaries else auxiliaries[0]
    if first in ("", "be", "being", "been", "having"):
        return event
    chain = [*auxiliaries, verb]
    pairs = list(zip(chain, chain[1:], strict=False))
    is_perfect = any(word in closed.HAVE_FORMS for word in auxiliaries)
    is_ongoing = any(word in closed.BE_FORMS and following.endswith("ing") for word, following in pairs)
    aspect = "-".join(["perfect"] * is_perfect + ["progressive"] * is_ongoing) or "simple"
    if first in closed.MODALS:
        return event._replace(aspect=aspect, **{"tense": "future"} if first == "will" else {"modal": first})  # type: ignore[arg-type]
    is_past = first in ("was", "were", "had", "did") or (
        not auxiliaries and (first == event.verb.past or event.verb.base != first == event.verb.participle)
    )
    return event._replace(tense="past" if is_past else "present", aspect=aspect)

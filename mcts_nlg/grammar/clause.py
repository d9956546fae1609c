"""A triple read as a clause: its two parts, and its verb with the words that link it to the object."""

from typing import NamedTuple

from gvae.errors import InputError, quote
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.lexicon import Verb
from mcts_nlg.english.parts import Leaf, Part, as_adjective, read_part
from mcts_nlg.model import Model
from mcts_nlg.request import Triple

_MOSTLY_PARTICLES = ("up", "out", "off", "away", "back", "down", "apart", "aside", "together", "forward")
_OPTION_WORDS = closed.MODALS - {"can"} | closed.NEGATIONS | {"cannot", "don't", "doesn't", "didn't", "isn't", "aren't"}


class Clause(NamedTuple):
    subject: Part
    verb: Verb | None  # None for "be"
    predicative: Leaf | None  # after "be": a participle or an adjective, as in "made of" and "full of"
    particle: str
    link: tuple[str, ...]  # what is left of the verb's words: mostly a preposition
    object: Part | None

    @property
    def lemma(self) -> str:
        return self.verb.base if self.verb else "be"

    @property
    def predicate(self) -> str:
        return " ".join(filter(None, (self.lemma, self.particle, *self.link)))

    def part(self, role: str) -> Part | None:
        return self.subject if role == "subject" else self.object


def read_clause(svo: Triple, model: Model) -> Clause:
    subject_text, verb_text, object_text = map(_without_capitals, svo) if svo[1][0].isupper() else svo
    words = verb_text.lower().split()
    while object_text and len(words) > 1 and words[-1] in ("a", "an", "the"):
        article = words.pop()
        object_text = object_text if object_text.split()[0] in closed.DETERMINERS else f"{article} {object_text}"
    if marked := _OPTION_WORDS.intersection(words) | {"can"}.intersection(words[:-1]):
        raise InputError(f"Give the verb without {quote(min(marked))}, and use negated=, tense= or like= instead.")
    subject, target = read_part(subject_text), read_part(object_text) if object_text else None
    clause = _read_predicate(words, Clause(subject, None, None, "", (), target), model)
    if clause.verb is None and clause.predicative is None and not clause.link and object_text:
        clause = clause._replace(object=as_adjective(object_text) or target)
    if target is None and _needs_object(clause, model):
        raise InputError(f"{quote(verb_text)} needs an object. Give subject,verb,object, as in dog,eat,bread.")
    if subject.style == "fixed" and subject_text.lower() in closed.REFLEXIVES:
        raise InputError(f"{quote(subject_text)} cannot be a subject. Give a noun or a pronoun such as she.")
    if (
        subject.pronoun
        and target
        and target.pronoun == subject.pronoun
        and subject.pronoun.subject in ("I", "you", "we")
    ):
        clause = clause._replace(object=read_part(subject.pronoun.reflexive))
    return clause


def _without_capitals(text: str) -> str:
    """Where the verb is capitalised too, only a first name that is no common noun keeps its capital."""
    words = text.lower().split()
    return " ".join(w.title() if lexicon.has("name", w) and not _is_common(w) else w for w in words)


def _is_common(word: str) -> bool:
    is_listed = any(lexicon.has(table, lexicon.read_noun(word)[0].singular) for table in ("noun", "adjective"))
    return is_listed or word in closed.DETERMINERS or word in closed.PRONOUNS


def _read_predicate(words: list[str], clause: Clause, model: Model) -> Clause:
    after_be = False
    while len(words) > 1 and _is_auxiliary(words[0], words[1]):
        after_be, words = words[0] in closed.BE_FORMS, words[1:]
    first, *link = words
    if first in closed.BE_FORMS:
        return clause
    opens_link = first in closed.PREPOSITION_OPENERS and link[:1] in (["to"], ["of"], ["from"], ["with"])
    if opens_link or (first in closed.PREPOSITIONS and (first != "like" or after_be)):
        return clause._replace(link=tuple(words))
    verb = _likeliest(lexicon.read_verb(first), first, clause.object, model)
    is_listed = lexicon.has("verb", verb.base)
    if link and not is_listed and lexicon.has("adverb", first) and link[0] not in closed.PREPOSITIONS:
        raise InputError(f"Give the verb first: {quote(first)} is an adverb. Use include={first} to add it.")
    if first != verb.ing and (after_be or _is_participial(first, verb, link, clause.subject, model)):
        return clause._replace(predicative=("VBN" if first == verb.participle else "JJ", first), link=tuple(link))
    if link[:1] in (["of"], ["than"]) and (
        not is_listed or first == "part" or lexicon.entry("adjective", first) == ("mainly",)
    ):
        return clause._replace(predicative=("JJ", first), link=tuple(link))
    if verb.base == "lie" and link[:1] in (["to"], ["about"]):
        verb = verb._replace(past="lied", participle="lied")
    particle = link.pop(0) if link and _is_particle(verb, link, clause.object, model) else ""
    return clause._replace(verb=verb, particle=particle, link=tuple(link))


def _is_auxiliary(word: str, following: str) -> bool:
    if word in closed.HAVE_FORMS:
        return following == "been" or any(following == v.participle != v.base for v in lexicon.read_verb(following))
    return word in closed.BE_FORMS or (word == "to" and following not in closed.DETERMINERS)


def _likeliest(readings: tuple[Verb, ...], word: str, target: Part | None, model: Model) -> Verb:
    """Choose between "saw" and "see" by what the corpus has seen each do to such an object."""
    if len(readings) == 1 or readings[0].base != word:
        return readings[0]
    own, other = readings[:2]
    if target is not None:
        for noun in (*target.names[-1:], f"<{target.noun.kind}>"):
            if sum(model.verb_uses(own.base, noun)) >= 2:
                return own
        if target.noun.kind in lexicon.ANIMATE and any(model.verb_uses(other.base, f"<{target.noun.kind}>")):
            return other
    is_unused = sum(model.verb_uses(own.base)[1:3]) == 0 and sum(model.verb_uses(other.base)) >= 10
    return other if is_unused else own


def _is_participial(word: str, verb: Verb, link: list[str], subject: Part, model: Model) -> bool:
    """Does "parked on" mean "is parked on", rather than the past of "parks on"?"""
    if word != verb.participle or not link or (word == verb.base and link[0] != "by"):
        return False
    uses = model.verb_uses(f"{verb.base} {link[0]}")
    if word != verb.past or uses.passive + uses.preposition >= 5:
        return (word != verb.past and word != verb.base) or uses.passive > uses.preposition
    is_transitive = "seldom_passive" not in verb.traits
    return (
        is_transitive
        and link[0] not in _MOSTLY_PARTICLES
        and (link[0] == "by" or subject.noun.kind not in lexicon.ANIMATE)
    )


def _is_particle(verb: Verb, link: list[str], target: Part | None, model: Model) -> bool:
    if link[0] not in closed.PARTICLES or link[1:2] == ["of"]:
        return False
    if target is None:
        return len(link) == 1 and (link[0] not in ("on", "in") or lexicon.has("phrasal", f"{verb.base} {link[0]}"))
    if len(link) > 1:
        return link[1] in closed.PREPOSITIONS and link[0] not in ("on", "in")
    uses = model.verb_uses(f"{verb.base} {link[0]}")
    if uses.particle + uses.preposition >= 5:
        return uses.particle > 2 * uses.preposition or (
            uses.particle > uses.preposition / 2 and link[0] in ("on", "off")
        )
    is_phrasal = lexicon.has("phrasal", f"{verb.base} {link[0]}")
    return link[0] not in closed.PREPOSITIONS or (is_phrasal and link[0] in _MOSTLY_PARTICLES)


def _needs_object(clause: Clause, model: Model) -> bool:
    if clause.link and clause.link[-1] in closed.PREPOSITIONS:
        return clause.verb is not None or clause.link[-1] not in ("inside", "outside", "up", "down", "on", "off", "out")
    if clause.verb is None:
        return clause.predicative is None and not clause.link
    if clause.particle in ("on", "in") and model.verb_uses(clause.predicate).preposition >= 50:
        return True
    uses = model.verb_uses(clause.lemma)
    n_active = uses.simple + uses.progressive + uses.participle
    by_habit = uses.alone < 0.04 * n_active if n_active >= 50 else "needs_object" in clause.verb.traits
    return not clause.particle and not clause.link and by_habit

"""What a verb takes after it: one object or two, a complement, or a nested fact. And whether it can go without."""

import functools

from gvae.errors import InputError, quote
from mcts_nlg.content import names
from mcts_nlg.content.graph import Entity, Event, Phrase
from mcts_nlg.content.nouns import NounReader
from mcts_nlg.content.phrases import PhraseReader, Read
from mcts_nlg.content.runs import holds_verb, may_be_compound, stands_for_someone
from mcts_nlg.content.words import is_adjective, is_noun_like
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.stored.model import Model

_CACHED = 1 << 14
_ENOUGH_USES = 50  # of a verb, for its habits to decide that it needs an object
_SOME_USES = 20
_SELDOM_ALONE, _SELDOM_ALONE_IN_PROSE = 0.03, 0.01  # if WordNet gives it only frames with an object, and if not
_SELECTED = 0.04  # A verb that has one preposition in this share of its uses selects it, as "put" does "on".
_ASKING = 0.25  # "know" has a question after it this much as often as "that", or more
_GIVING = 0.75  # With these odds of two objects against "to", even a thing receives: "give the wall a coat".
_OFTEN_GIVING = 50  # uses with two objects. After other verbs, "Harry Potter books" are one thing.
_GOALS = ("place", "time", "amount", "artifact", "vehicle", "body", "substance")  # Things go to these, unreceived.


class ObjectReader:
    def __init__(self, model: Model, nouns: NounReader, phrases: PhraseReader) -> None:
        self._model, self._nouns, self._phrases = model, nouns, phrases
        self.entity = functools.lru_cache(_CACHED)(self._entity)

    def _entity(self, text: str, is_value: bool) -> Entity:
        """The values of a knowledge graph stay as they are, even where they are no noun phrase."""
        if is_value and text[0] != '"' and text != text.lower() and text.lower() not in closed.PRONOUNS:
            return self._nouns.read(f'"{text}"')._replace(text=text)
        if not is_value:
            return self._nouns.read_freely(text)
        try:
            return self._nouns.read(text)
        except InputError:
            return self._nouns.read(f'"{text}"')._replace(text=text)

    def read(self, text: str, event: Event, is_value: bool) -> tuple[str, list[Read]]:
        """Return the words of the object, or "", and the phrases that the third part also holds."""
        words = text.split()
        if text[0] == '"' or "_" in text or (is_value and text != text.lower()) or event.link:
            return text, []
        if (found := self._phrases.complement(text, event.verb)) and not self._is_seen_object(text, event):
            return "", [found]
        for place in range(1, len(words)):
            if _ends_noun_phrase(words[place - 1], words[place]) and (cut := self._cut(words, place, event)):
                return cut
        return text, []

    def _is_seen_object(self, word: str, event: Event) -> bool:
        """Does the corpus have this adjective as a noun after this verb, as in "points a remote"?"""
        verb = event.verb.base
        return not frames.is_linking(verb) and is_adjective(word) and self._model.verb_uses(verb, word).total > 1

    def _cut(self, words: list[str], place: int, event: Event) -> tuple[str, list[Read]] | None:
        """Read "Mary a letter", "Bob to leave" or "the wall red" as an object and what goes with it."""
        first, rest, verb = " ".join(words[:place]), " ".join(words[place:]), event.verb.base
        if closed.PREPOSITIONS.intersection(words[:place]) or closed.RELATIVE_WORDS.intersection(words[1:place]):
            return None
        if words[place] == "to" and frames.share(verb, "object_to") > frames.LISTED_SHARE:
            found = self._phrases.complement(rest, lexicon.verb("want"))
            return (first, [found]) if found and found.phrase.kind == "complement" else None
        if (words[place] == "that" and frames.share(verb, "object_that")) or _is_result(words, place, verb):
            return first, [self._phrases.further(rest)]
        is_verb = usage.main_class(words[place]) == "verb" and lexicon.has("verb", words[place])
        if is_verb and _is_caused(words, place, verb):
            return first, [Read(Phrase(rest, "complement", self._phrases.bare_infinitive(words[place:])))]
        if not _is_second_noun(words, place, verb) or holds_verb(words[place:]):
            return None
        if (time := self._phrases.adjunct(rest)) and time.phrase.kind == "time":
            return first, [time]
        link = recipient_link(event._replace(object=0), self.entity(first, False), is_certain=True)
        second = self.entity(rest, False)
        is_taken = frames.takes_second_noun(verb)
        if link and not names_a_role(second) and (is_taken or second.style != "name"):  # not "Ivan the Terrible"
            return rest, [Read(Phrase(first, "recipient", link=(link,)), first)]
        return (first, [Read(Phrase(rest, "complement", (self._nouns.fixed_tree(second),)))]) if is_taken else None

    def split_hearer(self, words: list[str]) -> tuple[list[str], str]:
        """Cut "tell the boy", before a nested fact, into its verb and its object."""
        for place in range(1, len(words)):
            word = words[place]
            if word in closed.DETERMINERS and word != "that" or word in closed.PRONOUNS or word[0].isupper():
                return words[:place], " ".join(words[place:]).removesuffix(" that")
        return words[: len(words) - (words[-1] == "that" and len(words) > 1)], ""

    def needs_phrase(self, event: Event, link: tuple[str, ...]) -> bool:
        """Does the verb select this phrase, as "put" does "on the table"? Then it cannot lead the sentence."""
        counts, total = frames.link_counts(event.verb.base, link[0]), frames.frame_counts(event.verb.base).total
        n_selected = counts.preposition if event.object is None else counts.after_object
        return (
            event.is_copula
            and event.object is None
            or (n_selected > _SELECTED * total and (event.object is None or link[0] != "in"))
        )

    def check(self, event: Event, text: str) -> None:
        """Refuse a fact that lacks a part that its verb needs."""
        is_complete = event.object is not None or event.nested is not None
        has_complement = any(phrase.kind == "complement" for phrase in event.phrases)
        has_passive = not event.is_copula and (
            (event.object is not None and "no_passive" not in event.verb.traits)
            or (event.nested is not None and event.nesting == "that")
        )
        if event.agent is None and not has_passive:
            raise InputError(f"With no subject, {quote(text)} needs a passive, and it has none here. Give a subject.")
        is_open = "to" not in event.link if event.is_copula else bool(closed.DETERMINERS.keys() & set(event.link[:1]))
        if is_open and holds_verb(list(event.link)):
            raise InputError(f"Cannot read {quote(text)} as a verb. To rewrite a sentence, give it as text=.")
        if not is_complete and (event.link or not has_complement) and self._needs_object(event):
            raise InputError(f"{quote(text)} needs an object. Give subject,verb,object, as in dog,eat,bread.")

    def _needs_object(self, event: Event) -> bool:
        if event.link:
            is_adverb = event.is_copula and event.link[-1] in closed.PLACE_ADVERBS | closed.PARTICLES
            return event.link[-1] in closed.PREPOSITIONS | closed.DETERMINERS.keys() and not is_adverb
        if event.is_copula:
            return event.predicative is None and not any(phrase.place == "end" for phrase in event.phrases)
        if event.particle:
            return event.particle in ("on", "in") and self._model.verb_uses(event.predicate).preposition >= _ENOUGH_USES
        base = event.verb.base
        counts, seen = frames.frame_counts(base), self._model.verb_uses(base)
        if any(
            phrase.link and frames.link_counts(base, phrase.link[0]).preposition > _SELECTED * counts.total / 2
            for phrase in event.phrases
        ):
            return False
        if "can_stand_alone" in event.verb.traits and counts.total < frames.WELL_SEEN:
            return False
        n_active = seen.simple + seen.progressive + seen.participle
        is_listed = "needs_object" in event.verb.traits
        if counts.total < _ENOUGH_USES:
            return is_listed and counts.total >= _SOME_USES and not counts.alone + counts.preposition
        is_rare_alone = counts.alone < (_SELDOM_ALONE if is_listed else _SELDOM_ALONE_IN_PROSE) * counts.total
        return (
            is_rare_alone
            and (n_active < _ENOUGH_USES or seen.alone < _SELDOM_ALONE * n_active)
            and (is_listed or not event.phrases)
        )


def _is_caused(words: list[str], place: int, verb: str) -> bool:
    """Does a bare infinitive start at `place`, as in "the dog eat a bone"? It does not in "a bus stop sign"."""
    share = frames.share(verb, "object_bare")
    if not share or share > frames.share(verb, "object"):
        return bool(share)
    has_doer = stands_for_someone(words[0]) or lexicon.read_noun(words[place - 1].lower())[0].kind in lexicon.ANIMATE
    has_more = not closed.FUNCTION_WORDS.isdisjoint(words[place + 1 :]) or not is_noun_like(words[-1])
    return (has_doer or has_more) and not may_be_compound(words, place)


def _is_result(words: list[str], place: int, verb: str) -> bool:
    """Do the words from `place` on say how the object ends up, as in "the wall red" but not "the village green"?"""
    if not all(is_adjective(word) or word == "very" for word in words[place:]):
        return False
    before, share = words[place - 1], frames.share(verb, "object_adjective")
    if not (before in closed.PRONOUNS or before.istitle() or words[0] in closed.DETERMINERS):
        return False
    if not is_noun_like(words[-1]):
        return True
    is_one_thing = is_adjective(before.lower()) or lexicon.has("compound", " ".join(words[place - 1 :]))
    return not is_one_thing and (bool(share) or words[-1] in closed.COLOURS)


def _is_second_noun(words: list[str], place: int, verb: str) -> bool:
    """Does another noun phrase start at `place`, as in "Bob stories" but not "Apple shares" or "her shares"?"""
    before, word = words[place - 1], words[place]
    if before in closed.PREDETERMINERS:
        return False
    if word in closed.DETERMINERS.keys() - closed.ADJECTIVAL_DETERMINERS - {"one"}:
        return True
    is_someone = stands_for_someone(words[0]) and (place == 1 or (words[0].istitle() and before.istitle()))
    if word in closed.DETERMINERS or word in closed.NUMERALS or names.is_figure(word):  # "the May 11 attacks"
        is_alive = before.islower() and lexicon.read_noun(before)[0].kind in lexicon.ANIMATE
        return (is_someone or is_alive) and (before != "her" or frames.double_object(verb).readiness == "usual")
    is_bare_noun = word.islower() and word not in closed.FUNCTION_WORDS and is_noun_like(words[-1])
    can_give = (
        frames.frame_counts(verb).two_objects >= _OFTEN_GIVING if place > 1 else frames.share(verb, "two_objects")
    )
    return is_bare_noun and is_someone and before != "her" and bool(can_give)


def _ends_noun_phrase(word: str, following: str) -> bool:
    is_closed = word in closed.FUNCTION_WORDS and word not in closed.PRONOUNS
    return (
        is_noun_like(word)
        and not is_closed
        and not word.endswith(("'s", ",", "'"))
        and not names.is_figure(word)
        and (not is_adjective(word) or word[0].isupper())
    )


def recipient_link(event: Event, recipient: Entity, is_certain: bool = False) -> str:
    """Return "to" or "for" if the verb can also take this recipient as a first object, as in "give him a coin".

    It `is_certain` if the user has already put two objects after the verb.
    """
    if event.object is None or event.link or event.is_copula or "no_passive" in event.verb.traits:
        return ""
    link = frames.double_object(event.verb.base).link
    is_someone = recipient.noun.kind in lexicon.ANIMATE or lexicon.has("name", recipient.text.lower())
    if is_certain and is_someone and not link:
        has_own_frame = frames.share(event.verb.base, "object_adjective") or frames.takes_from(event.verb.base)
        return "" if has_own_frame else "for"
    n_to = frames.link_counts(event.verb.base, "to").after_object
    is_giving = frames.frame_counts(event.verb.base).two_objects > _GIVING * n_to and recipient.noun.kind == "artifact"
    return (
        link if is_someone or is_certain or (link == "to" and (is_giving or recipient.noun.kind not in _GOALS)) else ""
    )


def is_recipient(event: Event, link: tuple[str, ...], entity: Entity) -> bool:
    """A verb that often has two objects may mark the first by either word: "serves tea to Ann", or "for Ann"."""
    usual = recipient_link(event, entity)
    takes_either = bool(usual) and frames.double_object(event.verb.base).readiness == "usual"
    return link == (usual,) or (link == ("to",) and takes_either)


def names_a_role(second: Entity) -> bool:
    """Is a second object what the first becomes, as in "appoint her judge", rather than what it gets?"""
    return second.is_person and second.style in ("common", "name")


def nesting_of(event: Event, nested: Event, asks: bool) -> str:
    """Return how a verb takes a nested fact. If that `asks`, the question may belong to it or to the whole."""
    that, whether, to, object_to, bare, ing = (
        frames.share(event.verb.base, frame) for frame in ("that", "whether", "to", "object_to", "object_bare", "ing")
    )
    is_marked = bool(nested.tense or nested.modal)
    if event.object is not None:
        is_controlled = nested.agent == event.object and not is_marked and object_to
        if asks and whether:
            return "question"
        if is_controlled:
            return "to"
        return "whether" if whether > frames.share(event.verb.base, "object_that") else "that"
    if asks and whether > _ASKING * that:
        return "question"
    if event.link:
        return "ing"
    is_own = nested.agent == event.agent
    shares = {"that": that or frames.LISTED_SHARE / 2, "whether": whether if whether > 2 * that else 0}
    if not is_marked:
        shares |= {"to": to if is_own else object_to, "bare": 0 if is_own else bare, "ing": ing if is_own else 0}
    is_reporting = that > _SELECTED and not (is_own and to > that)
    return "that" if is_reporting and not shares["whether"] else max(shares, key=lambda name: shares[name])

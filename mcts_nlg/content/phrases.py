"""The further parts of a typed fact, and the objects that are no noun phrase."""

from collections.abc import Callable
from typing import NamedTuple

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.content import names
from mcts_nlg.content.graph import Entity, Phrase
from mcts_nlg.content.nouns import NounReader
from mcts_nlg.content.parsed import Parse, parse_part
from mcts_nlg.content.runs import (
    can_be_participle,
    holds_verb,
    is_infinitive,
    is_infinitive_after,
    is_ongoing,
    is_said,
    is_time,
)
from mcts_nlg.content.words import (
    can_be,
    is_adjective,
    is_adverb,
    is_link_start,
    link_length,
    link_nodes,
    modifier_tag,
    with_articles,
)
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.determiners import COUNTED, DEFINITE
from mcts_nlg.english.leaves import Nodes, leaf, node
from mcts_nlg.english.lexicon import Verb

_OFTEN = 0.15  # An adverb may move to a place where this share of its uses stand.
_ADJECTIVE_SHARE = 0.3  # of a word's uses, for "is X" to describe rather than name
_ADVERB_SHARE = 0.1  # likewise for "home" after a verb that takes no object
_INTRANSITIVE = 0.7
_OFTEN_ONGOING = 0.04  # of a verb's uses, that have a verb in -ing after it
_LAST_PAST_YEAR = 2025


class Read(NamedTuple):
    """A phrase, and the words of its noun phrase if it has one. That may be shared with other facts."""

    phrase: Phrase
    noun: str = ""


def adverb_places(word: str) -> tuple[str, ...]:
    """Return where an adverb can stand, the commonest place first."""
    counts = usage.place_counts(word)
    seen = {"end": counts.end, "middle": counts.middle, "front": counts.front}
    if is_manner(word):
        return "end", "verb", "front"
    usual = [
        place for place in sorted(seen, key=lambda place: -seen[place]) if seen[place] >= _OFTEN * sum(seen.values())
    ]
    is_mid = usual[0] == "middle" and any(seen.values())  # Those counted at the end mostly follow "be".
    return tuple(place for place in usual if not is_mid or place != "end") if any(seen.values()) else ("end",)


def is_manner(word: str) -> bool:
    counts = usage.place_counts(word)
    return word.endswith("ly") and counts.before_not <= counts.after_not and 3 * counts.end >= 2 * counts.middle


def adverb_phrase(words: list[str], place: str = "") -> Phrase:
    """With a `place`, the adverb stays where it was typed."""
    word = words[-1]
    places = adverb_places(word)
    place = "verb" if place == "middle" and is_manner(word) else place
    kind = "time" if word in closed.TIME_WORDS else "place" if word in closed.PLACE_ADVERBS else "manner"
    nodes = (node("ADVP", *(leaf("RB", each) for each in words)),)
    return Phrase(" ".join(words), kind, nodes, place=place or places[0], other_places=() if place else places[1:])


def link_kind(link: tuple[str, ...], entity: Entity) -> str:
    is_dated = entity.noun.kind == "time" or entity.text.lower() in closed.MONTHS or entity.text.lower().endswith("day")
    if link[0] in closed.TIME_LINKS or (is_dated and link[0] in ("in", "on", "at", "by")):
        return "time"
    return "place" if link[0] in closed.PLACE_LINKS else "reason" if link[0] in ("because", "due") else "other"


class PhraseReader:
    def __init__(self, nouns: NounReader, parse: Parse) -> None:
        self._nouns, self._parse = nouns, parse

    def adjunct(self, text: str) -> Read | None:
        """Read a place, a time, an adverb or a clause; None for anything else."""
        words = text.split()
        words[0] = words[0].lower() if words[0].lower() in closed.FUNCTION_WORDS and words[0].istitle() else words[0]
        first, text = words[0], " ".join(words)
        if first in closed.QUESTION_ADVERBS and (
            len(words) == 1 or (first == "how" and len(words) == 2 and can_be(words[1], "adverb"))
        ):
            asked = node("WHADVP", leaf("WRB", first), *(leaf("RB", word) for word in words[1:]))
            return Read(Phrase(text, closed.QUESTION_ADVERBS[first], (asked,), is_question=True))
        if (
            first in closed.SUBORDINATORS
            and words[1:2] != ["of"]
            and (holds_verb(words[1:]) or first not in (*closed.PREPOSITIONS, "so", "even"))
            and words[1:]
            and not all(map(is_adverb, words[1:]))
        ):
            return Read(_movable(text, closed.SUBORDINATORS[first], self._clause("They left", text, "SBAR")))
        if first == "to" and words[1:] and is_infinitive(words[1:]):
            return Read(Phrase(text, "reason", self._infinitive(words)))
        if words[1:] and is_link_start(words):
            size = link_length(words)
            if len(words) == 4 and words[::2] == ["from", "to"] and text.islower():  # "from tree to tree"
                return Read(Phrase(text, "other", (*_as_typed(*words[:2]), *_as_typed(*words[2:]))))
            if len(words) == 2 and _is_set_phrase(*words):
                return Read(Phrase(text, "other", _as_typed(*words)))
            if (
                is_ongoing(words[size])
                and usage.main_class(words[size]) == "verb"
                and size + 1 < len(words)
                and not can_be(words[size + 1], "noun")
            ):
                return Read(_movable(text, "other", self._clause("They left", text, "PP")))
            return Read(Phrase(text, "other", link=with_articles(words[:size])), " ".join(words[size:]))
        if is_time(words):
            return Read(_movable(text, "time", (self._time(words),)))
        if all(is_adverb(word) or word in closed.CONJUNCTIONS or word in closed.PLACE_ADVERBS for word in words):
            return Read(adverb_phrase(words))
        return None

    def further(self, text: str) -> Read:
        """Read a part after the object."""
        words = text.split()
        if found := self.adjunct(text):
            return found
        if all(can_be(word, "adverb") for word in words):
            return Read(adverb_phrase(words))
        if is_ongoing(words[0]):
            return Read(Phrase(text, "other", (node("S", self._verb_phrase(words, "VBG", "They kept")),)))
        if words[0] in ("that", "how", "why", "what", "whether") and holds_verb(words[1:]):
            return Read(Phrase(text, "complement", self._clause("They said", text, "SBAR")))
        if described := self._adjective(words, 1 / 2):
            return Read(Phrase(text, "complement", described))
        if words[1:] and (parsed := self._parsed_adjunct(text)):
            return Read(parsed)
        raise InputError(
            f"Cannot read {quote(text)} after the object. Start it with a preposition, as in 'to the boy', or set "
            "facts apart with ';'."
        )

    def _parsed_adjunct(self, text: str) -> Phrase | None:
        """Keep a phrase such as "just hours after the vote" or "a decade earlier" word for word."""
        first, *rest = text.split()
        is_opened = is_adverb(first) or any(
            word in closed.PREPOSITIONS | closed.SUBORDINATORS.keys() for word in rest[:1]
        )
        if not (is_opened or is_adverb(rest[-1]) or rest[-1] in closed.TIME_WORDS):
            return None
        nodes = parse_part("They sold it", text, self._parse, "ADVP")
        return Phrase(text, "other", nodes) if nodes[0].label in ("PP", "ADVP", "SBAR") else None

    def complement(self, text: str, verb: Verb) -> Read | None:
        """Read a third part that is no noun phrase; None if it is one."""
        words = text.split()
        first = words[0]

        def takes(frame: str) -> bool:
            return verb.base == "be" or frames.share(verb.base, frame) > 0

        reports = frames.share(verb.base, "that") > frames.share(verb.base, "object")
        takes_ing = takes("ing") or verb.base == "go" or (takes("object_ing") and is_link_start([*words, ""][1:]))
        readers: list[Callable[[], Nodes | None]] = [
            lambda: (
                self._infinitive(words)
                if first == "to" and words[1:] and is_infinitive_after(verb.base, words[1:])
                else None
            ),
            lambda: self._said(words) if is_said(words, takes("that") or takes("whether"), reports) else None,
            lambda: self._ongoing(words, verb) if is_ongoing(first) and takes_ing else None,
            lambda: self._adjective(words, _least_adjectival(verb), verb.base == "be"),
        ]
        if nodes := next(filter(None, (reader() for reader in readers)), None):
            return Read(Phrase(text, "complement", nodes))
        is_rough = (
            first in closed.ROUGH_WORDS and words[1:] and (names.is_figure(words[1]) or words[1] in closed.NUMERALS)
        )
        is_intransitive = verb.base == "be" or frames.intransitive_share(verb.base) > _INTRANSITIVE
        if is_rough or (
            is_time(words) and first not in closed.TIME_WORDS and not is_intransitive and words[-1] != "ago"
        ):
            return None
        is_modifier = first in closed.ADJECTIVAL_LINKS and bool(words[1:]) and words[1] not in closed.FUNCTION_WORDS
        if is_modifier and words[1].islower() and frames.intransitive_share(verb.base) < 1 / 2 and verb.base != "be":
            return None
        if len(words) == 1 and not is_intransitive and can_be(first, "noun") and first not in closed.TIME_WORDS:
            return None
        if (
            len(words) == 1
            and is_intransitive
            and can_be(first, "adverb", _ADVERB_SHARE)
            and first not in closed.DETERMINERS
        ):
            return self.adjunct(text) or Read(adverb_phrase(words, "end"))
        return self.adjunct(text) if first not in closed.DETERMINERS or is_time(words) and is_intransitive else None

    def _adjective(self, words: list[str], least: float, allows_participles: bool = False) -> Nodes | None:
        """Read "very happy", "black and white", "afraid of dogs" or "happy to help"."""
        end = next(
            (place for place in range(1, len(words) - 1) if words[place] in ("that", *closed.PREPOSITIONS)), len(words)
        )
        bare = [word.rstrip(",") or word for word in words[:end]]
        head = bare[-1]
        is_participle = allows_participles and usage.main_class(head) in ("verb", "") and can_be_participle(head)
        is_compared = words[end : end + 1] == ["than"] or (head.endswith("er") and not _is_noun_or_verb(head))
        is_likely = least < 1 and (head in closed.COLOURS or is_compared)
        is_name = not head.islower() and usage.is_mostly_name(head) and not lexicon.has("adjective", head.lower())
        if not (can_be(head.lower(), "adjective", least) or is_participle or is_likely):
            return None
        is_made = is_participle and len(bare) == 2 and usage.main_class(bare[0]) == "noun"  # "horse drawn"
        is_name = is_name or (least == 1 and not head.islower())  # "raises Titanic"
        if is_name or head in closed.DETERMINERS or not (is_made or _can_grade(bare[:-1])):
            return None
        tag = ("VBG" if head.endswith("ing") else "VBN") if is_participle else "JJ"
        leaves = (*(leaf(modifier_tag(word.rstrip(",")), word) for word in words[: end - 1]), leaf(tag, head))
        rest = self._after_head(words[end:], f"They are {head}")
        return (Tree("VP" if is_participle else "ADJP", (*leaves, *rest)),)

    def _after_head(self, words: list[str], opening: str) -> Nodes:
        """Read what follows an adjective or a verb: a noun phrase, a link to one, or whatever the parser finds."""
        if not words:
            return ()
        size = link_length(words) if is_link_start(words) and words[1:] else 0
        if not holds_verb(words) and not (words[0] == "to" and is_infinitive(words[1:] or [""], True)):
            if all(is_adverb(word) or word in closed.PARTICLES | closed.PLACE_ADVERBS for word in words):
                return (node("ADVP", *(leaf("RB", word) for word in words)),)
            if not size and (described := self._adjective(words, 1 / 2)):
                return described
            try:
                noun = self._nouns.read(" ".join(words[size:]))
                return link_nodes(
                    words[:size], (self._nouns.fixed_tree(noun, words[size - 1] if size else opening.split()[-1]),)
                )
            except InputError:
                pass  # It is more than one noun phrase.
        pieces = parse_part(opening, " ".join(words), self._parse, "X")
        return pieces[0].children if pieces[0].label == "X" else pieces

    def _verb_phrase(self, words: list[str], tag: str, opening: str) -> Tree:
        return node("VP", leaf(tag, words[0]), *self._after_head(words[1:], f"{opening} {words[0]}"))

    def _infinitive(self, words: list[str]) -> Nodes:
        return (node("S", node("VP", leaf("TO", "to"), self._verb_phrase(words[1:], "VB", "They want to"))),)

    def bare_infinitive(self, words: list[str]) -> Nodes:
        return (self._verb_phrase(words, "VB", "They let us"),)

    def _ongoing(self, words: list[str], verb: Verb) -> Nodes | None:
        """Return None for "dining table" and "building", which are nouns."""
        noun, is_plural = lexicon.read_noun(words[-1])
        lacks_article = (
            len(words) == 2 and not is_plural and "mass" not in noun.traits and usage.main_class(words[1]) == "noun"
        )
        is_compound = lacks_article or lexicon.has("compound", f"{words[0]} {noun.singular}")
        has_object = any(word in closed.FUNCTION_WORDS for word in words[1:2])
        is_unlikely = is_adjective(words[0]) or 0 < frames.share(verb.base, "ing") < _OFTEN_ONGOING
        is_compound = is_compound or (bool(words[1:]) and is_unlikely and not has_object)  # "includes leading firms"
        if (
            is_compound
            or (not words[1:] and verb.base == "be")
            or (words[1:] and verb.base == "be" and usage.main_class(words[0]) != "verb")
        ):
            return None
        action = self._verb_phrase(words, "VBG", "They kept")
        return (action if verb.base == "be" else node("S", action),)

    def _said(self, words: list[str]) -> Nodes:
        if words[1:2] == ["to"] and words[0] in closed.QUESTION_WORDS:
            return (node("SBAR", node("WHADVP", leaf("WRB", words[0])), *self._infinitive(words[1:])),)
        return self._clause("They know", " ".join(words), "SBAR")

    def _clause(self, opening: str, text: str, label: str) -> Nodes:
        nodes = parse_part(opening, text, self._parse, label)
        words = text.split()
        if (
            not any(tag.startswith(("VB", "MD")) for tag in nodes[0].tags())
            and not holds_verb(words)
            and not holds_verb(words[1:])
        ):
            raise InputError(f"Cannot read {quote(text)} as a clause. Give it a subject and a verb.")
        return nodes

    def _time(self, words: list[str]) -> Tree:
        if words[-1] == "ago":
            return node("ADVP", self._nouns.fixed_tree(self._nouns.read(" ".join(words[:-1]))), leaf("RB", "ago"))
        tags = ["DT" if word in closed.DETERMINERS else modifier_tag(word) for word in words]
        return node("ADVP", leaf("RB", words[0])) if tags == ["RB"] else Tree("NP", tuple(map(leaf, tags, words)))


def implied_tense(phrases: tuple[Phrase, ...], linked: list[Entity]) -> str:
    """Return the tense that "yesterday" or "in 1990" calls for, or "". `linked` are the nouns after prepositions."""
    times = [phrase for phrase in phrases if phrase.kind == "time" and phrase.nodes and phrase.nodes[0].label != "SBAR"]
    words = [word for phrase in times for word in phrase.text.split()]
    words += [
        entity.text.split()[0]
        for entity in linked
        if entity.noun.kind == "time" and entity.text.split()[0] in ("last", "next", "yesterday", "tomorrow")
    ]
    years = [
        int(year[0])
        for entity in linked
        if entity.style == "fixed" and entity.noun.kind == "time" and (year := names.YEAR.search(entity.text))
    ]
    is_history = bool(years) and max(years) <= _LAST_PAST_YEAR
    return next(filter(None, map(closed.TIME_WORDS.get, words)), "past" if is_history else "")


def _as_typed(link: str, word: str) -> Nodes:
    return link_nodes([link], (node("NP", leaf(modifier_tag(word), word)),))


def _is_set_phrase(link: str, word: str) -> bool:
    """Is this "as well", "in general" or "by accident", which take no article?"""
    uses = usage.determiner_counts(word, link)
    is_no_noun = usage.main_class(word) in ("adjective", "adverb") and not uses[COUNTED] + uses[DEFINITE]
    return (is_no_noun and word not in closed.FUNCTION_WORDS) or (link == "by" and word in closed.MEANS)


def _is_noun_or_verb(word: str) -> bool:
    return can_be(word, "noun", 0) or can_be(word, "verb", 0)


def _can_grade(words: list[str]) -> bool:
    """Can these words stand before an adjective, as "very", "black and" and "5 years" can?"""
    if words and lexicon.read_noun(words[-1])[1] and (names.is_figure(words[0]) or words[0] in closed.NUMERALS):
        return True
    others = (word for word in words if word not in ("more", "most", "less"))
    return all(word not in closed.DETERMINERS and modifier_tag(word) in ("RB", "JJ", "CC", "VBN") for word in others)


def _movable(text: str, kind: str, nodes: Nodes) -> Phrase:
    return Phrase(text, kind, nodes, other_places=("front",))


def _least_adjectival(verb: Verb) -> float:
    """Return the share of its uses that a word needs as an adjective, to be one after this verb: "flew open"."""
    if frames.is_linking(verb.base):
        return _ADJECTIVE_SHARE
    return 1 / 2 if frames.intransitive_share(verb.base) > _INTRANSITIVE else 1

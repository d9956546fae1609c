"""A noun phrase as users type it: "dog", "two red hats", "Alice", "him", "glass of milk", "the man who left"."""

import contextlib
import re

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.content import names
from mcts_nlg.content.graph import Entity, agreement_of
from mcts_nlg.content.nominals import closed_class, measure_of, noun_uses, read_nominal, sounded, tag_determiners
from mcts_nlg.content.parsed import Parse, parse_part
from mcts_nlg.content.runs import holds_verb, is_infinitive, is_time
from mcts_nlg.content.tree_nouns import entity_of
from mcts_nlg.content.words import (
    can_be,
    is_adjective,
    is_adverb,
    is_finite_verb,
    is_link_start,
    is_noun_like,
    link_length,
    link_nodes,
    modifier_tag,
)
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.determiners import BARE, COUNTED, DEFINITE, N_COLUMNS, countability
from mcts_nlg.english.leaves import COMMA, JOINER, leaf, node, plain, words_of
from mcts_nlg.stored.model import Model

_OWNER = re.compile(r"(.+?)('s|(?<=s)')")
_COUNTED = re.compile(r"(.*\S)\s*#(\d{1,3})")  # "dog#2"
_TYPED_IN_FULL = {"a", "an", "the", "this", "these", "those", *closed.POSSESSIVES}
_NO_ARTICLE_BESIDE = _TYPED_IN_FULL | closed.INDEFINITE_PEOPLE | closed.INDEFINITE_THINGS
_CLOSED_HEADS = {*closed.DETERMINERS, *closed.NUMERALS, *closed.REFLEXIVES, "own"}  # "all three", "she herself"
_STANDING_ALONE = {"those", "these", "some", "many", "all", "both", "few", "several"}  # "those in need"
_VERB_SHARE = 0.3
_THINGS = ("person", "animal", "artifact", "vehicle", "clothing")
_FOLLOWING = {"PP", "SBAR", "S", "VP", "ADJP", "ADVP", ","}  # what a parser may give the verb, and not the noun


class NounReader:
    def __init__(self, model: Model, parse: Parse) -> None:
        self._model, self._parse = model, parse

    def read(self, text: str) -> Entity:
        """Read a part by rule. Only a clause inside it needs the parser."""
        entity = self._reader_of(text).read(text)
        n_typed = len(_COUNTED.sub(r"\1", text).replace("_", " ").split())
        if len(words_of((*entity.determiner, *entity.words, *entity.tail))) < n_typed:
            raise InputError(
                f"Cannot read {quote(text)} as a noun phrase. Give a plainer one, or put it in double quotes."
            )
        return entity

    def read_freely(self, text: str) -> Entity:
        """A part that the rules cannot read is parsed, and kept word for word."""
        try:
            return self.read(text)
        except InputError:
            words = text.lower().split()
            is_long = len(words) > 2 or (len(words) == 2 and words[1] in _CLOSED_HEADS)
            with contextlib.suppress(InputError):
                if is_long and (phrase := self._parsed(text)):
                    entity = entity_of(phrase)._replace(text=text)
                    is_bare = not entity.determiner and _NO_ARTICLE_BESIDE.isdisjoint(words_of(entity.words))
                    return entity._replace(chooses_determiner=entity.style == "common" and is_bare)
            raise

    def fixed_tree(self, entity: Entity, link: str = "") -> Tree:
        """Return the one wording of a noun that stands inside a longer part, after the preposition `link`."""
        return self._reader_of(entity.text).tree(entity, link)

    def _reader_of(self, text: str) -> "_PartReader":
        return _PartReader(self._model, self._parse, _TYPED_IN_FULL.isdisjoint(text.lower().split()))

    def _parsed(self, text: str) -> Tree | None:
        """Return a part's tree if it is a noun phrase, or a clause such as "what she saw"."""
        [whole] = parse_part("They talked about", text, self._parse, "X")
        first, *rest = whole.children if whole.label == "X" else [whole]
        if first.label == "SBAR" and not rest and words_of([first])[0].removesuffix("ever") in closed.QUESTION_WORDS:
            return first
        if first.label != "NP" or not _FOLLOWING.issuperset(each.label for each in rest):
            return None
        phrase = node("NP", first, *rest) if rest else first
        is_sentence = any(each.label == "VP" and each.tags()[0] in closed.FINITE_TAGS for each in phrase.children)
        return None if is_sentence or not any(tag[:2] in ("NN", "CD", "DT", "PR") for tag in phrase.tags()) else phrase


class _PartReader:
    """Reads one part. It `is_terse` if the user has typed no article in it, as in "end of meeting"."""

    def __init__(self, model: Model, parse: Parse, is_terse: bool) -> None:
        self._model, self._parse, self._is_terse = model, parse, is_terse

    def read(self, text: str) -> Entity:
        if len(text) > 2 and text[0] == text[-1] == '"':
            return self._value(text[1:-1].replace("_", " ").strip())._replace(text=text)
        if (counted := _COUNTED.fullmatch(text)) and counted[1][-1].islower():
            return self.read(counted[1])
        if "_" in text.strip("_"):
            words = text.replace("_", " ").split()
            return (self._phrase(words) if text.islower() else self._value(" ".join(words)))._replace(text=text)
        return self._phrase(text.split())._replace(text=text)

    def _value(self, text: str) -> Entity:
        if not text:
            raise InputError("A part in quotes is empty. Put words in it.")
        return names.read_value(text) or names.read_name(text, text.split())

    def _phrase(self, words: list[str]) -> Entity:
        if not (text := " ".join(words)):
            raise InputError("A part ends where a noun should follow. Give the noun too.")
        if single := closed_class(text) or names.read_value(text):
            return single
        if (
            words[-1] == "of" and words[1:] and words[-2] in closed.AMOUNT_NOUNS
        ):  # how scene graphs count: `men,is,group of`
            return measure_of(words[-2])
        if words[0].lower() in closed.QUESTION_WORDS and not names.is_one_name(words):
            return self._question(words)
        if len(words) > 1 and names.is_one_name(words) and not any(_OWNER.fullmatch(word) for word in words[:-1]):
            has_article = words[0].lower() in ("the", "a", "an")
            if not (has_article and words[-1].isupper()):
                article = sounded(tag_determiners(words[:has_article]), names.tagged(words[has_article:]))
                return names.read_name(text, words[has_article:], article)
        if _is_gerund_clause(words):
            clause = parse_part("They talked about", text, self._parse, "S")[0]
            return Entity(text, "fixed", clause.children, label=clause.label)
        for place in range(1, len(words)):
            if found := self._cut(words, place):
                return found
        for place in range(len(words) - 2, -1, -1):
            if owned := _OWNER.fullmatch(words[place]):
                named = [*words[:place], owned[1]]
                thing = self._phrase(named)
                owner = self.tree(thing._replace(chooses_determiner=False) if is_time(named) else thing, article="the")
                owner = node("NP", *owner.children, leaf("POS", JOINER + owned[2]))
                owned_thing = read_nominal(words[place + 1 :], self._model)
                typed = owned_thing.determiner if owned_thing.style == "common" else ()
                return owned_thing._replace(determiner=(owner, *typed), chooses_determiner=False)
        return read_nominal(words, self._model)

    def tree(self, entity: Entity, link: str = "", article: str = "a") -> Tree:
        """Return the one wording of a noun inside a part. It gets an article only if it surely lacks one."""
        determiner = entity.determiner
        if (
            entity.chooses_determiner
            and not (entity.is_plural and article == "a")
            and self._needs_article(entity, link)
        ):
            is_count, is_mass, _ = countability(entity.noun, noun_uses(entity, self._model))
            if not is_mass or (article == "the" and is_count):
                determiner = (leaf("DT", article if is_count else "the"),)
        return names.as_tree(entity, entity.words, sounded(determiner, entity.words))

    def _needs_article(self, entity: Entity, link: str) -> bool:
        """Someone who types articles has left this one out on purpose, as in "a change of subject"."""
        uses = usage.determiner_counts(entity.noun.singular, link) if link and not entity.words[1:] else [0] * N_COLUMNS
        if uses[BARE] > uses[COUNTED] + uses[DEFINITE] or is_adverb(entity.noun.singular):
            return False
        is_thing = entity.noun.kind in _THINGS and "mass" not in entity.noun.traits
        may_be_verb = can_be(plain(entity.words[0].word), "verb", _VERB_SHARE)  # "ways to speed things up"
        return self._is_terse or (is_thing and not may_be_verb)

    def _question(self, words: list[str]) -> Entity:
        """Read "which book", "whose dog" or "how many cakes"."""
        opening = [word.lower() for word in words[: 2 if words[0].lower() == "how" else 1]]
        is_clause = holds_verb(words[len(opening) :]) or not closed.PRONOUNS.keys().isdisjoint(words[1:2])
        if is_clause or " ".join(opening) not in ("which", "what", "whose", "how many", "how much"):
            raise InputError(f"Cannot read the question {quote(' '.join(words))}. Give who, what, or which and a noun.")
        asked = [
            leaf(closed.QUESTION_PRONOUNS.get(opening[0], "WRB"), opening[0]),
            *(leaf("JJ", w) for w in opening[1:]),
        ]
        rest = self._phrase(words[len(opening) :]) if words[len(opening) :] else Entity("", "fixed", ())
        return rest._replace(
            style="question", determiner=(*asked, *rest.determiner), label="WHNP", is_number_fixed=True
        )

    def _cut(self, words: list[str], place: int) -> Entity | None:
        """Read the words from `place` on as what follows a head, if that is what they are."""
        before, word, rest = words[place - 1].lower(), words[place], words[place + 1 :]
        is_count = before in closed.NUMERALS or names.is_figure(before)  # "300 existing treaties", "35 per cent"
        if is_count and (word, *rest[:1]) == ("per", "cent") or is_count and word not in closed.FUNCTION_WORDS:
            return None
        is_head = word == "of" or (before in _STANDING_ALONE and word in closed.PREPOSITIONS - closed.ADJECTIVAL_LINKS)
        if not rest or (before in closed.DETERMINERS and not is_head) or before in closed.PREPOSITIONS:
            return None
        if word in closed.CONJUNCTIONS or (before.endswith(",") and closed.CONJUNCTIONS.intersection(rest)):
            joins_adjectives = (
                len(rest) > 1 and modifier_tag(before.rstrip(",")) == "JJ" and rest[0] not in closed.DETERMINERS
            )
            return None if joins_adjectives else self._joined(words[:place], words[place:])
        if not is_noun_like(words[place - 1].rstrip(",")) and before not in closed.DETERMINERS:
            return None
        if (
            word in closed.ADJECTIVAL_LINKS - closed.PLACE_LINKS
            and rest[0].islower()
            and rest[0] not in closed.FUNCTION_WORDS
        ):
            return None  # "a first round win", "a good down payment"
        if is_link_start(words[place:]) and not _opens_clause(words[place:]):
            return self._linked(self._phrase(words[:place]), words[place:])
        if _opens_clause(words[place:]) and not _is_inside_name_of_thing(before.rstrip(","), words[place:]):
            return self._with_clause(words[:place], words[place:])
        return None

    def _joined(self, first: list[str], rest: list[str]) -> Entity:
        has_comma, conjunction = first[-1].endswith(","), rest[0] if rest[0] in closed.CONJUNCTIONS else ""
        head = self._phrase([*first[:-1], first[-1].rstrip(",")])
        other = self._phrase(rest[bool(conjunction) :])
        tree = self.tree(other)
        tail = (COMMA,) * has_comma + ((leaf("CC", conjunction), tree) if conjunction else tree.children)
        by_last = "or" in rest and "and" not in rest
        agreement = agreement_of(other, other.is_plural) if by_last else "other"
        return Entity("", "fixed", (self.tree(head), *tail), noun=head.noun, agreement=agreement)

    def _linked(self, head: Entity, rest: list[str]) -> Entity:
        size = link_length(rest)
        other = self._phrase(rest[size:])
        last = plain(head.words[-1].word) if head.words else ""
        other = other._replace(chooses_determiner=False) if last in closed.SORTS and rest[0] == "of" else other
        entity = head._replace(tail=head.tail + link_nodes(rest[:size], (self.tree(other, rest[size - 1]),)))
        is_number = last == "number" and words_of(head.determiner) == ["a"]
        if rest[0] == "of" and (last in closed.PARTITIVES or last.endswith("%") or is_number):
            return entity._replace(
                agreement=agreement_of(other, other.is_plural), is_number_fixed=True, noun=other.noun
            )
        return entity if head.style != "pronoun" else _frozen(entity, self.tree(entity))

    def _with_clause(self, first: list[str], rest: list[str]) -> Entity:
        has_comma = first[-1].endswith(",")
        head = self._phrase([*first[:-1], first[-1].rstrip(",")])
        noun = ("people" if head.is_plural else "man") if head.is_person else "things" if head.is_plural else "thing"
        clause = parse_part(f"We like the {noun}", " ".join(rest), self._parse, "SBAR")
        if not any(tag.startswith(("VB", "MD")) for tag in clause[0].tags()):
            raise InputError(f"Cannot read {quote(' '.join(first + rest))} as one thing. Give each thing its own part.")
        is_finite = clause[0].label != "VP"
        tail = (COMMA, *clause, COMMA) if has_comma else clause
        return head._replace(tail=head.tail + tail, is_number_fixed=head.is_number_fixed or is_finite)


def _frozen(entity: Entity, tree: Tree) -> Entity:
    return Entity(
        entity.text, "fixed", tree.children, noun=entity.noun, agreement=agreement_of(entity, entity.is_plural)
    )


def _is_gerund_clause(words: list[str]) -> bool:
    """Is this "eating the cake", rather than "dining table"?"""
    if len(words) < 2 or words[1] == "of":
        return False
    verb = lexicon.read_verb(words[0].lower())[0]
    if words[0].lower() != verb.ing or not lexicon.has("verb", verb.base):
        return False
    takes_object = words[1] in closed.DETERMINERS or words[1] in closed.PRONOUNS
    return takes_object or (usage.main_class(words[0].lower()) == "verb" and is_link_start(words[1:]))


def _opens_clause(words: list[str]) -> bool:
    """After a noun, do these words start a relative clause, a participle or an infinitive?"""
    first, second = words[0], words[1]
    if first in closed.RELATIVE_WORDS or first in closed.DETERMINERS or first in closed.PRONOUNS:
        return any(map(is_finite_verb, words[1:])) or first in closed.RELATIVE_WORDS - {"that"}
    if first == "to":
        return is_infinitive(words[1:])
    verb = lexicon.read_verb(first)[-1]
    if first not in (verb.ing, verb.participle) or not lexicon.has("verb", verb.base):
        return False
    has_object = second in closed.DETERMINERS or second in closed.NUMERALS or second[0].isupper()
    is_verbal = usage.main_class(first) != "noun" and first != verb.base
    return has_object or (
        is_verbal
        and (is_link_start(words[1:]) or first == verb.ing and len(words) == 2 and lexicon.read_noun(second)[1])
    )


def _is_inside_name_of_thing(before: str, words: list[str]) -> bool:
    """Is a participle part of "poor living conditions"? In "man wearing boots" it is not."""
    if len(words) != 2 or not words[0].endswith("ing"):
        return False
    noun = lexicon.read_noun(before)[0]
    is_modifier = (
        is_adjective(before)
        or usage.main_class(before) != "noun"
        or ("mass" in noun.traits and "count" not in noun.traits)
    )
    is_listed = lexicon.has("compound", f"{words[0]} {lexicon.read_noun(words[1])[0].singular}")
    return is_listed or (is_modifier and bool(usage.classes(before)) and noun.kind not in lexicon.ANIMATE)

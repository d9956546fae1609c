"""A noun phrase as users type it: "dog", "two red hats", "Alice", "him", "glass of milk", "the man who left"."""

import re

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.content import names
from mcts_nlg.content.graph import NO_NOUN, Entity, agreement_of
from mcts_nlg.content.parsed import Parse, parse_part
from mcts_nlg.content.words import (
    is_adjective,
    is_finite_verb,
    is_link_start,
    is_noun_like,
    link_length,
    link_nodes,
    modifier_tag,
)
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.determiners import countability
from mcts_nlg.english.leaves import COMMA, JOINER, Nodes, leaf, node, plain
from mcts_nlg.stored.model import Model, most_specific

_OWNER = re.compile(r"(.+?)('s|(?<=s)')")
_COUNTED = re.compile(r"(.*\S)\s*#(\d{1,3})")  # "dog#2"
_NO_MODIFIERS = closed.FUNCTION_WORDS - closed.NUMERALS - closed.CONJUNCTIONS
_NO_HEADS = closed.FUNCTION_WORDS - set("can will might being one while outside inside past round".split())
_LEAST_CAPTION_USES = 5  # of "iphone", for "iPhone" to be a common noun


class NounReader:
    def __init__(self, model: Model, parse: Parse) -> None:
        self._model, self._parse = model, parse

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
                article = _sounded(_determiners(words[:has_article]), names.tagged(words[has_article:]))
                return names.read_name(text, words[has_article:], article)
        if _is_gerund_clause(words):
            clause = parse_part("They talked about", text, self._parse, "S")[0]
            return Entity(text, "fixed", clause.children, label=clause.label)
        for place in range(1, len(words)):
            if found := self._cut(words, place):
                return found
        for place in range(len(words) - 2, -1, -1):
            if owned := _OWNER.fullmatch(words[place]):
                owner = self.fixed_tree(self._phrase([*words[:place], owned[1]]), "the")
                owner = node("NP", *owner.children, leaf("POS", JOINER + owned[2]))
                return self._nominal(words[place + 1 :])._replace(determiner=(owner,), chooses_determiner=False)
        return self._nominal(words)

    def _question(self, words: list[str]) -> Entity:
        """Read "which book", "whose dog" or "how many cakes"."""
        opening = [word.lower() for word in words[: 2 if words[0].lower() == "how" else 1]]
        if " ".join(opening) not in ("which", "what", "whose", "how many", "how much"):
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
        if not rest or (before in closed.DETERMINERS and word != "of") or before in closed.PREPOSITIONS:
            return None
        if word in closed.CONJUNCTIONS or (before.endswith(",") and closed.CONJUNCTIONS.intersection(rest)):
            joins_adjectives = (
                len(rest) > 1 and modifier_tag(before.rstrip(",")) == "JJ" and rest[0] not in closed.DETERMINERS
            )
            return None if joins_adjectives else self._joined(words[:place], words[place:])
        if not is_noun_like(words[place - 1].rstrip(",")) and not (word == "of" and before in closed.DETERMINERS):
            return None
        if word in closed.ADJECTIVAL_LINKS - closed.PLACE_LINKS and rest[0].islower() and rest[0] not in closed.FUNCTION_WORDS:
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
        tree = self.fixed_tree(other, "a")
        tail = (COMMA,) * has_comma + ((leaf("CC", conjunction), tree) if conjunction else tree.children)
        by_last = "or" in rest and "and" not in rest
        agreement = agreement_of(other, other.is_plural) if by_last else "other"
        return Entity("", "fixed", (self.fixed_tree(head, "a"), *tail), noun=head.noun, agreement=agreement)

    def _linked(self, head: Entity, rest: list[str]) -> Entity:
        size = link_length(rest)
        other = self._phrase(rest[size:])
        entity = head._replace(tail=link_nodes(rest[:size], (self.fixed_tree(other, "a"),)))
        last = plain(head.words[-1].word) if head.words else ""
        if rest[0] == "of" and (last in closed.PARTITIVES or last.endswith("%") or head.text == "a number"):
            return entity._replace(
                agreement=agreement_of(other, other.is_plural), is_number_fixed=True, noun=other.noun
            )
        return entity if head.style != "pronoun" else _frozen(entity, self.fixed_tree(entity, "a"))

    def _with_clause(self, first: list[str], rest: list[str]) -> Entity:
        has_comma = first[-1].endswith(",")
        head = self._phrase([*first[:-1], first[-1].rstrip(",")])
        noun = ("people" if head.is_plural else "man") if head.is_person else "things" if head.is_plural else "thing"
        clause = parse_part(f"We like the {noun}", " ".join(rest), self._parse, "SBAR")
        if not any(tag.startswith(("VB", "MD")) for tag in clause[0].tags()):
            raise InputError(f"Cannot read {quote(' '.join(first + rest))} as one thing. Give each thing its own part.")
        is_finite = clause[0].label != "VP"
        tail = (COMMA, *clause, COMMA) if has_comma else clause
        return head._replace(tail=tail, is_number_fixed=head.is_number_fixed or is_finite)

    def _nominal(self, words: list[str]) -> Entity:
        """Read determiners, modifiers and a head."""
        text, n_leading = " ".join(words), _count_determiners(words)
        determiner, (*before, head) = _determiners(words[:n_leading]), words[n_leading:]
        numbers = [_number_of(word.lower()) for word in words[:n_leading]]
        number = next(filter(None, reversed(numbers)), None)
        if self._is_name(words[n_leading:], bool(determiner), number):
            return names.read_name(text, words[n_leading:], determiner or _article_of_described(words))
        _check_nominal(text, before, head)
        noun, is_plural = usage.read_noun(head.lower())
        if head.isupper() and is_plural:  # "the IRS"
            noun, is_plural = lexicon.noun(head.lower()), False
        if number == "singular" and is_plural and "plural_only" not in noun.traits and lexicon.has("noun", head):
            noun, is_plural = lexicon.noun(head), False
        if number == "singular" and is_plural and noun.singular != noun.plural:
            raise InputError(f"The determiner and the noun of {quote(text)} differ in number. Change one of them.")
        modifiers = tuple(each for word in before for each in _modifier(word))
        last = modifiers[-1] if modifiers else leaf("", "")
        known_as, kind = lexicon.names_of(noun, plain(last.word), last.label.startswith("NN"))
        singular = () if "plural_only" in noun.traits else (*modifiers, leaf("NN", _cased(noun.singular, head)))
        plural = (*modifiers, leaf("NNS", _cased(noun.plural, head)))
        is_plural = number == "plural" or is_plural
        entity = Entity(text, "common", singular, plural, noun._replace(kind=kind), known_as, is_plural, bool(number))
        return entity._replace(determiner=determiner, chooses_determiner=not determiner)

    def _is_name(self, words: list[str], has_determiner: bool, number: str | None) -> bool:
        head = words[-1]
        if names.is_figure(head) and len(words) > 1:  # "gate 12"
            return True
        if head.islower() or number is not None or not any(map(str.isupper, head)):
            return False
        if head.isupper() and len(head) > 1:
            return head.lower() not in closed.ACRONYMS and not has_determiner
        if head[0].islower() or head[:-1].isupper():  # "iPhone" and "TVs", but "eBay"
            singular = lexicon.read_noun(head.lower())[0].singular
            return singular not in closed.ACRONYMS and sum(self._model.row("noun", singular)) < _LEAST_CAPTION_USES
        return True

    def fixed_tree(self, entity: Entity, article: str) -> Tree:
        """Return the one wording of a noun inside another part. A count noun that has no determiner gets `article`."""
        determiner = entity.determiner
        if entity.chooses_determiner and not (entity.is_plural and article == "a"):
            is_count, is_mass, _ = countability(entity.noun, noun_uses(entity, self._model))
            if not is_mass or (article == "the" and is_count):
                determiner = (leaf("DT", article if is_count else "the"),)
        return names.as_tree(entity, entity.words, _sounded(determiner, entity.words))


def _sounded(determiner: Nodes, words: Nodes) -> Nodes:
    """Spell a closing "a" as the next word needs. The search does that only for the articles that it chooses."""
    if not (words and determiner and determiner[-1].word == "a" and lexicon.takes_an(words[0].leaves()[0].word or "")):
        return determiner
    return (*determiner[:-1], leaf("DT", "an"))


def measure_of(noun: str) -> Entity:
    words = (leaf("DT", "a"), leaf("NN", noun), leaf("IN", "of"))
    return Entity(f"{noun} of", "fixed", words, noun=NO_NOUN._replace(kind="amount"))


def noun_uses(entity: Entity, model: Model, prefers_prose: bool = False) -> list[int]:
    """Return the counts of a noun's determiners: in the generator's corpus, or else in general prose."""
    own, general = model.specific_row("noun", entity.names), most_specific(map(usage.determiner_counts, entity.names))
    return most_specific([general, own, general] if prefers_prose else [own, general])


def _frozen(entity: Entity, tree: Tree) -> Entity:
    return Entity(
        entity.text, "fixed", tree.children, noun=entity.noun, agreement=agreement_of(entity, entity.is_plural)
    )


def closed_class(text: str) -> Entity | None:
    lower = text.lower()
    if text.isupper() and len(text) > 1:  # "US", "IT" and "WHO" are names.
        return None
    if pronoun := closed.PRONOUNS.get(lower):
        noun, words = NO_NOUN._replace(kind="other" if lower == "it" else "person"), (leaf("PRP", pronoun.object),)
        is_plural = pronoun.agreement == "other" and lower != "you"
        return Entity(text, "pronoun", words, words, noun, (), is_plural, agreement=pronoun.agreement, pronoun=pronoun)
    if lower in ("who", "whom", "what"):
        noun = NO_NOUN._replace(kind="other" if lower == "what" else "person")
        return Entity(text, "question", (leaf("WP", lower),), noun=noun, label="WHNP")
    if lower in closed.INDEFINITE_PEOPLE or lower in closed.INDEFINITE_THINGS:
        kind = "person" if lower in closed.INDEFINITE_PEOPLE else "other"
        leaves = tuple(leaf("DT" if word == "no" else "NN", word) for word in lower.split())
        return Entity(text, "fixed", leaves, noun=NO_NOUN._replace(kind=kind), names=("person",) * (kind == "person"))
    if lower in closed.DAY_WORDS:
        return Entity(text, "fixed", (leaf("NN", lower),), noun=NO_NOUN._replace(kind="time"))
    if lower in closed.REFLEXIVES:
        return Entity(text, "reflexive", tuple(map(leaf, ("DT", "JJ") if " " in lower else ("PRP",), lower.split())))
    if lower in ("a", "an", "the", "every", "no", *closed.POSSESSIVES):
        raise InputError(f"{quote(lower)} needs a noun after it.")
    if lower in ("dozen", "hundred", "thousand", "million"):
        return Entity(text, "fixed", (leaf("NNS", f"{lower}s"),), agreement="other")
    if lower in closed.DETERMINERS or lower in closed.NUMERALS or lower in ("none", "half"):
        agreement = "other" if _number_of(lower) == "plural" or lower in ("all", "some", "most") else "third"
        return Entity(text, "fixed", _determiners([lower]), agreement=agreement)
    return None


def _article_of_described(words: list[str]) -> Nodes:
    """An adjective makes "the tall Frenchman" of a name, unless it is a first name or a place: "ancient Rome"."""
    name = " ".join(word for word in words if not word.islower()).lower()
    is_own = lexicon.has("name", name.partition(" ")[0]) or lexicon.has("thing", name)
    return (
        _determiners(["the"])
        if is_adjective(words[0]) and words[0].islower() and words[-1].istitle() and not is_own
        else ()
    )


def _count_determiners(words: list[str]) -> int:
    if len(words) == 2 and lexicon.has("compound", " ".join(words)) and words[0] in closed.ADJECTIVAL_DETERMINERS:
        return 0  # "multiple sclerosis"
    for place, word in enumerate(word.lower() for word in words[:-1]):
        is_year = names.YEAR.fullmatch(word) and not lexicon.read_noun(words[-1].lower())[1]  # "a 1965 novel"
        is_measure = (names.NUMBER.fullmatch(word) or word in closed.NUMERALS) and _measures(words, place)
        is_quantity = word in closed.DETERMINERS or word in closed.NUMERALS or names.NUMBER.fullmatch(word)
        is_rough = (
            word in closed.ROUGH_WORDS | closed.PREDETERMINERS and _count_determiners(words[place + 1 :]) > 0
        )  # "about 50 people"
        is_degree = word in ("more", "most") and _is_compared(words[place + 1 :])
        if not (is_quantity or is_rough) or is_year or is_measure or is_degree:
            return place
    return len(words) - 1


def _measures(words: list[str], place: int) -> bool:
    """Is the number at `place` part of a modifier, as in "a 5 km walk" and "ten minute break"?"""
    if usage.read_noun(words[-1].lower())[1] or words[place] in ("1", "one"):
        return False
    if "." in words[place] or (place and _number_of(words[place - 1].lower()) == "singular"):
        return True
    unit = words[place + 1].lower()  # `2 school bus` counts buses.
    return len(words) > place + 2 and (unit == "per" or lexicon.noun(unit).kind == "time")


def _is_compared(words: list[str]) -> bool:
    """After "most", "beautiful city" is, since no quantity of one city can be meant."""
    noun, is_plural = lexicon.read_noun(words[-1].lower())
    return bool(words[1:]) and is_adjective(words[0]) and not is_plural and "mass" not in noun.traits


def _number_of(determiner: str) -> str | None:
    is_numeral = determiner in closed.NUMERALS or names.NUMBER.fullmatch(determiner)
    return closed.DETERMINERS.get(determiner, "plural" if is_numeral else None)


def _determiners(words: list[str]) -> Nodes:
    return tuple(leaf(_determiner_tag(word), "a" if word == "an" else word) for word in map(str.lower, words))


def _determiner_tag(word: str) -> str:
    if word in closed.POSSESSIVES:
        return "PRP$"
    if word in closed.ADJECTIVAL_DETERMINERS or word in closed.ROUGH_WORDS | closed.PREDETERMINERS - {"half"}:
        return "JJ" if word in closed.DETERMINERS else "RB"
    return "DT" if word in (*closed.DETERMINERS, "none", "half") and word not in ("one", "1") else "CD"


def _modifier(word: str) -> Nodes:
    bare = word.rstrip(",")
    return (leaf(modifier_tag(bare), bare), COMMA) if bare != word and bare else (leaf(modifier_tag(word), word),)


def _check_nominal(text: str, modifiers: list[str], head: str) -> None:
    """Refuse what cannot be a noun phrase, such as "quickly" or "the dog barked"."""
    stray = [word for word in modifiers if word in _NO_MODIFIERS]
    stray = [word for word in stray if not usage.main_class(word) or word in closed.PRONOUNS or word in closed.BE_FORMS]
    is_noun = is_noun_like(head) and head not in _NO_HEADS
    if stray or not is_noun or not any(map(str.isalnum, head)):
        raise InputError(f"Cannot read {quote(text)} as a noun phrase. End it in a noun, or put it in double quotes.")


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
        return usage.main_class(second) == "verb" and lexicon.has("verb", second)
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
    """Is a participle part of "poor living conditions" or "music streaming services"? In "man wearing boots" it is not."""
    if len(words) != 2 or not words[0].endswith("ing"):
        return False
    noun = lexicon.read_noun(before)[0]
    is_modifier = is_adjective(before) or usage.main_class(before) != "noun" or ("mass" in noun.traits and "count" not in noun.traits)
    is_listed = lexicon.has("compound", f"{words[0]} {lexicon.read_noun(words[1])[0].singular}")
    return is_listed or (is_modifier and bool(usage.classes(before)) and noun.kind not in lexicon.ANIMATE)


def _cased(form: str, given: str) -> str:
    """Spell `form` with the capitals of the word that it came from: iPhones, TVs."""
    return "".join(g if g.lower() == f else f for f, g in zip(form, given.ljust(len(form)), strict=False))

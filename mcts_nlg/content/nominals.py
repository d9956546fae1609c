"""A typed noun phrase with nothing after its head: "him", "Alice", "two red hats"."""

from gvae.errors import InputError, quote
from mcts_nlg.content import names
from mcts_nlg.content.graph import NO_NOUN, Entity
from mcts_nlg.content.words import can_be, is_adjective, is_noun_like, modifier_tag
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.leaves import COMMA, Nodes, leaf, plain, words_of
from mcts_nlg.stored.model import Model, most_specific

_NO_MODIFIERS = closed.FUNCTION_WORDS - closed.NUMERALS - closed.CONJUNCTIONS
_NO_HEADS = closed.FUNCTION_WORDS - set("can will might being one while outside inside past round".split())
_LEAST_CAPTION_USES = 5  # of "iphone", for "iPhone" to be a common noun
_NEVER_INSIDE = {
    "a",
    "an",
    "the",
    "that",
    "whatever",
    *closed.POSSESSIVES,
    *closed.REFLEXIVES,
    *closed.INDEFINITE_PEOPLE,
    *closed.INDEFINITE_THINGS,
    *closed.PRONOUNS,
    *closed.BE_FORMS,
}
_OFTEN_SEEN, _OFTEN_PICTURED = 5, 20  # uses in prose; and as a noun in captions, which "remote" has
_NOUN_SHARE = 0.15  # of an adjective's or adverb's uses, for it to take an article


def read_nominal(words: list[str], model: Model) -> Entity:
    """Read determiners, modifiers and a head."""
    text, n_leading = " ".join(words), _count_determiners(words)
    determiner, (*before, head) = tag_determiners(words[:n_leading]), words[n_leading:]
    numbers = [_number_of(word.lower()) for word in words[:n_leading]]
    number = next(filter(None, reversed(numbers)), None)
    if _is_name(words[n_leading:], bool(determiner), number, model):
        return names.read_name(text, words[n_leading:], determiner or _article_of_described(words))
    _check_nominal(text, before, head)
    noun, is_plural = usage.read_noun(head.lower())
    if head.isupper() and is_plural:  # "the IRS"
        noun, is_plural = lexicon.noun(head.lower()), False
    has_singular = lexicon.has("noun", head) and (head != noun.plural or "plural_only" not in noun.traits)
    if number == "singular" and is_plural and has_singular:  # "a means", "an overall"
        noun, is_plural = lexicon.noun(head), False
    if number == "singular" and is_plural and noun.singular != noun.plural:
        raise InputError(f"The determiner and the noun of {quote(text)} differ in number. Change one of them.")
    modifiers = tuple(each for word in before for each in _modifier(word))
    last = modifiers[-1] if modifiers else leaf("", "")
    known_as, kind = lexicon.names_of(noun, plain(last.word), last.label.startswith("NN"))
    singular = () if "plural_only" in noun.traits else (*modifiers, leaf("NN", _cased(noun.singular, head)))
    plural = (*modifiers, leaf("NNS", _cased(noun.plural, head)))
    if number == "plural" and not is_plural and any(usage.read_noun(word.lower())[1] for word in before[:1]):
        raise InputError(f"Cannot find the noun of {quote(text)}. End it in a noun, or put it in double quotes.")
    if number == "plural" and not is_plural and not lexicon.has("noun", head.lower()) and not head.isalpha():
        return Entity(text, "fixed", (*determiner, *modifiers, leaf("NN", head)))  # "ten o'clock", "10 p.m."
    is_plural = number == "plural" or is_plural
    entity = Entity(text, "common", singular, plural, noun._replace(kind=kind), known_as, is_plural, bool(number))
    if words_of(determiner) == ["the"] and noun.kind == "people" and not is_plural and _is_seldom_noun(head):
        entity = entity._replace(agreement="other", is_number_fixed=True)  # "the poor"
    return entity._replace(determiner=determiner, chooses_determiner=not (determiner or _is_no_noun(entity, model)))


def _is_seldom_noun(word: str) -> bool:
    return lexicon.has("adjective", word) and not can_be(word, "noun", _NOUN_SHARE)


def _is_no_noun(entity: Entity, model: Model) -> bool:
    """Is its head a word that takes no article, as in "deserves better" and "from verbal to visual"?"""
    head = plain(entity.words[-1].word)
    is_other = usage.main_class(head) in ("adjective", "adverb") and not can_be(head, "noun", _NOUN_SHARE)
    is_other = is_other and sum(lexicon.class_counts(head)) >= _OFTEN_SEEN
    is_figure = (
        head[0].isdigit() and head[-1] != "s" and not entity.words[1:] and not lexicon.has("noun", head)
    )  # "30kg"
    return (
        is_figure
        or (is_other and sum(model.specific_row("noun", entity.names)) < _OFTEN_PICTURED)
        or closed.NUMERALS.issuperset(head.split("-"))
    )


def _is_name(words: list[str], has_determiner: bool, number: str | None, model: Model) -> bool:
    head = words[-1]
    if names.is_figure(head) and len(words) > 1:  # "gate 12", but not "adults aged 16"
        return not any(map(_is_plural_noun, words))
    if head.islower() or number is not None or not any(map(str.isupper, head)):
        return False
    if head.isupper() and len(head) > 1:
        return head.lower() not in closed.ACRONYMS and not has_determiner
    if head[0].islower() or head[:-1].isupper():  # "iPhone" and "TVs", but "eBay"
        singular = lexicon.read_noun(head.lower())[0].singular
        return singular not in closed.ACRONYMS and sum(model.row("noun", singular)) < _LEAST_CAPTION_USES
    return True


def sounded(determiner: Nodes, words: Nodes) -> Nodes:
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
    if lower in closed.OWNED:
        return Entity(text, "fixed", (leaf("PRP", lower),))
    if lower in closed.DAY_WORDS:
        return Entity(text, "fixed", (leaf("NN", lower),), noun=NO_NOUN._replace(kind="time"))
    if lower in closed.REFLEXIVES:
        return Entity(text, "reflexive", tuple(map(leaf, ("DT", "JJ") if " " in lower else ("PRP",), lower.split())))
    if lower in ("a", "an", "the", "every", "no", *closed.POSSESSIVES):
        raise InputError(f"{quote(lower)} needs a noun after it.")
    if lower in ("dozen", "hundred", "thousand", "million", "billion"):
        return Entity(text, "fixed", (leaf("NNS", f"{lower}s"),), agreement="other")
    if lower in closed.DETERMINERS or lower in closed.NUMERALS or lower in ("none", "half"):
        agreement = "other" if _number_of(lower) == "plural" or lower in ("all", "some", "most") else "third"
        return Entity(text, "fixed", tag_determiners([lower]), agreement=agreement)
    return None


def _article_of_described(words: list[str]) -> Nodes:
    """An adjective makes "the tall Frenchman" of a name, unless it is a first name or a place: "ancient Rome"."""
    name = " ".join(word for word in words if not word.islower()).lower()
    is_own = lexicon.has("name", name.partition(" ")[0]) or lexicon.has("thing", name)
    return (
        tag_determiners(["the"])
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
        is_rough = is_rough or (word == "only" and not place and usage.read_noun(words[-1].lower())[1])  # "only cars"
        is_named = place > 0 and words[place].istitle()  # "the Five Rams Statue"
        is_degree = word in ("more", "most") and _is_compared(words[place + 1 :])
        if not (is_quantity or is_rough) or is_year or is_measure or is_degree or is_named:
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


def tag_determiners(words: list[str]) -> Nodes:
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


def _is_plural_noun(word: str) -> bool:
    return word.islower() and usage.main_class(word) == "noun" and usage.read_noun(word)[1]


def _check_nominal(text: str, modifiers: list[str], head: str) -> None:
    """Refuse what cannot be a noun phrase, such as "quickly" or "the dog barked"."""
    stray = [word for word in modifiers if word in _NO_MODIFIERS or word in _NEVER_INSIDE]
    stray = [word for word in stray if not usage.main_class(word) or word in _NEVER_INSIDE]
    pairs = zip(modifiers, [*modifiers[1:], head], strict=False)  # In "the allergens present", the head comes first.
    stray += [word for word, after in pairs if _is_plural_noun(word) and usage.main_class(after) not in ("noun", "")]
    is_noun = (
        is_noun_like(head)
        and head not in _NO_HEADS
        and head not in closed.REFLEXIVES
        and not names.NUMBER.fullmatch(head)
    )
    if stray or not is_noun or not any(map(str.isalnum, head)):
        raise InputError(f"Cannot read {quote(text)} as a noun phrase. End it in a noun, or put it in double quotes.")


def _cased(form: str, given: str) -> str:
    """Spell `form` with the capitals of the word that it came from: iPhones, TVs."""
    return "".join(g if g.lower() == f else f for f, g in zip(form, given.ljust(len(form)), strict=False))

"""A noun phrase of a parsed sentence as an entity. Its words stay as they are; only its head and number are read."""

import unicodedata

from gvae.syntax.tree import Tree
from mcts_nlg.content import names
from mcts_nlg.content.graph import NO_NOUN, Entity
from mcts_nlg.content.nominals import closed_class
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.leaves import JOINER, Nodes, leaf, plain, text_of, words_of

_DETERMINER_TAGS = ("DT", "PDT", "PRP$", "CD", "QP", "NP")
_ORDINALS = ("first", "last", "latter", "former", "same", "other")


def entity_of(phrase: Tree) -> Entity:
    text = text_of([phrase])
    is_one_word = len(phrase.leaves()) == 1 and phrase.tags()[0] not in ("NNP", "EX")
    is_determiner = plain(text) in closed.POSSESSIVES - {"her"} | {"a", "an", "the", "no", "every", "one"}
    if is_one_word and not is_determiner and (known := closed_class(text)):
        return known if known.style != "fixed" else known._replace(singular=phrase.children)
    if phrase.label == "WHNP":
        return Entity(text, "question", phrase.children, label="WHNP", agreement=_agreement(phrase))
    if words_of([phrase]) in (["each", "other"], ["one", "another"]):
        return Entity(text, "reflexive", phrase.children)
    core, tail = _split(phrase)
    head = core.children[-1] if core.children else core
    if (
        phrase.label == "NP"
        and head.label in ("NN", "NNS")
        and plain(head.word) == head.word
        and _agreement(core) == _agreement(phrase)
        and not _is_joined(core)
    ):
        return _common(text, core, tail)
    if phrase.label == "NP" and all(tag.startswith("NNP") or tag == "DT" for tag in phrase.tags()):
        size = int(phrase.tags()[0] == "DT")
        name = names.read_name(
            text, [(each.word or "").strip(JOINER) for each in phrase.leaves()[size:]] or [text], phrase.children[:size]
        )
        return Entity(text, "name", phrase.children, noun=name.noun, agreement="other" if name.is_plural else "third")
    kind = lexicon.read_noun(plain(head.word))[0].kind if head.is_leaf else "other"
    noun = NO_NOUN._replace(kind="amount" if {"CD", "$"}.issuperset(phrase.tags()) else kind)
    return Entity(text, "fixed", phrase.children, noun=noun, agreement=_agreement(phrase), label=phrase.label)


def _split(phrase: Tree) -> tuple[Tree, Nodes]:
    """Return the innermost phrase around the head, and all that follows it."""
    first = phrase.children[0]
    if phrase.label == first.label == "NP" and first.children[-1].label != "POS" and not _is_joined(phrase):
        core, tail = _split(first)
        return core, tail + phrase.children[1:]
    return phrase, ()


def _is_joined(phrase: Tree) -> bool:
    """Is this "cats and dogs", rather than "black and white cats"?"""
    pairs = zip(phrase.children, phrase.children[1:], strict=False)
    return any(
        after.label in ("CC", "CONJP") and (own.label.startswith(("NN", "NP", "PRP")) or own.label == ",")
        for own, after in pairs
    )


def _common(text: str, core: Tree, tail: Nodes) -> Entity:
    *before, head = core.children
    size = next(
        (
            place
            for place, each in enumerate(before)
            if each.label not in _DETERMINER_TAGS and plain(each.word) not in closed.DETERMINERS
        ),
        len(before),
    )
    determiner, modifiers = tuple(before[:size]), tuple(before[size:])
    noun, _ = lexicon.read_noun(plain(head.word))
    is_plural = _agreement(core) == "other"
    singular, plural = (
        (head if not is_plural else leaf("NN", noun.singular)),
        (head if is_plural else leaf("NNS", noun.plural)),
    )
    is_numbered = any(
        each.label in ("CD", "QP") or closed.DETERMINERS.get(plain(each.word))
        for each in determiner
        if plain(each.word) not in ("a", "an")
    )
    has_clause = any(node.label == "SBAR" for each in tail for node in each.nodes())
    entity = Entity(text, "common", (*modifiers, singular), (*modifiers, plural), noun, (noun.singular,), is_plural)
    return entity._replace(
        is_number_fixed=is_numbered or has_clause or "plural_only" in noun.traits, determiner=determiner, tail=tail
    )


def _agreement(phrase: Tree) -> str:
    """Return "third" or "other", as the verb would have it after this subject."""
    return "other" if _is_many(phrase) else "third"


def _is_many(phrase: Tree) -> bool:
    if phrase.label not in ("NP", "WHNP"):
        return False
    if _is_joined(phrase):
        conjunction = next(plain(each.leaves()[0].word) for each in phrase.children if each.label in ("CC", "CONJP"))
        nominals = [each for each in phrase.children if each.label == "NP"] or [Tree("NP", phrase.children[-1:])]
        return conjunction == "and" or _is_many(nominals[-1])
    core, tail = _split(phrase)
    if core is phrase:
        return _has_plural_head(phrase)
    has_whole = (
        bool(tail) and words_of(tail[:1])[0] == "of" and [each.label for each in tail[0].children[-1:]] == ["NP"]
    )
    return _is_many(tail[0].children[-1] if has_whole and _is_part(words_of([core])) else core)


def _is_part(words: list[str]) -> bool:
    """Does what follows "of" decide the number, as in "a lot of dogs" and "two thirds of the cake"?"""
    is_share = words[-1].removesuffix("s") in closed.FRACTIONS or words[-1] in ("cent", "couple", "total")
    return is_share or words[-1] in closed.PARTITIVES or (words[0], words[-1]) == ("a", "number")


def _has_plural_head(phrase: Tree) -> bool:
    heads = [each for each in phrase.leaves() if each.label.startswith(("NN", "CD", "PRP", "DT", "JJ", "$"))]
    nouns = [each for each in phrase.children if each.label.startswith("NN")]
    head = (nouns or heads or phrase.leaves())[-1]
    tag, word = head.label, plain(head.word)
    is_sum = any(unicodedata.category(own[0]) == "Sc" for own in words_of([phrase]))
    if word == "%" or (is_sum and not any(each.word and each.word.isalpha() for each in nouns)):
        return False
    if tag == "PRP" and word in closed.PRONOUNS:
        return closed.PRONOUNS[word].agreement != "third"
    if tag.startswith("NNP"):
        spelt = [(each.word or "").strip(JOINER) for each in phrase.leaves() if each.label.startswith("NNP")]
        determiner = phrase.children[:1] if phrase.tags()[0] == "DT" else ()
        return tag == "NNPS" and names.read_name("", spelt, determiner).is_plural
    if tag.startswith("NN"):
        noun, looks_plural = lexicon.read_noun(word)
        is_unknown = not lexicon.has("noun", word)
        is_plural = tag == "NNS" and word != "news" and (looks_plural or noun.plural == noun.singular or is_unknown)
        return is_plural or (looks_plural and is_unknown) or word in ("people", "police")
    is_count = tag == "CD" and word not in ("one", "1") and not names.YEAR.fullmatch(word)
    is_class = tag == "JJ" and words_of([phrase])[0] == "the" and word not in _ORDINALS  # "the poor"
    return is_count or is_class or closed.DETERMINERS.get(word) == "plural" or word in ("some", "most", "others")

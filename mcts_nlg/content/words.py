"""What a typed word can be, and how the words that link a verb or a noun to a noun are bracketed."""

from collections.abc import Sequence

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.leaves import Nodes, leaf, node

_LEAST_SHARE = 0.02  # of a word's uses, for a class to count


def can_be(word: str, word_class: str, least: float = _LEAST_SHARE) -> bool:
    return usage.classes(word).get(word_class, -1) >= least


def is_noun_like(word: str) -> bool:
    """Can it be the head of a noun phrase? A name or an invented word can."""
    classes = usage.classes(word)
    is_gerund = word.endswith("ing") and "verb" in classes
    is_closed = word in closed.PRONOUNS or word in closed.NUMERALS or word in closed.INDEFINITE_PEOPLE
    is_converted = set(classes) == {"verb"} and word == lexicon.read_verb(word)[0].base  # "an x-ray"
    return not word.islower() or not classes or "noun" in classes or is_gerund or is_converted or is_closed


def is_adverb(word: str) -> bool:
    is_derived = word.endswith("ly") and word.islower() and not usage.classes(word)
    return (usage.main_class(word) == "adverb" or is_derived) and word not in closed.PREPOSITIONS


def is_adjective(word: str) -> bool:
    return word in closed.COLOURS or usage.main_class(word) == "adjective"


def is_finite_verb(word: str) -> bool:
    """Is it more likely a verb with a tense than anything else?"""
    if word.removesuffix("n't") in closed.AUXILIARIES or word.endswith("n't"):
        return True
    return usage.main_class(word) == "verb" and any(word != verb.ing for verb in lexicon.read_verb(word))


def modifier_tag(word: str) -> str:
    if word in closed.CONJUNCTIONS:
        return "CC"
    if word[0].isdigit() or word in closed.NUMERALS:
        return "CD"
    if word[0].isupper():
        return "JJ" if lexicon.has("adjective", word.lower()) or word.endswith(("ian", "ese", "ish")) else "NNP"
    if is_adjective(word) or word in closed.SHADES:
        return "JJ"
    if is_adverb(word):
        return "RB"
    if lexicon.has("noun", lexicon.read_noun(word)[0].singular):
        return "NN"
    return "VBN" if word.endswith("ed") else "VBG" if word.endswith("ing") else "JJ"


def is_link_start(words: Sequence[str]) -> bool:
    """Do these words start with a preposition, which may be of several words?"""
    opens = words[0] in closed.PREPOSITION_OPENERS and len(words) > 1 and words[1] in ("to", "of", "from", "with")
    return opens or words[0] in closed.PREPOSITIONS


def link_length(words: Sequence[str]) -> int:
    """Return how many of the first words make up a preposition, such as "in front of". One word is left after it."""
    size = 1
    while size < len(words) - 1:
        if words[size] in closed.PREPOSITIONS - closed.ROUGH_WORDS and size < 2:
            size += 1
        elif words[size] in closed.BARE_LINK_NOUNS and words[size + 1] == "of" and size + 2 < len(words):
            return size + 2
        else:
            break
    return size


def with_articles(link: Sequence[str]) -> tuple[str, ...]:
    """Turn "on side of" into "on the side of". "On top of" stays as it is."""
    words = list(link)
    is_bare = len(words) > 2 and words[-1] == "of" and words[-3] in closed.PREPOSITIONS
    if is_bare and words[-2] not in closed.BARE_LINK_NOUNS | closed.PREPOSITIONS:
        words.insert(-2, "the")
    return tuple(words)


def link_nodes(words: Sequence[str], target: Nodes, in_phrase: bool = False) -> Nodes:
    """Bracket the words before `target` as the treebank does. `in_phrase` makes a noun among them its head."""
    if not words:
        return target
    first, *rest = words
    if first == "to" and rest and rest[1:2] != ["of"] and lexicon.has("verb", rest[0]):
        return (
            node("S", node("VP", leaf("TO", first), node("VP", leaf("VB", rest[0]), *link_nodes(rest[1:], target)))),
        )
    if first in closed.PREPOSITIONS:
        return (node("PP", leaf("IN", first), *link_nodes(rest, target, in_phrase=True)),)
    if first in closed.PREPOSITION_OPENERS or is_adverb(first):
        return (node("ADVP", leaf("RB", first)), *link_nodes(rest, target))
    end = next((place for place, word in enumerate(words) if word in closed.PREPOSITIONS), len(words))
    noun = Tree("NP", tuple(_noun_leaf(word, place == end - 1) for place, word in enumerate(words[:end])))
    following = link_nodes(words[end:], target)
    return (node("NP", noun, *following),) if in_phrase and words[end:] else (noun, *following)


def _noun_leaf(word: str, is_head: bool) -> Tree:
    if word in closed.DETERMINERS or word in closed.PRONOUNS:
        return leaf("DT" if word in closed.DETERMINERS else "PRP", word)
    return leaf(("NN" if word.islower() else "NNP") if is_head else modifier_tag(word), word)

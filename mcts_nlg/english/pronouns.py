"""The pronoun that stands for a noun, and the form that a pronoun takes in its place."""

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed
from mcts_nlg.english.closed import Pronoun
from mcts_nlg.english.leaves import plain
from mcts_nlg.english.lexicon import Noun


def pronoun_for(noun: Noun, is_plural: bool) -> Pronoun:
    """One person whose sex is unknown is "they"."""
    if is_plural or (noun.kind == "people" and noun.plural):  # A name has no plural, and a named group is "it".
        return closed.PRONOUNS["they"]
    if noun.kind != "person":
        return closed.PRONOUNS["it"]
    return closed.PRONOUNS["she" if "female" in noun.traits else "he" if "male" in noun.traits else "they"]


def called(noun: Noun, pronoun: str) -> Noun:
    """Return the noun as one that "he", "she" or "it" stands for."""
    if pronoun in ("he", "she"):
        sex = "male" if pronoun == "he" else "female"
        return noun._replace(kind="person", traits=noun.traits - {"male", "female"} | {sex})
    return noun._replace(kind="other") if pronoun == "it" and noun.kind in ("person", "people") else noun


def in_case(phrase: Tree, is_subject: bool) -> Tree:
    """Give a noun phrase that is a pronoun, or joins pronouns with "and", the form of a subject or an object."""
    if phrase.label == "PRP" and (pronoun := closed.PRONOUNS.get(plain(phrase.word))):
        return phrase._replace(word=pronoun.subject if is_subject else pronoun.object)
    if phrase.label != "NP":
        return phrase
    is_joined = any(child.label == "CC" for child in phrase.children)
    size = len(phrase.children) if is_joined else 1
    return phrase._replace(
        children=(*(in_case(c, is_subject) for c in phrase.children[:size]), *phrase.children[size:])
    )

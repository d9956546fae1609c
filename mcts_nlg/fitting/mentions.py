"""Noun phrases and prepositional phrases, taken apart."""

from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.determiners import BARE, COUNTED, DEFINITE, POSSESSED, Determiners

_MARKS = (".", ",", ":")
_LINK_NOUNS = ("front", "top")


class Mention(NamedTuple):
    """A noun phrase with a noun for its head."""

    names: tuple[str, ...]  # as `lexicon.names_of` gives them; the last is the most general
    kind: str
    plural: bool
    determiner: int  # a column of `Determiners`, or -1 after a measure
    modifiers: tuple[Tree, ...]  # between the determiner and the head
    is_compound: bool  # The last modifier changes what the head means, as in "teddy bear".
    owner: Tree | None
    head: Tree
    measure: Tree | None = None
    of: Tree | None = None
    partners: tuple[Tree, ...] = ()


def word(node: Tree) -> str:
    return (node.word or "").lower()


def is_noun(node: Tree) -> bool:
    return node.label.startswith("NN")


def lemma_of(verb: Tree) -> str:
    if word(verb) in closed.BE_FORMS:
        return "be"
    return lexicon.read_verb(word(verb))[-1 if verb.label in ("VBD", "VBN") else 0].base


def _is_layered(phrase: Tree) -> bool:
    """Is this NP another NP with something after it? A possessor does not count."""
    first = phrase.children[0]
    return phrase.label == first.label == "NP" and first.children[-1].label != "POS"


def _is_of(node: Tree) -> bool:
    return node.label == "PP" and word(node.children[0]) == "of"


def trim(node: Tree) -> tuple[Tree, list[Tree]]:
    """Cut off what trails the phrase's noun, except "of ...". Parsers attach such phrases almost at random."""
    children = [child for child in node.children if child.label != "."]
    if not children:
        return node, []
    if _is_layered(node) and not any(child.label == "CC" for child in children):
        core, lifted = trim(children[0])
        rest = [child for child in children[1:] if child.label not in _MARKS]
        if rest and not lifted and _is_of(rest[0]):
            of, lifted = trim(rest[0])
            return Tree("NP", (core, of)), lifted + rest[1:]
        return core, lifted + rest
    if children[-1].label in ("NP", "PP"):
        last, lifted = trim(children[-1])
        return Tree(node.label, (*children[:-1], last)), lifted
    return Tree(node.label, tuple(children)), []


def mention(phrase: Tree) -> Mention | None:
    """Read a trimmed NP."""
    if phrase.label != "NP" or not phrase.children:
        return None
    if not _is_layered(phrase):
        return _base_mention(phrase)
    first, *rest = phrase.children
    head = mention(first)
    if head is None or not rest:
        return head
    if not _is_of(rest[0]):
        return head._replace(partners=tuple(child for child in rest if child.label == "NP"))
    measured = mention(rest[0].children[-1])
    if measured and head.names[-1] in closed.MEASURES and not head.plural:
        return measured._replace(measure=first, determiner=-1)
    return head._replace(of=rest[0])


def _base_mention(phrase: Tree) -> Mention | None:
    nodes, partners = list(phrase.children), []
    for place in range(1, len(nodes) - 1):
        if nodes[place].label in ("CC", ",") and is_noun(nodes[place - 1]):
            nodes, partners = nodes[:place], [Tree("NP", tuple(nodes[place + 1 :]))] * (nodes[place].label == "CC")
            break
    *before, head = nodes
    if not is_noun(head):
        return None
    noun, looks_plural = lexicon.read_noun(word(head))
    plural = looks_plural or (head.label.endswith("S") and noun.plural == noun.singular)
    n_leading = 0
    while n_leading < len(before) and (
        before[n_leading].label in ("DT", "PDT", "CD", "PRP$", "NP") or word(before[n_leading]) in closed.DETERMINERS
    ):
        n_leading += 1
    leading, modifiers = before[:n_leading], tuple(before[n_leading:])
    last = modifiers[-1] if modifiers else None
    names, kind = lexicon.names_of(noun, word(last) if last else "", last is not None and is_noun(last))
    owner = leading[0] if leading and leading[0].label == "NP" else None
    determiner = Determiners.column(_determiner(leading, plural), plural)
    return Mention(
        names, kind, plural, determiner, modifiers, names[-1] != noun.singular, owner, head, partners=tuple(partners)
    )


def _determiner(leading: list[Tree], plural: bool) -> int:
    if not leading or word(leading[0]) == "some":
        return BARE
    if leading[0].label == "PRP$":
        return POSSESSED
    is_counted = word(leading[0]) in ("a", "an", "another", "one") or (plural and leading[-1].label in ("CD", "JJ"))
    return COUNTED if is_counted else DEFINITE


def split_link(phrase: Tree) -> tuple[str, Tree] | None:
    """Return the preposition of a trimmed PP, which may be of several words, and its NP."""
    *leaves, last = phrase.children
    if not leaves or any(len(node.leaves()) > 1 for node in leaves):
        return None
    link = " ".join(node.text.lower() for node in leaves)
    if (
        last.label == "NP"
        and len(last.children) == 2
        and last.children[0].text in _LINK_NOUNS
        and _is_of(last.children[1])
    ):
        link, last = f"{link} {last.children[0].text}", last.children[1]
    if last.label == "NP":
        return link, last
    inner = split_link(last) if last.label == "PP" else None
    return inner and (f"{link} {inner[0]}", inner[1])

"""Clauses, phrases and words taken from a treebank, for building new sentences."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lemminflect import getAllLemmas, getInflection

from gvae.errors import InputError
from gvae.syntax.tree import Tree

MAX_CLAUSE_WORDS = 16
MAX_STATEMENT_WORDS = 22
BE = "be"
_AUXILIARIES = frozenset({BE, "have", "do"})
_COMPLEMENTS = frozenset({"NP", "PP", "PRT", "ADVP", "ADJP", "S", "SBAR"})
_FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
_DATIVE_VERBS = (
    "give give give show send offer hand bring tell teach sell lend pass pay award feed mail promise serve throw read"
).split()
_PREPOSITIONS = frozenset("in on at near under behind beside inside during after with from over across by".split())
_SUBJECT_PRONOUNS = "I you he she it we they".split()
_OBJECT_PRONOUNS = "me you him her it us them".split()
_SINGULAR_DETERMINERS = ["the"] * 8 + ["a"] * 6 + "this that every my his her your".split()
_PLURAL_DETERMINERS = ["the"] * 7 + [""] * 4 + "some some two three these those our their many".split()
_TAG_OF_DETERMINER = dict.fromkeys("my his her your our their".split(), "PRP$") | {"two": "CD", "three": "CD"}


class Clause(NamedTuple):
    """A subject, a verb in its base form, and the phrases that follow the verb."""

    subject: Tree
    verb: str
    rest: tuple[Tree, ...] = ()

    @property
    def has_object(self) -> bool:
        return self.verb not in (BE, "have") and bool(self.rest) and self.rest[0].label == "NP"


def leaf(tag: str, word: str) -> Tree:
    return Tree(tag, (), word)


def phrase(label: str, *children: Tree) -> Tree:
    return Tree(label, children)


@cache
def inflect(verb: str, tag: str) -> str:
    """Return a form of a verb other than a finite "be"."""
    return verb if tag in ("VB", "VBP") else str(getInflection(verb, tag)[0])


def is_plural(noun_phrase: Tree) -> bool:
    """Tell whether a subject takes "are". "I" counts as plural, since it differs only in "am" and "was"."""
    if any(child.label == "CC" for child in noun_phrase.children):
        return True
    if noun_phrase.children[0].label == "NP" and noun_phrase.children[0].children[-1].label != "POS":
        return is_plural(noun_phrase.children[0])
    head = noun_phrase.leaves()[-1]
    return head.label in ("NNS", "NNPS") or head.word in ("I", "you", "we", "they", "these", "those")


def in_case(noun_phrase: Tree, subject: bool) -> Tree:
    """Return a noun phrase as a subject or an object, which changes only pronouns."""
    source, target = (_OBJECT_PRONOUNS, _SUBJECT_PRONOUNS) if subject else (_SUBJECT_PRONOUNS, _OBJECT_PRONOUNS)
    first = noun_phrase.children[0]
    if len(noun_phrase.children) == 1 and first.label == "PRP" and first.word in source:
        return phrase("NP", leaf("PRP", target[source.index(first.word)]))
    return noun_phrase


def recase(node: Tree, upper: bool) -> Tree:
    """Raise or lower the first letter. Names and "I" are never lowered."""
    if node.word is None:
        return Tree(node.label, (recase(node.children[0], upper), *node.children[1:]))
    if upper:
        return leaf(node.label, node.word[:1].upper() + node.word[1:])
    return node if node.label.startswith("NNP") or node.word == "I" else leaf(node.label, node.word.lower())


@cache
def lemma_of(word: str) -> str | None:
    lemmas = getAllLemmas(word.lower(), "VERB").get("VERB")
    return str(lemmas[0]) if lemmas and word.isalpha() else None


def _clause_of(node: Tree) -> Clause | None:
    parts = [child for child in node.children if child.label != "."]
    if node.label not in ("S", "NP") or [part.label for part in parts] != ["NP", "VP"]:
        return None
    subject, predicate = parts
    while len(predicate.children) == 2 and predicate.children[1].label == "VP":
        predicate = predicate.children[1]
    verb, *rest = predicate.children
    if not verb.label.startswith("VB") or verb.label == "VBN" or any(part.label not in _COMPLEMENTS for part in rest):
        return None
    tags = node.tags()
    lemma = lemma_of(verb.word or "")
    if not lemma or len(tags) > MAX_CLAUSE_WORDS or "EX" in tags or (lemma in _AUXILIARIES and not rest):
        return None
    return Clause(in_case(recase(subject, upper=False), subject=True), lemma, tuple(rest))


def _statement_of(tree: Tree) -> tuple[Tree, Tree] | None:
    """Return the subject and verb phrase of a sentence that has nothing else, and starts the latter with its verb."""
    top = tree.children[0]
    if top.label != "S" or [part.label for part in top.children] != ["NP", "VP", "."]:
        return None
    subject, predicate, _ = top.children
    verb = predicate.children[0]
    is_known = verb.label in _FINITE_TAGS and verb.text.isalpha() and (verb.label == "MD" or lemma_of(verb.text))
    is_single = all(part.label != "CC" for part in predicate.children)
    if not (is_known and is_single) or len(top.leaves()) > MAX_STATEMENT_WORDS:
        return None
    return recase(subject, upper=False), predicate


class Stock:
    """Draws parts at random. Rare words are drawn far more often than they occur, so that all are practised."""

    def __init__(self, trees: Iterable[Tree], rng: random.Random) -> None:
        self.rng = rng
        self.clauses: list[Clause] = []
        self.places: list[Tree] = []
        self.statements: list[tuple[Tree, Tree]] = []
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for tree in trees:
            if statement := _statement_of(tree):
                self.statements.append(statement)
            for node in tree.nodes():
                if node.word is None:
                    self._collect(node, counts)
                elif node.word.isalpha() and node.word.islower() != (node.label == "NNP"):
                    counts[node.label][node.word] += 1
        counts["RB"] = Counter({word: n for word, n in counts["RB"].items() if word.endswith("ly")})
        self._words = {
            kind: [word for word, n in counter.items() for _ in range(int((n / 2) ** 0.5))] or list(counter)
            for kind, counter in counts.items()
        }
        if not (self.clauses and self.places and all(map(self._words.get, ("NN", "NNS", "JJ", "transitive")))):
            raise InputError("These trees have too few plain clauses to vary. Give more trees, or augmented_share=0.")

    def _collect(self, node: Tree, counts: dict[str, Counter[str]]) -> None:
        if clause := _clause_of(node):
            self.clauses.append(clause)
        first, *rest = node.children
        if node.label == "PP" and first.word in _PREPOSITIONS and rest and len(node.leaves()) <= 4:
            self.places.append(node)
        elif node.label == "VP" and first.label.startswith("VB") and (verb := lemma_of(first.word or "")):
            if verb not in _AUXILIARIES and rest and rest[0].label == "NP":
                counts["transitive"][verb] += 1
            elif verb not in _AUXILIARIES and first.label != "VBN" and not rest:
                counts["intransitive"][verb] += 1

    def word(self, kind: str, fallback: str = "") -> str:
        """Draw a word by its tag, or a "transitive" or "intransitive" verb."""
        return self.rng.choice(self._words.get(kind) or [fallback])

    def place(self) -> Tree:
        return self.rng.choice(self.places)

    def adverb(self) -> Tree:
        return phrase("ADVP", leaf("RB", self.word("RB", "slowly")))

    def noun_phrase(self) -> Tree:
        """Draw a short noun phrase, in the subject's case."""
        draw = self.rng.random()
        if draw < 0.1:
            return phrase("NP", leaf("PRP", self.rng.choice(_SUBJECT_PRONOUNS)))
        if draw < 0.18:
            return phrase("NP", leaf("NNP", self.word("NNP", "Mary")))
        tag = "NNS" if draw < 0.44 else "NN"
        words = [leaf("JJ", self.word("JJ"))] if self.rng.random() < 0.25 else []
        words.append(leaf(tag, self.word(tag)))
        determiner = self.rng.choice(_PLURAL_DETERMINERS if tag == "NNS" else _SINGULAR_DETERMINERS)
        if determiner == "a" and words[0].text[0] in "aeiou":
            determiner = "an"
        determiner_tag = "JJ" if determiner == "many" else _TAG_OF_DETERMINER.get(determiner, "DT")
        return phrase("NP", *([leaf(determiner_tag, determiner)] if determiner else []), *words)

    def clause(self) -> Clause:
        """Draw a clause of the treebank, or make a short one."""
        draw = self.rng.random()
        if draw < 0.35:
            return self.rng.choice(self.clauses)
        if draw < 0.45:
            return self.rng.choice(self.clauses)._replace(subject=self.noun_phrase())
        if draw < 0.53:
            return Clause(self.noun_phrase(), self.word("intransitive", "sleep"))
        if draw < 0.6:
            quality = phrase("ADJP", leaf("JJ", self.word("JJ")))
            return Clause(self.noun_phrase(), BE, (self.rng.choice([quality, self.place(), self.full_noun_phrase()]),))
        return self.dative_clause() if draw < 0.65 else self.transitive_clause()

    def full_noun_phrase(self) -> Tree:
        """Draw a short noun phrase that is no pronoun or name."""
        while (drawn := self.noun_phrase()).children[0].label in ("PRP", "NNP"):
            pass
        return drawn

    def transitive_clause(self) -> Clause:
        """Make a subject, verb and object."""
        return Clause(self.noun_phrase(), self.word("transitive"), (in_case(self.noun_phrase(), subject=False),))

    def dative_clause(self) -> Clause:
        """Make a clause with two objects, or with an object and "to" someone."""
        receiver, thing = in_case(self.noun_phrase(), subject=False), self.full_noun_phrase()
        rest = (receiver, thing) if self.rng.random() < 0.6 else (thing, phrase("PP", leaf("IN", "to"), receiver))
        return Clause(self.noun_phrase(), self.rng.choice(_DATIVE_VERBS), rest)

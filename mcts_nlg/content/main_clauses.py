"""The top of a parsed sentence: its first capital, its tag question, its joined clauses, and the form of each."""

from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.content import tree_phrases
from mcts_nlg.content.layout import Layout, Unreadable, is_verb, lay_out
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.leaves import Nodes, leaf, node, plain, words_of

_YOU = node("NP", leaf("PRP", "you"))
_WHOLE_CLAUSES = ("S", "SQ")
_CLEFT_WORDS = ("who", "that", "which", "what", "whom")


class MainClause(NamedTuple):
    layout: Layout
    form: str = "sentence"
    asked: Tree | None = None  # the phrase with a question word
    had: frozenset[str] = frozenset()


class Cleft(NamedTuple):
    name: str  # cleft or pseudo-cleft
    focus: Tree
    word: str  # the one that opens its clause
    clause: Tree


def uncapitalised(tree: Tree) -> Tree:
    """Take from the first word a capital that it has only for standing first."""
    first, *rest = tree.leaves()
    word = first.word or ""
    if not any(map(str.isalnum, word)) or word == "I" or word[1:] != word[1:].lower():
        return tree
    return tree if _is_name(first, rest[0] if rest else first) else _with_small_first(tree)


def _is_name(first: Tree, following: Tree) -> bool:
    word = (first.word or "").lower()
    if word not in closed.FUNCTION_WORDS and usage.is_mostly_name(word.split("-")[0]):
        return True
    is_listed = usage.is_mostly_name(word) or lexicon.has("name", word) or lexicon.has("thing", word)
    return first.label.startswith("NNP") and (is_listed or not usage.classes(word) or following.label.startswith("NNP"))


def _with_small_first(tree: Tree) -> Tree:
    if tree.is_leaf:
        return Tree(tree.label.replace("NNP", "NN"), (), (tree.word or "").lower())
    return tree._replace(children=(_with_small_first(tree.children[0]), *tree.children[1:]))


def _labels(nodes: Nodes | list[Tree]) -> list[str]:
    return [each.label for each in nodes]


def _opened(top: Tree, label: str) -> Tree:
    """Merge the last child, which is a clause, with the words that open it."""
    return Tree(label, top.children[:-1] + top.children[-1].children)


def as_question(top: Tree) -> Tree:
    """A question that something opens may be labelled as any other clause."""
    labels = _labels(top.children)
    if top.label in ("S", "FRAG") and labels[-1] in ("SQ", "SINV") and not {"VP", "S"}.intersection(labels):
        return _opened(top, "SQ")
    return top._replace(label="SQ") if top.label == "SINV" else top


def as_statement(top: Tree) -> Tree:
    """A clause that a heading opens may be labelled a fragment. In "It rained, she said", the first clause leads."""
    labels = _labels(top.children)
    if top.label == "FRAG" and labels[-2:] == ["NP", "VP"]:
        return top._replace(label="S")
    is_source = labels in (["S", ",", "NP", "VP"], ["S", ",", "VP", "NP"]) and top.label in ("S", "SINV")
    if not is_source or _labels(top.children[0].children)[-2:] != ["NP", "VP"]:
        return top
    if not all(is_verb(each) for each in top.children[labels.index("VP")].leaves()):
        return top
    return node("S", *top.children[0].children, top.children[1], node("PRN", *top.children[2:]))


def ends_in_source(top: Tree) -> bool:
    return _labels(top.children[-2:]) == [",", "PRN"] and "VP" in _labels(top.children[-1].children)


def without_tag(top: Tree) -> tuple[Tree, str]:
    """Take a tag question off the end. Return the rest, and the tag's subject."""
    *body, last = top.children
    verb, *others = last.leaves()
    subjects = [plain(each.word) for each in others if each.label in ("PRP", "EX")]
    is_short = last.label == "SQ" and len(others) <= 2 and is_verb(verb) and not any(map(is_verb, others))
    if not (is_short and subjects and body and body[-1].label == ","):
        return top, ""
    return body[0] if _labels(body) == ["S", ","] else Tree("S", tuple(body[:-1])), subjects[0]


def joined_clauses(top: Tree) -> list[tuple[Nodes, Tree]]:
    """Return the whole clauses that a sentence joins, each with the words before it."""
    children, labels = top.children, _labels(top.children)
    if top.label not in _WHOLE_CLAUSES or "VP" in labels:
        return [((), top)]
    if top.label == labels[-1] == "S" and not set(_WHOLE_CLAUSES).intersection(labels[:-1]):
        return joined_clauses(_opened(top, "S"))
    places = [
        k for k, child in enumerate(children) if child.label in _WHOLE_CLAUSES and child.children[0].label != "VP"
    ]
    if len(places) < 2:
        return [((), top)]
    clauses = [children[place] for place in places]
    clauses[0] = clauses[0]._replace(children=children[: places[0]] + clauses[0].children)
    clauses[-1] = clauses[-1]._replace(children=clauses[-1].children + children[places[-1] + 1 :])
    joints = [(), *(children[before + 1 : place] for before, place in zip(places, places[1:], strict=False))]
    if labels[0] == "``" and "''" in _labels(joints[-1]):  # a quotation, and who said it
        return [((), top._replace(children=children[: places[-1]] + clauses[-1].children))]
    if not all(joints[1:]):
        raise Unreadable("its clauses are not joined by anything")
    return list(zip(joints, clauses, strict=True))


def main_clause(top: Tree) -> MainClause:
    labels = _labels(top.children)
    if top.label == "SBARQ":
        return _with_question_word(top)
    if top.label == "SINV":
        return _after_its_place(top)
    if top.label == labels[-1] == "S" and "VP" not in labels:
        return main_clause(_opened(top, "S"))
    if top.label not in _WHOLE_CLAUSES:
        raise Unreadable("it is not a whole sentence")
    layout = lay_out(top.children, is_inverted=top.label == "SQ" and labels[0] != "VP")
    if layout.subject is not None:
        return MainClause(layout, "question" if top.label == "SQ" else "sentence")
    verb = layout.words[0]
    if verb != "be" and (verb != lexicon.read_verb(verb)[0].base or verb in closed.MODALS | closed.BE_FORMS):
        raise Unreadable("it has no subject")
    layout.subject = _YOU
    return MainClause(layout, "imperative")


def _with_question_word(top: Tree) -> MainClause:
    places = [place for place, child in enumerate(top.children) if child.label.startswith("WH")]
    if places[:1] != [len(top.children) - 2] or top.children[-1].is_leaf:
        raise Unreadable("its question cannot be taken apart")
    *front, asked, body = top.children
    layout = lay_out(body.children, is_inverted=is_verb(body.children[0]) and _labels(body.children[1:2]) != ["VP"])
    layout.front = [*front, *layout.front]
    return MainClause(layout, "question", asked)


def _after_its_place(top: Tree) -> MainClause:
    """Read "In the corner stands a lamp". Some trees have the subject inside the verb's phrase."""
    if _labels(top.children[:2]) == ["PP", "VP"]:
        where, phrase, *rest = top.children
        verbs, subject = (phrase.children, rest) if rest else (phrase.children[:-1], list(phrase.children[-1:]))
        if _labels(subject) == ["NP"] and tree_phrases.kind_of(where) == "place":
            return MainClause(lay_out((*subject, node("VP", *verbs, where))), had=frozenset({"locative-inversion"}))
    raise Unreadable("its verb stands before its subject")


def cleft_of(layout: Layout) -> Cleft | None:
    """Take apart "It was Ann who left" or "What she ate was bread"."""
    subject, rest = layout.subject, layout.rest
    has_more = layout.front or layout.before or layout.adverbs or layout.negation or layout.partners
    if subject is None or has_more or layout.words[1:] or layout.words[0] not in closed.BE_FORMS:
        return None
    pieces = list(rest[0].children) if len(rest) == 1 else rest
    if words_of([subject]) == ["it"] and _labels(pieces) == ["NP", "SBAR"]:
        name, focus, clause = "cleft", pieces[0], pieces[1]
    elif subject.label == "SBAR" and words_of([subject])[0] == "what" and _labels(rest) == ["NP"]:
        name, focus, clause = "pseudo-cleft", rest[0], subject
    else:
        return None
    word = " ".join(words_of(clause.children[:1]))
    return Cleft(name, focus, word, clause.children[1]) if len(clause.children) == 2 and word in _CLEFT_WORDS else None

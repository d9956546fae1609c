"""A clause of a parsed sentence, laid flat: what opens it, its subject, its auxiliaries, its verb and the rest."""

from dataclasses import dataclass, field

from gvae.syntax.tree import Tree
from mcts_nlg.content.runs import is_time
from mcts_nlg.english import closed, frames, lexicon
from mcts_nlg.english.auxiliaries import uncontracted
from mcts_nlg.english.leaves import JOINER, Nodes, plain, words_of

MARKS = frozenset({",", ":", "``", "''", "-LRB-", "-RRB-", "."})
_OFTEN_ALONE = 0.2  # of a verb's uses without an object
_SUBJECTS = ("NP", "S", "SBAR", "UCP")


class Unreadable(Exception):
    """The tree has no clause that can be changed safely. The message says why."""


@dataclass
class Layout:
    front: list[Tree] = field(default_factory=list)
    subject: Tree | None = None
    before: list[Tree] = field(default_factory=list)  # between the subject and the first verb
    auxiliaries: list[Tree] = field(default_factory=list)
    negation: Tree | None = None
    adverbs: list[tuple[int, bool, Tree]] = field(default_factory=list)  # after how many auxiliaries, and "not"?
    verbs: list[Tree] = field(default_factory=list)  # with the conjunction, in "washed and dried"
    is_inverted: bool = False
    rest: list[Tree] = field(default_factory=list)
    partners: list[tuple[Nodes, "Layout", bool]] = field(default_factory=list)  # joined by; sharing the auxiliaries?

    @property
    def words(self) -> list[str]:
        """The auxiliaries and the first verb, spelt out."""
        chain = [*self.auxiliaries, *self.verbs[:1]]
        return [
            uncontracted(plain(own.word), _is_perfect(plain(own.word), chain[place + 1 :], self.rest))
            for place, own in enumerate(chain)
        ]

    @property
    def contraction(self) -> str:
        first = [*self.auxiliaries, *self.verbs][0].word or ""
        if self.negation and plain(self.negation.word) == "n't":
            return "negative"
        return "subject" if first[0] == JOINER else ""


def _is_perfect(word: str, following: list[Tree], rest: list[Tree]) -> bool:
    """Is this "'d" or "'s" a form of "have"? It is in "she's been" and "she's eaten it", but not in "it's eaten"."""
    if not following or following[0].label not in ("VBN", "VBD"):
        return False
    verb = lexicon.read_verb(plain(following[0].word))[-1]
    has_object = bool(rest) and rest[0].label in ("NP", "SBAR")
    needs_none = not rest and frames.intransitive_share(verb.base) > _OFTEN_ALONE  # "she's left"
    is_active = has_object or needs_none or verb.base == "be" or bool(verb.traits & {"seldom_passive", "no_passive"})
    return word == "'d" or bool(following[1:]) or is_active


def is_verb(node: Tree) -> bool:
    return node.label.startswith("VB") or node.label == "MD"


def _is_adverb(node: Tree) -> bool:
    return node.label in ("ADVP", "RB", "PRN") or (node.label == "DT" and plain(node.word) in ("all", "both", "each"))


def lay_out(children: Nodes, is_inverted: bool = False) -> Layout:
    """Lay out the children of an S, or with `is_inverted` those of a question."""
    layout, nodes = Layout(is_inverted=is_inverted), list(children)
    if is_inverted:
        _take_inverted(layout, nodes)
        return layout
    place = next((place for place, node in enumerate(nodes) if node.label == "VP"), None)
    if place is None:
        raise Unreadable("it has no verb")
    before = nodes[:place]
    if (subject := _subject_place(before)) is None:
        layout.front = before
    else:
        layout.front, layout.subject, layout.before = before[:subject], before[subject], before[subject + 1 :]
    _check_front(layout.front)
    if layout.subject:
        layout.subject, layout.before = _with_its_commas(layout.subject, layout.before)
    if layout.before and words_of(layout.before[-1:]) == ["never"]:
        layout.negation = layout.before.pop().leaves()[0]
    _take_verbs(layout, list(nodes[place].children))
    _last(layout).rest += nodes[place + 1 :]
    return layout


def _with_its_commas(subject: Tree, before: list[Tree]) -> tuple[Tree, list[Tree]]:
    """Give a subject the ", a vet," that describes it, or the comma that closes one. Return it and what is left."""
    labels = [node.label for node in before]
    if labels[:1] != [","] or "," in labels[3:]:
        return subject, before
    if "," not in labels[1:] and "," in subject.tags() and all(map(_is_adverb, before[1:])):
        return subject._replace(children=(*subject.children, before[0])), before[1:]
    if labels[2:3] == [","] and subject.label == "NP" and subject.tags() != ["PRP"] and _describes(before[1]):
        return Tree("NP", (subject, *before[:3])), before[3:]
    return subject, before


def _describes(phrase: Tree) -> bool:
    if phrase.label == "NP":
        return not is_time(words_of([phrase])) and words_of([phrase])[0] not in closed.REFLEXIVES
    return phrase.label == "RRC" or (phrase.label == "SBAR" and phrase.children[0].label == "WHNP")


def _check_front(nodes: list[Tree]) -> None:
    """What opens a clause holds neither its auxiliary, as in "Only then did I", nor half of its subject."""
    if any(node.label in closed.FINITE_TAGS and _is_auxiliary_word(node) for node in nodes[-1:]):
        raise Unreadable("its verb stands before its subject")
    if any((first.label, second.label) == ("NP", "CC") for first, second in zip(nodes, nodes[1:], strict=False)):
        raise Unreadable("its subject cannot be found")


def _subject_place(nodes: list[Tree]) -> int | None:
    places = [place for place, node in enumerate(nodes) if node.label in _SUBJECTS]
    # A clause before a comma opens the sentence, as in "If it rains, stay at home".
    places = [
        p for p in places if nodes[p].label == "NP" or not any(node.label == "," for node in nodes[p + 1 : p + 2])
    ]
    is_floating = (
        len(places) > 1
        and words_of([nodes[places[-1]]])[0] in {*closed.REFLEXIVES, "all", "both", "each"}
        and len(nodes[places[-1]].leaves()) == 1
    )
    is_apposed = len(places) > 1 and nodes[-1].label == "," and nodes[places[-1] - 1].label == ","
    return places[-2] if is_floating or is_apposed else places[-1] if places else None


def _last(layout: Layout) -> Layout:
    return _last(layout.partners[-1][1]) if layout.partners else layout


def _take_inverted(layout: Layout, nodes: list[Tree]) -> None:
    first = next((place for place, node in enumerate(nodes) if is_verb(node)), None)
    if first is None or not _is_auxiliary_word(nodes[first]):
        raise Unreadable("it does not start like a question")
    layout.front, operator, rest = nodes[:first], nodes[first], nodes[first + 1 :]
    negation = [rest.pop(0)] if rest and words_of(rest[:1])[0] in closed.NEGATORS and rest[0].is_leaf else []
    if not rest or rest[0].label not in _SUBJECTS:
        raise Unreadable("its subject cannot be found")
    layout.subject = rest.pop(0)
    _take_verbs(layout, [operator, *negation, *rest])


def _is_auxiliary_word(node: Tree) -> bool:
    return node.label == "MD" or uncontracted(plain(node.word), False) in closed.AUXILIARIES


def _take_verbs(layout: Layout, nodes: list[Tree]) -> None:
    """Go down a chain of verb phrases."""
    nodes = _take_adverbs(layout, nodes)
    if nodes and nodes[0].label == "VP":
        _take_joined(layout, nodes)
        return
    if not nodes or not is_verb(nodes[0]):
        raise Unreadable("its verb cannot be found")
    head, *following = nodes
    inner = next((place for place, node in enumerate(following) if not _is_adverb(node)), len(following))
    if _is_auxiliary_word(head) and following[inner : inner + 1] and _continues(head, following[inner]):
        layout.auxiliaries.append(head)
        _take_adverbs(layout, following[:inner])
        _take_verbs(layout, list(following[inner].children))
        _last(layout).rest += following[inner + 1 :]
        return
    layout.verbs = [head]
    while len(following) > 1 and following[0].label == "CC" and is_verb(following[1]):
        layout.verbs, following = layout.verbs + following[:2], following[2:]
    if uncontracted(plain(head.word), False) in closed.BE_FORMS and not layout.auxiliaries:
        following = _take_after_be(layout, following)
    layout.rest = following + layout.rest


def _take_after_be(layout: Layout, nodes: list[Tree]) -> list[Tree]:
    """Take the "not" of "is still not here", with the adverbs before it. Parsers often put it in the next phrase."""
    for place, node in enumerate(nodes):
        if (
            node.label in ("ADJP", "ADVP", "NP", "PP")
            and len(node.children) > 1
            and node.children[0].is_leaf
            and plain(node.children[0].word) in closed.NEGATIONS
            and words_of([node])[1] not in ("only", "just")
        ):
            nodes = [*nodes[:place], node.children[0], node._replace(children=node.children[1:]), *nodes[place + 1 :]]
            node = nodes[place]
        if words_of([node])[0] in closed.NEGATIONS and len(node.leaves()) == 1:
            _take_adverbs(layout, nodes[: place + 1], 1)
            return nodes[place + 1 :]
        if not _is_adverb(node):
            break
    size = next((place for place, node in enumerate(nodes) if node.label not in ("ADVP", "RB")), 0)
    is_described = size > 0 and nodes[size].label in ("ADJP", "NP", "PP", "VP", "SBAR", "S", "UCP")
    size = (
        size
        if is_described
        and words_of(nodes[:size])[-1] not in closed.PLACE_ADVERBS | closed.PARTICLES | closed.PREPOSITION_OPENERS
        else 0
    )
    _take_adverbs(layout, nodes[:size], 1)
    return nodes[size:]


def _continues(auxiliary: Tree, following: Tree) -> bool:
    """Is `following` the phrase of the verb that this auxiliary helps?"""
    verbs = [leaf for leaf in following.leaves() if is_verb(leaf) or leaf.label == "TO"]
    word = uncontracted(plain(auxiliary.word), False)
    if following.label == "ADJP" and word in closed.BE_FORMS:  # "was surprised by Ann"
        has_agent = any(child.label == "PP" and words_of([child])[0] == "by" for child in following.children)
        return has_agent and [child.label for child in following.children if not _is_adverb(child)][:1] == ["VBN"]
    if following.label != "VP" or not verbs or verbs[0].label == "TO":
        return False
    form, readings = plain(verbs[0].word), lexicon.read_verb(plain(verbs[0].word))
    if auxiliary.label == "MD" or word in closed.DO_FORMS or word == "would":
        return form == "be" or form == readings[0].base or verbs[0].label == "VBN" and plain(auxiliary.word) == "'d"
    return verbs[0].label in ("VBN", "VBD") or (word in closed.BE_FORMS and form.endswith("ing"))


def _take_adverbs(layout: Layout, nodes: list[Tree], n_more: int = 0) -> list[Tree]:
    """Take the adverbs that `nodes` start with, and return the rest."""
    for place, node in enumerate(nodes):
        if not _is_adverb(node):
            return nodes[place:]
        words = words_of([node])
        if (
            words[1:2] in (["only"], ["just"])
            and words[0] == "not"
            or (layout.negation and words[0] in ("only", "just", "merely") and plain(layout.negation.word) == "not")
        ):
            raise Unreadable("'not only' ties it to what follows")
        if words[0] in closed.NEGATIONS and len(words) == 1 and not layout.negation:
            layout.negation = node.leaves()[0]
        else:
            layout.adverbs.append((len(layout.auxiliaries) + n_more, layout.negation is not None, node))
    return []


def _take_joined(layout: Layout, nodes: list[Tree]) -> None:
    """Read verb phrases that are joined by "and" or commas. What does not fit that stays with the last one."""
    is_shared = bool(layout.auxiliaries)
    _take_verbs(layout, list(nodes[0].children))
    joint: list[Tree] = []
    has_conjunction = any(node.label in ("CC", "CONJP") for node in nodes)
    for node in nodes[1:]:
        is_finite = node.label == "VP" and not any(tag in ("TO", "VBG") for tag in node.tags()[:1])
        if (
            node.label == "VP"
            and joint
            and (is_shared and has_conjunction or is_finite and (has_conjunction or node.tags()[0] != "VBN"))
        ):
            partner, adverbs = Layout(), [joint.pop()] if joint[1:] and joint[-1].label == "ADVP" else []
            _take_verbs(partner, [*adverbs, *node.children])
            layout.partners.append((tuple(joint), partner, is_shared))
            layout.partners += partner.partners
            partner.partners, joint = [], []
        else:
            joint.append(node)
    _last(layout).rest += joint

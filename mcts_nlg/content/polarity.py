"""The words of a text that follow its polarity: "some" and "any", "too" and "either", "already" and "yet"."""

import re

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Content
from mcts_nlg.english import closed
from mcts_nlg.english.leaves import Nodes, plain, words_of
from mcts_nlg.request.options import Request

_AFFIRMED = {negative: positive for positive, negative in closed.AFTER_NEGATION.items()}
_STUCK = re.compile(r"(?<!for )(?<!than )(?<!as )\bever\b|\banymore\b|\bat all$")  # These have no affirmative form.
_OWN_SCOPE = ("SBAR", "PRN")  # What stands in these follows their own verbs.


def with_polarity(content: Content, request: Request) -> Content:
    """Change what follows the main verb of a text, as `negated` and `form` call for."""
    assert content.main is not None
    event = content.events[content.main]
    is_negated = bool(event.negation) if request.negated is None else request.negated
    was_open = bool(event.negation) or content.form == "question"
    is_open = is_negated or (request.form or content.form) == "question"
    is_passive = request.voice == "passive" if request.voice else "passive" in event.had
    subject = event.object if is_passive else event.agent
    following = [
        place for place in (event.agent, event.object, *(each.entity for each in event.phrases)) if place is not None
    ]
    if is_negated != bool(event.negation) or (request.negated is False and not event.negation):
        _check_negatives(content, following, request)
    if is_negated and not event.negation:
        changes = closed.AFTER_NEGATION
    elif was_open and not is_open and (event.negation or not (event.modal or event.verb.base in closed.DENYING_VERBS)):
        changes = _AFFIRMED
    else:
        return content
    for place in following:
        entity = content.entities[place]
        if place != subject or (changes is _AFFIRMED and content.form == "question"):
            parts = {name: _changed(getattr(entity, name), changes) for name in ("determiner", "singular", "plural")}
            content = content.with_entity(place, entity._replace(**parts))  # type: ignore[arg-type]
    phrases = [
        each if each.place == "front" else each._replace(nodes=_changed(each.nodes, changes)) for each in event.phrases
    ]
    if changes is _AFFIRMED:
        said = [word for each in phrases for word in _in_scope(each.nodes)]
        objects = [content.entities[place] for place in following if place != subject]
        later = [*(each.words + each.tail for each in objects), *(each.nodes for each in phrases)]
        if event.negation and any(map(_is_correction, later)):
            raise InputError("The text has 'not ... but', so it must keep its negation. Drop the option.")
        if stuck := _STUCK.search(" ".join(said)):
            raise InputError(
                f"{quote(stuck[0])} needs a negation or a question, so this text must keep it. Drop the option."
            )
    return content.with_event(content.main or 0, event._replace(phrases=tuple(phrases)))


def _is_correction(nodes: Nodes) -> bool:
    """Does "but" join two phrases, as in "does not want to farm it, but dig it up"?"""
    if any(plain(node.word) == "but" and not after.is_leaf for node, after in zip(nodes, nodes[1:], strict=False)):
        return True
    return any(_is_correction(node.children) for node in nodes if node.label not in (*_OWN_SCOPE, "ADJP"))


def _check_negatives(content: Content, entities: list[int], request: Request) -> None:
    """A text such as "Nobody came" is negative in a way that no auxiliary can add to or take back."""
    phrases = content.events[content.main or 0].phrases
    parts = [content.entities[place].determiner + content.entities[place].words for place in entities]
    said = [
        word
        for nodes in [*parts, *(phrase.nodes for phrase in phrases if phrase.place != "front")]
        for word in _in_scope(nodes)
    ]
    opening = [word for nodes in parts for word in words_of(nodes)[:1] if word == "not"]  # "not many"
    if negatives := opening + [word for word in said if word in closed.NEGATIVE_WORDS | {"never"}]:
        raise InputError(
            f"{request.shown('negated')} does not apply: {quote(negatives[0])} makes the text negative. Drop it."
        )


def _in_scope(nodes: Nodes) -> list[str]:
    return [
        word
        for node in nodes
        if node.label not in _OWN_SCOPE
        for word in (words_of([node]) if node.is_leaf else _in_scope(node.children))
    ]


def _changed(nodes: Nodes, changes: dict[str, str]) -> Nodes:
    return tuple(_changed_node(node, nodes[place + 1 :], changes) for place, node in enumerate(nodes))


def _changed_node(node: Tree, following: Nodes, changes: dict[str, str]) -> Tree:
    if not node.is_leaf:
        is_alone = node.label != "ADVP" or len(node.children) == 1
        return (
            node
            if node.label in (*_OWN_SCOPE, "QP", "ADJP") or not is_alone
            else node._replace(children=_changed(node.children, changes))
        )
    is_degree = node.label == "RB" and bool(following)  # "too big", but "he left too"
    is_choice = plain(node.word) == "either" and node.label != "RB"
    is_rough = bool(following) and following[0].label == "CD"  # "some 50 people"
    return node if is_degree or is_choice or is_rough else node._replace(word=changes.get(node.word or "", node.word))

"""What an example says beyond its skeleton: its mood, modal, negation, small words and constructions."""

import contextlib
from collections.abc import Iterator

from gvae.errors import InputError
from gvae.syntax.tree import Tree
from mcts_nlg.content.changes import asking, question_phrase
from mcts_nlg.content.graph import Content, Event
from mcts_nlg.content.predicates import marked
from mcts_nlg.english import closed
from mcts_nlg.english.auxiliaries import uncontracted
from mcts_nlg.english.leaves import plain, words_of
from mcts_nlg.grammar.shapes import Cues
from mcts_nlg.request.options import Request
from mcts_nlg.tasks.plan import Style

_CLAUSES = ("S", "SQ", "SBARQ", "SINV", "VP")


def styled(style: Style, example: Tree) -> Style:
    """Return the style in which a request may have any of the example's structure."""
    top = example.children[0]
    relatives = [plain(node.leaves()[0].word) for node in top.nodes() if node.label == "WHNP" and node.leaves()]
    closing = top.children[-1].word or "" if top.children else ""
    has_comma = "," in [child.label for child in top.children]
    return style._replace(
        example=example,
        asked=style.asked | frozenset(_constructions(top)),
        cues=Cues(tuple(relatives), closing, has_comma, *_aspect_and_voice(top)),
    )


def following(request: Request, content: Content, style: Style) -> tuple[Request, Style]:
    """Set the options that the user and the content leave open as the example has them. A text keeps its own."""
    assert style.example is not None
    top = style.example.children[0]
    leaves = list(_verb_group(top))
    words = [plain(leaf.word) for leaf in leaves]
    if request.contractions is None and any(word == "n't" or word[:1] == "'" for word in words):
        request = request._replace(contractions=True)
    if content.form:
        return request, style
    main = content.events[content.fact_at(request.main)]
    negators = [
        word or "not"
        for word, leaf in zip(words, leaves, strict=True)
        if word in closed.NEGATIONS or (leaf.label == "RB" and not word)
    ]
    if negators and request.negated is not False and not main.negation:
        request = request._replace(negated=True, negator="never" if negators[0] == "never" else "not")
    modals = [uncontracted(word, False) for word, leaf in zip(words, leaves, strict=True) if leaf.label == "MD"]
    if modals and not (request.modal or request.tense or main.modal or main.tense):
        request = (
            request._replace(tense="future")
            if modals[0] == "will"
            else request._replace(modal=modals[0] if modals[0] in closed.MODALS else None)
        )
    if request.form is None:
        subject = "" if main.agent is None else content.entities[main.agent].text.lower()
        is_command = (
            top.label == "S"
            and "NP" not in [child.label for child in top.children]
            and [leaf.label for leaf in leaves if leaf.label != "RB"][:1] in (["VB"], ["VBP"])
        )
        is_question = top.label in ("SQ", "SBARQ") or top.children[-1:] == (Tree(".", (), "?"),)
        request = request._replace(
            form="question" if is_question else "imperative" if is_command and subject == "you" else None
        )
    if (
        top.label == "SBARQ"
        and request.form == "question"
        and not request.ask
        and not any(map(content.asks, content.facts))
    ):
        edit = style.edit or (lambda unchanged: unchanged)
        style = style._replace(edit=lambda own: _asking_like(edit(own), top, request.main))
    return request, style


def _verb_group(node: Tree) -> Iterator[Tree]:
    """Yield the verbs of the main clause, with its "not" or "never"."""
    inner = next((child for child in node.children if child.label == "VP"), None)
    inner = inner or next((child for child in node.children if child.label in _CLAUSES and node.label != "VP"), None)
    for child in node.children:
        if child.label.startswith(("VB", "MD", "RB")) or (child.label == "ADVP" and words_of([child]) == ["never"]):
            yield child.leaves()[0]
        elif child is inner:
            yield from _verb_group(child)


def _aspect_and_voice(top: Tree) -> tuple[str, str]:
    verbs = [leaf for leaf in _verb_group(top) if leaf.label != "RB"]
    if not verbs or not all(leaf.word for leaf in verbs) or plain(verbs[-1].word) in closed.BE_FORMS:
        return "", ""
    *auxiliaries, verb = (uncontracted(plain(leaf.word), False) for leaf in verbs)
    is_passive = verbs[-1].label in ("VBN", "VBD") and bool(auxiliaries) and auxiliaries[-1] in closed.BE_FORMS
    is_open = not auxiliaries and verbs[0].label == "VBN"  # "A cake baked by a chef", or a mistagged past
    return marked(Event(), auxiliaries, verb, "").aspect, "passive" if is_passive else "" if is_open else "active"


def _constructions(top: Tree) -> Iterator[str]:
    """Yield those that come only when they are asked for, and that the example seems to have."""
    labels, nodes = [child.label for child in top.children], list(top.nodes())
    first = top.leaves()[: 1 + (top.label == "SQ")][-1:]
    is_copular = any(plain(leaf.word) in closed.BE_FORMS or not leaf.word for leaf in _verb_group(top))
    if (
        first
        and first[0].label == "PRP"
        and plain(first[0].word) in ("it", "")
        and is_copular
        and any(node.label == "SBAR" for node in nodes)
    ):
        yield "cleft"
    if is_copular and (labels[:2] == ["SBAR", "VP"] or words_of([top])[:2] in (["the", "one"], ["the", "ones"])):
        yield "pseudo-cleft"
    if labels[:3] == ["NP", ",", "NP"] or labels[:3] == ["NP", "NP", "VP"]:
        yield "topicalisation"
    if top.label == "SINV" or labels[:2] == ["PP", "VP"]:
        yield "locative-inversion"
    if "," in labels and "SQ" in labels[labels.index(",") :] and top.label != "SBARQ":
        yield "tag-question"


def _asking_like(content: Content, question: Tree, main: int | None) -> Content:
    """Ask about the part that the example asks about, with its word."""
    asked = next((child for child in question.children if child.label.startswith("WH")), None)
    if asked is None:
        return content
    place = content.fact_at(main)
    event, word = content.events[place], words_of([asked])[0] if asked.leaves() else ""
    if asked.label == "WHADVP":
        kind = closed.QUESTION_ADVERBS.get(word or "where")
        parts = [
            phrase.text if phrase.entity is None else " ".join([*phrase.link, content.entities[phrase.entity].text])
            for phrase in event.phrases
            if phrase.kind == kind
        ]
        if kind == "place" and event.link[:1] and event.link[0] in closed.PLACE_LINKS and event.object is not None:
            parts.append(" ".join([*event.link, content.entities[event.object].text]))
        if not parts and kind:
            return content.with_event(
                place, event._replace(phrases=(*event.phrases, question_phrase(word or "where")))
            )._replace(main=place)
    else:
        body = question.children[question.children.index(asked) + 1]
        has_subject = "NP" in [child.label for child in body.children[:3]]
        is_passive = "by" in words_of([body]) or any(
            a in closed.BE_FORMS and b.label == "VBN" for a, b in zip(words_of([body]), body.leaves()[1:], strict=False)
        )
        parts = ["object" if has_subject != is_passive else "subject"]
    with contextlib.suppress(InputError, IndexError):  # The content may have no such part.
        return asking(
            content._replace(main=place),
            parts[0],
            word if word in ("who", "whom", "what") and len(asked.children) == 1 else "",
        )
    return content

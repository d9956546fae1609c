"""The clauses of a text that follow its tense: "She left when he came" becomes "She leaves when he comes"."""

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Content, Event, Phrase, agreement_of
from mcts_nlg.content.tree_nouns import entity_of
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.auxiliaries import BE, finite_form, inflected
from mcts_nlg.english.leaves import plain, words_of

_TENSE_OF_TAG = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_ALONGSIDE = ("as", "as if", "if", "unless", "so that", "where", "although", "though", "even though", "whereas")
_PRESENT_MODALS = {"could": "can", "might": "may"}


def with_tense(content: Content, tense: str | None) -> Content:
    """Move the time and if clauses of each verb that `tense` changes. Beside a future they are in the present."""
    for place, event in enumerate(content.events):
        is_changed = tense not in (None, event.tense) and not event.modal
        if is_changed and (place == content.main or event.join):
            if dated := date_against(event._replace(tense=tense or "")):
                raise InputError(f"tense={tense} conflicts with {quote(dated)} in the text. Drop one of them.")
            phrases = tuple(_moved(phrase, "past" if tense == "past" else "present") for phrase in event.phrases)
            content = content.with_event(place, event._replace(phrases=phrases))
    return content


def date_against(event: Event) -> str:
    """Return a phrase such as "yesterday" or "next week" that an event's tense or modal rules out, or ""."""
    if event.modal:
        can_be_past = "perfect" in event.aspect or event.modal in closed.PAST_MODALS.values()
        ruled_out = "" if can_be_past else "past"
    elif event.tense == "past":
        ruled_out = "" if event.aspect == "progressive" else "future"  # "She was leaving tomorrow."
    else:
        ruled_out = "past" if event.tense else ""
    return next((phrase.text for phrase in event.phrases if ruled_out and _tense_of(phrase) == ruled_out), "")


def _tense_of(phrase: Phrase) -> str:
    """Return past for "yesterday", "last month" or "a week ago", future for "tomorrow", and else ""."""
    words = phrase.text.lower().split()
    is_short = [each.label for each in phrase.nodes] in (["NP"], ["ADVP"]) and phrase.kind == "time"
    if not is_short or words[0] == "at" or words == ["next"]:
        return ""
    return closed.TIME_WORDS.get(words[0]) or closed.TIME_WORDS.get(words[-1], "")


def _moved(phrase: Phrase, tense: str) -> Phrase:
    return phrase._replace(nodes=tuple(_with_clause_moved(each, tense, False) for each in phrase.nodes))


def _with_clause_moved(phrase: Tree, tense: str, is_result: bool) -> Tree:
    """Move a clause that happens along with its verb. In "so hard that", any clause `is_result`."""
    if phrase.label in ("ADJP", "ADVP", "PP"):
        is_result = is_result or words_of([phrase])[0] == "so"
        return phrase._replace(children=tuple(_with_clause_moved(each, tense, is_result) for each in phrase.children))
    if phrase.label != "SBAR" or phrase.children[-1].is_leaf:
        return phrase
    *opener, body = phrase.children
    words = words_of(opener)
    is_timed = any(closed.SUBORDINATORS.get(word) == "time" and word != "since" for word in words)
    if not (is_timed or is_result or " ".join(words) in _ALONGSIDE):
        return phrase
    return Tree("SBAR", (*opener, _in_tense(body, tense, "third")))


def _agreement_in(clause: Tree) -> str:
    """Return that of the first subject in a clause, or ""."""
    for child in clause.children:
        if child.label == "NP":
            subject = entity_of(child)
            return agreement_of(subject, subject.is_plural)
        if child.label == "S":
            return _agreement_in(child)
    return ""


def _in_tense(node: Tree, tense: str, agreement: str) -> Tree:
    """Change the first verb of a clause, and of each verb phrase that is joined to it."""
    word = plain(node.word)
    if node.label == "MD":
        modals = closed.PAST_MODALS if tense == "past" else _PRESENT_MODALS
        return node._replace(word=modals.get(word, node.word))
    if node.is_leaf:
        is_right = _TENSE_OF_TAG[node.label] == tense or word.startswith("'")  # "'s" may be either of two verbs.
        verb = BE if word in closed.BE_FORMS else lexicon.read_verb(word)[-1 if node.label == "VBD" else 0]
        return node if is_right else inflected(verb, finite_form(tense, agreement), agreement)
    is_helped = any(child.label in (*_TENSE_OF_TAG, "MD") for child in node.children)
    inner = ("MD", *_TENSE_OF_TAG) if is_helped else ("VP", "S")
    agreement = (node.label == "S" and _agreement_in(node)) or agreement
    children = (_in_tense(child, tense, agreement) if child.label in inner else child for child in node.children)
    return node._replace(children=tuple(children))

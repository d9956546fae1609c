"""What follows each verb in parsed text: its frames, its particles and its prepositions."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.frames import FrameCounts, LinkCounts
from mcts_nlg.fitting.lexicon.dictionaries import Line
from mcts_nlg.fitting.mentions import lemma_of, word

_LEAST_USES = 3
_LEAST_LINK_USES = 2


class VerbCounts:
    def __init__(self) -> None:
        self._frames: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._links: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, node: Tree, auxiliaries: tuple[str, ...] = (), has_gap: bool = False) -> None:
        """Count the verbs under `node`. With `has_gap`, an object may have been moved away, as in a relative clause."""
        head = next((child for child in node.children if child.label.startswith(("VB", "MD", "TO"))), None)
        if node.label not in ("VP", "SQ"):
            is_opened = node.label in ("SBAR", "SBARQ") and node.children[0].label != "IN"
            has_gap = is_opened or (has_gap and node.label == "S" and node.children[0].label != "VP")
            auxiliaries = ()
        elif head and any(child.label == "VP" for child in node.children):
            auxiliaries = (*auxiliaries, word(head))
        elif head and head.label.startswith("VB"):
            self._add_verb(head, node.children[node.children.index(head) + 1 :], auxiliaries, has_gap)
        for child in node.children:
            if not child.is_leaf:
                self.add(child, auxiliaries, has_gap)

    def _add_verb(self, head: Tree, following: tuple[Tree, ...], auxiliaries: tuple[str, ...], has_gap: bool) -> None:
        if word(head) in closed.BE_FORMS:
            return
        base = lemma_of(head)
        after_be = bool(auxiliaries) and auxiliaries[-1] in closed.BE_FORMS
        is_passive = head.label == "VBN" and (after_be or not auxiliaries)
        particle = next((node.text.lower() for node in following if node.label == "PRT"), "")
        nodes = [node for node in following if node.label not in ("ADVP", "RB", "PRT")]
        frame = _frame(nodes)
        self._frames[base].update(["total", *_voice_counts(head, frame, is_passive, after_be, has_gap, particle)])
        if particle and frame == "object":
            self._links[f"{base} {particle}"]["particle"] += 1
        if nodes and nodes[0].label == "PP" and nodes[0].children[1:] and not particle:
            self._add_link(f"{base} {word(nodes[0].children[0])}", head, auxiliaries, is_passive)
        if [node.label for node in nodes[:2]] == ["NP", "PP"]:
            counts = self._links[f"{base} {word(nodes[1].children[0])}"]
            counts.update(["after_object", *["after_person"] * _is_person(nodes[0])])

    def _add_link(self, key: str, head: Tree, auxiliaries: tuple[str, ...], is_passive: bool) -> None:
        if not is_passive:
            self._links[key]["preposition"] += 1
            self._links[key]["active_past"] += head.label in ("VBD", "VBN")
            return
        self._links[key]["passive"] += 1
        self._links[key]["passive_present"] += auxiliaries in (("is",), ("are",))
        self._links[key]["passive_past"] += auxiliaries in (("was",), ("were",))

    def lines(self) -> Iterator[Line]:
        for base, counts in self._frames.items():
            if counts["total"] >= _LEAST_USES and lexicon.has("verb", base):
                yield "frames", base, *(str(counts[name]) for name in FrameCounts._fields)
        for key, counts in self._links.items():
            uses = counts["particle"] + counts["preposition"] + counts["passive"] + counts["after_object"]
            if uses >= _LEAST_LINK_USES and key.split(" ")[-1].isalpha():
                yield "link", key, *(str(counts[name]) for name in LinkCounts._fields)


def _is_person(phrase: Tree) -> bool:
    last = word(phrase.leaves()[-1])
    is_pronoun = last in closed.PRONOUNS and last != "it"
    return is_pronoun or lexicon.read_noun(last)[0].kind in lexicon.PEOPLE or phrase.tags()[-1] == "NNP"


def _voice_counts(head: Tree, frame: str, is_passive: bool, after_be: bool, has_gap: bool, particle: str) -> list[str]:
    """Return the fields of `FrameCounts` that one use of a verb adds to."""
    if is_passive:
        return ["passive", "passive_to"] if frame == "to" else ["passive"]
    aspect = ["progressive"] if head.label == "VBG" and after_be else []
    return aspect if particle or (has_gap and frame == "alone") else [*aspect, frame]


def _frame(nodes: list[Tree]) -> str:
    """Name the complements of a verb by a field of `FrameCounts`."""
    first, second = [*nodes, Tree(""), Tree("")][:2]
    if first.label == "NP":
        if second.label == "NP" and lexicon.read_noun(word(second.leaves()[-1]))[0].kind != "time":
            return "two_objects"
        if second.label == "S" and second.leaves()[0].label == "TO":
            return "object_to"
        return "object_that" if second.label == "SBAR" and _clause_frame(second) == "that" else "object"
    if first.label == "SBAR":
        return _clause_frame(first)
    if first.label == "S":
        return _small_clause_frame(first)
    return {"ADJP": "adjective", "PP": "preposition"}.get(first.label, "alone")


def _clause_frame(clause: Tree) -> str:
    opener = clause.children[0]
    if opener.label == "S" or word(opener) == "that":
        return "that"
    is_question = word(opener) in ("whether", "if") or opener.label.startswith("WH")
    return "whether" if is_question and opener.text != "when" else "alone"


def _small_clause_frame(clause: Tree) -> str:
    first, last = clause.children[0], clause.children[-1]
    tag = last.leaves()[0].label if last.label == "VP" else last.label
    if first.label == "NP" and len(clause.children) > 1:
        return {"TO": "object_to", "VB": "object_bare", "VBG": "object_ing"}.get(tag, "object_adjective")
    return {"TO": "to", "VBG": "ing", "ADJP": "adjective"}.get(tag, "alone")

"""Who does what in a sentence: each subject with its verbs, and what follows each verb."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed, lexicon
from mcts_nlg.fitting.mentions import Mention, mention, split_link, trim, word


class Attached(NamedTuple):
    """A prepositional phrase. `nodes` has two trees for "next to", which parsers split."""

    link: str
    noun: Mention | None  # None for a pronoun
    nodes: tuple[Tree, ...]
    is_whole: bool  # Nothing was cut off after it.


@dataclass
class Action:
    verb: str
    tag: str
    auxiliaries: tuple[str, ...] = ()
    particle: str = ""
    object: Mention | None = None
    attached: list[Attached] = field(default_factory=list)
    adverbs: list[Tree] = field(default_factory=list)
    manners: list[Tree] = field(default_factory=list)
    clauses: list[Tree] = field(default_factory=list)
    nodes: list[Tree] = field(default_factory=list)  # the particle and the object
    is_simple: bool = True  # It has no complement other than those.

    @property
    def is_passive(self) -> bool:
        return self.tag == "VBN" and not (self.auxiliaries and self.auxiliaries[-1] in closed.HAVE_FORMS)


@dataclass
class Scene:
    subject: Mention
    attached: list[Attached] = field(default_factory=list)  # before the first verb
    actions: list[Action] = field(default_factory=list)


class SceneReader:
    """Reads one sentence from left to right. `scenes` has its subjects; `participles` has (noun, phrase after it)."""

    def __init__(self, tree: Tree) -> None:
        self.scenes: list[Scene] = []
        self.participles: list[tuple[Mention, Tree]] = []
        self._host: Mention | None = None
        self._sentence(tree.children[0])

    def _sentence(self, top: Tree) -> None:
        labels = [child.label for child in top.children]
        if top.label == "NP":
            self._subject(top, [])
        elif top.label == "S" and "NP" in labels and "VP" in labels[labels.index("NP") :]:
            subject, rest = top.children[labels.index("NP")], top.children[labels.index("NP") + 1 :]
            predicate = next(child for child in rest if child.label == "VP").children
            if word(subject.children[0]) in ("there", "this") and len(predicate) > 1 and predicate[1].label == "NP":
                self._subject(predicate[1], list(predicate[2:]))
            else:
                self._subject(subject, list(rest))
        else:
            for child in top.children:
                if child.label == "S":
                    self._sentence(child)

    def _subject(self, phrase: Tree, rest: list[Tree]) -> None:
        core, lifted = trim(phrase)
        if subject := mention(core):
            self.scenes.append(scene := Scene(subject))
            self._host = subject
            self._follow(scene, lifted, after_noun=True)
            self._follow(scene, rest, after_noun=False)

    def _follow(self, scene: Scene, nodes: list[Tree], after_noun: bool) -> None:
        """Read what follows a noun, or the complements of a verb."""
        before: tuple[Tree, ...] = ()
        for place, node in enumerate(nodes):
            following = nodes[place + 1].label if place + 1 < len(nodes) else ""
            if node.label in ("ADVP", "ADJP") and node.text in closed.PREPOSITION_OPENERS and following == "PP":
                before = (node,)
            elif node.label == "PP" or (node.label == "ADVP" and node.children[-1].label == "PP"):
                self._attach(scene, before, node, following)
                before = ()
            elif node.label == "ADVP" and len(node.children) == 1:
                if scene.actions and following != "VP" and not after_noun:
                    scene.actions[-1].adverbs.append(node.children[0])
            elif node.label in ("VP", "S", "SBAR"):
                self._clause(scene, node, after_noun)
                if place and nodes[place - 1].label == "ADVP" and scene.actions and node.label == "VP":
                    scene.actions[-1].manners.append(nodes[place - 1].children[0])
            elif node.label == "ADJP" and after_noun and self._host:
                self.participles.append((self._host, trim(node)[0]))
            elif node.label not in (".", ",", "RB") and scene.actions:
                scene.actions[-1].is_simple = False

    def _attach(self, scene: Scene, before: tuple[Tree, ...], node: Tree, following: str) -> None:
        phrase, lifted = trim(node)
        if (split := split_link(phrase)) is None:
            return
        link, noun = " ".join([*(b.text.lower() for b in before), split[0]]), mention(split[1])
        if link == "with" and len(lifted) == 1 and lifted[0].label == "PP" and lifted[0].tags() == ["IN", "PRP"]:
            phrase, lifted = node, []  # "with jam on it"
        is_whole = not lifted and following != "PP"
        (scene.actions[-1] if scene.actions else scene).attached.append(
            Attached(link, noun, (*before, phrase), is_whole)
        )
        self._host = noun
        self._follow(scene, lifted, after_noun=True)

    def _clause(self, scene: Scene, node: Tree, after_noun: bool) -> None:
        verbs = node
        while verbs.label != "VP" and verbs.children:
            if verbs.label == "S" and verbs.children[0].label != "VP":
                break
            verbs = verbs.children[-1]
        if verbs.label != "VP" or verbs.children[0].label == "TO":
            if scene.actions and not after_noun:
                action = scene.actions[-1]
                action.is_simple = action.is_simple and bool(action.nodes or action.attached)
                action.clauses.append(node)
            return
        host = self._host
        if after_noun and host is not None and host is not scene.subject:
            is_subjects = verbs.children[0].label == "VBG" and scene.subject.kind in lexicon.ANIMATE
            is_watched = bool(scene.actions) and scene.actions[-1].verb in ("watch", "see", "look", "observe")
            if host.kind in lexicon.ANIMATE or is_watched or not is_subjects:
                self.participles.append((host, trim(node)[0]))
                self.scenes.append(scene := Scene(host))
        elif after_noun and host is not None and verbs.children[0].label == "VBN":
            self.participles.append((host, trim(node)[0]))
        self._verbs(scene, verbs, ())

    def _verbs(self, scene: Scene, phrase: Tree, auxiliaries: tuple[str, ...]) -> None:
        nodes = list(phrase.children)
        inner = [node for node in nodes if node.label == "VP"]
        if inner and (nodes[0].label == "VP" or word(nodes[0]) in closed.AUXILIARIES):
            for node in inner:
                self._verbs(scene, node, auxiliaries + (word(nodes[0]),) * nodes[0].is_leaf)
            if scene.actions and len(nodes) > 1 and nodes[1].label == "ADVP":
                scene.actions[-1].manners.append(nodes[1].children[0])
            return
        if not nodes[0].label.startswith("VB"):
            return
        head = nodes.pop(0)
        action = Action(lemma_of(head), head.label, auxiliaries)
        scene.actions.append(action)
        lifted: list[Tree] = []
        while nodes and (nodes[0].label == "PRT" or (nodes[0].label == "NP" and not action.object and not lifted)):
            node, more = trim(nodes.pop(0))
            action.nodes.append(node)
            if node.label == "PRT":
                action.particle = node.text.lower()
            else:
                self._host = action.object = mention(node)
                action.is_simple, lifted = action.object is not None, more
        self._follow(scene, lifted, after_noun=True)
        self._follow(scene, nodes, after_noun=False)


def lemma_of(verb: Tree) -> str:
    if word(verb) in closed.BE_FORMS:
        return "be"
    readings = lexicon.read_verb(word(verb))
    return readings[-1 if verb.label in ("VBD", "VBN") else 0].base

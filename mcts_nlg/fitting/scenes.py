"""Who does what in a sentence, and where: the content that the tree reader gives, laid out for counting."""

import contextlib
from dataclasses import dataclass, field
from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Content, Event
from mcts_nlg.content.layout import Unreadable
from mcts_nlg.content.names import as_tree
from mcts_nlg.content.text import is_participle, read_predicate, read_tree
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.leaves import leaf, node
from mcts_nlg.fitting.mentions import Mention, mention, split_link, trim

_PRESENTING = ("there", "this")  # After these and "is", the real subject follows.
_WATCHING = ("watch", "see", "look", "observe")  # A participle after their object is about that object.


class Attached(NamedTuple):
    """A prepositional phrase. `nodes` has two trees for "next to", which parsers split."""

    link: str
    noun: Mention | None  # None for a pronoun
    nodes: tuple[Tree, ...]
    is_whole: bool  # Nothing was cut off after it.


@dataclass
class Action:
    event: Event
    is_turned: bool = False  # It is what the agent of a passive does.
    object: Mention | None = None
    attached: list[Attached] = field(default_factory=list)
    adverbs: list[Tree] = field(default_factory=list)
    manners: list[Tree] = field(default_factory=list)
    clauses: list[Tree] = field(default_factory=list)
    nodes: list[Tree] = field(default_factory=list)  # the particle and the object
    is_simple: bool = True  # It has no complement other than those.

    @property
    def verb(self) -> str:
        return self.event.verb.base

    @property
    def particle(self) -> str:
        return self.event.particle.lower()

    @property
    def is_passive(self) -> bool:
        return "passive" in self.event.had and not self.is_turned


@dataclass
class Scene:
    subject: Mention
    attached: list[Attached] = field(default_factory=list)  # before the first verb
    actions: list[Action] = field(default_factory=list)

    @property
    def phrases(self) -> list[Attached]:
        return [*self.attached, *(phrase for action in self.actions for phrase in action.attached)]


class Scenes:
    """`scenes` has the subjects of one sentence, and `participles` has each noun with a phrase that describes it.

    The reader keeps a noun's phrases as they are. Parsers attach those almost at random, so they are gone through here
    from left to right, and a verb among them is handed back to the reader.
    """

    def __init__(self, tree: Tree) -> None:
        self.scenes: list[Scene] = []
        self.participles: list[tuple[Mention, Tree]] = []
        self._host: Mention | None = None  # the last noun that was met
        self._add_top(tree.children[0])

    def _add_top(self, top: Tree) -> None:
        """A caption may have no verb with a tense, and may join such a fragment to a sentence."""
        parts = [child for child in top.children if child.label != "."]
        labels = [part.label for part in parts]
        if top.label == "NP":
            self._open(top, [])
        elif "VP" not in labels:
            for part in parts:
                if part.label == "S":
                    self._add_top(part)
        elif "NP" in labels[: labels.index("VP")] and is_participle(parts[labels.index("VP")]):
            self._open(parts[labels.index("NP")], parts[labels.index("NP") + 1 :])
        else:
            with contextlib.suppress(Unreadable):
                self._add_content(read_tree(node(top.label, *parts), ".", False))

    def _add_content(self, content: Content) -> None:
        opened: dict[int, Scene | None] = {}
        for event in (content.events[place] for place in content.facts):
            subject = event.read_subject or 0
            if content.entities[subject].text.lower() in _PRESENTING and event.is_copula and event.object is not None:
                self._open(_noun_phrase(content, event.object), _following(content, event))
                continue
            if subject not in opened:
                opened[subject] = self._open(_noun_phrase(content, subject), [])
            if scene := opened[subject]:
                self._add_event(scene, content, event)

    def _open(self, subject: Tree, rest: list[Tree]) -> Scene | None:
        core, lifted = trim(subject)
        if not (noun := mention(core)):
            return None
        self.scenes.append(scene := Scene(noun))
        self._host = noun
        self._follow(scene, lifted, after_noun=True)
        self._follow(scene, rest, after_noun=False)
        return scene

    def _add_event(self, scene: Scene, content: Content, event: Event) -> None:
        if event.verbs[1:] or event.negation:  # "Smiles and eats a cake" smiles no cake.
            scene.actions.append(Action(event, is_simple=False))
            return
        scene.actions.append(action := Action(event))
        inner = [each.nodes[0] for each in event.phrases if each.place not in ("front", "end")]
        action.manners += [each.children[0] for each in inner if each.label == "ADVP"]
        action.nodes += [node("PRT", leaf("RP", action.particle))] if action.particle else []
        if event.object is not None and not (event.link or action.is_passive):
            target, lifted = trim(_noun_phrase(content, event.object))
            action.nodes.append(target)
            self._host = action.object = mention(target)
            action.is_simple = action.object is not None
            self._follow(scene, lifted, after_noun=True)
        self._follow(scene, _following(content, event), after_noun=False)
        is_done_by = action.is_passive and event.agent is not None and not event.link
        if is_done_by and (agent := mention(trim(_noun_phrase(content, event.agent or 0))[0])):
            self.scenes.append(Scene(agent, actions=[Action(event, is_turned=True, object=scene.subject)]))

    def _follow(self, scene: Scene, nodes: list[Tree], after_noun: bool) -> None:
        """Read what follows a noun, or the complements of a verb."""
        before: tuple[Tree, ...] = ()
        for place, part in enumerate(nodes):
            following = nodes[place + 1].label if place + 1 < len(nodes) else ""
            if part.label in ("ADVP", "ADJP") and part.text in closed.PREPOSITION_OPENERS and following == "PP":
                before = (part,)
            elif part.label == "PP" or (part.label == "ADVP" and part.children[-1].label == "PP"):
                self._attach(scene, before, part, following)
                before = ()
            elif part.label == "ADVP" and len(part.children) == 1:
                if scene.actions and following != "VP" and not after_noun:
                    scene.actions[-1].adverbs.append(part.children[0])
            elif part.label in ("VP", "S", "SBAR"):
                self._clause(scene, part, after_noun)
                if place and nodes[place - 1].label == "ADVP" and scene.actions and part.label == "VP":
                    scene.actions[-1].manners.append(nodes[place - 1].children[0])
            elif part.label == "ADJP" and after_noun and self._host:
                self.participles.append((self._host, trim(part)[0]))
            elif part.label not in (".", ",", "RB") and scene.actions:
                scene.actions[-1].is_simple = False

    def _attach(self, scene: Scene, before: tuple[Tree, ...], part: Tree, following: str) -> None:
        phrase, lifted = trim(part)
        if (split := split_link(phrase)) is None:
            return
        link, noun = " ".join([*(b.text.lower() for b in before), split[0]]), mention(split[1])
        if link == "with" and len(lifted) == 1 and lifted[0].label == "PP" and lifted[0].tags() == ["IN", "PRP"]:
            phrase, lifted = part, []  # "with jam on it"
        is_whole = not lifted and following != "PP"
        (scene.actions[-1] if scene.actions else scene).attached.append(
            Attached(link, noun, (*before, phrase), is_whole)
        )
        self._host = noun
        self._follow(scene, lifted, after_noun=True)

    def _clause(self, scene: Scene, part: Tree, after_noun: bool) -> None:
        verbs = part
        while verbs.label != "VP" and verbs.children:
            if verbs.label == "S" and verbs.children[0].label != "VP":
                break
            verbs = verbs.children[-1]
        if verbs.label != "VP" or verbs.children[0].label == "TO":
            if scene.actions and not after_noun:
                action = scene.actions[-1]
                action.is_simple = action.is_simple and bool(action.nodes or action.attached)
                action.clauses.append(part)
            return
        host = self._host
        if after_noun and host is not None and host is not scene.subject:
            is_subjects = verbs.children[0].label == "VBG" and scene.subject.kind in lexicon.ANIMATE
            is_watched = bool(scene.actions) and scene.actions[-1].verb in _WATCHING
            if host.kind in lexicon.ANIMATE or is_watched or not is_subjects:
                self.participles.append((host, trim(part)[0]))
                self.scenes.append(scene := Scene(host))
        elif after_noun and host is not None and verbs.children[0].label == "VBN":
            self.participles.append((host, trim(part)[0]))
        with contextlib.suppress(Unreadable):
            content = read_predicate(verbs)
            for place in content.facts:
                self._add_event(scene, content, content.events[place])


def _noun_phrase(content: Content, place: int) -> Tree:
    entity = content.entities[place]
    return as_tree(entity, entity.words, entity.determiner)


def _following(content: Content, event: Event) -> list[Tree]:
    """Return the phrases after an event's verb and its direct object. A recipient is one, and so is an agent."""

    def linked(link: tuple[str, ...], entity: int) -> list[Tree]:
        return [node("PP", *(leaf("IN", word) for word in link), _noun_phrase(content, entity))]

    groups = [
        []
        if each.place != "end"
        else [*each.commas[0], *each.nodes]
        if each.entity is None
        else linked(each.link, each.entity)
        for each in event.phrases
    ]
    if "passive" not in event.had:
        groups.insert(0, linked(event.link, event.object) if event.link and event.object is not None else [])
    elif event.agent is not None:
        groups.insert(event.n_before_agent, linked(("by",), event.agent))
    return [each for group in groups for each in group]

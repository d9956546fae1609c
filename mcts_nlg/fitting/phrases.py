"""Sort the phrases of each scene into kinds, and count them by context."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Event
from mcts_nlg.details.contexts import CONTEXTS, no_object
from mcts_nlg.english import closed, lexicon
from mcts_nlg.fitting.mentions import Mention, is_noun, mention, word
from mcts_nlg.fitting.scenes import Action, Attached, Scene
from mcts_nlg.stored.model import SUBJECTS_OWN

if TYPE_CHECKING:
    from mcts_nlg.fitting.habits import Habits

View = dict[str, tuple[str, ...]]  # the terms of each context field
Group = tuple[str, str]  # a family of kinds, and what the phrase is about: ("pp", "on beach")
Nodes = tuple[Tree, ...]
LOCATIVES = set("in on at near by beside inside outside under underneath behind along during".split())
LOCATIVES |= {"next to", "in front of", "on top of", "inside of", "outside of", "close to"}
_PLACE_KINDS = ("place", "time")
_MAX_WORDS = 8
_FILLED = set("filled full topped covered decorated loaded lined stocked made".split())
_PLACE_ADVERBS = set("outside outdoors indoors inside together alone nearby downtown".split())
_COMPLETE = set("smile laugh pose talk relax rest sleep graze".split()) | {"sit down", "stand up", "lean back"}
_NEED_A_PLACE = set("put place stick rest point keep make take".split())


@functools.cache
def _sections(kind: str, role: str, known: tuple[str, ...]) -> dict[str, str]:
    """Return the fields of each section that the `known` fields fill. A noun in a clause was counted alone already."""
    fitting = [c for c in CONTEXTS if (c.kind, c.role) == (kind, role) and set(c.fields) <= set(known)]
    return {c.section: c.fields for c in fitting if "M" not in known or "V" in c.fields}


def is_attire(host: Mention, phrase: Attached) -> bool:
    kinds = {"in": ("clothing",), "with": ("clothing", "body")}.get(phrase.link, ())
    return host.kind in lexicon.PEOPLE and phrase.noun is not None and phrase.noun.kind in kinds


def group_of(phrase: Attached) -> Group:
    noun = phrase.noun
    inner = noun and noun.of and mention(noun.of.children[-1])
    return "pp", " ".join([phrase.link, noun.names[0] if noun else "it", *(["of", inner.names[0]] if inner else [])])


def linked_term(group: Group) -> str:
    """Return the term of a phrase with its preposition. Trains are often near a road, but seldom on one."""
    return f"[{group[1]}]"


def positions(scene: Scene) -> Iterator[Attached]:
    """Yield the phrases that surely say where the subject is: those right after it, or after a verb with no object."""
    for attached in [scene.attached, *(action.attached for action in scene.actions if not action.nodes)]:
        if (
            attached
            and attached[0].link in LOCATIVES
            and attached[0].noun
            and not is_attire(scene.subject, attached[0])
        ):
            yield attached[0]


def clauses(action: Action) -> Iterator[tuple[str, Mention | None, list[Attached]]]:
    """Yield each way to read an action as a predicate and an object, with the phrases left over."""
    verb = "be" if action.is_passive else f"{action.verb} {action.particle}".strip()
    if action.object:
        if not action.is_passive:
            yield verb, action.object, action.attached
    elif action.is_simple:
        yield verb, None, action.attached
        if action.attached and action.attached[0].noun:
            yield f"{verb} {action.attached[0].link}", action.attached[0].noun, action.attached[1:]


class PhraseCounts:
    """`votes[section, terms]` counts groups; `wordings[group]` counts (phrase, host is plural)."""

    def __init__(self, habits: "Habits") -> None:
        self._habits, whereabouts = habits, habits.whereabouts
        totals = Counter[Group]()
        for (_, group), count in whereabouts.items():
            totals[group] += count
        # Where each kind of subject can be.
        self._whereabouts = {key for key, count in whereabouts.items() if count >= max(3, totals[key[1]] / 12)}
        self.votes: defaultdict[tuple[str, tuple[str, ...]], Counter[Group]] = defaultdict(Counter)
        self.wordings: defaultdict[Group, Counter[tuple[Nodes, bool]]] = defaultdict(Counter)
        self.places: dict[Group, Group] = {}  # where a phrase puts the subject
        self.sequences: Counter[tuple[Group, Group]] = Counter()
        self._counted: set[tuple[Group, Nodes]] = set()

    def add(self, scenes: list[Scene], nouns: list[Mention], participles: list[tuple[Mention, Tree]]) -> None:
        """Count one sentence."""
        self._counted.clear()
        for noun in nouns:
            self._add_noun(noun, "subject", {"N": noun.names, "H": (noun.kind,)})
        for noun, phrase in participles:
            first = phrase.leaves()[0]
            if len(phrase.children) > 1 and noun.kind not in lexicon.PEOPLE:
                is_detail = first.label in ("VBN", "JJ") and phrase.children[-1].text.startswith(
                    ("with ", "of ", "in ")
                )
                kind, role = ("detail", "subject") if is_detail and first.word in _FILLED else ("doing", "")
                self._count(
                    kind, role, {"N": noun.names, "O": noun.names}, (kind, phrase.text.lower()), (phrase,), noun
                )
        for scene in scenes:
            self._add_scene(scene)

    def _count(self, kind: str, role: str, view: View, group: Group, nodes: Nodes, host: Mention) -> None:
        if (wording := _wording(nodes, host, kind)) is None:
            return
        if (group, wording) not in self._counted:
            self._counted.add((group, wording))
            self.wordings[group][wording, host.plural or host.kind == "people"] += 1
        for section, fields in _sections(kind, role, tuple(view)).items():
            for terms in itertools.product(*(view[name] for name in fields)):
                self.votes[section, terms][group] += 1

    def _add_noun(self, noun: Mention, role: str, view: View) -> None:
        """Count what belongs to one noun, in the contexts that `view` can fill."""
        modifiers = noun.modifiers[:-1] if noun.is_compound else noun.modifiers
        adjectives = tuple(itertools.takewhile(lambda node: not is_noun(node), modifiers))
        if _suit(adjectives, noun):
            kind = "trait" if noun.kind in lexicon.PEOPLE else "adjective"
            self._count(kind, role, view, ("adjective", _text(adjectives)), adjectives, noun)
        is_free = (
            adjectives != modifiers and not noun.is_compound and not self._habits.is_split(modifiers[-1], noun.head)
        )
        if is_free and (not adjectives or _suit(adjectives, noun)):
            self._count("compound", role, view, ("compound", _text(modifiers)), modifiers, noun)
        if noun.of and noun.kind not in lexicon.PEOPLE and (inner := mention(noun.of.children[-1])):
            self._count("of", role, view, ("of", inner.names[0]), (noun.of,), noun)
        if noun.measure and noun.plural != (word(noun.measure.children[-1]) in closed.PORTIONS):
            self._count("measure", role, view, ("measure", word(noun.measure.children[-1])), (noun.measure,), noun)
        if noun.owner:
            self._count("owner", role, view, ("owner", noun.owner.text.lower()), (noun.owner,), noun)
        for phrase in noun.partners:
            if (partner := mention(phrase)) and partner.kind == noun.kind:
                self._count("partner", role, view, ("partner", partner.names[0]), (phrase,), noun)

    def _add_scene(self, scene: Scene) -> None:
        subject = scene.subject
        if scene.attached:
            first, view = scene.attached[0], {"N": subject.names, "H": (subject.kind,)}
            if is_attire(subject, first):
                self._count("attire", "subject", view, ("attire", group_of(first)[1]), first.nodes, subject)
            elif first.is_whole and self._is_part(subject, first) and subject.kind not in lexicon.PEOPLE:
                self._count("detail", "subject", view, ("detail", group_of(first)[1]), first.nodes, subject)
        verbless = [Action(Event(), attached=scene.attached)] if not scene.actions else []
        for action in scene.actions + verbless:
            for predicate, target, rest in clauses(action):
                self._add_clause(scene, action, predicate, target, rest)
        self.sequences.update(itertools.combinations(map(group_of, scene.phrases), 2))

    def _add_clause(
        self, scene: Scene, action: Action, predicate: str, target: Mention | None, rest: list[Attached]
    ) -> None:
        subject = scene.subject
        view = {"S": subject.names, "K": (subject.kind,), "V": (predicate,), "L": (predicate.split()[0],)}
        view |= {"O": target.names, "C": (target.kind,)} if target else dict.fromkeys("OC", (no_object(predicate),))
        self._add_noun(subject, "subject", {"N": view["S"], "M": view["O"], "V": view["V"]})
        if target:
            self._add_noun(target, "object", {"N": view["O"], "M": view["S"], "V": view["V"]})
        for place, phrase in enumerate(rest):
            self._add_adjunct(subject, view, phrase, is_first=place == 0)
            if phrase.link == "with":
                break  # What follows is about its noun.
        if action.attached is not scene.attached and scene.attached:
            first = scene.attached[0]
            if is_attire(subject, first):
                self._count("attire", "", view, ("attire", group_of(first)[1]), first.nodes, subject)
            elif first.is_whole and first.noun and (first.link in LOCATIVES or self._is_held(subject, first)):
                group = ("beside", group_of(first)[1])
                self.places[group] = group_of(first)
                self._count("beside", "", view, group, first.nodes, subject)
            if target and (subject.kind, group_of(first)) in self._whereabouts and _is_place(first):
                self._count("place", "", view, group_of(first), first.nodes, subject)
        for adverb in action.adverbs + action.manners:
            kind = "manner" if word(adverb).endswith("ly") else "adverb"
            if adverb.label == "RB" and (kind == "manner" or word(adverb) in _PLACE_ADVERBS):
                self._count(kind, "", view, (kind, word(adverb)), (adverb,), subject)
        for clause in action.clauses if target else ():
            self._count("clause", "", view, ("clause", clause.text.lower()), (clause,), subject)
        for other in scene.actions:
            if other is not action:
                self._add_second_verb(subject, view, other)

    def _add_adjunct(self, subject: Mention, view: View, phrase: Attached, is_first: bool) -> None:
        group = self.places.setdefault(group_of(phrase), group_of(phrase))
        if (is_attire(subject, phrase) and phrase.link == "in") or phrase.link == "of":
            return
        if phrase.link == "on top of" and _is_place(phrase):
            return  # Captions say "on top of a beach", but people do not.
        if phrase.link == "with" and not phrase.is_whole:
            return
        if any(leaf.label.startswith("PRP") for node in phrase.nodes for leaf in node.leaves()):
            kinds, group = ["own"] * is_first, ("own", f"{group[1]} {subject.kind in lexicon.ANIMATE}")
        elif (subject.kind, group) in self._whereabouts:
            kinds = ["scene", "place"] if _is_place(phrase) else ["scene"] * is_first
        else:
            kinds = ["way"] * is_first
        for kind in kinds:
            self._count(kind, "", view, group, phrase.nodes, subject)

    def _add_second_verb(self, subject: Mention, view: View, action: Action) -> None:
        if action.is_passive or not action.is_simple or action.clauses or action.verb in ("be", "get", "try"):
            return
        traits = lexicon.verb(action.verb).traits
        first = action.attached[:1] if not action.object else []
        is_complete = action.verb in _COMPLETE or f"{action.verb} {action.particle}" in _COMPLETE
        if "stative" in traits or not (action.object or first or is_complete):
            return
        if first and first[0].link == "with" and not first[0].is_whole:
            return
        if action.object and action.attached and action.verb in _NEED_A_PLACE:
            return
        about = action.object.names[0] if action.object else group_of(first[0])[1] if first else ""
        group = ("also", f"{action.verb} {action.particle} {about}")
        if first:
            self.places[group] = group_of(first[0])
        nodes = (*_participle(action), *action.nodes, *(first[0].nodes if first else ()))
        self._count("also", "", view, group, nodes, subject)

    def _is_part(self, host: Mention, phrase: Attached) -> bool:
        """Could its noun belong to the host, rather than stand beside it? "A building with cars" has no cars."""
        noun = phrase.noun
        if phrase.link != "with" or noun is None or noun.measure or self._habits.are_companions(host, noun):
            return False
        is_scenery = noun.kind == "plant" and host.kind in (*lexicon.ANIMATE, "vehicle")
        return not is_scenery and noun.kind not in (*lexicon.ANIMATE, "vehicle", "place")

    def _is_held(self, host: Mention, phrase: Attached) -> bool:
        """A person may also be with a dog or a bike."""
        is_company = (
            host.kind in lexicon.PEOPLE and phrase.noun is not None and phrase.noun.kind in ("animal", "vehicle")
        )
        return self._is_part(host, phrase) or (phrase.link == "with" and is_company)


def _is_place(phrase: Attached) -> bool:
    noun = phrase.noun
    inner = noun and noun.of and mention(noun.of.children[-1])
    return noun is not None and (inner or noun).kind in _PLACE_KINDS


def _participle(action: Action) -> Nodes:
    return (Tree("VBG", (), lexicon.verb(action.verb).ing),)


def _text(nodes: Iterable[Tree]) -> str:
    return " ".join(node.text for node in nodes).lower()


def _suit(adjectives: Nodes, noun: Mention) -> bool:
    """Can these adjectives be added to this noun without changing what it is?"""
    leaves = [leaf for node in adjectives for leaf in node.leaves()]
    if not leaves or leaves[-1].label not in ("JJ", "JJR", "VBN", "VBG") or leaves[0].label in ("CC", ","):
        return False
    joined = (leaves[place + step] for place, leaf in enumerate(leaves) if leaf.label == "CC" for step in (-1, 1))
    if not closed.COLOURS.issuperset(map(word, joined)):
        return False  # "small and large"
    if noun.kind in lexicon.PEOPLE:
        return all(word(leaf) in closed.PERSON_ADJECTIVES for leaf in leaves)
    return leaves[-1].label != "VBG" and not (noun.kind == "animal" and word(leaves[-1]) in ("stuffed", "dead"))


def _wording(nodes: Nodes, host: Mention, kind: str) -> Nodes | None:
    """Return the phrase in lower case, with a pronoun for the subject as a placeholder; None if it cannot be reused."""
    leaves = [leaf for node in nodes for leaf in node.leaves()]
    if len(leaves) > _MAX_WORDS:
        return None
    is_person = host.kind in lexicon.PEOPLE
    own = {"their", "them"} if host.plural else {"his", "her", "him"} if is_person else {"its", "it", "his", "her"}
    pronouns = [word(leaf) for leaf in leaves if leaf.label.startswith("PRP")]
    is_bound = kind in ("own", "also", "clause")
    if not own.issuperset(pronouns) or (
        pronouns and not is_bound and (kind != "detail" or pronouns[0] not in ("it", "them"))
    ):
        return None
    if is_bound and "it" in pronouns and (kind != "own" or host.kind == "animal"):
        return None

    def rewrite(node: Tree) -> Tree:
        if not node.is_leaf:
            return Tree(node.label, tuple(map(rewrite, node.children)))
        if is_bound and node.label.startswith("PRP"):
            return Tree(node.label, (), SUBJECTS_OWN)
        return Tree(node.label, (), "a" if word(node) == "an" else word(node))

    return tuple(map(rewrite, nodes))

"""What follows the verb of a parsed clause: its objects, its agent, its phrases, and a clause that it reports."""

from typing import Protocol

from gvae.syntax.tree import Tree
from mcts_nlg.content import attachment, names, tree_phrases
from mcts_nlg.content.graph import Entity, Event, Phrase
from mcts_nlg.content.layout import Unreadable
from mcts_nlg.content.objects import names_a_role, recipient_link
from mcts_nlg.content.tree_nouns import entity_of
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.leaves import COMMA, Nodes, node, text_of, words_of

_INTRANSITIVE = 0.6  # A verb that so often has no object takes the noun of its first phrase for one: "looked at it".
_OFTEN_INTRANSITIVE = 1 / 3  # After such a verb, "last week" is no object.
_LEAST_RAISED = 3  # uses of "was asked to" in prose, for the subject of an infinitive to be the verb's object
_SELECTED = 0.05  # A verb selects a preposition that follows its object in this share of its uses.
_SHORT_COMPLEMENT = 2  # words; it stays before a passive's agent: "was made happy by Ann"
_PLACING_ODDS = 5  # of "in", "on" and "at" against "by", after a passive
_GAP_NOT_FOUND = "the place of its moved part cannot be found"


class Sentence(Protocol):
    """The reader of the whole sentence, which keeps its entities and events."""

    is_deep: bool
    entities: list[Entity]

    def entity(self, phrase: Tree) -> int: ...

    def with_nested(self, event: Event, clause: Tree) -> Event | None: ...


class Complements:
    """Fills one event. `gap` is an entity that was moved out of its clause, and has to be given a place.

    It `is_last` if no other verb of its subject follows.
    """

    def __init__(self, sentence: Sentence, event: Event, gap: int | None, is_last: bool) -> None:
        self._sentence, self._event, self._gap, self._is_last = sentence, event, gap, is_last
        self._verb, self._is_passive = event.verb.base, "passive" in event.had

    def read(self, subject: int, nodes: list[Tree]) -> Event:
        nodes = _raised(nodes, self._event)
        objects = self._take_objects(subject, nodes)
        stranded = next((each for each in nodes if each.label == "PP" and len(each.children) == 1), None)
        if self._gap is not None and stranded is None:
            self._check_room_for_gap(objects, nodes)
            objects, self._gap = [*objects, self._gap], None
        self._give_roles(subject, objects)
        if self._is_passive:
            nodes = [piece for own in nodes for piece in attachment.lifted_from_agent(own, self._verb)]
        for before, group, after in self._closed_before_agent(list(tree_phrases.grouped(nodes, False))):
            is_first = not before and not any(each.place == "end" for each in self._event.phrases)
            is_last = group[0] is nodes[-1]
            if group[0] is stranded:
                is_read = self._read_stranded(group, is_first)
            else:
                is_read = not (before or after or group[1:]) and self._read_linked(group, is_first, is_last)
            if not (is_read or (not before and is_last and self._read_reported(group[0]))):
                self._keep(tree_phrases.phrase_of(before, group, after, "end"), is_first)
        if self._gap is not None:
            raise Unreadable(_GAP_NOT_FOUND)
        return _anchored(self._event)

    def _closed_before_agent(self, groups: list[tuple[Nodes, Nodes, Nodes]]) -> list[tuple[Nodes, Nodes, Nodes]]:
        """The last comma of "was made, with help, by Ann" closes the phrase before it, and stays with that."""
        if not self._lacks_agent:
            return groups
        found = [(place, *_link_and_noun(group[0])) for place, (_, group, _) in enumerate(groups)]
        place, noun = next(((place, noun) for place, link, noun in found if link == ("by",)), (0, None))
        if not (place and noun and entity_of(noun).noun.kind in lexicon.PEOPLE):
            return groups  # After a comma, "by the way" and "by the river" are likelier than a thing that acts.
        (comma, agent, after), (opening, previous, _) = groups[place], groups[place - 1]
        if words_of(comma) != [","] or previous[-1].label == "CC":
            return groups
        return [*groups[: place - 1], (opening, previous, comma), ((), agent, after), *groups[place + 1 :]]

    def _take_objects(self, subject: int, nodes: list[Tree]) -> list[int]:
        """Take the particle and the objects off `nodes`. A passive's subject counts as its first object."""
        if nodes and nodes[0].label == "PRT":
            self._event = self._event._replace(particle=text_of([nodes.pop(0)]))
        objects = [subject] * self._is_passive
        while nodes and len(objects) < 2 and self._starts_with_object(nodes, objects):
            if not self._event.is_copula:
                nodes[:1] = attachment.lifted(nodes[0], self._verb)
            if nodes[1:] or self._is_last:
                nodes[:2] = _with_closing_comma(nodes[0], nodes[1:2])
            objects.append(self._sentence.entity(nodes.pop(0)))
        if len(objects) == 1 + self._is_passive and nodes and nodes[0].label == "PRT" and not self._event.particle:
            self._event = self._event._replace(particle=text_of([nodes.pop(0)])).having("particle-shift")
        return objects

    def _starts_with_object(self, nodes: list[Tree], objects: list[int]) -> bool:
        if nodes[0].label != "NP":
            return False
        if objects:
            can_receive = self._link_to(objects[0], is_certain=frames.share(self._verb, "two_objects") > 0)
            return bool(can_receive) and not tree_phrases.is_time(nodes[0]) and not names_a_role(entity_of(nodes[0]))
        has_other = [each.label for each in nodes[1:2]] == ["NP"]
        needs_none = frames.intransitive_share(self._verb) > _OFTEN_INTRANSITIVE
        is_dated = bool(closed.TIME_WORDS.get(words_of(nodes[:1])[0])) and not nodes[1:]  # "left last week"
        return not (tree_phrases.is_time(nodes[0]) and (has_other or needs_none or is_dated))

    def _link_to(self, recipient: int, is_certain: bool = False) -> str:
        return recipient_link(self._event._replace(object=0), self._sentence.entities[recipient], is_certain)

    def _check_room_for_gap(self, objects: list[int], nodes: list[Tree]) -> None:
        """The moved part must be this verb's object, and not that of a verb further down."""
        if objects:
            has_room = len(objects) == 1 and bool(self._link_to(objects[0]))
        else:
            has_clause = any(n.label in ("S", "SBAR") and tree_phrases.kind_of(n) == "complement" for n in nodes)
            with_object, to, that = (frames.share(self._verb, frame) for frame in ("object_to", "to", "that"))
            has_room = not has_clause or with_object >= to + that
        if not has_room:
            raise Unreadable(_GAP_NOT_FOUND)

    def _give_roles(self, subject: int, objects: list[int]) -> None:
        event = self._event._replace(agent=None if self._is_passive else subject, object=[None, *objects][-1])
        if objects[1:]:
            link = self._link_to(objects[0], is_certain=True) or "to"
            recipient = Phrase(self._sentence.entities[objects[0]].text, "recipient", link=(link,), entity=objects[0])
            event = event.with_phrase(recipient).having("double-object")
        self._event = event._replace(n_before_agent=len(event.phrases))

    @property
    def _lacks_agent(self) -> bool:
        return self._is_passive and self._event.agent is None

    def _set_agent(self, agent: int) -> None:
        self._event = self._event._replace(agent=agent, n_before_agent=len(self._event.phrases))

    def _read_stranded(self, group: Nodes, is_first: bool) -> bool:
        """Read a preposition whose noun has moved: "the man I spoke to", "it was paid for"."""
        link, gap, self._gap = tuple(words_of(group[:1])), self._gap, None
        if gap is None:
            is_own = self._is_passive and is_first
            self._event = self._event._replace(link=link) if is_own else self._event
            return is_own
        if link == ("by",) and self._lacks_agent:
            self._set_agent(gap)
        else:
            self._add_linked(group, link, gap, is_first)
        return True

    def _read_linked(self, group: Nodes, is_first: bool, is_last: bool) -> bool:
        """Read a preposition and its noun, if the noun may have to move."""
        link, noun = _link_and_noun(group[0])
        is_deep, has_object = self._sentence.is_deep, self._event.object is not None
        if noun is None:
            return False
        if link == ("by",) and self._lacks_agent and _is_agent(noun) and not self._is_beside(noun):
            self._set_agent(self._sentence.entity(_with_closing_comma(noun, [])[0] if is_last else noun))
        elif is_first and not is_deep and not has_object and self._takes_as_object(group[0], link[0]):
            self._event = self._event._replace(link=link, object=self._sentence.entity(noun))
        elif is_deep or (link[0] in ("to", "for") and is_first and has_object):
            self._add_linked(group, link, self._sentence.entity(noun), is_first)
        else:
            return False
        return True

    def _is_beside(self, noun: Tree) -> bool:
        """In "was placed by the river", "by" says where."""
        n_placed = sum(frames.link_counts(self._verb, link).passive for link in ("in", "on", "at"))
        is_placing = n_placed > _PLACING_ODDS * (frames.link_counts(self._verb, "by").passive + 1)
        landmark = entity_of(noun)
        is_one_thing = landmark.noun.kind in ("place", "artifact", "plant") and not landmark.is_many
        return is_placing and is_one_thing and not self._event.particle

    def _takes_as_object(self, phrase: Tree, link: str) -> bool:
        is_intransitive = not self._event.is_copula and frames.intransitive_share(self._verb) > _INTRANSITIVE
        has_passive = frames.link_counts(self._verb, link).passive > 0
        return is_intransitive and has_passive and tree_phrases.kind_of(phrase) not in ("time", "reason")

    def _add_linked(self, group: Nodes, link: tuple[str, ...], entity: int, is_first: bool) -> None:
        phrase = tree_phrases.phrase_of((), group, (), "end")._replace(nodes=(), link=link, entity=entity)
        if is_first and (recipient_link(self._event, self._sentence.entities[entity]),) == link:
            self._add(phrase._replace(kind="recipient", other_places=()), is_before_agent=True)
        else:
            self._add(phrase, is_before_agent=False)

    def _read_reported(self, clause: Tree) -> bool:
        is_open = self._is_last and self._sentence.is_deep and not self._is_passive and not self._event.is_copula
        found = self._sentence.with_nested(self._event, clause) if is_open and clause.label == "SBAR" else None
        self._event = found or self._event
        return found is not None

    def _keep(self, phrase: Phrase, is_first: bool) -> None:
        own = phrase.nodes[0]
        words, core = words_of([own]), own.children[0] if own.label == "S" else own
        is_short = core.label in ("ADJP", "NP") and len(words) <= _SHORT_COMPLEMENT and phrase.kind == "complement"
        is_state = len(words) == 1 and (words[0] in closed.PREDICATIVES or usage.main_class(words[0]) == "adjective")
        self._add(phrase, is_first and (is_short or is_state or words[0] == "of"))  # not "by the court of all charges"

    def _add(self, phrase: Phrase, is_before_agent: bool) -> None:
        n_before = self._event.n_before_agent + (is_before_agent and not self._is_passive)
        self._event = self._event.with_phrase(phrase)._replace(n_before_agent=n_before)


def _anchored(event: Event) -> Event:
    """The first phrase after the verb may be all that completes it. Then it stays in its place."""
    first = next((each for each in event.phrases if each.place == "end"), None)
    if first is None:
        return event
    n_uses = frames.link_counts(event.verb.base, first.text.split()[0]).after_object
    is_selected = n_uses > _SELECTED * frames.frame_counts(event.verb.base).total
    if first.kind == "time":
        is_needed = event.is_copula and event.object is None
    else:
        is_needed = event.is_copula or event.object is None or is_selected
    phrases = (each._replace(other_places=()) if each is first and is_needed else each for each in event.phrases)
    return event._replace(phrases=tuple(phrases))


def _raised(nodes: list[Tree], event: Event) -> list[Tree]:
    """In "asked him to leave" and "made it clear", the subject of the small clause is the verb's object too."""
    first = nodes[0] if nodes else Tree("")
    if first.label != "S" or len(first.children) != 2 or first.children[0].label != "NP" or "passive" in event.had:
        return list(nodes)
    subject, predicate = first.children
    counts, tag = frames.frame_counts(event.verb.base), predicate.tags()[0]
    if tag == "TO":
        is_raised = counts.passive_to >= _LEAST_RAISED
    else:
        is_raised = predicate.label in ("ADJP", "NP", "PP") or (tag == "VBG" and counts.passive > 0)
    is_empty = words_of([subject]) in (["it"], ["there"]) and predicate.label != "NP"
    return [subject, node("S", predicate), *nodes[1:]] if is_raised and not is_empty else list(nodes)


def _with_closing_comma(noun: Tree, following: list[Tree]) -> list[Tree]:
    """Close "Ann, the vet" with the comma after it, or a new one at the clause's end, so that it can be moved."""
    if _ends_in_aside(noun) and [each.label for each in following] in ([], [","]):
        return [noun._replace(children=(*noun.children, *(following or [COMMA])))]
    return [noun, *following]


def _ends_in_aside(phrase: Tree) -> bool:
    """Has a comma opened something that only the end of this phrase closes? One between listed things has not."""
    labels = [child.label for child in phrase.children]
    if phrase.is_leaf or phrase.tags()[-1] == ",":
        return False
    opens = [child.tags()[0] == "," for child in phrase.children[1:]]
    is_apposed = labels[0] == "NP" and "CC" not in labels and sum(opens) == 1
    return is_apposed or _ends_in_aside(phrase.children[-1])


def _link_and_noun(phrase: Tree) -> tuple[tuple[str, ...], Tree | None]:
    if phrase.label != "PP" or len(phrase.children) != 2:
        return (), None
    link, noun = phrase.children
    return ((link.word or "",), noun) if link.word in closed.PREPOSITIONS and noun.label == "NP" else ((), None)


def _is_agent(phrase: Tree) -> bool:
    """Is this the doer after "by", rather than a time, an amount or a means: "by 2020", "by 5%", "by car"?"""
    core = phrase
    while core.children[0].label == "NP" and core.children[0].children[-1].label != "POS":
        core = core.children[0]
    head, tags = words_of([core])[-1], core.tags()
    is_person = tags == ["NNP", "NNP"] and lexicon.has("name", words_of([core])[0])
    kind = "person" if is_person else lexicon.read_noun(head)[0].kind  # "Leslie Spring"
    is_time = tree_phrases.is_time(core) or kind == "time" or head in closed.MONTHS or bool(names.YEAR.fullmatch(head))
    is_amount = "$" in tags or ({"CD", "RB", "IN"}.issuperset(tags) and core is phrase)
    is_means = tags == ["NN"] and (kind in ("vehicle", "body") or head in closed.MEANS)
    return not (is_time or is_amount or is_means or head in closed.LIMITS or head in closed.REFLEXIVES)

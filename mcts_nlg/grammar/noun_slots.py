"""The words of a request's nouns. Each public method fills the slot of its name in the grammar, such as `@noun`."""

from typing import NamedTuple

from gvae.errors import InputError, quote
from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Entity, Event
from mcts_nlg.content.names import as_tree
from mcts_nlg.content.reference import said_last, sure_pronoun
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.determiners import BARE, COUNTED, DEFINITE, POSSESSED
from mcts_nlg.english.leaves import COMMA, JOINER, Nodes, leaf, node, plain, words_of
from mcts_nlg.english.pronouns import in_case
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.shapes import MANY, ONE
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.search.rules import EXTRAS, WEAK
from mcts_nlg.search.tokens import GIVEN
from mcts_nlg.stored.model import Model

_RARE = 0.03  # A determiner with a smaller share of the evidence serves only when little else does.
_RARELY_OWNED = 0.15
_NOUN_AGAIN, _THE_OTHER = 0.3, 0.1  # "the horse" beside "it", and "the other dog" beside "another dog"
_PRONOUN_OWNER = 5  # "its genre" beside "the genre of it"
_OTHER_ORDER = 0.4
_THE, _OTHER = leaf("DT", "the"), leaf("JJ", "other")


class Filler(NamedTuple):
    """One right side for a slot."""

    tokens: list[int]
    weight: float = 1
    marks: int = 0
    refers: int = 0  # as `search.rules.REFERS`


class _Choice(NamedTuple):
    kind: int
    words: Nodes
    share: float  # of its kind's weight
    adds: bool = False


_CHOICES = {
    ONE: [
        _Choice(COUNTED, (leaf("DT", "a"),), 1),
        _Choice(DEFINITE, (_THE,), 1),
        _Choice(BARE, (), 1),
        _Choice(BARE, (leaf("DT", "some"),), 0.1, True),
    ],
    MANY: [
        _Choice(COUNTED, (leaf("CD", "two"),), 0.2, True),
        _Choice(COUNTED, (leaf("CD", "three"),), 0.05, True),
        _Choice(COUNTED, (leaf("JJ", "several"),), 0.05, True),
        _Choice(COUNTED, (_THE, leaf("CD", "two")), 0.005, True),
        _Choice(DEFINITE, (_THE,), 1),
        _Choice(BARE, (), 1),
        _Choice(BARE, (leaf("DT", "some"),), 0.2, True),
    ],
}


class NounSlots:
    def __init__(self, customs: Customs, speller: Speller, extras: bool) -> None:
        self._customs, self._speller, self._extras = customs, speller, extras
        self._entities, self._events = customs.content.entities, customs.content.events

    def _given(self, nodes: Nodes) -> list[int]:
        return self._speller.tokens(nodes, GIVEN)

    def noun(self, place: int, number: str, attributes: tuple[int, ...]) -> list[Filler]:
        entity = self._entities[place]
        words = entity.singular if number == ONE else entity.plural
        groups = [
            self._attribute(self._events[event]) for event in attributes if self._events[event].role == "attribute"
        ]
        orders = _orders(groups, self._customs.model) if groups else [()]
        return [
            Filler(self._given(described + words), _OTHER_ORDER if rank else 1, refers=place + 1)
            for rank, described in enumerate(orders if words else ())
        ]

    def _attribute(self, event: Event) -> Nodes:
        return event.phrases[0].nodes[0].children if event.object is None else self._entities[event.object].words

    def compound(self, place: int) -> list[Filler]:
        """Say an owner as the first noun of a compound."""
        return [Filler(self._given(self._entities[place].singular), refers=place + 1)]

    def it(self, place: int) -> list[Filler]:
        pronoun = self._customs.pronoun(place, self._entities[place].is_plural)
        return [Filler(self._speller.tokens([node("NP", leaf("PRP", pronoun.object))]))]

    def tail(self, place: int) -> list[Filler]:
        return [Filler(self._given(self._entities[place].tail))]

    def determiner(
        self, place: int, number: str, subject_number: str, setting: str, attributes: tuple[int, ...]
    ) -> list[Filler]:
        """`setting` is one of those of `Nominal.setting`, or owned if an owner stands before it."""
        entity, events = self._entities[place], [self._events[event] for event in attributes]
        typed = words_of(entity.determiner)
        is_definite = typed == ["the"] or setting == "known"
        if counts := [event for event in events if event.role == "count"]:
            count = self._numeral(counts[0], entity)
            has_the = is_definite and setting not in ("owned", "new") and len(count) == 1
            return [Filler(self._given((_THE, *count) if has_the else count))]
        if setting == "owned":
            return [Filler([])]
        if entity.other_than is not None and set(typed) <= {"a", "the"} and self._looks_same(entity.other_than, events):
            return self._another(entity.other_than, number, is_definite, setting)
        if not entity.chooses_determiner:
            is_fit = setting != "new" or _is_indefinite(entity.determiner)
            is_article = typed[-1:] == ["a"] and not self._customs.event_of(place).is_read
            return [Filler(self._speller.tokens(entity.determiner, 0 if is_article else GIVEN))] if is_fit else []
        first = words_of(entity.words[:-1][:1])
        if first == ["own"]:
            return self._own(place, subject_number)
        before = first + [event.phrases[0].text for event in events if event.phrases]
        if setting == "known" or _singles_out(before, entity):
            return [Filler(self._speller.tokens([_THE]))]
        return self._chosen(place, number, subject_number, setting)

    def _another(self, first: int, number: str, is_definite: bool, setting: str) -> list[Filler]:
        another = Filler(self._given((leaf("DT", "another"),) if number == ONE else (_OTHER,)), refers=-first - 1)
        the_other = Filler(self._given((_THE, _OTHER)), 1 if is_definite else _THE_OTHER)
        return [*([] if is_definite else [another]), *([] if setting == "new" else [the_other])]

    def _own(self, place: int, subject_number: str) -> list[Filler]:
        """The "own car" of a fact is its subject's."""
        agent = self._customs.event_of(place).agent
        if agent is None or agent == place:
            raise InputError(f"{quote(self._entities[place].text)} needs an owner. Put a word such as 'her' before it.")
        is_many = subject_number == MANY or self._entities[agent].is_plural
        return [Filler([self._speller.token("PRP$", self._customs.pronoun(agent, is_many).possessive)])]

    def _looks_same(self, first: int, events: list[Event]) -> bool:
        """A red car beside a blue one needs no "another"."""
        firsts = [event for event in self._events if event.role == "attribute" and event.agent == first]
        return set(map(self._attribute, events)) <= set(map(self._attribute, firsts))

    def _numeral(self, event: Event, counted: Entity) -> Nodes:
        count = self._entities[event.object or 0]
        is_small = count.text.isdecimal() and int(count.text) < len(closed.SMALL_COUNTS)
        words = (leaf("CD", closed.SMALL_COUNTS[int(count.text)]),) if is_small else count.words
        if words[-1].label != "CD" or counted.noun.plural not in closed.COUNTED_IN_PAIRS:
            return words
        return (*words, leaf("NN", "pair") if words_of(words) == ["one"] else leaf("NNS", "pairs"), leaf("IN", "of"))

    def _chosen(self, place: int, number: str, subject_number: str, setting: str) -> list[Filler]:
        """The choices of a number are scaled so that its likeliest weighs 1."""
        weights = self._customs.shares(place, subject_number == MANY)[number == MANY]
        top, found = max(weights), []
        may_add = self._extras and not self._customs.is_predicate(place)
        for kind, words, share, adds in _CHOICES[number]:
            if weights[kind] and (may_add or not adds) and (setting != "new" or _THE not in words):
                marks = (EXTRAS if adds else 0) | (WEAK if weights[kind] < _RARE * top else 0)
                found.append(Filler(self._speller.shared_tokens(words), share * weights[kind] / top, marks))
        if setting == "ownable" and weights[POSSESSED] and (self._extras or weights[POSSESSED] == top):
            owner = self._customs.pronoun(self._customs.event_of(place).agent or 0, subject_number == MANY)
            marks = (WEAK if weights[POSSESSED] < _RARELY_OWNED * top else 0) | (
                EXTRAS if weights[POSSESSED] < top else 0
            )
            found.append(Filler([self._speller.token("PRP$", owner.possessive)], weights[POSSESSED] / top, marks))
        return found

    def whole(self, place: int, where: str) -> list[Filler]:
        entity = self._entities[place]
        tree = in_case(as_tree(entity, entity.words, entity.determiner), where == "lead")
        return [Filler(self._given((tree,)), refers=0 if entity.pronoun else place + 1)]

    def reflexive(self, place: int) -> list[Filler]:
        """A reflexive that was typed stays, unless its subject's number calls for another."""
        entity = self._entities[place]
        agent = self._customs.event_of(place).agent if entity.style == "reflexive" else place
        subject = self._entities[agent or 0]
        if entity.style == "reflexive" and self._customs.event_of(place).is_read and not subject.is_renumbered:
            return self.whole(place, "after")
        word = self._customs.pronoun(agent or 0, subject.is_plural).reflexive
        is_many = word.endswith("ves") and subject.is_many
        if entity.style == "reflexive" and (
            agent is None
            or len(entity.words) > 1
            or (subject.pronoun is None and entity.text.endswith("ves") == is_many)
            or entity.text == "yourselves"
        ):
            return self.whole(place, "after")
        return [Filler(self._given((node("NP", leaf("PRP", word)),)))]

    def again(self, place: int, where: str) -> list[Filler]:
        """Name a thing a second time: by a pronoun if no other thing could be meant, or by "the" and its noun."""
        entity = self._entities[place]
        noun = Filler(
            self._given((_said_again(entity),)), _NOUN_AGAIN, refers=(-place - 1) * (entity.style == "common")
        )
        if where == "owning" or not (pronoun := self._sure_pronoun(place)):  # not "the club of her"
            return [noun]
        word = in_case(node("NP", leaf("PRP", pronoun.object)), where == "lead")
        return [Filler(self._given((word,)), refers=-place - 1), noun]

    def _sure_pronoun(self, place: int) -> closed.Pronoun | None:
        content = self._customs.content
        return sure_pronoun(content, place, said_last(content))

    def clitic(self, place: int) -> list[Filler]:
        return [Filler(self._given((_clitic(self._entities[place].words),)))]

    def owner(self, place: int, is_again: bool) -> list[Filler]:
        """Say "Ann's" or "her"."""
        entity = self._entities[place]
        if pronoun := entity.pronoun or (self._sure_pronoun(place) if is_again else None):
            return [
                Filler(
                    [self._speller.token("PRP$", pronoun.possessive)],
                    _PRONOUN_OWNER,
                    refers=-place - 1 if is_again else 0,
                )
            ]
        words = _said_again(entity).children if is_again else (*entity.determiner, *entity.words)
        if (
            entity.tail
            or entity.style == "fixed"
            or any(not each.is_leaf or "," in (each.word or "") or ")" in (each.word or "") for each in words)
        ):
            return []
        return [
            Filler(
                self._given((node("NP", *words, _clitic(words)),)),
                refers=(-place - 1 if entity.style == "common" else 0) if is_again else place + 1,
            )
        ]


def _orders(groups: list[Nodes], model: Model) -> list[Nodes]:
    """Return adjectives in English order, with "and" between colours and nouns last; then with the colours reversed."""
    groups = sorted(groups, key=lambda words: usage.adjective_order(plain(words[-1].word)))
    groups.sort(key=lambda words: words[-1].label == "NN" and words[-1].word not in closed.SHADES)
    groups.sort(key=lambda words: words[-1].word not in closed.SINGLING)
    colours = [words for words in groups if words[-1].word in closed.HUES]
    if len(colours) == 2:  # "black and white", as the corpus has it
        costs = [model.cost(a[-1].word or "", "and", b[-1].word or "") for a, b in (colours, colours[::-1])]
        colours = colours[::-1] if costs[1] is not None and (costs[0] is None or costs[1] < costs[0]) else colours
    found = []
    for own in [colours, colours[::-1]] if colours[1:] else [colours]:
        listed = [each for words in own[:-2] for each in (*words, COMMA)]
        joined = (*listed, *own[-2], leaf("CC", "and"), *own[-1]) if own[1:] else own[0] if own else ()
        first = next((words for words in groups if words in colours), None)
        found.append(
            tuple(
                each for words in groups for each in (joined if words is first else () if words in colours else words)
            )
        )
    return found


def _singles_out(modifiers: list[str], entity: Entity) -> bool:
    """Do they call for "the", as in "the same paint"? "First aid" and "other dogs" do not."""
    if not any(word in closed.SINGLING or lexicon.is_superlative(word) for word in modifiers):
        return False
    words = words_of(entity.words)
    return not (lexicon.has("compound", " ".join(words)) or (entity.is_plural and words[0] == "other"))


def _is_indefinite(determiner: Nodes) -> bool:
    return (
        not determiner
        or determiner[0].label in ("CD", "RB")
        or plain(determiner[0].word) in closed.INDEFINITE_DETERMINERS
    )


def _said_again(entity: Entity) -> Tree:
    keeps = entity.style != "common" or any(each.label in ("PRP$", "NP") for each in entity.determiner)
    other = (_OTHER,) if entity.other_than is not None else ()
    return as_tree(entity, entity.words, entity.determiner if keeps else (_THE, *other))


def _clitic(words: Nodes) -> Tree:
    last = words[-1]
    is_plural = plain(last.word).endswith("s") and (
        last.label in ("NNS", "NNPS") or lexicon.read_noun(plain(last.word))[1]
    )
    return leaf("POS", JOINER + ("'" if is_plural else "'s"))

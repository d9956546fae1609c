"""Say any number of facts as a paragraph: those of one subject together, and a few to a sentence."""

import itertools
from collections import deque
from collections.abc import Iterator

from gvae.errors import InputError
from gvae.syntax.tree import Tree
from mcts_nlg.content import relations
from mcts_nlg.content.graph import Content
from mcts_nlg.content.nominals import closed_class
from mcts_nlg.content.reference import said_last, sure_pronoun
from mcts_nlg.english import closed
from mcts_nlg.english.leaves import leaf, words_of
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.expressions import Symbol
from mcts_nlg.grammar.noun_slots import Filler
from mcts_nlg.grammar.shapes import kind_of
from mcts_nlg.grammar.speller import Speller
from mcts_nlg.request.facts import MAX_FACTS, Fact, count_facts
from mcts_nlg.request.options import Request
from mcts_nlg.sentence import Sentence
from mcts_nlg.tasks.plain import Writer
from mcts_nlg.tasks.plan import Style
from mcts_nlg.tasks.refusal import refuse

_CLAUSES_IN_A_SENTENCE = 3
_WORDS_IN_A_SENTENCE = 22  # of the facts' own
_NEW_THE = 0.2
_SHORT_KINDS = ("attribute", "count")  # They stand before their noun, wherever it is first named.


def write_paragraphs(writer: Writer, request: Request) -> list[Sentence]:
    """Return up to `n` paragraphs. The best has the best of each sentence, and each other differs from it in one."""
    if request.content is not None:
        request = request._replace(content=None)
    request = request._replace(
        relations=request.relations or relations.implies_relations(request.svo),
        extras=bool(request.extras),
        form=request.form or "sentence",
        paragraph=False,
    )
    whole = writer.planner.reader.content(request)
    reader, choices = _Reader(whole), []
    for group in _groups(whole, request.svo):
        choices += _sentences(writer, request, reader, group)
    best = [own[0] for own in choices]
    changes = sorted(
        (own[0].score - other.score, place, rank)
        for place, own in enumerate(choices)
        for rank, other in enumerate(own)
        if rank and other.features["tense"] == own[0].features["tense"]
    )
    paragraphs = [
        best,
        *([*best[:place], choices[place][rank], *best[place + 1 :]] for _, place, rank in changes[: request.n - 1]),
    ]
    return [_joined(sentences) for sentences in paragraphs]


def _key(text: str) -> str:
    words = text.lower().replace("_", " ").strip('"').split()
    return " ".join(words[words[0] in ("a", "an", "the") and len(words) > 1 :]) if words else ""


def _groups(whole: Content, facts: tuple[Fact, ...]) -> Iterator[list[Fact]]:
    """Go from each subject that is nobody's object to the things that it leads to, breadth first."""
    by_subject: dict[str, list[Fact]] = {}
    looks: dict[str, list[Fact]] = {}
    ranks: dict[Fact, tuple[bool, bool]] = {}
    for fact, place in dict(zip(facts, whole.facts, strict=True)).items():
        is_short = kind_of(whole.events[place]) in _SHORT_KINDS
        event = whole.events[place]
        ranks[fact] = event.role == "value", event.verb.participle != closed.BORN  # A life is told from its start.
        (looks if is_short else by_subject).setdefault(_key(str(fact[0] or fact[2])), []).append(fact)
    objects = {_key(str(fact[2])) for own in by_subject.values() for fact in own if fact[0]}
    for root in sorted(by_subject, key=lambda subject: subject in objects):
        waiting = deque([root])
        while waiting:
            own = by_subject.pop(waiting.popleft(), [])
            waiting += (_key(str(fact[2])) for fact in own)
            for group in _cut(sorted(own, key=ranks.__getitem__)):
                # One more fact, about what the sentence ends in, becomes a relative clause.
                last = _key(str(group[-1][2]))
                is_free = (
                    count_facts(group) < _CLAUSES_IN_A_SENTENCE and [fact[1] for fact in group].count(group[-1][1]) == 1
                )
                if (
                    is_free
                    and len(by_subject.get(last, ())) == 1
                    and _key(str(by_subject[last][0][2])) != _key(str(group[0][0]))
                ):
                    waiting.append(_key(str(by_subject[last][0][2])))
                    group = group + by_subject.pop(last)
                named = dict.fromkeys(_key(str(part)) for fact in group for part in fact[:3:2])
                described = [fact for key in named for fact in looks.pop(key, [])]
                room = MAX_FACTS - count_facts(group)
                yield group + described[:room]
                yield from ([fact] for fact in described[room:])
    for own in looks.values():
        yield from (own[first : first + _CLAUSES_IN_A_SENTENCE] for first in range(0, len(own), _CLAUSES_IN_A_SENTENCE))


def _cut(facts: list[Fact]) -> Iterator[list[Fact]]:
    """Cut one subject's facts into sentences. Those with one verb stay together, and make one clause."""
    by_verb: dict[object, list[Fact]] = {}
    for fact in facts:
        by_verb.setdefault(fact[1], []).append(fact)
    clauses = [
        own[first : first + MAX_FACTS // 2] for own in by_verb.values() for first in range(0, len(own), MAX_FACTS // 2)
    ]
    group: list[Fact] = []
    n_clauses = 0
    for clause in clauses:
        n_words = sum(len(str(part).replace("_", " ").split()) for fact in group + clause for part in fact[1:])
        is_full = (
            n_clauses == _CLAUSES_IN_A_SENTENCE - (len(clauses) == _CLAUSES_IN_A_SENTENCE + 1)
            or n_words > _WORDS_IN_A_SENTENCE
        )
        if group and (is_full or count_facts(group + clause) > MAX_FACTS // 2 + 1):
            yield group
            group, n_clauses = [], 0
        group, n_clauses = group + clause, n_clauses + 1
    if group:
        yield group


def _sentences(writer: Writer, request: Request, reader: "_Reader", group: list[Fact]) -> list[list[Sentence]]:
    """Return the choices for each sentence that a group takes: one, unless it has to be halved."""
    own = request._replace(svo=tuple(group))
    try:
        found = writer.find(own, Style(edit=reader.prepared, pin=_as_new))
    except InputError:
        if not group[1:]:
            raise
        found = None
    if found and found.rows:
        reader.remember(writer.planner.reader.content(own))
        return [found.sentences()]
    if not group[1:]:
        refuse(writer, own)
    halves = group[: len(group) // 2], group[len(group) // 2 :]
    return [choices for half in halves for choices in _sentences(writer, request, reader, half)]


def _as_new(customs: Customs, speller: Speller, slot: Symbol, fillers: list[Filler]) -> list[Filler]:
    """A noun that still chooses its determiner is named for the first time, so "a lamp" beats "the lamp"."""
    if slot.name != "determiner" or not customs.content.entities[slot.arguments[0]].chooses_determiner:
        return fillers
    return [f._replace(weight=_NEW_THE * f.weight) if speller.words(f.tokens) == ["the"] else f for f in fillers]


class _Reader:
    """What a reader of the paragraph knows so far."""

    def __init__(self, whole: Content) -> None:
        self._known: set[str] = set()
        self._last: Content | None = None
        self._numbers = {_key(entity.text): entity.is_plural for entity in whole.entities if entity.style == "common"}

    def remember(self, content: Content) -> None:
        self._known.update(_key(entity.text) for entity in content.entities)
        self._last = content

    def prepared(self, content: Content) -> Content:
        """Give known things "the", and the subject a pronoun if nothing else could be meant. Join facts by "and"."""
        subject = _subject(content, content.facts[0])
        for place, entity in enumerate(content.entities):
            is_indefinite = (
                entity.chooses_determiner
                or words_of(entity.determiner)[:1] in (["a"], ["some"])
                or (entity.determiner and entity.determiner[0].label == "CD")
            )
            if (
                entity.style == "common"
                and entity.noun.kind != "relation"
                and _key(entity.text) in self._known
                and is_indefinite
            ):
                count = tuple(each for each in entity.determiner if each.label == "CD")
                known = entity._replace(
                    determiner=(leaf("DT", "the"), *count),
                    chooses_determiner=False,
                    is_plural=self._numbers.get(_key(entity.text), entity.is_plural),
                )
                content = content.with_entity(place, known)
        if subject is not None and (word := self._pronoun(content, subject)) and (pronoun := closed_class(word)):
            content = content.with_entity(subject, pronoun)
        return _chained(_folded(content))

    def _pronoun(self, content: Content, subject: int) -> str:
        last, entity = self._last, content.entities[subject]
        before = None if last is None else _subject(last, last.facts[0])
        if last is None or before is None or _key(last.entities[before].text) != _key(entity.text) or entity.pronoun:
            return ""
        if any(kind_of(event) in _SHORT_KINDS and event.agent == subject for event in content.events):
            return ""
        pronoun = sure_pronoun(last, before)
        return pronoun.subject if pronoun else ""


def _has_pronoun(content: Content, place: int) -> bool:
    return bool(content.entities[place].pronoun or sure_pronoun(content, place, said_last(content)))


def _subject(content: Content, fact: int) -> int | None:
    """Return the entity that a fact is about."""
    event = content.events[fact]
    if event.role == "value":
        return next(other.agent for other in content.events if other.role == "relation" and other.object == event.agent)
    return event.object if event.voice == "passive" or event.agent is None else event.agent


def _folded(content: Content) -> Content:
    """Say "was born in Leeds" and "was born on 1 May" with one verb."""
    for first, second in itertools.combinations(content.facts, 2):
        own, other = content.events[first], content.events[second]
        kinds = [phrase.kind for phrase in own.phrases + other.phrases]
        is_twin = own._replace(phrases=()) == other._replace(phrases=()) and own.nested is None
        if is_twin and sorted(kinds) == ["place", "time"] and own.phrases and other.phrases:
            return content.with_event(first, own._replace(phrases=own.phrases + other.phrases)).without_fact(second)
    return content


def _chained(content: Content) -> Content:
    """Join the subject's facts by "and": its verbs first, and then each relation, such as "his club", as a clause."""
    subject = _subject(content, content.facts[0])
    own = [
        place
        for place in content.facts
        if kind_of(content.events[place]) not in _SHORT_KINDS and _subject(content, place) == subject
    ]
    values = [place for place in own if content.events[place].role == "value"]
    leads_on = any(
        _subject(content, fact) == content.events[place].object for fact in content.facts for place in values
    )
    if subject is not None and len(own) > len(values) > 0 and not leads_on and not _has_pronoun(content, subject):
        own = [place for place in own if place not in values]  # "Bo, whose club is Ajax, was born in Gouda."
    for place in own[1:]:
        event = content.events[place]
        content = content.with_event(
            place, event._replace(join="clause" if "value" in (event.role, content.events[own[0]].role) else "verb")
        )
    return content._replace(main=own[0] if own else content.facts[0])


def _joined(sentences: list[Sentence]) -> Sentence:
    """A paragraph's tree has one phrase under ROOT for each sentence. Its features are those that all of them share."""
    tree = Tree("ROOT", tuple(child for sentence in sentences for child in sentence.tree.children))
    features = {
        name: value if all(each.features[name] == value for each in sentences) else None
        for name, value in sentences[0].features.items()
    }
    features["constructions"] = list(
        dict.fromkeys(name for each in sentences for name in each.features["constructions"])
    )
    added = [word for each in sentences for word in each.added]
    return Sentence(
        " ".join(each.text for each in sentences),
        str(tree),
        round(sum(each.score for each in sentences), 4),
        features,
        added=added,
    )

"""How well each rule suits one request's words. Each public method is the `habit` of its name in the grammar.

It returns a factor for the rule's weight, and 0 where English does not allow the rule.
"""

from mcts_nlg.content.graph import Entity, Event
from mcts_nlg.content.nominals import noun_uses
from mcts_nlg.english import closed, frames, lexicon
from mcts_nlg.english.constructions import FOCUSING
from mcts_nlg.english.determiners import COUNTED, KINDS, POSSESSED
from mcts_nlg.english.leaves import text_of
from mcts_nlg.grammar.customs import Customs
from mcts_nlg.grammar.passives import against_passive
from mcts_nlg.grammar.shapes import MANY, Cues, Wishes, kind_of
from mcts_nlg.stored.model import Model

CHANGE = 1e-4  # for each way in which a sentence departs from the text that it rewrites
_EMPHATIC = FOCUSING | {"locative-inversion", "tag-question"}
_LAST_RESORT = 1e-3
_UNLIKE = 0.01  # for an aspect or a voice that the example does not have
# How well each kind of event makes a main clause; and what is left of that if its subject is another's object.
_AS_MAIN = {
    "action": 1,
    "value": 1,
    "identity": 0.4,
    "place": 0.3,
    "state": 0.3,
    "possession": 0.1,
    "attribute": 0.01,
    "count": 0.001,
}
_DOWNSTREAM, _LATER = 0.15, 0.9
_PROSE_TENSES = {"present": 1, "past": 0.3, "future": 0.03}
_PROSE_ASPECTS = {"simple": 1, "perfect": 0.1, "perfect-progressive": 0.1}
_FLATTENING = 0.45  # The corpus's shares of the tenses are raised to this power, and to `_STEERED` with an example.
_STEERED, _RAREST_TENSE = 0.25, 0.01
_ONGOING_GAIN, _ONGOING_RANGE, _ONGOING_IN_SCENES = 3, (0.02, 0.3), 2
_AFTER_MODAL = 1e-4  # "could be eating" beside "could eat", though the trigrams prefer it
_PILED = 0.003
_INNER_PERFECT, _STATE_PERFECT = 0.05, 0.2
_LEAST_ONGOING, _OFTEN_ONGOING = 3, 20  # uses in the generator's corpus
_PASSIVE, _INNER_PASSIVE, _STATE_PASSIVE = 0.02, 0.1, 0.2
_FRAGMENT, _FRAGMENT_OF_SCENE, _FRAGMENT_OF_STATE, _BEING = 0.2, 5, 0.1, 0.3
_PARTICIPLE_IN_PROSE, _REDUCED_IN_SCENES = 0.1, 3
_RARE_DATIVE = 0.1
_AGENT_LAST, _FAR_REACH, _STRANDED = 0.1, 0.05, 0.1
_BRIDGE_SHARE = 0.05  # of uses with a clause, for a verb to drop "that" freely
_CLEAR, _UNCLEAR = 0.7, 0.03
_THINGS_OWNER, _SEEN_COMPOUND = 0.2, 5
_COLLECTIVE_SHARE, _COLLECTIVE_USES = 0.8, 5
_PLURAL_BY_HABIT = 0.05  # With a smaller share of singulars, "short" stands for "shorts".
_SUBJECT_ONE, _SUBJECT_MANY = 2, 0.07  # Either number is as true of a subject, whatever captions prefer.
_RARE_NUMBER = 0.03
_FILLING_SHARE = 0.01


def corpus_tenses(model: Model) -> dict[str, float]:
    """Return the weights of the tenses and of the perfect in the generator's corpus."""
    counts = model.settings["features"]
    top = 1 + max(counts.get(tense, 0) for tense in _PROSE_TENSES)
    return {
        name: max(_RAREST_TENSE, ((1 + counts.get(name, 0)) / top) ** _FLATTENING)
        for name in (*_PROSE_TENSES, "perfect")
    }


def main_weight(customs: Customs, place: int) -> float:
    content = customs.content
    event = content.events[place]
    others = (
        other for other in content.events if other is not event and kind_of(other) not in ("possession", "relation")
    )
    is_downstream = event.agent is not None and any(other.object == event.agent for other in others)
    order = content.facts.index(place) if place in content.facts else 0
    kind = "possession" if event.is_copula and event.link == ("with",) else kind_of(event)
    return _AS_MAIN[kind] * (_DOWNSTREAM if is_downstream else 1) * _LATER**order


class Habits:
    def __init__(self, customs: Customs, wishes: Wishes, cues: Cues, tenses: dict[str, float]) -> None:
        self._cues = cues
        self._customs, self._wishes, self._model, self._content = customs, wishes, customs.model, customs.content
        self._entities, self._events = customs.content.entities, customs.content.events
        self._is_caption = customs.is_pictured and customs.content.is_plain  # The trigrams have their say, too.
        self._tenses = tenses if self._is_caption else _PROSE_TENSES
        self.reasons: dict[str, str] = {}  # why the content resists an option

    def _softened(self, weight: float) -> float:
        """With an example, a corpus's taste should only break ties."""
        return weight**_STEERED if self._wishes.steered else weight

    # The main clause

    def main(self, place: int) -> float:
        mains = self._wishes.mains
        return main_weight(self._customs, place) / main_weight(self._customs, mains[0]) if mains[1:] else 1

    def tense(self, place: int, tense: str) -> float:
        return 1 if self._wishes.tense or self._events[place].tense else self._softened(self._tenses[tense])

    def fragment(self, place: int) -> float:
        if self._wishes.forms == ("fragment",) or self._wishes.steered:
            return 1
        event = self._events[place]
        if self._content.is_plain or len(self._events) == 1:
            return _FRAGMENT if not event.tense or event.is_copula and event.link or event.voice else _LAST_RESORT
        return _FRAGMENT_OF_SCENE

    def relative_fragment(self, place: int) -> float:
        if self._wishes.steered or self._wishes.forms == ("fragment",):
            return 1
        return _LAST_RESORT if self._wishes.is_roundabout else 0

    def aspect_of_fragment(self, place: int, voice: str) -> float:
        """A participle suits even a state, as in "a woman owning a horse", but not if the progressive is asked for."""
        event = self._events[place]
        if self._is_ongoing(event):
            return _BEING if voice == "passive" else 1
        is_common = self._model.verb_uses(event.verb.base).participle >= _OFTEN_ONGOING
        is_barred = voice == "passive" or (self._wishes.aspect and self._wishes.forms != ("fragment",))
        return 0 if is_barred else _FRAGMENT_OF_STATE if is_common else _FILLING_SHARE

    # Aspect and voice

    def aspect(self, place: int, aspect: str, is_main: bool) -> float:
        return self._aspect(place, aspect, is_main) * (
            _UNLIKE if is_main and self._cues.aspect not in ("", aspect) else 1
        )

    def _aspect(self, place: int, aspect: str, is_main: bool) -> float:
        event = self._events[place]
        if aspect == event.aspect:
            return 1
        is_asked = aspect == self._wishes.aspect and (is_main or event.join == "shared")
        if "progressive" in aspect and not self._is_ongoing(event):
            is_state = event.is_copula or ("stative" in event.verb.traits and not event.particle)
            self.reasons["aspect"] = f"{event.verb.base[:40]!r} names a state, so it has no progressive"
            return float(is_asked and not is_state)
        if is_asked or aspect == "simple":
            return 1
        if aspect == "progressive":
            has_modal = event.modal or (is_main and self._wishes.modal)
            return self._progressive(event) * (self._softened(_AFTER_MODAL) if has_modal else 1)
        if self._is_caption:
            weight = self._tenses["perfect"] / (1 if aspect == "perfect" else _ONGOING_GAIN)
        else:  # What seldom goes on, as wounding does, has seldomer been going on.
            weight = _PROSE_ASPECTS[aspect] * (1 if aspect == "perfect" else self._progressive(event) ** 2)
        weight *= 1 if is_main else _INNER_PERFECT
        return self._softened(weight * (1 if self._is_ongoing(event) else _STATE_PERFECT))

    def _progressive(self, event: Event) -> float:
        if self._is_caption or (self._customs.is_pictured and self._wishes.tense in ("", "present")):
            return 1 if self._is_caption else _ONGOING_IN_SCENES
        counts = frames.frame_counts(event.verb.base)
        share = _ONGOING_GAIN * counts.progressive / (counts.total + 1)
        return self._softened(min(max(share, _ONGOING_RANGE[0]), _ONGOING_RANGE[1]))

    def _is_ongoing(self, event: Event) -> bool:
        """Can it go on, rather than just hold?"""
        traits = event.verb.traits
        if event.is_copula or not traits & {"stative", "seldom_progressive"}:
            return not event.is_copula
        names = self._entities[event.object].names if event.object is not None and "stative" in traits else ()
        uses = self._model.verb_uses(event.verb.base, names[-1] if names else "")
        is_specific = bool(names) or "stative" not in traits
        return is_specific and uses.progressive >= max(_LEAST_ONGOING, uses.simple / _LEAST_ONGOING)

    def piled(self, is_future: bool, aspect: str) -> float:
        """Beside a future, "will have been eating" is mere padding. Outside a picture, so is "will be eating"."""
        is_piled = is_future and ("perfect" in aspect or (aspect != "simple" and not self._is_caption))
        return self._softened(_PILED) if is_piled and not self._wishes.aspect else 1

    def can_share(self, place: int, aspect: str) -> float:
        return float(self.aspect(place, aspect, False) > 0)

    def loses_auxiliaries(self, place: int) -> float:
        """It is a change to make "was built and used" of a text's "was built and was used"."""
        event = self._events[place]
        has_own = "passive" in event.had or event.modal or event.aspect not in ("", "simple") or event.tense == "future"
        return self.change(place) if event.join == "verb" and has_own else 1

    def shares_form(self, place: int, form: str) -> float:
        """A state makes a poor second participle: "holding an umbrella and having a dog"."""
        event = self._events[place]
        return _LAST_RESORT if form == "ing" and not event.is_read and not self._is_ongoing(event) else 1

    def ongoing(self, place: int) -> float:
        """How well a participle says this fact, as in "a man riding a horse"."""
        event = self._events[place]
        if event.is_read:
            return 1
        weight = _ONGOING_IN_SCENES if self._customs.is_pictured else _PARTICIPLE_IN_PROSE
        return weight * (1 if self._is_ongoing(event) else _FRAGMENT_OF_STATE)

    def recurs(self, place: int) -> float:
        """A shelf does not contain books "for the first time"."""
        if "stative" not in self._events[place].verb.traits:
            return 1
        return 0 if self._wishes.steered else _LAST_RESORT

    def reducible(self, place: int) -> float:
        return _REDUCED_IN_SCENES if self._events[place].voice == "passive" else 1

    def voice(self, place: int, voice: str, is_main: bool) -> float:
        return self._voice(place, voice, is_main) * (_UNLIKE if is_main and self._cues.voice not in ("", voice) else 1)

    def _voice(self, place: int, voice: str, is_main: bool) -> float:
        event = self._events[place]
        is_asked = is_main and self._wishes.voice == voice
        if voice == "active":
            return CHANGE if "passive" in event.had and not is_asked else 1
        if "passive" in event.had or (event.voice == "passive" and not event.is_read) or event.agent is None:
            return 1
        if reason := against_passive(self._customs, event, bool(event.negation or self._wishes.negation)):
            self.reasons["voice"] = reason
            return 0
        if is_asked or event.voice == "passive":
            return 1
        usual = _PASSIVE if is_main else _INNER_PASSIVE
        if self._is_awkward_passive(event):
            return _LAST_RESORT * usual if self._wishes.asked & {"passive", "short-passive", "reduced-relative"} else 0
        weight = usual * (_STATE_PASSIVE if "stative" in event.verb.traits else 1)
        return CHANGE * weight if event.is_read else self._softened(weight)

    def _is_awkward_passive(self, event: Event) -> bool:
        target = self._entities[event.object or 0]
        is_seldom = "seldom_passive" in event.verb.traits and not frames.share(event.verb.base, "passive")
        is_state = "stative" in event.verb.traits and self._is_caption
        return (
            bool(event.link)
            or is_seldom
            or is_state
            or target.noun.kind == "amount"
            or self._customs.is_possessed(event.object or 0)
        )

    def order(self, place: int, is_usual: bool) -> float:
        """The place of a passive's agent among the phrases."""
        return 1 if is_usual else _AGENT_LAST * self.change(place)

    def two_objects(self, place: int) -> float:
        event = self._events[place]
        if "double-object" in event.had:
            return 1
        readiness, link = frames.double_object(event.verb.base)
        is_wanted = self._wishes.steered or "double-object" in self._wishes.asked
        weight = 1 if readiness == "usual" and link == "to" else _RARE_DATIVE if readiness in ("usual", "rare") else 0
        if weight == 1 and "passive" in event.had and self._ends_in_clause(event):
            return 1  # A recipient after this object would seem to belong to its clause.
        return self.change(place) * (weight or (_LAST_RESORT if is_wanted else 0))

    def receives(self, place: int) -> float:
        """One is given a cake, but not baked one."""
        event = self._events[place]
        if "passive" in event.had:
            return 1
        can_lead = any(each.kind == "recipient" and each.link == ("to",) for each in event.phrases)
        is_misread = event.is_read and self._ends_in_clause(event)  # "a cake that Ann baked by the chef"
        return can_lead * (CHANGE**2 if is_misread else 1)

    def _ends_in_clause(self, event: Event) -> bool:
        target = self._entities[event.object or 0]
        return any(each.label == "SBAR" for node in target.words + target.tail for each in node.nodes())

    # Constructions that a text or a typed fact came with

    def having(self, place: int, construction: str) -> float:
        event = self._events[place]
        return CHANGE if event.is_read and construction not in event.had else 1

    def without(self, place: int, construction: str) -> float:
        return CHANGE if construction in self._events[place].had else 1

    def unemphatic(self, place: int) -> float:
        return CHANGE if self._events[place].had & _EMPHATIC else 1

    def change(self, place: int) -> float:
        return CHANGE if self._events[place].is_read else 1

    def bridges(self, place: int, is_needed: bool) -> float:
        """Can the verb drop "that"?"""
        event = self._events[place]
        is_usual = frames.share(event.verb.base, "that") + frames.share(event.verb.base, "object_that") >= _BRIDGE_SHARE
        if is_needed or is_usual or event.is_read:
            return 1
        return _LAST_RESORT if "that-omission" in self._wishes.asked else 0

    # Where a reader could attach a phrase wrongly

    def reach(self, place: int, is_far: bool) -> float:
        """A phrase after a relative clause seems to belong to that clause."""
        return _FAR_REACH if is_far else 1

    def clear(self, host: int, before: int | None, last: int, following: int) -> float:
        """Will the event `following` be read as about `host`, though it comes after `before`, which ends in `last`?"""
        if before is None or last < 0:
            return 1
        is_alive = [self._entities[entity].noun.kind in lexicon.ANIMATE for entity in (host, last)]
        event = self._events[following]
        if kind_of(event) in ("place", "possession"):
            is_worn = (
                self._entities[last].noun.kind in ("clothing", "body") or kind_of(self._events[before]) == "possession"
            )
            return _CLEAR if is_worn and kind_of(event) == "place" else 0 if is_alive[1] else _UNCLEAR
        return _CLEAR if is_alive == [True, False] else 0 if is_alive[1] else _LAST_RESORT

    def leads_clearly(self, entity: int, before_participle: bool) -> float:
        """In "A desk with a lamp holding a clock", the lamp may do the holding."""
        return float(not before_participle or self._entities[entity].is_person)

    def stranding(self, is_stranded: bool) -> float:
        return _STRANDED if is_stranded else 1

    def accompanies(self, place: int, is_copula: bool) -> float:
        """Ann "is with" Tom, but a street is not "with" cars."""
        event = self._events[place]
        if not is_copula or event.link != ("with",) or event.is_read or event.object is None:
            return 1
        return 1 if self._entities[event.object].noun.kind in lexicon.ANIMATE else CHANGE

    def locates(self, place: int) -> float:
        event = self._events[place]
        return float(bool(event.link) and event.link[0] in closed.PLACE_LINKS and not event.predicative)

    # Nouns

    def person(self, entity: int) -> float:
        return float(self._entities[entity].noun.kind in lexicon.ANIMATE)

    def thing(self, entity: int) -> float:
        return float(not self._entities[entity].is_person)

    def addressed(self, entity: int) -> float:
        """An imperative leaves out "you", and nothing else."""
        return float(entity >= 0 and self._entities[entity].pronoun == closed.PRONOUNS["you"])

    def stressable(self, entity: int) -> float:
        """No cleft or topic picks out "it", or the "place" of "take place"."""
        return float(self._entities[entity].pronoun != closed.PRONOUNS["it"] and not self._customs.is_bound(entity))

    def owns(self, owner: int, owned: int) -> float:
        """A person's hand, but the top of a table."""
        if self._entities[owned].noun.kind == "relation" and self._entities[owner].style != "pronoun":
            return _THINGS_OWNER  # "The genre of X is" makes the plainer opening.
        is_alive = self._entities[owner].noun.kind in lexicon.ANIMATE or self._entities[owner].style == "pronoun"
        return 1 if is_alive else _THINGS_OWNER

    def compounds(self, owner: int, owned: int) -> float:
        """Beside "a chair's arm", how good is "a chair arm"?"""
        first, second = self._entities[owner], self._entities[owned]
        is_kind = (
            first.chooses_determiner
            and second.chooses_determiner
            and not first.is_plural
            and first.noun.kind not in lexicon.ANIMATE
        )
        is_seen = self._model.has_seen("", first.noun.singular, text_of(second.words[-1:]))
        return float(is_kind and self._customs.is_pictured) * (_SEEN_COMPOUND if is_seen else 1)

    def tells(self, owned: int, is_bare: bool) -> float:
        """The phrase of "a baby with a face" tells nothing."""
        entity = self._entities[owned]
        is_everyones = entity.noun.kind == "body" and not entity.words[1:] and self._is_usually_owned(entity)
        return _STRANDED if is_bare and is_everyones else 1

    def _is_usually_owned(self, entity: Entity) -> bool:
        uses = noun_uses(entity, self._model)
        return sum(uses[POSSESSED :: len(KINDS)]) > uses[COUNTED]

    def joins(self, entity: int) -> float:
        """No partner is joined to a noun whose number was set."""
        return float(self._entities[entity].chooses_determiner and not self._entities[entity].is_number_fixed)

    def number(self, place: int, number: str, subject_number: str) -> float:
        """Only the nouns of a plain triple change their number, and only with `extras`."""
        if place < 0 or not (self._wishes.extras and self._content.is_plain):
            return 1
        entity, event = self._entities[place], self._events[0]
        is_free = entity.chooses_determiner and not (entity.is_number_fixed or entity.is_plural) and bool(entity.plural)
        if not is_free:
            return float((number == MANY) == entity.is_plural)
        if event.is_copula and not event.link and event.object == place:  # "Dogs are animals."
            is_counted = any(self._customs.shares(place, False).plural)
            return float(number == subject_number if is_counted else number != MANY)
        singular, plural = map(sum, self._customs.shares(place, subject_number == MANY))
        if singular < _PLURAL_BY_HABIT * (singular + plural):
            singular *= _FRAGMENT_OF_STATE
        elif entity.noun.plural in closed.PAIRS:
            plural = 0
        elif event.agent == place and plural:
            singular, plural = self._subject_numbers(event, singular, plural)
        weight = (plural if number == MANY else singular) / max(singular, plural)
        is_place = event.object == place and bool(event.link) and subject_number != MANY  # not "stands in kitchens"
        return weight if weight >= _RARE_NUMBER or (self._wishes.steered and not is_place) or number != MANY else 0

    def _subject_numbers(self, event: Event, singular: float, plural: float) -> tuple[float, float]:
        uses = self._model.verb_uses(event.verb.base)
        is_collective = uses.by_many > _COLLECTIVE_SHARE * uses.total + _COLLECTIVE_USES and (
            event.link or event.object is None
        )
        if is_collective and self._entities[event.agent or 0].noun.kind != "people":
            return _LAST_RESORT, 1  # One giraffe does not gather.
        return max(singular, _SUBJECT_ONE * plural), max(plural, _SUBJECT_MANY * singular)

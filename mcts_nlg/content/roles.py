"""Which facts only describe a thing, and can stand before its noun: `hat,is,red`, `men,is,3`, `post,is,metal`."""

from mcts_nlg.content.graph import Content, Entity, Event
from mcts_nlg.content.nominals import measure_of
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.leaves import words_of
from mcts_nlg.stored.model import Model

_LEAST_COMPOUNDS = 2  # in the corpus, for "elephant, is, baby" to become "baby elephant"
_OFTEN_PICTURED = 100
_UNSEEN_KINDS = ("other", "time", "people")
_COUNTED_KINDS = ("animal", "artifact", "vehicle", "clothing", "food", "plant", "body", "place")


def with_roles(content: Content, model: Model) -> Content:
    for place in content.facts:
        event = content.events[place]
        if not event.is_copula or event.link or event.predicative or event.role or event.agent is None:
            continue
        subject = content.entities[event.agent]
        if subject.style != "common":
            continue
        if (
            event.object is not None
            and len(content.facts) > 1
            and content.entities[event.object].text in closed.AMOUNT_NOUNS
        ):
            content = content.with_entity(event.object, measure_of(content.entities[event.object].text))
        if count := _count(content, event, subject):
            is_plural = subject.is_plural if count.endswith(" of") else count != "1"
            counted = subject._replace(is_plural=is_plural, is_number_fixed=True)
            content = content.with_entity(event.agent, counted).with_event(place, event._replace(role="count"))
        elif _describes(content, event, subject, model):
            content = content.with_event(place, event._replace(role="attribute"))
    return content


def _count(content: Content, event: Event, subject: Entity) -> str:
    """Return the number in `men,is,3`. One boy who is 3 is three years old."""
    if event.object is None or event.phrases:
        return ""
    text = content.entities[event.object].text
    number = str(closed.SMALL_COUNTS.index(text)) if text in closed.SMALL_COUNTS else text
    is_whole = (
        number.replace(",", "").isdigit()
        or number in closed.NUMERALS
        or number.endswith(" of")
        or closed.DETERMINERS.get(number) == "plural"
    )
    is_uncounted = set(words_of(subject.determiner)) <= {"the"}
    is_countable = (
        subject.is_plural or number.endswith(" of") or (subject.noun.kind in _COUNTED_KINDS and len(content.facts) > 1)
    )
    has_form = bool(subject.singular if number == "1" else subject.plural)
    return number if is_whole and is_uncounted and is_countable and has_form else ""


def _describes(content: Content, event: Event, subject: Entity, model: Model) -> bool:
    if subject.tail and subject.agreement:  # "A number of people" are not "a late number".
        return False
    if event.negation or event.modal or event.tense not in ("", "present") or event.aspect not in ("", "simple"):
        return False
    if event.object is None:
        if len(event.phrases) != 1 or event.phrases[0].kind != "complement":
            return False
        [described] = event.phrases[0].nodes
        is_short = all(child.is_leaf and child.label not in ("CD", "NN") for child in described.children)
        return (
            described.label in ("ADJP", "VP")
            and is_short
            and not (closed.PREDICATIVES | closed.PLACE_ADVERBS).intersection(words_of([described]))
        )
    other = content.entities[event.object]
    mentions = (own for place, own in enumerate(content.events) if event.object in content.entities_of(place))
    if any(
        own.agent == event.object or own._replace(agent=None, role="") != event._replace(agent=None) for own in mentions
    ):
        return False  # More is said of it, so it is a thing of its own.
    if event.phrases or not other.chooses_determiner or other.tail or len(content.facts) == 1:
        return False
    return _makes_compound(content, subject, other, model)


def _makes_compound(content: Content, subject: Entity, other: Entity, model: Model) -> bool:
    """`sign,is,traffic` is a traffic sign. But money is no "power money", and a hammer no "tool hammer"."""
    head, modifier = subject.noun.singular, other.words[-1].word or ""
    n_heads, n_modifiers, n_both = (sum(model.row("noun", name)) for name in (head, modifier, f"{modifier} {head}"))
    if (subject.noun.kind in _UNSEEN_KINDS and n_heads < _OFTEN_PICTURED) or (subject.is_plural and other.is_plural):
        return False
    if n_both >= _LEAST_COMPOUNDS or model.has_seen("", modifier, head):
        return True
    if subject.is_person or other.noun.singular in (lexicon.entry("is a", head) or ()):
        return False
    if other.noun.kind == "substance" or lexicon.has("adjective", modifier):
        return True
    is_visible = (
        n_modifiers >= _LEAST_COMPOUNDS or other.noun.kind != "other" or not lexicon.has("noun", other.noun.singular)
    )
    return (
        is_visible and subject.noun.kind not in lexicon.ANIMATE and n_heads >= _LEAST_COMPOUNDS and _is_scene(content)
    )


def _is_scene(content: Content) -> bool:
    """Are its things as a scene graph has them, with no name or article?"""
    return all(entity.chooses_determiner or entity.noun.kind == "amount" for entity in content.entities)

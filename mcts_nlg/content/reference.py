"""When a pronoun can stand for a thing that was named before, with no doubt about which thing it is."""

from mcts_nlg.content.graph import Content, Entity
from mcts_nlg.english.closed import Pronoun
from mcts_nlg.english.pronouns import pronoun_for

_NEVER_MEANT = ("amount", "time", "relation")  # kinds of noun that no reader takes a pronoun for


def pronoun_of(entity: Entity) -> Pronoun:
    return entity.pronoun or pronoun_for(entity.noun, entity.is_many)


def sure_pronoun(content: Content, place: int, unsaid: int | None = None) -> Pronoun | None:
    """Return an entity's pronoun, unless another entity could be meant. One that is still `unsaid` cannot."""
    entity = content.entities[place]
    is_unknown = entity.style == "name" and entity.noun.kind == "other"
    if is_unknown or _is_he_or_she(entity) or entity.noun.kind in ("amount", "time"):
        return None
    for number, other in enumerate(content.entities):
        if number in (place, unsaid) or other.noun.kind in _NEVER_MEANT:
            continue
        if pronoun_of(other) == pronoun_of(entity) or (entity.is_person and _is_he_or_she(other)):
            return None
    return pronoun_of(entity)


def said_last(content: Content) -> int | None:
    """Return the entity that closes a chain of clauses, if it stands nowhere else."""
    last = content.events[content.facts[-1]]
    n_mentions = sum(last.object in (event.agent, event.object) for event in content.events)
    return last.object if last.join == "clause" and last.role == "value" and n_mentions == 1 else None


def _is_he_or_she(entity: Entity) -> bool:
    """Is it one person, whose sex is unknown?"""
    return entity.is_person and not entity.is_many and pronoun_of(entity).subject == "they"

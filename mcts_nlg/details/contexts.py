"""Which contexts vote for which added phrases. Fitting counts phrases by these, and a request looks them up.

A context is a few fields of a clause: S the subject, K its kind, V the verb with its particle or preposition,
L the verb alone, O the object, and C its kind. For a phrase that belongs to one noun, N is that noun, H its kind
and M the other noun.
"""

from typing import NamedTuple

FIELDS = "SKVLOC"
_FIELDS_OF_ROLE = {"subject": str.maketrans("NHM", "SKO"), "object": str.maketrans("NHM", "OCS")}


class Context(NamedTuple):
    kind: str  # the kind of phrase, as `fitting.phrases` sorts them
    fields: str
    slot: str
    weight: float
    min_count: int = 2
    guess: bool = False  # A guess stands only if the phrase's noun is known to go with the triple's nouns.
    role: str = ""  # of the noun N
    host: str = ""  # the role of the noun that the phrase stands beside, if the fields do not say

    @property
    def is_safe(self) -> bool:
        """Does it describe one noun in a way that holds in most events? Such a guess needs less evidence."""
        return self.fields == "N" or self.kind == "attire"

    @property
    def section(self) -> str:
        """The name of its counts. Both roles share those that do not involve the verb."""
        return f"{self.kind} {self.fields} {self.role if set(self.fields) - set('NH') else ''}".strip()

    @property
    def clause_fields(self) -> str:
        return self.fields.translate(_FIELDS_OF_ROLE[self.role]) if self.role else self.fields

    @property
    def target(self) -> tuple[str, str]:
        """Its slot, and the role of the noun that has the slot: "" for the event."""
        return self.slot, self.role or self.host


_OF_EVENT = [
    Context("scene", "SVO", "scene", 0.5),
    Context("scene", "KVO", "scene", 0.5),
    Context("place", "KVO", "scene", 0.5, 1),
    Context("place", "SO", "scene", 0.3, 1),
    Context("place", "KO", "scene", 0.3),
    Context("place", "KVC", "scene", 0.1, guess=True),
    Context("place", "SL", "scene", 0.05, guess=True),
    Context("place", "S", "scene", 0.02, guess=True),
    Context("place", "K", "scene", 0.005, guess=True),
    Context("way", "SVO", "way", 0.6),
    Context("way", "KVO", "way", 0.6),
    Context("own", "KVO", "own", 0.6),
    Context("adverb", "KVO", "adverb", 0.5),
    Context("adverb", "KVC", "adverb", 0.05, 3, guess=True),
    Context("also", "SVO", "also", 0.6),
    Context("also", "KVO", "also", 0.6),
    Context("also", "KVC", "also", 0.1, 3, guess=True),
    Context("clause", "KVO", "clause", 0.3),
    Context("beside", "SVO", "detail", 0.6, host="subject"),
    Context("beside", "KVO", "detail", 0.4, host="subject"),
    Context("attire", "KVO", "detail", 0.4, 1, host="subject"),
]
_OF_NOUN = [
    Context("adjective", "NVM", "quality", 1),
    Context("adjective", "NV", "quality", 0.7),
    Context("adjective", "N", "quality", 0.3, guess=True),
    Context("trait", "NV", "quality", 0.5),
    Context("trait", "N", "quality", 0.3),
    Context("adjective", "H", "quality", 0.02, 20, guess=True),
    Context("compound", "NVM", "quality", 0.5),
    Context("compound", "NV", "quality", 0.2, 3, guess=True),
    Context("of", "NV", "of", 0.5),
    Context("detail", "N", "detail", 0.15, guess=True),
    Context("attire", "N", "detail", 0.15, guess=True),
    Context("attire", "H", "detail", 0.02, 10, guess=True),
    Context("measure", "NV", "measure", 0.7),
    Context("measure", "N", "measure", 0.2, 4),
]
# Only an example calls for these.
_STEERED_OF_EVENT = [
    Context("manner", "L", "manner", 0.5),
    Context("manner", "K", "manner", 0.02, 3),
    Context("also", "S", "also", 0.02, guess=True),
    Context("also", "K", "also", 0.02, 5, guess=True),
    Context("own", "KVC", "own", 0.04, 3, guess=True),
    Context("way", "KVC", "way", 0.05, guess=True),
    Context("scene", "S", "scene", 0.01, guess=True),
    Context("scene", "K", "scene", 0.002, 3, guess=True),
    Context("clause", "KVC", "clause", 0.05, guess=True),
    Context("adverb", "K", "adverb", 0.02, 3, guess=True),
    Context("doing", "O", "doing", 0.2, guess=True, host="object"),
]
_STEERED_OF_NOUN = [
    Context("compound", "N", "quality", 0.05, 3, guess=True),
    Context("partner", "NV", "partner", 0.5, 1),
    Context("owner", "N", "owner", 0.3, 1),
    Context("owner", "H", "owner", 0.02, 5, guess=True),
]


def no_object(predicate: str) -> str:
    """Return the term that stands in the fields O and C when the verb has no object."""
    return f"<{predicate}>"


def verb_term(lemma: str) -> str:
    """Keep a verb apart from the noun that is spelt alike: "dressed" says nothing of "a dress"."""
    return f"to {lemma}"


def _for_both_roles(contexts: list[Context]) -> list[Context]:
    return [context._replace(role=role) for role in _FIELDS_OF_ROLE for context in contexts]


PLAIN_CONTEXTS = _OF_EVENT + _for_both_roles(_OF_NOUN)
CONTEXTS = PLAIN_CONTEXTS + _STEERED_OF_EVENT + _for_both_roles(_STEERED_OF_NOUN)
CONTEXTS.append(Context("partner", "N", "partner", 0.2, role="subject"))

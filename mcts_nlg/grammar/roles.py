"""The rules that spell a triple's own words: its two noun phrases, its verb, and the link between them."""

from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.parts import Part
from mcts_nlg.grammar.clause import Clause
from mcts_nlg.grammar.determiners import BARE, COUNTED, DEFINITE, POSSESSED, RARE, Determiners, possessive_of
from mcts_nlg.grammar.marks import bits
from mcts_nlg.grammar.rules import RuleList, Speller
from mcts_nlg.grammar.tokens import GIVEN, phrase

VERB_TAGS = {"base": "VB", "third": "VBZ", "plain": "VBP", "past": "VBD", "participle": "VBN", "ing": "VBG"}
# For each number and kind of determiner: its slot, its words, its share of the kind's weight, and whether it adds.
_DETERMINERS = {
    "one": [
        (COUNTED, "@indefinite", [("DT", "a")], 1, False),
        (DEFINITE, "@definite", [("DT", "the")], 1, False),
        (BARE, "@indefinite", [], 1, False),
        (BARE, "@indefinite", [("DT", "some")], 0.1, True),
    ],
    "many": [
        (COUNTED, "@indefinite", [("CD", "two")], 0.2, True),
        (COUNTED, "@indefinite", [("CD", "three")], 0.05, True),
        (COUNTED, "@indefinite", [("JJ", "several")], 0.05, True),
        (COUNTED, "@definite", [("DT", "the"), ("CD", "two")], 0.005, True),
        (DEFINITE, "@definite", [("DT", "the")], 1, False),
        (BARE, "@indefinite", [], 1, False),
        (BARE, "@indefinite", [("DT", "some")], 0.2, True),
    ],
}


def inflected(verb: lexicon.Verb, form: str) -> tuple[str, str]:
    return VERB_TAGS[form], getattr(verb, "base" if form == "plain" else form)


class RoleRules:
    def __init__(self, rules: RuleList, speller: Speller) -> None:
        self._rules, self._speller = rules, speller

    def add_part(self, role: str, part: Part) -> None:
        """Add everything of a noun phrase but the determiners that are left to choose."""
        add, spell = self._rules.add, self._speller.tokens
        if part.rest:
            add(f"@given<{role}>", self._rest(part))
        if part.pronoun:
            add(f"@pronoun<{role},lead>", spell([("PRP", part.pronoun.subject)]))
            add(f"@pronoun<{role},after>", spell([("PRP", part.pronoun.object)]))
            return
        for number, leaves in (("one", part.singular), ("many", part.plural)):
            if leaves:
                add(f"@noun<{role}>", [token | GIVEN for token in spell(leaves)], 1, bits(f"{role}_{number}"))
        if not chooses_determiner(part):
            first = part.determiner[0] if part.determiner else ("", "")
            is_indefinite = first[0] == "CD" or first[1] in closed.INDEFINITE_DETERMINERS
            add(f"@{'indefinite' if is_indefinite else 'definite'}<{role}>", self._given_determiner(part))

    def add_determiners(self, role: str, shares: Determiners, marks: int, only: list[str] | None) -> None:
        """Add the choices of each number, scaled so that its likeliest weighs 1. `only` pins the words."""
        for number, weights in zip(("one", "many"), shares, strict=True):
            top, common = max(weights), marks | bits(f"{role}_{number}")
            for kind, slot, leaves, share, adds in _DETERMINERS[number]:
                if weights[kind] and only in (None, [word for _, word in leaves]):
                    own = bits("extras") * adds | bits("weak") * (weights[kind] < RARE * top)
                    self._rules.add(
                        f"{slot}<{role}>", self._speller.tokens(leaves), share * weights[kind] / top, common | own
                    )
            if weights[POSSESSED] and only in (None, ["<possessive>"]):
                own = bits("weak") * (weights[POSSESSED] < 0.15 * top) | bits("extras") * (weights[POSSESSED] < top)
                self._rules.add("@possessive", [self._rules.token("@his")], weights[POSSESSED] / top, common | own)

    def add_pronouns(self, subject: Part) -> None:
        for number in ("one", "many"):
            his, him = possessive_of(subject, number == "many")
            self._rules.add("@his", [self._speller.token("PRP$", his)], 1, bits(f"subject_{number}"))
            if him and not subject.pronoun:
                self._rules.add("@him", [self._speller.token("PRP", him)], 1, bits(f"subject_{number}"))

    def add_predicate(self, clause: Clause) -> None:
        add, token = self._rules.add, self._speller.token
        for form in VERB_TAGS if clause.verb else ():
            add(f"@verb<{form}>", [token(*inflected(clause.verb, form)) | GIVEN])  # type: ignore[arg-type]
        target = [] if clause.object is None else [self._rules.token("object")]
        if clause.object and clause.object.style == "adjective":
            target = phrase("ADJP", *self._speller.tokens(clause.object.singular))
        particle = phrase("PRT", token("RP", clause.particle)) if clause.particle else []
        complement = self._link(list(clause.link), target)
        if clause.predicative:
            complement = phrase(
                "VP" if clause.predicative[0] == "VBN" else "ADJP", token(*clause.predicative), *complement
            )
        is_split = clause.object is not None and clause.object.pronoun is not None and not clause.link
        add("@complement", complement + particle if is_split else particle + complement)
        if clause.object and clause.verb and (not clause.link or clause.link[-1] in closed.PREPOSITIONS):
            add("@stranded", particle + self._link(list(clause.link), []))

    def _link(self, words: list[str], target: list[int], in_phrase: bool = False) -> list[int]:
        """Bracket the words between a verb and its object as the treebank does."""
        if not words:
            return target
        token, (first, *rest) = self._speller.token, words
        if first == "to" and rest and rest[1:2] != ["of"] and lexicon.has("verb", rest[0]):
            return phrase(
                "S",
                *phrase("VP", token("TO", first), *phrase("VP", token("VB", rest[0]), *self._link(rest[1:], target))),
            )
        if first in closed.PREPOSITIONS:
            return phrase("PP", token("IN", first), *self._link(rest, target, in_phrase=True))
        if not in_phrase and (first in closed.PREPOSITION_OPENERS or lexicon.entry("adverb", first) == ("mainly",)):
            return phrase("ADVP", token("RB", first)) + self._link(rest, target)
        end = next((place for place, word in enumerate(words) if word in closed.PREPOSITIONS), len(words))
        noun = phrase("NP", *(token("DT" if word in closed.DETERMINERS else "NN", word) for word in words[:end]))
        rest_tokens = self._link(words[end:], target)
        return phrase("NP", *noun, *rest_tokens) if in_phrase and words[end:] else noun + rest_tokens

    def _given_determiner(self, part: Part) -> list[int]:
        if part.owner is None:
            return self._speller.tokens(part.determiner)
        owner = self._fixed(part.owner[0], "the")
        return phrase("NP", *owner, self._speller.token("POS", part.owner[1])) + self._speller.tokens(part.determiner)

    def _fixed(self, part: Part, article: str) -> list[int]:
        """Return the one wording of a noun inside another part, without its brackets."""
        if part.pronoun:
            return [self._speller.token("PRP", part.pronoun.object)]
        determiner = self._given_determiner(part)
        if chooses_determiner(part) and (article == "the" or not (part.is_plural or "mass" in part.noun.traits)):
            determiner = [self._speller.token("DT", article if "count" in part.noun.traits else "the")]
        return determiner + self._speller.tokens(part.plural if part.is_plural else part.singular)

    def _rest(self, part: Part) -> list[int]:
        assert part.rest is not None
        link, other = part.rest
        noun = phrase("NP", *self._fixed(other, "a"))
        noun = phrase("NP", *noun, *self._rest(other)) if other.rest else noun
        run = [self._speller.token(*link), *noun]
        return run if part.is_joined else phrase("PP", *run)


def chooses_determiner(part: Part) -> bool:
    return part.style == "common" and not part.determiner and part.owner is None

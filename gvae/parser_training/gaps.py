"""Made sentences in which a phrase has left its place: wh-questions, relative clauses and clefts."""

from gvae.parser_training.clauses import (
    COMMA,
    SAYING_VERBS,
    TO,
    WANTING_VERBS,
    ClauseWriter,
    auxiliary,
    finite,
    nonfinite,
)
from gvae.parser_training.stock import BE, Clause, leaf, phrase
from gvae.syntax.tree import Tree

_PREPOSITIONAL_VERBS = (
    "look at,look for,talk to,talk about,wait for,listen to,work with,live in,sit on,rely on,speak to,think of,"
    "belong to,play with,pay for,laugh at,vote for,come from"
).split(",")
_THAT, _WHICH, _WHO = leaf("WDT", "that"), leaf("WDT", "which"), leaf("WP", "who")


def _stranded(preposition: str) -> Tree:
    return phrase("PP", leaf("IN", preposition))


class GapWriter(ClauseWriter):
    """The gap is the place that the moved phrase has left. The trees do not mark it."""

    def object_gap(self) -> Clause:
        """Draw a clause that lacks an object, of its verb or of a preposition."""
        clause = self.stock.transitive_clause()
        kind = self.rng.choices(["direct", "stranded", "dative", "agent", "embedded"], [10, 3, 4, 1, 2])[0]
        if kind == "direct":
            return clause._replace(rest=(self.stock.place(),) if self.chance(0.25) else ())
        if kind == "stranded" and self.chance(0.7):
            verb, preposition = self.rng.choice(_PREPOSITIONAL_VERBS).split()
            return Clause(clause.subject, verb, (_stranded(preposition),))
        if kind == "stranded":
            return clause._replace(rest=(*clause.rest, _stranded(self.rng.choice(["with", "for", "in", "on"]))))
        if kind == "dative":
            clause = self.stock.dative_clause()
            first, second = clause.rest
            if second.label == "NP":
                return clause._replace(rest=(first,))
            return clause._replace(rest=(second,) if self.chance(0.5) else (first, _stranded("to")))
        if kind == "agent":
            return auxiliary(BE, "VBN", clause._replace(rest=(_stranded("by"),)))
        if self.chance(0.5):
            wish = phrase("S", phrase("VP", TO, nonfinite(clause.verb, "VB")))
            return Clause(clause.subject, self.rng.choice(WANTING_VERBS), (wish,))
        that = [leaf("IN", "that")] if self.chance(0.4) else []
        report = phrase("SBAR", *that, self.plain(clause._replace(rest=())))
        return Clause(self.stock.noun_phrase(), self.rng.choice(SAYING_VERBS), (report,))

    def plain(self, clause: Clause) -> Tree:
        """Return a statement whose subject stays its subject."""
        subject, predicate = self.predicate(clause, voiced=False)
        return phrase("S", subject, phrase("VP", *predicate))

    def subject_gap(self, subject: Tree) -> Tree:
        """Draw a verb phrase, active or passive, that agrees with `subject`."""
        clause = self.stock.clause()
        if clause.has_object and self.chance(0.25):
            clause = self.passive(clause)
        return phrase("VP", *self.predicate(clause._replace(subject=subject), voiced=False)[1])

    def wh_phrase(self) -> Tree:
        if self.chance(0.75):
            return phrase("WHNP", leaf("WP", self.rng.choice(["who", "what"])))
        if self.chance(0.7):
            return phrase("WHNP", leaf("WDT", self.rng.choice(["which", "what"])), leaf("NN", self.stock.word("NN")))
        how_many = phrase("WHADJP", leaf("WRB", "how"), leaf("JJ", "many"))
        return phrase("WHNP", how_many, leaf("NNS", self.stock.word("NNS")))

    def subject_question(self) -> Tree:
        asked = self.wh_phrase()
        return phrase("SBARQ", asked, phrase("SQ", self.subject_gap(asked)))

    def adverb_question(self) -> Tree:
        asked = phrase("WHADVP", leaf("WRB", self.rng.choice(["where", "why", "when", "how"])))
        if self.chance(0.15):
            subject = self.stock.noun_phrase()
            return phrase("SBARQ", asked, phrase("SQ", finite(BE, subject, self.chance(0.3)), subject))
        return phrase("SBARQ", asked, self.inverted_statement() if self.chance(0.4) else self.yes_no_question())

    def object_question(self) -> Tree:
        if self.chance(0.08):
            asked = phrase("WHPP", leaf("IN", "to"), phrase("WHNP", leaf("WP", "whom")))
            clause = self.stock.dative_clause()._replace(rest=(self.stock.full_noun_phrase(),))
            return phrase("SBARQ", asked, self.yes_no_question(clause))
        return phrase("SBARQ", self.wh_phrase(), self.yes_no_question(self.object_gap(), voiced=False))

    def relative_clause(self, head: Tree) -> Tree:
        pronoun = phrase("WHNP", self.rng.choice([_THAT, _THAT, _WHICH, _WHO]))
        if self.chance(0.5):
            return phrase("SBAR", pronoun, phrase("S", self.subject_gap(head)))
        return phrase("SBAR", pronoun, self.plain(self.object_gap()))

    def modified_noun_phrase(self) -> Tree:
        head = self.stock.full_noun_phrase()
        if self.chance(0.05):
            whose = phrase("WHNP", leaf("WP$", "whose"), leaf("NN", self.stock.word("NN")))
            return phrase("NP", head, phrase("SBAR", whose, phrase("S", self.subject_gap(whose))))
        if self.chance(0.1):
            doer = self.stock.noun_phrase()
            verb = finite(self.stock.word("transitive"), doer, past=True)
            return phrase("NP", head, phrase("SBAR", phrase("S", doer, phrase("VP", verb))))
        return phrase("NP", head, self.relative_clause(head))

    def relative(self) -> Tree:
        modified = self.modified_noun_phrase()
        if self.chance(0.2) and modified.children[1].children[0].label == "WHNP":
            return modified
        clause = self.stock.transitive_clause()
        if self.chance(0.65):
            clause = (clause if self.chance(0.5) else self.stock.clause())._replace(subject=modified)
        else:
            clause = clause._replace(rest=(modified,))
        return self.yes_no_question(clause, voiced=False) if self.chance(0.25) else self.plain(clause)

    def cleft(self) -> Tree:
        """As in the Penn Treebank, the clause of "It was a child who found it" is the sister of "a child"."""
        it, focus = phrase("NP", leaf("PRP", "it")), self.stock.noun_phrase()
        verb, clause = finite(BE, it, self.chance(0.6)), self.relative_clause(focus)
        if self.chance(0.15):
            focus, clause = self.stock.place(), phrase("SBAR", leaf("IN", "that"), self.statement())
        if self.chance(0.12):
            return phrase("SQ", verb, it, focus, clause)
        return phrase("S", it, phrase("VP", *(self.negated(verb) if self.chance(0.1) else [verb]), focus, clause))

    def pseudo_cleft(self) -> Tree:
        """Such as "What the child found was a key"."""
        what = phrase("WHNP", leaf("WP", "what"))
        body = self.plain(self.object_gap()) if self.chance(0.7) else phrase("S", self.subject_gap(what))
        predicate = phrase("VP", finite(BE, what, self.chance(0.5)), self.stock.full_noun_phrase())
        return phrase("S", phrase("SBAR", what, body), predicate)

    def topicalised(self) -> Tree:
        """Such as "The key, the child found"."""
        return phrase("S", self.stock.full_noun_phrase(), COMMA, *self.plain(self.object_gap()).children)

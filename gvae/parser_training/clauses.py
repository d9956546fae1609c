"""Putting a drawn clause into a voice, a tense and a mood, for the made sentences that a parser trains on."""

from gvae.parser_training.stock import BE, Clause, Stock, in_case, inflect, is_plural, leaf, lemma_of, phrase
from gvae.syntax.tree import Tree

SAYING_VERBS = "say think know believe hope".split()
WANTING_VERBS = "want try like need decide hope begin".split()
COMMA, TO = leaf(",", ","), leaf("TO", "to")
_MODALS = "will will will can can could should would may might must".split()
_BEFORE_CONTRACTION = {"will": "wo", "can": "ca"}


def finite(verb: str, subject: Tree, past: bool) -> Tree:
    plural, first_person = is_plural(subject), subject.text == "I"
    tag = "VBD" if past else "VBP" if plural else "VBZ"
    if verb != BE:
        return leaf(tag, inflect(verb, tag))
    if past:
        return leaf(tag, "were" if plural and not first_person else "was")
    return leaf(tag, "am" if first_person else "are" if plural else "is")


def nonfinite(verb: str, tag: str, *rest: Tree) -> Tree:
    return phrase("VP", leaf(tag, inflect(verb, tag)), *rest)


def auxiliary(verb: str, tag: str, clause: Clause) -> Clause:
    return Clause(clause.subject, verb, (nonfinite(clause.verb, tag, *clause.rest),))


class ClauseWriter:
    """Each construction returns a top phrase with no capital and no closing mark.

    The chances here and in the subclasses are not tuned: they only have to show every variant often.
    """

    def __init__(self, stock: Stock) -> None:
        self.stock, self.rng = stock, stock.rng

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def passive(self, clause: Clause) -> Clause:
        agent = [phrase("PP", leaf("IN", "by"), in_case(clause.subject, subject=False))] if self.chance(0.85) else []
        patient, *rest = clause.rest
        return auxiliary(BE, "VBN", Clause(in_case(patient, subject=True), clause.verb, (*rest, *agent)))

    def predicate(self, clause: Clause, needs_auxiliary: bool = False, voiced: bool = True) -> tuple[Tree, list[Tree]]:
        """Choose voice, aspect, mood and tense. Return the subject, and the finite verb with what follows it."""
        is_state = clause.verb == BE
        is_passive = voiced and clause.has_object and self.chance(0.3)
        if is_passive:
            clause = self.passive(clause)
        if is_progressive := not is_state and self.chance(0.25):
            clause = auxiliary(BE, "VBG", clause)
        can_stack = not (is_passive and is_progressive)
        if can_stack and self.chance(0.15):
            clause = auxiliary("have", "VBN", clause)
        if can_stack and self.chance(0.18):
            modal = leaf("MD", self.rng.choice(_MODALS))
            return clause.subject, [modal, nonfinite(clause.verb, "VB", *clause.rest)]
        if needs_auxiliary and clause.verb != BE and not (clause.rest and clause.rest[0].label == "VP"):
            clause = auxiliary("do", "VB", clause)
        # "A man parked on the street" is a caption's participle, so such a past tense is not made.
        is_participle_too = inflect(clause.verb, "VBD") == inflect(clause.verb, "VBN")
        ambiguous = is_participle_too and bool(clause.rest) and clause.rest[0].label not in ("NP", "VP", "S", "SBAR")
        return clause.subject, [finite(clause.verb, clause.subject, not ambiguous and self.chance(0.45)), *clause.rest]

    def negated(self, verb: Tree) -> list[Tree]:
        if verb.word in ("am", "may", "might") or self.chance(0.65):
            return [verb, leaf("RB", "not")]
        return [leaf(verb.label, _BEFORE_CONTRACTION.get(verb.text, verb.text)), leaf("RB", "n't")]

    def statement(self, clause: Clause | None = None) -> Tree:
        negate = self.chance(0.17)
        subject, (verb, *rest) = self.predicate(clause or self.stock.clause(), needs_auxiliary=negate)
        if negate:
            return phrase("S", subject, phrase("VP", *self.negated(verb), *rest))
        if self.chance(0.88):
            return phrase("S", subject, phrase("VP", verb, *rest))
        if rest and rest[0].label == "VP":
            return phrase("S", subject, phrase("VP", verb, self.stock.adverb(), *rest))
        if self.chance(0.6):
            return phrase("S", subject, self.stock.adverb(), phrase("VP", verb, *rest))
        return phrase("S", subject, phrase("VP", verb, *rest, self.stock.adverb()))

    def yes_no_question(self, clause: Clause | None = None, voiced: bool = True) -> Tree:
        subject, (verb, *rest) = self.predicate(clause or self.stock.clause(), needs_auxiliary=True, voiced=voiced)
        verb, *negation = self.negated(verb) if self.chance(0.12) else [verb]
        if negation and negation[0].word == "n't":
            return phrase("SQ", verb, *negation, subject, *rest)
        return phrase("SQ", verb, subject, *negation, *rest)

    def inverted_statement(self) -> Tree:
        """Ask a statement of the treebank as a question, so that questions have real subjects and complements."""
        if not self.stock.statements:
            return self.yes_no_question()
        subject, predicate = self.rng.choice(self.stock.statements)
        verb, *rest = predicate.children
        lemma = lemma_of(verb.text) or verb.text
        is_auxiliary = lemma in ("have", "do") and any(part.label == "VP" for part in rest)
        if not (verb.label == "MD" or lemma == BE or is_auxiliary):
            verb, rest = leaf(verb.label, inflect("do", verb.label)), [nonfinite(lemma, "VB", *rest)]
        if rest and rest[0].word == "n't":
            return phrase("SQ", verb, rest[0], subject, *rest[1:])
        return phrase("SQ", verb, subject, *rest)

"""New sentences in the constructions that captions lack, bracketed as the caption trees' parser brackets them."""

import random
from collections.abc import Callable, Iterable, Iterator

from gvae.parsing.stock import BE, Clause, Stock, in_case, inflect, is_plural, leaf, phrase, recase
from gvae.syntax.convention import close
from gvae.syntax.tree import ROOT, Tree

_MODALS = "will will will can can could should would may might must".split()
_SUBORDINATORS = "while as because if after before although until since".split()
_SAYING_VERBS = "say think know believe hope".split()
_WANTING_VERBS = "want try like need decide hope begin".split()
_BEFORE_CONTRACTION = {"will": "wo", "can": "ca"}
_COMMA, _AND, _TO = leaf(",", ","), leaf("CC", "and"), leaf("TO", "to")


def augment(trees: Iterable[Tree], n: int, seed: int = 0) -> Iterator[Tree]:
    """Yield `n` new trees made from the clauses and words of normalised, worded `trees`.

    They are questions, passives, imperatives, clauses with modals, negation or a fronted phrase, and very short
    sentences. They are grammatical in form, and need not make sense.
    """
    writer = _Writer(Stock(trees, random.Random(seed)))
    constructions, weights = zip(*writer.constructions(), strict=True)
    for _ in range(n):
        construction = writer.rng.choices(constructions, weights)[0]
        yield close(phrase(ROOT, recase(construction(), upper=True)))


def _finite(verb: str, subject: Tree, past: bool) -> Tree:
    plural, first_person = is_plural(subject), subject.text == "I"
    tag = "VBD" if past else "VBP" if plural else "VBZ"
    if verb != BE:
        return leaf(tag, inflect(verb, tag))
    if past:
        return leaf(tag, "were" if plural and not first_person else "was")
    return leaf(tag, "am" if first_person else "are" if plural else "is")


def _nonfinite(verb: str, tag: str, *rest: Tree) -> Tree:
    return phrase("VP", leaf(tag, inflect(verb, tag)), *rest)


def _auxiliary(verb: str, tag: str, clause: Clause) -> Clause:
    return Clause(clause.subject, verb, (_nonfinite(clause.verb, tag, *clause.rest),))


class _Writer:
    """Each construction returns a top phrase with no capital and no closing mark."""

    def __init__(self, stock: Stock) -> None:
        self.stock, self.rng = stock, stock.rng

    def constructions(self) -> list[tuple[Callable[[], Tree], int]]:
        return [
            (self.statement, 24),
            (self.bare_statement, 7),
            (self.yes_no_question, 16),
            (self.subject_question, 3),
            (self.object_question, 4),
            (self.adverb_question, 4),
            (self.imperative, 8),
            (self.fronted, 8),
            (self.subordinated, 4),
            (self.coordinated, 4),
            (self.relative, 6),
            (self.passive_fragment, 2),
            (self.existential, 2),
            (self.embedded, 3),
            (self.ditransitive, 2),
        ]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def passive(self, clause: Clause) -> Clause:
        agent = [phrase("PP", leaf("IN", "by"), in_case(clause.subject, subject=False))] if self.chance(0.85) else []
        patient, *rest = clause.rest
        return _auxiliary(BE, "VBN", Clause(in_case(patient, subject=True), clause.verb, (*rest, *agent)))

    def predicate(self, clause: Clause, needs_auxiliary: bool = False, voiced: bool = True) -> tuple[Tree, list[Tree]]:
        """Choose voice, aspect, mood and tense. Return the subject, and the finite verb with what follows it."""
        is_state = clause.verb == BE
        is_passive = voiced and clause.has_object and self.chance(0.3)
        if is_passive:
            clause = self.passive(clause)
        if is_progressive := not is_state and self.chance(0.25):
            clause = _auxiliary(BE, "VBG", clause)
        can_stack = not (is_passive and is_progressive)
        if can_stack and self.chance(0.15):
            clause = _auxiliary("have", "VBN", clause)
        if can_stack and self.chance(0.18):
            modal = leaf("MD", self.rng.choice(_MODALS))
            return clause.subject, [modal, _nonfinite(clause.verb, "VB", *clause.rest)]
        if needs_auxiliary and clause.verb != BE and not (clause.rest and clause.rest[0].label == "VP"):
            clause = _auxiliary("do", "VB", clause)
        # "A man parked on the street" is a caption's participle, so such a past tense is not made.
        is_participle_too = inflect(clause.verb, "VBD") == inflect(clause.verb, "VBN")
        ambiguous = is_participle_too and bool(clause.rest) and clause.rest[0].label not in ("NP", "VP", "S", "SBAR")
        return clause.subject, [_finite(clause.verb, clause.subject, not ambiguous and self.chance(0.45)), *clause.rest]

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

    def bare_statement(self) -> Tree:
        """Two or three words, such as "Dogs chase cats"."""
        subject, patient = (self.bare_noun_phrase() for _ in range(2))
        if self.chance(0.2):
            subject = self.stock.noun_phrase() if self.chance(0.6) else subject
            verb, rest = self.stock.word("intransitive", "sleep"), []
        else:
            patient = phrase("NP", leaf("NN", self.stock.word("NN"))) if self.chance(0.3) else patient
            verb, rest = self.stock.word("transitive"), [in_case(patient, subject=False)]
        return phrase("S", subject, phrase("VP", _finite(verb, subject, self.chance(0.25)), *rest))

    def bare_noun_phrase(self) -> Tree:
        drawn = self.stock.noun_phrase()
        return drawn if len(drawn.children) == 1 else phrase("NP", leaf("NNS", self.stock.word("NNS")))

    def yes_no_question(self, clause: Clause | None = None, voiced: bool = True) -> Tree:
        subject, (verb, *rest) = self.predicate(clause or self.stock.clause(), needs_auxiliary=True, voiced=voiced)
        verb, *negation = self.negated(verb) if self.chance(0.12) else [verb]
        if negation and negation[0].word == "n't":
            return phrase("SQ", verb, *negation, subject, *rest)
        return phrase("SQ", verb, subject, *negation, *rest)

    def wh_phrase(self) -> Tree:
        if self.chance(0.75):
            return phrase("WHNP", leaf("WP", self.rng.choice(["who", "what"])))
        if self.chance(0.7):
            return phrase("WHNP", leaf("WDT", self.rng.choice(["which", "what"])), leaf("NN", self.stock.word("NN")))
        how_many = phrase("WHADJP", leaf("WRB", "how"), leaf("JJ", "many"))
        return phrase("WHNP", how_many, leaf("NNS", self.stock.word("NNS")))

    def subject_question(self) -> Tree:
        asked = self.wh_phrase()
        _, predicate = self.predicate(self.stock.clause()._replace(subject=asked), voiced=False)
        return phrase("SBARQ", asked, phrase("SQ", phrase("VP", *predicate)))

    def object_question(self) -> Tree:
        clause = self.stock.transitive_clause()._replace(rest=(self.stock.place(),) if self.chance(0.25) else ())
        return phrase("SBARQ", self.wh_phrase(), self.yes_no_question(clause))

    def adverb_question(self) -> Tree:
        asked = phrase("WHADVP", leaf("WRB", self.rng.choice(["where", "why", "when", "how"])))
        if self.chance(0.15):
            subject = self.stock.noun_phrase()
            return phrase("SBARQ", asked, phrase("SQ", _finite(BE, subject, self.chance(0.3)), subject))
        return phrase("SBARQ", asked, self.yes_no_question())

    def imperative(self, clause: Clause | None = None) -> Tree:
        clause = clause or self.stock.clause()
        command = _nonfinite(clause.verb, "VB", *clause.rest)
        if self.chance(0.15):
            command = phrase("VP", *self.negated(leaf("VB", "do")), command)
        elif self.chance(0.07):
            listener = phrase("NP", leaf("PRP", self.rng.choice(["'s", "us", "me"])))
            command = phrase("VP", leaf("VB", "let"), phrase("S", listener, command))
        return phrase("S", *([phrase("INTJ", leaf("UH", "please"))] if self.chance(0.12) else []), command)

    def fronted(self) -> Tree:
        day = phrase("NP", leaf("NN", self.rng.choice(["yesterday", "today"])))
        front = self.stock.place() if self.chance(0.8) else self.stock.adverb() if self.chance(0.7) else day
        return phrase("S", front, *([_COMMA] if self.chance(0.8) else []), *self.statement().children)

    def subordinated(self) -> Tree:
        inner = self.stock.clause()
        if self.chance(0.4):
            linker = leaf("IN", "while")
            lower = phrase("SBAR", linker, phrase("S", _nonfinite(inner.verb, "VBG", *inner.rest)))
        else:
            when = phrase("WHADVP", leaf("WRB", "when"))
            linker = when if self.chance(0.3) else leaf("IN", self.rng.choice(_SUBORDINATORS))
            lower = phrase("SBAR", linker, self.statement(inner))
        main = self.stock.transitive_clause()
        if self.chance(0.7):
            return phrase("S", lower, _COMMA, *self.statement(main).children)
        return self.statement(main._replace(rest=(*main.rest, lower)))

    def coordinated(self) -> Tree:
        first, second = self.stock.transitive_clause(), self.stock.clause()
        if self.chance(0.3):
            linker = [_COMMA] * self.chance(0.5) + [_AND if self.chance(0.7) else leaf("CC", "but")]
            return phrase("S", self.statement(first), *linker, self.statement(second))
        past = self.chance(0.3)
        left, right = (
            phrase("VP", _finite(clause.verb, first.subject, past), *clause.rest)
            for clause in self.rng.sample([first, second], 2)
        )
        return phrase("S", first.subject, phrase("VP", left, _AND, right))

    def relative(self) -> Tree:
        head = self.stock.full_noun_phrase()
        pronoun = self.rng.choice([leaf("WDT", "that"), leaf("WDT", "that"), leaf("WDT", "which"), leaf("WP", "who")])
        if self.chance(0.5):
            body = phrase(
                "S", phrase("VP", *self.predicate(self.stock.clause()._replace(subject=head), voiced=False)[1])
            )
        else:
            subject, predicate = self.predicate(self.stock.transitive_clause()._replace(rest=()))
            body = phrase("S", subject, phrase("VP", *predicate))
        modified = phrase("NP", head, phrase("SBAR", phrase("WHNP", pronoun), body))
        if self.chance(0.45):
            return modified
        clause = self.stock.transitive_clause()
        clause = clause._replace(subject=modified) if self.chance(0.6) else clause._replace(rest=(modified,))
        subject, predicate = self.predicate(clause, voiced=False)
        return phrase("S", subject, phrase("VP", *predicate))

    def passive_fragment(self) -> Tree:
        """A caption such as "A car repaired by a mechanic"."""
        agent = phrase("PP", leaf("IN", "by"), self.stock.full_noun_phrase())
        done = _nonfinite(self.stock.word("transitive"), "VBN", agent)
        return phrase("S", self.stock.full_noun_phrase(), _nonfinite(BE, "VBG", done) if self.chance(0.4) else done)

    def existential(self) -> Tree:
        there, thing, clause = phrase("NP", leaf("EX", "there")), self.stock.full_noun_phrase(), self.stock.clause()
        verb, place = _finite(BE, thing, self.chance(0.3)), self.stock.place()
        busy = clause.verb != BE and self.chance(0.6)
        described = phrase("NP", thing, _nonfinite(clause.verb, "VBG", *clause.rest) if busy else place)
        if self.chance(0.4):
            return phrase("SQ", verb, there, described)
        return phrase("S", there, phrase("VP", verb, *([described] if busy else [thing, place])))

    def embedded(self) -> Tree:
        clause = self.stock.transitive_clause()
        if self.chance(0.5):
            that = [leaf("IN", "that")] if self.chance(0.7) else []
            verb, complement = self.rng.choice(_SAYING_VERBS), phrase("SBAR", *that, self.statement(clause))
        else:
            infinitive = phrase("VP", _TO, _nonfinite(clause.verb, "VB", *clause.rest))
            verb, complement = self.rng.choice(_WANTING_VERBS), phrase("S", infinitive)
        return self.any_mood(Clause(self.stock.noun_phrase(), verb, (complement,)))

    def ditransitive(self) -> Tree:
        verb = self.rng.choice("give give show send offer hand bring tell teach buy".split())
        receiver, thing = in_case(self.stock.noun_phrase(), subject=False), self.stock.full_noun_phrase()
        rest = (receiver, thing) if self.chance(0.7) else (thing, phrase("PP", leaf("IN", "to"), receiver))
        return self.any_mood(Clause(self.stock.noun_phrase(), verb, rest))

    def any_mood(self, clause: Clause) -> Tree:
        if self.chance(0.7):
            return self.statement(clause)
        return self.yes_no_question(clause) if self.chance(0.5) else self.imperative(clause)

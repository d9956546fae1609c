"""New sentences in the constructions that captions lack and prose seldom has."""

import random
from collections.abc import Callable, Iterable, Iterator

from gvae.parser_training.clauses import COMMA, SAYING_VERBS, TO, WANTING_VERBS, finite, nonfinite
from gvae.parser_training.gaps import GapWriter
from gvae.parser_training.stock import BE, Clause, Stock, in_case, leaf, phrase, recase
from gvae.syntax.convention import close
from gvae.syntax.tree import ROOT, Tree

_SUBORDINATORS = "while as because if after before although until since".split()
_AND = leaf("CC", "and")


def augment(trees: Iterable[Tree], n: int, seed: int = 0) -> Iterator[Tree]:
    """Yield `n` new trees made from the clauses and words of normalised, worded `trees`.

    They are questions, passives, imperatives, datives, relative clauses, clefts, clauses with modals, negation or a
    fronted phrase, and very short sentences. They are grammatical in form, and need not make sense.
    """
    writer = _Writer(Stock(trees, random.Random(seed)))
    constructions, weights = zip(*writer.constructions(), strict=True)
    for _ in range(n):
        construction = writer.rng.choices(constructions, weights)[0]
        yield close(phrase(ROOT, recase(construction(), upper=True)))


class _Writer(GapWriter):
    def constructions(self) -> list[tuple[Callable[[], Tree], int]]:
        """Return each construction with its weight."""
        return [
            (self.statement, 22),
            (self.bare_statement, 7),
            (self.yes_no_question, 12),
            (self.inverted_statement, 16),
            (self.subject_question, 4),
            (self.object_question, 8),
            (self.adverb_question, 4),
            (self.imperative, 8),
            (self.fronted, 6),
            (self.subordinated, 4),
            (self.coordinated, 4),
            (self.relative, 11),
            (self.cleft, 4),
            (self.pseudo_cleft, 2),
            (self.topicalised, 1),
            (self.passive_fragment, 2),
            (self.existential, 2),
            (self.embedded, 3),
            (self.ditransitive, 5),
        ]

    def bare_statement(self) -> Tree:
        """Two or three words, such as "Dogs chase cats"."""
        subject, patient = (self.bare_noun_phrase() for _ in range(2))
        if self.chance(0.2):
            subject = self.stock.noun_phrase() if self.chance(0.6) else subject
            verb, rest = self.stock.word("intransitive", "sleep"), []
        else:
            patient = phrase("NP", leaf("NN", self.stock.word("NN"))) if self.chance(0.3) else patient
            verb, rest = self.stock.word("transitive"), [in_case(patient, subject=False)]
        return phrase("S", subject, phrase("VP", finite(verb, subject, self.chance(0.25)), *rest))

    def bare_noun_phrase(self) -> Tree:
        drawn = self.stock.noun_phrase()
        return drawn if len(drawn.children) == 1 else phrase("NP", leaf("NNS", self.stock.word("NNS")))

    def imperative(self, clause: Clause | None = None) -> Tree:
        clause = clause or self.stock.clause()
        command = nonfinite(clause.verb, "VB", *clause.rest)
        if self.chance(0.15):
            command = phrase("VP", *self.negated(leaf("VB", "do")), command)
        elif self.chance(0.07):
            listener = phrase("NP", leaf("PRP", self.rng.choice(["'s", "us", "me"])))
            command = phrase("VP", leaf("VB", "let"), phrase("S", listener, command))
        return phrase("S", *([phrase("INTJ", leaf("UH", "please"))] if self.chance(0.12) else []), command)

    def fronted(self) -> Tree:
        day = phrase("NP", leaf("NN", self.rng.choice(["yesterday", "today"])))
        front = self.stock.place() if self.chance(0.8) else self.stock.adverb() if self.chance(0.7) else day
        return phrase("S", front, *([COMMA] if self.chance(0.8) else []), *self.statement().children)

    def subordinated(self) -> Tree:
        inner = self.stock.clause()
        if self.chance(0.4):
            linker = leaf("IN", "while")
            lower = phrase("SBAR", linker, phrase("S", nonfinite(inner.verb, "VBG", *inner.rest)))
        else:
            when = phrase("WHADVP", leaf("WRB", "when"))
            linker = when if self.chance(0.3) else leaf("IN", self.rng.choice(_SUBORDINATORS))
            lower = phrase("SBAR", linker, self.statement(inner))
        main = self.stock.transitive_clause()
        if self.chance(0.7):
            return phrase("S", lower, COMMA, *self.statement(main).children)
        return self.statement(main._replace(rest=(*main.rest, lower)))

    def coordinated(self) -> Tree:
        first, second = self.stock.transitive_clause(), self.stock.clause()
        if self.chance(0.3):
            linker = [COMMA] * self.chance(0.5) + [_AND if self.chance(0.7) else leaf("CC", "but")]
            return phrase("S", self.statement(first), *linker, self.statement(second))
        past = self.chance(0.3)
        left, right = (
            phrase("VP", finite(clause.verb, first.subject, past), *clause.rest)
            for clause in self.rng.sample([first, second], 2)
        )
        return phrase("S", first.subject, phrase("VP", left, _AND, right))

    def passive_fragment(self) -> Tree:
        """A caption such as "A car repaired by a mechanic"."""
        agent = phrase("PP", leaf("IN", "by"), self.stock.full_noun_phrase())
        done = nonfinite(self.stock.word("transitive"), "VBN", agent)
        return phrase("S", self.stock.full_noun_phrase(), nonfinite(BE, "VBG", done) if self.chance(0.4) else done)

    def existential(self) -> Tree:
        there, thing, clause = phrase("NP", leaf("EX", "there")), self.stock.full_noun_phrase(), self.stock.clause()
        verb, place = finite(BE, thing, self.chance(0.3)), self.stock.place()
        busy = clause.verb != BE and self.chance(0.6)
        described = phrase("NP", thing, nonfinite(clause.verb, "VBG", *clause.rest) if busy else place)
        if self.chance(0.4):
            return phrase("SQ", verb, there, described)
        return phrase("S", there, phrase("VP", verb, *([described] if busy else [thing, place])))

    def embedded(self) -> Tree:
        clause = self.stock.transitive_clause()
        if self.chance(0.5):
            that = [leaf("IN", "that")] if self.chance(0.7) else []
            verb, complement = self.rng.choice(SAYING_VERBS), phrase("SBAR", *that, self.statement(clause))
        else:
            infinitive = phrase("VP", TO, nonfinite(clause.verb, "VB", *clause.rest))
            verb, complement = self.rng.choice(WANTING_VERBS), phrase("S", infinitive)
        return self.any_mood(Clause(self.stock.noun_phrase(), verb, (complement,)))

    def ditransitive(self) -> Tree:
        return self.any_mood(self.stock.dative_clause())

    def any_mood(self, clause: Clause) -> Tree:
        if self.chance(0.7):
            return self.statement(clause)
        return self.yes_no_question(clause) if self.chance(0.5) else self.imperative(clause)

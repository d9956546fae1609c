"""What may be added to a triple: phrases from the fitted tables, and the words that `include` asks for."""

import functools

import numpy as np

from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.parts import Part
from mcts_nlg.grammar import retrieval, tokens
from mcts_nlg.grammar.clause import Clause
from mcts_nlg.grammar.contexts import CONTEXTS, FIELDS, PLAIN_CONTEXTS, no_object, verb_term
from mcts_nlg.grammar.marks import ROLES, bits
from mcts_nlg.grammar.notation import constructions
from mcts_nlg.grammar.retrieval import Breadth, Query, retrieve
from mcts_nlg.grammar.roles import VERB_TAGS, inflected
from mcts_nlg.grammar.rules import END, RuleList, Rules, Speller
from mcts_nlg.model import Model
from mcts_nlg.search.table import MISSING

PLAIN = Breadth(groups=12, wordings=3, per_shape=10)
WIDE = Breadth(groups=40, wordings=6, per_shape=100)
STEERED = Breadth(groups=60, wordings=14, per_shape=3)
_LENIENT_SLOTS = ("@scene", "@quality", "@detail", "@adverb", "@owner")
_MAX_RULES = 4096
_NOUN_KINDS = frozenset(
    {"adjective", "trait", "compound", "of", "detail", "attire", "measure", "partner", "owner", "beside", "doing"}
)


class Additions:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._contexts = functools.cache(self._context_arrays)

    def _context_arrays(self, steered: bool, closed_kinds: tuple[frozenset[str], ...]) -> tuple[np.ndarray, np.ndarray]:
        """`closed_kinds` has, for each role, the kinds of phrase that its noun cannot take."""
        rows, weights = [], []
        for context in sorted(CONTEXTS if steered else PLAIN_CONTEXTS, key=lambda context: context.symbol):
            host = int(context.role == "object" or context.kind == "doing")
            if context.section in self._model.sections and context.kind not in closed_kinds[host]:
                fields = [*map(FIELDS.index, context.clause_fields), len(FIELDS), len(FIELDS)][:3]
                guess = (retrieval.SAFE if context.is_safe else retrieval.NEEDS_EVIDENCE) * context.guess
                slot = constructions().symbols[context.symbol]
                rows.append(
                    [*fields, self._model.sections[context.section], slot, host, guess, context.slot in _LENIENT_SLOTS]
                )
                weights.append(context.weight)
        return np.array(rows, np.int64).reshape(-1, 8), np.array(weights, np.float64)

    def query(self, clause: Clause, steered: bool) -> Query:
        term = self._model.term_ids.get
        parts = (clause.subject, clause.object)
        names = [clause.subject.names, clause.object.names if clause.object else (no_object(clause.predicate),)]
        known = [bool(own) and term(own[-1]) is not None for own in names]
        known[1] = known[1] or clause.object is None
        # Of a noun that the corpus lacks, only being a person tells enough.
        kinds = [p.noun.kind if p and (k or p.noun.kind == "person") else "" for p, k in zip(parts, known, strict=True)]
        kinds[0] = "" if kinds[0] == "place" else kinds[0]  # Where other places are says nothing of this one.
        kinds[1] = kinds[1] if clause.object else names[1][0]
        is_known_event = clause.predicative is None
        values = [names[0], kinds[:1], [clause.predicate] * is_known_event, [clause.lemma], names[1], kinds[1:]]
        fields = [[*(term(name) or MISSING for name in own), MISSING, MISSING][:2] for own in values]
        heads = [own[-1] if own and part else "" for own, part in zip(names, parts, strict=True)]
        modifiers = [own[0].split()[0] if len(own) > 1 else "" for own in names]
        anchors = [term(word, 0) for word in (*heads, verb_term(clause.lemma), *modifiers)]
        if clause.object and not anchors[retrieval.OBJECT]:
            anchors[retrieval.OBJECT] = retrieval.UNKNOWN
        banned = [number for word in _own_words(clause) if (number := term(word))]
        contexts, weights = self._contexts(steered, tuple(map(_closed_kinds, parts)))
        if clause.verb is None and (clause.predicative or not clause.link):
            weights = weights * 1e-3  # Whatever is added to "A table is made of wood" may repeat or deny it.
        is_direct = not clause.link and clause.verb is not None and "stative" not in clause.verb.traits
        arrays = np.array([*fields, [0, MISSING]]), np.array(anchors), np.array(banned, np.int64)
        return Query(contexts, weights, *arrays, 0, all(known), is_direct)

    def rules(self, query: Query, breadth: Breadth) -> Rules:
        n_groups = len(self._model.phrases.groups)
        out = Rules(np.empty((_MAX_RULES, 6), np.int64), np.empty(_MAX_RULES), np.empty(8 * _MAX_RULES, np.int64))
        scratch = np.empty(_MAX_RULES, np.int64), np.zeros((n_groups, 3), np.float32), np.empty(n_groups, np.int64)
        n_rules = retrieve(
            self._model.table, self._model.phrases, query, breadth, out, *scratch, np.empty((n_groups, 3))
        )
        return Rules(
            out.heads[:n_rules], out.weights[:n_rules], out.tokens[: out.heads[n_rules - 1, END] if n_rules else 0]
        )


def _closed_kinds(part: Part | None) -> frozenset[str]:
    if part is None or part.style != "common" or part.rest:
        return _NOUN_KINDS
    modifiers = [tag for tag, _ in (part.singular or part.plural)[:-1]]
    kinds = {"compound"} if modifiers else set()
    if any(not tag.startswith("NN") for tag in modifiers):
        kinds |= {"adjective", "trait"}
    if part.determiner or part.owner:
        kinds |= {"measure", "owner"}
    return frozenset(kinds)


def _own_words(clause: Clause) -> list[str]:
    words = [*(clause.verb[:5] if clause.verb else ()), *clause.link]
    for part in (clause.subject, clause.object):
        while part:
            words += [part.noun.singular, *lexicon.synonyms("noun", part.noun.singular)]
            words += [word.lower() for _, word in part.singular or part.plural]
            part = part.rest and part.rest[1]
    return words + [verb_term(word) for word in words]


def add_included(rules: RuleList, speller: Speller, clause: Clause, word: str, is_placed: bool) -> None:
    """Give a word the plainest place that its class allows: as a last resort if the tables have placed it."""
    lower, marks = word.lower(), bits("extras weak" if is_placed else "extras")
    noun, is_plural = lexicon.read_noun(lower)
    is_noun = lexicon.has("noun", noun.singular)
    verbs = [verb for verb in lexicon.read_verb(lower) if lexicon.has("verb", verb.base)]
    if lower in closed.FUNCTION_WORDS:
        return
    if lower in closed.TIME_ADVERBS or (
        lexicon.has("adverb", lower) and not is_noun and not lexicon.has("adjective", lower)
    ):
        rules.add("@adverb", [speller.token("RB", word)], 0.5, marks)
    elif word.islower() and (lexicon.entry("adjective", lower) == ("mainly",) or lower in closed.COLOURS):
        for role in ROLES:
            if "adjective" not in _closed_kinds(clause.part(role)):
                doubt = bits("weak") * (role == "object" and lower not in closed.COLOURS)
                rules.add(f"@quality<{role}>", [speller.token("JJ", word)], 0.3, marks | doubt)
    elif verbs and (
        not is_noun
        or sum(speller.model.verb_uses(verbs[0].base)[:3]) > 2 * sum(speller.model.row("noun", noun.singular)) + 2
    ):
        for form in (form for form in VERB_TAGS if inflected(verbs[0], form)[1] == lower and form != "participle"):
            rules.add(f"@also<{form}>", [speller.token(VERB_TAGS[form], word)], 0.5, marks)
    else:
        is_name = word[0].isupper() and not is_noun
        head = speller.token("NNP" if is_name else "NNS" if is_plural else "NN", word)
        article = [] if is_name else [speller.token("DT", "the")]
        is_company = noun.kind in lexicon.ANIMATE or (is_name and lexicon.has("name", lower))
        link = "with" if is_company else "in" if is_name or noun.kind in ("place", "time") else "near"
        rules.add(
            "@scene", tokens.phrase("PP", speller.token("IN", link), *tokens.phrase("NP", *article, head)), 0.5, marks
        )

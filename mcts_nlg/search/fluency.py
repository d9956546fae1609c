"""The compiled reward of a finished derivation, and the checks that a context-free grammar cannot make."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import LABEL_IDS
from gvae.syntax.kernel import lean_inner
from mcts_nlg.grammar.rules import PLACE, TOPIC, Rules
from mcts_nlg.grammar.tokens import (
    GIVEN,
    KIND,
    SHAPE,
    SILENT,
    SPELLING,
    VOWEL,
    WORD,
    WORD_SHIFT,
    label_of,
    term_of,
    word_of,
)
from mcts_nlg.search.ngram import BOUNDARY, log_prob
from mcts_nlg.search.table import FOLLOWS, MISSING, key_of, lift, look_up, mix

MAX_TOKENS, MAX_RULES, MAX_TERMS = 256, 192, 30
# The columns of `Candidates.notes`. TEXT, TAGS and SKELETON are hashes.
N_TOKENS, N_RULES, N_TERMS, LENGTH, LEAF, WORLD, ALL_MARKS, TEXT, TAGS, SKELETON = range(10)
_PREPOSITION, _CLOSING, _DETERMINER = LABEL_IDS["IN"], LABEL_IDS["."], LABEL_IDS["DT"]
_GIVEN_FLOOR = -6.0
_SAME_PREPOSITION, _STRANGE_PAIR, _UNSEEN_PLACES = 0.25, 0.7, 2.0


class Candidates(NamedTuple):
    tokens: np.ndarray  # int64 [rollouts, MAX_TOKENS]
    rules: np.ndarray  # int32 [rollouts, MAX_RULES]: the derivation
    terms: np.ndarray  # int32 [rollouts, MAX_TERMS]: the added content words
    notes: np.ndarray  # int64 [rollouts, 10]
    fluency: np.ndarray  # float64 [rollouts]; minus infinity for a sentence that failed a check

    def run(self, row: int) -> list[int]:
        return self.tokens[row, : self.notes[row, N_TOKENS]].tolist()

    def derivation(self, row: int) -> np.ndarray:
        return self.rules[row, : self.notes[row, N_RULES]]


def new_candidates(capacity: int) -> Candidates:
    columns = ((MAX_TOKENS, np.int64), (MAX_RULES, np.int32), (MAX_TERMS, np.int32), (10, np.int64))
    tokens, rules, terms, notes = (np.empty((capacity, width), dtype) for width, dtype in columns)
    return Candidates(tokens, rules, terms, notes, np.empty(capacity))


class Articles(NamedTuple):
    """The word ids of "a" and "an", and for each whether a sentence must (1) or must not (-1) have it."""

    a: int
    an: int
    needs_a: int
    needs_an: int


@lean_inner
def _spell_articles(run: np.ndarray, n_tokens: int, articles: Articles) -> bool:
    """Turn "a" into "an" before a vowel sound. Return whether the sentence has the articles that it must."""
    has_a = has_an = before_vowel = False
    for place in range(n_tokens - 1, -1, -1):
        token = run[place]
        if token & KIND == WORD:
            if token & SPELLING == articles.a << WORD_SHIFT:
                is_an = before_vowel and label_of(token) == _DETERMINER
                run[place] += (articles.an - articles.a) * is_an << WORD_SHIFT
                has_a, has_an = has_a or not is_an, has_an or is_an
            before_vowel = token & VOWEL != 0
    return articles.needs_a != (-1 if has_a else 1) and articles.needs_an != (-1 if has_an else 1)


@lean_inner
def _words_score(table: np.ndarray, candidates: Candidates, row: int, articles: Articles) -> float:
    """Return the trigram log probability per word, less repeated prepositions. Note the hashes and the terms."""
    run, notes, terms = candidates.tokens[row], candidates.notes[row], candidates.terms[row]
    first = second = BOUNDARY
    total = penalty = 0.0
    text = tags = skeleton = n_words = n_terms = 0
    for place in range(notes[N_TOKENS]):
        token = run[place]
        skeleton = mix(skeleton, (token & SHAPE) + 1)
        if token & KIND != WORD or label_of(token) == _CLOSING:
            continue
        text, tags = mix(text, token & SPELLING), mix(tags, token & SHAPE)
        # The triple's words must be said however rare they are. Their full cost would reward padding to spread it.
        least = _GIVEN_FLOOR if token & GIVEN else -np.inf
        if word_of(token) == articles.an:  # Nor should a noun lose by starting with a vowel.
            least = log_prob(table, first, second, articles.a)
        total += max(log_prob(table, first, second, word_of(token)), least)
        first, second, n_words = second, word_of(token), n_words + (not token & SILENT)
        if label_of(token) == _PREPOSITION:
            for earlier in range(place):
                penalty += _SAME_PREPOSITION * (run[earlier] == token)
        if term_of(token):
            for earlier in range(n_terms):
                penalty += np.inf if terms[earlier] == term_of(token) else 0.0
            terms[n_terms] = term_of(token)
            n_terms += 1
    notes[TEXT], notes[TAGS], notes[SKELETON], notes[N_TERMS] = text, tags, skeleton, n_terms
    return (total + log_prob(table, first, second, BOUNDARY)) / (n_words + 1) - penalty


@lean_inner
def _clashes(table: np.ndarray, rules: Rules, derivation: np.ndarray, n_rules: int) -> float:
    """Return a penalty for added phrases that each suit the triple, but not one another."""
    penalty = 0.0
    for later in range(n_rules):
        second = rules.heads[derivation[later]]
        for earlier in range(later if second[TOPIC] else 0):
            first = rules.heads[derivation[earlier]]
            if first[PLACE] and second[PLACE]:
                penalty += _UNSEEN_PLACES * (look_up(table, key_of(FOLLOWS, 0, first[PLACE], second[PLACE])) == MISSING)
            if first[TOPIC]:
                penalty += _STRANGE_PAIR * max(0.0, 1 - 2 * lift(table, first[TOPIC], second[TOPIC]))
    return penalty


@lean_inner
def assess(table: np.ndarray, rules: Rules, candidates: Candidates, row: int, articles: Articles) -> float:
    notes = candidates.notes[row]
    has_articles = _spell_articles(candidates.tokens[row], notes[N_TOKENS], articles)
    score = _words_score(table, candidates, row, articles) - _clashes(
        table, rules, candidates.rules[row], notes[N_RULES]
    )
    return score if has_articles else -np.inf

"""The compiled reward of a finished derivation, and the checks that a context-free grammar cannot make."""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import LABEL_IDS
from gvae.syntax.kernel import lean_inner
from mcts_nlg.search.ngram import BOUNDARY, log_prob
from mcts_nlg.search.rules import PLACE, REFERS, TOPIC, WEAK, Rules
from mcts_nlg.search.table import FOLLOWS, MISSING, key_of, lift, look_up, mix
from mcts_nlg.search.tokens import (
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

# The columns of `Candidates.notes`. TEXT, TAGS and SKELETON are hashes.
N_TOKENS, N_RULES, N_TERMS, LENGTH, LEAF, ALL_MARKS, TEXT, TAGS, SKELETON = range(9)
_PREPOSITION, _CLOSING, _DETERMINER = LABEL_IDS["IN"], LABEL_IDS["."], LABEL_IDS["DT"]
_GIVEN_FLOOR = -6.0
_SAME_PREPOSITION, _STRANGE_PAIR, _UNSEEN_PLACES, _WEAK_PENALTY = 0.25, 0.7, 2.0, 1.0


class Candidates(NamedTuple):
    tokens: np.ndarray  # int64 [rollouts, the most tokens]
    rules: np.ndarray  # int32 [rollouts, the most rules]: the derivation
    terms: np.ndarray  # int32 [rollouts, the most tokens]: the added content words
    notes: np.ndarray  # int64 [rollouts, 9]
    fluency: np.ndarray  # float64 [rollouts]; minus infinity for a sentence that failed a check

    def run(self, row: int) -> list[int]:
        return self.tokens[row, : self.notes[row, N_TOKENS]].tolist()

    def derivation(self, row: int) -> np.ndarray:
        return self.rules[row, : self.notes[row, N_RULES]]


def new_candidates(capacity: int, most_tokens: int, most_rules: int) -> Candidates:
    columns = ((most_tokens, np.int64), (most_rules, np.int32), (most_tokens, np.int32), (SKELETON + 1, np.int64))
    tokens, rules, terms, notes = (np.empty((capacity, width), dtype) for width, dtype in columns)
    return Candidates(tokens, rules, terms, notes, np.empty(capacity))


class Articles(NamedTuple):
    """The word ids of "a" and "an", and for each whether a sentence must (1) or must not (-1) have it."""

    a: int
    an: int
    needs_a: int
    needs_an: int


class Fluency(NamedTuple):
    """How a sentence is scored."""

    table: np.ndarray
    trigrams: np.ndarray  # that table again, or the one for prose
    articles: Articles
    reads_trigrams: bool  # If not, the weights of the rules decide alone.
    rule_weight: float  # how much the log weights of a derivation's rules count
    by_length: np.ndarray  # float64: what each number of words adds; the last holds for all longer ones


@lean_inner
def _spell_articles(run: np.ndarray, n_tokens: int, articles: Articles) -> bool:
    """Turn "a" into "an" before a vowel sound. Return whether the sentence has the articles that it must."""
    has_a = has_an = before_vowel = False
    for place in range(n_tokens - 1, -1, -1):
        token = run[place]
        if token & KIND == WORD:
            if token & SPELLING == articles.a << WORD_SHIFT:
                if before_vowel and label_of(token) == _DETERMINER and not token & GIVEN:
                    run[place] += articles.an - articles.a << WORD_SHIFT
                else:
                    has_a = True
            has_an |= run[place] & SPELLING == articles.an << WORD_SHIFT
            before_vowel = token & VOWEL != 0
    return articles.needs_a != (-1 if has_a else 1) and articles.needs_an != (-1 if has_an else 1)


@lean_inner
def _take_notes(candidates: Candidates, row: int) -> bool:
    """Note the hashes, the length and the added terms. Return whether no term is said twice."""
    run, notes, terms = candidates.tokens[row], candidates.notes[row], candidates.terms[row]
    text = tags = skeleton = n_words = n_terms = 0
    is_fresh = True
    for place in range(notes[N_TOKENS]):
        token = run[place]
        skeleton = mix(skeleton, (token & SHAPE) + 1)
        if token & KIND == WORD:
            text, tags, n_words = mix(text, token & SPELLING), mix(tags, token & SHAPE), n_words + (not token & SILENT)
            if term_of(token):
                for earlier in range(n_terms):
                    is_fresh &= terms[earlier] != term_of(token)
                terms[n_terms] = term_of(token)
                n_terms += 1
    notes[TEXT], notes[TAGS], notes[SKELETON], notes[N_TERMS], notes[LENGTH] = text, tags, skeleton, n_terms, n_words
    return is_fresh


@lean_inner
def _words_score(fluency: Fluency, run: np.ndarray, notes: np.ndarray) -> float:
    """Return the trigram log probability per word, less repeated prepositions."""
    first = second = BOUNDARY
    total = penalty = 0.0
    for place in range(notes[N_TOKENS]):
        token = run[place]
        if token & KIND != WORD or label_of(token) == _CLOSING:
            continue
        # The user's words must be said however rare they are. Their full cost would reward padding to spread it.
        least = _GIVEN_FLOOR if token & GIVEN else -np.inf
        if word_of(token) == fluency.articles.an:  # Nor should a noun lose by starting with a vowel.
            least = log_prob(fluency.trigrams, first, second, fluency.articles.a)
        total += max(log_prob(fluency.trigrams, first, second, word_of(token)), least)
        first, second = second, word_of(token)
        if label_of(token) == _PREPOSITION:
            for earlier in range(place):
                penalty += _SAME_PREPOSITION * (run[earlier] & SPELLING == token & SPELLING)
    return (total + log_prob(fluency.trigrams, first, second, BOUNDARY)) / (notes[LENGTH] + 1) - penalty


@lean_inner
def _clashes(table: np.ndarray, rules: Rules, derivation: np.ndarray, n_rules: int) -> float:
    """Return a penalty for added phrases that do not suit one another; infinity if a thing is named again too soon."""
    penalty = 0.0
    for later in range(n_rules):
        second = rules.heads[derivation[later]]
        for earlier in range(later if second[TOPIC] or second[REFERS] > 0 else 0):
            first = rules.heads[derivation[earlier]]
            if second[REFERS] and first[REFERS] == -second[REFERS]:
                return np.inf
            if first[PLACE] and second[PLACE]:
                penalty += _UNSEEN_PLACES * (look_up(table, key_of(FOLLOWS, 0, first[PLACE], second[PLACE])) == MISSING)
            if first[TOPIC] and second[TOPIC]:
                penalty += _STRANGE_PAIR * max(0.0, 1 - 2 * lift(table, first[TOPIC], second[TOPIC]))
    return penalty


@lean_inner
def assess(fluency: Fluency, rules: Rules, candidates: Candidates, row: int, log_weight: float) -> float:
    run, notes = candidates.tokens[row], candidates.notes[row]
    has_articles = _spell_articles(run, notes[N_TOKENS], fluency.articles)
    if not _take_notes(candidates, row) or not has_articles:
        return -np.inf
    score = fluency.rule_weight * log_weight + fluency.by_length[min(notes[LENGTH], len(fluency.by_length) - 1)]
    score -= _clashes(fluency.table, rules, candidates.rules[row], notes[N_RULES])
    score -= _WEAK_PENALTY if notes[ALL_MARKS] & WEAK else 0.0
    return score + _words_score(fluency, run, notes) if fluency.reads_trigrams else score

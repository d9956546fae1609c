"""Close synonyms of a triple's words: those that WordNet and the corpus's word vectors agree on."""

import itertools

from mcts_nlg.english import lexicon
from mcts_nlg.english.parts import Part
from mcts_nlg.grammar.clause import read_clause
from mcts_nlg.model import Model
from mcts_nlg.request import Triple
from mcts_nlg.sentence import Sentence
from mcts_nlg.vectors import WordVectors

MAX_PARAPHRASES = 5
_LEAST_COSINE = {"same": 0.45, "near": 0.7}
_REPEAT_PENALTY = 0.15


def paraphrases(svo: Triple, model: Model, vectors: WordVectors) -> list[Triple]:
    """Return the triple, and then others in which one or more words are replaced."""
    clause = read_clause(svo, model)
    verbs = []
    if clause.verb and not clause.particle:
        verbs = [" ".join([verb, *clause.link]) for verb in _close("verb", clause.verb.base, vectors)]
    choices = [_nouns(svo[0], clause.subject, vectors), [svo[1], *verbs], _nouns(svo[2], clause.object, vectors)]
    triples = sorted(
        itertools.product(*choices), key=lambda triple: sum(a != b for a, b in zip(triple, svo, strict=True))
    )
    return [(subject, verb, target) for subject, verb, target in triples[: 1 + MAX_PARAPHRASES]]


def _nouns(text: str, part: Part | None, vectors: WordVectors) -> list[str]:
    if part is None or part.style != "common" or part.rest or part.names != (part.noun.singular,):
        return [text]
    nouns = map(lexicon.noun, _close("noun", part.noun.singular, vectors))
    alike = [noun for noun in nouns if noun.kind == part.noun.kind and noun.traits == part.noun.traits]
    return [text, *(" ".join([*text.split()[:-1], n.plural if part.is_plural else n.singular]) for n in alike)]


def _close(table: str, word: str, vectors: WordVectors) -> list[str]:
    same, scored = lexicon.synonyms(table, word), []
    for other in lexicon.near_synonyms(table, word):
        cosine = vectors.cosine(word, other)
        is_close = other in same[:1] if cosine is None else cosine >= _LEAST_COSINE["same" if other in same else "near"]
        scored += [(cosine or 0, other)] * is_close
    return [other for _, other in sorted(scored, reverse=True)[:2]]


def merge(answers: list[list[Sentence]], n: int) -> list[Sentence]:
    """Return the best of the answers to several triples, each list losing a little for every sentence taken from it."""
    for answer in answers:
        for rank, sentence in enumerate(answer):
            sentence.score = round(sentence.score - _REPEAT_PENALTY * rank, 4)
    ranked = sorted(itertools.chain(*answers), key=lambda sentence: -sentence.score)
    return list({sentence.text: sentence for sentence in ranked}.values())[:n]

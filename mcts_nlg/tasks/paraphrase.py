"""Close synonyms of the content's words: those that WordNet and the corpus's word vectors agree on."""

import itertools

from mcts_nlg.content.graph import Content, Entity, Event
from mcts_nlg.english import lexicon
from mcts_nlg.english.leaves import leaf
from mcts_nlg.sentence import Sentence
from mcts_nlg.stored.vectors import WordVectors

MAX_PARAPHRASES = 5
_LEAST_COSINE = {"same": 0.45, "near": 0.7}
_REPEAT_PENALTY = 0.15


def paraphrases(content: Content, vectors: WordVectors) -> list[Content]:
    """Return the content, and then others in which one word is replaced, and then two."""
    nouns = [(place, other) for place, entity in enumerate(content.entities) for other in _nouns(entity, vectors)]
    verbs = [(place, other) for place, event in enumerate(content.events) for other in _verbs(event, vectors)]
    singles = [*(content.with_entity(*noun) for noun in nouns), *(content.with_event(*verb) for verb in verbs)]
    pairs = [content.with_entity(*noun).with_event(*verb) for noun in nouns[:MAX_PARAPHRASES] for verb in verbs]
    return [content, *singles, *pairs][: 1 + MAX_PARAPHRASES]


def _nouns(entity: Entity, vectors: WordVectors) -> list[Entity]:
    if entity.style != "common" or entity.tail or entity.names != (entity.noun.singular,):
        return []
    modifiers, nouns = entity.words[:-1], map(lexicon.noun, _close("noun", entity.noun.singular, vectors))
    return [
        entity._replace(
            singular=(*modifiers, leaf("NN", noun.singular)),
            plural=(*modifiers, leaf("NNS", noun.plural)),
            noun=noun,
            names=(noun.singular,),
        )
        for noun in nouns
        if noun.kind == entity.noun.kind and noun.traits == entity.noun.traits
    ]


def _verbs(event: Event, vectors: WordVectors) -> list[Event]:
    """Only a verb with one plain object is replaced, since a synonym may take other complements."""
    is_plain = not (event.is_copula or event.particle or event.verbs[1:] or event.nested is not None)
    if not is_plain or any(phrase.kind in ("complement", "recipient") for phrase in event.phrases):
        return []
    return [event._replace(verbs=(lexicon.verb(base),)) for base in _close("verb", event.verb.base, vectors)]


def _close(table: str, word: str, vectors: WordVectors) -> list[str]:
    same, scored = lexicon.synonyms(table, word), []
    for other in lexicon.near_synonyms(table, word):
        cosine = vectors.cosine(word, other)
        is_close = other in same[:1] if cosine is None else cosine >= _LEAST_COSINE["same" if other in same else "near"]
        scored += [(cosine or 0, other)] * is_close
    return [other for _, other in sorted(scored, reverse=True)[:2]]


def merge(answers: list[list[Sentence]], n: int) -> list[Sentence]:
    """Return the best of the answers to several contents, each list losing a little for each sentence taken from it."""
    for answer in answers:
        for rank, sentence in enumerate(answer):
            sentence.score = round(sentence.score - _REPEAT_PENALTY * rank, 4)
    ranked = sorted(itertools.chain(*answers), key=lambda sentence: -sentence.score)
    return list({sentence.text: sentence for sentence in ranked}.values())[:n]

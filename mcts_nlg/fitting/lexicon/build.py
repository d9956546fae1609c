"""The whole lexicon: the dictionaries' entries, the counts that are read with them, and a model's expectations."""

from collections.abc import Callable, Iterable

from gvae.syntax.tree import Tree
from mcts_nlg.english import lexicon
from mcts_nlg.fitting.lexicon.companions import Companions
from mcts_nlg.fitting.lexicon.dictionaries import Line, dictionary_lines
from mcts_nlg.fitting.lexicon.expectations import Expecting, name_lines, noun_lines
from mcts_nlg.fitting.lexicon.usage import count_forms
from mcts_nlg.fitting.lexicon.verb_counts import VerbCounts
from mcts_nlg.fitting.lexicon.word_counts import WordCounts


def build_lexicon(
    nltk_data: str, prose: Callable[[], Iterable[Tree]], captions: Iterable[Tree], model: Expecting
) -> list[str]:
    """Return the sorted lines that `english.lexicon` reads. Captions teach only the order of adjectives."""
    entries = dictionary_lines(nltk_data, count_forms(prose()))
    lexicon.replace(_sorted(entries))
    verbs, words, companions = VerbCounts(), WordCounts(), Companions()
    for tree in prose():
        verbs.add(tree)
        words.add(tree)
        companions.add(tree)
    for phrase in (node for tree in captions for node in tree.nodes() if node.label == "NP"):
        words.add_adjectives(phrase)
    entries += [*verbs.lines(), *words.lines(), *companions.lines()]
    lexicon.replace(_sorted(entries))
    nouns = [word for table, word, *_ in entries if table == "noun"]
    expected = [*noun_lines(model, nouns), *name_lines(model, words.name_words())]
    replaced = {entry[:2] for entry in expected}
    return _sorted([*(entry for entry in entries if entry[:2] not in replaced), *expected])


def _sorted(entries: Iterable[Line]) -> list[str]:
    return sorted({"\t".join(entry) for entry in entries})

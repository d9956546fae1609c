"""The whole lexicon: the dictionaries' entries, and then the counts that are read with their help."""

from collections.abc import Callable, Iterable

from gvae.syntax.tree import Tree
from mcts_nlg.english import lexicon
from mcts_nlg.fitting.lexicon.companions import Companions
from mcts_nlg.fitting.lexicon.dictionaries import Line, dictionary_lines
from mcts_nlg.fitting.lexicon.usage import count_forms
from mcts_nlg.fitting.lexicon.verb_counts import VerbCounts
from mcts_nlg.fitting.lexicon.word_counts import WordCounts


def build_lexicon(nltk_data: str, prose: Callable[[], Iterable[Tree]], captions: Iterable[Tree]) -> list[str]:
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
    return _sorted([*entries, *verbs.lines(), *words.lines(), *companions.lines()])


def _sorted(entries: Iterable[Line]) -> list[str]:
    return sorted({"\t".join(entry) for entry in entries})

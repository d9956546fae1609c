"""Fit what the paper's search needs besides the trigrams: a PCFG, tagged words, reverse bigrams, vectors, topics."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from gvae.errors import InputError
from gvae.io.files import PathLike
from gvae.io.folder import Stored
from gvae.syntax.flat import LABEL_IDS, LABELS
from gvae.syntax.tree import TAGS, Tree
from mcts_nlg.fitting.meanings import read_vectors, train_topics, train_vectors
from mcts_nlg.fitting.trigrams import fit_trigrams
from mcts_nlg.paper.draft import OTHER, WORD_CLASSES
from mcts_nlg.search.ngram import BOUNDARY
from mcts_nlg.search.table import ID_BITS, ID_LIMIT
from mcts_nlg.stored.model import Model, stand_in
from mcts_nlg.stored.packing import pack_array
from mcts_nlg.stored.vectors import pack_vectors

N_RULES = 717  # as many as the paper had
MIN_TAG_SHARE = 0.05  # of a word's uses; a rarer tag is mostly a parser's mistake
_PUNCTUATION = frozenset(tag for tag in TAGS if not tag[0].isalpha())
_CONTENT_TAGS = frozenset(tag for tag in TAGS if WORD_CLASSES[LABEL_IDS[tag]] != OTHER)
_BE = ("am", "is", "are", "was", "were", "be", "been", "being")
_AUXILIARIES = frozenset((*_BE, "has", "have", "had", "having", "do", "does", "did"))


def fit_paper(
    trees: Callable[[], Iterable[Tree]], fitted: Stored, vectors: PathLike | None = None, seed: int = 0
) -> Stored:
    """Return `fitted`, which `fit_generator` made from the same trees, with the paper's arrays added.

    `vectors` is a word2vec file to use in place of vectors trained on the trees.
    """
    corpus = _Corpus(Model(fitted))
    general = None if vectors is None else read_vectors(vectors, corpus.ids)
    for tree in trees():
        corpus.add(tree)
    if not corpus.documents:
        raise InputError("No content word occurs twice, so no topics can be learnt. Give more trees.")
    tagged = corpus.tagged_words()
    numbers = {"tagged": tagged, "counts": corpus.word_counts()}
    numbers |= _reverse_bigrams(corpus.sentences, tagged[WORD_CLASSES[tagged[:, 0]] == OTHER, 1])
    numbers |= _topics(corpus.documents, seed)
    texts = [[corpus.words[word] for word in sentence if corpus.is_word[word]] for sentence in corpus.sentences]
    arrays = {f"paper.{name}": pack_array(array) for name, array in numbers.items()}
    settings = {
        "rules": corpus.commonest_rules({LABELS[tag] for tag in tagged[:, 0]}),
        "layout": {name: [array.dtype.name, *array.shape] for name, array in numbers.items()},
        "seed": seed,
    }
    arrays |= pack_vectors(general or train_vectors(texts, seed))
    return Stored(fitted.settings | {"paper": settings}, fitted.arrays | arrays)


class _Corpus:
    """Counts rules and tags, and keeps the sentences as the word ids of the fitted trigrams."""

    def __init__(self, model: Model) -> None:
        self.ids, self.words = model.word_ids, [spelling.lower() for spelling in model.spellings]
        # Stand-ins, punctuation and clitics are no words of their own.
        self.is_word = [word[0].isalnum() and word != "n't" for word in self.words]
        self.rules: Counter[tuple[str, ...]] = Counter()
        self.tags: Counter[tuple[str, int]] = Counter()
        self.sentences: list[list[int]] = []
        self.documents: list[list[int]] = []  # the content words of each sentence

    def add(self, tree: Tree) -> None:
        tagged = []
        for node in tree.nodes():
            if node.word is None:
                self.rules[node.label, *[c.label for c in node.children if c.label not in _PUNCTUATION]] += 1
            elif node.label != ".":
                tagged.append((node.label, self.ids.get(node.word.lower()) or self.ids[stand_in(node.label)]))
        self.tags.update(tagged)
        self.sentences.append([word for _, word in tagged])
        content = [word for tag, word in tagged if tag in _CONTENT_TAGS and self.is_word[word]]
        if document := [word for word in content if self.words[word] not in _AUXILIARIES]:
            self.documents.append(document)

    def word_counts(self) -> np.ndarray:
        counts = np.zeros(len(self.words), np.int32)
        counts[BOUNDARY] = len(self.sentences)
        for (_, word), count in self.tags.items():
            counts[word] += count
        return counts

    def tagged_words(self) -> np.ndarray:
        """Return sorted (tag, word) rows."""
        least = MIN_TAG_SHARE * self.word_counts()
        kept = [(tag, word) for (tag, word), n in self.tags.items() if self.is_word[word] and n >= least[word]]
        rows = sorted((LABEL_IDS[tag], word) for tag, word in kept if tag not in _PUNCTUATION)
        return np.array(rows, np.int32).reshape(-1, 2)

    def commonest_rules(self, tags: set[str]) -> dict[str, int]:
        """Return counts such as {"NP DT NN": 9}, among the rules whose tags all have words."""
        unusable = TAGS - tags
        rules = [rule for rule in self.rules if rule[1:] not in ((), rule[:1]) and unusable.isdisjoint(rule)]
        rules.sort(key=lambda rule: (-self.rules[rule], rule))
        return {" ".join(rule): self.rules[rule] for rule in rules[:N_RULES]}


def _reverse_bigrams(sentences: Sequence[list[int]], function_words: np.ndarray) -> dict[str, np.ndarray]:
    """Return the part of a right-to-left model that gives p(function word | next word)."""
    entries = fit_trigrams((sentence[::-1] for sentence in sentences), (1, np.iinfo(np.int64).max))
    keys, values = np.array(sorted(entries.items()), np.int64).T
    is_unigram = (keys >> ID_BITS) % ID_LIMIT == 0
    kept = is_unigram | np.isin(keys % ID_LIMIT, function_words)
    return {"reverse_key_steps": np.diff(keys[kept], prepend=0), "reverse_values": values[kept].astype(np.int32)}


def _topics(documents: Sequence[list[int]], seed: int) -> dict[str, np.ndarray]:
    words = sorted({word for document in documents for word in document})
    columns = {word: column for column, word in enumerate(words)}
    lda = train_topics([[columns[word] for word in document] for document in documents], len(words), seed)
    return {
        "topic_words": np.array(words, np.int32),
        "log_lambda": np.log(lda.state.get_lambda()).astype(np.float16),
        "alpha": lda.alpha.astype(np.float32),
    }

"""What words mean and what they go with: gensim's word2vec and LDA, turned into arrays."""

import zlib
from collections.abc import Collection, Sequence

import numpy as np
from gensim.models import KeyedVectors, LdaModel, Word2Vec

from gvae.errors import InputError
from gvae.io.files import PathLike, open_text, quote_path, suffix

N_DIMENSIONS = 128
MIN_VECTOR_COUNT = 5
N_TOPICS = 30
MAX_DOCUMENTS = 85_000  # about as many as the paper had
N_READ, N_GENERAL = 200_000, 30_000  # of a file's vectors: those read, and those kept although the corpus lacks them
_WORDS_TRAINED, _DOCUMENTS_TRAINED = 16_000_000, 350_000


def train_vectors(sentences: Sequence[Sequence[str]], seed: int) -> dict[str, np.ndarray]:
    """Return skip-gram vectors for the words seen `MIN_VECTOR_COUNT` times. A small corpus gets more epochs."""
    epochs = min(max(_WORDS_TRAINED // sum(map(len, sentences)), 1), 40)
    # A second worker would make the result depend on timing.
    model = Word2Vec(vector_size=N_DIMENSIONS, min_count=MIN_VECTOR_COUNT, sg=1, workers=1, seed=seed)
    model.build_vocab(sentences)
    if not len(model.wv):
        raise InputError(f"No word occurs {MIN_VECTOR_COUNT} times, so no word vectors can be learnt. Give more trees.")
    model.train(sentences, total_examples=len(sentences), epochs=epochs)
    # The vectors of a small corpus share one direction, which would put nearly every pair above the cosine cut-off.
    return dict(zip(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(0), strict=True))


def read_vectors(path: PathLike, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """Read word2vec's text format, or its binary one from a `.bin` file. Keep `wanted` and the file's first words."""
    with open_text(path):  # Names a missing file, and keeps gensim from taking the path for a URL.
        pass
    try:
        read = KeyedVectors.load_word2vec_format(str(path), binary=suffix(path) == "bin", limit=N_READ)
    except (ValueError, EOFError, OSError, MemoryError, zlib.error):
        raise InputError(
            f"{quote_path(path)} does not hold word2vec vectors. Give its text format, or its binary format as .bin."
        ) from None
    vectors: dict[str, np.ndarray] = {}
    for rank, (word, vector) in enumerate(zip(read.index_to_key, read.vectors, strict=True)):
        is_kept = word and word.isprintable() and (word.lower() in wanted or rank < N_GENERAL)
        if is_kept and np.isfinite(vector).all() and (word.islower() or word.lower() not in vectors):
            vectors[word.lower()] = vector
    if not any(word in wanted for word in vectors):
        raise InputError(f"{quote_path(path)} has no word of the corpus. Give vectors for English words.")
    return vectors


def train_topics(documents: Sequence[Sequence[int]], n_words: int, seed: int) -> LdaModel:
    """Fit LDA on documents of word ids below `n_words`: on a random `MAX_DOCUMENTS` of them, if there are more."""
    chosen = np.random.default_rng(seed).permutation(len(documents))[:MAX_DOCUMENTS]
    corpus = [[(word, documents[row].count(word)) for word in dict.fromkeys(documents[row])] for row in chosen]
    return LdaModel(
        corpus,
        num_topics=N_TOPICS,
        id2word={word: str(word) for word in range(n_words)},
        # With gensim's small batches and sparse priors, a word stays in whichever topic its first caption fell into.
        alpha=0.1,
        eta=0.1,
        chunksize=10_000,
        passes=min(_DOCUMENTS_TRAINED // len(corpus), 10),
        eval_every=None,
        random_state=seed,
    )

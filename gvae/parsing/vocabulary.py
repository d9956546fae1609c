"""Words as the parser's network sees them: an id, and hashed features that also describe unknown words."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

UNKNOWN, START, END = range(3)
N_RESERVED = 3
N_FEATURES = 7
_SAME_AS = {
    **dict.fromkeys(("[", "{", "-lsb-", "-lcb-"), "-lrb-"),
    **dict.fromkeys(("]", "}", "-rsb-", "-rcb-"), "-rrb-"),
    "—": "--",
}
_DIGITS = re.compile(r"\d+")


def word_key(word: str) -> str:
    """Return the form under which a word is looked up."""
    lower = word.lower().replace("\u2019", "'")
    return _SAME_AS.get(lower) or _DIGITS.sub("0", lower)


class Vocabulary:
    """`words` have embeddings of their own. `lexicon` maps a word class, such as "NNS VBZ", to its spaced words."""

    def __init__(self, words: Sequence[str], lexicon: Mapping[str, str], n_buckets: int) -> None:
        self.words, self.lexicon, self.n_buckets = list(words), dict(lexicon), n_buckets
        self._ids = {word: number for number, word in enumerate(words, N_RESERVED)}
        self._classes = {word: name for name, members in lexicon.items() for word in members.split()}
        self._row = lru_cache(maxsize=1 << 16)(self._describe)
        self._start, self._end = (np.full(1 + N_FEATURES, edge, np.int32).tobytes() for edge in (START, END))

    def __reduce__(self) -> tuple[type["Vocabulary"], tuple[list[str], dict[str, str], int]]:
        return Vocabulary, (self.words, self.lexicon, self.n_buckets)  # The cache cannot be pickled.

    def __len__(self) -> int:
        return N_RESERVED + len(self.words)

    def encode(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Return sentences of one length as int32 [batch, length + 2, 1 + N_FEATURES], between START and END."""
        rows = bytearray().join([self._start + b"".join(map(self._row, words)) + self._end for words in sentences])
        return np.frombuffer(rows, np.int32).reshape(len(sentences), -1, 1 + N_FEATURES)

    def dictionary_tags(self, word: str) -> list[str]:
        return self._classes.get(word_key(word), "").split()

    def _describe(self, word: str) -> bytes:
        key = word_key(word)
        word_class = self._classes.get(key) or self._classes.get(key.rpartition("-")[2], "")
        shape = f"{word[0].isupper()} {word.isupper()} {'0' in key} {'-' in key} {key.isalpha()}"
        features = (key[-1:], key[-2:], key[-3:], key[-4:], key[:2], shape, word_class)
        n_free = self.n_buckets - N_RESERVED
        # The word class and shape are few and telling, so they hash into a range that affixes leave alone.
        n_few = n_free // 4
        hashes = [zlib.crc32(feature.encode(), seed) for seed, feature in enumerate(features)]
        buckets = [n_few + code % (n_free - n_few) for code in hashes[:-2]] + [code % n_few for code in hashes[-2:]]
        return np.array([self._ids.get(key, UNKNOWN), *[N_RESERVED + b for b in buckets]], np.int32).tobytes()

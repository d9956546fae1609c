"""The words of a corpus, numbered for the language model."""

from collections import Counter
from collections.abc import Iterable

from gvae.syntax.flat import LABELS
from gvae.syntax.tree import Tree
from mcts_nlg.fitting.mentions import word
from mcts_nlg.search.table import ID_LIMIT
from mcts_nlg.stored.model import stand_in


class Vocabulary:
    """Ids 0 and 1 are reserved. A word seen once is replaced by the stand-in for its tag."""

    def __init__(self, spellings: Counter[str], n_first: Counter[str]) -> None:
        """`spellings` counts words inside sentences, as written; `n_first` counts first words, in lower case."""
        counts, usual = Counter(n_first), {}
        for spelling, count in reversed(spellings.most_common()):
            counts[spelling.lower()] += count
            # Capitals are kept only where nearly everyone writes them.
            usual[spelling.lower()] = spelling if spelling.isupper() and len(spelling) > 1 else spelling.lower()
        common = [lower for lower, count in counts.most_common(ID_LIMIT // 2) if count >= 2]
        lowers = dict.fromkeys(["<unused>", "<boundary>", *map(stand_in, LABELS), "a", "an", *common])
        self.ids = {lower: number for number, lower in enumerate(lowers)}
        self.spellings = [usual.get(lower, lower) for lower in lowers]

    def encode(self, leaves: Iterable[Tree]) -> list[int]:
        """Return the ids of a sentence's words, without its closing mark."""
        return [self.ids.get(word(leaf)) or self.ids[stand_in(leaf.label)] for leaf in leaves if leaf.label != "."]

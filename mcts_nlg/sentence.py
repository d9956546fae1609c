"""One generated sentence."""

import dataclasses
import functools

from gvae.syntax.tree import Tree
from mcts_nlg.grammar import marks
from mcts_nlg.search.fluency import ALL_MARKS
from mcts_nlg.search.run import Search


@dataclasses.dataclass
class Sentence:
    text: str
    brackets: str  # the tree, as text
    score: float  # higher is better; comparable within one request
    features: dict[str, str | None]  # tense (None for a participle), aspect, voice and form
    cosine: float | None = None  # to the example, when steered
    distance: int | None = None
    condition: str | None = None  # in a matched set

    @functools.cached_property
    def tree(self) -> Tree:
        return Tree.from_brackets(self.brackets)

    @property
    def n_words(self) -> int:
        return sum(any(map(str.isalnum, word)) for word in self.text.split())

    def __str__(self) -> str:
        return self.text


def sentence_at(search: Search, row: int, score: float) -> Sentence:
    text, brackets = search.plan.speller.write(search.candidates.run(row))
    return Sentence(text, brackets, round(score, 4), dict(marks.features(int(search.candidates.notes[row, ALL_MARKS]))))

"""One generated sentence."""

import dataclasses
import functools
from typing import Any

from gvae.syntax.tree import Tree


@dataclasses.dataclass
class Sentence:
    text: str
    brackets: str  # the tree, as text
    score: float  # higher is better; comparable within one request
    features: dict[str, Any]  # tense (None for a participle or a command), aspect, voice, form and constructions
    cosine: float | None = None  # to the example, when steered
    distance: int | None = None
    condition: str | None = None  # in a matched set
    added: list[str] = dataclasses.field(default_factory=list)  # the words of its details
    note: str = ""  # why it only comes near the example

    @functools.cached_property
    def tree(self) -> Tree:
        return Tree.from_brackets(self.brackets)

    @property
    def n_words(self) -> int:
        return sum(any(map(str.isalnum, word)) for word in self.text.split())

    def __str__(self) -> str:
        return self.text

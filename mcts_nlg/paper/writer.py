"""Answer a request by the paper's method."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gvae.errors import InputError
from gvae.syntax.flat import LABELS
from gvae.syntax.tree import Tree
from mcts_nlg.paper.draft import FIRST_CHILD, LABEL, N_CHILDREN, N_LEAVES, N_ROLES, PLACE, Draft
from mcts_nlg.paper.policy import Policies, Triple
from mcts_nlg.paper.search import PaperSearch
from mcts_nlg.paper.settings import read_settings
from mcts_nlg.paper.wins import Fluency, fluency_of
from mcts_nlg.request.options import DEFAULT_LENGTH, Request
from mcts_nlg.sentence import Sentence
from mcts_nlg.stored.model import Model

_HONOURED = ("n", "length", "seed", "paraphrase")  # The method always paraphrases.
_FEATURES = ("tense", "aspect", "voice", "form")


class PaperWriter:
    def __init__(self, model: Model, settings: Mapping[str, Any]) -> None:
        """`settings` are those of `conf/search/paper.yaml`."""
        self.model, self.settings = model, read_settings(settings)
        self.policies = Policies(model, self.settings)
        self.fluency = Fluency(model.table, self.policies.unigram_log_probs, self.settings.fluency == "acceptability")

    def write(self, request: Request) -> list[Sentence]:
        """Run `request.n` searches, each from a seed of its own. Return their distinct sentences, most fluent first."""
        triple = _triple(request)
        low, high = request.length or DEFAULT_LENGTH
        search = PaperSearch(self.policies.policy(triple), self.fluency, (low, high), self.settings)
        found: dict[str, Sentence] = {}
        for number in range(request.n):
            if draft := search.sentence(np.random.default_rng([request.seed, number])):
                sentence = self._sentence(draft)
                found.setdefault(sentence.text, sentence)
        if not found:
            raise InputError(
                f"The paper's search found no sentence of {low}-{high} words for {request.subject_matter}. "
                "Widen length, or raise search.simulations."
            )
        return sorted(found.values(), key=lambda sentence: -sentence.score)

    def _sentence(self, draft: Draft) -> Sentence:
        tree, score = self._tree(draft, 0), fluency_of(self.fluency, draft.words, draft.state[N_LEAVES])
        return Sentence(tree.text, str(tree), round(score, 4), dict.fromkeys(_FEATURES))

    def _tree(self, draft: Draft, node: int) -> Tree:
        label, first, n_children, place = draft.nodes[node, [LABEL, FIRST_CHILD, N_CHILDREN, PLACE]]
        if not n_children:
            return Tree(LABELS[label], (), self.model.spellings[draft.words[place]].lower())
        return Tree(LABELS[label], tuple(self._tree(draft, child) for child in range(first, first + n_children)))


def _triple(request: Request) -> Triple:
    """Return the triple of a request that the method can answer."""
    unset = {name: value for name, value in Request._field_defaults.items() if name not in _HONOURED}
    if given := [
        name
        for name, value in unset.items()
        if getattr(request, name) not in (value, True if name == "extras" else value)
    ]:
        raise InputError(
            f"The paper's method cannot honour {', '.join(given)}. "
            f"Drop {'them' if given[1:] else 'it'}, or drop experiment=paper."
        )
    words = [part for fact in request.svo for part in fact]
    if len(words) != N_ROLES or not all(isinstance(word, str) and len(word.split()) == 1 for word in words):
        raise InputError(
            f"The paper's method takes three single words, not {request.subject_matter}. "
            "Give a triple such as dog,eat,bread, or drop experiment=paper."
        )
    if request.length and request.length[1] < N_ROLES:
        raise InputError(f"{request.shown('length')} cannot hold a subject, a verb and an object. Ask for 3 or more.")
    return str(words[0]), str(words[1]), str(words[2])

"""The moves that are open for a triple, and their rollout weights (the paper's sections 3.2 and 3.4)."""

import math
import zlib
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError, quote
from gvae.syntax.flat import LABEL_IDS, LABELS
from gvae.syntax.kernel import lean_inner
from mcts_nlg.paper import draft as drafts
from mcts_nlg.paper.draft import (
    FUNCTION,
    LABEL,
    PLACE,
    RULE,
    WORD_CLASSES,
    Draft,
    Rules,
    apply_rule,
    apply_word,
    next_move,
)
from mcts_nlg.paper.settings import PaperSettings
from mcts_nlg.paper.topics import Topics
from mcts_nlg.search.ngram import log_prob
from mcts_nlg.search.table import build_table
from mcts_nlg.stored.model import Model
from mcts_nlg.stored.packing import unpack_array
from mcts_nlg.stored.vectors import WordVectors

Triple = tuple[str, str, str]
_N_LABELS = len(LABELS)


class Policy(NamedTuple):
    """One menu for each kind of move and label. A move is a place in its menu."""

    starts: np.ndarray  # int64 [kinds x labels + 1]
    items: np.ndarray  # int64: a rule or a word
    weights: np.ndarray  # float64; a function word's depends on its neighbours, and is not held here
    cosines: np.ndarray  # float64: of a role's word to the requested one
    rules: Rules
    forward: np.ndarray  # the table of n-grams
    reverse: np.ndarray  # the same, from right to left


class _Menus(NamedTuple):
    """The items of one kind of move, as parallel arrays."""

    labels: np.ndarray
    items: np.ndarray
    weights: np.ndarray
    cosines: np.ndarray


def _menus(labels: np.ndarray, items: np.ndarray, weights: np.ndarray) -> _Menus:
    return _Menus(labels, items, weights, np.zeros(len(items)))


class Policies:
    """Reads what `fitting.paper` stored, and makes each triple's policy from it."""

    def __init__(self, model: Model, settings: PaperSettings) -> None:
        if "paper" not in model.settings:
            raise InputError("This generator lacks the paper's tables. Fit it again, or use the bundled generator.")
        self._model, self._settings = model, settings
        try:
            self._read(model)
        except (KeyError, IndexError, TypeError, ValueError, zlib.error):
            raise InputError("The paper's tables in this generator are damaged. Copy or fit it again.") from None

    def _read(self, model: Model) -> None:
        stored = model.settings["paper"]
        numbers = {name: unpack_array(model.arrays[f"paper.{name}"], *form) for name, form in stored["layout"].items()}
        counts, tagged = numbers["counts"], numbers["tagged"]
        self.unigram_log_probs = np.log(np.maximum(counts, 1) / counts.sum())
        least = self._settings.min_count if self._settings.fluency == "acceptability" else 0
        self._tags, self._words = tagged[counts[tagged[:, 1]] >= least].T
        self._topics = Topics(numbers["topic_words"], numbers["log_lambda"], numbers["alpha"])
        self._reverse = build_table(numbers["reverse_key_steps"].cumsum(), numbers["reverse_values"])
        self._vectors = WordVectors(model)
        rules = [[LABEL_IDS[label] for label in rule.split()] for rule in stored["rules"]]
        children = np.array([child for rule in rules for child in rule[1:]], np.int64)
        self._rules = Rules(np.cumsum([0, *(len(rule) - 1 for rule in rules)]), children)
        uses = np.array(list(stored["rules"].values()), np.float64)
        self._rule_menus = _menus(np.array([rule[0] for rule in rules]), np.arange(len(rules)), uses)

    def policy(self, svo: Triple) -> Policy:
        is_function = WORD_CLASSES[self._tags] == drafts.OTHER
        function = _menus(self._tags[is_function], self._words[is_function], np.ones(is_function.sum()))
        roles = map(self._role_menus, svo, (drafts.NOUN, drafts.VERB, drafts.NOUN))
        kinds = [*roles, self._content_menus(svo), function, self._rule_menus]
        menus = np.concatenate([kind * _N_LABELS + menus.labels for kind, menus in enumerate(kinds)])
        order = np.argsort(menus, kind="stable")
        _, items, weights, cosines = (np.concatenate(column)[order] for column in zip(*kinds, strict=True))
        starts = np.searchsorted(menus[order], np.arange(drafts.N_KINDS * _N_LABELS + 1))
        return Policy(starts, items.astype(np.int64), weights, cosines, self._rules, self._model.table, self._reverse)

    def _role_menus(self, requested: str, word_class: int) -> _Menus:
        if requested not in self._vectors:
            raise InputError(
                f"The paper's method has no word vector for {quote(requested)}. "
                "Use a word that is common in the corpus, or drop experiment=paper."
            )
        rows = np.flatnonzero(WORD_CLASSES[self._tags] == word_class)
        cosines = self._vectors.cosines(requested, [self._model.spellings[word] for word in self._words[rows]])
        is_near = cosines >= self._settings.min_cosine
        if not is_near.any():
            raise InputError(
                f"No {'verb' if word_class == drafts.VERB else 'noun'} has a cosine of {self._settings.min_cosine} "
                f"to {quote(requested)}. Use another word, or lower search.min_cosine."
            )
        rows, cosines = rows[is_near], cosines[is_near]
        return _Menus(self._tags[rows], self._words[rows], np.exp(self._settings.beta * cosines), cosines)

    def _content_menus(self, svo: Triple) -> _Menus:
        by_word = np.zeros(len(self._model.spellings))
        by_word[self._topics.words] = self._topics.word_probs(self._model.word_ids.get(w.lower(), 0) for w in svo)
        probs = by_word[self._words]
        rows = np.flatnonzero((WORD_CLASSES[self._tags] != drafts.OTHER) & (probs > 0))
        rows = rows[np.lexsort((-probs[rows], self._tags[rows]))]
        ranks = np.arange(len(rows)) - np.searchsorted(self._tags[rows], self._tags[rows])
        rows = rows[ranks < self._settings.top_words]
        return _menus(self._tags[rows], self._words[rows], probs[rows])


@lean_inner
def weigh_moves(policy: Policy, draft: Draft, weights: np.ndarray) -> tuple[int, float]:
    """Fill `weights` for the next move. Return the number of moves, 0 at an end, and their total weight."""
    kind, node = next_move(draft)
    if kind < 0:
        return 0, 0.0
    menu, total = kind * _N_LABELS + draft.nodes[node, LABEL], 0.0
    first, n_moves = policy.starts[menu], policy.starts[menu + 1] - policy.starts[menu]
    for move in range(n_moves):
        weights[move] = policy.weights[first + move]
        if kind == FUNCTION:
            # A neighbour that has no word yet is 0, which asks for the unigram.
            word, place = policy.items[first + move], draft.nodes[node, PLACE]
            forward = math.exp(log_prob(policy.forward, 0, draft.words[place - 1], word))
            weights[move] = (forward + math.exp(log_prob(policy.reverse, 0, draft.words[place + 1], word))) / 2
        total += weights[move]
    return n_moves, total


@lean_inner
def make_move(policy: Policy, draft: Draft, move: int) -> None:
    kind, node = next_move(draft)
    row = policy.starts[kind * _N_LABELS + draft.nodes[node, LABEL]] + move
    if kind == RULE:
        apply_rule(draft, policy.rules, policy.items[row])
    else:
        apply_word(draft, policy.items[row], policy.cosines[row])

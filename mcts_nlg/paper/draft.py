"""An unfinished parse tree, and the paper's order of expanding it (its section 3.1).

Phrases are expanded breadth first, so a node's number ranks it by depth and then from left to right.
The tags then get their words, in the order that `_order_tags` gives.
"""

from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import LABEL_IDS, LABELS
from gvae.syntax.kernel import lean_inner
from gvae.syntax.tree import ROOT, TAGS
from mcts_nlg.search.ngram import BOUNDARY

# The kinds of move. The first three are the roles, in the order of a triple.
SUBJECT, PREDICATE, OBJECT, CONTENT, FUNCTION, RULE = range(6)
N_ROLES, N_KINDS = 3, 6
# What `next_move` gives when no move is left: the draft meets the conditions, or never can.
COMPLETE, FAILED = -1, -2
VERB, NOUN, MODIFIER, OTHER, PHRASE = range(5)
_CLASS_BY_START = {"VB": VERB, "NN": NOUN, "JJ": MODIFIER, "RB": MODIFIER}
WORD_CLASSES = np.array([_CLASS_BY_START.get(label[:2], OTHER) if label in TAGS else PHRASE for label in LABELS])
# The columns of `Draft.nodes`. PLACE is that of the node's first word, from 1; KIND is a tag's kind of move.
LABEL, FIRST_CHILD, N_CHILDREN, WIDTH, PLACE, KIND = range(6)
# The cells of `Draft.state`. CURSOR is the next phrase to expand; N_FILLED counts the tags that have a word.
N_NODES, CURSOR, N_LEAVES, N_FILLED, HAS_FAILED = range(5)
_ROOT_LABEL = LABEL_IDS[ROOT]
_NODES_PER_WORD = 8  # Only a long cycle of unary rules needs more.


class Rules(NamedTuple):
    starts: np.ndarray  # int64 [rules + 1]; rule r has the right side `children[starts[r]:starts[r + 1]]`
    children: np.ndarray  # int64


class Draft(NamedTuple):
    min_length: int
    max_length: int
    state: np.ndarray  # int64 [5]
    nodes: np.ndarray  # int64 [capacity, 6]
    order: np.ndarray  # int64 [max_length]: the tags' nodes, in the order in which they get words
    words: np.ndarray  # int64 [max_length + 2]: by place, between two boundaries; 0 until chosen
    cosines: np.ndarray  # float64 [3]: of each role's word to the requested one; NaN until chosen


def new_draft(low: int, high: int) -> Draft:
    shapes = 5, (_NODES_PER_WORD * high, 6), high, high + 2
    state, nodes, order, words = (np.zeros(shape, np.int64) for shape in shapes)
    return Draft(low, high, state, nodes, order, words, np.zeros(N_ROLES))


@lean_inner
def restart(draft: Draft) -> None:
    state = draft.state
    state[N_NODES], state[CURSOR], state[N_LEAVES], state[N_FILLED], state[HAS_FAILED] = 1, 0, 1, 0, 0
    draft.nodes[0, LABEL] = _ROOT_LABEL
    for role in range(N_ROLES):
        draft.cosines[role] = np.nan


@lean_inner
def next_move(draft: Draft) -> tuple[int, int]:
    """Return the kind of the next move, or COMPLETE or FAILED, and the node that it expands."""
    state = draft.state
    if state[HAS_FAILED]:
        return FAILED, 0
    if state[CURSOR] < state[N_NODES]:
        return RULE, state[CURSOR]
    if state[N_FILLED] == state[N_LEAVES]:
        return COMPLETE, 0
    node = draft.order[state[N_FILLED]]
    return draft.nodes[node, KIND], node


@lean_inner
def apply_rule(draft: Draft, rules: Rules, rule: int) -> None:
    """Expand the next phrase. The draft fails as soon as it is sure to miss the length or a role."""
    state, nodes = draft.state, draft.nodes
    first, n_children = state[N_NODES], rules.starts[rule + 1] - rules.starts[rule]
    state[N_LEAVES] += n_children - 1
    if state[N_LEAVES] > draft.max_length or first + n_children > len(nodes):
        state[HAS_FAILED] = 1
        return
    nodes[state[CURSOR], FIRST_CHILD], nodes[state[CURSOR], N_CHILDREN] = first, n_children
    for child in range(n_children):
        nodes[first + child, LABEL] = rules.children[rules.starts[rule] + child]
        nodes[first + child, N_CHILDREN] = 0
    state[N_NODES] += n_children
    state[CURSOR] += 1
    while state[CURSOR] < state[N_NODES] and WORD_CLASSES[nodes[state[CURSOR], LABEL]] != PHRASE:
        state[CURSOR] += 1
    if state[CURSOR] == state[N_NODES]:
        _place_nodes(draft)
        state[HAS_FAILED] = state[N_LEAVES] < draft.min_length or not _order_tags(draft)


@lean_inner
def apply_word(draft: Draft, word: int, cosine: float) -> None:
    node = draft.order[draft.state[N_FILLED]]
    draft.state[N_FILLED] += 1
    draft.words[draft.nodes[node, PLACE]] = word
    if draft.nodes[node, KIND] < N_ROLES:
        draft.cosines[draft.nodes[node, KIND]] = cosine


@lean_inner
def _place_nodes(draft: Draft) -> None:
    nodes, n_nodes, length = draft.nodes, draft.state[N_NODES], draft.state[N_LEAVES]
    for node in range(n_nodes - 1, -1, -1):
        nodes[node, WIDTH] = nodes[node, N_CHILDREN] == 0
        for child in range(nodes[node, N_CHILDREN]):
            nodes[node, WIDTH] += nodes[nodes[node, FIRST_CHILD] + child, WIDTH]
    nodes[0, PLACE] = 1
    for node in range(n_nodes):
        place = nodes[node, PLACE]
        for child in range(nodes[node, FIRST_CHILD], nodes[node, FIRST_CHILD] + nodes[node, N_CHILDREN]):
            nodes[child, PLACE] = place
            place += nodes[child, WIDTH]
    for place in range(length + 2):
        draft.words[place] = 0 if 0 < place <= length else BOUNDARY


@lean_inner
def _order_tags(draft: Draft) -> bool:
    """Queue verbs, nouns left of the predicate, nouns right of it, modifiers, the rest. False if a role is empty."""
    end = draft.state[N_LEAVES] + 1
    n_verbs = _queue(draft, 0, VERB, 0, end, PREDICATE)
    if n_verbs == 0:
        return False
    predicate = draft.nodes[draft.order[0], PLACE]
    with_left = _queue(draft, n_verbs, NOUN, 0, predicate, SUBJECT)
    with_right = _queue(draft, with_left, NOUN, predicate, end, OBJECT)
    _queue(draft, _queue(draft, with_right, MODIFIER, 0, end, CONTENT), OTHER, 0, end, FUNCTION)
    return n_verbs < with_left < with_right


@lean_inner
def _queue(draft: Draft, n_queued: int, word_class: int, after: int, before: int, kind: int) -> int:
    """Queue a class's tags between two places, and return the queue's length. Only the first takes a role."""
    for node in range(draft.state[N_NODES]):
        if WORD_CLASSES[draft.nodes[node, LABEL]] == word_class and after < draft.nodes[node, PLACE] < before:
            draft.order[n_queued], draft.nodes[node, KIND] = node, kind
            n_queued, kind = n_queued + 1, max(kind, CONTENT)
    return n_queued

"""The compiled search against slow, obvious versions of the paper's rules."""

import math
import random
from collections import Counter
from statistics import mean

import numpy as np
import pytest
from numba import njit

from gvae.syntax.flat import LABEL_IDS, LABELS
from gvae.syntax.tree import TAGS
from mcts_nlg.fitting.trigrams import fit_trigrams
from mcts_nlg.paper import draft as drafts
from mcts_nlg.paper.draft import CONTENT, FUNCTION, OBJECT, PREDICATE, RULE, SUBJECT, next_move
from mcts_nlg.paper.search import PaperSearch, most_visited, replay
from mcts_nlg.paper.wins import CONDITIONS, FLUENCY, award_wins, fluency_of, new_standings
from mcts_nlg.paper.writer import PaperWriter
from mcts_nlg.search.ngram import BOUNDARY, log_prob
from mcts_nlg.search.table import build_table
from mcts_nlg.search.tree import MOVE, PARENT, ROOT_NODE, VISITS
from mcts_nlg.stored.vectors import WordVectors

SVO = ("dog", "eat", "bread")
# Code that only kernels call has no entry from Python.
next_of = njit(lambda draft: next_move(draft))
log_prob_of = njit(lambda table, first, second, word: log_prob(table, first, second, word))
award = njit(lambda standings, candidate, draft, fluency, wins: award_wins(standings, candidate, draft, fluency, wins))


def new_search(model, settings, length=(3, 9), **changes):
    writer = PaperWriter(model, settings | changes)
    return PaperSearch(writer.policies.policy(SVO), writer.fluency, length, writer.settings)


def menu(search, kind, label):
    """Return {item: weight} as stored."""
    first, end = search.policy.starts[kind * len(LABELS) + LABEL_IDS[label] :][:2]
    return dict(zip(search.policy.items[first:end].tolist(), search.policy.weights[first:end].tolist(), strict=True))


def walk(search, rng):
    """Play at random. Before each move yield its kind, its node and the weights; the draft is left at its end."""
    moves = []
    while n_moves := replay(search.policy, search.draft, np.array(moves, np.int64), search.weights):
        weights = search.weights[:n_moves].copy()
        yield *next_of(search.draft), weights
        moves += rng.choices(range(n_moves), weights)


def placed_tags(nodes, node=0, depth=0):
    """Return (tag, depth, node) from left to right."""
    label, first, n_children = nodes[node, [drafts.LABEL, drafts.FIRST_CHILD, drafts.N_CHILDREN]]
    below = [tag for child in range(first, first + n_children) for tag in placed_tags(nodes, child, depth + 1)]
    return below or [(LABELS[label], depth, node)]


def papers_order(tags):
    """Return (kind, node) for each tag by section 3.1, or None if a role has no tag."""
    ranked = sorted(range(len(tags)), key=lambda place: (tags[place][1], place))
    verbs, nouns, modifiers = ([p for p in ranked if tags[p][0].startswith(s)] for s in ("V", "N", ("J", "RB")))
    left, right = [p for p in nouns if verbs and p < verbs[0]], [p for p in nouns if verbs and p > verbs[0]]
    if not (left and right):
        return None
    kinds = dict.fromkeys(verbs + left + right + modifiers, CONTENT)
    kinds |= {verbs[0]: PREDICATE, left[0]: SUBJECT, right[0]: OBJECT} | {p: FUNCTION for p in ranked if p not in kinds}
    return [(kind, tags[place][2]) for place, kind in kinds.items()]


def test_moves_follow_the_papers_order_and_only_fitting_drafts_complete(model, settings):
    search, rng, outcomes = new_search(model, settings, (5, 9), min_cosine=-1), random.Random(0), Counter()
    for _ in range(400):
        steps = [(kind, node) for kind, node, _ in walk(search, rng)]
        phrases = [node for kind, node in steps if kind == RULE]
        assert phrases == sorted(phrases) == [node for _, node in steps[: len(phrases)]]
        tags = placed_tags(search.draft.nodes)
        fits = 5 <= len(tags) <= 9 and {tag for tag, _, _ in tags} <= TAGS and papers_order(tags)
        outcomes[bool(fits)] += 1
        assert (next_of(search.draft)[0] == drafts.COMPLETE) == bool(fits)
        assert steps[len(phrases) :] == (fits or [])
    assert min(outcomes[True], outcomes[False]) > 50


def test_rules_are_weighed_by_their_counts(model, settings):
    counts = [count for rule, count in model.settings["paper"]["rules"].items() if rule.startswith("NP ")]
    assert list(menu(new_search(model, settings), RULE, "NP").values()) == counts


@pytest.mark.parametrize(("kind", "tag"), [(SUBJECT, "NN"), (PREDICATE, "VBZ"), (OBJECT, "NN")])
def test_a_role_draws_similar_words_by_the_softmax_of_their_cosines(trees, model, settings, kind, tag):
    words = {leaf.word for tree in trees for leaf in tree.leaves() if leaf.label == tag}
    cosines = {word: WordVectors(model).cosine(SVO[kind], word) for word in words}
    expected = {model.word_ids[word]: math.exp(2 * cosine) for word, cosine in cosines.items() if cosine >= 0.3}
    assert 0 < len(expected) < len(words)
    assert menu(new_search(model, settings), kind, tag) == pytest.approx(expected)


def test_other_content_words_are_each_tags_likeliest_for_the_triple(model, settings):
    every, top = (menu(new_search(model, settings, top_words=k), CONTENT, "JJ") for k in (100, 2))
    assert top == {word: every[word] for word in sorted(every, key=every.get)[-2:]}
    assert {model.spellings[word] for word in top} == {"hungry", "crisp"}


def test_only_acceptability_drops_rare_words(model, settings):
    for fluency, is_used in (("perplexity", True), ("acceptability", False)):
        assert (model.word_ids["lanky"] in menu(new_search(model, settings, fluency=fluency), CONTENT, "JJ")) == is_used


def test_function_words_are_drawn_by_the_mean_of_both_bigrams(trees, model, settings):
    sentences = [[model.word_ids[leaf.word] for leaf in tree.leaves()[:-1]] for tree in trees]
    reverse = build_table(*np.array(list(fit_trigrams(s[::-1] for s in sentences).items())).T.copy())
    search, rng, n_checked = new_search(model, settings), random.Random(1), 0
    for kind, node, weights in (step for _ in range(60) for step in walk(search, rng)):
        if kind == FUNCTION:
            label, place = search.draft.nodes[node, [drafts.LABEL, drafts.PLACE]]
            sides = (model.table, search.draft.words[place - 1]), (reverse, search.draft.words[place + 1])
            words = menu(search, FUNCTION, LABELS[label])
            expected = [mean(math.exp(log_prob_of(table, 0, near, word)) for table, near in sides) for word in words]
            assert weights == pytest.approx(expected)
            n_checked += 1
    assert n_checked > 20


def test_fluency_follows_its_two_formulas(trees, model, settings):
    counts = Counter(leaf.word for tree in trees for leaf in tree.leaves())  # "." ends each sentence once.
    text = ["the", "goat", "wrote", "a", "carrot"]
    ids = [BOUNDARY, BOUNDARY, *map(model.word_ids.get, text), BOUNDARY]
    trigram = sum(log_prob_of(model.table, *ids[place : place + 3]) for place in range(6))
    unigram = sum(math.log(counts[word] / counts.total()) for word in [*text, "."])
    for name, expected in (("acceptability", (trigram - unigram) / 5), ("perplexity", -math.exp(-trigram / 6))):
        fluency = new_search(model, settings, fluency=name).fluency
        assert fluency_of(fluency, np.array(ids[1:]), 5) == pytest.approx(expected)


def beats(history, candidate, score, is_pooled):
    rivals = [scores for rival, scores in history.items() if rival != candidate]
    history.setdefault(candidate, []).append(score)
    pooled = [[score for scores in rivals for score in scores]] if rivals else []
    return all(score > mean(scores) + 1e-9 for scores in (pooled if is_pooled else rivals))


@pytest.mark.parametrize("is_pooled", [False, True])
@pytest.mark.parametrize("settled", [(), (PREDICATE,), (SUBJECT, PREDICATE, OBJECT)])
def test_wins_follow_the_papers_rules(model, settings, is_pooled, settled):
    search, rng, wins, totals = new_search(model, settings), random.Random(2), np.zeros(5), np.zeros(5)
    standings, histories = new_standings(3, np.isin(range(3), settled), is_pooled), [{} for _ in range(4)]
    for _ in range(300):
        list(walk(search, rng))
        draft, candidate, expected = search.draft, rng.randrange(3), [False] * 5
        if next_of(draft)[0] == drafts.COMPLETE:
            expected[CONDITIONS] = True
            for role in range(3):
                expected[role] = role in settled or beats(histories[role], candidate, draft.cosines[role], is_pooled)
            if all(expected[:3]):
                score = fluency_of(search.fluency, draft.words, draft.state[drafts.N_LEAVES])
                expected[FLUENCY] = beats(histories[FLUENCY], candidate, score, is_pooled)
        award(standings, candidate, draft, search.fluency, wins)
        assert wins.tolist() == expected
        totals += wins
    assert 0 < totals[FLUENCY] < totals[CONDITIONS] < 300


def test_a_first_score_wins_and_a_tie_does_not(model, settings):
    search, wins, standings = new_search(model, settings), np.zeros(5), new_standings(2, np.zeros(3, bool), False)
    draft = search.sentence(np.random.default_rng(0))
    for candidate, expected in [(0, [1, 1, 1, 1, 1])] * 7 + [(1, [0, 0, 0, 0, 1])]:
        award(standings, candidate, draft, search.fluency, wins)
        assert wins.tolist() == expected


def test_the_last_move_spends_its_budget_as_the_five_term_ucb_says(model, settings):
    """No chance is left in the last move, so its visits can be worked out by hand."""
    search, rng = new_search(model, settings, (5, 5)), random.Random(3)
    while True:
        moves, last = [], None
        while n_moves := replay(search.policy, search.draft, np.array(moves, np.int64), search.weights):
            moves, last = [*moves, rng.randrange(n_moves)], (next_of(search.draft)[0], n_moves)
        if last == (FUNCTION, 3) and next_of(search.draft)[0] == drafts.COMPLETE:
            break
    search_tree = search.grow(np.array(moves[:-1]), seed=0)
    children = search_tree.nodes[1 : search_tree.state[0]]
    assert children[:, PARENT].tolist() == [ROOT_NODE] * 3
    scores, history, visits, wins = [], {}, [0] * 3, [0] * 3
    for move in children[:, MOVE]:
        replay(search.policy, search.draft, np.array([*moves[:-1], move]), search.weights)
        scores.append(fluency_of(search.fluency, search.draft.words, 5))
    for total in range(1, 301):
        bonuses = [5 * math.sqrt(2 * math.log(total) / n) if n else math.inf for n in visits]
        bounds = [wins[child] / max(visits[child], 1) + bonuses[child] for child in range(3)]
        child = bounds.index(max(bounds))
        visits[child] += 1
        wins[child] += 4 + beats(history, child, scores[child], False)
    assert children[:, VISITS].tolist() == pytest.approx(visits, abs=1)  # Equal bounds may be taken in either order.
    assert most_visited(search_tree) == children[np.argmax(scores), MOVE]

"""Comparing two corpora, or two trees."""

import json

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from gvae import InputError, SyntaxSpace
from gvae.latent import comparison

ACTIVE = ["A boy rides a horse.", "The old cook stirred the soup.", "Owls hunt mice.", "A girl fed the small goat."]
PASSIVE = ["The cake was baked by Ann.", "The door was shut.", "Mice are hunted.", "The soup was stirred slowly."]


def rules_of(space, sentences):
    phrases = [node for tree in space.parse(sentences) for node in tree.nodes() if node.children]
    return [f"{node.label} -> {' '.join(child.label for child in node.children)}" for node in phrases]


def test_rules_are_ranked_by_log_likelihood_and_shown_in_a_sentence_that_has_them(space):
    result = space.compare(ACTIVE * 3, PASSIVE * 2, rules=100)
    assert result.n_sentences == (12, 8) and result.mean_words == (5, 4.5)
    assert [rule.keyness for rule in result.rules] == sorted((rule.keyness for rule in result.rules), reverse=True)
    for rule, share_a, share_b, keyness, example in result.rules:
        rivals = [
            [other for other in rules_of(space, corpus) if other.split()[0] == rule.split()[0]]
            for corpus in (ACTIVE * 3, PASSIVE * 2)
        ]
        counts = [(each.count(rule), len(each) - each.count(rule)) for each in rivals]
        assert [share_a, share_b] == [each.count(rule) / len(each) for each in rivals]
        assert keyness == pytest.approx(chi2_contingency(counts, correction=False, lambda_=0)[0], abs=1e-5)
        assert example in (ACTIVE if share_a > share_b else PASSIVE) and rule in rules_of(space, [example])
    assert ("VP -> VBD VP", 0) in [rule[:2] for rule in result.rules[:3]]


def test_size_and_length_alone_make_no_difference_in_diversity(space, clauses):
    rng = np.random.default_rng(0)
    short = [clause for clause in clauses if clause.count("PP") == 0]
    longer = [clause for clause in clauses if len(space.structure(clause).tags()) > 10]
    small, large = rng.choice(short, 60).tolist(), rng.choice(short, 600).tolist() + longer * 20
    assert space.diversity(small).distinct_share > 3 * space.diversity(large).distinct_share
    result = space.compare(small, large)
    assert result.n_drawn == 30
    for contrast in (result.distinct_share, result.mean_distance):
        assert contrast.difference.low < 0 < contrast.difference.high


def test_a_real_difference_lies_outside_the_interval(space, clauses):
    one_for_each_length = {len(space.structure(clause).tags()): clause for clause in clauses}
    result = space.compare(clauses * 2, list(one_for_each_length.values()) * 20)
    assert result.distinct_share.difference.low > 0
    assert result == space.compare(clauses * 2, list(one_for_each_length.values()) * 20)


def test_a_large_corpus_is_sampled_for_diversity_but_counted_whole(space, clauses, monkeypatch):
    whole = space.compare(clauses, clauses[:20])
    monkeypatch.setattr("gvae.space.CHUNK_SIZE", 7)
    monkeypatch.setattr(comparison, "MAX_KEPT", 10)
    sampled = space.compare(iter(clauses), iter(clauses[:20]))
    assert sampled.rules == whole.rules and sampled.n_sentences == (48, 20) and sampled.n_drawn <= 5


def test_corpora_with_no_length_in_common_still_get_their_rules(space):
    result = space.compare(["Owls hoot."] * 3, ACTIVE)
    assert result.distinct_share is None and result.rules
    with pytest.raises(InputError, match="second corpus"):
        space.compare(ACTIVE, [])


def test_the_command_reports_a_bad_line_with_its_file(command, space, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(ACTIVE))
    (tmp_path / "b.txt").write_text("\n".join(["?!", *PASSIVE]))
    status, out, err = command("compare", "a=a.txt", "b=b.txt")
    expected = space.compare(ACTIVE, PASSIVE)
    assert status == 1 and "b.txt: line 1:" in err and expected.rules[0].rule in out and "95%" in out
    result = json.loads(command("compare", "a=a.txt", "b=b.txt", "format=json")[1])
    assert result["rules"][0] == expected.rules[0]._asdict()
    assert result["distinct_share"]["a"] == expected.distinct_share.a._asdict()
    assert "Cannot read 'none.txt'" in command("compare", "a=b.txt", "b=none.txt")[2].splitlines()[0]


def test_the_distance_counts_edits(command, space):
    a, b = "A boy rides a horse.", "DT JJ NN VBZ DT NNS"
    assert (space.distance(a, a), space.distance(a, b)) == (0, 2)
    assert command("similarity", f"a={a}", f"b={b}", "measure=distance")[:2] == (0, "2\n")
    assert "Did you mean distance" in command("similarity", "a=NN", "b=NN", "measure=distanse")[2]


@pytest.mark.parametrize("query", ["Did it rain?", "Who won", "You like it?"])
def test_a_question_finds_questions_before_headings(space, clauses, random_trees, query):
    question = "Why did the committee reject the proposal that the mayor had made in March?"
    items = ["Local news", *clauses, *random_trees(300, 0), question]
    assert space.distance(query, items[0]) < space.distance(query, question)
    assert space.search(query, items, k=1)[0].text == question
    assert space.search("Sports results", items, k=1)[0].text != question


def test_interpolate_says_when_an_end_is_not_its_input(command, space, monkeypatch):
    always = space.structure(ACTIVE[0]).skeleton()
    monkeypatch.setattr(SyntaxSpace, "decode", lambda _, z: [always] * len(z))
    status, _, err = command("interpolate", f"a={ACTIVE[0]}", "b=DT JJ NN VBZ DT NNS")
    assert status == 0 and "last tree is not the input b" in err and "distance 2" in err and "first" not in err

"""How two corpora differ in syntax: their diversity, at equal size and matched lengths, and their rules."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from gvae.errors import InputError, check_range
from gvae.latent.index import directions
from gvae.latent.variety import mean_cosine_distance
from gvae.syntax.tree import Tree

MAX_KEPT = 20_000  # Diversity is measured on a random sample of so many sentences, so that memory stays flat.
MAX_RULES = 1000
N_DRAWS = 200
_BAND_RATIO = 1.1  # Lengths match if they lie in one band of this width. Up to ten words, that means equal.
_INTERVAL = (2.5, 97.5)  # percentiles
_FEWEST_DRAWN = 2  # A distance needs a pair.


class Estimate(NamedTuple):
    """A mean over the draws, and its 95% interval."""

    value: float
    low: float
    high: float


class Contrast(NamedTuple):
    a: Estimate
    b: Estimate
    difference: Estimate  # a - b


class RuleDifference(NamedTuple):
    rule: str  # such as "NP -> DT NN"
    share_a: float  # of the phrases with its label, such as all NPs
    share_b: float
    keyness: float  # the log-likelihood ratio G2 (Dunning 1993)
    example: str  # the shortest sentence with the rule, from the corpus that uses it more


class Comparison(NamedTuple):
    n_sentences: tuple[int, int]
    mean_words: tuple[float, float]
    n_drawn: int  # from each corpus, in each draw; 0 if too few lengths match, and then the next two are None
    distinct_share: Contrast | None
    mean_distance: Contrast | None
    rules: list[RuleDifference]


class Profile(NamedTuple):
    """What a comparison needs to know of some sentences."""

    n_sentences: int
    n_words: int
    rule_counts: Counter[str]
    examples: dict[str, tuple[int, str]]  # by rule: the number of words, and the text
    kept: np.ndarray  # a record for each sentence that diversity is measured on: band, skeleton, direction


def profile(texts: Sequence[str], trees: Sequence[Tree], codes: np.ndarray, english: bool) -> Profile:
    lengths = [max(1, sum(not english or tag[0].isalpha() for tag in tree.tags())) for tree in trees]
    rule_counts: Counter[str] = Counter()
    examples: dict[str, tuple[int, str]] = {}
    for example, tree in sorted(zip(zip(lengths, texts, strict=True), trees, strict=True), key=lambda pair: pair[0]):
        for node in tree.nodes():
            if not node.is_leaf:
                rule = " ".join([node.label, "->", *(child.label for child in node.children)])
                rule_counts[rule] += 1
                examples.setdefault(rule, example)
    kept = np.empty(len(trees), [("band", "i8"), ("skeleton", "S8"), ("direction", "f4", codes.shape[1:])])
    kept["band"] = np.log(lengths) // math.log(_BAND_RATIO)
    kept["skeleton"] = [blake2b(str(tree.skeleton()).encode(), digest_size=8).digest() for tree in trees]
    kept["direction"] = directions(codes)
    return Profile(len(trees), sum(lengths), rule_counts, examples, kept)


def compare(parts_a: Iterable[Profile], parts_b: Iterable[Profile], n_rules: int, seed: int) -> Comparison:
    """Compare two corpora, each given as the profiles of its chunks."""
    check_range("rules", n_rules, 0, MAX_RULES, whole=True)
    check_range("seed", seed, 0, 2**63, whole=True)
    rng = np.random.default_rng(seed)
    a, b = _merge(parts_a, "first", rng), _merge(parts_b, "second", rng)
    return Comparison(
        (a.n_sentences, b.n_sentences),
        (a.n_words / a.n_sentences, b.n_words / b.n_sentences),
        *_matched_diversity(a.kept, b.kept, rng),
        _rule_differences(a, b)[:n_rules],
    )


def _merge(parts: Iterable[Profile], name: str, rng: np.random.Generator) -> Profile:
    """Sum the profiles. Each sentence gets a random ticket, and those with the lowest tickets are kept."""
    n_sentences, n_words, kept, tickets = 0, 0, None, np.empty(0)
    rule_counts: Counter[str] = Counter()
    examples: dict[str, tuple[int, str]] = {}
    for part in parts:
        n_sentences, n_words = n_sentences + part.n_sentences, n_words + part.n_words
        rule_counts.update(part.rule_counts)
        examples |= {rule: min(example, examples.get(rule, example)) for rule, example in part.examples.items()}
        tickets = np.concatenate([tickets, rng.random(part.n_sentences)])
        lowest = np.argsort(tickets)[:MAX_KEPT]
        kept, tickets = (part.kept if kept is None else np.concatenate([kept, part.kept]))[lowest], tickets[lowest]
    if kept is None or not n_sentences:
        raise InputError(f"The {name} corpus has nothing to compare. Give at least one item that the model can take.")
    return Profile(n_sentences, n_words, rule_counts, examples, kept)


def _matched_diversity(
    a: np.ndarray, b: np.ndarray, rng: np.random.Generator
) -> tuple[int, Contrast | None, Contrast | None]:
    """Draw, again and again, half of the sentences that can be paired by length.

    A bootstrap would repeat sentences, and so understate diversity. Halves drawn without replacement vary about
    as much as whole new samples would.
    """
    shared_bands = list((Counter(a["band"].tolist()) & Counter(b["band"].tolist())).elements())
    if len(shared_bands) < _FEWEST_DRAWN:
        return 0, None, None
    n_drawn = max(_FEWEST_DRAWN, len(shared_bands) // 2)
    rows_by_band = [{band: np.flatnonzero(kept["band"] == band) for band in set(shared_bands)} for kept in (a, b)]
    figures = np.empty((N_DRAWS, 2, 2))  # [draw, corpus, measure]
    for draw in range(N_DRAWS):
        quotas = Counter(rng.choice(shared_bands, n_drawn, replace=False).tolist())
        for side, kept in enumerate((a, b)):
            rows = np.concatenate(
                [rng.choice(rows_by_band[side][band], n, replace=False) for band, n in quotas.items()]
            )
            total = kept["direction"][rows].sum(0, dtype=np.float64)
            figures[draw, side] = len(np.unique(kept["skeleton"][rows])) / n_drawn, mean_cosine_distance(total, n_drawn)
    distinct_share, mean_distance = (
        Contrast(_estimate(of_a), _estimate(of_b), _estimate(of_a - of_b)) for of_a, of_b in figures.T
    )
    return n_drawn, distinct_share, mean_distance


def _estimate(draws: np.ndarray) -> Estimate:
    return Estimate(*np.round([draws.mean(), *np.percentile(draws, _INTERVAL)], 6).tolist())


def _rule_differences(a: Profile, b: Profile) -> list[RuleDifference]:
    """Return the rules whose shares differ, those that chance explains least first.

    A rate for each word or each sentence would mostly show that one corpus has longer sentences. A label that one
    corpus lacks has no shares there, and shows in the rules above it.
    """
    n_phrases: Counter[tuple[int, str]] = Counter()
    for side, corpus in enumerate((a, b)):
        for rule, count in corpus.rule_counts.items():
            n_phrases[side, rule.split()[0]] += count
    differences = []
    for rule in a.rule_counts | b.rule_counts:
        uses = np.array([a.rule_counts[rule], b.rule_counts[rule]])
        totals = np.array([n_phrases[side, rule.split()[0]] for side in range(2)])
        if not totals.all():
            continue
        share_a, share_b = (uses / totals).tolist()
        if share_a != share_b:
            _, example = (a if share_a > share_b else b).examples[rule]
            keyness = _log_likelihood_ratio(np.array([uses, totals - uses]))
            differences.append(RuleDifference(rule, share_a, share_b, keyness, example))
    return sorted(differences, key=lambda difference: (-difference.keyness, difference.rule))


def _log_likelihood_ratio(counts: np.ndarray) -> float:
    """Return G2 for a table of counts."""
    expected, seen = np.outer(counts.sum(1), counts.sum(0)) / counts.sum(), counts > 0
    return round(float(2 * counts[seen] @ np.log(counts[seen] / expected[seen])), 6)

"""Fit a generator: two passes over the trees, and then the arrays that `Model` reads."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from gvae.errors import InputError
from gvae.io.folder import Stored
from gvae.syntax.tree import Tree
from mcts_nlg.details.contexts import CONTEXTS
from mcts_nlg.english import lexicon
from mcts_nlg.fitting.habits import Habits, term_of
from mcts_nlg.fitting.mentions import Mention, is_noun, mention, trim, word
from mcts_nlg.fitting.phrases import Group, PhraseCounts, linked_term
from mcts_nlg.fitting.scenes import Scenes
from mcts_nlg.fitting.trigrams import fit_trigrams
from mcts_nlg.fitting.vocabulary import Vocabulary
from mcts_nlg.fitting.wordings import sound_wordings
from mcts_nlg.search.table import FIRST_NAMED, FOLLOWS, ID_LIMIT, TOGETHER, pack_key
from mcts_nlg.stored.model import PROSE, SUBJECTS_OWN
from mcts_nlg.stored.packing import pack_array, pack_lines

MIN_CLAUSES = 200
MAX_VOTES = 40  # groups kept for one context
_LINKED = ("pp", "beside", "detail")  # the families whose groups are a preposition and a noun
_LONGEST_PROSE, _LEAST_IN_PROSE = 24, (2, 3)  # tokens of a sentence; uses of a bigram and of a trigram


def fit_generator(trees: Callable[[], Iterable[Tree]], prose: Iterable[Tree] = ()) -> Stored:
    """Fit on the trees that `trees()` yields each time it is called. `prose` gives a second language model."""
    habits, spellings, n_first = Habits(), Counter[str](), Counter[str]()
    for tree in trees():
        first, *rest = tree.leaves()
        if not first.word:
            raise InputError("These trees have no words. Fit on trees with words, such as gvae.prepare writes.")
        n_first[word(first)] += 1
        spellings.update(leaf.word or "" for leaf in rest)
        habits.add(tree, Scenes(tree).scenes, _nouns(tree))
    if habits.n_clauses < MIN_CLAUSES:
        raise InputError(
            f"Only {habits.n_clauses} clauses with a subject, a verb and an object were found, and {MIN_CLAUSES} "
            "are needed. Give more trees, or use the bundled generator."
        )
    vocabulary, phrases, sentences = (
        Vocabulary(spellings, n_first),
        PhraseCounts(habits),
        [],
    )
    for tree in trees():
        if not _is_misread(tree):
            found = Scenes(tree)
            phrases.add(found.scenes, _nouns(tree), found.participles)
        sentences.append(vocabulary.encode(tree.leaves()))
    fitted = _Assembly(vocabulary, habits, phrases, fit_trigrams(sentences)).stored()
    general = [vocabulary.encode(leaves) for tree in prose if len(leaves := tree.leaves()) <= _LONGEST_PROSE]
    if not general:
        return fitted
    arrays, layout = _packed(_table_arrays(fit_trigrams(general, _LEAST_IN_PROSE)), PROSE)
    return Stored(fitted.settings | {"prose_layout": layout}, fitted.arrays | arrays)


def _table_arrays(entries: dict[int, int]) -> dict[str, np.ndarray]:
    keys = sorted(entries)
    steps = np.diff(np.array(keys, np.int64), prepend=0)
    return {"key_steps": steps, "values": np.array([entries[key] for key in keys], np.int32)}


def _packed(numbers: dict[str, np.ndarray], prefix: str = "") -> tuple[dict[str, np.ndarray], dict[str, list[Any]]]:
    """Return the arrays to store, and the type and shape of each."""
    layout = {name: [array.dtype.name, *array.shape] for name, array in numbers.items()}
    return {prefix + name: pack_array(array) for name, array in numbers.items()}, layout


def _is_misread(tree: Tree) -> bool:
    """Parsers often cut "a horse drawn carriage" in two, which would leave a rider "in a horse"."""
    pairs = (pair for node in tree.nodes() if node.label == "VP" for pair in itertools.pairwise(node.children))
    return any(verb.label == "VBN" and after.label == "NP" and is_noun(after.leaves()[0]) for verb, after in pairs)


def _nouns(tree: Tree) -> list[Mention]:
    """Return the sentence's noun phrases, each read from its outermost NP."""
    outermost = [
        c for node in tree.nodes() for p, c in enumerate(node.children) if c.label == "NP" and (p or node.label != "NP")
    ]
    nouns = [noun for phrase in outermost if (noun := mention(trim(phrase)[0]))]
    measured = {noun.names for noun in nouns if noun.measure}
    return [noun for noun in nouns if noun.measure or noun.names not in measured]


class _Assembly:
    """Numbers the terms, groups and wordings that are worth keeping."""

    def __init__(self, vocabulary: Vocabulary, habits: Habits, phrases: PhraseCounts, entries: dict[int, int]) -> None:
        self.vocabulary, self.habits, self.phrases, self.entries = vocabulary, habits, phrases, entries
        self.terms: defaultdict[str, int] = defaultdict(itertools.count(1).__next__, {"": 0})
        self.sections: defaultdict[str, int] = defaultdict(itertools.count(FIRST_NAMED).__next__)
        self.items: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        self.places: defaultdict[Group, int] = defaultdict(itertools.count(1).__next__)
        self.groups: dict[Group, int | None] = {}
        self.group_rows: list[tuple[int, int, int]] = []
        self.wording_rows: list[tuple[int, int, int, int]] = []
        self.wording_items: list[int] = []

    def stored(self) -> Stored:
        votes, rows = self._votes(), self._rows()
        for (a, b), count in self.habits.pairs.items():
            if count >= 2 and a in self.terms and b in self.terms:
                self.entries[pack_key(TOGETHER, 0, *sorted((self.terms[a], self.terms[b])))] = count
        for (first, second), count in self.phrases.sequences.items():
            if count >= 3 and first in self.places and second in self.places:
                self.entries[pack_key(FOLLOWS, 0, self.places[first], self.places[second])] = count
        if len(self.terms) >= ID_LIMIT:
            raise InputError(f"The corpus has over {ID_LIMIT:,} distinct terms. Fit on a part of it.")
        numbers = _table_arrays(self.entries) | {
            "votes": np.array(votes, np.int32).reshape(-1, 2),
            "rows": np.array(rows, np.int32),
            "groups": np.array([*self.group_rows, (len(self.wording_rows), 0, 0)], np.int32),
            "wordings": np.array([*self.wording_rows, (len(self.wording_items), 0, 0, 0)], np.int32),
            "wording_items": np.array(self.wording_items, np.int32),
        }
        arrays, layout = _packed(numbers)
        arrays |= {"words": pack_lines(self.vocabulary.spellings), "terms": pack_lines(self.terms)}
        arrays["items"] = pack_lines(self.items)
        settings = {"sections": dict(self.sections), "features": dict(self.habits.features)}
        return Stored(settings | {"n_trees": self.habits.pairs["", ""], "layout": layout}, arrays)

    def _key(self, section: str, terms: tuple[str, ...]) -> int:
        return pack_key(self.sections[section], *[*(self.terms[term] for term in terms), 0, 0][:3])

    def _votes(self) -> list[tuple[int, int]]:
        """Each context is a header (its number of groups, its total count) and then (group, count) rows."""
        least = {context.section: context.min_count for context in CONTEXTS}
        votes: list[tuple[int, int]] = []
        for (section, terms), counts in self.phrases.votes.items():
            kept = ((self._group(group), n) for group, n in counts.most_common() if n >= least[section])
            # The widest contexts also serve `include`, which may ask for any place.
            limit = None if section in ("place K", "scene K") else MAX_VOTES
            if rows := list(itertools.islice(((group, n) for group, n in kept if group is not None), limit)):
                self.entries[self._key(section, terms)] = len(votes)
                votes += [(len(rows), counts.total()), *rows]
        return votes

    def _rows(self) -> list[list[int]]:
        rows: list[list[int]] = []
        for (section, terms), row in self.habits.rows.items():
            if sum(row) >= 2 or (len(terms) == 1 and " " not in terms[0]):
                self.entries[self._key(section, terms)] = len(rows)
                rows.append(row)
        return rows

    def _group(self, group: Group) -> int | None:
        if group not in self.groups:
            counts = self.phrases.wordings[group]
            wordings = [w for w in sound_wordings(group, counts, self.habits) if self._is_spelt(w.nodes)]
            self.groups[group] = len(self.group_rows) if wordings else None
            if wordings:
                place = self.phrases.places.get(group)
                self.group_rows.append((len(self.wording_rows), counts.total(), self.places[place] if place else 0))
            for nodes, count, flags in wordings:
                self.wording_rows.append((len(self.wording_items), count, flags, self.terms[self._topic(group, nodes)]))
                self.wording_items += [self.items[item] for node in nodes for item in self._items(node)]
        return self.groups[group]

    def _topic(self, group: Group, nodes: tuple[Tree, ...]) -> str:
        """Return the term of a linked phrase, or of the last noun. In a compound such as "wet suit" it is the rarer."""
        if group[0] in _LINKED:
            return linked_term(group)
        leaves = [leaf for node in nodes for leaf in node.leaves() if term_of(leaf)]
        end = max((place + 1 for place, leaf in enumerate(leaves) if is_noun(leaf)), default=len(leaves))
        terms = [term_of(leaf) or "" for leaf in leaves[max(0, end - 2) : end]]
        terms = terms if lexicon.has("compound", " ".join(terms)) else terms[-1:]
        return min(terms, key=lambda term: self.habits.pairs["", term], default="")

    def _is_spelt(self, nodes: tuple[Tree, ...]) -> bool:
        spellings = {leaf.word for node in nodes for leaf in node.leaves()} - {SUBJECTS_OWN}
        return all(spelling in self.vocabulary.ids for spelling in spellings)

    def _items(self, node: Tree) -> Iterator[str]:
        """Yield "(NP", ")", and for a word its tag, spelling, term id and whether it takes "an"."""
        if node.word is not None:
            yield f"{node.label} {node.word} {self.terms[term_of(node) or '']} {int(lexicon.takes_an(node.word))}"
            return
        yield f"({node.label}"
        for child in node.children:
            yield from self._items(child)
        yield ")"

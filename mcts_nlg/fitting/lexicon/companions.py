"""What prose says beside a word: a noun's adjectives, and a verb's adverbs and short phrases."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed, lexicon
from mcts_nlg.fitting.lexicon.dictionaries import Line
from mcts_nlg.fitting.mentions import lemma_of, word

_LEAST_USES, _MOST_KEPT = 2, 8
_LEAST_VERBS = 6  # A phrase that follows this many verbs is about the event, and completes none of them.
_ADJECTIVE_SHARE = 0.04  # of a noun's adjectives
_LINKS = ("in", "at", "on", "during", "for", "with", "without", "over", "after")
_SHAPES = {("NN",), ("DT", "NN"), ("DT", "JJ", "NN"), ("JJ", "NN"), ("JJ", "NNS"), ("NNS",)}


class Companions:
    def __init__(self) -> None:
        self._tables: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, tree: Tree) -> None:
        for node in tree.nodes():
            labels = [child.label for child in node.children]
            if node.label == "NP" and labels[-2:] in (["JJ", "NN"], ["JJ", "NNS"]) and set(labels[:-2]) <= {"DT"}:
                self._add_adjective(*node.children[-2:])
            elif node.label == "VP" and labels[0].startswith("VB") and "VP" not in labels:
                self._add_verb(node.children)

    def _add_adjective(self, adjective: Tree, noun: Tree) -> None:
        if (
            adjective.word == word(adjective)
            and word(adjective) not in closed.POINTING_WORDS | closed.DENYING_ADJECTIVES
        ):
            self._tables["adjectives", lexicon.read_noun(word(noun))[0].singular][word(adjective)] += 1

    def _add_verb(self, nodes: tuple[Tree, ...]) -> None:
        base, last = lemma_of(nodes[0]), nodes[-1]
        if base == "be":
            return
        if last.label == "ADVP" and last.tags() == ["RB"] and last.text.endswith("ly"):
            self._tables["adverbs", base][last.text.lower()] += 1
        is_short = last.label == "PP" and len(last.children) == 2 and tuple(last.children[1].tags()) in _SHAPES
        follows_object = nodes[0].label == "VBN" or any(each.label == "NP" for each in nodes)
        if is_short and follows_object and last.text.islower() and word(last.children[0]) in _LINKS:
            words = [word(leaf) for leaf in last.leaves()]
            is_abstract = lexicon.read_noun(words[-1])[0].kind in ("time", "other")
            if is_abstract and not (
                closed.POINTING_WORDS | closed.DETERMINERS.keys() - {"a", "an", "the"}
            ).intersection(words):
                self._tables["adjuncts", base][" ".join(f"{leaf.label}/{leaf.word}" for leaf in last.leaves())] += 1

    def lines(self) -> Iterator[Line]:
        """Each line has the commonest companions, each followed by its count."""
        n_verbs = Counter(
            phrase for (table, _), counts in self._tables.items() if table == "adjuncts" for phrase in counts
        )
        for (table, key), counts in self._tables.items():
            least = max(_LEAST_USES + 1, _ADJECTIVE_SHARE * counts.total()) if table == "adjectives" else _LEAST_USES
            kept = [
                (each, n)
                for each, n in counts.most_common()
                if n >= least and (table != "adjuncts" or n_verbs[each] >= _LEAST_VERBS)
            ]
            if kept:
                yield table, key, *(str(field) for pair in kept[:_MOST_KEPT] for field in pair)

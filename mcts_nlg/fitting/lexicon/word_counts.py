"""How parsed text uses each word: its class, a noun's determiners, and where adjectives and adverbs stand."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed
from mcts_nlg.english.determiners import N_COLUMNS
from mcts_nlg.english.lexicon import ClassCounts
from mcts_nlg.english.usage import NameCounts, PlaceCounts
from mcts_nlg.fitting.lexicon.dictionaries import Line
from mcts_nlg.fitting.mentions import is_noun, lemma_of, mention, word

_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}
_LEAST_USES = 3
_ORDER_ROUNDS = 20


class WordCounts:
    def __init__(self) -> None:
        self._tables: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._determiners: defaultdict[str, list[int]] = defaultdict(lambda: [0] * N_COLUMNS)
        self._adjective_pairs: Counter[tuple[str, str]] = Counter()
        self._name_words: Counter[str] = Counter()

    def name_words(self) -> list[str]:
        """Return the words that are part of a name more than once."""
        return [name for name, count in self._name_words.items() if count > 1 and name.isalpha()]

    def add(self, tree: Tree) -> None:
        leaves = tree.leaves()
        self._name_words.update(word(leaf) for leaf in leaves if leaf.label.startswith("NNP"))
        for leaf in leaves[1:]:
            if leaf.label[:2] in _CLASSES and word(leaf).replace("-", "").isalpha():
                is_name = leaf.word != word(leaf)
                self._tables["classes", word(leaf)]["name" if is_name else _CLASSES[leaf.label[:2]]] += 1
        for first, second in itertools.pairwise(leaves):
            if first.label == "RB" and word(second) in closed.NEGATORS | closed.DO_FORMS:
                self._tables["places", word(first)]["before_not"] += 1
            if second.label == "RB" and word(first) in closed.NEGATORS:
                self._tables["places", word(second)]["after_not"] += 1
        for node in tree.nodes():
            for place, child in enumerate(node.children):
                if child.label == "NP":
                    self._add_noun_phrase(child, node, place)
                elif child.label == "ADVP" and len(child.children) == 1:
                    self._add_adverb(node, place)

    def add_adjectives(self, phrase: Tree) -> None:
        for first, second in itertools.pairwise(phrase.children):
            if first.label == second.label == "JJ":
                self._adjective_pairs[word(first), word(second)] += 1

    def _add_noun_phrase(self, phrase: Tree, parent: Tree, place: int) -> None:
        self.add_adjectives(phrase)
        following = parent.children[place + 1] if place + 1 < len(parent.children) else Tree("")
        if parent.label == "NP" and following.label == "PP":
            self._tables["attached", word(phrase.leaves()[-1])][word(following.children[0])] += 1
        before = parent.children[place - 1] if place else Tree("")
        after = lemma_of(before) if before.label.startswith("VB") else word(before)
        if after.isalpha() and [child.label for child in phrase.children] == ["NP", "PP"]:
            self._add_linked_noun(after, *phrase.children)
        if not all(child.is_leaf for child in phrase.children) or not is_noun(phrase.children[-1]):
            return
        if phrase.children[-1].label.startswith("NNP"):
            self._add_name(phrase, following)
        elif parent.label != "NP" and (noun := mention(phrase)):  # What follows a noun changes its article.
            is_modified = any(not is_noun(modifier) for modifier in noun.modifiers)
            # A preposition often takes a bare noun, as in "by car", which says nothing of the noun elsewhere.
            keys = [
                *([] if parent.label == "PP" else noun.names),
                *([f"{noun.names[-1]}<{after}"] if after.isalpha() else []),
                *([f"<{after}", "<"] if after.isalpha() and before.label.startswith("VB") else []),
            ]
            for key in () if is_modified else keys:
                self._determiners[key][noun.determiner] += 1

    def _add_linked_noun(self, after: str, core: Tree, link: Tree) -> None:
        """Count a noun between two words, as in "in conjunction with" and "lose sight of"."""
        noun = mention(core) if core.tags()[-1] == "NN" else None
        if noun and not noun.modifiers:
            self._determiners[f"{noun.names[-1]}<{after} {word(link.leaves()[0])}"][noun.determiner] += 1

    def _add_name(self, phrase: Tree, following: Tree) -> None:
        has_the = word(phrase.children[0]) == "the"
        words = phrase.children[has_the:]
        if any(not leaf.label.startswith("NNP") for leaf in words) or following.text.startswith("of "):
            return
        verb = word(following.children[0]) if following.label == "VP" else ""
        seen = ["the" if has_the else "bare"]
        seen += ["singular"] if verb in ("is", "was", "has") else ["plural"] if verb in ("are", "were", "have") else []
        self._tables["named", " ".join(map(word, words))].update(seen)
        if len(words) > 1:
            self._tables["named last", word(words[-1])].update(seen)

    def _add_adverb(self, parent: Tree, place: int) -> None:
        before, after = ([node.label for node in nodes] for nodes in (parent.children[:place], parent.children[place:]))
        if parent.label == "S" and "NP" in after:
            where = "front"
        elif "VP" in after or (parent.label == "VP" and not before):
            where = "middle"
        else:
            where = "end"
        if parent.label in ("S", "VP"):
            self._tables["places", word(parent.children[place].children[0])][where] += 1

    def lines(self) -> Iterator[Line]:
        fields = {
            "classes": ClassCounts._fields,
            "places": PlaceCounts._fields,
            "named": NameCounts._fields,
            "named last": NameCounts._fields,
        }
        for (table, key), counts in self._tables.items():
            if table == "attached":
                yield from self._attachments(key, counts)
            elif key and counts.total() >= _LEAST_USES:
                yield table, key, *(str(counts[name] or "") for name in fields[table])
        for name, row in self._determiners.items():
            if sum(row) >= _LEAST_USES:
                yield "determiners", name, *(str(count or "") for count in row)
        yield from self._adjective_order()

    def _attachments(self, noun: str, counts: Counter[str]) -> Iterator[Line]:
        for link, count in counts.items():
            if count >= _LEAST_USES and link in closed.PREPOSITIONS - {"of"}:
                yield "attached", f"{noun} {link}", str(count)

    def _adjective_order(self) -> Iterator[Line]:
        """Give each adjective a place from 0 to 100, nearer the noun than those that it follows."""
        pulls = defaultdict(list)
        for (first, second), count in self._adjective_pairs.items():
            pulls[first].append((second, -1, count))
            pulls[second].append((first, 1, count))
        places = dict.fromkeys(pulls, 0.0)
        for _ in range(_ORDER_ROUNDS):
            places = {
                own: sum((places[other] / 2 + side) * n for other, side, n in seen) / (1 + sum(n for *_, n in seen))
                for own, seen in pulls.items()
            }
        for adjective, place in places.items():
            if sum(count for *_, count in pulls[adjective]) >= _LEAST_USES:
                yield "order", adjective, str(round(50 + 25 * place))

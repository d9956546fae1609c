"""How running text uses a word: the evidence for countability and for stative verbs."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from gvae.syntax.tree import Tree
from mcts_nlg.english.closed import BE_FORMS, DETERMINERS, HAVE_FORMS, MODALS, PREPOSITIONS

_WORD = re.compile(r"[a-z]+(?:[-'][a-z]+)*|[.,;:?!)]")
_ENDS_PHRASE = PREPOSITIONS | MODALS | BE_FORMS | set(".,;:?!)") | {"that", "which", "who", "has", "had", "have"}
_CUES = {
    "counted": {"a", "an", "each", "every", "another"},
    "bare": {"of", "with", "for", "without", "some", "much", "more", "from", "into", "on", "about", "have", "has"},
    "determined": set(DETERMINERS) | PREPOSITIONS,
}
_KIND_NOUNS = {"kind", "kinds", "type", "types", "sort", "form", "breed", "variety", "species", "genus", "style"}


def count_usage(texts: Iterable[str]) -> Counter[tuple[str, str]]:
    """Count (use, word). The uses are those of `_CUES`, and: any, after_be, before_is, before_are."""
    counts: Counter[tuple[str, str]] = Counter()
    for text in texts:
        words = [".", ".", *_WORD.findall(text.lower()), "."]
        for earlier, before, word, after in zip(words, words[1:], words[2:], words[3:], strict=False):
            counts["any", word] += 1
            counts["after_be", word] += before in BE_FORMS
            counts["before_is", word] += after in ("is", "was") and before in ("the", "this")
            counts["before_are", word] += after in ("are", "were") and before in ("the", "these")
            if after in _ENDS_PHRASE and earlier not in _KIND_NOUNS:
                for use, cues in _CUES.items():
                    counts[use, word] += before in cues
    return counts


def count_forms(trees: Iterable[Tree]) -> Counter[tuple[str, str]]:
    """Count (use, word), from tags. The uses are singular, plural and participle."""
    counts: Counter[tuple[str, str]] = Counter()
    for tree in trees:
        for before, leaf in itertools.pairwise(tree.leaves()):
            if leaf.label in ("NN", "NNS"):
                counts["singular" if leaf.label == "NN" else "plural", leaf.word or ""] += 1
            elif leaf.label == "VBN" and (before.word in HAVE_FORMS or before.word in ("be", "been")):
                counts["participle", leaf.word or ""] += 1
    return counts

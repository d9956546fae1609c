"""The one tree convention: that of the caption trees, which is the original Penn Treebank's.

ROOT is on top; there are no function tags, traces or NML; hyphenated words are whole; every label is in
`TAGS` or `PHRASES`; and the sentence has a closing mark.
"""

import difflib
import re
from functools import lru_cache

from gvae.errors import MAX_QUOTED, InputError, quote
from gvae.syntax.tree import CLOSING_MARK, PHRASES, ROOT, TAGS, Tree

QUESTIONS = frozenset({"SQ", "SBARQ"})
_TOP_LABELS = frozenset({"", ROOT, "TOP", "S1"})
_AFTER_CLOSING_MARK = frozenset({"''", "-RRB-"})
_HYPHEN, _TRACE, _STRAIGHT_QUOTE, _NOMINAL = "HYPH", "-NONE-", '"', "NML"
# Labels of later treebanks (OntoNotes, the English Web Treebank, Switchboard), and ours for them.
_TAG_ALIASES = {
    "ADD": "NN",
    "AFX": "JJ",
    "AUXG": "VBG",
    "BES": "VBZ",
    "HVS": "VBZ",
    "GW": "FW",
    "XX": "FW",
    "NFP": ":",
    "'": "''",
    "`": "``",
    "-LSB-": "-LRB-",
    "-LCB-": "-LRB-",
    "-RSB-": "-RRB-",
    "-RCB-": "-RRB-",
}
_OTHER_PHRASES = frozenset("CAPTION CIT EDITED EMBED HEADING IP META REF RM RS SU TITLE TYPO XXX".split())
# What transcribers add to speech: turns and speakers, the edges of a repair, the end of a unit. None is a word.
_CODE = "CODE"
_MARKUP_TAGS = frozenset({_TRACE, _CODE, "-DFL-", "IP", "RM", "RS", "SU"})
# Charniak's parser tags every form of be, have and do as AUX. Those not listed are VBP, or VB where a base form is due.
_AUXILIARY = "AUX"
_AUXILIARY_TAGS = {
    **dict.fromkeys(("is", "'s", "has", "does"), "VBZ"),
    **dict.fromkeys(("was", "were", "had", "did", "'d"), "VBD"),
    **dict.fromkeys(("been", "done"), "VBN"),
    "be": "VB",
}
_KNOWN_PARENTS = PHRASES | TAGS | _TOP_LABELS | _OTHER_PHRASES | {_NOMINAL, _AUXILIARY, *_TAG_ALIASES}
_TAG_OF_BARE_WORD = {"ADJP": "JJ", "ADVP": "RB", "PP": "IN", "VP": "VB", "PRT": "RP", "INTJ": "UH"}


def normalise(tree: Tree, partial: bool = False) -> Tree:
    """Return `tree`, with or without words, in the convention. Doing it twice changes nothing.

    With `partial`, empty phrases such as `(NP)` are kept; otherwise they are refused, as is an unknown label.
    """
    top = tree.children if tree.label == ROOT else ()
    if not top or not all(map(_conforms, top)):
        worded = any(leaf.word for leaf in tree.leaves())
        top = tuple(_Converter(partial, worded).convert(Tree(ROOT, (tree,)), modifier=False))
    if not top:
        raise InputError(f"The tree {quote(tree)} has no words or tags. Write one such as (NP DT NN).")
    return close(Tree(ROOT, top))


def is_markup(tree: Tree) -> bool:
    """Tell whether a tree holds no sentence, but only traces and a transcriber's marks, as `(CODE SpeakerA1)` does."""
    if tree.word is not None:
        return _plain(tree.label) in _MARKUP_TAGS
    return tree.label == _CODE or (bool(tree.children) and all(map(is_markup, tree.children)))


def close(tree: Tree, mark: str | None = None) -> Tree:
    """Return a tree under ROOT with a closing mark, which, if missing, becomes its top phrase's last child.

    Its word is `mark`, or else "?" for a question, "." for the rest, and none in a skeleton.
    """
    top = tree.children[0] if len(tree.children) == 1 and tree.children[0].word is None else tree
    if not top.children or _is_closed(top):
        return tree
    if mark is None:
        worded = any(node.word for node in top.nodes())
        mark = "" if not worded else "?" if top.label in QUESTIONS else "."
    closed = Tree(top.label, (*top.children, Tree(CLOSING_MARK, (), mark)))
    return closed if top is tree else Tree(ROOT, (closed,))


def _is_closed(top: Tree) -> bool:
    pending = [top]
    while pending:
        node = pending.pop()
        if not node.children and node.label not in _AFTER_CLOSING_MARK:
            return node.label == CLOSING_MARK
        pending += node.children
    return False


def _conforms(node: Tree) -> bool:
    label, children, word = node
    if word is not None:
        return label in TAGS
    return label in PHRASES and bool(children) and all(map(_conforms, children))


@lru_cache(maxsize=4096)
def _plain(label: str) -> str:
    """Drop function tags, indices and alternatives: NP-SBJ-1, PP=2, ADVP|PRT."""
    return label if label.startswith("-") else re.split(r"[-=|^]", label.lstrip("^"))[0]


class _Converter:
    """Converts one tree from left to right, which is how straight quotes are paired."""

    def __init__(self, partial: bool, worded: bool) -> None:
        self.partial = partial
        self.worded = worded
        self.in_quotes = False
        self.awaits_base_form = False

    def convert(self, node: Tree, modifier: bool) -> list[Tree]:
        """Return the nodes that take the place of `node`. A `modifier` stands before a noun in its phrase."""
        label = _plain(node.label)
        if node.word is not None:
            return self._leaf(label, node.word)
        if label == _CODE:
            return []
        if not node.children and label in (*_TAG_ALIASES, _HYPHEN, _AUXILIARY):
            return self._leaf(label, "")
        if label not in _KNOWN_PARENTS:
            raise InputError(f"{quote(node.label)} is not a Penn Treebank phrase label. {_nearest(label, PHRASES)}")
        if not node.children:
            return self._empty_phrase(label)
        if self.worded and len(node.children) == 1 and (only := node.children[0]).word == "" and only.label not in TAGS:
            return [Tree(_TAG_OF_BARE_WORD.get(label, "NN"), (), only.label)]  # A slip such as (ADJP fit).
        pieces = self._children(node, label, modifier)
        children = _join_hyphens(pieces)
        if modifier and len(children) == 1 < len(pieces) and label != "NP":
            return [children[0] if children[0].label in ("NNP", "CD") else children[0]._replace(label="JJ")]
        label = "X" if label in _OTHER_PHRASES else label
        # Losing a trace can leave a phrase around nothing but a phrase of its own kind.
        repeated = len(children) == 1 < len(node.children) and children[0].label == label
        return children if label not in PHRASES or not children or repeated else [Tree(label, tuple(children))]

    def _children(self, node: Tree, label: str, modifier: bool) -> list[Tree]:
        last = len(node.children) - 1
        is_nominal = label in ("NP", _NOMINAL)
        pieces: list[Tree] = []
        for place, child in enumerate(node.children):
            before_noun = is_nominal and place < last and node.children[last].is_leaf
            pieces += self.convert(child, before_noun or (modifier and last == 0))
        return pieces

    def _empty_phrase(self, label: str) -> list[Tree]:
        if label not in PHRASES:
            return []
        if not self.partial:
            raise InputError(f"The phrase ({label}) is empty. Put tags in it; only like= takes empty phrases.")
        return [Tree(label)]

    def _leaf(self, tag: str, word: str) -> list[Tree]:
        if tag in _MARKUP_TAGS:
            return []
        if tag == _AUXILIARY:
            tag = _AUXILIARY_TAGS.get(word.lower(), "VB" if self.awaits_base_form else "VBP")
        if tag.startswith(("VB", "MD", "TO")):
            self.awaits_base_form = tag in ("MD", "TO") or word.lower() in ("do", "does", "did")
        if tag == _STRAIGHT_QUOTE:
            tag = "''" if self.in_quotes else "``"
        tag = _TAG_ALIASES.get(tag, tag)
        if tag in ("``", "''"):
            self.in_quotes = tag == "``"
            word = tag if word in ('"', "“", "”") else word
        if tag not in TAGS and tag != _HYPHEN:
            raise InputError(f"{quote(tag)} is not a Penn Treebank tag. {_nearest(tag, TAGS)}")
        return [Tree(tag, (), word)]


def _nearest(label: str, labels: frozenset[str]) -> str:
    nearest = difflib.get_close_matches(label[:MAX_QUOTED].upper(), sorted(labels), n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Use one of: {' '.join(sorted(labels))}"


def _join_hyphens(pieces: list[Tree]) -> list[Tree]:
    """Make one word of each word, hyphen and word. A hyphen anywhere else is a dash."""
    joined: list[Tree] = []
    remaining = pieces[::-1]
    while remaining:
        piece = remaining.pop()
        if piece.label != _HYPHEN:
            joined.append(piece)
        elif joined and remaining and (left := _lone_word(joined[-1])) and (right := _lone_word(remaining[-1])):
            remaining.pop()
            joined[-1] = _compound(left, right)
        else:
            joined.append(piece._replace(label=":"))
    return joined


def _lone_word(node: Tree) -> Tree | None:
    while len(node.children) == 1:
        node = node.children[0]
    return node if node.is_leaf and node.label[0].isalpha() and node.label != _HYPHEN else None


def _compound(left: Tree, right: Tree) -> Tree:
    if right.label.startswith(("NN", "JJ")) or right.label == left.label:
        tag = right.label
    else:
        tag = "NN" if right.label in ("RP", "IN") else "JJ"
    return Tree(tag, (), f"{left.word}-{right.word}" if left.word else "")

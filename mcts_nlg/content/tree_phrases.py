"""The phrases of a parsed clause: their kind, their commas, and the other places where they could stand."""

from collections.abc import Iterator

from gvae.syntax.tree import Tree
from mcts_nlg.content import names
from mcts_nlg.content.graph import Phrase
from mcts_nlg.content.layout import MARKS
from mcts_nlg.content.phrases import adverb_places, is_manner
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.leaves import Nodes, plain, text_of, words_of

_PAUSES = (",", ":")
_EDGES = {"front", "end"}


def is_time(node: Tree) -> bool:
    """Is this noun phrase a time, such as "last week" or "Monday", rather than an object?"""
    words = words_of([node])
    if node.label != "NP" or len(words) > 4 or any(tag in ("IN", "POS", "PRP$") for tag in node.tags()):
        return False
    is_span = lexicon.read_noun(words[-1])[0].kind == "time" or words[-1] == "time"
    is_day = words[-1].endswith("day") and node.tags()[-1] == "NNP"
    return (
        is_day
        or words[-1] in closed.DAY_WORDS
        or (is_span and len(words) > 1 and words[0] in {*closed.TIME_WORDS, "that", "one"})
    )


def kind_of(node: Tree) -> str:
    words = words_of([node])
    if node.label == "PP":
        last = node.leaves()[-1] if len(words) <= 5 else node.leaves()[0]
        is_dated = (
            bool(names.YEAR.fullmatch(words[-1]))
            or words[-1] in closed.MONTHS
            or lexicon.read_noun(plain(last.word))[0].kind == "time"
        )
        if words[0] in closed.TIME_LINKS or (is_dated and words[0] in ("in", "on", "at", "by", "for")):
            return "time"
        return "place" if words[0] in closed.PLACE_LINKS else "reason" if words[0] in ("because", "due") else "other"
    if node.label == "SBAR" and words[0] in closed.SUBORDINATORS:
        return closed.SUBORDINATORS[words[0]]
    if node.label in ("ADVP", "RB"):
        return "time" if words[-1] in closed.TIME_WORDS else "place" if words[-1] in closed.PLACE_ADVERBS else "manner"
    return "time" if is_time(node) else "complement"


def grouped(nodes: list[Tree], closes: bool) -> Iterator[tuple[Nodes, Nodes, Nodes]]:
    """Yield each phrase with the commas before and after it. If `closes`, a comma goes with the phrase before it."""
    before: list[Tree] = []
    place = 0
    while place < len(nodes):
        if nodes[place].label in _PAUSES and place + 1 < len(nodes):
            before.append(nodes[place])
            place += 1
            continue
        end = _end_of_brackets(nodes, place)
        after = (
            nodes[end : end + 1]
            if nodes[end : end + 1] and nodes[end].label in _PAUSES and (closes or end + 1 == len(nodes))
            else []
        )
        yield tuple(before), tuple(nodes[place:end]), tuple(after)
        before, place = [], end + len(after)


def _end_of_brackets(nodes: list[Tree], place: int) -> int:
    """Keep all that stands in quotes or brackets together."""
    closer = {"``": "''", "-LRB-": "-RRB-"}.get(nodes[place].label)
    return (
        next((end + 1 for end in range(place + 1, len(nodes)) if nodes[end].label == closer), len(nodes))
        if closer
        else place + 1
    )


def phrase_of(before: Nodes, nodes: Nodes, after: Nodes, place: str) -> Phrase:
    kind = kind_of(nodes[0]) if len(nodes) == 1 else "complement"
    if place == "front" and _opens(nodes[0], kind):
        kind = "opener"
    elif place != "end" and kind == "complement":
        kind = "other"
    others = _other_places(nodes[0], words_of(nodes), kind, place)
    return Phrase(text_of(nodes), kind, nodes, place=place, other_places=others, commas=(before, after))


def _opens(node: Tree, kind: str) -> bool:
    """Is it a word such as "but" or "well", which stays first whatever else moves?"""
    if node.label in ("ADVP", "RB"):
        return words_of([node])[0] in ("so", "yet", "well")
    return kind == "complement" and (node.label in ("CC", "INTJ", "UH", "IN", "NP") or node.label in MARKS)


def _other_places(node: Tree, words: list[str], kind: str, place: str) -> tuple[str, ...]:
    """An adverb inside the clause may go to either edge. Other phrases only go from one edge to the other."""
    is_adverb = node.label == "ADVP" and len(words) == 1 and kind != "opener" and any(usage.place_counts(words[0]))
    if is_adverb and (place != "end" or is_manner(words[0]) or kind == "time"):
        return tuple(other for other in adverb_places(words[0]) if other != place and {place, other} & _EDGES)
    is_free = kind in ("time", "place", "reason") or (node.label == "SBAR" and kind == "other" and words[0] != "as")
    if place == "front" and (is_free or node.label == "PP"):
        return ("end",)
    return ("front",) if place == "end" and is_free and node.label != "ADVP" and words[0] != "so" else ()

"""Which of the corpus's phrases are sound enough to be used again, and with which number."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from gvae.syntax.tree import Tree
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.determiners import BARE, COUNTED, DEFINITE
from mcts_nlg.fitting.habits import Habits
from mcts_nlg.fitting.mentions import is_noun, mention, word
from mcts_nlg.fitting.phrases import Group, Nodes
from mcts_nlg.stored.model import FOR_MANY, FOR_ONE, NEUTRAL, SUBJECTS_OWN

MAX_WORDINGS = 14
_ANY_NUMBER = ("pp", "compound", "manner", "owner", "partner", "of")
_INTRODUCING = ("attire", "detail", "partner")  # They bring in something new, which "the" cannot.
# A phrase that ends in one of these tells nothing.
_VAGUE = tuple(
    f" {ending}"
    for ending in "a room, the room, small room, large room, dark room, lit room, a area, the area, open area, "
    "like area, a building, a person, people, a shirt, with hair, the day, the dark, direction".split(", ")
)
_PLACING, _CONTACT_LINKS = ("pp", "beside"), ("on", "in", "at")
_USUAL_PLURAL = 0.15  # of a group's uses
_MEASURE_WORDS = ("a", "large", "small")
_BAD_TAGS = {"WDT", "WP", "WRB", "FW", "UH", "SYM", "LS", "EX", ":", "``", "''", "-LRB-", "-RRB-", "$", "#", "."}


class Wording(NamedTuple):
    nodes: Nodes
    n_seen: int
    flags: int  # FOR_ONE, FOR_MANY and NEUTRAL


def sound_wordings(group: Group, counts: Counter[tuple[Nodes, bool]], habits: Habits) -> list[Wording]:
    """Return the commonest wordings of a group. Past the first few, only a new shape earns a place."""
    totals: Counter[Nodes] = Counter()
    for (nodes, _), count in counts.items():
        totals[nodes] += count
    kept: list[Wording] = []
    shapes = set()
    for nodes, total in totals.most_common():
        shape = tuple(node.skeleton() for node in nodes)
        is_wanted = len(kept) < MAX_WORDINGS and (len(kept) < 6 or shape not in shapes)
        if total >= 2 and is_wanted and _is_sound(Tree("X", nodes), group[0], total / totals.total(), habits):
            shapes.add(shape)
            content = {word(leaf) for node in nodes for leaf in node.leaves() if leaf.label not in ("IN", "DT", "CC")}
            numbers = _numbers(group[0], counts[nodes, False], counts[nodes, True])
            kept.append(Wording(nodes, total, numbers | NEUTRAL * (content <= closed.NEUTRAL_WORDS)))
    return kept


def _numbers(family: str, n_one: int, n_many: int) -> int:
    total = n_one + n_many
    if family in _ANY_NUMBER:
        return FOR_ONE | FOR_MANY
    least_one, least_many = (0.1, 0.02) if family == "adjective" else (0.6, 0.2)
    return FOR_ONE * (n_one >= least_one * total) | FOR_MANY * (n_many >= least_many * total)


def _is_sound(phrase: Tree, family: str, share: float, habits: Habits) -> bool:
    leaves = phrase.leaves()
    if f" {phrase.text}".endswith(_VAGUE) or (family in _INTRODUCING and "the" in map(word, leaves)):
        return False
    if any(habits.is_split(first, second) for first, second in pairwise(leaves)):
        return False
    if family in _PLACING and share < _USUAL_PLURAL and _is_several_places(leaves):
        return False
    if family == "compound" and closed.MEASURES.intersection(map(word, leaves)):
        return False  # "a couple people"
    if family == "of" and "of" in map(word, leaves[1:]):
        return False
    if family == "measure" and not all(word(leaf) in _MEASURE_WORDS for leaf in leaves[:-1] or leaves):
        return False
    for leaf in leaves:
        spelling = word(leaf)
        if leaf.label in _BAD_TAGS or spelling in closed.POINTING_WORDS or spelling in closed.DENYING_ADJECTIVES:
            return False
        if spelling in closed.DETERMINERS and spelling not in ("a", "the", "some") and not leaf.label.startswith("PRP"):
            return False
        if leaf.label[:2] in ("NN", "JJ") and (spelling in closed.TIME_ADVERBS or not _is_a_word(leaf, habits)):
            return False
    for parent in phrase.nodes():
        for place, node in enumerate(parent.children):
            has_of = place == 0 and len(parent.children) > 1 and parent.children[1].text.startswith("of ")
            is_base = node.label == "NP" and node.children[0].label != "NP"
            if is_base and family != "measure" and not _is_whole_noun_phrase(node, has_of, share, habits):
                return False
    return True


def _is_several_places(leaves: list[Tree]) -> bool:
    """One thing is not "on tables", though it may be "in the mountains"."""
    return word(leaves[0]) in _CONTACT_LINKS and leaves[-1].label == "NNS"


def _is_a_word(leaf: Tree, habits: Habits) -> bool:
    """A slip of the pen is rare in the corpus and absent from the lexicon. Names are never added."""
    spelling = word(leaf)
    lemma = lexicon.read_noun(spelling)[0].singular if is_noun(leaf) else spelling
    is_listed = any(lexicon.has(table, lemma.rpartition("-")[2]) for table in ("noun", "adjective"))
    return is_listed or (habits.pairs["", lemma] >= 20 and leaf.label in ("NN", "NNS", "JJR"))


def _is_whole_noun_phrase(phrase: Tree, has_of: bool, share: float, habits: Habits) -> bool:
    if {"IN", "RP"} & set(phrase.tags()) or phrase.tags() == ["PRP", "POS"]:
        return False
    if phrase.children[-1].label == "POS":
        phrase = Tree("NP", phrase.children[:-1])
    if word(phrase.children[0]) in (SUBJECTS_OWN, "it", "them") and len(phrase.children) == 1:
        return phrase.children[0].label == "PRP"
    if (noun := mention(phrase)) is None:
        return False
    name = noun.names[-1]
    if not has_of and habits.with_of[name] > 0.5 * habits.pairs["", name]:
        return False  # "on the side"
    uses = habits.rows.get(("noun", (name,)), [0] * 4)
    if noun.plural:
        return word(phrase.children[0]) != "a"
    if noun.determiner == BARE:  # "at night" and "with cheese", but not "on table"
        return has_of or uses[BARE] > 1.5 * uses[COUNTED] and (share > 0.2 or "mass" in lexicon.noun(name).traits)
    return noun.determiner != COUNTED or uses[COUNTED] >= 0.2 * uses[BARE] + 0.05 * uses[DEFINITE]

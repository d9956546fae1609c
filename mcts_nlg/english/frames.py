"""What can follow a verb: from its counts in prose, and from WordNet's frames where those are few."""

import functools
import re
from typing import NamedTuple

from mcts_nlg.english import lexicon

_CACHED = 1 << 14
# A frame that WordNet lacks needs this many uses, and this share of the verb's uses.
_LEAST_USES, _LEAST_SHARE = 4, 0.03
LISTED_SHARE = 0.01  # what a frame counts for if only WordNet has it

# Two objects are usual with this many uses, this share of the verb's uses, and these odds against "to" or "for".
_LEAST_DATIVES, _DATIVE_SHARE, _DATIVE_ODDS = 3, 0.005, 0.17
_PERSON_SHARE = 0.5
WELL_SEEN = 300  # With this many uses, prose would show a frame that the verb has.
_SYLLABLE = re.compile("[aeiouy]+")
_LATINATE = re.compile("a[bcdfprst]|co[mn]|de|dis|ex|in|pr[eo]|re|sub|trans")


class Dative(NamedTuple):
    readiness: str  # usual, rare, possible (if it is asked for), or "" for never
    link: str  # "to" or "for": how the recipient is said otherwise


class FrameCounts(NamedTuple):
    total: int
    passive: int
    passive_to: int  # was asked to leave
    progressive: int
    alone: int  # sleeps
    preposition: int  # sits on a mat
    object: int  # eats bread
    two_objects: int  # gives him a coin
    adjective: int  # seems happy
    to: int  # wants to leave
    ing: int  # enjoys swimming
    that: int  # says that it rains
    whether: int  # wonders whether it rains
    object_to: int  # asks him to leave
    object_bare: int  # lets him leave
    object_ing: int  # sees him leaving
    object_adjective: int  # paints it red
    object_that: int  # tells him that it rains


class LinkCounts(NamedTuple):
    """The uses of a verb with one small word, such as "up" or "in"."""

    particle: int  # picks up a box
    preposition: int  # lives in Leeds
    active_past: int  # lived in Leeds
    passive: int  # based in Leeds
    passive_present: int  # is based in Leeds
    passive_past: int  # was born in Leeds
    after_object: int  # puts it in a box
    after_person: int  # asks him for a box


@functools.lru_cache(_CACHED)
def frame_counts(base: str) -> FrameCounts:
    return FrameCounts(*lexicon.counts("frames", base, len(FrameCounts._fields)))


def link_counts(base: str, link: str) -> LinkCounts:
    return LinkCounts(*lexicon.counts("link", f"{base} {link}", len(LinkCounts._fields)))


def share(base: str, frame: str) -> float:
    """Return how much of a verb's use is in a frame that `FrameCounts` names: 0 if it does not have the frame."""
    counts = frame_counts(base)
    seen = getattr(counts, frame) / max(counts.total, 1)
    if frame in lexicon.verb(base).traits:
        return max(seen, LISTED_SHARE)
    return seen if getattr(counts, frame) >= _LEAST_USES and seen >= _LEAST_SHARE else 0


def intransitive_share(base: str) -> float:
    """Return how often the verb has nothing that could be an object, in the active or as a passive's subject."""
    counts = frame_counts(base)
    without, with_one = counts.alone + counts.preposition, counts.object + counts.two_objects + counts.passive
    traits = lexicon.verb(base).traits
    guess = 0 if "needs_object" in traits else 1 if "seldom_passive" in traits else 0.4
    return (without + _LEAST_USES * guess) / (without + with_one + _LEAST_USES)


def is_linking(base: str) -> bool:
    """Does prose have an adjective after it, as in "looks tired"?"""
    return base == "be" or share(base, "adjective") > LISTED_SHARE


def takes_second_noun(base: str) -> bool:
    """May another noun follow its object, as in "gives him a coin" and "calls him a fool"?"""
    return bool(share(base, "two_objects") or share(base, "object_adjective"))


def takes_from(base: str) -> bool:
    """Is a person the verb's own object before "for"? To "ask Bob a question" is then not to ask one "for Bob"."""
    counts = link_counts(base, "for")
    return counts.after_person >= max(_LEAST_DATIVES, _PERSON_SHARE * counts.after_object)


@functools.lru_cache(_CACHED)
def double_object(base: str) -> Dative:
    """Return how readily a verb takes its recipient as a first object, as in "give him a coin"."""
    counts, traits = frame_counts(base), lexicon.verb(base).traits
    n_to, n_for = (link_counts(base, link).after_object for link in ("to", "for"))
    link = "to" if traits & {"dative", "transfer"} or n_to > n_for else "for"
    n_linked = n_to if link == "to" else n_for
    is_seen = counts.two_objects >= max(_LEAST_DATIVES, _DATIVE_SHARE * counts.total, _DATIVE_ODDS * n_linked)
    is_short = len(_SYLLABLE.findall(base.removesuffix("e"))) == 1
    if "no_passive" in traits or (
        share(base, "object_adjective") > LISTED_SHARE and 2 * counts.object_adjective > counts.two_objects
    ):
        return Dative("", "")  # "cost him a coin", "call him a fool"
    if link == "for" and takes_from(base):
        return Dative("", "")
    if is_seen and (n_linked or "dative" in traits or "two_objects" in traits):
        return Dative("usual", link)
    # Verbs of sending take it if they are not from Latin: "ship" does, and "donate" does not.
    is_sending = "dative" in traits and ("two_objects" in traits or (is_short and "needs_object" in traits))
    is_native = is_short or not _LATINATE.match(base)
    if is_sending and is_native and counts.total < WELL_SEEN:
        return Dative("rare", link)
    is_for_someone = link == "for" and "seldom_passive" not in traits
    if "two_objects" in traits or (is_short and (is_for_someone or "transfer" in traits)):
        return Dative("possible", link)
    return Dative("", "")

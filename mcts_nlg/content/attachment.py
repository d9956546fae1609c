"""Whether a phrase after an object belongs to that noun or to the verb. It matters once the noun moves."""

from gvae.syntax.tree import Tree
from mcts_nlg.content.tree_phrases import is_time, kind_of
from mcts_nlg.english import closed, frames, lexicon
from mcts_nlg.english.leaves import node, plain, words_of

_VERB_ODDS = 8  # how much more a verb must draw a preposition than a noun does, to take the phrase from it
_LEAST_LINKS = 3
_SELECTED = 0.1  # of its uses, for a verb to claim a clause after its object
_NEEDED = 0.15  # of its uses with an object
_EITHER_WAY = set("in at on from for around near about with against via to across over under".split())


def lifted(phrase: Tree, verb: str) -> list[Tree]:
    """Take from the end of an object the phrases that belong to its verb. Parsers give too many to the noun."""
    if phrase.label != "NP" or len(phrase.children) < 2 or phrase.children[0].label != "NP":
        return [phrase]
    *kept, last = phrase.children
    if (
        any(child.label in ("CC", ",") for child in kept)
        or kept[-1].tags()[-1] == "POS"
        or not _suits_verb(kept[-1].leaves()[-1], last, verb)
    ):
        return [phrase]
    return [*lifted(kept[0] if len(kept) == 1 else Tree("NP", tuple(kept)), verb), last]


def lifted_from_agent(phrase: Tree, verb: str) -> list[Tree]:
    if phrase.label != "PP" or len(phrase.children) != 2 or plain(phrase.children[0].word) != "by":
        return [phrase]
    if _is_whose_place(phrase.children[1]):
        return [phrase]
    agent, *rest = lifted(phrase.children[1], verb)
    return [Tree("PP", (phrase.children[0], agent)), *rest]


def _is_whose_place(agent: Tree) -> bool:
    """Is this "activists in both parties"? People are often known by where they are, whatever the verb."""
    if [child.label for child in agent.children] != ["NP", "PP"] or kind_of(agent.children[1]) == "time":
        return False
    noun, phrase = words_of(agent.children[:1])[-1], words_of(agent.children[1:])
    link, place = phrase[0], phrase[-1]
    is_people = lexicon.read_noun(noun)[0].kind in lexicon.PEOPLE
    return is_people and link in ("in", "from", "across") and lexicon.read_noun(place)[0].kind != "body"


def _suits_verb(noun: Tree, phrase: Tree, verb: str) -> bool:
    link, word = words_of([phrase])[0], plain(noun.word)
    if phrase.label == "NP":  # "called by them a fee", "approved by the Senate last year"
        is_new_noun = link in ("a", "an") and len(phrase.leaves()) > 2
        return is_time(phrase) or is_new_noun or frames.share(verb, "object_adjective") > _SELECTED
    if phrase.label in ("S", "SBAR") and link == "to":  # "required voters to show"
        return frames.share(verb, "object_to") > _SELECTED
    if link in closed.LINKING_PARTICIPLES or (phrase.label == "SBAR" and _is_adverbial(phrase)):
        return True
    if phrase.label == "SBAR":  # "told them that"
        return not phrase.children[0].label.startswith("WH") and frames.share(verb, "object_that") > _SELECTED
    if phrase.label != "PP" or link == "by":
        return False
    kind, is_name = lexicon.read_noun(word)[0].kind, noun.label.startswith("NNP")
    if link == "of":  # "accused the man of theft"
        return (is_name or noun.label == "PRP" or kind in lexicon.PEOPLE) and _passive_share(verb, link) > _NEEDED
    if (kind_of(phrase) == "time" and kind != "other") or (is_name and link not in ("in", "from", "for", "at")):
        return True
    counts = frames.link_counts(verb, link)
    n_after_verb = counts.after_object + counts.passive
    verb_share = n_after_verb / (frames.frame_counts(verb).object + frames.frame_counts(verb).passive + 1)
    noun_share = (lexicon.counts("attached", f"{word} {link}", 1)[0] + 1) / (
        sum(lexicon.class_counts(word)) + 1 / verb_share if verb_share else 1
    )
    return n_after_verb >= _LEAST_LINKS and verb_share > _VERB_ODDS * noun_share


def _is_adverbial(clause: Tree) -> bool:
    """Does a word such as "because" open it? A clause with "as" or "before" may compare, or date its noun."""
    opener = clause.children[0]
    return opener.label == "IN" and plain(opener.word) in closed.SUBORDINATORS.keys() - closed.PREPOSITIONS


def _passive_share(verb: str, link: str) -> float:
    return frames.link_counts(verb, link).passive / (frames.frame_counts(verb).passive + _LEAST_LINKS)


def reattached(clause: Tree) -> Tree | None:
    """Return the clause's other reading, if the phrase after its object or agent could belong to the noun or the verb.

    "They employ 900 people in Germany" says where the people are, or where they are employed.
    """
    children = list(clause.children)
    if (inner := next((place for place, child in enumerate(children) if child.label == "VP"), None)) is not None:
        other = reattached(children[inner])
        return other and Tree(clause.label, (*children[:inner], other, *children[inner + 1 :]))
    places = [place for place, child in enumerate(children) if child.label == "NP" or words_of([child])[0] == "by"]
    if clause.label != "VP" or not places or not children[0].label.startswith("VB") or children[places[0]].is_leaf:
        return None
    place, verb = places[0], lexicon.read_verb(plain(children[0].word))[-1].base
    link = children[place].children[:-1] if children[place].label == "PP" else ()
    noun, rest = children[place].children[-1] if link else children[place], children[place + 1 :]
    if noun.children[1:] and noun.children[0].label == "NP" and _is_doubtful(noun.children[0], noun.children[-1]):
        is_lifted = len(lifted_from_agent(children[place], verb) if link else lifted(noun, verb)) > 1
        core = node("NP", *noun.children[:-1]) if noun.children[2:] else noun.children[0]
        noun, rest = (kept_whole(noun), rest) if is_lifted else (core, [noun.children[-1], *rest])
    elif rest and _is_doubtful(noun, rest[0]) and (link or not _is_selected(rest[0], verb)):
        noun, rest = kept_whole(node("NP", noun, rest[0])), rest[1:]
    else:
        return None
    return Tree("VP", (*children[:place], node("PP", *link, noun) if link else noun, *rest))


def _is_selected(phrase: Tree, verb: str) -> bool:
    """Does the verb need this preposition after its object, as "put" needs "on"?"""
    counts = frames.frame_counts(verb)
    if phrase.label == "S":
        return frames.share(verb, "object_to") > _SELECTED
    return frames.link_counts(verb, words_of([phrase])[0]).after_object > _NEEDED * counts.object


def kept_whole(noun: Tree) -> Tree:
    """Nothing is lifted out of a phrase with one child."""
    return node("NP", noun)


def _is_doubtful(noun: Tree, phrase: Tree) -> bool:
    """An infinitive or a time may belong to a noun that names no thing: "a plan to leave", "a goal in May"."""
    head, link = noun.leaves()[-1], words_of([phrase])[0]
    if head.label not in ("NN", "NNS") or link not in _EITHER_WAY:
        return False
    is_abstract = lexicon.read_noun(plain(head.word))[0].kind == "other"
    return is_abstract if phrase.label == "S" or kind_of(phrase) == "time" else phrase.label == "PP"

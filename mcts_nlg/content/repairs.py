"""Mend the brackets that parsers often get wrong inside a clause. No word is added, moved or dropped."""

from gvae.syntax.tree import Tree
from mcts_nlg.content.attachment import kept_whole
from mcts_nlg.english import closed, frames, lexicon, usage
from mcts_nlg.english.auxiliaries import uncontracted
from mcts_nlg.english.leaves import node, plain, words_of

_CLAUSES = ("S", "SQ", "VP")
_UNAUTHORED = (*lexicon.ANIMATE, "place", "time", "body")  # kinds of noun
_AFTER_ADJECTIVES = {"to", "for", "of", "with", "about", "from"}
_LONGEST_ASIDE = 5  # words


def repaired(tree: Tree) -> Tree:
    if tree.is_leaf:
        return tree
    children = [repaired(child) for child in tree.children]
    if tree.label in _CLAUSES:
        children = [children[0], *(piece for child in children[1:] for piece in _after_its_comma(child))]
    if tree.label == "VP":
        children = _with_relative(children)
        children = _with_bare_links([piece for child in children for piece in _unstacked(child)])
        children = _with_free_agent(_with_passive(_with_listed_adverbs(children)))
        children = _with_inner_verb(_with_particle(_with_rate(_with_described_noun(children))))
    if tree.label == "S":
        children = _with_focused_subject(children)
    return Tree(tree.label, tuple(_with_asides(children) if tree.label in _CLAUSES else children))


def _after_its_comma(phrase: Tree) -> list[Tree]:
    """No subject or verb phrase starts with a comma: "As mayor [, I] object"."""
    if phrase.label not in ("NP", "VP") or phrase.children[0].label != "," or len(phrase.children) < 2:
        return [phrase]
    comma, *rest = phrase.children
    return [comma, rest[0] if len(rest) == 1 and rest[0].label == phrase.label else node(phrase.label, *rest)]


def _with_relative(nodes: list[Tree]) -> list[Tree]:
    """The clause of "built [a mill] [which burnt down]" is the mill's. After "be" it may be a cleft's."""
    if [each.label for each in nodes[1:3]] != ["NP", "SBAR"] or words_of(nodes[2].children[:1]) != ["which"]:
        return nodes
    is_be = uncontracted(plain(nodes[0].word), False) in closed.BE_FORMS
    return nodes if is_be else [nodes[0], kept_whole(node("NP", *nodes[1:3])), *nodes[3:]]


def _unstacked(phrase: Tree) -> list[Tree]:
    """Take apart "[[by the police] [at the gate]]", "by [them waiting in line]" and "paid [Ann $5]"."""
    labels = [child.label for child in phrase.children]
    if phrase.label == "NP" and "$" in labels and set(labels[: labels.index("$")]) in ({"NNP"}, {"PRP"}):
        cut = labels.index("$")
        is_currency = (phrase.children[cut - 1].word or "").isupper()  # "US $5"
        return [phrase] if is_currency else [node("NP", *phrase.children[:cut]), node("NP", *phrase.children[cut:])]
    if phrase.label == "PP" and set(labels) == {"PP"} and words_of([phrase])[0] == "by":
        return list(phrase.children)
    if phrase.label == "PP" and labels == ["IN", "S"] and plain(phrase.children[0].word) == "by":
        clause = phrase.children[1].children
        if [child.label for child in clause] == ["NP", "VP"]:
            return [node("PP", phrase.children[0], clause[0]), node("S", clause[1])]
    return [phrase]


def _with_listed_adverbs(nodes: list[Tree]) -> list[Tree]:
    """Make one phrase of "really, really" before a verb."""
    if [each.label for each in nodes[1:5]] == ["ADVP", ",", "ADVP", "VP"]:
        return [nodes[0], node("ADVP", *nodes[1:4]), *nodes[4:]]
    return nodes


def _with_passive(nodes: list[Tree]) -> list[Tree]:
    """After "be", a participle with "by" is a verb, though parsers may put it in an adjective's phrase."""
    place = next((place for place, each in enumerate(nodes) if each.label == "ADJP"), 0)
    if not place or plain(nodes[0].word) not in closed.BE_FORMS:
        return nodes
    parts = [
        own for each in nodes[place].children for own in (each.children if each.label in ("VP", "ADJP") else [each])
    ]
    parts += nodes[place + 1 :]
    by = next((by for by, each in enumerate(parts) if each.label == "PP" and words_of([each])[0] == "by"), 0)
    if not by or parts[by - 1].label != "VBN" or not all(each.is_leaf or each.label == "ADVP" for each in parts[:by]):
        return nodes
    adverbs = [node("ADVP", *parts[: by - 1])] if by > 1 else []
    return [*nodes[:place], *adverbs, node("VP", *parts[by - 1 :])]


def _with_free_agent(nodes: list[Tree]) -> list[Tree]:
    """Take the agent of "was sent to Rome by Ann" out of the phrase before it."""
    if nodes[0].label != "VBN" or any(words_of([each])[0] == "by" for each in nodes):
        return nodes
    for place, each in enumerate(nodes):
        if cut := _cut_agent(each):
            return [*nodes[:place], *cut, *nodes[place + 1 :]]
    return nodes


def _cut_agent(phrase: Tree) -> tuple[Tree, Tree] | None:
    """Return a phrase without the "by ..." that ends it, and that. The "by" of "a book by Ann" stays."""
    if phrase.label not in ("NP", "PP", "ADVP") or len(phrase.children) < 2:
        return None
    *kept, last = phrase.children
    if last.label != "PP" or words_of([last])[0] != "by":
        cut = _cut_agent(last)
        return cut and (node(phrase.label, *kept, cut[0]), cut[1])
    host = kept[-1].leaves()[-1]
    has_no_author = host.label not in ("NN", "NNS") or lexicon.read_noun(plain(host.word))[0].kind in _UNAUTHORED
    rest = kept[0] if len(kept) == 1 and not kept[0].is_leaf else node(phrase.label, *kept)
    return (rest, last) if has_no_author and host.label != "IN" else None


def _with_described_noun(nodes: list[Tree]) -> list[Tree]:
    """In "was told by a man close to the talks" the man is close, and in "got a hall fit for all" it is fit."""
    for place, (first, second) in enumerate(zip(nodes, nodes[1:], strict=False)):
        size = 2 if second.tags() == ["JJ"] and [each.label for each in nodes[place + 2 : place + 3]] == ["PP"] else 1
        described, rest = nodes[place + 1 : place + 1 + size], nodes[place + 1 + size :]
        if not _describes(described):
            continue
        if first.label == "PP" and [plain(first.children[0].word), len(first.children)] == ["by", 2]:
            link, agent = first.children
            return [*nodes[:place], node("PP", link, kept_whole(node("NP", agent, *described))), *rest]
        is_object = place == 1 and first.label == "NP" and first.tags() != ["PRP"] and second.label == "ADJP"
        takes_adjective = frames.share(lexicon.read_verb(plain(nodes[0].word))[-1].base, "object_adjective")
        if is_object and not takes_adjective and plain(nodes[0].word) not in closed.BE_FORMS:
            return [*nodes[:place], kept_whole(node("NP", first, *described)), *rest]
    return nodes


def _with_focused_subject(nodes: list[Tree]) -> list[Tree]:
    """In "Mainly small firms are served", it is the firms that are mainly small."""
    for place, (adverb, subject, verb) in enumerate(zip(nodes, nodes[1:], nodes[2:], strict=False)):
        is_focusing = adverb.label in ("ADVP", "RB") and " ".join(words_of([adverb])) in closed.FOCUSING_ADVERBS
        if is_focusing and (subject.label, verb.label) == ("NP", "VP") and subject.tags() not in (["PRP"], ["EX"]):
            return [*nodes[:place], _opened_by(adverb.leaves()[0], subject), *nodes[place + 2 :]]
    return nodes


def _opened_by(word: Tree, phrase: Tree) -> Tree:
    first, *rest = phrase.children
    return node("NP", _opened_by(word, first), *rest) if first.label == "NP" else node("NP", word, first, *rest)


def _with_rate(nodes: list[Tree]) -> list[Tree]:
    """Make one phrase of "40 dollars a day"."""
    for place, (amount, unit) in enumerate(zip(nodes, nodes[1:], strict=False)):
        words = words_of([unit])
        if amount.label == unit.label == "NP" and "CD" in amount.tags() and len(words) == 2 and words[0] in ("a", "an"):
            return [*nodes[:place], kept_whole(node("NP", amount, unit)), *nodes[place + 2 :]]
    return nodes


def _describes(nodes: list[Tree]) -> bool:
    """Is this an adjective and its preposition, as in "close to the talks"?"""
    words = words_of(nodes)
    if nodes[0].label not in ("ADJP", "ADVP", "PP") or _AFTER_ADJECTIVES.isdisjoint(words[1:2]):
        return False
    is_adjective = usage.main_class(words[0]) == "adjective" or nodes[0].tags()[0] == "JJ" or words[0] == "close"
    return is_adjective and words[0] not in closed.PREPOSITIONS | closed.EVENT_ADJECTIVES


def _with_bare_links(nodes: list[Tree]) -> list[Tree]:
    """Bracket a preposition with the noun phrase after it."""
    for place, (first, second) in enumerate(zip(nodes, nodes[1:], strict=False)):
        if first.label == "IN" and second.label == "NP":
            return _with_bare_links([*nodes[:place], node("PP", first, second), *nodes[place + 2 :]])
    return nodes


def _with_inner_verb(nodes: list[Tree]) -> list[Tree]:
    """Give the verb after an auxiliary a phrase of its own."""
    verbs = [place for place, each in enumerate(nodes) if each.label.startswith(("VB", "MD"))]
    is_flat = len(verbs) > 1 and all(each.label in ("RB", "ADVP") for each in nodes[verbs[0] + 1 : verbs[1]])
    if not is_flat or uncontracted(plain(nodes[verbs[0]].word), False) not in closed.AUXILIARIES:
        return nodes
    return [*nodes[: verbs[1]], node("VP", *_with_inner_verb(nodes[verbs[1] :]))]


def _with_particle(nodes: list[Tree]) -> list[Tree]:
    """In "give away water", "away" is a particle."""
    if len(nodes) < 2 or not nodes[0].label.startswith("VB") or nodes[1].label not in ("ADVP", "RP", "RB"):
        return nodes
    words, verb = words_of(nodes[1:2]), lexicon.read_verb(plain(nodes[0].word))[-1]
    is_particle = len(words) == 1 and words[0] in closed.PARTICLES and lexicon.has("phrasal", f"{verb.base} {words[0]}")
    return [nodes[0], node("PRT", *nodes[1].leaves()), *nodes[2:]] if is_particle else nodes


def _with_asides(nodes: list[Tree]) -> list[Tree]:
    """Make one phrase of ", however ," where it stands before a verb phrase."""
    for place in range(1, len(nodes) - 3):
        before, aside, after, following = nodes[place : place + 4]
        is_aside = aside.label in ("ADVP", "PP", "RB") and len(aside.leaves()) <= _LONGEST_ASIDE
        if (
            before.label == after.label == ","
            and is_aside
            and following.label == "VP"
            and nodes[place - 1].label != "VP"
        ):
            return [*nodes[:place], node("PRN", before, aside, after), *nodes[place + 3 :]]
    return nodes

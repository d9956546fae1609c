"""Details for content that the generator's corpus does not describe: what general prose says beside these words."""

from collections.abc import Iterator

from gvae.syntax.tree import Tree
from mcts_nlg.details.additions import ROLES, Occasion, closed_kinds
from mcts_nlg.english import frames, lexicon, usage
from mcts_nlg.english.leaves import leaf, node, words_of
from mcts_nlg.search import tokens
from mcts_nlg.search.rules import EXTRAS, RuleList
from mcts_nlg.search.table import ID_LIMIT, MISSING

_SURE_USES = 10  # With this many uses, a companion has half its weight.
_FACTUAL_TAGS = {"CD", "NNP", "NNPS"}  # A date or a name would be an invented fact, not a detail.
_GENERAL_USES = 400  # An adjective with so many suits any sense of its noun.
_USUAL_SHARES = {"adjuncts": 0.008, "adverbs": 0.002}  # So does what follows this share of its verb's uses.
_WEIGHTS = {"adjectives": 0.3, "adverbs": 0.5, "adjuncts": 0.4}


def add_from_prose(rules: RuleList, occasion: Occasion) -> None:
    said = {word for entity in occasion.customs.content.entities for word in words_of(entity.words + entity.tail)}
    for table, targets, key in _hosts(occasion):
        for words, count in usage.companions(table, key):
            tree = _tree(table, words)
            topic = words_of([tree])[-1]
            if topic in said or _FACTUAL_TAGS.intersection(tree.tags()) or topic[0].isdigit():
                continue
            if _fixes_sense(table, key, words, count):
                continue
            run = occasion.speller.tokens([tree])
            # A term of its own keeps a word from being said twice, or in every sentence of a list.
            run[-1 if tree.is_leaf else -3] |= (
                occasion.speller.model.term_ids.get(topic) or ID_LIMIT - 1 - sum(map(ord, topic))
            ) << tokens.TERM_SHIFT
            for symbol in set(targets) - {MISSING}:
                rules.add(symbol, run, _WEIGHTS[table] * count / (count + _SURE_USES), EXTRAS)


def _fixes_sense(table: str, key: str, words: str, count: int) -> bool:
    """Could it belong to another sense of its word, as in "the steep bank" and "raises taxes in anger"?"""
    if table == "adjectives":
        return lexicon.class_counts(words).adjective < _GENERAL_USES or usage.main_class(words) != "adjective"
    return count < _USUAL_SHARES[table] * frames.frame_counts(key).total


def _hosts(occasion: Occasion) -> Iterator[tuple[str, tuple[int, int], str]]:
    event = occasion.event
    for role in ROLES:
        entity = occasion.entity(role)
        if (
            entity
            and not entity.words[1:]
            and "adjective" not in closed_kinds(entity)
            and entity.noun.kind not in lexicon.ANIMATE
        ):
            yield "adjectives", occasion.targets("quality", role), entity.noun.singular
    if not (event.is_copula or event.particle or event.link):
        yield "adverbs", occasion.targets("adverb"), event.verb.base
        yield "adverbs", occasion.targets("manner"), event.verb.base
        yield "adjuncts", occasion.targets("way"), event.verb.base


def _tree(table: str, words: str) -> Tree:
    if table != "adjuncts":
        return leaf("JJ" if table == "adjectives" else "RB", words)
    link, *noun = (leaf(*tagged.split("/", 1)) for tagged in words.split())
    return node("PP", link, node("NP", *noun))

"""A place for each word that `include` asks for, where the corpus has none."""

from gvae.syntax.tree import Tree
from mcts_nlg.content.words import is_adjective, is_adverb
from mcts_nlg.details.additions import ROLES, Occasion, closed_kinds
from mcts_nlg.english import closed, lexicon
from mcts_nlg.english.auxiliaries import VERB_TAGS, inflected
from mcts_nlg.english.leaves import Nodes, leaf, node
from mcts_nlg.search.rules import EXTRAS, WEAK, RuleList
from mcts_nlg.search.table import MISSING

_WEIGHT, _ADJECTIVE_WEIGHT = 0.5, 0.3
_VERB_ODDS = 2  # how much oftener the corpus must use a word as a verb than as a noun


def add_included(rules: RuleList, occasion: Occasion, word: str, is_placed: bool) -> None:
    """Give a word the plainest place that its class allows: as a last resort if the tables have placed it."""
    lower, model = word.lower(), occasion.speller.model

    def add(targets: tuple[int, int], nodes: Nodes, weight: float = _WEIGHT, is_weak: bool = False) -> None:
        for symbol in set(targets) - {MISSING}:
            rules.add(symbol, occasion.speller.tokens(nodes), weight, EXTRAS | (WEAK if is_placed or is_weak else 0))

    noun = lexicon.read_noun(lower)[0]
    is_noun = lexicon.has("noun", noun.singular)
    verbs = [verb for verb in lexicon.read_verb(lower) if lexicon.has("verb", verb.base)]
    if lower in closed.FUNCTION_WORDS:
        return
    if lower in closed.TIME_ADVERBS or is_adverb(lower):
        add(occasion.targets("adverb"), (leaf("RB", word),))
    elif word.islower() and is_adjective(lower):
        for role in ROLES:
            if "adjective" not in closed_kinds(occasion.entity(role)):
                is_doubtful = role == "object" and lower not in closed.COLOURS
                add(occasion.targets("quality", role), (leaf("JJ", word),), _ADJECTIVE_WEIGHT, is_doubtful)
    elif verbs and (
        not is_noun
        or sum(model.verb_uses(verbs[0].base)[:3]) > _VERB_ODDS * (sum(model.row("noun", noun.singular)) + 1)
    ):
        for form in (form for form in VERB_TAGS if inflected(verbs[0], form).word == lower and form != "participle"):
            add(occasion.targets("also", form=form), (leaf(VERB_TAGS[form], word),))
    else:
        add(occasion.targets("scene"), (_phrase_of_noun(word, is_noun),))


def _phrase_of_noun(word: str, is_noun: bool) -> Tree:
    noun, is_plural = lexicon.read_noun(word.lower())
    is_name = word[0].isupper() and not is_noun
    words = [leaf("NNP", word)] if is_name else [leaf("DT", "the"), leaf("NNS" if is_plural else "NN", word)]
    is_company = noun.kind in lexicon.ANIMATE or (is_name and lexicon.has("name", word.lower()))
    link = "with" if is_company else "in" if is_name or noun.kind in ("place", "time") else "near"
    return node("PP", leaf("IN", link), node("NP", *words))

"""How the corpus uses each noun and verb: determiners, aspect, voice, particles, and which words go together."""

import itertools
from collections import Counter, defaultdict

from gvae.syntax.tree import Tree
from mcts_nlg.content.graph import Event
from mcts_nlg.details.contexts import verb_term
from mcts_nlg.english import closed, lexicon
from mcts_nlg.fitting.mentions import Mention, is_noun, lemma_of, mention, word
from mcts_nlg.fitting.phrases import Group, clauses, group_of, linked_term, positions
from mcts_nlg.fitting.scenes import Action, Scene
from mcts_nlg.stored.model import ROW_WIDTH, VerbUses

_JOINED_SHARE = 0.4  # of the sentences that have both halves
_COMPANION_ODDS = 1
_VERB_COLUMNS = {name: column for column, name in enumerate(VerbUses._fields)}


def term_of(leaf: Tree) -> str | None:
    """Return the lemma of a content word."""
    if is_noun(leaf):
        return lexicon.read_noun(word(leaf))[0].singular
    if leaf.label.startswith("VB"):
        return None if word(leaf) in closed.BE_FORMS else verb_term(lemma_of(leaf))
    return word(leaf) if leaf.label.startswith(("JJ", "RB")) and word(leaf) not in closed.PREPOSITION_OPENERS else None


class Habits:
    """`rows[section, terms]` holds `ROW_WIDTH` counts, as `Model` reads them."""

    def __init__(self) -> None:
        self.rows: defaultdict[tuple[str, tuple[str, ...]], list[int]] = defaultdict(lambda: [0] * ROW_WIDTH)
        self.pairs: Counter[tuple[str, str]] = Counter()  # sentences with both terms; "" is in every sentence
        self.whereabouts: Counter[tuple[str, Group]] = Counter()  # by the subject's kind
        self.with_of: Counter[str] = Counter()
        self.features: Counter[str] = Counter()
        self.n_clauses = 0
        self._joined: Counter[frozenset[str]] = Counter()  # "a toilet and a sink"
        self._had: Counter[tuple[str, str]] = Counter()  # "a toilet with a sink"

    def add(self, tree: Tree, scenes: list[Scene], nouns: list[Mention]) -> None:
        terms = {"", *filter(None, map(term_of, tree.leaves())), *(noun.names[-1] for noun in nouns)}
        terms |= {linked_term(group_of(phrase)) for scene in scenes for phrase in scene.phrases}
        self.pairs.update(itertools.combinations(sorted(terms), 2))
        self.pairs["", ""] += 1
        own = [scene for scene in scenes if not any(action.is_turned for action in scene.actions)]
        subjects = {scene.subject for scene in own}
        for noun in nouns:
            self.with_of[noun.names[-1]] += noun.of is not None
            partners = (partner.names[-1] for partner in map(mention, noun.partners) if partner)
            self._joined.update(frozenset((noun.names[-1], partner)) for partner in partners)
            if noun not in subjects:  # Captions often drop a subject's article.
                self._determiner("noun", noun)
        for scene in scenes:
            for action in scene.actions:
                self._add_clauses(scene.subject, action)
        for scene in own:
            self._determiner("subject", scene.subject)
            had = (phrase.noun for phrase in scene.attached[:1] if phrase.link == "with" and phrase.noun)
            self._had.update((scene.subject.names[-1], noun.names[-1]) for noun in had)
            self.whereabouts.update((scene.subject.kind, group_of(phrase)) for phrase in positions(scene))
            for action in scene.actions:
                self._add_action(scene.subject, action)

    def is_split(self, first: Tree, second: Tree) -> bool:
        """Are these the halves of a word that people often write as one, as "motor cycle" is?"""
        a, b = word(first), term_of(second) or ""
        is_word = is_noun(second) and first.label[:2] in ("NN", "JJ") and lexicon.has("noun", a + b)
        return is_word and self.pairs["", a + b] > _JOINED_SHARE * self.pairs[min(a, b), max(a, b)]

    def are_companions(self, host: Mention, other: Mention) -> bool:
        """Do they stand side by side, as a toilet and a sink do? A lid is seldom joined to its toilet by "and"."""
        pair = host.names[-1], other.names[-1]
        return self._joined[frozenset(pair)] + self._had[pair[1], pair[0]] > _COMPANION_ODDS * self._had[pair]

    def _determiner(self, section: str, noun: Mention, *terms: str) -> None:
        for name in noun.names if noun.determiner >= 0 else ():
            self.rows[section, (name, *terms)][noun.determiner] += 1

    def _add_action(self, subject: Mention, action: Action) -> None:
        use = _use_of(action)
        self.features.update(_features_of(action.event))
        self.rows["verb", (action.verb,)][_VERB_COLUMNS[use]] += 1
        self.rows["verb", (action.verb,)][_VERB_COLUMNS["by_many"]] += subject.plural or subject.kind == "people"
        if not action.nodes and action.is_simple and not action.is_passive:
            self.rows["verb", (action.verb,)][_VERB_COLUMNS["alone"]] += 1
        if action.object and action.particle:
            self.rows["verb", (f"{action.verb} {action.particle}",)][_VERB_COLUMNS["particle"]] += 1
        if action.attached and not action.nodes:
            row = self.rows["verb", (f"{action.verb} {action.attached[0].link}",)]
            row[_VERB_COLUMNS["passive" if action.is_passive else "preposition"]] += 1

    def _add_clauses(self, subject: Mention, action: Action) -> None:
        use = _use_of(action)
        for predicate, target, _ in clauses(action):
            if target:
                self.n_clauses += 1
                self._determiner("object of many" if subject.plural else "object of one", target, predicate)
                self.rows["verb", (action.verb, target.names[-1])][_VERB_COLUMNS[use]] += 1
                self.rows["verb", (action.verb, f"<{target.kind}>")][_VERB_COLUMNS[use]] += 1


def _use_of(action: Action) -> str:
    event = action.event
    if "passive" in event.had:
        return "passive"
    return "participle" if not event.aspect else "progressive" if "progressive" in event.aspect else "simple"


def _features_of(event: Event) -> list[str]:
    """Return the tense of a finite verb, and whether it is perfect."""
    return [event.tense, *["perfect"] * ("perfect" in event.aspect)] if event.tense else []

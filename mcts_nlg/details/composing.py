"""Details in the shapes that an example has: retrieved where they exist, or else put together from parts."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gvae.syntax.flat import LABELS
from gvae.syntax.tree import Tree
from mcts_nlg.details.additions import ROLES, Occasion
from mcts_nlg.english import closed, lexicon, usage
from mcts_nlg.english.auxiliaries import VERB_TAGS, inflected
from mcts_nlg.search import tokens
from mcts_nlg.search.rules import EXTRAS, SYMBOL, WEAK, RuleList, Rules
from mcts_nlg.search.table import MISSING

Run = tuple[int, ...]
_N_SOURCES, _N_MADE = 16, 4  # the retrieved phrases of a slot that are reworked; the results kept for one shape
_REWORKED, _NESTED = 0.3, 0.3  # what is left of the weight of a phrase that was changed, and of two that were joined
_FORMS = {tag: form for form, tag in VERB_TAGS.items()}
_PP, _NP = tokens.opening("PP"), tokens.opening("NP")
_PHRASE_SLOTS = (("scene", ""), ("way", ""), ("own", ""), ("detail", "subject"), ("detail", "object"))


class Piece(NamedTuple):
    weight: float
    run: Run
    marks: int
    topic: int
    place: int


def compose(own: RuleList, occasion: Occasion, found: Rules, example: Tree, banned: np.ndarray) -> None:
    """Add to `own` the details that `found` lacks in the example's shapes, and that have no `banned` term."""
    composer = _Composer(occasion, found, set((banned << tokens.TERM_SHIFT).tolist()))
    for symbol, pieces in composer.made(example):
        for piece in pieces:
            own.add(symbol, piece.run, piece.weight, piece.marks, piece.topic, piece.place)


def _shape(run: Run | list[int]) -> Run:
    return tuple([token & tokens.SHAPE for token in run])


def _pattern(*nodes: Tree) -> Run:
    return tuple(token for node in nodes for token in tokens.spell_skeleton(node))


def _tag(token: int) -> str:
    return LABELS[(token & tokens.SHAPE) >> 2]


def _modifier_runs(nodes: Iterable[Tree]) -> set[tuple[str, ...]]:
    """Return the tags of each run of two or more words that stands before a noun, after any determiner."""
    phrases = [tuple(child.label for child in node.children) for node in nodes if node.label == "NP"]
    return {tags[first:end] for tags in phrases for first in (0, 1) for end in range(first + 2, len(tags))}


def _is_flat(phrase: Tree) -> bool:
    return phrase.label == "NP" and bool(phrase.children) and all(child.is_leaf for child in phrase.children)


class _Composer:
    def __init__(self, occasion: Occasion, found: Rules, banned: set[int]) -> None:
        self._occasion, self._found, self._banned = occasion, found, banned
        self._speller, self._model = occasion.speller, occasion.speller.model
        self._retrieved = functools.cache(self._pieces)
        self._phrases = functools.cache(self._made_phrases)

    def made(self, example: Tree) -> Iterator[tuple[int, list[Piece]]]:
        nodes = dict.fromkeys(node.skeleton() for node in example.nodes() if node.children)
        targets, scene = self._occasion.targets, self._occasion.targets("scene")[0]
        phrase_symbols = {symbol for slot in _PHRASE_SLOTS for symbol in targets(*slot)} - {MISSING}
        for node in nodes:
            if node.label == "PP":
                yield from ((own, self._new(own, self._phrases(own, scene, node))) for own in phrase_symbols)
            elif node.label == "VP" and (form := _FORMS.get(node.children[0].label)):
                for source, symbol in zip(targets("also"), targets("also", form=form), strict=True):
                    if MISSING not in (source, symbol):
                        yield symbol, self._new(symbol, self._actions(source, scene, node))
        for tags, role in itertools.product(sorted(_modifier_runs(nodes)), ROLES):
            for symbol in set(targets("quality", role)) - {MISSING}:
                yield symbol, self._new(symbol, self._qualities(symbol, tags))
        for role in ROLES if "CC" in example.tags() else ():
            yield from self._partners(role)

    def _partners(self, role: str) -> Iterator[tuple[int, list[Piece]]]:
        """Yield the nouns that "and" may join to one of the event's: with their own article, and under its article."""
        (whole, _), (flat, _) = (self._occasion.targets(slot, role) for slot in ("partner", "mate"))
        if whole == MISSING or flat == MISSING or not (host := self._occasion.entity(role)):
            return
        usual = [
            Piece(_REWORKED * share, run, EXTRAS, (run[-2] & tokens.TERM) >> tokens.TERM_SHIFT, 0)
            for share, run in self._model.wordings("partner N", host.noun.singular)
            if role == "object" and self._is_new(run) and self._is_object(run[-2])
        ]
        yield whole, self._new(whole, usual)
        shares_article = "mass" not in host.noun.traits
        nouns = [(piece, piece.run[1:-1]) for piece in self._retrieved(whole) + usual if _NP not in piece.run[1:]]
        yield (
            flat,
            [
                piece._replace(run=words[1:] if _tag(words[0]) == "DT" else words)
                for piece, words in nouns
                if shares_article or _tag(words[0]) != "DT"
            ],
        )

    def _is_object(self, noun: int) -> bool:
        """Does the corpus have this noun after the event's verb?"""
        singular = lexicon.read_noun(self._speller.spelling(noun))[0].singular
        return self._model.verb_uses(self._occasion.event.verb.base, singular).total > 0

    def _is_new(self, run: Run) -> bool:
        return self._banned.isdisjoint(token & tokens.TERM for token in run)

    def _new(self, symbol: int, pieces: list[Piece]) -> list[Piece]:
        known = {piece.run for piece in self._retrieved(symbol)} if pieces else set()
        return [piece for piece in pieces if piece.run not in known]

    def _pieces(self, symbol: int) -> list[Piece]:
        """Return a slot's retrieved phrases, the heaviest first."""
        found = self._found
        rows = np.flatnonzero(found.heads[:, SYMBOL] == symbol)
        rows = rows[np.argsort(-found.weights[rows], kind="stable")]
        heads, weights = found.heads[rows].tolist(), found.weights[rows].tolist()
        return [
            Piece(weight, tuple(found.tokens[first:end].tolist()), marks, topic, place)
            for weight, (_, first, end, marks, topic, place, _) in zip(weights, heads, strict=True)
        ]

    def _made_phrases(self, symbol: int, scene: int, wanted: Tree) -> list[Piece]:
        """Return prepositional phrases of one shape."""
        pattern, pieces = _pattern(wanted), self._retrieved(symbol)
        made = [piece for piece in pieces if len(piece.run) == len(pattern) and _shape(piece.run) == pattern]
        if [child.is_leaf or child.label for child in wanted.children] != [True, "NP"]:
            return _best(made)
        link, noun = wanted.children
        if _is_flat(noun):
            sources = [piece for piece in pieces[:_N_SOURCES] if piece.run[:3:2] == (_PP, _NP)]
            made += [new for piece in sources for new in self._reworked(piece, 3, noun)]
        elif noun.children and noun.children[0].label == "NP" and scene != MISSING:
            outer = self._phrases(symbol, scene, Tree("PP", (link, noun.children[0])))
            made += self._nested(outer, scene, noun.children[1:])
        return _best(made)

    def _nested(self, outer: list[Piece], scene: int, following: tuple[Tree, ...]) -> list[Piece]:
        """Turn "on a bench" into "on [a bench in a park]"."""
        tails = self._sequence(scene, following) if outer else []
        return [
            _joined(first, second, (*first.run[:2], _NP, *first.run[2:-1], *second.run, tokens.CLOSE, tokens.CLOSE))
            for first, second in itertools.product(outer, tails)
            if self._can_follow(first, second)
        ]

    def _sequence(self, scene: int, nodes: tuple[Tree, ...]) -> list[Piece]:
        """Return places, one after another, in the shapes of `nodes`."""
        if nodes[0].label != "PP" or scene == MISSING:
            return []
        firsts = self._phrases(scene, scene, nodes[0])
        if not nodes[1:]:
            return firsts
        pairs = itertools.product(firsts, self._sequence(scene, nodes[1:]))
        return _best([_joined(a, b, a.run + b.run) for a, b in pairs if self._can_follow(a, b)])

    def _can_follow(self, first: Piece, second: Piece) -> bool:
        return first.topic != second.topic and self._model.follows(first.place, second.place)

    def _reworked(self, piece: Piece, start: int, wanted: Tree) -> Iterator[Piece]:
        """Give the flat noun phrase at `piece.run[start]` the tags of `wanted`, in words that suit its head."""
        size = next(place for place, token in enumerate(piece.run[start:]) if token & tokens.KIND != tokens.WORD)
        if piece.run[start + size] != tokens.CLOSE or not size:
            return
        words, tags = list(piece.run[start : start + size]), [child.label for child in wanted.children]
        article = words.pop(0) if _tag(words[0]) in ("DT", "PRP$") and size > 1 else None
        wants_article = tags[0] in ("DT", "PRP$") and len(tags) > 1
        if _tag(words[-1]) != tags[-1] or (article is not None and (not wants_article or _tag(article) != tags[0])):
            return
        if article is None and wants_article:
            link, head = map(self._speller.spelling, (piece.run[start - 2], words[-1]))
            if tags[0] != "DT" or not self._model.has_seen(link, "the", head):
                return
            article = self._speller.token("DT", "the")
        core = list(itertools.dropwhile(lambda token: _tag(token) == "JJ", words))
        needed = tags[wants_article : len(tags) - len(core)]
        core_fits = len(core) + wants_article <= len(tags) and list(map(_tag, core)) == tags[len(tags) - len(core) :]
        if not core_fits or (not article and needed and tags[-1] == "NN"):  # A modifier may make a bare noun wrong.
            return
        before, after = (*piece.run[:start], *([article] if article else [])), piece.run[start + size :]
        for share, modifiers in self._modifiers(core, tuple(needed)):
            yield piece._replace(weight=piece.weight * _REWORKED * share, run=(*before, *modifiers, *core, *after))

    def _modifiers(self, core: list[int], tags: Run | tuple[str, ...]) -> list[tuple[float, Run]]:
        """Return the corpus's commonest words of these tags before a noun, each with its share."""
        if not tags:
            return [(1, ())]
        noun = lexicon.read_noun(self._speller.spelling(core[-1]))[0].singular
        sections = ["adjective N", *(["compound N"] if len(core) == 1 else [])]
        found = (each for section in sections for each in self._model.wordings(section, noun))
        return [(share, run) for share, run in found if tuple(map(_tag, run)) == tags and self._is_new(run)][:2]

    def _actions(self, source: int, scene: int, wanted: Tree) -> list[Piece]:
        """Return second verbs, in the form and with the complements of `wanted`."""
        head, *rest = wanted.children
        made = []
        for piece in self._retrieved(source)[: 2 * _N_SOURCES]:
            verb = lexicon.read_verb(self._speller.spelling(piece.run[0]))[-1]
            spelt = inflected(verb, _FORMS[head.label])
            run = (self._speller.token(spelt.label, spelt.word or "") | piece.run[0] & tokens.TERM, *piece.run[1:])
            made += self._completed(piece._replace(run=run), scene, tuple(rest))
        return _best(made)

    def _completed(self, piece: Piece, scene: int, wanted: tuple[Tree, ...]) -> list[Piece]:
        """Give a verb the phrases `wanted`: the first ones from its own, and the rest from places."""
        for size in range(len(wanted), -1, -1):
            own = [piece] if _shape(piece.run[1:]) == _pattern(*wanted[:size]) else []
            if not own and size == 1:
                own = self._with_complement_like(piece, wanted[0])
            if own and size == len(wanted):
                return own
            if own:
                pairs = itertools.product(own, self._sequence(scene, wanted[size:]))
                return [_joined(a, b, a.run + b.run) for a, b in pairs if not a.place or self._can_follow(a, b)]
        return []

    def _with_complement_like(self, piece: Piece, wanted: Tree) -> list[Piece]:
        """Rework a verb's only complement, which is a noun phrase or a link to one."""
        if not wanted.children or piece.run[1:2] != (tokens.opening(wanted.label),):
            return []
        noun, start = (wanted, 2) if wanted.label == "NP" else (wanted.children[-1], 4)
        is_only = piece.run[start - 1 : start] == (_NP,) and piece.run.count(tokens.CLOSE) == start // 2
        return list(self._reworked(piece, start, noun)) if _is_flat(noun) and is_only else []

    def _qualities(self, symbol: int, tags: tuple[str, ...]) -> list[Piece]:
        """Put an adjective of size or age before a colour or a noun."""
        if tags[0] != "JJ" or len(tags) != 2:
            return []
        singles = [piece for piece in self._retrieved(symbol) if len(piece.run) == 1][:_N_SOURCES]
        firsts = [piece for piece in singles if self._speller.spelling(piece.run[0]) in closed.SIZES]
        seconds = [piece for piece in singles if _tag(piece.run[0]) == tags[1]]
        words = self._speller.spelling
        pairs = itertools.product(firsts, seconds)
        return _best(
            [
                _joined(a, b, a.run + b.run)
                for a, b in pairs
                if words(b.run[0]) not in closed.SIZES
                and usage.adjective_order(words(a.run[0])) < usage.adjective_order(words(b.run[0]))
            ]
        )


def _joined(first: Piece, second: Piece, run: Run) -> Piece:
    weight = _NESTED * first.weight * second.weight**_NESTED
    return Piece(weight, run, EXTRAS | (first.marks | second.marks) & WEAK, first.topic, first.place)


def _best(pieces: list[Piece]) -> list[Piece]:
    return list({piece.run: piece for piece in sorted(pieces, reverse=True)[: 2 * _N_MADE]}.values())[:_N_MADE]

"""The content of a request, from its facts or its text."""

import contextlib
import functools
from collections.abc import Callable

from gvae.errors import InputError, quote
from gvae.parsing.sentences import has_several_sentences
from mcts_nlg.content.attachment import reattached
from mcts_nlg.content.facts import FactReader
from mcts_nlg.content.graph import Content
from mcts_nlg.content.layout import Unreadable
from mcts_nlg.content.parsed import Parse, parse_text
from mcts_nlg.content.repairs import repaired
from mcts_nlg.content.text import read_tree
from mcts_nlg.request.facts import Fact
from mcts_nlg.request.options import Request
from mcts_nlg.stored.model import Model

_CACHED = 256  # A matched set, or a refusal that looks for its cause, reads the same words many times.


class Reader:
    def __init__(self, model: Model, parse: Parse, derives: Callable[[Content, str], bool]) -> None:
        """`derives` says whether the grammar can say a content in just the words of a text."""
        self._parse, self._derives = functools.lru_cache(_CACHED)(parse), derives
        self.facts = FactReader(model, self._parse)
        self._read_facts = functools.lru_cache(_CACHED)(self._facts)
        self.text = functools.lru_cache(_CACHED)(self._text)

    def content(self, request: Request) -> Content:
        if request.content is not None:
            return request.content
        if request.text is None:
            return self._read_facts(request.svo, request.relations, request.wordings)
        is_cleft = request.voice is not None and request.text.lower().startswith(("it is ", "it was ", "what "))
        return self.text(request.text, request.looks_inside or is_cleft)

    def other_reading(self, text: str) -> Content | None:
        """Return the content of a text whose last noun's phrase is attached the other way, if that is as likely."""
        top, closing = parse_text(text, self._parse)
        with contextlib.suppress(Unreadable):
            return (other := reattached(repaired(top))) and read_tree(other, closing, False)
        return None

    def _facts(self, facts: tuple[Fact, ...], are_relations: bool, wordings: tuple[tuple[str, str], ...]) -> Content:
        return self.facts.read(facts, are_relations, dict(wordings))

    def _text(self, text: str, is_deep: bool) -> Content:
        """Read as much of a text as can be said again word for word: its inner clauses too, if `is_deep`."""
        reason = "it holds more than one sentence"
        for depth in () if has_several_sentences(text) else (True, False) if is_deep else (False,):
            try:
                content = read_tree(*parse_text(text, self._parse), depth)
            except Unreadable as error:
                reason = str(error)
                continue
            if self._derives(content, text):
                return content
            reason = "the grammar cannot say it again as it is"
        raise InputError(
            f"Cannot rewrite {quote(text)} safely: {reason}. Give one plain sentence, or its facts as svo."
        )

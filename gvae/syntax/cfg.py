"""Parsing the strings of a user's own context-free grammar."""

from gvae.errors import InputError, quote
from gvae.syntax.grammar import Grammar
from gvae.syntax.tree import MAX_DEPTH, Tree
from gvae.syntax.viterbi import Viterbi

MAX_TOKENS = MAX_DEPTH


class StringParser:
    """Parses strings with or without spaces between their tokens. Where tokens overlap, the grammar decides."""

    def __init__(self, grammar: Grammar) -> None:
        self._viterbi, self._named = Viterbi(grammar), grammar.named
        self._by_initial: dict[str, list[tuple[str, int]]] = {}
        for (name, is_terminal), symbol in grammar.symbol_ids.items():
            if is_terminal:
                self._by_initial.setdefault(name[0], []).append((name, symbol))

    def parse(self, text: str) -> Tree:
        text = text.strip()
        if not text:
            raise InputError("The string is empty. Give a string of the grammar.")
        text = text.split()[0] if self._named else text
        tokens, places = self._tokens(text)
        numbers = {place: number for number, place in enumerate(places)}
        lattice = [(numbers[start], numbers[end], symbol) for start, end, symbol in tokens]
        if (best := self._viterbi.parse_lattice(lattice, len(places) - 1)) is None:
            raise InputError(f"The grammar does not derive {quote(text)}. Correct the string, or add a rule.")
        return best[0]

    def _tokens(self, text: str) -> tuple[list[tuple[int, int, int]], list[int]]:
        """Return each token that follows a chain of others from the start, and the places where they meet."""
        tokens, places, waiting = [], [], {0}
        while waiting:
            places.append(start := min(waiting))
            waiting.remove(start)
            if len(places) > MAX_TOKENS + 1:
                raise InputError(f"{quote(text)} has over {MAX_TOKENS} tokens. Give a shorter string.")
            for name, symbol in self._by_initial.get(text[start : start + 1], ()):
                if text.startswith(name, start):
                    end = start + len(name)
                    while end < len(text) and text[end].isspace() and text[end] not in self._by_initial:
                        end += 1
                    tokens.append((start, end, symbol))
                    waiting.add(end)
        if places[-1] < len(text):
            raise InputError(f"No token of the grammar starts {quote(text[places[-1] :])}. Correct it, or add a rule.")
        return tokens, places

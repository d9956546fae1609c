"""A user's own context-free grammar: reading it in NLTK's notation, and parsing its strings."""

import math
from collections import Counter

from gvae.errors import InputError, quote
from gvae.io.files import PathLike, quote_path, read_lines
from gvae.syntax.grammar import Grammar, Rule
from gvae.syntax.tree import MAX_DEPTH, Tree
from gvae.syntax.viterbi import Viterbi

MAX_RULES = 2000
MAX_RULE_LENGTH = 50
MAX_TOKENS = MAX_DEPTH
_NAMED = "# %named"  # A comment, so that NLTK reads the same file.

_Symbol = tuple[str, bool]  # a name, and whether it is a terminal


def read_grammar(path: PathLike) -> Grammar:
    """Read a grammar. `%start X` states the start symbol, else it is the first rule's. Probabilities are ignored."""
    lines = [line.strip() for _, line in read_lines(path)]
    start, named_rules = _read_rules("\n".join(lines), path)
    defined = dict.fromkeys(lhs for lhs, _ in named_rules)
    used = dict.fromkeys(symbol for _, rhs in named_rules for symbol in rhs)
    for name, is_terminal in (start, *used):
        if not is_terminal and (name, False) not in defined:
            raise InputError(f"{quote_path(path)} has no rule for {quote(name)}. Add one, or put a token in quotes.")
    ids = {symbol: number for number, symbol in enumerate({start: None} | defined | used)}
    rules = tuple(Rule(ids[lhs], tuple(ids[symbol] for symbol in rhs)) for lhs, rhs in named_rules)
    n_choices = Counter(rule.lhs for rule in rules)
    log_probs = tuple(-math.log(n_choices[rule.lhs]) for rule in rules)
    grammar = Grammar(
        tuple(name for name, _ in ids), len(defined), rules, log_probs, is_english=False, named=_NAMED in lines
    )
    for name, steps in reversed(list(zip(grammar.symbols, grammar.fewest_steps(), strict=True))):
        if steps == math.inf:
            raise InputError(f"{quote(name)} never ends in {quote_path(path)}. Give it a rule that leads to tokens.")
    return grammar


def _read_rules(text: str, path: PathLike) -> tuple[_Symbol, list[tuple[_Symbol, tuple[_Symbol, ...]]]]:
    from nltk.grammar import read_grammar as read_notation  # NLTK is slow to load, and only training needs it.
    from nltk.grammar import standard_nonterm_parser

    try:
        start, productions = read_notation(text, standard_nonterm_parser, probabilistic=True)
    except ValueError as error:
        raise InputError(
            f"{quote_path(path)}: {quote(str(error).splitlines()[0])}. Write rules such as S -> S '+' T | T"
        ) from None
    rules = dict.fromkeys(
        ((str(p.lhs()), False), tuple((str(s), isinstance(s, str)) for s in p.rhs() if s != "")) for p in productions
    )
    if len(rules) > MAX_RULES or max(len(rhs) for _, rhs in rules) > MAX_RULE_LENGTH:
        raise InputError(f"{quote_path(path)} is too large. Keep to {MAX_RULES} rules of {MAX_RULE_LENGTH} symbols.")
    return (str(start), False), list(rules)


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

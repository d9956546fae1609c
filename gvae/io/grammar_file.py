"""Reading a user's own context-free grammar, in NLTK's notation."""

import math
from collections import Counter

from gvae.errors import InputError, quote
from gvae.io.files import PathLike, quote_path, read_lines
from gvae.syntax.grammar import Grammar, Rule

MAX_RULES = 2000
MAX_RULE_LENGTH = 50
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

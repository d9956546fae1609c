"""Read the grammar files. `docs/grammar.md` explains their notation."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mcts_nlg.english.constructions import CONSTRUCTIONS
from mcts_nlg.grammar.expressions import Bindings, Expression, Symbol, read_expression

GRAMMAR_FILES = sorted(Path(__file__).with_name("english").glob("*.grammar"))
START = Symbol("start", ())
SLOT, DETAIL = "@", "+"  # Such a symbol is filled for each request: with the content's words, or with added ones.
_CALL = r"\w+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?"
_ITEM = re.compile(rf"\([A-Z]+|\)|\S+/\S+|\{{[^{{}}]*\}}|[@+]?{_CALL}")
_HEAD = re.compile(r"(\w+)(?:\((.*)\))? ->(.*)")


@dataclass
class WrittenRule:
    """Its parts are compiled when they are first needed, so a request pays only for the rules that it tries."""

    name: str
    given: str  # the request that its example answers
    example: str
    parameters: list[str]  # variables, or words that the symbol's arguments must be
    right: str
    clauses: list[tuple[str, str]]  # a keyword, and its text

    def _texts(self, keyword: str) -> list[str]:
        return [text for own, text in self.clauses if own == keyword]

    @functools.cached_property
    def items(self) -> list[str | Expression]:
        """Brackets and tagged words as text; symbols and `{words}` as expressions."""
        return [item if item[0] in "()" or "/" in item else _item(item) for item in _ITEM.findall(self.right)]

    @functools.cached_property
    def weight(self) -> float:
        return float([*self._texts("weight"), "1"][0])

    @functools.cached_property
    def habits(self) -> Expression:
        return read_expression(f"({''.join(f'{text},' for text in self._texts('habit'))})")

    @functools.cached_property
    def _marks(self) -> Expression:
        construction = [repr(name) for name in self.name.split("/")[:1] if name in CONSTRUCTIONS]
        return read_expression(f"({''.join(f'{text},' for text in construction + self._texts('mark'))})")

    def marks(self, bindings: Bindings) -> list[str]:
        """An expression gives one mark, a tuple of them, or something false."""
        found = (each if isinstance(each, tuple) else (each,) for each in self._marks(bindings))
        return [mark for marks in found for mark in marks if mark]

    @functools.cached_property
    def _steps(self) -> list[tuple[str, Expression]]:
        """The variable and the values of each `for`, and "" with the condition of each `if`."""
        steps = (
            text.split(" in ", 1) if key == "for" else ("", text) for key, text in self.clauses if key in ("for", "if")
        )
        return [(variable, read_expression(text)) for variable, text in steps]

    def instances(self, arguments: tuple[object, ...], outline: object) -> Iterator[Bindings]:
        """Yield each way to bind the rule's variables for a symbol with these arguments."""
        bindings = {"O": outline}
        for parameter, argument in zip(self.parameters, arguments, strict=True):
            if parameter[0].isupper():
                bindings[parameter] = argument
            elif parameter != argument:
                return iter(())
        return self._bind(bindings, 0)

    def _bind(self, bindings: Bindings, first: int) -> Iterator[Bindings]:
        for step in range(first, len(self._steps)):
            variable, expression = self._steps[step]
            if variable:
                for value in expression(bindings):
                    yield from self._bind({**bindings, variable: value}, step + 1)
                return
            if not expression(bindings):
                return
        yield bindings


def _item(text: str) -> Expression:
    if text[0] == "{":
        return read_expression(text[1:-1])
    sign = text[0] if text[0] in (SLOT, DETAIL) else ""
    call = read_expression(text.removeprefix(sign) + ("" if text[-1] == ")" else "()"))
    return (lambda bindings: Symbol(sign + (found := call(bindings)).name, found.arguments)) if sign else call


@functools.cache
def written_rules() -> dict[str, list[WrittenRule]]:
    """Return the rules of all the files, by the name of their symbol."""
    rules = defaultdict(list)
    for file in GRAMMAR_FILES:
        given = ""
        text = re.sub(r"^#.*", "", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for title, *lines in (block.strip().split("\n") for block in re.split(r"\n(?=\S)", text) if block.strip()):
            if title.startswith("given "):
                given = title.removeprefix("given ")
                continue
            name, _, example = title.partition(": ")
            production, *clauses = (part.strip() for part in " ".join(lines).split(" | "))
            head = _HEAD.fullmatch(production)
            assert head is not None, f"{file.name}: cannot read the rule {name}"
            parameters = head[2].split(", ") if head[2] else []
            keyed = [(keyword, text) for keyword, _, text in (clause.partition(" ") for clause in clauses)]
            rules[head[1]].append(WrittenRule(name, given, example, parameters, head[3], keyed))
    return dict(rules)

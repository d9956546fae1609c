"""Read the grammar files. `docs/grammar.md` explains their notation."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mcts_nlg.english.constructions import CONSTRUCTIONS
from mcts_nlg.grammar.expressions import Symbol, compile_function

GRAMMAR_FILES = sorted(Path(__file__).with_name("english").glob("*.grammar"))
START = Symbol("start", ())
SLOT, DETAIL = "@", "+"  # Such a symbol is filled for each request: with the content's words, or with added ones.
# A rule's items: text, symbols and words. Then its habits; and its marks, each a name, a tuple or something false.
Instance = tuple[tuple[Any, ...], tuple[Symbol, ...], tuple[Any, ...]]
_CALL = r"\w+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?"
_ITEM = re.compile(rf"\([A-Z]+|\)|\S+/\S+|\{{[^{{}}]*\}}|[@+]?{_CALL}")
_HEAD = re.compile(r"(\w+)(?:\((.*)\))? ->(.*)")


@dataclass
class WrittenRule:
    """It is compiled when it is first needed, so a request pays only for the rules that it tries."""

    name: str
    given: str  # the request that its example answers
    example: str
    parameters: list[str]  # variables, or words that the symbol's arguments must be
    right: str
    clauses: list[tuple[str, str]]  # a keyword, and its text

    def _texts(self, keyword: str) -> list[str]:
        return [text for own, text in self.clauses if own == keyword]

    @functools.cached_property
    def weight(self) -> float:
        return float([*self._texts("weight"), "1"][0])

    @functools.cached_property
    def instances(self) -> Callable[..., Iterator[Instance]]:
        """From the outline and a symbol's arguments, it yields the rule for each binding of its variables."""
        names = [name if name[0].isupper() else f"Given{place}" for place, name in enumerate(self.parameters)]
        heads = [f"if {name} == {word}:" for name, word in zip(names, self.parameters, strict=True) if name != word]
        heads += [f"{keyword} {text}:" for keyword, text in self.clauses if keyword in ("for", "if")]
        construction = [repr(name) for name in self.name.split("/")[:1] if name in CONSTRUCTIONS]
        parts = map(_item, _ITEM.findall(self.right)), self._texts("habit"), construction + self._texts("mark")
        instance = ", ".join(f"({''.join(f'{text},' for text in texts)})" for texts in parts)
        lines = [f"def instances({', '.join(['O', *names])}):", *heads, f"yield {instance}"]
        return compile_function("\n".join(" " * depth + line for depth, line in enumerate(lines)), f"<{self.name}>")


def _item(text: str) -> str:
    """Return the expression for one item of a right side. A bracket or a tagged word is its own text."""
    if text[0] in "()" or "/" in text:
        return repr(text)
    if text[0] == "{":
        return f"({text[1:-1]})"
    name, _, arguments = text.partition("(")
    return f"{name!r}({arguments or ')'}"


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

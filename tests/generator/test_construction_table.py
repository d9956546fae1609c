"""The manual's table of constructions is made from the grammar files."""

from pathlib import Path

from mcts_nlg.english.constructions import CONSTRUCTIONS
from mcts_nlg.grammar.notation import written_rules

PAGE = Path(__file__).parents[2] / "docs" / "grammar.md"
HEADER = "| Construction | Facts and options | Example | Comes unasked |\n|---|---|---|---|\n"


def table():
    """Return a row for each construction, from the rule that has its very name."""
    rules = {rule.name: rule for rules in written_rules().values() for rule in rules}
    rows = []
    for name, must_be_asked in CONSTRUCTIONS.items():
        facts, _, options = rules[name].given.partition(" | ")
        shown = " ".join(f"`{part}`" for part in (facts, *options.split()) if part != f"use={name}")
        rows.append(f"| `{name}` | {shown} | {rules[name].example} | {'no' if must_be_asked else 'yes'} |\n")
    return HEADER + "".join(rows)


def test_the_table_of_constructions_agrees_with_the_grammar_files():
    assert f"\n\n{table()}\n" in PAGE.read_text(encoding="utf-8"), f"Put this table in {PAGE.name}:\n\n{table()}"

import ast
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).parents[2]
SOURCES = {
    ".".join(path.relative_to(TOP).with_suffix("").parts): path.read_text(encoding="utf-8")
    for package in ("gvae", "mcts_nlg")
    for path in (TOP / package).rglob("*.py")
}
COMMANDS = sorted(
    name for name, source in SOURCES.items() if 'if __name__ == "__main__"' in source and "run_command(" in source
)


def importers(library):
    return {name for name, imported in IMPORTS.items() if any(each.startswith(f"{library}.") for each in imported)}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{prefix}{alias.name}." for alias in node.names)


IMPORTS = {name: set(imports(source)) for name, source in SOURCES.items()}


@pytest.mark.parametrize(
    ("library", "homes"),
    [
        ("mcts_nlg", ("mcts_nlg.",)),
        ("pytorch_lightning", ("gvae.training.",)),
        ("gensim", ("mcts_nlg.fitting.",)),
        ("edist", ()),
        ("pyrealb", ()),
    ],
)
def test_a_library_is_imported_only_in_its_home(library, homes):
    assert not {name for name in importers(library) if not name.startswith(homes)}


# Each part of the generator imports only from those after it.
LAYERS = (
    "board run fit skeletons build_lexicon batch generator tasks fitting paper details grammar content request "
    "english sentence stored search"
).split()


def test_the_imports_of_the_generator_run_one_way():
    for name, imported in IMPORTS.items():
        if name.startswith("mcts_nlg.") and name != "mcts_nlg.__init__":
            used = {each.split(".")[1] for each in imported if each.startswith("mcts_nlg.")} & set(LAYERS)
            assert used <= set(LAYERS[LAYERS.index(name.split(".")[1]) :]), name


def test_the_syntax_package_needs_no_torch():
    assert not {name for name in importers("torch") if name.startswith("gvae.syntax.")}


@pytest.mark.parametrize("command", COMMANDS)
def test_nothing_imports_a_command_and_each_has_help_with_an_example(command, run):
    assert not importers(command)
    assert f"python -m {command}" in run(command, "--help").stdout


def test_plain_generation_loads_no_heavy_library():
    script = (
        "import sys; from mcts_nlg import Generator;"
        "Generator.load().generate('dog,eat,bread,in the park; dog,is,old');"
        "print(*{'torch', 'pytorch_lightning', 'gensim', 'nltk', 'stanza'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split() == []

"""Imports inside gvae run one way."""

import ast
from pathlib import Path

import pytest

GVAE = Path(__file__).parents[2] / "gvae"
# Each may import only those before it. The commands come after all of them.
LAYERS = "errors syntax io cli parsing model latent space corpus parser_training training".split()
PARTS = {path.stem for path in GVAE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()}


def imported_parts(node):
    """Yield the parts of gvae that code imports when it runs, inside functions too."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        names = [f"{prefix}{alias.name}.".split(".") for alias in node.names]
        yield from (name[1] for name in names if name[0] == "gvae" and name[1] in PARTS)
    for child in ast.iter_child_nodes(node):
        yield from imported_parts(child)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    files = list((GVAE / layer).rglob("*.py")) or [GVAE / f"{layer}.py"]
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    found = {(file.name, part) for file in files for part in imported_parts(ast.parse(file.read_bytes()))}
    assert not {(name, part) for name, part in found if part not in allowed}


def test_whatever_is_no_layer_is_a_command():
    for part in PARTS - {*LAYERS, "__init__"}:
        assert "run_command(" in (GVAE / f"{part}.py").read_text(encoding="utf-8"), part

from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "latent_space.ipynb"


def test_the_tour_runs_and_draws_its_trees(tmp_path):
    notebook = nbclient.execute(nbformat.read(NOTEBOOK, 4), cwd=str(tmp_path), timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) == 4

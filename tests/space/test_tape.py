"""The tape at the end of a code, and the sizes that follow from the data."""

import numpy as np
import pytest
import torch

from gvae import SyntaxSpace
from gvae.model.networks import Tape
from gvae.model.steps import by_tree
from gvae.syntax.derivation import derive
from gvae.syntax.flat import flatten


@pytest.mark.parametrize("n_cells", [1, 5, 300])
def test_each_step_reads_the_cell_that_it_wrote_and_later_steps_read_zeros(space, random_trees, n_cells):
    derivations = derive(space.model.automaton, flatten(random_trees(20, 0)))
    batch, tape = by_tree(derivations), Tape(n_cells, 3)
    cells = torch.randn(len(batch.steps), 3, generator=torch.Generator().manual_seed(0))
    tapes = tape.write(cells, batch)
    read, first = tape.read(tapes, batch.tree, batch.steps), 0
    for tree, length in enumerate(derivations.lengths):
        kept = min(length, n_cells)
        assert tapes[tree].tolist() == [*cells[first : first + kept].flatten().tolist(), *[0] * 3 * (n_cells - kept)]
        assert torch.equal(read[first : first + kept], cells[first : first + kept])
        assert not read[first + kept : first + length].any()
        first += length


def test_the_tape_is_as_long_as_the_usual_derivation_unless_the_code_is_too_short(train, tmp_path, clauses):
    def sizes(*options):
        assert train("trainer.max_steps=1", "output=m", "overwrite=true", *options)[0] == 0
        model = SyntaxSpace.load(tmp_path / "m").model
        return model.latent, model.settings["model"]["tape"], model

    latent, n_cells, model = sizes("model.latent=null")
    lengths = derive(model.automaton, flatten(SyntaxSpace(model).parse(clauses))).lengths
    assert np.median(lengths) < n_cells <= lengths.max() and latent == 256 + 6 * n_cells
    assert sizes("model.latent=80")[:2] == (80, 8) and sizes("model.latent=30")[:2] == (30, 0)
    status, _, err = train("model.latent=30", "model.tape=5")
    assert status == 1 and "Lower model.tape" in err

import os
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from gvae import InputError, Tree
from gvae.cli.overrides import Arguments, compose_settings
from gvae.model import vae
from gvae.model.vae import GrammarVAE
from gvae.parsing import devices
from gvae.syntax.flat import flatten
from gvae.training.batches import BatchMaker
from gvae.training.corpus import Source
from gvae.training.loader import count_workers
from gvae.training.loss import loss_terms
from gvae.training.optimiser import Muon


@pytest.mark.parametrize("choices", [[], ["model=paper"]])
def test_no_tensor_is_made_on_the_default_device_in_place_of_the_models(space, clauses, choices):
    """Inside this block, a tensor made without naming its device lands on `meta`, where it meets no CPU tensor."""
    values = {"data.batch_size": "16", "data.max_steps": "32", "model.hidden": "8", "model.latent": "8"}
    settings, flat = (
        compose_settings("train", Arguments(choices, values, {})),
        flatten(map(Tree.from_brackets, clauses)),
    )
    settings["model"] |= {"tape": 2, "cell": 2}
    model = GrammarVAE(space.model.grammar, settings)
    batch = BatchMaker(model.grammar, [Source("", flat, np.ones(len(clauses), int), 1)], settings)(0)
    optimiser, before = Muon(model, 0.01, 0), model.encode(flat)
    with torch.device("meta"):
        loss_terms(model, batch).loss.backward()
        optimiser.step()
        codes = model.encode(flat)
        decoded, mean = model.decode(codes), model(clauses)[0]
    assert not np.allclose(codes, before) and decoded == model.decode(codes)
    np.testing.assert_allclose(mean.detach(), codes, atol=1e-5)


def test_forward_gives_the_codes_of_any_structures_with_gradients(old_model):
    model = GrammarVAE.load(old_model)
    mean, variance = model(["A boy rides a horse.", Tree.from_brackets("(S (NP DT NN) (VP VBZ (NP DT NN)))")])
    assert mean.shape == variance.shape == (2, model.latent) and (variance > 0).all()
    torch.testing.assert_close(mean[0], mean[1])
    (mean[0, 0] + variance.sum()).backward()
    assert all(weights.grad.any() for weights in model.encoder.parameters())
    for bad, cause in (("DT NN", "not a list"), (["(S (NP"], "brackets"), ([f"(NP{' NN' * 300})"], "does not derive")):
        with pytest.raises(InputError, match=cause):
            model(bad)


def test_a_device_of_any_kind_has_batch_sizes():
    assert min(vae._pace(torch.device("mps"))) > 0


@pytest.fixture
def machine(monkeypatch):
    """A machine whose driver lists a GPU. `build` is the code that torch has, or None for a build without CUDA."""

    def make(build):
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr("shutil.which", lambda name: name)
        monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=b"GPU 0: A card"))
        monkeypatch.setattr(torch.cuda, "is_available", lambda: build is not None)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (8, 6))
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: build)

    devices._gpu_works.cache_clear()
    yield make
    devices._gpu_works.cache_clear()


@pytest.mark.parametrize("build", [None, ["sm_75", "sm_89", "sm_90", "compute_90"]])
def test_a_gpu_that_torch_cannot_use_is_named_once_and_the_cpu_goes_on(machine, caplog, build):
    machine(build)
    assert [devices.choose_device("auto").type for _ in range(2)] == ["cpu", "cpu"]
    [line] = caplog.messages
    assert "cannot use" in line and "Install" in line and "\n" not in line
    with pytest.raises(InputError, match="Install"):
        devices.choose_device("cuda")


@pytest.mark.parametrize(("build", "device"), [(["sm_80"], "cuda"), (["compute_75"], "cuda"), (None, "cpu")])
def test_a_gpu_that_works_or_is_hidden_on_purpose_gets_no_note(machine, caplog, monkeypatch, build, device):
    machine(build)
    if build is None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert devices.choose_device("auto").type == device and not caplog.messages


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs CPU affinity")
def test_workers_are_counted_by_the_cores_that_the_job_may_use(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    on_gpu = SimpleNamespace(strategy=SimpleNamespace(root_device=torch.device("cuda")), num_devices=1)
    assert count_workers(None, on_gpu) <= 1 and count_workers(5, on_gpu) == 5

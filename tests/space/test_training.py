import itertools
import json
import re
import shutil

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gvae import InputError, SyntaxSpace
from gvae.io.folder import load_folder
from gvae.io.locations import DATA
from gvae.model.gru import run_gru
from gvae.training.board import StepBar

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def figures(command, *options):
    status, out, err = command("evaluate", "format=jsonl", *options)
    assert status == 0, err
    return {row["name"]: row["value"] for row in map(json.loads, out.splitlines())}


def events(folder):
    return EventAccumulator(str(folder)).Reload()


def test_a_run_learns_its_trees_and_shows_them_in_tensorboard(command, tiny, treebank, tmp_path):
    options = ("trainer.max_steps=200", "trainer.val_check_interval=100", "model.learning_rate=0.01")
    status, out, err = command("train", *tiny, f"data.path={treebank}", *options)
    assert re.search(r"device=cpu processes=1 precision=\S+ workers=0", err)
    folder = tmp_path / out.strip()
    assert status == 0 and out.startswith("outputs/") and "=" not in out
    measured = figures(command, f"checkpoint={out.strip()}")
    assert measured["exact reconstruction"] > 0.9 and measured["samples: complete"] == 1
    logged = events(folder)
    assert {"train/loss", "train/kl", "train/active_units"} <= set(logged.Tags()["scalars"])
    assert len(logged.Scalars("val/exact_reconstruction")) == len(logged.Images("interpolation/pair_1")) == 2
    assert {"grid/trees", "grid/cosine_to_centre"} <= set(logged.Tags()["images"])
    first_loss, last_loss = (event.value for event in logged.Scalars("val/loss"))
    assert last_loss < first_loss
    assert b"model.latent" in logged.PluginTagToContent("hparams")["_hparams_/session_start_info"]
    assert logged.Images("interpolation/pair_1")[-1].width < 700  # Twice a card's width, at most.
    header, *rows = (line.split("\t") for line in next(folder.rglob("metadata.tsv")).read_text().splitlines())
    assert header == ["skeleton", "length", "top rule"]
    assert ["(ROOT (S (NP DT NN) (VP VBZ (NP DT NN)) .))", "6", "S -> NP VP ."] in rows
    assert (folder / "figure4.svg").read_text().count(">ROOT<") == 81


def test_an_interrupted_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    options, steps = ("trainer.max_steps=12", "checkpoint_every=4", "trainer.val_check_interval=3"), []
    train(*options, "output=whole", "data.workers=2")  # Workers must give the same batches in the same order.

    def interrupt_once(self, trainer, *_):
        steps.append(trainer.global_step)
        if len(steps) == 6:
            raise KeyboardInterrupt

    monkeypatch.setattr(StepBar, "on_train_batch_end", interrupt_once)
    monkeypatch.setattr("signal.signal", lambda *_: None)  # Lightning would leave Ctrl-C switched off.
    assert train(*options)[0] == 130
    [folder] = (tmp_path / "outputs").iterdir()
    assert "other data or settings" in train(*options, "seed=1", f"output={folder}")[2]
    status, out, err = train(*options)
    assert status == 0 and "Resuming" in err and steps == [*range(1, 7), *range(5, 13)]
    whole, resumed = (load_folder(tmp_path / name, "gvae").arrays for name in ("whole", out.strip()))
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)


def test_a_finished_model_is_replaced_only_on_request(train, tmp_path):
    first = train("trainer.max_steps=1")[1].strip()
    before = (tmp_path / first / "model.safetensors").read_bytes()
    assert train("trainer.max_steps=1")[1].strip() == f"{first}-2"
    assert "overwrite=true" in train("trainer.max_steps=2", f"output={first}")[2]
    assert (tmp_path / first / "model.safetensors").read_bytes() == before
    assert train("trainer.max_steps=2", f"output={first}", "overwrite=true")[0] == 0
    assert (tmp_path / first / "model.safetensors").read_bytes() != before


def test_a_checkpoint_that_would_run_code_is_refused(train, tmp_path):
    class Payload:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    (tmp_path / "run").mkdir()
    torch.save({"job": Payload()}, tmp_path / "run/last.ckpt")
    assert "damaged" in train("output=run")[2] and not (tmp_path / "ran").exists()


def test_two_processes_train_log_checkpoint_and_resume_one_model(run, tiny, treebank, tmp_path):
    (tmp_path / "probe.py").write_text(
        "import pathlib, pytorch_lightning as pl\n"
        "class Probe(pl.Callback):\n"
        "    def on_train_batch_start(self, trainer, module, batch, number):\n"
        "        with open(f'rank{trainer.global_rank}', 'a') as log:\n"
        "            weights = sum(float(p.detach().sum()) for p in module.parameters())\n"
        "            print(trainer.global_step, weights, float(batch.along[0]), file=log)\n"
        "        if trainer.global_step == 5 and len(open(log.name).readlines()) == 6:\n"
        "            trainer.strategy.barrier()\n"
        "            raise KeyboardInterrupt\n"
    )
    options = [*tiny, f"data.path={treebank}", "trainer.devices=2", "trainer.max_steps=6", "checkpoint_every=4"]
    options += ["callbacks.probe._target_=probe.Probe", "trainer.precision=32-true"]
    run("gvae.train", *options, ok=False)
    folder = tmp_path / run("gvae.train", *options).stdout.strip()
    first, second = (np.loadtxt(tmp_path / f"rank{rank}") for rank in (0, 1))
    assert first[:, 0].tolist() == [0, 1, 2, 3, 4, 5, 4, 5]
    assert (first[:, 1] == second[:, 1]).all() and (first[:, 2] != second[:, 2]).all()
    assert len(events(folder).Scalars("val/exact_reconstruction")) == 1
    assert len(SyntaxSpace.load(folder).sample(2)) == 2


def test_a_sweep_gives_each_run_its_own_folder(run, tiny, treebank, tmp_path):
    options = ("--multirun", "seed=1,2", "trainer.max_steps=1", "trainer.logger=false")
    folders = run("gvae.train", *tiny, f"data.path={treebank}", *options).stdout.split()
    assert [load_folder(tmp_path / folder, "gvae").settings["seed"] for folder in folders] == [1, 2]


@pytest.mark.parametrize(
    ("grammar", "strings"),
    [
        ("equations", [f"{a} {op} sin( {b} )" for a, op, b in itertools.product("x123", "+*/", "x123")]),
        ("smiles", [f"{a}C({b}){c}" for a, b, c in itertools.product(["C", "Cl", "Br"], ["=O", "N", "Cl"], "CNOF")]),
    ],
)
def test_a_model_of_another_grammar_takes_and_gives_its_strings(train, command, tmp_path, grammar, strings):
    (tmp_path / "strings.txt").write_text("\n".join(strings))
    data = ("data=strings", f"data.grammar={DATA}/grammars/{grammar}.cfg", "data.path=strings.txt", "data.max_steps=40")
    folder = train(*data, "data.split_seed=1", "trainer.max_steps=200", "model.learning_rate=0.01")[1].strip()
    space = SyntaxSpace.load(tmp_path / folder)
    decoded = space.decode(space.encode(strings))
    assert not space.is_english and np.mean([tree.text for tree in decoded] == np.array(strings)) > 0.9
    assert np.isfinite(space.encode([tree.text for tree in space.sample(50)])).all()
    assert space.search(strings[3], decoded, k=1)[0].distance == 0
    assert space.model.trees(space.model.grammar.flatten(decoded)) == decoded
    with pytest.raises(InputError, match="No token"):
        space.encode(["A dog eats."])
    shutil.move(tmp_path / "strings.txt", tmp_path / "moved.txt")
    assert "data.path=" in command("evaluate", f"checkpoint={folder}")[2]
    assert figures(command, f"checkpoint={folder}", "data.path=moved.txt")["samples: complete"] == 1


def test_the_paper_runs_on_the_same_code_and_writes_its_figures(command, treebank, tmp_path):
    options = ("experiment=paper", "model.hidden=16", "data.batch_size=50", "trainer.max_epochs=2", "data.words=[4,12]")
    folder = (
        tmp_path
        / command("train", *options, f"data.path={treebank}", "trainer.logger=false", "callbacks.morph=null")[1].strip()
    )
    assert "A girl is riding an elephant. | `DT NN VBZ VBG DT NN` | 1.00000" in (folder / "table2.md").read_text()
    assert (folder / "figure5.png").stat().st_size and (folder / "figure4.svg").read_text().count(">ROOT<") == 81
    assert figures(command, f"checkpoint={folder}")["Table 2: DT NN VBZ DT NN"] > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("trainer.max_step=3", "Did you mean max_steps"),
        ("trainer.max_steps=-4", "whole number"),
        ("trainer.accelerator=abacus", "Lightning refuses"),
        ("trainer.precision=64", "trainer.precision"),
        ("model.architecture=paper", "model=paper"),
        ("data.batch_size=0", "out of range"),
        ("model.optimiser=adm", "Did you mean adam"),
        ("data.words=[9,2]", "no range"),
        ("data.max_steps=2", "No tree fits"),
        ("data=strings", "needs a grammar"),
        ("data.path=missing.mrg", "missing.mrg"),
        (f"data=strings data.grammar={DATA}/grammars/equations.cfg data.path=bad.txt", "'bad.txt' line 3"),
        ("callbacks.mine._target_=no.such", "callbacks.mine"),
        ("trainer.default_root_dir=elsewhere", "output="),
        ("init=bundled model.latent=5", "must stay"),
        ("init=bundled data.grammar=my.cfg", "keeps its grammar"),
        ("init=nowhere", "no gvae model"),
        ("output=bad.txt/run", "Cannot write"),
    ],
)
def test_bad_settings_get_a_clear_line_and_leave_no_run(train, tmp_path, options, message):
    (tmp_path / "bad.txt").write_text("x + 1\n\nx + + 1\n")
    status, out, err = train(*options.split())
    assert (status, out, len(err.splitlines())) == (1, "", 1) and message in err
    assert not list(tmp_path.glob("outputs/*"))


def test_init_continues_a_stored_model_with_its_grammar_and_sizes(train, command, tmp_path, old_model):
    nouns = itertools.product(["(NP DT JJ NN)", "(NP NNS)"], repeat=3)
    new = [f"(ROOT (S (NP {a} (PP IN {b})) (VP VBZ (VP VBZ {c})) .))" for a, b, c in nouns]
    (tmp_path / "new.mrg").write_text("\n".join(new))
    options = (
        f"init={old_model}",
        "data.path=new.mrg",
        "data.batch_size=32",
        "model.prior_components=4",
        "data.test_share=0",
    )
    options += ("trainer.accelerator=cpu", "trainer.logger=false", "callbacks.morph=null")

    def tuned(*more):
        status, out, err = command("train", *options, *more)
        assert status == 0, err
        return SyntaxSpace.load(tmp_path / out.strip())

    def n_exact(space):
        return sum(str(tree) == given for tree, given in zip(space.decode(space.encode(new)), new, strict=True))

    start, barely = SyntaxSpace.load(old_model), tuned("trainer.max_steps=1")
    assert barely.model.grammar == start.model.grammar
    np.testing.assert_allclose(barely.encode(new), start.encode(new), atol=0.05)
    assert n_exact(tuned("trainer.max_steps=200", "model.learning_rate=0.02")) > n_exact(start) + len(new) / 2


@needs_gpu
def test_the_gru_keeps_small_gradients_under_autocast_on_a_gpu():
    gru, inputs, widths = torch.nn.GRU(32, 64).cuda(), torch.randn(80, 32, device="cuda").bfloat16(), [16] * 5
    grads = []
    for scale in (1, 2**-30):  # In float16 the second would be all zeros.
        with torch.autocast("cuda", torch.bfloat16):
            states = run_gru(gru, inputs, widths)
        grads.append(torch.autograd.grad(states.float().sum() * scale, gru.weight_hh_l0)[0] / scale)
    torch.testing.assert_close(*grads, rtol=1e-3, atol=1e-3)


@needs_gpu
def test_a_model_trained_on_a_gpu_gives_the_same_results_on_a_cpu(train, clauses, tmp_path):
    folder = tmp_path / train("trainer.accelerator=gpu", "trainer.max_steps=200", "model.learning_rate=0.01")[1].strip()
    on_cpu, on_gpu = (SyntaxSpace.load(folder, device=device) for device in ("cpu", "cuda"))
    codes = on_cpu.encode(clauses)
    np.testing.assert_allclose(on_gpu.encode(clauses), codes, atol=1e-2)
    assert on_gpu.decode(codes) == on_cpu.decode(codes)
    assert np.mean([str(tree) for tree in on_cpu.decode(codes)] == np.array(clauses)) > 0.9

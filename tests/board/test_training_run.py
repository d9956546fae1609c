"""The Syntax tab and a real training run."""

import pytorch_lightning as pl


def test_a_run_can_be_explored_from_its_first_checkpoint(asker, command, fantasy_trees, tmp_path, monkeypatch):
    ask, seen = asker(tmp_path), []

    def look(*_):
        runs = ask("models")[1:]
        seen.append(
            [(run["title"], "stretches" in ask("line", model="run", a="DT NN VBZ", b="NN VBZ")) for run in runs]
        )

    monkeypatch.setattr(pl.LightningModule, "on_train_batch_start", look)
    monkeypatch.setattr("gvae.training.board.Board.on_validation_end", lambda *_: None)
    monkeypatch.setattr("gvae.training.board.Board.log_finished", lambda *_: None)
    monkeypatch.setattr("gvae.training.run.write_figures", lambda *_: None)
    small = "model.latent=16 model.hidden=32 model.prior_components=8 data.batch_size=32 data.max_steps=24"
    short = "trainer.max_steps=3 checkpoint_every=2 trainer.accelerator=cpu callbacks.morph=null output=run"
    assert not command("train", f"data.path={fantasy_trees}", *small.split(), *short.split())[0]
    look()
    assert seen == [[], [], [("run (in training)", True)], [("run", True)]]

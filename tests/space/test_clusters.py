"""A run owns its folder, whoever starts it and however it ends."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from gvae.training.board import Board, StepBar

SLURM = {"SLURM_JOB_NAME": "job", "SLURM_JOB_ID": "7", "SLURM_PROCID": "0", "SLURM_LOCALID": "0", "SLURM_NODEID": "0"}
TORCHRUN = {"TORCHELASTIC_RUN_ID": "job", "WORLD_SIZE": "2", "RANK": "0", "LOCAL_RANK": "0", "GROUP_RANK": "0"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture
def environment(monkeypatch):
    return lambda variables: [monkeypatch.setenv(name, value) for name, value in variables.items()]


@posix_only
def test_a_requeued_job_resumes_its_own_checkpoint_and_no_other_job_does(train, environment, monkeypatch):
    environment(SLURM | {"SLURM_NTASKS": "1"})
    monkeypatch.setattr("pytorch_lightning.trainer.connectors.signal_connector.call", lambda *_: 0)  # scontrol
    steps, set_handler = [], signal.signal

    def requeue_once(self, trainer, *_):
        steps.append(trainer.global_step)
        if steps == [1, 2]:
            signal.getsignal(signal.SIGUSR1)(signal.SIGUSR1, None)
            raise KeyboardInterrupt

    monkeypatch.setattr(StepBar, "on_train_batch_end", requeue_once)
    monkeypatch.setattr("signal.signal", lambda kind, handler: kind == signal.SIGINT or set_handler(kind, handler))
    statuses = [train("trainer.max_steps=4", f"seed={seed}")[0] for seed in (1, 2, 1)]
    assert statuses == [130, 0, 0] and steps == [1, 2, 1, 2, 3, 4, 3, 4]


def test_a_batch_script_with_several_tasks_and_no_srun_trains_in_its_one_process(train, environment):
    environment(SLURM | {"SLURM_NTASKS": "4"})
    status, _, err = train("trainer.max_steps=1")
    assert status == 0 and "processes=1" in err


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (SLURM | {"SLURM_NTASKS": "4", "SLURM_STEP_ID": "0"}, "--ntasks-per-node"),
        (SLURM | {"SLURM_NTASKS": "4", "SLURM_STEP_ID": "0", "SLURM_NTASKS_PER_NODE": "4"}, "started 4 processes"),
        (TORCHRUN, "started 2 processes"),
    ],
)
def test_processes_that_would_each_train_alone_are_refused(train, environment, tmp_path, variables, message):
    environment(variables)
    status, _, err = train("trainer.max_steps=1")
    assert status == 1 and message in err and not (tmp_path / "outputs").exists()


def start(tmp_path, options, **more):
    command = [sys.executable, "-m", "gvae.train", *options]
    return subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **more)


def test_two_nodes_that_share_a_folder_train_one_model(tiny, treebank, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1])}
    options = [*tiny, f"data.path={treebank}", "trainer.num_nodes=2", "trainer.max_steps=2", "trainer.logger=false"]
    nodes = [start(tmp_path, options, env=os.environ | meeting | {"NODE_RANK": rank}) for rank in "01"]
    try:
        (second, _), (first, err) = (node.communicate(timeout=300) for node in nodes[::-1])
    finally:
        for node in nodes:
            node.kill()
    assert [node.returncode for node in nodes] == [0, 0] and "processes=2" in err
    assert "outputs" not in second and (tmp_path / first.splitlines()[-1] / "model.safetensors").exists()


@posix_only
@pytest.mark.parametrize("room", [3000, 100_000], ids=["for the events", "for the checkpoint"])
def test_a_disk_without_room_ends_the_run_in_one_line(tiny, treebank, tmp_path, room):
    (tmp_path / "disk.py").write_text(
        "import resource, pytorch_lightning as pl\n"
        "class Fill(pl.Callback):\n"
        "    def on_train_start(self, *_):\n"
        f"        resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))\n"
    )
    options = [*tiny, f"data.path={treebank}", "callbacks.disk._target_=disk.Fill", "trainer.log_every_n_steps=1"]
    process = start(tmp_path, [*options, "trainer.max_steps=40", "checkpoint_every=30"])
    _, err = process.communicate(timeout=300)
    assert process.returncode == 1 and "Traceback" not in err and err.splitlines()[-1].startswith("error:"), err


def test_a_run_that_is_killed_before_its_projector_is_written_is_not_finished(
    command, tiny, treebank, tmp_path, monkeypatch
):
    options = (*tiny, f"data.path={treebank}", "trainer.max_steps=4", "checkpoint_every=4")
    monkeypatch.setattr("gvae.training.board._log_figure", lambda *_: None)
    monkeypatch.setattr("gvae.training.board.trees_figure", lambda *_: None)
    log_finished = Board.log_finished

    def killed(*arguments):
        log_finished(*arguments)
        next(tmp_path.rglob("projector_config.pbtxt")).unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Board, "log_finished", killed)
        assert command("train", *options)[0] == 130
    status, out, err = command("train", *options)
    assert status == 0 and "Resuming" in err and (tmp_path / out.strip() / "projector_config.pbtxt").exists()

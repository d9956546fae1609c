import sys
import time
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from gvae.cli.command import run_command
from gvae.cli.display import table


@pytest.fixture
def outputs(monkeypatch, tmp_path):
    """Run the frame of a command whose runs fail for `overwrite=true`. Return its status and each run's output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HYDRA_FULL_ERROR", raising=False)

    def run_frame(*arguments):
        seen = []
        monkeypatch.setattr(sys, "argv", ["fit", *arguments])
        with pytest.raises(SystemExit) as stopped:
            run_command("fit", lambda run: seen.append(run.output) or int(run.overwrite), "", writes_folder=True)
        return stopped.value.code, seen

    return run_frame


def test_hydras_run_folder_is_filled_in(outputs):
    assert outputs("hydra.run.dir=runs/${now:%Y}/${hydra.job.name}") == (0, [f"runs/{time.strftime('%Y')}/fit"])
    assert outputs("hydra.run.dir=runs/${nothing}") == (1, [])


def test_a_sweep_takes_a_launcher_and_goes_on_after_a_failed_run(outputs, capsys):
    status, seen = outputs("--multirun", "hydra/launcher=basic", "overwrite=true,false")
    assert (status, [Path(folder).name for folder in seen]) == (1, ["0", "1"])
    assert outputs("--multirun", "hydra/launcher=absent", "overwrite=true,false") == (1, [])
    err = capsys.readouterr().err
    assert "install its Hydra plugin" in err and "Traceback" not in err


def test_a_table_is_aligned_however_its_accents_are_stored():
    assert table(["text"], [["cafe\u0301"]]) == table(["text"], [["caf\u00e9"]])


def test_the_package_admits_no_release_that_cannot_work():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    needs = {need.name: need.specifier for need in map(Requirement, project["dependencies"])}
    assert "3.13" not in needs["filelock"] and "3.14" not in SpecifierSet(project["requires-python"])

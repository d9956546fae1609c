import itertools
import os
import runpy
import subprocess
import sys
import threading

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")
SUBJECTS = ["wizard", "knight", "farmer", "pilot"]
EVENTS = [("brewing", "potion", "tower"), ("polishing", "shield", "castle"), ("guarding", "dragon", "cave")]


@pytest.fixture
def run(tmp_path):
    """Run `python -m <module> <arguments>` in an empty folder, as a user would."""

    def run_module(module, *arguments, ok=True):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600)
        assert (result.returncode == 0) == ok, result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run_module


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run a command in this process, which saves loading torch. Return its status, stdout and stderr.

    A name with no package is one of gvae's.
    """
    monkeypatch.chdir(tmp_path)

    def run_here(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            runpy.run_module(name if "." in name else f"gvae.{name}", run_name="__main__")
        return stopped.value.code, *capsys.readouterr()

    return run_here


@pytest.fixture
def pipe(monkeypatch):
    """Put text or bytes into a real pipe, and make it the standard input. Return the pipe's own path."""
    ends = []

    def fill(content):
        reading, writing = os.pipe()

        def write():
            with open(writing, "wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)

        threading.Thread(target=write, daemon=True).start()
        ends.append(open(reading))  # noqa: SIM115
        monkeypatch.setattr(sys, "stdin", ends[-1])
        return f"/dev/fd/{reading}"

    yield fill
    for end in ends:
        end.close()


@pytest.fixture(scope="session")
def fantasy_trees(tmp_path_factory):
    """An invented corpus in which each event has its own place."""
    lines = []
    for subject, (verb, thing, place), quality, _ in itertools.product(SUBJECTS, EVENTS, ["", "(JJ green)"], range(12)):
        where = f"(PP (IN in) (NP (DT a) (NN {place})))"
        action = f"(VP (VBZ is) (VP (VBG {verb}) (NP (DT a) {quality} (NN {thing})) {where}))"
        lines.append(f"(ROOT (S (NP (DT A) (NN {subject})) {action} (. .)))")
        lines.append(f"(ROOT (S (NP (DT A) (NN {subject})) (VP (VBZ stands) {where}) (. .)))")
    path = tmp_path_factory.mktemp("corpus") / "fantasy.mrg"
    path.write_text("\n".join(lines))
    return path

import itertools
import os
import subprocess
import sys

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

import os
import re
import subprocess
import sys
from pathlib import Path

from numba.core import caching

from gvae.syntax import kernel

TOP = Path(__file__).parents[2]


def test_a_kernel_is_cached_until_a_constant_in_another_folder_changes(tmp_path):
    for folder in ("toy", "toy/marks", "toy/search"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "__init__.py").touch()
    (tmp_path / "toy/search/pick.py").write_text(
        "from gvae.syntax.kernel import kernel\nfrom toy.marks import MASK\n@kernel\ndef pick(): return MASK\n"
    )

    def value_and_cache_hits(mask):
        (tmp_path / "toy/marks/__init__.py").write_text(f"MASK = {mask}\n")
        script = "from toy.search.pick import pick; print(pick(), len(pick.stats.cache_hits))"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(TOP), str(tmp_path)])}
        return subprocess.check_output([sys.executable, "-B", "-c", script], env=environment, text=True).split()

    assert [value_and_cache_hits(mask) for mask in (1, 1, 2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_every_folder_of_gvae_that_holds_a_kernel_is_stamped():
    files = [
        file for file in (TOP / "gvae").rglob("*.py") if re.search(rb"^@\w*(kernel|inner)", file.read_bytes(), re.M)
    ]
    assert files and {file.relative_to(TOP / "gvae").parts[0] for file in files} <= set(kernel.KERNEL_FOLDERS)


def test_a_kernel_runs_when_neither_the_install_nor_the_home_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert kernel.kernel(lambda: 7)() == 7

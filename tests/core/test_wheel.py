import os
import subprocess
import sys
from pathlib import Path

TOP = Path(__file__).parents[2]


def test_the_wheel_works_from_another_folder_with_its_configs_models_and_data(tmp_path, run, monkeypatch):
    pip, site = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "site"
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, TOP], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True)
    monkeypatch.setenv("PYTHONPATH", os.fspath(site))
    script = (
        "import mcts_nlg, gvae.io.locations as at; print(mcts_nlg.__file__, at.CONF, at.DATA, at.BUNDLED, sep='\\n')"
    )
    places = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [Path(place).is_relative_to(site) for place in places.stdout.splitlines()] == [True] * 4

    steered = ("mcts_nlg.run", "+svo=dog,eat,bread", "like=The cake was baked by a chef.")
    first, second = run(*steered), run(*steered)
    assert "was eaten by" in first.stdout.splitlines()[0] and second.stdout == first.stdout
    assert first.stderr.count("Compiling") == 1 and not second.stderr
    assert run("gvae.sample", "n=2").stdout.count("(ROOT") == 2
    trained = run("gvae.train", "data=coco", "trainer.max_steps=2", "callbacks.morph=null").stdout.strip()
    assert (tmp_path / trained / "model.safetensors").exists()

"""Where the files that ship with the project are."""

from pathlib import Path

_TOP = Path(__file__).resolve().parents[2]


def _shipped(name: str) -> Path:
    """A wheel installs the top-level `conf/` and `data/` as `gvae_conf/` and `gvae_data/`."""
    installed = _TOP / f"gvae_{name}"
    return installed if installed.is_dir() else _TOP / name


CONF = _shipped("conf")
DATA = _shipped("data")
BUNDLED = _TOP / "gvae" / "bundled"

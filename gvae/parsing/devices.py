"""The device that a model runs on."""

import functools
import logging
import os
import re
import shutil
import subprocess
import warnings

import torch

from gvae.errors import InputError, quote

_REMEDY = "Install a build of torch that suits the GPU and its driver, from pytorch.org/get-started"
_PATIENCE_SECONDS = 5


def choose_device(name: str) -> torch.device:
    """Return the named device. "auto" is the first GPU if there is one that works, else the CPU."""
    if name == "auto":
        return torch.device("cuda" if _gpu_works() else "cpu")
    if not (named := re.fullmatch(r"cpu|(cuda)(?::([0-9]))?", str(name))):
        raise InputError(f"Unknown device {quote(name)}. Use auto, cpu, cuda or cuda:N.")
    if named[1] and (fault := _gpu_fault()):
        raise InputError(f"{fault}. {_REMEDY}, or use the device cpu.")
    if named[1] and int(named[2] or 0) >= torch.cuda.device_count():
        raise InputError(f"There is no GPU {quote(name)} on this machine. Use the device cpu or auto.")
    return torch.device(name)


@functools.cache
def _gpu_works() -> bool:
    """Say, once, why a GPU that is there stays idle."""
    if fault := _gpu_fault():
        logging.getLogger("gvae").warning(f"{fault}, so the CPU is used. {_REMEDY}.")
    return not fault and torch.cuda.is_available()


def _gpu_fault() -> str | None:
    """Return a sentence if the machine has a GPU that torch cannot use."""
    with warnings.catch_warnings(action="ignore"):  # torch's own run to several lines.
        cannot_use = not _has_code_for_gpu() if torch.cuda.is_available() else _driver_lists_a_gpu()
    return f"This machine has a GPU that torch {torch.__version__} cannot use" if cannot_use else None


def _has_code_for_gpu() -> bool:
    """A GPU runs code for its own generation and no later minor version, or compiles any earlier `compute_` code."""
    major, minor = torch.cuda.get_device_capability()
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    usable = [(int(a), int(b)) <= (major, minor) and (kind == "compute" or int(a) == major) for kind, a, b in built]
    return any(usable) or not built  # A build for AMD names its code otherwise.


def _driver_lists_a_gpu() -> bool:
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not (tool := shutil.which("nvidia-smi")):
        return False
    try:
        return b"GPU 0" in subprocess.run([tool, "-L"], capture_output=True, timeout=_PATIENCE_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False

"""The device that a parser runs on."""

import re

import torch

from gvae.errors import InputError, quote


def choose_device(name: str) -> torch.device:
    """Return the named device. "auto" is the first GPU if there is one, else the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if not (named := re.fullmatch(r"cpu|(cuda)(?::([0-9]))?", str(name))):
        raise InputError(f"Unknown device {quote(name)}. Use auto, cpu, cuda or cuda:N.")
    if named[1] and int(named[2] or 0) >= torch.cuda.device_count():
        raise InputError(f"There is no GPU {quote(name)} on this machine. Use the device cpu or auto.")
    return torch.device(name)

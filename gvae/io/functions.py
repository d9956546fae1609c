"""A user's own function, named as `module:function`."""

import importlib
from collections.abc import Callable
from typing import Any

from gvae.errors import InputError, quote


def load_function(name: str) -> Callable[..., Any]:
    """Import the module, which runs its code, and return the function."""
    module, _, function = name.partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), function)):
        raise InputError(f"{quote(name)} names no function. Write my_module:my_function, for one in my_module.py.")
    try:
        found = getattr(importlib.import_module(module.removesuffix(".py")), function)
    except Exception as error:  # The module is the user's, and may raise anything.
        raise InputError(f"Cannot load {quote(name)}: {describe_error(error)}. Check the name and the file.") from None
    if not callable(found):
        raise InputError(f"{quote(name)} is no function. Name one, as my_module:my_function.")
    return found


def describe_error(error: Exception) -> str:
    return f"{type(error).__name__} {quote(error)}"

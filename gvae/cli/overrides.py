"""Command-line arguments as typed, composed by Hydra into plain settings."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from gvae.errors import InputError, quote, suggestion
from gvae.io.locations import CONF

# Words, sentences and paths never pass through Hydra's grammar, which would split, type and interpolate them.
PATH_OPTIONS = frozenset({"input", "output", "checkpoint", "init", "generator", "index", "path", "grammar"})
TEXT_OPTIONS = PATH_OPTIONS | {"column"}
_OPEN_SECTIONS = ("hydra.", "trainer.", "callbacks.")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class Settings(dict[str, Any]):
    """A command's options: a plain dict whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Arguments(NamedTuple):
    choices: list[str]  # `group=choice`, for Hydra
    values: dict[str, str]  # other options that Hydra parses
    texts: dict[str, str]  # options taken as they are

    @property
    def overrides(self) -> list[str]:
        return [*self.choices, *(f"++{key}={value}" for key, value in self.values.items())]


def group_choices(group: str) -> list[str]:
    return sorted(file.stem for file in (CONF / group).glob("*.yaml"))


def groups_of(command: str) -> dict[str, str]:
    """Map each config group of a command, by the name that users type, to its folder in `conf/`."""
    root = OmegaConf.to_container(OmegaConf.load(CONF / f"{command}.yaml"))
    assert isinstance(root, dict)
    entries = [str(key).split()[-1] for entry in root.get("defaults", []) if isinstance(entry, dict) for key in entry]
    return {entry.split("@")[0].split("/")[-1]: entry for entry in entries}


def split_arguments(command: str, argv: Sequence[str], text_options: Collection[str]) -> Arguments:
    """Sort `key=value` arguments by who reads them. A leading `+` or `++` changes nothing."""
    groups, arguments = groups_of(command), Arguments([], {}, {})
    for argument in argv:
        key, equals, value = argument.lstrip("+").partition("=")
        if not equals or not key.replace(".", "_").replace("/", "_").isidentifier():
            raise InputError(
                f"Cannot read {quote(argument)}. Write option=value, with quotes around spaces; see --help."
            )
        if key in groups:
            known = group_choices(groups[key].split("@")[0])
            if unknown := [choice for choice in value.split(",") if choice not in known]:
                raise InputError(f"Unknown {key} {quote(unknown[0])}. {suggestion(unknown[0], known)}")
            arguments.choices.append(f"{groups[key]}={value}")
        elif key.startswith("hydra/"):
            arguments.choices.append(f"{key}={value}")
        elif key in PATH_OPTIONS or key.endswith((".path", ".grammar")):
            arguments.texts[key] = os.path.expanduser(value)  # A shell leaves a quoted ~ as it is.
        elif key in TEXT_OPTIONS or key in text_options:
            arguments.texts[key] = value
        elif "${" in value and not key.startswith("hydra."):
            raise InputError(f"{key}={quote(value)} is not a plain value. Give the value itself.")
        else:
            arguments.values[key] = value
    return arguments


def compose_settings(command: str, arguments: Arguments) -> Settings:
    """Compose one run's settings, refusing unknown options and values of the wrong type."""
    with initialize_config_dir(str(CONF), version_base="1.3"):
        defaults = _compose(command, arguments.choices)
        config = _compose(command, arguments.overrides) if arguments.values else defaults
    return to_settings(config, defaults, arguments)


def run_folder(command: str, arguments: Arguments) -> str | None:
    """Return the folder that `hydra.run.dir` names, with its `${...}` filled in, or None if it was not given."""
    if (given := arguments.values.get("hydra.run.dir")) is None:
        return None
    with initialize_config_dir(str(CONF), job_name=command, version_base="1.3"):
        try:
            config = compose(command, arguments.overrides, return_hydra_config=True)
            return os.path.expanduser(str(config.hydra.run.dir))
        except (HydraException, OmegaConfBaseException):
            raise InputError(f"Cannot fill in hydra.run.dir={quote(given)}. Give output= a plain name.") from None


def _compose(command: str, overrides: list[str]) -> DictConfig:
    try:
        return compose(command, overrides)
    except (HydraException, OmegaConfBaseException, RecursionError):
        if len(overrides) > 1:
            for override in overrides:  # Find the one at fault.
                _compose(command, [override])
        if not overrides:
            raise
        hint = "Add --multirun to sweep over values" if "," in overrides[0] else "See --help for its values"
        if overrides[0].startswith("hydra/"):
            hint = "Check its name, and install its Hydra plugin"
        raise InputError(f"Cannot use {quote(' '.join(overrides).lstrip('+'))}. {hint}.") from None


def to_settings(config: DictConfig, defaults: DictConfig, arguments: Arguments) -> Settings:
    """Check a composed config against its defaults, and return it as plain data with the text options set."""
    known = dict(_options(OmegaConf.to_container(defaults)))
    for key in (*arguments.values, *arguments.texts):
        if key not in known and not key.startswith(_OPEN_SECTIONS):
            raise InputError(f"Unknown option {quote(key)}. {suggestion(key, known)}")
    for key in arguments.values:
        kind, value = type(known.get(key)), OmegaConf.select(config, key)
        fits = type(value) is kind or (kind is float and type(value) is int)
        if kind in _KINDS and not fits and not key.startswith(_OPEN_SECTIONS):
            raise InputError(f"{key} must be {_KINDS[kind]}, not {quote(arguments.values[key])}.")
    settings = _plain(OmegaConf.to_container(config, resolve=True))
    for key, text in arguments.texts.items():
        *sections, name = key.split(".")
        section = settings
        for part in sections:
            section = section.setdefault(part, Settings())
        section[name] = text
    return settings


def _options(section: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _options(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _plain(value: Any) -> Any:
    return Settings({key: _plain(item) for key, item in value.items()}) if isinstance(value, dict) else value

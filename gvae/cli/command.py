"""The frame of every command: help, settings, sweeps and one-line errors."""

import gc
import io
import os
import sys
from collections.abc import Callable, Collection
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from omegaconf import DictConfig

from gvae.cli.display import note
from gvae.cli.overrides import (
    Arguments,
    Settings,
    compose_settings,
    group_choices,
    groups_of,
    run_folder,
    split_arguments,
)
from gvae.errors import InputError, quote
from gvae.io.locations import CONF
from gvae.io.pipes import forget_pipes

Main = Callable[[Settings], int | None]
_SWEEP_FLAGS = ("--multirun", "-m")
_SWEEP_DEFAULTS = {
    "hydra.sweep.dir": "outputs/sweep-${now:%Y%m%d-%H%M%S}",
    "hydra.job_logging.handlers.console.stream": "ext://sys.stderr",
    "hydra.hydra_logging.handlers.console.stream": "ext://sys.stderr",
}


class _RunFailedError(Exception):
    """How a run of a sweep tells of a failure that it has reported. A launcher may have put it in another process."""


def run_command(
    command: str, main: Main, doc: str | None, text_options: Collection[str] = (), writes_folder: bool = False
) -> None:
    """Run `main` on the settings from `conf/<command>.yaml` and the command line, then exit with its status.

    `doc` opens the help, and the YAML file's text follows it, so the comments there document the options.
    `text_options` adds to `overrides.TEXT_OPTIONS`. In a sweep, `output` moves into each run's own folder;
    with `writes_folder`, an unset `output` becomes that folder.
    """
    argv = sys.argv[1:]
    gc.set_threshold(200_000)  # Imports make many objects and little garbage.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        if "--help" in argv or "-h" in argv:
            print(_help(command, doc or ""))
            return
        arguments = split_arguments(command, [a for a in argv if a not in _SWEEP_FLAGS], text_options)
        if any(flag in argv for flag in _SWEEP_FLAGS):
            status = _sweep(command, main, arguments, writes_folder)
        else:
            settings = compose_settings(command, arguments)
            if writes_folder and not settings.output:
                settings["output"] = run_folder(command, arguments)
            status = main(settings) or 0
        sys.stdout.flush()
    except InputError as error:
        note(f"error: {error}")
        status = 1
    except KeyboardInterrupt:
        note("Interrupted. Earlier results are whole.")
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or the exit would flush it again.
        status = 141
    except OSError as error:
        note(f"error: {error.strerror or error}: {quote(error.filename or 'output')}. Fix that and run again.")
        status = 1
    forget_pipes()
    gc.freeze()  # Spares a last collection at exit.
    sys.exit(status)


def _help(command: str, doc: str) -> str:
    blocks = (CONF / f"{command}.yaml").read_text(encoding="utf-8").split("\n\n")
    options = "\n\n".join(block for block in blocks if not block.startswith("defaults:")).strip()
    groups = [f"{name}={'|'.join(group_choices(entry.split('@')[0]))}" for name, entry in groups_of(command).items()]
    parts = [doc.strip(), "Options, given as name=value, with their defaults:", options]
    return "\n\n".join(parts + ([f"Groups: {'  '.join(groups)}"] if groups else []))


def _sweep(command: str, main: Main, arguments: Arguments, writes_folder: bool) -> int:
    """Hand the sweep to Hydra, once each of its runs is known to have valid settings."""
    from hydra._internal.core_plugins.basic_sweeper import BasicSweeper

    def settings_of(overrides: list[str]) -> Settings:
        values = dict(override[2:].split("=", 1) for override in overrides if override.startswith("++"))
        choices = [override for override in overrides if not override.startswith("++")]
        return compose_settings(command, Arguments(choices, values, arguments.texts))

    try:
        parsed = OverridesParser.create().parse_overrides(arguments.overrides)
        runs = BasicSweeper.split_arguments(parsed, None)[0]
    except HydraException:
        raise InputError(f"Cannot sweep {quote(' '.join(arguments.overrides))}. Write values as seed=1,2,3.") from None
    if any(choice.startswith("hydra/sweeper=") and choice != "hydra/sweeper=basic" for choice in arguments.choices):
        raise InputError("Only Hydra's basic sweeper is supported, with any launcher. Write values as seed=1,2,3.")
    planned = [settings_of(run) for run in runs]

    @hydra.main(str(CONF), command, version_base="1.3")
    def run_one(_: DictConfig) -> None:
        job = HydraConfig.get()
        settings, folder = planned[job.job.num], Path(job.runtime.output_dir)
        if settings.get("output") or writes_folder:
            settings["output"] = str(folder / Path(settings.get("output") or "").name)
        try:
            status = main(settings)
        except InputError as error:
            note(f"error: run {job.job.num}: {error}")
            status = 1
        if status:
            raise _RunFailedError

    sys.argv[1:] = ["--multirun", *arguments._replace(values=_SWEEP_DEFAULTS | arguments.values).overrides]
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Or Hydra would print a failed run's error as a traceback, and exit.
    try:
        run_one()
    except _RunFailedError:
        return 1
    return 0

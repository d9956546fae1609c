"""The `search` and `reward` config groups, checked. Python callers name a group's file, as commands do."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import yaml

from gvae.errors import InputError, check_range, quote, suggestion
from gvae.io.locations import CONF

Choice = str | Mapping[str, Any]
GUIDES = ("latent", "distance")
_DEFAULTS = {"search": "uct", "reward": "default"}
_COUNTS = ("rollouts", "rounds", "round_size", "reread")
_RANGES = {
    "rollouts": (1, 100_000), "exploration": (0, 1000), "sharpness": (0, 5), "rule_weight": (0, 10),
    "word_bonus": (-2, 2), "variety": (0, 100), "rounds": (1, 100), "round_size": (1, 10_000), "adaptation": (0, 10),
    "hint": (0, 10), "reread": (0, 1000), "like_weight": (0, 1000),
}  # fmt: skip


class SearchSettings(NamedTuple):
    """`conf/search/uct.yaml` explains each setting."""

    rollouts: int
    exploration: float
    sharpness: float
    rule_weight: float
    word_bonus: float
    variety: float
    rounds: int
    round_size: int
    adaptation: float
    hint: float


class RewardSettings(NamedTuple):
    """`conf/reward/default.yaml` explains each setting."""

    guide: str
    rerank: bool
    reread: int
    like_weight: float


def read_group(group: str, choice: Choice) -> dict[str, Any]:
    """Return the settings in a group's file, over those that it extends. A mapping is returned as it is."""
    if not isinstance(choice, str):
        return dict(choice)
    known = sorted(file.stem for file in (CONF / group).glob("*.yaml"))
    if choice not in known:
        raise InputError(f"Unknown {group} {quote(choice)}. {suggestion(choice, known)}")
    own = yaml.safe_load((CONF / group / f"{choice}.yaml").read_text(encoding="utf-8"))
    return {key: value for base in own.pop("defaults", []) for key, value in read_group(group, base).items()} | own


def _checked(group: str, choice: Choice, names: tuple[str, ...]) -> dict[str, Any]:
    given = read_group(group, choice)
    settings = given if set(names) <= set(given) else read_group(group, _DEFAULTS[group]) | given
    for name, value in settings.items():
        if name not in names:
            raise InputError(f"Unknown setting {quote(f'{group}.{name}')}. {suggestion(name, names)}")
        if name in _RANGES:
            check_range(f"{group}.{name}", value, *_RANGES[name], whole=name in _COUNTS)
    return settings


def search_settings(choice: Choice) -> SearchSettings:
    return SearchSettings(**_checked("search", choice, SearchSettings._fields))


def reward_settings(choice: Choice) -> RewardSettings:
    settings = RewardSettings(**_checked("reward", choice, RewardSettings._fields))
    if settings.guide not in GUIDES:
        raise InputError(f"Unknown reward.guide {quote(settings.guide)}. {suggestion(settings.guide, GUIDES)}")
    return settings

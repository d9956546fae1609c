"""From English text to trees: the built-in parser, and Stanza."""

from collections.abc import Mapping
from typing import Any

from gvae.errors import InputError, quote, suggestion
from gvae.io.locations import BUNDLED
from gvae.parsing.parser import Parser

__all__ = ["BUNDLED_PARSER", "PARSERS", "Parser", "load_parser", "parser_fingerprint"]

PARSERS = ("builtin", "stanza")
BUNDLED_PARSER = BUNDLED / "parser"


def load_parser(settings: Mapping[str, Any] | str | None = None) -> Parser:
    """Load a parser by its name, or by a mapping such as those in `conf/parser/`: `name`, `path` and `device`."""
    options = dict(settings) if isinstance(settings, Mapping) else {"name": settings}
    name, path = options.get("name") or "builtin", options.get("path")
    if name not in PARSERS:
        raise InputError(f"Unknown parser {quote(name)}. {suggestion(name, PARSERS)}")
    from gvae.parsing.devices import choose_device  # Loads torch, which importing this package must not.

    device = choose_device(options.get("device") or "auto")
    if name == "stanza":
        from gvae.parsing.stanza_parser import StanzaParser

        return StanzaParser(path, options.get("package") or "default", device)
    from gvae.parsing.builtin import BuiltinParser

    return BuiltinParser.load(path or BUNDLED_PARSER, device)


def parser_fingerprint(settings: Mapping[str, Any]) -> str:
    """Return a name for what a parser's trees depend on: the built-in one's weights, or Stanza's folder and package."""
    from gvae.io.resumable import fingerprint  # Only long jobs need its imports.

    if settings.get("name") == "stanza":
        return fingerprint([settings.get("path"), settings.get("package")])
    return fingerprint("builtin", settings.get("path") or BUNDLED_PARSER)

"""A TOML file of settings."""

from __future__ import annotations

import re
from typing import Any

from hazari_ai._game.errors import RulesError, quoted
from hazari_ai._game.files import PathLike, path_name, read_text
from hazari_ai._game.settings import Value, read_settings, setting_name
from hazari_ai._game.text import plain

VERSION = 1
MAX_BYTES = 100_000


def read_rules_file(path: PathLike) -> dict[str, Value]:
    """The settings that a file gives, checked."""
    text = plain(read_text(path, MAX_BYTES))
    try:
        return _settings_of(_parse_toml(text))
    except RulesError as error:
        raise RulesError(f"{path_name(path)}: {error}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        lines = text.split("\n")
        place = re.search(r"at line (\d+)", str(error))
        line = f" in {quoted(lines[int(place[1]) - 1].strip())}" if place else ""
        raise RulesError(
            f'broken TOML{line}: {error}; expected lines such as ties = "earlier" or target = 500'
        ) from None
    except (RecursionError, ValueError):
        raise RulesError("broken TOML: a value is too long or too deeply nested") from None


def _settings_of(table: dict[str, Any]) -> dict[str, Value]:
    pairs: list[tuple[str, object]] = []
    for key, value in table.items():
        under_heading = key.lower() in ("rules", "settings", "hazari") and isinstance(value, dict)
        pairs += value.items() if under_heading else [(key, value)]
    names = set()
    for key, value in pairs:
        if key.lower() == "version":
            _check_version(value)
        elif key.lower() in ("preset", "rules"):
            raise RulesError("a file holds only settings; name a preset before it: PRESET,FILE")
        elif (name := setting_name(key)) in names:
            raise RulesError(f"{name} is set twice")
        else:
            names.add(name)
    return read_settings(pair for pair in pairs if pair[0].lower() != "version")


def _check_version(version: object) -> None:
    if version not in (VERSION, str(VERSION)):
        raise RulesError(
            f"version is {quoted(version)}, and this release reads version {VERSION}; "
            "if the file is newer, upgrade hazari-ai"
        )

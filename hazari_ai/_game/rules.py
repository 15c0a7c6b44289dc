"""The settings on which tables disagree, and the presets and variants that name sets of them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from hazari_ai._game.cards import DECK, SEATS, Card
from hazari_ai._game.errors import RulesError, nearest_name, quoted
from hazari_ai._game.rules_file import read_rules_file
from hazari_ai._game.settings import SETTINGS, as_text, read_settings, setting_value
from hazari_ai._game.settings import parse_assignments as parse_assignments


@dataclass(frozen=True)
class Rules:
    """A full set of settings. The defaults are the `free-order` preset."""

    order: Literal["free", "descending"] = "free"
    big_group: Literal["extended", "best-three", "best-three-kicker"] = "extended"
    big_pair: Literal["low-indi", "pair"] = "low-indi"
    big_weakest: bool = False
    ace_low_run: Literal["no", "lowest", "second"] = "no"
    ties: Literal["later", "earlier"] = "later"
    dealer_moves: Literal["against-play", "with-play"] = "against-play"
    target: int = 1000
    tie_break: Literal["troys-then-deal", "deal"] = "troys-then-deal"
    cards: int = 13
    partnership: bool = False
    all_indi: bool = False
    bonus_ace_troy: int = 0
    bonus_face_troy: int = 0
    bonus_top_colour_run: int = 0
    bust_penalty: int = 0

    def __post_init__(self) -> None:
        for name in SETTINGS:
            object.__setattr__(self, name, setting_value(name, getattr(self, name)))

    @classmethod
    def parse(cls, spec: str | Rules | os.PathLike[str] | None = None, **settings: object) -> Rules:
        """Rules from a preset, variants and TOML files, and then from single settings.

        They apply left to right on top of free-order: `parse("traditional,short", ties="earlier")`.
        """
        rules = spec if isinstance(spec, Rules) else _from_parts(_parts_of(spec))
        return _changed(rules, read_settings(settings.items()))

    @classmethod
    def from_dict(cls, settings: Mapping[str, object]) -> Rules:
        """The reverse of `to_dict`. A setting that is left out is as in free-order."""
        if not isinstance(settings, Mapping):
            raise RulesError(f"expected a table of settings, not {quoted(settings)}")
        return _changed(FREE_ORDER, read_settings(settings.items()))

    @property
    def name(self) -> str:
        """The shortest text that `parse` reads as these rules."""
        return min((_name_from(preset, self) for preset in PRESETS), key=len)

    def for_deal(self) -> Rules:
        """These rules with the settings that bear only on a match put back to their defaults."""
        return _changed(self, {name: getattr(FREE_ORDER, name) for name in _MATCH_SETTINGS})

    @property
    def deck(self) -> tuple[Card, ...]:
        return DECK[: SEATS * self.cards]

    @property
    def small_groups(self) -> int:
        """How many small groups a hand makes."""
        return self.cards // 3 - 1

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each side."""
        return ((0, 2), (1, 3)) if self.partnership else ((0,), (1,), (2,), (3,))

    def side_of(self, seat: int) -> tuple[int, ...]:
        return self.sides[seat % len(self.sides)]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SETTINGS}


FREE_ORDER = Rules()
TRADITIONAL = Rules(
    order="descending",
    big_group="best-three",
    big_weakest=True,
    ace_low_run="second",
    dealer_moves="with-play",
    tie_break="deal",
)
PRESETS = {"free-order": FREE_ORDER, "traditional": TRADITIONAL}
VARIANTS: Mapping[str, Mapping[str, int]] = {
    "short": {"target": 500},
    "double": {"target": 2000},
    "partnership": {"partnership": True},
    "troy-bonus": {"bonus_ace_troy": 100, "bonus_face_troy": 50},
    "top-bonus": {"bonus_ace_troy": 100, "bonus_top_colour_run": 100},
    "bust": {"bust_penalty": 50},
    "all-indi": {"all_indi": True},
    "ten-card": {"cards": 10},
    "six-card": {"cards": 10},
}
_MATCH_SETTINGS = ("target", "tie_break", "dealer_moves")


def _changed(rules: Rules, settings: Mapping[str, Any]) -> Rules:
    return replace(rules, **settings) if settings else rules


def _parts_of(spec: object) -> list[str | Path]:
    if spec is None:
        return []
    if isinstance(spec, os.PathLike):
        return [Path(spec)]
    if not isinstance(spec, str):
        raise RulesError(f"expected rules such as 'traditional,short', not {quoted(spec)}")
    if "," in spec and _is_file(spec):
        return [Path(spec)]
    # `with` and NAME=VALUE are read so that any `Rules.name` can be pasted back.
    return [part.strip() for part in re.split(r",| with (?=\w+=)", spec) if part.strip()]


def _from_parts(parts: list[str | Path]) -> Rules:
    rules, changed_by = FREE_ORDER, None
    for part in parts:
        name = re.sub(r"[\s_]+", "-", part.lower()) if isinstance(part, str) else ""
        if name not in PRESETS:
            rules = _changed(rules, VARIANTS.get(name) or _settings_in(part))
            changed_by = str(part)
        elif changed_by is None:
            rules = PRESETS[name]
        else:
            raise RulesError(
                f"the preset {name} sets everything, so it would undo {quoted(changed_by)}; "
                "put the preset first"
            )
    return rules


def _settings_in(part: str | Path) -> Mapping[str, object]:
    """The settings of a part that is neither a preset nor a variant."""
    if isinstance(part, Path) or re.search(r"[/\\]|\.toml$", part, re.I) or _is_file(part):
        return read_rules_file(part)
    if "=" in part:
        return parse_assignments([part])
    hint = nearest_name(part[:60], [*PRESETS, *VARIANTS])
    raise RulesError(f"no preset, variant or rules file is named {quoted(part)}; {hint}")


def _is_file(text: str) -> bool:
    return os.path.isfile(text)  # noqa: PTH113 (`Path.is_file` raises if the text is too long)


def _name_from(preset: str, rules: Rules) -> str:
    wanted, reached, parts = rules.to_dict(), PRESETS[preset].to_dict(), [preset]
    for variant, settings in VARIANTS.items():
        if settings.items() <= wanted.items() and not settings.items() <= reached.items():
            parts.append(variant)
            reached |= settings
    rest = [f"{name}={as_text(value)}" for name, value in wanted.items() if value != reached[name]]
    return ",".join(parts) + (" with " + ", ".join(rest) if rest else "")

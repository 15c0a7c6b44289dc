"""The table of settings: the values that each takes, and what they mean in plain words."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING

from hazari_ai._game.errors import RulesError, nearest_name, quoted
from hazari_ai._game.text import plain

if TYPE_CHECKING:
    from hazari_ai._game.rules import Rules

Value = str | int | bool

_SWITCH = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH |= {"false": False, "no": False, "off": False, "0": False}
_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,9}|[0-9]{1,3}(?:[, -][0-9]{3}))(?:\.00?)?")


@dataclass(frozen=True)
class Choice:
    """A setting with a few values."""

    meanings: Mapping[Value, str]

    @property
    def expected(self) -> str:
        *others, last = map(as_text, self.meanings)
        return f"{', '.join(others)} or {last}"

    def read(self, word: str) -> Value | None:
        if isinstance(next(iter(self.meanings)), bool):
            return _SWITCH.get(word)
        return next((value for value in self.meanings if str(value) == word), None)

    def meaning(self, value: Value) -> str:
        return self.meanings[value]


@dataclass(frozen=True)
class Amount:
    """A setting that is a number of points."""

    low: int
    high: int
    words: str
    words_if_zero: str = ""

    @property
    def expected(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def read(self, word: str) -> Value | None:
        if not (found := _WHOLE_NUMBER.fullmatch(word)):
            return None
        number = int(re.sub(r"\D", "", found[1]))
        return number if self.low <= number <= self.high else None

    def meaning(self, value: Value) -> str:
        return self.words.format(value) if value else self.words_if_zero


SETTINGS: Mapping[str, Choice | Amount] = {
    "order": Choice(
        {
            "free": "groups are played in any order, and the leader picks the size of each trick",
            "descending": "small groups are played from the strongest down, then the big group",
        }
    ),
    "big_group": Choice(
        {
            "extended": "all four cards of the big group make its category",
            "best-three": "the big group ranks as its best three cards",
            "best-three-kicker": "the big group ranks as its best three cards, then by the fourth",
        }
    ),
    "big_pair": Choice(
        {
            "low-indi": "in an extended big group, a lone pair loses to every indi",
            "pair": "in an extended big group, a lone pair beats every indi",
        }
    ),
    "big_weakest": Choice(
        {
            True: "the big group's best three cards may not beat any of the small groups",
            False: "the big group may be of any strength",
        }
    ),
    "ace_low_run": Choice(
        {
            "no": "A-2-3 is not a run",
            "lowest": "A-2-3 is the lowest run",
            "second": "A-2-3 is the second highest run, after A-K-Q",
        }
    ),
    "ties": Choice(
        {
            "later": "of equal groups, the one laid later takes the trick",
            "earlier": "of equal groups, the one laid earlier takes the trick",
        }
    ),
    "dealer_moves": Choice(
        {
            "against-play": "the deal passes one seat against the order of play",
            "with-play": "the deal passes one seat in the order of play",
        }
    ),
    "target": Amount(1, 20_000, "the match ends after a deal that leaves a side at {:,} or more"),
    "tie_break": Choice(
        {
            "troys-then-deal": "a tied match goes to the most tricks won with a troy or quad, "
            "then to an extra deal",
            "deal": "a tied match is decided by an extra deal",
        }
    ),
    "cards": Choice(
        {
            13: "13 cards each: three small groups and a big one",
            10: "10 cards each, with no 2s, 3s or 4s: two small groups and a big one",
        }
    ),
    "partnership": Choice(
        {
            True: "players who sit opposite are partners, and add up their scores",
            False: "each plays alone",
        }
    ),
    "all_indi": Choice(
        {
            True: "a player whose groups are all indi may declare it, and score -30",
            False: "All-Indi cannot be declared",
        }
    ),
    "bonus_ace_troy": Amount(
        0,
        1_000,
        "{:,} more for a trick won with a troy or quad of aces",
        "no bonus for a troy of aces",
    ),
    "bonus_face_troy": Amount(
        0,
        1_000,
        "{:,} more for a trick won with a troy or quad of kings, queens or jacks",
        "no bonus for a troy of kings, queens or jacks",
    ),
    "bonus_top_colour_run": Amount(
        0,
        1_000,
        "{:,} more for a trick won with the highest colour run",
        "no bonus for the highest colour run",
    ),
    "bust_penalty": Amount(
        0, 1_000, "a player who takes no trick loses {:,}", "no penalty for taking no trick"
    ),
}


def as_text(value: Value) -> str:
    """A value as it is typed after `--set`."""
    return str(value).lower()


def describe(rules: Rules) -> list[tuple[str, str, str]]:
    """Each setting, its value as text, and what that means."""
    return [
        (name, as_text(value), SETTINGS[name].meaning(value))
        for name, value in rules.to_dict().items()
    ]


def setting_name(typed: object) -> str:
    name = re.sub(r"[\s-]+", "_", plain(str(typed)).strip().lower())
    if name not in SETTINGS:
        raise RulesError(f"unknown setting {quoted(typed)}; {nearest_name(name[:60], SETTINGS)}")
    return name


def setting_value(name: str, typed: object) -> Value:
    """The value of a setting, from the value itself or from its text."""
    setting = SETTINGS[name]
    value = setting.read(_as_word(typed))
    if value is None:
        raise RulesError(f"{name} cannot be {quoted(typed)}; expected {setting.expected}")
    return value


def read_settings(typed: Iterable[tuple[object, object]]) -> dict[str, Value]:
    """Checked settings from (name, value) pairs. Of two with one name, the later counts."""
    named = [(setting_name(name), value) for name, value in typed]
    return {name: setting_value(name, value) for name, value in named}


def parse_assignments(assignments: Iterable[str]) -> dict[str, Value]:
    """Checked settings from texts such as `ties=earlier`."""
    pairs = []
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise RulesError(f"expected NAME=VALUE, such as ties=earlier, not {quoted(assignment)}")
        pairs.append((name, value))
    return read_settings(pairs)


def _as_word(typed: object) -> str:
    if isinstance(typed, str):
        return re.sub(r"[\s_]+", "-", plain(typed).strip().strip("\"'").lower())
    if isinstance(typed, Real) and not isinstance(typed, bool) and typed % 1 == 0:
        return quoted(math.floor(typed))
    # NumPy's own booleans print as Python's do.
    return str(typed).lower() if type(typed).__name__.startswith("bool") else ""

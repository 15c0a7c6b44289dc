"""A profile: how some players arrange and lay their groups, and the JSON file that holds it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, NamedTuple, TypeAlias

from hazari_ai._base import lazy
from hazari_ai._base.checks import folded, nearest_name, quoted
from hazari_ai._base.errors import FileError, StrategyError
from hazari_ai._base.files import PathLike, path_name, read_text, write_atomically
from hazari_ai._base.statistics import Estimate
from hazari_ai._base.stored import check_format, check_schema, errors_at, parse_json
from hazari_ai._game.rules import Rules

FORMAT, VERSION = "hazari-profile", 1
MAX_BYTES = 5_000_000
MAX_STYLES = 50  # of one player
MAX_PLAYERS = 50
MAX_VALUE = 1000
MAX_COUNT = 10**9

# A fitted arranger has a value for each slot and grade. Each kind of group, from the weakest, is
# cut into this many grades, which hold equal shares of the deck's groups of that kind.
GRADES_OF_KIND = {
    **{"low-indi": 3, "indi": 4, "pair": 4, "two-pair": 3, "colour": 3},
    **{"run": 4, "colour-run": 3, "troy": 3, "quad": 1},
}
GRADES = sum(GRADES_OF_KIND.values())
# A fitted player has a preference for each of these, and makes a move with a chance in proportion
# to the exponential of the sum of those that describe it.
PREFERENCES = (
    *("lead_big_first", "lead_big_later", "lead_strongest", "lead_weakest"),
    *("take_early", "take_last", "take_cheaply", "follow_strongest", "follow_weakest"),
    *("discard_strongest", "discard_weakest"),
)

# Kernels check no bounds, so reading a file checks every number. The quotes keep msgspec unloaded.
_Share: TypeAlias = "Annotated[float, lazy.Meta(ge=0, le=1)]"
_Count: TypeAlias = "Annotated[int, lazy.Meta(ge=0, le=MAX_COUNT)]"
_Value: TypeAlias = "Annotated[float, lazy.Meta(ge=-MAX_VALUE, le=MAX_VALUE)]"


@dataclass(frozen=True)
class Style:
    """One way that a player may play. Each role is a built-in name, or fitted numbers."""

    chance: _Share
    arranger: str | list[list[_Value]]
    arranger_noise: _Share
    player: str | dict[str, _Value]
    player_noise: _Share


@dataclass(frozen=True)
class Predicted:
    """The share of some choices that were guessed right, by fits that had not seen their deals."""

    choices: _Count
    profile: Estimate
    mixed: Estimate  # by the pool, which has seen nothing


class Likeness(NamedTuple):
    """The built-in arranger or player that someone is most like."""

    name: str | None  # None if they are like none of them
    chance: float
    noise: float  # the share of choices in which they err


@dataclass(frozen=True)
class Habits:
    """What is known of one player, or of a whole table."""

    styles: Annotated[list[Style], lazy.Meta(max_length=MAX_STYLES)]  # the likeliest first
    partitions: _Count  # how many were seen
    moves: _Count  # how many real choices of a group were seen
    # For each habit: how often it was seen, and how often it could have been.
    counts: dict[str, tuple[_Count, _Count]] = field(default_factory=dict)
    # By cross-validation. A partition is guessed right if its four categories are.
    predicted_partitions: Predicted | None = None
    predicted_moves: Predicted | None = None
    in_table: bool = True  # false for a record's own person, who is no opponent

    @property
    def arranges_like(self) -> Likeness:
        return _likeness([(s.arranger, s.chance, s.arranger_noise) for s in self.styles])

    @property
    def lays_like(self) -> Likeness:
        return _likeness([(s.player, s.chance, s.player_noise) for s in self.styles])

    @property
    def shares(self) -> dict[str, float]:
        """How often each habit was seen, of the times that it could have been."""
        return {habit: seen / chances for habit, (seen, chances) in self.counts.items()}


@dataclass(frozen=True)
class ProfileData:
    rules: Rules
    table: Habits
    players: Annotated[dict[str, Habits], lazy.Meta(max_length=MAX_PLAYERS)]
    deals: _Count = 0  # whole deals that were seen; there may have been lone partitions too
    one_style: _Share = 1.0  # the chance that all at the table share a style
    strategy: str | None = None  # the strategy that it stands in for, as a label only

    def habits_of(self, player: str | None) -> Habits:
        return self.table if player is None else self.players[self.name_of(player)]

    def name_of(self, player: str) -> str:
        """A player's name as the profile spells it."""
        for name in self.players:
            if isinstance(player, str) and folded(name) == folded(player):
                return name
        hint = nearest_name(str(player), self.players) if self.players else "it names none"
        raise StrategyError(f"the profile has no player {quoted(player)}; {hint}")

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, **asdict(self, dict_factory=_stored)}

    def save(self, path: PathLike) -> None:
        write_atomically(path, json.dumps(self.to_dict(), ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, path: PathLike) -> ProfileData:
        text = read_text(path, MAX_BYTES)
        with errors_at(path_name(path)):
            return cls.from_json(text)

    @classmethod
    def from_json(cls, text: str) -> ProfileData:
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise FileError(f"it is too large for a profile (limit {MAX_BYTES:,} bytes)")
        data = check_format(parse_json(text, "a profile"), FORMAT, VERSION, "a profile")
        profile = check_schema(data, cls)
        for habits in (profile.table, *profile.players.values()):
            _check_habits(habits)
        return profile


def _stored(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """The file keeps a share's interval, and not its standard error."""
    return {name: value for name, value in fields if name != "stderr"}


def _likeness(roles: list[tuple[object, float, float]]) -> Likeness:
    """From each style's role, chance and noise. All fitted roles count as one."""
    sums: dict[str | None, tuple[float, float]] = {}
    for role, chance, noise in roles:
        name = role if isinstance(role, str) else None
        chances, noises = sums.get(name, (0, 0))
        sums[name] = chances + chance, noises + chance * noise
    name, (chance, noises) = max(sums.items(), key=lambda each: each[1][0])
    return Likeness(name, chance / sum(each[1] for each in roles), noises / chance)


def _check_habits(habits: Habits) -> None:
    """Check what the types of the fields cannot say."""
    if not any(style.chance > 0 for style in habits.styles):
        raise FileError("damaged: expected a style with a chance above 0")
    for style in habits.styles:
        if not isinstance(style.arranger, str) and list(map(len, style.arranger)) != [GRADES] * 4:
            raise FileError(f"damaged: a fitted arranger is 4 lists of {GRADES} values")
        if not isinstance(style.player, str) and style.player.keys() != set(PREFERENCES):
            raise FileError(f"damaged: a fitted player has {', '.join(PREFERENCES)}")
    if any(seen > chances or not chances for seen, chances in habits.counts.values()):
        raise FileError("damaged: a count is more than it could be")
    predicted = [each for each in (habits.predicted_partitions, habits.predicted_moves) if each]
    for share in (share for each in predicted for share in (each.profile, each.mixed)):
        if not 0 <= share.low <= share.value <= share.high <= 1:
            raise FileError("damaged: a share and its interval must be from 0 to 1")

"""A profile: how some players arrange and lay their groups, and the JSON file that holds it."""

from __future__ import annotations

import json
import math
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from hazari_ai._base.checks import nearest_name, quoted
from hazari_ai._base.errors import FileError, StrategyError
from hazari_ai._base.files import PathLike, path_name, read_text, write_atomically
from hazari_ai._base.statistics import Estimate
from hazari_ai._base.stored import check_format, check_schema, errors_at, parse_json
from hazari_ai._formats.names import folded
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


@dataclass(frozen=True)
class Style:
    """One way that a player may play. Each role is a built-in name, or fitted numbers."""

    chance: float
    arranger: str | list[list[float]]
    arranger_noise: float
    player: str | dict[str, float]
    player_noise: float


@dataclass(frozen=True)
class Predicted:
    """The share of some choices that were guessed right, by fits that had not seen their deals."""

    choices: int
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

    styles: list[Style]  # the likeliest first
    partitions: int  # how many were seen
    moves: int  # how many real choices of a group were seen
    # For each habit: how often it was seen, and how often it could have been.
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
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
    players: dict[str, Habits]
    deals: int = 0  # whole deals that were seen; there may have been lone partitions too
    one_style: float = 1.0  # the chance that all at the table share a style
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
        if len(profile.players) > MAX_PLAYERS:
            raise FileError(f"damaged: a profile holds at most {MAX_PLAYERS} players")
        if not (0 <= profile.one_style <= 1 and 0 <= profile.deals <= MAX_COUNT):
            raise FileError("damaged: deals or one_style is out of range")
        for habits in (profile.table, *profile.players.values()):
            _check_styles(habits.styles)
            _check_figures(habits)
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


def _check_figures(habits: Habits) -> None:
    predicted = [each for each in (habits.predicted_partitions, habits.predicted_moves) if each]
    sizes = (habits.partitions, habits.moves, *(each.choices for each in predicted))
    if not all(0 <= size <= MAX_COUNT for size in sizes) or not all(
        0 <= seen <= chances and 0 < chances <= MAX_COUNT
        for seen, chances in habits.counts.values()
    ):
        raise FileError("damaged: a count is negative, or more than it could be")
    for share in (share for each in predicted for share in (each.profile, each.mixed)):
        if not 0 <= share.low <= share.value <= share.high <= 1:
            raise FileError("damaged: a share and its interval must be from 0 to 1")


def _check_styles(styles: list[Style]) -> None:
    """Kernels check no bounds, so every number is checked here."""
    if not 1 <= len(styles) <= MAX_STYLES or not any(style.chance > 0 for style in styles):
        raise FileError(f"damaged: expected 1 to {MAX_STYLES} styles, and some chance above 0")
    for style in styles:
        shares = (style.chance, style.arranger_noise, style.player_noise)
        if not all(0 <= share <= 1 for share in shares):
            raise FileError("damaged: a style's chance and noise must be from 0 to 1")
        numbers: list[float] = []
        if not isinstance(style.arranger, str):
            if list(map(len, style.arranger)) != [GRADES] * 4:
                raise FileError(f"damaged: a fitted arranger is 4 lists of {GRADES} values")
            numbers += [value for values in style.arranger for value in values]
        if not isinstance(style.player, str):
            if style.player.keys() != set(PREFERENCES):
                raise FileError(f"damaged: a fitted player has {', '.join(PREFERENCES)}")
            numbers += style.player.values()
        if not all(math.fabs(number) <= MAX_VALUE for number in numbers):
            raise FileError(f"damaged: a fitted value must be within {MAX_VALUE:,} of 0")

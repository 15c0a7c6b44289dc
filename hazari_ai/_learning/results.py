"""What training, the search for a best reply, and profiling give back."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hazari_ai._base import lazy
from hazari_ai._base.shown import Shown, views
from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.profiles import Habits, ProfileData
from hazari_ai._game.rules import Rules

if TYPE_CHECKING:
    from hazari_ai._strategies.learnt import Model


class CurvePoint(NamedTuple):
    """Gains in points a deal, alone against three, on deals that training never sees."""

    step: int
    gain_on_percentile: float
    gain_on_percentile_stderr: float
    gain_on_earlier: float  # against its own model at the curve's previous point
    gain_on_earlier_stderr: float

    @property
    def gains(self) -> tuple[Estimate, Estimate]:
        """The gain on `percentile`, and the gain on the earlier model."""
        return (
            Estimate.of(self.gain_on_percentile, self.gain_on_percentile_stderr),
            Estimate.of(self.gain_on_earlier, self.gain_on_earlier_stderr),
        )


def _gain_fields(gain: Estimate) -> dict[str, Any]:
    return {"gain": gain.value, "gain_ci": list(gain.interval)}


class _Gains:
    """A result's `total`, in points a deal, under the names that its JSON uses."""

    total: Estimate

    @property
    def gain(self) -> float:
        return self.total.value

    @property
    def gain_ci(self) -> tuple[float, float]:
        return self.total.interval


@dataclass(frozen=True)
class Training(Shown):
    """A trained strategy and its learning curve. It can be passed wherever a strategy can."""

    _model: Model = field(repr=False)
    curve: tuple[CurvePoint, ...]
    against: str | None = None  # the strategy that it learnt to reply to; None after self-play
    gain: Estimate | None = None  # alone against three of that strategy, on fresh deals
    deals: int = 0  # how many fresh deals `gain` comes from

    @property
    def rules(self) -> Rules:
        return self._model.rules

    @property
    def steps(self) -> int:
        return self._model.steps

    @property
    def seed(self) -> int:
        return self._model.seed

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, which `equilibrium@model=PATH` then plays."""
        self._model.save(Path(path))

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_dict(),
            "steps": self.steps,
            "seed": self.seed,
            "curve": [point._asdict() for point in self.curve],
        } | ({"against": self.against, **_gain_fields(self.gain)} if self.gain else {})

    def to_frame(self) -> lazy.DataFrame:
        """The learning curve."""
        from pandas import DataFrame

        return DataFrame(self.curve)

    def plot(self, ax: lazy.Axes | None = None) -> lazy.Axes:
        """The learning curve, with 95% intervals."""
        return views().to_plot(self, ax)


@dataclass(frozen=True)
class Exploit(_Gains, Shown):
    """What the best reply found gains against three copies: a lower bound on exploitability."""

    strategy: str
    rules: Rules
    seed: int
    hands: int
    deals: int
    total: Estimate
    arranging: Estimate  # from the reply's partitions alone, laid by the strategy's own player
    playing: Estimate  # `total` less `arranging`
    searching: Estimate  # the part of `playing` that the search adds to the reply's learnt player
    by_samples: tuple[tuple[int, Estimate], ...]  # without the search, as the evaluator gets more
    last_rise: Estimate  # the difference between the last two gains in `by_samples`
    quick_trained: bool
    used_stand_in: bool = False  # whether the reply was prepared against a compiled surrogate

    @property
    def has_levelled_off(self) -> bool:
        """Whether the last rise is clearly under half a point, or under 2% of the gain."""
        return self.last_rise.high < max(0.5, 0.02 * self.gain)

    def to_dict(self) -> dict[str, Any]:
        parts = ("arranging", "playing", "searching", "last_rise")
        return {
            "strategy": self.strategy,
            "rules": self.rules.to_dict(),
            "quick_trained": self.quick_trained,
            "seed": self.seed,
            "hands": self.hands,
            "deals": self.deals,
            "used_stand_in": self.used_stand_in,
            **_gain_fields(self.total),
            **{part: _gain_fields(getattr(self, part)) for part in parts},
            "by_samples": [
                {"samples": count} | _gain_fields(gain) for count, gain in self.by_samples
            ],
        }

    def to_frame(self) -> lazy.DataFrame:
        """The gain and its parts, then the gain at each number of samples."""
        from pandas import DataFrame

        names = ("total", "arranging", "playing", "searching")
        parts = [(name, getattr(self, name)) for name in names]
        parts += [(f"{count} samples, no search", gain) for count, gain in self.by_samples]
        rows = [(name, gain.value, *gain.interval) for name, gain in parts]
        return DataFrame(rows, columns=["part", "gain", "low", "high"])

    def plot(self, ax: lazy.Axes | None = None) -> lazy.Axes:
        """How the gain levels off as the reply gets more samples."""
        return views().to_plot(self, ax)


@dataclass(frozen=True)
class Worth(_Gains):
    """What advice for a profile gains over the default advice, if the profile is right."""

    total: Estimate
    hands: int
    samples: int  # the deals from which each advice chose
    seed: int
    quick_trained: bool

    def to_dict(self) -> dict[str, Any]:
        method = {"hands": self.hands, "samples": self.samples, "seed": self.seed}
        return _gain_fields(self.total) | method | {"quick_trained": self.quick_trained}

    def __str__(self) -> str:
        return views().to_text(self)


@dataclass(frozen=True, repr=False)
class Profile(Shown):
    """How a table arranges and lays its groups. It can be passed wherever a strategy can.

    >>> import hazari_ai as hz
    >>> record = hz.match(["greedy", "peaks", "greedy", "balanced"], deals=4).record()
    >>> hz.profile(record).player("peaks")
    <Profile of 'peaks' under free-order, from 1 partition>
    """

    _data: ProfileData
    _player: str | None = None
    _label: str = ""  # Results call it this, if it is set, and else by its player's name.
    # These two serve only to measure `worth`.
    _seed: int = field(default=0, compare=False)
    _threads: int | None = field(default=None, compare=False)

    @property
    def rules(self) -> Rules:
        return self._data.rules

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self._own.players)

    def player(self, name: str) -> Profile:
        """The profile of one player, which plays as they do. The case of the name is free."""
        return replace(self, _player=self._data.name_of(name))

    @property
    def shares_one_style(self) -> bool:
        """Whether it is likelier than not that all the players have one style."""
        return self._data.one_style >= 0.5

    @property
    def fitted_to(self) -> str | None:
        """The strategy whose deals it was fitted to, if it was made as a surrogate for one."""
        return self._data.strategy

    @cached_property
    def worth(self) -> Worth:
        """What knowing it is worth. It is measured on first use, which takes some seconds."""
        from hazari_ai._learning.exploit import measure_worth

        return measure_worth(self, self._seed, self._threads)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as JSON, for `profile` to load. A path that ends in `.json` is a strategy."""
        self._own.save(path)

    def to_dict(self) -> dict[str, Any]:
        """What `save` writes."""
        return self._own.to_dict()

    def to_frame(self) -> lazy.DataFrame:
        """A row for each habit of each player. The whole table's rows have no player."""
        from pandas import DataFrame

        rows = [
            (name, habit, *habits.counts[habit], share)
            for name, habits in self.subjects
            for habit, share in habits.shares.items()
        ]
        return DataFrame(rows, columns=["player", "habit", "seen", "chances", "share"])

    def plot(self, ax: lazy.Axes | None = None) -> lazy.Axes:
        """How often the table and its players show each habit."""
        return views().to_plot(self, ax)

    @property
    def _own(self) -> ProfileData:
        """Its data. One player's profile is that of a table of three like them."""
        if self._player is None:
            return self._data
        habits = replace(self._data.habits_of(self._player), in_table=True)
        return replace(self._data, table=habits, players={self._player: habits}, one_style=1.0)

    @property
    def subjects(self) -> list[tuple[str | None, Habits]]:
        """Whom it describes: the table, as None, and then each player; or else the one player."""
        if self._player is not None:
            return [(self._player, self._data.habits_of(self._player))]
        return [(None, self._data.table), *self._data.players.items()]

    def __hash__(self) -> int:
        """A profile must be hashable, since it can be a key of the weights of `mix`."""
        return hash((self.rules, self._player))

    def __str__(self) -> str:
        return views().to_text(self)

    def __repr__(self) -> str:
        who = "the table" if self._player is None else repr(self._player)
        seen = self._own.table.partitions
        noun = "partition" if seen == 1 else "partitions"
        return f"<Profile of {who} under {self.rules.name}, from {seen} {noun}>"

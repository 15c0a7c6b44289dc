"""Answers about a hand: its best partitions, and which group takes a trick."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hazari_ai._base import lazy
from hazari_ai._base.running import running
from hazari_ai._base.shown import Shown, views
from hazari_ai._base.statistics import half_width
from hazari_ai._game.cards import Group, Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import category
from hazari_ai._game.rules import Rules

if TYPE_CHECKING:
    from hazari_ai._advice.simulation import Situation


@dataclass(frozen=True)
class Scored:
    """The simulated figures of a partition or a move. Errors are standard errors."""

    _observations: int = field(repr=False)
    points: float
    stderr: float
    behind: float  # how many points fewer than the best it scores on the same deals
    behind_stderr: float
    # Only where totals were given: the chance to win the match, and how far it is behind.
    match_chance: float | None = None
    match_chance_stderr: float | None = None
    match_behind: float | None = None
    match_behind_stderr: float | None = None

    @property
    def loss(self) -> tuple[float, float]:
        """How far it is behind, and the error: in `match_chance` if known, else in points."""
        if self.match_behind is None or self.match_behind_stderr is None:
            return self.behind, self.behind_stderr
        return self.match_behind, self.match_behind_stderr

    @property
    def is_clearly_behind(self) -> bool:
        return self.loss[0] > half_width(self.loss[1], self._observations)

    @property
    def _is_clearly_ahead(self) -> bool:
        return -self.loss[0] > half_width(self.loss[1], self._observations)

    def _figures(self) -> dict[str, float | None]:
        """The figures by name. JSON has no NaN, so the error of a single sample is None."""
        numbers = {name: value for name, value in vars(self).items() if isinstance(value, float)}
        return {name: None if math.isnan(value) else value for name, value in numbers.items()}


@dataclass(frozen=True, kw_only=True)
class ScoredPartition(Scored):
    """One partition's figures, from deals that took no part in choosing it."""

    partition: Partition
    win_chances: tuple[float, ...]  # each group's chance to take its trick
    group_points: tuple[float, ...]  # what each group wins on average, bonuses included

    def to_dict(self) -> dict[str, Any]:
        return {
            "groups": [[str(card) for card in group] for group in self.partition],
            "categories": list(self.partition.categories),
            **self._figures(),
            "win_chances": list(self.win_chances),
            "group_points": list(self.group_points),
        }


@dataclass(frozen=True)
class Landscape:
    """How far each valid partition of a hand is behind the best, for the plot of its advice."""

    behind: lazy.NDArray[Any]  # in points a deal
    deals: int
    has_stand_ins: bool  # whether `thrifty` stood in for players written in Python


@dataclass(frozen=True)
class AtTable:
    """How the best partition for each table does at one of them, all on the same fresh deals."""

    against: str
    samples: int
    best: Partition  # the one that was chosen for this table; `behind` is measured from it
    partitions: tuple[ScoredPartition, ...]  # in the order of `Tables.partitions`

    @property
    def scored_best(self) -> ScoredPartition:
        return next(each for each in self.partitions if each.partition == self.best)

    def to_dict(self) -> dict[str, Any]:
        return {
            "samples": self.samples,
            "best": [each.partition for each in self.partitions].index(self.best),
            "partitions": [each.to_dict() for each in self.partitions],
        }


@dataclass(frozen=True)
class Tables(Shown):
    """The best partition for each kind of table, set against every table."""

    hand: Hand
    rules: Rules
    seed: int
    rows: tuple[AtTable, ...]  # the advice's own table first

    @property
    def best(self) -> dict[str, Partition]:
        """The best partition for each table, by its name."""
        return {row.against: row.best for row in self.rows}

    @property
    def partitions(self) -> tuple[Partition, ...]:
        """The best partitions, each once."""
        return tuple(each.partition for each in self.rows[0].partitions)

    def to_dict(self) -> dict[str, Any]:
        """Each table's figures, by its name."""
        return {row.against: row.to_dict() for row in self.rows}

    def to_frame(self) -> lazy.DataFrame:
        """A row for each table that a partition is `best_for`, and each that it plays `against`."""
        from pandas import DataFrame

        return DataFrame(
            {"best_for": name, "against": row.against, "partition": str(best)}
            | row.partitions[self.partitions.index(best)]._figures()
            | {"samples": row.samples}
            for name, best in self.best.items()
            for row in self.rows
        )

    def plot(self, ax: lazy.Axes | None = None) -> lazy.Axes:
        """A grid of what each partition loses at each table."""
        return views().to_plot(self, ax)

    def __str__(self) -> str:
        return views().to_text(self)


@dataclass(frozen=True)
class Reason:
    """Why the best partition beats the given one, or else the one that a player makes first.

    A group is named by its index in its partition.
    """

    kind: str  # same, equal, makes, likelier, richer or rearranges
    best: ScoredPartition = field(repr=False)
    other: ScoredPartition = field(repr=False)
    is_given: bool  # whether the other is the user's own
    made: tuple[int, ...]  # the best's winning groups that have no like in the other
    broken: tuple[int, ...]  # the other's good groups that have no like in the best
    into_big: int | None  # the other's small group that is part of the best's big one
    out_of_big: int | None  # the best's small group that is part of the other's big one
    gainer: int | None  # of the best's groups that have a like, the one that gains most on it
    twins: tuple[int | None, ...]  # for each of the best's groups, its like in the other

    @property
    def text(self) -> str:
        return views().reason_for(self)

    def to_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "best"}
        lists = {name: list(value) for name, value in fields.items() if isinstance(value, tuple)}
        return {"text": self.text, **fields, **lists, "other": self.other.to_dict()}

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Advice(Shown):
    """A hand's best ideas, by rising loss. `score_partition` lists the given partition first."""

    _situation: Situation = field(repr=False, compare=False)
    seed: int
    samples: int
    valid: int  # how many valid partitions the hand has
    best: Partition
    partitions: tuple[ScoredPartition, ...]
    why: Reason
    given: Partition | None = None
    all_indi: ScoredPartition | None = None  # the best All-Indi declaration, if it scores more
    # The runner-up is kept even when it is not listed, because `is_clear` needs it.
    _second: ScoredPartition | None = field(default=None, repr=False)
    tables: Tables | None = field(default=None, repr=False)  # only if they were asked for
    _attempt: int = field(default=0, repr=False)  # which set of fresh deals the figures are from

    @property
    def hand(self) -> Hand:
        return self._situation.hand

    @property
    def rules(self) -> Rules:
        return self._situation.rules

    @property
    def against(self) -> tuple[str, ...]:
        return tuple(strategy.name for strategy in self._situation.against)

    @property
    def play(self) -> str:
        return self._situation.play.name

    @property
    def seat(self) -> int | None:
        return self._situation.place

    @property
    def totals(self) -> tuple[int, ...] | None:
        return self._situation.totals

    @property
    def quick_trained(self) -> bool:
        return self._situation.is_quick_trained

    @property
    def ranked(self) -> tuple[ScoredPartition, ...]:
        """The listed partitions with the best first, without a given one that is not the best."""
        is_given_first = self.given is not None and self.given != self.best
        return self.partitions[1:] if is_given_first else self.partitions

    @property
    def _is_match_settled(self) -> bool:
        """Whether the match is as good as won, or lost, with every listed partition."""
        chances = {each.match_chance and round(each.match_chance, 3) for each in self.partitions}
        return chances in ({0}, {1})

    @property
    def is_clear(self) -> bool:
        """Whether the best is told apart from the second and every other listed, at 95%."""
        return all(other.is_clearly_behind for other in (self._second, *self.ranked[1:]) if other)

    def to_dict(self) -> dict[str, Any]:
        return {
            "hand": [str(card) for card in self.hand],
            "rules": self.rules.to_dict(),
            "against": list(self.against),
            "play": self.play,
            "seat": self.seat,
            "totals": self.totals and list(self.totals),
            "quick_trained": self.quick_trained,
            "seed": self.seed,
            "samples": self.samples,
            "valid": self.valid,
            "partitions": [scored.to_dict() for scored in self.partitions],
            "why": self.why.to_dict(),
            "is_clear": self.is_clear,
            "all_indi": self.all_indi and self.all_indi.to_dict(),
        } | ({"tables": self.tables.to_dict()} if self.tables else {})

    def to_frame(self) -> lazy.DataFrame:
        """A row for each listed partition."""
        from pandas import DataFrame

        rows = []
        for scored in self.partitions:
            names = {"partition": str(scored.partition)}
            names["categories"] = " | ".join(scored.partition.categories)
            chances = {f"win_chance_{at}": each for at, each in enumerate(scored.win_chances, 1)}
            rows.append(names | scored._figures() | chances)
        return DataFrame(rows)

    def plot(self, ax: lazy.Axes | None = None) -> lazy.Axes:
        """Where the listed partitions stand among all of the hand's."""
        return views().to_plot(self, ax, landscape=self._landscape())

    def _landscape(self, threads: int | None = None) -> Landscape:
        """Simulate every valid partition, which can take some seconds."""
        from hazari_ai._advice.scoring import landscape_of

        with running(self.seed, threads) as run:
            return landscape_of(self, run)

    def __str__(self) -> str:
        return views().to_text(self)


@dataclass(frozen=True)
class Comparison:
    """Groups in the order laid, and which of them takes the trick."""

    rules: Rules
    groups: tuple[Group, ...]
    winner: int  # an index into `groups`

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(category(group, self.rules) for group in self.groups)

    @property
    def reason(self) -> str:
        return views().reason_for(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_dict(),
            "groups": [[str(card) for card in group] for group in self.groups],
            "categories": list(self.categories),
            "winner": self.winner,
            "reason": self.reason,
        }

    def to_frame(self) -> lazy.DataFrame:
        from pandas import DataFrame

        wins = [at == self.winner for at in range(len(self.groups))]
        groups = list(map(str, self.groups))
        return DataFrame({"group": groups, "category": self.categories, "wins": wins})

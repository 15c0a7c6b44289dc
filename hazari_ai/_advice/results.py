"""Answers about a hand: its best partitions, and which group takes a trick."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hazari_ai._base import lazy
from hazari_ai._base.running import running
from hazari_ai._base.shown import Shown, views
from hazari_ai._base.statistics import SHARE, Estimate, nan_to_none
from hazari_ai._game.cards import Group, Hand
from hazari_ai._game.deal import score_limits
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import category
from hazari_ai._game.rules import Rules

if TYPE_CHECKING:
    from hazari_ai._advice.simulation import Situation


@dataclass(frozen=True)
class Scored:
    """The simulated figures of a partition or a move. The manual knows them by their JSON names."""

    worth: Estimate  # the side's points for the deal
    gap: Estimate  # how many points fewer than the best it scores on the same deals
    # Where totals were given, these are the same two figures for the chance to win the match.
    match_worth: Estimate | None = None
    match_gap: Estimate | None = None

    @property
    def points(self) -> float:
        return self.worth.value

    @property
    def stderr(self) -> float:
        return self.worth.stderr

    @property
    def behind(self) -> float:
        return self.gap.value

    @property
    def behind_stderr(self) -> float:
        return self.gap.stderr

    @property
    def match_chance(self) -> float | None:
        return self.match_worth.value if self.match_worth else None

    @property
    def match_chance_stderr(self) -> float | None:
        return self.match_worth.stderr if self.match_worth else None

    @property
    def match_behind(self) -> float | None:
        return self.match_gap.value if self.match_gap else None

    @property
    def match_behind_stderr(self) -> float | None:
        return self.match_gap.stderr if self.match_gap else None

    @property
    def loss(self) -> Estimate:
        """How far it is behind: in the chance to win the match if that is known, else in points."""
        return self.match_gap or self.gap

    @property
    def is_clearly_behind(self) -> bool:
        return self.loss.low > 0

    def _figures(self) -> dict[str, float | None]:
        names = ["points", "stderr", "behind", "behind_stderr"]
        if self.match_worth:
            names += ["match_chance", "match_chance_stderr", "match_behind", "match_behind_stderr"]
        return {name: nan_to_none(getattr(self, name)) for name in names}


def estimates_of(figures: Sequence[float], observations: int, rules: Rules) -> list[Estimate]:
    """The fields of `Scored`, from a list with each figure and then its standard error."""
    points = score_limits(rules, players=len(rules.side_of(0)))
    limits = (points, points.of_difference, SHARE, SHARE.of_difference)
    return [
        Estimate.of(value, stderr, observations, possible)
        for value, stderr, possible in zip(figures[::2], figures[1::2], limits, strict=False)
    ]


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
class AllLosses:
    """How far each valid partition of a hand is behind the best, for the plot of its advice."""

    behind: lazy.NDArray[Any]  # in points a deal
    deals: int
    has_surrogates: bool  # whether `thrifty` stood in for players written in Python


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
    made: tuple[int, ...]  # the best's winning groups that have no counterpart in the other
    broken: tuple[int, ...]  # the other's good groups that have no counterpart in the best
    into_big: int | None  # the other's small group that is part of the best's big one
    out_of_big: int | None  # the best's small group that is part of the other's big one
    gainer: int | None  # of the best's groups with a counterpart, the one that gains most on it
    twins: tuple[int | None, ...]  # for each of the best's groups, its counterpart in the other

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
        return views().to_plot(self, ax, losses=self.all_losses())

    def all_losses(self, threads: int | None = None) -> AllLosses:
        """What every valid partition loses. They are all simulated, which can take seconds."""
        from hazari_ai._advice.scoring import all_losses_of

        with running(self.seed, threads) as run:
            return all_losses_of(self, run)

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


class Explorer:
    """A hand explorer. `advice` is what it shows, with your own split as the given partition."""

    @property
    def advice(self) -> Advice | None:
        """None while the hand is not whole."""
        raise NotImplementedError

"""What a table, a tournament and a sweep come to, as rows of figures.

`hazari_ai` exports these types, so what needs NumPy is imported only by the method that uses it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from hazari_ai._base import lazy
from hazari_ai._base.checks import check_range, nearest_name
from hazari_ai._base.errors import OptionError
from hazari_ai._base.shown import Shown, views
from hazari_ai._base.statistics import Estimate, nan_to_none
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._game.rules import Rules

if TYPE_CHECKING:
    from hazari_ai._arena.entries import Cell
    from hazari_ai._arena.estimates import Estimator
    from hazari_ai._arena.plan import Plan, Table
    from hazari_ai._arena.rounds import Clock


Row = dict[str, Any]  # text, numbers and Estimates, by column
_MAX_DEAL_NUMBER = 2**62


@dataclass(frozen=True, repr=False, eq=False)
class ArenaResult(Shown):
    """What the three kinds of result share. Intervals are 95%."""

    rules: Rules
    seed: int
    rotations: int  # in how many seatings each table plays each block
    blocks: int  # independent runs of cards
    matches: int  # at all tables together, or 0 if single deals were played
    deals: int
    unfinished: int  # matches that reached the limit of deals, and that nobody won
    measure: str  # the column that ranks strategies, and that `precision` is about
    precision: float | None  # the half-width of interval that was asked for
    has_own_deals: bool
    _plan: Plan
    _estimator: Estimator
    _clock: Clock
    _raw: bytes | Path | None  # the raw rows as CSV, or their file

    _label_column: ClassVar[str] = "strategy"

    @classmethod
    def _of(cls, estimator: Estimator, precision: float | None, *others: Any) -> Self:
        """`others` are the fields from `_clock` on."""
        plan, played = estimator.plan, estimator.tally.played.tolist()
        terms: list[Any] = [plan.rules, plan.cards.seed, plan.rotations, *played, estimator.measure]
        terms += [precision, plan.cards.given is not None, plan, estimator]
        return cls(*terms, *others)

    @property
    def deals_per_match(self) -> float:
        return self.deals / self.matches if self.matches else math.nan

    @property
    def is_precise(self) -> bool:
        return self.precision is None or self._estimator.widest_margin <= self.precision

    @property
    def quick_trained(self) -> list[str]:
        """The strategies that rest on the short training that unusual rules get."""
        strategies = (entrant.strategy for entrant in self._plan.entrants)
        return list(dict.fromkeys(each.name for each in strategies if each.is_quick_trained))

    @property
    def labels(self) -> tuple[str, ...]:
        """A different name for each player, entry or cell, in the order given."""
        return self._plan.labels

    @property
    def tables(self) -> list[str]:
        """The names that `to_frame` takes. The main table is first."""
        return [*self._tables] + ["deals"] * (self._raw is not None)

    @property
    def plots(self) -> list[str]:
        """The kinds that `plot` takes."""
        return ["win_rates", "points", "scores", "race"] if self.matches else ["points", "scores"]

    def seconds_each(self) -> dict[tuple[str, str], float]:
        """The time of a decision, by strategy and `"arrange"` or `"play"`."""
        labels = [entrant.label for entrant in self._plan.entrants]
        return {
            key: 1e-9 * self._clock[*key, "nanoseconds"] / decisions
            for key in product(labels, ("arrange", "play"))
            if (decisions := self._clock[*key, "decisions"])
        }

    def rows(self, table: str | None = None) -> list[Row]:
        """A table of figures as a list of rows, with an `Estimate` for each figure."""
        if (name := table or self.tables[0]) not in self._tables:
            raise OptionError(f"there is no table '{name}'; {nearest_name(str(name), self.tables)}")
        return self._tables[name]()

    def to_frame(self, table: str | None = None) -> lazy.DataFrame:
        """The main table, or another by the name of its CSV file, such as `"differences"`."""
        from pandas import DataFrame

        from hazari_ai._arena.raw import read_rows

        if table != "deals":
            return DataFrame([_plain(row) for row in self.rows(table)])
        if self._raw is None:
            raise OptionError("the table 'deals' is kept only by a run with raw=True")
        return read_rows(self._raw, self._plan.table_sets, self.deals)

    def plot(self, ax: lazy.Axes | None = None, kind: str | None = None) -> lazy.Axes:
        """The main plot, or another by the name of its file, such as `"scores"`."""
        kinds = self.plots
        if (name := kind or kinds[0]) not in kinds:
            raise OptionError(f"there is no plot '{name}'; {nearest_name(str(name), kinds)}")
        return views().to_plot(self, ax, kind=name)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. It leaves out the timings, so one seed gives one output."""
        data = {"rules": self.rules.to_dict(), "seed": self.seed, "blocks": self.blocks}
        data |= {"rotations": self.rotations, "deals": self.deals}
        if self.matches:
            data |= {"matches": self.matches, "unfinished": self.unfinished}
            data["deals_per_match"] = self.deals_per_match
        if self.precision is not None:
            data |= {"precision": self.precision, "precision_reached": self.is_precise}
        data["quick_trained"] = self.quick_trained
        for name, rows in self._short_tables.items():
            data[name] = [_plain(row, for_json=True) for row in rows]
        return data

    def record(self, match: int = 0) -> MatchRecord:
        """One match played again, by its number, ready to `save`."""
        from hazari_ai._arena.rounds import replay

        last = self.blocks * self._plan.seatings - 1
        return replay(self._plan, check_range("match", match, 0, last))

    def replay(self, deal: int) -> DealResult:
        """One deal played again, by its number in the raw table."""
        last = self.blocks * self._plan.seatings * self._plan.cards.most_deals - 1
        record, step = find_deal(self._plan, check_range("deal", deal, 0, last))
        return record.deals[step]

    def __str__(self) -> str:
        return views().to_text(self)

    __repr__ = __str__

    @property
    def _measures(self) -> list[str]:
        return ["win_rate", "points_per_deal"] if self.matches else ["points_per_deal"]

    def _figures(self, bucket: int, estimator: Estimator | None = None) -> Row:
        measures = [*self._measures, "tricks_per_deal", "bust_rate"]
        return {name: (estimator or self._estimator).of(bucket, name) for name in measures}

    @cached_property
    def _short_tables(self) -> dict[str, list[Row]]:
        """The tables that are short enough for JSON."""
        raise NotImplementedError

    def _long_tables(self) -> dict[str, Callable[[], list[Row]]]:
        """The other tables, each made only when it is asked for."""
        return {"scores": self._scores} | ({"race": self._race} if self.matches else {})

    @property
    def _tables(self) -> dict[str, Callable[[], list[Row]]]:
        short = {name: rows.copy for name, rows in self._short_tables.items()}
        return short | self._long_tables() | {"timings": self._timings}

    @cached_property
    def _differences(self) -> list[Row]:
        """A row for each measure and pair. Each measure is one family for Holm's correction."""
        labels, tests = self.labels, self._estimator.differences
        return [
            {"first": labels[first], "second": labels[second], "measure": measure} | test
            for measure in self._measures
            for (first, second), test in zip(self._pairs, tests(measure), strict=True)
        ]

    @property
    def _pairs(self) -> Iterable[tuple[int, int]]:
        """The two labels of each difference, by number."""
        return self._plan.pairs

    def _scores(self) -> list[Row]:
        rows = []
        for at, name in enumerate(self.labels):
            counts = self._estimator.tally.score_counts(at)
            total = sum(counts.values())
            rows += [
                {self._label_column: name, "score": score, "deals": deals, "share": deals / total}
                for score, deals in counts.items()
            ]
        return rows

    def _race(self) -> list[Row]:
        """Mean totals by deal. A finished match keeps its last, or long matches would bias them."""
        rows = []
        for name, race in zip(self.labels, self._estimator.tally.race, strict=True):
            playing, totals = race[:, 0] / race[0, 0], race[:, 1].cumsum() / race[0, 0]
            rows += [
                {
                    self._label_column: name,
                    "deal": at + 1,
                    "mean_total": totals[at],
                    "share_playing": playing[at],
                }
                for at in playing.nonzero()[0].tolist()
            ]
        return rows

    def _timings(self) -> list[Row]:
        return [
            {"strategy": name, "decision": kind, "seconds_each": seconds}
            for (name, kind), seconds in self.seconds_each().items()
        ]


class TableResult(ArenaResult):
    """Matches or single deals at one table. The players are in the order given."""

    @property
    def match_length(self) -> Estimate:
        """`deals_per_match` with its interval. It needs whole matches."""
        return self._estimator.of(0, "deals_per_match")

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        if self.matches:
            data["deals_per_match_ci"] = _interval(self.match_length)
        return {"players" if name == "standings" else name: each for name, each in data.items()}

    @property
    def labels(self) -> tuple[str, ...]:
        labels = self._plan.labels
        if len(set(labels)) == SEATS:
            return labels
        return tuple(f"{at}: {each}" for at, each in enumerate(labels, 1))

    @cached_property
    def _short_tables(self) -> dict[str, list[Row]]:
        labels = enumerate(self._plan.labels)
        players = [{"strategy": label} | self._figures(at) for at, label in labels]
        return {"standings": players, "differences": self._differences}


class TournamentResult(ArenaResult):
    """A ranking with Nash averages, a cross table, each table's payoffs and paired differences."""

    @property
    def plots(self) -> list[str]:
        return [*super().plots, "cross_table", "nash"]

    @property
    def _pairs(self) -> Iterable[tuple[int, int]]:
        return combinations(range(len(self.labels)), 2)

    @property
    def cycles(self) -> list[list[str]]:
        """Groups in which each strategy clearly beats, and is beaten by, another."""
        return [[self.labels[at] for at in tier] for tier in self._tiers if len(tier) > 1]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"cycles": self.cycles}

    @cached_property
    def _wins(self) -> list[tuple[int, int]]:
        """Who clearly beats whom: by win rate, or by points if single deals were played."""
        pairs = zip(self._pairs, self._differences, strict=False)
        return [
            (first, second) if row["difference"].value > 0 else (second, first)
            for (first, second), row in pairs
            if row["significant"]
        ]

    @cached_property
    def _tiers(self) -> list[list[int]]:
        from hazari_ai._arena.estimates import tiers

        scores = [self._estimator.of(at, self.measure).value for at in range(len(self.labels))]
        return tiers(scores, self._wins)

    @cached_property
    def _nash(self) -> list[dict[str, Estimate]]:
        from hazari_ai._arena.nash import nash_averaging

        return nash_averaging(self._estimator.duels(), self.seed)

    @property
    def nash_ranking(self) -> list[Row]:
        """The rows of the standings, from the highest Nash average down."""
        return sorted(self.rows(), key=lambda row: row["nash_rank"].value)

    def _long_tables(self) -> dict[str, Callable[[], list[Row]]]:
        return super()._long_tables() | {"payoffs": self._payoffs}

    def _payoffs(self) -> list[Row]:
        tables = enumerate(self._plan.table_sets[0].tables)
        return [{"table": at} | row for at, table in tables for row in self._payoffs_at(table)]

    def _payoffs_at(self, table: Table) -> list[Row]:
        """A row for each entry at a table, unless the run's release did not count it."""
        from hazari_ai._arena.designs import entries_at

        seated, entrants = entries_at(self._plan, table), self._plan.table_sets[0].entrants
        # Only a duel's seats count towards the standings, whose buckets come first.
        kind = "duel" if table.buckets[0][0] < len(self.labels) else "mixed"
        about = {"kind": kind, "lineup": ", ".join(entrants[at].label for at in table.lineup)}
        return [
            about | {"strategy": self.labels[entry], "seats": seats} | self._figures(bucket)
            for (entry, bucket), seats in Counter(seated).items()
            if self._estimator.is_whole(bucket, seats)
        ]

    @cached_property
    def _short_tables(self) -> dict[str, list[Row]]:
        standings: list[Row] = []
        for tier in self._tiers:
            rank = len(standings) + 1
            standings += [{"rank": rank} | self._standing(at, len(tier) > 1) for at in tier]
        order = [at for tier in self._tiers for at in tier]
        cross = [self._duel(one, other) for one, other in permutations(order, 2)]
        return {"standings": standings, "cross_table": cross, "differences": self._differences}

    def _standing(self, entry: int, in_cycle: bool) -> Row:
        from hazari_ai._arena.designs import mixed_bucket

        row = {"strategy": self.labels[entry]} | self._figures(entry)
        if not self.rules.partnership:
            mixed = mixed_bucket(len(self.labels), entry)
            row |= {f"mixed_{name}": self._estimator.of(mixed, name) for name in self._measures}
        row["beats"] = sum(winner == entry for winner, _ in self._wins)
        row["beaten_by"] = sum(loser == entry for _, loser in self._wins)
        return row | {"in_cycle": in_cycle} | self._nash[entry]

    def _duel(self, one: int, other: int) -> Row:
        from hazari_ai._arena.designs import duel_bucket

        figures = self._figures(duel_bucket(len(self.labels), one, other))
        return {"strategy": self.labels[one], "against": self.labels[other]} | figures


@dataclass(frozen=True, repr=False, eq=False)
class SweepResult(ArenaResult):
    """One strategy in each cell of a grid, and the best measured again on fresh cards."""

    strategy: str
    against: tuple[str, ...]
    cells: tuple[Cell, ...]
    _fresh: dict[int, Estimator]  # by the number of the cell

    _label_column = "variant"

    @property
    def names(self) -> list[str]:
        """What was varied: options, settings or `rules`."""
        return list(self.cells[0].values)

    @property
    def name(self) -> str:
        return ", ".join(self.names)

    @property
    def values(self) -> tuple[Any, ...]:
        """Each cell's value, or in a grid of several names its values by name."""
        return tuple(cell.values.get(self.name, cell.values) for cell in self.cells)

    @property
    def best(self) -> Any:
        """The one of `values` that did best on the cards that all cells shared."""
        return self.values[self._estimator.best_of(self._fresh)]

    @property
    def plots(self) -> list[str]:
        kinds = ["sweep", "scores", "race"] if self.matches else ["sweep", "scores"]
        return ["heat_map", *kinds] if len(self.names) > 1 else kinds

    def to_dict(self) -> dict[str, Any]:
        about = {"strategy": self.strategy, "against": list(self.against), "vary": self.name}
        return about | {"best": self.best} | super().to_dict()

    @cached_property
    def _short_tables(self) -> dict[str, list[Row]]:
        rows = [self._row(at, "common") | self._figures(at) for at in range(len(self.labels))]
        fresh = [self._row(at, "fresh") | self._figures(0, on) for at, on in self._fresh.items()]
        # A sweep of one name ends with its fresh row. A grid's table can be pivoted as it is.
        sweep = rows if len(self.names) > 1 else rows + fresh
        return {"sweep": sweep, "fresh": fresh, "differences": self._differences}

    def _row(self, at: int, cards: str) -> Row:
        row = {"variant": self.labels[at], **self.cells[at].values}
        return row if len(self.names) > 1 else row | {"value": self.values[at], "cards": cards}


def find_deal(plan: Plan, deal: int) -> tuple[MatchRecord, int]:
    """The match that holds a deal, played again, and the deal's place in it."""
    from hazari_ai._arena.rounds import replay

    match, step = divmod(check_range("deal", deal, 0, _MAX_DEAL_NUMBER), plan.cards.most_deals)
    if plan.cards.given is not None:
        check_range("deal", deal, 0, len(plan.cards.given) * plan.seatings - 1)
    record = replay(plan, match)
    if step >= len(record.deals):
        first, last = deal - step, deal - step + len(record.deals) - 1
        raise OptionError(f"there is no deal {deal}: match {match} is deals {first} to {last}")
    return record, step


def _plain(row: Row, for_json: bool = False) -> Row:
    """A row with each estimate as its value and then its interval, in one cell or in two."""
    cells: Row = {}
    for name, cell in row.items():
        if not isinstance(cell, Estimate):
            cells[name] = cell
        elif for_json:
            cells |= {name: cell.value, f"{name}_ci": _interval(cell)}
        else:
            cells |= {name: cell.value, f"{name}_low": cell.low, f"{name}_high": cell.high}
    return cells


def _interval(estimate: Estimate) -> list[float | None]:
    return [nan_to_none(end) for end in estimate.interval]

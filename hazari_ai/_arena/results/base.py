"""What the results of a table, a tournament and a sweep share."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from hazari_ai._arena.clock import ARRANGE, PLAY, Clock
from hazari_ai._arena.estimates import Estimator
from hazari_ai._arena.plain import replay
from hazari_ai._arena.plan import Plan
from hazari_ai._arena.ranking import LEVEL, holm
from hazari_ai._arena.results.rows import Row, flat, nested
from hazari_ai._engine import crediting
from hazari_ai._game.deal import DealResult
from hazari_ai._game.errors import OptionError, check_range, nearest_name
from hazari_ai._game.record import MatchRecord
from hazari_ai._game.rules import Rules
from hazari_ai._game.shown import Shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MAX_NUMBER = 2**62


@dataclass(frozen=True, repr=False, eq=False)
class ArenaResult(Shown):
    """What the three kinds of result share. Intervals are 95%."""

    _estimator: Estimator
    _clock: Clock
    _precision: float | None

    _main_table: ClassVar[str] = "standings"
    _label_column: ClassVar[str] = "strategy"

    @property
    def rules(self) -> Rules:
        return self._plan.rules

    @property
    def seed(self) -> int:
        return self._plan.cards.seed

    @property
    def blocks(self) -> int:
        """The independent observations that every figure rests on."""
        return self._estimator.tally.blocks

    @property
    def matches(self) -> int:
        """At all tables together; 0 for single deals."""
        return int(self._estimator.tally.played[1])

    @property
    def deals(self) -> int:
        return int(self._estimator.tally.played[2])

    @property
    def unfinished(self) -> int:
        """Matches stopped at the limit of deals. Nobody won them."""
        return int(self._estimator.tally.played[3])

    @property
    def deals_per_match(self) -> float:
        return self.deals / self.matches if self.matches else math.nan

    @property
    def quick_trained(self) -> list[str]:
        """The strategies that rest on the short training that unusual rules get."""
        names = (each.name for each in self._plan.strategies if each.is_quick_trained)
        return list(dict.fromkeys(names))

    @property
    def labels(self) -> tuple[str, ...]:
        """A different name for each player, entry or value, in the order given."""
        return self._plan.labels

    @property
    def tables(self) -> list[str]:
        """The names that `to_frame` takes."""
        return [*self._tables, "timings"]

    @property
    def plots(self) -> list[str]:
        """The kinds that `plot` takes."""
        return ["win_rates", "points", "scores", "race"] if self.matches else ["points", "scores"]

    def seconds_each(self) -> dict[tuple[str, str], float]:
        """The time of a decision, by strategy and `"arrange"` or `"play"`."""
        names = dict.fromkeys(each.label for room in self._plan.rooms for each in room.entrants)
        timed = {key: self._clock.each(*key) for key in product(names, (ARRANGE, PLAY))}
        return {key: seconds for key, seconds in timed.items() if seconds is not None}

    def to_frame(self, table: str | None = None) -> DataFrame:
        """The main table, or another by the name of its CSV file, such as `"differences"`."""
        from pandas import DataFrame

        tables = self._tables | {"timings": self._timings()}
        if (name := table or self._main_table) not in tables:
            raise OptionError(f"there is no table '{name}'; {nearest_name(str(name), tables)}")
        return DataFrame([flat(row) for row in tables[name]])

    def plot(self, ax: Axes | None = None, kind: str | None = None) -> Axes:
        """The main plot, or another by the name of its file, such as `"scores"`."""
        from hazari_ai._views.arena_plots import draw

        kinds = self.plots
        if (name := kind or kinds[0]) not in kinds:
            raise OptionError(f"there is no plot '{name}'; {nearest_name(str(name), kinds)}")
        return draw(self, name, ax)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. It leaves out the timings, so one seed gives one output."""
        data = {"rules": self.rules.to_dict(), "seed": self.seed, "blocks": self.blocks}
        data |= {"rotations": self._plan.rotations, "deals": self.deals}
        if self.matches:
            data |= {"matches": self.matches, "unfinished": self.unfinished}
            data["deals_per_match"] = self.deals_per_match
        if self._precision is not None:
            data |= {"precision": self._precision, "precision_reached": self._is_precise}
        listed = {name: [nested(row) for row in rows] for name, rows in self._listed().items()}
        return data | {"quick_trained": self.quick_trained} | listed

    def record(self, match: int = 0) -> MatchRecord:
        """One match played again, by its number, ready to `save`."""
        return replay(
            self._plan, check_range("match", match, 0, self.blocks * self._plan.seatings - 1)
        )

    def replay(self, deal: int) -> DealResult:
        """One deal played again, by its number in the raw table."""
        last = self.blocks * self._plan.seatings * self._plan.cards.most_deals - 1
        record, step = find_deal(self._plan, check_range("deal", deal, 0, last))
        return record.deals[step]

    def __str__(self) -> str:
        from hazari_ai._views.arena_text import result_lines

        return "\n".join(result_lines(self))

    __repr__ = __str__

    @property
    def _plan(self) -> Plan:
        return self._estimator.plan

    @property
    def _measures(self) -> list[str]:
        return ["win_rate"] * self._plan.cards.whole_matches + ["points_per_deal"]

    @property
    def _is_precise(self) -> bool:
        return self._precision is None or self._estimator.widest_margin <= self._precision

    def _figures(self, subject: int, estimator: Estimator | None = None) -> Row:
        measures = [*self._measures, "tricks_per_deal", "bust_rate"]
        return {name: (estimator or self._estimator).of(subject, name) for name in measures}

    def _listed(self) -> dict[str, list[Row]]:
        """The tables that are short enough for JSON."""
        raise NotImplementedError

    @cached_property
    def _tables(self) -> dict[str, list[Row]]:
        race = {"race": self._race()} if self.matches else {}
        return self._listed() | {"scores": self._scores()} | race

    @cached_property
    def _differences(self) -> list[Row]:
        """A row for each measure and pair. Each measure is one family for Holm's correction."""
        rows = []
        for measure in self._measures:
            gaps = [self._estimator.difference(at, measure) for at in range(len(self._plan.pairs))]
            p_values = [self._estimator.p_value(gap) for gap in gaps]
            found = zip(combinations(self.labels, 2), gaps, p_values, holm(p_values), strict=True)
            rows += [
                {"first": first, "second": second, "measure": measure, "difference": gap}
                | {"p_value": p_value, "p_holm": corrected, "significant": corrected < LEVEL}
                for (first, second), gap, p_value, corrected in found
            ]
        return rows

    def _scores(self) -> list[Row]:
        rows = []
        for name, counts in zip(self.labels, self._estimator.tally.scores, strict=True):
            for at in np.flatnonzero(counts).tolist():
                score = crediting.LOWEST_SCORE + at * crediting.SCORE_STEP
                share = counts[at] / counts.sum()
                rows.append(
                    {self._label_column: name, "score": score, "deals": counts[at], "share": share}
                )
        return rows

    def _race(self) -> list[Row]:
        """A finished match keeps its last total, so that long matches do not stand for all."""
        rows = []
        for name, race in zip(self.labels, self._estimator.tally.race, strict=True):
            playing, totals = race[:, 0] / race[0, 0], race[:, 1].cumsum() / race[0, 0]
            rows += [
                {self._label_column: name, "deal": at + 1}
                | {"mean_total": totals[at], "share_playing": playing[at]}
                for at in np.flatnonzero(playing).tolist()
            ]
        return rows

    def _timings(self) -> list[Row]:
        return [
            {"strategy": name, "decision": kind, "seconds_each": seconds}
            for (name, kind), seconds in self.seconds_each().items()
        ]


def find_deal(plan: Plan, deal: int) -> tuple[MatchRecord, int]:
    """The match that holds a deal, played again, and the deal's place in it."""
    match, step = divmod(check_range("deal", deal, 0, MAX_NUMBER), plan.cards.most_deals)
    record = replay(plan, match)
    if step >= len(record.deals):
        first = deal - step
        raise OptionError(
            f"there is no deal {deal}: match {match} is deals {first} to "
            f"{first + len(record.deals) - 1}"
        )
    return record, step

"""Matches, tournaments and sweeps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any, cast

from hazari_ai._api.entries import (
    MAX_ENTRIES,
    ContestBuilder,
    Entered,
    EntriesLike,
    EntryLike,
    entered_strategies,
)
from hazari_ai._arena.results import ArenaResult, SweepResult, TableResult, TournamentResult
from hazari_ai._base.checks import at_most, check_range, check_seed, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import Workers, current_progress, open_workers, thread_count
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.rules import RulesLike
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.resolver import OpponentsLike, StrategyLike, rules_for

DEFAULT_MATCHES = 1000
MAX_COUNT = 10_000_000_000


def match(
    strategies: Sequence[EntryLike] | Mapping[str, EntryLike],
    *,
    rules: RulesLike = None,
    matches: int | None = None,
    deals: int | None = None,
    precision: float | None = None,
    rotate: bool = True,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
    out: PathLike | None = None,
    raw: bool = False,
) -> TableResult:
    """Play matches, or single deals, at one table of four.

    Parameters
    ----------
    strategies
        Four, in the order of play. A partnership may be two entries, each `"A+B"` or `[A, B]`.
        To name them, give a dict by name, or text such as `"mine=./mine.py:Mine"`.
    rules
        A `Rules` or its text. Default: free order.
    matches, deals
        How many whole matches to play (1,000 unless told), or else how many single deals.
    precision
        Stop as soon as every interval reaches no further than this to either side: a share of
        matches, or with `deals` points a deal.
    rotate
        Whether the same cards come round four times, with the strategies moved through the seats.
    seed
        The same seed gives the same result, on any number of threads or workers.
    threads, scheduler
        How many cores to use, or the address of a Dask cluster; `"local"` starts one.
    out
        A folder for tables and plots, where the same call resumes or extends the run.
    raw
        Whether that folder also gets a row for each deal and seat.

    Returns
    -------
    TableResult
        `to_frame()` has each player's figures, with 95% intervals.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> result = hz.match(["greedy", "random", "random", "random"], matches=100)
    >>> bool(result.to_frame().win_rate[0] > 0.9)
    True
    """
    options = _Options(rules, matches, deals, precision, seed, threads, scheduler, out, raw)
    return cast(
        TableResult, options.play(options.enter("match", strategies=strategies, rotate=rotate))
    )


def tournament(
    strategies: EntriesLike,
    *,
    rules: RulesLike = None,
    matches: int | None = None,
    deals: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
    out: PathLike | None = None,
    raw: bool = False,
) -> TournamentResult:
    """Rank strategies: each plays alone against three copies of each other, and at mixed tables.

    Parameters
    ----------
    strategies
        Two to fifty. In a partnership, each may be a pair. They can be named as for `match`.
    matches, deals
        How many to play at each table. All tables get the same cards.
    rules, precision, seed, threads, scheduler, out, raw
        As for `match`.

    Returns
    -------
    TournamentResult
        `to_frame()` has the ranking and the Nash averages, `to_frame("cross_table")` has each
        against each, and `to_frame("payoffs")` has each strategy at each table.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> list(hz.tournament(["random", "greedy"], matches=100).to_frame().strategy)
    ['greedy', 'random']
    """
    options = _Options(rules, matches, deals, precision, seed, threads, scheduler, out, raw)
    return cast(TournamentResult, options.play(options.enter("tournament", strategies=strategies)))


def sweep(
    strategy: StrategyLike,
    vary: str | Mapping[str, Iterable[Any]],
    *,
    against: OpponentsLike = None,
    rules: RulesLike = None,
    matches: int | None = None,
    deals: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
    out: PathLike | None = None,
    raw: bool = False,
) -> SweepResult:
    """Measure a strategy on common cards at each value of one of its options, or of a setting.

    Parameters
    ----------
    strategy
        As text or as a class, if one of its options is to vary.
    vary
        `"samples=16,64"` or `{"samples": [16, 64]}`.
    against
        One strategy or three. Default: `equilibrium`.
    rules, matches, deals, precision, seed, threads, scheduler, out, raw
        As for `match`.

    Returns
    -------
    SweepResult
        `best` is the best value, which is measured again on fresh cards.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.sweep("greedy", {"target": [1, 1000]}, against="random", matches=200).best
    1000
    """
    options = _Options(rules, matches, deals, precision, seed, threads, scheduler, out, raw)
    entered = options.enter("sweep", strategy=strategy, vary=vary, against=against)
    return cast(SweepResult, options.play(entered))


def replay_deal(
    deal: int, command: str, given: Mapping[str, Any], **options: Any
) -> tuple[MatchRecord, int]:
    """One deal of a run, without the rest: the match that holds it, and its place there.

    `command` names one of the three functions above, and `given` has what only that one takes.
    """
    entered = _Options(**options).enter(command, **given)

    from hazari_ai._arena.results import find_deal

    return find_deal(entered.contest.plan, deal)


@dataclass(frozen=True)
class _Options:
    """What the three functions share: how long to play, where, and what to keep."""

    rules: RulesLike
    matches: int | None
    deals: int | None
    precision: float | None
    seed: int
    threads: int | None
    scheduler: str | None
    out: PathLike | None
    raw: bool

    def __post_init__(self) -> None:
        if self.matches is not None and self.deals is not None:
            raise OptionError("give a number of matches or of deals, not both")
        if self.raw and self.out is None:
            raise OptionError("raw rows need a folder to go to: add --out DIR")
        if self.precision is not None:
            _check_precision(self.precision, self.deals is None)
        self.count()

    def count(self) -> int:
        """Matches or deals at each table. With a precision it is the most that will be played."""
        if self.deals is not None:
            return check_range("deals", self.deals, 1, MAX_COUNT)
        if self.matches is not None:
            return check_range("matches", self.matches, 1, MAX_COUNT)
        return DEFAULT_MATCHES if self.precision is None else MAX_COUNT

    def enter(self, command: str, **given: Any) -> Entered:
        """The contest of the function with this name, from the arguments that only it takes."""
        seed, threads = check_seed(self.seed), thread_count(self.threads)
        if isinstance(given.get("strategies"), Iterator):  # it has to be read twice
            given["strategies"] = at_most(MAX_ENTRIES, "strategies", given["strategies"])
        entrants = entered_strategies(given.get("strategies", ()))
        rules = rules_for(self.rules, entrants, given.get("strategy"), given.get("against"))
        builder = ContestBuilder(rules, seed, self.deals is None, threads)
        entered: Entered = getattr(builder, command)(**given)
        return entered

    def play(self, entered: Entered) -> ArenaResult:
        from hazari_ai._arena.running import Goal, Runner
        from hazari_ai._arena.store import open_store

        contest = entered.contest
        with ExitStack() as stack:

            @cache
            def workers() -> Workers:
                in_python = contest.plan.speed < Speed.BATCHED
                return stack.enter_context(open_workers(self.threads, self.scheduler, in_python))

            goal = Goal(self.count(), None if self.precision is None else float(self.precision))
            if self.out is None:
                return contest.run(Runner(workers, None, current_progress()), goal)
            about = entered.about() | {"raw": bool(self.raw)}
            store = stack.enter_context(open_store(self.out, about))
            result = contest.run(Runner(workers, store, current_progress(), store.clock), goal)

            from hazari_ai._views.arena_plots import write_reports

            write_reports(result, store.folder)
            return result


def _check_precision(precision: object, whole_matches: bool) -> None:
    is_number = isinstance(precision, Real) and not isinstance(precision, bool)
    value = float(cast(float, precision)) if is_number else 0.0
    if whole_matches and not 0.00001 <= value < 0.5:
        raise OptionError(
            f"precision is a share of matches from 0.00001 to below 0.5, such as 0.01, not "
            f"{quoted(precision)}; for points a deal, also give the most deals to play"
        )
    if not whole_matches and not 0.001 <= value <= 1000:
        raise OptionError(
            f"precision is from 0.001 to 1,000 points a deal, not {quoted(precision)}"
        )

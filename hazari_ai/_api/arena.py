"""Matches, tournaments and sweeps."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from hazari_ai._arena.contests import ContestOptions
from hazari_ai._arena.entries import DealsLike, EntriesLike, EntryLike, VaryLike
from hazari_ai._arena.results import ArenaResult, SweepResult, TableResult, TournamentResult
from hazari_ai._base.files import PathLike
from hazari_ai._game.rules import RulesLike
from hazari_ai._strategies.resolver import OpponentsLike, StrategyLike


def match(
    strategies: Sequence[EntryLike] | Mapping[str, EntryLike],
    *,
    rules: RulesLike = None,
    matches: int | None = None,
    deals: int | None = None,
    deals_from: DealsLike | None = None,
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
    deals_from
        Deals of your own instead: a hands file or a list, with four hands to a deal. Each deal is
        played in every rotation, and its first hand leads.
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
        Whether to keep a row for each deal and seat, with its cards: see `to_frame("deals")`.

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
    options = ContestOptions(
        rules, matches, deals, deals_from, precision, seed, threads, scheduler, out, raw
    )
    return cast(TableResult, options.play(options.match(strategies, rotate), _write_reports))


def tournament(
    strategies: EntriesLike,
    *,
    rules: RulesLike = None,
    matches: int | None = None,
    deals: int | None = None,
    deals_from: DealsLike | None = None,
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
    rules, deals_from, precision, seed, threads, scheduler, out, raw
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
    options = ContestOptions(
        rules, matches, deals, deals_from, precision, seed, threads, scheduler, out, raw
    )
    return cast(TournamentResult, options.play(options.tournament(strategies), _write_reports))


def sweep(
    strategy: StrategyLike | Mapping[str, StrategyLike],
    vary: VaryLike,
    *,
    against: OpponentsLike | Mapping[str, StrategyLike] = None,
    rules: RulesLike = None,
    matches: int | None = None,
    deals: int | None = None,
    deals_from: DealsLike | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    scheduler: str | None = None,
    out: PathLike | None = None,
    raw: bool = False,
) -> SweepResult:
    """Measure a strategy on common cards as its options, settings or whole rules vary.

    Parameters
    ----------
    strategy
        As text or as a class, if its options are to vary. It can be named as for `match`.
    vary
        `"power=1,2"` or `{"power": [1, 2]}`. Several names make a grid of every combination. The
        name `rules` takes whole sets of rules, each of which applies on top of `rules`.
    against
        One strategy or three. Default: `equilibrium`.
    rules, matches, deals, deals_from, precision, seed, threads, scheduler, out, raw
        As for `match`.

    Returns
    -------
    SweepResult
        `to_frame()` has a row for each cell and a column for each name. `to_frame("fresh")` has
        the best cell under each set of rules, measured again on fresh cards.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.sweep("greedy", {"target": [1, 1000]}, against="random", matches=200).best
    1000
    """
    options = ContestOptions(
        rules, matches, deals, deals_from, precision, seed, threads, scheduler, out, raw
    )
    return cast(SweepResult, options.play(options.sweep(strategy, vary, against), _write_reports))


def _write_reports(result: ArenaResult, folder: Path) -> None:
    from hazari_ai._views.arena_plots import write_reports

    write_reports(result, folder)

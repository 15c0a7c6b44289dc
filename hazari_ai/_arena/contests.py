"""From a user's arguments to the plan of a table, a tournament or a sweep, and to its result.

Every check that needs no heavy import comes first, so that a mistake is refused at once.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hazari_ai._arena import entries, results
from hazari_ai._arena.entries import Cell, DealsLike, EntriesLike, Entry, VaryLike
from hazari_ai._arena.results import ArenaResult, SweepResult, TableResult, TournamentResult
from hazari_ai._base.checks import check_range, check_seed, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import thread_count
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._strategies.resolver import Resolver, rules_for, seats_of
from hazari_ai._strategies.strategy_text import check_names

if TYPE_CHECKING:
    from hazari_ai._arena.plan import CardSupply, Plan
    from hazari_ai._strategies.base import Strategy

DEFAULT_MATCHES, MAX_COUNT = 1000, 10_000_000_000


class Contest(NamedTuple):
    plan: Plan
    about: dict[str, Any]  # the command and its entrants, as `run.json` has them
    cells: tuple[Cell, ...] = ()  # of a sweep


@dataclass(frozen=True)
class ContestOptions:
    """What `match`, `tournament` and `sweep` share: what to play, where, and what to keep."""

    rules: RulesLike
    matches: int | None
    deals: int | None
    deals_from: DealsLike | None
    precision: float | None
    seed: int
    threads: int | None
    scheduler: str | None
    out: PathLike | None
    raw: bool

    def __post_init__(self) -> None:
        given = [n for n in ("matches", "deals", "deals_from") if getattr(self, n) is not None]
        if len(given) > 1:
            raise OptionError(f"give {given[0]} or {given[1]}, not both")
        if self.precision is not None:
            _check_precision(self.precision, self._whole_matches)
        self._count()
        check_seed(self.seed)
        thread_count(self.threads)

    def match(self, strategies: EntriesLike, rotate: bool) -> Contest:
        rules, entered = entries.read_entries(strategies, self.rules)
        as_pairs = rules.partnership and len(entered) == 2
        if not as_pairs and [len(entry.members) for entry in entered] != [1] * SEATS:
            pairs = ", or two pairs such as greedy+peaks" if rules.partnership else ""
            raise OptionError(f"a table needs four strategies{pairs}; {len(entered)} given")
        cards = self._cards(rules)
        from hazari_ai._arena.designs import table_plan

        made, named = self._strategies(entered, rules)
        # Partners sit opposite each other.
        seated = [each[0] for each in made] + [each[-1] for each in made if as_pairs]
        plan = table_plan(rules, seated, cards, rotate)
        return Contest(plan, {"command": "match", "strategies": plan.labels, **named})

    def tournament(self, strategies: EntriesLike) -> Contest:
        rules, entered = entries.read_entries(strategies, self.rules)
        if len(entered) < 2:
            raise OptionError(
                f"a tournament takes 2 to {entries.MAX_ENTRIES} strategies, not {len(entered)}"
            )
        cards = self._cards(rules)
        from hazari_ai._arena.designs import tournament_plan

        made, named = self._strategies(entered, rules)
        plan = tournament_plan(rules, made, cards, [entry.name for entry in entered])
        entries.check_distinct(plan.labels, "is entered twice")
        return Contest(plan, {"command": "tournament", "strategies": plan.labels, **named})

    def sweep(self, strategy: Any, vary: VaryLike, against: Any) -> Contest:
        tested = entries.with_names(strategy if isinstance(strategy, Mapping) else [strategy])
        if len(tested) != 1:
            raise OptionError(f"a sweep takes one strategy, not {len(tested)}")
        others = entries.with_names(against if isinstance(against, Mapping) else seats_of(against))
        (name, strategy), against = tested[0], [each for _, each in others]
        for each in (strategy, *seats_of(against)):
            check_names(each)
        rules = rules_for(self.rules, strategy, against)
        cells = tuple(entries.read_grid(vary, rules, strategy))
        if self.deals_from is not None and len({cell.rules.cards for cell in cells}) > 1:
            raise OptionError("deals of your own cannot serve both 13 cards and 10")
        cards = self._cards(cells[0].rules)
        from hazari_ai._arena.designs import sweep_plan

        opponents = [Entry(called, [each]) for called, each in others] * (3 // len(others))
        lineups, named = [], dict[str, Any]()
        for cell in cells:
            made, named = self._strategies([Entry(name, [cell.strategy]), *opponents], cell.rules)
            lineups.append([each for (each,) in made])
        first, *names = (each.name for each in lineups[0])
        plan = sweep_plan(rules, cells, lineups, cards)
        called = name or (strategy if isinstance(strategy, str) else first)
        about = {"command": "sweep", "strategy": called, "against": names, "variants": plan.labels}
        return Contest(plan, about | named, cells)

    def play(self, contest: Contest, write_reports: Callable[[ArenaResult, Path], None]) -> Any:
        from hazari_ai._arena.running import Runner
        from hazari_ai._arena.store import open_store

        plan, about, cells = contest
        blocks = -(-self._count() // plan.rotations)
        if plan.cards.given is not None:
            blocks = len(plan.cards.given)
        precision = None if self.precision is None else float(self.precision)
        with (
            open_store(self.out, about | plan.about() | {"raw": bool(self.raw)}) as store,
            Runner(store, self.threads, self.scheduler) as runner,
        ):
            main = runner.run(plan, blocks, precision)
            played = (main, precision, runner.clock, store.raw_rows())
            if cells:
                named = (about["strategy"], tuple(about["against"]), cells)
                result: ArenaResult = SweepResult._of(
                    *played, *named, runner.best_again(main, cells)
                )
            else:
                kind = TableResult if about["command"] == "match" else TournamentResult
                result = kind._of(*played)
            if store.folder is not None:
                write_reports(result, store.folder)
        return result

    @property
    def _whole_matches(self) -> bool:
        return self.deals is None and self.deals_from is None

    def _count(self) -> int:
        """Matches or deals at each table. With a precision it is the most that will be played."""
        if self.deals is not None:
            return check_range("deals", self.deals, 1, MAX_COUNT)
        if self.matches is not None:
            return check_range("matches", self.matches, 1, MAX_COUNT)
        return DEFAULT_MATCHES if self.precision is None else MAX_COUNT

    def _cards(self, rules: Rules) -> CardSupply:
        cards = None if self.deals_from is None else entries.read_deals(self.deals_from, rules)
        import numpy as np

        from hazari_ai._arena.plan import CardSupply

        given = np.frombuffer(cards, np.uint8).reshape(-1, SEATS, rules.cards) if cards else None
        return CardSupply(check_seed(self.seed), self._whole_matches, given=given)

    def _strategies(
        self, entered: list[Entry], rules: Rules
    ) -> tuple[list[list[Strategy]], dict[str, Any]]:
        """Each entry's strategies under its name, and the field of `run.json` about the names.

        A name hides a strategy's options, which a folder must know to resume safely.
        """
        made = [entry.strategies(Resolver(rules, thread_count(self.threads))) for entry in entered]
        entries.check_one_meaning(made)
        named = {entry.name: entry.text for entry in made if entry.name}
        return [entry.renamed() for entry in made], {"named": named} if named else {}


def replay_deal(deal: int, command: str, arguments: Mapping[str, Any]) -> tuple[MatchRecord, int]:
    """One deal of a run, without the rest: the match that holds it, and its place there.

    `command` is "match", "tournament" or "sweep", and `arguments` are all of that function's.
    """
    own = dict(arguments)
    options = ContestOptions(*(own.pop(each.name) for each in fields(ContestOptions)))
    return results.find_deal(getattr(options, command)(**own).plan, deal)


def _check_precision(precision: float, whole_matches: bool) -> None:
    is_number = isinstance(precision, Real) and not isinstance(precision, bool)
    value = float(precision) if is_number else 0.0
    if whole_matches and not 0.00001 <= value < 0.5:
        raise OptionError(
            f"precision is a share of matches from 0.00001 to below 0.5, such as 0.01, not "
            f"{quoted(precision)}; for points a deal, also give the most deals to play"
        )
    if not whole_matches and not 0.001 <= value <= 1000:
        raise OptionError(
            f"precision is from 0.001 to 1,000 points a deal, not {quoted(precision)}"
        )

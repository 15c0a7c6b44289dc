"""From the options that a user gives to a `Situation`, and from there to advice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hazari_ai._advice.results import Advice
from hazari_ai._base.checks import at_most, check_range, check_samples, check_seed, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._base.running import running, thread_count
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.match import by_side
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, check_seat
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import OpponentsLike, Resolver, RoleLike
from hazari_ai._strategies.strategy_text import check_names

if TYPE_CHECKING:
    from hazari_ai._advice.simulation import Situation

MAX_TOP = 1000
MAX_TOTAL = 1_000_000
MAX_TABLES = 20
UNKNOWN_TABLE = "mixed"
KINDS_OF_TABLE = ("equilibrium", UNKNOWN_TABLE, "greedy", "percentile", "balanced", "rule-of-thumb")


@dataclass(frozen=True)
class Adviser:
    """Checked options, ready to answer for any number of hands. It can be pickled."""

    situation: Situation  # Its hand is empty.
    samples: int | None
    top: int
    seed: int
    tables: tuple[tuple[Strategy, ...], ...]  # These are the other opponents to compare, if any.

    @classmethod
    def of(
        cls,
        rules: Rules,
        against: OpponentsLike = None,
        play: RoleLike | None = None,
        seat: int | None = None,
        totals: str | Sequence[int] | None = None,
        samples: int | None = None,
        top: int = 5,
        seed: int = 0,
        threads: int | None = None,
        tables: bool | Sequence[OpponentsLike] = False,
    ) -> Adviser:
        # The cheap checks come first, since making a strategy may mean training it.
        place, by_seat = check_seat(seat), read_totals(totals, rules)
        samples = None if samples is None else check_samples(samples)
        top, seed = check_range("top", top, 1, MAX_TOP), check_seed(seed)
        resolver = Resolver(rules, thread_count(threads))
        check_names(against, play)
        others = tuple(map(resolver.opponents, _read_tables(tables)))
        opponents = resolver.opponents(UNKNOWN_TABLE if against is None else against)

        from hazari_ai._advice.simulation import Situation

        situation = Situation(Hand(), rules, opponents, resolver.player(play), place, by_seat)
        return cls(situation, samples, top, seed, others)

    def advise(self, hand: Hand, given: Partition | None = None, threads: int | None = 1) -> Advice:
        from hazari_ai._advice.evaluator import advise, compare_tables

        situation = replace(self.situation, hand=hand)
        samples = self.samples or situation.default_samples
        with running(self.seed, threads) as run:
            advice = advise(situation, samples, self.top, run, given)
            tables = compare_tables(advice, self.tables, self.samples, run) if self.tables else None
        return replace(advice, tables=tables)


def _read_tables(tables: bool | Sequence[OpponentsLike]) -> Sequence[OpponentsLike]:
    if tables is None or isinstance(tables, bool):
        return KINDS_OF_TABLE if tables else ()
    if not isinstance(tables, list | tuple) or not 1 <= len(tables) <= MAX_TABLES:
        raise OptionError(
            f"tables is True or a list of 1 to {MAX_TABLES} strategies, not {quoted(tables)}"
        )
    for each in tables:
        check_names(each)
    return tables


def read_totals(totals: str | Sequence[int] | None, rules: Rules) -> tuple[int, ...] | None:
    """A total a seat, yours first. In a partnership the two sides' totals will do."""
    if totals is None:
        return None
    try:
        numbers = map(int, totals.split(",")) if isinstance(totals, str) else totals
        given = at_most(SEATS, "totals", numbers)
    except (TypeError, ValueError):
        given = []
    if len(given) not in (SEATS, len(rules.sides)):
        raise OptionError(
            "totals are four whole numbers, yours first, such as 940,610,880,450; "
            f"not {quoted(totals)}"
        )
    by_seat = tuple(check_range("a total", each, -MAX_TOTAL, MAX_TOTAL) for each in (*given, 0, 0))
    if max(by_side(by_seat[:SEATS], rules)) >= rules.target:
        raise OptionError(
            f"these totals have reached the target of {rules.target}: the match is over"
        )
    return by_seat[:SEATS]

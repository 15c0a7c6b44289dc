"""Advice: the best partition of a hand, and the worth of any other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hazari_ai._advice.results import Advice
from hazari_ai._base import lazy
from hazari_ai._base.checks import at_most, check_range, check_samples, check_seed, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._base.running import running, thread_count
from hazari_ai._formats.notation import CardsLike, PartitionLike, parse_hand, parse_partition
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.match import by_side
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules, RulesLike, check_seat
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.resolver import OpponentsLike, Resolver, RoleLike, rules_for
from hazari_ai._strategies.strategy_text import check_names

if TYPE_CHECKING:
    from hazari_ai._advice.simulation import Situation

MAX_TOP = 1000
MAX_TOTAL = 1_000_000
MAX_TABLES = 20
UNKNOWN_TABLE = "mixed"
KINDS_OF_TABLE = ("equilibrium", UNKNOWN_TABLE, "greedy", "percentile", "balanced", "rule-of-thumb")


def best_partition(
    hand: CardsLike,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    top: int = 5,
    seed: int = 0,
    threads: int | None = None,
    tables: bool | Sequence[OpponentsLike] = False,
) -> Advice:
    """The best partitions of a hand, with figures from deals that did not choose them.

    Parameters
    ----------
    hand
        The cards, as text in any notation or as a list.
    rules
        A `Rules`, or text such as `"traditional,short"`. Default: those of a `Partition` or a
        profile that is given, or else free order.
    against
        One strategy, or three in the order of play after you. Default: `mixed`.
    play
        How you will lay your groups. Default: `equilibrium`.
    seat
        Your place in the first trick, from 1. Default: each place counts equally.
    totals
        The totals of the match, yours first. Partitions then rank by the chance to win it.
    samples
        How many deals a figure rests on. Default: 4,096; fewer against slow strategies.
    top
        How many ideas to list: partitions that differ in more than where their junk goes.
    seed
        The same seed gives the same result, on any number of threads.
    threads
        Default: the cores that the process may use.
    tables
        Also find the best partition for other tables, and set each against every table. Give a
        list of what `against` takes, or True for `equilibrium`, `mixed`, `greedy`, `percentile`,
        `balanced` and `rule-of-thumb`. The table that `against` names always comes first.

    Returns
    -------
    Advice
        `best` is the partition, and `partitions` has the figures of each one listed.
        `tables` is None unless it was asked for.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> advice = hz.best_partition("AKQJT.A87.A53.82", rules="traditional")
    >>> advice.best.categories[:2]
    ('troy', 'colour-run')
    >>> list(hz.best_partition(advice.hand, tables=["greedy"], samples=256).tables.best)
    ['mixed', 'greedy']
    """
    rules = rules_for(rules, against, play, cards=[hand])
    cards = parse_hand(hand, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, top, seed, threads, tables)
    return adviser.advise(cards, None, threads)


def score_partition(
    partition: PartitionLike,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    top: int = 1,
    seed: int = 0,
    threads: int | None = None,
) -> Advice:
    """What a partition is worth, and what it loses against the best.

    Parameters
    ----------
    partition
        The groups in any order: text with `|` between them, or a list.
    rules, against, play, seat, totals, samples, top, seed, threads
        As for `best_partition`.

    Returns
    -------
    Advice
        The given partition is first in `partitions`, and its `behind` is what it loses.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> advice = hz.score_partition("AS 8H 2C | AH 7H 3D | AD 8C 5D | KS QS JS TS")
    >>> advice.partitions[0].is_clearly_behind
    True
    """
    rules = rules_for(rules, against, play, cards=[partition])
    given = parse_partition(partition, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, top, seed, threads)
    return adviser.advise(given.hand, given, threads)


def score_all(
    hand: CardsLike,
    *,
    rules: RulesLike = None,
    against: OpponentsLike = None,
    play: RoleLike | None = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> lazy.DataFrame:
    """The expected points of every valid partition of a hand, all on the same deals.

    Parameters
    ----------
    hand, rules, against, play, seat, samples, seed, threads
        As for `best_partition`.
    totals
        The totals that the strategies see. The table is of points all the same.

    Returns
    -------
    pandas.DataFrame
        A row a partition, the best first: `partition`, `points`, `stderr` and `samples`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> len(hz.score_all("AKQJT.A87.A53.82", against="greedy", play="thrifty", samples=64))
    200200
    """
    rules = rules_for(rules, against, play, cards=[hand])
    cards = parse_hand(hand, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, 1, seed, threads)

    from hazari_ai._advice.scoring import default_table_samples, score_table

    situation = adviser.situation(cards)
    samples = adviser.samples or default_table_samples(situation)
    with running(adviser.seed, threads) as run:
        return score_table(situation, samples, run).assign(samples=samples)


@dataclass(frozen=True)
class Adviser:
    """Checked options, ready to answer for any number of hands. It can be pickled."""

    rules: Rules
    against: tuple[Strategy, ...]
    play: Role
    seat: int | None
    totals: tuple[int, ...] | None
    samples: int | None
    top: int
    seed: int
    tables: tuple[tuple[Strategy, ...], ...] = ()  # the tables to compare, if any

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
        checked = (
            check_seat(seat),
            read_totals(totals, rules),
            None if samples is None else check_samples(samples),
            check_range("top", top, 1, MAX_TOP),
            check_seed(seed),
        )
        resolver = Resolver(rules, thread_count(threads))
        check_names(against, play)
        others = tuple(map(resolver.opponents, _read_tables(tables)))
        opponents = resolver.opponents(UNKNOWN_TABLE if against is None else against)
        return cls(rules, opponents, resolver.player(play), *checked, others)

    def situation(self, hand: Hand) -> Situation:
        from hazari_ai._advice.simulation import Situation

        return Situation(hand, self.rules, self.against, self.play, self.seat, self.totals)

    def advise(self, hand: Hand, given: Partition | None = None, threads: int | None = 1) -> Advice:
        from hazari_ai._advice.evaluator import advise, compare_tables

        situation = self.situation(hand)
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

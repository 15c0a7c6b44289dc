"""The best partition of a hand, the worth of another, and the score of every one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hazari_ai._api.options import (
    MAX_TOP,
    RulesLike,
    check_samples,
    check_seat,
    check_seed,
    read_totals,
)
from hazari_ai._api.resolve import Resolver, StrategyLike, check_names
from hazari_ai._engine.progress import SILENT, Progress
from hazari_ai._engine.workers import on_threads, thread_count
from hazari_ai._game.cards import Hand
from hazari_ai._game.errors import check_range
from hazari_ai._game.notation import CardsLike, PartitionLike, parse_hand, parse_partition
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Role, Strategy

if TYPE_CHECKING:
    from pandas import DataFrame

    from hazari_ai._advice.results import Advice
    from hazari_ai._advice.situation import Situation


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

    @classmethod
    def of(
        cls,
        rules: Rules,
        against: StrategyLike = None,
        play: StrategyLike = None,
        seat: int | None = None,
        totals: str | Sequence[int] | None = None,
        samples: int | None = None,
        top: int = 5,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = SILENT,
    ) -> Adviser:
        # The cheap checks come first, since making a strategy may mean training it.
        checked = (
            check_seat(seat),
            read_totals(totals, rules),
            None if samples is None else check_samples(samples),
            check_range("top", top, 1, MAX_TOP),
            check_seed(seed),
        )
        resolver = Resolver(rules, progress, thread_count(threads))
        check_names(against)
        check_names(f"greedy/{play}" if isinstance(play, str) else None)
        return cls(rules, resolver.opponents(against), resolver.player(play), *checked)

    def situation(self, hand: Hand) -> Situation:
        from hazari_ai._advice.situation import Situation

        return Situation(hand, self.rules, self.against, self.play, self.seat, self.totals)

    def advise(
        self,
        hand: Hand,
        given: Partition | None = None,
        threads: int | None = 1,
        progress: Progress = SILENT,
    ) -> Advice:
        from hazari_ai._advice.evaluator import advise
        from hazari_ai._advice.scoring import Run

        situation = self.situation(hand)
        samples = self.samples or situation.default_samples
        with on_threads(threads) as workers:
            return advise(situation, samples, self.top, Run(self.seed, workers, progress), given)

    def table(self, hand: Hand, threads: int | None = 1, progress: Progress = SILENT) -> DataFrame:
        from hazari_ai._advice.scoring import Run
        from hazari_ai._advice.table import default_table_samples, score_table

        situation = self.situation(hand)
        samples = self.samples or default_table_samples(situation)
        with on_threads(threads) as workers:
            table = score_table(situation, samples, Run(self.seed, workers, progress))
        return table.assign(samples=samples)


def best_partition(
    hand: CardsLike,
    *,
    rules: RulesLike = None,
    against: StrategyLike = None,
    play: StrategyLike = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    top: int = 5,
    seed: int = 0,
    threads: int | None = None,
) -> Advice:
    """The `top` partitions of a hand, each with figures from `samples` fresh deals.

    `against` is one strategy or three, in the order of play after you, and `play` is how you will
    lay your groups. `seat` is your place in the first trick, from 1; without it each place counts
    equally. With `totals`, yours first, partitions rank by the chance to win the match.
    """
    rules = Rules.parse(rules)
    cards = parse_hand(hand, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, top, seed, threads)
    return adviser.advise(cards, None, threads)


def score_partition(
    partition: PartitionLike,
    *,
    rules: RulesLike = None,
    against: StrategyLike = None,
    play: StrategyLike = None,
    seat: int | None = None,
    totals: str | Sequence[int] | None = None,
    samples: int | None = None,
    top: int = 1,
    seed: int = 0,
    threads: int | None = None,
) -> Advice:
    """What a partition is worth, and what it loses. Options are those of `best_partition`."""
    rules = Rules.parse(rules)
    given = parse_partition(partition, rules)
    adviser = Adviser.of(rules, against, play, seat, totals, samples, top, seed, threads)
    return adviser.advise(given.hand, given, threads)


def score_all(
    hand: CardsLike,
    *,
    rules: RulesLike = None,
    against: StrategyLike = None,
    play: StrategyLike = None,
    seat: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> DataFrame:
    """A row a valid partition, the best first: `partition`, `points`, `stderr`, `samples`."""
    rules = Rules.parse(rules)
    cards = parse_hand(hand, rules)
    adviser = Adviser.of(rules, against, play, seat, None, samples, 1, seed, threads)
    return adviser.table(cards, threads)

"""Answers for many hands, worked out side by side and given in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from hazari_ai._advice.results import Advice
from hazari_ai._api.advice import Adviser
from hazari_ai._api.game import random_hand
from hazari_ai._base.checks import check_range
from hazari_ai._base.running import SILENT, current_progress, open_workers, reporting_to
from hazari_ai._base.workers import Workers
from hazari_ai._formats.hands import HandLine
from hazari_ai._game.cards import Hand
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.bot import Bot
from hazari_ai._strategies.resolver import StrategyLike

MAX_RANDOM = 10_000_000

_Answer = TypeVar("_Answer")


def random_lines(count: int, rules: Rules, seed: int) -> Iterator[HandLine]:
    """The first hands that a seed deals, as if they were the lines of a file."""
    numbers = range(check_range("--random", count, 1, MAX_RANDOM))
    hands = (random_hand(rules=rules, seed=seed, number=number) for number in numbers)
    return (HandLine(line, None, hand, None) for line, hand in enumerate(hands, 1))


def advise_each(
    lines: Iterable[HandLine],
    present: Callable[[Advice], _Answer],
    scheduler: str | None,
    **options: Any,
) -> Iterator[tuple[HandLine, _Answer | None]]:
    """`best_partition` for each line, or None for a bad one."""
    return advise_with(Adviser.of(**options), lines, present, options.get("threads"), scheduler)


def advise_with(
    adviser: Adviser,
    lines: Iterable[HandLine],
    present: Callable[[Advice], _Answer],
    threads: int | None,
    scheduler: str | None,
) -> Iterator[tuple[HandLine, _Answer | None]]:
    """`advise_each`, with options that are already checked.

    `present` runs on the worker, because advice holds its strategies and is costly to send back.
    """
    in_python = adviser.situation(Hand()).speed < Speed.BATCHED
    with open_workers(threads, scheduler, in_python) as workers:
        yield from _answer_each(lines, partial(_advise, adviser, present), workers)


def arrange_each(
    lines: Iterable[HandLine],
    strategy: StrategyLike,
    rules: Rules,
    seat: int,
    seed: int,
    threads: int | None,
) -> Iterator[tuple[HandLine, Partition | None]]:
    """`arrange` for each line, or None for a bad one."""
    bot = Bot.of(strategy, rules, seat, seed, threads)
    with open_workers(threads if bot.strategy.speed is Speed.SIMULATING else 1) as workers:
        yield from _answer_each(lines, bot.arrange, workers)


def _advise(adviser: Adviser, present: Callable[[Advice], _Answer], hand: Hand) -> _Answer:
    with reporting_to(SILENT):
        return present(adviser.advise(hand))


def _answer_each(
    lines: Iterable[HandLine], answer: Callable[[Hand], _Answer], workers: Workers
) -> Iterator[tuple[HandLine, _Answer | None]]:
    progress = current_progress()
    progress.start("Hands", 0)
    for answered in workers.map(partial(_answer_line, answer), lines):
        yield answered
        progress.advance()


def _answer_line(
    answer: Callable[[Hand], _Answer], line: HandLine
) -> tuple[HandLine, _Answer | None]:
    return line, None if line.hand is None else answer(line.hand)

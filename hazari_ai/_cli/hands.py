"""Where a command's hands come from, and answering many of them side by side."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, TypeVar

from typer import Argument, Exit, Option

from hazari_ai._api.game import random_hand
from hazari_ai._cli.output import Reporter, warn
from hazari_ai._engine.workers import Workers
from hazari_ai._game.cards import Hand
from hazari_ai._game.errors import OptionError, check_range
from hazari_ai._game.hands_file import HandLine, read_hands
from hazari_ai._game.rules import Rules

MAX_RANDOM = 10_000_000

HandArgument = Annotated[
    list[str] | None,
    Argument(metavar="HAND", help="Your cards, such as AS 10h K♦ ..., in quotes or not."),
]
FileFlag = Annotated[
    str | None,
    Option("--file", metavar="FILE", help="Many hands, one a line; - is standard input."),
]
RandomFlag = Annotated[int | None, Option("--random", metavar="N", help="Deal N hands at random.")]

_Answer = TypeVar("_Answer")


def many_hands(
    typed: Sequence[str] | None, file: str | None, count: int | None, rules: Rules, seed: int
) -> Iterator[HandLine] | None:
    """The hands of `--file` or `--random`, or None if one hand was typed."""
    if bool(typed) + (file is not None) + (count is not None) != 1:
        raise OptionError("give one of: a hand, --file FILE, or --random N")
    if count is not None:
        numbers = range(check_range("--random", count, 1, MAX_RANDOM))
        hands = (random_hand(rules=rules, seed=seed, number=number) for number in numbers)
        return (HandLine(line, None, hand, None) for line, hand in enumerate(hands, 1))
    if file is None:
        return None
    # The first line is read now, so that a missing file is refused before any work.
    lines = read_hands(file, rules, warn)
    return itertools.chain([next(lines)], lines)


def answer_each(
    lines: Iterator[HandLine],
    answer: Callable[[Hand], _Answer],
    show: Callable[[HandLine, _Answer], None],
    workers: Workers,
    reporter: Reporter,
    hands_a_task: int = 1,
) -> None:
    """Show each good line's answer in order and report each bad one; then fail if any was bad."""
    reporter.start("Hands", 0)
    batches = iter(lambda: list(itertools.islice(lines, hands_a_task)), [])
    any_bad = False
    for answered in workers.map(partial(_answer_lines, answer), batches):
        reporter.clear()
        for line, result in answered:
            if result is None:
                any_bad = True
                warn(f"hazari: line {line.line}: {line.error}")
            else:
                show(line, result)
        reporter.advance(len(answered))
    if any_bad:
        raise Exit(2)


def _answer_lines(
    answer: Callable[[Hand], _Answer], lines: list[HandLine]
) -> list[tuple[HandLine, _Answer | None]]:
    return [(line, None if line.hand is None else answer(line.hand)) for line in lines]


def labelled(line: HandLine) -> dict[str, object]:
    """The fields that tie a line of JSON to its hand in the file."""
    return {"line": line.line} | ({} if line.id is None else {"id": line.id})

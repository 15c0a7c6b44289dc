"""Answers for many hands, worked out side by side and given in order, or as a data set."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from hazari_ai._advice.adviser import Adviser, read_totals
from hazari_ai._advice.results import Advice
from hazari_ai._base import lazy, running
from hazari_ai._base.checks import check_range, check_seed, quoted
from hazari_ai._base.errors import CardError, OptionError
from hazari_ai._base.files import PathLike, lock_file
from hazari_ai._base.stored import errors_at
from hazari_ai._base.workers import Workers
from hazari_ai._formats.data_set import COLUMNS, GROUPS, DataSetFile, Row, check_path, whole_row
from hazari_ai._formats.hands import HandLine, read_hands
from hazari_ai._formats.notation import CardsLike, parse_hand
from hazari_ai._game.cards import Hand
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Speed, opponents_text
from hazari_ai._strategies.bot import Arrangement, Bot
from hazari_ai._strategies.resolver import StrategyLike

MAX_RANDOM = 10_000_000
_DTYPES: dict[type, Any] = {int: "int64", float: "float64", bool: "bool", str: "string"}

_Answer = TypeVar("_Answer")


def dealt_hand(rules: Rules, seed: int, number: int) -> Hand:
    """The hand with this number among those that a seed deals."""
    from hazari_ai._engine.dealing import deal_hands, deal_keys

    keys = deal_keys(check_seed(seed), "random hands", range(number, number + 1))
    return Hand(deal_hands(rules.deck, rules.cards, keys)[0, 0].tolist())


def random_lines(count: int, rules: Rules, seed: int) -> Iterator[HandLine]:
    """The first hands that a seed deals, as if they were the lines of a file."""
    numbers = range(check_range("--random", count, 1, MAX_RANDOM))
    hands = (dealt_hand(rules, seed, number) for number in numbers)
    return (HandLine(line, None, hand, None) for line, hand in enumerate(hands, 1))


def lines_of(hands: Any, rules: Rules, seed: int) -> Iterable[HandLine]:
    """The lines for whatever `best_partitions` takes as its hands."""
    if isinstance(hands, str | os.PathLike):
        lines = list(read_hands(hands, rules, lambda _: None, running.alert))
        with running.screenful(running.alert, "bad lines") as complain:
            for line in lines:
                if line.hand is None:
                    complain(f"line {line.line}: {line.error}")
        return lines
    if hasattr(hands, "__index__") and not getattr(hands, "ndim", 0):
        return random_lines(check_range("hands", hands, 1, MAX_RANDOM), rules, seed)
    if isinstance(hands, Hand) or hasattr(hands, "columns") or not isinstance(hands, Iterable):
        raise OptionError(
            f"hands is a list or column of hands, a file's path or a count, not {quoted(hands)}"
        )
    named = hands.items() if hasattr(hands, "items") else ((None, hand) for hand in hands)
    return [_line(number, name, hand, rules) for number, (name, hand) in enumerate(named, 1)]


def _line(number: int, name: object, hand: CardsLike, rules: Rules) -> HandLine:
    with errors_at(f"hand {number if name is None else quoted(name)}", CardError):
        return HandLine(number, None if name is None else str(name), parse_hand(hand, rules), None)


def advise_each(
    lines: Iterable[HandLine],
    present: Callable[[Advice], _Answer],
    scheduler: str | None,
    **options: Any,
) -> Iterator[tuple[HandLine, _Answer | None]]:
    """`best_partition` for each line, or None for a bad one."""
    return _advise_with(Adviser.of(**options), lines, present, options.get("threads"), scheduler)


def _advise_with(
    adviser: Adviser,
    lines: Iterable[HandLine],
    present: Callable[[Advice], _Answer],
    threads: int | None,
    scheduler: str | None,
) -> Iterator[tuple[HandLine, _Answer | None]]:
    """`advise_each`, with options that are already checked.

    `present` runs on the worker, because advice holds its strategies and is costly to send back.
    """
    in_python = adviser.situation.speed < Speed.BATCHED
    with running.open_workers(threads, scheduler, in_python) as workers:
        yield from _answer_each(lines, partial(_advise, adviser, present), workers)


def arrange_each(
    lines: Iterable[HandLine],
    strategy: StrategyLike,
    rules: Rules,
    seat: int,
    totals: str | None,
    seed: int,
    threads: int | None,
) -> Iterator[tuple[HandLine, Arrangement | None]]:
    """`arrange` for each line, or None for a bad one."""
    by_seat = read_totals(totals, rules)
    bot = Bot.of(strategy, rules, seat, seed, threads)
    with running.open_workers(threads if bot.strategy.speed is Speed.SIMULATING else 1) as workers:
        yield from _answer_each(lines, partial(bot.arrange, totals=by_seat), workers)


def _advise(adviser: Adviser, present: Callable[[Advice], _Answer], hand: Hand) -> _Answer:
    with running.reporting_to(running.SILENT):
        return present(adviser.advise(hand))


def _answer_each(
    lines: Iterable[HandLine], answer: Callable[[Hand], _Answer], workers: Workers
) -> Iterator[tuple[HandLine, _Answer | None]]:
    progress = running.current_progress()
    progress.start("Hands", 0)
    for answered in workers.map(partial(_answer_line, answer), lines):
        yield answered
        progress.advance()


def _answer_line(
    answer: Callable[[Hand], _Answer], line: HandLine
) -> tuple[HandLine, _Answer | None]:
    return line, None if line.hand is None else answer(line.hand)


def rows_of(
    lines: Iterable[HandLine],
    out: PathLike | None,
    source: object,
    scheduler: str | None,
    **options: Any,
) -> Iterator[tuple[HandLine, Row | None]]:
    """Each line's row, or None for a bad one. Those that `out` holds are not worked out again.

    `source` is the file that the lines come from, if any.
    """
    if out is not None:
        check_path(out, source)
    adviser, remaining = Adviser.of(**options), iter(lines)
    shared = _options_of(adviser)

    def computed(lines: Iterable[HandLine]) -> Iterator[tuple[HandLine, Row | None]]:
        answers = _advise_with(adviser, lines, _answer_of, options.get("threads"), scheduler)
        return ((line, answer and whole_row(line, answer, shared)) for line, answer in answers)

    if out is None:
        yield from computed(remaining)
        return
    with lock_file(out):
        file = DataSetFile(out, shared)
        earlier = file.match(remaining)
        new = computed(chain((line for line, stored in earlier if stored is None), remaining))
        kept = []
        for line, stored in earlier:
            row = next(new)[1] if stored is None else file.row_of(line, stored)
            if row is not None:
                kept.append((line, stored or file.add(row)))
            yield line, row
        file.put_in_order(kept)
        for line, row in new:
            if row is not None:
                file.add(row)
            yield line, row


def frame_of(rows: Iterable[Row]) -> lazy.DataFrame:
    from pandas import DataFrame

    dtypes = {name: _DTYPES[kind] for name, kind in COLUMNS.items()} | {"seat": "Int64"}
    return DataFrame(list(rows), columns=list(COLUMNS)).astype(dtypes)


def _options_of(adviser: Adviser) -> Row:
    """All that decides a row, besides its hand. Each option is text that its flag reads."""
    situation = adviser.situation
    roles = [role for each in situation.against for role in (each.arranger, each.player)]
    hashes = [role.fingerprint for role in (*roles, situation.play)]
    return {
        "rules": situation.rules.name,
        "against": opponents_text(situation.against),
        "play": situation.play.name,
        "seat": situation.place,
        "totals": situation.totals and ",".join(map(str, situation.totals)),
        "samples": adviser.samples or situation.default_samples,
        "top": adviser.top,
        "seed": adviser.seed,
        "quick_trained": situation.is_quick_trained,
        # The letter keeps a table reader from taking a hash of digits for a number.
        "fingerprint": "h" + hashlib.sha256(" ".join(hashes).encode()).hexdigest()[:12],
    }


def _answer_of(advice: Advice) -> Row:
    best, second = advice.ranked[0], advice._second
    row: Row = {"partition": str(advice.best), **best._figures()}
    names = (*GROUPS[: advice.rules.small_groups], GROUPS[-1])
    groups = zip(names, advice.best, advice.best.categories, best.win_chances, strict=True)
    for name, group, category, chance in groups:
        row |= {f"{name}_group": str(group), f"{name}_category": category}
        row[f"{name}_win_chance"] = chance
    if second is not None:
        loss, stderr = second.loss.value, second.loss.stderr
        row |= {"runner_up": str(second.partition), "runner_up_loss": loss}
        row["runner_up_loss_stderr"] = None if math.isnan(stderr) else stderr
    declaring = advice.all_indi and str(advice.all_indi.partition)
    return row | {"is_clear": advice.is_clear, "all_indi": declaring, "valid": advice.valid}

"""Checks of the options that many functions share, and their limits."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from hazari_ai._game.cards import SEATS
from hazari_ai._game.errors import OptionError, check_range
from hazari_ai._game.match import by_side
from hazari_ai._game.rules import Rules

RulesLike: TypeAlias = Rules | str | os.PathLike[str] | None

MAX_SAMPLES = 10_000_000
MAX_TOP = 1000
MAX_SEED = 2**63 - 1
MAX_TOTAL = 1_000_000


def check_samples(samples: object) -> int:
    return check_range("samples", samples, 1, MAX_SAMPLES)


def check_seed(seed: object) -> int:
    return check_range("seed", seed, 0, MAX_SEED)


def check_seat(seat: object) -> int | None:
    return None if seat is None else check_range("seat", seat, 1, SEATS)


def read_totals(totals: str | Sequence[int] | None, rules: Rules) -> tuple[int, ...] | None:
    """A total a seat, yours first. In a partnership the two sides' totals will do."""
    if totals is None:
        return None
    try:
        given = (
            [int(each) for each in totals.split(",")] if isinstance(totals, str) else list(totals)
        )
    except (TypeError, ValueError):
        given = []
    if len(given) not in (SEATS, len(rules.sides)):
        raise OptionError(
            f"totals are four whole numbers, yours first, such as 940,610,880,300; not {totals!r}"
        )
    by_seat = tuple(check_range("a total", each, -MAX_TOTAL, MAX_TOTAL) for each in (*given, 0, 0))
    if max(by_side(by_seat[:SEATS], rules)) >= rules.target:
        raise OptionError(
            f"these totals have reached the target of {rules.target}: the match is over"
        )
    return by_seat[:SEATS]

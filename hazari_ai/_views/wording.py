"""Cards, rules and figures in words, for people."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hazari_ai._base.checks import printable
from hazari_ai._base.statistics import Estimate
from hazari_ai._game.cards import SUIT_SYMBOLS, Card
from hazari_ai._game.partition import Partition
from hazari_ai._game.ranking import rank_group
from hazari_ai._game.rules import Rules

_BIG_GROUP = {
    "extended": "all four cards of the big group count",
    "best-three": "the big group ranks by its best three",
    "best-three-kicker": "the big group ranks by its best three, then the fourth",
}


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join(card.rank_name + SUIT_SYMBOLS[card.suit] for card in cards)


def partition_text(partition: Partition) -> str:
    return " | ".join(cards_text(group) for group in partition)


def kind_text(group: Sequence[Card], rules: Rules) -> str:
    """A group's category, with a low indi told apart from the others."""
    return rank_group(group, rules).kind.replace("-", " ")


def rules_text(rules: Rules) -> str:
    order = "in any order" if rules.order == "free" else "from the strongest down"
    big = _BIG_GROUP[rules.big_group] + (" and must be the weakest" if rules.big_weakest else "")
    return f"{rules.name} (groups are laid {order}; {big})"


def counted(count: int, noun: str, ending: str = "s") -> str:
    return f"{count:,} {noun}" + ending * (count != 1)


def listed(names: Iterable[str]) -> str:
    *first, last = list(dict.fromkeys(names)) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def side_name(side: Sequence[int], players: Sequence[str] = ()) -> str:
    """People count seats from 1."""
    seats = f"seat{'s' * (len(side) > 1)} {listed(str(seat + 1) for seat in side)}"
    return f"{seats} ({listed(printable(players[seat]) for seat in side)})" if players else seats


def group_names(rules: Rules) -> list[str]:
    return [*("first", "second", "third")[: rules.small_groups], "big"]


def other_points_text(rules: Rules) -> str:
    """What a score holds under these rules besides the player's own tricks."""
    sources = [("partner's tricks", rules.partnership), ("busts", rules.bust_penalty)]
    return " and ".join(name for name, applies in sources if applies)


def with_error(figure: Estimate, digits: int = 1) -> str:
    return with_interval(figure.value, figure.low, figure.high, digits)


def percent_with_error(share: Estimate) -> str:
    return with_interval(100 * share.value, 100 * share.low, 100 * share.high, 1, "%")


def with_interval(value: float, low: float, high: float, digits: int, unit: str = "") -> str:
    """A figure with its interval. A lopsided one is spelt out, since 100 ± 15% would mislead."""
    figure, start, end = (f"{round(each, digits) + 0:.{digits}f}" for each in (value, low, high))
    if math.isnan(high - low):
        return f"{figure} ± ?{unit}"
    shorter, longer = sorted((value - low, high - value))
    arm = round(longer, digits)
    if unit == "%":  # a share's interval is never quite even, so nearly even will do
        reach = (round(float(figure) + sign * arm, digits) for sign in (-1, 1))
        is_even = longer <= 1.5 * shorter + 10**-digits and not _passes_a_limit(low, high, *reach)
    else:
        is_even = math.isclose(shorter, longer) or round(shorter, digits) == arm
    if is_even:
        return f"{figure} ± {longer:.{digits}f}{unit}"
    return f"{figure}{unit} ({start} to {end})"


def _passes_a_limit(low: float, high: float, shown_low: float, shown_high: float) -> bool:
    """Whether the ends shown pass a limit of percentages that the true ends keep to."""
    return any(shown_low < each <= low or high <= each < shown_high for each in (-100, 0, 100))


class Grid(NamedTuple):
    """Rows of cells, which can be shown as text or as HTML."""

    rows: Sequence[Sequence[str]]
    right: Sequence[int]  # the columns that are aligned to the right
    head: Sequence[str] = ()

    @classmethod
    def of_figures(cls, head: Sequence[str], rows: Sequence[Sequence[str]]) -> "Grid":
        """A grid whose first column holds names, and whose other columns hold figures."""
        return cls(rows, range(1, len(head)), head)

    def lines(self) -> list[str]:
        return aligned([self.head, *self.rows] if self.head else self.rows, self.right)


# A report is a list of lines and grids, from which both text and HTML are made.
Report = list[str | Grid]


def report_lines(report: Report) -> list[str]:
    return [line for part in report for line in ([part] if isinstance(part, str) else part.lines())]


def aligned(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    """Rows of cells as indented lines. The columns in `right` are aligned to the right."""
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [
        "  "
        + "  ".join(padded(cell, widths[at], at in right) for at, cell in enumerate(row)).rstrip()
        for row in rows
    ]


def padded(text: str, width: int, to_right: bool = False) -> str:
    """Text on one line, filled out to this many columns of a terminal."""
    space = " " * (width - width_of(text))
    return space + printable(text) if to_right else printable(text) + space


def width_of(text: str) -> int:
    """How many columns of a terminal the text fills."""
    if all(char.isascii() or char in SUIT_SYMBOLS for char in text):
        return len(text)  # This spares the quick commands the import of Rich.
    from rich.cells import cell_len

    return cell_len(printable(text))

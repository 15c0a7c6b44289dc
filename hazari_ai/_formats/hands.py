"""A file of hands: a hand a row, or as programs export them, in JSON or as bridge deals (PBN)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import CardError, FileError
from hazari_ai._base.files import PathLike, path_name
from hazari_ai._base.running import screenful
from hazari_ai._formats.exports import read_rows
from hazari_ai._formats.lines import load_lines
from hazari_ai._formats.named_rules import NamedRules
from hazari_ai._formats.notation import parse_hand
from hazari_ai._formats.rows import LEADING, Row, RowReader
from hazari_ai._game.cards import Hand, words_of
from hazari_ai._game.rules import Rules

MAX_TITLES = 1_000  # before the first hand

_NO_LEADER = "a hands file cannot say who leads; remove that, and give --seat"
_Tell = Callable[[str], None]


@dataclass(frozen=True)
class HandLine:
    """A line's hand, or else why it has none. The error does not repeat the line's number."""

    line: int
    id: str | None
    hand: Hand | None
    error: str | None


def read_hands(
    path: PathLike, rules: Rules, on_skip: _Tell, on_doubt: _Tell | None = None
) -> Iterator[HandLine]:
    """Each hand or bad line in turn.

    `on_skip` is told of titles and headers, and `on_doubt` of comments that hold a hand.
    """
    named, has_hands, titles = NamedRules(rules), False, 0
    with (
        screenful(on_skip, "titles or headers") as skip,
        screenful(on_doubt or on_skip, "comments that hold a hand") as doubt,
    ):
        for number, read in read_rows(load_lines(path), RowReader(named, doubt)):
            named.settle()
            if isinstance(read, Row):
                has_hands = True
                yield _hand_line(read, rules)
            elif LEADING.search(read) and len(words_of(read)) == 2:  # as in `Leader: Rina`
                yield HandLine(number, None, None, _NO_LEADER)
            elif read:
                skip(f"line {number} skipped as a title or header: {quoted(read)}")
                if (titles := titles + 1) > MAX_TITLES and not has_hands:
                    raise FileError(f"{path_name(path)} has no hand in its first {number:,} lines")
    if not has_hands:
        raise FileError(f"{path_name(path)} holds no hands; expected a hand a line")


def _hand_line(row: Row, rules: Rules) -> HandLine:
    hand, error = None, row.error or (_NO_LEADER if "leads" in row.marks else None)
    try:
        hand = None if error else parse_hand(row.cards, rules)
    except CardError as fault:
        note = f" ({quoted(row.id)} was read as the id)" if row.id and not row.id.isdigit() else ""
        error = f"{fault}{note}"
    return HandLine(row.line, row.id or None, hand, error)

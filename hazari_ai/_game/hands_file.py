"""A file of hands, one a line, as people type it or a spreadsheet saves it."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hazari_ai._game.card_text import is_card, read_cards, words_of
from hazari_ai._game.cards import Hand
from hazari_ai._game.errors import CardError, FileError, quoted
from hazari_ai._game.files import PathLike, path_name, read_lines
from hazari_ai._game.hand_likeness import count_ranks, looks_like_hand, numbered_columns
from hazari_ai._game.notation import parse_hand
from hazari_ai._game.rules import Rules
from hazari_ai._game.text import plain

MAX_TITLE_LINES = 100
MAX_ROW = 10_000

_DELIMITERS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_ID_HEADING = re.compile(r"(?:hand|deal|row|game)?[\W_]*(?:id|no|nr|number|#)\.?|index", re.I)
# `#12` in a cell of its own is an id, and `#NAME?` is a cell that a spreadsheet has spoilt.
_COMMENT = re.compile(r"""[\s,;"']*#(?!\d+"?[\t;,]+[^\t;,]|N/A|[A-Z]+[!?])""")
# An id that is not in a cell of its own: `7`, `7.`, `7)`, `Hand 7`, `Rina:`.
_LABEL = re.compile(r"\s*(?:([^:]{2,40}):|((?:[^\W\d]+[ _#-]{0,2})?\d+)(?:\.\s|[\s,;:)]))")


@dataclass(frozen=True)
class HandLine:
    """A line's hand, or else why it has none. The error does not repeat the line's number."""

    line: int
    id: str | None
    hand: Hand | None
    error: str | None


def read_hands(path: PathLike, rules: Rules, on_skip: Callable[[str], None]) -> Iterator[HandLine]:
    """Each hand or bad line in turn. `on_skip` is told of each title and header."""
    layout = _Layout(rules)
    headings: list[str] = []
    started = False
    for number, text in enumerate(read_lines(path), 1):
        if _COMMENT.match(text) or not plain(text).strip(" \t,;|\"'"):
            continue
        if len(text) > MAX_ROW:
            yield HandLine(number, None, None, f"the line is over {MAX_ROW:,} characters long")
        elif text in headings or (not started and layout.take_heading(text)):
            if not started:
                headings.append(text)
            on_skip(f"line {number} skipped as a title or header: {quoted(text.strip())}")
            if len(headings) > MAX_TITLE_LINES:
                raise FileError(f"{path_name(path)} has no hand in its first {number:,} lines")
        else:
            started = True
            yield layout.read(number, text)
    if not started:
        raise FileError(f"{path_name(path)} holds no hands; expected a hand a line")


class _Layout:
    """What the header and the good lines so far have shown of a file's columns.

    An id such as `H2` is also a card, so one line alone cannot always be read.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.delimiter = ""
        self.id_column: int | None = None
        self.card_columns: range | None = None
        self.width = 0
        self.has_labels = False

    def take_heading(self, text: str) -> bool:
        """Learn from a line if it is a title or header, and say whether it was."""
        delimiter = _delimiter_of(text)
        cells = _cells(text, delimiter)
        numbered = numbered_columns(cells)
        if not numbered and not numbered_columns(text.split()):
            if looks_like_hand(text) or any(map(looks_like_hand, cells)) or _is_spoilt(cells):
                return False
        named = [column for column, cell in enumerate(cells) if _ID_HEADING.fullmatch(cell)]
        if numbered or (named and len(cells) > 1):
            before = range(numbered.start if numbered else 0)
            leading = [column for column in before if cells[column]] or before[-1:]
            self.id_column = next(iter([*named, *leading]), None)
            self.delimiter, self.card_columns, self.width = delimiter, numbered, len(cells)
        return True

    def read(self, number: int, text: str) -> HandLine:
        text = _without_comment(text)
        delimiter = self.delimiter if self.delimiter in text else ""
        delimiter = delimiter or _delimiter_of(text)
        cells = _cells(text, delimiter)
        id_column = self._id_column_in(cells)
        cards = " ".join(self._card_cells(cells, id_column))
        if id_column is None:
            name, cards = self._split_label(cards)
        else:
            name = cells[id_column] or None
        try:
            hand = parse_hand(cards, self.rules)
        except CardError as error:
            doubtful = name is not None and len(name) <= 4 and not name.isdigit()
            note = f" ({quoted(name)} was read as the id)" if doubtful else ""
            return HandLine(number, name, None, f"{error}{note}")
        if id_column is not None:
            self.id_column, self.delimiter = id_column, delimiter
        elif name is not None:
            self.has_labels = True
        return HandLine(number, name, hand, None)

    def _id_column_in(self, cells: list[str]) -> int | None:
        filled = [column for column, cell in enumerate(cells) if cell]
        if self.id_column is not None and self.id_column < len(cells) > 1:
            return None if self._holds_hand(cells[self.id_column]) else self.id_column
        if len(filled) < 2:
            return None
        first, rest = cells[filled[0]], cells[filled[0] + 1 :]
        if first.isdigit():
            return filled[0]
        if any(map(self._holds_hand, rest)) and re.fullmatch(r"\D\d+", first):
            return filled[0]
        if _has_cards(first):
            return None
        is_word = len(first) > 3 and not looks_like_hand(first)
        return filled[0] if is_word or self._is_hand(" ".join(rest)) else None

    def _card_cells(self, cells: list[str], id_column: int | None) -> list[str]:
        """The cells without the id and any notes."""
        if self.card_columns and len(cells) > self.card_columns.start + 1:
            return cells[self.card_columns.start : self.card_columns.stop] + cells[self.width :]
        rest = [cell for column, cell in enumerate(cells) if cell and column != id_column]
        if 1 < len(rest) != self.rules.cards:
            whole = [cell for cell in rest if self._holds_hand(cell)]
            if len(whole) == 1 and not any(_is_cards(cell) for cell in rest if cell != whole[0]):
                return whole
        return rest

    def _split_label(self, text: str) -> tuple[str | None, str]:
        found = _LABEL.match(text)
        if not found:
            return None, text
        label, rest = (found[1] or found[2]).strip(), text[found.end() :]
        if self.has_labels and not looks_like_hand(label + " label"):
            might_be_card = found[2] and is_card(label) and not self._is_hand(rest)
            return (None, text) if might_be_card and " " not in rest.strip() else (label, rest)
        if _has_cards(label) or self._is_hand(text):
            return None, text
        return label, rest

    def _holds_hand(self, cell: str) -> bool:
        """Whether one cell holds a whole hand, or all but."""
        enough = self.rules.cards - 3
        return len(cell) >= enough and count_ranks(words_of(plain(cell))) >= enough

    def _is_hand(self, text: str) -> bool:
        try:
            parse_hand(text, self.rules)
        except CardError:
            return False
        return True


def _delimiter_of(text: str) -> str:
    bare = _QUOTED.sub("", text).strip()
    return next((delimiter for delimiter in _DELIMITERS if delimiter in bare), "") or next(
        (delimiter for delimiter in _DELIMITERS if delimiter in _QUOTED.sub("", text)), ","
    )


def _cells(text: str, delimiter: str) -> list[str]:
    # A line at a time, so that one stray quote cannot swallow the lines after it.
    row = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _without_comment(text: str) -> str:
    """The line without a comment after its hand. A `#` before the hand is part of the id."""
    for mark in re.finditer("#", text):
        before = text[: mark.start()]
        if before.count('"') % 2 == 0 and looks_like_hand(before):
            return before
    return text


def _is_spoilt(cells: list[str]) -> bool:
    return any(re.fullmatch(r"#N/A|#[A-Z]+[!?]", cell) for cell in cells)


def _is_cards(text: str) -> bool:
    try:
        return bool(read_cards(text))
    except CardError:
        return False


def _has_cards(text: str) -> bool:
    words = words_of(plain(text))
    return any(map(is_card, words)) or (_is_cards(text) and not text.isalpha())

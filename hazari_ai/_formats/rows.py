"""The one reader of rows, for hands, typed deals and lists of partitions.

Every line and cell is cards, a name, a mark, a setting or a remark. A remark is passed over only
after it has been searched for cards, for rules and for who led.
"""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat
from statistics import mode

from hazari_ai._base.checks import folded, plain, quoted
from hazari_ai._base.errors import FileError
from hazari_ai._base.stored import errors_at
from hazari_ai._formats.lines import SheetStart
from hazari_ai._formats.named_rules import NamedRules
from hazari_ai._formats.recognition import (
    DATE_OR_TIME,
    FEWEST_CARDS,
    MOST_OF_A_HAND,
    card_count,
    holds_cards,
    is_cards,
    may_hold_cards,
    repeats,
    suit_named,
)
from hazari_ai._formats.spellings import usual_cards
from hazari_ai._game.cards import SMALL, SUITS, is_card

Numbered = tuple[int, str]

MAX_ROW = 10_000  # characters
_MAX_BREAKS_IN_CELL = 20
_WIDE_PUNCTUATION = re.compile("[：＝，；（）［］｜＃“”\u00a0\u2000-\u200a\u202f\u3000]")
# What a spreadsheet leaves round its cells, and the invisible marks that pasting leaves.
_EDGES = " \t\n,;\"'‘’\u200b\u200e\u200f\u202a\u202c\u2060\ufeff\x1a"
_SHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]|Err:\d+")
# `#12` in a cell of its own is an id, and `#,` starts a header.
_COMMENT_LINE = re.compile(
    rf"""[\s,;"']*(?!{_SHEET_ERROR.pattern})#(?!\d+"?[\t;,]+[^\t;,]|"?[,;\t]"?[A-Za-z]{{3}})"""
)
_PLAIN_HAND = re.compile(r"(?:[2-9TJQKA][SHDC][ |]*){10,}")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ROW_NUMBER = re.compile(r"^\d+[.)।]?\s+(?=\D)")
_TOTALS = re.compile(r"\W*((grand |sub)?totals?|sum|average|mean|মোট|সর্বমোট)\b[\W\d]*", re.I)
# What may stand before the cards in their own cell: `Rina:`, `Rina,`, `7.` or `Hand 7`. The Bengali
# visarga is typed for a colon, but it also ends short forms in names, so the last one counts.
_NAME_LABELS = (r"([^:=]+)((?<!\d):|:(?!\d\d\b)|=)(.*)", r"(.+)(ঃ)(.*)", r"([^,;|]+)([,;|])(.*)")
_NUMBER_LABEL = re.compile(r"((?:[^\W\d]+[ _#-]{0,2})?\d+)(?:[.।]\s|[\s)])(.*)", re.S)

_MARKS = {
    **dict.fromkeys(("leads", "lead", "led", "leader", "starts", "started", "লিড"), "leads"),
    **dict.fromkeys(("redeal", "redealt", "misdeal", "thrownin"), "redeal"),
    "allindi": "all-indi",
}
_YES = ("yes", "y", "x", "*", "true", "✓", "✔", "হ্যাঁ")
_NO = ("", "no", "n", "-", "0", "false", "না")
LEADING = re.compile(
    r"\b(leads|led|leader|starts|started|starter|opens|opened|opener|began|to lead|dealer|dealt)\b"
    r"|\b(went|goes|plays|played|laid) first\b|^\W*(lead|first)( player)?\s*([:=]|$)|লিড|শুরু|ডিলার",
    re.I,
)
_NAMING = ("id", "name", "label")  # A label is a name that shared its cell with cards.
_CARD_ROLES = ("card", *SUITS)
_HEADINGS = {
    "id": "(hand|deal|row|game)?(id|no|nr|number|#)|index",
    "name": plain("player|name|playername|who|নাম|খেলোয়াড়"),
    "hand": "hands?|cards|হাত|তাস",
    "deal": "deal",
    "mark": "|".join(_MARKS),
    "group": r"(trick|group)?([1-4](st|nd|rd|th)?|first|second|third|fourth)(trick|group)?",
}


@dataclass
class Row:
    """A line that holds cards, or that should."""

    line: int
    id: str = ""  # the cell under a heading such as `id`, or else the first before the cards
    name: str = ""  # the same for `player`, but passing over numbers and dates
    cards: str = ""  # with tabs between cells
    marks: set[str] = field(default_factory=set)  # of `leads`, `all-indi` and `redeal`
    claims: list[Numbered] = field(default_factory=list)  # remarks that may say who led
    error: str = ""
    follows_title: bool = False  # or a setting, or a row with another cell under `deal`
    blanks_above: int = 0

    @property
    def is_unknown(self) -> bool:
        """Whether a `?` stands for the cards."""
        return _is_unknown(self.cards)


def on_line(number: int) -> AbstractContextManager[None]:
    return errors_at(f"line {number}")


def numbered_rows(lines: Iterable[str]) -> Iterator[Numbered]:
    """Numbered lines, joined where a quoted cell holds a line break.

    A stray quote must not swallow what follows, so a row never takes in a second hand.
    """
    held: list[Numbered] = []
    for number, text in enumerate(lines, 1):
        if held and (len(held) > _MAX_BREAKS_IN_CELL or _are_two_hands(_joined(held), text)):
            yield from held
            held = []
        if held and text.count('"') % 2:
            yield held[0][0], _joined([*held, (number, text)])
            held = []
        elif held or (text.count('"') % 2 and _opens_cell(text)):
            held.append((number, text))
        else:
            yield number, text
    yield from held


def _joined(lines: list[Numbered]) -> str:
    return "\n".join(text for _, text in lines)


def _are_two_hands(*texts: str) -> bool:
    return all(holds_cards(text, MOST_OF_A_HAND) for text in texts)


def _opens_cell(text: str) -> bool:
    return not _COMMENT_LINE.match(text) and bool(re.search(r'(?:^|[\t;,])"(?:[^"]|"")*+$', text))


@dataclass(frozen=True)
class _Column:
    heading: str = ""
    role: str = ""  # a key of `_HEADINGS`, a suit's letter, or `card` for one of `C1, C2, …`

    @property
    def trick(self) -> int:
        """The number in a heading such as `third` or `Trick 3`, or else 0."""
        ordinals = ("1|first", "2|second", "3|third", "4|fourth")
        return next((n for n, word in enumerate(ordinals, 1) if re.search(word, self.heading)), 0)


_Cell = tuple[_Column, str]


class RowReader:
    """Reads a file a line at a time, by what its header and its earlier rows have shown."""

    def __init__(self, named: NamedRules, doubt: Callable[[str], None]) -> None:
        """`doubt` is told of each comment that holds a hand."""
        self.named, self._doubt = named, doubt
        self._columns: list[_Column] = []
        self._delimiter = self._deal = ""
        self._had_id = False  # An id such as `H2` is also a card, so one line may not show it.
        self._next = Row(0)  # What the lines since the last row say of the next one.

    def read(self, number: int, line: str) -> Row | str:
        """The line's row, or else its text if it is a title or a header, or else nothing."""
        if isinstance(line, SheetStart):
            self._columns, self._delimiter, self._had_id = [], "", False
            self.named.add_remark(number, line)
            self._next.follows_title = True
            return line
        if len(line) > MAX_ROW:
            return Row(number, error=f"the line is over {MAX_ROW:,} characters long")
        line = _WIDE_PUNCTUATION.sub(lambda mark: plain(mark[0]), line)
        if _COMMENT_LINE.match(line):
            self.named.add_remark(number, line, is_comment=True)
            if holds_cards(line, FEWEST_CARDS):
                self._doubt(f"line {number} skipped as a comment, but holds a hand")
            return ""
        if not re.search(r"[^\W_]", line):  # A rule of dashes is as good as a blank line.
            self._next.blanks_above += 1
            return ""
        with on_line(number):
            is_header = self._read_header(number, line)
            read = line.strip() if is_header else self._row_or_title(number, line)
        if isinstance(read, str):
            self._next.follows_title = True
        elif not read.is_unknown:
            self.named.settle()
        return read

    def take_claims(self) -> list[Numbered]:
        """The titles since the last row that may say who led. They would go to the next row."""
        claims, self._next.claims = self._next.claims, []
        return claims

    def _read_header(self, number: int, line: str) -> bool:
        """Take the columns from a line if it is a header, and say whether it was."""
        if len(usual_cards(line)) >= FEWEST_CARDS:
            return False
        cells = _cells(line, delimiter := _delimiter_of(line))
        if not (numbered := _numbered_columns(cells)):
            if _numbered_columns(line.split()):
                return True
            if any(map(str.isdigit, cells[:2])) or any(map(may_hold_cards, cells)):
                return False
        has_suits = sorted(filter(None, map(suit_named, cells))) == sorted(SUITS)
        roles = ["card" if at in numbered else _role(c, has_suits) for at, c in enumerate(cells)]
        names_rows = "hand" in roles or (len(cells) > 1 and {*roles} & {"id", "name"})
        if not (numbered or has_suits or names_rows or roles.count("group") >= SMALL):
            return False
        self._columns = list(map(_Column, map(folded, cells), roles))
        self._delimiter = delimiter
        self.named.add_remark(number, ", ".join(cell for cell in cells if cell.count(" ") > 1))
        return True

    def _row_or_title(self, number: int, line: str) -> Row | str:
        row = Row(number)
        if not self._had_id and _PLAIN_HAND.fullmatch(line):
            return self._with_lines_above(Row(number, cards=line))  # It needs no sorting.
        if self._is_in_table(line):
            cells = [self._content(row, cell) for cell in _cells(line, self._delimiter)]
            text, columns = self._delimiter.join(cells), self._columns
        else:
            text, columns = self._content(row, line), []
            cells = _cells(text, _delimiter_of(text))
        if not _TOTALS.fullmatch(_SHEET_ERROR.sub("", text)):
            self._fill(row, list(zip(chain(columns, repeat(_Column())), cells, strict=False)), text)
        if row.cards:
            return self._with_lines_above(row)
        title = plain(text).strip(_EDGES)
        if row.marks == {"redeal"} and title.lower().startswith("deal"):
            self._next.marks = row.marks
        elif row.marks:
            raise FileError(f"put ({min(row.marks)}) on a line with a player's cards")
        if self.named.read_line(number, title):
            return ""
        self.named.add_remark(number, title)
        if LEADING.search(title):
            self._next.claims.append((number, title))
        return title

    def _with_lines_above(self, row: Row) -> Row:
        above, self._next = self._next, Row(0)
        row.marks, row.claims = row.marks | above.marks, row.claims + above.claims
        row.follows_title |= above.follows_title
        row.blanks_above = above.blanks_above
        return row

    def _is_in_table(self, line: str) -> bool:
        """A line such as `Rina: AS, AH, …` may follow a header without being in its columns."""
        if not self._delimiter or self._delimiter not in line:
            return False
        first, *others = line.split(self._delimiter)
        return len(others) < len(self._columns) or not self._label_in(first)

    def _content(self, row: Row, text: str) -> str:
        """A line or a cell, less its comment, its marks and any remark in brackets at its end."""
        for found in list(re.finditer("#", text))[:10]:
            before, comment = text[: found.start()], text[found.start() :]
            is_set_apart = not before[-1:].isalnum() and not re.match(r"#(\d|\W*$)", comment)
            if not _SHEET_ERROR.match(comment) and (is_set_apart or may_hold_cards(before)):
                self.named.add_remark(row.line, comment, is_comment=True)
                text = before
                break
        for found in _BRACKETED.finditer(text):
            if mark := _MARKS.get(_word(found[1])):
                row.marks.add(mark)
            elif may_hold_cards(found.string[: found.start()]) and _is_prose(found[1]):
                read_field(row, "", found[1], self.named)
            else:
                continue
            text = text.replace(found[0], "")
        return text

    def _fill(self, row: Row, cells: list[_Cell], text: str) -> None:
        """Sort the cells into the row. If the line is only a title, the row gets no cards."""
        filled = self._with_label_apart([(column, cell) for column, cell in cells if cell])
        is_row = (
            may_hold_cards(text)
            or any(may_hold_cards(cell) for _, cell in filled)
            or any(_is_unknown(cell) or column.role in _CARD_ROLES for column, cell in filled[1:])
        )
        chosen = (is_row and self._card_cells(filled)) or _unreadable_cells(filled, text)
        if not chosen:
            return
        row.cards = _cards_text([filled[at] for at in chosen])
        if found := _SHEET_ERROR.search(row.cards):
            row.error = f"a cell holds the spreadsheet's error {found[0]} in the place of cards"
        others = [each for at, each in enumerate(filled) if at not in chosen]
        # A heading decides the name and the id. Failing that, they stand before the cards.
        headed = {column.role: "" for column, _ in cells}
        headed |= {column.role: cell for column, cell in reversed(others)}
        before = [cell.strip(_EDGES + ":ঃ") for _, cell in filled[: min(chosen)]]
        words = [cell for cell in before if re.search(r"[^\W\d]", DATE_OR_TIME.sub("", cell))]
        name = headed.get("name") or next(iter(words + before[-1:]), "")
        row.name = _ROW_NUMBER.sub("", " ".join(name.split()))
        row.id = headed.get("id", next(iter(before), name)).replace("\n", " ")
        deal = headed.get("deal") or self._deal
        row.follows_title, self._deal, self._had_id = deal != self._deal, deal, bool(before)
        if LEADING.search(name) or name.count("*") == 1:
            row.claims.append((row.line, name))
        for column, cell in others:
            if column.role not in _NAMING and (column.heading or cell != name):
                read_field(row, column.heading, cell, self.named)

    def _with_label_apart(self, cells: list[_Cell]) -> list[_Cell]:
        """Give a cell of its own to a name or number that shares one with the first cards."""
        for at, (column, cell) in enumerate(cells):
            if column.role in _NAMING and not holds_cards(cell, SMALL):
                continue
            label = self._label_in(cell)
            if label and (at == 0 or len(label[0]) > 1):  # In a later cell, `A:2S` is a slip.
                before, (name, cards) = cells[:at], label
                if at == 1 and cells[0][0] == _Column() and cells[0][1].isalpha():
                    before, name = [], f"{cells[0][1]}, {name}"  # as in `Khan, Rina: …`
                apart = [(_Column(role="label"), name), (_Column(), cards)]
                return before + apart + cells[at + 1 :]
            if holds_cards(cell, SMALL):
                break
        return cells

    def _label_in(self, cell: str) -> tuple[str, str] | None:
        """The name or number that a cell starts with, and the cards that follow it."""
        for label in filter(None, (re.fullmatch(each, cell, re.S) for each in _NAME_LABELS)):
            name, divider, rest = label[1].strip(), label[2], label[3].strip(_EDGES)
            if (divider in ",;|" and card_count(cell)) or (suit_named(name) and ":" in rest):
                continue  # The first word is part of the hand, as in `AS, KH` or `S: AKQ H: 87`.
            if not _is_group(name) and (is_cards(rest) or _is_unknown(rest)):
                return name, rest
        found = _NUMBER_LABEL.fullmatch(cell)
        if not found or not is_cards(found[2]):
            return None
        # A number or an id such as `H2` may also be part of the hand, so the count decides.
        if is_card(found[1]):
            is_label = self._had_id and card_count(found[2]) >= self.named.rules.cards - 1
        elif cell[found.end(1)] in ".)।":
            is_label = card_count(cell) != self.named.rules.cards
        else:
            is_label = card_count(cell) in (0, self.named.rules.cards + 1)
        return (found[1], found[2].strip()) if is_label else None

    def _card_cells(self, cells: list[_Cell]) -> list[int]:
        """Which cells are the row's cards, as indices."""
        found = [at for at, (_, cell) in enumerate(cells) if is_cards(cell) or _is_unknown(cell)]
        groups = [at for at in found if _is_group(cells[at][1])]
        whole = [at for at in groups if holds_cards(cells[at][1], FEWEST_CARDS)]
        headed = [at for at, (column, _) in enumerate(cells) if column.role in _CARD_ROLES]
        if headed and not whole:  # The header says where the cards are.
            return sorted({*headed, *groups, *(at for at in found if not cells[at][0].heading)})
        if groups:  # A lone card under some other heading is a remark, such as table `C4`.
            found = [at for at in found if at in groups or not cells[at][0].heading]
            found = [at for at in found if not _is_unknown(cells[at][1])]
        found = [at for at in found if at in groups or cells[at][0].role not in _NAMING]
        if len(found) > 1 and found[0] == 0 and 0 not in groups:
            # A first cell such as `H2` or `JD` is an id, unless the hand needs it.
            is_spare = sum(card_count(cell) for _, cell in cells) != self.named.rules.cards
            found = found[1:] if (is_spare if groups else self._had_id) else found
        if whole:  # Other cells may show the same cards again, as those of our data sets do.
            hand = cells[whole[0]][1]
            return [at for at in found if at == whole[0] or not repeats(cells[at][1], hand)]
        if found and not groups:  # A cell between single cards is a mistyped card.
            return list(range(found[0], found[-1] + 1))
        return found


def read_field(row: Row, heading: str, text: str, named: NamedRules) -> None:
    """Take a cell, a tag or a field of JSON that holds no hand: a mark, a setting or a remark."""
    mark, answer = _MARKS.get(_word(heading)), folded(text)
    if (mark and answer in _NO) or holds_cards(text, SMALL):
        return
    if mark and answer in (*_YES, "1", folded(row.name or row.id)):
        row.marks.add(mark)
    elif _word(text) in _MARKS:
        row.marks.add(_MARKS[_word(text)])
    elif mark and (mark != "leads" or not row.name):
        raise FileError(f"expected yes or no under {quoted(heading)}, not {quoted(text)}")
    elif not named.read_field(row.line, heading, text) and answer not in _NO:
        # A tick under a heading that we do not know may be how this file marks the leader.
        remark = f"{heading}: {text}" if heading else text
        named.add_remark(row.line, remark)
        is_ticked = answer in _YES and not re.search("w[io]n|paid|note|remark|comment", heading)
        is_first = answer == "1" and heading in ("seat", "place", "position", "order", "turn")
        if is_ticked or is_first or LEADING.search(remark):
            row.claims.append((row.line, remark))


def _unreadable_cells(cells: list[_Cell], text: str) -> list[int]:
    """In a line with no cell of cards, the cells that were meant to be. A title has none."""
    texts = [cell for _, cell in cells]
    if may_hold_cards(text):  # Each rank and each suit may have its own cell.
        has_id = len(texts) > 1 and len(texts) % 2 == 1
        return list(range(1 if has_id else 0, len(texts)))
    unreadable = []
    for at, (column, cell) in enumerate(cells):
        is_error, is_word = _SHEET_ERROR.fullmatch(cell), re.search(r"[^\W\d]", cell)
        if column.role in ("hand", "group"):
            is_meant = is_error or (is_word and len(texts) > 1)
        else:  # Without a header, a row's number shows that a hand should follow.
            is_meant = is_error or (is_word and at == 1 and texts[0].isdigit())
            is_meant = is_meant and len(texts) <= 2 and not column.heading
        if is_meant:
            unreadable.append(at)
    return unreadable


def _cards_text(cells: list[_Cell]) -> str:
    by_suit = {column.role: cell for column, cell in cells}
    if by_suit.keys() <= {*SUITS} and not any(map(card_count, by_suit.values())):
        return ".".join(by_suit.get(suit, "") for suit in SUITS)
    if all(column.trick and column.role != "card" for column, _ in cells):
        cells = sorted(cells, key=lambda each: each[0].trick)
    return "\t".join(cell for _, cell in cells)


def _is_group(cell: str) -> bool:
    """Whether a cell has too many cards to be a name or a remark."""
    return card_count(cell) >= SMALL or (not card_count(cell) and is_cards(cell))


def _is_prose(text: str) -> bool:
    return not is_cards(text) and bool(re.search(r"[^\W\d]{3}", text))


def _is_unknown(cell: str) -> bool:
    return set(cell) - set(" |/") == {"?"}


def _delimiter_of(line: str) -> str:
    bare = re.sub(r'"[^"]*"', "", line)
    # The stripped line comes first, so that tabs that only pad it are not taken for delimiters.
    return next((mark for part in (bare.strip(), bare) for mark in "\t;,|" if mark in part), ",")


def _cells(line: str, delimiter: str) -> list[str]:
    rows = csv.reader(io.StringIO(line, None), delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for row in rows for cell in row]


@lru_cache
def _word(text: str) -> str:
    return re.sub(r"[\s_.:?*-]", "", folded(text))


def _role(heading: str, has_suits: bool) -> str:
    roles = (role for role, words in _HEADINGS.items() if re.fullmatch(words, _word(heading)))
    return (has_suits and suit_named(heading)) or next(roles, "")


def _numbered_columns(cells: list[str]) -> list[int]:
    """Where a header has `card 1, card 2, …` or `C1, C2, …`, which looks much like clubs."""
    if len(cells) < FEWEST_CARDS or any(map(suit_named, cells)):
        return []
    parts = [re.split(r"#?0?(\d+)(?:st|nd|rd|th)?", _word(cell)) for cell in cells]
    usual = mode(tuple(each[::2]) for each in parts)  # the words round the number
    found = [at for at, each in enumerate(parts) if tuple(each[::2]) == usual and len(each) == 3]
    return found if {parts[at][1] for at in found} >= set("123456789") else []

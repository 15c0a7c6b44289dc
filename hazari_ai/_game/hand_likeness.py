"""Telling a hand, however badly typed, from a title, a header, an id or a note."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hazari_ai._game.card_text import is_card, spelt, words_of
from hazari_ai._game.cards import RANKS, SUITS
from hazari_ai._game.text import plain

_DATE_OR_TIME = re.compile(
    r"(?<![\w.])(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}T?|\d{1,2}(?::\d\d)+Z?)(?![^\W\d]|\.)"
)
_SPELT_OUT = re.compile(r"\bof\W+(?:spade|heart|diamond|club)", re.I)
# `REF-2345678`, or a UUID or hash, which is full of aces, clubs and diamonds.
_SERIAL = re.compile(
    r"[a-z]{0,3}[-_]?\d[\d_-]{5,}|(?=.*(?:[bef]|1(?!0)|(?<!1)0))[\da-f-]{16,}", re.I
)
_FEWEST_COLUMNS = 10


def looks_like_hand(text: str) -> bool:
    """Whether text was meant as a hand. In doubt it was: an error is safer than a skip."""
    words = words_of(_DATE_OR_TIME.sub(" ", plain(text)))
    cards = sum(map(is_card, words))
    prose = sum(not _is_near_cards(word) for word in words)
    short = sum(len(word) in (2, 3) for word in words)
    ranks = count_ranks(words)
    return (
        cards >= 3
        or cards > prose
        or (ranks >= 6 and ranks > 2 * prose)
        or (short >= 8 and 3 * short >= 2 * len(words))
        or len(_SPELT_OUT.findall(text)) >= 2
    )


def is_serial(text: str) -> bool:
    """Whether text is a long id of the kind that programs make."""
    return bool(_SERIAL.fullmatch(text))


def count_ranks(words: Sequence[str]) -> int:
    """About how many cards these words hold, in any notation."""
    if all(map(str.isdigit, words)) and len(words) < len(SUITS):
        return 0
    return sum(char in RANKS for word in words if _is_near_cards(word) for char in spelt(word))


def numbered_columns(cells: Sequence[str]) -> list[int]:
    """Where a header has `card 1, card 2, …` or `C1, C2, …`, which looks much like clubs."""
    if any(spelt(cell) in tuple(SUITS) for cell in cells):
        return []
    series: dict[tuple[str, str], dict[int, int]] = {}
    for column, cell in enumerate(cells):
        name = re.sub(r"(?<=\d)(?:st|nd|rd|th)|[\s_#.-]", "", plain(cell).lower())
        if found := re.fullmatch(r"(\D*)(\d\d?)(\D*)", name):
            series.setdefault((found[1], found[3]), {})[column] = int(found[2])
    for numbers in series.values():
        first, count = min(numbers.values()), len(numbers)
        unbroken = sorted(numbers.values()) == list(range(first, first + count))
        if unbroken and first <= 1 and count >= _FEWEST_COLUMNS:
            return list(numbers)
    return []


def _is_near_cards(word: str) -> bool:
    """Whether a word is ranks and suits, give or take a slip in a long one."""
    symbols = spelt(word)
    strays = sum(char not in RANKS + SUITS for char in symbols)
    return 6 * strays <= len(symbols)

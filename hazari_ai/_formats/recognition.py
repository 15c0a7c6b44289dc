"""Telling cards from names, numbers and prose, even where the cards are mistyped."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hazari_ai._base.checks import plain
from hazari_ai._base.errors import CardError
from hazari_ai._formats.spellings import are_bare_numbers, read_any_cards, respelt, usual_cards
from hazari_ai._game.cards import (
    MAX_TEXT,
    RANKS,
    SMALL,
    SUIT_SYMBOLS,
    SUITS,
    Card,
    is_card,
    to_letters,
    words_of,
)

FEWEST_CARDS = 10  # in a hand, under any rules
MOST_OF_A_HAND = FEWEST_CARDS - SMALL
DATE_OR_TIME = re.compile(
    r"(?<![\w.])(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}T?|\d{1,2}(?::\d\d)+Z?)(?![^\W\d]|\.)"
)

_PAIRED = re.compile(f"(?:[{RANKS}][{SUITS}]|[{SUITS}][{RANKS}])+")
_WITHOUT_CARDS = str.maketrans("", "", RANKS + SUITS)
# A file that is saved without Unicode has a question mark in the place of each suit symbol.
_LOST_SUIT = re.compile(rf"[?\ufffd]+(?= ?[{RANKS}1])|(?<=[{RANKS}0])[?\ufffd]+")
# An id such as `REF-2345678`, a UUID or a hash, whose A, C, D and digits could pass for cards.
_SERIAL = re.compile(
    r"[a-z]{0,3}[-_]?\d[\d_-]{5,}|(?=.*(?:[bef]|1(?!0)|(?<!1)0))[\da-f-]{16,}", re.I
)


@lru_cache
def may_hold_cards(text: str) -> bool:
    """Whether text was meant as cards. In doubt it was, since an error is safer than a skip."""
    text = text[:MAX_TEXT]
    if len(usual_cards(text)) >= SMALL:
        return True
    if _SERIAL.fullmatch(text):
        return False
    text = DATE_OR_TIME.sub(" ", plain(text))
    if len(_LOST_SUIT.findall(text)) >= SMALL:
        text = _LOST_SUIT.sub("♠", text)
    typed = words_of(text)
    cards = sum(map(is_card, typed))
    if cards >= SMALL or cards > sum(not _is_near_cards(word) for word in typed):
        return True
    words = words_of(respelt(text))
    near = list(filter(_is_near_cards, words))
    ranks, prose = _count_ranks(near), len(words) - len(near)
    has_suits = text.count(".") >= len(SUITS) - 1 or any(suit in text for suit in SUIT_SYMBOLS)
    is_enough = ranks >= 6 if has_suits else ranks >= 8 and not all(map(str.isdigit, near))
    return (
        _count_cards(words) >= (SMALL if prose else 2)
        or (is_enough and ranks > 2 * prose)
        or _is_hand_in_unknown_spelling(typed)
    )


def is_cards(cell: str) -> bool:
    """Whether a cell is a card or more, counting a group of which half is mistyped."""
    if cell.isdecimal():
        return False
    if may_hold_cards(cell) or card_count(cell):
        return True
    return len(usual_cards(cell)) >= max(2, len(words_of(cell)) / 2)


def holds_cards(text: str, least: int) -> bool:
    """Whether text holds about this many cards or more, in any notation."""
    if len(text) < least:
        return False
    if len(usual_cards(text)) >= least:
        return True
    near = list(filter(_is_near_cards, words_of(respelt(text[:MAX_TEXT].replace("?", " ")))))
    return _count_ranks(near) >= least and is_cards(text)


def card_count(text: str) -> int:
    return len(_cards_alone(text))


def repeats(text: str, hand: str) -> bool:
    """Whether the cards that a text shows are all in a hand."""
    shown = set(usual_cards(text) or _cards_alone(text))
    return bool(shown) and shown <= set(_cards_alone(hand))


@lru_cache
def _cards_alone(text: str) -> list[Card]:
    """The cards of a text that is nothing else. A name such as Sajada or Sk Taj has none."""
    if len(usual := usual_cards(text)) == len(words_of(text)):
        return usual
    words = words_of(respelt(text))
    is_paired = all(len(word) == 1 or _PAIRED.fullmatch(to_letters(word)) for word in words)
    if all(map(str.isalpha, words)) and (any(map(_is_name, words)) or not is_paired):
        return []
    try:
        return [] if _SERIAL.fullmatch(text) else read_any_cards(text)
    except CardError:
        return []


def suit_named(text: str) -> str | None:
    """The letter of the suit that text such as `spades` or `♠` names, if it names one."""
    letter = to_letters(respelt(text).strip())
    return letter if letter in tuple(SUITS) else None


def _is_near_cards(word: str) -> bool:
    """Whether a word is ranks and suits, give or take a slip in a long one, and is no name."""
    symbols = to_letters(word)
    strays = len(symbols.translate(_WITHOUT_CARDS))
    return 6 * strays <= len(symbols) and not _is_name(word)


def _is_name(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word.istitle()


def _count_cards(words: Sequence[str]) -> int:
    """How many cards stand as a word each, or as a rank and a suit side by side."""
    count = at = 0
    while at < len(words):
        is_pair = at + 1 < len(words) and is_card(words[at] + words[at + 1])
        count += is_pair or is_card(words[at])
        at += 1 + is_pair
    return count


def _count_ranks(words: Sequence[str]) -> int:
    if all(map(str.isdigit, words)) and len(words) < len(SUITS):
        return 0
    return sum(char in RANKS for word in words for char in to_letters(word))


def _is_hand_in_unknown_spelling(words: list[str]) -> bool:
    """Bare numbers, ranks with unknown suits, or a few words over and over, in any language."""
    letters = [to_letters(word) for word in words if len(word) in (2, 3) and not word.isdigit()]
    ranked = sum(word[0] in RANKS or word[-1] in RANKS for word in letters)
    spoken = [word for word in words if not word.isdigit()]
    return (
        (len(words) >= FEWEST_CARDS and are_bare_numbers(words[1:]))
        or (ranked >= 8 and 3 * ranked >= 2 * len(words))
        or (len(spoken) >= 2 * FEWEST_CARDS and 6 <= len(set(spoken)) <= 0.65 * len(spoken))
    )

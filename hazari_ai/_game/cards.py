"""Cards, the hands and groups made of them, and the notations in which people write them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Self, SupportsIndex

from hazari_ai._base.checks import plain, quoted
from hazari_ai._base.errors import CardError
from hazari_ai._base.shown import Shown

RANKS = "AKQJT98765432"
SUITS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
TEN, JACK, QUEEN, KING, ACE = range(10, 15)
SEATS = 4
SMALL, BIG = 3, 4  # the cards in a small group, and in the big group
MAX_TEXT = 2_000

_WORD = re.compile(r"""[^\s,;:.=|/'"`()\[\]{}·•।、-]+""")
_CARD = re.compile(f"[{RANKS}][{SUITS}]|[{SUITS}][{RANKS}]")
_CARDS = re.compile(f"(?:{_CARD.pattern})+")
_SYMBOLS = re.compile(f"[{RANKS}{SUITS}]+")
_SUIT_FIRST = re.compile(f"(?P<suit>[{SUITS}])(?P<ranks>[{RANKS}]*)")
_SUIT_LAST = re.compile(f"(?P<ranks>[{RANKS}]*)(?P<suit>[{SUITS}])")

LETTERS = str.maketrans(
    {
        **{letter.lower(): letter for letter in RANKS + SUITS},
        **dict(zip("♠♥♦♣♤♡♢♧❤", "SHDCSHDCH", strict=True)),
        # Unicode has a row of playing cards for each suit, with a knight after the jack.
        **{
            chr(0x1F0A1 + 16 * row + column): rank + suit
            for row, suit in enumerate(SUITS)
            for column, rank in enumerate("A23456789TJ QK")
            if rank != " "
        },
    }
)
_EXPECTED = "expected a rank (2 to 10, T, J, Q, K, A) and a suit (S, H, D, C), such as AS or 10H"


class Card(int):
    """A card, from its text in any notation or from its number.

    The number is its place in the deck sorted by falling rank, then SHDC: A♠ is 0 and 2♣ is 51.
    So sorting cards puts them in their written order, and the ten-card deck is the first 40.

    >>> import hazari_ai as hz
    >>> card = hz.Card("10♥")
    >>> card, card.rank, card.points
    (TH, 10, 10)
    """

    __slots__ = ()

    def __new__(cls, card: str | SupportsIndex) -> Self:
        if isinstance(card, str):
            if len(cards := read_cards(card)) != 1:
                raise CardError(f"expected one card, such as AS or 10H, not {quoted(card)}")
            card = cards[0]
        if not isinstance(card, Integral) or not 0 <= int(card) < 52:
            raise CardError(f"unknown card {quoted(card)}; expected text such as 'AS', or 0 to 51")
        return super().__new__(cls, card)

    @classmethod
    def of(cls, rank: int, suit: int) -> Card:
        return cls((ACE - rank) * 4 + suit)

    @property
    def rank(self) -> int:
        """2 to 14, the ace."""
        return ACE - self // 4

    @property
    def suit(self) -> int:
        """0 to 3, for SHDC."""
        return self % 4

    @property
    def points(self) -> int:
        return 10 if self.rank >= TEN else 5

    @property
    def rank_name(self) -> str:
        """The rank as people write it: 10, not T."""
        return RANKS[self // 4].replace("T", "10")

    def __str__(self) -> str:
        return RANKS[self // 4] + SUITS[self % 4]

    __repr__ = __str__


DECK = tuple(Card(number) for number in range(52))
_BY_NUMBER: dict[Any, Card] = dict(enumerate(DECK))
_BY_NAME = {name: card for card in DECK for name in (str(card), str(card)[::-1])}


class Cards(tuple[Card, ...], Shown):
    """Different cards in their written order. `str` gives two characters a card: `AS KH TD`."""

    __slots__ = ()

    def __new__(cls, cards: str | Iterable[str | SupportsIndex] = ()) -> Self:
        if hasattr(cards, "tolist"):  # Python's ints are much quicker to look up than NumPy's
            cards = cards.tolist()
        try:
            items = read_cards(cards) if isinstance(cards, str) else [*cards]
        except TypeError:
            raise CardError(f"expected cards as text or a list, not {quoted(cards)}") from None
        try:
            found = [_BY_NUMBER[item] for item in items]
        except (KeyError, TypeError):
            texts = (item if isinstance(item, str) else str(Card(item)) for item in items)
            found = read_cards(" ".join(texts))
        if len({*found}) < len(found):  # The test spares a call, since simulations make millions.
            check_different(found)
        found.sort()
        return tuple.__new__(cls, found)

    @property
    def points(self) -> int:
        return sum(card.points for card in self)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class Hand(Cards):
    """The cards dealt to one player, from text in any notation or from a list of cards.

    How many there must be depends on the rules, so the function that takes the hand checks that.

    >>> import hazari_ai as hz
    >>> hz.Hand("♠AKQJ10 ♥A87 ♦A53 ♣82")
    <Hand AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C>
    """

    __slots__ = ()


class Group(Cards):
    """Three cards (a small group) or four (the big group) that are laid together.

    >>> import hazari_ai as hz
    >>> group = hz.Group(["5d", "8♥", "8♣"])
    >>> group, group.points, group.is_big
    (<Group 8H 8C 5D>, 15, False)
    """

    __slots__ = ()

    @property
    def is_big(self) -> bool:
        return len(self) == BIG


def read_cards(text: str) -> list[Card]:
    """The cards in a text, in the order written."""
    if len(text) > MAX_TEXT:
        raise CardError(f"{len(text):,} characters is too long for cards (limit {MAX_TEXT:,})")
    text = plain(text)
    typed = words_of(text)
    words = [to_letters(word) for word in typed]
    for as_typed, word in zip(typed, words, strict=True):
        if not _SYMBOLS.fullmatch(word):
            raise _unknown_card(as_typed)
    if words and not any(suit in word for word in words for suit in SUITS):
        return _read_bridge(text)
    odd = _first_unpaired(words)
    if odd is None:
        return [_BY_NAME[name] for name in _CARD.findall("".join(words))]
    if cards := _read_suit_by_suit(words):
        return cards
    raise _unknown_card(typed[odd])


def check_different(cards: Sequence[Card]) -> None:
    if len(set(cards)) < len(cards):
        repeated = next(card for card in cards if cards.count(card) > 1)
        raise CardError(f"the card {repeated} is repeated; expected each card once")


def words_of(text: str) -> list[str]:
    """Plain text, split at everything that may stand between cards."""
    return _WORD.findall(text)


def to_letters(word: str) -> str:
    """A word with each rank and suit as one ASCII character: `10♥` becomes `TH`."""
    return word.translate(LETTERS).replace("10", "T")


def is_card(word: str) -> bool:
    return to_letters(word) in _BY_NAME


def _first_unpaired(words: list[str]) -> int | None:
    """The first word in which ranks and suits do not pair off, if any."""
    index = 0
    while index < len(words):
        if _CARDS.fullmatch(words[index]):
            index += 1
        elif "".join(words[index : index + 2]) in _BY_NAME:  # spaced out, as in `A ♠`
            index += 2
        else:
            return index
    return None


def _read_suit_by_suit(words: list[str]) -> list[Card] | None:
    """`♠AKQ ♥87` or `AKQ♠ 87♥`, unless it may as well be single cards with a suit left out."""
    symbols = "".join(words)
    pattern = _SUIT_FIRST if symbols[0] in SUITS else _SUIT_LAST
    holdings = list(pattern.finditer(symbols))
    suits = {holding["suit"] for holding in holdings}
    if holdings[-1].end() < len(symbols) or len(suits) < len(holdings):
        return None
    cards = [_BY_NAME[rank + holding["suit"]] for holding in holdings for rank in holding["ranks"]]
    whole_card = any(word in _BY_NAME for word in words)
    bare_rank = any(len(word) == 1 and word in RANKS for word in words)
    return None if len(cards) <= BIG and whole_card and bare_rank else cards


def _read_bridge(text: str) -> list[Card]:
    holdings = text.split(".")
    if len(holdings) != len(SUITS):
        raise CardError(
            f"no suits in {quoted(text.strip())}; expected cards such as AS or 10H, or the four "
            "suits with dots between them, such as AKQJT.A87.A53.82"
        )
    return [
        _BY_NAME[rank + suit]
        for suit, holding in zip(SUITS, holdings, strict=True)
        for word in words_of(holding)
        for rank in to_letters(word)
    ]


def _unknown_card(word: str) -> CardError:
    if "?" in word or "\ufffd" in word:
        advice = "if a suit symbol was lost, save as UTF-8 or use the letters S, H, D, C"
        return CardError(f"unknown card {quoted(word)}; {advice}")
    # When many cards are typed with nothing between them, say which of them is wrong.
    good = _CARDS.match(to_letters(word))
    if good and len(to_letters(word)) > 2 * BIG:
        place = quoted(to_letters(word)[good.end() :][:2])
        return CardError(f"unknown card {place} in {quoted(word)}; {_EXPECTED}")
    return CardError(f"unknown card {quoted(word)}; {_EXPECTED}")

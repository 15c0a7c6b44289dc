"""Cards, and the sorted sets of them that players hold: hands and groups."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from hazari_ai._game.shown import Shown

RANKS = "AKQJT98765432"
SUITS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
TEN, JACK, QUEEN, KING, ACE = range(10, 15)
SEATS = 4
SMALL, BIG = 3, 4


class Card(int):
    """A card's place in the deck sorted by falling rank, then SHDC: A♠ is 0 and 2♣ is 51.

    So sorting cards puts them in the order that they are written in, and the ten-card deck is
    the first 40.
    """

    __slots__ = ()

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


class Cards(tuple[Card, ...], Shown):
    """Cards in their written order. `str` gives them as programs get them: `AS KH TD`."""

    __slots__ = ()

    def __new__(cls, cards: Iterable[int] = ()) -> Self:
        return super().__new__(cls, [DECK[card] for card in sorted(cards)])

    @property
    def points(self) -> int:
        return sum(card.points for card in self)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class Hand(Cards):
    """The cards dealt to one player."""

    __slots__ = ()


class Group(Cards):
    """Three cards (a small group) or four (the big group) that are laid together."""

    __slots__ = ()

    @property
    def is_big(self) -> bool:
        return len(self) == BIG

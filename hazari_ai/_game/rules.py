"""The settings on which tables disagree."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, Literal

from hazari_ai._game.cards import DECK, SEATS, Card


@dataclass(frozen=True)
class Rules:
    """A full set of settings. The defaults are the `free-order` preset."""

    order: Literal["free", "descending"] = "free"
    big_group: Literal["extended", "best-three", "best-three-kicker"] = "extended"
    big_pair: Literal["low-indi", "pair"] = "low-indi"
    big_weakest: bool = False
    ace_low_run: Literal["no", "lowest", "second"] = "no"
    ties: Literal["later", "earlier"] = "later"
    dealer_moves: Literal["against-play", "with-play"] = "against-play"
    target: int = 1000
    tie_break: Literal["troys-then-deal", "deal"] = "troys-then-deal"
    cards: int = 13
    partnership: bool = False
    all_indi: bool = False
    bonus_ace_troy: int = 0
    bonus_face_troy: int = 0
    bonus_top_colour_run: int = 0
    bust_penalty: int = 0

    @property
    def deck(self) -> tuple[Card, ...]:
        return DECK[: SEATS * self.cards]

    @property
    def small_groups(self) -> int:
        """How many small groups a hand makes."""
        return self.cards // 3 - 1

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each side."""
        return ((0, 2), (1, 3)) if self.partnership else ((0,), (1,), (2,), (3,))

    def side_of(self, seat: int) -> tuple[int, ...]:
        return self.sides[seat % len(self.sides)]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


FREE_ORDER = Rules()
TRADITIONAL = Rules(
    order="descending",
    big_group="best-three",
    big_weakest=True,
    ace_low_run="second",
    dealer_moves="with-play",
    tie_break="deal",
)
PRESETS = {"free-order": FREE_ORDER, "traditional": TRADITIONAL}

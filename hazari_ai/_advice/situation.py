"""The question put to the evaluator: a hand, and all that is assumed about the table."""

from dataclasses import dataclass

from hazari_ai._game.cards import Hand
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.players import STRONGEST_FIRST, THRIFTY


@dataclass(frozen=True)
class Situation:
    """The hand sits in seat 0, and its opponents follow in the order of play."""

    hand: Hand
    rules: Rules
    against: tuple[Strategy, ...]
    play: Role
    place: int | None = None  # in the first trick, from 1; None is each place equally often
    totals: tuple[int, ...] | None = None  # given when the aim is the match, not points

    @property
    def players(self) -> tuple[Role, ...]:
        if self.rules.order == "descending":  # nobody has a choice
            return (STRONGEST_FIRST,) * 4
        return (self.play, *(strategy.player for strategy in self.against))

    @property
    def players_only_compare(self) -> bool:
        return all(player in (STRONGEST_FIRST, THRIFTY) for player in self.players)

    @property
    def players_are_compiled(self) -> bool:
        return all(player.record is not None for player in self.players)

    @property
    def is_compiled(self) -> bool:
        arrangers = (strategy.arranger for strategy in self.against)
        return self.players_are_compiled and all(each.record is not None for each in arrangers)

    @property
    def is_slow(self) -> bool:
        """Whether some decision at this table runs simulations of its own."""
        roles = (*self.players, *(strategy.arranger for strategy in self.against))
        return any(role.is_slow for role in roles)

    @property
    def is_quick_trained(self) -> bool:
        return self.play.is_quick_trained or any(each.is_quick_trained for each in self.against)

    @property
    def is_quickly_scored(self) -> bool:
        """Whether the quick scorer gives exactly what playouts would."""
        return self.players_only_compare and not self.rules.bust_penalty and self.totals is None

    @property
    def thrifty_seats(self) -> int:
        """A bit for each thrifty seat. Thrifty stands in for any player that is not as simple."""
        return sum((player != STRONGEST_FIRST) << seat for seat, player in enumerate(self.players))

    @property
    def default_samples(self) -> int:
        if self.is_slow:
            return 32
        return 4096 if self.is_compiled else 512

    @property
    def chunk_deals(self) -> int:
        """Deals in one piece of work: few enough that Ctrl-C is answered at once."""
        return 256 if self.is_compiled else 1 if self.is_slow else 8

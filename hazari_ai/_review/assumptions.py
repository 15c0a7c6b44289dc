"""What a review and the hints take the other players for.

A record is data from anywhere, so its names alone never make us load code or open a file.
"""

import re
from contextlib import suppress

from hazari_ai._base.errors import HazariError, OptionError
from hazari_ai._formats.played import Played
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._review.results import Opponent
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import Resolver, RoleLike, StrategyLike
from hazari_ai._strategies.strategy_text import check_names, parse_strategy, with_levels

PERSON = "mixed"  # People differ, so each is taken for a blend of styles.

# A sweep labels its strategy with the value that it tries, as in `greedy (target=500)`.
_SWEPT_VALUE = re.compile(r" \([\w-]+=[^()]*\)$")


def recorded_opponent(record: MatchRecord, seat: int) -> Opponent:
    """The seat's own bot if that is quick and built in, and else a strategy in its place."""
    name = record.players[seat]
    # `hazari play` keeps names as they were typed. In the arena, `Greedy` is a user's class.
    text = _SWEPT_VALUE.sub("", name)
    may_be_ours = text.islower() if record.person is None else seat != record.person
    if may_be_ours:
        with suppress(HazariError):
            text = with_levels(text, record.levels)
            strategy = parse_strategy(text)
            strategy.check()
            if not ("," in text or strategy.names_a_file or strategy.simulates):
                return Opponent(seat, name, text, "record")
    return Opponent(seat, name, PERSON if seat == record.person else "equilibrium", "stand-in")


def assumed_opponents(
    played: Played, against: StrategyLike | None, resolver: Resolver
) -> tuple[list[Opponent], list[Strategy]]:
    """What each seat is taken for: as the review names it, and as a strategy."""
    if against is not None:
        given = resolver.strategy(against)
        opponents = [
            Opponent(at, name, given.name, "given") for at, name in enumerate(played.names)
        ]
        return opponents, [given] * SEATS
    if played.record is not None:
        opponents = [recorded_opponent(played.record, seat) for seat in range(SEATS)]
    else:
        opponents = [Opponent(at, name, PERSON, "default") for at, name in enumerate(played.names)]
    made = {each.strategy: resolver.strategy(each.strategy) for each in opponents}
    return opponents, [made[each.strategy] for each in opponents]


def check_assumptions(against: StrategyLike | None, play: RoleLike | None) -> None:
    """Refuse mistyped names before anything is loaded or trained."""
    if isinstance(against, list) or (isinstance(against, str) and "," in against):
        raise OptionError("against is one strategy here, which stands for every other player")
    check_names(against, play)

"""The rules of a deal, asked one question at a time."""

from collections.abc import Sequence
from typing import Any

from hazari_ai._advice.batches import dealt_hand
from hazari_ai._advice.results import Comparison
from hazari_ai._base.checks import at_most, check_range, check_seed
from hazari_ai._base.errors import CardError, OptionError
from hazari_ai._formats.notation import CardsLike, PartitionLike, parse_group
from hazari_ai._formats.positions import read_deal
from hazari_ai._game import ranking
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.deal import DealResult, best_laid
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import Resolver, RoleLike, rules_for


def strength(group: CardsLike, rules: RulesLike = None) -> int:
    """A number by which groups of one size rank.

    Parameters
    ----------
    group
        Three cards or four.
    rules
        A `Rules` or its text. Default: free order.

    Returns
    -------
    int
        The higher wins. Only the order of these numbers has a meaning. They are on another scale
        than the `strengths` that strategies get, so never compare the two.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hz.strength("2S 2H 2D") > hz.strength("AS KS QS")
    True
    """
    rules = Rules.parse(rules)
    return ranking.strength(parse_group(group, rules), rules)


def compare(groups: Sequence[CardsLike], *, rules: RulesLike = None) -> Comparison:
    """Which group takes a trick, and why.

    Parameters
    ----------
    groups
        Two to four groups of one size, in the order laid.
    rules
        A `Rules` or its text. Default: free order.

    Returns
    -------
    Comparison
        `winner` is an index into `groups`, and `reason` says why.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> result = hz.compare(["AS KS QS", "2S 2H 2D"])
    >>> result.winner, result.reason
    (1, 'a troy beats a colour run')
    """
    rules = Rules.parse(rules)
    listed = groups.replace("/", "|").split("|") if isinstance(groups, str) else groups
    laid = tuple(parse_group(group, rules) for group in at_most(SEATS, "groups to compare", listed))
    if len(laid) < 2:
        raise OptionError(f"expected 2 to 4 groups to compare, not {len(laid)}")
    if len({len(group) for group in laid}) > 1:
        raise CardError("groups only meet groups of their own size: give all 3 cards or all 4")
    return Comparison(rules, laid, best_laid(laid, rules))


def play_deal(
    partitions: Sequence[PartitionLike],
    *,
    rules: RulesLike = None,
    play: RoleLike | Sequence[RoleLike] | None = None,
    leader: int = 0,
    declare: Sequence[int] = (),
    seed: int = 0,
) -> DealResult:
    """Play four partitions out under the plain rules.

    Parameters
    ----------
    partitions
        One a seat. Seats count from 0, in the order of play.
    rules
        A `Rules` or its text. Default: free order.
    play
        One player for all, or a list of four. Default: `equilibrium`.
    leader
        The seat that leads the first trick.
    declare
        The seats that declare All-Indi.
    seed
        For any chance that the players use.

    Returns
    -------
    DealResult
        With `scores`, `tricks` and `to_frame()`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> hands = ["AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543"]
    >>> sum(hz.play_deal([hz.arrange(hand, "greedy") for hand in hands]).scores)
    360
    """
    rules = rules_for(rules, play, cards=partitions)
    deal = read_deal(partitions, rules, leader, declare)
    given = play.split(",") if isinstance(play, str) else play
    players: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if len(players) not in (1, SEATS):
        raise OptionError(f"expected one player or four, not {len(players)}")

    from numpy.random import default_rng

    from hazari_ai._strategies.seated import Seated, play_on

    roles = [Resolver(rules).player(each) for each in players] * (SEATS // len(players))
    seats = [Seated(Strategy(role.name, role, role)) for role in roles]
    views = [View(rules, deal.partitions[seat].hand, seat, deal.leader) for seat in range(SEATS)]
    return play_on(deal, seats, views, default_rng(check_seed(seed)).spawn(SEATS))


def random_hand(*, rules: RulesLike = None, seed: int = 0, number: int = 0) -> Hand:
    """A hand dealt at random.

    Parameters
    ----------
    rules
        A `Rules` or its text, for the deck and the size of a hand.
    seed, number
        A seed deals an endless row of hands, and `number` counts along it from 0.

    Returns
    -------
    Hand

    Examples
    --------
    >>> import hazari_ai as hz
    >>> len(hz.random_hand(rules="ten-card", seed=7))
    10
    """
    return dealt_hand(Rules.parse(rules), seed, check_range("number", number, 0, 2**62))

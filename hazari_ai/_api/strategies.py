"""Listing, mixing and running strategies, and helpers for those who write their own."""

from collections.abc import Mapping, Sequence
from typing import Any

from hazari_ai._advice.adviser import read_totals
from hazari_ai._base.checks import check_range, check_seed
from hazari_ai._formats.notation import CardsLike, parse_hand
from hazari_ai._game.rules import Rules, RulesLike
from hazari_ai._strategies.base import Mix
from hazari_ai._strategies.bot import Arrangement, Bot
from hazari_ai._strategies.registry import ARRANGERS, PLAYERS, Entry
from hazari_ai._strategies.resolver import Resolver, StrategyLike, rules_for
from hazari_ai._strategies.strategy_text import check_names, check_weights

_CHECKED_RULES = ("free-order", "traditional", "ten-card,partnership,bust,all-indi")


def arrange(
    hand: CardsLike,
    strategy: StrategyLike,
    *,
    rules: RulesLike = None,
    seat: int = 1,
    totals: str | Sequence[int] | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Arrangement:
    """The partition that a strategy picks.

    Parameters
    ----------
    hand
        The cards, as text in any notation or as a list.
    strategy
        A built-in strategy's text, or your own class or object.
    rules
        A `Rules` or its text. Default: free order.
    seat
        The strategy's place in the first trick, from 1.
    totals
        The totals of the match, the strategy's first. `expert` plays to win it.
    seed
        With the hand, it settles any chance that the strategy uses.
    threads
        For the short training that `equilibrium` needs under unusual rules.

    Returns
    -------
    Partition
        Its `declares` says whether the strategy would declare All-Indi with it.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> print(hz.arrange("AKQJT.A87.A53.82", "greedy"))
    AS AH AD | KS QS JS | TS 8H 8C | 7H 5D 3D 2C
    """
    rules = rules_for(rules, strategy, cards=[hand])
    cards, by_seat = parse_hand(hand, rules), read_totals(totals, rules)
    return Bot.of(strategy, rules, seat, seed, threads).arrange(cards, by_seat)


def check_strategy(
    strategy: StrategyLike, *, rules: RulesLike = None, deals: int = 24, seed: int = 0
) -> None:
    """Check that a strategy plays legally, repeats from its seed, and judges each row alone.

    Parameters
    ----------
    strategy
        Your own class or object. One that only plays is given a random arranger.
    rules
        Default: both presets, and some variants.
    deals, seed
        How many deals to play under each set of rules, and their seed.

    Returns
    -------
    None
        A fault raises `StrategyError`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> class Weakest:
    ...     def play(self, view, rng):
    ...         return view.legal[-1]
    >>> hz.check_strategy(Weakest, deals=2)
    """
    from hazari_ai._strategies.conformance import check_conformance

    deals, seed = check_range("deals", deals, 1, 100_000), check_seed(seed)
    for each in map(Rules.parse, _CHECKED_RULES if rules is None else (rules,)):
        check_conformance(Resolver(each).strategy(strategy, "random"), each, deals, seed)


def mix(weights: Mapping[Any, float]) -> Mix:
    """A strategy that draws one of several by weight.

    Seats that are given the same mix share one draw: one for each sampled deal in advice, and one
    for each match in the arena. It runs compiled if all its parts do.

    Parameters
    ----------
    weights
        Any strategies, each with a weight of 0 or more.

    Returns
    -------
    Mix
        It can be passed wherever a strategy can.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> table = hz.mix({"greedy": 2, "percentile@noise=0.1": 1})
    >>> hz.best_partition("AKQJT.A87.A53.82", against=table).against[0]
    'mix@greedy=2@(percentile@noise=0.1)=1'
    """
    check_weights(weights)
    for strategy in weights:
        check_names(strategy)
    return Mix(tuple((strategy, float(weight)) for strategy, weight in weights.items()))


def strategies() -> dict[str, list[dict[str, object]]]:
    """The built-in strategies.

    Returns
    -------
    dict
        The lists `"arrangers"` and `"players"`. Each entry has a `name`, a `summary` and its
        `options` with their defaults; an arranger also has its `usual_player`.

    Examples
    --------
    >>> import hazari_ai as hz
    >>> [each["name"] for each in hz.strategies()["players"]][:3]
    ['strongest-first', 'thrifty', 'random']
    """

    def listed(entries: dict[str, Entry]) -> list[dict[str, object]]:
        return [
            {"name": name, "summary": entry.summary, "options": dict(entry.defaults)}
            | ({"usual_player": entry.usual_player} if entry.usual_player else {})
            for name, entry in entries.items()
        ]

    return {"arrangers": listed(ARRANGERS), "players": listed(PLAYERS)}

"""A check that authors run on their own class."""

from collections.abc import Sequence

from hazari_ai._engine.dealing import deal_hands
from hazari_ai._engine.streams import deal_keys, generator, subkeys
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.errors import StrategyError
from hazari_ai._game.match import Match
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.arrangers import FixedArranger
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.players import BaselinePlayer
from hazari_ai._strategies.seated import Seated, play_dealt


def check_conformance(strategy: Strategy, rules: Rules, deals: int, seed: int) -> None:
    """Raise StrategyError unless the strategy keeps the rules, and repeats from its seed."""
    other = Strategy("random", FixedArranger("random", rules), BaselinePlayer("random"))
    table = (strategy, strategy, other, other)
    first, again = (_play(table, rules, deals, seed) for _ in range(2))
    for one, repeat in zip(first, again, strict=True):
        if one != repeat:
            hands = " and ".join(str(partition.hand) for partition in one.partitions[:2])
            raise StrategyError(
                f"strategy '{strategy.name}' chose differently when the hands {hands} came again "
                "with the same seed; take all chance from `rng`, and keep no state in the class"
            )


def _play(table: Sequence[Strategy], rules: Rules, deals: int, seed: int) -> list[DealResult]:
    keys = deal_keys(seed, "conformance", range(deals))
    own_keys = [subkeys(keys, f"seat {seat}") for seat in range(SEATS)]
    results: list[DealResult] = []
    match = None
    for number, hands in enumerate(deal_hands(rules.deck, rules.cards, keys).tolist()):
        if match is None or match.is_over:
            match, seats = Match(rules, number % SEATS), [Seated(each) for each in table]
        views = [match.view(seat, Hand(hands[seat])) for seat in range(SEATS)]
        results.append(play_dealt(seats, views, [generator(own[number]) for own in own_keys]))
        match.add(results[-1])
    return results

"""Checking a user's class: it keeps the rules, repeats from its seed, and judges each row alone."""

from collections.abc import Callable, Sequence

from numpy.random import Generator

from hazari_ai._base.errors import StrategyError
from hazari_ai._engine.dealing import deal_hands, deal_keys, generator, subkeys
from hazari_ai._engine.jit import Array
from hazari_ai._game.cards import SEATS, Group, Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.match import Match
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.baselines import RandomArranger, RandomPlayer
from hazari_ai._strategies.seated import Seated, play_dealt
from hazari_ai._strategies.views import Views, as_batch

# An answer that is the same for this many seeds is no matter of chance. An honest class shows two
# different answers of that kind less than once in a billion rows.
_SEEDS = 16
_MOST_ROWS = 1024


class _Recording(Seated):
    """It adds every view that it is given to a list."""

    def __init__(self, strategy: Strategy, views: list[View]) -> None:
        super().__init__(strategy)
        self._views = views

    def arrange(self, view: View, rng: Generator) -> Partition:
        self._views.append(view)
        return super().arrange(view, rng)

    def play(self, view: View, rng: Generator) -> Group:
        self._views.append(view)
        return super().play(view, rng)


def check_conformance(strategy: Strategy, rules: Rules, deals: int, seed: int) -> None:
    """Raise StrategyError at the first fault."""
    other = Strategy("random", RandomArranger("random", rules), RandomPlayer("random"))
    table, views = (strategy, strategy, other, other), list[View]()
    first, again = (_play(table, rules, deals, seed, seen) for seen in (views, []))
    for one, repeat in zip(first, again, strict=True):
        if one != repeat:
            hands = " and ".join(str(partition.hand) for partition in one.partitions[:2])
            raise StrategyError(
                f"strategy '{strategy.name}' chose differently when the hands {hands} came again "
                "with the same seed; take all chance from `rng`, and keep no state in the class"
            )
    for style in strategy.styles:
        if style.arranger.arranges_many:
            _check_rows(style, Seated.arrange_many, [each for each in views if not each.partition])
        if style.player.plays_many:
            _check_rows(style, Seated.play_many, [each for each in views if each.partition])


def _play(
    table: Sequence[Strategy], rules: Rules, deals: int, seed: int, seen: list[View]
) -> list[DealResult]:
    keys = deal_keys(seed, "conformance", range(deals))
    own_keys = [subkeys(keys, f"seat {seat}") for seat in range(SEATS)]
    results: list[DealResult] = []
    match = None
    for number, hands in enumerate(deal_hands(rules.deck, rules.cards, keys).tolist()):
        if match is None or match.is_over:
            match = Match(rules, number % SEATS)
            seats = [_Recording(each.drawn(keys[number]), seen) for each in table]
        views = [match.view(seat, Hand(hands[seat])) for seat in range(SEATS)]
        results.append(play_dealt(seats, views, [generator(own[number]) for own in own_keys]))
        match.add(results[-1])
    return results


def _check_rows(
    style: Strategy, ask: Callable[[Seated, Views, Generator], Array], views: Sequence[View]
) -> None:
    """A row must get the same answer alone as in a batch that holds the rest of its deal."""

    def answers(batch: Sequence[View], seed: int) -> list[object]:
        found: list[object] = ask(Seated(style), as_batch(batch), generator(seed)).tolist()
        return found

    views = views[:_MOST_ROWS]
    together = [answers(views, seed) for seed in range(_SEEDS)] if views else []
    for view, (usual, *others) in zip(views, zip(*together, strict=True), strict=True):
        if any(each != usual for each in others):  # This row's answer is a matter of chance.
            continue
        alone = answers([view], 0)
        if alone != [usual] and all(answers([view], seed) == alone for seed in range(1, _SEEDS)):
            raise StrategyError(
                f"strategy '{style.name}' chose differently for the hand {view.hand} alone than in "
                "a batch; rows may come from one deal, so judge each by itself"
            )

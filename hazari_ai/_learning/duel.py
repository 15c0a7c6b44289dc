"""What one strategy gains alone against three copies of another."""

from functools import partial

import numpy as np

from hazari_ai._base.running import Run, chunked
from hazari_ai._base.statistics import Estimate
from hazari_ai._engine.dealing import deal_hands, deal_keys, subkeys
from hazari_ai._engine.jit import Array
from hazari_ai._game.cards import SEATS
from hazari_ai._game.rules import Rules
from hazari_ai._strategies.base import Speed, Strategy
from hazari_ai._strategies.lockstep import Dealt, arrange_alone, play_alone
from hazari_ai._strategies.views import opening_views

_CHUNK_DEALS, _PLAIN_CHUNK_DEALS = 1024, 16


def gain_against(
    one: Strategy, three: Strategy, rules: Rules, deals: int, run: Run, purpose: str = "duel"
) -> Estimate:
    """Points a deal over what a fourth copy scores with the same cards.

    Each deal is played from all four seats, and is one observation.
    """
    return Estimate.of_means(gains_by_deal(one, three, rules, deals, run, purpose))


def gains_by_deal(
    one: Strategy, three: Strategy, rules: Rules, deals: int, run: Run, purpose: str = "duel"
) -> Array:
    play = partial(_gains, one, three, rules, run.seed, purpose)
    size = _CHUNK_DEALS if min(one.speed, three.speed) >= Speed.BATCHED else _PLAIN_CHUNK_DEALS
    return np.concatenate(list(run.workers.map(play, chunked(range(deals), size))))


def deals_to_afford(strategy: Strategy, deals: int) -> int:
    """How many deals to play with this strategy, where a compiled one would get `deals`."""
    slowdown = {Speed.COMPILED: 1, Speed.BATCHED: 4, Speed.PYTHON: 16, Speed.SIMULATING: 256}
    return max(deals // slowdown[strategy.speed], 1)


def _gains(
    one: Strategy, three: Strategy, rules: Rules, seed: int, purpose: str, numbers: range
) -> Array:
    keys, gains = deal_keys(seed, purpose, numbers), np.empty(len(numbers))
    for style, rows in three.split(keys):
        for own_style, among in one.split(keys[rows]):
            deals = np.arange(len(keys))[rows][among]
            gains[deals] = _gains_of_styles(own_style, style, rules, keys[deals])
    return gains


def _gains_of_styles(one: Strategy, three: Strategy, rules: Rules, keys: Array) -> Array:
    """Each deal is played by four of `three`, and then with `one` in each seat in turn."""
    hands, count = deal_hands(rules.deck, rules.cards, keys), len(keys)
    own_keys = np.column_stack([subkeys(keys, f"arrange {seat}") for seat in range(SEATS)])
    seats, zero = np.tile(np.arange(SEATS), count), np.zeros((), np.int64)
    views = opening_views(rules, hands.reshape(-1, rules.cards), seats, zero, zero)
    arranged = np.array([arrange_alone(each, views, own_keys.ravel()) for each in (three, one)])
    seated = np.eye(1 + SEATS, SEATS, -1, np.int64).repeat(count, axis=0)
    deal = np.tile(np.arange(count), 1 + SEATS)
    picks, groups = (arranged[seated, at, deal[:, None] * SEATS + seats[:SEATS]] for at in (0, 1))
    dealt = Dealt(
        hands[deal],
        picks.astype(np.uint16),
        groups,
        np.zeros(len(deal), np.int64),
        subkeys(keys, "play")[deal],
        own_keys[deal],
    )
    batches = play_alone(rules, (three, one), seated, dealt)
    before, *after = np.concatenate([each.scores for each in batches]).reshape(-1, count, SEATS)
    by_seat = [(after[at] - before)[:, rules.side_of(at)].sum(axis=1) for at in range(SEATS)]
    gains: Array = np.mean(by_seat, axis=0)
    return gains

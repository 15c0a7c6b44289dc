"""The luck of a player's own cards: each hand's expected score at a table of equals."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np

from hazari_ai._advice.measuring import measure
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._base.statistics import Estimate
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.dealing import deal_hands, deal_keys, generator
from hazari_ai._engine.playing.playout import play_deals
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Strategy

_PAR_DEALS = 4096


def card_luck_among(
    equal: Strategy, deals: Sequence[DealResult], seats: Collection[int], samples: int, run: Run
) -> dict[int, Estimate]:
    """For each seat, the sum of its hands' expected scores above par.

    `equal` takes all four seats and sets par too, so the sum owes nothing to how anyone played.
    """
    if not deals:
        return dict.fromkeys(seats, Estimate.of(0.0, 0.0))
    rules, by_seat = deals[0].rules, {}
    par, shares = _par(equal, rules, run.seed), len(deals) * len(rules.side_of(0))
    for seat in seats:
        keys = deal_keys(run.seed, f"review: cards of seat {seat}", range(len(deals))).tolist()
        views = (View(rules, deal.partitions[seat].hand, seat, deal.leader) for deal in deals)
        cases = list(zip(views, keys, strict=True))
        hands = run.map("Valuing the hands", lambda case: _worth(equal, samples, *case), cases)
        above_par = sum(each.value for each in hands) - shares * par.value
        stderr = math.hypot(shares * par.stderr, *(each.stderr for each in hands))
        by_seat[seat] = Estimate.of(above_par, stderr)
    return by_seat


def _worth(equal: Strategy, samples: int, view: View, key: int) -> Estimate:
    # The hand is arranged as the others are. At its best partition, every hand would look lucky.
    own = equal.arranger.new().arrange(view, generator(key))
    situation = Situation(view.hand, view.rules, (equal,) * (SEATS - 1), equal.player, view.place)
    return measure(situation, [own], own, samples, Run(key % 2**63))[0].worth


def _par(equal: Strategy, rules: Rules, seed: int) -> Estimate:
    """A seat's mean score. Bonuses and busts make it depend on the players."""
    tables, keys = tables_for(rules), deal_keys(seed, "review: par", range(_PAR_DEALS))
    hands, leaders = deal_hands(rules.deck, rules.cards, keys), np.zeros(len(keys), np.int64)
    _, groups = arrange_deals(tables, (equal.arranger.record,) * SEATS, hands, leaders, keys)
    played = play_deals(tables, (equal.player.record,) * SEATS, groups, leaders, keys)
    return Estimate.of_means(played.scores.mean(axis=1))

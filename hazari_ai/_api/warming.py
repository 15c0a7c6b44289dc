"""Loading, or on first use compiling, the kernels and tables that a server's requests will need."""

from hazari_ai._api.advice import UNKNOWN_TABLE, best_partition
from hazari_ai._api.authors import arrange, lay
from hazari_ai._api.game import play_deal, random_hand
from hazari_ai._api.moves import move
from hazari_ai._api.offer import Offer
from hazari_ai._api.registry import ARRANGERS
from hazari_ai._game.rules import PRESETS, Rules

_FEW = 16  # samples
_TOTALS = (0, 0, 0, 0)
_DEAL = ("AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543")


def warm_up(offer: Offer, threads: int | None) -> None:
    """Rules that need a training get it now."""
    quick = [name for name, entry in ARRANGERS.items() if not entry.simulates]
    all_rules = [*PRESETS.values(), offer.usual_rules, *(p.rules for p in offer.profiles.values())]
    for rules in dict.fromkeys(all_rules):
        hand = random_hand(rules=rules)
        for strategy in quick:
            arrange(hand, strategy, rules=rules, threads=threads)
        best_partition(hand, rules=rules, against=UNKNOWN_TABLE, threads=threads)
    hand = random_hand()
    best_partition(hand, against="greedy", play="thrifty", samples=_FEW, threads=threads)
    best_partition(hand, totals=_TOTALS, samples=_FEW, threads=threads)
    _warm_moves(threads)


def _warm_moves(threads: int | None) -> None:
    """The first move of a deal is read by sampling, and one of its last by listing."""
    deal = play_deal([arrange(hand, "equilibrium") for hand in _DEAL], rules=Rules())
    laid = [group for trick in deal.tricks for group in trick.groups]
    for turn in (0, len(laid) - 5):
        own = next(partition for partition in deal.partitions if laid[turn] in partition.groups)
        move(own, laid[:turn], samples=_FEW, threads=threads)
        lay(own, "equilibrium", laid[:turn], threads=threads)

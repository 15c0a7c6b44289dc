"""Deals played out by the plain rules."""

from hazari_ai._game.deal import Deal
from tests.support.rules import random_hands, random_partition


def random_deal(rng, rules, leader=0):
    """A deal of random partitions, before its first trick."""
    partitions = [random_partition(rng, hand, rules) for hand in random_hands(rng, rules)]
    return Deal(partitions, leader, rules)


def played_out(deal, choose=lambda legal: legal[0]):
    while not deal.is_over:
        deal.lay(choose(deal.legal()))
    return deal.result()

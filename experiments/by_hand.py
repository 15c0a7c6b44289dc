"""Shared by the experiments that measure hand by hand against `equilibrium`."""

from collections.abc import Sequence

import numpy as np

import hazari_ai as hz
from hazari_ai._advice.simulation import (
    OwnPartitions,
    Situation,
    play_for_scores,
    sample_deals,
    side_points,
)
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.dealing import deal_hands, deal_keys
from hazari_ai._engine.tables import tables_for
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import Resolver


def strategy(name: str, rules: hz.Rules) -> Strategy:
    return Resolver(rules).strategy(name)


def advised(
    hand: hz.Hand, table: hz.StrategyLike, rules: hz.Rules, samples: int | None, seed: int
) -> hz.Partition:
    options = {"rules": rules, "against": table, "samples": samples, "seed": seed}
    return hz.best_partition(hand, top=1, threads=1, **options).best


def points_at(
    table: hz.StrategyLike, partitions: Sequence[hz.Partition], deals: int, seed: int
) -> np.ndarray:
    """Each partition's mean against three of `table`, on common deals that chose none of them."""
    hand, rules = partitions[0].hand, partitions[0].rules
    resolver = Resolver(rules)
    situation = Situation(hand, rules, (resolver.strategy(table),) * 3, resolver.player(None))
    fresh = sample_deals(situation, seed, "report", range(deals))
    scores = play_for_scores(situation, OwnPartitions.of(partitions), fresh)
    return side_points(rules, scores).mean(axis=1)


def self_play(
    rules: hz.Rules, name: str, deals: int, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Keys, hands, picks and packed groups of deals among four copies, where seat 0 leads."""
    keys = deal_keys(seed, "findings", range(deals))
    hands, arranger = deal_hands(rules.deck, rules.cards, keys), strategy(name, rules).arranger
    leaders = np.zeros(deals, np.int64)
    return (
        keys,
        hands,
        *arrange_deals(tables_for(rules), [arranger.record] * 4, hands, leaders, keys),
    )

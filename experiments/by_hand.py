"""Shared by the experiments that measure hand by hand against `equilibrium`."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

import hazari_ai as hz
from hazari_ai._advice.choosing import choose
from hazari_ai._advice.simulation import (
    OwnPartitions,
    Situation,
    play_for_scores,
    sample_deals,
    side_points,
)
from hazari_ai._base.running import Run, on_threads
from hazari_ai._base.statistics import half_width
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.dealing import deal_hands, deal_keys
from hazari_ai._engine.tables import tables_for
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.resolver import Resolver

_Result = TypeVar("_Result")


def strategy(name: str, rules: hz.Rules) -> Strategy:
    return Resolver(rules).strategy(name)


def advised(hand: hz.Hand, table: Strategy, rules: hz.Rules, deals: int, seed: int) -> hz.Partition:
    """The evaluator's choice against three of `table`, from this many deals."""
    situation = Situation(hand, rules, (table,) * 3, Resolver(rules).player(None))
    candidates = find_candidates(hand, rules)
    return candidates.partition(choose(situation, candidates, deals, Run(seed)).best)


def points_at(
    table: Strategy, partitions: Sequence[hz.Partition], deals: int, seed: int
) -> np.ndarray:
    """Each partition's mean against three of `table`, on common deals that chose none of them."""
    hand, rules = partitions[0].hand, partitions[0].rules
    situation = Situation(hand, rules, (table,) * 3, Resolver(rules).player(None))
    fresh = sample_deals(situation, seed, "report", range(deals))
    scores = play_for_scores(situation, OwnPartitions.of(partitions), fresh)
    return side_points(rules, scores).mean(axis=1)


def for_each(work: Callable[[int], _Result], numbers: Iterable[int]) -> list[_Result]:
    with on_threads(None) as workers:
        return list(workers.map(work, numbers))


def interval(name: str, values: Sequence[float] | np.ndarray) -> dict[str, float]:
    """The mean of independent observations as the columns NAME, NAME_low and NAME_high."""
    count = len(values)
    mean = float(np.mean(values)) if count else np.nan
    half = half_width(np.std(values, ddof=1) / count**0.5, count) if count > 1 else np.nan
    return {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}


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

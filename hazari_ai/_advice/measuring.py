"""The figures of partitions, from deals that had no say in which of them is best."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from hazari_ai._advice.results import Reason, ScoredPartition, estimates_of
from hazari_ai._advice.simulation import (
    OwnPartitions,
    SampledDeals,
    Situation,
    match_chances,
    play_in_full,
    sample_deals,
    side_points,
)
from hazari_ai._base.running import Run, chunked
from hazari_ai._engine.advice import figures as kernels
from hazari_ai._engine.advice.reason import KINDS, NO_SLOT, REASON, find_reason
from hazari_ai._engine.jit import Array, Record, new_record
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.deal import ALL_INDI_SCORE
from hazari_ai._game.partition import Partition

_KEPT_CHUNKS = 64  # chunks of deals, enough for the default samples of any opponent


def measure(
    situation: Situation,
    partitions: Sequence[Partition],
    best: Partition,
    samples: int,
    run: Run,
    declaring: Partition | None = None,
) -> list[ScoredPartition]:
    """The figures of each partition, and last those of `declaring` All-Indi with it."""
    fresh = FreshDeals(situation, best, samples, run.seed)
    fresh.measure(partitions, run)
    declared = [fresh.declaring(declaring, run)] if declaring else []
    return [*map(fresh.scored, partitions), *declared]


class FreshDeals:
    """Deals on which partitions are measured against the best, and their figures so far.

    The deals are kept, since arranging the opponents' hands is most of the work. Each `attempt`
    has other deals.
    """

    def __init__(
        self, situation: Situation, best: Partition, samples: int, seed: int, attempt: int = 0
    ) -> None:
        self.situation, self.best, self.samples, self.attempt = situation, best, samples, attempt
        self._purpose, self._seed = "report" + " again" * attempt, seed
        self._deals = lru_cache(_KEPT_CHUNKS)(self._deal)
        self._figures: dict[Partition, Record] = {}

    @property
    def objective(self) -> int:
        return kernels.POINTS if self.situation.totals is None else kernels.MATCH

    def measure(self, partitions: Sequence[Partition], run: Run) -> None:
        new = [
            each for each in dict.fromkeys([self.best, *partitions]) if each not in self._figures
        ]
        if new:
            played = list(dict.fromkeys([self.best, *new]))
            self._figures.update(zip(played, self._play(played, False, run), strict=True))

    def declaring(self, partition: Partition, run: Run) -> ScoredPartition:
        return self._scored(partition, self._play([self.best, partition], True, run)[-1])

    def figures(self, partitions: Sequence[Partition]) -> Array:
        return np.array([self._figures[each] for each in partitions], kernels.FIGURES)

    def scored(self, partition: Partition) -> ScoredPartition:
        return self._scored(partition, self._figures[partition])

    def reason(self, other: Partition, is_given: bool) -> Reason:
        """Why the best is better than a partition that has been measured."""
        found, scored = new_record(REASON), self.scored(other)
        pair = self.figures([self.best, other])
        find_reason(tables_for(other.rules), pair[0], pair[1], scored.is_clearly_behind, found)

        def place(slot: int) -> int | None:
            return None if slot == NO_SLOT else min(int(slot), len(other.small))

        def places(bits: int) -> tuple[int, ...]:
            return tuple(at for at, slot in enumerate(_slots(other)) if bits >> slot & 1)

        return Reason(
            KINDS[found["kind"]],
            self.scored(self.best),
            scored,
            is_given,
            made=places(found["made"]),
            broken=places(found["broken"]),
            into_big=place(found["into_big"]),
            out_of_big=place(found["out_of_big"]),
            gainer=place(found["gainer"]),
            twins=tuple(place(found["twin"][slot]) for slot in _slots(other)),
        )

    def _deal(self, numbers: range) -> SampledDeals:
        return sample_deals(self.situation, self._seed, self._purpose, numbers)

    def _play(self, partitions: list[Partition], last_declares: bool, run: Run) -> Array:
        situation, own = self.situation, OwnPartitions.of(partitions)

        def play(numbers: range) -> tuple[Array, int]:
            deals, sums = self._deals(numbers), np.zeros((len(partitions), kernels.SUMS))
            scores, gains = play_in_full(situation, own, deals)
            if last_declares:
                scores[-1, :, 0] = ALL_INDI_SCORE
            objectives = [side_points(situation.rules, scores)]
            if situation.totals is not None:
                objectives.append(match_chances(situation, scores, deals.leaders, deals.keys))
            kernels.add_deals(np.array(objectives, float), np.ascontiguousarray(gains), sums)
            return sums, len(numbers)

        run.progress.start("Measuring on fresh deals", self.samples)
        total = np.zeros((len(partitions), kernels.SUMS))
        for sums, count in run.workers.map(
            play, chunked(range(self.samples), situation.chunk_deals)
        ):
            total += sums
            run.progress.advance(count)
        figures = np.zeros(len(partitions), kernels.FIGURES)
        for out, partition in zip(figures, partitions, strict=True):
            out["groups"] = pack_partition(partition)
            out["cards"][_slots(partition)] = [
                sum(1 << card for card in each) for each in partition
            ]
        kernels.estimate(total, self.samples, figures)
        return figures

    def _scored(self, partition: Partition, figures: Record) -> ScoredPartition:
        numbers: list[float] = []
        for objective in range(self.objective + 1):
            numbers += figures["worth"][objective].tolist() + figures["behind"][objective].tolist()
        return ScoredPartition(
            *estimates_of(numbers, self.samples, partition.rules),
            partition=partition,
            win_chances=tuple(figures["chances"][_slots(partition)].tolist()),
            group_points=tuple(figures["gains"][_slots(partition)].tolist()),
        )


def _slots(partition: Partition) -> list[int]:
    return [*range(len(partition.small)), BIG_SLOT]

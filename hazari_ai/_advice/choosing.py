"""Choosing among a hand's candidates: screen them all, and drive the race of the best.

A candidate is only ever dropped on its simulated score. `_engine/advice/race.py` picks the
candidates and the deals of each round, and this file plays them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._advice.simulation import (
    OwnPartitions,
    SampledDeals,
    Situation,
    play_for_scores,
    sample_deals,
    score_quickly,
    utilities_on,
)
from hazari_ai._base.running import Run, chunked
from hazari_ai._engine.advice import race as racing
from hazari_ai._engine.advice.ideas import best_all_indi
from hazari_ai._engine.candidates import Candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.tables import tables_for
from hazari_ai._game.partition import Partition

_MOST_DEALS = 65_536  # a race holds its deals in memory
# Screening takes 256 deals, or a sixteenth of the race's if that is more.
_SCREENING_DEALS, _SCREENING_SHARE = 256, 16


@dataclass(frozen=True)
class Chosen:
    ranked: list[int]  # the best candidate of each idea, from the best idea down
    totals: Array  # the screening's, for every candidate

    @property
    def best(self) -> int:
        return self.ranked[0]


def choose(
    situation: Situation,
    candidates: Candidates,
    deals: int,
    run: Run,
    include: Sequence[Partition] = (),
    wanted: int = 1,
) -> Chosen:
    """Race on at most this many deals, for the `wanted` best ideas.

    Partitions to `include` enter whatever the screening gave them.
    """
    tables, deals = tables_for(situation.rules), min(deals, _MOST_DEALS)
    screened = min(deals, max(_SCREENING_DEALS, deals // _SCREENING_SHARE))
    run.progress.start("Scoring every partition", screened)
    common = SampledDeals.joined(list(_dealt(situation, range(screened), run)))
    totals = score_quickly(situation, candidates, common.__getitem__, screened, run)

    included = np.array(candidates.numbers_of(include), np.int64)
    race = racing.new_race(candidates.groups, totals, len(included), wanted, deals)
    racing.start(tables, race, common.groups, included)
    run.progress.start("Racing the best", deals)
    while len(asked := race.asked[: race.state["asked"]]):
        first, end = int(race.state["first_deal"]), int(race.state["end_deal"])
        common = SampledDeals.joined([common, *_dealt(situation, range(len(common), end), run)])
        own = OwnPartitions.among(candidates, race.contenders["candidate"][asked])
        parts = (common[numbers] for numbers in chunked(range(first, end), situation.chunk_deals))
        for_each_part = run.workers.map(partial(_utilities, situation, own), parts)
        race.utilities[asked, first:end] = np.hstack(list(for_each_part))
        run.progress.advance(end - first if first else 0)
        racing.tell(tables, race)
    return Chosen(race.asked[: racing.finish(race)].tolist(), totals)


def _dealt(situation: Situation, numbers: range, run: Run) -> Iterator[SampledDeals]:
    sample = partial(sample_deals, situation, run.seed, "choose")
    for part in run.workers.map(sample, chunked(numbers, situation.chunk_deals)):
        run.progress.advance(0)  # this lets a listener stop slow work
        yield part


def _utilities(situation: Situation, own: OwnPartitions, deals: SampledDeals) -> Array:
    return utilities_on(situation, play_for_scores(situation, own, deals), deals)


def best_to_declare(candidates: Candidates, chosen: Chosen) -> Partition | None:
    """The best partition with which All-Indi could be declared, if the rules and hand allow."""
    if not candidates.rules.all_indi:
        return None
    best = best_all_indi(tables_for(candidates.rules), candidates.groups, chosen.totals)
    return candidates.partition(best) if best >= 0 else None

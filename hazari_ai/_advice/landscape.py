"""What every valid partition of a hand is worth, to show where a piece of advice stands."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._advice.results import Advice
from hazari_ai._advice.sampling import sample_deals
from hazari_ai._advice.scoring import Run, score_every, score_quickly
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.tables import pack_partition

_MOST_QUICK_DEALS = 4096
_MOST_PLAYED_DEALS = 256  # each costs a playout of some 30,000 candidates


@dataclass(frozen=True)
class Landscape:
    points: Array  # by valid partition
    deals: int
    has_stand_ins: bool  # whether `thrifty` stood in for players written in Python


def landscape_of(advice: Advice, run: Run) -> Landscape:
    """Each partition's points: the best's, as advised, less its gap to the best on common deals.

    Luck in these few deals lifts or sinks all partitions together. Taking gaps cancels that, and
    puts the landscape on the scale of the advice.
    """
    situation = advice._situation
    candidates = find_candidates(situation.hand, situation.rules)
    has_stand_ins = not situation.players_are_compiled
    is_quick = situation.is_quickly_scored or has_stand_ins
    deals = min(advice.samples, _MOST_QUICK_DEALS if is_quick else _MOST_PLAYED_DEALS)
    if has_stand_ins:
        run.progress.start("Scoring every partition", deals)
        sample = partial(sample_deals, situation, run.seed, "all")
        means = score_quickly(situation, candidates, sample, deals, run).totals / deals
    else:
        means = score_every(situation, candidates, deals, run).mean
    (best,) = np.flatnonzero((candidates.groups == pack_partition(advice.best)).all(axis=1))
    points = advice.ranked[0].points + means - means[best]
    return Landscape(points[candidates.candidate_of], deals, has_stand_ins)

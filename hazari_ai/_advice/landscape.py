"""How far every valid partition of a hand is behind the one that was advised."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._advice.results import Advice
from hazari_ai._advice.sampling import sample_deals
from hazari_ai._advice.scoring import Run, score_every, score_quickly
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.tables import pack_partition
from hazari_ai._game.cards import SEATS

_MOST_DEALS = 4096
# Where each candidate needs a playout of its own on every deal: a few seconds' worth.
_PLAYOUTS = 4_000_000
_FEWEST_PLAYED_DEALS = 64


@dataclass(frozen=True)
class Landscape:
    behind: Array  # points, by valid partition
    deals: int
    has_stand_ins: bool  # whether `thrifty` stood in for players written in Python


def landscape_of(advice: Advice, run: Run) -> Landscape:
    """Gaps and not points, since luck in a few deals lifts or sinks good partitions together."""
    situation = advice._situation
    candidates = find_candidates(situation.hand, situation.rules)
    has_stand_ins = not situation.players_are_compiled
    deals = min(advice.samples, _MOST_DEALS)
    if not (situation.is_quickly_scored or has_stand_ins):
        affordable = _PLAYOUTS // len(candidates) // SEATS * SEATS  # each seat equally often
        deals = min(deals, max(affordable, _FEWEST_PLAYED_DEALS))
    if has_stand_ins:
        run.progress.start("Scoring every partition", deals)
        sample = partial(sample_deals, situation, run.seed, "all")
        means = score_quickly(situation, candidates, sample, deals, run).totals / deals
    else:
        means = score_every(situation, candidates, deals, run).mean
    (best,) = np.flatnonzero((candidates.groups == pack_partition(advice.best)).all(axis=1))
    return Landscape(means[best] - means[candidates.candidate_of], deals, has_stand_ins)

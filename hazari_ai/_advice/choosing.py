"""Choosing a hand's best candidates. A candidate is only ever dropped on its simulated score.

Where the quick scorer is exact, it decides. Elsewhere it runs a first heat over all candidates,
and those that come through are raced in real playouts on common deals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._advice.playouts import Lineup, play_for_scores, side_points
from hazari_ai._advice.racing import race, real_choices
from hazari_ai._advice.sampling import SampledDeals, sample_deals, view_at_start
from hazari_ai._advice.scoring import QuickScores, Run, score_quickly
from hazari_ai._advice.situation import Situation
from hazari_ai._engine.candidates import Candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SMALL_STRENGTHS
from hazari_ai._engine.streams import generator
from hazari_ai._engine.tables import shares_beaten
from hazari_ai._engine.workers import chunked
from hazari_ai._game.cards import SEATS
from hazari_ai._game.partition import Partition

MAX_RACE_DEALS = 16_384  # a race holds its deals in memory
_HEAT_DEALS = 512
_ENTRANTS = 96
_GRADES = 24  # how finely the heat tells one kind of partition from another
_TELLING_DEALS, _TELLING_DEALS_IN_PYTHON = 512, 64


@dataclass(frozen=True)
class Choice:
    ranked: list[int]  # candidates, the best first; of those that scored alike, only one
    quick_totals: Array  # of every candidate


def choose(
    situation: Situation,
    candidates: Candidates,
    top: int,
    deals: int,
    run: Run,
    seeded: Sequence[Partition] = (),
) -> Choice:
    """The `top` best on this many deals. `seeded` partitions enter a race without a heat."""
    if situation.is_quickly_scored:
        return _choose_quickly(situation, candidates, top, deals, run)
    return _choose_by_race(situation, candidates, top, min(deals, MAX_RACE_DEALS), run, seeded)


def _choose_quickly(
    situation: Situation, candidates: Candidates, top: int, deals: int, run: Run
) -> Choice:
    telling = min(deals, _TELLING_DEALS if situation.is_compiled else _TELLING_DEALS_IN_PYTHON)
    kept: dict[int, SampledDeals] = {}  # the first chunks, so that they are arranged only once

    def sample(numbers: range) -> SampledDeals:
        chunk = sample_deals(situation, run.seed, "choose", numbers)
        if numbers.start < telling:
            kept[numbers.start] = chunk
        return chunk

    run.progress.start("Scoring every partition", deals)
    scores = score_quickly(situation, candidates, sample, deals, run)
    if top == 1:
        return Choice([int(scores.totals.argmax())], scores.totals)
    first = SampledDeals.joined([kept[start] for start in sorted(kept)])[range(telling)]
    return Choice(_best_apart(situation, candidates, scores, first, top), scores.totals)


def _choose_by_race(
    situation: Situation,
    candidates: Candidates,
    top: int,
    deals: int,
    run: Run,
    seeded: Sequence[Partition],
) -> Choice:
    run.progress.start("Dealing and arranging", deals)
    sample, parts = partial(sample_deals, situation, run.seed, "choose"), []
    for part in run.workers.map(sample, chunked(range(deals), situation.chunk_deals)):
        parts.append(part)
        run.progress.advance(len(part))
    common = SampledDeals.joined(parts)
    heat_deals = min(deals, max(_HEAT_DEALS, deals // 4))
    run.progress.start("Scoring every partition", heat_deals)
    scores = score_quickly(situation, candidates, common.__getitem__, heat_deals, run)
    seeds = candidates.numbers_of([*seeded, *_opponents_picks(situation)])
    entrants = _entrants(candidates, scores, common, max(_race_width(situation), 8 * top), seeds)
    ranked = race(situation, candidates, entrants, scores.totals, common, top, run)
    return Choice(ranked, scores.totals)


def _opponents_picks(situation: Situation) -> list[Partition]:
    """What the first opponent would make of the hand, if it is quick to ask."""
    opponent = situation.against[0]
    if not opponent.is_compiled:
        return []
    leader = (1 - (situation.place or 2)) % SEATS
    view = view_at_start(situation, situation.hand, 0, leader)
    return [opponent.arranger.new().arrange(view, generator(0))]


def _best_apart(
    situation: Situation, candidates: Candidates, scores: QuickScores, deals: SampledDeals, top: int
) -> list[int]:
    """The quick scorer's best real choices. It has only totals, so these deals tell them apart."""
    looked_at = 32 * top
    while True:
        rows = _best_distinct(scores, looked_at)
        results = play_for_scores(situation, Lineup(candidates.groups[rows]), deals)
        apart = real_choices(side_points(situation.rules, results), np.arange(len(rows)), top)
        if len(apart) == top or len(rows) < looked_at:
            return [int(row) for row in rows[apart]]
        looked_at *= 4


def _race_width(situation: Situation) -> int:
    """Wider where the heat's points say less about the aim, and where playouts are cheap."""
    other_aim = situation.totals is not None or situation.rules.bust_penalty > 0
    return _ENTRANTS * (4 if other_aim and situation.is_compiled else 1)


def _best_distinct(scores: QuickScores, count: int) -> Array:
    """The best candidates, taking only the first of any that scored alike."""
    totals, looked_at = scores.totals, 16 * count
    while True:
        cut = max(len(totals) - looked_at, 0)
        rows = np.flatnonzero(totals >= np.partition(totals, cut)[cut])
        rows = rows[np.argsort(-totals[rows], kind="stable")]
        distinct = rows[np.sort(np.unique(scores.signatures[rows], return_index=True)[1])]
        if len(distinct) >= count or cut == 0:
            return distinct[:count]
        looked_at *= 8


def _entrants(
    candidates: Candidates, scores: QuickScores, deals: SampledDeals, count: int, seeds: list[int]
) -> Array:
    """The heat's best, and the best of each other kind of partition.

    The heat's very best are mostly one idea with the junk moved about, and its stand-in players
    may favour the wrong idea. So most places go down the heat's ranking, passing over only those
    that an earlier one matches or beats in every group.
    """
    rivals = deals.groups[:, 1:]
    small = shares_beaten(rivals[..., :BIG_SLOT], SMALL_STRENGTHS)
    big = shares_beaten(rivals[..., BIG_SLOT], BIG_STRENGTHS)
    shares = zip((small, small, small, big), candidates.strengths.T, strict=True)
    # A byte a slot, so that one subtraction compares all four.
    grades = np.zeros(len(candidates), np.uint32)
    for share, strengths in shares:
        grades = grades << 8 | (share * _GRADES).astype(np.uint32).take(strengths)
    guard, rows, totals = np.uint32(0x80808080), np.arange(len(candidates)), scores.totals
    kinds: list[int] = []
    while len(rows) and len(kinds) < count * 2 // 3:
        best = totals.argmax()
        kinds.append(rows[best])
        stronger_somewhere = np.flatnonzero((grades[best] | guard) - grades & guard != guard)
        rows, totals = rows[stronger_somewhere], totals[stronger_somewhere]
        grades = grades[stronger_somewhere]
    entrants = np.array(
        list(dict.fromkeys([*seeds, *kinds, *_best_distinct(scores, count)]))[:count]
    )
    return entrants[np.argsort(-scores.totals[entrants], kind="stable")]

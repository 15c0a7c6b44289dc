"""Choosing a hand's best candidates. A candidate is only ever dropped on its simulated score.

Where the quick scorer is exact, it decides. Elsewhere it runs a first heat over all candidates,
and those that come through are raced in real playouts on common deals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._advice.playouts import Lineup, merits, play_for_scores, side_points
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
_FIRST_ROUND_DEALS = 32
_ROUNDS = 5
_ENTRANTS = 96
_GRADES = 24  # how finely the heat tells one kind of partition from another
_ALIKE = 0.01  # choices that score differently on no more than this share of deals are one
_TELLING_DEALS = 512
_HOPE = 1.5  # standard errors that a candidate is given the benefit of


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
    sample = partial(sample_deals, situation, run.seed, "choose")
    if situation.is_quickly_scored:
        run.progress.start("Scoring every partition", deals)
        scores = score_quickly(situation, candidates, sample, deals, run)
        if top == 1:
            return Choice([int(scores.totals.argmax())], scores.totals)
        telling = sample(range(min(deals, _TELLING_DEALS if situation.is_compiled else 64)))
        return Choice(_best_apart(situation, candidates, scores, telling, top), scores.totals)
    deals = min(deals, MAX_RACE_DEALS)
    run.progress.start("Dealing and arranging", deals)
    parts = []
    for part in run.workers.map(sample, chunked(range(deals), chunk_size(situation))):
        parts.append(part)
        run.progress.advance(len(part))
    common = SampledDeals.joined(parts)
    heat_deals = min(deals, max(_HEAT_DEALS, deals // 4))
    run.progress.start("Scoring every partition", heat_deals)
    scores = score_quickly(situation, candidates, common.__getitem__, heat_deals, run)
    seeds = candidates.numbers_of([*seeded, *_opponents_picks(situation)])
    entrants = _entrants(candidates, scores, common, max(_race_width(situation), 8 * top), seeds)
    return Choice(_race(situation, candidates, entrants, common, top, run), scores.totals)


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
        apart = _real_choices(side_points(situation.rules, results), np.arange(len(rows)), top)
        if len(apart) == top or len(rows) < looked_at:
            return [int(row) for row in rows[apart]]
        looked_at *= 4


def _real_choices(results: Array, ranked: Array, count: int) -> list[int]:
    """The first rows of a ranking, leaving out any that nearly always scores as a better one."""
    kept: list[int] = []
    while len(ranked) and len(kept) < count:
        kept.append(ranked[0])
        differing = np.count_nonzero(results[ranked] != results[ranked[0]], axis=1)
        ranked = ranked[differing > _ALIKE * results.shape[1]]
    return kept


def chunk_size(situation: Situation) -> int:
    """Deals in one piece of work: few enough that Ctrl-C is answered at once."""
    return 256 if situation.is_compiled else 1 if situation.is_slow else 8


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


def _race(
    situation: Situation,
    candidates: Candidates,
    runners: Array,
    deals: SampledDeals,
    top: int,
    run: Run,
) -> list[int]:
    """Each round doubles the deals and halves the field."""
    ends = {max(len(deals) >> halvings, _FIRST_ROUND_DEALS) for halvings in range(_ROUNDS)}
    results = np.empty((len(runners), 0))
    run.progress.start("Racing the best", len(deals))
    for end in sorted({min(end, len(deals)) for end in ends}):
        if results.size:
            kept = _survivors(results, max(len(runners) // 2, top + 3), top)
            runners, results = runners[kept], results[kept]
        lineup = Lineup.among(situation, candidates, runners)
        numbers = range(results.shape[1], end)
        results = np.hstack([results, *_play_round(situation, lineup, deals, numbers, run)])
    return [int(runners[row]) for row in _real_choices(results, _ranked_distinct(results), top)]


def _play_round(
    situation: Situation, lineup: Lineup, deals: SampledDeals, numbers: range, run: Run
) -> list[Array]:
    def play(chunk: range) -> Array:
        part = deals[chunk]
        return merits(situation, play_for_scores(situation, lineup, part), part.leaders, part.keys)

    size = min(chunk_size(situation), -(-len(numbers) // run.workers.count))
    parts = []
    for part in run.workers.map(play, chunked(numbers, size)):
        parts.append(part)
        run.progress.advance(part.shape[1])
    return parts


def _ranked_distinct(results: Array) -> Array:
    """Rows from the best mean down, leaving out any that equals an earlier one on every deal."""
    first_rows = {row.tobytes(): at for at, row in reversed(list(enumerate(results)))}
    rows = np.sort(list(first_rows.values()))
    ranked: Array = rows[np.argsort(-results[rows].sum(axis=1), kind="stable")]
    return ranked


def _survivors(results: Array, count: int, top: int) -> Array:
    """The leaders, then those with the best hope of passing the first of them."""
    ranked = _ranked_distinct(results)
    gaps = results[ranked] - results[ranked[0]]
    hopes = gaps.mean(axis=1) + _HOPE * gaps.std(axis=1) / np.sqrt(results.shape[1])
    hopeful = ranked[np.argsort(-hopes, kind="stable")]
    order = dict.fromkeys(
        [*_real_choices(results, ranked, top + 1), *hopeful, *range(len(results))]
    )
    return np.sort(list(order)[:count])

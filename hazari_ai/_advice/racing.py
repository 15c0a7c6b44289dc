"""Racing candidates in real playouts on common deals, with more deals for those still in."""

from dataclasses import replace

import numpy as np

from hazari_ai._advice.playouts import Lineup, merits, play_for_scores
from hazari_ai._advice.sampling import SampledDeals
from hazari_ai._advice.scoring import Run
from hazari_ai._advice.situation import Situation
from hazari_ai._engine.candidates import Candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT
from hazari_ai._engine.progress import SILENT
from hazari_ai._engine.workers import chunked

_FIRST_ROUND_DEALS = 32
_ROUNDS = 5
_LATE_ROUND, _LATE_ENTRANTS = 1, 24  # after this round, counted from 0, so many join
_ALIKE = 0.01  # choices that score differently on no more than this share of deals are one
_SLIGHT = 0.02  # a mean gap of this many standard deviations, about a point, is not worth a line
_HOPE = 1.5  # standard errors that a candidate is given the benefit of


def race(
    situation: Situation,
    candidates: Candidates,
    entrants: Array,
    heat_totals: Array,
    deals: SampledDeals,
    top: int,
    run: Run,
) -> list[int]:
    """Each round doubles the deals and halves the field."""
    ends = {max(len(deals) >> halvings, _FIRST_ROUND_DEALS) for halvings in range(_ROUNDS)}
    runners, results = entrants, np.empty((len(entrants), 0))
    fields = []  # the runners and results of each round
    run.progress.start("Racing the best", len(deals))
    for number, end in enumerate(sorted({min(end, len(deals)) for end in ends})):
        if number:
            kept = _survivors(results, max(len(entrants) >> number, top + 3), top)
            runners, results = runners[kept], results[kept]
        numbers = range(results.shape[1], end)
        results = np.hstack([results, _play(situation, candidates, runners, deals, numbers, run)])
        if number == _LATE_ROUND:
            leader = runners[results.sum(axis=1).argmax()]
            late = _relatives(candidates, leader, heat_totals, entrants)
            if len(late):
                quietly = replace(run, progress=SILENT)
                caught_up = _play(situation, candidates, late, deals, range(end), quietly)
                runners, results = np.append(runners, late), np.vstack([results, caught_up])
        fields.append((runners, results))
    return _worth_listing(fields, top)


def _worth_listing(fields: list[tuple[Array, Array]], top: int) -> list[int]:
    """The finalists, then those who went out last, without slight variations of a better one."""
    listed: dict[int, Array] = {}
    seen: set[int] = set()
    for runners, results in reversed(fields):
        for row in _ranked_distinct(results):
            own, runner = results[row], int(runners[row])
            if runner not in seen and not any(_is_slight(own, each) for each in listed.values()):
                listed[runner] = own
                if len(listed) == top:
                    return list(listed)
        seen.update(runners.tolist())
    return list(listed)


def _is_slight(own: Array, better: Array) -> bool:
    """Whether two rows of results hardly differ, on the deals that both have played."""
    common = better[: len(own)]
    return bool(_is_alike(own, common) or np.abs(own - common).mean() <= _SLIGHT * better.std())


def _is_alike(results: Array, better: Array) -> Array:
    """For a row of results, or for each of several: whether it nearly always equals `better`."""
    alike: Array = np.count_nonzero(results != better, axis=-1) <= _ALIKE * len(better)
    return alike


def _relatives(candidates: Candidates, leader: int, heat_totals: Array, entrants: Array) -> Array:
    """The heat's best of those that split two of the leader's groups in another way.

    The heat's players ignore junk, so it lets few of these in. Real players read what is laid, and
    where the junk goes can be worth a point or two.
    """
    own, slots = candidates.groups[leader], candidates.groups.T
    shared = (slots[BIG_SLOT] == own[BIG_SLOT]).astype(np.uint8)
    for groups in slots[:BIG_SLOT]:
        shared += (groups == own[0]) | (groups == own[1]) | (groups == own[2])
    shared[entrants] = 0
    rows = np.flatnonzero(shared >= 2)
    return rows[np.argsort(-heat_totals[rows], kind="stable")][:_LATE_ENTRANTS]


def _play(
    situation: Situation,
    candidates: Candidates,
    runners: Array,
    deals: SampledDeals,
    numbers: range,
    run: Run,
) -> Array:
    """[runner, deal]: merits on these of the deals."""
    lineup = Lineup.among(situation, candidates, runners)

    def play(chunk: range) -> Array:
        part = deals[chunk]
        return merits(situation, play_for_scores(situation, lineup, part), part.leaders, part.keys)

    size = min(situation.chunk_deals, -(-len(numbers) // run.workers.count))
    parts = []
    for part in run.workers.map(play, chunked(numbers, size)):
        parts.append(part)
        run.progress.advance(part.shape[1])
    return np.hstack(parts)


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
    order = dict.fromkeys([*real_choices(results, ranked, top + 1), *hopeful, *range(len(results))])
    return np.sort(list(order)[:count])


def real_choices(results: Array, ranked: Array, count: int) -> list[int]:
    """The first rows of a ranking, leaving out any that nearly always scores as a better one."""
    kept: list[int] = []
    while len(ranked) and len(kept) < count:
        kept.append(ranked[0])
        ranked = ranked[~_is_alike(results[ranked], results[ranked[0]])]
    return kept

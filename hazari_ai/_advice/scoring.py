"""A simulated score for every candidate of a hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from hazari_ai._advice.playouts import Lineup, play_for_scores, side_points
from hazari_ai._advice.sampling import SampledDeals, sample_deals
from hazari_ai._advice.situation import Situation
from hazari_ai._advice.tally import Tally, add_up
from hazari_ai._engine import quick
from hazari_ai._engine.candidates import Candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.progress import SILENT, Progress
from hazari_ai._engine.tables import tables_for
from hazari_ai._engine.workers import SERIAL, Workers, chunked

_BATCHES = 32  # at least this many, where there are the deals, so that errors are well estimated
_BATCH_DEALS = 128
_CHUNK_PLAYOUTS = 1 << 18


@dataclass(frozen=True)
class Run:
    """How an evaluation is run. Only the seed bears on its result."""

    seed: int = 0
    workers: Workers = SERIAL
    progress: Progress = SILENT


@dataclass(frozen=True)
class QuickScores:
    totals: Array  # by candidate
    signatures: Array  # equal for candidates that scored alike in every batch


def score_every(situation: Situation, candidates: Candidates, samples: int, run: Run) -> Tally:
    """Every candidate's points under the real players, on the same deals."""
    run.progress.start("Scoring every partition", samples)
    sample = partial(sample_deals, situation, run.seed, "all")
    if not situation.is_quickly_scored:
        return _score_by_playouts(situation, candidates, sample, samples, run)
    field = quick.lay_out(tables_for(situation.rules), candidates.groups)
    # Whole rounds of the four places, or the places would show as noise between the batches.
    size = min(_BATCH_DEALS, samples // _BATCHES // 4 * 4) or 1
    batches = _quick_batches(situation, field, sample, chunked(range(samples), size), run)
    return add_up(Tally.of_batch(*batch) for batch in batches)[_inverse(field.order)]


def score_quickly(
    situation: Situation,
    candidates: Candidates,
    sample: Callable[[range], SampledDeals],
    deals: int,
    run: Run,
) -> QuickScores:
    """Points without busts, with `thrifty` standing in for players that do more than compare."""
    field = quick.lay_out(tables_for(situation.rules), candidates.groups)
    totals, signatures = np.zeros((2, len(candidates)), np.int64)
    chunks = chunked(range(deals), 4 if situation.is_slow else _BATCH_DEALS)
    for batch, _ in _quick_batches(situation, field, sample, chunks, run):
        totals += batch
        signatures = signatures * 1_000_003 + batch
    as_given = _inverse(field.order)
    return QuickScores(totals[as_given], signatures[as_given])


def _quick_batches(
    situation: Situation,
    field: quick.Field,
    sample: Callable[[range], SampledDeals],
    chunks: Iterator[range],
    run: Run,
) -> Iterator[tuple[Array, int]]:
    tables, thrifty = tables_for(situation.rules), situation.thrifty_seats

    def score(numbers: range) -> tuple[Array, int]:
        deals = sample(numbers)
        return quick.score_batch(tables, thrifty, field, deals.groups, deals.leaders), len(deals)

    for totals, deals in run.workers.map(score, chunks):
        run.progress.advance(deals)
        yield totals, deals


def _score_by_playouts(
    situation: Situation,
    candidates: Candidates,
    sample: Callable[[range], SampledDeals],
    samples: int,
    run: Run,
) -> Tally:
    lineup = Lineup.among(situation, candidates, np.arange(len(candidates)))
    size = max(_CHUNK_PLAYOUTS // len(candidates), 1) if situation.is_compiled else 1

    def score(numbers: range) -> Tally:
        scores = play_for_scores(situation, lineup, sample(numbers))
        return Tally.of_deals(side_points(situation.rules, scores))

    return add_up(run.workers.map(score, chunked(range(samples), size)), run.progress)


def _inverse(order: Array) -> Array:
    inverse = np.empty_like(order)
    inverse[order] = np.arange(len(order))
    return inverse

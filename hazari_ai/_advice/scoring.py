"""A simulated score for every valid partition of a hand: as a table, or for a histogram."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from hazari_ai._advice.evaluator import estimate_seconds, in_words
from hazari_ai._advice.results import Advice, AllLosses
from hazari_ai._advice.simulation import (
    BATCH_DEALS,
    OwnPartitions,
    Situation,
    play_for_scores,
    quick_batches,
    sample_deals,
    score_quickly,
    side_points,
)
from hazari_ai._base.running import Run, chunked
from hazari_ai._base.statistics import Moments, add_up
from hazari_ai._engine import tables
from hazari_ai._engine.advice import screening
from hazari_ai._engine.advice.figures import TRICK_POINTS
from hazari_ai._engine.candidates import Candidates, find_candidates
from hazari_ai._engine.jit import Array
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SMALL_STRENGTHS
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._strategies.base import Speed

if TYPE_CHECKING:
    from pandas import DataFrame


_BATCHES = 32  # at least this many, where there are the deals, so that errors are well estimated
_CHUNK_PLAYOUTS = 1 << 18
_WARNING_SECONDS = 3  # a longer wait is announced
_PROXY_DEALS = 12  # times as many as every candidate plays
_GRADES, _GRADING_DEALS = 128, 512  # steps of strength, and the deals that set them
_MOST_DEALS = 4096  # for a landscape
# Where a landscape needs playouts: a few seconds' worth of them, but at least this many deals.
_PLAYOUTS, _FEWEST_PLAYED_DEALS = 4_000_000, 64


def default_table_samples(situation: Situation) -> int:
    """Deals for `score_table`: fewer where some 30,000 candidates each need playouts."""
    if situation.is_quickly_scored:
        return situation.default_samples
    if _has_proxies(situation):
        return 256
    return min(512, situation.default_samples) if situation.playing_speed is Speed.COMPILED else 4


def score_table(situation: Situation, samples: int, run: Run) -> DataFrame:
    """The best first. The same deals rank and score, so the top scores are biased upwards."""
    from pandas import DataFrame

    candidates = find_candidates(situation.hand, situation.rules)
    if not (situation.is_quickly_scored and situation.speed is Speed.COMPILED):
        playouts = 0 if situation.is_quickly_scored else samples * len(candidates)
        seconds = estimate_seconds(situation, candidates, samples, playouts)
        seconds /= run.workers.count if situation.speed is Speed.COMPILED else 1
        if seconds > _WARNING_SECONDS:
            run.progress.note(f"Scoring every partition takes {in_words(seconds)}.")
    means, errors = _points_of_every(situation, candidates, samples, run)
    order = np.argsort(-means[candidates.candidate_of], kind="stable")
    rows = candidates.candidate_of[order]
    texts = _texts(candidates, candidates.picks[order])
    return DataFrame({"partition": texts, "points": means[rows], "stderr": errors[rows]})


def _points_of_every(
    situation: Situation, candidates: Candidates, samples: int, run: Run
) -> tuple[Array, Array]:
    """Means and errors. Where playouts are the cost, a few proxies play many more deals.

    A candidate's points are then its proxy's, plus what it gains on the proxy on the common deals.
    """
    # A poor partition may take no trick in the whole sample, which does not make its 0 certain.
    missed = TRICK_POINTS / samples
    if not _has_proxies(situation):
        moments = score_every(situation, candidates, samples, run)
        return moments.mean, np.hypot(moments.stderr, missed)
    proxies, proxy_of = _find_proxies(situation, candidates, run)
    run.progress.start("Scoring every partition", samples)
    everyone = np.arange(len(candidates))
    gaps = _play_out(situation, candidates, everyone, "all", samples, run, proxies[proxy_of])
    run.progress.start("Scoring their proxies", more := samples * _PROXY_DEALS)
    points = _play_out(situation, candidates, proxies, "proxies", more, run)[proxy_of]
    lowest = -situation.rules.bust_penalty * len(situation.rules.side_of(0))
    errors = np.sqrt(points.stderr**2 + gaps.stderr**2 + missed**2 / _PROXY_DEALS)
    return (points.mean + gaps.mean).clip(min=lowest), errors


def _has_proxies(situation: Situation) -> bool:
    is_many = situation.rules.cards == tables.MAX_CARDS  # ten cards have few candidates to a proxy
    return is_many and situation.speed is Speed.COMPILED and not situation.is_quickly_scored


def _find_proxies(situation: Situation, candidates: Candidates, run: Run) -> tuple[Array, Array]:
    """Candidates to stand for those whose groups are about as strong, and which stands for each."""
    deals = sample_deals(situation, run.seed, "grades", range(_GRADING_DEALS))
    # The steps are finest where strength matters most.
    small = tables.shares_beaten(deals.groups[:, 1:, :BIG_SLOT], SMALL_STRENGTHS) ** 2 * _GRADES
    big = (
        np.sqrt(tables.shares_beaten(deals.groups[:, 1:, BIG_SLOT].max(axis=1), BIG_STRENGTHS))
        * _GRADES
        / 2
    )
    grades = np.zeros(len(candidates), np.int64)
    for grade, strengths in zip((small, small, small, big), candidates.strengths.T, strict=True):
        grades = grades * (_GRADES + 1) + grade.astype(int)[strengths]
    _, proxy_of, sizes = np.unique(grades, return_inverse=True, return_counts=True)
    by_grade = np.lexsort((*candidates.strengths.T, proxy_of))
    return by_grade[sizes.cumsum() - (sizes + 1) // 2], proxy_of


def _texts(candidates: Candidates, picks: Array) -> list[str]:
    """Each partition's machine-readable text. Each distinct group is formatted only once."""
    by_pick = np.empty(tables.PICKS, object)
    for pick in np.unique(picks):
        by_pick[pick] = "".join(
            str(Group(cards)) for cards in tables.groups_of(candidates.hand, pick[None])
        )
    slots = [*range(candidates.rules.small_groups), BIG_SLOT]
    return [" | ".join(groups) for groups in by_pick[picks[:, slots]].tolist()]


def all_losses_of(advice: Advice, run: Run) -> AllLosses:
    """How far every valid partition is behind the advised one.

    Good partitions share their luck on a sample of deals, so gaps are less noisy than points.
    """
    situation = advice._situation
    candidates = find_candidates(situation.hand, situation.rules)
    has_surrogates = situation.playing_speed < Speed.COMPILED
    deals = min(advice.samples, _MOST_DEALS)
    if not (situation.is_quickly_scored or has_surrogates):
        affordable = _PLAYOUTS // len(candidates) // SEATS * SEATS  # each seat equally often
        deals = min(deals, max(affordable, _FEWEST_PLAYED_DEALS))
    if has_surrogates:
        run.progress.start("Scoring every partition", deals)
        sample = partial(sample_deals, situation, run.seed, "all")
        means = score_quickly(situation, candidates, sample, deals, run) / deals
    else:
        means = score_every(situation, candidates, deals, run).mean
    (best,) = np.flatnonzero((candidates.groups == tables.pack_partition(advice.best)).all(axis=1))
    return AllLosses(means[best] - means[candidates.candidate_of], deals, has_surrogates)


def score_every(situation: Situation, candidates: Candidates, samples: int, run: Run) -> Moments:
    """Every candidate's points under the real players, on the same deals."""
    run.progress.start("Scoring every partition", samples)
    if not situation.is_quickly_scored:
        return _play_out(situation, candidates, np.arange(len(candidates)), "all", samples, run)
    sample = partial(sample_deals, situation, run.seed, "all")
    layout = screening.index_candidates(tables.tables_for(situation.rules), candidates.groups)
    # A multiple of 4, so that every batch has the same mix of leaders, which then adds no variance.
    size = min(BATCH_DEALS, samples // _BATCHES // 4 * 4) or 1
    batches = quick_batches(situation, layout, sample, chunked(range(samples), size), run)
    return add_up(Moments.of_batch(*batch) for batch in batches)


def _play_out(
    situation: Situation,
    candidates: Candidates,
    numbers: Array,
    purpose: str,
    samples: int,
    run: Run,
    less: Array | None = None,
) -> Moments:
    """The points of the candidates with these numbers, each `less` another row's, if given."""
    # Neighbours that share groups draw the same replies, which the kernel then has in its memory.
    order = np.lexsort(candidates.groups[numbers].T[[2, 1, 0, BIG_SLOT]])
    own, as_given = OwnPartitions.among(candidates, numbers[order]), np.argsort(order)
    size = min(max(_CHUNK_PLAYOUTS // len(numbers), 1), situation.chunk_deals)

    def score(chunk: range) -> Moments:
        scores = play_for_scores(situation, own, sample_deals(situation, run.seed, purpose, chunk))
        points = side_points(situation.rules, scores).take(as_given, axis=0)
        return Moments.of_deals(points if less is None else points - points[less])

    chunks = chunked(range(samples), size if situation.speed >= Speed.BATCHED else 1)
    return add_up(run.workers.map(score, chunks), run.progress)

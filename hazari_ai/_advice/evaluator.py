"""Advice for one hand: choose on one set of deals, and report from another.

The best of many noisy scores is too high, so no reported figure comes from the deals that chose.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hazari_ai._advice.choosing import best_to_declare, choose
from hazari_ai._advice.measuring import FreshDeals
from hazari_ai._advice.results import Advice, AtTable, Tables
from hazari_ai._advice.simulation import OwnPartitions, Situation, play_in_full, sample_deals
from hazari_ai._base.running import Run
from hazari_ai._base.statistics import half_width
from hazari_ai._base.workers import Workers
from hazari_ai._engine.advice.figures import list_ideas, overtaker
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.candidates import Candidates, find_candidates, to_partition
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.partition import Partition
from hazari_ai._strategies.base import Role, Speed, Strategy, opponents_text
from hazari_ai._strategies.baselines import Greedy

_FEWEST_IDEAS = 5  # are measured, so that asking for fewer cannot change the winner
_SPARE_IDEAS = 2  # are raced besides, since two may turn out to be one
_FEWEST_RACE_DEALS = 1024  # where they are cheap
_RACE_PLAYOUTS_A_DEAL = 16  # roughly; it serves only to estimate the wait
_MOST_ATTEMPTS = 5  # with a handful of samples, chance could go on replacing the best


def advise(
    situation: Situation, samples: int, top: int, run: Run, given: Partition | None = None
) -> Advice:
    """The `top` ideas, and before them the `given` partition, if any."""
    candidates = find_candidates(situation.hand, situation.rules)
    deals = max(samples, _FEWEST_RACE_DEALS) if situation.speed >= Speed.BATCHED else samples
    count = max(top, _FEWEST_IDEAS)
    if situation.speed < Speed.BATCHED:
        playouts = count * samples + _RACE_PLAYOUTS_A_DEAL * deals
        wait = estimate_seconds(situation, candidates, samples + deals, playouts)
        run.progress.note(f"Strategies written in Python are slower: this takes {in_words(wait)}.")
    # The reason compares the best with this one. A player first makes the strongest group.
    rival = given or _arranged_by(Greedy("greedy", situation.rules), situation)
    opponent = situation.against[0].styles[0].arranger
    include = [
        rival,
        *([_arranged_by(opponent, situation)] if opponent.speed is Speed.COMPILED else []),
    ]
    chosen = choose(situation, candidates, deals, run, include, count + _SPARE_IDEAS)
    (like_rival,) = candidates.numbers_of([rival])
    raced = chosen.ranked[: 4 * count]
    ideas = [rival if each == like_rival else candidates.partition(each) for each in raced]

    fresh, listed = _measure_ideas(situation, ideas, rival, count, samples, run)
    declaring = best_to_declare(candidates, chosen)
    declared = fresh.declaring(declaring, run) if declaring else None
    shown = dict.fromkeys([*([given] if given else []), *listed[:top]])
    return Advice(
        situation,
        run.seed,
        samples,
        candidates.valid,
        best=fresh.best,
        partitions=tuple(map(fresh.scored, shown)),
        why=fresh.reason(rival, is_given=given is not None),
        given=given,
        all_indi=declared if declared and declared.loss.value < 0 else None,
        _second=fresh.scored(listed[1]) if listed[1:] else None,
        _attempt=fresh.attempt,
    )


def _arranged_by(arranger: Role, situation: Situation) -> Partition:
    hands, places = np.array([situation.hand]), np.array([(situation.place or 2) - 1])
    picks, _ = arrange_hands(tables_for(situation.rules), arranger.record, hands, places, places)
    return to_partition(situation.hand, picks[0], situation.rules)


def _measure_ideas(
    situation: Situation,
    ideas: list[Partition],
    rival: Partition,
    count: int,
    samples: int,
    run: Run,
) -> tuple[FreshDeals, list[Partition]]:
    """The fresh deals, and a partition for each idea that was measured, by rising loss.

    One that clearly beats the best takes its place. Those deals have then had a say in the
    choice, so all is measured again on others.
    """
    for attempt in range(_MOST_ATTEMPTS):
        fresh, measured = FreshDeals(situation, ideas[0], samples, run.seed, attempt), 0
        listed: list[Partition] = []
        while len(listed) < count and measured < len(ideas):
            measured += count - len(listed)
            fresh.measure([*ideas[:measured], rival], run)
            figures = fresh.figures(ideas[:measured])
            order = np.empty(len(figures), np.int64)
            found = list_ideas(tables_for(situation.rules), figures, fresh.objective, order)
            listed = [ideas[at] for at in order[:found]]
        compared = [*ideas[:measured], rival]
        ahead = overtaker(fresh.figures(compared), fresh.objective, half_width(1, samples))
        if not ahead:
            break
        ideas = list(dict.fromkeys([compared[ahead], *ideas]))
    return fresh, listed


def _deals_of(advice: Advice) -> FreshDeals:
    """The deals from which this advice has its figures."""
    return FreshDeals(advice._situation, advice.best, advice.samples, advice.seed, advice._attempt)


class AdviceWithDeals:
    """Advice that can measure more partitions, one at a time, on its own deals."""

    def __init__(self, advice: Advice) -> None:
        self.advice, self._fresh = advice, _deals_of(advice)

    def with_given(self, given: Partition, workers: Workers) -> Advice:
        """The advice with this partition listed first, measured on the same deals."""
        advice, fresh = self.advice, self._fresh
        fresh.measure([given], Run(advice.seed, workers))
        others = [each for each in advice.partitions if each.partition != given]
        why = fresh.reason(given, is_given=True)
        return replace(advice, partitions=(why.other, *others), why=why, given=given)


def compare_tables(
    advice: Advice, others: Sequence[tuple[Strategy, ...]], samples: int | None, run: Run
) -> Tables:
    """The best partition for the advice's own table and for each other one, set against all."""
    own = advice._situation
    tables, answers, bests = [own.against], [advice], [advice.best]
    for against in others:
        if against not in tables:
            situation = replace(own, against=against)
            found = advise(situation, samples or situation.default_samples, 1, run)
            tables.append(against)
            answers.append(found)
            bests.append(next((b for b in bests if _play_alike(b, found.best)), found.best))
    rows, distinct = [], list(dict.fromkeys(bests))
    for name, answer, best in zip(_names(tables), answers, bests, strict=True):
        fresh = _deals_of(answer)
        fresh.measure(distinct, run)
        rows.append(AtTable(name, answer.samples, best, tuple(map(fresh.scored, distinct))))
    return Tables(own.hand, own.rules, run.seed, tuple(rows))


def _play_alike(one: Partition, other: Partition) -> bool:
    return bool((pack_partition(one) == pack_partition(other)).all())


def _names(tables: Sequence[tuple[Strategy, ...]]) -> list[str]:
    """Each table as `against` spells it. Two objects of one class are told apart by a number."""
    names = list(map(opponents_text, tables))
    repeats = [names[:at].count(name) for at, name in enumerate(names)]
    return [f"{name} #{n + 1}" if n else name for name, n in zip(names, repeats, strict=True)]


def estimate_seconds(
    situation: Situation, candidates: Candidates, deals: int, playouts: int
) -> float:
    """How long this much work will take, timed on a few deals after one to load the kernels."""
    own = OwnPartitions.among(candidates, np.zeros(1, np.int64))
    count = {Speed.SIMULATING: 1, Speed.PYTHON: 4}.get(situation.speed, 64)
    for numbers in (range(1), range(count)):
        start = time.perf_counter()
        sampled = sample_deals(situation, 0, "timing", numbers)
        dealt = time.perf_counter()
        play_in_full(situation, own, sampled)
        played = time.perf_counter()
    return (deals * (dealt - start) + playouts * (played - dealt)) / count


def in_words(seconds: float) -> str:
    if seconds < 100:
        return f"about {max(seconds, 1):.0f} s"
    hours = seconds / 3600
    return f"about {seconds / 60:.0f} minutes" if hours < 2 else f"about {hours:.0f} hours"

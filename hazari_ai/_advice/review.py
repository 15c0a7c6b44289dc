"""A review: each deal is replayed, and every real choice in it goes before the judge."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from hazari_ai._advice.review_judge import Judge
from hazari_ai._advice.review_results import Decision
from hazari_ai._advice.scoring import Run
from hazari_ai._engine.streams import deal_keys
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import Deal, DealResult
from hazari_ai._game.view import View, view_during


def judge_deals(
    deals: Sequence[DealResult],
    totals: Sequence[tuple[int, ...]],
    seats: Collection[int],
    judge: Judge,
    run: Run,
) -> tuple[Decision, ...]:
    """The decisions of these seats. `totals` are those before each deal."""
    cases = [
        case
        for number, (deal, before) in enumerate(zip(deals, totals, strict=True), 1)
        for seat, case in _cases(number, deal, before, judge, run.seed)
        if seat in seats
    ]
    run.progress.start("Reviewing", len(cases))
    decisions = []
    for decision in run.workers.map(lambda case: case(), cases):
        decisions.append(decision)
        run.progress.advance()
    return tuple(decisions)


def _cases(
    number: int, played: DealResult, totals: tuple[int, ...], judge: Judge, seed: int
) -> Iterator[tuple[int, Callable[[], Decision]]]:
    def seed_for(seat: int, trick: int) -> int:
        keys = deal_keys(seed, f"review: seat {seat}, trick {trick}", range(number, number + 1))
        return int(keys[0]) % 2**63

    rules, leader = played.rules, played.leader
    opening = View(rules, played.partitions[0].hand, 0, leader, totals)
    views = [replace(opening, hand=each.hand, seat=at) for at, each in enumerate(played.partitions)]
    for seat in ((leader + step) % SEATS for step in range(SEATS)):
        plan = (played.partitions[seat], seat in played.declared)
        yield seat, partial(judge.arranging, number, views[seat], plan, seed_for(seat, 0))
    deal = Deal(played.partitions, leader, rules)
    for seat in played.declared:
        deal.declare(seat)
    for at, trick in enumerate(played.tricks, 1):
        for group in trick.groups:
            if len(deal.legal()) > 1:
                seat, view = deal.turn, view_during(deal, views[deal.turn])
                yield seat, partial(judge.laying, number, view, group, seed_for(seat, at))
            deal.lay(group)

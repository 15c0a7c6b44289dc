"""Judging each decision on what its player could see at the time, and the luck of each hand."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hazari_ai._advice.evaluator import advise
from hazari_ai._advice.measuring import measure
from hazari_ai._advice.results import ScoredPartition
from hazari_ai._advice.simulation import Situation, endgame_totals
from hazari_ai._base.running import Run
from hazari_ai._base.statistics import Estimate
from hazari_ai._engine.arranging.arrange import arrange_deals
from hazari_ai._engine.dealing import deal_hands, deal_keys, generator
from hazari_ai._engine.playing.playout import play_deals
from hazari_ai._engine.tables import tables_for
from hazari_ai._formats.deals import NamedDeal, PartialDeal
from hazari_ai._formats.played import Played
from hazari_ai._game.cards import SEATS, Group, Hand
from hazari_ai._game.deal import DealResult, seats_from
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View, choices_in
from hazari_ai._reading.best_move import advise_move
from hazari_ai._review.results import Choice, Decision, Opponent, Review
from hazari_ai._strategies.base import Role, Strategy
from hazari_ai._strategies.resolver import Resolver

_SAMPLES = 2048
_PAR_DEALS = 4096

# A partition, and whether All-Indi is declared with it.
_Declared = tuple[Partition, bool]


@dataclass(frozen=True)
class Judge:
    """Measures what a decision loses against the best one, in points.

    Near the end of a match, a fault that raised the chance to win is marked `is_for_match`.
    """

    situations: Sequence[Situation]  # What each seat takes the other three for.
    compiled: Sequence[Situation]  # The same with surrogates, which reading the hands needs.
    samples: int
    equal: Strategy  # It takes all four seats when the luck of the cards is measured.

    @classmethod
    def of(
        cls, resolver: Resolver, table: Sequence[Strategy], play: Role, samples: int | None
    ) -> Judge:
        """The judge of a table with these four strategies, by seat."""

        def by_seat(table: Sequence[Strategy], play: Role) -> list[Situation]:
            others = ((*table[seat + 1 :], *table[:seat]) for seat in range(SEATS))
            return [Situation(Hand(), resolver.rules, against, play) for against in others]

        situations = compiled = by_seat(table, play)
        if resolver.rules.order == "free":
            compiled = by_seat(resolver.surrogates(table), resolver.surrogate_player(play))
        samples = samples or min(_SAMPLES, situations[0].default_samples)
        return cls(situations, compiled, samples, resolver.strategy("equilibrium"))

    def arranging(
        self, deal: int, view: View, made: _Declared, seed: int, is_placed: bool = True
    ) -> Decision:
        """A partition and its declaration are one decision, as each is chosen for the other."""
        situation = self.situations[view.seat].at(view)
        situation = situation if is_placed else replace(situation, place=None)
        advice = advise(situation, self.samples, 1, Run(seed), made[0])
        best = (advice.all_indi.partition, True) if advice.all_indi else (advice.best, False)
        if advice.all_indi is None and not made[1]:
            ours, theirs = advice.partitions[0], advice.ranked[0]
            loss = ours.loss
        else:
            # The advice's deals decided whether to declare, so measure on others to avoid bias.
            ours, theirs, loss = self._compared(situation, made, best, seed ^ 1)
        choices = _choice(ours, made[1]), _choice(theirs, best[1])
        decision = Decision(deal, view, *choices, loss)
        if ours is theirs:
            return replace(decision, best=decision.chosen)
        if decision.is_fault and endgame_totals(view):
            situation = self.situations[view.seat].at(view, for_match=True)
            _, _, behind = self._compared(situation, made, best, seed ^ 2)
            return replace(decision, is_for_match=behind.value < 0)
        return decision

    def laying(self, deal: int, view: View, group: Group, seed: int) -> Decision:
        assumed = self.compiled[view.seat]
        advice = advise_move(view, assumed.at(view), self.samples, Run(seed))
        (ours,) = (move for move in advice.moves if move.group == group)
        best = ours if advice.exact and ours.behind == 0 else advice.moves[0]
        chosen, better = (
            Choice(move.group, move.worth, (move.win_chance,), trick_points=move.trick_points)
            for move in (ours, best)
        )
        decision = Decision(deal, view, chosen, better, ours.loss, advice)
        if decision.is_fault and endgame_totals(view):
            situation = assumed.at(view, for_match=True)
            for_match = advise_move(view, situation, self.samples, Run(seed ^ 2))
            behind = {move.group: move.loss.value for move in for_match.moves}
            return replace(decision, is_for_match=behind[group] < behind[best.group])
        return decision

    def _compared(
        self, situation: Situation, ours: _Declared, theirs: _Declared, seed: int
    ) -> tuple[ScoredPartition, ScoredPartition, Estimate]:
        """Two arrangements on the same deals, and what the first loses against the second."""
        if theirs[1] and not ours[1]:
            second, first, gain = self._compared(situation, theirs, ours, seed)
            return first, second, -gain
        partitions = [theirs[0]] if ours[1] else [theirs[0], ours[0]]
        declaring = ours[0] if ours[1] else None
        scored = measure(situation, partitions, theirs[0], self.samples, Run(seed), declaring)
        if theirs[1]:  # A declarer scores the same with any partition.
            return scored[-1], scored[-1], Estimate.of(0.0, 0.0)
        return scored[-1], scored[0], scored[-1].loss


def _choice(scored: ScoredPartition, declares: bool) -> Choice:
    return Choice(scored.partition, scored.worth, scored.win_chances, scored.group_points, declares)


def review_deals(
    played: Played, seats: Sequence[int], opponents: Sequence[Opponent], judge: Judge, run: Run
) -> Review:
    """Judge the decisions of these seats, and value their hands."""
    numbered = list(enumerate(played.named_deals, 1))
    cases = (case for number, deal in numbered for case in _cases(number, deal, judge, run.seed))
    wanted = [case for seat, case in cases if seat in seats]
    whole = [deal for deal in played.deals if isinstance(deal, DealResult)]
    return Review(
        played.rules,
        played.names,
        played.deals,
        tuple(run.map("Reviewing", lambda case: case(), wanted)),
        tuple(each for each in opponents if seats != (each.seat,)),
        judge.situations[0].play.name,
        any(each.is_quick_trained for each in judge.situations),
        judge.samples,
        run.seed,
        card_luck_among(judge.equal, whole, seats, judge.samples, run),
        tuple(number for number, deal in numbered if deal.is_leader_assumed),
    )


def _cases(
    number: int, named: NamedDeal, judge: Judge, seed: int
) -> Iterator[tuple[int, Callable[[], Decision]]]:
    """For each decision of a deal, its seat and a function that judges it."""

    def seed_for(seat: int, trick: int) -> int:
        keys = deal_keys(seed, f"review: seat {seat}, trick {trick}", range(number, number + 1))
        return int(keys[0]) % 2**63

    played, totals = named.deal, named.totals
    if isinstance(played, PartialDeal):  # With a hand unknown, the tricks cannot be replayed.
        for seat, hand in enumerate(played.hands):
            if hand is not None:
                leader = (seat + 1 - (hand.place or 1)) % SEATS
                view = View(played.rules, hand.partition.hand, seat, leader)
                case = (view, (hand.partition, hand.declares), seed_for(seat, 0), bool(hand.place))
                yield seat, partial(judge.arranging, number, *case)
        return
    rules, leader = played.rules, played.leader
    for seat in seats_from(leader):
        view = View(rules, played.partitions[seat].hand, seat, leader, totals)
        made = (played.partitions[seat], seat in played.declared)
        yield seat, partial(judge.arranging, number, view, made, seed_for(seat, 0))
    for view, group in choices_in(played, totals=totals):
        own_seed = seed_for(view.seat, len(view.tricks) + 1)
        yield view.seat, partial(judge.laying, number, view, group, own_seed)


def card_luck_among(
    equal: Strategy, deals: Sequence[DealResult], seats: Collection[int], samples: int, run: Run
) -> dict[int, Estimate]:
    """For each seat, the sum of its hands' expected scores above par.

    `equal` takes all four seats and sets par too, so the sum owes nothing to how anyone played.
    """
    if not deals:
        return dict.fromkeys(seats, Estimate.of(0.0, 0.0))
    rules, by_seat = deals[0].rules, {}
    par, shares = _par(equal, rules, run.seed), len(deals) * len(rules.side_of(0))
    for seat in seats:
        keys = deal_keys(run.seed, f"review: cards of seat {seat}", range(len(deals))).tolist()
        views = (View(rules, deal.partitions[seat].hand, seat, deal.leader) for deal in deals)
        cases = list(zip(views, keys, strict=True))
        hands = run.map("Valuing the hands", lambda case: _worth(equal, samples, *case), cases)
        above_par = sum(each.value for each in hands) - shares * par.value
        stderr = math.hypot(shares * par.stderr, *(each.stderr for each in hands))
        by_seat[seat] = Estimate.of(above_par, stderr)
    return by_seat


def _worth(equal: Strategy, samples: int, view: View, key: int) -> Estimate:
    # The hand is arranged as the others are. At its best partition, every hand would look lucky.
    own = equal.arranger.new().arrange(view, generator(key))
    situation = Situation(view.hand, view.rules, (equal,) * (SEATS - 1), equal.player, view.place)
    return measure(situation, [own], own, samples, Run(key % 2**63))[0].worth


def _par(equal: Strategy, rules: Rules, seed: int) -> Estimate:
    """A seat's mean score. Bonuses and busts make it depend on the players."""
    tables, keys = tables_for(rules), deal_keys(seed, "review: par", range(_PAR_DEALS))
    hands, leaders = deal_hands(rules.deck, rules.cards, keys), np.zeros(len(keys), np.int64)
    _, groups = arrange_deals(tables, (equal.arranger.record,) * SEATS, hands, leaders, keys)
    played = play_deals(tables, (equal.player.record,) * SEATS, groups, leaders, keys)
    return Estimate.of_means(played.scores.mean(axis=1))

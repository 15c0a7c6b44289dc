"""The strategies that simulate: the evaluator as an arranger."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from hazari_ai._advice.choosing import best_to_declare, choose
from hazari_ai._advice.measuring import measure
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._game.cards import SEATS
from hazari_ai._game.deal import DealResult
from hazari_ai._game.match import by_side
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Arranger, Role, Speed, Strategy
from hazari_ai._strategies.fitted import Prior
from hazari_ai._strategies.fitting import fit_players
from hazari_ai._strategies.observing import Seen, see_deal

# Within this many points a player of the target, strategies play to win the match. Further off they
# play for points, which lead to the same choices and are measured with less noise.
_ENDGAME = 300
_MEMORY = 32  # deals; it keeps the fit quick in a long match


@dataclass(frozen=True)
class Assumptions:
    """What a strategy that simulates, or a review, takes the table to be."""

    against: tuple[Strategy, ...]  # one a seat; a player's own is not used
    play: Role
    for_match: bool
    prior: Prior | None = None  # if given, the opponents are learnt from the match's earlier deals
    stand_ins: Assumptions | None = None  # for the search, if any of these is not compiled

    def situation(self, view: View) -> Situation:
        totals = endgame_totals(view) if self.for_match else None
        against = (*self.against[view.seat + 1 :], *self.against[: view.seat])
        if self.prior is not None:
            against = _learnt_opponents(self.prior, view.history[-_MEMORY:], view.seat)
        return Situation(view.hand, view.rules, against, self.play, view.place, totals)

    @property
    def fingerprint(self) -> str:
        hashes = [each for strategy in self.against for each in strategy.fingerprints.values()]
        return "".join(dict.fromkeys([*hashes, self.play.fingerprint]))

    @property
    def is_quick_trained(self) -> bool:
        return self.play.is_quick_trained or any(each.is_quick_trained for each in self.against)


@lru_cache(maxsize=16)
def _learnt_opponents(
    prior: Prior, history: tuple[DealResult, ...], seat: int
) -> tuple[Strategy, ...]:
    """The three others, in the order of play, as these deals show them."""
    if not history:
        return (prior.pool,) * (SEATS - 1)
    others = [(seat + step) % SEATS for step in range(1, SEATS)]
    seen = {at: sum((_seen(deal, at, prior) for deal in history), Seen()) for at in others}
    table, players, shared = fit_players(seen, prior)
    if shared > 0.5:  # one mixture for all three, so that they draw the same style
        return (prior.strategy("learnt", table),) * (SEATS - 1)
    return tuple(prior.strategy("learnt", players[at]) for at in others)


@lru_cache(maxsize=512)
def _seen(deal: DealResult, seat: int, prior: Prior) -> Seen:
    return see_deal(deal, seat, prior)


def is_endgame(view: View) -> bool:
    """Whether the match may end soon. A deal that breaks a tie is played for points."""
    gap = view.rules.target - max(by_side(view.totals, view.rules))
    return 0 < gap <= _ENDGAME * len(view.rules.side_of(0))


def endgame_totals(view: View) -> tuple[int, ...] | None:
    """The totals from the viewer on, if the end of the match is near enough to play for."""
    return (*view.totals[view.seat :], *view.totals[: view.seat]) if is_endgame(view) else None


@dataclass(frozen=True)
class Simulating(Role):
    """A role that simulates this many deals for each decision."""

    name: str
    samples: int
    assumed: Assumptions
    speed = Speed.SIMULATING

    @classmethod
    def build(cls, name: str, rules: Rules, options: dict[str, Any]) -> Self:
        against, for_match = (options["against"],) * SEATS, options.get("aim") == "match"
        assumed = Assumptions(against, options["play"], for_match, options.get("prior"))
        return cls(name, options["samples"], assumed)

    @property
    def fingerprint(self) -> str:  # type: ignore[override]
        return self.assumed.fingerprint

    @property
    def is_quick_trained(self) -> bool:  # type: ignore[override]
        return self.assumed.is_quick_trained

    @property
    def file_hashes(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self.assumed.against[0].file_hashes)


class MonteCarlo(Simulating):
    def new(self) -> Arranger:
        return _Evaluating(self.samples, self.assumed)


class _Evaluating(Arranger):
    def __init__(self, samples: int, assumed: Assumptions) -> None:
        self.samples, self.assumed = samples, assumed
        self.means_to_declare = False

    def arrange(self, view: View, rng: np.random.Generator) -> Partition:
        situation, run = self.assumed.situation(view), Run(int(rng.integers(2**63)))
        candidates = find_candidates(view.hand, view.rules)
        choice = choose(situation, candidates, self.samples, run)
        best = candidates.partition(choice.best)
        self.means_to_declare = False
        if declaring := best_to_declare(candidates, choice):
            declared = measure(situation, [best], best, self.samples, run, declaring)[-1]
            self.means_to_declare = declared.loss.value < 0
        return declaring if declaring and self.means_to_declare else best

    def declares(self, view: View) -> bool:
        return self.means_to_declare

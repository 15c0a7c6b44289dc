"""The strategies that simulate: the evaluator as an arranger."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from hazari_ai._advice.choosing import best_to_declare, choose
from hazari_ai._advice.measuring import measure
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.running import Run
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._game.cards import SEATS, Hand
from hazari_ai._game.deal import DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.rules import Rules
from hazari_ai._game.view import View
from hazari_ai._strategies.base import Arranger, Role, Speed, Strategy
from hazari_ai._strategies.fitted import Prior
from hazari_ai._strategies.inference import Seen, fit_players, see_deal

_MEMORY = 32  # Opponents are learnt from this many deals, which keeps a long match quick.


@dataclass(frozen=True)
class Simulating(Role):
    """A role that simulates `samples` deals for each decision."""

    name: str
    samples: int
    assumed: Situation
    for_match: bool = False
    prior: Prior | None = None  # If given, the opponents are learnt from the match's earlier deals.
    speed = Speed.SIMULATING

    @classmethod
    def build(cls, name: str, rules: Rules, options: dict[str, Any]) -> Self:
        assumed = Situation(Hand(), rules, (options["against"],) * (SEATS - 1), options["play"])
        for_match = options.get("aim") == "match"
        return cls(name, options["samples"], assumed, for_match, options.get("prior"))

    def situation(self, view: View) -> Situation:
        situation = self.assumed.at(view, self.for_match)
        if self.prior is None:
            return situation
        learnt = _learnt_opponents(self.prior, view.history[-_MEMORY:], view.seat)
        return replace(situation, against=learnt)

    @property
    def fingerprint(self) -> str:  # type: ignore[override]
        hashes = [*self.assumed.against[0].fingerprints.values(), self.assumed.play.fingerprint]
        return "".join(dict.fromkeys(hashes))

    @property
    def is_quick_trained(self) -> bool:  # type: ignore[override]
        return self.assumed.is_quick_trained

    @property
    def file_hashes(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self.assumed.against[0].file_hashes)


class MonteCarlo(Simulating):
    def new(self) -> Arranger:
        return _Evaluating(self)


class _Evaluating(Arranger):
    def __init__(self, role: MonteCarlo) -> None:
        self.role, self.samples = role, role.samples
        self.means_to_declare = False

    def arrange(self, view: View, rng: np.random.Generator) -> Partition:
        situation, run = self.role.situation(view), Run(int(rng.integers(2**63)))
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

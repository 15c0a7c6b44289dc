"""Strategies at one table under the plain rules, a decision at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from numpy.random import Generator

from hazari_ai._engine.candidates import to_partition
from hazari_ai._engine.jit import Array
from hazari_ai._game.cards import SEATS, Group
from hazari_ai._game.deal import Deal, DealResult
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View, take_turn
from hazari_ai._strategies import answers
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.views import Views, as_batch


class Seated:
    """Fresh objects of one strategy, for one seat or for one batch. Their answers are checked."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    @cached_property
    def _arranger(self) -> Any:
        return self.strategy.arranger.new()

    @cached_property
    def _player(self) -> Any:
        # A class that fills both roles is one object, so that it can keep notes for the play.
        is_one = self.strategy.player is self.strategy.arranger
        return self._arranger if is_one else self.strategy.player.new()

    def arrange(self, view: View, rng: Generator) -> Partition:
        role = self.strategy.arranger
        if role.arranges_many:
            return to_partition(view.hand, self.arrange_many(as_batch([view]), rng)[0], view.rules)
        with role.lock:
            return answers.ask_partition(role.name, self._arranger.arrange, view, rng)

    def declares(self, view: View) -> bool:
        role, method = self.strategy.arranger, getattr(self._arranger, "declares", None)
        with role.lock:
            return method is not None and answers.ask_declares(role.name, method, view)

    def play(self, view: View, rng: Generator) -> Group:
        role = self.strategy.player
        if role.plays_many:
            return view.legal[min(self.play_many(as_batch([view]), rng)[0], len(view.legal) - 1)]
        with role.lock:
            return answers.ask_group(role.name, self._player.play, view, rng)

    def arrange_many(self, views: Views, rng: Generator) -> Array:
        role = self.strategy.arranger
        with role.lock:
            return answers.ask_picks(role.name, self._arranger.arrange_many, views, rng)

    def play_many(self, views: Views, rng: Generator) -> Array:
        role = self.strategy.player
        with role.lock:
            return answers.ask_columns(role.name, self._player.play_many, views, rng)


def play_dealt(
    seats: Sequence[Seated], views: Sequence[View], rngs: Sequence[Generator]
) -> DealResult:
    """Arrange and play one deal. Each seat has the view of its own hand, and its own generator."""
    partitions = [seats[seat].arrange(views[seat], rngs[seat]) for seat in range(SEATS)]
    deal = Deal(partitions, views[0].leader, views[0].rules)
    return play_on(deal, seats, views, rngs, lambda view: seats[view.seat].declares(view))


def play_on(
    deal: Deal,
    seats: Sequence[Seated],
    views: Sequence[View],
    rngs: Sequence[Generator],
    declares: Callable[[View], bool] | None = None,
) -> DealResult:
    """Play a deal from where it stands to its end."""
    while not deal.is_over:
        take_turn(deal, views, lambda view: seats[view.seat].play(view, rngs[view.seat]), declares)
    return deal.result()

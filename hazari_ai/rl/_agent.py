"""What an agent's author uses: the parts of an observation, and a policy as a strategy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from hazari_ai._base.errors import OptionError
from hazari_ai._engine import environment
from hazari_ai._engine.jit import Array
from hazari_ai._engine.observations import (
    ARRANGING,
    DECLARE,
    DECLARING,
    DECLINE,
    LAY,
    LAYING,
    SEEN,
    SHAPES,
    SIZE,
    STARTS,
    Observation,
    observe_each,
)
from hazari_ai._engine.tables import tables_for
from hazari_ai._formats.notation import hand_and_rules
from hazari_ai._game.cards import SMALL, Group
from hazari_ai._game.deal import seats_from
from hazari_ai._game.partition import Partition
from hazari_ai._game.view import View, laid_so_far
from hazari_ai.rl._episodes import check_action, slot_of


def unpack(observation: Mapping[str, Any] | Array) -> dict[str, Array]:
    """Split an observation into its named parts.

    Parameters
    ----------
    observation : mapping or array
        An environment's observation, its "observation" vector, or a batch of such vectors.

    Returns
    -------
    dict of str to array
        The parts "stage", "loose", "open", "groups", "would_take", "table", "tricks", "winners",
        "leader", "declared" and "totals". A batch keeps its leading axes.

    Examples
    --------
    >>> from hazari_ai import rl
    >>> observation, _ = rl.gym_env("traditional", against="greedy").reset(seed=0)
    >>> parts = rl.unpack(observation)
    >>> int(parts["loose"].sum()), parts["groups"].shape
    (13, (4, 52))
    """
    given = observation["observation"] if isinstance(observation, Mapping) else observation
    vector = np.asarray(given)
    if vector.shape[-1:] != (SIZE,):
        raise OptionError(f"an observation has {SIZE} numbers, not the shape {vector.shape}")
    return {
        name: vector[..., start:end].reshape(vector.shape[:-1] + shape)
        for (name, shape), start, end in zip(SHAPES.items(), STARTS, STARTS[1:], strict=False)
    }


class Agent(ABC):
    """The base class that makes a policy a strategy.

    Write `act`, and pass the subclass or an instance wherever a strategy is taken. It is asked
    for the same decisions, with the same observations, as in the environments.

    Examples
    --------
    >>> from hazari_ai import rl
    >>> class FirstLegal(rl.Agent):
    ...     def act(self, observation, rng):
    ...         return int(observation["action_mask"].argmax())
    >>> env = rl.gym_env("traditional", against=FirstLegal)
    >>> observation, _ = env.reset(seed=0)
    >>> FirstLegal().act(observation, env.np_random) < 52  # it picks a card
    True
    """

    @abstractmethod
    def act(self, observation: Observation, rng: Generator) -> int:
        """An action that the mask allows. Draw only from `rng`, so that a seed fixes results."""

    def arrange(self, view: View, rng: Generator) -> Partition:
        """Build a partition of `view.hand`, asking `act` for one card at a time."""
        self.__rng = rng  # kept for `declares`, which is passed no generator
        (hand, rules), seen = hand_and_rules(view), _seen_in(view, ARRANGING)
        builder, picked = np.zeros(1, environment.BUILDER)[0], list[int]()
        while len(picked) < SMALL * rules.small_groups:
            cards = np.array(hand, np.uint8), np.array(picked, np.int64)
            environment.show_after_picks(tables_for(rules), builder, *cards, seen[0])
            picked.append(self.__ask(view, seen, rng))
        small = [picked[start : start + SMALL] for start in range(0, len(picked), SMALL)]
        return Partition.of([*small, set(hand).difference(picked)], rules)

    def declares(self, view: View) -> bool:
        """Ask `act` whether to declare All-Indi."""
        seen = _seen_in(view, DECLARING)
        seen["actions"] = _as_bits([DECLINE, DECLARE])
        return self.__ask(view, seen, self.__rng) == DECLARE

    def play(self, view: View, rng: Generator) -> Group:
        """Ask `act` which of `view.legal` to lay."""
        by_action = {LAY + slot_of(group, view): group for group in view.legal}
        seen = _seen_in(view, LAYING)
        seen["actions"] = _as_bits(by_action)
        return by_action[self.__ask(view, seen, rng)]

    def __ask(self, view: View, seen: Array, rng: Generator) -> int:
        batch = observe_each(seen, view.rules.target)
        action = self.act({name: part[0] for name, part in batch.items()}, rng)
        return check_action(action, int(seen["actions"][0]))


def _as_bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


def _seen_in(view: View, stage: int) -> Array:
    """An array of one SEEN with what the view holds. The caller fills in the actions."""
    seats = seats_from(view.seat)
    batch = np.zeros(1, SEEN)
    seen = batch[0]
    seen["stage"], seen["leader"] = stage, seats.index(view.leader)
    seen["totals"] = [view.totals[seat] for seat in seats]
    seen["declared"] = [seat in view.declared for seat in seats]
    for group in view.unplayed:
        seen["groups"][slot_of(group, view)] = _as_bits(group)
    for group in view.legal if view.table else ():
        seen["would_take"][slot_of(group, view)] = view.would_take(group)
    laid = laid_so_far(view)
    seen["laid"][: len(laid)] = [_as_bits(group) for group in laid]
    seen["winners"][: len(view.tricks)] = [seats.index(trick.winner) for trick in view.tricks]
    return batch

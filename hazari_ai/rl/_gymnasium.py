"""An agent in seat 0 against three bots, at one table or at many, as Gymnasium environments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from hazari_ai._base.checks import check_seed, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._engine.jit import Array
from hazari_ai._engine.observations import ACTIONS, SIZE, Observation
from hazari_ai._formats.records import MatchRecord
from hazari_ai._strategies.base import Strategy
from hazari_ai.rl._agent import unpack
from hazari_ai.rl._episodes import (
    RESET_OPTIONS,
    Episodes,
    FirstDeal,
    Task,
    check_action,
    read_first_deal,
)

_SEEDS_AT_ONCE = 64
_RENDERING = {"render_modes": ["ansi"], "render_fps": 1}


def observation_space() -> spaces.Dict:
    """The space of observations, which is the same under all rules and in every environment."""
    low = np.zeros(SIZE, np.float32)
    unpack(low)["totals"][:] = -1
    mask = spaces.Box(0, 1, (ACTIONS,), np.int8)
    return spaces.Dict({"observation": spaces.Box(low, np.ones_like(low)), "action_mask": mask})


def _check_begun(episodes: Episodes) -> Episodes:
    if not episodes.has_begun:
        raise ResetNeeded("no episode has begun; call reset()")
    return episodes


class HazariGymEnv(gymnasium.Env[dict[str, Any], Any]):
    metadata = _RENDERING

    def __init__(self, task: Task, against: Sequence[Strategy], render_mode: str | None) -> None:
        self._rules, self._episodes = task.rules, Episodes(1, task, against)
        self.render_mode = render_mode
        self.observation_space, self.action_space = observation_space(), spaces.Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        first_deal = read_first_deal(options, self._rules)
        super().reset(seed=seed)
        self._episodes.start(np.arange(1), self.np_random.integers(2**63, size=1), first_deal)
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if _check_begun(self._episodes).is_over[0]:
            raise ResetNeeded("the episode is over; call reset()")
        # Gymnasium promises that any action of the space can be taken, whatever the mask says.
        number, mask = check_action(action), self.action_masks()
        info = {"illegal_action": not mask[number]}
        if not mask[number]:
            number = self.np_random.choice(np.flatnonzero(mask))
        rewards, terminated, truncated, _ = self._episodes.act(np.array([number]))
        return self._observe(), rewards.item(0, 0), terminated.item(), truncated.item(), info

    def action_masks(self) -> Array:
        """The mask as booleans, under the name by which maskable learners ask for it."""
        return _check_begun(self._episodes).masks().ravel()

    def record(self) -> MatchRecord:
        """The episode so far, with every hand: to save or review, not for agents to read."""
        return _check_begun(self._episodes).record(0)

    def render(self) -> Any:
        return _check_begun(self._episodes).render(0) if self.render_mode else None

    def _observe(self) -> Observation:
        return {name: part[0] for name, part in self._episodes.observe(0).items()}


class HazariVectorEnv(VectorEnv[Observation, Array, Array]):
    metadata = _RENDERING | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, count: int, task: Task, against: Sequence[Strategy], render_mode: str | None
    ) -> None:
        self.num_envs, self.render_mode, self._rules = count, render_mode, task.rules
        self.single_observation_space = observation_space()
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._episodes = Episodes(count, task, against, in_python=False)
        self._seeds = _EpisodeSeeds(count)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        first_deal = read_first_deal(options, self._rules, (*RESET_OPTIONS, "reset_mask"))
        seeds, rows = self._read_seeds(seed), self._read_rows((options or {}).get("reset_mask"))
        if len(rows) < self.num_envs:
            _check_begun(self._episodes)
        if seeds is not None:
            super().reset(seed=seeds[0])
            self._seeds.restart({row: seeds[row] for row in rows.tolist()})
        self._episodes.start(rows, self._seeds.take(rows), first_deal)
        return self._episodes.observe(0), {}

    def step(self, actions: Any) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        was_over = _check_begun(self._episodes).is_over
        numbers = self._read_actions(actions, was_over)
        rewards, terminated, truncated, was_masked = self._episodes.act(numbers)
        if len(rows := np.flatnonzero(was_over)):
            self._episodes.start(rows, self._seeds.take(rows), FirstDeal())
        info = {"illegal_action": was_masked, "_illegal_action": ~was_over}
        return self._episodes.observe(0), rewards[:, 0].copy(), terminated, truncated, info

    def action_masks(self) -> Array:
        """The masks as booleans [table, action], under the name that maskable learners ask for."""
        return _check_begun(self._episodes).masks()

    def render(self) -> Any:
        render = _check_begun(self._episodes).render
        return tuple(map(render, range(self.num_envs))) if self.render_mode else None

    def _read_seeds(self, seed: Any) -> list[int | None] | None:
        if seed is None:
            return None
        if not isinstance(seed, list | tuple) and np.ndim(seed) == 0:
            return list(range(check_seed(seed), check_seed(seed) + self.num_envs))
        if len(seed) != self.num_envs:
            raise OptionError(f"expected one seed or {self.num_envs:,}, not {len(seed):,}")
        return [None if each is None else check_seed(each) for each in seed]

    def _read_rows(self, mask: Any) -> Array:
        if mask is None:
            return np.arange(self.num_envs)
        return np.flatnonzero(self._one_for_each_table(mask, "b", "reset_mask as booleans"))

    def _read_actions(self, actions: Any, is_over: Array) -> Array:
        """An episode that is over ignores its action, as in Gymnasium's own environments."""
        numbers = np.where(
            is_over, 0, self._one_for_each_table(actions, "iu", "whole-number actions")
        )
        check_action(numbers.min())
        check_action(numbers.max())
        return numbers

    def _one_for_each_table(self, given: Any, kinds: str, what: str) -> Array:
        try:
            array = np.asarray(given)
        except ValueError:  # rows of unequal lengths
            array = np.empty(0)
        if array.shape != (self.num_envs,) or array.dtype.kind not in kinds:
            raise OptionError(f"expected {what}, {self.num_envs:,} in a row, not {quoted(given)}")
        return array


class _EpisodeSeeds:
    """Each table has the generator that a single environment would, and so the same deals.

    Asking a generator takes longer than playing a deal, so each is asked for many seeds at once.
    """

    def __init__(self, count: int) -> None:
        self._generators: dict[int, np.random.Generator] = {}
        self._seeds = np.zeros((count, _SEEDS_AT_ONCE), np.int64)
        self._left = np.zeros(count, np.int64)

    def restart(self, seeds: Mapping[int, int | None]) -> None:
        for row, seed in seeds.items():
            if seed is not None:
                self._generators[row], self._left[row] = np.random.default_rng(seed), 0

    def take(self, rows: Array) -> Array:
        for row in rows[self._left[rows] == 0].tolist():
            if row not in self._generators:
                self._generators[row] = np.random.default_rng()
            self._seeds[row] = self._generators[row].integers(2**63, size=_SEEDS_AT_ONCE)
            self._left[row] = _SEEDS_AT_ONCE
        seeds: Array = self._seeds[rows, -self._left[rows]]
        self._left[rows] -= 1
        return seeds

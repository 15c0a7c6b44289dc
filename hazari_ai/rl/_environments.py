"""The environments: PettingZoo's for four agents, and Gymnasium's for seat 0 against three bots."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from pettingzoo import AECEnv

from hazari_ai._base.checks import check_seed, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._engine.jit import Array
from hazari_ai._engine.observations import ACTIONS, SIZE, Observation
from hazari_ai._formats.records import MatchRecord
from hazari_ai._game.cards import SEATS
from hazari_ai._strategies.base import Strategy
from hazari_ai.rl._agent import unpack
from hazari_ai.rl._episodes import AGENTS, Episodes, Task, check_action, read_first_deal

_SEEDS_AT_ONCE = 64
_RENDERING = {"render_modes": ["ansi"], "render_fps": 1}
# PettingZoo's own `api_test` resets with these, and fails an environment that refuses them.
_API_TEST_OPTIONS = {"options": 1}


def _vectors(count: int) -> spaces.Box:
    """The space of so many observation vectors in a row. It is the same under all rules."""
    low = np.zeros((count, SIZE), np.float32)
    unpack(low)["totals"][:] = -1
    return spaces.Box(low.ravel(), np.ones(low.size, np.float32))


def _observation_space() -> spaces.Dict:
    mask = spaces.Box(0, 1, (ACTIONS,), np.int8)
    return spaces.Dict({"observation": _vectors(1), "action_mask": mask})


def _row_of(batch: Observation, row: int = 0) -> Observation:
    return {name: part[row] for name, part in batch.items()}


class _WithEpisodes:
    _episodes: Episodes
    render_mode: str | None

    @property
    def _begun(self) -> Episodes:
        if not self._episodes.has_begun:
            raise ResetNeeded("no episode has begun; call reset()")
        return self._episodes


class _OneTable(_WithEpisodes):
    state_space = _vectors(SEATS)

    def state(self) -> Array:
        """The observation vectors of all four seats in a row: for a critic, not for agents."""
        return self._begun.state().ravel()

    def record(self) -> MatchRecord:
        """The episode so far, with every hand: to save or review, not for agents to read."""
        return self._begun.record(0)

    def render(self) -> Any:
        return self._begun.render(0) if self.render_mode else None


class HazariEnv(_OneTable, AECEnv):  # type: ignore[misc]
    metadata = _RENDERING | {"name": "hazari_v1", "is_parallelizable": False}

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._episodes, self.render_mode = Episodes(1, task), task.render_mode
        self._rng = np.random.default_rng()
        self.possible_agents = list(AGENTS)
        self.observation_spaces = {agent: _observation_space() for agent in AGENTS}
        self.action_spaces: dict[str, Any] = {agent: spaces.Discrete(ACTIONS) for agent in AGENTS}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        options = None if options == _API_TEST_OPTIONS else options
        first_deal = read_first_deal(options, self._episodes.rules)
        if seed is not None:
            self._rng = np.random.default_rng(check_seed(seed))
        self._episodes.start(np.arange(1), self._rng.integers(2**63, size=1), *first_deal)
        self.agents = list(AGENTS)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        self.agent_selection = AGENTS[self._episodes.turn(0)]

    def observe(self, agent: str) -> Observation:
        return _row_of(self._episodes.observe(AGENTS.index(agent)))

    def step(self, action: Any) -> None:
        episodes = self._episodes
        if episodes.is_over[0]:
            self._was_dead_step(action)
            return
        outcome = episodes.act(np.array([check_action(action, episodes.allowed(0))]))
        self.rewards = dict(zip(AGENTS, outcome.rewards[0].tolist(), strict=True))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(AGENTS, outcome.terminated.item())
        self.truncations = dict.fromkeys(AGENTS, outcome.truncated.item())
        self.agent_selection = AGENTS[episodes.turn(0)]

    def close(self) -> None:
        """It holds nothing that needs closing."""


class HazariGymEnv(_OneTable, gymnasium.Env[dict[str, Any], Any]):
    metadata = _RENDERING

    def __init__(self, task: Task, against: Sequence[Strategy]) -> None:
        self._episodes, self.render_mode = Episodes(1, task, against), task.render_mode
        self.observation_space, self.action_space = _observation_space(), spaces.Discrete(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        first_deal = read_first_deal(options, self._episodes.rules)
        super().reset(seed=seed)
        self._episodes.start(np.arange(1), self.np_random.integers(2**63, size=1), *first_deal)
        return _row_of(self._episodes.observe(0)), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._begun.is_over[0]:
            raise ResetNeeded("the episode is over; call reset()")
        # Gymnasium promises that any action of the space can be taken, whatever the mask says.
        number, mask = check_action(action), self.action_masks()
        info = {"illegal_action": not mask[number]}
        if not mask[number]:
            number = self.np_random.choice(np.flatnonzero(mask))
        rewards, terminated, truncated, _ = self._episodes.act(np.array([number]))
        observation = _row_of(self._episodes.observe(0))
        return observation, rewards.item(0, 0), terminated.item(), truncated.item(), info

    def action_masks(self) -> Array:
        """The mask as booleans, under the name by which maskable learners ask for it."""
        return self._begun.masks().ravel()


class HazariVectorEnv(_WithEpisodes, VectorEnv[Observation, Array, Array]):
    single_state_space = _OneTable.state_space

    def __init__(self, count: int, task: Task, against: Sequence[Strategy], autoreset: Any) -> None:
        self.metadata = _RENDERING | {"autoreset_mode": _read_autoreset(autoreset)}
        self.num_envs, self.render_mode = count, task.render_mode
        self.single_observation_space = _observation_space()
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
        first_deal = read_first_deal(options, self._episodes.rules, "reset_mask")
        seeds, rows, episodes = self._read_seeds(seed), np.arange(self.num_envs), self._episodes
        if (mask := (options or {}).get("reset_mask")) is not None:
            rows = rows[self._one_for_each_table(mask, "b", "reset_mask as booleans")]
            episodes = episodes if len(rows) == self.num_envs else self._begun
        if seeds is not None:
            super().reset(seed=seeds[0])
            self._seeds.restart(rows, seeds)
        episodes.start(rows, self._seeds.take(rows), *first_deal)
        return episodes.observe(0), {}

    def step(self, actions: Any) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        episodes, mode = self._begun, self.metadata["autoreset_mode"]
        # An episode that is over ignores its action, as in Gymnasium's own environments.
        was_over = episodes.is_over
        numbers = self._one_for_each_table(actions, "iu", "whole-number actions") * ~was_over
        check_action(numbers.min())
        check_action(numbers.max())
        rewards, terminated, truncated, was_masked = episodes.act(numbers)
        info: dict[str, Any] = {"illegal_action": was_masked, "_illegal_action": ~was_over}
        ended = episodes.is_over if mode is AutoresetMode.SAME_STEP else was_over
        if mode is not AutoresetMode.DISABLED and len(rows := np.flatnonzero(ended)):
            if mode is AutoresetMode.SAME_STEP:
                last, final = episodes.observe(0, rows), np.full(self.num_envs, None)
                final[rows] = [_row_of(last, at) for at in range(len(rows))]
                own = {"illegal_action": was_masked & ended, "_illegal_action": ended}
                info |= {"final_obs": final, "_final_obs": ended}
                info |= {"final_info": own, "_final_info": ended}
            episodes.start(rows, self._seeds.take(rows))
        return episodes.observe(0), rewards[:, 0].copy(), terminated, truncated, info

    def action_masks(self) -> Array:
        """The masks as booleans [table, action], under the name that maskable learners ask for."""
        return self._begun.masks()

    def state(self) -> Array:
        """A row for each table, with the `state` that a single environment gives."""
        return self._begun.state()

    def render(self) -> Any:
        return tuple(map(self._begun.render, range(self.num_envs))) if self.render_mode else None

    def _read_seeds(self, seed: Any) -> list[int | None] | None:
        if seed is None:
            return None
        if not isinstance(seed, list | tuple) and np.ndim(seed) == 0:
            return list(range(check_seed(seed), check_seed(seed) + self.num_envs))
        if len(seed) != self.num_envs:
            raise OptionError(f"expected one seed or {self.num_envs:,}, not {len(seed):,}")
        return [None if each is None else check_seed(each) for each in seed]

    def _one_for_each_table(self, given: Any, kinds: str, what: str) -> Array:
        try:
            array = np.asarray(given)
        except ValueError:  # rows of unequal lengths
            array = np.empty(0)
        if array.shape != (self.num_envs,) or array.dtype.kind not in kinds:
            raise OptionError(f"expected {what}, {self.num_envs:,} in a row, not {quoted(given)}")
        return array


def _read_autoreset(given: Any) -> AutoresetMode:
    word = str(getattr(given, "value", given)).lower().replace("-", "").replace("_", "")
    for mode in AutoresetMode:
        if mode.value.lower() == word:
            return mode
    raise OptionError(f"autoreset_mode is NextStep, SameStep or Disabled, not {quoted(given)}")


class _EpisodeSeeds:
    """Each table has the generator that a single environment would, and so the same deals.

    Asking a generator takes longer than playing a deal, so each is asked for many seeds at once.
    """

    def __init__(self, count: int) -> None:
        self._generators: dict[int, np.random.Generator] = defaultdict(np.random.default_rng)
        self._seeds = np.zeros((count, _SEEDS_AT_ONCE), np.int64)
        self._left = np.zeros(count, np.int64)

    def restart(self, rows: Array, seeds: Sequence[int | None]) -> None:
        for row in rows.tolist():
            if seeds[row] is not None:
                self._generators[row], self._left[row] = np.random.default_rng(seeds[row]), 0

    def take(self, rows: Array) -> Array:
        for row in rows[self._left[rows] == 0].tolist():
            self._seeds[row] = self._generators[row].integers(2**63, size=_SEEDS_AT_ONCE)
            self._left[row] = _SEEDS_AT_ONCE
        seeds: Array = self._seeds[rows, -self._left[rows]]
        self._left[rows] -= 1
        return seeds

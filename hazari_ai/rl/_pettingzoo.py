"""Four agents at one table, in PettingZoo's agent-environment cycle."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Discrete, Space
from pettingzoo import AECEnv

from hazari_ai._base.checks import check_seed
from hazari_ai._engine.observations import ACTIONS, Observation
from hazari_ai._formats.records import MatchRecord
from hazari_ai.rl._episodes import AGENTS, Episodes, Task, check_action, read_first_deal
from hazari_ai.rl._gymnasium import observation_space

# PettingZoo's own `api_test` resets with these, and fails an environment that refuses them.
_API_TEST_OPTIONS = {"options": 1}


class HazariEnv(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "name": "hazari_v1",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, task: Task, render_mode: str | None) -> None:
        super().__init__()
        self._rules, self._episodes = task.rules, Episodes(1, task)
        self._rng = np.random.default_rng()
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.observation_spaces = {agent: observation_space() for agent in AGENTS}
        self.action_spaces: dict[str, Space[Any]] = {agent: Discrete(ACTIONS) for agent in AGENTS}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        first_deal = read_first_deal(None if options == _API_TEST_OPTIONS else options, self._rules)
        if seed is not None:
            self._rng = np.random.default_rng(check_seed(seed))
        self._episodes.start(np.arange(1), self._rng.integers(2**63, size=1), first_deal)
        self.agents = list(AGENTS)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        self.agent_selection = AGENTS[self._episodes.turn(0)]

    def observe(self, agent: str) -> Observation:
        return {name: part[0] for name, part in self._episodes.observe(AGENTS.index(agent)).items()}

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

    def record(self) -> MatchRecord:
        """The episode so far, with every hand: to save or review, not for agents to read."""
        return self._episodes.record(0)

    def render(self) -> str | None:
        return self._episodes.render(0) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing that needs closing."""

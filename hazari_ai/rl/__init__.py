"""Reinforcement learning: three environments, and a way for an agent to enter the arena.

`env`, `gym_env` and `vector_env` need the `rl` extra. `Agent` and `unpack` do not, so a trained
agent plays wherever the package is installed.
"""

from hazari_ai.rl import _making
from hazari_ai.rl._agent import Agent, unpack
from hazari_ai.rl._making import env, gym_env, vector_env

__all__ = ["Agent", "env", "gym_env", "unpack", "vector_env"]

_making.register()

"""Reinforcement learning: three environments, and a way for an agent to enter the arena.

`env`, `gym_env` and `vector_env` need the `rl` extra. `Agent` and `unpack` do not, so a trained
agent plays wherever the package is installed.
"""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import Any, cast

from hazari_ai._base import lazy
from hazari_ai._base.checks import check_range
from hazari_ai._base.errors import MissingExtraError
from hazari_ai._game.rules import RulesLike
from hazari_ai._strategies.resolver import OpponentsLike, Resolver, rules_for
from hazari_ai.rl._agent import Agent, unpack
from hazari_ai.rl._episodes import read_task

__all__ = ["Agent", "env", "gym_env", "unpack", "vector_env"]

NAME = "Hazari-v1"
MAX_TABLES = 65_536  # whose observations take 364 MB a step
_SINGLE = "hazari_ai.rl:gym_env"


def env(
    rules: RulesLike = None,
    *,
    episode: str = "deal",
    reward: str = "points",
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo environment for four agents.

    Parameters
    ----------
    rules
        A `Rules` or its text. Default: free order.
    episode
        `"deal"` or `"match"`.
    reward
        The side's `"points"` after each deal, or in a match 1 for a `"win"`.
    render_mode
        `"ansi"` for text.

    Returns
    -------
    pettingzoo.AECEnv

    Examples
    --------
    >>> from hazari_ai import rl
    >>> table = rl.env()
    >>> table.reset(seed=0)
    >>> int(table.last()[0]["action_mask"].sum())  # any card may start the first group
    13
    """
    task, environments = read_task(rules, episode, reward, render_mode), _import_environments()
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    return OrderEnforcingWrapper(environments.HazariEnv(task))


def gym_env(
    rules: RulesLike = None,
    *,
    against: OpponentsLike = None,
    episode: str = "deal",
    reward: str = "points",
    render_mode: str | None = None,
) -> lazy.Env[dict[str, Any], Any]:
    """A Gymnasium environment for one agent against three bots.

    Parameters
    ----------
    against
        One strategy, or three in the order of play after the agent. Default: `equilibrium`.
    rules, episode, reward, render_mode
        As for `env`.

    Returns
    -------
    gymnasium.Env

    Examples
    --------
    >>> from hazari_ai import rl
    >>> observation, info = rl.gym_env(against="greedy").reset(seed=0)
    >>> sorted(observation)
    ['action_mask', 'observation']
    """
    task = read_task(rules_for(rules, against), episode, reward, render_mode)
    bots = Resolver(task.rules).opponents(against)
    made: lazy.Env[Any, Any] = _import_environments().HazariGymEnv(task, bots)
    from gymnasium.envs.registration import EnvSpec

    options = {"against": against, "episode": episode, "reward": reward, "render_mode": render_mode}
    made.spec = EnvSpec(NAME, _SINGLE, kwargs={"rules": task.rules} | options)
    return made


def vector_env(
    n: int,
    rules: RulesLike = None,
    *,
    against: OpponentsLike = None,
    episode: str = "deal",
    reward: str = "points",
    render_mode: str | None = None,
    autoreset_mode: Any = "NextStep",
) -> lazy.VectorEnv[dict[str, Any], Any, Any]:
    """A Gymnasium vector environment: `n` tables of `gym_env`, played on the compiled engine.

    Parameters
    ----------
    n
        How many tables.
    against
        As for `gym_env`. If one of them runs in Python, all are asked a decision at a time.
    autoreset_mode
        When a table starts its next episode: `"NextStep"`, `"SameStep"` or `"Disabled"`.
    rules, episode, reward, render_mode
        As for `env`.

    Returns
    -------
    gymnasium.vector.VectorEnv

    Examples
    --------
    >>> from hazari_ai import rl
    >>> tables = rl.vector_env(8, against="greedy")
    >>> observations, info = tables.reset(seed=0)
    >>> observations, rewards, *_ = tables.step(tables.action_masks().argmax(axis=1))
    >>> observations["observation"].shape, rewards.shape
    ((8, 1387), (8,))
    """
    task = read_task(rules_for(rules, against), episode, reward, render_mode)
    count, bots = check_range("n", n, 1, MAX_TABLES), Resolver(task.rules).opponents(against)
    made = _import_environments().HazariVectorEnv(count, task, bots, autoreset_mode)
    return cast("lazy.VectorEnv[Any, Any, Any]", made)


def _import_environments() -> Any:
    try:
        return import_module("hazari_ai.rl._environments")
    except ModuleNotFoundError as error:
        raise MissingExtraError.of(str(error.name).partition(".")[0], "rl") from None


def _make_vec(num_envs: int, **options: Any) -> Any:
    return vector_env(num_envs, **options)


with suppress(ImportError):  # Gymnasium need not be installed.
    import gymnasium

    if NAME not in gymnasium.registry:
        gymnasium.register(NAME, _SINGLE, vector_entry_point=f"{__name__}:_make_vec")

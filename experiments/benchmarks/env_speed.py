"""How many steps a second do the environments make?

On one core, an agent takes random legal actions in single deals. Its actions are noted first and
then replayed, so only the environment is timed, with its dealing, bots and observations. The step
that only resets a table of the vector environment costs time, but is not counted. Each figure is a
median by the processor's clock, measured in turn with the other environment.
"""

import platform
from collections.abc import Callable

import numpy as np
import pandas as pd

from experiments.benchmarks.stopwatch import processor, side_by_side
from experiments.common import PRESETS, Experiment, run
from hazari_ai import rl

Replay = tuple[Callable[[], None], int]  # plays the noted actions again, and how many they are


def any_legal(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=-1)


def vector_replay(env: object, steps: int, seed: int) -> Replay:
    rng, actions, count = np.random.default_rng(seed), [], 0
    env.reset(seed=seed)
    for _ in range(steps):
        masks = env.action_masks()
        count += masks.any(axis=1).sum()
        actions.append(any_legal(masks, rng))
        env.step(actions[-1])

    def replay() -> None:
        env.reset(seed=seed)
        for each in actions:
            env.step(each)

    return replay, count


def plain_replay(env: object, steps: int, seed: int) -> Replay:
    rng, actions = np.random.default_rng(seed), []

    def step(action: int) -> None:
        if env.step(action)[2]:
            env.reset()

    def replay() -> None:
        env.reset(seed=seed)
        for each in actions:
            step(each)

    env.reset(seed=seed)
    for _ in range(steps):
        actions.append(any_legal(env.action_masks(), rng))
        step(actions[-1])
    return replay, steps


def measure(experiment: Experiment, rules: str, against: str) -> dict[str, object]:
    tables, steps, plain_steps, rounds = experiment.size((1024, 240, 2400, 5), (4, 12, 12, 1))
    replays, counts = zip(
        vector_replay(rl.vector_env(tables, rules, against=against), steps, experiment.seed),
        plain_replay(rl.gym_env(rules, against=against), plain_steps, experiment.seed),
        strict=True,
    )
    vector, plain = np.divide(counts, side_by_side(replays, rounds))
    figures = {"vector_env": vector, "gym_env": plain, "ratio": vector / plain}
    return {"rules": rules, "against": against, "tables": tables} | figures


def env_speed(experiment: Experiment) -> None:
    cases = [(rules, against) for rules in PRESETS for against in ("equilibrium", "greedy")]
    frame = pd.DataFrame([measure(experiment, *case) for case in cases])
    rounded = frame[["vector_env", "gym_env", "ratio"]].map(lambda x: f"{float(f'{x:.3g}'):,.0f}")
    experiment.say(f"Steps a second on {processor()}, Python {platform.python_version()}.")
    experiment.table("steps", frame, frame.assign(**rounded))


if __name__ == "__main__":
    run(env_speed)

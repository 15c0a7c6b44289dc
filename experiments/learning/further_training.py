"""How is the shipped free-order model made?

Self-play settles on other habits with each seed, and a model trained from nothing scores less
among three of release 0.2.0's than a fourth of those would. So the shipped model goes on from that
release's, by self-play with small steps, and is the mean of the weights before and after, which
takes out the noise of the last steps. At full size and seed 1 this makes it again, which
needs a clone with its history.
"""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from experiments.common import ROOT, Experiment, run
from hazari_ai._base.running import running
from hazari_ai._learning.learner import Learner
from hazari_ai._learning.training import Schedule, gain_against, take_step
from hazari_ai._strategies.learnt import ARRAYS, Model, learnt_strategy

MODEL, RELEASE = "hazari_ai/models/free-order.npz", "4ff52eb"
STEPS, RATE = 1200, 0.015


def released_model() -> Model:
    stored = subprocess.check_output(["git", "show", f"{RELEASE}:{MODEL}"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model.npz")).write_bytes(stored)
        return Model.load(path)


def further_training(experiment: Experiment) -> None:
    start = Model.load(ROOT / MODEL) if experiment.quick else released_model()
    learner = Learner.from_model(start)
    steps, deals = experiment.count(STEPS, 1), experiment.count(65_536, 16)
    with running(experiment.seed, experiment.threads) as work:
        while learner.step < steps:
            # Against a fixed copy of itself it keeps its quantiles, so weights can be averaged.
            itself = learnt_strategy(learner.model(0))
            take_step(learner, Schedule(steps, experiment.seed, RATE, itself), work.workers)
        end = learner.model(0)
        arrays = {
            name: np.mean([start.arrays[name], end.arrays[name]], 0, float).astype(dtype)
            for name, (dtype, _) in ARRAYS.items()
        }
        mean = replace(end, arrays=arrays)
        pair = learnt_strategy(mean), learnt_strategy(start)
        found = gain_against(*pair, start.rules, deals, work)
        gain, stderr = found.value, found.stderr
    mean.save(experiment.folder / "free-order.npz")
    experiment.say(f"Among three of its start it gains {gain:.2f} ± {1.96 * stderr:.2f} a deal.")


if __name__ == "__main__":
    run(further_training)

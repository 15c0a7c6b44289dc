"""How does self-play converge?

This trains both presets from nothing, with the default budgets. At full size and seed 0 it also
rebuilds the shipped traditional model; `further_training.py` makes the free-order one. Checkpoints
go to build/, so a stopped run resumes.
"""

import hazari_ai as hz
from experiments.common import PRESETS, ROOT, Experiment, new_figure, run


def training(experiment: Experiment) -> None:
    figure, axes = new_figure(len(PRESETS))
    for preset, ax in zip(PRESETS, axes, strict=True):
        folder = experiment.size(ROOT / "build" / f"{preset}-{experiment.seed}", None)
        steps = experiment.size(None, 1)
        trained = hz.train(rules=preset, steps=steps, seed=experiment.seed, out=folder)
        if not experiment.quick and experiment.seed == 0 and preset == "traditional":
            trained.save(ROOT / "hazari_ai" / "models" / f"{preset}.npz")
        trained.plot(ax).set_title(preset, loc="left")
        experiment.say(f"## {preset}")
        experiment.table(f"curve_{preset}", trained.to_frame().round(2))
    experiment.plot("curves", figure)


if __name__ == "__main__":
    run(training)

"""How does self-play converge, and does it end where the shipped models are?

Both presets are trained from nothing, with the default budgets. Each new model then plays alone
against three of the shipped `equilibrium`, and both play against three `greedy`. At full size and
seed 0 the traditional model is made as the shipped one was. The shipped free-order model has
another history, which `further_training.py` repeats.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import Experiment, crossed, new_figure, run

STEPS = {"free-order": 3000, "traditional": 2000}


def training(experiment: Experiment) -> None:
    figure, axes = new_figure(len(STEPS))
    deals, rows = experiment.count(200_000, 8), []
    for (preset, steps), ax in zip(STEPS.items(), axes, strict=True):
        trained = hz.train(rules=preset, steps=experiment.count(steps, 1), **experiment.options)
        trained.save(experiment.folder / f"{preset}.npz")
        trained.plot(ax).set_title(preset, loc="left")
        experiment.table(f"curve_{preset}", trained.to_frame().round(2), show=False)
        for model, strategy in (("new", trained), ("shipped", "equilibrium")):
            for against in ("equilibrium", "greedy"):
                table = [strategy, *[against] * 3]
                played = hz.match(table, rules=preset, deals=deals, **experiment.options)
                points = played.to_frame().iloc[0].filter(like="points")
                rows.append({"model": f"{preset}, {model}", "against": against, **points})
    experiment.plot("curves", figure)
    frame = pd.DataFrame(rows)
    experiment.say(f"Points a deal against three of the column, from {deals:,} deals:")
    experiment.table("points", frame, crossed(frame, "model", "against", "points_per_deal"))


if __name__ == "__main__":
    run(training)

"""How does Monte Carlo's strength grow with its samples?

`monte-carlo` plays against three `equilibrium`, the opponents that it assumes, in free order and
on the same cards at every number of samples. An even share is 90 points a deal.
"""

import hazari_ai as hz
from experiments.common import Experiment, new_figure, run, with_margin


def samples(experiment: Experiment) -> None:
    deals, counts = experiment.count(2800, 8), experiment.size([1, 4, 16, 64, 256], [1, 4])
    result = hz.sweep(
        "monte-carlo",
        {"samples": counts},
        against="equilibrium",
        deals=deals,
        seed=experiment.seed,
        threads=experiment.size(experiment.threads, 1),
    )
    frame = result.to_frame()
    points = with_margin(frame, "points_per_deal")
    experiment.say(f"{deals:,} deals each. The best is measured again on fresh cards.")
    experiment.table("sweep", frame, frame[["variant", "cards"]].assign(points_a_deal=points))
    gaps = result.to_frame("differences")
    to_most = gaps[gaps.second == result.labels[-1]]
    shown = to_most[["first", "second"]].assign(points_a_deal=with_margin(to_most, "difference"))
    experiment.say("The first less the second, on the same cards:")
    experiment.table("differences", gaps, shown)
    figure, (ax,) = new_figure()
    result.plot(ax)
    ax.axhline(90, color="grey", ls=":")
    experiment.plot("samples", figure)


if __name__ == "__main__":
    run(samples)

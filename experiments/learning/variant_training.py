"""Which rules gain from a model of their own?

A variant's shipped model is set against its preset's. Other rules get a quick training of 100 steps
from the nearest shipped model, and are set against that one. So their gain is a lower bound on what
it costs to carry the nearest model over. `uses` says what `equilibrium` does under those rules.

The gains are in points a deal (the side's, in a partnership) on fresh deals: alone against three
of the other model, over what a fourth copy of that one scores with the same cards.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import PRESETS, Experiment, gain_columns, run, with_margin
from hazari_ai._base.running import Run, running
from hazari_ai._learning.training import QUICK_STEPS, adapt, gain_against
from hazari_ai._strategies import learnt

OTHER_RULES = (
    "bust",
    "troy-bonus",
    "top-bonus",
    "ace_low_run=highest,ties=earlier,big_pair=pair",
    "bust_penalty=200",
    "bust_penalty=500",
    "bonus_face_troy=200",
    "bonus_face_troy=500",
    "big_group=best-three",
    "big_weakest=true",
    "partnership,ten-card",
    "traditional,partnership",
    "traditional,bust",
    "traditional,top-bonus",
    "traditional,ace_low_run=no,ties=earlier,big_group=best-three-kicker",
    "traditional,bust_penalty=200",
    "traditional,bust_penalty=500",
    "traditional,bonus_face_troy=250",
    "traditional,bonus_face_troy=500",
    "traditional,big_group=extended",
    "traditional,big_weakest=false",
)
GAINS = ("own_against_nearest", "nearest_against_own")


def models_for(rules: hz.Rules, steps: int, work: Run) -> tuple[str, learnt.Model, learnt.Model]:
    """What `equilibrium` uses, a model of these rules' own, and the one that it would replace."""
    nearest = learnt.nearest_shipped_model(rules)
    if nearest.rules == rules:
        preset = hz.Rules.parse("free-order" if rules.order == "free" else "traditional")
        return "own model", nearest, learnt.nearest_shipped_model(preset)
    uses = "quick training" if learnt.gains_from_training(rules) else "nearest model"
    return uses, adapt(nearest, rules, steps, work), nearest


def variant_training(experiment: Experiment) -> None:
    shipped = [rules.name for rules in learnt.shipped_files() if rules.name not in PRESETS]
    deals, rows = experiment.count(16_384, 16), []
    with running(experiment.seed, experiment.threads) as work:
        for name in [*shipped, *experiment.size(OTHER_RULES, OTHER_RULES[:1])]:
            rules = hz.Rules.parse(name)
            uses, own, nearest = models_for(rules, experiment.size(QUICK_STEPS, 1), work)
            pair = [learnt.learnt_strategy(m) for m in (own, learnt.carried_over(nearest, rules))]
            row = {"rules": name, "uses": uses}
            for column, (one, three) in zip(GAINS, (pair, pair[::-1]), strict=True):
                row |= gain_columns(column, gain_against(one, three, rules, deals, work))
            rows.append(row)
    frame = pd.DataFrame(rows)
    margins = {at: with_margin(frame, at, 2) for at in GAINS}
    experiment.say(f"From {deals:,} deals, each played from all four seats:")
    experiment.table("gains", frame, frame[["rules", "uses"]].assign(**margins))


if __name__ == "__main__":
    run(variant_training)

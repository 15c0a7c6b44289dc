"""Which rules gain from a model of their own?

Each model is trained by self-play that starts from the nearest other shipped model. At full size
and seed 0 this rebuilds the variants' models in hazari_ai/models/, so run it after `training.py`.
The other rows are quick trainings, which run on first use only for the kinds of rules that gain.

The gains are in points a deal (the side's, in a partnership) on fresh deals: alone against three
of the other model, over what a fourth copy of that one scores with the same cards.
"""

import pandas as pd

import hazari_ai as hz
from experiments.common import Experiment, gain_columns, run, with_margin
from hazari_ai._base.running import running
from hazari_ai._game.rules import PRESETS
from hazari_ai._learning.duel import gain_against
from hazari_ai._learning.training import QUICK_STEPS, adapt
from hazari_ai._strategies import learnt

SHIPPED_STEPS = {
    "free-order,partnership": 800,
    "free-order,ten-card": 400,
    "traditional,troy-bonus": 400,
    "traditional,ten-card": 400,
}
OTHER_RULES = (
    "bust",
    "top-bonus",
    "ace_low_run=highest,ties=earlier,big_pair=pair",
    "bust_penalty=200",
    "bust_penalty=500",
    "bonus_face_troy=200",
    "bonus_face_troy=500",
    "big_group=best-three",
    "big_weakest=true",
    "partnership,ten-card",
    "traditional,partnership,bust",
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


def variant_training(experiment: Experiment) -> None:
    presets = {rules.order: rules for rules in PRESETS.values()}
    deals, rows = experiment.size(8192, 16), []
    with running(experiment.seed, None) as work:
        for name in experiment.size([*SHIPPED_STEPS, *OTHER_RULES], ["traditional,ten-card"]):
            rules, is_shipped = hz.Rules.parse(name), name in SHIPPED_STEPS
            start = learnt.nearest_shipped_model(presets[rules.order] if is_shipped else rules)
            steps = experiment.size(SHIPPED_STEPS.get(name, QUICK_STEPS), 1)
            model = adapt(start, rules, steps, work)
            if is_shipped and not experiment.quick and experiment.seed == 0:
                model.save(learnt.shipped_files()[rules])
            uses = "quick training" if learnt.gains_from_training(rules) else "nearest model"
            row = {"rules": name, "uses": "own model" if is_shipped else uses, "steps": steps}
            pair = [learnt.learnt_strategy(m) for m in (model, learnt.carried_over(start, rules))]
            for column, (one, three) in zip(GAINS, (pair, pair[::-1]), strict=True):
                gain = gain_against(one, three, rules, deals, work)
                row |= gain_columns(column, gain)
            rows.append(row)
    frame = pd.DataFrame(rows)
    margins = {at: with_margin(frame, at, 2) for at in GAINS}
    experiment.say(f"From {deals:,} deals, each played from all four seats:")
    experiment.table("gains", frame, frame[["rules", "uses", "steps"]].assign(**margins))


if __name__ == "__main__":
    run(variant_training)

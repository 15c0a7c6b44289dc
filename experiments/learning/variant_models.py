"""How are the variants' models made?

Each is trained by self-play that starts from its preset's shipped model. The shipped ones were made
so by release 0.2.0, from its presets' models, so this gives other weights. `variant_training.py`
measures what the shipped ones gain.
"""

import hazari_ai as hz
from experiments.common import Experiment, run
from hazari_ai._base.running import running
from hazari_ai._learning.training import adapt
from hazari_ai._strategies.learnt import nearest_shipped_model

STEPS = {
    ("free-order", "partnership"): 800,
    ("free-order", "ten-card"): 200,
    ("traditional", "troy-bonus"): 200,
    ("traditional", "ten-card"): 200,
}


def variant_models(experiment: Experiment) -> None:
    with running(experiment.seed, experiment.threads) as work:
        for (preset, variant), most in STEPS.items():
            start, steps = nearest_shipped_model(hz.Rules.parse(preset)), experiment.count(most, 1)
            model = adapt(start, hz.Rules.parse(f"{preset},{variant}"), steps, work)
            model.save(path := experiment.folder / f"{preset}-{variant}.npz")
            experiment.say(f"`{path.name}` has had {steps} steps.")


if __name__ == "__main__":
    run(variant_models)

"""Does the best reply find leaks that were planted in `equilibrium`?

The leak in arranging undervalues the strongest small group. The leak in play blurs what the player
thinks each move is worth. A leak's size is what the intact strategy gains against three leaky
copies; each is tuned to about 1 point a deal under traditional rules or 6 in free order, and then
measured on other deals. The reply starts from the leaky model, and never sees the intact one. It
does without the search, whose gain against the intact strategy would count as a leak found.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import strategy
from experiments.common import Experiment, interval, run, with_margin
from hazari_ai._base.running import Run, on_threads
from hazari_ai._engine.playing import players
from hazari_ai._learning.exploit import Budget, exploit
from hazari_ai._learning.training import Opponent, gains_by_deal
from hazari_ai._strategies.learnt import Model, learnt_strategy

Leak = Callable[[Model, float], Model]


def leak_in_arranging(model: Model, amount: float) -> Model:
    values = model.arrays["small_value"].copy()
    values[0] = values[0] * (1 - amount)
    return replace(model, arrays={**model.arrays, "small_value": values})


def leak_in_play(model: Model, amount: float) -> Model:
    weights = model.arrays["player_weights"].astype(np.float32)
    outputs = weights.reshape(players.SITUATIONS, players.SITUATION_ROWS, -1)[
        :, players.MOVE_ROWS :
    ]
    outputs += 16 * amount * outputs.std() * np.random.default_rng(0).normal(size=outputs.shape)
    return replace(model, arrays={**model.arrays, "player_weights": weights.astype(np.float16)})


def plant(leak: Leak, intact: Model, size: float, deals: int, work: Run) -> Model:
    low, high = 0.0, 1.0
    for _ in range(7):
        leaky = leak(intact, amount := (low + high) / 2)
        pair = learnt_strategy(intact), learnt_strategy(leaky)
        gain = gains_by_deal(*pair, intact.rules, deals, work, "tuning").mean()
        low, high = (amount, high) if gain < size else (low, amount)
    if low == 0 or high == 1:
        print(f"the leak could not be tuned to {size}: it is {gain:.1f}")
    return leaky


def leaks(experiment: Experiment) -> None:
    cases = [
        ("traditional", "arranging", leak_in_arranging, 1.0),
        ("free-order", "arranging", leak_in_arranging, 6.0),
        ("free-order", "play", leak_in_play, 6.0),
    ]
    deals = experiment.count(16_384, 32)
    budget, rows = Budget(experiment.count(96, 2), *experiment.size((2048, 150), (16, 1)), 0), []
    with on_threads(experiment.threads) as workers:
        work = Run(experiment.seed, workers)
        for preset, where, leak, size in cases:
            rules = hz.Rules.parse(preset)
            intact = strategy("equilibrium", rules)
            leaky = plant(leak, intact.arranger.model, size, deals, work)
            target = learnt_strategy(leaky, "leaky")
            known = gains_by_deal(intact, target, rules, 4 * deals, work, "size")
            found = exploit(Opponent(target, target, leaky), rules, budget, work)
            low, high = found.gain_ci
            gain = {"found": found.gain, "found_low": low, "found_high": high}
            rows.append({"rules": preset, "leak": where} | interval("size", known) | gain)
    frame = pd.DataFrame(rows).assign(recovered=lambda rows: rows["found"] / rows["size"])
    shown = frame[["rules", "leak"]].assign(
        size=with_margin(frame, "size", 2),
        found=with_margin(frame, "found", 2),
        recovered=frame.recovered.map("{:.0%}".format),
    )
    experiment.table("leaks", frame, shown)


if __name__ == "__main__":
    run(leaks)

"""How good is an agent that an outside learner trains on the vector environment?

MaskablePPO, from sb3-contrib, plays single deals in free order against three `equilibrium`, on
one thread. Its network is in `maskable.py`. The agent, `ppo`, takes its likeliest action. It enters
a ladder, where an even share is 25% of matches and 90 points a deal, and then faces a best reply.
"""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.common import (
    Experiment,
    columns_of,
    crossed,
    markdown,
    new_figure,
    run,
    with_margin,
)
from experiments.strategies.ladder import STRATEGIES, by_nash_average, in_short
from hazari_ai import rl
from hazari_ai._base.stored import cache_path

RULES, AGAINST = "free-order", "equilibrium"
LAY, BIG = 52, 3  # the action that lays the first slot, and the big group's slot
PARTS = ("total", "arranging", "playing")


class Trained:
    """A saved model as a strategy for `RULES`. It decides for many deals in one pass."""

    def __init__(self, path: Path) -> None:
        from experiments.learning.maskable import SIZE, MaskablePPO

        self.model, self.files, self.size = hz.load_once(MaskablePPO.load, path), [path], SIZE

    def arrange_many(self, views: object, rng: np.random.Generator) -> np.ndarray:
        """Build the observations that the environment shows while an agent picks its cards."""
        hands, rows = views.hands, np.arange(len(views.hands))
        seen, groups = np.zeros((len(hands), self.size), np.float32), np.full(hands.shape, BIG)
        parts = rl.unpack(seen)
        parts["stage"][:, 0] = parts["leader"][rows, -views.place % 4] = 1
        parts["loose"][rows[:, None], hands] = 1
        for group in range(BIG):
            for _ in range(3):
                cards = self._act(seen, np.pad(parts["loose"], ((0, 0), (0, 6))))
                parts["loose"][rows, cards], parts["open"][rows, cards] = 0, 1
                groups[hands == cards[:, None]] = group
            parts["groups"][:, group], parts["open"][:] = parts["open"], 0
        return groups

    def play_many(self, views: object, rng: np.random.Generator) -> np.ndarray:
        """An action names a fixed slot, while the columns close up as groups are laid."""
        seen = views.observations
        slots = self._act(seen["observation"], seen["action_mask"]) - LAY
        held = rl.unpack(seen)["groups"].any(axis=2)
        return np.where(slots == BIG, BIG, (held & (np.arange(4) < slots[:, None])).sum(axis=1))

    def _act(self, seen: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self.model.predict(seen, action_masks=masks > 0, deterministic=True)[0]


def saved_model(experiment: Experiment, folder: Path) -> Path:
    """Train a model, unless the folder has one of this seed and size."""
    from experiments.learning.maskable import Tables, train

    count, steps = experiment.size(256, 4), experiment.count(3_000_000, 256)
    path = folder / f"seed-{experiment.seed}-steps-{steps}.zip"
    if not path.exists():
        model = train(Tables(count, RULES, AGAINST, experiment.seed), steps, experiment.seed)
        model.save(unfinished := path.with_suffix(".part"))
        unfinished.replace(path)
    print(f"The model is {path}. Delete it to train again.", end="\n\n", flush=True)
    return path


def show_training(experiment: Experiment, model: object) -> None:
    spans = np.array_split(model.scores, experiment.size(30, 2))
    points = [span.mean() for span in spans]
    curve = pd.DataFrame({"deals": np.cumsum(list(map(len, spans))), "points_per_deal": points})
    figure, (ax,) = new_figure()
    ax.plot(curve.deals, points)
    ax.axhline(90, color="grey", ls=":")
    ax.set(xlabel="deals of training", ylabel=f"points a deal against {AGAINST}", ylim=0)
    experiment.say(
        f"## Training\n\n{model.num_timesteps:,} steps, which are {len(model.scores):,} deals, "
        f"in {model.seconds / 60:.1f} minutes of processor time."
    )
    experiment.plot("training", figure)
    experiment.table("training", curve, show=False)


def show_ladder(experiment: Experiment, agent: Trained) -> None:
    matches, entrants = experiment.count(1000, 2), {"ppo": agent} | {s: s for s in STRATEGIES}
    result = hz.tournament(entrants, rules=RULES, matches=matches, **experiment.options)
    standings, cross = result.to_frame(), result.to_frame("cross_table")
    experiment.say(f"## The ladder\n\n{matches:,} matches a table.")
    experiment.say(markdown(by_nash_average(standings)))
    experiment.table("standings", standings, in_short(standings))
    experiment.say("Points a deal of the row against three of the column:")
    grid = crossed(cross, "strategy", "against", "points_per_deal")
    experiment.table("cross_table", cross, grid[["strategy", *standings.strategy]])


def show_best_reply(experiment: Experiment, agent: Trained) -> None:
    hands, samples, steps = experiment.size((64, 1024, 60), (2, 16, 0))
    budget = {"hands": hands, "samples": samples, "steps": steps, "searched_deals": 0}
    rows = []
    for name, strategy in {"ppo": agent, "greedy": "greedy", AGAINST: AGAINST}.items():
        result = hz.exploit(strategy, rules=RULES, **experiment.options, **budget)
        rows.append({"strategy": name} | columns_of(result, PARTS))
    frame = pd.DataFrame(rows)
    experiment.say(
        f"## What a best reply gains\n\nLower bounds in points a deal, from {hands} hands, "
        f"{samples:,} samples, {steps} steps and no search."
    )
    shown = frame[["strategy"]].assign(**{part: with_margin(frame, part) for part in PARTS})
    experiment.table("gains", frame, shown)


def ppo(experiment: Experiment) -> None:
    if not find_spec("sb3_contrib"):
        needs = "This experiment needs `pip install sb3-contrib`."
        if not experiment.quick:
            raise SystemExit(needs)
        return experiment.say(f"Skipped. {needs}")
    import torch

    torch.set_num_threads(1)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) if experiment.quick else cache_path("ppo")
        folder.mkdir(parents=True, exist_ok=True)
        agent = Trained(saved_model(experiment, folder))
        show_training(experiment, agent.model)
        show_ladder(experiment, agent)
        show_best_reply(experiment, agent)


if __name__ == "__main__":
    run(ppo)

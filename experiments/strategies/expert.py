"""What does `expert` gain over `equilibrium` in whole matches, at tables that it has to learn?

It plays alone, with its defaults, against three copies of another strategy. Its gain in a deal has
two parts, which leave out most of the luck of the cards:

- **Arranging:** its partition is set against the one that `equilibrium` makes of the same hand, on
  256 fresh deals at the true table.
- **Reading:** the deal is played again from the same partitions, with the network laying for it.

Each match is one observation. Among three `equilibrium` an even share is 90, so its score there is
90 plus its gain.
"""

import time
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import strategy
from experiments.by_turn import replayed
from experiments.common import BASELINES, Experiment, clustered, run, with_margin
from hazari_ai._advice.simulation import (
    OwnPartitions,
    Situation,
    play_for_scores,
    sample_deals,
    side_points,
)
from hazari_ai._strategies.base import Strategy

LADDER = (*BASELINES, "rule-of-thumb")
FRESH_DEALS = 256
PARTS = ("gain", "arranging", "reading")


def arranging_gain(deal: hz.DealResult, table: Strategy, seed: int) -> float:
    own, usual = deal.partitions[0], strategy("equilibrium", deal.rules)
    view = hz.View(deal.rules, own.hand, 0, deal.leader)
    partitions = OwnPartitions.of([usual.arranger.arrange(view, np.random.default_rng(0)), own])
    situation = Situation(own.hand, deal.rules, (table,) * 3, usual.player, view.place)
    fresh = sample_deals(situation, seed, "report", range(FRESH_DEALS))
    before, after = side_points(deal.rules, play_for_scores(situation, partitions, fresh))
    return (after - before).mean()


def reading_gain(deal: hz.DealResult, table: Strategy) -> float:
    players = [strategy("equilibrium", deal.rules).player, *[table.player] * 3]
    return deal.scores[0] - replayed(deal, lambda view: players[view.seat].play(view, None))[0]


def gains_in_match(expert: str, name: str, rules: str, seed: int, number: int) -> list[list]:
    seed, table = 10_000 * seed + number, strategy(name, hz.Rules.parse(rules))
    start = time.thread_time()
    played = hz.match(
        [expert, *[name] * 3], rules=rules, matches=1, rotate=False, seed=seed, threads=1
    )
    seconds, deals = time.thread_time() - start, played.record(0).deals
    return [
        [
            number,
            arranging_gain(deal, table, 1000 * seed + at),
            reading_gain(deal, table),
            seconds / len(deals),
        ]
        for at, deal in enumerate(deals)
    ]


def measured(experiment: Experiment, rules: str, table: str, matches: int) -> dict[str, object]:
    expert = experiment.size("expert", "expert@samples=16")
    target = experiment.size(rules, f"{rules},target=100")
    work = partial(gains_in_match, expert, table, target, experiment.seed)
    rows = chain(*experiment.map(work, range(experiment.count(matches, 2))))
    deals = pd.DataFrame(rows, columns=["match", "arranging", "reading", "seconds"])
    deals["gain"] = deals.arranging + deals.reading
    figures = {
        "rules": rules,
        "against": table,
        "matches": deals.match.nunique(),
        "deals": len(deals),
    }
    for part in PARTS:
        figures |= clustered(part, deals[part], deals.match)
    return figures


def expert(experiment: Experiment) -> None:
    cases = [("free-order", "equilibrium", 160), *(("free-order", table, 20) for table in LADDER)]
    cases += [("traditional", table, 6) for table in ("equilibrium", *LADDER)]
    frame = pd.DataFrame(measured(experiment, *case) for case in cases[: experiment.size(None, 1)])
    shown = frame[["rules", "against", "matches", "deals"]]
    experiment.say("Points a deal:")
    experiment.table(
        "gains", frame, shown.assign(**{part: with_margin(frame, part) for part in PARTS})
    )


if __name__ == "__main__":
    run(expert)

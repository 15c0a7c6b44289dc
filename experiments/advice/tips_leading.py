"""Is the table lore about leading any good?

In free order, four `equilibrium` players arrange, and the first leader tries each possible lead on
the same cards. After that all play as they would. `worth` is the tip's lead less the other one, in
points a deal over the deals where the tip applies. A small group is strong if it is a colour run or
a troy. A big group is weak below a run, and strong from a troy up.
"""

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import self_play, strategy
from experiments.common import Experiment, interval, run, with_margin
from hazari_ai._engine.candidates import to_partition
from hazari_ai._game.deal import Deal
from hazari_ai._strategies.seated import Seated, play_on

STRONGEST, WEAKEST, BIG = 0, 2, 3


def try_leads(partitions: list[hz.Partition], seats: list[Seated]) -> dict[object, object]:
    rules, own = partitions[0].rules, partitions[0]
    views = [hz.View(rules, partition.hand, seat) for seat, partition in enumerate(partitions)]
    rngs, row = (
        [np.random.default_rng(0)] * 4,
        {"small": own.categories[0], "big": own.categories[BIG]},
    )
    for lead in (STRONGEST, WEAKEST, BIG):
        deal = Deal(partitions, 0, rules)
        deal.lay(own.groups[lead])
        row[lead] = play_on(deal, seats, views, rngs).scores[0]
    usual = seats[0].play(hz.View(rules, own.hand, partition=own), rngs[0])
    return row | {"usual": own.groups.index(usual)}


def tips_leading(experiment: Experiment) -> None:
    rules = hz.Rules.parse("free-order")
    _, hands, picks, _ = self_play(
        rules, "equilibrium", experiment.count(16_000, 60), experiment.seed
    )
    seats = [Seated(strategy("equilibrium", rules))] * 4
    deals = pd.DataFrame(
        try_leads([to_partition(hz.Hand(cards[at]), picked[at], rules) for at in range(4)], seats)
        for cards, picked in zip(hands.tolist(), picks, strict=True)
    )
    strong_small = deals.small.isin(["troy", "colour-run"])
    strong_big = deals.big.isin(["troy", "quad"])
    weak_big = ~strong_big & ~deals.big.isin(["run", "colour-run"])
    tips = [
        ("4: with a strong small group, lead it, not the big", strong_small, STRONGEST, BIG),
        ("4: with a strong small group, lead the weakest, not the big", strong_small, WEAKEST, BIG),
        ("5: lead a weak big group, not the strongest small", weak_big, BIG, STRONGEST),
        ("5: lead a weak big group, not the weakest small", weak_big, BIG, WEAKEST),
        ("5: keep a strong big group, and lead the strongest small", strong_big, STRONGEST, BIG),
        ("5: keep a strong big group, and lead the weakest small", strong_big, WEAKEST, BIG),
    ]
    frame = pd.DataFrame(
        {"tip": tip, "applies": where.mean()}
        | interval("worth", (deals[lead] - deals[other])[where])
        for tip, where, lead, other in tips
    )
    applies = frame.applies.map("{:.0%}".format)
    experiment.table(
        "tips", frame, frame[["tip"]].assign(applies=applies, worth=with_margin(frame, "worth"))
    )
    leads = pd.DataFrame(
        {"lead": name} | interval("share", deals.usual == slot)
        for slot, name in enumerate(["strongest small", "middle small", "weakest small", "big"])
    )
    experiment.say("What `equilibrium` leads first:")
    experiment.table("leads", leads, leads[["lead"]].assign(share=with_margin(leads, "share")))


if __name__ == "__main__":
    run(tips_leading)

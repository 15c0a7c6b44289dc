"""Is the table lore about arranging any good?

Each tip is set against its opposite, on fresh hands against three `equilibrium`. Where a tip leaves
freedom, the evaluator picks the best partition that obeys it, from 512 deals, and all picks are
then played on 1,024 fresh deals. `worth` is the tip less its opposite, and `cost` is the
evaluator's free choice less the tip. Both are points a deal over the hands where the tip applies.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import strategy
from experiments.common import PRESETS, Experiment, interval, run, with_margin
from hazari_ai._advice.choosing import choose
from hazari_ai._base.running import Run
from hazari_ai._engine.candidates import Candidates, find_candidates
from hazari_ai._engine.tables import layout_for
from hazari_ai._learning.exploit import Trial, trial_hand
from hazari_ai._strategies.valued import Partitions

MADE = ("colour", "run", "colour-run", "troy", "quad")
QUAD_TIP = "3: a quad goes in the big group"


def rank_counts(hand: hz.Hand) -> list[int]:
    return list(Counter(card.rank for card in hand).values())


def without_colour_in(candidates: Candidates, suit: int) -> np.ndarray:
    """By candidate: whether some partition of it has no group all of this suit."""
    others = sum(1 << at for at, card in enumerate(candidates.hand) if card.suit != suit)
    clean = (layout_for(13)["mask"] & others != 0)[candidates.picks].all(axis=1)
    return np.bincount(candidates.candidate_of[clean], minlength=len(candidates)) > 0


def tips_for(candidates: Candidates, last_hand: hz.Hand) -> dict[str, tuple[np.ndarray, ...]]:
    """For each tip, the candidates that follow it and those that do the opposite."""
    groups, counts = Partitions(candidates, every=False), rank_counts(candidates.hand)
    big, peaks = groups.categories[:, -1], groups.percentiles.max(axis=1)
    troys = np.isin(groups.categories, ("troy", "quad")).sum(axis=1)
    whole, has_peak = troys == sum(count >= 3 for count in counts), peaks == peaks.max()
    # The others held most of the suit that we held least.
    suits = np.bincount([card.suit for card in last_hand], minlength=4)
    tips = {
        "1: build on the strongest group": (has_peak, ~has_peak),
        "2: keep troys whole": (whole, ~whole),
        "6: avoid the suit that the others held": tuple(
            without_colour_in(candidates, suit) for suit in (suits.argmin(), suits.argmax())
        ),
    }
    if 4 in counts:
        return tips | {QUAD_TIP: (big == "quad", big != "quad")}
    return tips | {"3: else dump leftovers there": (~np.isin(big, MADE), np.isin(big, MADE))}


def best_among(trial: Trial, candidates: Candidates, allowed: np.ndarray) -> hz.Partition:
    some = replace(
        candidates, examples=candidates.examples[allowed], groups=candidates.groups[allowed]
    )
    return some.partition(choose(trial.situation, some, 512, Run(trial.seed)).best)


def try_tips(rules: hz.Rules, seed: int, number: int) -> dict[str, tuple[float, float]]:
    """The worth and cost of each tip that applies to this hand."""
    usual = strategy("equilibrium", rules)
    trial = Trial(rules, usual, seed, number)
    candidates = find_candidates(trial.view.hand, rules)
    literal = [trial.partition_of(strategy(name, rules)) for name in ("peaks", "balanced")]
    pairs = {"1: one peak and deliberate valleys": literal}
    for tip, sides in tips_for(candidates, trial_hand(rules, seed, number + 10**9)).items():
        if all(side.any() for side in sides):
            pairs[tip] = [best_among(trial, candidates, side) for side in sides]
    free_choice = best_among(trial, candidates, np.ones(len(candidates), bool))
    points = {tip: trial.points([free_choice, *pair], usual.player) for tip, pair in pairs.items()}
    return {tip: (kept - opposite, best - kept) for tip, (best, kept, opposite) in points.items()}


def tips_arranging(experiment: Experiment) -> None:
    hands, rows = experiment.count(600, 3), []
    for preset in PRESETS:
        rules, results = hz.Rules.parse(preset), defaultdict(list)
        measure = partial(try_tips, rules, experiment.seed)
        for tried in experiment.map(measure, range(hands)):
            for tip, figures in tried.items():
                results[tip].append(figures)
        shares = {tip: len(figures) / hands for tip, figures in results.items()}
        if QUAD_TIP in results:  # quads are rare, so more are sought out
            later = range(hands, 6 * hands)
            quads = [at for at in later if 4 in rank_counts(trial_hand(rules, experiment.seed, at))]
            results[QUAD_TIP] += [
                each[QUAD_TIP] for each in experiment.map(measure, quads) if QUAD_TIP in each
            ]
        for tip, figures in sorted(results.items()):
            worth, cost = np.transpose(figures)
            about = {"rules": preset, "tip": tip, "applies": shares[tip], "hands": len(worth)}
            rows.append(about | interval("worth", worth) | interval("cost", cost))
    frame = pd.DataFrame(rows)
    shown = frame[["rules", "tip", "hands"]].assign(
        applies=frame.applies.map("{:.0%}".format),
        worth=with_margin(frame, "worth"),
        cost=with_margin(frame, "cost"),
    )
    experiment.table("tips", frame, shown)


if __name__ == "__main__":
    run(tips_arranging)

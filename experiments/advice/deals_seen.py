"""How many deals does it take to know a table?

Three players share a style that is not in the pool. A profile is fitted to their choices in the
first few deals of a history, and advice for that profile is set against the default advice, which is
for `mixed`, on fresh hands at the true table. Each history, with its four hands, is one observation.

| style | arranges | plays as |
| --- | --- | --- |
| categories | for the highest sum of its groups' categories, counted 1, 2, 3…; then for high cards | `strongest-first` |
| big first | its strongest big group, then as `greedy` | `rule-of-thumb` |
| two sure, noisy | for two small groups that nearly always win, with `noise=0.2` | `thrifty`, with the same noise |
"""  # noqa: E501

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

import hazari_ai as hz
from experiments.by_hand import advised, points_at
from experiments.common import (
    PRESETS,
    Experiment,
    crossed,
    draw_series,
    interval,
    new_figure,
    run,
    with_margin,
)
from hazari_ai._base.statistics import half_width
from hazari_ai._engine.tables import percentiles, tables_for
from hazari_ai._strategies.base import Strategy
from hazari_ai._strategies.baselines import FixedArranger, with_noise
from hazari_ai._strategies.inference import Seen, fit, see_deal
from hazari_ai._strategies.resolver import Resolver

HANDS_A_HISTORY = 4


class Categories(FixedArranger):
    def values(self) -> tuple[np.ndarray, np.ndarray]:
        tables, (small, big) = tables_for(self.rules), percentiles(self.rules)
        return (tables["small_kind"] + small) / 10, (tables["big_kind"] + big) / 10


class BigFirst(FixedArranger):
    def values(self) -> tuple[np.ndarray, np.ndarray]:
        small, big = (np.linspace(0, 1, len(each)) for each in percentiles(self.rules))
        return np.outer([0.02, 0.002, 0.0002], small), big


class TwoSure(FixedArranger):
    def values(self) -> tuple[np.ndarray, np.ndarray]:
        small, big = percentiles(self.rules)
        return np.outer([1, 1, 0.02], small**8), 0.02 * big


STYLES = {
    "categories": (Categories, "strongest-first", 0.0),
    "big first": (BigFirst, "rule-of-thumb", 0.0),
    "two sure, noisy": (TwoSure, "thrifty", 0.2),
}


def style_named(name: str, rules: hz.Rules) -> Strategy:
    arranger, player, noise = STYLES[name]
    roles = arranger(name, rules), Resolver(rules).player(player)
    return Strategy(name, *(with_noise(role, noise) for role in roles))


def profiles(table: Strategy, rules: hz.Rules, counts: Sequence[int], seed: int) -> list[Strategy]:
    """The table as one history shows it after each of these numbers of deals."""
    prior, lineup = Resolver(rules).prior(), ["equilibrium", table, table, table]
    played = hz.match(lineup, rules=rules, deals=max(counts), rotate=False, seed=seed, threads=1)
    deals = [played.replay(number) for number in range(max(counts))]
    seen = [see_deal(deal, seat, prior) for deal in deals for seat in (1, 2, 3)]
    fits = (fit(sum(seen[: 3 * count], Seen()), prior) for count in counts)
    return [prior.strategy("profile", each.styles) for each in fits]


def gains_with_history(
    table: Strategy, rules: hz.Rules, counts: Sequence[int], deals: int, seed: int
) -> np.ndarray:
    """What advice gains over the default: for each profile, and then for the true table."""
    assumed = ["mixed", *profiles(table, rules, counts, seed), table]
    gains = []
    for number in range(HANDS_A_HISTORY):
        hand = hz.random_hand(rules=rules, seed=seed, number=number)
        chosen = [advised(hand, each, rules, deals, 2 * seed + 1) for each in assumed]
        points = points_at(table, chosen, 2 * deals, 2 * seed)
        gains.append(points[1:] - points[0])
    return np.mean(gains, axis=0)


def share_of(gains: np.ndarray, exact: np.ndarray) -> dict[str, float]:
    """The ratio of two means on the same observations, with its interval by the delta method."""
    share = gains.mean() / (exact.mean() or np.nan)
    stderr = np.std(gains - share * exact, ddof=1) / len(gains) ** 0.5 / abs(exact.mean() or np.nan)
    half = half_width(stderr, len(gains))
    return {"share": share, "share_low": share - half, "share_high": share + half}


def deals_seen(experiment: Experiment) -> None:
    counts, deals = experiment.size((1, 2, 4, 8, 16), (1, 8)), experiment.size(512, 8)
    curves, summary = [], []
    for preset, histories in zip(PRESETS, (40, 16), strict=True):
        histories = experiment.count(histories, 2)
        rules, first = hz.Rules.parse(preset), 1000 * experiment.seed
        for name in list(STYLES)[: experiment.size(None, 1)]:
            measure = partial(gains_with_history, style_named(name, rules), rules, counts, deals)
            gains = np.transpose(experiment.map(measure, range(first, first + histories)))
            about = {"rules": preset, "style": name, "histories": histories}
            curves += [
                about | {"deals_seen": seen} | interval("gain", each)
                for seen, each in zip((*counts, "exact"), gains, strict=True)
            ]
            summary.append(about | share_of(gains[counts.index(8)], gains[-1]))
    report(experiment, pd.DataFrame(curves), pd.DataFrame(summary))


def report(experiment: Experiment, curves: pd.DataFrame, summary: pd.DataFrame) -> None:
    figure, axes = new_figure(len(PRESETS))
    for preset, ax in zip(PRESETS, axes, strict=True):
        draw_series(ax, curves[curves.rules == preset], "deals_seen", "gain", "style")
        ax.axhline(0, color="grey", lw=0.8)
        ax.set(xlabel="deals seen", ylabel="points a deal gained, with 95% intervals")
        ax.set_title(preset, loc="left")
    axes[0].get_legend().remove()
    experiment.plot("gains", figure)
    experiment.say("Points a deal gained over the default advice, by the deals seen:")
    named = curves.assign(
        table=curves.rules + ", " + curves["style"], seen=curves.deals_seen.map(str)
    )
    experiment.table("gains", curves, crossed(named, "table", "seen", "gain"))
    shown = summary[["rules", "style", "histories"]].assign(
        share_of_exact_after_8_deals=with_margin(summary, "share", 0),
    )
    experiment.table("summary", summary, shown)


if __name__ == "__main__":
    run(deals_seen)

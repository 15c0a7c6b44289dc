"""How strong is `expert` against three `equilibrium`?

It plays for points, at its default budget. Its score is 90, plus what its arranging and its reading
gain when it knows the table, less what it costs to have to learn that.

- **Arranging:** each fresh hand's partition is set against equilibrium's on 1,024 fresh deals.
- **Reading:** fresh deals are played out with each seat reading in turn, and with the network. Most
  of the noise in that difference is whether the deal had anything to gain. So what a player who saw
  all the cards would gain serves as a control variate, with its mean from many more deals.
- **Learning:** the loss against `learn=false` in each of a match's first three deals, spread over
  the match. After three deals the fit is `equilibrium` itself.

The last row turns the table round: what the network scores among three who read, less its 90.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd
from by_hand import advised, for_each, interval, points_at, strategy
from by_turn import EQUILIBRIUM, FREE, SAMPLES, Deals, Turn
from common import PRESETS, Experiment, run, with_margin

import hazari_ai as hz
from hazari_ai._base.running import Run
from hazari_ai._base.statistics import Z95
from hazari_ai._game.deal import Deal
from hazari_ai._game.view import view_during
from hazari_ai._learning.exploit import Trial
from hazari_ai._reading.best_move import choose_move

Estimate = tuple[float, float]  # a mean, and its standard error


def estimate(values: np.ndarray) -> Estimate:
    return np.mean(values), np.std(values, ddof=1) / len(values) ** 0.5


def arranging_gain(name: str, rules: hz.Rules, seed: int, number: int) -> float:
    expert, usual = strategy(name, rules), strategy("equilibrium", rules)
    trial = Trial(rules, usual, seed, number)
    return np.diff(
        trial.points([trial.partition_of(usual), trial.partition_of(expert)], usual.player)
    )[0]


def scores_with(choose: Callable, played: hz.DealResult, seats: set[int]) -> np.ndarray:
    """Each seat's gain over the deal as the network played it, when these choose in another way."""
    deal = Deal(played.partitions, played.leader, FREE)
    while not deal.is_over:
        opening = hz.View(FREE, played.partitions[deal.turn].hand, deal.turn, played.leader)
        view = view_during(deal, opening)
        if len(view.legal) == 1:
            deal.lay(view.legal[0])
        else:
            deal.lay(choose(view) if deal.turn in seats else EQUILIBRIUM.player.play(view, None))
    return np.subtract(deal.result().scores, played.scores)


def by_reading(samples: int, turn: Turn) -> hz.Group:
    return choose_move(turn.view, turn.situation(EQUILIBRIUM), samples, Run(turn.seed))


def by_seeing(from_laid: int, turn: Turn) -> hz.Group:
    """The best move on the true cards, once so many groups are laid."""
    if turn.laid < from_laid or turn.true_gains.max() <= 0:
        return EQUILIBRIUM.player.play(turn.view, None)
    return turn.view.legal[turn.true_gains.argmax()]


def gains_in(deals: Deals, chooser: Callable, with_three: int, number: int) -> list[float]:
    """A seat's gain when it alone chooses so, and up to deal `with_three` when the others do."""
    played = deals.deal(number)

    @cache  # the seatings share most of their positions
    def choose(view: hz.View) -> hz.Group:
        seed = 16 * number + 4 * view.seat + len(view.tricks)
        return chooser(Turn(played, view, EQUILIBRIUM, seed))

    alone = np.mean([scores_with(choose, played, {seat})[seat] for seat in range(4)])
    if number >= with_three:
        return [alone, np.nan]
    return [
        alone,
        np.mean([scores_with(choose, played, {0, 1, 2, 3} - {at})[at] for at in range(4)]),
    ]


def controlled(gains: np.ndarray, control: np.ndarray) -> Estimate:
    """The control is known for the deals of `gains`, and then for many more."""
    gains = gains[~np.isnan(gains)]
    same, (known, known_error) = control[: len(gains)], estimate(control[len(gains) :])
    slope = np.cov(gains, same)[0, 1] / (same.var(ddof=1) or 1)
    mean, stderr = estimate(gains - slope * same)
    return mean + slope * known, np.hypot(stderr, slope * known_error)


def reading_gains(experiment: Experiment) -> list[Estimate]:
    fewest, few, many = experiment.size((100, 440, 3500), (2, 2, 4))
    deals, samples = Deals("equilibrium", many, experiment.seed), experiment.size(SAMPLES, 16)
    reading = partial(gains_in, deals, partial(by_reading, samples), fewest)
    gains = np.transpose(for_each(reading, range(few)))
    seen = np.transpose([gains_in(deals, partial(by_seeing, 6), many, at) for at in range(many)])
    raw = [
        with_margin(pd.DataFrame([interval("gain", each[~np.isnan(each)])]), "gain", 2)[0]
        for each in gains
    ]
    experiment.say(
        f"Reading was measured from each seat: alone on {few:,} deals, and by three on {fewest:,}. "
        f"Without the control variate the figures are {raw[0]} and {raw[1]}."
    )
    return [controlled(*each) for each in zip(gains, seen, strict=True)]


def learning_loss(deals: Deals, seen: int, size: int, number: int) -> float:
    """In the deal after `seen` earlier ones: by arranging, and then by reading."""
    first = (seen + 1) * number
    history, played = tuple(map(deals.deal, range(first, first + seen))), deals.deal(first + seen)
    view = hz.View(FREE, played.partitions[0].hand, history=history)
    learnt = strategy("expert", FREE).arranger.assumed.situation(view).against[0]
    chosen = [advised(view.hand, each, FREE, size, number) for each in (EQUILIBRIUM, learnt)]
    loss = -np.diff(points_at(EQUILIBRIUM, chosen, size, number))[0]
    for turn in deals.turns(first + seen):
        if turn.view.seat == 0:
            loss += turn.gain_by_reading(EQUILIBRIUM, size) - turn.gain_by_reading(learnt, size)
    return loss


def learning_cost(experiment: Experiment) -> Estimate:
    deals, size = Deals("equilibrium", 100_000, experiment.seed + 1), experiment.size(SAMPLES, 16)
    counts = experiment.size((64, 24, 12), (2, 2))
    losses = [
        estimate(
            for_each(
                partial(learning_loss, deals, seen, size), range(1000 * seen, 1000 * seen + count)
            )
        )
        for seen, count in enumerate(counts)
    ]
    length = hz.match(["equilibrium"] * 4, matches=experiment.size(4000, 4)).deals_per_match
    by_deal = ", ".join(f"{mean:.1f} ± {Z95 * stderr:.1f}" for mean, stderr in losses)
    experiment.say(
        f"Learning loses {by_deal} in the first deals of a match, which lasts {length:.1f}."
    )
    means, errors = np.transpose(losses) / length
    return means.sum(), np.hypot.reduce(errors)


def expert(experiment: Experiment) -> None:
    name, parts = "expert@aim=points@learn=false" + experiment.size("", "@samples=16"), {}
    for preset, count in zip(PRESETS, experiment.size((96, 48), (2, 2)), strict=True):
        # Other hands than those of the best reply, whose seed is the same.
        measure = partial(arranging_gain, name, hz.Rules.parse(preset), experiment.seed)
        parts[f"{preset}: arranging gains"] = estimate(
            for_each(measure, range(10**6, 10**6 + count))
        )
    parts["free-order: reading gains"], among_readers = reading_gains(experiment)
    parts["free-order: learning costs"] = learning_cost(experiment)
    means, errors = np.transpose([each for part, each in parts.items() if part.startswith("free")])
    parts["free-order: score with `learn=false`"] = (
        90 + means[:2].sum(),
        np.hypot.reduce(errors[:2]),
    )
    parts["free-order: score"] = 90 + means @ (1, 1, -1), np.hypot.reduce(errors)
    parts["without reading, among three who read"] = among_readers
    frame = pd.DataFrame(
        [
            (part, mean, mean - Z95 * stderr, mean + Z95 * stderr)
            for part, (mean, stderr) in sorted(parts.items())
        ],
        columns=["part", "points", "points_low", "points_high"],
    )
    experiment.table(
        "against_equilibrium",
        frame,
        frame[["part"]].assign(points_a_deal=with_margin(frame, "points", 2)),
    )


if __name__ == "__main__":
    run(expert)

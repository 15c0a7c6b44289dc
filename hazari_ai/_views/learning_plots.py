"""Plots of a learning curve, a best reply's gain, and a profile's habits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from hazari_ai._base.files import write_atomically
from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.profiles import Habits
from hazari_ai._learning.results import Exploit, Profile, Training
from hazari_ai._views import plot_of
from hazari_ai._views.colours import BLUE, GREEN, GREY, ORANGE, PALE, PURPLE
from hazari_ai._views.learning_display import HABITS, name_text
from hazari_ai._views.plotting import error_bars, figure_bytes, new_axes, new_figure

_MARKS = (("o", BLUE), ("s", ORANGE), ("^", GREEN), ("D", PURPLE), ("X", GREY))
_LABEL_LENGTH = 18


@plot_of.register
def plot_training(training: Training, ax: Axes | None = None) -> Axes:
    ax, steps = ax or new_axes(), [point.step for point in training.curve]
    on_percentile, on_earlier = zip(*(point.gains for point in training.curve), strict=True)
    _draw_gains(ax, steps, on_percentile, "o-", BLUE, "against three percentile")
    _draw_gains(ax, steps, on_earlier, "o-", ORANGE, "against three of its last self")
    ax.legend(frameon=False)
    what = "Self-play" if training.against is None else f"A reply to {training.against}"
    return _finish(ax, f"{what} under {training.rules.name}", "steps of 1,024 deals")


@plot_of.register
def plot_exploit(result: Exploit, ax: Axes | None = None) -> Axes:
    ax = ax or new_axes()
    samples, gains = zip(*result.by_samples, strict=True)
    _draw_gains(ax, samples, gains, "o-", BLUE, "without the search")
    if result.rules.order == "free":
        _draw_gains(ax, [1.15 * samples[-1]], [result.total], "s", ORANGE, "with it")
        ax.legend(frameon=False, loc="upper left")
    ax.set_xscale("log")
    ax.set_xticks(samples, [f"{count:,}" for count in samples])
    ax.minorticks_off()
    title = f"A best reply to {result.strategy} under {result.rules.name}"
    return _finish(ax, title, "deals simulated for each hand")


def save_curve(training: Training, folder: Path) -> None:
    """Write the learning curve as `curve.csv` and `curve.png`."""
    curve = training.to_frame().round(3).to_csv(index=False, lineterminator="\n")
    write_atomically(folder / "curve.csv", curve)
    figure = new_figure((7, 4))
    plot_training(training, figure.add_subplot())
    write_atomically(folder / "curve.png", figure_bytes(figure, "png", dpi=110))


def _draw_gains(
    ax: Axes, xs: Sequence[float], gains: Sequence[Estimate], style: str, colour: str, label: str
) -> None:
    values = [gain.value for gain in gains]
    ax.errorbar(xs, values, error_bars(gains), fmt=style, color=colour, label=label)


def _finish(ax: Axes, title: str, xlabel: str) -> Axes:
    ax.axhline(0, color=GREY, lw=0.8)
    ax.set_title(title, loc="left", parse_math=False)
    ax.set(xlabel=xlabel, ylabel="points a deal gained, with 95% intervals")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


@plot_of.register
def plot_profile(profile: Profile, ax: Axes | None = None) -> Axes:
    (first, whole), *everyone = profile.subjects
    players = sorted(everyone, key=lambda each: -each[1].partitions)[: len(_MARKS)]
    drawn = [whole, *(habits for _, habits in players)]
    shown = [habit for habit in HABITS if any(habit in each.counts for each in drawn)]
    ax, rows = ax or new_axes((8, 5)), np.arange(len(shown))
    handles: list[Any] = [ax.barh(rows, _shares(whole, shown), 0.8, color=PALE)]
    for at, ((_, habits), (marker, colour)) in enumerate(zip(players, _MARKS, strict=False)):
        # Each player has a lane in the row, so that equal shares do not hide each other.
        lane = rows + 0.17 * (at - (len(players) - 1) / 2)
        handles += ax.plot(_shares(habits, shown), lane, marker, color=colour, ms=5, clip_on=False)
    labels = [_label(name) for name in (first, *(name for name, _ in players))]
    legend = ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.04, 1))
    for text in legend.get_texts():
        text.set_parse_math(False)
    ax.set_yticks(rows, [HABITS[habit][0] for habit in shown], fontsize=9)
    ax.set(xlim=(0, 1), ylim=(max(len(shown), 1) - 0.5, -0.5))
    ax.set_xlabel("how often, where there was a choice")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    most_seen = (
        f", with the {len(players)} players seen most" if len(players) < len(everyone) else ""
    )
    ax.set_title(f"Habits{most_seen}", loc="left", fontsize=11)
    ax.grid(axis="x", color=PALE, lw=0.5)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _shares(habits: Habits, shown: list[str]) -> list[float]:
    return [habits.shares.get(habit, np.nan) for habit in shown]


def _label(name: str | None) -> str:
    return "the table" if name is None else name_text(name)[:_LABEL_LENGTH]

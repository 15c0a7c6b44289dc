"""Plots of a table, a tournament and a sweep."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation

from hazari_ai._arena.results import ArenaResult, SweepResult, TournamentResult
from hazari_ai._base import lazy
from hazari_ai._formats.names import printable
from hazari_ai._views import plot_of
from hazari_ai._views.arena_display import amount_text
from hazari_ai._views.colours import BLUE, GREEN, GREY, ORANGE, PURPLE
from hazari_ai._views.plotting import error_bars, new_axes, new_figure, write_figure, write_table
from hazari_ai._views.wording import with_interval

_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, "#e69f00", "#56b4e9", GREY)
_MARKERS = "os^DvP"
_AXIS = {"win_rate": "matches won", "points_per_deal": "points a deal"}
_LONGEST_LABEL = 40
_SCORE_BIN = 20
_LOGARITHMIC_FROM = 50  # times the smallest value of a sweep
_LEFT_OF: dict[str, Any] = {"ha": "right", "va": "center", "fontsize": 8}
_MOST_NUMBERED = 12  # a cross table with more rows has no room for figures in its cells


def size_for(result: ArenaResult, kind: str) -> tuple[float, float]:
    count, longest = len(result.labels), min(max(map(len, result.labels)), _LONGEST_LABEL)
    if kind == "cross_table":
        side = min(0.75 * count, 10) + 0.05 * longest
        return max(side + 3.2, 7), side + 2.2
    if kind in ("nash", "win_rates", "points", "scores"):
        return 7.5, 1.9 + 0.42 * count
    return 7.5, max(4, 0.22 * count)


@plot_of.register
def plot_arena(result: ArenaResult, ax: Axes | None = None, kind: str | None = None) -> Axes:
    kind = kind or result.plots[0]
    ax = ax or new_axes(size_for(result, kind))
    drawers: dict[str, Callable[[Axes, ArenaResult], str]] = {
        "nash": _draw_nash,
        "win_rates": partial(_draw_standings, measure="win_rate"),
        "points": partial(_draw_standings, measure="points_per_deal"),
        "cross_table": _draw_cross_table,
        "sweep": _draw_sweep,
        "scores": _draw_scores,
        "race": _draw_race,
    }
    title = drawers[kind](ax, result)
    trained = "; quick-trained" if result.quick_trained else ""
    about = f"{result.rules.name}; {amount_text(result)}; seed {result.seed}{trained}"
    ax.set_title(f"{title}\n{textwrap.fill(about, 70)}", loc="left", fontsize=10)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def write_reports(result: ArenaResult, folder: Path) -> None:
    for table in result.tables:
        if table != "timings":  # `_arena/store.py` writes timings.csv, with more columns
            write_table(result.to_frame(table), folder / f"{table}.csv")
    for kind in result.plots:
        figure = new_figure(size_for(result, kind))
        result.plot(figure.add_subplot(), kind)
        write_figure(figure, folder / f"{kind}.png", folder / f"{kind}.svg")


def _plain_label(text: object) -> str:
    """A user's text for Matplotlib: short, no mathematics, and not hidden from a legend."""
    label = printable(str(text))
    if len(label) > _LONGEST_LABEL:
        label = f"{label[:12]}…{label[13 - _LONGEST_LABEL :]}"
    return ((" " if label.startswith("_") else "") + label).replace("$", r"\$")


def errors_of(frame: lazy.DataFrame, measure: str) -> Any:
    """The lengths of error bars, from a measure's `_low` and `_high` columns."""
    value = frame[measure]
    return np.array([value - frame[f"{measure}_low"], frame[f"{measure}_high"] - value])


def styles() -> Iterator[dict[str, Any]]:
    pairs = zip(cycle(_COLOURS), cycle(_MARKERS))
    return ({"color": colour, "marker": marker, "ms": 5} for colour, marker in pairs)


def _even_share(result: ArenaResult, measure: str) -> float:
    if measure == "win_rate":
        return 1 / len(result.rules.sides)
    return sum(card.points for card in result.rules.deck) / 4


def _draw_nash(ax: Axes, result: ArenaResult) -> str:
    assert isinstance(result, TournamentResult)
    ranking, times = result.nash_ranking, 100 if result.matches else 1
    rows, figures = np.arange(len(ranking)), [row["nash_average"] for row in ranking]
    averages, errors = times * np.array([f.value for f in figures]), times * error_bars(figures)
    ax.barh(rows, averages, 0.6, xerr=errors, color=BLUE)
    weights = [row["nash_weight"].value for row in ranking]
    texts = [
        f"{average:.1f}" + (f" (weight {weight:.0%})" if weight > 0 else "")
        for average, weight in zip(averages, weights, strict=True)
    ]
    for row, text, end in zip(rows, texts, averages - np.nan_to_num(errors[0]), strict=True):
        ax.annotate(text, (end, row), (-4, 0), textcoords="offset points", **_LEFT_OF)
    ax.axvline(0, color=GREY, lw=1)
    names = [f"{row['nash_rank'].value}. {_plain_label(row['strategy'])}" for row in ranking]
    ax.set_yticks(rows, names)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    reach = float(np.max(np.nan_to_num(errors[0]) - averages)) or 1
    ax.set_xlim(-1.15 * reach, 0.02 * reach)
    unit = "percentage points of matches won" if result.matches else "points a deal"
    ax.set_xlabel(f"difference in duels with the Nash mix, with 95% intervals\n({unit})")
    return "Nash averages: how far each is behind the best mix of entrants"


def _draw_standings(ax: Axes, result: ArenaResult, measure: str) -> str:
    frame = result.to_frame()
    is_ranked, rows = isinstance(result, TournamentResult), np.arange(len(frame))
    if is_ranked:
        frame = frame.sort_values(measure, ascending=False, kind="stable")
    if f"mixed_{measure}" in frame:
        series = [(measure, "alone against three copies", -0.2, BLUE, "")]
        series.append((f"mixed_{measure}", "at mixed tables", 0.2, "#9ecae1", "//"))
    else:
        series = [(measure, "", 0, BLUE, "")]
    for column, label, shift, colour, hatch in series:
        bars: dict[str, Any] = {"color": colour, "hatch": hatch, "label": label}
        bars |= {"edgecolor": "white", "xerr": errors_of(frame, column)}
        drawn = ax.barh(rows + shift, frame[column], 0.8 / len(series), **bars)
        form = "{:.1%}" if measure == "win_rate" else "{:.1f}"
        ax.bar_label(drawn, list(map(form.format, frame[column])), padding=3, fontsize=8)
    ax.axvline(_even_share(result, measure), color=GREY, ls=":", lw=1, label="even share", zorder=0)
    names = list(result.labels)
    if is_ranked:
        names = [
            name + (" (cycle)" if row else "")
            for name, row in zip(frame.strategy, frame.in_cycle, strict=True)
        ]
        worst = result.to_frame("cross_table").groupby("strategy")[measure].min()[frame.strategy]
        mark: dict[str, Any] = {"color": ORANGE, "ms": 5, "clip_on": False, "zorder": 3}
        ax.plot(worst, rows + series[0][2], "D", label="its worst duel", **mark)
    ax.set_yticks(rows, list(map(_plain_label, names)))
    ax.set_ylim(len(frame) - 0.4, -0.6)
    ax.margins(x=0.1)
    ax.set_xlabel(f"{_AXIS[measure]}, with 95% intervals")
    if measure == "win_rate":
        ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= min(1, ax.get_xlim()[1])])
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    below = ax.transAxes + ScaledTranslation(0, -34 / 72, ax.figure.dpi_scale_trans)
    anchor: dict[str, Any] = {"bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    ax.legend(loc="upper center", ncols=2 if is_ranked else 3, frameon=False, fontsize=8, **anchor)
    title = "Win rates" if measure == "win_rate" else "Points a deal"
    return title + (", averaged over this pool: weak entrants raise them" if is_ranked else "")


def _draw_cross_table(ax: Axes, result: ArenaResult) -> str:
    measure, names = result.measure, list(result.to_frame().strategy)
    frame, even = result.to_frame("cross_table"), _even_share(result, measure)
    grid, low, high = (
        frame.pivot(index="strategy", columns="against", values=column).loc[names, names].to_numpy()
        for column in (measure, f"{measure}_low", f"{measure}_high")
    )
    reach = np.nanmax(np.abs(grid - even)) + 1
    scale = TwoSlopeNorm(even, *((0, 1) if result.matches else (even - reach, even + reach)))
    image = ax.imshow(grid, cmap="RdBu", norm=scale, aspect="auto")
    bar = ax.figure.colorbar(image, ax=ax, label=_AXIS[measure])
    if result.matches:
        bar.ax.set_yscale("linear")
        bar.ax.yaxis.set_major_formatter(PercentFormatter(1))
    for row, column in np.argwhere(~np.isnan(grid)) if len(names) <= _MOST_NUMBERED else ():
        value, start, end = (each[row, column] for each in (grid, low, high))
        ink = "white" if abs(scale(value) - 0.5) > 0.3 else "black"
        if result.matches:
            text = f"{value:.1%}\n{100 * start:.1f}–{100 * end:.1f}"
        else:
            text = with_interval(value, start, end, 1).replace(" ", "\n", 1)
        ax.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
    labels, pairs = list(map(_plain_label, names)), result.rules.partnership
    ax.set_xticks(range(len(names)), labels, rotation=30, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(names)), labels)
    ax.set_xlabel("against this pair" if pairs else "against three copies of")
    return "Cross table, with 95% intervals"


def _draw_sweep(ax: Axes, result: ArenaResult) -> str:
    assert isinstance(result, SweepResult)
    frame, measure = result.to_frame(), result.measure
    common, fresh = frame[frame.cards == "common"], frame[frame.cards == "fresh"]
    bars: dict[str, Any] = {"yerr": errors_of(common, measure), "label": "common cards"}
    places = _sweep_axis(ax, result.values)
    ax.errorbar(places, common[measure], fmt="o", color=BLUE, capsize=3, **bars)
    if _are_numbers(result.values):
        order = np.argsort(places)
        ax.plot(np.take(places, order), common[measure].to_numpy()[order], color=BLUE)
    bars = {"yerr": errors_of(fresh, measure), "label": "the best again, on fresh cards"}
    best = [places[result.values.index(result.best)]]
    again = ax.errorbar(best, fresh[measure], fmt="D", color=ORANGE, capsize=3, **bars)
    # It is moved aside in the picture, so that it hides nothing and keeps its true value.
    aside = ScaledTranslation(8 / 72, 0, ax.figure.dpi_scale_trans)
    for part in again.get_children():
        part.set_transform(part.get_transform() + aside)
    ax.set(xlabel=_plain_label(result.name), ylabel=f"{_AXIS[measure]}, with 95% intervals")
    if result.matches:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(frameon=False, fontsize=9)
    against = ", ".join(map(_plain_label, dict.fromkeys(result.against)))
    return f"{_plain_label(result.strategy)} against {against}"


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(each) in (int, float) and abs(each) < 1e100 for each in values)


def _sweep_axis(ax: Axes, values: Sequence[Any]) -> list[float]:
    """Set the axis up, and say where each value goes: numbers to scale, and categories in turn."""
    labels = list(map(_plain_label, values))
    if not _are_numbers(values):
        ax.set_xticks(range(len(values)), labels)
        ax.set_xlim(-0.5, len(values) - 0.5)
        ax.tick_params("x", labelrotation=90 * (sum(len(each) + 2 for each in labels) > 70))
        return list(range(len(values)))
    places = list(map(float, values))
    _choose_scale(ax, places)
    drawn_at = np.sort(ax.xaxis.get_transform().transform(np.array(places)))
    # Values that crowd each other leave the axis its own round ticks.
    if (np.diff(drawn_at) >= np.ptp(drawn_at) * max(map(len, labels)) / 60).all():
        ax.set_xticks(places, labels)
        ax.set_xticks([], minor=True)
    return places


def _choose_scale(ax: Axes, places: Sequence[float]) -> None:
    smallest = min((each for each in places if each > 0), default=math.inf)
    if min(places) < 0 or max(places) < _LOGARITHMIC_FROM * smallest:
        return
    if min(places) > 0:
        ax.set_xscale("log")
    else:  # zero has no logarithm, so the axis is linear up to the next value
        ax.set_xscale("symlog", linthresh=smallest)


def _by_label(result: ArenaResult, table: str) -> Iterator[tuple[str, lazy.DataFrame]]:
    frame = result.to_frame(table)
    names = result.to_frame().strategy if isinstance(result, TournamentResult) else result.labels
    return ((_plain_label(name), frame[frame.iloc[:, 0] == name]) for name in names)


def _draw_scores(ax: Axes, result: ArenaResult) -> str:
    """A histogram for each label, all on one scale."""
    labels, frames = zip(*_by_label(result, "scores"), strict=True)
    shares = [each.groupby(each.score // _SCORE_BIN).share.sum() for each in frames]
    tallest = max(each.max() for each in shares)
    for row, (share, style) in enumerate(zip(shares, styles(), strict=False)):
        edges, heights = share.index.to_numpy() * _SCORE_BIN, -0.9 * share / tallest
        ax.bar(edges, heights, 0.9 * _SCORE_BIN, row, align="edge", color=style["color"])
        ax.axhline(row, color=GREY, lw=0.5)
    ax.set_yticks(np.arange(len(labels)) - 0.3, labels)
    ax.tick_params("y", length=0)
    ax.set_ylim(len(labels) - 0.9, -1)
    ax.set_xlabel(f"score in a deal (the tallest bar is {tallest:.0%} of deals)")
    return "Scores"


def _draw_race(ax: Axes, result: ArenaResult) -> str:
    frame, seats = result.to_frame("race"), len(result.rules.side_of(0))
    last = frame.deal[frame.share_playing >= 0.01].max()
    for (label, race), style in zip(_by_label(result, "race"), styles(), strict=False):
        totals = race.set_index("deal").mean_total.reindex(range(last + 1)).ffill().fillna(0)
        ax.plot(totals, label=label, markevery=last // 25 + 1, **style)
    if not isinstance(result, SweepResult) or result.name not in ("target", "partnership"):
        label = "target" if seats == 1 else "half the side's target"
        ax.axhline(result.rules.target / seats, color=GREY, ls="--", lw=1, label=label)
    ax.set(xlabel="deals played (a finished match keeps its totals)", ylabel="mean total")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    return "The race to the target"

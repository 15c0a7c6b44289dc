"""Plots of a table, a tournament and a sweep."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation

from hazari_ai._arena.results import ArenaResult, SweepResult, TournamentResult
from hazari_ai._base import lazy
from hazari_ai._base.checks import printable
from hazari_ai._base.statistics import Estimate
from hazari_ai._views import plot_of
from hazari_ai._views.arena_display import amount_text
from hazari_ai._views.colours import BLUE, GREEN, GREY, ORANGE, PURPLE
from hazari_ai._views.plotting import error_bars, new_axes, new_figure, write_figure, write_table
from hazari_ai._views.wording import percent_with_error, with_error

_COLOURS = (BLUE, ORANGE, GREEN, PURPLE, "#e69f00", "#56b4e9", GREY)
_MARKERS = "os^DvP"
_AXIS = {"win_rate": "matches won", "points_per_deal": "points a deal"}
_LONGEST_LABEL = 40
_SCORE_BIN = 20
_LOGARITHMIC_FROM = 50  # times the smallest value of a sweep
_BESIDE: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
_MOST_NUMBERED = 12  # a grid with more columns has no room for figures in its cells


def size_for(result: ArenaResult, kind: str) -> tuple[float, float]:
    count, longest = len(result.labels), min(max(map(len, result.labels)), _LONGEST_LABEL)
    if kind == "cross_table":
        side = min(0.75 * count, 10) + 0.05 * longest
        return max(side + 3.2, 7), side + 2.2
    if kind == "heat_map":
        lines, values = _lines_and_values(cast(SweepResult, result))
        return max(7.5, 4 + min(len(values), 14)), 2 + min(0.65 * len(lines), 14)
    if kind in ("nash", "win_rates", "points", "scores"):
        return 7.5, 1.9 + 0.42 * count
    return 7.5, max(4, 0.22 * count if kind == "race" else 0)


@plot_of.register
def plot_arena(result: ArenaResult, ax: Axes | None = None, kind: str | None = None) -> Axes:
    kind = kind or result.plots[0]
    ax = ax or new_axes(size_for(result, kind))
    drawers: dict[str, Callable[[Axes, Any], str]] = {
        "nash": _draw_nash,
        "win_rates": partial(_draw_standings, measure="win_rate"),
        "points": partial(_draw_standings, measure="points_per_deal"),
        "cross_table": _draw_cross_table,
        "sweep": _draw_sweep,
        "heat_map": _draw_heat_map,
        "scores": _draw_scores,
        "race": _draw_race,
    }
    title = drawers[kind](ax, result)
    trained = "; quick-trained" if result.quick_trained else ""
    is_varied = isinstance(result, SweepResult) and "rules" in result.names
    rules = f"rules on top of {result.rules.name}" if is_varied else result.rules.name
    about = f"{rules}; {amount_text(result)}; seed {result.seed}{trained}"
    ax.set_title(f"{title}\n{textwrap.fill(about, 70)}", loc="left", fontsize=10)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def write_reports(result: ArenaResult, folder: Path) -> None:
    for table in result.tables:
        # Raw rows are written as they are played. A run that only reopens has timed nothing.
        if table != "deals" and (table != "timings" or result.seconds_each()):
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
    """Busts and bonuses move an even share of the points, so that is the mean of those who met."""
    if measure == "win_rate":
        return 1 / len(result.rules.sides)
    rows, mixed = result.rows(), f"mixed_{measure}"
    return fmean(row[mixed if mixed in row else measure].value for row in rows)


def _draw_nash(ax: Axes, result: TournamentResult) -> str:
    ranking = result.nash_ranking
    rows, figures = np.arange(len(ranking)), [row["nash_average"] for row in ranking]
    averages = [each.value for each in figures]
    ax.errorbar(averages, rows, xerr=error_bars(figures), fmt="o", color=BLUE, capsize=3)
    ax.axvline(0, color=GREY, ls=":", lw=1, zorder=0)
    names = [f"{_plain_label(row['strategy'])} ({row['nash_weight'].value:.0%})" for row in ranking]
    ax.set_yticks(rows, names)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.set_xlabel(f"difference in {_AXIS[result.measure]} from the Nash mix, with 95% intervals")
    if result.matches:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    return "Nash averages, with each entrant's weight in the Nash mix"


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
    return title + (", averaged over these opponents" if is_ranked else "")


def _draw_cross_table(ax: Axes, result: TournamentResult) -> str:
    names = [row["strategy"] for row in result.rows()]
    duels = {
        (names.index(row["strategy"]), names.index(row["against"])): row[result.measure]
        for row in result.rows("cross_table")
    }
    evens = [_even_share(result, result.measure)] * len(names)
    _draw_cells(ax, result, duels, (evens, "an even share"), (names, names))
    ax.set_xlabel("against this pair" if result.rules.partnership else "against three copies of")
    return "Cross table, with 95% intervals"


def _draw_heat_map(ax: Axes, result: SweepResult) -> str:
    lines, values = _lines_and_values(result)
    rows = zip(np.ndindex(len(lines), len(values)), result.rows(), strict=True)
    figures = {place: row[result.measure] for place, row in rows}
    # Rules differ in what a deal is worth, so the colours compare only the cells of one row.
    means = np.reshape([each.value for each in figures.values()], (len(lines), -1)).mean(axis=1)
    _draw_cells(ax, result, figures, (means, "the mean of its row"), (lines, values))
    *others, last = map(_plain_label, result.names)
    ax.set(xlabel=last, ylabel=", ".join(others))
    return f"{_sweep_title(result)}: {_AXIS[result.measure]}, with 95% intervals"


def _draw_cells(
    ax: Axes,
    result: ArenaResult,
    figures: Mapping[Any, Estimate],
    centre: tuple[Any, str],
    labels: tuple[Sequence[Any], Sequence[Any]],
) -> None:
    """Figures by (row, column), coloured about a centre: a value for each row, and its name."""
    rows, columns = ([_plain_label(each) for each in side] for side in labels)
    ahead = np.full((len(rows), len(columns)), np.nan)
    for place, figure in figures.items():
        ahead[place] = (figure.value - centre[0][place[0]]) * (100 if result.matches else 1)
    reach = np.nanmax(np.abs(ahead)) or 1
    image = ax.imshow(ahead, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
    unit = "percentage points" if result.matches else "points a deal"
    ax.figure.colorbar(image, ax=ax, label=f"{unit} above {centre[1]}")
    for (row, column), figure in figures.items() if len(columns) <= _MOST_NUMBERED else ():
        text = percent_with_error(figure) if result.matches else with_error(figure)
        ink = "white" if abs(ahead[row, column]) > 0.6 * reach else "black"
        centred: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8}
        ax.text(column, row, text.replace(" ", "\n", 1), color=ink, **centred)
    ax.set_yticks(range(len(rows)), rows)
    ax.set_xticks(range(len(columns)), columns)
    if max(map(len, columns)) * len(columns) > 45:
        ax.set_xticklabels(columns, rotation=30, ha="right", rotation_mode="anchor")


def _lines_and_values(result: SweepResult) -> tuple[list[str], list[Any]]:
    """A label for each combination of all names but the last, and the values of the last."""
    cells = [list(cell.values.values()) for cell in result.cells]
    lines = list(dict.fromkeys("; ".join(map(str, cell[:-1])) for cell in cells))
    return lines, [cell[-1] for cell in cells[: len(cells) // len(lines)]]


def _sweep_title(result: SweepResult) -> str:
    against = ", ".join(map(_plain_label, dict.fromkeys(result.against)))
    return f"{_plain_label(result.strategy)} against {against}"


def _draw_sweep(ax: Axes, result: SweepResult) -> str:
    """The last name runs along the axis, with a line for each combination of the others."""
    (lines, values), measure = _lines_and_values(result), result.measure
    places, rows = np.array(_sweep_axis(ax, values)), result.rows()
    order, line = np.argsort(places), "-" if _are_numbers(values) else "none"
    for at, (label, style) in enumerate(zip(lines, styles(), strict=False)):
        figures = [rows[at * len(values) + each][measure] for each in order]
        style |= {"ls": line, "capsize": 3, "label": _plain_label(label or "common cards")}
        ax.errorbar(places[order], [f.value for f in figures], error_bars(figures), **style)
    fresh = result.rows("fresh")
    best = [places[result.labels.index(row["variant"]) % len(values)] for row in fresh]
    figures = [row[measure] for row in fresh]
    # A hollow mark hides nothing, so it can stand at its true value.
    style = {"fmt": "D", "color": "black", "mfc": "none", "ms": 9, "lw": 0.8, "capsize": 6}
    style["label"] = "the best again, on fresh cards"
    ax.errorbar(best, [f.value for f in figures], error_bars(figures), **style)
    *others, last = map(_plain_label, result.names)
    ax.set(xlabel=last, ylabel=f"{_AXIS[measure]}, with 95% intervals")
    if result.matches:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(title="; ".join(others), frameon=False, fontsize=9, **(_BESIDE if others else {}))
    return _sweep_title(result)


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
    frame = result.to_frame("race")
    last = frame.deal[frame.share_playing >= 0.01].max()
    for (label, race), style in zip(_by_label(result, "race"), styles(), strict=False):
        totals = race.set_index("deal").mean_total.reindex(range(last + 1)).ffill().fillna(0)
        ax.plot(totals, label=label, markevery=last // 25 + 1, **style)
    played = [cell.rules for cell in result.cells] if isinstance(result, SweepResult) else []
    (target, has_partners), *others = {(r.target, r.partnership) for r in played or [result.rules]}
    if not others:
        label = "half the side's target" if has_partners else "target"
        ax.axhline(target / 2 if has_partners else target, color=GREY, ls="--", lw=1, label=label)
    ax.set(xlabel="deals played (a finished match keeps its totals)", ylabel="mean total")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(frameon=False, fontsize=9, **_BESIDE)
    return "The race to the target"

"""Advice as a picture: its cards, a histogram of all the hand's partitions, a grid of tables."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import FancyBboxPatch
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from hazari_ai._advice.results import Advice, AllLosses, ScoredPartition, Tables
from hazari_ai._base.files import PathLike, write_atomically
from hazari_ai._game.cards import SUIT_SYMBOLS, Card
from hazari_ai._views import plot_of
from hazari_ai._views.advice_display import (
    cell_text,
    lettered,
    setting_text,
    tables_remarks,
    tables_title,
    verdict_text,
    worth_text,
)
from hazari_ai._views.colours import BLUE, GREEN, GREY, ORANGE, PALE, SUIT_INKS
from hazari_ai._views.plotting import figure_bytes, new_axes
from hazari_ai._views.wording import kind_text, partition_text, with_error

# Lengths in a row of cards, in units of one card's width.
_HEIGHT, _STEP, _GROUP_GAP, _ROW_WIDTH = 1.4, 1.1, 0.55, 15.95


@plot_of.register
def plot_advice(advice: Advice, ax: Axes | None = None, *, losses: AllLosses) -> Axes:
    """A histogram of all the hand's partitions, with the listed ones marked."""
    ax = ax or new_axes()
    counts, _, _ = ax.hist(losses.behind, bins=70, color=PALE, log=True)
    ax.set_ylim(0.6, float(np.max(counts)) * 40)  # room for the legend
    _mark_listed(ax, advice, float(np.median(losses.behind)))
    side = " for your side" if advice.rules.partnership else ""
    ax.set_xlabel(f"points a deal behind the best{side}")
    ax.xaxis.set_inverted(True)
    ax.set_ylabel("partitions")
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.yaxis.set_minor_formatter(NullFormatter())
    ax.set_title(f"All {advice.valid:,} valid partitions", loc="left", fontsize=11)
    under_label: dict[str, Any] = {"xycoords": ax.xaxis.label, "textcoords": "offset points"}
    caption = textwrap.fill(_caption(advice, losses), 115)
    ax.annotate(caption, (0.5, 0), (0, -4), ha="center", va="top", fontsize=8, **under_label)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _mark_listed(ax: Axes, advice: Advice, median: float) -> None:
    best, *others = advice.ranked
    below_legend = 0.8
    label = f"best: {with_error(best.worth)} points"
    ax.axvline(0, ymax=below_legend, color=BLUE, lw=2, label=label)
    if others:
        gaps = [other.behind for other in others]
        ax.plot(gaps, [1] * len(gaps), "v", color=GREEN, label="runners-up")
    if advice.given not in (None, advice.best):
        yours = advice.partitions[0]
        label = f"yours: {with_error(yours.gap)} behind" if yours.behind > 0 else "yours"
        ax.axvline(yours.behind, ymax=below_legend, color=ORANGE, lw=2, ls="--", label=label)
    ax.axvline(median, ymax=below_legend, color=GREY, ls=":", label="median")
    ax.legend(loc="upper left", ncols=4, frameon=False, fontsize=9, columnspacing=1.2)


def _caption(advice: Advice, losses: AllLosses) -> str:
    text = f"Bars: {losses.deals:,} deals"
    if losses.has_surrogates:
        text += ", without busts, and with thrifty in place of all but the simplest players"
    if advice.totals:
        text += "; the best is chosen to win the match, not for points"
    else:
        text += "; noise may push some past the best"
    return f"{text}. Marks: {advice.samples:,} other deals, ± a 95% interval. Seed {advice.seed}."


def save_advice(advice: Advice, losses: AllLosses, path: PathLike) -> None:
    """The cards and the histogram, in the format that the file's name ends in."""
    shown = [(advice.ranked[0], f"Best: {worth_text(advice.ranked[0])}")]
    if advice.given not in (None, advice.best):
        yours = advice.partitions[0]
        shown.append((yours, f"Yours: {worth_text(yours)}. {verdict_text(advice)}"))
    heights = [*[1.45] * len(shown), 4.1]
    figure = Figure(
        figsize=(8.6, sum(heights) + 0.6), layout=ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.15)
    )
    figure.suptitle(textwrap.fill(setting_text(advice), 110), fontsize=10, parse_math=False)
    *rows, below = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    for row, (scored, title) in zip(rows, shown, strict=True):
        _draw_partition(row.add_subplot(), scored, textwrap.fill(title, 85))
    plot_advice(advice, below.add_subplot(), losses=losses)
    _save(figure, path)


@plot_of.register
def plot_tables(tables: Tables, ax: Axes | None = None) -> Axes:
    """A row for each partition and a column for each table, shaded by what it loses there."""
    ax = ax or new_axes(_grid_inches(tables))
    losses = np.array([[each.loss.value for each in row.partitions] for row in tables.rows]).T
    # Where every loss is slight, the worst of them must not look grave.
    grave = 10 if tables.rows[0].scored_best.match_chance is None else 0.02
    shades = LinearSegmentedColormap.from_list("loss", ["white", ORANGE])
    darkest = 1.3 * max(losses.max(), grave)  # black text stays legible
    ax.pcolormesh(losses, cmap=shades, vmin=0, vmax=darkest, edgecolors=PALE, linewidth=0.5)
    for x, row in enumerate(tables.rows):
        for y, scored in enumerate(row.partitions):
            weight = "bold" if scored.partition == row.best else "normal"
            text = cell_text(row, scored)
            ax.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=9, weight=weight)
    _label_grid(ax, tables)
    return ax


def _label_grid(ax: Axes, tables: Tables) -> None:
    names = [textwrap.fill(name, 14) for name in tables.best]
    partitions = [f"{letter}:  {partition_text(each)}" for letter, each, _ in lettered(tables)]
    ax.set_xticks(np.arange(len(names)) + 0.5, names, size=9, parse_math=False)
    ax.set_yticks(np.arange(len(partitions)) + 0.5, partitions, size=9, family="DejaVu Sans")
    ax.yaxis.set_inverted(True)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.set_title(textwrap.fill(tables_title(tables), 80), loc="right", fontsize=11)
    ax.set_xlabel("\n".join(tables_remarks(tables)), loc="right", fontsize=8)


def _grid_inches(tables: Tables) -> tuple[float, float]:
    return 4.2 + 1.05 * max(len(tables.rows), 3), 1.9 + 0.5 * len(tables.partitions)


def save_tables(advice: Advice, tables: Tables, path: PathLike) -> None:
    """The grid of tables, under what the advice assumed."""
    layout = ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.15)
    figure = Figure(figsize=_grid_inches(tables), layout=layout)
    setting = setting_text(advice, with_opponents=False)
    figure.suptitle(textwrap.fill(setting, 90), fontsize=10, parse_math=False)
    plot_tables(tables, figure.add_subplot())
    _save(figure, path)


def _save(figure: Figure, path: PathLike) -> None:
    # An SVG's text becomes outlines, since the reader's fonts may lack the suits.
    ending = Path(path).name.rpartition(".")[2].lower()
    write_atomically(path, figure_bytes(figure, ending, svg_fonts="path"))


def _draw_partition(ax: Axes, scored: ScoredPartition, title: str) -> None:
    ax.set(xlim=(-0.05, _ROW_WIDTH), ylim=(-0.65, _HEIGHT + 0.1), aspect="equal", anchor="W")
    ax.set_axis_off()
    ax.set_title(title, loc="left", fontsize=11, fontweight="bold")
    left = 0.0
    for group, chance in zip(scored.partition, scored.win_chances, strict=True):
        words = f"{kind_text(group, scored.partition.rules)}, wins {chance:.0%}"
        ax.text(left, -0.2, words, va="top", fontsize=10, color=GREY)
        for card in group:
            _draw_card(ax, card, left)
            left += _STEP
        left += _GROUP_GAP


def _draw_card(ax: Axes, card: Card, left: float) -> None:
    shape = "round,pad=0,rounding_size=0.12"
    ax.add_patch(FancyBboxPatch((left, 0), 1, _HEIGHT, boxstyle=shape, fc="white", ec="#888888"))
    for text, height, size in ((card.rank_name, 0.98, 15), (SUIT_SYMBOLS[card.suit], 0.4, 19)):
        ink = SUIT_INKS[card.suit]
        # Matplotlib's own font, which is sure to have the suits.
        font = {"family": "DejaVu Sans", "size": size}
        ax.text(left + 0.5, height, text, font=font, ha="center", va="center", color=ink)

"""Plots of one match: its totals, and the luck and skill that its review finds."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hazari_ai._base.checks import printable
from hazari_ai._game.match import MatchResult, by_side
from hazari_ai._review.results import Review
from hazari_ai._views import plot_of
from hazari_ai._views.colours import BLUE, GREEN, GREY, ORANGE, PALE, PURPLE
from hazari_ai._views.plotting import new_axes
from hazari_ai._views.review_display import has_scores
from hazari_ai._views.wording import side_name

_SIDE_STYLES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"), (PURPLE, "D"))
_MOST_MARKERS = 25
_ROW_HEIGHT = 0.76


@plot_of.register
def plot_match(result: MatchResult, ax: Axes | None = None, players: Sequence[str] = ()) -> Axes:
    """Each side's total after each deal."""
    ax, rules = ax or new_axes(), result.rules
    totals = np.array([by_side(each, rules) for each in ((0, 0, 0, 0), *result.running_totals)])
    for at, side in enumerate(rules.sides):
        colour, marker = _SIDE_STYLES[at]
        label = f"{side_name(side, players)}: {totals[-1, at]:,}" + (
            " (won)" if at == result.winner else ""
        )
        every = len(totals) // _MOST_MARKERS + 1
        ax.plot(totals[:, at], color=colour, marker=marker, markevery=every, ms=5, label=label)
    ax.axhline(rules.target, color=GREY, ls="--", lw=1, label=f"target: {rules.target:,}")
    ax.set(xlabel="deals played", ylabel="total")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    legend = ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    for text in legend.get_texts():
        text.set_parse_math(False)  # a player's name may hold a $
    ax.spines[["top", "right"]].set_visible(False)
    return ax


@plot_of.register
def plot_review(review: Review, ax: Axes | None = None) -> Axes:
    ax, players, is_scored = ax or new_axes(), review.players, has_scores(review)
    # Each bar has a label, the field of `PlayerReview` that it shows, a colour and a hatch.
    bars = []
    if is_scored:
        bars.append(("skill", "skill", BLUE, ""))
        bars.append(("own cards", "equal_card_luck", PALE, "//"))
        bars.append(("the others", "other_luck", GREY, ""))
    if review.partial_deals:
        bars.append(("skill, in part", "partial_skill", ORANGE, ""))
    rows, height = np.arange(len(players)), _ROW_HEIGHT / len(bars)
    for at, (label, field, colour, hatch) in enumerate(bars):
        lengths = [getattr(each, field) for each in players]
        errors = [each.estimate(field).margin for each in players]
        lane = rows + height * (at - (len(bars) - 1) / 2)
        ax.barh(lane, lengths, height, xerr=errors, color=colour, hatch=hatch, label=label)
    ax.axvline(0, color=GREY, lw=0.8)
    labels = [printable(each.player) + (f": {each.score}" if is_scored else "") for each in players]
    ax.set_yticks(rows, labels, parse_math=False)
    ax.set_ylim(len(players) - 0.5, -0.5)
    par = f" above the par of {players[0].par:g}" if is_scored else ""
    ax.set_xlabel(f"points{par}, with 95% intervals")
    title = "Where the points came from" if is_scored else "What the partitions lose"
    ax.set_title(title, loc="left", fontsize=11, pad=24)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, borderaxespad=0)
    ax.spines[["top", "right"]].set_visible(False)
    return ax

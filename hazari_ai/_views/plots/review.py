"""A review as a picture."""

import numpy as np
from matplotlib.axes import Axes

from hazari_ai._base.statistics import Z95
from hazari_ai._formats.names import printable
from hazari_ai._review.results import Review
from hazari_ai._views.colours import BLUE, GREY, ORANGE, PALE
from hazari_ai._views.plots import plot_of
from hazari_ai._views.plots.figures import new_axes
from hazari_ai._views.text.review import has_scores

_ROW_HEIGHT = 0.76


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
        errors = [Z95 * getattr(each, f"{field}_stderr") for each in players]
        lane = rows + height * (at - (len(bars) - 1) / 2)
        ax.barh(lane, lengths, height, xerr=errors, color=colour, hatch=hatch, label=label)
    ax.axvline(0, color=GREY, lw=0.8)
    labels = [printable(each.player) + f": {each.score}" * is_scored for each in players]
    ax.set_yticks(rows, labels, parse_math=False)
    ax.set_ylim(len(players) - 0.5, -0.5)
    par = f" above the par of {players[0].par:g}" * is_scored
    ax.set_xlabel(f"points{par}, with 95% intervals")
    title = "Where the points came from" if is_scored else "What the partitions lose"
    ax.set_title(title, loc="left", fontsize=11, pad=24)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, borderaxespad=0)
    ax.spines[["top", "right"]].set_visible(False)
    return ax

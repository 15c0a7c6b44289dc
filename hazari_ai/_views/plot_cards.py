"""A scored partition drawn as cards with Matplotlib."""

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from hazari_ai._advice.results import ScoredPartition
from hazari_ai._game.cards import SUIT_SYMBOLS, Card
from hazari_ai._views.colours import GREY, SUIT_INKS
from hazari_ai._views.words import kind_text

# A card is one unit wide.
_HEIGHT, _STEP, _GROUP_GAP, _ROW_WIDTH = 1.4, 1.1, 0.55, 15.95


def draw_partition(ax: Axes, scored: ScoredPartition, title: str) -> None:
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

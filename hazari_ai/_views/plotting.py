"""What all plots share: new axes, fonts for names in any script, and files that repeat exactly."""

from __future__ import annotations

import io
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, fontManager, get_font
from matplotlib.text import Text
from numpy.typing import NDArray

from hazari_ai._base import lazy
from hazari_ai._base.files import csv_safe, write_atomically
from hazari_ai._base.running import alert
from hazari_ai._base.statistics import Estimate

_told: set[str] = set()  # the scripts that were said to have no font


def new_figure(inches: tuple[float, float]) -> Figure:
    """A figure to be saved. It is not made by pyplot, so it opens no window."""
    return Figure(figsize=inches, layout="constrained")


def new_axes(inches: tuple[float, float] = (7.5, 4)) -> Axes:
    """Axes to be looked at. They are made by pyplot, so that `pyplot.show` shows them."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=inches, layout="constrained").add_subplot()


def error_bars(figures: Iterable[Estimate]) -> NDArray[np.float64]:
    """How far each interval reaches below its figure and above it, as Matplotlib takes them."""
    return np.array([(each.value - each.low, each.high - each.value) for each in figures]).T


def figure_bytes(
    figure: Figure, ending: str, dpi: float = 130, svg_fonts: str = "none", **svg_metadata: None
) -> bytes:
    """A figure as a file's contents. An SVG gets no date and no random ids, so that it repeats."""
    picture = io.BytesIO()
    metadata = {"Date": None, **svg_metadata} if ending == "svg" else None
    with matplotlib.rc_context({"svg.hashsalt": "hazari", "svg.fonttype": svg_fonts}):
        figure.savefig(picture, format=ending, dpi=dpi, metadata=metadata)
    return picture.getvalue()


def write_table(frame: lazy.DataFrame, path: Path, digits: int = 10) -> None:
    safe = frame.map(lambda cell: csv_safe(cell) if isinstance(cell, str) else cell)
    text = safe.to_csv(index=False, lineterminator="\n", float_format=f"%.{digits}g")
    write_atomically(path, text)


def write_figure(figure: Figure, *paths: Path) -> None:
    """Save a figure to each path, in the format that the path ends in."""
    for path in paths:
        write_atomically(path, figure_bytes(figure, path.suffix.removeprefix(".")))
        figure.set_layout_engine("none")  # laying out is half the work, and once will do


def with_fonts_for_names(ax: Axes) -> Axes:
    """Give each text the installed fonts that it needs. Say once if a script has none."""
    for text in ax.findobj(Text):
        if not text.get_text().isascii():
            own = get_font(findfont(text.get_fontproperties()))
            signs = [char for char in text.get_text() if char.isprintable()]
            lacking = {c: _family_with(c) for c in signs if not own.get_char_index(ord(c))}
            families = dict.fromkeys([*text.get_fontfamily(), *filter(None, lacking.values())])
            text.set_fontfamily(list(families))
            for char in (char for char in lacking if lacking[char] is None):
                _tell_once(char)
    return ax


@cache
def _family_with(char: str) -> str | None:
    """An upright font that has the character, and a sans-serif one if there is a choice."""
    fonts = (each for each in fontManager.ttflist if each.style == "normal")
    for font in sorted(fonts, key=lambda f: ("Sans" not in f.name, f.weight != 400, f.name)):
        # Last Resort has a box for everything. A font may be gone, or have only bitmaps.
        with suppress(OSError, RuntimeError):
            if "Last" not in font.name and get_font(font.fname).get_char_index(ord(char)):
                return font.name
    return None


def _tell_once(char: str) -> None:
    """Matplotlib would warn of each character, every time that it is drawn."""
    script = unicodedata.name(char, "unknown").split()[0].title()
    warnings.filterwarnings("ignore", f"Glyph {ord(char)} |Matplotlib .* support {script}")
    if script not in _told:
        _told.add(script)
        alert(
            f"Matplotlib knows no font with {script} characters, so a PNG or PDF shows boxes for "
            "them; install one, such as a Noto font, and delete Matplotlib's cache of fonts."
        )

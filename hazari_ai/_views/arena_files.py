"""The tables and plots of a run's folder. One result always gives the same bytes."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING

import matplotlib
from matplotlib.figure import Figure

from hazari_ai._game.files import csv_safe, write_atomically
from hazari_ai._views.arena_plots import size_for

if TYPE_CHECKING:
    from pandas import DataFrame

    from hazari_ai._arena.results.base import ArenaResult


def write_reports(result: ArenaResult, folder: Path) -> None:
    for table in result.tables:
        if table != "timings":  # the store keeps those, with their counts
            write_table(result.to_frame(table), folder / f"{table}.csv")
    for kind in result.plots:
        figure = Figure(figsize=size_for(result, kind), layout="constrained")
        result.plot(figure.add_subplot(), kind)
        write_figure(figure, folder / f"{kind}.png", folder / f"{kind}.svg")


def write_table(frame: DataFrame, path: Path, digits: int = 10) -> None:
    safe = frame.map(lambda cell: csv_safe(cell) if isinstance(cell, str) else cell)
    text = safe.to_csv(index=False, lineterminator="\n", float_format=f"%.{digits}g")
    write_atomically(path, text)


def write_figure(figure: Figure, *paths: Path) -> None:
    """In the format that each path ends in."""
    for path in paths:
        picture, ending = io.BytesIO(), path.suffix.removeprefix(".")
        undated = {"Date": None} if ending == "svg" else None
        with matplotlib.rc_context({"svg.hashsalt": "hazari", "svg.fonttype": "none"}):
            figure.savefig(picture, format=ending, dpi=130, metadata=undated)
        figure.set_layout_engine("none")  # laying out is half the work, and once will do
        write_atomically(path, picture.getvalue())

"""What every experiment shares: its flags, its folder of results, and the README there.

A script is a docstring whose first line is its question, a function that takes an `Experiment`,
and the line `run(function)` under its main guard.
"""

import argparse
import inspect
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import hazari_ai as hz
from hazari_ai._base.files import write_atomically
from hazari_ai._base.statistics import Estimate
from hazari_ai._views.arena_plots import errors_of, styles
from hazari_ai._views.plotting import write_figure, write_table
from hazari_ai._views.wording import with_interval

RESULTS = Path(__file__).resolve().parents[1] / "results"
PRESETS = ("free-order", "traditional")
BASELINES = ("random", "greedy", "balanced", "peaks", "percentile")

_Size = TypeVar("_Size")


@dataclass
class Experiment:
    """One run of a script. What it says, tables and plots goes into the README in that order."""

    folder: Path
    quick: bool
    seed: int
    parts: list[str] = field(default_factory=list)

    def size(self, full: _Size, quick: _Size) -> _Size:
        return quick if self.quick else full

    def say(self, text: str) -> None:
        print(text, end="\n\n", flush=True)
        self.parts.append(text)

    def table(self, name: str, frame: pd.DataFrame, show: bool | pd.DataFrame = True) -> None:
        """Write NAME.csv. `show` puts it in the README too, or a shorter table in its place."""
        write_table(frame, self.folder / f"{name}.csv", digits=6)
        if show is not False:
            self.say(markdown(frame if show is True else show))
        self.parts.append(f"Data: [{name}.csv]({name}.csv)")

    def plot(self, name: str, figure: Figure) -> None:
        write_figure(figure, self.folder / f"{name}.png")
        self.parts.append(f"![{name.replace('_', ' ')}]({name}.png)")


def run(experiment: Callable[[Experiment], None]) -> None:
    """Read the flags, run the experiment, and write its README."""
    name = Path(experiment.__globals__["__file__"]).stem
    question, _, method = inspect.cleandoc(experiment.__globals__["__doc__"]).partition("\n")
    parser = argparse.ArgumentParser(description=question)
    parser.add_argument("--quick", action="store_true", help="a tiny size, to check the script")
    parser.add_argument("--out", type=Path, help=f"default: results/{name}; none for --quick")
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = flags.out or (Path(scratch) if flags.quick else RESULTS / name)
        folder.mkdir(parents=True, exist_ok=True)
        done = Experiment(folder, flags.quick, flags.seed)
        experiment(done)
        command = f"python experiments/{name}.py --seed {flags.seed}" + " --quick" * flags.quick
        made = f"Made by `{command}` with hazari_ai {hz.__version__}. ± is a 95% interval."
        parts = [f"# {question}", method.strip(), *done.parts, made]
        write_atomically(folder / "README.md", "\n\n".join(filter(None, parts)) + "\n")


def new_figure(columns: int = 1, height: float = 4, **shared: bool) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(7.5 if columns == 1 else 5.8 * columns, height), layout="constrained")
    axes = list(figure.subplots(1, columns, squeeze=False, **shared)[0])
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def draw_series(
    ax: Axes, frame: pd.DataFrame, across: str, measure: str, series: str, line: str = "-"
) -> None:
    """A line of points with intervals for each value of the column `series`."""
    places = {value: at for at, value in enumerate(frame[across].unique())}
    for (label, rows), style in zip(frame.groupby(series, sort=False), styles(), strict=False):
        bars = {"yerr": errors_of(rows, measure), "capsize": 3, "label": label, "ls": line}
        ax.errorbar(rows[across].map(places), rows[measure], **bars, **style)
    ax.set_xticks(range(len(places)), list(map(str, places)))
    ax.legend(title=series, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def columns_of(exploit: object, parts: Iterable[str]) -> dict[str, float]:
    """Each part of a best reply's gain as the columns PART, PART_low and PART_high."""
    columns = {}
    for part in parts:
        columns |= gain_columns(part, getattr(exploit, part))
    return columns


def gain_columns(name: str, gain: Estimate) -> dict[str, float]:
    return {name: gain.value, f"{name}_low": gain.low, f"{name}_high": gain.high}


def with_margin(frame: pd.DataFrame, measure: str, digits: int = 1) -> pd.Series:
    """A measure as text, from its `_low` and `_high` columns. A rate is in percent."""
    times, unit = (100, "%") if measure.endswith(("rate", "share")) else (1, "")
    figures = frame[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy(float) * times
    texts = [with_interval(*figure, digits, unit) for figure in figures]
    return pd.Series(texts, frame.index)


def crossed(
    frame: pd.DataFrame, down: str, across: str, measure: str, digits: int = 1
) -> pd.DataFrame:
    """A tidy table as a grid of figures with their margins, in the order of its rows."""
    cells = frame.assign(cell=with_margin(frame, measure, digits))
    grid = cells.pivot(index=down, columns=across, values="cell")
    return grid.loc[frame[down].unique(), frame[across].unique()].fillna("").reset_index()


def markdown(frame: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        return (f"{value:,.6g}" if isinstance(value, float) else str(value)).replace("|", r"\|")

    rows = [[str(name).replace("_", " ") for name in frame.columns], ["---"] * frame.shape[1]]
    rows += [list(map(cell, row)) for row in frame.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

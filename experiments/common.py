"""What every experiment shares: its flags, its folder of results, and the README there.

A script is a docstring whose first line is its question, a function that takes an `Experiment`,
and the line `run(function)` under its main guard.
"""

import argparse
import inspect
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import hazari_ai as hz
from hazari_ai._base.files import write_atomically
from hazari_ai._base.running import on_threads
from hazari_ai._base.statistics import Estimate, half_width
from hazari_ai._views.arena_plots import errors_of, styles
from hazari_ai._views.plotting import write_figure, write_table
from hazari_ai._views.wording import with_interval

ROOT = Path(__file__).resolve().parents[1]
PRESETS = ("free-order", "traditional")
BASELINES = ("random", "greedy", "balanced", "peaks", "percentile")

_Value = TypeVar("_Value")


@dataclass
class Experiment:
    """One run of a script. What it says, tables and plots goes into the README in that order."""

    folder: Path
    quick: bool
    medium: bool
    seed: int
    threads: int | None
    strategies: list[str]  # the user's own, to be measured beside ours
    parts: list[str] = field(default_factory=list)

    @property
    def options(self) -> dict[str, int | None]:
        """The seed and the threads, as the functions of `hazari_ai` take them."""
        return {"seed": self.seed, "threads": self.threads}

    def count(self, full: int, quick: int) -> int:
        """How many hands, deals or matches to observe. --medium takes a tenth of them."""
        return max(full // 10, quick) if self.medium else self.size(full, quick)

    def size(self, full: _Value, quick: _Value) -> _Value:
        """A setting of what is being measured, which only --quick changes."""
        return quick if self.quick else full

    def map(self, work: Callable[[int], _Value], numbers: Iterable[int]) -> list[_Value]:
        with on_threads(self.threads) as workers:
            return list(workers.map(work, numbers))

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


def add_common_flags(parser: argparse.ArgumentParser) -> None:
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument("--quick", action="store_true", help="a tiny size, to check the script")
    sizes.add_argument("--medium", action="store_true", help="a tenth of the full size")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, help="default: all the cores")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="a script writes DIR/NAME. Default: build/results, and nothing is kept of --quick",
    )


def run(experiment: Callable[[Experiment], None], takes_strategies: bool = False) -> None:
    """Read the flags, run the experiment, and write its README."""
    module = experiment.__globals__["__spec__"].name
    question, _, method = inspect.cleandoc(experiment.__globals__["__doc__"]).partition("\n")
    parser = argparse.ArgumentParser(f"python -m {module}", description=question)
    add_common_flags(parser)
    parser.set_defaults(strategy=[])
    if takes_strategies:
        about = "one more strategy to measure, such as ./mine.py:Mine; may be repeated"
        parser.add_argument("--strategy", action="append", default=[], metavar="S", help=about)
    flags = parser.parse_args()
    command = ["python", "-m", module, "--seed", str(flags.seed)]
    command += ["--quick"] * flags.quick + ["--medium"] * flags.medium
    command += [word for each in flags.strategy for word in ("--strategy", each)]
    with tempfile.TemporaryDirectory() as scratch:
        out = flags.out or (Path(scratch) if flags.quick else ROOT / "build" / "results")
        folder, start = out / module.rpartition(".")[2], time.process_time()
        done = Experiment(
            folder, flags.quick, flags.medium, flags.seed, flags.threads, flags.strategy
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            experiment(done)
        except (hz.HazariError, NotADirectoryError, PermissionError) as error:
            sys.exit(f"error: {error}")
        made = (
            f"Made by `{shlex.join(command)}` with hazari_ai {hz.__version__}, whose process "
            f"computed for {time.process_time() - start:,.0f} s. ± is a 95% interval."
        )
        parts = [f"# {question}", method.strip(), *done.parts, made]
        write_atomically(folder / "README.md", "\n\n".join(filter(None, parts)) + "\n")
        if flags.out or not flags.quick:
            print(f"The results are in {folder / 'README.md'}")


def interval(name: str, values: Sequence[float] | np.ndarray) -> dict[str, float]:
    """The mean of independent observations as the columns NAME, NAME_low and NAME_high."""
    count = len(values)
    mean = float(np.mean(values)) if count else np.nan
    half = half_width(np.std(values, ddof=1) / count**0.5, count) if count > 1 else np.nan
    return {name: mean, f"{name}_low": mean - half, f"{name}_high": mean + half}


def clustered(name: str, values: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """A mean as the columns NAME, NAME_low and NAME_high, where each cluster is one observation."""
    if len(np.unique(clusters)) < 2:
        mean = np.mean(values) if len(values) else np.nan
        return {name: mean, f"{name}_low": np.nan, f"{name}_high": np.nan}
    values = np.asarray(values, float)
    residuals = np.bincount(np.unique(clusters, return_inverse=True)[1], values - values.mean())
    count = len(residuals)
    half = half_width(residuals.std(ddof=1) * count**0.5 / len(values), count)
    return {
        name: values.mean(),
        f"{name}_low": values.mean() - half,
        f"{name}_high": values.mean() + half,
    }


def new_figure(columns: int = 1, height: float = 4, **shared: bool) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(7.5 if columns == 1 else 6.2 * columns, height), layout="constrained")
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

"""Plots of advice and of a match, and `--plot`."""

import random

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import hazari_ai as hz
from hazari_ai._game.match import Match
from hazari_ai._views.advice_plots import save_advice
from tests.support.deals import played_out, random_deal

SPLIT = "AS AH AD | KS QS 9D | TS 8H 7H 5C"
TABLE = {"rules": "ten-card", "against": "greedy", "play": "thrifty", "samples": 64}
FLAGS = [part for name, value in TABLE.items() for part in (f"--{name}", value)]


class LaysFirst:
    def play(self, view, rng):
        return view.legal[0]


@pytest.fixture(scope="module")
def advice():
    return hz.score_partition(SPLIT, top=3, **TABLE)


@pytest.mark.parametrize("play", ["thrifty", "random"])
def test_the_histogram_agrees_with_the_table_of_all_partitions(advice, play):
    table = TABLE | {"play": play}
    advice = hz.best_partition(advice.hand, **table)
    every = hz.score_all(advice.hand, **table).set_index("partition").points
    expected = every[str(advice.best)] - every
    assert np.sort(advice.all_losses().behind) == pytest.approx(np.sort(expected))


def test_advice_plots_every_partition_and_marks_the_best_and_the_given(advice):
    ax = Figure().add_subplot()
    assert advice.plot(ax) is ax
    assert sum(bar.get_height() for bar in ax.patches) == 2100
    marks = {line.get_label().partition(":")[0]: line.get_xdata()[0] for line in ax.lines}
    assert (marks["yours"], marks["best"]) == (advice.partitions[0].behind, 0)
    assert "64 deals" in ax.texts[0].get_text()


def test_a_plot_says_when_a_player_had_a_surrogate(advice):
    slow = hz.best_partition(advice.hand, **TABLE | {"play": LaysFirst, "samples": 4})
    (method,) = slow.plot(Figure().add_subplot()).texts
    assert "thrifty" in " ".join(method.get_text().split())


def test_without_an_axis_a_plot_makes_its_own(advice):
    figure = advice.plot().figure
    assert figure.number in pyplot.get_fignums()
    pyplot.close(figure)


def test_a_match_plots_each_sides_total():
    rng, match = random.Random(3), Match(hz.Rules.parse("partnership"), 0)
    while not match.is_over:
        match.add(played_out(random_deal(rng, match.rules, match.leader)))
    first, second, target = match.result().plot(Figure().add_subplot()).lines
    scores = np.array([deal.scores for deal in match.deals])
    assert list(first.get_ydata()) == [0, *(scores[:, 0] + scores[:, 2]).cumsum()]
    assert second.get_ydata()[-1] == match.side_totals[1]
    assert target.get_ydata()[0] == 1000


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_plot_flag_saves_a_picture_and_opens_no_window(hazari, tmp_path, name, start):
    windows = pyplot.get_fignums()
    ran = hazari("score", SPLIT, *FLAGS, "--plot", tmp_path / name)
    assert ran.status == 0, ran.err
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_bytes().startswith(start)
    assert pyplot.get_fignums() == windows


def test_a_picture_takes_a_name_as_text_and_a_single_sample(advice, tmp_path):
    odd = type("$\\frac$", (LaysFirst,), {})
    named = hz.best_partition(advice.hand, **TABLE | {"play": odd, "samples": 1})
    save_advice(named, named.all_losses(), tmp_path / "a.svg")
    assert "playing as $\\frac$" in (tmp_path / "a.svg").read_text(encoding="utf-8")

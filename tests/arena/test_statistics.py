"""Intervals and tests, against SciPy on the raw rows and against simulation."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import hazari_ai as hz
from hazari_ai._advice.results import estimates_of
from hazari_ai._arena.estimates import holm, tiers
from hazari_ai._arena.nash import Duels, maxent_nash, nash_averaging
from hazari_ai._views.advice_display import loss_text, worth_text
from hazari_ai._views.wording import with_interval
from tests.support.examples import BASELINES, HAND

TABLE = ["greedy/random", "greedy", "greedy/strongest-first", "random"]


def test_intervals_and_tests_are_students_on_blocks(tmp_path, no_plots):
    result = hz.match(TABLE, deals=200, out=tmp_path, raw=True)
    blocks = pd.read_csv(tmp_path / "deals.csv").pivot_table("score", "block", "strategy")
    for row in result.to_frame().itertuples():
        expected = stats.ttest_1samp(blocks[row.strategy], 0).confidence_interval()
        assert (row.points_per_deal_low, row.points_per_deal_high) == pytest.approx(expected)
    for row in result.to_frame("differences").itertuples():
        test = stats.ttest_rel(blocks[row.first], blocks[row.second])
        assert row.p_value == pytest.approx(test.pvalue)
        assert (row.difference_low, row.difference_high) == pytest.approx(
            test.confidence_interval()
        )


@pytest.mark.slow
def test_a_ratio_has_the_error_of_the_jackknife(tmp_path, no_plots):
    result = hz.match(TABLE, matches=1200, out=tmp_path, raw=True)
    rows = pd.read_csv(tmp_path / "deals.csv").query("strategy == 'greedy'")
    points, deals = rows.groupby("block").score.sum(), rows.groupby("block").size()
    left_out = (points.sum() - points) / (deals.sum() - deals)
    stderr = (left_out.var(ddof=0) * (len(left_out) - 1)) ** 0.5
    row = result.to_frame().iloc[1]
    assert row.points_per_deal_high - row.points_per_deal == pytest.approx(1.968 * stderr, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("terms", [{"matches": 120}, {"precision": 0.035}])
def test_intervals_cover_the_truth(terms):
    """A small copy of the experiment `intervals`. Of 200 honest intervals, 190 ± 6 cover."""

    def first_player(**options):
        return hz.match(TABLE, rules="target=300", threads=1, **options).to_dict()["players"][0]

    truth = first_player(matches=60_000, seed=1000)
    runs = [first_player(seed=seed, **terms) for seed in range(200)]
    for measure in ("win_rate", "points_per_deal"):
        ends = [run[f"{measure}_ci"] for run in runs]
        assert 182 <= sum(low <= truth[measure] <= high for low, high in ends) <= 198


def test_precision_stops_at_the_first_look_that_is_narrow_enough():
    def widest(result):
        frame = result.to_frame()
        return max(*(frame.win_rate_high - frame.win_rate), *(frame.win_rate - frame.win_rate_low))

    result = hz.match(TABLE, precision=0.025)
    looks = [100, 125, 156, 195, 243, 303, 378, 472, 590]
    before = hz.match(TABLE, matches=4 * looks[looks.index(result.blocks) - 1])
    assert widest(result) <= 0.025 < widest(before)
    capped = hz.match(TABLE, precision=0.025, matches=40)
    assert capped.matches == 40 and not capped.to_dict()["precision_reached"]


def test_never_winning_is_not_certain():
    row = hz.match(["random", "greedy", "greedy", "greedy"], matches=40).to_frame().iloc[0]
    assert row.win_rate == row.win_rate_low == 0 and 0.07 < row.win_rate_high < 0.15


def test_text_spells_out_a_lopsided_interval_only():
    result = hz.match(["random", "greedy", "greedy", "greedy"], matches=40)
    row = result.to_frame().iloc[0]
    assert f" 0.0% (0.0 to {100 * row.win_rate_high:.1f}) " in str(result)
    margin = row.points_per_deal_high - row.points_per_deal
    assert f" {row.points_per_deal:.1f} ± {margin:.1f} " in str(result)


def test_one_block_has_no_interval():
    result = hz.match(TABLE, matches=1)
    player = result.to_dict()["players"][0]
    assert (player["points_per_deal_ci"], player["win_rate_ci"]) == ([None, None], [0, 1])
    assert result.matches == 4 and "± ?" in str(result)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize(
    ("wins", "expected"),
    [
        ([], [[3], [2], [1], [0]]),
        ([(0, 3)], [[2], [1], [0], [3]]),
        ([(1, 2), (2, 3), (3, 1)], [[3, 2, 1], [0]]),
        ([(1, 2), (2, 3), (3, 1), (0, 1)], [[0], [3, 2, 1]]),
    ],
)
def test_tiers_keep_cycles_and_put_winners_first(wins, expected):
    assert tiers([10, 20, 30, 40], wins) == expected


ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], float)


def with_entrant(game, row):
    """A game with one more entrant, who is this far ahead of each of the others."""
    return np.block([[game, -np.array(row)[:, None]], [np.array([*row, 0])]])


def nash_of(game, stderr=0.0):
    errors = stderr * (1 - np.eye(len(game)))
    return nash_averaging(Duels("abcdefgh"[: len(game)], game, errors, blocks=100), seed=0)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (ROCK_PAPER_SCISSORS, [1, 1, 1]),
        (with_entrant(ROCK_PAPER_SCISSORS, [-1, 1, 0]), [2, 2, 1, 1]),  # scissors again
        (with_entrant(ROCK_PAPER_SCISSORS, [-2, 0.5, -0.5]), [1, 1, 1, 0]),  # worse scissors
        (np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]]), [3, 2, 1]),
        (np.zeros((3, 3)), [1, 1, 1]),
        # The first two draw, and the third would beat an even mix of them.
        (with_entrant(np.zeros((2, 2)), [-1, 3]), [3, 1, 0]),
    ],
)
def test_the_equilibria_of_known_games(game, expected):
    assert maxent_nash(game) == pytest.approx(np.divide(expected, sum(expected)), abs=1e-6)


def test_a_copy_shares_its_weight_and_a_dominated_entrant_has_none():
    game = with_entrant(with_entrant(ROCK_PAPER_SCISSORS, [-1, 1, 0]), [-2, 0.5, -0.5, -0.5])
    figures = pd.DataFrame(nash_of(game)).map(lambda each: each.value)
    assert list(figures.nash_weight) == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6, 0])
    assert list(figures.nash_average) == pytest.approx([0, 0, 0, 0, -2 / 3])
    assert list(figures.nash_rank) == [1, 1, 1, 1, 2]


def test_the_bootstrap_has_the_spread_of_the_delta_method():
    """In a cycle of three, a weight is the margin between the other two over all three margins."""
    weight = nash_of(ROCK_PAPER_SCISSORS, stderr=0.05)[0]["nash_weight"]
    assert weight.stderr == pytest.approx(0.05 * 6**0.5 / 9, rel=0.1)
    assert weight.high - weight.low == pytest.approx(2 * 1.984 * weight.stderr, rel=0.1)


def test_a_lead_within_the_noise_leaves_weight_and_rank_open():
    leader, _ = nash_of(np.array([[0, 0.01], [-0.01, 0]]), stderr=0.05)
    assert (leader["nash_weight"].value, leader["nash_weight"].low) == (1, 0)
    assert (leader["nash_rank"].value, leader["nash_rank"].high) == (1, 2)


POSSIBLE = {"win_rate": (0, 1), "bust_rate": (0, 1)}
POSSIBLE |= {"points_per_deal": (0, 360), "tricks_per_deal": (0, 4)}


@pytest.mark.slow
@pytest.mark.parametrize("length", [{"matches": 8}, {"deals": 8}])
def test_no_interval_passes_what_is_possible(length):
    for seed in range(5):
        result = hz.tournament(["greedy", "random", "peaks"], seed=seed, **length).to_dict()
        for row in result["standings"] + result["cross_table"]:
            for name in POSSIBLE.keys() & row.keys():
                (least, most), (low, high) = POSSIBLE[name], row[f"{name}_ci"]
                assert least <= low <= row[name] <= high <= most
        for row in result["differences"]:
            most, (low, high) = POSSIBLE[row["measure"]][1], row["difference_ci"]
            assert -most <= low <= row["difference"] <= high <= most


def test_a_clean_sweep_is_no_more_than_all_the_matches():
    result = hz.match(["percentile", "random", "random", "random"], matches=20)
    gap = result.to_dict()["differences"][0]
    assert gap["difference"] == gap["difference_ci"][1] == 1 > gap["difference_ci"][0]
    assert f"+100.0% ({100 * gap['difference_ci'][0]:.1f} to 100.0)" in str(result)


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        ((50, 47, 54, 1, "%"), "50.0 ± 4.0%"),
        ((97, 93, 100, 1, "%"), "97.0% (93.0 to 100.0)"),
        ((3, 0, 7, 1, "%"), "3.0% (0.0 to 7.0)"),
        ((-97, -100, -93, 1, "%"), "-97.0% (-100.0 to -93.0)"),
        ((99.96, 99.9, 100, 1, "%"), "100.0% (99.9 to 100.0)"),
        ((1, -2, 4, 1, "%"), "1.0 ± 3.0%"),
        ((30, 0, 70, 0), "30 (0 to 70)"),
        ((30, -10, 70, 0), "30 ± 40"),
    ],
)
def test_plus_or_minus_is_shown_only_where_both_ends_are_possible(figure, text):
    assert with_interval(*figure) == text


def test_advice_from_two_deals_keeps_to_what_is_possible():
    t = stats.t.ppf(0.975, 1)
    advice = hz.best_partition(HAND, samples=2, **BASELINES)
    worth, gap, chance = estimates_of([300, 100 / t, 9, 99, 0.99, 0.05 / t], 2, advice.rules)
    scored = replace(advice.partitions[0], worth=worth, gap=gap)
    assert worth_text(scored) == "300.0 (200.0 to 360.0) points"
    assert loss_text(scored) == "9.0 (-360.0 to 360.0)"
    sure = replace(scored, match_worth=chance)
    assert worth_text(sure).startswith("99.0% (94.0 to 100.0) to win the match")

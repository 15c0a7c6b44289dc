"""Tournaments and sweeps, against single tables on the same cards."""

from collections import Counter

import pandas as pd
import pytest
from matplotlib.figure import Figure

import hazari_ai as hz
from hazari_ai._arena.designs import mixed_lineups

FIGURES = ["win_rate", "win_rate_low", "points_per_deal", "points_per_deal_high", "bust_rate"]


def first_at(table, **options):
    return list(hz.match(table, **options).to_frame().iloc[0][FIGURES])


def test_the_cross_table_is_each_against_three_copies():
    result = hz.tournament(["peaks", "percentile", "greedy"], matches=80)
    cross = result.to_frame("cross_table")
    assert len(cross) == 6 and result.matches == 80 * (6 + 3)
    for _, row in cross.iterrows():
        assert list(row[FIGURES]) == first_at([row.strategy, *[row.against] * 3], matches=80)
    standings = result.to_frame().set_index("strategy")
    assert list(standings.index) == ["percentile", "greedy", "peaks"]
    assert list(standings["rank"]) == [1, 2, 3] and list(standings.beats) == [2, 1, 0]
    means = cross.groupby("strategy").win_rate.mean()
    assert dict(standings.win_rate) == pytest.approx(dict(means))
    assert standings.mixed_win_rate.mean() == pytest.approx(0.25)
    wins, gap = (
        cross.set_index(["strategy", "against"]).win_rate,
        result.to_frame("differences").iloc[0],
    )
    assert gap.difference == pytest.approx(
        wins["peaks", "percentile"] - wins["percentile", "peaks"]
    )


def test_equal_strategies_are_not_told_apart():
    result = hz.tournament(["greedy", "greedy/random"], rules="traditional", deals=40)
    assert list(result.to_frame("differences").p_holm) == [1]


@pytest.mark.parametrize("count", [2, 3, 4, 5, 7, 8, 9, 12])
def test_everybody_sits_at_mixed_tables_equally_often(count):
    seats = Counter(entry for lineup in mixed_lineups(count) for entry in lineup)
    assert set(seats) == set(range(count)) and len(set(seats.values())) == 1


@pytest.mark.parametrize("count", [3, 4, 5, 6, 7, 11])
def test_everybody_follows_everybody_about_equally_often(count):
    lineups = mixed_lineups(count)
    met = Counter((lineup[at - 1], lineup[at]) for lineup in lineups for at in range(4))
    assert len(met) == count * (count - 1) and max(met.values()) - min(met.values()) <= 2


class Sign:
    """Plays well unless it has seen the sign of the one that it fears, laid in an earlier deal."""

    def __init__(self, sign):
        self.sign, self.name = sign, ["rock", "paper", "scissors"][sign]

    def arrange(self, view, rng):
        hand = list(view.hand)
        if not view.history:  # its sign is where the big group starts in the sorted hand
            big = hand[3 * self.sign : 3 * self.sign + 4]
            rest = [card for card in hand if card not in big]
            return [rest[:3], rest[3:6], rest[6:], big]
        signs = [each.hand.index(each.big[0]) // 3 for each in view.history[0].partitions]
        strategy = "random" if (self.sign + 1) % 3 in signs else "greedy"
        return hz.arrange(view.hand, strategy=strategy, rules=view.rules)


@pytest.mark.slow
def test_a_cycle_is_shown():
    result = hz.tournament([Sign(0), Sign(1), Sign(2)], rules="short", matches=20, threads=1)
    assert [sorted(cycle) for cycle in result.cycles] == [["paper", "rock", "scissors"]]
    assert list(result.to_frame()["rank"]) == [1, 1, 1] and "A cycle" in str(result)


def test_pairs_meet_pairs():
    result = hz.tournament(["greedy+peaks", "balanced"], rules="partnership", matches=40)
    table = hz.match(["greedy+peaks", "balanced"], rules="partnership", matches=40).to_frame()
    pair = result.to_frame().set_index("strategy").loc["greedy+peaks"]
    assert pair.win_rate == table.win_rate[0]
    assert pair.points_per_deal == pytest.approx(table.points_per_deal[[0, 2]].mean())


def test_objects_of_one_class_are_numbered():
    one, other = Sign(0), Sign(1)
    one.name = other.name = "sign"
    assert hz.tournament([one, other], deals=4, threads=1).labels == ("sign", "sign #2")


def test_a_sweep_of_a_setting_measures_the_winner_again():
    result = hz.sweep("percentile", {"target": [100, 1000]}, against="greedy", matches=200)
    frame, table = result.to_frame(), ["percentile", "greedy", "greedy", "greedy"]
    for at, target in enumerate([100, 1000]):
        assert list(frame.iloc[at][FIGURES]) == first_at(
            table, rules=f"target={target}", matches=200
        )
    assert result.best == 1000 and list(frame.cards) == ["common", "common", "fresh"]
    assert frame.value[2] == 1000 and frame.points_per_deal[2] != frame.points_per_deal[1]
    assert frame.points_per_deal[2] == pytest.approx(frame.points_per_deal[1], abs=6)


def test_a_sweep_of_an_option_reaches_the_class(shuffler):
    result = hz.sweep(shuffler, "shuffle=1,0", against="random", deals=200, threads=1)
    table = [f"{shuffler}@shuffle=0", "random", "random", "random"]
    alone = hz.match(table, deals=200, threads=1).to_frame().points_per_deal[0]
    assert result.best == 0 and result.to_frame().points_per_deal[1] == alone


@pytest.mark.parametrize(
    ("entries", "rules", "rows"),
    [
        (["greedy", "peaks", "balanced"], None, 6 * 2 + 3 * 3),
        (["greedy", "peaks"], "partnership", 2),
    ],
)
def test_payoffs_are_the_means_of_each_tables_deals(tmp_path, no_plots, entries, rules, rows):
    hz.tournament(entries, rules=rules, matches=8, out=tmp_path, raw=True)
    payoffs = pd.read_csv(tmp_path / "payoffs.csv").set_index(["table", "strategy"])
    deals = pd.read_csv(tmp_path / "deals.csv").groupby(["table", "strategy"])
    assert len(payoffs) == rows
    assert dict(payoffs.points_per_deal) == pytest.approx(dict(deals.score.mean()))
    assert dict(payoffs.win_rate * payoffs.seats * 8) == pytest.approx(dict(deals.wins_match.sum()))
    assert list(payoffs.kind == "mixed") == [table >= 6 for table, _ in payoffs.index]
    assert [row.lineup.count(name) for (_, name), row in payoffs.iterrows()] == list(payoffs.seats)


def test_weak_and_repeated_entrants_move_only_the_pooled_figures():
    pool = ["greedy", "balanced", "percentile"]
    few, many = (
        hz.tournament(entries, deals=2000).to_frame().set_index("strategy").loc[pool]
        for entries in (pool, ["random", *pool, "again=greedy"])
    )
    pd.testing.assert_frame_equal(few.filter(like="nash"), many.filter(like="nash"))
    assert (many.points_per_deal > few.points_per_deal).all()


def test_behind_a_clear_winner_the_nash_average_is_the_difference():
    result = hz.tournament(["peaks", "greedy"], deals=400)
    gap, last = result.to_frame("differences").iloc[0], result.to_frame().iloc[-1]
    assert list(last.filter(like="nash_average")) == pytest.approx(
        list(gap.filter(like="difference")), rel=0.001
    )


def test_the_main_plot_is_of_win_rates_from_the_highest_down():
    result = hz.tournament(["greedy", "balanced", "percentile"], matches=200)
    ax, wins = result.plot(Figure().add_subplot()), result.to_frame().set_index("strategy").win_rate
    names = [label.get_text() for label in ax.get_yticklabels()]
    drawn = list(zip(names, (bar.get_width() for bar in ax.patches), strict=False))
    assert drawn == list(wins.sort_values(ascending=False).items())


@pytest.mark.parametrize(("best", "differs"), [("rule-of-thumb", True), ("percentile", False)])
def test_the_text_names_the_nash_average_only_where_it_ranks_otherwise(best, differs):
    result = hz.tournament(["greedy", "balanced", best], matches=400)
    assert result.to_frame().nash_rank.is_monotonic_increasing != differs
    assert ("Nash" in str(result)) == differs


@pytest.mark.parametrize(
    ("vary", "scale", "line"),
    [
        ("target=300,100,900", "linear", [100, 300, 900]),
        ("target=1,10,1000", "log", [1, 10, 1000]),
        ("noise=0,0.01,1", "symlog", [0, 0.01, 1]),
        ("ties=later,earlier", "linear", None),
        ("all_indi=false,true", "linear", None),
    ],
)
def test_a_sweep_joins_only_numbers_and_draws_them_to_scale(vary, scale, line):
    ax = hz.sweep("greedy", vary, against="peaks", deals=8).plot(Figure().add_subplot())
    joined = [list(each.get_xdata()) for each in ax.lines if each.get_linestyle() != "None"]
    assert (ax.get_xscale(), joined) == (scale, [line] if line else [])


def test_names_change_nothing_but_the_labels():
    table = {"1": "greedy", "$a/b$": hz.mix({"peaks": 1, "random": 1}), "c": "peaks", "d": "peaks"}
    named, plain = (hz.match(each, deals=40, threads=1) for each in (table, list(table.values())))
    assert named.labels == named.record().players == tuple(table)
    assert list(named.to_frame().points_per_deal) == list(plain.to_frame().points_per_deal)
    pairs = hz.tournament(["us=greedy+peaks", "balanced"], rules="partnership", deals=4)
    assert pairs.labels == ("us", "balanced")


def test_an_equals_sign_in_an_option_or_a_path_is_no_name(tmp_path, shuffler, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a=mine.py").write_text((tmp_path / "mine.py").read_text())
    kept = ("greedy@noise=0.1", "./a=mine.py:Shuffler", "a=mine.py:Shuffler")
    assert hz.match([*kept, "b=mine.py:Shuffler"], deals=4, threads=1).labels == (*kept, "b")


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({"mine": "greedy"}, {"mine": "peaks"}),
        ({"mine": "./mine.py:Shuffler@shuffle=1"}, {"mine": "./mine.py:Shuffler@shuffle=0"}),
        ({"mine": Sign(0)}, {"mine": (Sign(0), "random")}),
    ],
)
def test_a_name_does_not_hide_a_change(tmp_path, shuffler, no_plots, monkeypatch, first, then):
    monkeypatch.chdir(tmp_path)
    for deals in (4, 8):
        hz.tournament(first | {"other": "random"}, deals=deals, threads=1, out="run")
    with pytest.raises(hz.FileError, match="mine"):
        hz.tournament(then | {"other": "random"}, deals=12, threads=1, out="run")


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({1: "greedy", "b": "peaks"}, "name is text"),
        ({"a\nb": "greedy", "b": "peaks"}, "name is text"),
        (["a=greedy", "a=peaks"], "two different strategies"),
        (["greedy=peaks", "greedy"], "two different strategies"),
        (["a=greedy", "a=greedy"], "entered twice"),
    ],
)
def test_bad_names_are_refused(entries, message):
    with pytest.raises(hz.OptionError, match=message):
        hz.tournament(entries, deals=4)

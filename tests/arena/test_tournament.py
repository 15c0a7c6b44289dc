"""Tournaments and sweeps, against single tables on the same cards."""

from collections import Counter

import pytest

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

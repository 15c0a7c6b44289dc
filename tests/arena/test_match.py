"""One table: known figures, the kernels against the plain rules, and strategies in Python."""

import random
import re

import numpy as np
import pandas as pd
import pytest

import hazari_ai as hz
from hazari_ai._game.match import MAX_DEALS
from tests.support.arena import quick_first
from tests.support.rules import random_rules

ARRANGERS = ["random", "greedy", "balanced", "peaks", "percentile"]
PLAYERS = ["random", "thrifty", "strongest-first"]


@pytest.mark.slow
def test_random_arrangers_finish_a_traditional_match_in_the_known_time():
    result = hz.match(["random"] * 4, rules="traditional", matches=8000)
    assert result.deals_per_match == pytest.approx(7.8, abs=0.1)
    assert (result.matches, result.unfinished) == (8000, 0)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["random", "greedy"])
def test_copies_win_a_quarter_each_without_rotation(strategy):
    frame = hz.match([strategy] * 4, matches=4000, rotate=False).to_frame()
    # Half as wide again, for eight looks at once.
    assert ((frame.win_rate - 0.25).abs() < 0.75 * (frame.win_rate_high - frame.win_rate_low)).all()
    assert frame.win_rate.nunique() > 1
    assert frame.points_per_deal.sum() == pytest.approx(360)


def test_rotation_gives_copies_exactly_the_same_luck():
    frame = hz.match(["greedy"] * 4, matches=40).to_frame()
    assert set(frame.win_rate) == {0.25} and set(frame.points_per_deal) == {90}


@pytest.mark.parametrize("seed", quick_first(2, range(12)))
def test_the_lockstep_agrees_with_the_plain_rules(seed, tmp_path, no_plots):
    rng = random.Random(seed)
    rules = hz.Rules.parse(random_rules(rng), bust_penalty=rng.choice([0, 37]))
    table = [f"{rng.choice(ARRANGERS)}/{rng.choice(PLAYERS)}" for _ in range(4)]
    result = hz.match(table, rules=rules, matches=8, seed=seed, out=tmp_path, raw=True)
    rows = pd.read_csv(tmp_path / "deals.csv")
    assert list(rows.match.unique()) == list(range(8)) and len(rows) == 4 * result.deals
    for number, played in rows.groupby("match"):
        plain = result.record(number).replay()
        expected = plain.to_frame()
        for column in ("seat", "score", "tricks", "tie_break"):
            assert list(played[column]) == list(expected[column])
        assert tuple(played.seat[played.wins_match]) == rules.sides[plain.winner]
        assert list(played.seat[played.place == 1]) == [deal.leader for deal in plain.deals]


def test_the_figures_follow_from_the_raw_rows(shuffler, tmp_path, no_plots):
    table, out = [shuffler, "greedy", "peaks", "random"], tmp_path / "run"
    result = hz.match(table, matches=12, threads=1, out=out, raw=True)
    rows, frame = pd.read_csv(out / "deals.csv"), result.to_frame().set_index("strategy")
    assert set(rows.groupby("deal").score.sum()) == {360}
    for name, own in rows.groupby("strategy"):
        assert frame.win_rate[name] == own.wins_match.sum() / 12
        assert frame.points_per_deal[name] == pytest.approx(own.score.mean())
        assert frame.tricks_per_deal[name] == pytest.approx(own.tricks.mean())
        assert frame.bust_rate[name] == pytest.approx((own.tricks == 0).mean())
        scores = result.to_frame("scores").query("strategy == @name")
        assert dict(zip(scores.score, scores.deals, strict=True)) == dict(own.score.value_counts())
        race = result.to_frame("race").query("strategy == @name")
        assert race.mean_total.iloc[-1] == pytest.approx(own.score[~own.tie_break].sum() / 12)
    last = rows.tail(4)
    assert result.replay(last.deal.iloc[0]).scores == tuple(last.score)


class Greedy:
    def arrange(self, view, rng):
        return hz.arrange(view.hand, strategy="greedy", rules=view.rules)


@pytest.mark.parametrize("terms", [{"matches": 12}, {"deals": 40}])
@pytest.mark.parametrize("rules", ["free-order", "traditional,partnership,bust,target=300"])
def test_a_python_strategy_meets_the_same_cards(rules, terms):
    others = ["peaks", "balanced", "greedy/strongest-first"]
    plain, compiled = (
        hz.match([first, *others], rules=rules, threads=1, **terms).to_frame().iloc[:, 1:]
        for first in (Greedy, "greedy")
    )
    pd.testing.assert_frame_equal(plain, compiled)


def test_rotations_move_the_strategies_and_leave_the_cards():
    result = hz.match(ARRANGERS[:4], deals=8)
    records = [result.record(number) for number in range(8)]
    hands = [tuple(each.hand for each in record.deals[0].partitions) for record in records]
    assert len(set(hands[:4])) == len(set(hands[4:])) == 1 and hands[0] != hands[4]
    assert {record.players.index("greedy") for record in records[:4]} == {0, 1, 2, 3}


def test_an_object_is_copied_for_every_match():
    class Counter(Greedy):
        seen = 0

        def arrange(self, view, rng):
            self.seen += 1
            assert self.seen == len(view.history) + 1
            return super().arrange(view, rng)

    counter = Counter()
    assert hz.match([counter] * 4, rules="target=300", matches=8, threads=1).deals > 8
    assert counter.seen == 0


@pytest.mark.slow
def test_matches_that_cannot_end_are_reported():
    rules = hz.Rules(bust_penalty=1000, target=20_000)
    result = hz.match(["random"] * 4, rules=rules, matches=4)
    assert (result.matches, result.unfinished, result.deals) == (4, 4, 4 * MAX_DEALS)
    assert set(result.to_frame().win_rate) == {0} and "unfinished" in str(result)


def test_partners_sit_opposite_and_win_together():
    pairs = hz.match(["greedy+peaks", ["random", "balanced"]], rules="partnership", matches=40)
    seats = hz.match(["greedy", "random", "peaks", "balanced"], rules="partnership", matches=40)
    assert pairs.to_dict() == seats.to_dict()
    first, second, third, fourth = pairs.to_frame().win_rate
    assert (first, second) == (third, fourth) and first + second == 1


@pytest.mark.slow
def test_threads_and_chunks_change_nothing(monkeypatch):
    def played(threads):
        result = hz.tournament(["random/random", "greedy", "peaks"], matches=120, threads=threads)
        return result.to_dict(), result.to_frame("race").to_dict()

    whole = played(1)
    monkeypatch.setattr("hazari_ai._arena.running._blocks_per_chunk", lambda *_: 7)
    assert played(1) == played(2) == whole


def test_seeds_give_other_cards():
    first, second = (hz.match(["greedy"] * 4, deals=4, seed=seed).replay(0) for seed in (0, 1))
    assert first.partitions != second.partitions


def test_a_record_is_saved_and_replayed(tmp_path):
    result = hz.match(["greedy", "random", "peaks", "random"], matches=1, rotate=False)
    result.record().save(tmp_path / "match.json")
    played = hz.MatchRecord.load(tmp_path / "match.json").replay()
    assert played.winner == np.argmax(result.to_frame().win_rate)
    with pytest.raises(hz.OptionError, match=f"match 0 is deals 0 to {result.deals - 1}"):
        result.replay(result.deals)


@pytest.mark.slow
def test_a_fault_names_the_strategy_and_the_hand():
    class Broken:
        def arrange(self, view, rng):
            return 1 / 0

    for threads in (1, 2):
        with pytest.raises(hz.StrategyError) as caught:
            hz.match([Broken, "greedy", "greedy", "greedy"], deals=8, threads=threads)
        assert re.match(
            r"strategy 'Broken' raised ZeroDivisionError.* hand \w\w ", str(caught.value)
        )

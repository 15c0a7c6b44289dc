"""Strategies in Python in the tools that need millions of decisions."""

import pytest

import hazari_ai as hz
from hazari_ai._base.running import Progress, reporting_to
from tests.support.examples import PARTITION
from tests.support.plain import greedy_partition

SMALL = {"rules": "ten-card", "hands": 4, "samples": 32, "steps": 0}
SMALL |= {"searched_deals": 1, "search_samples": 16}


class Greedy:
    """`greedy`, with a player that needs the notes that it took while arranging."""

    def arrange(self, view, rng):
        self.partition = greedy_partition(view.hand, view.rules)
        return self.partition

    def play(self, view, rng):
        assert self.partition == view.partition
        if not view.table:
            return view.legal[0]
        return ([group for group in view.legal if view.would_take(group)] or view.legal)[-1]


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


def test_a_class_is_read_as_the_strategy_that_it_copies():
    laid = "9S 9H 9D | KH KD KC"
    own, built_in = (
        hz.move(PARTITION, laid, against=each, samples=512) for each in (Greedy, "greedy")
    )
    assert (own.stand_ins, built_in.stand_ins) == (("Greedy",), ())
    points = [{move.group: move for move in each.moves} for each in (own, built_in)]
    for group, move in points[0].items():
        assert move.points == pytest.approx(points[1][group].points, abs=4 * move.stderr + 2)


@pytest.mark.slow
def test_exploit_takes_a_class_and_says_how_long_it_will_take():
    with reporting_to(progress := Notes()):
        result = hz.exploit(Greedy, **SMALL, threads=1)
    assert any("takes about" in note for note in progress.notes)
    assert result.used_stand_in
    low, high = hz.exploit("greedy", **SMALL).gain_ci
    assert low < result.gain_ci[1]
    assert result.gain_ci[0] < high


@pytest.mark.slow
def test_a_reply_is_trained_against_a_class_and_resumes_only_against_it(tmp_path):
    trained = hz.train(against=Greedy, steps=2, out=tmp_path)
    assert trained.to_dict()["against"] == "Greedy"
    assert trained.gain.low > 0
    for other in ("peaks", None):
        with pytest.raises(hz.FileError, match="other opponents"):
            hz.train(against=other, steps=2, out=tmp_path)


@pytest.mark.slow
def test_expert_searches_against_a_class():
    expert = f"greedy/expert@samples=16@against=({__name__}:Greedy)"
    assert hz.match([expert, "greedy", "greedy", "greedy"], deals=4, threads=1).deals == 4

"""The chance to win a match, in cases that can be worked out by hand."""

import numpy as np
import pytest

from hazari_ai._engine.advice.match_odds import CERTAIN, MatchState, match_wins
from hazari_ai._engine.dealing import deal_keys

LEADER_TAKES_ALL = [[360, 0, 0, 0]]


def chance(totals, scores, later=LEADER_TAKES_ALL, partnership=0, leader=0, step=1, deals=1):
    race = MatchState(
        np.array(totals, np.int64), 1000, partnership, step, np.array(later, np.int32)
    )
    keys = deal_keys(0, "test", range(deals))
    wins = match_wins(race, np.tile(scores, (1, deals, 1)), np.full(deals, leader), keys)
    return wins.mean() / CERTAIN


@pytest.mark.parametrize(
    ("totals", "scores", "partnership", "expected"),
    [
        ((900, 0, 0, 0), (100, 260, 0, 0), 0, 1),
        ((900, 900, 0, 0), (100, 260, 0, 0), 0, 0),
        ((900, 900, 0, 0), (180, 180, 0, 0), 0, 1 / 2),
        ((900, 900, 0, 900), (120, 120, 0, 120), 0, 1 / 3),
        ((950, 950, 950, 950), (90, 90, 90, 90), 0, 1 / 4),
        ((0, 900, 900, 0), (0, 180, 180, 0), 0, 0),
        ((400, 900, 500, 0), (0, 60, 300, 0), 1, 1),
        ((400, 450, 500, 450), (60, 100, 60, 140), 1, 0),
        ((400, 450, 500, 450), (90, 90, 90, 90), 1, 1 / 2),
    ],
)
def test_a_deal_that_ends_the_match(totals, scores, partnership, expected):
    assert chance(totals, scores, partnership=partnership) == pytest.approx(expected)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("leader", range(4))
def test_the_lead_moves_on_before_the_next_deal(leader, step):
    assert chance((700,) * 4, (90,) * 4, leader=leader, step=step) == ((leader + step) % 4 == 0)


def test_a_race_of_fair_coins():
    """One side needs one more deal and the other two, so the first wins three times in four."""
    coins = [[360, 0, 0, 0], [0, 360, 0, 0]]
    found = chance((700, 300, 0, 0), (0, 0, 0, 0), coins, partnership=1, deals=2000)
    assert found == pytest.approx(0.75, abs=0.01)


def test_a_match_that_never_ends_is_not_won():
    assert chance((900, 0, 0, 0), (0, 0, 0, 0), later=[[-50, -50, -50, -50]]) == 0

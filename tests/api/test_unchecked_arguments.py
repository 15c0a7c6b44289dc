"""What a user builds by hand never reaches a kernel unchecked, or fills the memory."""

from dataclasses import replace
from itertools import repeat

import pytest

import hazari_ai as hz
from hazari_ai import rl
from tests.support.examples import HAND

HANDS = ["AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543"]


def big_group(partitions):
    return partitions.strengths[:, -1]


class FirstLegal(rl.Agent):
    def act(self, observation, rng):
        return int(observation["action_mask"].argmax())


@pytest.mark.parametrize(
    "arrange",
    [lambda view: hz.maximise(view, big_group), lambda view: FirstLegal().arrange(view, None)],
)
@pytest.mark.parametrize(
    ("rules", "hand", "cause"),
    [
        ("traditional", hz.Hand(range(12)), "has 12 cards"),
        ("traditional", hz.Hand(range(39)), "has 39 cards"),
        ("traditional", hz.Hand(), "has 0 cards"),
        ("traditional", (0, *range(12)), "AS is repeated"),
        ("traditional", (*range(12), 52), "unknown card 52"),
        ("traditional,ten-card", hz.Hand([*range(9), 40]), "not in the ten-card deck"),
    ],
)
def test_a_view_of_an_impossible_hand(arrange, rules, hand, cause):
    with pytest.raises(hz.CardError, match=cause):
        arrange(hz.View(hz.Rules.parse(rules), hand))


def test_a_view_of_an_unsorted_hand():
    view = hz.View(hz.Rules(), hz.Hand(HAND)[::-1])
    assert hz.maximise(view, big_group) == hz.maximise(HAND, big_group)


@pytest.mark.parametrize("read", [hz.review, hz.profile])
def test_a_deal_that_cannot_have_been_played(read):
    deal = hz.play_deal([hz.arrange(hand, "greedy") for hand in HANDS], play="thrifty")
    first, *others = deal.partitions
    short = hz.Partition(first.groups[1:], deal.rules)
    for change, cause in [
        ({"partitions": (short, *others)}, "groups of 3, 3, 4 cards"),
        ({"partitions": (first,) * 4}, "in two of the partitions"),
        ({"partitions": others}, "four partitions"),
        ({"leader": 7}, "leader must be"),
        ({"declared": (9,)}, "seat that declares"),
        ({"tricks": deal.tricks[:2]}, "not over"),
        ({"tricks": deal.tricks[:1] * 4}, "cannot be laid"),
        ({"tricks": (replace(deal.tricks[0], winner=5), *deal.tricks[1:])}, "not in the order"),
    ]:
        wrong = replace(deal, **change)
        for source in (wrong, hz.MatchRecord(deal.rules, tuple("abcd"), None, 3, (wrong,))):
            with pytest.raises(hz.HazariError, match=cause):
                read(source)
    with pytest.raises(hz.RulesError, match="other rules"):
        read(hz.MatchRecord(hz.Rules(cards=10), tuple("abcd"), None, 3, (deal,)))


def endless(item):
    yield from repeat(item, 1000)
    pytest.fail("it was read far past the limit")


@pytest.mark.parametrize(
    "call",
    [
        lambda: hz.sweep("greedy", {"target": endless(500)}),
        lambda: hz.tournament(endless("greedy")),
        lambda: hz.match(endless("")),
        lambda: hz.compare(endless("AS KS QS")),
        lambda: hz.best_partition(HAND, totals=endless(0)),
        lambda: hz.best_partition(HAND, samples=10**5000),
    ],
)
def test_what_is_far_too_large_is_refused_unread(call):
    with pytest.raises(hz.OptionError):
        call()

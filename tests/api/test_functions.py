"""The public functions about hands and deals."""

import pytest

import hazari_ai as hz
from tests.support.examples import BASELINES, HAND, PARTITION

NOTATIONS = [
    " ".join(reversed(HAND.split())),
    HAND.lower().replace(" ", ""),
    HAND.replace("T", "10").replace(" ", ", "),
    "♠A ♥A ♦A ♠K ♠Q ♠J ♠১০ ♥৮ ♣८ ♥7 ♦5 ♦3 ♣2",
    "A♤;A♡;A♦️;K♠️;Q♠;J♠;10♠;8♥️;8♧;7♥;5♢;3♦;2♣",
    "🂡🂱🃁🂮🂭🂫🂪🂸🃘🂷🃅🃃🃒",
    "♠AKQJ10 ♥A87 ♦A53 ♣82",
    "AKQJT.A87.A53.82",
    str(HAND.split()),
    HAND.split(),
    set(HAND.split()),
]
DEAL = [
    "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C",
    "KH KD KC | 9S 9H 9D | 4S 4H 2S | QH JD TC 9C",
    "7S 7D 7C | 6S 6H 6D | QD QC 2H | AC 8S 5S 3S",
    "JH JC 8D | TH TD 6C | 5H 5C 2D | 4D 4C 3H 3C",
]


def advice_for(hand):
    return hz.best_partition(hand, against="random", play="thrifty", samples=32).to_dict()


def test_a_hand_in_any_order_and_notation_gets_one_answer():
    expected = advice_for(HAND), hz.arrange(HAND, "random")
    for hand in NOTATIONS:
        assert (advice_for(hand), hz.arrange(hand, "random")) == expected, hand


def test_a_partitions_groups_come_in_any_order():
    forms = [PARTITION, "2c 3d 7h 10s / 5d 8c 8h / js qs ks / ad ah as", PARTITION.split("|")]
    first, *others = (hz.score_partition(each, **BASELINES, samples=32) for each in forms)
    assert str(first.given) == PARTITION and others == [first, first]


def test_strength_follows_the_rules():
    assert hz.strength("AS AH AD") > hz.strength("AS KS QS") > hz.strength("AH KS QS")
    assert hz.strength("KS KH 9D 4C") < hz.strength("6S 4H 3D 2C")
    assert hz.strength("KS KH 9D 4C", "big_pair=pair") > hz.strength("6S 4H 3D 2C", "big_pair=pair")


def test_a_deal_worked_by_hand():
    """The aces take 100, the nines 85, the queens 70, and the run the big trick of 105."""
    assert hz.play_deal(DEAL, play="strongest-first").scores == (100, 190, 70, 0)


def test_random_hands_follow_their_seed_and_number():
    hands = {hz.random_hand(seed=seed, number=number) for seed in (0, 1) for number in (0, 1)}
    assert len(hands) == 4 and hz.random_hand(seed=1, number=1) in hands
    assert all(card.rank >= 5 for card in hz.random_hand(rules="ten-card"))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hz.best_partition(None), "expected cards"),
        (lambda: hz.best_partition(HAND, samples=2.5), "whole number"),
        (lambda: hz.best_partition(HAND, samples=True), "whole number"),
        (lambda: hz.best_partition(HAND, seed=-1), "seed"),
        (lambda: hz.best_partition(HAND, totals=[1, 2]), "four whole numbers"),
        (lambda: hz.best_partition(HAND, against=["greedy"] * 4), "one opponent strategy or three"),
        (lambda: hz.best_partition(HAND, rules=13), "expected rules"),
        (lambda: hz.score_all(HAND, samples=0), "samples"),
        (lambda: hz.arrange(HAND, object()), "no method arrange"),
        (lambda: hz.compare(["AS AH AD"]), "2 to 4 groups"),
        (lambda: hz.play_deal(DEAL[:3]), "four partitions"),
        (lambda: hz.play_deal([DEAL[0], *DEAL[:3]]), "in two of the partitions"),
        (lambda: hz.play_deal(DEAL, leader=4), "leader"),
        (lambda: hz.play_deal(DEAL, play=["thrifty"] * 3), "one player or four"),
        (lambda: hz.play_deal(DEAL, declare=[0]), "All-Indi"),
    ],
)
def test_wrong_input_raises_a_value_error_that_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        call()
    assert isinstance(raised.value, hz.HazariError)

"""Advice on a move as a player reads it."""

import re
from dataclasses import replace

import pytest

import hazari_ai as hz
from hazari_ai._base.statistics import Estimate
from hazari_ai._reading.move_advice import Holding
from hazari_ai._views.move_display import move_hint
from tests.support.html import Seen

# From a deal among four `equilibrium`, in which the player opposite still held 3H 3D 3C.
OWN = "AS KS QS | AH 7H 2H | 8C 7S 5C | JS TD 9C 8S"
LAID = (
    "JS TD 9C 8S | 7D 6C 5S 4C | 5H 5D 4D 2C | 9S 9D 6S 6D | "
    "8C 7S 5C | QC JC TC | KH KC TS | KD QD JD | AC 4S 2D"
)
NAMES = ["Amit", "Joy", "Mita"]


@pytest.fixture(scope="module")
def listing():
    return hz.move(OWN, LAID, against="equilibrium")


def every_form(advice):
    return str(advice), "\n".join(move_hint(advice, NAMES)), Seen(advice).text


def holding(advice, *first):
    """The advice with these holdings for the next player, and none for the others."""
    held = tuple(Holding(hz.Group(cards), chance) for cards, chance in first)
    return replace(advice, holdings=(held, (), ()))


def test_a_listing_names_the_groups_that_were_held(listing):
    text, hint, html = every_form(listing)
    assert re.search(r"8 7♣ 6♥ \(run\): \d\d%", text)
    assert "the player opposite has 3 3 3 (troy): " in text and "Joy has 3 3 3 (troy): " in hint
    assert "the player opposite has 3 3 3 (troy): " in html
    for shown in (text, hint, html):
        assert not re.search("±|seed|samples|Warning|style|stands in", shown)


def test_the_json_has_each_opponents_holdings_with_the_likeliest_first(listing):
    answer = listing.to_dict()
    assert answer["exact"] is True and len(answer["holdings"]) == 3
    for each in answer["holdings"]:
        assert {tuple(one) for one in each} == {("group", "chance")}
        assert each == sorted(each, key=lambda one: -one["chance"])
    assert {card[0] for card in answer["holdings"][1][0]["group"]} == {"8", "7", "6"}


def test_match_chances_of_a_listing_say_how_good_they_are():
    for shown in every_form(hz.move(OWN, LAID, against="equilibrium", totals=[900, 800, 700, 850])):
        assert "±" not in shown and re.search(r"match chances are good to \d", shown)


@pytest.mark.parametrize(
    ("held", "said"),
    [
        ([("9S 9H 9D", 0.85), ("9S 9H 9C", 0.1)], "9♠ 9♥ 9♦: 85%"),
        ([("9S 9H 4D", 0.4), ("9S 9H 4C", 0.3)], "9♠ 9♥ 4 (pair): 70%"),
        ([("9S 8H 7D", 0.4), ("9H 8D 7C", 0.3)], "9♠ 8♥ 7♦: 40%, 9♥ 8♦ 7♣: 30%"),
        ([("9S 9H 9D", 0.5), ("9S 8H 7D", 0.4)], "9♠ 9♥ 9♦: 50%"),
        ([("5S 4H 2D", 0.6), ("9S 9H 9D", 0.5), ("KD QD 2C", 0.4)], "9♠ 9♥ 9♦: 50%, 5♠ 4♥ 2♦: 60%"),
    ],
)
def test_only_groups_that_could_be_held_together_are_named(listing, held, said):
    assert f"the next player has {said}\n" in str(holding(listing, *held))


def test_an_opponent_who_has_laid_in_this_trick_has_one_group_fewer(listing):
    two = (Holding(hz.Group("5S 4H 2D"), 0.6), Holding(hz.Group("9S 9H 9D"), 0.5))
    likely = replace(listing, holdings=(two,) * 3).likely_holdings
    assert [len(each) for each in likely] == [2, 2, 1]


def test_neither_a_long_shot_nor_a_fluke_of_few_samples_is_named(listing):
    fluke = replace(holding(listing, ("9S 9H 9D", 1.0)), exact=False, samples=2)
    for advice in (holding(listing, ("9S 9H 9D", 0.1)), fluke):
        assert all("No hidden group stands out" in shown for shown in every_form(advice))


def test_a_mix_says_which_style_now_looks_likely():
    for shown in every_form(hz.move(OWN, LAID, against="mix@greedy=3@equilibrium=1")):
        assert "The likeliest style of all three is now equilibrium (" in shown


def test_a_position_that_the_opponents_would_not_reach_has_an_answer_and_a_warning():
    for shown in every_form(hz.move(OWN, LAID, against="greedy")):
        assert "A♥ 7♥ 2♥" in shown and "Warning: the assumed opponents" in shown


def test_stand_ins_and_styles_stay_text(listing):
    odd = replace(listing, stand_ins=("<b>", "expert"), styles=({"<i>": 0.6, "b": 0.4}, {}, {}))
    for shown in every_form(odd):
        assert "profile stands in for <b> and expert," in shown and "is now <i> (60%)" in shown


def test_a_move_that_cannot_be_told_from_the_best_is_called_equal(listing):
    best, other = listing.moves
    close = replace(other, gap=Estimate.of(-0.5, 1.0))
    for shown in every_form(replace(listing, exact=False, moves=(best, close))):
        assert "equal to the best" in shown and "loses" not in shown

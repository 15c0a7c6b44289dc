"""What a review shows of a fault, and the reason that it gives."""

import json
import re
from dataclasses import replace

import pytest

import hazari_ai as hz
from hazari_ai._base.statistics import Estimate
from hazari_ai._formats.notation import parse_partition
from hazari_ai._review.results import Choice, Decision
from tests.support.html import Seen

# In the third trick Rina wastes her colour run, which would have taken the last one.
WASTE = """
Rina: JS TD 9C 8S | 8C 7S 5C | AS KS QS | AH 7H 2H
Amit: 7D 6C 5S 4C | QC JC TC | AD 3S 2S | TH 9H 8H
Joy:  5H 5D 4D 2C | KH KC TS | 3H 3D 3C | 8D 7C 6H
Mita: 9S 9D 6S 6D | KD QD JD | AC 4S 2D | QH JH 4H
"""
RULES = hz.Rules()
OWN = parse_partition("AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C", RULES)


@pytest.fixture(scope="module")
def review():
    return hz.review(WASTE, player="Rina", against="equilibrium", samples=32, threads=1)


def test_a_fault_shows_the_position_the_reading_and_the_tricks(review):
    shown = re.sub(" +", " ", str(review).partition("trick 3")[2].partition("Where the points")[0])
    assert "Trick 2: Rina 8♣ 7♠ 5♣ | Amit Q♣ J♣ 10♣ | Joy K♥ K♣ 10♠ | Mita K♦ Q♦ J♦, taken" in shown
    assert "Trick 1: Rina J♠ 10♦ 9♣ 8♠ | Amit 7♦ 6♣ 5♠ 4♣ | " in shown
    assert "Table: Mita A♣ 4♠ 2♦\n In hand: A♠ K♠ Q♠ | A♥ 7♥ 2♥\n" in shown
    assert "Joy has 3 3 3 (troy): " in shown and "Points: this trick last small trick\n" in shown
    assert "BLUNDER" in shown and "±" not in shown
    reason = review.decisions[-1].reason
    assert re.match(r"It saves the colour run A♠ K♠ Q♠ .* \d\d more in the last small", reason)


def test_a_notebook_shows_the_same_and_keeps_names_as_text(review):
    seen = Seen(replace(review, names=("Rina", "Amit", "<i>", "<script>")))
    assert ["Table:", "<script> A♣ 4♠ 2♦"] in seen.rows and not {"i", "script"} & seen.tags
    assert ["In hand:", "A♠ K♠ Q♠ | A♥ 7♥ 2♥"] in seen.rows
    assert "<i> has 3 3 3 (troy)" in seen.text
    assert ["Better:", "A♥ 7♥ 2♥"] in seen.rows


def test_a_plays_position_can_be_put_to_the_move_command(review, hazari):
    first, *_, last = review.to_dict()["decisions"]
    play = last["play"]
    answer = hazari("move", json.dumps(play["position"]), "--against", "equilibrium", "--json").json
    assert first["play"] is None and play["exact"] and play["holdings"] == answer["holdings"]
    gain = sum(play["best_trick_points"]) - sum(play["trick_points"])
    assert gain == pytest.approx(last["loss"]) == answer["moves"][1]["behind"]


def lead(group, chance, *tricks):
    return Choice(hz.Group(group), Estimate.of(sum(tricks), 0), (chance,), trick_points=tricks)


def reason(chosen, best, partition=None):
    view = hz.View(chosen.what.rules if partition is None else RULES, OWN.hand, partition=partition)
    return Decision(1, view, chosen, best, Estimate.of(best.points - chosen.points, 0)).reason


@pytest.mark.parametrize(
    ("best", "plan"),
    [
        (lead("TS 7H 3D 2C", 0.01, 60, 70, 60, 0), "It calls the big trick now, to pass the lead"),
        (lead("8H 8C 5D", 0.01, 60, 70, 60, 0), "It saves the troy A♠ A♥ A♦"),
    ],
)
def test_a_play_that_gives_this_trick_up_is_argued_from_the_later_ones(best, plan):
    said = reason(lead("AS AH AD", 1.0, 90, 20, 50, 0), best, OWN)
    assert said.startswith(plan) and "%" not in said
    assert "50 more in the second small trick and 10 more in the last small trick" in said
    assert "at a cost of 30 in " in said


def split(groups, chances, points, rules=RULES):
    return Choice(parse_partition(groups, rules), Estimate.of(sum(points), 0), chances, points)


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ("free-order", "with the indi 10♠ 8♥ 5♦ in place of the pair 8♥ 8♣ 5♦ it is often laid"),
        ("traditional", "ties fall differently"),
    ],
)
def test_a_group_that_is_in_both_partitions_says_why_its_worth_changed(rules, why):
    rules, chances = hz.Rules.parse(rules), (1, 0.6, 0.1, 0)
    chosen = split(str(OWN), chances, (90, 50, 8, 0), rules)
    best = split("AS AH AD | KS QS JS | TS 8H 5D | 8C 7H 3D 2C", chances, (90, 60, 5, 0), rules)
    said = reason(chosen, best)
    assert said.startswith("It gains 10 in the second group. That is worth giving up 3 in the")
    assert f"The second group is as strong as before, but {why}" in said


def test_a_group_that_gains_by_winning_less_often_is_not_argued_from_its_chance():
    chosen = split(str(OWN), (1, 0.6, 0.11, 0), (90, 50, 5, 0))
    best = split("AS AH AD | KS QS JS | 8H 8C TS | 7H 5D 3D 2C", (1, 0.6, 0.1, 0), (90, 50, 8, 0))
    assert "richer tricks" in reason(chosen, best) and "%" not in reason(chosen, best)


def test_a_choice_for_the_match_is_not_told_that_another_was_better(review):
    for_match = replace(review.decisions[-1], is_for_match=True)
    shown = str(replace(review, decisions=(for_match,)))
    assert "For points:  A♥ 7♥ 2♥" in shown and "Better" not in shown

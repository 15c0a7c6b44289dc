import json
import random

import pytest

import hazari_ai as hz
from hazari_ai._formats.positions import view_after
from hazari_ai._game.deal import Deal
from hazari_ai._game.view import view_during
from tests.support.rules import random_hands, random_partition, random_rules

OWN = "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"
SIMPLE = {"against": "greedy", "play": "thrifty"}


def laid_in(deal):
    return [group for trick in deal.tricks for group in trick.groups] + deal.table


@pytest.mark.parametrize("seed", range(20))
def test_a_typed_position_gives_the_view_that_the_player_had(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    partitions = [random_partition(rng, hand, rules) for hand in random_hands(rng, rules)]
    deal = Deal(partitions, rng.randrange(4), rules)
    while not deal.is_over:
        if deal.turn == 0:
            seen = view_during(deal, hz.View(rules, partitions[0].hand, 0, deal.leader))
            assert view_after(partitions[0], laid_in(deal), None) == seen
            assert view_after(partitions[0], laid_in(deal), seen.place) == seen
        deal.lay(rng.choice(deal.legal()))


def test_the_last_to_lay_takes_the_trick_as_cheaply_as_it_can():
    advice = hz.move(OWN, "9S 9H 4C | KD QH JC | 6S 4D 2H", against="random", play="thrifty")
    assert str(advice.best) == "KS QS JS"
    assert [move.win_chance for move in advice.moves if move.group != advice.best].count(0) == 1
    assert advice.explained > 0.9


def test_threads_do_not_change_a_sampled_move():
    one, two = (hz.move(OWN, "9S 8D 7C", samples=64, threads=count, **SIMPLE) for count in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_a_position_as_json_is_the_same_as_by_flags(hazari):
    options = ("--against", "greedy", "--play", "thrifty", "--samples", "64", "--json")
    position = {
        "partition": OWN.split(" | "),
        "laid": [["9S", "8D", "7C"]],
        "totals": [900, 0, 0, 0],
    }
    by_flags = hazari("move", OWN, "--laid", "9S 8D 7C", "--totals", "900,0,0,0", *options).json
    assert hazari("move", json.dumps(position), *options).json == by_flags
    assert by_flags["seat"] == 2
    assert 0.5 < by_flags["moves"][0]["match_chance"] <= 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((OWN, "--laid", "AS 9H 4C"), "AS in AS 9H 4C is in your hand"),
        ((OWN, "--laid", "9S 9H 4C | 9S 2H 2D"), "laid before"),
        ((OWN, "--laid", "9S 9H 4C | 6S 4D 2H 2D"), "not of the size"),
        ((OWN, "--laid", "AS AH AD"), "not your turn"),
        ((OWN, "--laid", "9S 9H 4C", "--seat", "1"), "should be yours"),
        (('{"partition": 3}',), "expected groups"),
        (('{"partitoin": "x"}',), "did you mean 'partition'"),
        (("{oops",), "not valid JSON"),
        ((json.dumps({"partition": OWN, "laid": 5}),), "laid cannot be 5"),
        ((json.dumps({"partition": OWN, "totals": 5}),), "totals"),
    ],
)
def test_a_bad_position_gets_one_line(hazari, arguments, cause):
    assert cause in hazari("move", *arguments).refusal


def test_a_declarer_holds_only_indis():
    advice = hz.move(OWN, rules="all-indi", declared=[2, 3, 4], samples=64, **SIMPLE)
    assert [move.win_chance for move in advice.moves if not move.group.is_big] == [1, 1, 1]


@pytest.mark.parametrize(
    ("laid", "options", "cause"),
    [
        ("", {"rules": "all-indi", "declared": [1]}, "not all indi"),
        ("9S 9H 9D", {"rules": "all-indi", "declared": [1]}, "is no indi"),
        (
            "9H 6C 2S | AS AH AD | 4S 4H 4D | QC 5S 2D | KS QS JS | KH QH JH | JC 6S 3H | KD KC 9S",
            {"rules": "traditional"},
            "strongest go first",
        ),
    ],
)
def test_an_impossible_position_is_refused(laid, options, cause):
    with pytest.raises(hz.IllegalMoveError, match=cause):
        hz.move(OWN, laid, **options)

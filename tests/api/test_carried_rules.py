"""What carries rules is judged under them, unless others are named."""

import pytest

import hazari_ai as hz
from tests.support.examples import HAND

TRADITIONAL = hz.Rules.parse("traditional")
HANDS = ["AKQJT.A87.A53.82", "942.KQ94.KJ9.KT9", "87653.62.Q76.AQ7", "-.JT53.T842.J6543"]
FEW = {"samples": 8}


def test_a_partition_supplies_its_rules():
    partitions = [hz.arrange(hand, "greedy", rules=TRADITIONAL) for hand in HANDS]
    mine = partitions[0]
    assert hz.score_partition(mine, **FEW).rules == TRADITIONAL
    assert hz.move(mine, **FEW).rules == TRADITIONAL
    assert hz.play_deal(partitions).rules == TRADITIONAL
    assert hz.score_partition(mine, rules="free-order", **FEW).rules == hz.Rules()


def test_partitions_of_two_games_are_refused():
    partitions = [hz.arrange(hand, "greedy", rules=TRADITIONAL) for hand in HANDS[:3]]
    with pytest.raises(hz.RulesError, match="traditional and free-order"):
        hz.play_deal([*partitions, hz.arrange(HANDS[3], "greedy")])


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "friday.json"
    record = hz.match(["greedy"] * 4, rules="traditional,short", matches=4).record(0)
    hz.profile(record, out=path)
    return path


@pytest.mark.parametrize(
    "form", [str, hz.profile, lambda path: hz.mix({str(path): 1, "greedy": 1})]
)
def test_a_profile_supplies_its_rules_to_functions(profile, form):
    given = form(profile)
    assert hz.best_partition(HAND, against=given, **FEW).rules.order == "descending"
    assert hz.arrange(HAND, given).rules.order == "descending"
    assert hz.match(iter([given, *["greedy"] * 3]), deals=4).rules.order == "descending"


def test_a_profile_supplies_its_rules_to_commands(profile, hazari):
    for words in (
        ("best", HAND, "--against", profile, "--samples", 8),
        ("best", "--random", 1, "--against", f"greedy,{profile},greedy", "--samples", 8),
        ("tournament", f"friday={profile}", "greedy", "--deals", 4),
    ):
        assert hazari(*words, "--json").json["rules"]["order"] == "descending"
    assert "made under" in hazari("best", HAND, "--against", profile, "--rules", "bust").refusal

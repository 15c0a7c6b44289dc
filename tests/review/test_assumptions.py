"""Whom a review takes the other players for, and the luck that does not depend on that."""

import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._base.running import Run
from hazari_ai._review.assumptions import recorded_opponent
from hazari_ai._review.judge import card_luck_among
from hazari_ai._strategies.resolver import Resolver
from tests.support.deals import played_out, random_deal
from tests.support.tables import greedy_profile

TYPED = Path(__file__).parents[1] / "fixtures" / "deals_v1.txt"
FEW = {"samples": 32, "threads": 1}


@pytest.fixture(scope="module")
def record():
    return hz.match(["random", "greedy", "easy", "peaks"], rules="traditional", deals=4).record()


def assumed_for(name, person=None):
    record = hz.MatchRecord(hz.Rules(), ("You", name, name, name), 0, 0, person=person)
    opponent = recorded_opponent(record, 1)
    return opponent.strategy, opponent.basis


@pytest.mark.parametrize(
    "name",
    ["easy", "greedy@noise=0.2/random", "mixed/thrifty", "mix@medium=2@(mix@(peaks@noise=1)=1)=1"],
)
def test_quick_built_in_bots_are_taken_for_themselves(name):
    assert assumed_for(name) == (name, "record")


@pytest.mark.parametrize(
    "name",
    [
        *("expert", "monte-carlo@samples=4", "greedy/expert", "mix@greedy=1@expert=1"),
        *("rina", "", "thrifty", "greedy@noise=2", "mix@greedy=0", "mix@greedy=1,peaks"),
        *("./mine.py:mine", "greedy/bots:mine", "mix@(./mine.py:mine)=1"),
        *("table.json", "profile@file=table.json", "mix@greedy=1@(mix@(table.json)=1)=1"),
        *("equilibrium@model=m.npz", "greedy/equilibrium@model=m.npz", "equilibrium@(model)=m"),
    ],
)
def test_equilibrium_stands_in_for_any_other_name(name):
    assert assumed_for(name) == ("equilibrium", "stand-in")


@pytest.mark.parametrize(
    ("name", "strategy"),
    [
        ("easy", "balanced"),
        ("hard", "equilibrium"),
        ("medium@noise=0.1/random", "percentile@noise=0.1/random"),
        ("mix@easy=2@(medium/random)=1", "mix@balanced=2@(percentile/random)=1"),
    ],
)
def test_a_level_of_version_1_is_taken_for_what_it_was(name, strategy):
    record = hz.MatchRecord.load(TYPED.with_name("match_v1.json"))
    opponent = recorded_opponent(replace(record, players=("You", name, name, name)), 1)
    assert opponent.strategy == strategy


def test_a_capital_marks_a_class_in_the_arena_but_not_in_hazari_play():
    assert assumed_for("Greedy")[1] == "stand-in"
    assert assumed_for("Greedy", person=0)[1] == "record"
    assert assumed_for("greedy", person=1)[1] == "stand-in"


def test_a_sweeps_record_names_its_bots():
    swept = hz.sweep("greedy", "noise=0.5", against="peaks", rules="traditional", deals=4)
    names = {each.strategy for each in hz.review(swept.record(), **FEW).opponents}
    assert names == {"greedy@noise=0.5", "peaks"}


@pytest.mark.slow
def test_each_seat_is_judged_against_the_other_three_in_their_order(record):
    review = hz.review(record, player="greedy", samples=4096)
    assert review.against == "random,easy,peaks"
    (decision,) = review.decisions
    options = {"rules": "traditional", "seat": decision.view.place, "samples": 8192}
    scored = hz.score_partition(decision.chosen.what, against="greedy,peaks,random", **options)
    assert (
        abs(decision.chosen.points - scored.partitions[0].points) < 4 * decision.chosen.worth.stderr
    )
    assert "against the bots at the table (random, easy and peaks)\n" in str(review)


def test_the_output_says_who_stands_in_and_no_code_is_run(record, hazari, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("open('ran', 'w').close()")
    replace(record, players=("You", "expert", "./mine.py:Mine", "easy"), person=0).save("m.json")
    command = ("review", "m.json", "--samples", 8)
    said = "with mixed in place of You, and equilibrium in place of expert and ./mine.py:Mine"
    assert said in hazari(*command).out and not Path("ran").exists()
    opponents = hazari(*command, "--json").json["opponents"]
    assert opponents[1:4:2] == [
        {"seat": 1, "player": "expert", "strategy": "equilibrium", "basis": "stand-in"},
        {"seat": 3, "player": "easy", "strategy": "easy", "basis": "record"},
    ]
    given = hazari(*command, "--against", "medium", "--json").json
    assert (given["against"], given["opponents"][3]["basis"]) == ("medium", "given")


@pytest.mark.slow
def test_a_person_in_typed_deals_is_no_bot():
    review = hz.review(TYPED.read_text().replace("Amit", "greedy"), player="Rina", **FEW)
    assert {(each.strategy, each.basis) for each in review.opponents} == {("mixed", "default")}


@pytest.mark.slow
def test_a_profile_or_a_mix_may_be_given(tmp_path):
    greedy_profile().save(file := tmp_path / "table.json")
    given = (str(file), f"profile@file={file}@player=Rina", hz.mix({"greedy": 1}))
    plain, *others = (
        hz.review(TYPED, player="Mita", against=against, **FEW).decisions
        for against in ("greedy", *given)
    )
    assert others == [plain] * len(given)


def test_the_card_luck_shown_does_not_depend_on_the_opponents(record):
    reviews = [hz.review(record, player=0, against=each, **FEW) for each in ("random", "greedy")]
    weak, strong = (each.players[0] for each in reviews)
    assert weak.card_luck > strong.card_luck + 40
    assert weak.equal_card_luck == strong.equal_card_luck
    for shown in (str(reviews[0]), reviews[0]._repr_html_()):
        assert f"{weak.equal_card_luck:.1f} ± " in shown
        assert f"{weak.card_luck:.1f} ± " not in shown


def test_the_parts_of_a_score_add_up_as_they_are_printed(record):
    review = hz.review(record, **FEW)
    lines = str(review).partition("Where the points came from:\n")[2].splitlines()
    for line, player in zip(lines[1:5], review.players, strict=True):
        score, *parts = map(float, re.sub(r"± \S+", "", line).replace("−", "-").split()[1:6])
        assert score == player.score == pytest.approx(sum(parts))
        assert player.equal_card_luck + player.other_luck == pytest.approx(player.luck)


@pytest.mark.slow
def test_a_profile_supplies_the_rules_when_none_are_named(tmp_path):
    profile = hz.profile(strategy="greedy", rules="traditional", deals=2, out=tmp_path / "t.json")
    line = "Rina: AS AH AD | KS QS JS | 8H 8C 5D | 10S 7H 3D 2C\n"
    for against in (profile, str(tmp_path / "t.json")):
        assert hz.review(line, against=against, **FEW).rules.name == "traditional"


def test_card_luck_is_what_equilibrium_scores_with_the_hand(record):
    (player,) = hz.review(record, player=2).players
    deal, options = record.deals[0], {"rules": "traditional"}
    options["seat"] = (2 - deal.leader) % 4 + 1
    own = hz.arrange(deal.partitions[2].hand, "equilibrium", **options)
    points = (
        hz.score_partition(own, against="equilibrium", samples=16384, **options)
        .partitions[0]
        .points
    )
    assert abs(player.equal_card_luck - (points - 90)) < 4 * player.equal_card_luck_stderr


@pytest.mark.slow
@pytest.mark.parametrize("text", ["free-order", "traditional,partnership,bust_penalty=200"])
def test_card_luck_averages_zero(text):
    rules, rng = hz.Rules.parse(text), random.Random(0)
    deals = [played_out(random_deal(rng, rules, leader % 4)) for leader in range(200)]
    equal = Resolver(rules).strategy("equilibrium" if text == "free-order" else "percentile")
    sums = card_luck_among(equal, deals, range(4), 8, Run(0))
    # The error is about 2 points a hand. Busts alone would move it by tens.
    assert abs(np.mean([luck.value for luck in sums.values()])) / len(deals) < 6

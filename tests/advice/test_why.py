"""The reason for advice: every statement of its text is checked against the cards and figures."""

import random

import pytest

import hazari_ai as hz
from hazari_ai._views.phrases import LANGUAGES, Words
from hazari_ai._views.phrases.why import why_text
from tests.support.reasons import contradictions
from tests.support.rules import random_hands, random_partition, random_rules
from tests.support.tiers import first_quick


@pytest.mark.parametrize("rules", ["free-order", "traditional"])
@pytest.mark.slow
def test_no_statement_is_contradicted(rules):
    for number in range(12):
        hand = hz.random_hand(seed=5, number=number)
        advice = hz.best_partition(hand, rules=rules, samples=512, threads=1)
        assert contradictions(advice) == [], advice.why.text
        assert advice.why.other.partition == hz.arrange(hand, "greedy", rules=rules)


@pytest.mark.parametrize("seed", first_quick(range(12), 4))
def test_nor_for_a_players_own_split_under_any_rules(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    given = random_partition(rng, random_hands(rng, rules)[0], rules)
    advice = hz.score_partition(given, against="greedy", play="thrifty", samples=256)
    assert contradictions(advice) == [] and advice.why.other.partition == given
    assert len({why_text(advice.why, Words(language)) for language in LANGUAGES}) == len(LANGUAGES)


def test_the_check_can_fail():
    advice = hz.score_partition("AS 8H 2C | AH 7H 3D | AD 8C 5D | KS QS JS TS", samples=256)
    assert contradictions(advice, "Break the troy of aces, to make two runs.")


def test_it_names_the_idea_in_a_players_words():
    given = "4S 4H 4D | KS KH 9C | 5H 5C 2D | QD 6S 3S 3C"
    why = hz.score_partition(given, rules="traditional").why
    assert why.text.startswith("Break the troy of fours and the big pair of threes, to make the ")


def test_a_group_that_both_splits_hold_is_not_given_up():
    hand = "AD KH KD JS JH 9H 6S 6D 6C 5C 4H 2S 2D"
    advice = hz.best_partition(hand, against="equilibrium", seed=8)
    broken = [advice.why.other.partition.groups[at] for at in advice.why.broken]
    assert set(broken).isdisjoint(advice.best.groups) and contradictions(advice) == []


def test_junk_whose_place_matters_is_not_called_free():
    given = "QS QH QC | JS TD 9C | KH 5C 2S | KC JC 5H 2C"
    advice = hz.score_partition(given, against="equilibrium", seed=8)
    assert "anywhere" not in str(advice) and contradictions(advice) == []


def test_the_json_has_the_text_and_its_figures(hazari):
    answer = hazari("score", "AS 8H 2C | AH 7H 3D | AD 8C 5D | KS QS JS TS", "--json").json
    why = answer["why"]
    assert why["other"] == answer["partitions"][0]
    assert f"gains {why['other']['behind']:.1f} ± " in why["text"]

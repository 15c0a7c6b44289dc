"""The list of a hand's ideas: which are in it, their order, and what the text says of them."""

import re

import pytest

import hazari_ai as hz
from hazari_ai._advice import choosing, evaluator
from hazari_ai._advice.measuring import measure
from hazari_ai._base.running import Run
from hazari_ai._formats.notation import parse_partition
from hazari_ai._game.ranking import rank_group
from hazari_ai._views.wording import cards_text, partition_text
from tests.support.examples import BASELINES, HAND, PARTITION, TEN_CARDS
from tests.support.tiers import first_quick

TWO_TROYS = "KS KH KD 5S 5H 5C AS QD 10H 9C 7D 3H 2S"


def idea_of(scored):
    groups = zip(scored.partition, scored.win_chances, strict=True)
    rules = scored.partition.rules
    winning = ((len(group), rank_group(group, rules)) for group, chance in groups if chance >= 0.05)
    return tuple((size, each.kind, each.is_ace_low, each.top_rank) for size, each in winning)


def flowed(advice):
    return " ".join(str(advice).split())


@pytest.fixture(scope="module")
def two_troys():
    return hz.best_partition(TWO_TROYS)


@pytest.mark.parametrize("rules", ["free-order", "traditional"])
@pytest.mark.parametrize("samples", first_quick([16, 256]))
def test_five_ideas_are_listed_once_each_by_rising_loss(rules, samples):
    for number in range(3):
        advice = hz.best_partition(hz.random_hand(number=number), rules=rules, samples=samples)
        losses = [each.behind for each in advice.partitions[1:]]
        assert len({idea_of(each) for each in advice.partitions}) == 5 and losses == sorted(losses)
        assert not re.search(r"(loses|within) +-|Runners-up:.*\d +gains", str(advice), re.DOTALL)


def test_the_split_with_both_troys_in_small_groups_is_listed(two_troys):
    kinds = [each.partition.categories for each in two_troys.partitions[:3]]
    assert sorted(each.count("troy") for each in kinds) == [2, 2, 2]
    assert ("troy", "troy") in [each[:2] for each in kinds]


def test_no_better_idea_of_a_full_table_is_left_out():
    options = {"rules": "traditional,ten-card", **BASELINES}
    advice = hz.best_partition(TEN_CARDS, **options)
    table = hz.score_all(TEN_CARDS, seed=1, **options)
    better = table[table.points > table.points[0] - advice.partitions[-1].behind + 3].partition
    partitions = [parse_partition(each, advice.rules) for each in better]
    scored = measure(advice._situation, partitions, advice.best, 4096, Run(0))
    assert len(scored) > 5
    assert {idea_of(each) for each in scored} <= {idea_of(each) for each in advice.partitions}


def test_a_long_list_is_as_long_as_was_asked():
    advice = hz.best_partition(HAND, top=40, samples=64, **BASELINES)
    assert len({idea_of(each) for each in advice.partitions}) == 40


def test_a_runner_up_that_clearly_wins_becomes_the_best_on_new_deals(monkeypatch):
    usual = hz.best_partition(HAND, samples=256, **BASELINES)

    def with_the_fifth_first(*arguments):
        chosen = choosing.choose(*arguments)
        chosen.ranked.insert(0, chosen.ranked.pop(4))
        return chosen

    monkeypatch.setattr(evaluator, "choose", with_the_fifth_first)
    misled = hz.best_partition(HAND, samples=256, **BASELINES)
    assert misled.best == usual.best and misled.partitions[0].behind == 0
    assert misled.partitions[0].points != usual.partitions[0].points


def test_a_close_choice_gets_more_deals_than_a_plain_one(monkeypatch):
    sample_deals, dealt = choosing.sample_deals, []

    def counting(*stream):
        dealt.append(len(stream[-1]))
        return sample_deals(*stream)

    monkeypatch.setattr(choosing, "sample_deals", counting)
    hz.best_partition("AS AH AD KS KH KD QS QH QD JS JH JD 2C", rules="traditional")
    plain = sum(dealt)
    hz.best_partition(TWO_TROYS)
    assert plain <= 5000 // 8 < sum(dealt) - plain


def test_partitions_that_cannot_be_told_apart_are_called_equal():
    advices = (hz.best_partition(TWO_TROYS, samples=32, seed=seed) for seed in range(20))
    advice = next(each for each in advices if each.partitions[1].behind < 0)
    for shown in (str(advice), advice._repr_html_()):
        assert re.search(r"equal +within \d", shown) and not re.search(r"loses +-", shown)
    given = hz.score_partition(advice.partitions[1].partition, samples=32, seed=advice.seed)
    assert "Yours is equal to the best, within" in str(given)


def test_runners_up_that_are_far_behind_are_left_out_of_a_short_list():
    advice = hz.best_partition(HAND, rules="traditional", samples=512)
    far = [each for each in advice.partitions if each.behind > 15]
    assert far and not any(partition_text(each.partition) in str(advice) for each in far)
    long_list = hz.best_partition(HAND, rules="traditional", samples=512, top=6)
    assert partition_text(long_list.partitions[-1].partition) in str(long_list)


def test_under_traditional_rules_each_group_is_labelled_with_its_trick():
    advice = hz.best_partition(HAND, rules="traditional", samples=64)
    assert f"trick 4 {cards_text(advice.best.big)}" in flowed(advice)
    assert "trick 4" in advice._repr_html_()
    assert "trick 4" not in str(hz.best_partition(HAND, samples=64))


def test_nothing_is_said_of_a_second_that_is_not_shown():
    advice = hz.best_partition(TWO_TROYS, samples=8, top=1)
    assert not advice.is_clear and not re.search("second|number 2|may tell", str(advice))
    assert "may tell" not in str(hz.score_partition(PARTITION, samples=8))


def test_in_a_match_that_is_lost_the_losses_are_in_points():
    text = str(hz.best_partition(HAND, rules="traditional", totals="0,995,995,995", samples=256))
    assert "may tell" not in text and re.search(r"loses +[\d.]+ ± [\d.]+ points", text)

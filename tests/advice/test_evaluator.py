"""The evaluator's figures, against deals played out by the plain rules."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._advice import choosing, measuring
from hazari_ai._advice.adviser import Adviser
from hazari_ai._advice.simulation import sample_deals
from hazari_ai._engine.tables import pack_partition
from hazari_ai._formats.notation import parse_hand, parse_partition
from hazari_ai._game.partition import is_valid
from tests.support.examples import BASELINES, HAND, PARTITION, TEN_CARDS
from tests.support.plain import greedy_partition, play_plainly, valid_partitions
from tests.support.rules import random_hands, random_rules
from tests.support.tiers import first_quick

MIXED = {"against": "greedy,random/strongest-first,percentile", "play": "thrifty"}
MIXED_PLAYERS = ["thrifty", "thrifty", "strongest-first", "thrifty"]


def sampled(hand, rules, purpose, count, seat=None):
    """The evaluator's deals of the unseen cards: the opponents' partitions, and the leader."""
    situation = replace(Adviser.of(rules, seat=seat, **MIXED).situation, hand=hand)
    deals = sample_deals(situation, 0, purpose, range(count))
    return [(deals.opponents(situation, at), int(deals.leaders[at])) for at in range(count)]


def plain_results(partition, deals):
    rules = partition.rules
    return [play_plainly([partition, *rest], lead, rules, MIXED_PLAYERS) for rest, lead in deals]


def side_points(results):
    return np.array([sum(r.scores[seat] for seat in r.rules.side_of(0)) for r in results])


def mean_and_error(values, allowance=0):
    error = np.hypot(values.std(ddof=1) / np.sqrt(len(values)), allowance)
    return pytest.approx((values.mean(), error), abs=1e-6)


@pytest.mark.parametrize("seed", first_quick(range(8), 2))
def test_every_reported_figure_is_that_of_plain_playouts(seed):
    rng = random.Random(seed)
    rules, seat = random_rules(rng), rng.choice([None, 1, 2, 3, 4])
    hand = random_hands(rng, rules)[0]
    advice = hz.best_partition(hand, rules=rules, seat=seat, samples=40, top=3, **MIXED)
    deals = sampled(hand, rules, "report" + " again" * advice._attempt, 40, seat)
    best = side_points(plain_results(advice.best, deals))
    for scored in advice.partitions:
        assert scored.partition.hand == hand and is_valid(scored.partition)
        results = plain_results(scored.partition, deals)
        assert (scored.points, scored.stderr) == mean_and_error(side_points(results))
        # A loss's error allows for a trick of 100 points that the sample missed.
        missed = 0 if scored.partition == advice.best else 100 / 40
        gaps = best - side_points(results)
        assert (scored.behind, scored.behind_stderr) == mean_and_error(gaps, missed)
        winners = [t.laid_by(0) for result in results for t in result.tricks if t.winner == 0]
        assert scored.win_chances == tuple(winners.count(g) / 40 for g in scored.partition)


@pytest.mark.parametrize("seat", [None, 1, 2, 3, 4])
def test_opponents_hold_the_unseen_cards_and_sit_in_order(seat):
    rules = hz.Rules()
    hand = parse_hand(HAND, rules)
    deals = sampled(hand, rules, "report", 8, seat)
    for opponents, _ in deals:
        assert sorted(sum((each.hand for each in opponents), hand)) == list(rules.deck)
        assert opponents[0] == greedy_partition(opponents[0].hand, rules)
    places = sorted(hz.View(rules, hand, 0, leader).place for _, leader in deals)
    assert places == ([seat] * 8 if seat else [1, 1, 2, 2, 3, 3, 4, 4])


@pytest.mark.slow
def test_points_agree_with_a_simulation_that_shares_no_kernel():
    rng, rules = random.Random(0), hz.Rules.parse("traditional,ten-card")
    partition = greedy_partition(parse_hand(TEN_CARDS, rules), rules)
    unseen, scores = [card for card in rules.deck if card not in partition.hand], []
    for number in range(1000):
        rng.shuffle(unseen)
        others = [greedy_partition(unseen[at::3], rules) for at in range(3)]
        scores.append(
            play_plainly([partition, *others], number % 4, rules, ["thrifty"] * 4).scores[0]
        )
    scored = hz.score_partition(partition, rules=rules, **BASELINES).partitions[0]
    error = np.hypot(scored.stderr, np.std(scores) / np.sqrt(len(scores)))
    assert abs(scored.points - np.mean(scores)) < 3 * error


@pytest.mark.parametrize(
    "name", first_quick(["ten-card,partnership", "traditional,ten-card,bust,top-bonus"])
)
def test_the_table_has_each_valid_partition_with_its_plain_score(name):
    rules = hz.Rules.parse(name)
    hand = parse_hand(TEN_CARDS, rules)
    table, deals = (
        hz.score_all(hand, rules=rules, samples=12, **MIXED),
        sampled(hand, rules, "all", 12),
    )
    assert sorted(table.partition) == sorted(map(str, valid_partitions(hand, rules)))
    assert table.points.is_monotonic_decreasing
    for row in table.sample(25, random_state=0).itertuples():
        results = plain_results(parse_partition(row.partition, rules), deals)
        points = side_points(results)
        error = points.std(ddof=1) / np.sqrt(len(points))
        assert row.points == pytest.approx(points.mean())
        # The table's errors allow for a trick of 100 points that the sample missed.
        assert row.stderr == pytest.approx(np.hypot(error, 100 / len(points)))


@pytest.mark.slow
def test_a_partition_that_never_won_in_the_sample_is_not_certain():
    options = {"rules": "traditional", **BASELINES}
    short, long = (
        hz.score_all(HAND, samples=samples, seed=samples, **options).set_index("partition")
        for samples in (256, 16_384)
    )
    never_won = short[short.points == 0]
    assert len(never_won) > 1000
    assert (long.points.loc[never_won.index] <= 1.96 * never_won.stderr).mean() > 0.85


@pytest.mark.parametrize(
    "options",
    first_quick(
        [
            {"rules": "traditional", **BASELINES},
            {"rules": "ten-card,bust_penalty=200", **BASELINES},
            {"rules": "ten-card", "against": "greedy/random", "play": "random"},
        ]
    ),
)
def test_the_best_is_as_good_as_any_on_other_deals(options):
    for number in range(3):
        hand = hz.random_hand(rules=options["rules"], number=number)
        leader = hz.score_all(hand, samples=1024, seed=1, **options).partition[0]
        scored = hz.score_partition(leader, **options).partitions[0]
        assert scored.behind >= -1 - 3 * scored.behind_stderr


@pytest.mark.slow
def test_the_race_finds_where_the_junk_belongs():
    """The screening's players ignore the junk, so they cannot tell these two apart."""
    worse = "5D 4C 3C | QD TH 9H | TD 7C 2S | KS 8S 8H 8D"
    advice = hz.score_partition(worse, against="equilibrium", seed=12, samples=16_384)
    assert str(advice.best.small[0]) == "5D 4C 3C" and advice.best.categories[3] == "troy"
    assert advice.partitions[0].is_clearly_behind


def test_figures_do_not_come_from_the_deals_that_chose(monkeypatch):
    hands = {choosing: set(), measuring: set()}

    def recording(module):
        def sample(*arguments):
            deals = sample_deals(*arguments)
            hands[module] |= {each.tobytes() for each in deals.hands}
            return deals

        return sample

    for module in hands:
        monkeypatch.setattr(module, "sample_deals", recording(module))
    hz.best_partition(HAND, samples=64, threads=1)
    assert len(hands[choosing]) >= 256 and len(hands[measuring]) >= 64
    assert hands[choosing].isdisjoint(hands[measuring])


def test_the_opponents_are_mixed_unless_they_are_named():
    assert hz.best_partition(HAND, samples=8).against == ("mixed",) * 3
    assert hz.score_partition(PARTITION, samples=8).against == ("mixed",) * 3
    options = {"rules": "ten-card", "samples": 8}
    assert hz.score_all(TEN_CARDS, **options).equals(
        hz.score_all(TEN_CARDS, against="mixed", **options)
    )


@pytest.mark.slow
def test_intervals_cover_a_long_run():
    """A guard against gross faults. The experiment `advice_coverage` measures this closely."""
    options = {"rules": "ten-card", "threads": 1, **BASELINES}
    table = hz.score_all(TEN_CARDS, samples=40_000, seed=999, **options)
    truth, tops, rows = table.set_index("partition").points, [], []
    for seed in range(80):
        top = hz.best_partition(TEN_CARDS, samples=256, seed=seed, **options).partitions[0]
        tops.append((top.points - truth[str(top.partition)]) / top.stderr)
        short = hz.score_all(TEN_CARDS, samples=256, seed=seed, **options).set_index("partition")
        row = short.loc[truth.index[100]]
        rows.append((row.points - truth.iloc[100]) / row.stderr)
    for misses in (tops, rows):
        assert abs(np.mean(misses)) < 0.4 and 0.7 < np.std(misses) < 1.3


@pytest.mark.parametrize(
    "options",
    first_quick(
        [
            BASELINES,
            {"rules": "traditional,bust", **MIXED},
            {"against": "random/random", "play": "random"},
            {"totals": "940,610,880,450", **BASELINES},
            {},
            {"rules": "traditional"},
        ],
        2,
    ),
)
def test_the_seed_alone_settles_the_advice(options):
    one, two, other = (
        hz.best_partition(HAND, samples=601, threads=threads, seed=seed, **options)
        for threads, seed in ((1, 0), (2, 0), (2, 1))
    )
    assert one.to_dict() == two.to_dict() and one.partitions != other.partitions


def test_callers_on_several_threads_do_not_disturb_each_other():
    def advise(number):
        rules = ("free-order", "traditional,bust")[number % 2]
        return hz.best_partition(hz.random_hand(number=number), rules=rules, samples=64, **MIXED)

    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(advise, range(6))) == list(map(advise, range(6)))


@pytest.mark.parametrize("rules", ["ten-card", "ten-card,bust"])
def test_the_seed_alone_settles_the_table(rules):
    one, two = (
        hz.score_all(TEN_CARDS, rules=rules, samples=601, threads=n, **MIXED) for n in (1, 2)
    )
    assert one.equals(two)


@pytest.mark.parametrize("hand", [HAND, "AKQJT98765432...", "AKQJ.AKQ.AKQ.AKQ"])
@pytest.mark.parametrize("rules", ["free-order", "traditional,bust"])
def test_the_top_five_are_five_real_choices(hand, rules):
    advice = hz.best_partition(hand, rules=rules, samples=512, **BASELINES)
    distinct = {tuple(pack_partition(each.partition)) for each in advice.partitions}
    assert len(distinct) == len(advice.partitions) > 1
    assert advice.partitions[0].partition == advice.best and advice.partitions[0].behind == 0


def test_asking_for_fewer_leaves_the_best_as_it_is():
    one, five = (
        hz.best_partition(HAND, rules="bust", top=top, samples=64, **MIXED) for top in (1, 5)
    )
    assert one.partitions == five.partitions[:1]


def test_a_given_partition_comes_first_and_its_loss_adds_up_by_group():
    advice = hz.score_partition(PARTITION, samples=256, **BASELINES)
    given, best = advice.partitions
    assert (str(given.partition), best.partition) == (PARTITION, advice.best)
    assert given.is_clearly_behind and given.behind == pytest.approx(best.points - given.points)
    assert sum(given.group_points) == pytest.approx(given.points)
    assert list(advice.to_frame().partition) == [PARTITION, str(advice.best)]


def test_a_given_partition_stands_in_for_its_twin():
    """Hearts, diamonds and clubs are alike in this hand, so swapping them changes nothing."""
    listed = hz.best_partition("AKQJ.AKQ.AKQ.AKQ", samples=64, **BASELINES).partitions
    twins = {str(each.partition).translate(str.maketrans("HDC", "DCH")): each for each in listed}
    twins = {parse_partition(text, hz.Rules()): each for text, each in twins.items()}
    twin = next(twin for twin, each in twins.items() if twin != each.partition)
    advice = hz.score_partition(twin, top=5, samples=64, **BASELINES)
    assert len(advice.partitions) == 5 and advice.partitions[0].points == twins[twin].points


def test_all_indi_is_advised_only_where_it_scores_more():
    def advise(rules):
        return hz.best_partition("KS KC QH TD 9D 9C 6S 6H 5H 5C", rules=rules, **BASELINES)

    assert advise("traditional,ten-card,all-indi").all_indi is None
    advice = advise("traditional,ten-card,all-indi,bust_penalty=1000")
    assert advice.all_indi.partition.is_all_indi
    assert advice.all_indi.points == -30 > advice.partitions[0].points
    assert "Declaring All-Indi would score more" in str(advice)


def test_near_the_end_the_match_counts_and_not_the_points():
    """A player who is far behind gives up points for a chance to take enough tricks to win."""
    hand, options = "KH QS JS JH TS TC 8H 7H 7D 7C 6D 4D 2D", {"samples": 1024, **BASELINES}
    for_points = hz.best_partition(hand, **options).best
    advice = hz.score_partition(for_points, totals=[800, 950, 950, 950], **options)
    richer, best = advice.partitions
    assert richer.points > best.points + 10
    assert best.match_chance > richer.match_chance + 0.05 and richer.is_clearly_behind


def test_a_match_that_is_all_but_decided_has_such_a_chance():
    advice = hz.best_partition(HAND, totals=[995, 0, 0, 0], samples=256, **BASELINES)
    assert advice.partitions[0].match_chance == 1
    advice = hz.best_partition(HAND, totals=[0, 995, 995, 995], samples=256, **BASELINES)
    assert advice.partitions[0].match_chance < 0.05

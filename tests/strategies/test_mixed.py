"""Noise, mixes, levels and the rule of thumb, each against a plain account of what it should do."""

import math
import random
import re
from collections import Counter
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, chisquare

import hazari_ai as hz
from hazari_ai import rl
from hazari_ai._advice.simulation import Situation, sample_deals
from hazari_ai._engine.dealing import deal_keys
from hazari_ai._engine.playing.playout import play_deals
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._formats.notation import parse_hand
from hazari_ai._game.partition import is_valid
from hazari_ai._game.view import view_during
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.registry import POOL
from hazari_ai._strategies.resolver import Resolver
from tests.support.deals import random_deal
from tests.support.examples import HAND, PARTITION
from tests.support.rules import random_hands, random_rules
from tests.support.tiers import first_quick

FREE = hz.Rules()
MIX = "mix@greedy=3@balanced=1"
RARE = 1e-4  # a p-value


def arranger(text, rules=FREE):
    role, rng = Resolver(rules).strategy(text).arranger, np.random.default_rng(0)
    return lambda hand: role.new().arrange(hz.View(rules, hand), rng)


def valid_swaps(partition):
    swapped = (
        [[{one: other, other: one}.get(card, card) for card in group] for group in partition.groups]
        for groups in combinations(partition.groups, 2)
        for one, other in product(*groups)
    )
    return set(filter(is_valid, (hz.Partition.of(each, partition.rules) for each in swapped)))


def kernel_logs(player, deals):
    """The slots that four compiled copies of a player lay, in order."""
    groups = np.array([[pack_partition(each) for each in deal.partitions] for deal in deals])
    leaders, keys = np.array([deal.turn for deal in deals]), deal_keys(0, "test", range(len(deals)))
    return play_deals(tables_for(deals[0].rules), (player.record,) * 4, groups, leaders, keys).log


def view_of(deal):
    hand = deal.partitions[deal.turn].hand
    return view_during(deal, hz.View(deal.rules, hand, deal.turn, deal.leader))


@pytest.mark.parametrize(
    "rules", first_quick(["free-order", "traditional", "traditional,ten-card"])
)
def test_noise_moves_its_share_of_partitions_by_one_valid_swap(rules):
    rules, rng = hz.Rules.parse(rules), random.Random(0)
    hands = [hand for _ in range(100) for hand in random_hands(rng, rules)]
    steady, noisy = (map(arranger(each, rules), hands) for each in ("greedy", "greedy@noise=0.25"))
    changed = [(usual, made) for usual, made in zip(steady, noisy, strict=True) if usual != made]
    assert binomtest(len(changed), len(hands), 0.25).pvalue > RARE
    assert all(made in valid_swaps(usual) for usual, made in changed)


def test_each_valid_swap_is_equally_likely():
    rules = hz.Rules.parse("traditional")
    hand, erring = parse_hand(HAND, rules), arranger("greedy@noise=1", rules)
    made = Counter(erring(hand) for _ in range(1000))
    assert set(made) == valid_swaps(arranger("greedy", rules)(hand))
    assert chisquare(list(made.values())).pvalue > RARE


def test_a_noisy_player_makes_its_share_of_odd_leads_in_kernels_and_in_python():
    player, rng = Resolver(FREE).strategy("greedy@noise=0.2").player, np.random.default_rng(0)
    deal = random_deal(random.Random(0), FREE)
    view = view_of(deal)
    plain = [view.legal.index(player.new().play(view, rng)) for _ in range(4000)]
    # `thrifty` leads its strongest, and so does one error in four.
    expected = 4000 * np.array([0.85, 0.05, 0.05, 0.05])
    for leads in (plain, kernel_logs(player, [deal] * 4000)[:, 0]):
        assert chisquare(np.bincount(leads), expected).pvalue > RARE


@pytest.mark.parametrize("seed", range(4))
def test_the_rule_of_thumb_lays_alike_in_kernels_and_in_python(seed):
    rng = random.Random(seed)
    rules = hz.Rules.parse(random_rules(rng), order="free", cards=13 if seed else 10)
    player = Resolver(rules).player("rule-of-thumb")
    deals = [random_deal(rng, rules, leader % 4) for leader in range(24)]
    for deal, log in zip(deals, kernel_logs(player, deals), strict=True):
        assert log[0] == 3
        for slot in log[: 4 * len(deal.partitions[0].groups)]:
            groups, laid = deal.partitions[deal.turn].groups, player.play(view_of(deal), None)
            assert laid == groups[min(slot, len(groups) - 1)]
            deal.lay(laid)
        assert deal.is_over


def are_greedy(tables):
    """[deal, seat]: whether a partition is `greedy`'s, leaving out deals that cannot tell."""
    greedy, balanced = arranger("greedy"), arranger("balanced")
    telling = [each for each in tables if all(greedy(p.hand) != balanced(p.hand) for p in each)]
    return np.array([[p == greedy(p.hand) for p in each] for each in telling])


def test_in_advice_seats_share_a_deals_draw_only_if_they_share_the_mix():
    resolver = Resolver(FREE)
    against = resolver.opponents([MIX, hz.mix({"balanced": 2, "greedy": 6}), f"{MIX}.01"])
    situation = Situation(parse_hand(HAND, FREE), FREE, against, resolver.player("thrifty"))
    deals = sample_deals(situation, 0, "test", range(300))
    first, same, other = are_greedy([deals.opponents(situation, at) for at in range(300)]).T
    assert (first == same).all()
    assert binomtest(first.sum(), len(first), 0.75).pvalue > RARE
    assert binomtest((first == other).sum(), len(first), 0.75**2 + 0.25**2).pvalue > RARE


@pytest.mark.slow
def test_in_the_arena_seats_share_a_matchs_draw_only_if_they_share_the_mix():
    result = hz.match([MIX, MIX, MIX, f"{MIX}.01"], rules="target=250", matches=80, rotate=False)
    drawn = []
    for number in range(80):
        greedy = are_greedy([deal.partitions for deal in result.record(number).deals])
        if len(greedy):
            assert (greedy[:, :3] == greedy[0, 0]).all()
            drawn.append(greedy[0])
    first, _, _, other = np.transpose(drawn)
    assert binomtest(first.sum(), len(first), 0.75).pvalue > RARE
    assert binomtest((first == other).sum(), len(first), 0.75**2 + 0.25**2).pvalue > RARE


def test_nested_weights_multiply():
    mixture = Resolver(FREE).strategy(f"mix@({MIX})=2@peaks=3@random=0")
    drawn = Counter(mixture.styles[at].name for at in mixture.draw(deal_keys(0, "", range(10_000))))
    assert set(drawn) == {"balanced", "greedy", "peaks"}
    assert chisquare([drawn[name] for name in sorted(drawn)], [1000, 3000, 6000]).pvalue > RARE


def test_threads_do_not_change_results():
    table = ["mixed", "mixed", MIX, "greedy@noise=0.3"]
    played = [hz.match(table, deals=2000, threads=each).to_frame() for each in (1, 2)]
    pd.testing.assert_frame_equal(*played)
    one, two = (hz.best_partition(HAND, against="mixed", samples=600, threads=n) for n in (1, 2))
    assert one == two


@pytest.mark.slow
def test_a_replayed_match_is_the_one_that_was_counted(tmp_path, monkeypatch):
    monkeypatch.setattr("hazari_ai._arena.results.ArenaResult.plots", [])
    table = ["mixed", "mix@(greedy/random)=1@rule-of-thumb=1", "mixed", "peaks@noise=0.4"]
    result = hz.match(table, rules="target=300", matches=24, out=tmp_path, raw=True)
    replayed = [result.record(number).replay().to_frame().score for number in range(24)]
    assert list(pd.read_csv(tmp_path / "deals.csv").score) == list(pd.concat(replayed))


def test_a_score_against_a_mix_is_the_weighted_mean_of_its_parts():
    weights = {"random/random": 0.25, "greedy": 0.75}
    mixed, *parts = (
        hz.score_partition(PARTITION, against=each, play="thrifty", seed=seed).partitions[0]
        for seed, each in enumerate([hz.mix(weights), *weights])
    )
    mean = np.dot([each.points for each in parts], list(weights.values()))
    margin = 4 * math.hypot(mixed.stderr, max(each.stderr for each in parts))
    assert abs(mixed.points - mean) < margin < min(abs(each.points - mean) for each in parts)


class Greedy:
    def arrange(self, view, rng):
        return hz.arrange(view.hand, "greedy", rules=view.rules)


def test_a_users_class_in_a_mix_plays_as_its_compiled_twin():
    mixes = [hz.mix({each: 1, "balanced": 0}) for each in (Greedy, "greedy")]
    plain, compiled = (
        hz.match([each, "peaks", "peaks", "peaks"], deals=12, threads=1).to_frame()
        for each in mixes
    )
    assert list(plain.points_per_deal) == list(compiled.points_per_deal)


@pytest.mark.parametrize("greedy", [Greedy, "greedy"])
def test_arrange_draws_from_a_mix_by_the_seed(greedy):
    mix = hz.mix({greedy: 1, "balanced": 1})
    made = {hz.arrange(HAND, mix, seed=seed) for seed in range(16)}
    assert made == {hz.arrange(HAND, each) for each in ("greedy", "balanced")}


def test_a_sweep_varies_noise(hazari):
    flags = ("--vary", "noise=0,0.5,1", "--against", "greedy", "--deals", 2000, "--json")
    assert hazari("sweep", "greedy", *flags).json["best"] == 0
    swept = hz.sweep("greedy", "noise=0,0.5,1", against="greedy", deals=2000).to_frame()
    assert (np.diff(swept.points_per_deal[:3]) < -5).all()


def moved(strategy):
    return hz.move(PARTITION, against=strategy, play="thrifty", samples=64).moves


def advised(strategy):
    return hz.best_partition(HAND, against=strategy, play="thrifty", samples=64).partitions


def arranged(strategy):
    return hz.arrange(HAND, strategy)


def exploited(strategy):
    return hz.exploit(strategy, hands=2, samples=8, steps=0, searched_deals=0).gain


def played(strategy):
    return list(hz.match([strategy, *["random"] * 3], deals=8).to_frame().points_per_deal)


def stepped(strategy):
    env, seen = rl.gym_env(against=strategy), []
    for seed in range(4):
        observation, is_over = env.reset(seed=seed)[0], False
        while not is_over:
            observation, _, is_over, *_ = env.step(observation["action_mask"].argmax())
            seen.append(observation["observation"].tolist())
    return seen


@pytest.mark.parametrize("use", [moved, advised, arranged, exploited, played, stepped])
def test_levels_and_mixes_go_wherever_a_strategy_does(use):
    assert use("easy") == use("greedy") != use("balanced") == use("mix@balanced=1@greedy=1e-9")


def test_each_level_is_the_strategy_that_the_manual_gives():
    for level, name in {"Medium": "casual", "hard@noise=0.5": "equilibrium@noise=0.5"}.items():
        assert arranged(level) == arranged(name)
    assert Resolver(FREE).strategy("hard").speed is Speed.COMPILED


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"greedy": -1, "peaks": 2}, "0 or more, not -1"),
        ({"greedy": math.nan}, "0 or more, not nan"),
        ({"greedy": math.inf}, "0 or more, not inf"),
        ({"greedy": "many"}, "0 or more, not 'many'"),
        ({"greedy": 0, "peaks": 0.0}, "all zero"),
    ],
)
def test_bad_weights_get_one_line(hazari, weights, message):
    text = "mix" + "".join(f"@{name}={weight}" for name, weight in weights.items())
    assert message in hazari("best", HAND, "--against", text).refusal
    with pytest.raises(hz.StrategyError, match=message):
        hz.mix(weights)


def test_the_manual_gives_the_pools_weights():
    page = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")
    table = page.partition("| style in `mixed` |")[2].partition("\n\n")[0]
    rows = re.findall(r"`(.+)` \| (\d+) \| (\d+)", table)
    assert {name: {"free": int(a), "descending": int(b)} for name, a, b in rows} == POOL

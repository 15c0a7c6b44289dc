"""The plain rules, the two playouts and the quick scorer agree exactly, ties included."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from hazari_ai import Hand, Partition, Rules
from hazari_ai._engine.advice import screening
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.dealing import deal_keys
from hazari_ai._engine.jit import stack_records
from hazari_ai._engine.packing import TROY_FLAG
from hazari_ai._engine.playing import comparing, playout
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._formats.notation import parse_hand
from hazari_ai._game.deal import Deal
from hazari_ai._game.ranking import strength
from hazari_ai._strategies.resolver import Resolver
from tests.support.plain import greedy_partition, mirrored_hands, play_plainly
from tests.support.rules import random_hands, random_partition, random_rules
from tests.support.tiers import first_quick

COMPARING = ["strongest-first", "thrifty"]


def some_deal(rng, rules):
    """Random partitions, or ones that tie, or greedy ones, which earn the bonuses."""
    kind = rng.choice(["random", "tied", "greedy"])
    hands = mirrored_hands(rng, rules) if kind == "tied" else random_hands(rng, rules)
    if kind == "greedy":
        return [greedy_partition(hand, rules) for hand in hands]
    partitions = [random_partition(rng, hand, rules) for hand in hands]
    if kind == "tied" and not rules.big_weakest:
        places = [[hands[0].index(card) for card in group] for group in partitions[0]]
        for seat in rng.sample(range(1, 4), rng.randint(1, 3)):
            partitions[seat] = Partition.of([[hands[seat][at] for at in g] for g in places], rules)
    return partitions


def packed(deals):
    return np.array([[pack_partition(partition) for partition in deal] for deal in deals])


def records(players):
    return tuple(Resolver(Rules()).player(name).record for name in players)


def thrifty_seats(players, rules):
    seats = [seat for seat, name in enumerate(players) if name == "thrifty"]
    return sum(1 << seat for seat in seats) if rules.order == "free" else 0


def keys_for(deals):
    return deal_keys(0, "test", range(len(deals)))


def replayed(partitions, leader, rules, log):
    """The plain rules refuse any illegal move in the log."""
    deal = Deal(partitions, leader, rules)
    for slot in log:
        groups = partitions[deal.turn].groups
        deal.lay(groups[min(slot, len(groups) - 1)])
    return deal.result()


def play_candidates(rules, players, own, groups, leaders):
    dealt = playout.Dealt(
        groups, np.tile(np.arange(4), (len(groups), 1)), leaders, keys_for(groups)
    )
    return playout.play_candidates(tables_for(rules), stack_records(records(players)), own, dealt)


def has_tie(result):
    tops = [sorted(strength(g, result.rules) for g in t.groups)[-2:] for t in result.tricks]
    return any(second == first for second, first in tops)


@pytest.mark.parametrize("seed", first_quick(range(24), 6))
def test_playouts_give_the_plain_scores(seed):
    rng = random.Random(seed)
    rules, players = random_rules(rng), rng.choices(COMPARING, k=4)
    tables, deals = tables_for(rules), [some_deal(rng, rules) for _ in range(24)]
    groups, leaders = packed(deals), np.array([rng.randrange(4) for _ in deals])
    played = playout.play_deals(tables, records(players), groups, leaders, keys_for(deals))
    for at, (partitions, leader) in enumerate(zip(deals, leaders.tolist(), strict=True)):
        plain = play_plainly(partitions, leader, rules, players)
        one = (groups[at, :1], groups[at : at + 1], leaders[at : at + 1])
        compared = comparing.play_candidates(tables, thrifty_seats(players, rules), *one)
        assert tuple(played.scores[at]) == tuple(compared[0, 0]) == plain.scores
        assert tuple(np.count_nonzero(played.gains[at], axis=1)) == plain.tricks_taken
        troys = played.gains[at] * (played.groups[at] & TROY_FLAG)
        assert tuple(np.count_nonzero(troys, axis=1)) == plain.troys_won


def test_these_deals_do_tie():
    rng, rules = random.Random(0), Rules()
    results = [play_plainly(some_deal(rng, rules), 0, rules, COMPARING * 2) for _ in range(60)]
    assert sum(map(has_tie, results)) >= 10


@pytest.mark.parametrize("seed", first_quick(range(8), 2))
def test_random_players_lay_legal_groups_and_are_scored_plainly(seed):
    rng = random.Random(seed)
    rules = Rules.parse(random_rules(rng), order="free" if seed else "descending")
    players = rng.sample(["random", "random", "random", "thrifty"], 4)
    deals = [some_deal(rng, rules) for _ in range(24)]
    groups, leaders, keys = packed(deals), np.arange(len(deals)) % 4, keys_for(deals)
    played = playout.play_deals(tables_for(rules), records(players), groups, leaders, keys)
    for at, partitions in enumerate(deals):
        assert (
            tuple(played.scores[at]) == replayed(partitions, at % 4, rules, played.log[at]).scores
        )
    scores, gains = play_candidates(rules, players, groups[:, 0].copy(), groups, leaders)
    np.testing.assert_array_equal(scores.diagonal().T, played.scores)
    np.testing.assert_array_equal(gains.diagonal().T, played.gains[:, 0])


def test_the_random_player_leads_and_follows_evenly():
    rules = Rules()
    groups = packed([some_deal(random.Random(0), rules)]).repeat(6000, axis=0)
    players, leaders = records(["random"] * 4), np.zeros(len(groups), np.int64)
    log = playout.play_deals(tables_for(rules), players, groups, leaders, keys_for(groups)).log
    assert chisquare(np.bincount(log[:, 0], minlength=4)).pvalue > 0.001
    small_tricks = Counter(map(tuple, log[log[:, 0] < 3, :2].tolist()))
    assert len(small_tricks) == 9 and chisquare(list(small_tricks.values())).pvalue > 0.001


def rivals_of(rng, hand, rules, candidates):
    """Packed opponents: dealt ones, or copies of the hand's own candidates, which tie with it."""
    unseen = rng.sample([card for card in rules.deck if card not in hand], 3 * rules.cards)
    arrange = rng.choice([greedy_partition, lambda *given: random_partition(rng, *given)])
    deal = [np.zeros(4, np.int32)]
    for seat in range(3):
        if rng.random() < 0.4:
            deal.append(candidates.groups[rng.randrange(len(candidates))])
        else:
            deal.append(pack_partition(arrange(Hand(unseen[seat::3]), rules)))
    return deal


def check_quick_scorer(rng, hand, rules, deals, copies=1):
    tables, candidates = tables_for(rules), find_candidates(hand, rules)
    players = rng.choices(COMPARING, k=4)
    thrifty, field = (
        thrifty_seats(players, rules),
        screening.index_candidates(tables, candidates.groups),
    )
    groups = np.array([rivals_of(rng, hand, rules, candidates) for _ in range(deals)])
    leaders = np.arange(deals) % 4
    scores = comparing.play_candidates(tables, thrifty, candidates.groups, groups, leaders)
    expected = scores[..., rules.side_of(0)].sum(axis=(1, 2)) * copies
    repeated = (groups.repeat(copies, axis=0), leaders.repeat(copies))
    np.testing.assert_array_equal(
        screening.score_batch(tables, thrifty, field, *repeated), expected
    )
    some = np.array(rng.choices(range(len(candidates)), k=200))
    in_full, _ = play_candidates(rules, players, candidates.groups[some], groups, leaders)
    np.testing.assert_array_equal(in_full, scores[some])


@pytest.mark.parametrize("seed", first_quick(range(24), 4))
def test_the_quick_scorer_gives_the_playouts_totals_for_every_candidate(seed):
    rng = random.Random(seed)
    rules = Rules.parse(random_rules(rng), bust_penalty=0)
    check_quick_scorer(rng, random_hands(rng, rules)[0], rules, deals=16)


@pytest.mark.parametrize("settings", ["partnership=true", "ties=earlier,big_group=best-three"])
@pytest.mark.parametrize(
    "text",
    first_quick(["AKQJT98765432...", "AKQJ.AKQ.AKQ.AKQ", "AKQJT.AKJT.AJT.K", "5432.432.432.432"]),
)
def test_the_quick_scorer_on_hands_rich_in_bonuses_and_ties(text, settings):
    rules = Rules.parse(settings, bonus_ace_troy=1000, bonus_face_troy=7, bonus_top_colour_run=99)
    check_quick_scorer(random.Random(text), parse_hand(text, rules), rules, deals=24)


def test_a_full_batch_with_the_largest_bonuses_does_not_overflow():
    rules = Rules.parse("partnership", bonus_ace_troy=1000, bonus_face_troy=1000)
    hand = parse_hand("AKQJ.AKQ.AKQ.AKQ", rules)
    check_quick_scorer(random.Random(0), hand, rules, deals=1, copies=screening.MAX_BATCH)

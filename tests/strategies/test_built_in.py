"""The built-in strategies at a table under the plain rules."""

import random

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.dealing import deal_keys
from hazari_ai._engine.playing import playout
from hazari_ai._engine.tables import pack_partition, tables_for
from hazari_ai._game.deal import Deal
from hazari_ai._game.view import view_during
from hazari_ai._strategies.resolver import Resolver
from tests.support.plain import mirrored_hands, play_plainly
from tests.support.rules import random_hands, random_partition, random_rules


def with_few_samples(entry):
    return entry["name"] + "@samples=2" * ("samples" in entry["options"])


ARRANGERS = [with_few_samples(entry) for entry in hz.strategies()["arrangers"]]


def partitions_of(rng, hands, rules):
    return [random_partition(rng, hand, rules) for hand in hands]


@pytest.mark.parametrize("rules", ["free-order", "traditional"])
@pytest.mark.parametrize("strategy", ARRANGERS)
def test_each_is_legal_and_repeats_from_its_seed(strategy, rules):
    if strategy.startswith("expert"):
        strategy += "/expert@samples=2"  # a usual player does not share its arranger's samples
        rules += ",ten-card"  # which are far quicker to read
    hz.check_strategy(strategy, rules=rules, deals=1 if "@" in strategy else 6)


@pytest.mark.parametrize("seed", range(10))
def test_baseline_players_lay_as_their_definitions_say(seed):
    rng = random.Random(seed)
    rules, players = random_rules(rng), rng.choices(["strongest-first", "thrifty"], k=4)
    for leader, dealt in enumerate([random_hands, mirrored_hands] * 2):
        partitions = partitions_of(rng, dealt(rng, rules), rules)
        played = hz.play_deal(partitions, rules=rules, play=players, leader=leader)
        assert played == play_plainly(partitions, leader, rules, players)


def with_hidden_cards_shuffled(rng, deal):
    """The same deal as the player to move sees it, with all that is unseen dealt again."""
    seat, rules = deal.turn, deal.rules
    hidden = [group for at in range(4) if at != seat for group in deal.unplayed[at]]
    cards = [card for group in hidden for card in group]
    rng.shuffle(cards)
    swapped = {group: [cards.pop() for _ in group] for group in hidden}
    partitions = [
        hz.Partition.of([swapped.get(g, g) for g in own], rules) for own in deal.partitions
    ]
    other = Deal(partitions, deal.leader, rules)
    for group in [*(group for trick in deal.tricks for group in trick.groups), *deal.table]:
        other.lay(group)
    return other


def view_of(deal):
    at_start = hz.View(deal.rules, deal.partitions[deal.turn].hand, deal.turn, deal.leader)
    return view_during(deal, at_start)


@pytest.mark.parametrize("leader", range(4))
def test_no_view_changes_when_only_hidden_cards_do(leader):
    rng, rules = random.Random(leader), hz.Rules()
    deal = Deal(partitions_of(rng, random_hands(rng, rules), rules), leader, rules)
    while not deal.is_over:
        assert view_of(deal) == view_of(with_hidden_cards_shuffled(rng, deal))
        deal.lay(rng.choice(deal.legal()))


@pytest.mark.parametrize("player", ["strongest-first", "thrifty", "equilibrium"])
def test_a_player_in_the_kernels_does_what_it_does_from_a_view(player):
    """Kernels hold all four hands, so this is what shows that they do not look."""
    rng, rules = random.Random(1), hz.Rules()
    deals = [partitions_of(rng, random_hands(rng, rules), rules) for _ in range(60)]
    groups = np.array([[pack_partition(partition) for partition in deal] for deal in deals])
    records, leaders = (Resolver(rules).player(player).record,) * 4, np.arange(len(deals)) % 4
    keys = deal_keys(0, "test", range(len(deals)))
    logs = playout.play_deals(tables_for(rules), records, groups, leaders, keys).log
    for partitions, leader, log in zip(deals, leaders, logs, strict=True):
        tricks = hz.play_deal(partitions, play=player, leader=leader).tricks
        laid = [((t.leader + turn) % 4, g) for t in tricks for turn, g in enumerate(t.groups)]
        assert [partitions[seat].groups.index(group) for seat, group in laid] == log.tolist()


@pytest.mark.parametrize("arranger", [name for name in ARRANGERS if "@" not in name])
def test_no_partition_changes_with_the_other_hands(arranger):
    """A kernel reuses its scratch space, which must keep nothing from the hand before."""
    rng, rules = random.Random(2), hz.Rules()
    record, tables = Resolver(rules).strategy(arranger).arranger.record, tables_for(rules)
    hands = np.array([hand for _ in range(30) for hand in random_hands(rng, rules)])
    keys = deal_keys(0, "test", range(len(hands)))
    forwards, _ = arrange_hands(tables, record, hands, keys % 4, keys)
    backwards, _ = arrange_hands(tables, record, hands[::-1], keys[::-1] % 4, keys[::-1])
    np.testing.assert_array_equal(forwards, backwards[::-1])


def test_monte_carlo_finds_the_evaluators_clear_best():
    hand = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C"
    chosen = hz.arrange(hand, "monte-carlo@samples=128@against=greedy/thrifty")
    assert (str(chosen.small[0]), str(chosen.big)) == ("AS AH AD", "KS QS JS TS")

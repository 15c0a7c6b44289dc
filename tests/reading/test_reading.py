import random
from collections import Counter
from functools import cache
from itertools import combinations, count, product
from pathlib import Path

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._advice.simulation import Situation
from hazari_ai._base.workers import SERIAL
from hazari_ai._engine.reading.outcomes import Rollouts, try_moves
from hazari_ai._engine.reading.pairing import meld_counts, numbered_sets
from hazari_ai._game.deal import Deal, winnings
from hazari_ai._game.ranking import CATEGORIES, rank_group
from hazari_ai._game.view import view_during
from hazari_ai._reading import best_move, opponents, reader
from hazari_ai._reading.opponents import SLIP
from hazari_ai._strategies.resolver import Resolver
from tests.support.rules import random_hands, random_partition
from tests.support.tiers import first_quick

FREE, TEN = hz.Rules.parse("free-order"), hz.Rules.parse("ten-card")
PROFILE = str(Path(__file__).parents[1] / "fixtures" / "profile_v1.json")
RNG = np.random.default_rng(0)
OPPONENTS = (1, 2, 3)


@cache
def strategy(name, rules):
    return Resolver(rules).strategy(name)


def laid_in(deal):
    return [group for trick in deal.tricks for group in trick.groups] + deal.table


def view_of(deal):
    hand = deal.partitions[deal.turn].hand
    return view_during(deal, hz.View(deal.rules, hand, deal.turn, deal.leader))


def arranged(table, rules, cards, seat):
    return strategy(table, rules).arranger.arrange(hz.View(rules, hz.Hand(cards), seat, 0), RNG)


def dealt(table, rules, seed):
    hands = random_hands(random.Random(seed), rules)
    return [arranged(table, rules, hand, seat) for seat, hand in enumerate(hands)]


def played(table, partitions, rules, groups):
    """A deal after this many groups, of which the first is seat 0's big one if the rules allow."""
    deal, rng = Deal(partitions, 0, rules), np.random.default_rng(0)
    while len(laid_in(deal)) < groups:
        usual = strategy(table, rules).player.play(view_of(deal), rng)
        deal.lay(usual if laid_in(deal) else deal.legal()[-1])
    return deal


def late(table, rules, seed, turn=2):
    """A turn, from 0, of the last trick but one."""
    return played(table, dealt(table, rules, seed), rules, 4 * (rules.small_groups - 1) + turn)


def advice_in(deal, against, **options):
    options |= {"rules": deal.rules, "against": against, "play": "thrifty"}
    return hz.move(deal.partitions[deal.turn], laid_in(deal), **options)


def reader_of(deal, against, samples=1):
    view, table = view_of(deal), strategy(against, deal.rules)
    play = strategy("greedy/thrifty", deal.rules).player
    return reader.Reader(
        view, Situation(view.hand, deal.rules, (table,) * 3, play), samples, SERIAL
    )


def seats_after(deal):
    return [(deal.turn + step) % 4 for step in OPPONENTS]


def laid_by(deal, seat):
    return [group for group in laid_in(deal) if group in deal.partitions[seat].groups]


def cards_of(groups):
    return [card for group in groups for card in group]


def move_chances(table, deal):
    if table.endswith("/random"):
        return dict.fromkeys(deal.legal(), 1 / len(deal.legal()))
    return {strategy(table, deal.rules).player.play(view_of(deal), RNG): 1}


def replayed(table, deal, partitions, slip=0):
    """The position with other partitions, and for each seat the chance that it made its moves."""
    again, chances, rules = Deal(partitions, deal.leader, deal.rules), [1.0] * 4, deal.rules
    for group in laid_in(deal):
        intended, legal = move_chances(table, again), again.legal()
        chances[again.turn] *= sum(
            (1 - slip) * intended.get(each, 0) + slip / len(legal)
            for each in legal
            if len(each) == len(group) and hz.strength(each, rules) == hz.strength(group, rules)
        )
        again.lay(group)
    return again, chances


def melds_of(groups, rules):
    """The sizes and strengths of the runs and better, and of colours that need all four cards."""
    return Counter((len(each), hz.strength(each, rules)) for each in groups if is_meld(each, rules))


@cache
def is_meld(group, rules):
    weakest = "colour" if len(group) == 4 and rules.big_group == "extended" else "run"
    return CATEGORIES.index(rank_group(group, rules).kind) >= CATEGORIES.index(weakest)


def splits(cards, sizes):
    """Every way to split the cards, each as often as its groups of one size can be ordered."""
    if not sizes:
        yield []
        return
    for group in combinations(sorted(cards), sizes[0]):
        yield from ([group, *rest] for rest in splits(set(cards) - set(group), sizes[1:]))


def partitions_with_the_arrangers_melds(table, deal, seat, hidden):
    """Those of the seat's partitions that hold the laid groups, if it hides these cards."""
    rules, laid = deal.rules, laid_by(deal, seat)
    meant = melds_of(arranged(table, rules, [*hidden, *cards_of(laid)], seat), rules)
    ways = splits(hidden, [len(group) for group in deal.unplayed[seat]])
    return [[*laid, *way] for way in ways if melds_of([*laid, *way], rules) == meant]


def cards_in(mask):
    return [card for card in FREE.deck if int(mask) >> card & 1]


def agreeing_deals(table, deal):
    """Each deal of the unseen cards in which every opponent made its arranger's melds."""
    seats = seats_after(deal)
    unseen, options = frozenset(cards_of(cards_of(deal.unplayed[seat] for seat in seats))), []
    for seat in seats:
        sets = map(frozenset, combinations(unseen, len(cards_of(deal.unplayed[seat]))))
        options.append(
            {s for s in sets if partitions_with_the_arrangers_melds(table, deal, seat, s)}
        )
    return {
        (first, second, unseen - first - second)
        for first, second in product(*options[:2])
        if not first & second and unseen - first - second in options[2]
    }


def figures_after(table, deal, partitions, moves):
    """The mover's side's points, whether its move takes the trick, and its points by trick."""
    again, rules = Deal(partitions, deal.leader, deal.rules), deal.rules
    for group in (*laid_in(deal), *moves):
        again.lay(group)
    if not again.is_over:
        chances = move_chances(table, again).items()
        return sum(p * figures_after(table, deal, partitions, [*moves, g]) for g, p in chances)
    side, (big, *small) = rules.side_of(deal.turn), again.tricks
    by_trick = [winnings(trick, rules) * (trick.winner in side) for trick in (*small, big)]
    takes = again.tricks[len(deal.tricks)].winner == deal.turn
    return np.array([sum(again.result().scores[seat] for seat in side), takes, *by_trick])


@pytest.fixture
def whole_list(monkeypatch):
    """Opponents make their arrangers' melds, and no deal is left to chance."""
    monkeypatch.setattr(opponents, "ERROR", 1e-20)
    monkeypatch.setattr(best_move, "_LISTED_DEALS", 10**15)
    opponents.assume.cache_clear()
    yield
    opponents.assume.cache_clear()


def likelihood_of(table, deal, seat, hidden):
    """The chance of the laid groups and the moves, if the junk and the suits fall at random."""
    rules, laid = deal.rules, laid_by(deal, seat)
    partition = arranged(table, rules, [*hidden, *cards_of(laid)], seat)
    melds = melds_of(partition, rules)
    alike = [
        way
        for way in splits(partition.hand, list(map(len, partition)))
        if melds_of(way, rules) == melds
    ]
    share = np.mean([set(map(tuple, laid)) <= set(way) for way in alike])
    partitions = list(deal.partitions)
    partitions[seat] = hz.Partition.of([*laid, hidden], rules)
    return share * replayed(table, deal, partitions, SLIP)[1][seat]


def listed_deals(table, deal):
    """The deals that a listing finds in which nobody made other melds, with their chances."""
    reading = reader_of(deal, table).read(10**15, key=0)
    for each in reading.deals[reading.deals["holdings"]["likelihood"].min(axis=1) > 1e-15]:
        partitions = list(deal.partitions)
        for seat, holding in zip(seats_after(deal), each["holdings"], strict=True):
            groups = [cards_in(cards) for cards in holding["split"]["cards"] if cards]
            partitions[seat] = hz.Partition.of(groups, deal.rules)
        yield partitions, each["chance"]


def assert_equals_brute_force(table, deal):
    """The listing has the deals that the plain rules find, and plays them as those rules do."""
    deals, chances = zip(*listed_deals(table, deal), strict=True)
    laid = set(cards_of(laid_in(deal)))
    hidden = {tuple(frozenset(each[s].hand) - laid for s in seats_after(deal)) for each in deals}
    agreeing = agreeing_deals(table, deal)
    # These two may leave a run unmade. The listing takes one that lies in hidden junk for an error.
    assert (
        hidden <= agreeing if table.startswith(("percentile", "balanced")) else hidden == agreeing
    )
    advice = advice_in(deal, table)
    assert advice.exact
    for move in advice.moves:
        figures = [figures_after(table, deal, each, [move.group]) for each in deals]
        expected = np.average(figures, axis=0, weights=chances)
        assert [move.points, move.win_chance, *move.trick_points] == pytest.approx(
            expected, abs=1e-3
        )


@pytest.mark.parametrize(
    ("table", "rules"),
    first_quick(
        [
            ("equilibrium", FREE),
            ("percentile/random", FREE),
            ("greedy/rule-of-thumb", hz.Rules(order="free", partnership=True, bust_penalty=40)),
            (
                "balanced/rule-of-thumb",
                hz.Rules(order="free", big_weakest=True, bonus_top_colour_run=25),
            ),
            ("percentile/rule-of-thumb", TEN),
            ("greedy/random", hz.Rules(order="free", cards=10, partnership=True)),
        ]
    ),
)
@pytest.mark.parametrize("turn", first_quick([3, 2]))
@pytest.mark.usefixtures("whole_list")
def test_listed_figures_equal_a_brute_force(table, rules, turn):
    assert_equals_brute_force(table, late(table, rules, seed=turn, turn=turn))


@pytest.mark.parametrize("ties", ["later", "earlier"])
@pytest.mark.usefixtures("whole_list")
@pytest.mark.slow
def test_listed_figures_equal_a_brute_force_where_a_move_ties(ties):
    def can_tie(deal):
        best = max(hz.strength(group, rules) for group in deal.table)
        return best in [hz.strength(group, rules) for group in deal.legal()]

    table, rules = "greedy/rule-of-thumb", hz.Rules(order="free", cards=10, ties=ties)
    assert_equals_brute_force(
        table, next(filter(can_tie, (late(table, rules, s) for s in count())))
    )


@pytest.mark.usefixtures("whole_list")
@pytest.mark.slow
def test_a_likelihood_is_the_share_of_partitions_with_the_same_melds_that_hold_what_was_laid():
    table, ratios = "greedy/rule-of-thumb", []
    for seed in range(3):
        deal = late(table, TEN, seed, turn=3)
        holdings = reader_of(deal, table).read(4, key=0).deals["holdings"][:2]
        for seat, of_seat in zip(seats_after(deal), holdings.T, strict=True):
            for each in of_seat:
                expected = likelihood_of(table, deal, seat, cards_in(each["hidden"]))
                ratios.append(each["likelihood"] / expected)
    # The kernel's count of the ways to choose suits is near to the true one, and not always equal.
    assert (
        np.mean(np.isclose(ratios, 1, atol=0.03)) > 0.9 and 0.4 < min(ratios) <= max(ratios) < 1.1
    )


def test_where_the_junk_went_changes_no_chance():
    own = "AS KS QS | AH 7H 2H | 8C 7S 5C | JS TD 9C 8S"
    laid = "JS TD 9C 8S | 7D 6C 5S 4C | {} | 9S 9D 6S 6D | "
    laid += "8C 7S 5C | QC JC TC | {} | KD QD JD | AC 4S 2D"
    junk = [("5H 5D 4D 2C", "KH KC TS"), ("KH 5D 4D 2C", "KC TS 5H")]
    one, other = (
        hz.move(own, laid.format(*each), against="equilibrium/random", play="thrifty")
        for each in junk
    )
    assert one.exact
    assert dict(one.holdings[1]) == pytest.approx(dict(other.holdings[1]), abs=0.02)


def test_numbered_sets_are_all_the_sets_in_rising_order():
    cards = [0, 3, 4, 17, 30, 31, 51]
    expected = sorted(sum(1 << card for card in each) for each in combinations(cards, 3))
    assert numbered_sets(cards, 3, np.arange(len(expected))).tolist() == expected


@pytest.mark.parametrize(
    ("cards", "melds"),
    [
        ("AS KH 9D 4C", 0),
        ("9S 8H 7D 7C 7S", 1),
        ("9S 9H 9D 8C 7S 6H", 2),
        ("AS KS QS 5S 5H 5D 4C 3C 2C", 3),
    ],
)
def test_melds_are_counted(cards, melds):
    assert meld_counts(np.array([sum(1 << hz.Card(each) for each in cards.split())])) == [melds]


@pytest.mark.parametrize("options", [{}, {"totals": [880, 900, 700, 860]}])
def test_no_seed_and_no_number_of_threads_changes_a_listed_answer(options):
    deal, table = late("equilibrium", FREE, seed=1, turn=1), "equilibrium@noise=0.05"
    one = advice_in(deal, table, seed=1, threads=1, samples=16, **options)
    two = advice_in(deal, table, seed=2, threads=2, samples=64, **options)
    assert one.exact
    assert one.to_dict() | {"seed": 2} == two.to_dict()


@pytest.mark.parametrize("groups", [5, 10])
def test_hidden_cards_cannot_change_what_expert_lays(groups):
    deal, rng = played("greedy", dealt("greedy", FREE, 3), FREE, groups), random.Random(0)
    seats, partitions = seats_after(deal), list(deal.partitions)
    unseen = cards_of(cards_of(deal.unplayed[seat] for seat in seats))
    rng.shuffle(unseen)
    for seat in seats:
        hidden = [[unseen.pop() for _ in group] for group in deal.unplayed[seat]]
        partitions[seat] = hz.Partition.of([*laid_by(deal, seat), *hidden], FREE)
    other = replayed("greedy", deal, partitions)[0]
    for one, two in zip(
        *(reader_of(each, "greedy").position for each in (deal, other)), strict=True
    ):
        assert np.array_equal(one, two)
    expert = strategy("greedy/expert@against=greedy@samples=64", FREE).player
    assert (
        len({expert.play(view_of(each), np.random.default_rng(1)) for each in (deal, other)}) == 1
    )


def chance_of_the_truth(advice, deal):
    """The mean chance that was given to the groups that the opponents do hold."""
    by_seat = zip(seats_after(deal), map(dict, advice.holdings), strict=True)
    return np.mean([given.get(g, 0) for seat, given in by_seat for g in deal.unplayed[seat]])


def test_one_swapped_card_does_not_wreck_the_reading():
    truths = []
    for seed in range(12):
        partitions = dealt("equilibrium", FREE, seed)
        first, second, third, big = map(list, partitions[0].groups)
        third[-1], big[-1] = big[-1], third[-1]
        partitions[0] = hz.Partition.of([first, second, third, big], FREE)
        deal = played("equilibrium", partitions, FREE, 10)
        if deal.turn != 0:
            advice = advice_in(deal, "equilibrium")
            truths.append(chance_of_the_truth(advice, deal))
    assert np.mean(truths) > 0.3


def test_one_odd_move_does_not_wreck_the_reading():
    truths = []
    for seed in range(8):
        deal = late("equilibrium", FREE, seed, turn=1)
        (usual,) = move_chances("equilibrium", deal)
        deal.lay(next(group for group in deal.legal() if group != usual))
        truths.append(chance_of_the_truth(advice_in(deal, "equilibrium"), deal))
    assert np.mean(truths) > 0.5


@pytest.mark.parametrize(("table", "groups"), [("greedy", 6), ("greedy", 10), ("balanced", 10)])
def test_what_was_laid_shifts_the_weights_of_a_mix(table, groups):
    mix = "mix@greedy=1@balanced=1"
    deals = (played(table, dealt(table, FREE, seed), FREE, groups) for seed in range(3))
    advice = [advice_in(deal, mix, samples=64) for deal in deals]
    assert {each.exact for each in advice} == {groups == 10}
    assert all(sum(each.styles[0].values()) == pytest.approx(1) for each in advice)
    assert np.mean([each.styles[0][table] for each in advice]) > 0.7


def test_a_mix_keeps_its_weights_until_something_is_laid():
    deal = played("greedy", dealt("greedy", FREE, 0), FREE, 0)
    styles = advice_in(deal, "mix@greedy=3@balanced=1", samples=1024).styles[0]
    assert styles == pytest.approx({"greedy": 0.75, "balanced": 0.25}, abs=0.05)


@pytest.mark.parametrize("against", [PROFILE, "greedy@noise=0.2", "greedy@noise=1", "mixed"])
@pytest.mark.parametrize("groups", [5, 10])
def test_any_quick_opponent_can_be_read(against, groups):
    deal = played("greedy", dealt("greedy", FREE, 0), FREE, groups)
    advice = advice_in(deal, against, samples=64)
    assert advice.exact == (groups == 10)
    assert 0 <= advice.explained <= 1
    assert all(sum(move.trick_points) == pytest.approx(move.points) for move in advice.moves)
    assert {card for each in advice.holdings for group, _ in each for card in group} <= set(
        cards_of(cards_of(deal.unplayed[seat] for seat in seats_after(deal)))
    )


@pytest.mark.parametrize("groups", [6, 9, 11])
def test_a_position_that_no_opponent_would_reach_gets_an_answer(groups):
    rng = random.Random(0)
    partitions = [random_partition(rng, hand, FREE) for hand in random_hands(rng, FREE)]
    deal = played("greedy/random", partitions, FREE, groups)
    advice = advice_in(deal, "equilibrium", samples=64)
    assert {move.group for move in advice.moves} == set(deal.legal())
    assert all(0 <= move.points <= 360 for move in advice.moves)
    assert advice.explained < 0.1


@pytest.mark.parametrize("rules", ["free-order", "traditional", "ten-card"])
def test_sampled_hands_are_whole_in_every_position(rules):
    """Four scores add up to the deck's points only if no card is lost or held twice."""
    rules = hz.Rules.parse(rules)
    partitions, points = dealt("greedy", rules, 1), sum(card.points for card in rules.deck)
    for groups in range(4 * (rules.small_groups + 1)):
        read = reader_of(played("greedy", partitions, rules, groups), "greedy")
        deals = read.read(8, key=1).deals
        packed = np.ascontiguousarray(deals["holdings"]["split"]["groups"])
        rollouts = Rollouts(
            read.moves, packed, np.zeros(len(deals), int), np.ones(len(deals)), 0, False
        )
        assert (
            try_moves(read.model, read.position, rollouts)["scores"].sum(axis=1) == points
        ).all()


@pytest.mark.slow
def test_sampled_intervals_cover_the_listed_value(monkeypatch):
    table = "greedy/rule-of-thumb"
    deals = [late(table, FREE, seed, turn=0) for seed in range(4)]
    listed = [
        {m.group: m.points for m in advice_in(deal, table, samples=2**16).moves} for deal in deals
    ]
    monkeypatch.setattr(reader, "_FEW_SETS", 0)
    misses = [
        (move.points - truth[move.group]) / move.stderr
        for deal, truth in zip(deals, listed, strict=True)
        for seed in range(10)
        for move in advice_in(deal, table, samples=1024, seed=seed).moves
    ]
    assert np.mean(np.abs(misses) < 2.1) > 0.85
    assert 0.3 < np.std(misses) < 1.5 and abs(np.mean(misses)) < 0.5


@pytest.mark.parametrize("seed", first_quick(range(6), 2))
def test_no_move_is_clearly_ahead_of_the_advised_one(monkeypatch, seed):
    """The first choice is made the worst move, which the fresh deals must then overturn."""
    monkeypatch.setattr(best_move, "_best", lambda _, __, tried: tried.points.sum(axis=1).argmin())
    deal = played("greedy", dealt("greedy", FREE, seed), FREE, 4)
    advice = advice_in(deal, "greedy", samples=2048)
    assert advice.moves[0].behind == 0
    assert all(move.loss.high >= 0 for move in advice.moves[1:])


def test_the_hidden_groups_of_a_random_arranger_are_never_called_listed():
    deals = (played("greedy", dealt("greedy", FREE, 0), FREE, groups) for groups in (10, 11))
    assert [advice_in(deal, "random,greedy,greedy").exact for deal in deals] == [False, True]


def test_few_samples_give_a_wide_interval():
    deal = played("greedy", dealt("greedy", FREE, 0), FREE, 1)
    few, many = (advice_in(deal, "greedy", samples=count).moves[0].stderr for count in (4, 8192))
    assert few > 4 * many > 0


@pytest.mark.slow
def test_mixed_takes_a_table_like_none_of_its_styles_for_unfamiliar():
    def chance_of_unfamiliar(table):
        deals = (played(table, dealt(table, FREE, seed), FREE, 11) for seed in range(10))
        return np.mean([advice_in(deal, "mixed").styles[0]["unfamiliar"] for deal in deals])

    assert chance_of_unfamiliar("random/random") > 0.7 > 0.2 > chance_of_unfamiliar("equilibrium")

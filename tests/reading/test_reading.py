import random
from collections import Counter
from functools import cache
from itertools import combinations, count, product
from pathlib import Path

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._advice.simulation import Situation
from hazari_ai._api.registry import Resolver
from hazari_ai._base.running import SERIAL
from hazari_ai._engine.arranging.arrange import arrange_hands
from hazari_ai._engine.reading import listing
from hazari_ai._engine.reading.ruling_out import ruled_out
from hazari_ai._game.deal import Deal, winnings
from hazari_ai._game.ranking import CATEGORIES, rank_group
from hazari_ai._game.view import view_during
from hazari_ai._reading import reader as reading
from hazari_ai._reading.listing import list_deals
from hazari_ai._reading.reader import RESPLIT, SLIP, SWAP, Reader, with_any_junk
from tests.support.rules import random_hands, random_partition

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


def reader_of(deal, against):
    view, table = view_of(deal), strategy(against, deal.rules)
    play = strategy("greedy/thrifty", deal.rules).player
    return Reader(view, Situation(view.hand, deal.rules, (table,) * 3, play))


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


def agreeing_deals(table, deal):
    """Each deal of the unseen cards in which nobody erred: its partitions, and its weight."""
    seats, rules = seats_after(deal), deal.rules
    unseen, options = frozenset(cards_of(cards_of(deal.unplayed[seat] for seat in seats))), []
    for seat in seats:
        laid = laid_by(deal, seat)
        sets = map(frozenset, combinations(unseen, len(cards_of(deal.unplayed[seat]))))
        made = {each: arranged(table, rules, [*each, *cards_of(laid)], seat) for each in sets}
        options.append({each: made[each] for each in made if set(laid) <= set(made[each].groups)})
    for first, second in product(*options[:2]):
        if not first & second and (third := unseen - first - second) in options[2]:
            partitions = list(deal.partitions)
            for seat, known, cards in zip(seats, options, (first, second, third), strict=True):
                partitions[seat] = known[cards]
            chances = replayed(table, deal, partitions)[1]
            if weight := np.prod([chances[seat] for seat in seats]):
                yield partitions, weight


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
def no_errors(monkeypatch):
    """Of the deals that are listed, keep those in which no opponent erred."""

    def errorless(*arguments):
        (deals,) = list_deals(*arguments)
        deals["likelihood"] = deals["errorless"]
        return [deals[deals["errorless"].all(axis=1)]]

    monkeypatch.setattr(reading, "list_deals", errorless)


def assert_equals_brute_force(table, deal):
    advice, (deals, weights) = (
        advice_in(deal, table),
        zip(*agreeing_deals(table, deal), strict=True),
    )
    assert advice.exact
    for move in advice.moves:
        figures = [figures_after(table, deal, each, [move.group]) for each in deals]
        expected = np.average(figures, axis=0, weights=weights)
        assert [move.points, move.win_chance, *move.trick_points] == pytest.approx(expected)
    for seat, holdings in zip(seats_after(deal), advice.holdings, strict=True):
        held = Counter()
        for partitions, weight in zip(deals, weights, strict=True):
            for group in set(partitions[seat].groups) - set(laid_in(deal)):
                held[group] += weight / sum(weights)
        likeliest = [chance for _, chance in held.most_common(10)]
        assert [chance for _, chance in holdings] == pytest.approx(likeliest)
        assert dict(holdings) == pytest.approx({group: held[group] for group, _ in holdings})


@pytest.mark.parametrize(
    ("table", "rules"),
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
    ],
)
@pytest.mark.parametrize("turn", [2, 3])
@pytest.mark.usefixtures("no_errors")
def test_exact_figures_equal_a_brute_force(table, rules, turn):
    assert_equals_brute_force(table, late(table, rules, seed=turn, turn=turn))


@pytest.mark.parametrize("ties", ["later", "earlier"])
@pytest.mark.usefixtures("no_errors")
def test_exact_figures_equal_a_brute_force_where_a_move_ties(ties):
    def can_tie(deal):
        best = max(hz.strength(group, rules) for group in deal.table)
        return best in [hz.strength(group, rules) for group in deal.legal()]

    table, rules = "greedy/rule-of-thumb", hz.Rules(order="free", cards=10, ties=ties)
    assert_equals_brute_force(
        table, next(filter(can_tie, (late(table, rules, s) for s in count())))
    )


def one_swap_away(groups):
    for one, other in combinations(groups, 2):
        for cards in map(set, product(one, other)):
            yield groups - {one, other} | {one ^ cards, other ^ cards}


def splits(cards, sizes):
    if not sizes:
        yield set()
        return
    for group in map(frozenset, combinations(cards, sizes[0])):
        yield from ({group} | rest for rest in splits(cards - group, sizes[1:]))


def chance_of_locking(partition, laid):
    """That the laid groups come of no error, of one swap, or of a new split of the junk."""
    wanted, groups = set(map(frozenset, laid)), set(map(frozenset, partition.groups))
    below_run = CATEGORIES[: CATEGORIES.index("run")]
    junk = [each for each in partition.groups if rank_group(each, TEN).category in below_run]
    kept, sizes = groups - set(map(frozenset, junk)), list(map(len, junk))
    swapped = np.mean([wanted <= each for each in one_swap_away(groups)])
    resplit = np.mean([wanted <= kept | each for each in splits(set(cards_of(junk)), sizes)])
    return SWAP * swapped + (1 - SWAP) * (RESPLIT * resplit + (1 - RESPLIT) * (wanted <= groups))


def test_a_likelihood_is_the_chance_of_the_errors_that_lead_to_what_was_laid():
    table, far_error, kinds = "greedy/rule-of-thumb", 3e-5, set()
    for seed in range(6):
        deal = late(table, TEN, seed, turn=3)
        holdings = reader_of(deal, table).listed(SERIAL).holdings
        for seat, each in zip(seats_after(deal), holdings.T, strict=True):
            for at in np.unique(each["hidden"], return_index=True)[1][:6]:
                hidden = [card for card in TEN.deck if int(each["hidden"][at]) >> card & 1]
                laid, partitions = laid_by(deal, seat), list(deal.partitions)
                partitions[seat] = hz.Partition.of([*laid, hidden], TEN)
                locked = chance_of_locking(arranged(table, TEN, partitions[seat].hand, seat), laid)
                expected = locked * replayed(table, deal, partitions, SLIP)[1][seat]
                assert each["likelihood"][at] == pytest.approx(expected, abs=far_error)
                kinds.add((locked > 0.5, locked > far_error))
    assert kinds >= {(True, True), (False, True)}


@pytest.mark.parametrize(("table", "rules"), [("equilibrium", FREE), ("percentile", TEN)])
def test_no_hand_is_ruled_out_whose_arranger_makes_the_laid_groups(table, rules):
    deal = late(table, rules, seed=0, turn=0)
    reader, unseen = reader_of(deal, table), []
    for seat in seats_after(deal):
        unseen += cards_of(deal.unplayed[seat])
    model, position, sets = reader.model, reader.position, listing.hidden_sets(sorted(unseen), 6)
    for seat, style in enumerate(model.hypotheses[0, 1:].tolist(), 1):
        out = sets[ruled_out(model.tables, model.arrangers[0], position, seat, sets)]
        hands = listing.hands_with(position, seat, out, rules.cards)
        places = np.full(len(out), (seat - position.leader) % 4)
        picks, _ = arrange_hands(model.tables, model.arrangers[0], hands, places, out)
        assert len(out) > 0
        assert not listing.weigh_sets(model, position, seat, style, out, picks)["errorless"].any()


def test_putting_sets_off_loses_next_to_nothing(monkeypatch):
    deal = late("equilibrium", FREE, seed=0, turn=0)
    quick = advice_in(deal, "equilibrium")
    monkeypatch.setattr("hazari_ai._reading.listing._RARE_ERROR", 0)
    whole = advice_in(deal, "equilibrium")
    assert quick.exact
    assert quick.explained == pytest.approx(whole.explained, abs=0.002)
    assert quick.moves[0].points == pytest.approx(whole.moves[0].points, abs=0.1)


@pytest.mark.parametrize("options", [{}, {"totals": [880, 900, 700, 860]}])
def test_no_seed_and_no_number_of_threads_changes_an_exact_answer(options):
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
    truths, explained = [], []
    for seed in range(12):
        partitions = dealt("equilibrium", FREE, seed)
        first, second, third, big = map(list, partitions[0].groups)
        third[-1], big[-1] = big[-1], third[-1]
        partitions[0] = hz.Partition.of([first, second, third, big], FREE)
        deal = played("equilibrium", partitions, FREE, 10)
        if deal.turn != 0:
            advice = advice_in(deal, "equilibrium")
            truths.append(chance_of_the_truth(advice, deal))
            explained.append(advice.explained)
    assert max(explained) < 0.1
    assert np.mean(truths) > 0.5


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
        found = reader_of(played("greedy", partitions, rules, groups), "greedy").sampled(8, 1)
        assert (found.outcomes["scores"].sum(axis=1) == points).all()


def points_by_move(found):
    outcomes = found.outcomes
    return np.bincount(outcomes["move"], outcomes["weight"] * outcomes["scores"][:, 0])


@pytest.mark.parametrize(("rules", "turn"), [(FREE, 1), (FREE, 2), (TEN, 2)])
@pytest.mark.parametrize("seed", range(2))
def test_sampled_points_agree_with_listed_ones(rules, turn, seed):
    table = "greedy/rule-of-thumb"
    reader = reader_of(late(table, rules, seed, turn), table)
    reader.model = with_any_junk(reader.model)
    runs = np.array([points_by_move(reader.sampled(512, key)) for key in range(32)])
    gaps = abs(runs.mean(axis=0) - points_by_move(reader.listed(SERIAL)))
    # Half a point allows for endings so rare that no run meets one.
    assert (gaps < 3 * runs.std(axis=0, ddof=1) / np.sqrt(len(runs)) + 0.5).all()

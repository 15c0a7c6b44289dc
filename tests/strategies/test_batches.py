"""Classes that decide in bulk, and the lockstep that serves them and plain classes alike."""

import random
import threading
from dataclasses import replace

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._engine.arranging.arrange import card_sets, pack_hands
from hazari_ai._engine.candidates import find_candidates
from hazari_ai._engine.tables import picks_of, tables_for
from hazari_ai._game.deal import Deal
from hazari_ai._game.match import Match
from hazari_ai._game.view import view_during
from hazari_ai._strategies.base import Speed
from hazari_ai._strategies.lockstep import Lockstep, Seats
from hazari_ai._strategies.resolver import Resolver
from hazari_ai._strategies.users import role_from_object
from hazari_ai._strategies.valued import Partitions
from hazari_ai._strategies.views import as_batch
from tests.support.examples import HAND, PARTITION
from tests.support.plain_environment import observe
from tests.support.rules import random_hands, random_partition, random_rules
from tests.support.tiers import first_quick

GREEDY = ["greedy"] * 3
ARRAYS = [
    name
    for name in vars(hz.Views)
    if not name.startswith("_") and name not in ("history", "observations")
]


class Thrifty:
    def play_many(self, views, rng):
        able, held = views.would_take[:, :3].sum(axis=1), views.legal[:, :3].sum(axis=1)
        return np.where(views.turn == 0, 0, np.where(able > 0, able, held) - 1)


class InOrder:
    def arrange_many(self, views, rng):
        smalls = views.rules.small_groups
        return np.tile([*np.repeat(np.arange(smalls), 3), 3, 3, 3, 3], (len(views), 1))


class PlainInOrder:
    def arrange(self, view, rng):
        hand = view.hand
        return [*(hand[at : at + 3] for at in range(0, len(hand) - 4, 3)), hand[-4:]]


class Chancy(InOrder):
    def play_many(self, views, rng):
        return (views.legal * (1 + rng.random(views.legal.shape))).argmax(axis=1)


def figures(result):
    return result.to_frame().drop(columns="strategy").to_numpy().tolist()


@pytest.mark.parametrize("rules", ["free-order", "ten-card,partnership,bust"])
def test_a_batch_thrifty_plays_as_the_built_in_one(rules):
    own, built_in = (
        hz.match([("peaks", player), *GREEDY], rules=rules, matches=80)
        for player in (Thrifty, "thrifty")
    )
    assert figures(own) == figures(built_in)


def test_a_batch_arranger_plays_as_a_plain_one():
    own, plain = (
        hz.match([each, *GREEDY], matches=8, threads=1) for each in (InOrder, PlainInOrder)
    )
    assert figures(own) == figures(plain)
    assert hz.arrange(HAND, InOrder) == hz.arrange(HAND, PlainInOrder)


def test_advice_against_a_batch_thrifty_has_the_built_in_figures():
    own, built_in = (
        hz.score_partition(PARTITION, against=("greedy", player), samples=256).partitions[0]
        for player in (Thrifty, "thrifty")
    )
    assert (own.points, own.win_chances) == (built_in.points, built_in.win_chances)


def test_a_batch_class_is_called_for_many_deals_at_once():
    sizes = []

    class Counting(Thrifty):
        def play_many(self, views, rng):
            sizes.append(len(views))
            return super().play_many(views, rng)

    hz.match([("greedy", Counting), *GREEDY], deals=16_384)
    assert max(sizes) > 4000
    assert len(sizes) < 40


@pytest.mark.slow
def test_chance_in_a_batch_depends_on_no_threads_length_or_replay(tmp_path):
    table = [Chancy, *GREEDY]
    whole = hz.match(table, matches=200, threads=1, out=tmp_path / "whole", raw=True)
    hz.match(table, matches=44, threads=2, out=tmp_path / "resumed", raw=True)
    hz.match(table, matches=200, threads=2, out=tmp_path / "resumed", raw=True)
    rows = [(tmp_path / name / "deals.csv").read_text() for name in ("whole", "resumed")]
    assert rows[0] == rows[1]
    stored = [line.split(",") for line in rows[0].splitlines()[1:]]
    scores = [int(each[6]) for each in stored if each[8] == "150"]
    assert [score for deal in whole.record(150).deals for score in deal.scores] == scores
    advice = [hz.best_partition(HAND, against=Chancy, samples=64, threads=n) for n in (1, 2)]
    assert advice[0].to_dict() == advice[1].to_dict()


class Watching:
    """Lays at random, and keeps every view that it gets."""

    def __init__(self, seen):
        self.keep = seen.append

    def arrange(self, view, rng):
        self.keep(view)
        return random_partition(random.Random(int(rng.integers(2**32))), view.hand, view.rules)

    def declares(self, view):
        return True

    def play(self, view, rng):
        self.keep(view)
        return view.legal[rng.integers(len(view.legal))]


def views_under_the_plain_rules(record):
    match = Match(record.rules, record.first_dealer)
    for played in record.deals:
        openings = [match.view(seat, played.partitions[seat].hand) for seat in range(4)]
        yield from openings
        deal = Deal(played.partitions, played.leader, record.rules)
        for seat in played.declared:
            deal.declare(seat)
        for group in (group for trick in played.tricks for group in trick.groups):
            if len(deal.legal()) > 1:
                yield view_during(deal, openings[deal.turn])
            deal.lay(group)
        match.add(played)


@pytest.mark.parametrize("seed", first_quick(range(8), 2))
def test_the_lockstep_shows_and_scores_what_the_plain_rules_do(seed):
    rules, seen = replace(random_rules(random.Random(seed)), order="free", bust_penalty=20), []
    table = [Watching(seen)] * 4
    result = hz.match(table, rules=rules, matches=1, rotate=False, seed=seed, threads=1)
    in_step, record = list(seen), result.record(0)
    assert in_step == list(views_under_the_plain_rules(record))
    assert record.replay().is_over
    scores = np.mean([deal.scores for deal in record.deals], axis=0)
    assert result.to_frame().points_per_deal.tolist() == pytest.approx(scores)


def padded(groups, length):
    rows = [[*group, -1][:4] if group else [-1] * 4 for group in groups]
    return rows + [[-1] * 4] * (length - len(rows))


def by_column(view, small, big, empty):
    smalls = [small(group) for group in view.unplayed if not group.is_big]
    return [
        *smalls,
        *[empty] * (3 - len(smalls)),
        *([big(view.unplayed[-1])] if view.unplayed[-1].is_big else [empty]),
    ]


@pytest.mark.parametrize("rules", ["free-order", "ten-card,all-indi"])
def test_each_array_says_what_the_plain_view_does(rules):
    batches = []

    class Keeping(Chancy):
        def play_many(self, views, rng):
            batches.append(views)
            return super().play_many(views, rng)

    hz.match([Keeping, Keeping, "random", "greedy"], rules=rules, matches=4)
    for views in batches[::5]:
        rebuilt = as_batch(list(views))
        assert all(np.array_equal(getattr(views, n), getattr(rebuilt, n)) for n in ARRAYS)
        for row, view in list(enumerate(views))[::9]:
            check_row(views, row, view)


def check_row(views, row, view):
    def columns(of, empty):
        return by_column(view, of, of, empty)

    expected = {
        "hands": list(view.hand),
        "place": view.place,
        "turn": len(view.table),
        "totals": list(view.totals),
        "legal": columns(lambda group: group in view.legal, False),
        "would_take": columns(lambda group: group in view.legal and view.would_take(group), False),
        "points": columns(lambda group: group.points, 0),
        "unplayed": padded(columns(lambda group: group, ()), 4),
        "table": padded(view.table, 4),
        "tricks": [padded(each, 4) for each in [*(t.groups for t in view.tricks), *[()] * 4][:4]],
        "winners": [*(trick.winner for trick in view.tricks), -1, -1, -1, -1][:4],
        "unseen": [card in view.unseen for card in range(52)],
    }
    assert {name: getattr(views, name)[row].tolist() for name in expected} == expected
    assert views.history[row] == view.history
    assert {view.hand[at] for at in np.flatnonzero(views.partition[row] == 3)} == set(
        view.partition.big
    )
    for part, array in observe(view, "lay").items():
        assert np.array_equal(views.observations[part][row], array)


def first_batch(rules, tables):
    """What seat 0 is shown at its first choice, after the others have laid their big groups."""
    batches = []

    class Keeping(Thrifty):
        def play_many(self, views, rng):
            batches.append(views)
            return super().play_many(views, rng)

    resolver, flat = Resolver(rules), [each for table in tables for each in table]
    styles = [resolver.strategy(("greedy", Keeping)), resolver.strategy("greedy/rule-of-thumb")]
    hands = np.array([each.hand for each in flat])
    picks = np.array([picks_of(each.hand, each.groups) for each in flat], np.uint16)
    groups = pack_hands(tables_for(rules), hands, picks)[0].reshape(-1, 4, 4)
    cards, count = card_sets(tables_for(rules), hands, picks).reshape(-1, 4, 4), len(tables)
    seated, zeros = np.tile([0, 1, 1, 1], (count, 1)), np.zeros((count, 4), int)
    leaders, numbers = np.ones(count, int), np.arange(count)
    Lockstep(
        rules, Seats(styles), seated, leaders, groups, cards, numbers, zeros, zeros, numbers
    ).play()
    return batches[0]


def test_no_row_changes_when_only_hidden_cards_do():
    rules, rng = hz.Rules(), random.Random(0)
    own = hz.Partition.of(["KS QS JS", "8H 8C 5D", "7H 3D 2C", "AS AH AD AC"], rules)
    rest = [card for card in rules.deck if card not in own.hand]
    rng.shuffle(rest)
    bigs, hidden, tables = [rest[at : at + 4] for at in (0, 4, 8)], rest[12:], []
    for _ in range(50):
        rng.shuffle(hidden)
        smalls = [hidden[at : at + 3] for at in range(0, 27, 3)]
        others = [hz.Partition.of([*smalls[3 * at :][:3], bigs[at]], rules) for at in range(3)]
        tables.append([own, *others])
    views = first_batch(rules, tables)
    assert len(views) == 50
    assert len({row.tobytes() for row in views._seen}) == 1
    for array in [*(getattr(views, name) for name in ARRAYS), *views.observations.values()]:
        assert (array == array[0]).all()


@pytest.mark.parametrize(
    ("method", "answer", "says"),
    [
        ("play_many", lambda views: np.zeros((len(views), 1)), "not numbers of shape"),
        ("play_many", lambda views: None, "not numbers of shape"),
        ("play_many", lambda views: np.full(len(views), 4), "gave the column 4"),
        ("play_many", lambda views: np.full(len(views), -1), "gave the column -1"),
        ("play_many", lambda views: np.full(len(views), 3), "gave the column 3, where only 0"),
        ("play_many", lambda views: np.full(len(views), np.nan), "gave the column nan"),
        ("play_many", lambda views: np.full(len(views), 0.5), "gave the column 0.5"),
        ("play_many", lambda views: 1 / 0, "raised ZeroDivisionError"),
        ("arrange_many", lambda views: views.hands[:, :12], "not numbers of shape"),
        ("arrange_many", lambda views: views.hands * 0, "not 3 cards in each"),
        ("arrange_many", lambda views: views.hands * np.nan, "gave .nan"),
        ("arrange_many", lambda views: [[0], []], "raised ValueError"),
    ],
)
def test_a_wrong_answer_names_the_strategy_and_the_hand(method, answer, says):
    wrong = type("Wrong", (), {method: lambda self, views, rng: answer(views)})
    entrant = wrong if method == "arrange_many" else ("greedy", wrong)
    with pytest.raises(hz.StrategyError, match=f"'Wrong'.*{says}.* with the hand (\\w\\w ){{12}}"):
        hz.match([entrant, *GREEDY], deals=16)


def test_a_partition_that_the_rules_forbid_is_refused():
    class BigFirst:
        def arrange_many(self, views, rng):
            return InOrder().arrange_many(views, rng)[:, ::-1]

    with pytest.raises(hz.StrategyError, match="must be the weakest"):
        hz.match([BigFirst, *GREEDY], rules="traditional", deals=16)


def test_an_exception_names_the_very_hand_that_caused_it():
    class Picky(InOrder):
        def arrange_many(self, views, rng):
            assert not (views.hands[:, :3] == [0, 1, 2]).all(axis=1).any()
            return super().arrange_many(views, rng)

    with pytest.raises(hz.StrategyError, match=r"AssertionError.*with the hand AS AH AD"):
        hz.match([Picky, *GREEDY], deals=2000)


class Peeking:
    def play_many(self, views, rng):
        strongest_around = views.strengths[:, 0].max()
        return np.where(views.strengths[:, 0] == strongest_around, 0, views.legal[:, :3].sum(1) - 1)


class ChancyPeeking(Peeking):
    def play_many(self, views, rng):
        return np.where(rng.random(len(views)) < 0.02, 0, super().play_many(views, rng))


@pytest.mark.parametrize("cheat", [Peeking, ChancyPeeking])
def test_the_check_catches_a_class_that_looks_at_other_rows(cheat):
    with pytest.raises(hz.StrategyError, match="alone than in a batch"):
        hz.check_strategy(cheat, rules="free-order", deals=6)


def test_the_check_passes_honest_classes_that_use_chance():
    assert hz.check_strategy(Chancy, rules="free-order", deals=6) is None


class Cubed:
    def value(self, groups):
        return groups.percentiles**3


def test_a_value_class_is_compiled_and_plays_as_percentile():
    assert Resolver(hz.Rules()).strategy(Cubed).speed is Speed.COMPILED
    own, built_in = (hz.match([each, *GREEDY], deals=2000) for each in (Cubed, "percentile"))
    assert figures(own) == figures(built_in)


def odd_value(groups, slot):
    return (groups.strengths * 7919 + groups.points**2 * (slot + 1)) % 997 - 5000


@pytest.mark.parametrize("seed", first_quick(range(6)))
def test_a_value_class_finds_the_highest_sum_of_all_partitions(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)

    class Odd:
        def value(self, groups):
            return odd_value(groups, groups.slot)

    strategy, slots = Resolver(rules).strategy(Odd), np.array([*range(rules.small_groups), 3])
    for hand in random_hands(rng, rules):
        chosen, totals = hz.arrange(hand, strategy, rules=rules), {}

        def score(partitions, chosen=chosen, hand=hand, totals=totals):
            sums = odd_value(partitions, slots).sum(axis=1)
            groups = [{tuple(card in group for card in hand) for group in chosen}]
            is_chosen = np.ones(len(sums), bool)
            for cards in groups[0]:
                is_chosen &= (partitions.holds == cards).all(axis=2).any(axis=1)
            totals.update(best=sums.max(), chosen=sums[is_chosen].item())
            return sums

        hz.maximise(hand, score, rules=rules, every=True)
        assert totals["chosen"] == totals["best"]


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (lambda groups: 1.0, "a value for each"),
        (lambda groups: np.where(groups.categories == "troy", np.nan, 0), "nan to a troy"),
        (lambda groups: groups.cards, "raised AttributeError"),
    ],
)
def test_wrong_values_are_refused(answer, says):
    with pytest.raises(hz.StrategyError, match=f"'Wrong'.*{says}"):
        hz.arrange(HAND, type("Wrong", (), {"value": lambda self, groups: answer(groups)}))


def is_kind(groups, name):
    return groups.categories == name


PENALTIES = {
    "rare": lambda groups: 1e9 * is_kind(groups, "quad"),
    "often paid": lambda groups: 1e6 * is_kind(groups, "indi"),
    "a bonus": lambda groups: -1e7 * is_kind(groups, "pair"),
    "of two sizes": lambda groups: 1e8 * is_kind(groups, "indi") + 3e4 * is_kind(groups, "run"),
    "in proportion": lambda groups: 2e6 * is_kind(groups, "indi") + 3e6 * is_kind(groups, "run"),
    "graded": lambda groups: 1e8 * is_kind(groups, "troy") * groups.percentiles**9,
    "graded and common": lambda groups: 1e8 * is_kind(groups, "indi") * (2 - groups.percentiles),
}


@pytest.mark.parametrize("rules", ["free-order", "traditional"])
@pytest.mark.parametrize("kind", first_quick(PENALTIES))
def test_a_large_penalty_leaves_the_other_values_their_say(kind, rules):
    def value(groups):
        return groups.percentiles**3 - PENALTIES[kind](groups)

    assert largest_shortfall(value, value, rules) < 1e-5


@pytest.mark.parametrize("rules", first_quick(["free-order", "traditional"]))
def test_minus_infinity_is_taken_as_seldom_as_can_be(rules):
    def banning(ban):
        return lambda groups: np.where(is_kind(groups, "indi"), ban, groups.percentiles**3)

    assert largest_shortfall(banning(-np.inf), banning(-100), rules) < 1e-5


def largest_shortfall(value, judge, rules):
    """How far the partitions of a class with this `value` fall behind the best that there are."""
    own = type("Own", (), {"value": lambda self, groups: value(groups)})
    rules, shortfalls = hz.Rules.parse(rules), []
    strategy = Resolver(rules).strategy(own)
    for number in range(25):
        hand = hz.random_hand(number=number)
        candidates = find_candidates(hand, rules)
        (chosen,) = candidates.numbers_of([hz.arrange(hand, strategy, rules=rules)])
        sums = judge(Partitions(candidates, every=False)).sum(axis=1)
        shortfalls.append(sums.max() - sums[chosen])
    return max(shortfalls)


def test_a_constant_penalty_stays_compiled():
    class Ban:
        def value(self, groups):
            return groups.percentiles**3 - 1e18 * is_kind(groups, "quad")

    assert Resolver(hz.Rules()).strategy(Ban).speed is Speed.COMPILED
    assert str(hz.arrange(HAND, Ban)) == "QS JS TS | AH 8H 7H | AD 5D 3D | AS KS 8C 2C"


@pytest.mark.parametrize("one", ["arrange", "play"])
def test_the_most_derived_method_is_asked_and_then_the_bulk_one(one):
    many = f"{one}_many"

    def asked(*generations):
        kind = object
        for names in generations:
            kind = type("Own", (kind,), dict.fromkeys(names, print))
        return role_from_object(kind).methods

    assert asked([one, many]) == asked([one], [many]) == asked([one, many], []) == {many}
    assert asked([many], [one]) == asked([one, many], [one]) == {one}


def test_a_class_with_arrange_is_never_asked_for_value():
    class Released(PlainInOrder):
        def value(self, group, power):
            raise AssertionError

    assert hz.arrange(HAND, Released) == hz.arrange(HAND, PlainInOrder)


def test_weights_are_loaded_once_and_a_run_notices_a_changed_file(tmp_path):
    path, loads = tmp_path / "weights.txt", []
    path.write_text("1")

    class Agent(PlainInOrder):
        def __init__(self):
            self.weights = hz.load_once(lambda file: loads.append(file) or [file.read_text()], path)

    for entrant, out in ((Agent, "class"), (Agent(), "object")):
        hz.match([entrant, *GREEDY], deals=16, threads=1, out=tmp_path / out)
    assert len(loads) == 1
    path.write_text("22")
    with pytest.raises(hz.FileError, match=r"a file of .*Agent.* has changed"):
        hz.match([Agent, *GREEDY], deals=32, threads=1, out=tmp_path / "class")
    assert Agent().weights == ["22"]


@pytest.mark.slow
def test_a_run_hashes_the_files_that_a_class_lists(tmp_path):
    (path := tmp_path / "table.txt").write_text("1")
    table = [type("Agent", (InOrder,), {"files": [path, "no such file"]}), *GREEDY]
    hz.match(table, deals=16, out=tmp_path / "run")
    assert hz.match(table, deals=32, out=tmp_path / "run").deals == 32
    path.write_text("2")
    with pytest.raises(hz.FileError, match="has changed"):
        hz.match(table, deals=64, out=tmp_path / "run")


def test_what_cannot_be_copied_is_shared_and_the_rest_is_fresh():
    agent = PlainInOrder()
    agent.model, agent.notes = threading.Lock(), []
    made = Resolver(hz.Rules()).strategy(agent).arranger.new()
    assert made.model is agent.model
    assert made.notes is not agent.notes

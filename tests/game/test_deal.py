import random
from dataclasses import replace

import pytest

from hazari_ai._base.errors import IllegalMoveError
from hazari_ai._formats.notation import parse_group, parse_hand, parse_partition
from hazari_ai._game.deal import Deal, Trick
from hazari_ai._game.rules import FREE_ORDER, Rules
from hazari_ai._game.view import View, view_during
from tests.support.deals import played_out, random_deal
from tests.support.plain import valid_partitions
from tests.support.rules import random_rules

# Strongest first, the tricks hold 95, 95, 65 and 105 points, and go to seats 0, 0, 1 and 3.
TABLE = (
    "AS AH AD | KS KH KD | 2S 3H 5D | 4S 6H 8D 9C",
    "QS QH QD | JS JH JD | 9S 9H 9D | 2H 3D 5C 7S",
    "AC 8S 6D | KC 7H 4D | QC 6S 3C | JC 8H 5S 2D",
    "8C 7C 6C | 5H 4H 3S | 7D 4C 2C | TS TH TD TC",
)


def deal_under(spec=None, **settings):
    rules = Rules.parse(spec, **settings)
    return Deal([parse_partition(text, rules) for text in TABLE], 0, rules)


def test_a_worked_deal():
    result = played_out(deal_under())
    assert [(trick.leader, trick.winner) for trick in result.tricks] == [
        (0, 0),
        (0, 0),
        (0, 1),
        (1, 3),
    ]
    assert result.scores == (95 + 95, 65, 0, 105)
    assert result.tricks_taken == result.troys_won == (2, 1, 0, 1)
    assert result.to_frame().query("won").seat.tolist() == [0, 0, 1, 3]


def test_bonuses_go_to_winning_groups_and_a_bust_costs():
    assert played_out(deal_under("troy-bonus,bust")).scores == (190 + 150, 65, -50, 105)


def test_all_indi_scores_minus_30_with_no_bust():
    deal = deal_under("all-indi,bust")
    assert [deal.may_declare(seat) for seat in range(4)] == [False, False, True, False]
    deal.declare(2)
    assert played_out(deal).scores == (190, 65, -30, 105)


def test_a_trick_taken_after_all_indi_goes_to_nobody():
    deal = deal_under("all-indi")
    deal.declare(2)
    for text in ("2S 3H 5D", "9S 9H 9D", "QC 6S 3C", "8C 7C 6C"):
        deal.lay(parse_group(text, FREE_ORDER))
    result = played_out(deal)
    stolen = replace(result, tricks=(replace(result.tricks[0], winner=2), *result.tricks[1:]))
    assert stolen.scores[2] == -30
    assert sum(stolen.scores) == 360 - 65 - 30


def test_all_indi_needs_the_setting_and_comes_before_play():
    late = deal_under("all-indi")
    late.lay(late.legal()[0])
    for deal in (deal_under(), late):
        with pytest.raises(IllegalMoveError):
            deal.declare(2)


@pytest.mark.parametrize(("ties", "winner"), [("later", 1), ("earlier", 3)])
def test_ties(ties, winner):
    rules = Rules(ties=ties)
    groups = [parse_group(text, rules) for text in ("ASKS9S", "2S3H7D", "AHKH9H", "2H3D7C")]
    assert Trick.of(3, groups, rules).winner == winner


def test_what_may_be_laid():
    assert len(deal_under(order="descending").legal()) == 1
    deal = deal_under()
    assert len(deal.legal()) == 4
    deal.lay(deal.legal()[-1])
    assert [str(group) for group in deal.legal()] == ["7S 5C 3D 2H"]
    with pytest.raises(IllegalMoveError, match="expected 7S 5C 3D 2H"):
        deal.lay(deal.partitions[1].small[0])
    with pytest.raises(IllegalMoveError, match="not over"):
        deal.result()


def test_a_deal_hands_out_every_point_and_views_agree_with_it():
    rng = random.Random(0)
    for _ in range(100):
        no_extras = dict.fromkeys(
            ["bonus_ace_troy", "bonus_face_troy", "bonus_top_colour_run", "bust_penalty"], 0
        )
        rules = Rules.parse(random_rules(rng), **no_extras)
        deal = random_deal(rng, rules, rng.randrange(4))
        starts = [View(rules, p.hand, seat, deal.leader) for seat, p in enumerate(deal.partitions)]
        while not deal.is_over:
            views = [view_during(deal, start) for start in starts]
            assert views[deal.turn].legal == deal.legal()
            assert [list(view.unplayed) for view in views] == deal.unplayed
            deal.lay(rng.choice(deal.legal()))
        assert (sum(deal.result().scores), len(deal.tricks)) == {13: (360, 4), 10: (300, 3)}[
            rules.cards
        ]


def test_a_ten_card_hand_has_2100_partitions():
    rules = Rules.parse("ten-card")
    hand = parse_hand("AKQ.A87.A5.85", rules)
    assert len(set(valid_partitions(hand, rules))) == 2100
    assert 0 < len(list(valid_partitions(hand, replace(rules, big_weakest=True)))) < 2100

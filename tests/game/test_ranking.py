from collections import Counter
from itertools import combinations, pairwise

import pytest

from hazari_ai._formats.notation import parse_cards
from hazari_ai._game.cards import DECK
from hazari_ai._game.ranking import bonus, category, rank_group, strength
from hazari_ai._game.rules import FREE_ORDER, TRADITIONAL, Rules
from tests.support.tiers import first_quick

KINDS = ("quad", "troy", "colour-run", "run", "colour", "two-pair", "pair", "indi")


@pytest.mark.parametrize(
    ("size", "rules", "counts", "strengths"),
    first_quick(
        [
            (3, FREE_ORDER, (0, 52, 44, 660, 1100, 0, 3744, 16500), 741),
            (3, TRADITIONAL, (0, 52, 48, 720, 1096, 0, 3744, 16440), 741),
            (4, Rules(big_pair="pair"), (13, 2496, 40, 2520, 2820, 2808, 82368, 177660), 2392),
            (4, TRADITIONAL, (0, 2509, 2308, 29052, 41376, 0, 71856, 123624), 656),
        ]
    ),
)
def test_counts_over_every_group(size, rules, counts, strengths):
    rankings = Counter(rank_group(group, rules) for group in combinations(DECK, size))
    found = Counter(ranking.category for ranking in rankings.elements())
    assert tuple(found[kind] for kind in KINDS) == counts
    assert len({ranking.strength for ranking in rankings}) == strengths


@pytest.mark.parametrize(
    ("settings", "ladder"),
    [
        ({}, "ASAHAD 2S2H2D ASKSQS 4S3S2S ASKHQS 4S3H2S ASKSJS AS3S2S 5S3S2S ASAHKS ASAH2S"),
        ({}, "ASAH2S KSKHAS 2S2H3S ASKHJS ASKH2S ASQHJS AS3H2S 5S3H2S"),
        ({"ace_low_run": "second"}, "ASKSQS AS2S3S KSQSJS ASKHQS AS2H3S KSQHJS"),
        ({"ace_low_run": "highest"}, "2S2H2D AS2S3S ASKSQS 4S3S2S AS2H3S ASKHQS KSQHJS"),
        ({"ace_low_run": "highest"}, "2S2H2DAC AS2S3S4S ASKSQSJS 5S4S3S2S AS2H3S4S ASKHQSJS"),
        ({"ace_low_run": "highest", "big_group": "best-three"}, "AS2H3SKD ASKHQS2D"),
        ({"ace_low_run": "lowest"}, "4S3S2S AS2S3S ASKHQS 4S3H2S AS2H3S ASKSJS"),
        ({}, "2S2H2D2C ASAHAD2C 2S2H2DAC ASKSQSJS 5S4S3S2S ASKHQSJS 5S4H3S2S ASKSQS2S 6S4S3S2S"),
        ({}, "6S4S3S2S ASAHKSKH ASAH2S2H KSKHQSQH ASKSQS2H 6S4H3S2S ASAH3S2S KSKH9S4S KSKH9S3S"),
        ({"big_pair": "pair"}, "3S3H2S2H ASAHKSQS 2S2H4S3S ASKHQSTS"),
        ({"ace_low_run": "second"}, "ASKHQSJS AS2H3S4S KSQHJSTS"),
        ({"ace_low_run": "lowest"}, "5S4H3S2S AS2H3S4S ASKSQS2S"),
        ({"big_group": "best-three"}, "2S2H2D3C ASKSQS2H 4S3H2SKD 9S4S2S9H ASAHKSKH 2S2H9DKC"),
        ({"big_group": "best-three-kicker"}, "9S9H9DAC 9S9H9D9C 9S9H9D2C 8S8H8DAC"),
    ],
)
def test_each_group_beats_the_next(settings, ladder):
    strengths = [strength(parse_cards(text), Rules(**settings)) for text in ladder.split()]
    assert all(higher > lower for higher, lower in pairwise(strengths))


@pytest.mark.parametrize(
    ("rules", "one", "other"),
    [
        (FREE_ORDER, "AS KS 9S", "AC KC 9C"),
        (FREE_ORDER, "9S 9H 9D AC", "9S 9H 9D 2C"),
        (TRADITIONAL, "9S 8S 7S AH", "9D 8D 7D 2H"),
        (TRADITIONAL, "9S 9H 9D 9C", "9S 9H 9D 2C"),
    ],
)
def test_equal_groups(rules, one, other):
    assert strength(parse_cards(one), rules) == strength(parse_cards(other), rules)


def test_runs_never_wrap_and_a_low_indi_is_called_indi():
    assert category(parse_cards("KS AH 2D"), TRADITIONAL) == "indi"
    assert category(parse_cards("KS AH 2D 3D"), Rules(ace_low_run="second")) == "indi"
    assert category(parse_cards("KS KH 9D 4C"), FREE_ORDER) == "indi"


@pytest.mark.parametrize(
    ("group", "big_group", "earned"),
    [
        ("AS AH AD", "extended", 100),
        ("AS AH AD AC", "extended", 100),
        ("JS JH JD AC", "extended", 50),
        ("TS TH TD", "extended", 0),
        ("AS KS QS", "extended", 7),
        ("AS KS QH", "extended", 0),
        ("AS 2S 3S", "extended", 0),
        ("AS KS QS JS", "extended", 7),
        ("AS KS QS 2H", "extended", 0),
        ("AS KS QS 2H", "best-three", 7),
        ("KS QS JS AH", "best-three-kicker", 0),
    ],
)
@pytest.mark.parametrize("ace_low_run", ["second", "highest"])
def test_bonuses(group, big_group, earned, ace_low_run):
    rules = Rules.parse(
        "troy-bonus", big_group=big_group, bonus_top_colour_run=7, ace_low_run=ace_low_run
    )
    assert bonus(rank_group(parse_cards(group), rules), rules) == earned

"""What objects show in a notebook."""

import random
import subprocess
import sys

import pytest

import hazari_ai as hz
from hazari_ai._advice.results import Comparison
from hazari_ai._base.shown import Shown, views
from hazari_ai._game.match import Match
from hazari_ai._views import html_of
from tests.support.deals import played_out, random_deal
from tests.support.html import Seen

SPLIT = "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"
TABLE = {"against": "greedy", "play": "thrifty", "samples": 64}
T_63 = 1.998  # Student's t for 95% and 64 samples, from tables
ODD_NAME = "<script>$\\frac$&"


@pytest.fixture(scope="module")
def advice():
    return hz.score_partition(SPLIT, top=3, **TABLE)


def a_match(rules, most_deals=1000):
    rng, match = random.Random(1), Match(hz.Rules.parse(rules), 0)
    while not match.is_over and len(match.deals) < most_deals:
        match.add(played_out(random_deal(rng, match.rules, match.leader)))
    return match.result()


def test_cards_show_their_suits_as_symbols(advice):
    assert Seen(advice.hand).text == "A♠ A♥ A♦ K♠ Q♠ J♠ 10♠ 8♥ 8♣ 7♥ 5♦ 3♦ 2♣"
    assert Seen(advice.given.big).text == "10♠ 7♥ 3♦ 2♣"


def test_a_partition_shows_its_categories(advice):
    assert [cell for (cell,) in Seen(advice.given).rows] == [
        *("A♠ A♥ A♦", "troy", "K♠ Q♠ J♠", "colour run"),
        *("8♥ 8♣ 5♦", "pair", "10♠ 7♥ 3♦ 2♣", "indi"),
    ]


def test_advice_shows_the_given_split_the_best_and_the_loss(advice):
    seen, yours = Seen(advice), advice.partitions[0]
    assert f"Yours: {yours.points:.1f} ± {T_63 * yours.stderr:.1f} points" in seen.text
    assert f"It loses {yours.behind:.1f} ±" in seen.text
    assert all([Seen(group).text] in seen.rows for group in advice.best)
    for rank, other in enumerate(advice.ranked[1:], 2):
        row = f"{rank}. {' '.join(Seen(group).text for group in other.partition)} "
        assert (row in seen.text) == (other.behind < 10 or not other.is_clearly_behind)
    assert advice.why.text in seen.text
    assert "64 fresh deals, seed 0" in seen.text


def test_advice_for_the_match_shows_the_chance_to_win_it(advice):
    for_match = hz.best_partition(advice.hand, totals="900,950,0,0", rules="traditional", **TABLE)
    assert "% to win the match" in Seen(for_match).text


@pytest.mark.parametrize("rules", ["free-order", "traditional,ten-card"])
def test_a_deal_shows_who_took_each_trick(rules):
    deal = played_out(random_deal(random.Random(2), hz.Rules.parse(rules), leader=2))
    _, *tricks, scores = (row[1:] for row in Seen(deal).rows)
    assert scores == list(map(str, deal.scores))
    for cells, trick in zip(tricks, deal.tricks, strict=True):
        assert [seat for seat, cell in enumerate(cells) if "takes" in cell] == [trick.winner]
        assert [seat for seat, cell in enumerate(cells) if "led" in cell] == [trick.leader]
        assert cells[trick.leader].startswith(Seen(trick.groups[0]).text)


def test_a_match_shows_its_winner_its_race_and_its_deals():
    match = a_match("short")
    seen = Seen(match)
    assert f"Won by seat {match.winner + 1} after {len(match.deals)} deals" in seen.text
    assert f"seat {match.winner + 1}: {max(match.totals)} (won)" in seen.charts[0]
    assert [sum(map(int, row[1:])) for row in seen.rows[1:-1]] == [360] * len(match.deals)


def test_a_record_says_who_sat_where_counting_from_one():
    match, names = a_match("short"), ("north", "east", ODD_NAME, "west")
    seen = Seen(hz.MatchRecord(match.rules, names, 0, match.first_dealer, match.deals))
    assert seen.rows[:2] == [["", "seat 1", "seat 2", "seat 3", "seat 4"], ["player", *names]]
    assert f"Won by seat {match.winner + 1} ({names[match.winner]})" in seen.text
    assert any(text.startswith(f"seat 3 ({ODD_NAME}): ") for text in seen.charts[0])
    assert Seen(match.deals[0]).rows[0] == seen.rows[0]


@pytest.mark.parametrize("deals", [0, 1, 40])
def test_a_match_under_way_is_shown_too(deals):
    seen = Seen(a_match("partnership,target=20000", deals))
    assert f"Under way after {deals} deal" in seen.text
    assert len(seen.rows) == min(deals, 30) + 2


def test_every_type_with_the_mixin_has_a_view(advice):
    views().to_html(advice)
    assert set(Shown.__subclasses__()) <= set(html_of.registry)


@pytest.mark.parametrize("door", ["to_text", "to_html", "to_plot", "reason_for"])
def test_a_type_without_a_view_is_named(door):
    with pytest.raises(TypeError, match="registered for int"):
        getattr(views(), door)(3)


def test_a_comparison_is_worded_with_its_reason():
    found = hz.compare("AS AH AD | KS QS JS")
    assert views().to_text(Comparison(found.rules, found.groups, found.winner)).splitlines() == [
        "  A♠ A♥ A♦  troy",
        "  K♠ Q♠ J♠  colour run",
        "A♠ A♥ A♦ takes the trick: a troy beats a colour run.",
    ]


def test_results_text_and_cards_load_no_heavy_library():
    code = """
import sys
from hazari_ai._advice.results import Comparison
from hazari_ai._base.shown import views
from hazari_ai._game.cards import Group
from hazari_ai._game.rules import Rules
groups = Group([0, 1, 2]), Group([4, 5, 6])
groups[0]._repr_html_()
views().to_text(Comparison(Rules(), groups, 1))
print(*{"matplotlib", "numba", "numpy", "pandas", "scipy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_a_strategys_name_stays_text(advice):
    def arrange(self, view, rng):
        return hz.arrange(view.hand, "greedy", rules=view.rules)

    odd = type(ODD_NAME, (), {"arrange": arrange})
    named = hz.best_partition(advice.hand, rules="traditional", against=odd, samples=2)
    seen = Seen(named)
    assert ODD_NAME in seen.text
    assert "script" not in seen.tags


def test_views_use_no_tag_that_an_untrusted_notebook_loses(advice):
    match = a_match("short")
    tags = set().union(*(Seen(shown).tags for shown in (advice, match, match.deals[0])))
    assert not tags & {"style", "svg", "script"}


def test_a_tournament_shows_its_standings_and_its_cross_table():
    result = hz.tournament(["random", "greedy"], rules="traditional", matches=40)
    seen, top = Seen(result), result.to_frame().iloc[0]
    name, _, points, *_ = seen.rows[1]
    assert name == "1. greedy" and points.startswith(f"{top.points_per_deal:.1f} ±")
    assert len(seen.charts) == 2


def test_a_table_of_single_deals_shows_no_win_rate():
    result = hz.match(["greedy", "random", "random", "random"], deals=4)
    head, *rows = Seen(result).rows[:5]
    assert "wins" not in head and tuple(row[0] for row in rows) == result.labels


def test_a_sweep_shows_which_row_is_from_fresh_cards():
    seen = Seen(hz.sweep("greedy", "ties=later,earlier", against="random", deals=40))
    assert ["fresh" in row[0] for row in seen.rows[1:4]] == [False, False, True]


def test_moves_show_the_trick_so_far_and_each_choice():
    ranked = hz.move(SPLIT, ["9S 9H 2D"], **TABLE)
    rows = Seen(ranked).rows
    about, moves = rows[:-3], rows[-3:]
    assert ["9♠ 9♥ 2♦"] in [row[1:] for row in about]
    assert [row[0] for row in moves] == [Seen(move.group).text for move in ranked.moves]
    assert [row[-1].split()[0] for row in moves] == ["best", "loses", "loses"]


def test_a_best_reply_is_shown_as_a_lower_bound():
    result = hz.exploit("greedy", rules="traditional", hands=4, samples=16, steps=0)
    seen = Seen(result)
    assert f"gains {result.gain:.2f} ±" in seen.text
    assert "lower bound" in seen.text
    assert len(seen.charts) == 1

"""The score sheet."""

import csv

import pytest
from playwright.sync_api import expect

import hazari_ai as hz

pytestmark = pytest.mark.web

NAMES = ("=1+1", '<b>"Rina", R</b>', "জয়", "")


def type_row(player, *points):
    for seat, each in enumerate(points):
        player.area.locator(".row input").nth(seat).fill(str(each))


def add_row(player, *points):
    player.press(player.area.get_by_role("button", name="Add deal"))
    type_row(player, *points)
    player.press_twice("Save")
    player.sees("Score sheet")


def shows_totals(player, *totals):
    shown = [f"{each:,}".replace("-", "−") for each in totals]
    expect(player.area.locator(".totals b")).to_have_text(shown)


def test_an_evening_is_kept_corrected_and_saved(open_app):
    player = open_app("#view=score", rules="traditional,short")
    for seat, name in enumerate(NAMES):
        player.area.locator(".names input").nth(seat).fill(name)
    add_row(player, 95, "১৭০", 0)
    add_row(player, "", 360)
    shows_totals(player, 95, 530, 0, 95)
    player.sees(f"{NAMES[1]} won the match")

    player.press("Correct deal 2")
    type_row(player, 100, 200, 0, 100)
    player.sees("add up to 400")
    player.page.go_back()
    shows_totals(player, 95, 530, 0, 95)
    player.page.go_forward()
    player.reload()
    player.press("Save it anyway")
    shows_totals(player, 195, 370, 0, 195)
    player.sees("does not add up to 360")
    expect(player.area.locator(".winner")).to_have_count(0)

    player.press("Add deal 3")
    type_row(player, "9x")
    player.sees("is not a whole number")
    expect(player.find("Save")).to_be_disabled()
    player.press("Cancel", "Share")
    assert f"{NAMES[1]}: 370" in player.area.locator("textarea").input_value()
    with player.download("Save as CSV").open(encoding="utf-8-sig", newline="") as saved:
        assert list(csv.reader(saved)) == [
            ["deal", "'=1+1", NAMES[1], "জয়", "Player 4"],
            ["1", "95", "170", "0", "95"],
            ["2", "100", "200", "0", "100"],
            ["total", "195", "370", "0", "195"],
        ]

    player.press("New match")
    shows_totals(player, 0, 0, 0, 0)
    player.press(player.area.get_by_role("link", name="2 deals"))
    player.press_twice("Delete this sheet")
    shows_totals(player, 195, 370, 0, 195)
    player.press("Delete this sheet")
    assert [sheet["deals"] for sheet in player.stored("hazari-sheets")["sheets"]] == [[]]


def test_a_row_with_sides_and_extras_scores_as_the_deal_did(open_app):
    rules = hz.Rules.parse("partnership,all-indi,bust,troy-bonus")
    splits = [
        "AS AH AD | KS KH KD | QS QH QD | TS TH TD TC",
        "JS JH JD | 9S 9H 9D | 5D 3H 2S | 7S 5C 3D 2H",
        "AC 8S 6D | KC 7H 4D | QC 6S 3C | JC 8H 5S 2D",
        "8C 7C 6C | 5H 4H 3S | 7D 4C 2C | 9C 8D 6H 4S",
    ]
    deal = hz.play_deal(splits, rules=rules, play="thrifty", declare=[2])
    player = open_app("#view=score&deal=new", rules=rules)
    type_row(player, 360)
    player.unfold("Bonuses and penalties")
    first, third = (player.area.get_by_role("group", name=f"Player {n}") for n in (1, 3))
    aces, faces = (first.get_by_role("button", name=name) for name in ("aces", "K, Q or J"))
    player.press(aces, faces, faces, third.get_by_label("Declared All-Indi"), "Save")
    shown = [f"{score}".replace("-", "−") for score in deal.scores]
    expect(player.area.locator(".sheet td")).to_have_text(shown)
    shows_totals(player, *(sum(deal.scores[seat] for seat in side) for side in rules.sides))

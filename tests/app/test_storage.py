"""What the browser keeps: in two tabs, and when it is full, refused, damaged or newer."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.app.test_score import add_row, shows_totals
from tests.support.browsing import Player

pytestmark = pytest.mark.web

REFUSED = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})"
EMPTY = "Object.keys(localStorage).map(key => /^filler/.test(key) && delete localStorage[key])"
FILL = """() => {
    for (let size = 1 << 23, key = 0; size; ) {
        try { localStorage.setItem(`filler${key++}`, "x".repeat(size)) } catch { size >>= 1 }
    }
}"""


def fixture(name):
    return json.loads((Path(__file__).parents[1] / "fixtures" / name).read_bytes())


def test_this_releases_entries_open_whole(open_app):
    stored = fixture("browser_v2.json")
    player = open_app(rules=None, stored=stored)
    expect(player.area.locator(".typing input")).to_have_value(stored["hazari-hand"]["typed"])
    player.press("Score")
    shows_totals(player, 280, 340, 270, 190)
    player.press("Play")
    player.sees("Blunder")
    player.press("Drills")
    player.sees("0 of 1")
    assert {key: player.stored(key) for key in stored} == stored


def test_two_tabs_follow_each_other(open_app):
    one = open_app("#view=score", stored=fixture("browser_v1.json"))
    other = Player(one.page.context.new_page(), by_touch=True)
    other.page.goto(one.page.url)
    add_row(one, 360)
    shows_totals(other, 360, 0, 0, 0)
    add_row(other, 0, 360)
    shows_totals(one, 360, 360, 0, 0)

    one.press("Play", "Deal the cards", "Quick split")
    other.press("Play", "Lock my split")
    for player in (one, other):
        expect(player.find("Next trick")).to_be_enabled()
    assert len(one.stored("hazari-match")["match"]["deals"][0]["laid"]) == 4

    one.press("Drills")
    one.sees("2 of 3")
    other.page.evaluate("localStorage.removeItem('hazari-drills')")
    one.sees("After your first drill")
    one.press("Quick split", "Check my split")
    one.sees("0 of 1")
    assert len(other.stored("hazari-drills")["results"]) == 1


def test_refused_storage_is_told_and_the_app_goes_on(open_app):
    player = open_app(rules=None, script=REFUSED)
    player.press(player.area.locator(".preset").first, "Done", "Score")
    add_row(player, 360)
    add_row(player, 0, 360)
    shows_totals(player, 360, 360, 0, 0)
    player.page.evaluate("scrollTo(0, 10000)")
    expect(player.area.get_by_text("not storing what you enter")).to_be_in_viewport()


def test_what_did_not_fit_is_stored_once_there_is_room(open_app):
    player = open_app("#view=score")
    add_row(player, 360)
    player.page.evaluate(FILL)
    add_row(player, 0, 360)
    player.sees("not storing what you enter")
    player.page.evaluate(EMPTY)
    add_row(player, 0, 0, 360)
    expect(player.area.get_by_role("alert")).to_have_count(0)
    player.reload()
    shows_totals(player, 360, 360, 360, 0)


@pytest.mark.parametrize(
    ("entry", "notice", "kept_under"),
    [
        ({"version": 2, "sheets": "new"}, "from a newer Hazari", "hazari-sheets"),
        ({"version": 1, "sheets": [{}]}, "was damaged", "hazari-sheets-damaged"),
    ],
)
def test_an_entry_that_cannot_be_read_is_not_written_over(open_app, entry, notice, kept_under):
    player = open_app("#view=score", stored={"hazari-sheets": entry})
    add_row(player, 360)
    player.sees(notice)
    assert player.stored(kept_under) == entry

"""Drills, and the record of them."""

import json

import pytest
from playwright.sync_api import expect

import hazari_ai as hz
from tests.app.test_storage import fixture

pytestmark = pytest.mark.web

TABLE = {"rules": "traditional", "threads": 1}


def swap_into(player, wanted):
    for at, group in enumerate(wanted):
        held, needed = set(player.split().split("|")[at].split()), set(map(str, group))
        for one, other in zip(sorted(held - needed), sorted(needed - held), strict=True):
            player.swap(one, other)


def test_a_drill_is_graded_once_and_a_right_answer_is_explained(open_app):
    player = open_app("#view=drills")
    hand = player.split().replace("|", "")
    player.press("Quick split")
    natural = player.split()
    player.press("বাংলা")
    player.reload()
    player.press("English")
    assert player.split() == natural == str(hz.arrange(hand, "greedy", **TABLE))
    player.press_twice("Check my split")
    missed = hz.score_partition(natural, **TABLE).partitions[0]
    assert missed.is_clearly_behind and missed.behind >= 5
    player.sees(f"Loses {missed.behind:.1f} points a deal")
    player.reload()
    player.sees("0 of 1")

    player.press_twice("Next hand")
    advice = hz.best_partition(player.split().replace("|", ""), **TABLE)
    assert len(player.stored("hazari-drills")["results"]) == 1
    swap_into(player, advice.best)
    player.press("Check my split")
    player.sees("No split does better")
    player.sees(f"{advice.why.other.behind:.1f} points a deal on the natural split")
    player.sees("1 of 2")
    expect(player.area.locator(".counts li").last).to_have_text("1 missed hand to come back")


def test_progress_from_the_last_release_goes_on(open_app):
    stored = fixture("browser_v1.json")
    player = open_app("#view=drills", rules=None, stored=stored)
    expect(player.page.locator("html")).to_have_attribute("data-theme", "dark")
    player.sees("You missed this one before")
    player.sees("2 of 3")
    old = stored["hazari-drills"]["results"]
    assert player.split().replace("|", "").split() == old[0]["cards"]
    kept = player.stored("hazari-drills")["results"]
    for field in ("time", "cards", "loss", "missed"):
        assert [each[field] for each in kept] == [each[field] for each in old]


def test_progress_is_saved_reset_and_loaded(open_app):
    player = open_app("#view=drills", stored=fixture("browser_v1.json"))
    saved = player.download("Save to a file").read_bytes()
    player.press("Reset progress")
    player.press("Reset progress")
    player.sees("After your first drill")

    def load(contents):
        file = {"name": "drills.json", "mimeType": "application/json", "buffer": contents}
        player.area.locator("input[type='file']").set_input_files(file)

    for wrong in (b"", saved[:-9], b"[]", saved.replace(b'"AS"', b'"1X"')):
        load(saved.replace(b'"version":2', b'"version":3'))
        player.sees("from a newer Hazari")
        load(wrong)
        player.sees("not a file of Hazari drills")
    load(b"\xef\xbb\xbf" + json.dumps(json.loads(saved), indent=2).replace("\n", "\r\n").encode())
    player.sees("3 drills were added")
    load(saved)
    player.sees("0 drills were added")
    player.sees("2 of 3")

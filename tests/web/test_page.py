"""The served page as a player meets it, on a phone and at a desk."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hazari_ai as hz
from tests.support.browsing import (
    assert_it_fits_a_thumb,
    groups_in,
    new_page,
    own_card,
    photograph,
    shows_its_loss,
    shows_the_best,
    split_of,
)
from tests.support.examples import HAND
from tests.support.server import Served

pytestmark = pytest.mark.web

TABLE = {"rules": "traditional", "against": "mixed"}
STORED = json.loads((Path(__file__).parents[1] / "fixtures" / "browser_v1.json").read_bytes())
DEVICES = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desk": {"viewport": {"width": 1280, "height": 900}, "color_scheme": "dark"},
}
# The page deals from this in place of chance, so that a failure can be repeated.
SEEDED = "let seed = 1; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;"


class Player:
    def __init__(self, page, device):
        self.page, self.device = page, device
        self.advice, self.drills = page.locator(".hz-advice"), page.locator(".hz-drills")
        page.add_init_script(SEEDED)

    def press(self, *targets):
        for each in targets:
            target = (
                self.page.get_by_role("button", name=each, exact=True)
                if isinstance(each, str)
                else each
            )
            target.tap() if self.device == "phone" else target.click()

    def type(self, text):
        self.page.get_by_label("Type a hand").fill(text)
        self.page.keyboard.press("Enter")

    def inspect(self, name):
        """Whatever is on the screen is fit for a thumb and for a screen reader."""
        from axe_playwright_python.sync_playwright import Axe

        assert_it_fits_a_thumb(self.page.locator("body"))
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width == DEVICES[self.device]["viewport"]["width"]
        found = Axe().run(self.page)
        assert found.violations_count == 0, found.generate_report()
        photograph(self.page, f"{self.device}-{name}", full_page=True)

    def drill_hand(self):
        self.page.locator(".hz-drills[data-waiting='false'] .hz-split button").first.wait_for()
        return hz.Hand(self.drill_split().replace("|", ""))

    def drill_split(self):
        return groups_in(self.drills.locator(".hz-drill-hand .hz-split:visible"))

    def arrange(self, partition):
        """Swap cards until the drill's groups are these."""
        for at, group in enumerate(partition):
            wanted = set(map(str, group))
            lying = set(self.drill_split().split(" | ")[at].split())
            for out, brought in zip(sorted(lying - wanted), sorted(wanted - lying), strict=True):
                self.press(own_card(self.drills, out), own_card(self.drills, brought))

    def stored(self, key):
        return self.page.evaluate("key => localStorage.getItem(key)", key)


@pytest.fixture(params=DEVICES)
def player(request, browser, server):
    with new_page(browser, server.address, **DEVICES[request.param]) as page:
        page.goto(server.address)
        yield Player(page, request.param)


on_the_phone = pytest.mark.parametrize("player", ["phone"], indirect=True)


def test_advice_moving_a_card_a_shared_link_and_bengali(player, browser, server):
    page, advice = player.page, player.advice
    expect(advice.get_by_role("status")).to_have_text("Pick 13 more cards.")
    player.press(page.get_by_text("Seat and variants"))
    player.inspect("empty")
    player.press(page.get_by_text("Seat and variants"))
    page.get_by_label("Rules").select_option("traditional")
    player.press(*(advice.locator(f".hz-deck [data-card='{card}']") for card in HAND.split()))
    shows_the_best(advice, HAND, **TABLE)
    player.inspect("advice")

    player.press(own_card(advice, "AS"), own_card(advice, "TS"))
    loss, split = shows_its_loss(advice, **TABLE), split_of(advice)
    expect(advice.locator(".hz-why")).to_contain_text(f"That gains {loss}")

    player.press("Share this hand")
    with new_page(browser, server.address, **DEVICES[player.device]) as friends:
        friends.goto(page.get_by_label("Link to this hand").input_value())
        assert split_of(friends) == split
        expect(friends.get_by_label("Rules")).to_have_value("traditional")
        expect(friends.locator(".hz-answers .hz-verdict")).to_contain_text(loss)

    player.press("Dark" if player.device == "phone" else "Light", "বাংলা")
    in_bengali = loss.translate(str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯"))
    expect(advice.locator(".hz-verdict")).to_have_text(f"প্রতি দানে {in_bengali} পয়েন্ট ক্ষতি।")
    page.reload()
    assert split_of(advice) == split
    expect(page.locator("html")).to_have_attribute("lang", "bn")
    expect(page.locator("html")).to_have_css(
        "color-scheme", "dark" if player.device == "phone" else "light"
    )
    expect(page.locator("footer")).to_contain_text("মডেলের অনুবাদ")
    assert not re.search("[a-z]{2}", advice.inner_text())
    player.inspect("bengali")


def test_three_drills_are_graded_and_kept_and_the_miss_comes_back(player):
    page, drills = player.page, player.drills
    page.get_by_label("Rules").select_option("traditional")
    player.press("Drills")
    missed = player.drill_hand()
    player.inspect("drill")
    natural = hz.score_partition(hz.arrange(missed, "greedy", rules="traditional"), **TABLE)
    loss = natural.partitions[0].behind
    player.arrange(natural.given)
    player.press("Check my split")
    grade = "Blunder" if loss >= 20 else "Mistake" if loss >= 8 else "Doubtful"
    expect(drills.locator(".hz-result")).to_contain_text(f"{grade} It loses {loss:.1f} ±")
    assert groups_in(drills.locator(".hz-better")) == str(natural.best)
    expect(drills.locator(".hz-why")).to_contain_text("on your split")
    player.inspect("graded")

    for _ in range(2):
        player.press("Next hand")
        player.arrange(hz.best_partition(player.drill_hand(), **TABLE).best)
        player.press("Check my split")
        expect(drills.locator(".hz-worth")).to_have_text("Best")

    page.reload()
    assert player.drill_hand() == missed
    expect(drills).to_contain_text("You missed this one before")
    expect(drills).to_contain_text("Right: 2 of 3. Misses to come back: 1.")
    expect(drills.locator(".hz-chart")).to_have_accessible_name(
        re.compile(f"{loss:.1f}, 0.0, 0.0$")
    )
    player.arrange(natural.best)
    player.press("Check my split", "বাংলা")
    expect(drills.locator(".hz-worth")).to_have_text("সেরা")
    expect(drills).to_contain_text("৪টির মধ্যে ৩টি। আবার আসবে: ০টি")
    player.inspect("progress")


def test_it_waits_for_a_server_that_was_lost(player, server):
    player.page.get_by_label("Rules").select_option("traditional")
    server.stop()
    try:
        player.type(HAND)
        expect(player.advice.get_by_role("status")).to_contain_text("cannot be reached")
        player.page.get_by_label("Opponents").select_option("greedy")  # the typed hand is kept
        expect(player.advice.get_by_role("status")).to_contain_text("cannot be reached")
        player.inspect("lost")
    finally:
        server.start()
    shows_the_best(player.advice, HAND, rules="traditional", against="greedy")
    expect(player.advice.get_by_role("status")).to_have_text("")


@pytest.mark.parametrize("player", ["desk"], indirect=True)
def test_a_drill_from_the_keyboard_hides_the_answer_from_a_forbidden_split(player):
    page, drills, keys = player.page, player.drills, player.page.keyboard
    page.get_by_label("Rules").select_option("traditional")
    page.get_by_role("button", name="Drills").focus()
    keys.press("Enter")
    hand = player.drill_hand()
    for key in (*["Tab"] * 4, "Enter", "End", "Enter"):
        keys.press(key)
    cards = player.drill_split().split()
    assert (cards[0], cards[-1]) == (str(hand[-1]), str(hand[0]))

    strongest = hz.arrange(hand, "greedy").groups[0]
    rest = [card for card in hand if card not in strongest]
    player.arrange([rest[:9:3], rest[1:9:3], rest[2:9:3], [*strongest, rest[9]]])
    for key in ("Tab", "Enter"):
        keys.press(key)
    expect(drills.locator(".hz-result")).to_contain_text("Not allowed The big group must be")
    expect(drills.locator(".hz-better")).to_be_hidden()
    assert player.stored("hazari-drills") is None


@on_the_phone
def test_a_profile_brings_its_rules_and_a_damaged_link_is_noted(player, server, profile_file):
    page = player.page
    page.goto(f"{server.address}/#hand={HAND.replace(' ', '')}&rules=traditional&against=<b>")
    expect(page.get_by_role("alert")).to_contain_text("Part of that link")
    page.get_by_label("Opponents").select_option("friday.json")
    shows_the_best(player.advice, HAND, against=str(profile_file))
    expect(page.get_by_role("alert")).to_be_hidden()


@on_the_phone
def test_what_version_1_stored_is_read_and_what_cannot_be_read_is_kept(player, server):
    def open_with(**texts):
        player.page.evaluate("texts => Object.assign(localStorage, texts)", texts)
        player.page.reload()
        return player.drill_hand()

    player.page.goto(f"{server.address}/#view=drills")
    hand = open_with(**{key: json.dumps(value) for key, value in STORED.items()})
    assert hand == hz.Hand(STORED["hazari-drills"]["results"][0]["cards"])
    expect(player.drills).to_contain_text("Right: 2 of 3. Misses to come back: 1.")
    expect(player.page.locator("html")).to_have_css("color-scheme", "dark")

    newer = json.dumps({"version": 2, "other": []})
    player.arrange(hz.arrange(open_with(**{"hazari-drills": newer}), "greedy", rules="traditional"))
    player.press("Check my split")
    expect(player.drills).to_contain_text("Right: 0 of 1.")
    expect(player.drills).to_contain_text("stored by a newer release")
    assert player.stored("hazari-drills") == newer

    damaged = json.dumps({"version": 1, "results": [{"loss": "<b>"}]})
    open_with(**{"hazari-drills": damaged})
    expect(player.drills).to_contain_text("was damaged")
    assert player.stored("hazari-drills-damaged") == damaged


def test_the_page_sends_the_token_of_its_link(browser):
    with Served(token=True) as served, new_page(browser, served.address) as page:
        link = f"/?token={served.access.token}#rules=traditional&hand={HAND.replace(' ', '')}"
        page.goto(served.address + link)
        shows_the_best(page, HAND, **TABLE)

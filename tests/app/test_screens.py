"""Every screen fits a thumb and a screen reader, on each device and in each language and theme."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DEVICES, assert_it_fits_a_thumb, photograph

pytestmark = pytest.mark.web

HAND = "AS KS KH QS JS TD 9H 8H 8C 6D 5H 3D 2C"
NAMES = ("Rina", "Amit", "জয়", "Mita")
DEALS = ([95, 170, 0], [185, 80, 95], [0, 90, 175])
# All that may stand in Latin letters on a Bengali screen.
UNTRANSLATED = {"English", "Hazari", "CSV", "Rina", "Amit", "Mita"}


class Tour:
    """Controls are found by their place, since their names change with the language."""

    def __init__(self, player, device, language, theme):
        self.player, self.page, self.device, self.language = player, player.page, device, language
        self.name = f"{device}-{language}-{theme}"

    def press(self, selector, at=0):
        self.player.press(self.page.locator(selector).nth(at))

    def inspect(self, screen):
        from axe_playwright_python.sync_playwright import Axe

        self.player.settle()
        photograph(self.page, f"{self.name}-{screen}")
        assert_it_fits_a_thumb(self.page.locator("body"))
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width == DEVICES[self.device]["viewport"]["width"], screen
        found = Axe().run(self.page)
        assert found.violations_count == 0, f"{screen}: {found.generate_report()}"
        if self.language == "bn":
            words = re.findall("[A-Za-z]{3,}", self.page.locator("#app").inner_text())
            assert set(words) <= UNTRANSLATED, screen

    def table(self):
        self.inspect("welcome")
        self.press(".preset")
        self.inspect("house-rules")
        self.press(".pinned button")

    def advice(self):
        for card in HAND.split()[:6]:
            self.player.press(self.player.card(card))
        self.player.type_hand("AS 1X")
        expect(self.page.locator(".problem")).to_contain_text("1X")
        self.inspect("deck")
        self.player.type_hand(HAND)
        first, *_, last = self.player.split().split()
        self.inspect("advice")
        self.player.swap(first, last)
        self.press("summary", 0)
        self.press("summary", 1)
        self.inspect("own-split")
        self.press(".link-row")
        self.inspect("thumb")

    def play(self):
        self.press("nav a", 1)
        self.inspect("levels")
        self.press(".button.main")
        self.press(".tools .button")
        self.inspect("splitting")
        self.press(".button.main")
        self.page.locator(".call.taken").wait_for()
        self.inspect("trick")
        for _ in range(4):
            self.press(".button.main")
        self.page.locator(".grade").wait_for()
        self.inspect("deal")

    def score(self):
        self.press("nav a", 2)
        for seat, name in enumerate(NAMES):
            self.page.locator(".names input").nth(seat).fill(name)
        for points in DEALS:
            self.press(".button.main")
            for seat, each in enumerate(points):
                self.page.locator(".row input").nth(seat).fill(str(each))
            if points == DEALS[0]:
                self.press("summary")
                self.inspect("row")
            self.press(".button.main")
            self.page.locator(".sheet").wait_for()
        self.inspect("sheet")

    def drills(self):
        self.press("nav a", 3)
        self.player.split()
        self.inspect("drill")
        self.press(".tools .button")
        self.press(".button.main")
        self.page.locator(".chart").wait_for()
        self.inspect("graded")
        self.press("nav a", 4)
        self.inspect("settings")


@pytest.mark.parametrize(
    ("device", "language", "theme"),
    [("small", "bn", "light"), ("phone", "en", "light"), ("desk", "en", "dark")],
)
def test_each_screen(open_app, device, language, theme):
    player = open_app(rules=None, device=device, locale=language, color_scheme=theme)
    tour = Tour(player, device, language, theme)
    for part in (tour.table, tour.advice, tour.play, tour.score, tour.drills):
        part()

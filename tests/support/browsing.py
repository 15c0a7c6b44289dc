"""Using the app, or the notebook's explorer, in a browser.

With HAZARI_SCREENSHOTS set to a folder, the tests leave pictures there.
"""

import json
import math
import os
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

PATIENCE = 45_000  # milliseconds; a busy machine may still be compiling
expect.set_options(timeout=PATIENCE)

DEVICES = {
    "small": {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desk": {"viewport": {"width": 1280, "height": 900}},
}
# The page deals from this in place of chance, so that a failure can be repeated.
_SEEDED = """Math.random = () => {
    sessionStorage.seed = ((sessionStorage.seed ?? 7) * 48271) % 2147483647;
    return sessionStorage.seed / 2147483647;
}"""
_DOUBLE_TAP_SECONDS, _DOUBLE_TAP_PIXELS = 0.5, 45

_TOO_SMALL = """element => [...element.querySelectorAll("button, input, select, summary, a")]
    .filter(each => each.checkVisibility())
    .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map(each => each.outerHTML)"""
_TOO_WIDE = """element => [...element.querySelectorAll("*")]
    .filter(each => each.checkVisibility() && !each.closest("bdi, .chip"))
    .filter(each => each.getBoundingClientRect().right > element.getBoundingClientRect().right + 1)
    .map(each => each.outerHTML)"""


@contextmanager
def new_page(browser, address, **options):
    """A page that may ask only for what is under `address`, and whose scripts may not fail."""
    context, faults = browser.new_context(**options), []
    own = (address, "blob:", "data:")
    context.set_default_timeout(PATIENCE)
    context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    context.on("weberror", lambda each: "/lab/" in each.page.url or faults.append(each.error.stack))
    try:
        yield context.new_page()
    finally:
        context.close()
    assert not faults, faults


class Player:
    """A person at one tab. `area` is the part of the page that they look at."""

    def __init__(self, page, area=None, by_touch=False):
        self.page, self.area, self.by_touch = page, area or page.locator("body"), by_touch
        self._last_tap = (0, (0, 0))

    def deal_by_seed(self):
        self.page.add_init_script(_SEEDED)

    def find(self, target):
        """A button or a link by its name. A locator is passed through."""
        if not isinstance(target, str):
            return target
        named = {"name": target, "exact": True}
        return self.area.get_by_role("button", **named).or_(self.area.get_by_role("link", **named))

    def press(self, *targets):
        for target in map(self.find, targets):
            expect(target).to_be_enabled()
            spot, (then, last) = self.spot_of(target), self._last_tap
            if math.dist(spot, last) < _DOUBLE_TAP_PIXELS:
                time.sleep(max(then + _DOUBLE_TAP_SECONDS - time.monotonic(), 0))
            self.tap_at(spot)

    def press_twice(self, target):
        """A double tap. Its second half lands on whatever the first has put there."""
        self.press(target)
        self.tap_at(self._last_tap[1])

    def spot_of(self, target):
        return target.evaluate("""element => {
            element.scrollIntoView({block: "nearest"});
            const {x, y, width, height} = element.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        }""")

    def tap_at(self, spot):
        self.page.touchscreen.tap(*spot) if self.by_touch else self.page.mouse.click(*spot)
        self._last_tap = (time.monotonic(), spot)

    def unfold(self, title):
        self.press(self.area.locator("summary", has_text=title))

    def card(self, name):
        return self.area.locator(f"button[data-card='{name}']")

    def swap(self, one, other):
        self.press(self.card(one), self.card(other))

    def type_hand(self, text):
        self.area.locator(".typing input").fill(text)
        self.page.keyboard.press("Enter")

    def sees(self, text):
        expect(self.area.get_by_text(text).first).to_be_visible()

    def settle(self):
        """Wait until the app has started and nothing is being worked out."""
        self.area.locator("h2").first.wait_for()
        expect(self.area.locator("[aria-busy='true']")).to_have_count(0)

    def reload(self):
        self.page.reload()
        self.settle()

    def split(self):
        """The groups on the felt, as text."""
        self.area.locator(".split [data-card]").first.wait_for()
        self.settle()
        return groups_in(self.area.locator(".split"))

    def stored(self, key):
        return json.loads(self.page.evaluate("key => localStorage.getItem(key)", key) or "null")

    def download(self, target):
        with self.page.expect_download() as saved:
            self.press(target)
        return Path(saved.value.path())


def groups_in(split):
    groups = split.locator(".cards").evaluate_all(
        "groups => groups.map(group => [...group.children].map(card => card.dataset.card))"
    )
    return " | ".join(map(" ".join, groups))


def assert_it_fits_a_thumb(element):
    assert element.evaluate(_TOO_SMALL) == []
    assert element.evaluate(_TOO_WIDE) == []


def photograph(page_or_element, name, **options):
    if folder := os.environ.get("HAZARI_SCREENSHOTS"):
        page_or_element.screenshot(path=Path(folder) / f"{name}.png", **options)

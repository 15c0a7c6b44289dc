"""Looking at the explorer in a browser, whether a notebook or the server shows it.

With HAZARI_SCREENSHOTS set to a folder, the tests leave pictures there.
"""

import os
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

import hazari_ai as hz
from hazari_ai._views.wording import with_error

PATIENCE = 45_000  # milliseconds; a busy machine may still be compiling
expect.set_options(timeout=PATIENCE)

_TOO_SMALL = """element => [...element.querySelectorAll("button, input, select, summary, a")]
    .filter(each => each.checkVisibility())
    .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map(each => each.outerHTML)"""
_TOO_WIDE = """element => [...element.querySelectorAll("*")]
    .filter(each => each.checkVisibility())
    .filter(each => each.getBoundingClientRect().right > element.getBoundingClientRect().right + 1)
    .map(each => each.outerHTML)"""


@contextmanager
def new_page(browser, address, **device):
    """A page that may ask only the server at `address`, and whose scripts may not fail."""
    context, faults = browser.new_context(**device), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    context.set_default_timeout(PATIENCE)
    context.route(lambda url: not url.startswith((f"{address}/", f"blob:{address}/")), refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: "/lab/" in page.url or faults.append(error.stack))
    try:
        yield page
    finally:
        context.close()
        assert faults == []


def assert_it_fits_a_thumb(element):
    assert element.evaluate(_TOO_SMALL) == []
    assert element.evaluate(_TOO_WIDE) == []


def photograph(page_or_element, name, **options):
    if folder := os.environ.get("HAZARI_SCREENSHOTS"):
        page_or_element.screenshot(path=Path(folder) / f"{name}.png", **options)


def own_card(area, card):
    return area.locator(f".hz-split button[data-card='{card}']")


def groups_in(split):
    groups = split.locator(".hz-cards").evaluate_all(
        "groups => groups.map(group => [...group.children].map(card => card.dataset.card))"
    )
    return " | ".join(map(" ".join, groups))


def split_of(explorer):
    """The person's groups as text, once they have been answered."""
    split = explorer.locator(".hz-answers[aria-busy='false'] .hz-split")
    split.wait_for()
    return groups_in(split)


def worth(advice):
    return with_error(advice.partitions[0].worth)


def shows_the_best(explorer, hand, **table):
    """The page agrees with `best_partition`."""
    advice = hz.best_partition(hand, **table)
    assert set(split_of(explorer).split()) == {*map(str, advice.hand), "|"}
    first = explorer.locator(".hz-choice").first
    expect(first).to_contain_text(worth(advice))
    assert groups_in(first) == str(advice.best)
    return advice


def shows_its_loss(explorer, **table):
    """The page agrees with `score_partition` on the split that lies on it."""
    advice = hz.score_partition(split_of(explorer), **table)
    loss = with_error(advice.partitions[0].loss)
    expect(explorer.locator(".hz-answers .hz-worth")).to_contain_text(worth(advice))
    expect(explorer.locator(".hz-answers .hz-verdict")).to_contain_text(f"It loses {loss}")
    return loss

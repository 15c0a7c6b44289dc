"""The exported app, opened from a file on disk."""

import json
from contextlib import ExitStack

import pytest

import hazari_ai as hz


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return hz.export(tmp_path_factory.mktemp("app"), threads=1)


@pytest.fixture
def open_app(browser, folder):
    """Opens the app in a browser of its own. With `rules`, the first question has been answered."""
    from tests.support.browsing import DEVICES, Player, new_page

    def opened(place="", *, rules="traditional", stored=(), device="phone", at=None, **options):
        address = at or (folder / "index.html").as_uri()
        script = options.pop("script", "")
        options = DEVICES[device] | {"reduced_motion": "reduce"} | options
        page = pages.enter_context(new_page(browser, address, **options))
        entries = dict(stored)
        if rules:
            table = {"rules": hz.Rules.parse(rules).to_dict(), "against": "mixed"}
            entries["hazari-preferences"] = {"version": 2, "language": None, "theme": None, **table}
        texts = {k: v if isinstance(v, str) else json.dumps(v) for k, v in entries.items()}
        # The window's name outlasts a reload, so the entries are stored only at the first opening.
        store = f"Object.assign(localStorage, {json.dumps(texts)})"
        page.add_init_script(f"if (!name) {{ name = 'opened'; {store} }} {script}")
        player = Player(page, by_touch=device != "desk")
        player.deal_by_seed()
        page.goto(address + place)
        page.locator("html[class]").wait_for()
        return player

    with ExitStack() as pages:
        yield opened

"""The app on a static host, from `hazari serve`, and in a browser that cannot run it."""

import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

import hazari_ai as hz
from hazari_ai._web.offer import Offer
from tests.app.test_advice import HAND, LINK, best
from tests.app.test_score import add_row, shows_totals
from tests.support.server import Served

pytestmark = pytest.mark.web


@contextmanager
def hosting(root):
    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}/"
        finally:
            host.shutdown()


def test_hosted_it_installs_takes_an_update_and_works_offline(open_app, folder, tmp_path):
    page = Path(shutil.copytree(folder, tmp_path / "hazari")) / "index.html"
    with hosting(tmp_path) as address:
        player = open_app("hazari/#view=score", at=address)
        player.page.evaluate("navigator.serviceWorker.ready")
        devtools = player.page.context.new_cdp_session(player.page)
        errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in errors} <= {"in-incognito"}
        add_row(player, 360)
        page.write_bytes(page.read_bytes().replace(b"<body>", b'<body id="updated">'))
        player.reload()
        expect(player.page.locator("#updated")).to_be_attached()
    player.page.goto(f"{address}hazari/index.html?from=chat{LINK}")
    assert player.split() == str(best().best)
    expect(player.page.locator("#updated")).to_be_attached()
    player.press("Share this hand")
    link = player.area.locator("textarea").input_value()
    player.press("Score")
    shows_totals(player, 360, 0, 0, 0)

    player.page.evaluate("localStorage.clear()")
    player.page.goto("about:blank")
    player.page.goto(link)
    assert player.split() == str(best().best)


def test_the_server_gives_profiles_only_with_the_token(open_app):
    name = "</script><b>$code.json"
    profile = hz.profile(Path(__file__).parents[1] / "fixtures" / "profile_v1.json")
    with Served(Offer(profiles={name: profile}), token=True) as served:
        player = open_app(f"/{LINK}", rules=profile.rules, at=served.address)
        player.split()
        assert name not in player.area.locator("option").all_text_contents()
        player.page.goto(f"{served.address}/?token={served.access.token}{LINK}")
        player.unfold("Opponents, seat and totals")
        player.area.get_by_label("Opponents").select_option(label=name)
        advice = hz.best_partition(HAND, against=profile, threads=1)
        player.sees(f"{advice.partitions[0].points:.0f} points")
        assert player.split() == str(advice.best)


@pytest.mark.parametrize("fault", ["old browser", "no engine", "cut short", "no scripts"])
def test_a_page_that_cannot_start_says_so(browser, folder, tmp_path, fault):
    whole = (folder / "index.html").read_bytes()
    broken = {
        "no engine": whole.replace(b'id="engine">', b'id="engine">AAAA'),
        "cut short": whole[: len(whole) // 2],
    }
    (path := tmp_path / "index.html").write_bytes(broken.get(fault, whole))
    with browser.new_context(java_script_enabled=fault != "no scripts") as context:
        if fault == "old browser":
            context.add_init_script("delete Intl.PluralRules")
        (page := context.new_page()).goto(path.as_uri())
        told = page.locator("noscript p" if fault == "no scripts" else "#unsupported p")
        expect(told.first).to_be_visible()

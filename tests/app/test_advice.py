"""The Advice tab gives Python's answers, shows none that is stale, and loses nothing."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import hazari_ai as hz
from hazari_ai._game.ranking import rank_group
from hazari_ai._strategies.baselines import _descending_score, _free_order_score
from tests.support.examples import HAND as OTHER_HAND

pytestmark = pytest.mark.web

HAND = "AS KS KH QS JS TD 9H 8H 8C 6D 5H 3D 2C"
LINK = f"#hand={HAND.replace(' ', '')}"
THUMB = Path(__file__).parents[2] / "web" / "app" / "advice" / "thumb-examples.json"
# Notes each split that comes on the screen, however briefly.
WATCH = """() => {
    window.seen = new Set();
    const note = () => seen.add([...document.querySelectorAll(".split [data-card]")]
        .map(card => card.dataset.card).join(" "));
    new MutationObserver(note).observe(document.body, {childList: true, subtree: true});
}"""


def best(hand=HAND, **table):
    return hz.best_partition(hand, **{"rules": "traditional", "threads": 1} | table)


def test_a_hand_is_picked_advised_and_changed(open_app):
    player = open_app(device="small")
    *cards, last = HAND.split()
    player.press(*map(player.card, cards))
    player.reload()
    player.sees("12 of 13")
    player.press_twice(player.card(last))
    advice = best()
    assert player.split() == str(advice.best)
    expect(player.area.locator(".split [aria-pressed='true']")).to_have_count(0)
    player.sees(f"{advice.partitions[0].points:.0f} points")
    assert "±" not in player.area.inner_text()
    player.unfold("Other splits")
    player.sees(advice.why.text)

    player.swap("KS", "3D")
    player.sees("Not allowed")
    player.swap("KS", "3D")
    player.sees("This is the best split")
    player.swap("8H", "8C")
    own = player.split()
    player.reload()
    assert player.split() == own != str(advice.best)
    loss = hz.score_partition(own, rules="traditional", threads=1).partitions[0].behind
    player.sees(f"Loses {loss:.1f} points a deal")

    player.press("New hand", "Random", "Last hand")
    assert player.split() == own
    player.page.go_back()
    player.page.go_back()
    player.sees("0 of 13")
    player.page.go_back()
    assert player.split() == own
    player.press("Score", "Advice")
    player.page.go_back()
    player.sees("Score sheet")
    player.page.go_forward()
    assert player.split() == own


def test_typed_cards_are_kept_until_they_are_read(open_app):
    player, field = open_app(LINK), ".typing input"
    player.press("Change cards")
    player.type_hand("AS 1X")
    player.sees("unknown card '1X'")
    expect(player.area.locator(".split")).to_have_count(0)
    player.press("বাংলা")
    player.reload()
    expect(player.area.locator(field)).to_have_value("AS 1X")
    player.press("সেরা সাজ দেখান")
    expect(player.area.get_by_role("alert")).not_to_contain_text("unknown")
    player.type_hand(f"{HAND} 4S")
    player.sees("এখানে ১৪টি তাস")
    player.type_hand("ইস্কাপনের টেক্কা, হরতনের ১০")
    expect(player.area.locator(".deck [aria-pressed='true']")).to_have_text(["A", "10"])
    split = "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"
    player.type_hand(split)
    assert player.split() == split


def test_the_keyboard_is_enough(open_app):
    player = open_app(LINK, device="desk")
    before = player.split().split()
    player.card(before[0]).focus()
    for key in ("Enter", "Escape", "ArrowRight", "Enter", "ArrowDown", "Space"):
        player.page.keyboard.press(key)
    before[1], before[5] = before[5], before[1]
    assert player.split().split() == before
    expect(player.card(before[5])).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):  # past the best split, to "Change cards"
        player.page.keyboard.press(key)
    expect(player.area.get_by_role("heading", name="Tap your cards")).to_be_focused()


def test_advice_for_the_old_rules_is_never_shown_under_the_new(open_app):
    player = open_app(f"#hand={OTHER_HAND.replace(' ', '')}", rules="free-order")
    old, new = (best(OTHER_HAND, rules=rules).best for rules in ("free-order", "traditional"))
    assert player.split() == str(old) != str(new)
    player.press("Any order", player.area.locator(".preset").first)
    player.page.evaluate(WATCH)
    player.press("Done")
    assert player.split() == str(new)
    assert set(player.page.evaluate("[...seen]")) == {"", str(new).replace(" |", "")}


def test_a_link_brings_its_table_and_leaves_the_players_own(open_app):
    """The link is in the form of the last release."""
    player = open_app(f"{LINK}&rules=free-order&variants=troy-bonus&against=greedy&seat=2")
    table = {"rules": "free-order,troy-bonus", "against": "greedy", "seat": 2}
    player.sees("came with its own rules")
    assert player.split() == str(best(**table).best)
    player.press("Use my table's")
    assert player.split() == str(best(seat=2).best)
    player.page.goto(player.page.url + "&rules=nonsense")
    player.sees("Part of that link is damaged")


def test_advice_plays_for_the_match_from_the_score_sheet(open_app):
    row = [
        {"points": each, "bonus": 600, "penalty": 0, "declared": False} for each in (0, 360, 0, 0)
    ]
    sheet = {"time": "2026-03-01T18:30:00Z", "names": ["A", "B", "C", "D"], "you": None}
    sheet |= {"rules": hz.Rules.parse("traditional").to_dict(), "deals": [row], "drafts": {}}
    player = open_app(LINK, stored={"hazari-sheets": {"version": 1, "sheets": [sheet]}})
    player.unfold("Opponents, seat and totals")
    player.area.get_by_label("score sheet's totals").select_option(label="I am B, on 960")
    advice = best(totals=(960, 600, 600, 600))
    player.sees(f"{advice.partitions[0].match_chance:.0%} to win")
    assert player.split() == str(advice.best)


@pytest.mark.parametrize("rules", ["traditional", "free-order"])
def test_the_worked_examples_follow_the_rule_of_thumb(rules):
    order = hz.Rules.parse(rules).order
    score = _descending_score if order == "descending" else _free_order_score
    for which, strategy in (("natural", "greedy"), ("better", "rule-of-thumb")):
        shown = json.loads(THUMB.read_bytes())[order][which]
        split = hz.arrange(shown["split"].replace("|", ""), strategy, rules=rules)
        ranks = [rank_group(group, split.rules) for group in split]
        tops = [13 if each.is_ace_low else each.top_rank for each in ranks]
        assert str(split) == shown["split"]
        assert list(map(score, range(4), split.categories, tops)) == shown["scores"]

"""A match against the bots: it keeps Python's rules, and survives whatever the browser does."""

import random

import pytest
from playwright.sync_api import expect

import hazari_ai as hz
from hazari_ai._game.rules import SETTINGS, Enumerated

pytestmark = pytest.mark.web

# Plays to the end from inside the page, by the quick split and the last group that may be laid.
AUTOPILOT = """async () => {
    const all = selector => [...document.querySelectorAll(selector)];
    const live = selector => all(`${selector}:not([aria-disabled=true])`);
    const named = text => live(".button").filter(each => each.textContent === text);
    while (!all(".costliest").length) {
        for (const problem of all(".problem")) throw new Error(problem.textContent);
        const onward = [".button.main", ".held button"].map(live);
        const moves = [...onward, named("Declare"), named("Quick split")];
        moves.find(each => each.length)?.pop().click();
        await new Promise(resolve => setTimeout(resolve, 10));
    }
}"""


def random_rules(seed):
    rng = random.Random(seed)
    settings = {
        name: rng.choice(list(each.meanings) if isinstance(each, Enumerated) else [0, 25, 60])
        for name, each in SETTINGS.items()
    }
    # Each of the three settings that change most in the app has both its values in any four seeds.
    varied = {"order": ("free", "descending")[seed % 2], "partnership": seed % 4 in (1, 2)}
    return hz.Rules.parse(**settings | varied | {"cards": (13, 10)[seed // 2 % 2], "target": 350})


def saved_record(player):
    return hz.MatchRecord.load(player.download("Save the record"))


def totals(player):
    shown = player.area.locator(".totals b").all_inner_texts()
    return tuple(int(each.replace("−", "-").replace(",", "")) for each in shown)


@pytest.mark.parametrize("seed", range(4))
def test_a_match_under_random_rules_replays_in_python(open_app, seed):
    rules, level = random_rules(seed), ("easy", "medium", "hard")[seed % 3]
    player = open_app("#view=play", rules=rules, device="desk")
    player.area.get_by_label(level).check()
    player.page.evaluate(AUTOPILOT)
    record = saved_record(player)  # Loading it replays each deal, and checks its scores.
    result = record.replay()
    assert (record.rules, record.players[1:]) == (rules, (level,) * 3)
    assert result.is_over and result.side_totals == totals(player)
    assert ("You won" in player.area.locator(".winner").inner_text()) == (result.winner == 0)

    deals = player.stored("hazari-match")["match"]["deals"]
    faults = [each for each in deals if each["judged"]["grade"] not in ("best", "good")]
    worst = sorted(faults, key=lambda deal: -deal["judged"]["loss"])[:3]
    player.reload()
    expect(player.area.locator(".costliest article")).to_have_count(len(worst))
    drills = player.stored("hazari-drills")["results"]
    assert [each["cards"] for each in drills] == [deal["hands"][0] for deal in worst]


def test_a_deal_survives_a_reload_at_each_stage(open_app, hazari, tmp_path):
    player = open_app("#view=play", rules="free-order")
    player.press_twice("Deal the cards")
    dealt = player.split()
    expect(player.find("Lock my split")).to_be_disabled()
    player.press("Quick split")
    natural = player.split()
    player.press("Hint")
    player.sees("This is the best split")
    record = saved_record(player)
    table = {"against": "medium", "seat": -record.resume().leader % 4 + 1, "threads": 1}
    assert player.split() == str(hz.best_partition(record.in_progress.hands[0], **table).best)
    player.reload()
    player.press("Undo", "Undo")
    assert player.split() == dealt
    player.press("Quick split", "Lock my split")

    grade, choices = player.area.locator(".grade"), 0
    move = player.area.locator(".button.main, .held button").and_(
        player.area.locator("[aria-disabled='false']")
    )
    while not grade.count():
        move.first.wait_for()
        laid = saved_record(player).in_progress.laid
        player.reload()
        assert saved_record(player).in_progress.laid == laid
        if player.find("Hint").count():
            choices += 1
            player.press("Hint", player.area.locator(".hinted"))
        else:
            is_last = player.find("See the scores").count()
            player.press_twice(move.first)
            (grade if is_last else player.area.locator(".seats")).wait_for()
    assert choices

    player.reload()
    loss = hz.score_partition(natural, **table).partitions[0].behind
    assert player.stored("hazari-match")["match"]["deals"][0]["judged"]["loss"] == round(loss, 1)
    record = saved_record(player)
    assert str(record.deals[0].partitions[0]) == natural
    assert record.replay().totals == totals(player)
    record.save(path := tmp_path / "match.json")
    assert hazari("review", path, "--samples", 16, "--threads", 1).status == 0
    assert hazari("profile", path, "--threads", 1).status == 0


def test_all_indi_is_declared_in_turn(open_app):
    splits = [
        "AC 8S 6D | KC 7H 4D | QC 6S 3C | JC 8H 5S 2D",
        "AS AH AD | KS KH KD | 5D 3H 2S | 9C 8D 6H 4S",
        "QS QH QD | JS JH JD | 9S 9H 9D | 7S 5C 3D 2H",
        "8C 7C 6C | 5H 4H 3S | 7D 4C 2C | TS TH TD TC",
    ]
    groups = [[group.split() for group in split.split("|")] for split in splits]
    deal = {"leader": 1, "hands": [split.replace("|", "").split() for split in splits]}
    deal |= {"drafts": groups[:1], "hinted": False, "partitions": None, "declares": [False] * 4}
    deal |= {"laid": [], "cleared": 0, "judged": None}
    rules = hz.Rules.parse("all-indi", target=1)
    match = {"time": "2026-03-01T18:30:00Z", "rules": rules.to_dict(), "seed": 1, "firstDealer": 0}
    match |= {"level": "easy", "strategy": "greedy", "deals": [deal]}
    stored = {"hazari-match": {"version": 1, "level": "easy", "match": match}}
    player = open_app("#view=play", rules=rules, stored=stored)
    player.press("Lock my split")
    player.sees("Declare it, and score −30")
    assert saved_record(player).in_progress.resume(1, rules).next_to_declare == 0
    player.page.evaluate(AUTOPILOT)
    (played,) = saved_record(player).deals
    assert 0 in played.declared and totals(player)[0] == played.scores[0] == -30

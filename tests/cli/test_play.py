import io
import json
import re
import shlex
from dataclasses import replace

import pytest

import hazari_ai as hz
from hazari_ai._formats.notation import parse_group, parse_partition
from hazari_ai._formats.positions import read_group, read_partition
from hazari_ai._play import LiveMatch
from hazari_ai._views.advice_display import partition_hint
from tests.support.tables import greedy_profile

QUICK_HINTS = ("--hint-against", "greedy", "--hint-play", "thrifty")
QUICK_REVIEW = ("--against", "greedy", "--play", "thrifty", "--samples", 256)
SHORT = ("--set", "target=300", "--bots", "greedy/random", "--seed", 1)
CARD = re.compile(r"(10|[2-9JQKA])([♠♥♦♣])")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sensible(game):
    view = game.view(0)
    if game.stage == "arrange":
        return str(hz.arrange(view.hand, "percentile", rules=view.rules))
    return "yes" if game.stage == "declare" else "1"


@pytest.fixture
def play(hazari, monkeypatch):
    """Run `hazari play`, with `answer(game)` typing at each prompt from the saved record."""

    def run(path, *flags, answer=sensible):
        def typed(prompt):
            print(prompt, end="")
            return answer(LiveMatch(hz.MatchRecord.load(path), {}))

        with monkeypatch.context() as patch:
            patch.setattr("builtins.input", typed)
            return hazari("play", path, *flags, stdin="")

    return run


def then_sensible(*first):
    """Some answers, of which None is a sensible one and an exception is raised."""
    waiting = list(first)

    def answer(game):
        given = waiting.pop(0) if waiting else None
        if isinstance(given, type):
            raise given
        return sensible(game) if given is None else given

    return answer


def test_a_match_with_mistakes_and_a_resume_and_a_blunder_that_review_finds(play, hazari):
    def blunder_in_deal_2(game):
        view = game.view(0)
        if game.stage == "arrange" and len(view.history) == 1:
            return str(hz.maximise(view, lambda each: -each.percentiles.sum(axis=1)))
        return "auto" if game.stage == "arrange" else sensible(game)

    slips = then_sensible("AS AH", "hnit", "", "XX", "hint", "auto", "9", "2C 2D", "hint", "quit")
    first = play("m.json", *SHORT, *QUICK_HINTS, answer=slips)
    assert (first.status, first.err) == (0, "")
    assert first.out.count("Try again: ") == 4 and "Did you mean hint?" in first.out
    assert first.out.count("Hint, best first") == 2 and "hazari play m.json" in first.out
    second = play("m.json", *QUICK_HINTS, answer=blunder_in_deal_2)
    assert second.status == 0 and "Match won by" in second.out
    assert hz.MatchRecord.load("m.json").replay().winner is not None

    review = hazari("review", "m.json", "--player", "you", *QUICK_REVIEW, "--json").json
    partitions = [each for each in review["decisions"] if each["trick"] is None]
    assert [each["deal"] for each in partitions if each["grade"] == "blunder"] == [2]
    assert partitions[1]["reason"] and partitions[1]["best"] != partitions[1]["chosen"]


@pytest.mark.parametrize(("stop", "status"), [("quit", 0), (EOFError, 0), (KeyboardInterrupt, 130)])
def test_a_match_stopped_at_every_turn_ends_as_an_unbroken_one(play, stop, status):
    flags = (*SHORT, "--rules", "ten-card,all-indi")
    play("whole.json", *flags)
    stops = 0
    while "Match won" not in (ran := play("m.json", *flags, answer=then_sensible(None, stop))).out:
        assert ran.status == status and "hazari play m.json" in ran.out
        stops += 1
    assert stops > 3
    assert hz.MatchRecord.load("m.json") == hz.MatchRecord.load("whole.json")


@pytest.mark.parametrize("rules", ["free-order", "traditional", "ten-card,partnership,all-indi"])
def test_no_hidden_card_is_shown(play, capsys, rules):
    prompts = []

    def check(game):
        shown = capsys.readouterr().out.rpartition("== Deal")[2]
        shown = re.sub(r"probably hold:\n(  .*\n)+", "", shown)  # guesses, from the view alone
        cards = {
            rank.replace("10", "T") + "SHDC"["♠♥♦♣".index(s)] for rank, s in CARD.findall(shown)
        }
        deal = game.record().in_progress
        assert cards <= {str(card) for group in (deal.hands[0], *deal.laid) for card in group}
        prompts.append(cards)
        return "hint" if len(prompts) in (1, 3) else sensible(game)

    assert play("m.json", *SHORT, *QUICK_HINTS, "--rules", rules, answer=check).status == 0
    assert len(prompts) > 3 and len(prompts[0]) >= 10


def test_a_person_may_declare_all_indi(play):
    def all_indi(game):
        if game.stage == "arrange":
            view = game.view(0)
            return str(hz.maximise(view, lambda each: (each.categories == "indi").sum(axis=1)))
        return "quit" if game.match.deals else asked.pop(0) if asked else "1"

    asked = ["maybe", "hint", "Y"]
    ran = play("m.json", *SHORT, *QUICK_HINTS, "--rules", "all-indi", answer=all_indi)
    assert "expected yes or no" in ran.out and "You: All-Indi!" in ran.out
    assert re.search(r"best first.*\n  no .*\n  yes .*-30.0", ran.out)
    assert hz.MatchRecord.load("m.json").deals[0].scores[0] == -30


def test_each_new_match_gets_its_own_file_and_cards(hazari, tmp_path):
    for _ in range(2):
        assert hazari("play", "--bots", "greedy", stdin="").status == 0
    one, two = (hz.MatchRecord.load(tmp_path / f"hazari-match-{number}.json") for number in (1, 2))
    assert one.in_progress.hands != two.in_progress.hands


def test_bytes_that_are_no_text_are_a_typing_mistake(hazari, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xff\x1b[2J\n"), "utf-8"))
    ran = hazari("play", "m.json", *SHORT)
    assert ran.status == 0 and "Try again" in ran.out and "\x1b" not in ran.out


def edited(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda text: text[:200], (), "damaged"),
        (lambda text: "my notes", (), "not a match record"),
        (edited(version=3), (), "newer than this release"),
        (edited(person=None), (), "hazari play did not begin"),
        (edited(players=["You", *["./mine.py:Mine"] * 3]), (), "to run that code, add --bots"),
        (edited(players=["You", *["expert@against=os:Error"] * 3]), (), "to run that code"),
        (edited(players=["You", *["easy"] * 3], levels={"easy": "os:Error"}), (), "run that code"),
        (edited(players=["You", "easy", "t.json", "easy"]), (), "cannot read t.json"),
        (str, ("--seed", 2), "with the seed 1;"),
        (str, ("--bots", "easy"), "with the bots 'greedy/random"),
        (str, ("--rules", "traditional"), "leave --rules out"),
    ],
)
def test_a_file_that_holds_something_else_is_left_as_it_was(
    hazari, tmp_path, change, flags, message
):
    hazari("play", "m.json", *SHORT, stdin="")
    file = tmp_path / "m.json"
    file.write_text(before := change(file.read_text()))
    assert message in hazari("play", "m.json", *flags, stdin="auto\n").refusal
    assert file.read_text() == before


def test_a_finished_match_is_not_played_over(play, hazari):
    play("m.json", *SHORT)
    assert "holds a finished match" in hazari("play", "m.json", *SHORT, stdin="").refusal


def test_a_file_written_meanwhile_is_not_overwritten(play, tmp_path):
    def intrude(game):
        if game.record().seed == 7:
            return "quit"
        replace(game.record(), seed=7).save("m.json")
        return sensible(game)

    assert "goes on in m-1.json" in play("m.json", *SHORT, answer=intrude).err
    assert [hz.MatchRecord.load(name).seed for name in ("m.json", "m-1.json")] == [7, 1]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--bots", "hrad"), "did you mean 'hard'"),
        (("--bots", "easy,hard"), "one bot or three"),
        (("--hint-against", "gredy"), "did you mean 'greedy'"),
        (("--hint-against", "none.json"), "none.json"),
        (("--bots", "none.json"), "none.json"),
        (("--seed", -1), "seed must be"),
        (("no/such/folder.json",), "there is no folder"),
        ((".",), "is not a file"),
    ],
)
def test_bad_flags_start_nothing(hazari, tmp_path, flags, message):
    assert message in hazari("play", *flags, stdin="").refusal
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "expert"])
def test_each_level_takes_a_seat(hazari, level):
    ran = hazari("play", "m.json", "--bots", f"greedy,{level.title()},greedy", stdin="")
    assert ran.status == 0 and hz.MatchRecord.load("m.json").players[2] == level


def test_a_match_of_version_1_goes_on_against_the_levels_of_its_day(play, tmp_path):
    flags = ("--set", "target=300", "--seed", 1, "--bots")
    play("whole.json", *flags, "balanced,percentile,balanced@noise=0.5")
    play("m.json", *flags, "easy,medium,easy@noise=0.5", answer=lambda game: "quit")
    stored = json.loads((tmp_path / "m.json").read_text()) | {"version": 1, "in_progress": None}
    del stored["levels"]
    (tmp_path / "m.json").write_text(json.dumps(stored))
    play("m.json", answer=then_sensible(None, "quit"))
    play("m.json")
    resumed = hz.MatchRecord.load("m.json")
    assert resumed.deals == hz.MatchRecord.load("whole.json").deals
    assert resumed.players[1] == "easy" and resumed.levels["easy"] == "balanced"


@pytest.mark.slow
def test_a_hint_against_greedy_bots_is_for_them_and_is_judged_against_them(hazari):
    def one_deal(path, *flags):
        table = ("--bots", "greedy", "--set", "target=1", "--seed", 2)
        ran = hazari("play", path, *table, *flags, stdin="hint\nauto\n" + "1\n" * 3)
        return ran.out, hz.review(path, player="You", samples=512).decisions[0]

    out, hinted = one_deal("real.json")
    assert out.count("Hints are for play against the bots at the table (greedy).") == 1
    assert not hinted.is_fault
    assert (
        hinted == hz.review("real.json", player="You", against="greedy", samples=512).decisions[0]
    )
    out, misled = one_deal("other.json", "--hint-against", "equilibrium")
    assert "against three equilibrium players." in out and misled.is_fault


def test_hints_take_each_bot_in_its_own_seat(hazari):
    flags = ("--bots", "random,expert@samples=8,easy", "--seed", 3)
    ran = hazari("play", "m.json", *flags, stdin="hint\nhint\n")
    assert ran.out.count("(random and easy), with equilibrium in place of expert@samples=8") == 1
    view = LiveMatch(hz.MatchRecord.load("m.json"), {}).view(0)
    advice = hz.best_partition(
        view.hand, against="random,equilibrium,greedy", seat=view.place, top=3
    )
    assert "\n".join(partition_hint(advice)) in ran.out


@pytest.mark.slow
@pytest.mark.parametrize("bots", ["mixed", "greedy@noise=0.2", "table.json", "mix@(table.json)=1"])
def test_a_match_against_composed_bots_goes_on_as_its_farewell_says(play, bots):
    greedy_profile().save("table.json")
    flags = ("--bots", bots, "--set", "target=200", "--seed", 1)
    play("whole.json", *flags)
    stopped = play("m.json", *flags, answer=then_sensible("hint", None, "quit")).out
    assert "Hint, best first" in stopped
    command = shlex.split(re.search("To go on: +hazari play (.*)", stopped)[1])
    assert command == ["m.json"]
    assert "Match won" in play(*command).out
    assert hz.MatchRecord.load("m.json") == hz.MatchRecord.load("whole.json")


def test_hints_take_a_profile(hazari):
    greedy_profile().save("table.json")
    by_profile, by_name = (
        hazari("play", f"{at}.json", *SHORT, "--hint-against", against, stdin="hint\n").out
        for at, against in enumerate(["profile@file=table.json@player=Rina", "greedy"])
    )
    hint = re.compile("Hint, best first.*?partition>", re.DOTALL)
    assert hint.search(by_profile)[0] == hint.search(by_name)[0]


PARTITION = parse_partition("AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C", hz.Rules())
VIEW = hz.View(hz.Rules(), PARTITION.hand)


@pytest.mark.parametrize(
    "text",
    [
        "10♠ 7♥ 3♦ 2♣ / a♠ a♥ a♦ / 8♥ 8♣ 5♦ / K♠ Q♠ J♠",
        "AS AH AD | KS QS JS | 8H 8C 5D",
        "AS AH AD | KS QS JS | 8H 8C 5D |",
        "TS 7H 3D 2C, AS AH AD, KS QS JS",
        "AS AH AD KS QS JS 8H 8C 5D",
        "AS,AH,AD,KS,QS,JS,8H,8C,5D,TS,7H,3D,2C",
        "asahad ksqsjs 8h8c5d",
        "TS 7H 3D 2C  AS AH AD  KS QS JS  8H 8C 5D",
        "ts7h3d2c asahad ksqsjs 8h8c5d",
        "(TS 7H 3D 2C) (AS AH AD) (KS QS JS) (8H 8C 5D)",
    ],
)
def test_ways_to_type_a_partition(text):
    assert read_partition(text, VIEW) == PARTITION


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AS AH AC | KS QS JS | 8H 8C 5D", "AC is not in your hand"),
        ("AS AH AD | KS QS JS", "you have not placed TS 8H 8C 7H 5D 3D 2C"),
        ("AS AH | AD KS QS JS | 8H 8C 5D", "AS AH has 2 cards"),
        ("AS AH AD KS QS JS TS 7H 3D 2C", "put | between"),
    ],
)
def test_partitions_that_are_asked_again(text, message):
    with pytest.raises(hz.HazariError, match=re.escape(message)):
        read_partition(text, VIEW)


def test_ways_to_name_a_group():
    view = replace(VIEW, partition=PARTITION, table=(parse_group("2S 3S 9H", VIEW.rules),))
    for text in ("2", "2)", "qs", "J♠ Q♠ K♠"):
        assert read_group(text, view) == PARTITION.groups[1]
    for text in ("4", "0", "9" * 5000, "2C", "AS KS", ","):
        with pytest.raises(hz.HazariError, match="type a number from 1 to 3"):
            read_group(text, view)

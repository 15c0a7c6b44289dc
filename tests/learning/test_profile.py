"""Profiles: what they learn, what they say, and what they refuse."""

import json
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import hazari_ai as hz
from hazari_ai._learning import exploit, profiling, training
from hazari_ai._views.learning_display import _habit_text
from tests.support.html import Seen
from tests.support.tiers import first_quick

FIXTURES = Path(__file__).parents[1] / "fixtures"
DEALS, SAVED = FIXTURES / "deals_v1.txt", FIXTURES / "profile_v1.json"
NAMES = ("Rina", "Amit", "Joy", "Mita")


@pytest.fixture(autouse=True)
def few_hands(monkeypatch):
    monkeypatch.setattr(exploit, "WORTH_HANDS", 4)
    monkeypatch.setattr(exploit, "WORTH_SAMPLES", 64)


@pytest.fixture(scope="module")
def record():
    seats = ["peaks/strongest-first", "greedy", "greedy", "greedy"]
    played = hz.match(seats, matches=1, seed=1).record()
    names = tuple(
        "Rina" if "peaks" in each else NAMES[at] for at, each in enumerate(played.players)
    )
    assert names == NAMES
    return replace(played, players=names, deals=played.deals[:6], person=0)


@pytest.fixture(scope="module")
def table(record):
    return hz.profile(record)


def partitions(strategy, count, rules=None):
    hands = (hz.random_hand(rules=rules, number=number) for number in range(count))
    return [hz.arrange(hand, strategy, rules=rules) for hand in hands]


def test_it_tells_the_players_apart_and_leaves_the_person_out_of_the_table(table):
    hand = hz.random_hand(seed=5)
    assert hz.arrange(hand, table) == hz.arrange(hand, "greedy") != hz.arrange(hand, "peaks")
    assert hz.arrange(hand, table.player("RINA")) == hz.arrange(hand, "peaks")
    assert (table.players, table.to_dict()["table"]["partitions"]) == (NAMES, 18)
    assert "Rina (not counted in the table)" in str(table)
    assert "lays like strongest-first" in str(table.player("Rina"))


def test_habits_are_counted_where_there_was_a_choice():
    rows = hz.profile(DEALS).to_frame().set_index(["player", "habit"])
    counts = {key: (row.seen, row.chances) for key, row in rows.iterrows()}
    assert counts["Rina", "junk_in_big"] == (2, 2)
    assert counts["Amit", "junk_in_big"] == (1, 2)
    assert counts["Amit", "troys_whole"] == (2, 2)
    assert counts["Amit", "leads_big"] == (1, 2)
    assert ("Joy", "troys_whole") not in counts
    assert counts["Mita", "strongest_small"] == (0, 1)  # her All-Indi shows nothing
    split = hz.profile("AS KS QS | AH AD 5D | 8H 8C JS | TS 7H 3D 2C\n")
    assert split.to_dict()["table"]["counts"]["troys_whole"] == (0, 1)


def test_predictions_beat_the_pool_at_a_table_that_is_unlike_it(table):
    predicted = table.to_dict()["table"]["predicted_partitions"]
    assert predicted["choices"] == 18
    assert predicted["profile"]["low"] > predicted["mixed"]["high"]


@pytest.mark.parametrize(("many", "held_out"), [(400, 10), (8, 2)])
def test_no_deal_is_guessed_by_a_fit_that_saw_it(monkeypatch, many, held_out):
    sizes, fit = [], profiling.fit
    monkeypatch.setattr(profiling, "_MANY_PARTITIONS", many)
    monkeypatch.setattr(
        profiling, "fit", lambda seen, prior: sizes.append(len(seen.partitions)) or fit(seen, prior)
    )
    predicted = hz.profile(partitions("greedy", 10)).to_dict()["table"]["predicted_partitions"]
    assert sum(10 - size for size in sizes) == predicted["choices"] == held_out


def test_one_deal_is_too_few_to_check(record):
    assert "too few deals" in str(hz.profile(record.deals[0]))


def test_names_match_across_sources(record):
    one = replace(record, deals=record.deals[:1], person=None)
    spellings = ("Zoé", unicodedata.normalize("NFD", "ZOÉ"))
    both = hz.profile([replace(one, players=(name, *NAMES[1:])) for name in spellings])
    assert both.players == ("Zoé", *NAMES[1:])
    assert both.to_dict()["players"]["Zoé"]["partitions"] == 2


@pytest.mark.slow
def test_worth_is_clear_at_a_greedy_table_and_little_at_one_of_equilibrium(table, monkeypatch):
    monkeypatch.setattr(exploit, "WORTH_HANDS", 12)
    assert table.worth.gain_ci[0] > 0 and table.worth is table.worth
    assert abs(hz.profile(strategy="equilibrium", deals=4).worth.gain) < 5


def test_a_surrogate_for_a_users_class():
    class Mine:
        def arrange(self, view, rng):
            return hz.arrange(view.hand, "balanced")

    text = str(hz.profile(strategy=Mine, deals=3))
    assert "A surrogate for Mine, from 12 partitions" in text and "arranges like balanced" in text


@pytest.mark.parametrize("rules", ["traditional", "ten-card,partnership"])
@pytest.mark.slow
def test_other_rules(rules, monkeypatch, tmp_path):
    monkeypatch.setattr(training, "QUICK_STEPS", 2)
    monkeypatch.setattr(training, "_quick_models", {})
    made = hz.profile(strategy="greedy", rules=rules, deals=3, out=tmp_path / "a.json")
    assert hz.profile(tmp_path / "a.json") == made and made.rules == hz.Rules.parse(rules)
    assert "always makes the strongest small group it can (12 of 12)" in str(made)
    assert ("lays like" in str(made)) == (rules != "traditional")
    assert made.worth.quick_trained == (rules != "traditional")


def test_a_players_profile_is_saved_as_theirs_and_can_be_mixed(table, tmp_path):
    table.player("rina").save(tmp_path / "rina.json")
    loaded, hand = hz.profile(tmp_path / "rina.json"), hz.random_hand(seed=5)
    assert hz.arrange(hand, hz.mix({loaded: 1, table: 0})) == hz.arrange(hand, "peaks")


def test_the_first_version_still_opens_and_plays():
    saved = hz.profile(SAVED)
    assert json.loads(json.dumps(saved.to_dict())) == json.loads(SAVED.read_bytes())
    assert "arranges like none of our styles" in str(saved.player("Mita"))
    assert hz.match([saved, saved.player("Mita"), "greedy", "greedy"], deals=4).deals == 4


def test_names_stay_text(record):
    names = ("<b>R</b>", "$\\bad{$", "_joy", "a\x1b[2J\nb")
    made = hz.profile(replace(record, players=names, deals=record.deals[:1]))
    seen = Seen(made)
    assert seen.rows[0][2:] == [*names[:3], "a?[2J?b"]
    assert set(names[:3]) <= set(seen.charts[0]) and "\x1b" not in str(made)


def test_the_plot_draws_the_counts(table):
    bars = table.plot(Figure().add_subplot()).patches
    frame = table.to_frame()
    assert sorted(bar.get_width() for bar in bars) == sorted(frame[frame.player.isna()].share)


@pytest.mark.parametrize(
    ("seen", "chances", "text"),
    [
        (1, 1, "errs in 1 deal of 1"),
        (0, 5, "never errs (0 of 5)"),
        (29, 32, "errs in 9 deals of 10 (29 of 32)"),
        (99, 100, "nearly always errs (99 of 100)"),
    ],
)
def test_counts_in_words(seen, chances, text):
    assert _habit_text("errs", "deal", seen, chances) == text


@pytest.mark.parametrize("flags", first_quick([[], ["--json"]]))
def test_the_command_reads_what_arrange_writes(hazari, tmp_path, flags):
    lines = hazari("arrange", "--random", 6, "--strategy", "greedy", *flags).out
    answer = hazari("profile", "-", "--json", "--out", tmp_path / "t.json", stdin=lines).json
    assert answer.pop("worth")["hands"] == 4
    assert answer == json.loads((tmp_path / "t.json").read_bytes())
    assert answer == json.loads(json.dumps(hz.profile(partitions("greedy", 6)).to_dict()))


def test_a_list_may_have_a_title_comments_and_cells():
    first, second = map(str, partitions("greedy", 2))
    typed = f"Friday night\n\n{first.lower()}  # hers\r\n---\n{second.replace(' | ', ';')};;\n"
    assert hz.profile(typed) == hz.profile(partitions("greedy", 2))
    with pytest.raises(hz.FileError, match="line 2: unknown card"):
        hz.profile(f"{first}\n1X{second[2:]}\n{first}\n")


def test_the_command_shows_a_saved_profile(hazari):
    text = hazari("profile", SAVED).out
    assert "leaves an indi as the big group" in text and "if the profile is right" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "no deals were given"),
        (("empty.txt",), "empty.txt: no deals"),
        (("deals.txt", "--strategy", "greedy"), "only one of them"),
        (("deals.txt", "--deals", 3), "give a strategy"),
        (("--strategy", "greedy", "--deals", 2001), "from 1 to 2,000"),
        (("deals.txt", "--out", "./deals.txt"), "one of the inputs"),
        (("--strategy", "greedy", "--out", "deals.txt"), "is not a profile"),
        (("deals.txt", "--out", "nowhere/t.json"), "no folder"),
        (("deals.txt", "old.txt"), "old.txt is under traditional"),
        (("deals.txt", SAVED), "give it alone"),
        ((SAVED, "--rules", "traditional"), "made under free-order"),
    ],
)
def test_bad_requests_get_one_line(hazari, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    deal = hz.match(["greedy"] * 4, rules="traditional", deals=4).record().deals[0]
    rows = [f"{name}: {each}" for name, each in zip(NAMES, deal.partitions, strict=True)]
    Path("old.txt").write_text("\n".join(["rules: traditional", *rows]))
    Path("empty.txt").touch()
    Path("deals.txt").write_bytes(DEALS.read_bytes())
    assert message in hazari("profile", *arguments).refusal
    assert Path("deals.txt").read_bytes() == DEALS.read_bytes()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(version=2), "newer than this release"),
        (lambda data: data.pop("table"), "damaged"),
        (lambda data: data["table"].update(styles=[]), "damaged"),
        (lambda data: data["table"]["counts"].update(takes=[0, 0]), "damaged: a count"),
        (lambda data: data["table"]["predicted_moves"]["mixed"].update(low=2), "damaged: a share"),
        (lambda data: data["table"]["styles"][0].update(arranger="expert"), "no quick strategy"),
    ],
)
def test_a_damaged_profile_gets_one_line(hazari, tmp_path, damage, message):
    data = json.loads(SAVED.read_bytes())
    damage(data)
    (tmp_path / "t.json").write_text(json.dumps(data))
    assert message in hazari("profile", tmp_path / "t.json").refusal


@pytest.mark.slow
def test_limits_and_unknown_players(table, record, monkeypatch):
    with pytest.raises(hz.StrategyError, match="no player 'Amid'"):
        table.player("Amid")
    with pytest.raises(hz.OptionError, match="at most 2,000 deals"):
        hz.profile([record.deals[0]] * 2001)
    monkeypatch.setattr("hazari_ai._learning.profiling.MAX_PLAYERS", 3)
    with pytest.raises(hz.OptionError, match="at most 3 players"):
        hz.profile(record)

"""The kernel's side of the explorer, asked as the page asks it."""

import re
import sys
from pathlib import Path

import pytest

import hazari_ai as hz
from hazari_ai._views import explorer as page_files

HAND = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C"
SPLIT = [["TS", "7H", "3D", "2C"], ["8H", "8C", "5D"], ["AS", "AH", "AD"], ["KS", "QS", "JS"]]
TABLE = {"against": "greedy", "play": "thrifty", "samples": 128, "seed": 5}


@pytest.fixture
def explorer():
    return hz.explorer(HAND, **TABLE)


def ask(explorer, **changes):
    explorer.set_state({"_question": explorer._question | changes})
    return explorer._answer


def test_it_opens_on_the_best_partition(explorer):
    assert explorer.advice.partitions == hz.best_partition(HAND, **TABLE).partitions
    assert explorer._answer["yours"]["grade"] == "good"


def test_an_own_split_gets_the_figures_of_score_partition_in_the_pages_order(explorer):
    other = [["TS", "7H", "3D", "5D"], ["8H", "8C", "2C"], *SPLIT[2:]]
    ask(explorer, groups=other)  # so that the next is measured on kept deals
    yours = ask(explorer, groups=SPLIT)["yours"]
    expected = hz.score_partition(SPLIT, top=5, **TABLE)
    assert explorer.advice == expected
    troy, run, pair, big = expected.partitions[0].win_chances
    assert [group["wins"] for group in yours["groups"]] == [big, pair, troy, run]
    assert [group["kind"] for group in yours["groups"]] == ["indi", "pair", "troy", "colour run"]
    assert yours["grade"] == "behind"


def test_the_menus_reach_the_evaluator(explorer):
    ask(explorer, rules="traditional", variants=["troy-bonus"], against="balanced", seat=3)
    table = TABLE | {"rules": "traditional,troy-bonus", "against": "balanced", "seat": 3}
    assert explorer.advice.partitions == hz.best_partition(HAND, **table).partitions


def test_a_forbidden_split_says_why_and_keeps_the_advice(explorer):
    groups = [["AS", "AH", "AD", "2C"], ["8H", "8C", "5D"], ["TS", "7H", "3D"], ["KS", "QS", "JS"]]
    answer = ask(explorer, rules="traditional", groups=groups)
    assert "must be the weakest" in answer["yours"]["verdict"]
    assert len(answer["ranked"]) == 5
    assert explorer.advice.given is None


def test_a_typing_mistake_loses_neither_hand_nor_split(explorer):
    answer = ask(explorer, groups=SPLIT, typed="AS 1X")
    assert "1X" in answer["error"]
    assert explorer.advice.given.big == hz.Group(explorer.advice.hand[at] for at in (6, 9, 11, 12))
    assert ask(explorer, typed="AKQ.J92.T853.764")["cards"][:4] == ["AS", "KS", "QS", "JH"]


def test_part_of_a_hand_gets_no_advice(explorer):
    assert ask(explorer, cards=["AS"]).keys() == {"question"}
    assert explorer.advice is None


def test_rules_and_opponents_from_python_join_the_menus():
    class Mine:
        def arrange(self, view, rng):
            return hz.arrange(view.hand, "greedy", rules=view.rules)

    rules = hz.Rules.parse("traditional", ties="earlier")
    explorer = hz.explorer(HAND, rules=rules, against=Mine, samples=4)
    assert ask(explorer, against="greedy", rules="traditional")["ranked"]
    news = []
    explorer.observe(lambda change: news.append(change.new), "_news")
    ask(explorer, against=explorer._menus["against"][-1], rules=rules.name, seat=1)
    assert "slower" in news[0] and news[-1] == ""
    assert (explorer.advice.rules, explorer.advice.against) == (rules, ("Mine",) * 3)


def test_the_page_cannot_name_a_file(explorer, tmp_path):
    (strategy := tmp_path / "mine.py").write_text("open(__file__ + '.ran', 'w').close()\n")
    (rules := tmp_path / "mine.toml").write_text('ties = "earlier"\n')
    opening = explorer._question
    for change in (
        {"against": f"{strategy}:Mine"},
        {"against": f"greedy/{strategy}:Mine"},
        {"against": f"equilibrium@model={rules}"},
        {"rules": str(rules)},
        {"rules": f"traditional,{rules}"},
        {"variants": [str(rules)]},
    ):
        assert "menu" in ask(explorer, **opening | change)["error"]
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize(
    "change",
    [
        {"against": ["greedy"]},
        {"against": "expert"},
        {"rules": None},
        {"variants": "bust"},
        {"seat": 5},
        {"seat": "1"},
        {"cards": ["AS"] * 13},
        {"cards": list(range(13))},
        {"groups": SPLIT[1:]},
        {"groups": [1, 2]},
        {"typed": {"a": 1}},
    ],
    ids=str,
)
def test_a_malformed_question_gets_one_line(explorer, change):
    error = ask(explorer, **change)["error"]
    assert error and "\n" not in error


@pytest.mark.parametrize("options", [{"hand": "AS"}, {"against": "gredy"}, {"seat": 0}], ids=str)
def test_a_wrong_option_raises_at_once(options):
    with pytest.raises(hz.HazariError):
        hz.explorer(**TABLE | options)


def test_a_missing_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(hz.HazariError, match=r'^[^\n]*pip install "\.\[notebook\]"[^\n]*$'):
        hz.explorer()


@pytest.mark.parametrize("name", ["explorer.js", "explorer.css"])
def test_the_page_loads_nothing_and_writes_no_markup(name):
    source = Path(page_files.__file__).with_name(name).read_text(encoding="utf-8")
    assert not re.search(r"https?:|\bimport\b|url\(|fetch\(|innerHTML", source)

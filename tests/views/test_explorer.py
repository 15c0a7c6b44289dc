"""The kernel's side of the explorer, asked as the page asks it."""

import re
import sys
from pathlib import Path

import pytest

import hazari_ai as hz
from hazari_ai._views import explorer as page_files
from hazari_ai._views.phrases import phrases
from tests.support.examples import TEN_CARDS

FOLDER = Path(page_files.__file__).parent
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
    assert answer["yours"]["verdict"].replace("\ufe0e", "").replace("\xa0", " ") == (
        "The big group must be the weakest, but its troy A♠ A♥ A♦ beats your indi 10♠ 7♥ 3♦."
    )
    assert answer["ranked"][0]["groups"][3]["kind"].startswith("trick 4")
    assert explorer.advice.given is None


def test_a_typing_mistake_loses_neither_hand_nor_split(explorer):
    answer = ask(explorer, groups=SPLIT, typed="AS 1X")
    assert "1X" in answer["error"]
    assert explorer.advice.given.big == hz.Group(explorer.advice.hand[at] for at in (6, 9, 11, 12))
    assert ask(explorer, typed="AKQ.J92.T853.764")["cards"][:4] == ["AS", "KS", "QS", "JH"]


@pytest.mark.parametrize("divider", [" | ", "/", ", "])
def test_a_typed_split_keeps_its_groups(explorer, divider):
    text = divider.join(map(" ".join, SPLIT))
    expected = hz.score_partition(SPLIT, top=5, **TABLE)
    assert ask(explorer, typed=text)["yours"]["verdict"].startswith("It loses")
    assert explorer.advice == expected == hz.explorer(text, **TABLE).advice


def test_bars_that_make_no_split_are_remarked_on(explorer):
    answer = ask(explorer, typed="AS KS QS JS | KH 9H 8H 5H | TD 7D 3D | 8C 2C")
    assert "a hand with no split" in answer["error"] and len(answer["cards"]) == 13


def test_the_page_gets_the_reason_as_text_in_its_language(explorer):
    broken = [["AS", "8H", "2C"], ["AH", "7H", "3D"], ["AD", "8C", "5D"], ["KS", "QS", "JS", "TS"]]
    answer = ask(explorer, groups=broken)
    assert answer["yours"]["why"] == explorer.advice.why.text
    assert "the troy of aces" in answer["yours"]["why"] and "natural split" in answer["why"]
    assert "টেক্কার ট্রয়" in ask(explorer, language="bn")["yours"]["why"]


def test_a_new_question_from_the_page_stops_a_training(explorer, tmp_path, monkeypatch):
    monkeypatch.setenv("HAZARI_CACHE", str(tmp_path))
    monkeypatch.setattr("hazari_ai._learning.training._quick_models", {})
    table = {"rules": "free-order", "against": "equilibrium", "cards": TEN_CARDS.split()}
    ask(explorer, number=1, variants=["partnership", "ten-card"], **table)
    assert explorer.advice is None and explorer._news.startswith("Learning these rules")
    assert ask(explorer, number=2, variants=["ten-card"])["question"]["number"] == 2
    assert explorer.advice.rules.name == "free-order,ten-card"
    assert explorer._news == "" and not list(tmp_path.rglob("*.npz"))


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
        {"language": "../en"},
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


def test_the_page_loads_nothing_and_writes_no_markup():
    sources = [path for kind in ("js", "css", "html") for path in FOLDER.rglob(f"*.{kind}")]
    found = (re.search(r"https?:|url\(|innerHTML", path.read_text("utf-8")) for path in sources)
    assert sources and not any(found)


def test_each_language_has_every_phrase_with_the_same_places():
    english, bengali = phrases("en"), phrases("bn")
    assert english.keys() == bengali.keys()
    for key, phrase in english.items():
        assert set(re.findall(r"{\w+}", phrase)) == set(re.findall(r"{\w+}", bengali[key])), key

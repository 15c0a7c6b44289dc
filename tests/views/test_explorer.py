"""The kernel's side of the explorer, asked as its page asks it."""

import re
import sys
import threading

import pytest

import hazari_ai as hz
from hazari_ai._views.phrases import phrases

HAND = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C"
SPLIT = [["TS", "7H", "3D", "2C"], ["8H", "8C", "5D"], ["AS", "AH", "AD"], ["KS", "QS", "JS"]]
FORBIDDEN = "8H 8C 5D | TS 7H 3D | KS QS JS | AS AH AD 2C"
TABLE = {"against": "greedy", "play": "thrifty", "samples": 128, "seed": 5, "threads": 1}


@pytest.fixture
def explorer():
    return hz.explorer(HAND, **TABLE)


def messages(explorer, name, **body):
    """What the page is sent for a question. All of it must come from the thread that asked."""
    sent = []
    explorer.send = lambda message: sent.append((threading.current_thread(), message))
    question = {"id": "1", "name": name, "body": explorer._shown | body}
    explorer._handle_custom_msg(question, [])
    assert {thread for thread, _ in sent} == {threading.current_thread()}
    return [message for _, message in sent]


def ask(explorer, name, **body):
    return messages(explorer, name, **body)[-1]


def show(explorer, **changes):
    explorer.set_state({"_shown": explorer._shown | changes})


def test_it_opens_on_the_best_partition(explorer):
    expected = hz.best_partition(HAND, **TABLE)
    assert ask(explorer, "best", hand=HAND.split())["answer"] == expected.to_dict()
    assert explorer.advice.partitions == expected.partitions


def test_an_own_split_gets_the_figures_of_score_partition(explorer):
    other = [["TS", "7H", "3D", "5D"], ["8H", "8C", "2C"], *SPLIT[2:]]
    ask(explorer, "score", partition=other)  # The next split is then measured on kept deals.
    expected = hz.score_partition(SPLIT, top=5, **TABLE)
    assert ask(explorer, "score", partition=SPLIT)["answer"] == expected.to_dict()
    show(explorer, groups=SPLIT)
    assert explorer.advice == expected == hz.explorer(SPLIT, **TABLE).advice


def test_the_menus_reach_the_evaluator(explorer):
    rules = hz.Rules.parse("traditional", ties="earlier")
    show(explorer, rules=rules.to_dict(), against="balanced", seat=3)
    table = TABLE | {"rules": rules, "against": "balanced", "seat": 3}
    assert explorer.advice.partitions == hz.best_partition(HAND, **table).partitions


def test_a_forbidden_split_is_named_and_keeps_the_advice():
    explorer = hz.explorer(FORBIDDEN, rules="traditional", **TABLE)
    split = ask(explorer, "split", partition=explorer._shown["groups"])["answer"]
    assert split["fault"] and split["kinds"] == ["colour-run", "pair", "indi", "troy"]
    assert explorer.advice.given is None


@pytest.mark.parametrize("divider", [" | ", "/", ", "])
def test_a_typed_split_keeps_its_groups(explorer, divider):
    assert ask(explorer, "read", text=divider.join(map(" ".join, SPLIT)))["answer"] == SPLIT


@pytest.mark.parametrize(("text", "cause"), [("AS 1X", "1X"), ("AS KS | AS", "AS")])
def test_a_typing_mistake_is_named(explorer, text, cause):
    assert cause in ask(explorer, "read", text=text)["error"]


def test_part_of_a_hand_gets_no_advice(explorer):
    show(explorer, cards=["AS"])
    assert explorer.advice is None


def test_a_users_strategy_joins_the_menu_and_the_page_hears_of_the_wait():
    class Mine:
        def arrange(self, view, rng):
            return hz.arrange(view.hand, "greedy", rules=view.rules)

    explorer = hz.explorer(HAND, rules="traditional", against=Mine, samples=4, threads=1)
    *news, reply = messages(explorer, "best", hand=HAND)
    assert explorer._menus["against"][-1] == "Mine" and reply["answer"]["against"] == ["Mine"] * 3
    assert any("slower" in each["news"] for each in news)


def test_the_page_cannot_name_a_file(explorer, tmp_path):
    (strategy := tmp_path / "mine.py").write_text("open(__file__ + '.ran', 'w').close()\n")
    (rules := tmp_path / "mine.toml").write_text('ties = "earlier"\n')
    for against in (f"{strategy}:Mine", f"equilibrium@model={rules}", "expert"):
        assert "menu" in ask(explorer, "best", hand=HAND, against=against)["error"]
    assert ask(explorer, "best", hand=HAND, rules=str(rules))["error"]
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize("options", [{"hand": "AS"}, {"against": "gredy"}, {"seat": 0}], ids=str)
def test_a_wrong_option_raises_at_once(options):
    with pytest.raises(hz.HazariError):
        hz.explorer(**TABLE | options)


def test_a_missing_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(hz.HazariError, match=r'^[^\n]*pip install "\.\[notebook\]"[^\n]*$'):
        hz.explorer()


def test_each_language_has_every_phrase_with_the_same_places():
    english, bengali = phrases("en"), phrases("bn")
    assert english.keys() == bengali.keys()
    for key, phrase in english.items():
        assert set(re.findall(r"{\w+}", phrase)) == set(re.findall(r"{\w+}", bengali[key])), key

"""A user's own class, wherever it comes from and whatever it does."""

import importlib
import pickle
import sys

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._strategies.resolver import Resolver
from tests.support.examples import BASELINES, GREEDY_PARTITION, HAND, TEN_CARDS
from tests.support.plain import greedy_partition
from tests.support.tiers import first_quick

IN_ORDER = GREEDY_PARTITION
BIG_FIRST = "QS JS TS | 8H 8C 7H | 5D 3D 2C | AS AH AD KS"
SOURCE = '''
from __future__ import annotations
from dataclasses import dataclass

@dataclass
class Mine:
    """ভাগ"""
    big_first: bool = False

    def arrange(self, view, rng):
        h = view.hand
        if self.big_first:
            return [h[:4], h[4:7], h[7:10], h[10:]]
        return [h[:3], h[3:6], h[6:9], h[9:]]
'''


class Greedy:
    def arrange(self, view, rng):
        return greedy_partition(view.hand, view.rules)


class Thrifty:
    def play(self, view, rng):
        if not view.table:
            return view.legal[0]
        return ([group for group in view.legal if view.would_take(group)] or view.legal)[-1]


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_strategy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(SOURCE, encoding="utf-8")
    importlib.invalidate_caches()
    yield
    for name in ("mine", "neighbour"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    "text", ["./mine.py:Mine", "mine.py:Mine", "mine:Mine", "mine:Mine/random"]
)
def test_a_class_from_a_file_or_module(text):
    assert str(hz.arrange(HAND, text)) == IN_ORDER


@pytest.mark.parametrize("folder", ["my strategies", "greedy", "me@home", "a.py", "তাস"])
def test_a_file_in_any_folder(tmp_path, folder):
    path = tmp_path / folder / "own.py"
    path.parent.mkdir()
    path.write_text(SOURCE, encoding="utf-8")
    assert str(hz.arrange(HAND, f"{path}:Mine@big_first=true/thrifty")) == BIG_FIRST
    assert str(hz.arrange(HAND, f"./{folder}/own.py:Mine")) == IN_ORDER


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "saved.py").write_text(SOURCE, encoding=encoding, newline="\r\n")
    assert str(hz.arrange(HAND, "./saved.py:Mine")) == IN_ORDER


def test_a_file_can_import_its_neighbours(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "neighbour.py").write_text(SOURCE, encoding="utf-8")
    (tmp_path / "own" / "short.py").write_text("from neighbour import Mine")
    assert str(hz.arrange(HAND, "./own/short.py:Mine")) == IN_ORDER


def test_an_edited_file_is_read_again_and_has_a_new_hash(tmp_path):
    before = Resolver(hz.Rules()).strategy("./mine.py:Mine").fingerprints
    (tmp_path / "mine.py").write_text(SOURCE.replace("False", "True"), encoding="utf-8")
    assert str(hz.arrange(HAND, "./mine.py:Mine")) == BIG_FIRST
    assert Resolver(hz.Rules()).strategy("./mine.py:Mine").fingerprints != before


def test_a_pickled_strategy_needs_no_file(tmp_path):
    sent = pickle.dumps(Resolver(hz.Rules()).strategy("./mine.py:Mine@big-first=true"))
    (tmp_path / "mine.py").unlink()
    assert str(hz.arrange(HAND, pickle.loads(sent))) == BIG_FIRST


@pytest.mark.parametrize("given", [Greedy, Greedy(), (Greedy, Thrifty), (Greedy(), "random")])
def test_a_class_an_object_or_a_pair(given):
    assert str(hz.arrange(HAND, given)) == GREEDY_PARTITION


def test_an_object_is_copied_so_it_remembers_nothing():
    class Counting(Greedy):
        calls = 0

        def arrange(self, view, rng):
            self.calls += 1
            assert self.calls == 1
            return super().arrange(view, rng)

    counting = Counting()
    hz.best_partition(TEN_CARDS, rules="ten-card", against=counting, play="thrifty", samples=4)
    assert counting.calls == 0


@pytest.mark.parametrize(
    "rules", first_quick(["ten-card", "ten-card,partnership,bust,troy-bonus,ties=earlier"])
)
def test_python_copies_of_the_baselines_get_the_same_figures(rules):
    partition = hz.arrange(TEN_CARDS, "greedy", rules=rules)
    options = {"rules": rules, "samples": 24, "seed": 3}
    compiled = hz.score_partition(partition, **BASELINES, **options).partitions[0]
    for against, play in ((Greedy, "thrifty"), ((Greedy, Thrifty), Thrifty)):
        plain = hz.score_partition(partition, against=against, play=play, **options).partitions[0]
        for figure in ("points", "stderr", "win_chances", "group_points"):
            assert getattr(plain, figure) == getattr(compiled, figure)


class Raiser:
    def arrange(self, view, rng):
        return 1 / 0


class LazyRaiser:
    def arrange(self, view, rng):
        yield view.hand[:3]
        raise KeyError("lost")


class Quitter:
    def arrange(self, view, rng):
        sys.exit(0)


class Silent:
    def arrange(self, view, rng):
        pass


class Forger:
    def arrange(self, view, rng):
        return IN_ORDER.replace("2C", "2S")


class Short:
    def arrange(self, view, rng):
        return [view.hand[:3], view.hand[3:6], view.hand[9:]]


class Forbidden:
    def arrange(self, view, rng):
        return BIG_FIRST


CAUSES = {
    Raiser: r"ZeroDivisionError.*test_users.py, line \d+",
    LazyRaiser: "KeyError",
    Quitter: "SystemExit",
    Silent: "None",
    Forger: "other cards",
    Short: "3, 3, 4",
    Forbidden: "must be the weakest",
}


@pytest.mark.parametrize("faulty", CAUSES)
def test_a_fault_names_the_strategy_and_the_hand(faulty):
    with pytest.raises(hz.StrategyError, match=CAUSES[faulty]) as raised:
        hz.arrange(HAND, faulty, rules="traditional")
    message = str(raised.value)
    assert f"'{faulty.__name__}'" in message and HAND in message and "\n" not in message


@pytest.mark.parametrize(
    "move",
    [
        lambda view: view.partition.big,
        lambda view: view.partition.small[0],
        lambda view: view.table[0] if view.table else view.legal[0],
        lambda view: 0,
        lambda view: view.legal[9],
    ],
)
def test_an_illegal_move_names_the_player_and_the_hand(move):
    class Cheat:
        def play(self, view, rng):
            return move(view)

    with pytest.raises(hz.StrategyError, match=r"'Cheat' .* with the hand( \w\w){13}$"):
        hz.check_strategy(Cheat, rules="free-order")


def test_cards_that_went_through_numpy_are_cards():
    class Shuffler:
        def arrange(self, view, rng):
            cards = rng.permutation(view.hand)
            return [cards[:3], cards[3:6], cards[6:9], cards[9:]]

        def play(self, view, rng):
            return rng.choice(view.legal) if view.table else view.legal[0]

    assert str(hz.arrange(HAND, Shuffler).hand) == HAND
    hz.check_strategy(Shuffler, rules="free-order", deals=4)


@pytest.mark.parametrize(
    ("text", "source", "cause"),
    [
        ("./gone.py:Mine", "", "gone.py"),
        ("./mine.py:Mien", "", "no class 'Mien'; .*Mine"),
        ("./mine.py:Mine@risk=1", "", "risk"),
        ("greedy/./mine.py:Mine", "", "no method play"),
        ("no_such_module:Mine", "", "no_such_module"),
        ("./own.py:Mine", "class Mine(:", "SyntaxError.*line 1"),
        ("./own.py:Mine", "\nimport no_such_module", "no_such_module.*own.py, line 2"),
        ("./own.py:Mine", "class Mine:\n def play(self, view, rng): ...", "needs an arranger"),
    ],
)
def test_a_class_that_cannot_be_used_says_why(tmp_path, text, source, cause):
    (tmp_path / "own.py").write_text(source)
    with pytest.raises(hz.StrategyError, match=cause):
        hz.arrange(HAND, text)


def test_conformance_shows_a_class_whole_matches():
    seen = []

    class Watcher(Greedy, Thrifty):
        def arrange(self, view, rng):
            seen.append(view)
            return super().arrange(view, rng)

    hz.check_strategy(Watcher, deals=6)
    assert {view.rules.cards for view in seen} == {10, 13}
    assert {view.rules.order for view in seen} == {"free", "descending"}
    assert {view.place for view in seen} == {1, 2, 3, 4}
    assert any(view.history for view in seen)
    for view in seen:
        assert view.totals == tuple(sum(d.scores[at] for d in view.history) for at in range(4))


def test_conformance_finds_chance_that_is_not_from_the_generator():
    elsewhere = np.random.default_rng(0)

    class Unseeded:
        def play(self, view, rng):
            return view.legal[elsewhere.integers(len(view.legal))]

    with pytest.raises(hz.StrategyError, match="chose differently"):
        hz.check_strategy(Unseeded)


def test_conformance_finds_a_class_that_knows_only_one_preset():
    hz.check_strategy("./mine.py:Mine", rules="free-order")
    with pytest.raises(hz.StrategyError, match="must be the weakest"):
        hz.check_strategy("./mine.py:Mine")

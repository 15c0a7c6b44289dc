"""The grammar `ARRANGER@option=value/PLAYER@option=value`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hazari_ai as hz
from hazari_ai._strategies.resolver import Resolver
from hazari_ai._strategies.strategy_text import check_names, option_value, parse_strategy


def parts(text):
    tree = parse_strategy(text)
    return [(role.where, role.name, role.options) for role in (tree.arranger, tree.player) if role]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Greedy ", [("", "greedy", {})]),
        ("random/strongest-first", [("", "random", {}), ("", "strongest-first", {})]),
        (
            "monte-carlo@samples=256@against=greedy",
            [("", "monte-carlo", {"samples": "256", "against": "greedy"})],
        ),
        (
            "monte-carlo@against=greedy/thrifty",
            [("", "monte-carlo", {"against": "greedy"}), ("", "thrifty", {})],
        ),
        ("./mine.py:Mine@risk=0.3", [("./mine.py", "Mine", {"risk": "0.3"})]),
        (
            "./mine.py:Mine@risk=.5/thrifty",
            [("./mine.py", "Mine", {"risk": ".5"}), ("", "thrifty", {})],
        ),
        ("./a/b.py:A/../c.py:B", [("./a/b.py", "A", {}), ("../c.py", "B", {})]),
        ("greedy//srv/c.py:B", [("", "greedy", {}), ("/srv/c.py", "B", {})]),
        ("greedy/bots.mine:B@n=2", [("", "greedy", {}), ("bots.mine", "B", {"n": "2"})]),
        ("bots.mine:A/./c.py:B", [("bots.mine", "A", {}), ("./c.py", "B", {})]),
        ("bots/mine.py:A", [("bots/mine.py", "A", {})]),
        (r"C:\My Bots\mine.py:A/thrifty", [(r"C:\My Bots\mine.py", "A", {}), ("", "thrifty", {})]),
        (
            "equilibrium@model=runs/v1.2/model.npz/thrifty",
            [("", "equilibrium", {"model": "runs/v1.2/model.npz"}), ("", "thrifty", {})],
        ),
        (
            "monte-carlo@against=./a/b.py:B@samples=8",
            [("", "monte-carlo", {"against": "./a/b.py:B", "samples": "8"})],
        ),
    ],
)
def test_text_is_split_into_roles_and_options(text, expected):
    assert parts(text) == expected


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("expert@against=(greedy@noise=0.1)", "expert", {"against": "greedy@noise=0.1"}),
        ("expert@against=(greedy/random)", "expert", {"against": "greedy/random"}),
        ("expert@against=(mix@(a@b=1)=2@c=1)", "expert", {"against": "mix@(a@b=1)=2@c=1"}),
        (
            "expert@against=club/t.json@aim=points",
            "expert",
            {"against": "club/t.json", "aim": "points"},
        ),
        ("mix@(greedy/random)=2@easy=.5", "mix", {"greedy/random": "2", "easy": ".5"}),
        ("table.json", "profile", {"file": "table.json"}),
        (
            "../a b/v1.2/T.JSON@player=Rina",
            "profile",
            {"file": "../a b/v1.2/T.JSON", "player": "Rina"},
        ),
        (r"C:\Club (old)\t.json", "profile", {"file": r"C:\Club (old)\t.json"}),
        (
            "profile@file=club/t.json@player=রিনা",
            "profile",
            {"file": "club/t.json", "player": "রিনা"},
        ),
        ("profile@file=(a@b/t)@player=(x/y)", "profile", {"file": "a@b/t", "player": "x/y"}),
    ],
)
def test_brackets_and_profiles_are_read_with_or_without_a_player(text, name, options):
    assert parts(text) == [("", name, options)]
    assert parts(f"{text}/thrifty") == [("", name, options), ("", "thrifty", {})]


# The expected parts are what the first release read.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("easy/bot.py:Bot", [("easy/bot.py", "Bot", {})]),
        ("mix/bot.py:Bot/random", [("mix/bot.py", "Bot", {}), ("", "random", {})]),
        ("greedy/bot.py:Bot", [("greedy/bot.py", "Bot", {})]),
        ("./bot.py:Bot@noise=0.1", [("./bot.py", "Bot", {"noise": "0.1"})]),
        ("./bot.py:Bot@shape=(3)", [("./bot.py", "Bot", {"shape": "(3)"})]),
        ("bots:Bot@a=(1@b=2)", [("bots", "Bot", {"a": "(1", "b": "2)"})]),
        ("bots:Bot@data=t.json/random", [("bots", "Bot", {"data": "t.json"}), ("", "random", {})]),
        ("bots.json:Bot", [("bots.json", "Bot", {})]),
        ("equilibrium@model=(old)/m.npz", [("", "equilibrium", {"model": "(old)/m.npz"})]),
    ],
)
def test_released_text_keeps_its_meaning(text, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("easy", "mix", "greedy"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").touch()
    assert parts(text) == expected


@pytest.mark.parametrize("player", ["", "/thrifty", "/./my.bots/bot.py:Bot"])
@pytest.mark.parametrize("path", ["/data/a.b/runs/model.npz", "me.too/.cache/x.y/model.npz"])
def test_a_dot_in_a_folders_name_does_not_end_a_path(path, player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if player.endswith("Bot"):  # only the disk can tell where this path ends
        (tmp_path / (path := path.lstrip("/"))).parent.mkdir(parents=True)
        (tmp_path / path).touch()
    first, *rest = parts(f"equilibrium@model={path}{player}")
    assert first == ("", "equilibrium", {"model": path}) and len(rest) == bool(player)


@pytest.mark.parametrize("name", ["easy", "greedy"])
def test_an_arranger_takes_a_users_player_where_no_folder_has_its_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert parts(f"{name}/bot.py:Bot") == [("", name, {}), ("bot.py", "Bot", {})]


def test_noise_and_brackets_reach_a_users_class_as_typed(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n"
        "    def __init__(self, **options): self.options = options\n"
        "    def arrange(self, view, rng): pass\n"
    )
    strategy = Resolver(hz.Rules()).strategy(f"{tmp_path / 'bot.py'}:Bot@noise=7@shape=(3)")
    assert strategy.arranger.new().options == {"noise": 7, "shape": "(3)"}


def test_options_reach_a_class_as_numbers_truths_or_text():
    values = [option_value(text) for text in ("3", "-0.5", "1e3", "True", "false", "bold")]
    assert repr(values) == "[3, -0.5, 1000.0, True, False, 'bold']"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("greedy/thrify", "did you mean 'thrifty'"),
        ("thrifty", "as in greedy/thrifty"),
        ("greedy/thrifty/random", "too many"),
        ("greedy@samples=3", "no option 'samples'"),
        ("monte-carlo@sample=3", "did you mean 'samples'"),
        ("monte-carlo@samples", "@name=value"),
        ("monte-carlo@samples=0/thrifty", "samples must be from 1"),
        ("monte-carlo@samples=many/thrifty", "whole number"),
        ("greedy@noise=1.5", "share from 0 to 1"),
        ("greedy@noise=nan", "share from 0 to 1"),
        ("expert@noise=0.1", "no option 'noise'"),
        ("expert@learn=maybe", "true or false"),
        ("expert@against=(gredy@noise=0.1)", "did you mean 'greedy'"),
        ("mix", "weighted strategies"),
        ("mix@gredy=1", "did you mean 'greedy'"),
        ("mix@(greedy@noise=0.1=1", "@name=value"),
        ("mixed@greedy=1", "no option 'greedy'"),
        ("profile@player=Rina", "needs its file"),
        ("./mine.py", "file.py:Class"),
        ("", "cannot read"),
        pytest.param("x" * 5000, "at most", id="too-long"),
    ],
)
def test_wrong_text_says_what_was_expected(text, cause):
    with pytest.raises(hz.HazariError, match=cause):
        Resolver(hz.Rules()).strategy(text)


@pytest.mark.parametrize("name", ["random", "greedy"])
def test_the_baselines_usual_player_is_thrifty(name):
    assert Resolver(hz.Rules()).strategy(name).player.name == "thrifty"


PIECES = ["greedy", "expert", "thrifty", "samples", "model", "m.py", "A", "8", *"/@=:.,\\ ~\n"]
PIECES += ["mix@", "easy", "noise", "t.json", "(", ")"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        check_names(text)
    except hz.StrategyError:
        return
    assert all(parse_strategy(each).arranger.name for each in text.split(","))

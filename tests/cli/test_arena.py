"""`hazari match`, `tournament` and `sweep`: their output, their files and their refusals."""

from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.figure import Figure

import hazari_ai as hz
from tests.support.arena import quick_first

TABLE = ["greedy", "random", "peaks", "random"]
MATCH = "match " + " ".join(TABLE)


def test_json_has_the_promised_fields(hazari):
    data = hazari("match", *TABLE, "--matches", 40, "--json").json
    assert data == hz.match(TABLE, matches=40).to_dict()
    assert (data["matches"], data["unfinished"]) == (40, 0)
    assert data["deals_per_match"] == data["deals"] / 40
    assert [player["strategy"] for player in data["players"]] == TABLE
    for player in data["players"]:
        for name in ("points_per_deal", "win_rate"):
            assert player[f"{name}_ci"][0] <= player[name] <= player[f"{name}_ci"][1]
    data = hazari("match", *TABLE, "--deals", 40, "--json").json
    assert data["deals"] == 40 and not {"matches", "unfinished", "deals_per_match"} & set(data)
    assert "win_rate" not in data["players"][0]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"{MATCH} --matches 40", "1: greedy over 3: peaks"),
        ("tournament greedy random --deals 40", "1. greedy"),
        ("tournament greedy+peaks random --rules partnership --matches 8", "1. greedy+peaks"),
        ("sweep greedy --vary ties=later,earlier --against peaks --deals 40", ", fresh"),
    ],
)
def test_text_repeats_and_times_stay_out_of_it(hazari, command, words):
    first, second = (hazari(*command.split(), "--threads", threads) for threads in (1, 2))
    assert first.status == 0 and first.out == second.out and words in first.out
    assert "time a decision" in first.err


def test_a_raw_deal_is_replayed_by_its_number(hazari, tmp_path, monkeypatch):
    monkeypatch.setattr("hazari_ai._arena.results.ArenaResult.plots", [])
    command = ["tournament", "greedy", "random/random", "--matches", 8, "--seed", 5]
    hazari(*command, "--raw", "--out", tmp_path)
    rows = pd.read_csv(tmp_path / "deals.csv").query("deal == 21002")
    record = tmp_path / "match.json"
    deal = hazari(*command, "--replay", 21002, "--json", "--record", record).json
    assert (deal["scores"], deal["players"]) == (list(rows.score), list(rows.strategy))
    assert hz.MatchRecord.load(record).deals[2].scores == tuple(rows.score)
    assert "Trick 4" in hazari(*command, "--replay", 21002).out


@pytest.mark.slow
def test_a_folder_has_tables_and_plots_in_which_names_stay_text(tmp_path):
    class Named:
        name = r"=$\frac$<b>"

        def arrange(self, view, rng):
            return hz.arrange(view.hand, strategy="peaks")

    hz.tournament(
        [Named, "greedy"], rules="target=100", matches=8, threads=1, out=tmp_path, raw=True
    )
    for name in ("standings", "cross_table", "scores", "race", "timings", "deals"):
        assert set(pd.read_csv(tmp_path / f"{name}.csv").strategy) == {"greedy", f"'{Named.name}"}
    for name in ("win_rates", "points", "cross_table", "scores", "race"):
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert Named.name in "".join(
            ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext()
        )


@pytest.mark.parametrize("size", quick_first(1, [{"matches": 1}, {"deals": 8}]))
def test_every_plot_draws_on_the_given_axis(size):
    for result in (
        hz.match(TABLE, **size),
        hz.tournament(TABLE[:2], rules="partnership", **size),
        hz.sweep("greedy", "target=100,300", against="random", **size),
        hz.sweep("greedy", ["rules=short,partnership", "ties=later"], against="random", **size),
    ):
        for kind in result.plots:
            ax = Figure().add_subplot()
            assert result.plot(ax, kind) is ax and ax.has_data()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("match greedy greedy greedy", "four strategies; 3 given"),
        ("match greedy gredy greedy greedy", "did you mean 'greedy'"),
        ("match greedy+peaks random", "needs the rules 'partnership'"),
        (f"{MATCH} --matches 0", "matches must be from 1"),
        (f"{MATCH} --deals 99999999999", "deals must be from 1"),
        (f"{MATCH} --matches 4 --deals 4", "not both"),
        (f"{MATCH} --precision 2", "share of matches"),
        (f"{MATCH} --precision nan --deals 4", "points a deal"),
        (f"{MATCH} --raw", "--out"),
        (f"{MATCH} --threads 0", "threads"),
        (f"{MATCH} --seed -1", "seed"),
        (f"{MATCH} --scheduler 8786", "tcp://HOST:PORT"),
        (f"{MATCH} --replay 999", "no deal 999"),
        (f"{MATCH} --record no/such/folder.json", "no folder"),
        ("tournament greedy", "2 to 50"),
        ("tournament greedy Greedy", "twice"),
        ("sweep greedy --vary target", "NAME=A,B,C"),
        ("sweep greedy --vary target=5,05", "twice"),
        ("sweep greedy --vary target=1 --vary target=10", "varied twice"),
        ("sweep greedy --vary rules=traditional,bast", "did you mean 'bust'"),
        ("sweep greedy --vary rules=(bust,traditional)", "put the preset first"),
        (f"{MATCH} --deals 4 --deals-from deals.txt", "not both"),
        ("sweep greedy --vary traget=1,2", "did you mean 'target'"),
        ("sweep greedy --vary ties=first", "ties"),
    ],
)
def test_bad_input(hazari, command, words):
    assert words in hazari(*command.split()).refusal

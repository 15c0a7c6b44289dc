"""Folders: resuming, extending, and never mixing two runs."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import hazari_ai as hz
from hazari_ai._arena.store import open_store
from tests.support.arena import COMMAND, SHUFFLER, results_in, started, wait_until

FIXTURE = Path(__file__).parents[1] / "fixtures" / "run_v1"
ENTRIES = ["greedy", "random"]

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_files(tmp_path):
    table, broken = ["random/random", "greedy", "peaks", "random"], tmp_path / "broken"
    flags = ["--deals", 24_000, "--threads", 1, "--raw", "--out", broken]
    with started(*COMMAND, "match", *table, *flags):
        wait_until((broken / "tally.json").exists)
    assert not (broken / "standings.csv").exists()
    with (broken / "deals.csv").open("a") as rows:
        rows.write("17,4,0,half a row")
    for folder in (broken, tmp_path / "whole"):
        hz.match(table, deals=24_000, out=folder, raw=True)
    assert results_in(broken) == results_in(tmp_path / "whole")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("short", "long"),
    [({"matches": 20}, {"matches": 52}), ({"matches": 440}, {"precision": 0.02})],
)
def test_more_matches_extend_a_run(tmp_path, short, long):
    for folder, terms in (("extended", short), ("extended", long), ("whole", long)):
        hz.sweep(
            "greedy/random",
            "target=100,200",
            against="greedy",
            out=tmp_path / folder,
            raw=True,
            **terms,
        )
    assert results_in(tmp_path / "extended") == results_in(tmp_path / "whole")


def test_ctrl_c_keeps_what_was_played(tmp_path, monkeypatch):
    from hazari_ai._arena import running

    play, asked = running.play_chunk, []

    def interrupted(plan, raw, blocks):
        asked.append(blocks.start)
        if len(asked) == 4:
            raise KeyboardInterrupt
        return play(plan, raw, blocks)

    monkeypatch.setattr("hazari_ai._arena.running._blocks_per_chunk", lambda *_: 1)
    monkeypatch.setattr(running, "play_chunk", interrupted)
    with pytest.raises(KeyboardInterrupt):
        hz.tournament(ENTRIES, matches=20, threads=1, out=tmp_path)
    for _ in range(2):
        result = hz.tournament(ENTRIES, matches=20, threads=1, out=tmp_path)
    assert asked == [0, 1, 2, 3, 3, 4] and result.blocks == 5
    assert "greedy" in set(pd.read_csv(tmp_path / "timings.csv").strategy)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed: 0 there, 1 here"),
        ({"rules": "short"}, "target: 1000 there"),
        ({"strategies": ["greedy", "peaks"]}, "different run"),
        ({"matches": None, "deals": 8}, "unit: 'matches' there"),
        ({"raw": True}, "raw: False there"),
        ({"matches": 4}, "already holds 8 matches"),
    ],
)
def test_another_run_is_refused(tmp_path, change, message):
    terms = {"strategies": ENTRIES, "matches": 8, "out": tmp_path}
    hz.tournament(**terms)
    before = results_in(tmp_path)
    with pytest.raises(hz.FileError, match=message):
        hz.tournament(**terms | change)
    assert results_in(tmp_path) == before


def test_a_strategy_file_may_change_only_until_it_has_a_result(tmp_path, shuffler):
    def play(source):
        (tmp_path / "mine.py").write_text(source)
        hz.tournament([shuffler, "greedy"], deals=4, threads=1, out=tmp_path / "run")

    with pytest.raises(hz.StrategyError):
        play(SHUFFLER.replace("rng.random()", "rng.radnom()"))
    play(SHUFFLER)
    with pytest.raises(hz.FileError, match="Shuffler' has changed"):
        play(SHUFFLER.replace("1.0", "0.5"))


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("tally.json", lambda text: text[:100], "damaged"),
        ("tally.json", lambda text: text.replace('"values":[2,', '"values":[3,'), "damaged"),
        ("run.json", lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        ("run.json", lambda text: "[]", "damaged"),
        ("run.json", lambda text: text.replace(hz.__version__, "0.0.0"), "made by hazari_ai 0.0.0"),
        ("deals.csv", lambda text: text[:100], "lost rows"),
    ],
)
def test_a_damaged_folder_is_left_alone(tmp_path, name, damage, message):
    hz.tournament(ENTRIES, matches=8, out=tmp_path, raw=True)
    (tmp_path / name).write_text(damage((tmp_path / name).read_text()))
    before = results_in(tmp_path)
    with pytest.raises(hz.FileError, match=message):
        hz.tournament(ENTRIES, matches=16, out=tmp_path, raw=True)
    assert results_in(tmp_path) == before


def test_other_files_are_never_overwritten(tmp_path):
    (tmp_path / "standings.csv").write_text("mine")
    with pytest.raises(hz.FileError, match=r"holds standings\.csv"):
        hz.tournament(ENTRIES, matches=4, out=tmp_path)
    with pytest.raises(hz.FileError, match="is a file"):
        hz.tournament(ENTRIES, matches=4, out=tmp_path / "standings.csv")
    assert results_in(tmp_path) == {"standings.csv": b"mine"}


def test_two_runs_cannot_share_a_folder(tmp_path):
    with open_store(tmp_path, {"raw": False}), pytest.raises(hz.FileError, match="in use"):
        hz.tournament(ENTRIES, matches=4, out=tmp_path)


def cut_to_possible(frame):
    """The first release let intervals pass what is possible."""
    most = {"win_rate": 1, "points_per_deal": 360, "tricks_per_deal": 4}
    for column in frame.filter(regex="_(low|high)$"):
        name = column.rpartition("_")[0].removeprefix("mixed_")
        top = frame.measure.map(most) if name == "difference" else most.get(name, 1)
        frame[column] = frame[column].clip(-top if name == "difference" else 0, top)
    return frame


def test_a_folder_of_the_first_release_opens_whole(tmp_path):
    old = shutil.copytree(FIXTURE, tmp_path / "old")
    result = hz.tournament(ENTRIES, rules="target=200", matches=8, out=old, raw=True)
    for name in ("standings", "cross_table", "differences", "scores", "race", "deals"):
        stored = cut_to_possible(pd.read_csv(FIXTURE / f"{name}.csv"))
        opened = result.to_frame(name)[stored.columns]
        pd.testing.assert_frame_equal(opened, stored, check_dtype=False)
    # That release counted the payoffs only of those alone in a duel.
    assert list(result.to_frame("payoffs").seats) == [1, 1]


@pytest.mark.parametrize("name", ["run_v1_payoffs", "run_v2"])
def test_stored_payoffs_open_whole(tmp_path, name):
    old = shutil.copytree(FIXTURE.with_name(name), tmp_path / "old")
    stored = pd.read_csv(old / "payoffs.csv")
    opened = hz.tournament(ENTRIES, deals=8, out=old).to_frame("payoffs")
    pd.testing.assert_frame_equal(opened, stored, check_dtype=False)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_sweep_of_an_earlier_release_opens_though_its_models_are_gone(tmp_path, release):
    fixture = FIXTURE.with_name(f"sweep_{release.replace('.', '_')}")
    terms = {
        "against": "equilibrium",
        "raw": True,
        "out": shutil.copytree(fixture, tmp_path / "old"),
    }
    with pytest.warns(UserWarning, match=f"strategies of release {release}"):
        result = hz.sweep("greedy", "ties=later,earlier", deals=8, **terms)
    for name in ("sweep", "deals"):
        stored = cut_to_possible(pd.read_csv(fixture / f"{name}.csv"))
        opened = result.to_frame(name)[stored.columns]
        pd.testing.assert_frame_equal(opened, stored, check_dtype=False)
    with pytest.warns(UserWarning), pytest.raises(hz.FileError, match="install that release"):
        hz.sweep("greedy", "ties=later,earlier", deals=12, **terms)

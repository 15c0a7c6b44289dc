"""`best_partitions` and `hazari best --out`: a row a hand, written as it goes, and resumed."""

import csv
from pathlib import Path

import pandas as pd
import pytest

import hazari_ai as hz
from hazari_ai._advice import batches
from hazari_ai._base.files import lock_file
from hazari_ai._formats import data_set
from hazari_ai._version import __version__
from tests.support.examples import BASELINE_FLAGS, BASELINES, HAND, TEN_CARDS

FIXTURE = Path(__file__).parents[1] / "fixtures" / "data_set_v1.csv"
OPTIONS = BASELINES | {"rules": "ten-card", "samples": 32}
FLAGS = (*BASELINE_FLAGS, "--rules", "ten-card", "--samples", 32)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


@pytest.fixture
def run(hazari, path):
    return lambda *more: hazari("best", "--random", 3, *FLAGS, "--out", path, *more)


def test_a_row_is_the_advice_for_its_hand_and_its_options_repeat_it():
    options = {"against": "greedy,peaks,greedy", "totals": [900, 0, 850, 0], "seat": 2, "seed": 5}
    row = hz.best_partitions([HAND], rules="traditional,ties=earlier", samples=32, **options).loc[0]
    names = ("rules", "against", "play", "seat", "totals", "samples", "top", "seed")
    advice = hz.best_partition(row.hand, **{name: row[name] for name in names})
    best, second, *_ = advice.partitions
    assert (row.partition, row.points, row.stderr) == (str(advice.best), best.points, best.stderr)
    assert (row.big_group, row.first_category) == (str(advice.best.groups[3]), "troy")
    assert (row.second_win_chance, row.match_chance) == (best.win_chances[1], best.match_chance)
    assert (row.runner_up, row.runner_up_loss) == (str(second.partition), second.match_behind)


def test_the_command_writes_the_rows_that_python_returns(run, path):
    assert "3 rows" in run("--threads", 2).out
    frame = hz.best_partitions(3, **OPTIONS)
    stored = pd.read_csv(path, dtype=frame.dtypes.to_dict())
    pd.testing.assert_frame_equal(stored, frame, rtol=1e-12)
    assert frame.hand[2] == str(hz.random_hand(rules="ten-card", number=2))
    assert frame.third_group.isna().all() and frame.big_group.notna().all()
    assert [each.name for each in path.parent.iterdir()] == ["out.csv"]


def test_a_run_cut_anywhere_resumes_to_the_same_bytes(run, path):
    run()
    whole = path.read_bytes()
    ends = [at + 1 for at, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (0, 9, *(end + step for end in ends for step in (-1, 0, 4, 90))):
        path.write_bytes(whole[:cut])
        assert run().status == 0 and path.read_bytes() == whole, cut


def test_rows_are_written_as_they_come_and_not_worked_out_twice(path, monkeypatch):
    expected, answer_of, asked = hz.best_partitions(3, **OPTIONS), batches._answer_of, []

    def stopping_once(advice):
        asked.append(path.read_text().count("\n") if path.exists() else 0)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return answer_of(advice)

    monkeypatch.setattr(batches, "_answer_of", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        hz.best_partitions(3, out=path, threads=1, **OPTIONS)
    resumed = hz.best_partitions(3, out=path, threads=1, **OPTIONS)
    pd.testing.assert_frame_equal(resumed, expected, check_exact=True)
    assert asked == [0, 2, 3, 3]


@pytest.mark.parametrize(
    ("change", "flags", "words"),
    [
        (None, ("--seed", 1), "other options (seed: '0' there, '1' here)"),
        (None, ("--set", "ties=earlier"), "other options (rules"),
        (None, ("--against", "peaks"), "other options (against"),
        (None, ("--random", 1), "a hand that was not given"),
        (lambda data: data[:-40], ("--random", 2), "would not write"),
        (lambda data: data.replace(b"\n2,,", b"\n2,x,"), (), "with the id 'x'"),
        (lambda data: data.replace(__version__.encode() + b",h", b"0.0.1,h"), (), "'0.0.1'"),
        (lambda data: data.replace(b"set,1\n", b"set,2\n"), (), "version 2 is newer"),
        (lambda data: b"a,format,version\n0,hazari-data-set,2\n", (), "version 2 is newer"),
        (lambda data: data.replace(b"\n2,,", b"\n2,"), (), "damaged at line 3"),
        (lambda data: data.replace(b"\n", b"\r\n"), (), "saved by another program"),
        (lambda data: data + b"my note", ("--random", 4), "would not write"),
        (lambda data: b"id,hand\n1,AS\n", (), "not a data set of ours"),
        (lambda data: b"\xff\x00 no line end", (), "not a data set of ours"),
    ],
)
def test_a_file_of_another_run_is_refused_untouched(run, path, change, flags, words):
    run()
    path.write_bytes(before := change(path.read_bytes()) if change else path.read_bytes())
    assert words in run(*flags).refusal and path.read_bytes() == before


def test_a_changed_strategy_file_is_refused(run, tmp_path):
    mine = tmp_path / "mine.py"
    code = "class Mine:\n    def play(self, view, rng):\n        return view.legal[{}]\n"
    flags = ("--random", 1, "--samples", 1, "--threads", 1, "--play", f"{mine}:Mine")
    mine.write_text(code.format(0))
    assert run(*flags).status == 0
    mine.write_text(code.format(-1))
    assert "files have changed" in run(*flags).refusal


def test_a_second_writer_is_kept_out(run, path):
    with lock_file(path):
        assert "being written by another run" in run().refusal
    assert not path.exists() and run().status == 0


def test_ids_stay_text_and_bad_lines_are_reported_each_time(hazari, path, tmp_path):
    hands = tmp_path / "hands.csv"
    hands.write_text(f"id,hand\n007,{TEN_CARDS}\nbad,AS AS\n=1+1,{TEN_CARDS}\n")
    for _ in range(2):
        ran = hazari("best", "--file", hands, *FLAGS, "--out", path, "--json")
        assert ran.status == 2 and "hazari: line 3:" in ran.err and '"rows": 2' in ran.out
    rows = csv.DictReader(path.read_text().splitlines())
    assert [(row["line"], row["id"]) for row in rows] == [("2", "007"), ("4", "'=1+1")]
    with pytest.warns(UserWarning, match="line 3:"):
        assert list(hz.best_partitions(hands, out=path, **OPTIONS).id) == ["007", "=1+1"]


@pytest.mark.parametrize("after", ["abcd", "bacd", "acd", "adcab", "a-bcd"])
def test_a_corrected_hands_file_needs_only_its_new_rows(hazari, path, tmp_path, monkeypatch, after):
    hands, fresh, asked = tmp_path / "hands.csv", tmp_path / "fresh.csv", []
    rows = {
        name: f"{name},{hz.random_hand(rules='ten-card', number=number)}"
        for number, name in enumerate("abcd")
    }
    rows |= {"?": "b,AS AS", "-": ""}

    def write(names, out):
        hands.write_text("\n".join(["id,hand", *(rows[name] for name in names)]))
        return hazari("best", "--file", hands, *FLAGS, "--threads", 1, "--out", out).status

    assert (write("a?cd", path), write(after, fresh)) == (2, 0)
    answer_of = batches._answer_of
    monkeypatch.setattr(batches, "_answer_of", lambda each: asked.append(1) or answer_of(each))
    assert write(after, path) == 0 and path.read_bytes() == fresh.read_bytes()
    assert len(asked) == len(after.replace("-", "")) - 3


def test_an_id_with_a_line_break_can_be_resumed(path):
    for _ in range(2):
        frame = hz.best_partitions(pd.Series({'a,\n"b': TEN_CARDS}), out=path, **OPTIONS)
        assert list(frame.id) == ['a,\n"b'] and path.read_text().count("\n") == 2


def test_the_first_version_still_opens(path, monkeypatch):
    path.write_text(FIXTURE.read_text(), newline="\n")  # a checkout may change the line ends
    stored = pd.read_csv(FIXTURE)
    monkeypatch.setattr(data_set, "__version__", stored.hazari_ai[0])
    monkeypatch.setattr(batches, "_answer_of", None)
    frame = hz.best_partitions(2, out=path, against="greedy", play="thrifty", samples=64)
    assert list(frame.points) == pytest.approx(list(stored.points))


@pytest.mark.parametrize(
    ("hands", "words"),
    [([TEN_CARDS, "AS"], "hand 2: "), (0, "hands must be"), (None, "a list"), (True, "whole")],
)
def test_bad_hands_are_refused_before_any_work(hands, words, path):
    with pytest.raises(hz.HazariError, match=words):
        hz.best_partitions(hands, out=path, **OPTIONS)
    assert not path.exists()


def test_out_is_for_many_hands_and_a_csv_file(hazari, run, path):
    assert "--file or --random" in hazari("best", HAND, "--out", path).refusal
    assert "--tables" in run("--tables").refusal
    assert "ends in .csv" in run("--out", path.with_suffix(".xlsx")).refusal

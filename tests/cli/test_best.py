"""`hazari best` and `hazari score`."""

import csv
import json

import pytest

import hazari_ai as hz
from tests.support.examples import BASELINE_FLAGS, BASELINES, HAND, PARTITION, TEN_CARDS

QUICK = (*BASELINE_FLAGS, "--samples", 64)
PROMISED = {"groups", "categories", "points", "stderr", "behind", "behind_stderr", "win_chances"}


def test_json_has_the_promised_fields_and_is_what_python_gives(hazari):
    answer = hazari("best", *HAND.split(), *QUICK, "--seed", 7, "--seat", 2, "--json").json
    assert answer["hand"] == HAND.split() and answer["rules"]["order"] == "free"
    assert answer["against"] == ["greedy"] * 3
    assert (answer["seed"], answer["samples"], answer["valid"]) == (7, 64, 200_200)
    assert len(answer["partitions"]) == 5
    assert all(each.keys() >= PROMISED for each in answer["partitions"])
    assert answer == hz.best_partition(HAND, samples=64, seed=7, seat=2, **BASELINES).to_dict()


@pytest.mark.parametrize(("rules", "samples"), [("free-order", 4096), ("traditional", 5000)])
def test_the_defaults_need_no_training(hazari, rules, samples):
    ran = hazari("best", HAND, "--rules", rules, "--json")
    assert ran.json["against"] == ["mixed"] * 3 and ran.json["samples"] == samples
    assert not ran.json["quick_trained"] and ran.err == ""


def test_the_answer_for_people_gives_95_percent_intervals(hazari):
    flags = (*BASELINE_FLAGS, "--samples", 2048, "--top", 6)
    best, second, *_ = hazari("best", HAND, *flags, "--json").json["partitions"]
    text = hazari("best", HAND, *flags).out
    assert f"Best: {best['points']:.1f} ± {1.96 * best['stderr']:.1f} points" in text
    assert f"{second['behind']:.1f} ± {1.96 * second['behind_stderr']:.1f}" in text
    for words in ("any order", "three greedy players", "K♠ Q♠ J♠ 10♠", "colour run", "100%"):
        assert words in text


def test_one_sample_has_no_error_to_report(hazari):
    flags = (*BASELINE_FLAGS, "--samples", 1)
    assert hazari("best", HAND, *flags, "--json").json["partitions"][0]["stderr"] is None
    assert "± ?" in hazari("best", HAND, *flags).out


@pytest.mark.parametrize(("samples", "is_said"), [(3, True), (2048, False)])
def test_it_says_when_the_best_is_not_told_apart(hazari, samples, is_said):
    text = hazari("best", HAND, *BASELINE_FLAGS, "--samples", samples, "--top", 2).out
    assert ("not yet told apart from the second" in text) == is_said


def test_the_traditional_hint_comes_only_when_no_rules_were_chosen(hazari, monkeypatch):
    hint = "--rules traditional"
    assert hint in hazari("best", HAND, *QUICK).out
    assert hint not in hazari("best", HAND, *QUICK, "--rules", "free-order").out
    monkeypatch.setenv("HAZARI_RULES", "short")
    assert hint not in hazari("best", HAND, *QUICK).out


@pytest.mark.parametrize(
    "words", [[PARTITION], PARTITION.replace("|", "/").split(), PARTITION.split(" | ")[::-1]]
)
def test_score_lists_the_given_partition_first(hazari, words):
    given, best = hazari("score", *words, *QUICK, "--json").json["partitions"]
    assert " | ".join(map(" ".join, given["groups"])) == PARTITION
    assert given["categories"] == ["troy", "colour-run", "pair", "indi"]
    assert given["behind"] == pytest.approx(best["points"] - given["points"])


def test_score_says_what_each_group_gains_and_loses(hazari):
    lines = hazari("score", PARTITION, *QUICK).out.splitlines()
    assert "gains" in next(line for line in lines if "second group" in line)
    assert "loses" in next(line for line in lines if line.strip().startswith("big group"))


def test_all_writes_every_valid_partition(hazari, tmp_path):
    path = tmp_path / "all.csv"
    answer = hazari("best", HAND, *QUICK, "--rules", "traditional", "--all", path, "--json").json
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert len({row["partition"] for row in rows}) == len(rows) == answer["valid"]
    table = hz.score_all(HAND, rules="traditional", samples=64, **BASELINES)
    assert [(float(r["points"]), float(r["stderr"])) for r in rows] == list(
        zip(table.points, table.stderr, strict=True)
    )


def test_a_file_gets_an_answer_for_each_good_line(hazari, tmp_path):
    path, other = tmp_path / "hands.csv", hz.random_hand()
    path.write_text(f"id,hand\nfirst,{HAND}\nbad,{HAND[:-1]}X\nlast,{other}\n", encoding="utf-16")
    ran = hazari("best", "--file", path, *QUICK, "--json", "--threads", 2)
    first, last = map(json.loads, ran.out.splitlines())
    assert ran.status == 2 and "hazari: line 3:" in ran.err and "2X" in ran.err
    assert first == {"line": 2, "id": "first"} | hazari("best", HAND, *QUICK, "--json").json
    assert (last["id"], last["hand"]) == ("last", str(other).split())


def test_random_hands_are_the_same_on_any_number_of_threads(hazari):
    one, two = (hazari("best", "--random", 3, *QUICK, "--json", "--threads", n) for n in (1, 2))
    hands = [" ".join(json.loads(line)["hand"]) for line in one.out.splitlines()]
    assert one == two and hands == [str(hz.random_hand(number=number)) for number in range(3)]


def test_a_python_opponent_gets_fewer_samples_and_a_time_estimate(hazari, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(
        "class Mine:\n"
        "    def arrange(self, view, rng):\n"
        "        return view.hand[:3], view.hand[3:6], view.hand[6:]\n"
    )
    flags = ("--rules", "ten-card", "--against", f"{path}:Mine", "--play", "thrifty", "--json")
    ran = hazari("best", TEN_CARDS, *flags)
    assert ran.json["samples"] < 4096 and "takes about" in ran.err


def test_a_batch_is_headed_by_hand_or_line_and_warned_once(hazari):
    dealt = hazari("best", "--random", 2, *QUICK).out
    assert "== hand 1 ==" in dealt and "== hand 2 ==" in dealt
    read = hazari("best", "--file", "-", *QUICK, stdin=f"{HAND}\nAS AS\n{HAND}\n").out
    assert "== line 3 ==" in read and read.count("--rules traditional") == 1
    assert "the best partition of 2 hands is illegal" in read.splitlines()[-1]
    named = hazari("best", "--file", "-", *QUICK, "--rules", "short", stdin=HAND).out
    assert "--rules traditional" not in named

"""No output flag costs a user a file, and each replaces its own earlier output."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

import hazari_ai as hz
from tests.support.examples import BASELINE_FLAGS, PARTITION, TEN_CARDS

FIXTURES = Path(__file__).parents[1] / "fixtures"
FEW = (*BASELINE_FLAGS, "--samples", 4)
BEST = ("best", "--rules", "ten-card", *FEW)
MATCH = ("match", *["greedy"] * 4, "--deals", 4)
# For each flag: the command that ends in it, and a name for its output.
FLAGS = {
    "best --all": ((*BEST, TEN_CARDS, "--all"), "all.csv"),
    "best --plot png": ((*BEST, TEN_CARDS, "--plot"), "plot.png"),
    "best --plot svg": ((*BEST, TEN_CARDS, "--plot"), "plot.svg"),
    "best --plot pdf": ((*BEST, TEN_CARDS, "--plot"), "plot.pdf"),
    "best --out": ((*BEST, "--random", 2, "--out"), "set.csv"),
    "score --all": (("score", PARTITION, *FEW, "--all"), "all.csv"),
    "score --plot": (("score", PARTITION, *FEW, "--plot"), "plot.png"),
    "match --record": ((*MATCH, "--record"), "match.json"),
    "match --replay": ((*MATCH, "--replay", 1, "--record"), "match.json"),
    "tournament --record": (("tournament", "greedy", "peaks", "--record"), "match.json"),
    "sweep --record": (("sweep", "greedy", "--vary", "target=1,2", "--record"), "match.json"),
    "profile --out": (("profile", "--strategy", "greedy", "--deals", 2, "--out"), "table.json"),
    "match --out": ((*MATCH, "--out"), "run"),
    "train --out": (("train", "--steps", 1, "--out"), "trained"),
    "play": (("play", "--seed", 1), "match.json"),
}


def stored(name):
    return (FIXTURES / name).read_bytes()


def record_with(**fields):
    return json.dumps(json.loads(stored("match_v1.json")) | fields).encode()


KEPT = {
    "hands": f"id,hand\n1,{TEN_CARDS}\n".encode(),
    "typed deals": stored("deals_v1.txt"),
    "a match against bots": record_with(person=0, seed=5),
    "a match at a real table": record_with(person=None, seed=None),
    "a record of a later release": record_with(person=None, seed=5, version=3),
    "a data set": stored("data_set_v1.csv"),
    "a profile": stored("profile_v1.json"),
    "rules": stored("rules_v1.toml"),
    "a model": stored("model_v1.npz"),
    "a checkpoint": stored("checkpoint_v1.npz"),
    "a run": stored("run_v1/run.json"),
    "a strategy": b"class Mine: ...\n",
    "a table with notes": b"partition,points,stderr,samples,notes\n",
    "a workbook": b"PK\x03\x04\x14\x00\x06\x00",
    "a drawing": b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>',
    "a document": b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj << /Creator (Matplotlib) >>",
}


@pytest.mark.parametrize("flag", FLAGS)
def test_a_file_that_a_user_keeps_is_refused_and_left_whole(hazari, tmp_path, flag):
    command, name = FLAGS[flag]
    Image.new("RGB", (4, 4)).save(photograph := tmp_path / "photograph.png")
    path = tmp_path / name
    for kind, contents in (KEPT | {"a photograph": photograph.read_bytes()}).items():
        if (flag, kind) != ("profile --out", "a profile"):
            path.write_bytes(contents)
            assert name in hazari(*command, path, stdin="").refusal, kind
            assert path.read_bytes() == contents, kind


@pytest.mark.slow
@pytest.mark.parametrize(
    "flag", [each for each in FLAGS if each.startswith(("best --all", "best --plot", "match --re"))]
)
def test_an_earlier_output_of_the_same_kind_is_replaced(hazari, tmp_path, flag):
    command, name = FLAGS[flag]
    (path := tmp_path / name).touch()
    assert hazari(*command, path).status == 0
    first = path.read_bytes()
    assert hazari(*command, path, "--seed", 1).status == 0 and path.read_bytes() != first


@pytest.mark.parametrize(
    ("flag", "name"),
    [
        *(("match --out", name) for name in ("deals.csv", "standings.csv", "run.json", "race.png")),
        *(("train --out", name) for name in ("model.npz", "curve.csv", "checkpoint.npz")),
    ],
)
def test_a_folder_keeps_a_file_that_no_run_wrote(hazari, tmp_path, flag, name):
    (tmp_path / name).write_bytes(KEPT["typed deals"])
    assert name in hazari(*FLAGS[flag][0], tmp_path).refusal
    assert (tmp_path / name).read_bytes() == KEPT["typed deals"]


def test_a_record_does_not_replace_a_file_of_its_own_run(hazari, tmp_path):
    ran = hazari(*MATCH, "--out", tmp_path, "--record", tmp_path / "tally.json")
    assert "not a record of four bots" in ran.refusal
    assert json.loads((tmp_path / "tally.json").read_text())["format"] == "hazari-tally"


def test_an_input_is_not_replaced_by_an_output_of_its_own_kind(hazari, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FIXTURES / "profile_v1.json", "table.json")
    hz.best_partitions(1, out="set.csv", against="greedy", play="thrifty", samples=4)
    for command in (
        ("profile", "table.json", "--out", "./table.json"),
        ("profile", "--strategy", "mix@(table.json)=1", "--out", "./table.json"),
        ("best", "--file", "set.csv", *FEW, "--out", "./set.csv"),
    ):
        assert "one of the inputs" in hazari(*command).err

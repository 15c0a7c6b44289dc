"""What pip is asked to install, and the main uses, which CI also runs on the lowest versions."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import hazari_ai as hz
from hazari_ai import rl
from tests.support.examples import HAND
from tests.support.javascript import ask_javascript
from tests.support.server import Served
from tests.support.workbooks import write_workbook

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
REQUIRED = [Requirement(text) for text in PROJECT["dependencies"]]


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "0.62.1"), ("darwin", "arm64", "0.68.1"), ("linux", "x86_64", "0.68.1")],
)
def test_the_newest_numba_allowed_has_a_wheel(system, machine, newest):
    where, allowed = {"sys_platform": system, "platform_machine": machine}, ["0.62.1", "0.68.1"]
    for each in REQUIRED:
        if each.name == "numba" and (each.marker is None or each.marker.evaluate(where)):
            allowed = list(each.specifier.filter(allowed))
    assert allowed[-1] == newest


def test_loky_gets_psutil_without_any_extra():
    assert "psutil" in [each.name for each in REQUIRED if each.marker is None]


def test_advice_is_printed_and_plotted(hazari, tmp_path):
    flags = ("--rules", "traditional", "--against", "greedy", "--samples", 64)
    ran = hazari("best", HAND, *flags, "--plot", tmp_path / "plot.png")
    assert ran.status == 0 and "A♠ A♥ A♦" in ran.out
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["score", "review", "exploit"])
def test_a_missing_argument_is_named(hazari, command):
    assert "Missing argument" in hazari(command).refusal


def test_a_workbook_and_text_that_starts_like_a_picture_are_read(hazari, tmp_path):
    workbook = write_workbook(tmp_path / "hands.xlsx", {"Hands": [["id", "hand"], ["BM1", HAND]]})
    (text := tmp_path / "hands.csv").write_text(f"BM1,{HAND}\n")
    for file in (workbook, text):
        answer = hazari("arrange", "--file", file, "--strategy", "greedy", "--json").json
        assert (answer["id"], answer["hand"]) == ("BM1", HAND.split())


def test_a_request_is_answered_even_if_it_offers_http2():
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    with Served() as server:
        reply = server.post("/v1/arrange", {"hand": HAND, "strategy": "greedy"}, offer)
        assert reply.json["hand"] == HAND.split()
        assert "/v1/best" in server.get("/openapi.json").json["paths"]


@pytest.mark.web
def test_the_exported_engine_gives_the_same_advice(hazari, tmp_path):
    assert hazari("export", tmp_path).status == 0
    body = {"hand": HAND, "samples": 64, "totals": "900,0,90,90"}
    (answer,) = ask_javascript(tmp_path, [("best", body)])
    expected = hz.best_partition(**body)
    assert answer["why"]["text"] == expected.why.text
    assert [each["points"] for each in answer["partitions"]] == [
        each.points for each in expected.partitions
    ]


def test_the_environments_start():
    table = rl.env()
    table.reset(seed=0)
    observations, _ = rl.vector_env(1, against="greedy").reset(seed=0)
    assert table.last()[0]["action_mask"].sum() == observations["action_mask"].sum() == 13

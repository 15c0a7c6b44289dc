"""Bad input gets one line that names the cause, and status 2, before any work."""

import pytest

from tests.support.examples import HAND, PARTITION

FORBIDDEN = "QS JS TS | 8H 8C 7H | 5D 3D 2C | AS AH AD KS"
CASES = {
    "repeated card": (["best", HAND.replace("2C", "AS")], "AS is repeated"),
    "unknown card": (["best", HAND.replace("2C", "1X")], "1X"),
    "12 cards": (["best", HAND[:-3]], "12 cards; expected 13"),
    "14 cards": (["best", HAND, "9C"], "14 cards; expected 13"),
    "ten-card deck": (["best", HAND[9:], "--rules", "ten-card"], "not in the ten-card deck"),
    "no hand": (["best"], "--file"),
    "two sources": (["best", HAND, "--random", 2], "give one of"),
    "forbidden partition": (["score", FORBIDDEN, "--rules", "traditional"], "must be the weakest"),
    "no groups": (["score", HAND], "no groups"),
    "group of five": (["score", PARTITION.replace("5D | TS", "| 5D TS")], "expected 3 groups"),
    "unknown opponent": (["best", HAND, "--against", "gredy"], "did you mean 'greedy'"),
    "unknown player": (["best", HAND, "--play", "thrify"], "did you mean 'thrifty'"),
    "unknown strategy": (["arrange", HAND, "--strategy", "peeks"], "did you mean 'peaks'"),
    "two opponents": (["best", HAND, "--against", "greedy,random"], "or three"),
    "unknown setting": (["best", HAND, "--set", "tie=later"], "did you mean 'ties'"),
    "wrong value": (["rules", "--set", "ties=never"], "later"),
    "unknown preset": (["best", HAND, "--rules", "tradtional"], "did you mean 'traditional'"),
    "late preset": (["rules", "--rules", "short,traditional"], "put the preset first"),
    "broken TOML": (["best", HAND, "--rules", "broken.toml"], "broken.toml"),
    "missing TOML": (["best", HAND, "--rules", "gone.toml"], "gone.toml"),
    "missing hands": (["best", "--file", "gone.txt"], "gone.txt"),
    "no samples": (["best", HAND, "--samples", 0], "from 1 to 10,000,000"),
    "too many samples": (["score", PARTITION, "--samples", 10_000_001], "from 1 to 10,000,000"),
    "samples in words": (["best", HAND, "--samples", "many"], "--samples"),
    "seat": (["best", HAND, "--seat", 0], "from 1 to 4"),
    "top": (["best", HAND, "--top", 0], "top"),
    "seed": (["best", HAND, "--seed", 2**63], "seed"),
    "threads": (["best", HAND, "--threads", 0], "threads"),
    "threads to arrange": (["arrange", HAND, "--strategy", "greedy", "--threads", 0], "threads"),
    "random": (["best", "--random", 0], "--random"),
    "totals": (["best", HAND, "--totals", "1,2,x,4"], "four whole numbers"),
    "match over": (["best", HAND, "--totals", "1000,0,0,0"], "match is over"),
    "table in a file": (["best", HAND, "--all", "broken.toml/all.csv"], "cannot write"),
    "table on a folder": (["best", HAND, "--all", "."], "cannot write"),
    "table of many": (["best", "--random", 2, "--all", "all.csv"], "for one hand"),
    "plot type": (["best", HAND, "--plot", "advice.doc"], ".png"),
    "unlike groups": (["compare", "AS AH AD", "KS KH KD KC"], "their own size"),
    "unknown flag": (["best", HAND, "--sample", 5], "--samples"),
    "unknown command": (["bset", HAND], "bset"),
}


@pytest.mark.parametrize("case", CASES)
def test_one_line_and_status_2(hazari, tmp_path, monkeypatch, case):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hazari_ai._advice.evaluator.advise", lambda *_: pytest.fail("work began"))
    (tmp_path / "broken.toml").write_text("[rules\ntarget = ")
    arguments, cause = CASES[case]
    assert cause in hazari(*arguments).refusal
    assert [path.name for path in tmp_path.iterdir()] == ["broken.toml"]


def test_an_error_cannot_steer_the_terminal(hazari):
    assert "\x1b" not in hazari("arrange", HAND, "--strategy", "\x1b[2J\nx").refusal


def test_a_failed_run_leaves_an_earlier_table_as_it_was(hazari, tmp_path):
    path = tmp_path / "all.csv"
    path.write_text(earlier := "partition,points,stderr,samples\n")
    assert "gredy" in hazari("best", HAND, "--all", path, "--against", "gredy").refusal
    assert path.read_text() == earlier

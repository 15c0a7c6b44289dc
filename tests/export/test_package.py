"""The exported folder, as an app's maker uses it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hazari_ai as hz
from hazari_ai._strategies import learnt
from tests.support.javascript import ask_javascript, run_program

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / "web" / "node_modules" / ".bin"
HAND = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C"


@pytest.mark.parametrize("name", ["index.html", "engine/package.json"])
def test_a_users_own_file_is_not_replaced(hazari, tmp_path, name):
    (tmp_path / "engine").mkdir()
    (tmp_path / name).write_text("mine")
    assert f"holds {name}" in hazari("export", tmp_path).refusal
    assert (tmp_path / name).read_text() == "mine"


def test_bad_input_is_refused_before_the_folder_is_made(hazari, tmp_path):
    assert "traditional" in hazari("export", tmp_path / "app", "--rules", "tradtional").refusal
    assert "cannot read" in hazari("export", tmp_path / "app", "--profile", "none.json").refusal
    assert not (tmp_path / "app").exists()


@pytest.mark.web
def test_the_packages_own_tests_pass(exported):
    variables = os.environ | {"HAZARI_EXPORT": str(exported)}
    run_program("node", "--test", "engine/engine.test.js", cwd=ROOT / "web", env=variables)


@pytest.mark.web
def test_the_guide_runs_in_an_empty_project_with_types_and_through_esbuild(exported, tmp_path):
    guide = (ROOT / "docs" / "guide-apps.md").read_text(encoding="utf-8")
    (script,) = re.findall(r'```js title="match.mjs"\n(.*?)```', guide, re.DOTALL)
    assert len(script.splitlines()) <= 30
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "match.mjs").write_text(script, encoding="utf-8")
    run_program("npm", "install", "--offline", "--no-audit", exported / "engine", cwd=tmp_path)
    run_program(
        TOOLS / "esbuild",
        "match.mjs",
        "--bundle",
        "--format=esm",
        "--outfile=all.mjs",
        cwd=tmp_path,
    )
    for program in ("match.mjs", "all.mjs"):
        assert re.search(r"Seat \d wins", run_program("node", program, cwd=tmp_path))

    typed = """import { type Advice, load } from "hazari-ai";
        export const advice: Advice = (await load()).best({ hand: [] });
        // @ts-expect-error
        advice.why.missing;"""
    (tmp_path / "typed.mts").write_text(typed)
    flags = ("--strict", "--noEmit", "--module", "nodenext", "--target", "es2022")
    run_program(TOOLS / "tsc", *flags, "typed.mts", cwd=tmp_path)


@pytest.mark.web
def test_rules_named_at_export_are_the_usual_ones_and_bring_their_training(tmp_path, monkeypatch):
    rules = hz.Rules.parse("big_weakest=true")
    near = learnt.carried_over(learnt.nearest_shipped_model(rules), rules)
    # This stands for a training, and differs from the nearest model by valuing weak groups.
    usual = near.arrays["small_value"]
    values = {"small_value": usual.max() - usual}
    trained = learnt.Model(rules, 1, 0, near.arrays | values, is_quick=True)
    monkeypatch.setattr("hazari_ai._learning.training.quick_trained", lambda *_: trained)
    for _ in range(2):  # An earlier export is replaced.
        hz.export(tmp_path, rules=rules)
    (answer,) = ask_javascript(tmp_path, [("best", {"hand": HAND, "samples": 64})])
    expected = hz.best_partition(HAND, rules=rules, samples=64).to_dict()
    assert (answer["quick_trained"], answer["carried_over"]) == (True, False)
    assert answer["partitions"] == json.loads(json.dumps(expected["partitions"]))


@pytest.mark.web
def test_a_change_to_the_rule_book_reaches_javascript(exported, tmp_path):
    copy = shutil.copytree(Path(hz.__file__).parent, tmp_path / "hazari_ai")
    ranking = copy / "_game" / "ranking.py"
    ranking.write_text(ranking.read_text().replace('"colour-run", "troy"', '"troy", "colour-run"'))
    command = [sys.executable, "-m", "hazari_ai", "export", "changed"]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}, check=True
    )
    request = [("compare", {"groups": "AS KS QS | 2S 2H 2D"})]
    assert ask_javascript(exported, request)[0]["winner"] == 1
    assert ask_javascript(tmp_path / "changed", request)[0]["winner"] == 0

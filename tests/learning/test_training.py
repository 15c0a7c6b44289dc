import shutil
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._base.running import Progress, reporting_to
from hazari_ai._base.stored import load_arrays, save_arrays
from hazari_ai._engine.tables import percentiles
from hazari_ai._game.rules import PRESETS, VARIANTS
from hazari_ai._learning import training
from hazari_ai._learning.learner import _solve
from hazari_ai._strategies.learnt import (
    SHIPPED,
    Model,
    as_learnt,
    carried_over,
    gains_from_training,
    nearest_shipped_model,
    shipped_files,
)
from hazari_ai._strategies.resolver import Resolver

FIXTURES = Path(__file__).parents[1] / "fixtures"
RULES = "traditional,ten-card"
UNTRAINED = f"{RULES},big_weakest=false"
HAND = "AS AH AD KS QS JS TS 8H 8C 5D"


@pytest.fixture(scope="module")
def trained():
    return hz.train(rules=RULES, steps=12, threads=1)


def test_a_short_course_beats_the_baselines(trained):
    for other in ("greedy", "percentile"):
        result = hz.match([trained, other, other, other], rules=RULES, deals=8000)
        assert result.to_frame().points_per_deal_low[0] > 300 / 4


@pytest.mark.slow
def test_threads_do_not_change_what_is_learnt():
    one, two = (hz.train(rules="ten-card,partnership,bust", steps=2, threads=at) for at in (1, 2))
    assert one == two


def test_a_stopped_run_resumes_to_the_same_model(trained, tmp_path, monkeypatch):
    take_step = training.take_step

    def stop_half_way(learner, *rest):
        if learner.step == 7:
            raise KeyboardInterrupt
        take_step(learner, *rest)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(training, "take_step", stop_half_way)
        hz.train(rules=RULES, steps=12, out=tmp_path)
    assert not (tmp_path / "model.npz").exists()
    assert hz.train(rules=RULES, steps=12, out=tmp_path) == trained
    by_file = hz.arrange(HAND, f"equilibrium@model={tmp_path / 'model.npz'}", rules=RULES)
    assert by_file == hz.arrange(HAND, trained, rules=RULES)


@pytest.mark.slow
def test_a_folder_of_another_run_is_left_alone(tmp_path, hazari):
    hz.train(rules=RULES, steps=1, out=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    again = ("train", "--rules", RULES, "--out", str(tmp_path), "--steps")
    assert "other steps" in hazari(*again, "2").refusal
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "equilibrium@model=" in hazari(*again, "1").out


def test_files_of_format_1_still_open(tmp_path):
    shutil.copy(FIXTURES / "checkpoint_v1.npz", tmp_path / "checkpoint.npz")
    resumed = hz.train(rules=RULES, steps=12, out=tmp_path)
    stored = f"equilibrium@model={FIXTURES / 'model_v1.npz'}"
    points = hz.match([resumed, *[stored] * 3], rules=RULES, deals=8000).to_frame().points_per_deal
    assert points[0] == pytest.approx(300 / 4, abs=1)
    assert len(resumed.curve) == 10
    picked = hz.arrange(HAND, stored, rules=RULES)
    assert picked.categories[:2] == ("troy", "colour-run")


@pytest.mark.parametrize(
    ("header", "arrays", "cause"),
    [
        ({"version": 2}, {}, "newer"),
        ({"format": "other"}, {}, "expected a hazari-model"),
        ({"rules": {"order": "sideways"}}, {}, "damaged"),
        ({}, {"small_standing": np.full(742, 9, np.float32)}, "out of range"),
        ({}, {"big_standing": np.full(6144, np.nan, np.float32)}, "out of range"),
        ({}, {"player_weights": np.zeros(3, np.float16)}, "wrong type or shape"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, header, arrays, cause):
    stored, stored_arrays = load_arrays(FIXTURES / "model_v1.npz", "hazari-model", 1, dict)
    save_arrays(tmp_path / "m.npz", "hazari-model", 1, stored | header, stored_arrays | arrays)
    with pytest.raises(hz.FileError, match=cause):
        Model.load(tmp_path / "m.npz")


def test_a_cut_off_model_is_refused(tmp_path):
    whole = (FIXTURES / "model_v1.npz").read_bytes()
    for content in (b"", whole[:999], whole[:200] + bytes(99) + whole[299:]):
        (tmp_path / "m.npz").write_bytes(content)
        with pytest.raises(hz.FileError, match="damaged"):
            Model.load(tmp_path / "m.npz")


def test_a_model_is_refused_under_other_rules(trained):
    with pytest.raises(hz.StrategyError, match="other rules"):
        hz.arrange(HAND, trained, rules="ten-card")


class Notes(Progress, list):
    note = list.append


def test_other_rules_are_quick_trained_once_and_labelled(tmp_path, monkeypatch):
    monkeypatch.setenv("HAZARI_CACHE", str(tmp_path))
    monkeypatch.setattr(training, "QUICK_STEPS", 2)
    notes, found = Notes(), []
    for rules in (UNTRAINED, f"{UNTRAINED},short,all-indi"):
        monkeypatch.setattr(training, "_quick_models", {})
        with reporting_to(notes):
            found.append(Resolver(hz.Rules.parse(rules), 1).model())
    assert found[0] == found[1]
    assert len(notes) == 1 and f"from its model for {RULES} " in notes[0]
    assert "quick-trained" in str(hz.best_partition(HAND, rules=rules, samples=8))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_named_variant_needs_no_training(preset, variant):
    rules = hz.Rules.parse(f"{preset},{variant}")
    with reporting_to(notes := Notes()):
        model = Resolver(rules).model()
    assert as_learnt(model.rules) == as_learnt(rules) and (model.is_quick, notes) == (False, [])


def test_no_model_ships_unused():
    assert set(SHIPPED.iterdir()) == set(shipped_files().values())


@pytest.mark.parametrize(
    ("rules", "nearest"),
    [
        ("ace_low_run=highest", "free-order"),
        ("order=descending", "traditional"),
        ("bust_penalty=500", "free-order"),
        ("traditional,troy-bonus,bust", "traditional,troy-bonus"),
        ("partnership,top-bonus", "free-order,partnership"),
        ("partnership,ten-card", "free-order,ten-card"),
    ],
)
def test_a_quick_training_starts_from_the_nearest_model(rules, nearest):
    assert nearest_shipped_model(hz.Rules.parse(rules)).rules.name == nearest


def test_a_large_bonus_is_trained_for_and_a_large_penalty_is_not():
    assert gains_from_training(hz.Rules(bonus_face_troy=500))
    assert not gains_from_training(hz.Rules(bust_penalty=500))


def test_a_model_carries_over_to_rules_that_number_the_strengths_otherwise():
    rules = hz.Rules.parse("big_group=best-three")
    start = nearest_shipped_model(rules)
    carried = carried_over(start, rules)
    troy_of_aces = percentiles(rules)[1].searchsorted(1) - 1
    before, after = (each.arrays["big_standing"][troy_of_aces] for each in (start, carried))
    assert before < 0.5 < after


@pytest.mark.slow
def test_a_full_cache_does_not_lose_a_quick_training(tmp_path, monkeypatch, hazari):
    monkeypatch.setenv("HAZARI_CACHE", str(tmp_path))
    monkeypatch.setattr(training, "QUICK_STEPS", 1)
    monkeypatch.setattr(training, "_quick_models", {})
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(28, "No space left on device")))
    ran = hazari("arrange", HAND, "--strategy", "equilibrium", "--rules", UNTRAINED)
    assert (ran.status, ran.out.count("|")) == (0, 2) and "cannot keep this quick" in ran.err


def test_a_second_run_is_kept_out_of_a_folder_in_use(tmp_path):
    class Intruder(Progress):
        def start(self, task, total):
            with pytest.raises(hz.FileError, match="in use"), reporting_to(Progress()):
                hz.train(rules=RULES, steps=1, seed=2, out=tmp_path)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), reporting_to(Intruder()):
        hz.train(rules=RULES, steps=1, seed=1, out=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rules", ["free-order,double", "traditional,short,all-indi"])
def test_match_settings_need_no_training(rules):
    with reporting_to(notes := Notes()):
        model = Resolver(hz.Rules.parse(rules, tie_break="deal")).model()
    assert (model.is_quick, notes) == (False, [])


def test_the_solver_agrees_with_lapack():
    rows = np.random.default_rng(0).normal(size=(40, 21))
    matrix, right = rows[:, :20].T @ rows[:, :20], rows[:20, 20]
    assert _solve(matrix, right) == pytest.approx(np.linalg.solve(matrix, right))


def test_a_trained_strategy_fills_either_role(trained):
    table = [(trained, "thrifty"), ("greedy", trained), trained, "greedy"]
    names = hz.match(table, rules=RULES, deals=4).to_frame().strategy
    assert list(names) == ["trained/thrifty", "greedy/trained", "trained", "greedy"]


def test_a_folder_under_the_home_folder_is_guarded(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "model.npz").write_text("someone's work")
    with pytest.raises(hz.FileError, match="but no checkpoint"):
        hz.train(rules=RULES, steps=1, out="~")


def test_a_model_of_an_unknown_user_gets_one_line(hazari):
    strategy = "equilibrium@model=~nobody-at-all/m.npz"
    assert "cannot read" in hazari("arrange", "--random", "1", "--strategy", strategy).refusal

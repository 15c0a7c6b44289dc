"""What the released manual shows still exists, and seeded figures move only when we mean them to.

After a change that is meant to move a figure, `python -m tests.test_released` records them again.
"""

import contextlib
import hashlib
import io
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

import hazari_ai as hz
from hazari_ai._cli.main import run
from tests.support.examples import HAND, PARTITION
from tests.support.surface import DEALS, flag_facts, json_facts, python_facts
from tests.support.tiers import first_quick

FIXTURES = Path(__file__).parent / "fixtures"
LAID = "9H 6C 2S | 10H 6D 3S | QC 5S 2D | 8H 8C 5D"
SEEDED = {
    "best": ("best", HAND, "--seed", "1"),
    "best-traditional": ("best", HAND, "--rules", "traditional", "--totals", "940,610,880,450"),
    "move": ("move", PARTITION, "--laid", LAID, "--samples", "512", "--seed", "2"),
    "review": ("review", str(DEALS), "--player", "Rina", "--samples", "128", "--seed", "3"),
    "tournament": ("tournament", "greedy", "peaks/random", "equilibrium", "--matches", "40"),
    "train": ("train", "--steps", "3", "--seed", "4"),
}
PROSE = ("text", "reason")  # These fields are wording, which may change freely.


def figures_in(value):
    if isinstance(value, dict):
        return {key: figures_in(item) for key, item in value.items() if key not in PROSE}
    if isinstance(value, list):
        return list(map(figures_in, value))
    # NumPy's linear algebra adds up in another order on another processor.
    return round(value, 6) if isinstance(value, float) else value


def figures_of(name):
    """A command's JSON, and for training a hash of the model."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            assert run([*SEEDED[name], "--json"]) == 0
        figures = figures_in(json.loads(out.getvalue()))
        for path in Path().glob("*/model.npz"):
            with np.load(path) as model:
                arrays = b"".join(model[each].tobytes() for each in sorted(model))
            figures["model_hash"] = hashlib.sha256(arrays).hexdigest()
    return figures


@pytest.mark.parametrize(
    ("part", "facts"),
    [
        ("python", python_facts),
        ("flags", flag_facts),
        pytest.param("json", json_facts, marks=pytest.mark.slow),
    ],
)
def test_what_the_released_manual_shows_is_still_there(part, facts):
    released = json.loads((FIXTURES / "surface.json").read_bytes())[part]
    assert set(released) - set(facts()) == set()


@pytest.mark.parametrize("name", first_quick(SEEDED, 3))
def test_seeded_figures_are_as_recorded(name):
    assert figures_of(name) == json.loads((FIXTURES / "seeded" / f"{name}.json").read_bytes())


def test_a_record_that_names_retrained_bots_is_reviewed_and_goes_on(hazari, tmp_path):
    """Release 0.2.0 wrote it, when `equilibrium` and `mixed` had other models."""
    stored = shutil.copy(FIXTURES / "match_v1_learnt.json", tmp_path)
    review = hazari("review", stored, "--player", "You", "--samples", 16, "--json").json
    assumed = [each["strategy"] for each in review["opponents"]]
    assert assumed == ["equilibrium", "mixed", "equilibrium@noise=0.1"]
    before = hz.MatchRecord.load(stored)
    assert hazari("play", stored, stdin="quit\n").status == 0
    assert hz.MatchRecord.load(stored).deals == before.deals


def test_a_profile_that_names_equilibrium_plays_as_its_new_model():
    profile = hz.profile(FIXTURES / "profile_v1_learnt.json")
    hands = [hz.random_hand(number=number) for number in range(8)]
    alike = [hz.arrange(hand, profile) == hz.arrange(hand, "equilibrium") for hand in hands]
    assert all(alike)


if __name__ == "__main__":
    for each in SEEDED:
        recorded = json.dumps(figures_of(each), indent=0) + "\n"
        (FIXTURES / "seeded" / f"{each}.json").write_text(recorded, encoding="utf-8")

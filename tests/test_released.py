"""What was released stays: the public surface, and the seeded answers until we mean to move them.

After a change that is meant to move an answer, `python -m tests.test_released` records them again.
"""

import contextlib
import hashlib
import io
import json
import re
import tempfile
from pathlib import Path

import numpy as np
import pytest

from hazari_ai._cli.main import run
from tests.support.examples import HAND, PARTITION
from tests.support.surface import DEALS, surface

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


def output_of(name):
    """The text, the JSON, and for training a hash of the model."""
    out = io.StringIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with contextlib.redirect_stdout(out):
            assert [run([*SEEDED[name], *flag]) for flag in ([], ["--json"])] == [0, 0]
        for path in Path().glob("*/model.npz"):
            with np.load(path) as model:
                arrays = b"".join(model[each].tobytes() for each in sorted(model))
            print(hashlib.sha256(arrays).hexdigest(), file=out)
    return out.getvalue()


def rounded(text):
    """NumPy's linear algebra adds up in another order on another processor."""
    return re.sub(r"\d+\.\d{9,}", lambda found: f"{float(found[0]):.6f}", text)


def test_the_released_surface_is_all_still_there():
    released, now = json.loads((FIXTURES / "surface.json").read_bytes()), surface()
    assert [fact for part in released for fact in released[part] if fact not in now[part]] == []


@pytest.mark.parametrize("name", SEEDED)
def test_seeded_output_is_as_recorded(name):
    recorded = (FIXTURES / "seeded" / f"{name}.txt").read_text(encoding="utf-8")
    assert rounded(output_of(name)) == rounded(recorded)


if __name__ == "__main__":
    for each in SEEDED:
        (FIXTURES / "seeded" / f"{each}.txt").write_text(output_of(each), encoding="utf-8")

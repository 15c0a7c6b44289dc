"""Starting up loads nothing heavy. The layers themselves are held by `lint-imports`."""

import subprocess
import sys

import pytest

from tests.support.tiers import first_quick

HEAVY = {"numpy", "numba", "pandas", "scipy", "matplotlib", "rich", "dask", "loky", "anywidget"}
HEAVY |= {"chardet", "filelock", "msgspec", "starlette", "pydantic", "uvicorn"}


@pytest.mark.parametrize(
    "arguments",
    first_quick(
        [
            ["--help"],
            ["best", "AS", "1X"],
            ["rules"],
            ["strategies"],
            ["compare", "ASAHAD", "KSKHKD"],
        ],
        2,
    ),
)
def test_quick_commands_load_no_heavy_library(arguments):
    script = "import sys; from hazari_ai._cli.main import run; run(); print(*sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, check=True
    )
    loaded = set(ran.stdout.splitlines()[-1].decode().split())
    assert "hazari_ai" in loaded and loaded & HEAVY == set()

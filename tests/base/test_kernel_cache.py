"""The kernel cache notices all that a kernel can freeze, and survives a bad disk."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import numba
import pytest

import hazari_ai
from hazari_ai._base import kernel_cache
from hazari_ai._base.running import Progress, announcing_to
from hazari_ai._engine.jit import kernel

MODULE = "hazari_ai._engine.matches"
SMALLEST_KERNEL = """
import numpy as np
from hazari_ai._engine.matches import ROW, mark_needed
needed = np.zeros((1, 4, 1), bool)
mark_needed(np.zeros((1, 4), int), np.zeros(1, ROW), needed, np.zeros(1, int))
print("compiled" if mark_needed.stats.cache_misses else "loaded", needed.sum())
"""


@pytest.fixture
def package(tmp_path):
    source, skipped = Path(hazari_ai.__file__).parent, shutil.ignore_patterns("__pycache__")
    return shutil.copytree(source, tmp_path / "hazari_ai", ignore=skipped)


def run(package, code):
    root = str(package.parent)
    env = os.environ | {"PYTHONPATH": root, "NUMBA_CACHE_DIR": root, "HAZARI_CACHE": root}
    return subprocess.check_output([sys.executable, "-c", code], cwd=root, env=env, text=True)


def append(path, line):
    path.write_text(f"{path.read_text(encoding='utf-8')}\n{line}\n", encoding="utf-8")


@pytest.mark.slow
def test_a_changed_constant_of_the_game_compiles_again_and_changed_plumbing_does_not(package):
    assert run(package, SMALLEST_KERNEL) == "compiled 4\n"
    assert run(package, SMALLEST_KERNEL) == "loaded 4\n"
    append(package / "_base" / "files.py", "UNUSED = 1")
    assert run(package, SMALLEST_KERNEL) == "loaded 4\n"
    append(package / "_game" / "cards.py", "SEATS = 3")
    assert run(package, SMALLEST_KERNEL) == "compiled 3\n"


@pytest.mark.slow
def test_every_form_of_import_is_followed(package):
    forms = {
        "a": "from hazari_ai._engine.a import X",
        "b": "from hazari_ai._engine import b as other",
        "c": "from hazari_ai._engine import (\n    a,\n    c,\n)",
        "d": "import os, hazari_ai._engine.d",
        "e": "from . import e",
        "f": "from .._engine.f import X",
        "g": "def later():\n    from .g import X",
    }
    for name in forms:
        (package / "_engine" / f"{name}.py").touch()
    (package / "_engine" / "user.py").write_text("\n".join(forms.values()))
    code = (
        "from hazari_ai._base.kernel_cache import _read_module\n"
        "print(*_read_module('hazari_ai._engine.user')[1])"
    )
    assert {f"hazari_ai._engine.{name}" for name in forms} <= set(run(package, code).split())


@pytest.mark.parametrize(
    ("owner", "name"),
    [(numba, "__version__")]
    + [(numba.config, name) for name in ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES")],
)
def test_another_compiler_setting_gets_another_key(monkeypatch, owner, name):
    before = kernel_cache._cache_key(MODULE)
    monkeypatch.setattr(owner, name, "other")
    assert kernel_cache._cache_key(MODULE) != before


@pytest.mark.parametrize("probe", ["get_host_cpu_name", "get_host_cpu_features"])
def test_another_processor_gets_another_key(monkeypatch, probe):
    before = kernel_cache._cache_key(MODULE)
    monkeypatch.setattr(kernel_cache, "_processor", kernel_cache._processor.__wrapped__)
    assert kernel_cache._cache_key(MODULE) == before
    monkeypatch.setattr(kernel_cache, probe, lambda: "other")
    assert kernel_cache._cache_key(MODULE) != before


class Notes(list, Progress):
    note, __hash__ = list.append, object.__hash__


def doubled(number):
    return 2 * number


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_kernel_folder", lambda _: tmp_path / "kernels")
    return tmp_path / "kernels"


def first_calls(*numbers):
    """As a new process would: the answers, how many kernels were compiled, and the notices."""
    fresh, notes = kernel(doubled), Notes()
    with announcing_to(notes):
        answers = [fresh(number) for number in numbers]
    return answers, sum(fresh.stats.cache_misses.values()), [note[:21] for note in notes]


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(len(data)),
        lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:],
    ],
    ids=["empty", "cut", "zeroed", "one bit"],
)
def test_a_damaged_file_is_a_miss_and_heals(cache, damage):
    first_calls(4)
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert first_calls(4) == ([8], 1, ["Compiling the engine "])
    assert first_calls(4) == ([8], 0, [])


def test_each_signature_has_its_own_file(cache):
    first_calls(4)
    assert first_calls(0.25, 4)[:2] == ([0.5, 8], 1)
    assert first_calls(4, 0.25)[:2] == ([8, 0.5], 0)


@pytest.mark.parametrize(("call", "number"), [("fsync", errno.ENOSPC), ("mkdir", errno.EROFS)])
def test_a_full_or_read_only_disk_costs_one_notice(cache, monkeypatch, call, number):
    monkeypatch.setattr(os, call, Mock(side_effect=OSError(number, os.strerror(number))))
    assert first_calls(4, 0.25) == ([8, 0.5], 2, ["Compiling the engine ", "The cache cannot keep"])
    assert not list(cache.glob("*"))

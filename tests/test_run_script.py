"""`run.py` sets up only when it must. A fake pip notes what it is asked to install."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "run.py"


@pytest.fixture
def script(tmp_path, monkeypatch):
    shutil.copy(SCRIPT, tmp_path)
    (tmp_path / "pyproject.toml").write_text("first")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.PYTHON.parent.mkdir(parents=True)
    module.PYTHON.touch()
    module.installs = []
    module.make_environment = lambda: None
    module.step = lambda command, failure: module.installs.append(command)
    module.hand_over = lambda command: command
    return module


def test_each_verb_installs_what_it_needs_once(script, capsys):
    assert script.main(["best", "AS"]) == ["hazari_ai", "best", "AS"]
    assert "--ip=127.0.0.1" in script.main(["lab"])
    for arguments in (["rules"], ["lab"], ["test"], ["best", "--scheduler=local"], ["test"]):
        script.main(arguments)
    targets = [command[command.index("--editable") + 1] for command in script.installs]
    assert targets == [".", ".[notebook]", ".[dev]"]
    assert capsys.readouterr().out == ""


def test_serve_installs_the_web_extra(script):
    assert script.main(["serve", "--port=0"]) == ["hazari_ai", "serve", "--port=0"]
    assert ".[web]" in script.installs[0]


def test_a_changed_project_is_installed_again(script, tmp_path):
    script.main(["rules"])
    (tmp_path / "pyproject.toml").write_text("second")
    script.main(["rules"])
    assert len(script.installs) == 2


def test_a_set_up_that_was_cut_short_is_redone(script):
    def interrupted(*_):
        raise KeyboardInterrupt

    script.main(["rules"])
    working, script.step = script.step, interrupted
    with pytest.raises(KeyboardInterrupt):
        script.main(["test"])
    script.step = working
    script.main(["rules"])
    assert ["--force-reinstall" in command for command in script.installs] == [False, True]


def test_an_old_python_is_told_so():
    pretend = "import runpy, sys; sys.version_info = (3, 8, 0); runpy.run_path(sys.argv[1])"
    ran = subprocess.run([sys.executable, "-c", pretend, SCRIPT], capture_output=True, text=True)
    assert ran.returncode == 1 and ran.stderr.startswith("run.py: Python 3.11 or later is needed")

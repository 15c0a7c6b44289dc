"""`hazari serve` as a person starts it, and the examples of its manual."""

import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.lab import find_program
from tests.support.server import PATIENCE

MANUAL = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
RUNNERS = {"sh": ("bash", "-e", "-c"), "js": ("node", "--input-type=module", "--eval")}
EXAMPLES = [
    (language, code, shown)
    for language, code, shown in re.findall(
        r"```(sh|js)\n([^`]*(?:`[^`]+)*)```\n\n```text\n(.*?)```", MANUAL, re.DOTALL
    )
]


def test_a_port_in_use_gets_one_line(server, hazari):
    line = hazari("serve", "--port", server.port).refusal
    assert f"port {server.port}" in line and "in use" in line


def test_a_missing_extra_gets_the_install_command(hazari, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[web]"' in hazari("serve").refusal


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", 65_536], "port must be from 0 to 65,535"),
        (["--port", 0, "--profile", "missing.json"], "missing.json"),
        (["--port", 0, "--max-trainings", -1], "max-trainings must be"),
    ],
    ids=str,
)
def test_a_wrong_flag_gets_one_line(hazari, flags, cause):
    assert cause in hazari("serve", *flags).refusal


@pytest.mark.web
def test_it_prints_a_link_that_works_and_stops_on_ctrl_c(profile_file):
    flags = ["--port=0", "--token", "--rules=traditional", f"--profile={profile_file}"]
    command = [sys.executable, "-m", "hazari_ai", "serve", *flags]
    # A shell's background job ignores Ctrl-C, and the server would inherit that.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=heed_ctrl_c, **pipes) as run:
        try:
            (link,) = re.findall(r"http://127\.0\.0\.1:\d+/\?token=\S+", run.stdout.readline())
            with urlopen(link, timeout=PATIENCE) as page:
                assert b'id="engine"' in page.read()
            run.send_signal(signal.SIGINT)
            _, err = run.communicate(timeout=PATIENCE)
        finally:
            run.kill()
    assert run.returncode == 130 and err.endswith("hazari: stopped\n") and "Traceback" not in err


@pytest.mark.web
@pytest.mark.parametrize(
    ("language", "code", "shown"), EXAMPLES, ids=[each[0] for each in EXAMPLES]
)
def test_the_manuals_examples_print_what_it_shows(server, language, code, shown):
    program, *flags = RUNNERS[language]
    find_program("curl")
    command = [find_program(program), *flags, code.replace("http://127.0.0.1:8000", server.address)]
    assert subprocess.check_output(command, text=True, timeout=PATIENCE) == shown


def test_every_example_that_calls_the_server_is_run():
    calls = re.findall(r"^curl |\bfetch\(", MANUAL, re.MULTILINE)
    assert {each[0] for each in EXAMPLES} == set(RUNNERS) and len(EXAMPLES) == len(calls)

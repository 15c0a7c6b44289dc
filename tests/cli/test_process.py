"""`hazari` as a process: odd terminals, closed pipes, Ctrl-C, and nowhere to cache."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import hazari_ai as hz
from tests.support.examples import BASELINE_FLAGS, HAND, PARTITION

PATIENCE = 240  # seconds; the first process may have to compile


@contextmanager
def started(*arguments, **environment):
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(*arguments, **environment):
    with started(*arguments, **environment) as process:
        out, err = process.communicate(timeout=PATIENCE)
    return process.returncode, out, err


@pytest.mark.slow
def test_a_terminal_without_symbols_gets_letters():
    command = ("-m", "hazari_ai", "best", HAND, *BASELINE_FLAGS, "--samples", 16)
    status, out, _ = finished(*command, PYTHONIOENCODING="ascii")
    assert status == 0 and b"KS QS JS 10S" in out and b"+/-" in out and b"\\" not in out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(["--help"], 0), (["best", "--help"], 0), (["rules"], 0), (["best", "১১♠"], 2)],
)
def test_help_and_errors_on_a_terminal_without_symbols(arguments, expected):
    status, out, err = finished("-m", "hazari_ai", *arguments, PYTHONIOENCODING="ascii")
    assert status == expected and b"Traceback" not in err and (out or err.count(b"\n") == 1)


@pytest.mark.slow
def test_a_closed_pipe_ends_the_work_quietly():
    command = ("-m", "hazari_ai", "arrange", "--strategy", "greedy", "--random", 1_000_000)
    with started(*command) as process:
        assert process.stdout.readline().count(b"|") == 3
        process.stdout.close()
        process.wait(PATIENCE)
        assert b"Error" not in process.stderr.read()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C to the whole console")
def test_ctrl_c_stops_long_work_and_leaves_no_file(tmp_path):
    # The first sign of progress says that the work is under way, so the test needs no sleep.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from hazari_ai._cli import main, output; output._LINE_EVERY = 0; main.main()"
    )
    flags = (*BASELINE_FLAGS, "--samples", 10_000_000, "--all", tmp_path / "all.csv")
    with started("-c", script, "best", HAND, *flags, "--threads", 2) as process:
        assert any(b",000,000" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, out) == (130, b"")
    assert err.endswith(b"hazari: stopped\n") and b"Traceback" not in err
    assert not list(tmp_path.iterdir())


def in_shell(redirection, *arguments):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "hazari_ai"]
    ran = subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=PATIENCE)
    return ran.returncode, ran.stdout, ran.stderr


needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="Linux has it")


@pytest.mark.slow
@needs_full_device
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_useless_standard_error_does_not_cost_the_answer(tmp_path, redirection):
    (tmp_path / "loud.py").write_text(
        "class Loud:\n"
        "    def arrange(self, view, rng):\n"
        "        print('thinking', flush=True)\n"
        f"        return {PARTITION!r}\n"
    )
    command = ("arrange", HAND, "--strategy", f"{tmp_path}/loud.py:Loud")
    assert in_shell(redirection, *command) == (0, f"{PARTITION}\n", "")
    assert in_shell(redirection, "best", "1X") == (2, "", "")


@pytest.mark.slow
@needs_full_device
@pytest.mark.parametrize(
    ("redirection", "argument", "cause"),
    [
        (">/dev/full", "rules", "no space left on device"),
        (">/dev/full", "--help", "no space left on device"),
        (">&-", "rules", "it is closed"),
    ],
)
def test_a_useless_standard_output_is_one_line(redirection, argument, cause):
    expected = f"hazari: cannot write standard output: {cause}\n"
    assert in_shell(redirection, argument) == (2, "", expected)


CTRL_C_IN_AN_IMPORT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)

def plainly():
    signal.raise_signal(signal.SIGINT)

def as_another_error():
    try:
        plainly()
    except KeyboardInterrupt:
        pass
    raise ImportError("the library failed to load")

def in_a_callback():
    type("Dropped", (), {"__del__": lambda _: plainly()})()

how = globals()[sys.argv.pop()]
sys.addaudithook(lambda event, about: event == "import" and about[0] == "typer" and how())
from hazari_ai._cli.main import main
main()
"""


@pytest.mark.parametrize("how", ["plainly", "as_another_error", "in_a_callback"])
def test_ctrl_c_during_start_up(how):
    status, out, err = finished("-c", CTRL_C_IN_AN_IMPORT, "rules", how)
    assert (status, out, err.strip()) == (130, b"", b"hazari: stopped")


DEAL_A_HAND = """
import sys, hazari_ai as hz, hazari_ai._advice.evaluator
from hazari_ai._cli.output import reporting, say
with reporting():
    say(str(hz.random_hand()))
"""


@pytest.mark.slow
def test_without_a_writable_cache_kernels_are_compiled_in_memory(tmp_path):
    (tmp_path / "file").touch()
    nowhere = tmp_path / "file" / "cache"
    status, out, err = finished("-c", DEAL_A_HAND, HAZARI_CACHE=nowhere, NUMBA_CACHE_DIR=nowhere)
    assert (status, out.decode().strip()) == (0, str(hz.random_hand())), err


@pytest.mark.slow
def test_only_the_first_run_compiles_and_says_so(tmp_path):
    first, second = (finished("-c", DEAL_A_HAND, NUMBA_CACHE_DIR=tmp_path) for _ in range(2))
    assert first[2].startswith(b"Compiling") and second == (0, first[1], b"")

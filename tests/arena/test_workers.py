"""Processes and a real Dask cluster give what one thread gives."""

import json
import multiprocessing
import pickle
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

import hazari_ai as hz
from hazari_ai._base import cluster as dask_workers
from hazari_ai._base.running import open_workers
from tests.support.arena import SHUFFLER, started, wait_until

DASK = [sys.executable, "-m", "dask"]
# Dask as on a machine where this package is not installed.
BARE = "import sys; sys.modules['hazari_ai'] = None; from dask.__main__ import main; main()"
BARE_DASK = [sys.executable, "-c", BARE]
HANDS = "AS AH AD KS QS JS 10S 8H 8C 7H 5D 3D 2C\n2S 3S 4S 5H 6H 7H 8D 9D TD JC QC KC AC\n"

# The first worker to have arranged 60 hands kills itself, with a chunk in hand.
FATAL = """
import os

class Fatal(Shuffler):
    hands = 0

    def arrange(self, view, rng):
        Fatal.hands += 1
        if Fatal.hands == 60 and (mark := os.environ.get("DEATH_MARK")):
            try:
                os.mkdir(mark)
                os.kill(os.getpid(), 9)
            except FileExistsError:
                pass
        return super().arrange(view, rng)
"""


@contextmanager
def started_cluster(folder):
    """The address of a scheduler that lacks this package, and the processes of its two workers."""
    contact = folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", contact]
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEATH_MARK", str(folder / "died"))
        quiet = {"cwd": folder, "stderr": subprocess.DEVNULL}
        stack.enter_context(started(*BARE_DASK, "scheduler", "--port", 0, *local, **quiet))
        worker = [*DASK, "worker", "--no-nanny", "--nthreads", 1, "--local-directory", folder]
        workers = [stack.enter_context(started(*worker, *local, **quiet)) for _ in range(2)]
        patch.undo()
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        yield json.loads(contact.read_text())["address"], workers


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started_cluster(tmp_path_factory.mktemp("cluster")) as (address, _):
        yield address


@pytest.fixture
def doomed_cluster(tmp_path):
    """A cluster of its own, for a test that kills workers."""
    with started_cluster(tmp_path) as address_and_workers:
        yield address_and_workers


@pytest.mark.slow
def test_a_grid_on_own_deals_is_the_same_on_a_cluster_as_on_threads(cluster, monkeypatch):
    monkeypatch.setattr("hazari_ai._arena.running._blocks_per_chunk", lambda *_: 2)
    hands = hz.match(["greedy"] * 4, deals=8, rotate=False, raw=True).to_frame("deals").hand
    grid = {"rules": ["bust", "traditional"], "noise": [0, 0.5]}
    sweep = partial(hz.sweep, "greedy", grid, against="peaks", deals_from=hands, raw=True)
    here, there = sweep(threads=2), sweep(scheduler=cluster)
    assert here.to_dict() == there.to_dict()
    assert here.to_frame("deals").equals(there.to_frame("deals"))


@pytest.mark.slow
def test_a_cluster_survives_the_loss_of_a_worker(doomed_cluster, tmp_path, hazari, monkeypatch):
    address, workers = doomed_cluster
    monkeypatch.setattr("hazari_ai._arena.running._blocks_per_chunk", lambda *_: 1)
    (tmp_path / "mine.py").write_text(SHUFFLER + FATAL)
    command = ["tournament", f"{tmp_path}/mine.py:Fatal", "greedy", "--deals", 40, "--json"]
    assert hazari(*command, "--scheduler", address).json == hazari(*command, "--threads", 1).json
    wait_until(lambda: sum(worker.poll() is None for worker in workers) == 1, seconds=10)


@pytest.mark.slow
def test_best_answers_a_file_on_a_cluster(cluster, hazari):
    command = ["best", "--file", "-", "--against", "greedy", "--play", "thrifty", "--json"]
    command += ["--samples", 64]
    here, there = (hazari(*command, *more, stdin=HANDS) for more in ([], ["--scheduler", cluster]))
    assert there.status == 0 and there.out == here.out and here.out.count("\n") == 2


@pytest.mark.slow
def test_a_class_that_decides_in_bulk_gets_the_same_batches_on_a_cluster(cluster, hazari, tmp_path):
    (tmp_path / "bulk.py").write_text(
        "class Chancy:\n"
        "    def play_many(self, views, rng):\n"
        "        return (views.legal * (1 + rng.random(views.legal.shape))).argmax(axis=1)\n"
    )
    command = [
        "tournament",
        f"greedy/{tmp_path}/bulk.py:Chancy",
        "peaks",
        "--matches",
        300,
        "--json",
    ]
    assert hazari(*command, "--scheduler", cluster).json == hazari(*command, "--threads", 1).json


@pytest.mark.slow
def test_a_fault_on_a_cluster_is_one_line(cluster, hazari, tmp_path):
    (tmp_path / "mine.py").write_text(SHUFFLER.replace("rng.random()", "1 / 0"))
    ran = hazari("tournament", f"{tmp_path}/mine.py:Shuffler", "greedy", "--scheduler", cluster)
    assert "raised ZeroDivisionError" in ran.refusal


@pytest.mark.slow
def test_a_worker_with_other_source_is_refused(cluster, hazari, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(hz.__file__).parent, tmp_path / "copy")
    cards = copy / "_game" / "cards.py"
    monkeypatch.setattr(dask_workers, "__file__", str(copy / "_base" / "cluster.py"))
    monkeypatch.setattr(dask_workers, "_release", dask_workers._release.__wrapped__)
    command = ["tournament", "greedy", "random", "--deals", 4, "--scheduler", cluster]
    cards.write_bytes(cards.read_bytes().replace(b"\n", b"\r\n"))  # as Git writes it on Windows
    assert hazari(*command).status == 0
    cards.write_bytes(cards.read_bytes().replace(b"return 10 if", b"return 20 if"))
    assert f"a Dask worker has hazari_ai {hz.__version__} (source" in hazari(*command).refusal


@pytest.mark.slow
@pytest.mark.parametrize("module", [b"hazari_ai._gone.cluster", b"hazari_ai._base.running"])
def test_a_worker_that_lacks_our_code_is_refused(cluster, hazari, monkeypatch, module):
    def renamed(task):
        return pickle.dumps(task).replace(b"hazari_ai._base.cluster", module)

    monkeypatch.setattr(dask_workers, "pickle", SimpleNamespace(dumps=renamed, loads=pickle.loads))
    ran = hazari("tournament", "greedy", "random", "--deals", 4, "--scheduler", cluster)
    assert "a Dask worker lacks this release" in ran.refusal


@pytest.mark.slow
def test_a_strategy_that_kills_every_worker_is_blamed(
    doomed_cluster, hazari, tmp_path, monkeypatch
):
    cluster, _ = doomed_cluster
    monkeypatch.setattr(dask_workers, "WORKERLESS_SECONDS", 2)
    (tmp_path / "mine.py").write_text(SHUFFLER.replace("rng.random()", "__import__('os')._exit(1)"))
    ran = hazari("tournament", f"{tmp_path}/mine.py:Shuffler", "greedy", "--scheduler", cluster)
    assert "died or left during the work; a strategy may have crashed it" in ran.refusal


@pytest.mark.slow
def test_inside_a_pool_a_strategy_plays_in_the_pools_worker(shuffler, monkeypatch):
    play = partial(hz.tournament, [shuffler, "greedy"], deals=8)
    alone = play(threads=1).to_dict()
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    assert play(threads=2).to_dict() == alone
    with pytest.raises(hz.OptionError, match="cannot start a local cluster"):
        play(scheduler="local")


KILLED_PARENT = """
import os, time, psutil
from hazari_ai._base.running import open_workers
with open_workers(2, in_python=True) as workers:
    if {is_busy}:
        next(workers.map(time.sleep, [0, 600, 600]))
    print(*(child.pid for child in psutil.Process().children()), flush=True)
    os._exit(9)
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_busy", [False, True], ids=["starting", "busy"])
def test_workers_do_not_outlive_a_killed_parent(is_busy):
    script = KILLED_PARENT.format(is_busy=is_busy)
    with started(sys.executable, "-c", script, stdout=subprocess.PIPE) as parent:
        children = parent.stdout.readline().split()
        assert len(children) >= 2
        parent.communicate(timeout=60)  # the pipe stays open for as long as any of them lives


CTRL_C_AT_SPAWN = """
import os, signal, time
from loky.backend import fork_exec
from hazari_ai._base.running import open_workers
signal.signal(signal.SIGINT, signal.default_int_handler)
spawn = fork_exec.fork_exec

def interrupted(*arguments, **options):
    child = spawn(*arguments, **options)
    for process in (child, os.getpid()):
        os.kill(process, signal.SIGINT)
    time.sleep(0.1)
    print("died" if os.waitpid(child, os.WNOHANG)[0] else "lives")
    return child

fork_exec.fork_exec = interrupted
try:
    with open_workers(2, in_python=True):
        print("lost")
except KeyboardInterrupt:
    print("stopped")
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot hold a signal back")
def test_ctrl_c_while_workers_start_reaches_only_the_parent():
    ran = subprocess.run([sys.executable, "-c", CTRL_C_AT_SPAWN], capture_output=True, text=True)
    assert (ran.stdout.split(), ran.stderr) == (["lives", "lives", "stopped"], "")


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    script = f"""{SHUFFLER}
import hazari_ai as hz
places = [{{"threads": 1}}, {{"threads": 2}}, {{"threads": 1, "scheduler": "local"}}]
results = [hz.tournament([Shuffler, "greedy"], deals=24, **place).to_dict() for place in places]
print(results[0] == results[1] == results[2])
"""
    (tmp_path / "script.py").write_text(script)
    ran = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (ran.stdout, ran.stderr) == ("True\n", "")


@pytest.mark.slow
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_ctrl_c_ends_busy_processes_quietly(monkeypatch):
    monkeypatch.setenv("PATH", "")  # with no `pgrep`, loky needs psutil to kill them
    with pytest.raises(KeyboardInterrupt), open_workers(2, in_python=True) as workers:
        for _ in workers.map(time.sleep, [0] + [600] * 20):
            raise KeyboardInterrupt


def test_a_scheduler_that_does_not_answer(hazari, monkeypatch):
    monkeypatch.setattr("hazari_ai._base.cluster.CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        ran = hazari("tournament", "greedy", "random", "--scheduler", address)
    assert f"no Dask scheduler answered at '{address}'" in ran.refusal


def test_without_dask_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(hz.OptionError, match=r'pip install "\.\[cluster\]"'):
        hz.tournament(["greedy", "random"], scheduler="local")

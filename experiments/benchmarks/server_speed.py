"""How quickly does `hazari serve` answer, and how does it bear a crowd?

A server of its own is started on loopback, and asked over a connection that stays open. Times are
from the request's first byte to the answer's last. Each request has a new random hand. The crowd
asks without a pause, and waits a twentieth of a second after a refusal. Meanwhile the page is
loaded, and the memory read, ten times a second.
"""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import psutil

import hazari_ai as hz
from experiments.benchmarks.stopwatch import processor
from experiments.common import Experiment, run
from hazari_ai._base.running import thread_count
from hazari_ai._base.statistics import half_width

CALLERS = 32
# Of every ten requests in the crowd. The slow ones have their default samples.
CROWD = ("best", "lay", "arrange", "score", "lay", "arrange", "move", "lay", "arrange", "best")


class Reply(NamedTuple):
    status: int
    milliseconds: float


@contextmanager
def serving() -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "hazari_ai", "serve", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield (
                int(re.search(r":(\d+)/", server.stdout.readline())[1]),
                psutil.Process(server.pid),
            )
        finally:
            server.terminate()


def connect(port: int) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", port, timeout=120))


def ask(connection: HTTPConnection, path: str, body: dict[str, Any] | None = None) -> Reply:
    """Anything but an answer or a refusal for being busy stops the experiment."""
    sent, start = body and json.dumps(body).encode(), time.perf_counter()
    connection.request("POST" if body else "GET", path, sent, {"Content-Type": "application/json"})
    response = connection.getresponse()
    text, milliseconds = response.read(), 1000 * (time.perf_counter() - start)
    if response.status != 200 and not (response.status == 429 and json.loads(text)["error"]):
        raise RuntimeError(f"{path} answered {response.status}: {text!r}")
    return Reply(response.status, milliseconds)


def body_for(route: str, seed: int, number: int) -> dict[str, Any]:
    hand = hz.random_hand(seed=seed, number=number)
    if route in ("best", "arrange"):
        return {"hand": str(hand)}
    return {"partition": str(hz.arrange(hand, "greedy"))}


def spread(milliseconds: list[float]) -> dict[str, float]:
    middle, high = np.percentile(milliseconds, [50, 99])
    return {"requests": len(milliseconds), "median_ms": middle, "99th_percentile_ms": high}


def bots(experiment: Experiment, port: int) -> None:
    rows = []
    with connect(port) as connection:
        for route in ("arrange", "lay"):
            bodies = [
                body_for(route, experiment.seed, at) for at in range(experiment.count(500, 2))
            ]
            for strategy in ("equilibrium", "greedy", "mixed"):
                replies = [
                    ask(connection, f"/v1/{route}", b | {"strategy": strategy}) for b in bodies
                ]
                times = [each.milliseconds for each in replies]
                rows.append({"route": route, "strategy": strategy} | spread(times))
    experiment.table("bots", pd.DataFrame(rows).round(2))


def advice(experiment: Experiment, port: int) -> None:
    """The function and the route take turns to go first, on the same hands."""
    times = []
    with connect(port) as connection:
        for number in range(experiment.count(81, 3)):
            body, pair = body_for("best", experiment.seed, number), {}
            for way in ("function", "route")[:: 1 if number % 2 else -1]:
                start = time.perf_counter()
                if way == "function":
                    hz.best_partition(**body)
                else:
                    ask(connection, "/v1/best", body)
                pair[way] = 1000 * (time.perf_counter() - start)
            times.append(pair)
    frame = pd.DataFrame(times[1:])  # the first loads this process's kernels
    extra = frame.route - frame.function
    experiment.say(
        f"On {len(frame)} hands, `best_partition` takes {frame.function.mean():.0f} ms, and "
        f"`/v1/best` {extra.mean():.1f} ± {half_width(extra.sem(), len(frame)):.1f} ms more."
    )


def one_caller(port: int, requests: list[tuple[str, dict[str, Any]]]) -> list[tuple[str, Reply]]:
    replies = []
    with connect(port) as connection:
        for route, body in requests:
            replies.append((route, ask(connection, f"/v1/{route}", body)))
            time.sleep(0.05 * (replies[-1][1].status != 200))
    return replies


def crowd(experiment: Experiment, port: int, server: psutil.Process) -> None:
    routes = np.random.default_rng(experiment.seed).permutation(CROWD * experiment.count(200, 1))
    requests = [(str(each), body_for(each, experiment.seed, at)) for at, each in enumerate(routes)]
    page, megabytes = [], [server.memory_info().rss / 1e6]
    with ThreadPoolExecutor(CALLERS) as pool:
        callers = [pool.submit(one_caller, port, requests[at::CALLERS]) for at in range(CALLERS)]
        while not page or wait(callers, timeout=0.1).not_done:
            with connect(port) as connection:
                page.append(ask(connection, "/").milliseconds)
            megabytes.append(server.memory_info().rss / 1e6)
    replies = [each for caller in callers for each in caller.result()]
    times: dict[tuple[str, int], list[float]] = {("the page", 200): page}
    for route, (status, milliseconds) in sorted(replies):
        times.setdefault((route, status), []).append(milliseconds)
    statuses = Counter(reply.status for _, reply in replies)
    experiment.say(
        f"{CALLERS} callers at once made {len(replies):,} requests: {statuses[200]:,} were "
        f"answered and {statuses[429]:,} refused as too many. The server held "
        f"{megabytes[0]:.0f} MB before, and at most {max(megabytes):.0f} MB."
    )
    rows = [
        {"route": route, "status": status} | spread(ms) for (route, status), ms in times.items()
    ]
    experiment.table("crowd", pd.DataFrame(rows).round(1))


def server_speed(experiment: Experiment) -> None:
    start = time.perf_counter()
    with serving() as (port, server):
        experiment.say(
            f"On {thread_count(None)} cores of {processor()}, which the callers share. "
            f"The server was ready after {time.perf_counter() - start:.1f} s."
        )
        bots(experiment, port)
        advice(experiment, port)
        crowd(experiment, port, server)


if __name__ == "__main__":
    run(server_speed)

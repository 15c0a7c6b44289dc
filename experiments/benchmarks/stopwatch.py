"""Timing for the benchmarks: calls, whole processes, and the plain rules as a baseline."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import median

import numpy as np

import hazari_ai as hz
from hazari_ai._game.deal import Deal, beats, best_laid
from hazari_ai._game.ranking import strength


def processor() -> str:
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()} ({get_host_cpu_name()})"


def side_by_side(
    calls: Sequence[Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.process_time,
) -> list[float]:
    """Median seconds of each call. They take turns, after a round that warms them up."""
    times = []
    for _ in range(rounds + 1):
        times.append([])
        for call in calls:
            start = clock()
            call()
            times[-1].append(clock() - start)
    return [median(each) for each in zip(*times[1:], strict=True)]


def whole_process(arguments: Sequence[str], rounds: int, **environment: str) -> tuple[float, float]:
    """Median seconds and peak megabytes of `hazari ARGUMENTS`. Memory is NaN on Windows."""
    # A child starts with its parent's peak, so a small process in between starts the command.
    command = [sys.executable, "-S", "-c", _WAIT, sys.executable, "-m", "hazari_ai", *arguments]
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package has its bytecode
    runs = [
        subprocess.check_output(command, env=os.environ | environment, text=True).split()
        for _ in range(rounds)
    ]
    seconds, peak = np.median(np.array(runs, float), axis=0)
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


_WAIT = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
if hasattr(os, "wait4"):
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode, peak = os.waitstatus_to_exitcode(status), usage.ru_maxrss
else:
    _, peak = child.wait(), "nan"
print(time.perf_counter() - start, peak)
sys.exit(child.returncode != int(os.environ.get("EXPECTED_STATUS", 0)))
"""


def plain_greedy(hand: hz.Hand, rules: hz.Rules) -> hz.Partition:
    cards, groups = list(hand), []
    while len(cards) > 4:
        groups.append(max(combinations(cards, 3), key=lambda group: strength(group, rules)))
        cards = [card for card in cards if card not in groups[-1]]
    return hz.Partition.of([*groups, cards], rules)


def plain_playout(partitions: Sequence[hz.Partition], rules: hz.Rules) -> tuple[int, ...]:
    """Four thrifty players."""
    deal = Deal(partitions, 0, rules)
    while not deal.is_over:
        legal = deal.legal()
        if deal.table:
            holder = deal.table[best_laid(deal.table, rules)]
            legal = ([group for group in legal if beats(group, holder, rules)] or legal)[-1:]
        deal.lay(legal[0])
    return deal.result().scores

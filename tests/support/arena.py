"""Strategies, processes and folders for the arena's tests."""

import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

COMMAND = [sys.executable, "-m", "hazari_ai"]

# A strategy file. It uses its generator and its memory, so a fault in either changes the result.
SHUFFLER = """
class Shuffler:
    def __init__(self, shuffle=1.0):
        self.shuffle, self.deals = shuffle, 0

    def arrange(self, view, rng):
        assert self.deals == len(view.history), "this object has seen another match"
        self.deals += 1
        cards = list(view.hand)
        if rng.random() < self.shuffle:
            rng.shuffle(cards)
        return [cards[:3], cards[3:6], cards[6:9], cards[9:]]
"""


def quick_first(count, cases):
    """The cases of a test, of which all but the first few are in the slow tier."""
    cases = list(cases)
    return [*cases[:count], *(pytest.param(case, marks=pytest.mark.slow) for case in cases[count:])]


def results_in(folder):
    """The bytes of every file that one seed must always give."""
    files = [path for path in folder.iterdir() if not path.name.startswith((".", "timings"))]
    return {path.name: path.read_bytes() for path in files}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.01)


@contextmanager
def started(*command, **options):
    process = subprocess.Popen([str(part) for part in command], **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()

"""Running long work: in chunks side by side, with progress and notices for whoever waits."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from hazari_ai._base.checks import check_range
from hazari_ai._base.workers import SERIAL, Workers, may_start_processes, on_processes

MAX_THREADS = 1024
SCREENFUL = 20  # messages

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")


class Progress:
    """Reports nothing. The command line passes a subclass that draws on standard error."""

    def note(self, message: str) -> None:
        """Something that a waiting person should know, in one line."""

    def start(self, task: str, total: int) -> None:
        """A new task of `total` steps (0 if unknown) begins, and the one before is over."""

    def advance(self, steps: int = 1) -> None:
        """Steps of the present task are done."""

    def training(self) -> AbstractContextManager[object]:
        """Held during the quick training for unusual rules. A listener may refuse it by raising."""
        return nullcontext()


class StoppedError(Exception):
    """Ends work whose answer nobody waits for."""


class Stoppable(Progress):
    """Once any thread sets `is_stopped`, the work that reports here ends at its next step."""

    is_stopped = False

    def start(self, task: str, total: int) -> None:
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        if self.is_stopped:
            raise StoppedError


SILENT = Progress()
_progress = ContextVar("progress", default=SILENT)


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Have the public functions that this thread calls inside report to `progress`."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def current_progress() -> Progress:
    return _progress.get()


# Kernels compile on any thread, where the context's own `Progress` is out of sight.
_listeners: dict[Progress, set[str]] = {}


@contextmanager
def announcing_to(progress: Progress) -> Iterator[None]:
    """Have `progress` note what any thread announces inside, and each message only once."""
    _listeners[progress] = set()
    try:
        yield
    finally:
        del _listeners[progress]


def announce(message: str) -> None:
    for progress, heard in list(_listeners.items()):
        if message not in heard:
            heard.add(message)
            progress.note(message)


def alert(message: str) -> None:
    """Tell the user something: on standard error from a command, and as a warning in Python."""
    if current_progress() is SILENT:
        warnings.warn(message, stacklevel=2)
    else:
        current_progress().note(message)


@contextmanager
def screenful(tell: Callable[[str], None], rest: str) -> Iterator[Callable[[str], None]]:
    """Pass the first messages on to `tell`. Any others are counted at the end, as `rest`."""
    count = 0

    def tell_or_count(message: str) -> None:
        nonlocal count
        count += 1
        if count <= SCREENFUL:
            tell(message)

    yield tell_or_count
    if count > SCREENFUL:
        tell(f"... and {count - SCREENFUL:,} more {rest}")


def thread_count(threads: int | None) -> int:
    """The number that was asked for, or else that of the cores that the process may use."""
    if threads is not None:
        return check_range("threads", threads, 1, MAX_THREADS)
    from loky import cpu_count

    return int(cpu_count())


@contextmanager
def on_threads(threads: int | None) -> Iterator[Workers]:
    count = thread_count(threads)
    if count == 1:
        yield SERIAL
        return
    with ThreadPoolExecutor(count) as executor:
        yield Workers(executor, count)


def chunked(numbers: range, size: int) -> Iterator[range]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


@dataclass(frozen=True)
class Run:
    """How an evaluation is run. Only the seed bears on its result."""

    seed: int = 0
    workers: Workers = SERIAL
    progress: Progress = SILENT

    def map(
        self, task: str, work: Callable[[_Chunk], _Result], items: Sequence[_Chunk]
    ) -> list[_Result]:
        """The work's result for each item, in order. Each is one step of the task's progress."""
        self.progress.start(task, len(items))
        results = []
        for result in self.workers.map(work, items):
            results.append(result)
            self.progress.advance()
        return results


@contextmanager
def open_workers(
    threads: int | None, scheduler: str | None = None, in_python: bool = False
) -> Iterator[Workers]:
    """Workers for chunks that can be pickled. `in_python` says that they hold the GIL."""
    count = thread_count(threads)
    if in_python and scheduler is None and not may_start_processes():
        count = 1
    if scheduler is not None:
        from hazari_ai._base.cluster import on_cluster

        place = on_cluster(scheduler, count)
    elif in_python and count > 1:
        place = on_processes(count)
    else:
        place = on_threads(count)
    with place as workers:
        yield workers


@contextmanager
def running(seed: int, threads: int | None, scheduler: str | None = None) -> Iterator[Run]:
    """A run of compiled work, which reports to whoever waits for this thread."""
    with open_workers(threads, scheduler) as workers:
        yield Run(seed, workers, current_progress())

"""Running chunks of work side by side, with results in the order asked for."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from hazari_ai._game.errors import check_range

MAX_THREADS = 1024

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Workers:
    """Somewhere to run chunks. Without an executor they run in the calling thread."""

    executor: Executor | None = None
    count: int = 1

    def map(self, work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk]) -> Iterator[_Result]:
        """Results in order. Few chunks are under way at once, so memory stays level."""
        if self.executor is None:
            yield from map(work, chunks)
            return
        pending: deque[Future[_Result]] = deque()
        try:
            for chunk in chunks:
                pending.append(self.executor.submit(work, chunk))
                if len(pending) >= 3 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            self._abandon(pending)

    def _abandon(self, pending: Iterable[Future[Any]]) -> None:
        for future in pending:
            future.cancel()


SERIAL = Workers()


def thread_count(threads: int | None) -> int:
    """As asked, or else the cores that the process may use."""
    if threads is not None:
        return check_range("threads", threads, 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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

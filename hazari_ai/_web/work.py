"""The work under way: a few threads, a short queue, and an end to work whose caller has gone."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import BoundedSemaphore, Lock
from typing import Any, TypeVar

from starlette.requests import Request

from hazari_ai._base.errors import OptionError
from hazari_ai._base.running import Stoppable, StoppedError, reporting_to
from hazari_ai._web.guard import BUSY, RefusedError

AT_ONCE = 2  # Each queue has this many threads, so that one training holds nobody up.
MAX_SLOW, MAX_QUICK = 16, 128  # requests under way, those that wait included

_Answer = TypeVar("_Answer")


class WorkQueue:
    """Runs requests in the order in which they came, and refuses any beyond a limit."""

    def __init__(self, most: int) -> None:
        self._most, self._room = most, BoundedSemaphore(most)
        self._threads = ThreadPoolExecutor(AT_ONCE)

    def submit(self, work: Callable[[], _Answer]) -> Future[_Answer]:
        if not self._room.acquire(blocking=False):
            raise RefusedError(
                BUSY, f"the server is busy with {self._most} such requests; try again in a moment"
            )
        future = self._threads.submit(work)
        future.add_done_callback(lambda _: self._room.release())
        return future


class Trainings:
    """Rations quick trainings, since each takes long and leaves a file in the cache."""

    def __init__(self, most: int) -> None:
        self._most, self._done, self._turn = most, 0, Lock()

    @contextmanager
    def one(self) -> Iterator[None]:
        if self._done >= self._most:
            raise OptionError(
                f"these rules need a training, and the server has reached its limit of {self._most}"
                " (--max-trainings); use a preset with at most one variant"
            )
        if not self._turn.acquire(blocking=False):
            raise RefusedError(BUSY, "the server is busy training; try again in half a minute")
        try:
            yield
            self._done += 1
        finally:
            self._turn.release()


class _Job(Stoppable):
    """One request's work. A training that it has begun goes on without the caller.

    Otherwise a client with a short timeout would start the same training again at every try.
    """

    def __init__(self, trainings: Trainings, closing: asyncio.Event) -> None:
        self._trainings, self._closing, self._is_training = trainings, closing, False

    @contextmanager
    def training(self) -> Iterator[None]:
        with self._trainings.one():
            self._is_training = True
            try:
                yield
            finally:
                self._is_training = False

    def advance(self, steps: int = 1) -> None:
        if self._closing.is_set():
            raise StoppedError
        if not self._is_training:
            super().advance(steps)

    def do(self, work: Callable[[], _Answer]) -> _Answer:
        with reporting_to(self):
            return work()


class Work:
    """Quick requests have a queue of their own, so that a bot's move never waits for advice."""

    def __init__(self, max_trainings: int) -> None:
        self._slow, self._quick = WorkQueue(MAX_SLOW), WorkQueue(MAX_QUICK)
        self._trainings = Trainings(max_trainings)
        self.closing = asyncio.Event()

    async def do(self, work: Callable[[], _Answer], request: Request, is_quick: bool) -> _Answer:
        """The result of `work`, unless the caller hangs up or the server closes first.

        The body must have been read, so that the only message still to come is a disconnection.
        """
        job = _Job(self._trainings, self.closing)
        queue = self._quick if is_quick else self._slow
        answer = asyncio.wrap_future(queue.submit(lambda: job.do(work)))
        gone = asyncio.ensure_future(request.receive())
        closing = asyncio.ensure_future(self.closing.wait())
        ends: list[asyncio.Future[Any]] = [answer, gone, closing]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if answer.done() and not self.closing.is_set():
                return answer.result()
            raise RefusedError(503, "the server is stopping")
        finally:
            job.is_stopped = True
            for each in ends:
                each.cancel()

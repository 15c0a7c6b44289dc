"""The work under way: a few threads, a short queue, and an end to work whose caller has gone."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import BoundedSemaphore, Lock
from typing import Any, TypeVar

from starlette.types import Receive

from hazari_ai._base.errors import OptionError
from hazari_ai._base.running import Stoppable, StoppedError, reporting_to
from hazari_ai._web.replies import BUSY, RefusedError

AT_ONCE = 2  # in each lane, so that one training holds nobody up
MAX_SLOW, MAX_QUICK = 16, 128  # requests under way, those that wait included

_Answer = TypeVar("_Answer")


class Lane:
    """Requests of one kind, in the order of their coming."""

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
    """Each takes half a minute and leaves a file in the cache, so they are rationed."""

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
    """Quick requests have a lane of their own, so that a bot's move never waits for advice."""

    def __init__(self, max_trainings: int) -> None:
        self._slow, self._quick = Lane(MAX_SLOW), Lane(MAX_QUICK)
        self._trainings = Trainings(max_trainings)
        self.closing = asyncio.Event()

    async def do(self, work: Callable[[], _Answer], caller: Receive, is_quick: bool) -> _Answer:
        """The result of `work`, unless the caller hangs up or the server closes first."""
        job, lane = _Job(self._trainings, self.closing), self._quick if is_quick else self._slow
        answer = asyncio.wrap_future(lane.submit(lambda: job.do(work)))
        # The body has been read, so the caller's next message is that it has gone.
        gone, closing = asyncio.ensure_future(caller()), asyncio.ensure_future(self.closing.wait())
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

"""Workers that run chunks of work side by side, on threads or in other processes.

Processes are for work that holds the GIL. They come from loky, which needs no main guard in the
user's script, and can send a class that was typed in a notebook.
"""

import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from hazari_ai._base.errors import HazariError, StrategyError
from hazari_ai._base.files import guard_stderr

WHY_WORKERS_DIE = "a strategy may have crashed it or used up the memory"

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


def may_start_processes() -> bool:
    """A worker of `multiprocessing.Pool` or of Dask is a daemon, and may have no children."""
    from multiprocessing import current_process

    return not current_process().daemon


@dataclass(frozen=True)
class PickledFunction:
    """A function on its way to a worker. It is pickled once, and unpickled once in each."""

    pickled: bytes = field(repr=False)
    folder: str  # where a user's `module:Name` was imported from

    @classmethod
    def of(cls, work: Callable[..., Any]) -> "PickledFunction":
        import cloudpickle  # type: ignore[import-untyped]

        try:
            return cls(cloudpickle.dumps(work), str(Path.cwd()))
        except (pickle.PicklingError, TypeError) as error:
            raise StrategyError(
                f"a strategy cannot be sent to another process ({error}); use one thread"
            ) from error

    def __call__(self, chunk: Any) -> Any:
        return _unpickle(self)(chunk)


@lru_cache(maxsize=4)
def _unpickle(function: PickledFunction) -> Any:
    if function.folder not in sys.path:
        sys.path.append(function.folder)
    try:
        return pickle.loads(function.pickled)
    except ImportError as error:
        raise StrategyError(
            f"a worker cannot import '{error.name}'; install it there, "
            "or give the strategy as ./file.py:Name, which is sent along"
        ) from error


class _Processes(Workers):
    def map(self, work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk]) -> Iterator[_Result]:
        try:
            yield from super().map(PickledFunction.of(work), chunks)
        except BrokenExecutor as error:
            raise HazariError(f"a worker process died; {WHY_WORKERS_DIE}") from error

    def _abandon(self, pending: Iterable[Future[Any]]) -> None:
        """Cancel nothing: loky fails on a cancelled future when it kills its workers."""


@contextmanager
def on_processes(count: int) -> Iterator[Workers]:
    from multiprocessing import Pipe

    from loky import ProcessPoolExecutor

    # Nothing is sent down this pipe. The system closes our end however this process ends.
    lifeline, our_end = Pipe(duplex=False)
    executor = ProcessPoolExecutor(
        count, initializer=_start_worker, initargs=(lifeline,), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    with lifeline, our_end:
        try:
            with _holding_back_ctrl_c():
                executor.submit(int)  # The first task starts every worker.
            yield _Processes(executor, count)
        except BaseException:
            executor.shutdown(kill_workers=True)
            raise
        executor.shutdown()


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """Ctrl-C waits until the block ends, and cannot break into a process that it starts."""
    from multiprocessing import resource_tracker

    if sys.platform == "win32":
        yield
        return
    # Starting the tracker unblocks signals, so it must not be left for loky to start later.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    guard_stderr()
    sys.stdout = sys.stderr  # A strategy's prints must not mix with the answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)

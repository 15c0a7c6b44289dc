"""Workers on a Dask cluster. Dask runs again elsewhere whatever a lost worker held.

The scheduler unpickles every task, so it is sent only bytes and `pickle.loads`. That way it does
not need this package, and a worker can compare releases before it unpickles any of our objects.
"""

import asyncio
import hashlib
import logging
import pickle
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar
from uuid import uuid4

import cloudpickle  # type: ignore[import-untyped]

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import HazariError, MissingExtraError, OptionError
from hazari_ai._base.workers import WHY_WORKERS_DIE, PickledFunction, Workers, may_start_processes
from hazari_ai._version import __version__

CONNECT_SECONDS = 4
WORKERLESS_SECONDS = 30  # how long a cluster may have no worker before we give up on it

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")
_LOOPBACK = "127.0.0.1"
_ADDRESS = re.compile(r"((tcp|tls|wss?|ucxx?)://)?([\w.-]+|\[[\w:%.]+\]):(?P<port>\d{1,5})")


@dataclass(frozen=True)
class _Cluster(Workers):
    client: Any = None

    def map(self, work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk]) -> Iterator[_Result]:
        from distributed import KilledWorker

        try:
            yield from self._map(PickledFunction.of(work), chunks)
        except KilledWorker as error:
            raise HazariError(
                f"every Dask worker that tried one chunk of the work died; {WHY_WORKERS_DIE}"
            ) from error
        except (CancelledError, OSError) as error:
            raise HazariError("the connection to the Dask scheduler was lost") from error

    def _map(self, function: PickledFunction, chunks: Iterable[Any]) -> Iterator[Any]:
        pending: deque[Any] = deque()
        for number, chunk in enumerate(chunks):
            if number % 16 == 0:  # Count the threads again, since workers may come and go.
                max_pending = 4 * max(1, _threads_of(self.client))
            # Earlier chunks go first, and a key of its own keeps Dask from merging equal ones.
            key, task = f"hazari-{uuid4().hex}", pickle.dumps(_Task(function, chunk))
            pending.append(self.client.submit(pickle.loads, task, key=key, priority=-number))
            while len(pending) >= max_pending:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _result(self, future: Any) -> Any:
        last_seen = time.monotonic()
        while True:
            try:
                outcome = future.result(timeout=2)
                break
            except TimeoutError:
                if _threads_of(self.client):
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > WORKERLESS_SECONDS:
                    raise HazariError(
                        f"the last Dask worker died or left during the work; {WHY_WORKERS_DIE}"
                    ) from None
            except (ImportError, AttributeError) as error:  # `_run_task` may not be there at all
                if isinstance(error, AttributeError) and _run_task.__name__ not in str(error):
                    raise
                raise _other_release_error(f"lacks this release ({error})", __version__) from None
        if isinstance(outcome, HazariError):
            raise outcome
        return outcome


@dataclass(frozen=True)
class _Task:
    """A chunk of work that runs as it is unpickled."""

    function: PickledFunction
    chunk: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_task, (_release(), cloudpickle.dumps((self.function, self.chunk)))


def _run_task(release: str, work: bytes) -> Any:
    """Each task checks the release, since a worker may join at any time.

    Our own errors come back as values, or the worker would log them at length.
    """
    if release != _release():
        return _other_release_error(f"has hazari_ai {_release()}", release)
    try:
        function, chunk = pickle.loads(work)
        return function(chunk)
    except HazariError as error:
        return type(error)(str(error))


@cache
def _release() -> str:
    """The version, and a hash of the source, since an edited clone keeps its version."""
    files = Path(__file__).parents[1].rglob("[!.]*.py")
    sources = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    return f"{__version__} (source {hashlib.sha256(b''.join(sources)).hexdigest()[:8]})"


def _other_release_error(problem: str, ours: str) -> HazariError:
    return OptionError(
        f"a Dask worker {problem}; install hazari_ai {ours} on every worker, and restart them"
    )


def _threads_of(client: Any) -> int:
    if client.status != "running":
        raise ConnectionError
    return sum(client.nthreads().values())


@contextmanager
def on_cluster(scheduler: str, count: int) -> Iterator[Workers]:
    """The cluster at an address, or for `local` a new one of `count` workers on this machine."""
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise MissingExtraError.of("Dask", "cluster") from None
    if not isinstance(scheduler, str) or not _is_scheduler(scheduler):
        raise OptionError(f"a scheduler is tcp://HOST:PORT or local, not {quoted(scheduler)}")
    with ExitStack() as stack:
        # Dask's logs would only repeat the failures that we report in one line each.
        stack.enter_context(silence_logging_cmgr(logging.CRITICAL))
        target = stack.enter_context(_local_cluster(count)) if scheduler == "local" else scheduler
        try:
            if scheduler != "local":
                _check_answers(scheduler)
            client = Client(target, timeout=WORKERLESS_SECONDS, set_as_default=False)
        except OSError:
            raise OptionError(
                f"no Dask scheduler answered at {quoted(scheduler)} in {CONNECT_SECONDS} seconds"
            ) from None
        except Exception as error:  # Some other program on that port may answer anything.
            reason = " ".join(f"{type(error).__name__} {error}".split())[:200]
            raise OptionError(f"cannot use the scheduler {quoted(scheduler)}: {reason}") from None
        stack.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        except TimeoutError:
            raise OptionError(
                "the Dask scheduler has no workers; start some with: dask worker ADDRESS"
            ) from None
        yield _Cluster(None, _threads_of(client), client)


def _check_answers(address: str) -> None:
    """Dask's client waits for ever on a port that is open but silent, so try it first."""
    from distributed import Security
    from distributed.comm.core import connect

    async def greet() -> None:
        options = Security().get_connection_args("client")
        (await connect(address, timeout=CONNECT_SECONDS, **options)).abort()

    # On a thread of its own, since a notebook's thread already runs an event loop.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(greet(), CONNECT_SECONDS)).result()


def _is_scheduler(scheduler: str) -> bool:
    address = _ADDRESS.fullmatch(scheduler)
    return scheduler == "local" or (address is not None and 0 < int(address["port"]) < 2**16)


def _local_cluster(count: int) -> Any:
    from distributed import LocalCluster

    if not may_start_processes():
        raise OptionError("a pool's worker cannot start a local cluster; leave the scheduler out")
    # A spawned worker runs the main script again, unless it cannot tell which that is.
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        return LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
    finally:
        sys.modules["__main__"] = main

"""Choosing where chunks run: on threads, in processes or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from hazari_ai._engine.workers import Workers, on_threads, thread_count


@contextmanager
def open_workers(
    threads: int | None, scheduler: str | None = None, in_python: bool = False
) -> Iterator[Workers]:
    """Workers for chunks that can be pickled. `in_python` says that they hold the GIL."""
    count = thread_count(threads)
    if scheduler is not None:
        from hazari_ai._engine.cluster import on_cluster

        place = on_cluster(scheduler, count)
    elif in_python and count > 1:
        from hazari_ai._engine.processes import on_processes

        place = on_processes(count)
    else:
        place = on_threads(count)
    with place as workers:
        yield workers

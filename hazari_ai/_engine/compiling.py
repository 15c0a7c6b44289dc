"""Telling whoever waits that kernels are being compiled. Importing this does not load Numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_waiting: list[Callable[[], None]] = []


@contextmanager
def when_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once if, inside, any kernel has to be compiled rather than loaded."""
    _waiting.append(notify)
    try:
        yield
    finally:
        if notify in _waiting:
            _waiting.remove(notify)


def announce_compiling() -> None:
    while _waiting:
        _waiting.pop()()

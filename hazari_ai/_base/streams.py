"""Standard output and standard error that may be closed, full, or no longer read."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

from hazari_ai._base.errors import FileError

_STDERR = 2


class _Guarded:
    """A stream that hands its errors to `on_error`, whoever writes: we, Typer or a strategy."""

    def __init__(self, stream: TextIO, on_error: Callable[[OSError], None]) -> None:
        self._stream, self._on_error = stream, on_error

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._on_error(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._on_error(error)


def guard_stderr() -> None:
    """Drop what standard error cannot take, so that a lost notice never costs the answer."""
    if sys.stderr is None:
        # Otherwise the next file opened would get descriptor 2, and workers would print into it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
        os.set_inheritable(_STDERR, True)
        sys.stderr = os.fdopen(_STDERR, "w", errors="backslashreplace")
    sys.stderr = _Guarded(sys.stderr, lambda _: None)


@contextmanager
def guarding_stdout() -> Iterator[None]:
    """Inside, an answer that cannot be written is a FileError."""
    if (stream := sys.stdout) is None:
        raise FileError("cannot write standard output: it is closed")
    sys.stdout = _Guarded(stream, _raise_file_error)
    try:
        yield
    finally:
        sys.stdout = stream
        try:
            stream.flush()
        except OSError:  # Python would try once more as it exits, and complain.
            with suppress(OSError):
                stream.close()


def _raise_file_error(error: OSError) -> None:
    if isinstance(error, BrokenPipeError):
        raise error  # The reader has had enough, and Typer ends the program quietly.
    raise FileError(f"cannot write standard output: {(error.strerror or str(error)).lower()}")

"""Reading text however it was saved, writing in one step, locks, and the standard streams."""

from __future__ import annotations

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeVar

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import FileError

PathLike = str | os.PathLike[str]

MAX_BYTES = 20_000_000
MAX_LINE = 100_000
LOCK_FILE = ".lock"

_T = TypeVar("_T")
_RETRY_SECONDS = (0.01, 0.04, 0.15, 0.3, 0.5, 1, 1, 2)

_DETECTION_BYTES = 4_000_000
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")

_STDERR = 2


def path_name(path: PathLike) -> str:
    """A path as it goes into a message."""
    name = os.fspath(path)
    if name == "-":
        return "standard input"
    return name if name.isprintable() and 0 < len(name) < 500 else quoted(name)


def expanded(path: PathLike) -> Path:
    """A path with its `~` spelt out. `Path.expanduser` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_text(path: PathLike, max_bytes: int = MAX_BYTES) -> str:
    """A whole file, or standard input for `-`, with each line ending as `\\n`."""
    with open_bytes(path) as stream:
        data = read_all(path, stream, max_bytes)
        with decoded(path, io.BytesIO(data), data) as text:
            return text.read()


@contextmanager
def open_bytes(path: PathLike) -> Iterator[io.BufferedReader[Any]]:
    """A file, or standard input for `-`. Its `peek` shows enough to tell the encoding."""
    with as_file_error("read", path), ExitStack() as closing:
        if path != "-":
            source: Any = closing.enter_context(io.FileIO(expanded(path)))
        elif sys.stdin is None:
            raise FileError("cannot read standard input: it is closed")
        else:  # In IDLE, standard input is text with no bytes behind it.
            source = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
        stream = io.BufferedReader(getattr(source, "raw", source), _DETECTION_BYTES)
        closing.callback(stream.detach)  # Closing the stream would close standard input too.
        yield stream


def read_all(path: PathLike, stream: BinaryIO, max_bytes: int = MAX_BYTES) -> bytes:
    data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise FileError(f"{path_name(path)} is too large (limit {max_bytes:,} bytes)")
    return data


@contextmanager
def decoded(path: PathLike, stream: BinaryIO, head: bytes) -> Iterator[io.TextIOWrapper]:
    """A stream as text, in the encoding that chardet finds for `head`, its first bytes."""
    import chardet

    found = chardet.detect(head, max_bytes=_DETECTION_BYTES, include_encodings=_ENCODINGS)
    if found["encoding"] is None or head.startswith(b"{\\rtf"):
        raise FileError(f"{path_name(path)} is not plain text; save it as text or CSV, in UTF-8")
    encoding = "utf-8" if found["encoding"] == "ascii" else found["encoding"]
    text = io.TextIOWrapper(stream, encoding)
    try:
        yield text
    except UnicodeError:
        raise FileError(
            f"cannot decode {path_name(path)} as {encoding}; save it as UTF-8"
        ) from None
    finally:
        text.detach()


def check_writable(path: PathLike) -> None:
    """Fail now, before the work, if `write_atomically` would fail after it."""
    with as_file_error("write", path):
        if (target := _regular_target(path)) is not None:
            with _temporary_beside(target):
                pass


def write_atomically(path: PathLike, data: str | bytes) -> None:
    """Replace a file in one step. Text goes as UTF-8, with its line ends as they are."""
    content = data.encode(errors="backslashreplace") if isinstance(data, str) else data
    with as_file_error("write", path):
        if (target := _regular_target(path)) is None:
            Path(path).expanduser().write_bytes(content)
            return
        with _temporary_beside(target) as temporary:
            with temporary.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):
                temporary.chmod(target.stat().st_mode)
            retrying(lambda: temporary.replace(target))


def retrying(action: Callable[[], _T]) -> _T:
    """Ask again for some seconds, since Windows refuses a file while a virus scanner holds it."""
    for seconds in _RETRY_SECONDS:
        try:
            return action()
        except PermissionError:
            time.sleep(seconds)
    return action()


@contextmanager
def lock_folder(path: PathLike) -> Iterator[Path]:
    """The folder, made if need be, and kept from every other run meanwhile."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise FileError(f"expected the path of a folder, not {quoted(path)}")
    with as_file_error("write in the folder", path):
        folder = expanded(path)
        if folder.is_file():
            raise FileError(f"{path_name(path)} is a file; expected a folder")
        folder.mkdir(parents=True, exist_ok=True)
    taken = f"the folder {path_name(folder)} is in use by another run"
    with _locked(folder / LOCK_FILE, taken, "write in the folder", folder):
        yield folder


def lock_file(path: PathLike) -> AbstractContextManager[None]:
    """The lock is a file of its own, since taking it would empty the file that is locked."""
    target, taken = expanded(path).resolve(), f"{path_name(path)} is being written by another run"
    return _locked(target.with_name(f".{target.name[:200]}.lock"), taken, "write", path)


@contextmanager
def _locked(lock_path: Path, taken: str, verb: str, subject: PathLike) -> Iterator[None]:
    """The system frees the lock however the process ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_path, timeout=0)
    with as_file_error(verb, subject):
        try:
            lock.acquire()
        except Timeout:
            raise FileError(taken) from None
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):  # Some network disks lack locks.
                raise
    try:
        yield
    finally:
        with suppress(OSError):
            lock_path.unlink()
        lock.release()


def csv_safe(text: str) -> str:
    """Text for a CSV cell, marked so that a spreadsheet does not run it as a formula."""
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if risky else text


@contextmanager
def as_file_error(action: str, path: PathLike) -> Iterator[None]:
    """Turn the system's errors into one line: `cannot ACTION PATH: reason`."""
    if not isinstance(path, str | os.PathLike):
        raise FileError(f"expected the path of a file, not {quoted(path)}")
    try:
        yield
    except FileError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).lower()
        raise FileError(f"cannot {action} {path_name(path)}: {reason}") from None


def _regular_target(path: PathLike) -> Path | None:
    """The file to replace, past any link, or None for a pipe or device, which is written to."""
    given = Path(path).expanduser()
    problem = None
    if given.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        problem = "it is a folder; expected a file"
    elif given.exists() and not os.access(given, os.W_OK):
        problem = "it is read-only"
    elif not given.parent.is_dir():
        problem = f"there is no folder {path_name(given.parent)}"
    if problem:
        raise FileError(f"cannot write {path_name(path)}: {problem}")
    return None if given.exists() and not given.is_file() else given.resolve()


@contextmanager
def _temporary_beside(target: Path) -> Iterator[Path]:
    # `tempfile` would make a file that only its owner may read.
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    temporary.touch(exist_ok=False)
    try:
        yield temporary
    finally:
        with suppress(OSError):  # It was renamed, or else a virus scanner holds it.
            temporary.unlink()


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

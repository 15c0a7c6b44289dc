"""What commands write: answers on standard output; errors and progress on standard error."""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any, TextIO

from hazari_ai._base.running import Progress, announcing_to, current_progress, reporting_to
from hazari_ai._game.cards import SUIT_SYMBOLS, SUITS

if TYPE_CHECKING:
    import rich.progress

_PLAIN = str.maketrans(
    dict(zip(SUIT_SYMBOLS, SUITS, strict=True)) | {"±": "+/-", "−": "-", "…": "...", "×": "x"}
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BAR_AFTER, _LINE_EVERY = 0.5, 10  # seconds

_set_aside: list[TextIO] = []  # standard output, while `reporting` diverts it


def say(*lines: str) -> None:
    _write(_set_aside[0] if _set_aside else sys.stdout, "\n".join(lines))


def warn(message: str) -> None:
    _write(sys.stderr, message)


def show(answer: Mapping[str, Any] | list[str]) -> None:
    """An answer for programs as JSON, or its lines for people."""
    say(*(answer if isinstance(answer, list) else [json.dumps(answer, allow_nan=False)]))


def _write(stream: TextIO, text: str) -> None:
    """Users' text cannot steer the terminal, and symbols that it cannot show become letters."""
    text, encoding = _CONTROL.sub("?", text), stream.encoding or "ascii"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_PLAIN).encode(encoding, "backslashreplace").decode(encoding)
    clear_progress()
    print(text, file=stream, flush=True)


def clear_progress() -> None:
    """Take any progress bar away, so that a line can be written."""
    if isinstance(progress := current_progress(), Reporter):
        progress.clear()


class Reporter(Progress):
    """A bar on a terminal, or else a line now and then. Quick work shows neither."""

    def __init__(self) -> None:
        self._task, self._done, self._total = "", 0, 0
        self._quiet_since = time.monotonic()
        self._bar: rich.progress.Progress | None = None

    def note(self, message: str) -> None:
        self.clear()  # On a worker thread, `warn` would not find this reporter to clear.
        warn(message)

    def start(self, task: str, total: int) -> None:
        self._task, self._done, self._total = task, 0, total
        if self._bar is not None:
            self._bar.reset(self._bar.task_ids[0], total=total or None, description=task)

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        quiet_for = time.monotonic() - self._quiet_since
        if self._bar is None and sys.stderr.isatty() and quiet_for > _BAR_AFTER:
            self._bar = _new_bar(self._task, self._total)
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=self._done)
        elif quiet_for > _LINE_EVERY:
            of_total = f" of {self._total:,}" if self._total else ""
            warn(f"{self._task}: {self._done:,}{of_total}")
            self._quiet_since = time.monotonic()

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar, self._quiet_since = None, time.monotonic()


def _new_bar(task: str, total: int) -> rich.progress.Progress:
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(task, total=total or None)
    bar.start()
    return bar


@contextmanager
def reporting() -> Iterator[None]:
    """Show the progress of the work inside, and say so if kernels have to be compiled."""
    reporter = Reporter()
    _set_aside.append(sys.stdout)
    try:
        # What a user's strategy prints must not end up in the answer.
        with announcing_to(reporter), redirect_stdout(sys.stderr), reporting_to(reporter):
            yield
    finally:
        _set_aside.pop()
        reporter.clear()

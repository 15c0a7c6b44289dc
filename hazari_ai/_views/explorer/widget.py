"""The explorer as a Jupyter widget: the page sets `_question`, and gets `_answer`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict, Unicode

from hazari_ai._advice.results import Advice
from hazari_ai._base.errors import HazariError
from hazari_ai._base.running import Stoppable, StoppedError, announcing_to, reporting_to
from hazari_ai._views.explorer import Explorer
from hazari_ai._views.explorer.assembly import read, script
from hazari_ai._views.phrases import phrases


class Widget(AnyWidget, Explorer):
    _esm = script("notebook.js")
    _css = read("explorer.css")
    _menus = Dict().tag(sync=True)
    _phrases = Dict().tag(sync=True)
    _question = Dict().tag(sync=True)
    _answer = Dict().tag(sync=True)
    _news = Unicode().tag(sync=True)  # of long work, such as training

    def __init__(
        self,
        menus: dict[str, Any],
        question: dict[str, Any],
        work_out: Callable[[dict[str, Any]], tuple[dict[str, Any], Advice | None]],
    ) -> None:
        super().__init__(_menus=menus, _phrases=phrases("en"), _question=question)
        self._work_out, self._job, self._one_at_a_time = work_out, _Job(self), Lock()
        self._reply(question, self._job)
        self.observe(self._take_question, "_question")

    def __repr__(self) -> str:
        return "<hand explorer: run this cell in Jupyter to use it>"

    def close(self) -> None:
        if job := getattr(self, "_job", None):
            job.is_stopped = True
        super().close()

    def _take_question(self, _change: object) -> None:
        """A new question stops the work on the last."""
        self._job.is_stopped = True
        asked, self._job, self.advice = self._question, _Job(self), None
        if "number" not in asked:  # it comes from Python, which expects the answer on return
            return self._reply(asked, self._job)
        # The kernel takes one message at a time, so it must not wait for long work to end.
        Thread(target=self._reply, args=(asked, self._job), daemon=True).start()
        try:
            self._job.is_done_or_long.wait()
        except KeyboardInterrupt:
            self._job.is_stopped = True
            self._show(asked, *_interrupted())

    def _reply(self, asked: dict[str, Any], job: "_Job") -> None:
        try:
            with self._one_at_a_time, suppress(StoppedError):
                answer, advice = self._try(asked, job)
                if not job.is_stopped:
                    self._show(asked, answer, advice)
        finally:
            job.is_done_or_long.set()

    def _try(self, asked: dict[str, Any], job: "_Job") -> tuple[dict[str, Any], Advice | None]:
        try:
            with reporting_to(job), announcing_to(job):
                return self._work_out(asked)
        except HazariError as error:
            return {"error": str(error)}, None
        except KeyboardInterrupt:
            return _interrupted()

    def _show(self, asked: dict[str, Any], answer: dict[str, Any], advice: Advice | None) -> None:
        """The answer repeats its question, so that the page can tell when it is out of date."""
        self.advice, self._news = advice, ""
        self._answer = answer | {"question": asked}


def _interrupted() -> tuple[dict[str, Any], None]:
    return {"error": phrases("en")["status.interrupted"]}, None


class _Job(Stoppable):
    """The work on one question. Only long work leaves a note."""

    def __init__(self, widget: Widget) -> None:
        self._widget, self._is_training, self.is_done_or_long = widget, False, Event()

    def note(self, message: str) -> None:
        if not self.is_stopped:
            self._widget._news = phrases("en")["status.training"] if self._is_training else message
        self.is_done_or_long.set()

    @contextmanager
    def training(self) -> Iterator[None]:
        self._is_training = True
        yield
        self._is_training = False

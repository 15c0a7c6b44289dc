"""The folder of a run: what it is, how far it has come, and guards against mixing two.

`run.json` says what is played, and `tally.json` holds the sums so far. Tables and plots are made
from those two alone.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from hazari_ai._arena.designs import main_buckets
from hazari_ai._arena.estimates import Tally
from hazari_ai._arena.plan import Plan
from hazari_ai._base import files
from hazari_ai._base.checks import printable, quoted
from hazari_ai._base.errors import FileError
from hazari_ai._base.files import PathLike
from hazari_ai._base.running import alert
from hazari_ai._base.stored import check_format, errors_at, parse_json
from hazari_ai._engine.jit import Array
from hazari_ai._formats.outputs import check_output_folder
from hazari_ai._game.rules import Rules
from hazari_ai._version import __version__

RUN, TALLY, RAW, TIMINGS = "run.json", "tally.json", "deals.csv", "timings.csv"
FORMATS = {RUN: ("hazari-run", 1), TALLY: ("hazari-tally", 2)}
SAVE_EVERY = 1.0  # seconds

_HEAD = ("format", "version", "hazari_ai")  # the fields of `run.json` that do not describe the run
_WRITE = "write in the folder"
_TABLES = ("standings", "cross_table", "payoffs", "differences", "sweep", "fresh", "scores", "race")
_PLOTS = ("nash", "win_rates", "points", "cross_table", "sweep", "heat_map", "scores", "race")
_REPORTS = [f"{name}.csv" for name in _TABLES]
_REPORTS += [f"{name}.{ending}" for name in _PLOTS for ending in ("png", "svg")]


class Store:
    """Where a run keeps what it has played. This one, in memory, keeps only the raw rows."""

    folder: Path | None = None

    def __init__(self, is_raw: bool) -> None:
        self.is_raw, self._texts = is_raw, list[bytes]()

    def tally(self, stage: str, plan: Plan) -> Tally:
        """What was played before, in the main stage or in one of a sweep's fresh stages."""
        return Tally.empty(plan)

    def adding(self) -> AbstractContextManager[None]:
        """A block in which to call `add`. However it ends, all that was added is saved."""
        return nullcontext()

    def add(self, stage: str, tally: Tally, raw: bytes) -> None:
        self._texts.append(raw)

    def raw_rows(self) -> bytes | Path | None:
        return b"".join(self._texts) if self.is_raw else None


class _Folder(Store):
    """An open folder. `about` is all that decides a run's results, but for its length."""

    folder: Path

    def __init__(self, folder: Path, about: Mapping[str, Any]) -> None:
        self.folder, self.is_raw = folder, about["raw"]
        self._about: dict[str, Any] = json.loads(json.dumps(about))
        self._release = __version__
        self._stored: dict[str, Any] = {}
        # The tallies and the length of `deals.csv` are one value, so Ctrl-C cannot part them.
        self._state: tuple[dict[str, Tally], int] = ({}, 0)
        self._saved_at = -SAVE_EVERY
        self._open()

    def __str__(self) -> str:
        return f"the folder {files.path_name(self.folder)}"

    def tally(self, stage: str, plan: Plan) -> Tally:
        tally, stored = Tally.empty(plan), self._stored.get(stage, {})
        for name, entries in stored.items():
            array = getattr(tally, name.removeprefix("payoff_"))
            if name.startswith("payoff_"):  # Version 1 kept the payoffs' buckets apart.
                array = array[main_buckets(len(plan.labels)) :]
            array.flat[entries["at"]] = np.array([*map(int, entries["values"])], object)
        self._state[0][stage] = tally
        return tally

    @contextmanager
    def adding(self) -> Iterator[None]:
        if self._release != __version__:
            raise FileError(
                f"{self} was made by hazari_ai {self._release}, and {__version__} may play "
                "differently; install that release to go on, or choose another folder"
            )
        if self.is_raw:
            self._cut_raw()
        before = self._state
        try:
            yield
        finally:
            if self._state is not before:
                self._save()

    def add(self, stage: str, tally: Tally, raw: bytes) -> None:
        tallies, raw_bytes = self._state
        if raw:
            with (
                files.as_file_error(_WRITE, self.folder),
                files.retrying(lambda: (self.folder / RAW).open("ab")) as file,
            ):
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
        self._state = (tallies | {stage: tally}, raw_bytes + len(raw))
        if time.monotonic() - self._saved_at >= SAVE_EVERY:
            self._save()

    def raw_rows(self) -> Path | None:
        return self.folder.absolute() / RAW if self.is_raw else None

    def _open(self) -> None:
        wanted = self._about
        check_output_folder(self.folder, RUN, [TALLY, *_REPORTS, RAW, TIMINGS])
        stored = self._read(RUN) if (self.folder / RUN).exists() else {}
        if not any((self.folder / name).exists() for name in (TALLY, *_REPORTS)):
            # The folder is new, or its run failed before it had any result.
            if stored.get("raw"):
                (self.folder / RAW).unlink(missing_ok=True)
            elif self.is_raw:
                check_output_folder(self.folder, TALLY, [RAW])
            self._write(RUN, {"hazari_ai": __version__} | wanted, indent=1)
            return
        self._release = printable(str(stored.get("hazari_ai")))
        self._about = {name: stored[name] for name in stored if name not in _HEAD}
        self._check_same(wanted)
        data = self._read(TALLY)
        if data.get("check") != self._checksum(data.get("stages"), data.get("raw_bytes")):
            raise FileError(f"{TALLY} in {self} is damaged, or belongs to another run")
        self._stored, self._state = data["stages"], ({}, data["raw_bytes"])

    def _check_same(self, asked: dict[str, Any]) -> None:
        stored = dict(self._about)
        if isinstance(stored.get("rules"), dict):
            # A setting that was added since the run was stored has its default there.
            stored["rules"] = Rules().to_dict() | stored["rules"]
        if self._release != __version__:
            # Another release has other models, and its run is only reported, never extended.
            if stored.get("hashes") != asked["hashes"]:
                alert(f"The run in {self} was played by the strategies of release {self._release}.")
            stored = {"files": asked["files"], **stored, "hashes": asked["hashes"]}
        for name in asked | stored:
            if (held := stored.get(name)) == (wanted := asked.get(name)):
                continue
            if isinstance(held, dict) and isinstance(wanted, dict):
                key = next(key for key in wanted | held if held.get(key) != wanted.get(key))
                if name in ("hashes", "files"):
                    what = ("a file of " if name == "files" else "") + quoted(key, 500)
                    raise FileError(
                        f"{what} has changed since the run in {self}; choose another folder"
                    )
                name, held, wanted = key, held.get(key), wanted.get(key)
            raise FileError(
                f"{self} holds a different run ({name}: {quoted(held, 300)} there, "
                f"{quoted(wanted, 300)} here); choose another folder"
            )

    def _read(self, name: str) -> dict[str, Any]:
        path, (kind, version) = self.folder / name, FORMATS[name]
        text, called = files.read_text(path, max_bytes=200_000_000), f"a {kind} file"
        with errors_at(files.path_name(path)):
            return check_format(parse_json(text, called), kind, version, called)

    def _write(self, name: str, fields: dict[str, Any], **layout: Any) -> None:
        head = dict(zip(("format", "version"), FORMATS[name], strict=True))
        files.write_atomically(self.folder / name, json.dumps(head | fields, **layout) + "\n")

    def _checksum(self, stages: object, raw_bytes: object) -> str:
        text = json.dumps([self._about, stages, raw_bytes], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _save(self) -> None:
        tallies, raw_bytes = self._state
        stages = {
            stage: {name: _sparse(array) for name, array in vars(tally).items()}
            for stage, tally in tallies.items()
        }
        data = {"check": self._checksum(stages, raw_bytes), "raw_bytes": raw_bytes}
        self._write(TALLY, data | {"stages": stages}, separators=(",", ":"))
        self._saved_at = time.monotonic()

    def _cut_raw(self) -> None:
        """Drop the rows that a killed run wrote after its last tally."""
        path, length = self.folder / RAW, self._state[1]
        with files.as_file_error(_WRITE, self.folder):
            if (path.stat().st_size if path.exists() else 0) < length:
                raise FileError(f"{RAW} in {self} has lost rows, so the run cannot go on there")
            if path.exists():
                os.truncate(path, length)


def _sparse(array: Array) -> dict[str, Any]:
    at = np.flatnonzero(array)
    return {"at": at.tolist(), "values": array.flat[at].tolist()}


@contextmanager
def open_store(path: PathLike | None, about: Mapping[str, Any]) -> Iterator[Store]:
    """The folder, if any, made if need be and kept from every other process meanwhile."""
    if path is None:
        yield Store(about["raw"])
        return
    with files.lock_folder(path) as folder:
        yield _Folder(folder, about)

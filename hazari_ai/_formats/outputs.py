"""The one rule for every file that a command is told to write.

An output may replace only an earlier output of its own kind, which can be made again. So a slip
of the hand never costs an input, a match that a person played, or a file of another kind.
"""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from hazari_ai._base.errors import FileError
from hazari_ai._base.files import (
    MAX_BYTES,
    PathLike,
    as_file_error,
    check_writable,
    expanded,
    path_name,
)
from hazari_ai._base.running import current_progress
from hazari_ai._formats import profiles, records
from hazari_ai._formats.records import MatchRecord

# How Matplotlib starts a PNG, an SVG and a PDF. A photograph or a document starts otherwise.
_DRAWN_BY_MATPLOTLIB = re.compile(
    rb"\x89PNG.{,100}Software\0Matplotlib"
    rb"|<\?xml [^>]*>\s*<!DOCTYPE svg .{,1000}<dc:title>Matplotlib v"
    rb"|%PDF-1\.4\n%\xac\xdc \xab\xba",
    re.DOTALL,
)


@dataclass(frozen=True)
class OutputKind:
    name: str
    recognises: Callable[[bytes], object]  # is given a file's contents, up to MAX_BYTES


def _fields_of(contents: bytes, stored_format: str, version: int) -> dict[str, Any]:
    """The fields of a JSON file of this format, unless it is newer. Any other file has none."""
    try:
        fields = json.loads(contents)
        return fields if fields["format"] == stored_format and fields["version"] <= version else {}
    except (ValueError, RecursionError, TypeError, KeyError):
        return {}


def _is_record_of_bots(contents: bytes) -> bool:
    """A match at a real table has no seed, and one of `hazari play` names the person's seat."""
    fields = _fields_of(contents, records.FORMAT, records.VERSION)
    return fields.get("seed") is not None and fields.get("person") is None


def _is_profile(contents: bytes) -> bool:
    return bool(_fields_of(contents, profiles.FORMAT, profiles.VERSION))


ARENA_RECORD = OutputKind("a record of four bots", _is_record_of_bots)
PROFILE = OutputKind("a profile", _is_profile)
PICTURE = OutputKind("a plot", _DRAWN_BY_MATPLOTLIB.match)
PARTITION_TABLE = OutputKind(
    "a table of every partition", re.compile(rb"partition,points,stderr,samples\r?\n").match
)


def check_output(path: PathLike | None, kind: OutputKind, inputs: Iterable[object] = ()) -> None:
    """Refuse a file that an output of this kind may not replace. None is no output.

    Call it before the work starts. Where the work itself writes files, call it again afterwards.
    """
    if path is None:
        return
    if path == "-":
        raise FileError(f"{kind.name} needs a file's name, not -")
    check_writable(path)
    file = expanded(path)
    if not file.is_file() or not file.stat().st_size:  # a pipe or an empty file has nothing to lose
        return
    sources = [expanded(each) for each in inputs if isinstance(each, str | os.PathLike)]
    if any(os.path.exists(each) and file.samefile(each) for each in sources):  # noqa: PTH110
        raise FileError(f"{path_name(path)} is one of the inputs; choose another file")
    with as_file_error("read", path), file.open("rb") as stream:
        contents = stream.read(MAX_BYTES)
    if not kind.recognises(contents):
        raise FileError(f"{path_name(path)} exists, and is not {kind.name}; choose another file")


def check_output_folder(folder: Path, marker: str, names: Iterable[str]) -> None:
    """Refuse a folder where files of these names exist, unless `marker` shows that a run made them.

    The caller then checks that the marker is that of the run which it is about to go on with.
    """
    found = [name for name in names if (folder / name).exists()]
    if found and not (folder / marker).exists():
        raise FileError(
            f"the folder {path_name(folder)} holds {found[0]} but no {marker}; "
            "choose another folder"
        )


class RecordFile:
    """The file in which `hazari play` keeps a match. It never takes the place of another."""

    def __init__(self, path: str | None) -> None:
        """Without a path, a name that is free in the current folder."""
        if path == "-":
            raise FileError("the record needs a file's name, not -")
        self.path = _free_name(Path("hazari-match.json")) if path is None else path
        if os.path.exists(self._file) and not self._file.is_file():  # noqa: PTH110 (never raises)
            raise FileError(
                f"{path_name(self.path)} is not a file; expected a record or a new name"
            )
        check_writable(self.path)
        self._stamp = self._stamp_now()
        self.record = None if self._stamp is None else MatchRecord.load(self.path)

    def save(self, record: MatchRecord) -> None:
        if record == self.record and self._stamp_now() == self._stamp:
            return
        if self._stamp_now() not in (None, self._stamp):
            taken, self.path = self.path, _free_name(self._file)
            current_progress().note(
                f"Something else has written {taken}, so this match goes on in {self.path}."
            )
        record.save(self.path)
        self.record, self._stamp = record, self._stamp_now()

    @property
    def _file(self) -> Path:
        return expanded(self.path)

    def _stamp_now(self) -> tuple[int, int, int] | None:
        """What changes whenever the file is replaced or written to."""
        try:
            status = self._file.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns


def _free_name(like: Path) -> str:
    names = (like.with_stem(f"{like.stem}-{number}") for number in count(1))
    return str(next(name for name in names if not os.path.lexists(name)))

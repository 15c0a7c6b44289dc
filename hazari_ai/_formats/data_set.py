"""A data set of advice: a CSV file with a row a hand, which grows as the answers come.

Every row names its format and the options that made it, so the file needs no other beside it,
and any table reader opens it. A row is one line, so a killed run can tear only the last.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NoReturn

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import FileError
from hazari_ai._base.files import (
    MAX_LINE,
    PathLike,
    as_file_error,
    csv_safe,
    expanded,
    path_name,
    write_atomically,
)
from hazari_ai._base.stored import check_version, errors_at
from hazari_ai._formats.hands import HandLine
from hazari_ai._formats.outputs import OutputKind, check_output
from hazari_ai._version import __version__

FORMAT, VERSION = "hazari-data-set", 1
GROUPS = ("first", "second", "third", "big")
MAX_INSERTED = 100_000  # new hands that may come before the last stored one

Row = dict[str, Any]  # a cell that does not apply is None

_HAND = {"line": int, "id": str, "hand": str}
_OF_GROUP = {"group": str, "category": str, "win_chance": float}
_ANSWER = {
    "partition": str,
    **{f"{group}_{name}": kind for group in GROUPS for name, kind in _OF_GROUP.items()},
    **dict.fromkeys(("points", "stderr", "match_chance", "match_chance_stderr"), float),
    "runner_up": str,
    **dict.fromkeys(("runner_up_loss", "runner_up_loss_stderr"), float),
    "is_clear": bool,
    "all_indi": str,
    "valid": int,
}
_OPTIONS = {"rules": str, "against": str, "play": str, "seat": int, "totals": str}
_OPTIONS |= {"samples": int, "top": int, "seed": int, "quick_trained": bool, "fingerprint": str}
COLUMNS: dict[str, type] = _HAND | _ANSWER | _OPTIONS
COLUMNS |= {"hazari_ai": str, "format": str, "version": int}

_HEADER = ",".join(COLUMNS).encode() + b"\n"
_CONTROL = re.compile(r"[\x00-\x1f]")


def whole_row(line: HandLine, answer: Mapping[str, Any], options: Mapping[str, Any]) -> Row:
    """A row with every column, in order."""
    cells = {"line": line.line, "id": line.id, "hand": str(line.hand), **answer, **options}
    cells |= {"hazari_ai": __version__, "format": FORMAT, "version": VERSION}
    return {name: cells.get(name) for name in COLUMNS}


class DataSetFile:
    """An open data set. Call `match`, `add` the missing rows, and call `put_in_order`.

    Nothing is written before `match` has returned, so a file that is refused stays as it was.
    """

    def __init__(self, path: PathLike, options: Mapping[str, Any]) -> None:
        self._path, self._options = path, options
        self._rows: list[bytes] = []  # as the file held them, each with its line end
        self._length = 0  # of the file's whole lines, in bytes
        self._torn = b""  # the part of a line that a killed run left after them

    def match(self, lines: Iterator[HandLine]) -> list[tuple[HandLine, bytes | None]]:
        """Take lines until every stored row has found its hand, and pair each with its row.

        A row is known by its id and its cards, since correcting a hands file may move its lines.
        """
        unmatched: dict[tuple[str, str], deque[bytes]] = {}
        for cells in self._read():
            unmatched.setdefault((cells["id"], cells["hand"]), deque()).append(self._rows[-1])
        pairs: list[tuple[HandLine, bytes | None]] = []
        torn, new_hands = self._torn, 0
        while unmatched or torn:
            line = next(lines, None)
            if line is None or new_hands > MAX_INSERTED:
                self._refuse_unmatched(unmatched)
            key, row = (_cell(line.id), str(line.hand)), None
            if key in unmatched:
                row = unmatched[key].popleft()
                if not unmatched[key]:
                    del unmatched[key]
            elif line.hand is not None:
                new_hands += 1
                start = _encode((line.line, *key)).rstrip()
                if start.startswith(torn[: len(start)]):
                    torn = b""
            pairs.append((line, row))
        return pairs

    def row_of(self, line: HandLine, stored: bytes) -> Row:
        return whole_row(line, _answer_in(_cells_of(stored)), self._options)

    def add(self, row: Row) -> bytes:
        """Append a row in place of any torn one, and return it as it is stored."""
        stored = _encode(row.values())
        added = stored if self._length else _HEADER + stored
        with as_file_error("write", self._path), expanded(self._path).open("ab") as file:
            file.truncate(self._length)
            file.write(added)
        self._length += len(added)
        return stored

    def put_in_order(self, rows: list[tuple[HandLine, bytes]]) -> None:
        """Make the file what an unbroken run would have written, given all the rows it holds."""
        wanted = [b"%d,%s" % (line.line, stored.partition(b",")[2]) for line, stored in rows]
        if wanted != self._rows:
            contents = _HEADER + b"".join(wanted)
            write_atomically(self._path, contents)
            self._length = len(contents)

    def _read(self) -> Iterator[dict[str, str]]:
        """The cells of each whole row, checked."""
        if not expanded(self._path).exists():
            return
        with as_file_error("read", self._path), expanded(self._path).open("rb") as file:
            header = file.readline(MAX_LINE)
            if header != _HEADER:
                return self._check_other_header(header, file.readline(MAX_LINE))
            self._length = len(header)
            for number, stored in enumerate(iter(lambda: file.readline(MAX_LINE), b""), 2):
                if not stored.endswith(b"\n") and len(stored) < MAX_LINE:
                    self._torn = stored.rstrip(b"\0")  # a power cut can leave zeros at the end
                    return
                self._length += len(stored)
                self._rows.append(stored)
                yield self._checked(number, stored)

    def _check_other_header(self, header: bytes, first: bytes) -> None:
        """Only a torn header of ours will do. A later version may have other columns."""
        if not _HEADER.startswith(header):
            cells = dict(zip(_split(header), _split(first), strict=False))
            with errors_at(path_name(self._path)):
                check_version(cells.get("version"), VERSION)
            self._refuse("has been saved by another program since it was written")

    def _checked(self, number: int, stored: bytes) -> dict[str, str]:
        """A row's cells, if it was made as this run would make it."""
        try:
            cells = _cells_of(stored)
            with errors_at(path_name(self._path)):
                check_version(cells["version"], VERSION)
            _answer_in(cells)
        except FileError:
            raise
        except (ValueError, KeyError):
            self._refuse(f"is damaged at line {number}")
        for name, value in {"hazari_ai": __version__, **self._options}.items():
            if cells[name] != _cell(value):
                self._refuse(_difference(name, cells[name], _cell(value)))
        return cells

    def _refuse_unmatched(self, unmatched: Iterable[tuple[str, str]]) -> NoReturn:
        for name, hand in unmatched:
            with_id = f" with the id {quoted(name)}" if name else ""
            self._refuse(f"holds a hand that was not given: {quoted(hand, 60)}{with_id}")
        self._refuse("ends in a line that this run would not write")

    def _refuse(self, problem: str) -> NoReturn:
        raise FileError(f"{path_name(self._path)} {problem}; choose another file")


def check_path(path: PathLike, hands: object) -> None:
    """Fail before any work if the data set of these hands cannot be kept there."""
    check_output(path, OutputKind("a data set of ours", _is_data_set), [hands])
    file = expanded(path)
    if file.suffix.lower() != ".csv" or (file.exists() and not file.is_file()):
        raise FileError(f"a data set needs a file that ends in .csv, not {path_name(path)}")


def _is_data_set(contents: bytes) -> bool:
    """A killed run may have left only a part of the header."""
    header, _, rows = contents.partition(b"\n")
    first = dict(zip(_split(header), _split(rows.partition(b"\n")[0]), strict=False))
    return _HEADER.startswith(contents[: len(_HEADER)]) or first.get("format") == FORMAT


def _difference(name: str, held: str, wanted: str) -> str:
    if name == "hazari_ai":
        return f"was made by hazari_ai {quoted(held)}, and {wanted} may advise differently"
    if name == "fingerprint":
        return "was made with strategies whose files have changed since"
    values = f"{quoted(held, 300)} there, {quoted(wanted, 300)} here"
    return f"was made with other options ({name}: {values})"


def _encode(values: Iterable[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(_cell, values))
    return text.getvalue().encode()


def _cells_of(stored: bytes) -> dict[str, str]:
    return dict(zip(COLUMNS, _split(stored), strict=True))


def _answer_in(cells: Mapping[str, str]) -> Row:
    return {name: _value(cells[name], kind) for name, kind in _ANSWER.items()}


def _split(line: bytes) -> list[str]:
    try:
        return next(csv.reader([line.decode("utf-8-sig")]), [])
    except (UnicodeError, csv.Error):
        return []


def _cell(value: object) -> str:
    """Numbers keep every digit, so a stored row reads back as the row that was computed."""
    if isinstance(value, str):
        return csv_safe(_CONTROL.sub(" ", value)).encode(errors="backslashreplace").decode()
    return "" if value is None else str(value)


def _value(cell: str, kind: type) -> object:
    if not cell:
        return None
    return {"True": True, "False": False}[cell] if kind is bool else kind(cell)

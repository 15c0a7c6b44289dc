"""The lines of any file of cards. In a workbook a row is a line, with tabs between its cells."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import repeat
from typing import IO, Any

from hazari_ai._base.checks import quoted
from hazari_ai._base.errors import FileError
from hazari_ai._base.files import MAX_BYTES, PathLike, decoded, open_bytes, path_name, read_all
from hazari_ai._base.stored import errors_at

MAX_UNPACKED = 50_000_000
MAX_ROWS = 100_000  # of all the sheets together, down to the last row that holds anything
MAX_COLUMNS = 200
MAX_GATHERED_LINES = 500_000

_SHAPE = f"{MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


class SheetStart(str):
    """The line that stands for the name of each sheet of a workbook but the first."""

    __slots__ = ()


def load_lines(path: PathLike) -> Iterator[str]:
    """The lines of a text file, a workbook or standard input, each as soon as it has arrived."""
    with open_bytes(path) as stream:
        if (head := stream.peek()).startswith(b"PK\x03\x04"):
            data = read_all(path, stream)
            with errors_at(path_name(path)):
                yield from _workbook_lines(data)
            return
        with decoded(path, stream, head) as text:
            for line in iter(partial(text.readline, MAX_BYTES + 1), ""):
                if len(line) > MAX_BYTES:
                    raise FileError(f"{path_name(path)} is too large (limit {MAX_BYTES:,} bytes)")
                # Files that were joined end to end keep their byte-order marks.
                yield line.removesuffix("\n").lstrip("\ufeff")


def gathered(lines: Iterable[str], name: str, limit: int) -> list[str]:
    """All the lines, unless they are too many or hold more characters than the limit."""
    held, length = [], 0
    for line in lines:
        held.append(line)
        if (length := length + len(line) + 1) > limit or len(held) > MAX_GATHERED_LINES:
            raise FileError(
                f"{name} is too large (limit {limit:,} characters and {MAX_GATHERED_LINES:,} lines)"
            )
    return held


def _workbook_lines(data: bytes) -> Iterator[str]:
    from zipfile import ZipFile

    try:
        archive = ZipFile(io.BytesIO(data))
        parts = [part for part in archive.infolist() if "media/" not in part.filename]
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise _too_large(f"{MAX_UNPACKED:,} bytes, unpacked")
        is_ods = "content.xml" in archive.namelist()
        rows = _ods_rows(archive.open("content.xml")) if is_ods else _xlsx_rows(data)
        current = None
        for count, (sheet, cells) in enumerate(rows, 1):
            if count > MAX_ROWS or any(cells[MAX_COLUMNS:]):
                raise _too_large(_SHAPE)
            if current not in (None, sheet):
                yield SheetStart(f"sheet {quoted(sheet)}")
            current = sheet
            yield _as_line(cells[:MAX_COLUMNS]) if cells else ""
    except FileError:
        raise
    except Exception as error:  # The libraries raise a dozen kinds, by where the damage is.
        problem = f"not a workbook, or a damaged one ({quoted(str(error))})"
        raise FileError(f"{problem}; save it as .xlsx, .ods or CSV") from None


def _too_large(limit: str) -> FileError:
    return FileError(f"the workbook is too large (limit {limit}); clear any stray cell, or use CSV")


def _as_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    values = (str(cell).removesuffix(".0") if type(cell) is float else cell for cell in cells)
    csv.writer(line, delimiter="\t").writerow(values)
    return line.getvalue().rstrip("\t\r\n")


def _xlsx_rows(data: bytes) -> Iterator[tuple[str, list[Any]]]:
    """openpyxl gives either formulas or their saved values, so a formula opens the book again."""
    for at, sheet in enumerate(_xlsx_sheets(data, data_only=False)):
        saved = None
        for number, cells in enumerate(sheet.rows):
            if any(cell.data_type == "f" for cell in cells):
                saved = saved or enumerate(_xlsx_sheets(data, data_only=True)[at].rows)
                values = next(row for other, row in saved if other == number)
                yield sheet.title, list(map(_saved_value, cells, values))
            else:
                yield sheet.title, [cell.value for cell in cells]


def _xlsx_sheets(data: bytes, data_only: bool) -> list[Any]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # It warns of styles, which we do not read.
        sheets: Any = load_workbook(
            io.BytesIO(data), read_only=True, data_only=data_only
        ).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    return list(sheets)


def _saved_value(typed: Any, saved: Any) -> object:
    was_never_worked_out = typed.data_type == "f" and (saved.data_type, saved.value) == ("n", None)
    return "#FORMULA!" if was_never_worked_out else saved.value


def _ods_rows(content: IO[bytes]) -> Iterator[tuple[str, list[Any]]]:
    """The format writes equal neighbours once, with a count, and pads a sheet with empty ones."""
    from xml.etree.ElementTree import iterparse

    sheet, empty_rows = "", 0
    for event, element in iterparse(content, ("start", "end")):
        if (event, element.tag) == ("start", _ODS + "table"):
            sheet, empty_rows = element.get(_ODS + "name", ""), 0
        elif (event, element.tag) == ("end", _ODS + "table-row"):
            cells: list[str] = []
            for cell in element:
                count = min(int(cell.get(_ODS + "number-columns-repeated", 1)), MAX_COLUMNS + 1)
                cells += ["\n".join(map(_ods_text, cell.findall(_PARAGRAPH)))] * count
            count = int(element.get(_ODS + "number-rows-repeated", 1))
            element.clear()
            if any(cells) and empty_rows + count > MAX_ROWS:
                raise _too_large(_SHAPE)
            if any(cells):
                yield from repeat((sheet, []), empty_rows)
                yield from repeat((sheet, cells), count)
            empty_rows = 0 if any(cells) else empty_rows + count


def _ods_text(element: Any) -> str:
    """An empty element in a paragraph stands for spaces, a tab or a line break."""
    inner = ((_ods_text(child) or " ") + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)

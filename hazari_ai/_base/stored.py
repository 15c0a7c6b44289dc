"""What we store and read back: versions, checked JSON, TOML, archives of arrays, and the cache.

A schema is a TypedDict or a dataclass, so that only the functions here import msgspec.
"""

from __future__ import annotations

import io
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from hazari_ai._base import lazy
from hazari_ai._base.checks import plain, quoted
from hazari_ai._base.errors import FileError, HazariError
from hazari_ai._base.files import PathLike, expanded, path_name, read_text, write_atomically
from hazari_ai._base.running import announce

MAX_ARCHIVE_BYTES = 64 * 2**20
# The memory that tomllib needs for a dotted key grows with the square of the key's length.
MAX_TOML_BYTES = 12_000

_T = TypeVar("_T")


class _Versioned(TypedDict):
    version: int


@contextmanager
def errors_at(place: str, kind: type[HazariError] = FileError) -> Iterator[None]:
    """Raise any of our errors again as `kind`, with the file, line or deal named in front."""
    try:
        yield
    except HazariError as error:
        raise kind(f"{place}: {error}") from None


def check_version(found: object, newest: int) -> None:
    """Refuse a format's version, given as a number or as text, that this release cannot read."""
    number = re.fullmatch(r"([1-9][0-9]{0,8})(\.0)?", str(found))
    if number is None:
        raise FileError(f"version cannot be {quoted(found)}; expected {newest}")
    if int(number[1]) > newest:
        raise FileError(
            f"version {number[1]} is newer than this release reads ({newest}); upgrade hazari-ai"
        )


def check_schema(data: object, schema: type[_T]) -> _T:
    """Parsed JSON as an instance of `schema`, without the fields that the schema does not name."""
    import msgspec

    try:
        return msgspec.convert(data, schema)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, place = str(error).replace("`", "").partition(" - at $.")
        where = f" at {place}" if place else ""
        raise FileError(f"damaged{where}: {problem[0].lower()}{problem[1:]}") from None


def check_format(data: object, kind: str, version: int, name: str) -> dict[str, Any]:
    """Parsed JSON whose `format` is `kind` and whose version we read. Messages call it `name`."""
    if not isinstance(data, dict) or "format" not in data:
        raise FileError(f'not {name}, or a damaged one; expected JSON with "format": "{kind}"')
    if data["format"] != kind:
        raise FileError(f"its format is {quoted(data['format'])}; expected {name}")
    check_version(check_schema(data, _Versioned)["version"], version)
    return data


def parse_json(text: str | bytes, name: str) -> object:
    """The value in JSON text, which messages call `name`."""
    try:
        return json.loads(text)
    except (json.JSONDecodeError, UnicodeError) as error:
        raise FileError(f"not {name}, or a damaged one (broken JSON: {error})") from None
    except (RecursionError, ValueError):
        raise FileError(f"not {name}: a value is too long or too deeply nested") from None


def read_toml(path: PathLike, kind: type[HazariError], example: str) -> dict[str, Any]:
    """The table in a TOML file. A broken file raises `kind`, and is shown `example` lines."""
    import tomllib

    text = plain(read_text(path, MAX_TOML_BYTES))
    try:
        return tomllib.loads(text + "\n")
    except tomllib.TOMLDecodeError as error:
        lines, place = text.split("\n"), re.search(r"at line (\d+)", str(error))
        line = f" in {quoted(lines[int(place[1]) - 1].strip())}" if place else ""
        problem = f"{line}: {error}; expected lines such as {example}"
    except (RecursionError, ValueError):
        problem = ": a value is too long or too deeply nested"
    raise kind(f"{path_name(path)}: broken TOML{problem}")


def save_arrays(
    path: Path,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Mapping[str, lazy.NDArray[Any]],
) -> None:
    """Write a NumPy archive with a JSON header. Nothing in it is pickled."""
    import numpy as np

    text = json.dumps({"format": kind, "version": version, **header})
    buffer = io.BytesIO()
    members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    np.savez_compressed(buffer, **members)
    write_atomically(path, buffer.getvalue())


def load_arrays(
    path: Path, kind: str, version: int, schema: type
) -> tuple[dict[str, Any], dict[str, lazy.NDArray[Any]]]:
    """An archive's whole header, checked against `schema`, and its arrays."""
    import zipfile

    import numpy as np

    name = f"a {kind} file"
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_ARCHIVE_BYTES:
                raise ValueError(f"it holds more than {MAX_ARCHIVE_BYTES // 2**20} MB")
        with np.load(path, allow_pickle=False) as members:
            arrays = dict(members)
        text = arrays.pop("header").tobytes()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from error
    except Exception as error:  # zipfile and NumPy raise a dozen kinds, by where the damage is
        raise FileError(f"{path} is not {name}, or is damaged: {error}") from error
    with errors_at(str(path)):
        header = check_format(parse_json(text, name), kind, version, name)
        check_schema(header, schema)
    return header, arrays


def cache_path(name: str, base: str | None = None) -> Path:
    """Where the cache keeps what has this name."""
    from platformdirs import user_cache_path

    root = base or os.environ.get("HAZARI_CACHE") or user_cache_path("hazari_ai", appauthor=False)
    return expanded(root) / name


def keep_in_cache(path: Path, what: str, save: Callable[[Path], None]) -> None:
    """Call `save` with the path. A cache that is full or read-only costs a notice, and no more."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path)
    except (OSError, FileError):
        announce(
            f"The cache cannot keep {what}, so every run will make it again. "
            "Point HAZARI_CACHE, and NUMBA_CACHE_DIR if it is set, at a writable folder with room."
        )

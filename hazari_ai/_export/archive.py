"""JSON with arrays in it, as compressed bytes. `web/engine/archive.ts` reads them.

An archive is its length, and then a gzip stream of the JSON's length, the JSON and the arrays.
Lengths take four bytes. Equal arrays are stored once.
"""

import gzip
import json
import zlib
from typing import Any

import numpy as np


def pack(tree: object) -> bytes:
    """Each array is replaced by `[start, bytes an element, elements, whether differenced]`."""
    stored = bytearray()
    places: dict[tuple[int, bytes], list[int]] = {}

    def place_of(value: Any) -> list[int]:
        array = np.ascontiguousarray(value)
        key = (1 if array.dtype.fields else array.itemsize), array.tobytes()
        if key not in places:
            numbers = np.frombuffer(key[1], f"<u{key[0]}")
            planes, is_differenced = _smallest_form(numbers)
            places[key] = [len(stored), numbers.itemsize, len(numbers), is_differenced]
            stored.extend(planes)
        return places[key]

    text = json.dumps(tree, default=place_of, allow_nan=False, separators=(",", ":")).encode()
    return _with_length(gzip.compress(_with_length(text) + stored, mtime=0))


def _smallest_form(numbers: Any) -> tuple[bytes, bool]:
    """The lowest byte of every number, then the next, which compresses better than whole numbers.

    A smooth table compresses better still as the differences between neighbours.
    """
    plain = _planes(numbers)
    if numbers.itemsize > 4:  # JavaScript cannot add these up quickly.
        return plain, False
    differenced = _planes(np.diff(numbers, prepend=numbers.dtype.type(0)))
    return min((plain, False), (differenced, True), key=lambda form: len(zlib.compress(form[0])))


def _planes(numbers: Any) -> bytes:
    planes: bytes = numbers.view(np.uint8).reshape(len(numbers), -1).T.tobytes()
    return planes


def _with_length(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data

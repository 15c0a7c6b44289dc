"""What self-play learnt for one set of rules, and the versioned file that holds it."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hazari_ai._engine.arranging.records import ARRANGER_ROWS
from hazari_ai._engine.jit import Array
from hazari_ai._engine.lanes import LANES
from hazari_ai._engine.packing import BIG_SLOT, BIG_STRENGTHS, SMALL_STRENGTHS
from hazari_ai._engine.playing.players import PLAYER_ROWS
from hazari_ai._game.errors import FileError
from hazari_ai._game.files import write_atomically
from hazari_ai._game.rules import Rules

FORMAT, VERSION = "hazari-model", 1
MAX_BYTES = 64 * 2**20
MAX_VALUE = 2**20  # in 256ths of a point; the search's sums must not overflow

ARRAYS = {
    "small_standing": (np.float32, (SMALL_STRENGTHS,)),
    "big_standing": (np.float32, (BIG_STRENGTHS,)),
    "small_value": (np.int32, (BIG_SLOT, SMALL_STRENGTHS)),
    "big_value": (np.int32, (BIG_STRENGTHS,)),
    "big_unit_value": (np.int32, (BIG_STRENGTHS,)),
    "arranger_weights": (np.float16, (ARRANGER_ROWS, LANES)),
    "player_weights": (np.float16, (PLAYER_ROWS, LANES)),
}


@dataclass(frozen=True, eq=False)
class Model:
    rules: Rules
    steps: int
    seed: int
    arrays: Mapping[str, Array] = field(repr=False)
    is_quick: bool = False

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name in ARRAYS:
            digest.update(self.arrays[name].tobytes())
        return digest.hexdigest()[:16]

    # Equal by content, so that a worker builds the kernels' records once and not for each chunk.
    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.fingerprint == other.fingerprint

    def save(self, path: Path) -> None:
        header = {"rules": self.rules.to_dict(), "steps": self.steps, "seed": self.seed}
        save_arrays(path, FORMAT, VERSION, header | {"quick": self.is_quick}, self.arrays)

    @classmethod
    def load(cls, path: Path) -> Model:
        header, arrays = load_arrays(path, FORMAT, VERSION)
        try:
            rules = Rules.from_dict(header["rules"])
            model = cls(rules, int(header["steps"]), int(header["seed"]), arrays, header["quick"])
            model.check()
        except (KeyError, TypeError, ValueError) as error:
            raise FileError(f"{path} is a damaged {FORMAT} file: {error}") from error
        return model

    def check(self) -> None:
        """Raise ValueError unless kernels, which check no bounds, can safely read the arrays."""
        for name, (dtype, shape) in ARRAYS.items():
            array = self.arrays[name]
            if array.dtype != dtype or array.shape != shape:
                raise ValueError(f"{name} has the wrong type or shape")
            low, high = (0, 1) if name.endswith("standing") else (-MAX_VALUE, MAX_VALUE)
            if not low <= float(array.min()) <= float(array.max()) <= high:
                raise ValueError(f"{name} is out of range")


def save_arrays(
    path: Path, kind: str, version: int, header: Mapping[str, Any], arrays: Mapping[str, Array]
) -> None:
    """Write a NumPy archive with a JSON header. Nothing in it is pickled."""
    text = json.dumps({"format": kind, "version": version, **header})
    buffer = io.BytesIO()
    members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    np.savez_compressed(buffer, **members)
    write_atomically(path, buffer.getvalue())


def load_arrays(path: Path, kind: str, version: int) -> tuple[dict[str, Any], dict[str, Array]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it holds more than {MAX_BYTES // 2**20} MB")
        with np.load(path, allow_pickle=False) as members:
            arrays = dict(members)
        header = json.loads(arrays.pop("header").tobytes())
        found, newer = header["format"], header["version"] > version
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise FileError(f"{path} is not a {kind} file, or is damaged: {error}") from error
    if found != kind:
        raise FileError(f"{path} is a {found} file; expected a {kind} file")
    if newer:
        raise FileError(f"{path} was written by a newer hazari_ai; upgrade to read it")
    return header, arrays

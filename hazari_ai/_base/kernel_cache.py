"""Compiled kernels on disk, where a damaged file is a miss and a full disk is only a notice.

Numba's own cache trusts what it reads, and numbers its files in an index that two processes can
write at once. Here each file stands alone, is named by what it holds, and starts with a checksum.

The private parts of Numba in use are `NullCache`, `dumps`, `get_host_cpu_features`, and a
`CompileResult` with its `_reduce` and `_rebuild`.
"""

import hashlib
import os
import pickle
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name, get_process_triple
from numba.core.caching import NullCache
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from hazari_ai._base.files import write_atomically
from hazari_ai._base.running import announce
from hazari_ai._base.stored import cache_path, keep_in_cache

_CHECKSUM_BYTES = 32

_ROOT = Path(__file__).parents[2]
# A regular expression, because parsing the modules would slow every start-up.
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) )?import (\([^)]*|.*)")
# No kernel takes a value from `_base` or `_views`, so edits there need not recompile anything.
_FREEZABLE = re.compile(r"hazari_ai\b(?!\._(?:base|views)\b)")


class KernelCache(NullCache):  # type: ignore[misc]
    """The machine code of one kernel, in a file for each signature. Numba calls the methods."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._folder = _kernel_folder(function.__module__)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """Load without setting up the whole compiler, which would be a third of a command.

        That is safe because kernels use nothing of Numba's run-time library.
        """
        if (code := _read_intact(self._file(signature))) is None:
            announce("Compiling the engine for this machine, which takes some seconds.")
            return None
        return CompileResult._rebuild(target_context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals or self._function.__closure__:
            return  # Its code holds addresses or values that belong to this process.
        _keep(self._file(signature), dumps(compiled._reduce()))

    def _file(self, signature: Any) -> Path:
        return self._folder / f"{self._function.__name__}-{_short_digest(signature)}"


def cached_bytes(module: str, inputs: object, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, which must depend only on the inputs and on what a module imports."""
    path = _kernel_folder(module) / _short_digest(inputs)
    if (data := _read_intact(path)) is None:
        announce("Making the engine for browsers, which takes about a minute, once.")
        _keep(path, data := make())
    return data


def _keep(path: Path, data: bytes) -> None:
    save = partial(write_atomically, data=hashlib.sha256(data).digest() + data)
    keep_in_cache(path, "the compiled engine", save)


def _read_intact(path: Path) -> bytes | None:
    """What follows a file's checksum, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def _short_digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def _kernel_folder(module: str) -> Path:
    name = f"kernels/{module.rpartition('.')[2]}-{_cache_key(module)}"
    return cache_path(name, os.environ.get("NUMBA_CACHE_DIR"))


def _cache_key(module: str) -> str:
    """A digest of all that a module's kernels can freeze into machine code.

    Numba's own check misses edits to a callee or a constant in another file, and compile options.
    Processors get a folder each, since those that share one would overwrite each other's files.
    """
    config, modules = numba.config, [module]
    for name in modules:
        modules += [each for each in _read_module(name)[1] if each not in modules]
    settings = (config.BOUNDSCHECK, config.CPU_NAME, config.CPU_FEATURES)
    versions = (numba.__version__, np.__version__, sys.implementation.cache_tag)
    parts = (versions, settings, _processor(), [_read_module(m)[0] for m in modules])
    return _short_digest(parts)


@cache
def _processor() -> tuple[str, str, str]:
    return get_process_triple(), get_host_cpu_name(), get_host_cpu_features()


@cache
def _read_module(module: str) -> tuple[str, list[str]]:
    """A digest of a module's source, and the package's modules that it imports in any form."""
    path = _path_of(module)
    source, names = path.read_text(encoding="utf-8"), []
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    for origin, listed in _IMPORT.findall(f"\n{source}"):
        origin = resolve_name(origin, package)
        if not origin:
            names += re.findall(r"[\w.]+", listed)
        elif _FREEZABLE.match(origin):
            is_package = _path_of(origin).stem == "__init__"
            names += [origin, *(f"{origin}.{n}" for n in re.findall(r"\w+", listed) if is_package)]
    imported = [name for name in dict.fromkeys(names) if _is_freezable(name)]
    return hashlib.sha256(source.encode()).hexdigest(), imported


@cache
def _is_freezable(module: str) -> bool:
    return bool(_FREEZABLE.match(module)) and _path_of(module).is_file()


@cache
def _path_of(module: str) -> Path:
    path = _ROOT / module.replace(".", "/")
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")

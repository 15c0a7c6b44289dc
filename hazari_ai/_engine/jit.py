"""How kernels are compiled.

Kernels are serial, release the GIL and never allocate: callers pass every array in, and run
them on a thread pool. That lets Numba's reference counting be switched off, so an array view
costs nothing. They check no bounds, so callers validate first.

Only this file and `_base/kernel_cache.py` use private parts of Numba, which is why
`pyproject.toml` bounds its version. Here they are the options `_nrt` and `no_*_wrapper`, a
dispatcher's `_cache` and `get_call_template`, a target context's `make_array`, and the
steps of a code library.
"""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types.misc import unliteral
from numpy.typing import NDArray

from hazari_ai._base.kernel_cache import KernelCache

Array: TypeAlias = NDArray[Any]
# One element of a structured array. A kernel gets it as a single pointer, with every field at a
# fixed offset. Kernels write `record.field`; Python code writes `record["field"]`.
Record: TypeAlias = Any

# Casts inside kernels. Numba gives a variable one type, and skips its test for a negative index
# only where the index is unsigned.
as_int: Callable[[Any], int] = cast(Any, np.int64)
as_int32: Callable[[Any], int] = cast(Any, np.int32)
as_index: Callable[[Any], int] = cast(Any, np.uint32)
as_single: Callable[[Any], float] = cast(Any, np.float32)

_Function = TypeVar("_Function", bound=Callable[..., Any])
_CACHE_LINE = 64  # bytes
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def new_record(dtype: np.dtype[Any]) -> Record:
    """A zeroed record that starts on a cache line, so that no vector load straddles two."""
    return _new_records(1, dtype)[0]


def _new_records(count: int, dtype: np.dtype[Any]) -> Array:
    memory = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, memory, -memory.ctypes.data % _CACHE_LINE)


def stack_records(records: Sequence[Record]) -> Array:
    """Records of one type as an array, from which a kernel can pick."""
    stacked = _new_records(len(records), records[0].dtype)
    for at, record in enumerate(records):
        stacked[at] = record
    return stacked


def record_type(**fields: Any) -> np.dtype[Any]:
    """A structured type from `name=type` and `name=(type, shape)`."""
    return np.dtype(list(fields.items()), align=True)


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, on first use, and cache it on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return cast(_Function, compiled)


def helper(function: _Function) -> _Function:
    """Compile a function that only kernels call."""
    return _compile_helper(function, forceinline=False)


def inlined(function: _Function) -> _Function:
    """A helper that is always inlined, so that its constant arguments fold away."""
    return _compile_helper(function, forceinline=True)


def _compile_helper(function: _Function, forceinline: bool) -> _Function:
    options = {"no_cpython_wrapper": True, "pipeline_class": _HelperCompiler, **_OPTIONS}
    compiled = numba.njit(forceinline=forceinline, **options)(function)
    # Numba would compile a helper once more for each constant that is passed to it.
    for_types = compiled.get_call_template
    compiled.get_call_template = lambda args, named: for_types(tuple(map(unliteral, args)), named)
    return cast(_Function, compiled)


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    """A helper's code, which is optimised and made machine code only as part of a kernel.

    Numba would do both for every helper, together with all that it calls, which more than doubles
    the wait on a first run.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), "helper")
        return super().define_pipelines()


def array_data(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    """Inside an intrinsic: the pointer to an array's first element."""
    return context.make_array(array_type)(context, builder, array).data

"""Numba functions as one WebAssembly module, emitted by llvmlite with no linker.

All that depends on the form of Numba's IR is in this file. The module is an object file, which
imports only a memory and a stack pointer. Each function has Numba's inner signature: pointers for
the result and for an exception, and then the arguments, with tuples and arrays spread out.
"""

import re
from collections.abc import Mapping
from typing import Any

import llvmlite.binding as llvm

from hazari_ai._engine.jit import helper

_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint"


def emit(functions: Mapping[Any, Any]) -> bytes:
    """A module that exports these kernels or helpers, each with its signature, by their names."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(_TRIPLE)
    machine = target.create_target_machine(features=_FEATURES, opt=3, codemodel="default")
    module, exported = _parsed("", machine), set()
    for function, signature in functions.items():
        text, symbol = _ir_of(function, signature)
        module.link_in(_parsed(text, machine))
        exported.add(symbol)
    # What is internal and unused is dropped, Numba's records of its exceptions among it.
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration:
            each.linkage = "external" if each.name in exported else "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


def _ir_of(function: Any, signature: Any) -> tuple[str, str]:
    """The IR of a function and of all that it calls, and its symbol.

    It is compiled afresh as a helper, because a kernel from the cache has no IR, and a helper's
    has not been tuned for this processor.
    """
    fresh: Any = helper(function.py_func)
    fresh.compile(signature)
    (compiled,) = fresh.overloads.values()
    symbol = compiled.fndesc.llvm_func_name
    # A common global aborts LLVM's WebAssembly writer, and Python with it.
    text = compiled.library.get_llvm_str().replace(" = common ", " = linkonce_odr ")
    definition = rf'^(define .*@"?{re.escape(symbol)}"?\(.*\).*) \{{$'
    name = function.py_func.__name__
    return re.sub(definition, rf'\1 "wasm-export-name"="{name}" {{', text, flags=re.M), symbol


def _parsed(text: str, machine: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    return module

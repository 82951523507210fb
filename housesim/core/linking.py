"""Links kernels together before they are optimized, so that each is turned into machine code only once.

Left alone, Numba optimizes every function and makes machine code of it, along with all that it calls. A kernel that is
eight calls deep goes through both steps nine times, and only the last result is ever run.
"""

import hashlib
from collections.abc import Mapping
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary

# The starts of symbols. Numba's reference counting has plain names, by which it finds the calls that it can prune.
_FROM_PYTHON_CODE, _FROM_NUMBA, _CALLED_BY_PYTHON = "_ZN", "_ZN5numba", "_ZN7cpython"
_FIELD = "housesim.field."
_LLVM_TYPES = {str(kind): kind for kind in (ir.IntType(1), ir.IntType(64), ir.DoubleType())}


def field_symbol(record_type: Any, field: str) -> str:
    """The name of the function that each value read from a record's field goes through."""
    return f"{_FIELD}{hashlib.sha256(record_type.name.encode()).hexdigest()[:16]}.{field}"


def field_function(module: Any, symbol: str, kind: Any, constant: float | None = None) -> Any:
    """A field's function in an LLVM module. It returns `constant`, or else the value that was read."""
    if symbol not in module.globals:
        function = ir.Function(module, ir.FunctionType(kind, [kind]), symbol)
        # LLVM inlines nothing with this linkage, because linking may yet replace it.
        function.linkage = "linkonce"
        ir.IRBuilder(function.append_basic_block()).ret(function.args[0] if constant is None else kind(constant))
    return module.globals[symbol]


class InnerLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The LLVM code of a kernel that other kernels call, with that of its callees. It never becomes machine code."""

    @classmethod
    def from_bitcode(cls, codegen: Any, name: str, bitcode: bytes) -> "InnerLibrary":
        """The library that `serialize_using_bitcode` saved."""
        library = cls(codegen, name)
        library._final_module = llvm.parse_bitcode(bitcode)
        library._finalize_final_module()
        return library

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Inline what must be inlined, and tidy the result with a few quick passes, so that callers get less code."""
        module, builder = self._final_module, self._codegen._pass_builder()
        for function in _defined_in(module, _FROM_NUMBA):
            # These are `min`, `max` and the like, when they are as small as a call.
            if len(list(function.blocks)) == 1:
                function.add_function_attribute("alwaysinline")
        inlining = llvm.create_new_module_pass_manager()
        inlining.add_always_inliner_pass()
        inlining.run(module, builder)
        for function in _defined_in(module):
            # The callees have been tidied already, and their linkage is another.
            if function.linkage == llvm.Linkage.external:
                tidying = llvm.create_new_function_pass_manager()
                tidying.add_sroa_pass()
                tidying.add_simplify_cfg_pass()
                tidying.add_instruction_combine_pass()
                tidying.add_simplify_cfg_pass()
                tidying.run(function, builder)
        # Numba leaves behind the address of each callee's Python object, and code that holds one cannot be cached.
        pruning = llvm.create_new_module_pass_manager()
        pruning.add_global_dead_code_eliminate_pass()
        pruning.run(module, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The code of a kernel that Python calls, with that of all its callees."""

    def __init__(self, codegen: Any, name: str, constants: Mapping[str, float]) -> None:
        """`constants` has the values of the fields that are taken to be constant, by their `field_symbol`."""
        super().__init__(codegen, name)
        self._constants = constants

    def _optimize_final_module(self) -> None:
        self._define_fields()
        # LLVM may change how an internal function is called, and drops it once it has been inlined everywhere.
        for function in _defined_in(self._final_module, _FROM_PYTHON_CODE):
            if not function.name.startswith(_CALLED_BY_PYTHON):
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()

    def _define_fields(self) -> None:
        """Replace each field's function with one that is inlined, and that returns the field's constant if any."""
        definitions = self.create_ir_module("fields")
        for replaced in _defined_in(self._final_module, _FIELD):
            kind = _LLVM_TYPES[str(next(iter(replaced.arguments)).type)]
            function = field_function(definitions, replaced.name, kind, self._constants.get(replaced.name))
            function.linkage = "external"
            function.attributes.add("alwaysinline")
        self._final_module.link_in(llvm.parse_assembly(str(definitions)))
        for function in _defined_in(self._final_module, _FIELD):
            function.linkage = llvm.Linkage.internal


def _defined_in(module: Any, prefix: str = "") -> list[Any]:
    return [each for each in module.functions if not each.is_declaration and each.name.startswith(prefix)]

"""Links kernels together before they are optimized, so that each is turned into machine code only once.

Left alone, Numba optimizes every function and makes machine code of it, along with all that it calls. A kernel that is
eight calls deep goes through both steps nine times, and only the last result is ever run.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary

# The starts of symbols. Numba's reference counting has plain names, by which it finds the calls that it can prune.
_FROM_PYTHON_CODE, _FROM_NUMBA, _CALLED_BY_PYTHON = "_ZN", "_ZN5numba", "_ZN7cpython"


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

    def _optimize_final_module(self) -> None:
        # LLVM may change how an internal function is called, and drops it once it has been inlined everywhere.
        for function in _defined_in(self._final_module, _FROM_PYTHON_CODE):
            if not function.name.startswith(_CALLED_BY_PYTHON):
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()


def _defined_in(module: Any, prefix: str = "") -> list[Any]:
    return [each for each in module.functions if not each.is_declaration and each.name.startswith(prefix)]

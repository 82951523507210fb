"""Numba's compiler, less its allowance for negative indexes. That costs three instructions in each look-up."""

from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, ir, typed_passes


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "housesim_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            if isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem":
                array, index, *value = signature.args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = signature.replace(args=(array, types.uintp, *value))
        return True


class KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, typed_passes.NopythonRewrites)
        passes.finalize()
        return [passes]

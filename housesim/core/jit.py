"""The decorators that compile a kernel: a function that Numba turns into machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import types
from numba.core import compiler, compiler_machinery, ir, typed_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.sigutils import normalize_signature

from housesim.core.kernel_cache import KernelCache
from housesim.core.work import announce_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def jit(function: Function) -> Function:
    """Compile `function` on its first call, to run without the interpreter lock. No index may be negative."""
    return _compiled(function)


def lean_jit(function: Function) -> Function:
    """Compile a kernel that allocates no array. It skips reference counting, which dominates small functions."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=_is_private(function))


def inline_jit(function: Function) -> Function:
    """Compile a kernel that allocates no array into each caller. That speeds a hot path, and slows its compiling."""
    return _compiled(function, _nrt=False, forceinline=True, no_cpython_wrapper=_is_private(function))


def _is_private(function: Callable[..., Any]) -> bool:
    """Such a kernel is compiled only into its callers, which is much quicker. Python cannot call it."""
    return function.__name__.startswith("_")


def _compiled(function: Function, **extra: bool) -> Function:
    kernel = _Kernel(function, targetoptions=_OPTIONS | extra, pipeline_class=KernelCompiler)
    if not extra.get("no_cpython_wrapper"):
        kernel.enable_caching()
    return cast(Function, kernel)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes of a function, but with housesim's cache."""

    def enable_caching(self) -> None:
        self._cache = KernelCache(self)

    def get_call_template(self, argument_types: Any, keywords: Any) -> Any:
        # Left alone, Numba compiles a kernel again for each constant that another kernel passes it.
        return super().get_call_template(tuple(map(types.unliteral, argument_types)), keywords)

    def compile(self, signature: Any) -> Any:
        argument_types, _ = normalize_signature(signature)
        # Numba's lock comes before the file's. In the other order, two threads could each wait for the other.
        with global_compiler_lock:
            is_cached = isinstance(self._cache, KernelCache)
            if not is_cached or argument_types in self.overloads or self._cache.holds(argument_types):
                return super().compile(argument_types)
            announce_compiling()
            with self._cache.locked(argument_types):
                return super().compile(argument_types)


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
    """Numba's compiler without support for negative indexes, which costs three instructions in each look-up."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignedIndexes, typed_passes.NopythonRewrites)
        passes.finalize()
        return [passes]
